package render

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/overlay"
)

const (
	mostItems   = 1 << 20 // of a canvas; further ones are dropped
	mostPoints  = 1 << 22 // of all its polylines and polygons
	mostCorners = 4096    // of a filled polygon
)

// Canvas draws over the scene and the sprites, later things on top and with
// smooth edges. It counts window pixels from the top left corner, so a drawing
// keeps its size and gets sharper on a Retina screen. Get one from
// [Plugin.Canvas].
//
// A file that cannot be loaded, or a bad style, goes to [app.App.Fail].
type Canvas struct {
	plugin *Plugin
	items  []overlay.Item
	points []geom.Vec2
	pushed int
}

func (c *Canvas) reset() {
	clear(c.items)
	c.items, c.points, c.pushed = c.items[:0], c.points[:0], 0
}

func (c *Canvas) add(item overlay.Item) {
	if len(c.items) < mostItems {
		c.items = append(c.items, item)
	}
}

// Size returns the canvas's width and height, which are those of [Plugin.Size].
func (c *Canvas) Size() geom.Vec2 {
	width, height := c.plugin.Size()
	return geom.V2(float32(width), float32(height))
}

// Rect fills a rectangle whose top left corner is at x, y.
func (c *Canvas) Rect(x, y, width, height float32, color geom.Color) {
	c.RoundRect(x, y, width, height, 0, color, 0)
}

// RoundRect fills a rectangle with round corners. With an outline above 0, it
// draws only a rim of that thickness, inside the edge.
func (c *Canvas) RoundRect(x, y, width, height, radius float32, color geom.Color, outline float32) {
	c.add(overlay.Item{Kind: overlay.Box, A: geom.V2(x, y), B: geom.V2(x+width, y+height), Size: radius, Outline: outline, Color: color})
}

// Circle fills a circle, or draws its rim as RoundRect does.
func (c *Canvas) Circle(center geom.Vec2, radius float32, color geom.Color, outline float32) {
	if radius > 0 {
		c.RoundRect(center.X-radius, center.Y-radius, 2*radius, 2*radius, radius, color, outline)
	}
}

// Line draws a straight line. A thickness of 0 means 1.
func (c *Canvas) Line(from, to geom.Vec2, thickness float32, color geom.Color) {
	c.add(overlay.Item{Kind: overlay.Line, A: from, B: to, Size: cmp.Or(thickness, 1), Color: color})
}

// Polyline draws a line through points, which it copies. A thickness of 0
// means 1.
func (c *Canvas) Polyline(points []geom.Vec2, thickness float32, color geom.Color) {
	c.addPath(overlay.Polyline, points, cmp.Or(thickness, 1), color)
}

// Polygon fills a shape of up to 4,096 corners, which may be concave but must
// not cross itself. With an outline above 0, it draws only a line of that
// thickness along the edge.
func (c *Canvas) Polygon(points []geom.Vec2, color geom.Color, outline float32) {
	c.plugin.app.Fail(c.polygon(points, color, outline))
}

func (c *Canvas) polygon(points []geom.Vec2, color geom.Color, outline float32) error {
	switch {
	case outline > 0:
		c.addPath(overlay.Loop, points, outline, color)
	case len(points) > mostCorners:
		return fmt.Errorf("a filled polygon has at most %d corners", mostCorners)
	default:
		c.addPath(overlay.Polygon, points, 0, color)
	}
	return nil
}

func (c *Canvas) addPath(kind overlay.Kind, points []geom.Vec2, thickness float32, color geom.Color) {
	if first := len(c.points); first+len(points) <= mostPoints {
		c.points = append(c.points, points...)
		c.add(overlay.Item{Kind: kind, Points: slices.Clip(c.points[first:]), Size: thickness, Color: color})
	}
}

// ImageStyle says how [Canvas.Image] draws. The zero value is the whole image,
// a texel to a pixel.
type ImageStyle struct {
	Size        geom.Vec2  `doc:"The width and height to draw at; 0 is the region's own, and a negative one mirrors."`
	Region      [4]float32 `doc:"The part to draw, in texels: x, y, width and height. A zero width or height reaches to the edge." min:"0"`
	Border      [4]float32 `doc:"Makes a nine-slice: the texels at the left, top, right and bottom that are not stretched." min:"0"`
	BorderScale float32    `doc:"The pixels that a texel of the border takes; 0 means 1." min:"0"`
	Color       geom.Color `doc:"Multiplies the image; all zeros mean white."`
	Nearest     bool       `doc:"Shows texels as sharp squares."`
	Additive    bool       `doc:"Adds light instead of covering."`
}

// Image draws an image file, or a camera's picture, with its top left corner
// at x, y.
func (c *Canvas) Image(file asset.ID, x, y float32, style ImageStyle) {
	c.plugin.app.Fail(c.image(file, x, y, style))
}

func (c *Canvas) image(file asset.ID, x, y float32, s ImageStyle) error {
	item := overlay.Item{
		Kind: overlay.Image, File: file, A: geom.V2(x, y), B: s.Size, Region: s.Region, Border: s.Border,
		Size: cmp.Or(s.BorderScale, 1), Color: cmp.Or(s.Color, white()), Nearest: s.Nearest, Additive: s.Additive,
	}
	err := c.plugin.painter.CheckImage(&item)
	if err == nil {
		c.add(item)
	}
	return err
}

// Space is a system of coordinates to draw in.
type Space uint8

// The spaces. Without a 2D camera, the last two are the window's.
const (
	CurrentSpace Space = iota // whichever is in use
	WindowSpace               // window pixels
	ViewSpace                 // the 2D camera's design size, which grows with the window
	WorldSpace                // where sprites are
)

// Names lists the spaces as scripts spell them.
func (Space) Names() []string { return []string{"current", "window", "view", "world"} }

// Placement says where [Canvas.Push] puts what is drawn. The zero value
// changes nothing.
type Placement struct {
	Space    Space     `doc:"What the rest is relative to. Any but the current one also ends the clip."`
	Position geom.Vec2 `doc:"Where the origin goes."`
	Angle    float32   `doc:"The turn about the origin, clockwise, in radians."`
	Scale    float32   `doc:"The size factor; 0 means 1."`
}

// Push moves, turns and scales all that is drawn until the matching Pop, which
// also ends any Clip made since. Pushes nest.
func (c *Canvas) Push(p Placement) {
	sin, cos := geom.Sincos(p.Angle)
	c.pushed++
	c.add(overlay.Item{Kind: overlay.Push, Space: overlay.Space(p.Space), A: p.Position, B: geom.V2(cos, sin).Mul(cmp.Or(p.Scale, 1))})
}

// Pop undoes the last Push. It panics if there is none.
func (c *Canvas) Pop() {
	if c.pushed == 0 {
		panic("render: Canvas.Pop without a Push; call Push first, in the same tick or frame")
	}
	c.pushed--
	c.add(overlay.Item{Kind: overlay.Pop})
}

// Clip hides what is drawn from now on outside a rectangle, or outside an
// earlier clip. Call it between Push and Pop. In a turned space it takes the
// upright box around the rectangle.
func (c *Canvas) Clip(x, y, width, height float32) {
	c.add(overlay.Item{Kind: overlay.Clip, A: geom.V2(x, y), B: geom.V2(x+width, y+height)})
}
