package collide

import (
	"math"
	"testing"

	"github.com/carina-engine/carina/geom"
)

// specimen returns a shape of about a metre.
func specimen(kind Kind) *Shape {
	switch kind {
	case Sphere:
		return sure(NewSphere(0.5))
	case Capsule:
		return sure(NewCapsule(0.3, 1.4))
	case Box:
		return sure(NewBox(geom.V3(1, 1, 1)))
	case Cylinder:
		return sure(NewCylinder(0.4, 1))
	}
	r := newChance(3)
	var points []geom.Vec3
	for range 24 {
		points = append(points, r.way().mul(0.6).narrow())
	}
	return sure(NewHull(points))
}

// heap returns poses at which b is a millimetre into a, every way up.
func heap(a, b *Shape) (poses [64]Pose) {
	r, s := newChance(5), new(Scratch)
	for i := range poses {
		p := Pose{r.way().mul(2).narrow(), geom.AxisAngle(r.way().narrow(), float32(r.in(0, 7)))}
		g, _ := s.Closest(a, Pose{}, b, p, 100)
		p.Position = p.Position.Add(g.Normal.Mul(-0.001 - g.Distance))
		poses[i] = p
	}
	return poses
}

func benchCollide(b *testing.B, name string, first, second *Shape, poses [64]Pose) {
	b.Run(name, func(b *testing.B) {
		s, dst := new(Scratch), make([]Manifold, 0, 1)
		var caches [len(poses)]Cache
		for i := 0; b.Loop(); i++ {
			s.Collide(dst, first, Pose{}, second, poses[i%len(poses)], 0.02, &caches[i%len(poses)])
		}
	})
}

func BenchmarkConvexCollide(b *testing.B) {
	r, box := newChance(1), specimen(Box)
	var stacked, shifted, apart [64]Pose
	for i := range stacked {
		stacked[i].Position = geom.V3(0, 0.999, 0)
		shifted[i] = Pose{geom.V3(float32(r.in(-0.7, 0.7)), 0.999, float32(r.in(-0.7, 0.7))), geom.Euler(1e-4, float32(r.in(-0.1, 0.1)), 0)}
		apart[i] = Pose{geom.V3(1.2, 0, 0), shifted[i].Rotation}
	}
	benchCollide(b, "stacked", box, box, stacked)
	benchCollide(b, "shifted", box, box, shifted)
	benchCollide(b, "apart", box, box, apart)
	floor := sure(NewBox(geom.V3(100, 1, 100)))
	for kb := range Triangle {
		benchCollide(b, "floor-"+kindNames[kb], floor, specimen(kb), heap(floor, specimen(kb)))
		for ka := range kb + 1 {
			benchCollide(b, kindNames[ka]+"-"+kindNames[kb], specimen(ka), specimen(kb), heap(specimen(ka), specimen(kb)))
		}
	}
}

func BenchmarkConvexQueries(b *testing.B) {
	s, capsule := new(Scratch), specimen(Capsule)
	from, down := Pose{geom.V3(0.2, 3, 0.1), geom.Euler(1, 2, 3)}, geom.V3(0, -1, 0)
	for kind := range Triangle {
		target, pose := specimen(kind), Pose{Rotation: geom.Euler(0.3, 0.2, 0.1)}
		b.Run("ray-"+kindNames[kind], func(b *testing.B) {
			for b.Loop() {
				s.Ray(target, pose, from.Position, down, 5)
			}
		})
		b.Run("cast-"+kindNames[kind], func(b *testing.B) {
			for b.Loop() {
				s.Cast(capsule, from, down, 5, target, pose)
			}
		})
		b.Run("impact-"+kindNames[kind], func(b *testing.B) {
			for b.Loop() {
				s.Impact(capsule, Sweep{Start: from, Move: down.Mul(5), Turn: geom.V3(math.Pi/4, 0, 0)}, target, Sweep{Start: pose}, 0, 1)
			}
		})
	}
}
