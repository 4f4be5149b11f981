package anim

import (
	"bytes"
	"errors"
	"math"
	"strings"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/rig"
	"github.com/carina-engine/carina/internal/simd"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

// The joints of the test rig. Walk, Run and Jump each put arm and tail 1 m along X, Y
// and Z, so those read as the clips' weights, and each puts its time in the X of clock.
const (
	root = iota
	arm
	tail
	clock
	thigh
	shin
	foot
)

func skeleton(source string) *rig.Rig {
	r := &rig.Rig{Source: source, Parents: []int32{rig.NoParent, root, root, root, root, thigh, shin}, Weights: []float32{0.25}}
	for joint := range r.Parents {
		r.Rest = append(r.Rest, geom.TRS(scene.At(0, -numberOf(joint >= shin), 0)))
	}
	r.Extents, r.Faces = make([]rig.Extent, len(r.Rest)), []rig.Face{{Joint: root, Count: 1, Names: []string{"Smile"}}}
	r.SetNames([]string{"root", "arm", "tail", "clock", "thigh", "shin", "foot"}, nil)
	return r
}

func addGauged(r *rig.Rig, name string, seconds float32, gauge geom.Vec3, metres float32) {
	slide := func(joint int, from, to geom.Vec3) rig.Track {
		return rig.Track{Target: joint, Times: []float32{0, seconds}, Values: []float32{from.X, from.Y, from.Z, to.X, to.Y, to.Z}}
	}
	var zero geom.Vec3
	r.AddClip(name, []rig.Track{slide(arm, gauge, gauge), slide(tail, gauge, gauge), slide(clock, zero, geom.V3(seconds, 0, 0)), slide(root, zero, geom.V3(0, 0, metres))})
}

// hero has Walk (2 m in 1 s), Jump (0.5 s), Pose (no length), Run (3 m in 0.5 s) and
// Turn (1 m ahead and a quarter turn to the left in 1 s).
func hero() *rig.Rig {
	r := skeleton("hero.glb")
	addGauged(r, "Walk", 1, geom.V3(1, 0, 0), 2)
	addGauged(r, "Jump", 0.5, geom.V3(0, 0, 1), 0)
	r.AddClip("Pose", []rig.Track{{Times: []float32{0}, Values: make([]float32, 3)}})
	addGauged(r, "Run", 0.5, geom.V3(0, 1, 0), 3)
	r.AddClip("Turn", []rig.Track{
		{Times: []float32{0, 1}, Values: []float32{0, 0, 0, 0, 0, 1}},
		{Property: rig.Rotation, Times: []float32{0, 1}, Values: []float32{0, 0, 0, 1, 0, math.Sqrt2 / 2, 0, math.Sqrt2 / 2}},
	})
	return r
}

// studio is an App in which every animator has the rig of hero.
type studio struct {
	*app.App
	*Plugin
	t     rapid.TB
	log   bytes.Buffer
	rig   *rig.Rig
	heard *ecs.Reader[Event]
}

func newStudio(t rapid.TB) *studio {
	s := &studio{App: app.New(), Plugin: &Plugin{}, t: t, rig: hero()}
	s.Log = app.NewLog(&s.log)
	s.ok(s.Use(&scene.Plugin{}, s.Plugin))
	s.heard = s.Events.LocalReader("test")
	s.finder.Find = func(ecs.Entity) (*rig.Rig, error) { return s.rig, nil }
	s.finder.Load = func(source string) (*rig.Rig, error) {
		if source != "anims:dance.glb" {
			return nil, errors.New(source + ": no such file")
		}
		r := skeleton(source)
		addGauged(r, "Take 1", 2, geom.V3(5, 0, 0), 0)
		return r, nil
	}
	all := ecs.NewQuery1[rig.Playhead](s.World)
	attach := func(systems.Tick) {
		for _, h := range all.Each() {
			h.Rig = s.rig
		}
	}
	s.OnTick("attach", attach)
	s.OnFrame("reattach", attach)
	return s
}

func (s *studio) ok(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

func (s *studio) refused(err error, want ...string) {
	s.t.Helper()
	for _, part := range want {
		if err == nil || !strings.Contains(err.Error(), part) {
			s.t.Errorf("got the error %v, want one with %s", err, part)
		}
	}
}

func (s *studio) want(what string, got, want float64) {
	s.t.Helper()
	if !(math.Abs(got-want) <= 1e-5) {
		s.t.Fatalf("%s is %v, want %v", what, got, want)
	}
}

func (s *studio) near(what string, got geom.Vec3, x, y, z float32) {
	s.t.Helper()
	if want := geom.V3(x, y, z); !(got.Distance(want) <= 1e-3) {
		s.t.Fatalf("%s is %v, want %v", what, got, want)
	}
}

// with spawns a character that has a graph.
func (s *studio) with(g Graph) ecs.Entity {
	s.t.Helper()
	s.ok(s.Define("graph", g))
	e := s.World.Spawn(Animator{}, scene.At(0, 0, 0))
	s.ok(s.SetGraph(e, "graph"))
	return e
}

func (s *studio) ticks(n int) {
	s.t.Helper()
	s.ok(s.RunFrames(n))
}

func (s *studio) time(e ecs.Entity) float64 { return s.Animators.Read(e).Time }

func (s *studio) shown(e ecs.Entity) float64 {
	_, time := s.heads.Read(e).Frame.Lead()
	return float64(time)
}

func (s *studio) poseOf(m *rig.Mix) *rig.Pose {
	var p rig.Pose
	p.Mix(simd.Kernels{}, s.rig, m)
	return &p
}

// pose is the simulation's.
func (s *studio) pose(e ecs.Entity) *rig.Pose { return s.poseOf(s.now(e, s.rig)) }

// weights returns those of Walk, Run and Jump at a joint.
func (s *studio) weights(e ecs.Entity, joint int) geom.Vec3 { return s.pose(e).Local(joint).Position }

// said returns the arguments of one signal since the last call.
func (s *studio) said(signal string) string {
	var all []string
	for _, event := range s.heard.Read() {
		if event.Signal == signal {
			all = append(all, event.Name)
		}
	}
	return strings.Join(all, " ")
}

func (s *studio) wantSaid(signal, want string) {
	s.t.Helper()
	if got := s.said(signal); got != want {
		s.t.Fatalf("%s said %q, want %q", signal, got, want)
	}
}

func (s *studio) wantState(e ecs.Entity, layer, want string) {
	s.t.Helper()
	if got, err := s.State(e, layer); got != want || err != nil {
		s.t.Fatalf("the state is %q (%v), want %q", got, err, want)
	}
}

func (s *studio) hash() uint64 {
	hash, err := s.Snapshots.Hash()
	s.ok(err)
	return hash
}

// fighter is a graph with a bit of everything.
func fighter() Graph {
	return Graph{
		Parameters: map[string]any{"speed": 0, "alive": true, "jump": Trigger, "hit": Trigger},
		Blends:     []Blend{{Name: "Move", X: "speed", Smooth: 0.05, Points: []BlendPoint{{Clip: "Walk", X: 2}, {Clip: "Run", X: 6}}}},
		Events:     []Marker{{"Walk", 0.5, "step"}, {"Run", 0.25, "step"}},
		States:     []State{{Name: "Move"}, {Name: "Jump", Mode: Once}, {Name: "Dead", Clip: "Pose"}},
		Transitions: []Transition{
			{From: "Move", To: "Jump", When: "jump && speed < 5", Fade: 0.1},
			{From: "Jump", To: "Move", Fade: 0.2},
			{From: AnyState, To: "Dead", When: "!alive"},
			{From: "Dead", To: "Move", When: "alive", Fade: 0.1},
		},
		Layers: []Layer{{
			Name: "arms", Mask: []string{"arm"}, States: []State{{Name: "None", Empty: true}, {Name: "Hit", Clip: "Jump", Mode: Once}},
			Transitions: []Transition{{From: "None", To: "Hit", When: "hit || jump"}, {From: "Hit", To: "None", Fade: 0.1}},
		}},
	}
}
