package particles

import (
	"math"
	"testing"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/meshes"
	"github.com/carina-engine/carina/render"
)

func near(a, b, tolerance float32) bool { return a-b <= tolerance && b-a <= tolerance }

// twoTriangles has one of area 1 at z = 0 that faces +Z, and one of area 3 at z = 5 that faces -Z.
func twoTriangles(asset.ID, int) ([]meshes.Part, error) {
	return []meshes.Part{{Matrix: geom.Identity(), Mesh: &drawlist.Mesh{Positions: []geom.Vec3{
		{}, {X: 2}, {Y: 1}, {Z: 5}, {Y: 3, Z: 5}, {X: 2, Z: 5},
	}}}}, nil
}

// Each shape has a law that all of its particles keep, and a part that holds a known share of them.
func TestShapesAreEvenlyFilled(t *testing.T) {
	const n, tiny = 6000, 1e-3
	across := func(v geom.Vec3) float32 { return geom.V2(v.X, v.Z).Len() }
	up := geom.V3(0, 1, 0)
	for name, c := range map[string]struct {
		emitter   Emitter
		law, part func(at, v geom.Vec3) bool
		share     float32
	}{
		"point": {Emitter{Shape: Point, Extent: up, Outward: 2},
			func(at, v geom.Vec3) bool { return at.Len() == 0 && near(v.Len(), 2, tiny) }, func(_, v geom.Vec3) bool { return v.X > 1 }, 0.25},
		"ball": {Emitter{Shape: Sphere, Radius: 2, Outward: 3},
			func(at, v geom.Vec3) bool { return at.Len() <= 2 && v.Distance(at.Normalize().Mul(3)) < tiny },
			func(at, _ geom.Vec3) bool { return at.Len() < 1 }, 1. / 8},
		"skin": {Emitter{Shape: Sphere, Radius: 2, Hollow: true},
			func(at, _ geom.Vec3) bool { return near(at.Len(), 2, tiny) }, func(at, _ geom.Vec3) bool { return at.Z > 1 }, 0.25},
		"faces": {Emitter{Extent: geom.V3(1, 2, 3), Hollow: true, Outward: 1},
			func(at, v geom.Vec3) bool {
				return near(at.Dot(v), v.Abs().Dot(geom.V3(1, 2, 3)), tiny) && near(v.Len(), 1, tiny)
			},
			func(at, _ geom.Vec3) bool { return at.X == 1 }, 24. / 88},
		"edges": {Emitter{Extent: geom.V3(1, 0, 3), Hollow: true},
			func(at, _ geom.Vec3) bool { return at.Abs().X == 1 || at.Abs().Z == 3 }, func(at, _ geom.Vec3) bool { return at.X == 1 }, 6. / 16},
		"cone": {Emitter{Shape: Cone, Radius: 2, Velocity: up, Spread: 0.5},
			func(at, v geom.Vec3) bool {
				return near(at.Y, 0, tiny) && v.Angle(up) < 0.5+tiny && near(at.Dot(v), across(at)*across(v), tiny)
			},
			func(at, _ geom.Vec3) bool { return across(at) < 1 }, 0.25},
		"rim": {Emitter{Shape: Cone, Radius: 2, Velocity: up, Spread: 0.5, Hollow: true},
			func(at, v geom.Vec3) bool { return near(across(at), 2, tiny) && near(v.Angle(up), 0.5, tiny) },
			func(at, _ geom.Vec3) bool { return at.X > 1 }, 1. / 3},
		"model": {Emitter{Shape: Mesh, Surface: "two.glb", Outward: 1},
			func(at, v geom.Vec3) bool {
				return at.Z == 0 && at.X/2+at.Y < 1+tiny && v.Z > 1-tiny || near(at.Z, 5, tiny) && at.X/2+at.Y/3 < 1+tiny && v.Z < tiny-1
			},
			func(at, _ geom.Vec3) bool { return at.Z > 1 && at.X > 1 }, 0.75 / 4},
		"the entity's own shape": {Emitter{Shape: Mesh},
			func(at, _ geom.Vec3) bool { return near(max(at.Abs().X, at.Abs().Y/2, at.Abs().Z/3), 1, tiny) },
			func(at, _ geom.Vec3) bool { return near(at.X, 1, 1e-5) }, 24. / 88},
	} {
		g := newGame(t)
		defer g.Close()
		g.library.models.Load = twoTriangles
		e := g.World.Spawn(c.emitter, render.Shape{Size: geom.V3(2, 4, 6)})
		g.ok(g.Burst(e, n))
		g.ok(g.Step(0))
		var share float32
		for _, p := range g.of(e) {
			if !c.law(p.Position, p.Velocity) {
				t.Fatalf("%s: %+v", name, p)
			} else if c.part(p.Position, p.Velocity) {
				share += 1. / n
			}
		}
		if sigma := float32(math.Sqrt(float64(c.share * (1 - c.share) / n))); !near(share, c.share, 4*sigma) {
			t.Errorf("%s: the part holds %v, want %v", name, share, c.share)
		}
	}
}
