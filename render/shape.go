package render

import (
	"cmp"
	"fmt"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/geom"
)

// ShapeKind names a built-in mesh.
type ShapeKind uint8

// The built-in meshes. Each is centred on its entity and fills the box of the
// shape's Size.
const (
	Box ShapeKind = iota
	Sphere
	Capsule    // upright, with round ends
	Cylinder   // upright
	Cone       // with its tip up
	Plane      // level, seen from both sides; Size.Y is ignored
	Quad       // upright and facing +Z, seen from both sides; Size.Z is ignored
	Octahedron // 8 triangles on 6 vertices: the cheapest solid, for crowds
)

// Names lists the kinds as scripts spell them.
func (ShapeKind) Names() []string {
	return []string{"box", "sphere", "capsule", "cylinder", "cone", "plane", "quad", "octahedron"}
}

// Shape draws a built-in mesh. When one is added, a zero Size becomes 1 m each
// way, a zero Color white and a zero Tiling 1.
//
// Shapes that differ only in Size, Color and Tiling share a draw call.
type Shape struct {
	Kind     ShapeKind  `doc:"Which mesh to draw." carina:"shape"`
	Size     geom.Vec3  `doc:"The width, height and depth in metres; one number sets all three." carina:",uniform" min:"0"`
	Color    geom.Color `doc:"The surface's colour. An alpha below 1 makes it see-through."`
	Texture  asset.ID   `doc:"A PNG, JPEG, DDS, TGA or BMP file, multiplied by the colour. Texels with an alpha below a half are holes." file:"picture"`
	Tiling   float32    `doc:"How many times the texture repeats each way." min:"0"`
	Gloss    float32    `doc:"From 0, matte, to 1, polished." min:"0" max:"1"`
	Metallic float32    `doc:"From 0, paint or plastic, to 1, bare metal." min:"0" max:"1"`
	Unlit    bool       `doc:"Show the colour as it is, whatever the lights."`
	Wire     bool       `doc:"Draw only an outline, in unlit lines."`
	Hidden   bool       `doc:"Draw nothing. Children are still drawn."`
}

func (s *Shape) setDefaults() {
	s.Size, s.Color, s.Tiling = cmp.Or(s.Size, geom.V3(1, 1, 1)), cmp.Or(s.Color, white()), cmp.Or(s.Tiling, 1)
}

func (s *Shape) valid() bool {
	return s.Kind <= Octahedron && isAmount(s.Size.X) && isAmount(s.Size.Y) && isAmount(s.Size.Z) &&
		s.Color.IsFinite() && isAmount(s.Tiling) && s.Gloss >= 0 && s.Gloss <= 1 && s.Metallic >= 0 && s.Metallic <= 1
}

// fault says why a shape is not valid.
func (s *Shape) fault() error {
	switch {
	case s.Kind > Octahedron:
		return fmt.Errorf("there is no shape %d", s.Kind)
	case !s.Color.IsFinite():
		return fmt.Errorf("color is %v, but must be finite", s.Color)
	case !isAmount(s.Tiling):
		return fmt.Errorf("tiling is %v, but must be finite and not negative", s.Tiling)
	case !(s.Gloss >= 0 && s.Gloss <= 1):
		return fmt.Errorf("gloss is %v, but must be from 0 to 1", s.Gloss)
	case !(s.Metallic >= 0 && s.Metallic <= 1):
		return fmt.Errorf("metallic is %v, but must be from 0 to 1", s.Metallic)
	}
	return fmt.Errorf("size is %v, but must be finite and not negative", s.Size)
}

// extent returns the scale of the shape's mesh, and the radius that holds it.
func (s *Shape) extent() (scale geom.Vec3, radius float32) {
	x, y, z := s.Size.X, s.Size.Y, s.Size.Z
	switch s.Kind {
	case Sphere, Octahedron:
		return s.Size, max(x, y, z) / 2
	case Capsule, Cylinder, Cone:
		return s.Size, geom.V2(max(x, z), y).Len() / 2
	case Plane:
		return geom.V3(x, 1, z), geom.V2(x, z).Len() / 2
	case Quad:
		return geom.V3(x, y, 1), geom.V2(x, y).Len() / 2
	default:
		return s.Size, s.Size.Len() / 2
	}
}
