package text

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/go-text/typesetting/bidi"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"
)

const (
	// em is the size that text is shaped at: fine enough that rounding is lost in it, and coarse enough that
	// a line of maxParagraph letters fits the shaper's 32 bits.
	em           = 256 << 6
	maxParagraph = 1 << 15 // letters; a longer one is broken there
	tabSpaces    = 4
	keptFrames   = 64      // for which an unused layout stays
	keptBytes    = 1 << 22 // of text in all layouts, beyond which they are dropped at once
)

// Request says what to lay out.
type Request struct {
	Text  string
	Face  *Face   // nil for the built-in one
	Width float32 // at which lines wrap; 0 for never
	Cells bool    // the lines are to know where a caret goes; see [Line.Cells]
	// Grid, unless 0, is the pixels to the em at which letters are spaced by whole pixels, without kerning.
	Grid float32
}

// Glyph is a shape of a face, with its origin's place from the start of its line's baseline. Y points down.
type Glyph struct {
	Face *Face
	ID   uint32
	X, Y float32
	// Cluster is the offset in the text of the first byte that the glyph stands for.
	Cluster int32
	OnGrid  bool // it is spaced for a drawing whose stems are fitted to the request's grid
}

// Line is a row of glyphs, from left to right.
type Line struct {
	Glyphs          []Glyph
	Width, Baseline float32

	// The rest is there only if the request asks for cells.
	Cells       []Cell // from left to right
	Start, End  int    // the bytes of the text that the line holds
	RightToLeft bool   // as its paragraph runs
}

// Layout is shaped and wrapped text. It never changes.
type Layout struct {
	Lines         []Line
	Width, Height float32

	used uint64
}

// Shaper lays out text and remembers the results. The zero value is ready, and reads no font until it must.
type Shaper struct {
	layouts map[Request]*Layout
	bytes   int
	frame   uint64

	offsets []int32 // in the text, of each letter of the paragraph being shaped
	cells   cellMaker

	grid     float32 // of the request being shaped
	advances map[gridGlyph]fixed.Int26_6

	faces     fallback
	bidi      bidi.Paragraph
	segmenter shaping.Segmenter
	harfbuzz  shaping.HarfbuzzShaper
	wrapper   shaping.LineWrapper
}

// Layout returns a text's layout. Asking again allocates nothing.
func (s *Shaper) Layout(r Request) *Layout {
	if !(r.Width > 0) {
		r.Width = 0
	}
	l := s.layouts[r]
	if l == nil {
		if s.layouts == nil || s.bytes > keptBytes {
			s.layouts, s.bytes = map[Request]*Layout{}, 0
		}
		r.Text = strings.Clone(r.Text) // it may be one line of a long text, which must not be kept alive
		l = s.shape(r)
		s.layouts[r], s.bytes = l, s.bytes+weight(r)
	}
	l.used = s.frame
	return l
}

// BuiltIn returns the face that a request without one is laid out in.
func (s *Shaper) BuiltIn() *Face { return s.faces.standard() }

func weight(r Request) int { return len(r.Text) + 16 }

// EndFrame forgets the layouts that have not been asked for in a while.
func (s *Shaper) EndFrame() {
	if s.frame++; s.frame%keptFrames != 0 {
		return
	}
	for r, l := range s.layouts {
		if s.frame-l.used > keptFrames {
			delete(s.layouts, r)
			s.bytes -= weight(r)
		}
	}
}

func (s *Shaper) shape(r Request) (l *Layout) {
	l, s.grid = new(Layout), r.Grid
	if s.faces.chosen = r.Face; r.Face == nil {
		s.faces.chosen = s.faces.standard()
	} else {
		// Some damage to a font shows only when its tables are used.
		defer func() {
			if recover() != nil {
				s.harfbuzz = shaping.HarfbuzzShaper{}
				r.Face = nil
				l = s.shape(r)
			}
		}()
	}
	width := fixed.Int26_6(math.MaxInt32 / 2)
	if r.Width > 0 {
		// The slack lets text fit the width that it was measured to have.
		width = fixed.Int26_6(min(float64(r.Width)*em+4, float64(width)))
	}
	start := 0
	for paragraph := range strings.SplitSeq(r.Text, "\n") {
		letters, offsets := lettersOf(paragraph, start)
		first := len(l.Lines)
		if len(letters) == 0 {
			s.addLine(l, nil)
		}
		for part := range slices.Chunk(letters, maxParagraph) {
			s.offsets, offsets = offsets, offsets[len(part):]
			s.addParagraph(l, part, width, r.Cells)
		}
		if r.Cells {
			bound(l.Lines[first:], start, start+len(paragraph))
		}
		start += len(paragraph) + 1
	}
	return l
}

// lettersOf turns tabs into spaces, and drops other control characters and the two that make letters run
// backwards, with which a name could reverse the sentence after it. It also returns each letter's offset in a
// text of which the paragraph starts at start.
func lettersOf(paragraph string, start int) (letters []rune, offsets []int32) {
	letters, offsets = make([]rune, 0, len(paragraph)), make([]int32, 0, len(paragraph))
	for at, r := range paragraph {
		if r == '\t' {
			for range tabSpaces - len(letters)%tabSpaces {
				letters = append(letters, ' ')
			}
		} else if !unicode.In(r, unicode.Cc, unicode.Zp) && r != '\u202d' && r != '\u202e' {
			letters = append(letters, r)
		}
		for len(offsets) < len(letters) {
			offsets = append(offsets, int32(start+at))
		}
	}
	return letters, offsets
}

func (s *Shaper) addParagraph(l *Layout, letters []rune, width fixed.Int26_6, cells bool) {
	direction, base := directionOf(letters)
	levels := levelsOf(letters, s.bidi.Segment(letters, base), base)
	var runs []shaping.Output
	for _, in := range s.segmenter.Split(shaping.Input{Text: letters, RunEnd: len(letters), Direction: direction, Size: em}, &s.faces) {
		for end := in.RunEnd; in.RunStart < end; in.RunStart = in.RunEnd {
			for in.RunEnd = in.RunStart + 1; in.RunEnd < end && levels[in.RunEnd] == levels[in.RunStart]; {
				in.RunEnd++
			}
			runs = append(runs, s.shapeRun(in))
		}
	}
	// Spaces at the end of a line that was not wrapped count, so that text can be measured piece by piece.
	config := shaping.WrapConfig{Direction: direction, DisableTrailingWhitespaceTrim: cells || width == math.MaxInt32/2}
	if cells {
		s.cells.begin(letters, s.offsets)
	}
	lines, _ := s.wrapper.WrapParagraphF(config, width, letters, shaping.NewSliceIterator(runs))
	for _, line := range lines {
		reorder(line, levels)
		s.addLine(l, line)
		if cells {
			added := &l.Lines[len(l.Lines)-1]
			added.RightToLeft = base == bidi.RightToLeft
			s.cells.fill(added, line)
		}
	}
}

// towers reports whether a glyph is one of a pile of accents, taller than any language needs, and lies outside its
// line, where it would cover others.
func towers(g *shaping.Glyph, line shaping.Bounds) bool {
	const mostGlyphs, slack = 4, em / 8
	top := g.YOffset + g.YBearing
	return g.GlyphsCount() > mostGlyphs && g.Advance == 0 && (top > line.Ascent+slack || top+g.Height < line.Descent-slack)
}

// addLine spaces lines by the chosen face alone, so that a letter from another does not move them.
func (s *Shaper) addLine(l *Layout, runs shaping.Line) {
	ascent, height := float32(0.9), float32(1.2)
	if e, ok := s.faces.chosen.FontHExtents(); ok && e.Ascender > e.Descender {
		units := float32(s.faces.chosen.Upem())
		ascent, height = (e.Ascender+e.LineGap/2)/units, (e.Ascender-e.Descender+e.LineGap)/units
	}
	line, count, pen := Line{Baseline: l.Height + ascent}, 0, 0
	for _, run := range runs {
		count += len(run.Glyphs)
	}
	line.Glyphs = make([]Glyph, 0, count)
	for _, run := range runs {
		for _, g := range run.Glyphs {
			if g.Width != 0 && !towers(&g, run.LineBounds) {
				line.Glyphs = append(line.Glyphs, Glyph{run.Face, uint32(g.GlyphID), float32(pen+int(g.XOffset)) / em, -float32(g.YOffset) / em, s.offsets[g.TextIndex()], s.fits(run.Face, &g)})
			}
			pen += int(g.Advance)
		}
	}
	line.Width = float32(pen) / em
	l.Lines, l.Width, l.Height = append(l.Lines, line), max(l.Width, line.Width), l.Height+height
}
