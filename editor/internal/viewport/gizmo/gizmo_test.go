package gizmo

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/carina-engine/carina/geom"
)

func viewFrom(eye, target geom.Vec3, orthographic bool) View {
	q := geom.LookRotation(eye.Sub(target), geom.V3(0, 1, 0))
	v := View{
		Eye: eye, Right: q.Rotate(geom.V3(1, 0, 0)), Up: q.Rotate(geom.V3(0, 1, 0)), Back: q.Rotate(geom.V3(0, 0, 1)),
		Size: geom.V2(800, 600), Zoom: 500, Near: 0.01, Orthographic: orthographic,
	}
	if orthographic {
		v.Zoom /= eye.Distance(target)
	}
	return v
}

type dice struct{ *rand.Rand }

func newDice() dice { return dice{rand.New(rand.NewPCG(7, 11))} }

func (d dice) between(lo, hi float32) float32 { return geom.Lerp(lo, hi, d.Float32()) }

func (d dice) direction() geom.Vec3 {
	return geom.V3(float32(d.NormFloat64()), float32(d.NormFloat64()), float32(d.NormFloat64())).Normalize()
}

// place makes a transform that may mirror, and that scales evenly unless it may stretch.
func (d dice) place(stretch bool) geom.TRS {
	s := d.between(0.5, 2)
	scale := geom.V3(s, s, s)
	if stretch {
		scale = geom.V3(s, d.between(0.5, 2), d.between(0.5, 2))
	}
	sign := func() float32 { return float32(1 - 2*d.IntN(2)) }
	return geom.TRS{
		Position: d.direction().Mul(d.between(0, 3)), Rotation: geom.AxisAngle(d.direction(), d.between(0, 6)),
		Scale: scale.Scale(geom.V3(sign(), sign(), sign())),
	}
}

// gizmo puts one on an object, somewhere in a view.
func (d dice) gizmo(tool Tool, parent geom.Affine, local geom.TRS) *Gizmo {
	g := &Gizmo{Tool: tool, Origin: parent.Point(local.Position), Axes: WorldAxes()}
	if tool == Scale || d.IntN(2) == 0 {
		g.Axes = LocalAxes(parent, local)
	}
	g.View = viewFrom(g.Origin.Add(d.direction().Mul(d.between(8, 20))), g.Origin.Add(d.direction().Mul(3)), d.IntN(3) == 0)
	return g
}

func pixelOf(g *Gizmo, p geom.Vec3) geom.Vec2 {
	at, _ := g.View.Project(p)
	return at
}

func sameMatrix(a, b geom.Affine, slack float32) bool {
	for i := range 12 {
		if !(abs(a[i/4][i%4]-b[i/4][i%4]) <= slack) {
			return false
		}
	}
	return true
}

func TestAViewProjectsAsAPinholeDoes(t *testing.T) {
	v := viewFrom(geom.V3(0, 0, 10), geom.Vec3{}, false)
	if at, ok := v.Project(geom.V3(2, 1, 5)); !ok || at.Distance(geom.V2(600, 200)) > 1e-3 {
		t.Errorf("at %v, %v", at, ok)
	}
	if _, ok := v.Project(geom.V3(0, 0, 11)); ok {
		t.Error("a point behind the eye shows")
	}
	if p := v.Ray(geom.V2(600, 200)).At(geom.Sqrt(30)); p.Distance(geom.V3(2, 1, 5)) > 1e-4 {
		t.Errorf("the ray comes to %v", p)
	}
}

func TestAGizmoKeepsItsSizeOnTheScreen(t *testing.T) {
	for _, distance := range []float32{0.1, 3, 5000} {
		for _, orthographic := range []bool{false, true} {
			g := Gizmo{View: viewFrom(geom.V3(0, 0, distance), geom.Vec3{}, orthographic), Tool: Move, Axes: WorldAxes()}
			for at, want := range map[geom.Vec2]Handle{
				{X: 495, Y: 303}: AxisX, {X: 400, Y: 205}: AxisY, {X: 433, Y: 267}: PlaneZ, {X: 402, Y: 298}: Free, {X: 515, Y: 300}: None, {X: 350, Y: 300}: None,
			} {
				if got := g.HandleAt(at); got != want {
					t.Errorf("from %v m, handle %d is at %v; want %d", distance, got, at, want)
				}
			}
			if g.Shows(AxisZ) || g.Shows(PlaneX) || g.Shows(PlaneY) {
				t.Error("a handle shows that is seen edge-on")
			}
		}
	}
}

func TestWhatIsGrabbedStaysUnderThePointer(t *testing.T) {
	d, tried := newDice(), 0
	for range 3000 {
		parent, local := d.place(true).Affine(), d.place(true)
		g, h := d.gizmo(Move, parent, local), AxisX+Handle(d.IntN(7))
		if !g.Shows(h) {
			continue
		}
		var grabbed, way geom.Vec3
		sides := g.Axes
		if h == Free {
			sides = [3]geom.Vec3{g.View.Right, g.View.Up}
		}
		for i, side := range sides {
			if h.Uses(i) {
				grabbed, way = grabbed.Add(side.Mul(d.between(0, 0.5))), way.Add(side.Mul(d.between(-1.5, 1.5)))
			}
		}
		grabbed = grabbed.Add(g.Origin)
		drag := g.Grab(h, pixelOf(g, grabbed))
		after := g.Apply(drag.To(pixelOf(g, grabbed.Add(way)), Steps{}), parent, local)
		if got := parent.Point(after.Position).Sub(g.Origin); got.Distance(way) > 0.02 || after.Rotation != local.Rotation || after.Scale != local.Scale {
			t.Fatalf("handle %d moved it by %v; want %v", h, got, way)
		}
		tried++
	}
	if tried < 2000 {
		t.Errorf("only %d handles showed", tried)
	}
}

func TestATurnFollowsThePointerUnderAnyEvenParent(t *testing.T) {
	d := newDice()
	for range 1000 {
		parent, local := d.place(false).Affine(), d.place(true)
		g := d.gizmo(Rotate, parent, local)
		drag := g.Grab([]Handle{AxisX, AxisY, AxisZ, Rim}[d.IntN(4)], geom.Vec2{})
		if !drag.goesRound() {
			continue
		}
		axis, angle := drag.pivot(), geom.Radians(float32(d.IntN(1000)-500))
		arm := axis.Cross(d.direction()).Normalize()
		drag = g.Grab(drag.Handle, pixelOf(g, g.Origin.Add(arm)))
		var c Change
		for step := range 10 {
			c = drag.To(pixelOf(g, g.Origin.Add(geom.AxisAngle(axis, angle*float32(step+1)/10).Rotate(arm))), Steps{})
		}
		if abs(c.Angle-angle) > 1e-4 {
			t.Fatalf("turned by %v; want %v", c.Angle, angle)
		}
		// Another object of the selection goes round the same origin.
		q := geom.AxisAngle(axis, angle)
		turn := geom.TRS{Position: g.Origin.Sub(q.Rotate(g.Origin)), Rotation: q, Scale: geom.V3(1, 1, 1)}.Affine()
		for _, object := range []geom.TRS{local, d.place(true)} {
			if got, want := parent.Mul(g.Apply(c, parent, object).Affine()), turn.Mul(parent).Mul(object.Affine()); !sameMatrix(got, want, 1e-3) {
				t.Fatalf("got %v; want %v", got, want)
			}
		}
		if g.Apply(c, parent, local).Position != local.Position {
			t.Fatal("an object moved as it turned about itself")
		}
	}
}

func TestUnderAStretchedParentATurnKeepsItsAxis(t *testing.T) {
	d := newDice()
	for range 300 {
		parent, local, i := d.place(true).Affine(), d.place(true), d.IntN(3)
		g := d.gizmo(Rotate, parent, local)
		g.Axes = LocalAxes(parent, local)
		after := LocalAxes(parent, g.Apply(Change{Axis: g.Axes[i], Angle: 0.2, Factors: [3]float32{1, 1, 1}}, parent, local))
		other := (i + 1) % 3
		if after[i].Distance(g.Axes[i]) > 1e-4 || g.Axes[other].Cross(after[other]).Dot(g.normal(i))*g.normal(i).Dot(g.Axes[i]) <= 0 {
			t.Fatalf("the axes %v became %v", g.Axes, after)
		}
	}
}

func TestARingSeenEdgeOnRollsWithThePointer(t *testing.T) {
	g := Gizmo{View: viewFrom(geom.V3(0, 0, 10), geom.Vec3{}, false), Tool: Rotate, Axes: WorldAxes()}
	at := geom.V2(430, 300)
	if h := g.HandleAt(at); h != AxisY {
		t.Fatalf("handle %d", h)
	}
	drag := g.Grab(AxisY, at)
	// The near side, at +Z, goes to the right: that is anticlockwise about Y.
	if c := drag.To(at.Add(geom.V2(ringRadius, 17)), Steps{}); abs(c.Angle-1) > 1e-3 || c.Axis != geom.V3(0, 1, 0) {
		t.Errorf("%v about %v", c.Angle, c.Axis)
	}
}

func TestScalingMultipliesTheObjectsOwnAxes(t *testing.T) {
	d := newDice()
	for range 1000 {
		parent, local := d.place(true).Affine(), d.place(true)
		g, h := d.gizmo(Scale, parent, local), AxisX+Handle(d.IntN(6))
		if !g.Shows(h) || g.Grip(h).Distance(g.Center()) < 20 {
			continue
		}
		drag := g.Grab(h, g.Grip(h))
		after, want := g.Apply(drag.To(g.Center().Lerp(g.Grip(h), 2), Steps{}), parent, local), local
		for i, s := range []*float32{&want.Scale.X, &want.Scale.Y, &want.Scale.Z} {
			if h.Uses(i) {
				*s *= 2
			}
		}
		if after.Position != want.Position || after.Rotation != want.Rotation || after.Scale.Distance(want.Scale) > 1e-5 {
			t.Fatalf("handle %d gave %v; want %v", h, after, want)
		}
	}
}

func TestAGroupScalesAboutItsCentre(t *testing.T) {
	g := Gizmo{Tool: Scale, Origin: geom.V3(1, 0, 0), Axes: WorldAxes()}
	turned := geom.TRS{Position: geom.V3(3, 5, 0), Rotation: geom.AxisAngle(geom.V3(0, 1, 0), math.Pi/2), Scale: geom.V3(1, 1, 1)}
	if got := g.Apply(Change{Factors: [3]float32{3, 1, 1}}, geom.Identity(), turned); got.Position != geom.V3(7, 5, 0) || got.Scale != geom.V3(1, 1, 3) {
		t.Errorf("got %v", got)
	}
}

func TestStepsGiveRoundNumbers(t *testing.T) {
	g := Gizmo{View: viewFrom(geom.V3(0, 0, 10), geom.Vec3{}, false), Axes: WorldAxes()} // 50 pixels a metre
	steps, object := Steps{Metres: 0.1, Degrees: 15, Factor: 0.25}, geom.TRS{Position: geom.V3(0.6, 0, 0), Rotation: geom.QuatIdentity(), Scale: geom.V3(1, 1, 1)}
	for _, test := range []struct {
		tool   Tool
		handle Handle
		to     geom.Vec2
		want   string
	}{
		{Move, AxisX, geom.V2(486, 350), "X  0.1 m"},
		{Move, PlaneZ, geom.V2(479, 349), "X  0 m     Y  -1 m"},
		{Rotate, AxisZ, geom.V2(405, 200), "Z  90°"},
		{Scale, AxisX, geom.V2(523, 300), "X  ×1.5"},
		{Scale, AxisX, geom.V2(0, 300), "X  ×0.25"},
		{Scale, Free, geom.V2(580, 300), "×2"},
	} {
		g.Tool = test.tool
		drag := g.Grab(test.handle, geom.V2(480, 300))
		if got := drag.Describe(drag.To(test.to, steps)); got != test.want {
			t.Errorf("got %q; want %q", got, test.want)
		}
	}
	if got := g.Apply(Change{Along: [3]float32{0.1}, Factors: [3]float32{1, 1, 1}}, geom.Identity(), object).Position; got != geom.V3(0.7, 0, 0) {
		t.Errorf("moved to %v", got)
	}
}

// sheet checks that all that is drawn is finite.
type sheet struct{ *testing.T }

func (s sheet) Polyline(points []geom.Vec2, _ float32, _ geom.Color) {
	for _, p := range points {
		if !p.IsFinite() {
			s.Fatalf("%v is drawn", p)
		}
	}
}
func (s sheet) Line(a, b geom.Vec2, _ float32, c geom.Color)           { s.Polyline([]geom.Vec2{a, b}, 0, c) }
func (s sheet) Polygon(p []geom.Vec2, c geom.Color, _ float32)         { s.Polyline(p, 0, c) }
func (s sheet) Circle(p geom.Vec2, _ float32, c geom.Color, _ float32) { s.Line(p, p, 0, c) }

func TestWildDragsStayBoundedAndComeBack(t *testing.T) {
	d, painter := newDice(), Painter{Canvas: sheet{t}}
	for range 3000 {
		parent, local := d.place(true).Affine(), d.place(true)
		g := d.gizmo(Move+Tool(d.IntN(3)), parent, local)
		if d.IntN(2) == 0 { // almost, or just, along an axis
			g.View = viewFrom(g.Origin.Add(g.Axes[d.IntN(3)].Mul(10)).Add(d.direction().Mul(float32(d.IntN(4)))), g.Origin, d.IntN(2) == 0)
		}
		start := g.Center().Add(geom.V2(d.between(-1, 1), d.between(-1, 1)).Mul(d.between(0, 100)))
		h := g.HandleAt(start)
		if painter.Paint(g, h); h == None {
			continue
		}
		drag := g.Grab(h, start)
		c := drag.To(geom.V2(d.between(-200, 1000), d.between(-200, 800)), Steps{})
		painter.PaintDrag(&drag, c)
		if after := g.Apply(c, parent, local); !(parent.Point(after.Position).Distance(g.Origin) < 100*g.View.Depth(g.Origin)) || after.Scale.X*local.Scale.X <= 0 {
			t.Fatalf("tool %d, handle %d: %v became %v", g.Tool, h, local, after)
		}
		if back := g.Apply(drag.To(start, Steps{}), parent, local); back != local {
			t.Fatalf("tool %d, handle %d: %v came back as %v", g.Tool, h, local, back)
		}
	}
}

func TestAFlattenedParentsChildStaysPut(t *testing.T) {
	g, local := Gizmo{Axes: WorldAxes()}, newDice().place(true)
	flat := geom.TRS{Rotation: geom.QuatIdentity(), Scale: geom.V3(1, 0, 1)}.Affine()
	if got := g.Apply(Change{Along: [3]float32{1, 1, 1}, Factors: [3]float32{1, 1, 1}}, flat, local); got != local {
		t.Errorf("got %v", got)
	}
}
