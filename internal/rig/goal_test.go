package rig

import (
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/simd"
)

// body returns a chain of named joints, each at an offset from the last.
func body(names string, offsets ...geom.Vec3) *Rig {
	r := chain(len(offsets))
	for j, offset := range offsets {
		r.Rest[j].Position = offset
	}
	r.SetNames(strings.Fields(names), nil)
	return r
}

func solved(r *Rig, build func(*Mix)) *Pose {
	m, p := new(Mix), new(Pose)
	build(m)
	p.Mix(simd.Select(true), r, m)
	return p
}

func TestALimbComesAsNearAsItCan(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := roll(t)
		upper := d.vector(-1, 1)
		// Bent, straight, folded flat, and without a forearm.
		lower := []geom.Vec3{d.vector(-1, 1), upper.Mul(0.7), upper.Mul(-0.7), {}}[d.IntN(4)]
		r := body("body shoulder elbow hand", d.vector(-1, 1), d.vector(-1, 1), upper, lower)
		size := d.in(0.5, 2)
		r.Rest[0].Rotation, r.Rest[0].Scale, r.Rest[1].Rotation = d.turn(), geom.V3(size*float32(1-2*d.IntN(2)), size, size), d.turn()
		r.Loosen()
		rest := solved(r, func(*Mix) {})
		root, hand := rest.Joints[1].Translation(), rest.Joints[3].Translation()
		limb, _ := r.Limb("", "", "hand")
		g := IK{Limb: limb, Weight: 1, HasPole: d.IntN(2) == 0}
		g.Target = []geom.Vec3{root.Add(d.vector(-1, 1)), d.vector(-9, 9), root, hand, root.Lerp(hand, 0.5), root.Lerp(hand, -0.5)}[d.IntN(6)]
		g.Pole = []geom.Vec3{d.vector(-5, 5), d.vector(-5, 5), root, g.Target}[d.IntN(4)]
		p := solved(r, func(m *Mix) { m.IK(g) })

		u, l, way := size*upper.Len(), size*lower.Len(), g.Target.Distance(root)
		elbow, hand := p.Joints[2].Translation(), p.Joints[3].Translation()
		for what, off := range map[string]float32{
			"the hand":      hand.Distance(g.Target) - max(way-u-l, max(u-l, l-u)-way, 0),
			"the upper arm": elbow.Distance(root) - u, "the forearm": hand.Distance(elbow) - l,
		} {
			if !(math.Abs(float64(off)) < 2e-3) {
				t.Fatalf("%s is off by %v", what, off)
			}
		}
		along := g.Target.Sub(root)
		side, pole := along.Cross(elbow.Sub(root)), along.Cross(g.Pole.Sub(root))
		if g.HasPole && side.Len() > 0.05 && pole.Len() > 0.05 && side.Angle(pole) > 1e-2 {
			t.Fatalf("the elbow is %v rad from the pole", side.Angle(pole))
		}
	})
}

func TestAKneeKeepsItsSideAndEasesIn(t *testing.T) {
	r := body("hip knee foot", geom.V3(0, 2, 0), geom.V3(0, -1, -0.1), geom.V3(0, -1, 0.1))
	limb, _ := r.Limb("", "", "foot")
	var last float32
	for weight := float32(0.25); weight <= 1; weight += 0.25 {
		p := solved(r, func(m *Mix) { m.IK(IK{Limb: limb, Target: geom.V3(0, 1, 0), Weight: weight}) })
		knee, foot := p.Joints[1].Translation(), p.Joints[2].Translation()
		if knee.Z > -0.1 || foot.Y <= last || foot.Y > weight+1e-5 {
			t.Errorf("weight %v: the knee is at %v, and the foot at %v", weight, knee, foot)
		}
		last = foot.Y
	}
	if _, err := r.Limb("foot", "", "knee"); err == nil || !strings.Contains(err.Error(), `"foot" is not above "hip"`) {
		t.Errorf("got %v", err)
	}
	if _, err := r.Limb("", "", "fot"); err == nil || !strings.Contains(err.Error(), `did you mean "foot"? Its nodes are named "hip", "knee", "foot"`) {
		t.Errorf("got %v", err)
	}
}

func TestAHeadLooksWithinItsLimit(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := roll(t)
		r := body("neck head", geom.Vec3{}, geom.Vec3{})
		r.Rest[0].Rotation, r.Rest[1].Rotation = d.turn(), d.turn()
		r.Loosen()
		ahead := geom.V3(0, 0, 1)
		g := Look{Joint: 1, Weight: 1, Limit: max(d.in(-3, 3), 0), Target: []geom.Vec3{d.vector(-1, 1), d.vector(-1, 1), {Z: -1}, {Y: 1}, {Z: 1}, {}}[d.IntN(6)]}
		turn := solved(r, func(m *Mix) { m.Look(g) }).Joints[1].Mul(r.atRest(1).Inverse())
		facing, whole := turn.Vector(ahead), ahead.Angle(g.Target)
		turned := whole
		if g.Limit > 0 {
			turned = min(whole, g.Limit)
		}
		if !(math.Abs(float64(facing.Angle(ahead)-turned))+math.Abs(float64(facing.Angle(g.Target)-(whole-turned))) < 2e-3) {
			t.Fatalf("%+v faces %v", g, facing)
		}
		if roll := turn.Vector(geom.V3(1, 0, 0)).Y; math.Abs(float64(roll)) > 2e-3 {
			t.Fatalf("%+v rolls by %v", g, roll)
		}
	})
}

// The travel puts the pinned model's joints back where the clip has them.
func TestTravelMakesUpForThePin(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := roll(t)
		r := body("armature hips head", d.vector(-1, 1), d.vector(-1, 1), d.vector(-1, 1))
		r.Rest[0].Rotation, r.Rest[0].Scale = d.turn(), geom.V3(1, 1, 1).Mul(d.in(0.1, 2))
		r.Loosen()
		a, b, p, q := d.vector(-3, 3), d.vector(-3, 3), d.turn(), d.turn()
		r.AddClip("Walk", []Track{
			{Target: 1, Times: []float32{0, 1}, Values: []float32{a.X, a.Y, a.Z, b.X, b.Y, b.Z}},
			{Target: 1, Property: Rotation, Times: []float32{0, 1}, Values: []float32{p.X, p.Y, p.Z, p.W, q.X, q.Y, q.Z, q.W}},
		})
		clip := r.clips[0]
		pin, place, from := Pin{r.Root(clip), d.IntN(2) == 0, d.IntN(2) == 0}, geom.Identity(), float32(0)
		for range 4 {
			to := d.in(0, 1)
			move, turn := r.Travel(clip, pin, from, to)
			place, from = place.Mul(geom.TRS{Position: move, Rotation: geom.Euler(0, turn, 0), Scale: geom.V3(1, 1, 1)}.Affine()), to
			free := solved(r, func(m *Mix) { m.Sample(clip, to, 1) })
			pinned := solved(r, func(m *Mix) { m.Sample(clip, to, 1); m.Pin(pin) })
			if got, want := place.Point(pinned.Joints[2].Translation()), free.Joints[2].Translation(); pin.Joint != 1 || !(got.Distance(want) < 2e-3) {
				t.Fatalf("%+v at %v s: got %v, want %v", pin, to, got, want)
			}
			if off := pinned.Joints[1].Translation().Sub(r.atRest(0).Point(a)); geom.V3(off.X, 0, off.Z).Len() > 1e-4 {
				t.Fatalf("the hips have strayed by %v", off)
			}
		}
	})
}

func TestAnAdoptedClipKeepsTheProportions(t *testing.T) {
	from := body("root hips head tail", geom.Vec3{}, geom.V3(0, 1, 0), geom.V3(0, 1, 0), geom.V3(0, 0, -1))
	from.Faces = []Face{{Joint: 2, Count: 2, Names: []string{"Smile", "Blink"}}}
	both := []float32{0, 1}
	from.AddClip("Walk", []Track{
		{Target: 1, Times: both, Values: []float32{0, 1, 0, 0, 0.75, 1}},
		{Target: 2, Times: both, Values: []float32{0, 1, 0, 0, 1, 0}},
		{Target: 3, Times: []float32{0, 2}, Values: make([]float32, 6)},
		{Property: Weights, Times: both, Values: []float32{0, 0, 0.25, 0.5}},
	})
	// Its legs are twice as long and its neck half, and it is in centimetres.
	giant := body("armature root hips head", geom.Vec3{}, geom.Vec3{}, geom.V3(0, 200, 0), geom.V3(0, 50, 0))
	giant.Rest[0].Scale, giant.Faces = geom.V3(0.01, 0.01, 0.01), []Face{{Joint: 3, Count: 1, Names: []string{"Blink"}}}
	giant.Loosen()
	clip, err := giant.Adopt(from, from.clips[0])
	if again, _ := giant.Adopt(from, from.clips[0]); err != nil || again != clip || clip.Duration != 2 {
		t.Fatalf("got %+v and %v", clip, err)
	}
	p := solved(giant, func(m *Mix) { m.Sample(clip, 1, 1) })
	if head := p.Joints[3].Translation(); head.Distance(geom.V3(0, 2, 2)) > 1e-5 || p.Weights[0] != 0.5 {
		t.Errorf("the head is at %v, and the weights are %v", head, p.Weights)
	}
	if _, err := body("fin", geom.Vec3{}).Adopt(from, from.clips[0]); err == nil || !strings.Contains(err.Error(), `"head", "tail", and the other "fin"`) {
		t.Errorf("got %v", err)
	}
}
