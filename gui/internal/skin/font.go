package skin

import (
	"strings"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/format/cegui"
	"github.com/carina-engine/carina/internal/text"
)

const (
	pixelsPerPoint   = 96.0 / 72
	builtInPoints    = 11
	minGrid, maxGrid = 6, 32 // pixels to the em
)

// Font is a face at a size, or a bitmap font.
type Font struct {
	cegui.Font                      // as its file gives it
	Face       *text.Face           // nil for a bitmap font
	Bitmaps    map[rune]BitmapGlyph // of a bitmap font

	// The library sets the rest.
	Em       geom.Vec2 // the size of an em, which is what the measures of a [text.Layout] are in
	Baseline float32   // from the top of a line
	Height   float32   // from the highest letter to the lowest: the height of a line in a label
	Spacing  float32   // from one line to the next in a list or an edit box

	library *Library
	pixels  float32 // what Sized was asked for, or 0
}

// keptSizes is how many fonts of other sizes a library remembers.
const keptSizes = 256

type sizedKey struct {
	font   *Font
	pixels float32
}

// Sized returns the font with so many pixels to the em, or for a bitmap font to the line. For 0 it is f.
func (f *Font) Sized(pixels float32) *Font {
	if pixels == 0 {
		return f
	}
	l, key := f.library, sizedKey{f, pixels}
	if sized := l.sized[key]; sized != nil {
		return sized
	}
	sized := *f
	sized.pixels, sized.Size, sized.Scaling, sized.LineSpacing = pixels, pixels/pixelsPerPoint, cegui.Scaling{}, 0
	if f.Face == nil {
		sized.rescaleBitmaps(f.Em.X*pixels/f.Height, f.Em.Y*pixels/f.Height)
	} else {
		sized.rescale(l.display)
	}
	if len(l.sized) >= keptSizes {
		clear(l.sized)
	}
	l.sized[key] = &sized
	return &sized
}

// BitmapGlyph is a letter of a bitmap font. Its image's offset is from the pen, on the baseline.
type BitmapGlyph struct {
	Image   *Image  // of which only the native size and offset count
	Advance float32 // at the native resolution
}

func (f *Font) rescale(display geom.Vec2) {
	x, y := f.Scaling.Factors(display.X, display.Y)
	if f.Face == nil {
		f.rescaleBitmaps(x, y)
		return
	}
	// FreeType takes sizes in 64ths of a point.
	em := func(factor float32) float32 { return max(float32(int64(f.Size*64*factor)), 1) / 64 * pixelsPerPoint }
	f.Em = geom.V2(em(x), em(y))
	ascent, descent, gap := float32(0.9), float32(0.3), float32(0)
	if e, ok := f.Face.FontHExtents(); ok && e.Ascender > e.Descender {
		units := float32(f.Face.Upem())
		ascent, descent, gap = e.Ascender/units, -e.Descender/units, e.LineGap/units
	}
	f.Baseline, f.Height, f.Spacing = ascent*f.Em.Y, (ascent+descent)*f.Em.Y, (ascent+descent+gap)*f.Em.Y
	if f.LineSpacing > 0 {
		f.Spacing = f.LineSpacing
	}
}

// rescaleBitmaps makes an em one pixel of the native resolution.
func (f *Font) rescaleBitmaps(x, y float32) {
	var ascent, descent float32
	for _, g := range f.Bitmaps {
		ascent, descent = max(ascent, -g.Image.NativeOffset.Y), max(descent, g.Image.NativeOffset.Y+g.Image.NativeSize.Y)
	}
	f.Em, f.Baseline, f.Height = geom.V2(x, y), ascent*y, max((ascent+descent)*y, 1)
	f.Spacing = f.Height
}

// AddFont adds a font, in place of any of the same name.
func (l *Library) AddFont(f *Font) {
	f.library = l
	f.rescale(l.display)
	l.fonts[f.Name] = f
	l.changed()
}

// Font returns the font with a name, or nil.
func (l *Library) Font(name string) *Font { return l.fonts[name] }

// SetDefaultFont names the font of widgets that name none. It need not be loaded yet.
func (l *Library) SetDefaultFont(name string) {
	if name != l.defaultFont {
		l.defaultFont = name
		l.changed()
	}
}

// DefaultFont returns the font of widgets that name none. Until there is one, it is the engine's own.
func (l *Library) DefaultFont() *Font {
	if f := l.fonts[l.defaultFont]; f != nil {
		return f
	}
	if l.builtInFont == nil {
		l.builtInFont = &Font{Font: cegui.Font{Size: builtInPoints}, Face: l.shaper.BuiltIn(), library: l}
		l.builtInFont.rescale(l.display)
	}
	return l.builtInFont
}

// fontAt returns the font that a file names, or else the given one.
func (l *Library) fontAt(at cegui.Pos, name string, otherwise *Font) *Font {
	if f := l.fonts[name]; f != nil && name != "" {
		return f
	}
	if name != "" {
		warnMissing(l, at, "font", name, l.fonts)
	}
	if otherwise == nil {
		return l.DefaultFont()
	}
	return otherwise
}

// Shape lays out a plain text, wrapped at a width in pixels unless that is 0. The result is in ems. Asking
// again allocates nothing.
func (f *Font) Shape(s string, width float32) *text.Layout {
	if f.Face == nil {
		return f.shapeBitmaps(s, width/f.Em.X)
	}
	return f.library.shaper.Layout(text.Request{Text: s, Face: f.Face, Width: width / f.Em.X, Grid: f.grid()})
}

// grid returns the pixels to the em if letters are spaced by whole pixels, and otherwise 0. Small letters of a
// skin's own font are, as in CEGUI, unless the screen is dense enough to show them sharply as they were designed.
func (f *Font) grid() float32 {
	if f.library.density != 1 || f.Em.X < minGrid || f.Em.X > maxGrid || f.Filename == "" || strings.HasPrefix(f.Filename, builtInPrefix) {
		return 0
	}
	return f.Em.X
}

// Extent returns the width of a plain text.
func (f *Font) Extent(s string) float32 { return f.Shape(s, 0).Width * f.Em.X }

// shapeBitmaps sets letters side by side and wraps at spaces. A glyph's ID is its letter.
func (f *Font) shapeBitmaps(s string, width float32) *text.Layout {
	l := new(text.Layout)
	var line text.Line
	var word int              // the glyph that the last word starts with
	var wordX, before float32 // where that starts, and where the one before it ends
	finish := func(done text.Line) {
		done.Baseline = l.Height + f.Baseline/f.Em.Y
		l.Lines, l.Width, l.Height = append(l.Lines, done), max(l.Width, done.Width), l.Height+f.Height/f.Em.Y
	}
	for at, r := range s {
		g, ok := f.Bitmaps[r]
		switch {
		case r == '\n':
			finish(line)
			line, word = text.Line{}, 0
		case r == ' ':
			before, line.Width = line.Width, line.Width+g.Advance
			word, wordX = len(line.Glyphs), line.Width
		case ok:
			if width > 0 && word > 0 && line.Width+g.Advance > width {
				finish(text.Line{Glyphs: line.Glyphs[:word:word], Width: before})
				line, word = text.Line{Glyphs: line.Glyphs[word:], Width: line.Width - wordX}, 0
				for i := range line.Glyphs {
					line.Glyphs[i].X -= wordX
				}
			}
			line.Glyphs = append(line.Glyphs, text.Glyph{ID: uint32(r), X: line.Width, Cluster: int32(at)})
			line.Width += g.Advance
		}
	}
	finish(line)
	return l
}
