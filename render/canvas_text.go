package render

import (
	"cmp"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/overlay"
)

const defaultTextSize = 16

// Align says where a line of text lies.
type Align uint8

// The alignments.
const (
	AlignLeft Align = iota
	AlignCenter
	AlignRight
)

// Names lists the alignments as scripts spell them.
func (Align) Names() []string { return []string{"left", "center", "right"} }

// TextStyle says how [Canvas.StyledText] draws. The zero value is plain text in
// the Go font.
type TextStyle struct {
	Font         asset.ID   `doc:"A TTF, OTF, TTC or WOFF file. Letters that it lacks come from the Go font, and then from the system's." file:"font"`
	Width        float32    `doc:"The width at which lines wrap; 0 for never." min:"0"`
	Align        Align      `doc:"Where lines lie within the width. With no width, which part of them is at x."`
	Outline      float32    `doc:"The thickness of a rim around the letters, up to half their size." min:"0"`
	OutlineColor geom.Color `doc:"The rim's colour; all zeros mean black."`
	Shadow       geom.Vec2  `doc:"How far right and down a shadow falls; zero for none."`
	ShadowColor  geom.Color `doc:"The shadow's colour; all zeros mean see-through black."`
}

// Text draws text with its top left corner at x, y. A newline starts another
// line. Size is the font's in pixels, and 0 means 16.
func (c *Canvas) Text(text string, x, y, size float32, color geom.Color) {
	c.StyledText(text, x, y, size, color, TextStyle{})
}

// StyledText is Text with a font, wrapping, alignment, an outline or a shadow.
// The Go font stands in for one that cannot be loaded.
func (c *Canvas) StyledText(text string, x, y, size float32, color geom.Color, style TextStyle) {
	c.plugin.app.Fail(c.text(text, x, y, size, color, style))
}

func (c *Canvas) text(text string, x, y, size float32, color geom.Color, style TextStyle) error {
	item, err := c.textItem(text, size, style)
	item.A, item.Color = geom.V2(x, y), color
	c.add(item)
	return err
}

// Measure returns the width and height of what Text would draw.
func (c *Canvas) Measure(text string, size float32) geom.Vec2 {
	return c.MeasureStyled(text, size, TextStyle{})
}

// MeasureStyled returns the width and height of what StyledText would draw,
// without its outline and shadow.
func (c *Canvas) MeasureStyled(text string, size float32, style TextStyle) geom.Vec2 {
	extent, err := c.measure(text, size, style)
	c.plugin.app.Fail(err)
	return extent
}

func (c *Canvas) measure(text string, size float32, style TextStyle) (geom.Vec2, error) {
	item, err := c.textItem(text, size, style)
	return c.plugin.painter.Measure(&item), err
}

func (c *Canvas) textItem(text string, size float32, s TextStyle) (overlay.Item, error) {
	_, err := c.plugin.painter.Files.Font(s.Font)
	return overlay.Item{
		Kind: overlay.Text, Text: text, File: s.Font, Size: cmp.Or(size, defaultTextSize), B: geom.V2(s.Width, 0),
		Align: float32(min(s.Align, AlignRight)) / 2, Outline: s.Outline, Shadow: s.Shadow,
		OutlineColor: cmp.Or(s.OutlineColor, geom.RGB(0, 0, 0)), ShadowColor: cmp.Or(s.ShadowColor, geom.RGBA(0, 0, 0, 0.6)),
	}, err
}
