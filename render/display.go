package render

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/suggest"
)

// DisplayMode is the shape of the window. Offscreen only the size has an
// effect, and headless nothing has, but all of it is remembered.
type DisplayMode struct {
	Title         string // empty keeps the present one
	Width, Height int    // in window pixels; zero keeps the present one
	// X and Y are where the window's top left corner is on the desktop. They
	// count only with Placed.
	X, Y   int
	Placed bool
	// Fullscreen fills the window's monitor at that monitor's own resolution.
	// The size and place are then those to come back to.
	Fullscreen  bool
	AlwaysOnTop bool
	Minimized   bool
	NoVSync     bool // show each frame at once, without waiting for the screen
}

// DisplayMode returns the present mode, with any size and place that the player
// has given the window.
func (p *Plugin) DisplayMode() DisplayMode {
	if d := p.openDisplay(); d != nil {
		return DisplayMode(d.Mode())
	}
	return p.mode
}

// SetDisplayMode changes the display from the next frame on. After an error
// nothing has changed.
func (p *Plugin) SetDisplayMode(m DisplayMode) error {
	if err := m.check(); err != nil {
		return err
	}
	was := p.DisplayMode()
	m.Title, m.Width, m.Height = cmp.Or(m.Title, was.Title), cmp.Or(m.Width, was.Width), cmp.Or(m.Height, was.Height)
	if !m.Placed {
		m.X, m.Y, m.Placed = was.X, was.Y, was.Placed
	}
	if d := p.openDisplay(); d != nil {
		return d.SetMode(drawlist.Mode(m))
	}
	p.mode = m
	return nil
}

func (m DisplayMode) check() error {
	switch {
	case min(m.Width, m.Height) < 0 || max(m.Width, m.Height) > drawlist.MaxTextureSide:
		return m.sizeError()
	case m.Placed && (min(m.X, m.Y) < math.MinInt16 || max(m.X, m.Y) > math.MaxInt16):
		return fmt.Errorf("a window at %d, %d: each must be from %d to %d", m.X, m.Y, math.MinInt16, math.MaxInt16)
	case len(m.Title) > maxTitle:
		return fmt.Errorf("a title of %d bytes: the limit is %d", len(m.Title), maxTitle)
	case !utf8.ValidString(m.Title) || strings.ContainsFunc(m.Title, unicode.IsControl):
		return fmt.Errorf("the title %q must be UTF-8 text without control characters", m.Title)
	}
	return nil
}

const maxTitle = 4096

func (m DisplayMode) sizeError() error {
	return fmt.Errorf("a %dx%d display: each side must be from 1 to %d", m.Width, m.Height, drawlist.MaxTextureSide)
}

func (p *Plugin) openDisplay() drawlist.Display {
	if p.builder.Sink() == nil {
		return nil
	}
	return p.builder.Display
}

// closeDisplay keeps every setting, so that reopenDisplay shows what was shown.
func (p *Plugin) closeDisplay() error {
	mode := p.DisplayMode()
	if d := p.builder.Display; d != nil {
		if err := d.Close(); err != nil {
			return err
		}
	}
	p.mode, p.closed = mode, true
	return nil
}

func (p *Plugin) reopenDisplay() error {
	if d := p.builder.Display; d != nil && p.builder.Sink() == nil {
		if err := d.Open(drawlist.Mode(p.mode)); err != nil {
			return err
		}
	}
	p.closed = false
	return nil
}

// withTags applies Nebula1's mode string, such as "-type(win)-w(800)-h(600)".
// A tag that is left out has Nebula's default.
func (m DisplayMode) withTags(text string) (DisplayMode, error) {
	m.Width, m.Height, m.Fullscreen = 512, 384, false
	tags := []string{"type", "w", "h", "dev", "bpp", "zbuf", "sbuf"}
	var seen []string
	for piece := range strings.SplitSeq(strings.ToLower(text), "-") {
		if piece = strings.TrimSpace(piece); piece == "" {
			continue
		}
		tag, value, opened := strings.Cut(piece, "(")
		value, closed := strings.CutSuffix(value, ")")
		tag, value = strings.TrimSpace(tag), strings.TrimSpace(value)
		number, notNumber := strconv.Atoi(value)
		switch {
		case !opened || !closed:
			return m, fmt.Errorf(`%q is not a tag with its value, as in "type(win)-w(800)-h(600)"`, piece)
		case !slices.Contains(tags, tag):
			return m, fmt.Errorf("a mode has no tag %q%s", tag, suggest.Hint(tag, tags))
		case slices.Contains(seen, tag):
			return m, fmt.Errorf("the tag %s is given twice", tag)
		case tag == "type" && value != "win" && value != "full":
			return m, fmt.Errorf("the type must be win or full, not %q", value)
		case tag == "type":
			m.Fullscreen = value == "full"
		case notNumber != nil:
			return m, fmt.Errorf("the tag %s takes a whole number, not %q", tag, value)
		case tag == "w":
			m.Width = number
		case tag == "h":
			m.Height = number
		}
		seen = append(seen, tag)
	}
	if seen == nil {
		return m, errors.New(`the mode is empty; expected one such as "type(win)-w(800)-h(600)"`)
	}
	return m, nil
}
