package skin

import (
	"unicode/utf8"

	"github.com/carina-engine/carina/internal/text"
)

// ShapeCells is [Font.Shape] for a paragraph that is edited: its lines know where a caret goes.
func (f *Font) ShapeCells(paragraph string, width float32) *text.Layout {
	if f.Face != nil {
		return f.library.shaper.Layout(text.Request{Text: paragraph, Face: f.Face, Width: width / f.Em.X, Grid: f.grid(), Cells: true})
	}
	l := f.shapeBitmaps(paragraph, width/f.Em.X)
	at := 0
	for i := range l.Lines {
		line := &l.Lines[i]
		line.Start, line.End = at, len(paragraph)
		if i+1 < len(l.Lines) && len(l.Lines[i+1].Glyphs) > 0 {
			line.End = int(l.Lines[i+1].Glyphs[0].Cluster)
		}
		for pen := float32(0); at < line.End; {
			r, size := utf8.DecodeRuneInString(paragraph[at:])
			cell := text.Cell{Start: int32(at), End: int32(at + size), Left: pen, Right: pen + f.Bitmaps[r].Advance}
			line.Cells, pen, at = append(line.Cells, cell), cell.Right, at+size
		}
	}
	return l
}
