package drawlist

import (
	"image"

	"github.com/carina-engine/carina/geom"
)

// Flat is what a frame draws in 2D: the sprites and tiles, the canvas, and then the interface. Its colours are sRGB with
// premultiplied alpha, and are blended as they stand. Places are in device pixels from the top left.
type Flat struct {
	Stage image.Rectangle // the game's part of the surface; empty for all of it
	// Alone says that there is no 3D scene. The frame is then Background within Bounds, and black around.
	Alone      bool
	Background [4]uint8
	Bounds     image.Rectangle // to which Layers are cut; empty for the whole surface
	// Design and World place the 2D camera's view and its world. They are zero without such a camera.
	Design, World Placement

	Layers  []Layer
	Sprites []Quad // which belong to whoever set them

	Overlay []Vertex2D // triangles
	Strokes []Stroke   // which divide Overlay

	Panels *Panels // the interface, or nil
}

func (f *Flat) reset() {
	*f = Flat{Layers: emptied(f.Layers), Overlay: f.Overlay[:0], Strokes: emptied(f.Strokes)}
}

// Placement moves, turns and evenly scales the plane.
type Placement struct {
	Origin geom.Vec2
	Axis   geom.Vec2 // what becomes of (1, 0)
}

// Vector turns and scales v.
func (p Placement) Vector(v geom.Vec2) geom.Vec2 {
	return geom.V2(p.Axis.X*v.X-p.Axis.Y*v.Y, p.Axis.Y*v.X+p.Axis.X*v.Y)
}

// Point places v.
func (p Placement) Point(v geom.Vec2) geom.Vec2 { return p.Origin.Add(p.Vector(v)) }

// Mul returns the placement that applies q and then p.
func (p Placement) Mul(q Placement) Placement { return Placement{p.Point(q.Origin), p.Vector(q.Axis)} }

// QuadFlags say how a picture is drawn.
type QuadFlags uint32

// Unfiltered shows texels as sharp squares.
const Unfiltered QuadFlags = 1

// Quad is a region of a texture on a parallelogram. It is 48 bytes, and is uploaded as it stands.
type Quad struct {
	Origin, Across, Down geom.Vec2 // the region's top left corner, and its two sides
	Color                [4]uint8  // with no alpha it adds light
	Flags                QuadFlags
	Region               [4]float32 // x, y, width and height in texels
}

// Layer is one draw call: a run of Flat.Sprites, or a chunk of tiles.
type Layer struct {
	Texture      *Texture // Data, with premultiplied alpha
	First, Count int
	Tiles        Tiles // if it has Cells
}

// The bits of a cell. The rest is 0 for no tile, or a tile's number from 1.
const (
	CellFlipX     = 1 << 31
	CellFlipY     = 1 << 30
	CellTranspose = 1 << 29
	CellTile      = 1<<24 - 1
)

// Tiles is a rectangle of a tile map's cells. Each pixel looks up its cell, so there are no seams.
type Tiles struct {
	Cells *Texture // Data: each texel is a cell, with its low byte first
	// Quad places the map's first cell, and has the first tile's region.
	Quad
	Corner  image.Point     // the cell that is the first texel of Cells
	Area    image.Rectangle // the cells to draw
	Spacing float32         // texels between tiles
	Columns int             // of tiles in the texture
	Count   int             // of tiles in the texture
}

// Ink says what gives a canvas triangle its coverage.
type Ink uint32

// The inks, and what they make of a vertex's U, V and Shape.
const (
	BoxInk     Ink = iota // pixels from a box's centre; half its width and height, its radius and its outline
	FringeInk             // U is the coverage
	GlyphInk              // texels of Stroke.Glyphs
	ImageInk              // texels of Stroke.Image; the region that they stay within
	NearestInk            // as ImageInk, unfiltered
)

// Vertex2D is a corner of a canvas triangle.
type Vertex2D struct {
	X, Y  float32
	U, V  float32
	Shape [4]float32
	Color [4]uint8
	Clip  [4]uint16 // left, top, right and bottom
	Ink   Ink
}

// Stroke is a run of Flat.Overlay that is one draw call. It ends where the next begins.
type Stroke struct {
	First  int
	Glyphs *Texture // Coverage, or nil
	Image  *Texture // as Layer.Texture, or nil
}

// Premultiplied converts a colour to the form that Flat holds.
func Premultiplied(c geom.Color, additive bool) [4]uint8 {
	a := unit(c.A) * 0xff
	b := [4]uint8{uint8(unit(c.R)*a + 0.5), uint8(unit(c.G)*a + 0.5), uint8(unit(c.B)*a + 0.5), uint8(a + 0.5)}
	if additive {
		b[3] = 0
	}
	return b
}

// Flat returns this frame's 2D part, to be filled in while the frame is active, and what it is drawn on.
func (b *Builder) Flat() (*Flat, Surface) { return &b.list.Flat, b.list.Surface }

// Window returns what the game takes for the window: its part of the surface.
func (l *List) Window() image.Rectangle {
	if l.Stage.Empty() {
		return image.Rect(0, 0, l.Surface.Width, l.Surface.Height)
	}
	return l.Stage
}
