package text

import (
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/language"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/math/fixed"
)

const keptAdvances = 1 << 14

// unspaced switches off what would move a letter from its whole pixel.
var unspaced = []shaping.FontFeature{{Tag: opentype.MustNewTag("kern")}, {Tag: opentype.MustNewTag("liga")}}

type gridGlyph struct {
	face *Face
	id   uint32
	grid float32
}

// onGrid reports whether a run is of separate letters with upright stems, which can be fitted to pixels.
func onGrid(in shaping.Input) bool {
	return in.Script == language.Latin || in.Script == language.Cyrillic || in.Script == language.Greek || in.Script == language.Common
}

// shapeRun shapes a run, with whole pixels between its letters if the request has a grid.
func (s *Shaper) shapeRun(in shaping.Input) shaping.Output {
	if s.grid == 0 || !onGrid(in) {
		return s.harfbuzz.Shape(in)
	}
	if s.advances == nil || len(s.advances) > keptAdvances {
		s.advances = map[gridGlyph]fixed.Int26_6{}
	}
	in.FontFeatures = unspaced
	out := s.harfbuzz.Shape(in)
	for i := range out.Glyphs {
		g := &out.Glyphs[i]
		if g.Advance == 0 {
			continue // a mark
		}
		key := gridGlyph{in.Face, uint32(g.GlyphID), s.grid}
		advance, ok := s.advances[key]
		if !ok {
			_, pixels := fitStems(in.Face, key.id, s.grid)
			advance = fixed.Int26_6(round(max(pixels, 1) / s.grid * em))
			s.advances[key] = advance
		}
		g.Advance = advance
	}
	out.RecomputeAdvance()
	return out
}

// fits reports whether shapeRun has put a glyph on the grid.
func (s *Shaper) fits(face *Face, g *shaping.Glyph) bool {
	return s.grid != 0 && g.Advance != 0 && s.advances[gridGlyph{face, uint32(g.GlyphID), s.grid}] == g.Advance
}
