package anim

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/scene"
)

// The model goes through Walk a sixteenth at a time, and notes what it stands on.
func TestEachEventFiresOnceAPass(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := newStudio(t)
		defer s.Close()
		s.Systems.SetTickRate(16)
		var g Graph
		marked := map[int]bool{}
		for _, at := range rapid.SliceOfNDistinct(rapid.SampledFrom([]int{0, 16, 1, 8, 9, 15}), 1, 6, rapid.ID).Draw(t, "markers") {
			g.Events, marked[at] = append(g.Events, Marker{"Walk", float32(at) / 16, fmt.Sprint(at)}), true
		}
		e, mode, way := s.with(g), Mode(rapid.IntRange(0, 2).Draw(t, "mode")), rapid.SampledFrom([]int{1, -1}).Draw(t, "way")
		s.ok(s.Play(e, "Walk", mode, Speed(way)))
		var want []string
		at, begun := 8-8*way, false
		arrive := func(to int) {
			if at = to; marked[at] {
				want = append(want, fmt.Sprint(at))
			}
		}
		for _, steps := range rapid.SliceOfN(rapid.IntRange(0, 50), 1, 12).Draw(t, "steps") {
			s.Animators.Get(e).Speed, want = float32(steps), nil
			s.ok(s.Systems.StepTick())
			if steps > 0 && !begun {
				begun = true
				arrive(at)
			}
			for ; steps > 0 && at != 8+8*way; steps-- {
				if arrive(at + way); at == 8+8*way && mode == Loop {
					arrive(16 - at)
				} else if at == 8+8*way && mode == PingPong {
					way = -way
				}
			}
			s.wantSaid(EventSignal, strings.Join(want, " "))
			s.want("the time", s.time(e), float64(at)/16)
		}
	})
}

func TestABlendSpaceStepsOnceACycleWhateverItsWeights(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := newStudio(t)
		defer s.Close()
		g := fighter()
		g.Events = []Marker{{"Walk", 0.6, "step"}, {"Run", 0.2, "step"}} // the mean phase is 0.5
		e, steps, cycles := s.with(g), 0, 0.0
		for _, speed := range rapid.SliceOfN(rapid.Float32Range(0, 8), 40, 40).Draw(t, "speeds") {
			s.ok(s.SetNumber(e, "speed", speed))
			s.Animators.Get(e).Speed = 7
			before := s.time(e)
			s.ticks(1)
			cycles += math.Mod(s.time(e)-before+1, 1)
			steps += len(strings.Fields(s.said(EventSignal)))
			if want := int(cycles + 0.5); steps != want && math.Abs(s.time(e)-0.5) > 1e-6 {
				t.Fatalf("%d steps in %v cycles", steps, cycles)
			}
		}
	})
}

func TestBlendSpaces(t *testing.T) {
	s := newStudio(t)
	defer s.Close()
	e := s.with(Graph{Parameters: map[string]any{"x": 3, "y": 0.0}, Events: []Marker{{"Run", 0, "dust"}}, Blends: []Blend{
		{Name: "Line", X: "x", Points: []BlendPoint{{Clip: "Run", X: 6}, {Clip: "Jump", X: 0}, {Clip: "Walk", X: 2}}},
		{Name: "Soft", X: "x", Smooth: 0.5, Points: []BlendPoint{{Clip: "Walk"}, {Clip: "Run", X: 1}}},
		{Name: "Plane", X: "x", Y: "y", Points: []BlendPoint{{Clip: "Walk"}, {Clip: "Run", X: 1}, {Clip: "Jump", Y: 1}}},
	}})
	s.ok(s.Play(e, "Line"))
	s.ticks(21)
	s.near("a quarter from Walk to Run", s.weights(e, arm), 0.75, 0.25, 0)
	s.want("the phase after 0.35 s of a cycle of 0.875 s", s.time(e), 0.4)
	s.near("the clips' times, in step", s.weights(e, clock), 0.75*0.4+0.25*0.2, 0, 0)
	s.wantSaid(EventSignal, "") // Run is too light
	for _, c := range []struct {
		blend        string
		x, y         float32
		walk, run, j float32
	}{
		{"Line", -5, 0, 0, 0, 1}, {"Line", 1, 0, 0.5, 0, 0.5}, {"Line", 1e30, 0, 0, 1, 0},
		{"Plane", 0, 1, 0, 0, 1}, {"Plane", 0.25, 0, 0.75, 0.25, 0}, {"Plane", 0.5, 0.5, 1.0 / 3, 1.0 / 3, 1.0 / 3}, {"Soft", 0, 0, 1, 0, 0},
	} {
		s.ok(s.Play(e, c.blend))
		s.ok(s.SetNumber(e, "x", c.x))
		s.ok(s.SetNumber(e, "y", c.y))
		s.ticks(1)
		s.near(fmt.Sprint(c), s.weights(e, arm), c.walk, c.run, c.j)
	}
	s.ok(s.SetNumber(e, "x", 1))
	s.ticks(30)
	s.near("after its smoothing time", s.weights(e, arm), 1/math.E, 1-1/math.E, 0)
}

func TestRootMotion(t *testing.T) {
	s := newStudio(t)
	defer s.Close()
	spawn := func(clip string, speed float32, use RootMotion) ecs.Entity {
		return s.World.Spawn(Animator{Clip: clip, Speed: speed, RootMotion: use}, scene.At(0, 0, 0))
	}
	walker, back, told, fading := spawn("Walk", 1.25, RootApplied), spawn("Walk", -1, RootApplied), spawn("Walk", 1, RootReported), spawn("Walk", 1, RootApplied)
	turner, whirler, blended := spawn("Turn", 1, RootApplied), spawn("Turn", 181, RootApplied), s.with(fighter())
	*s.scene.Transforms.Get(back) = scene.At(0, 0, 0).Scaled(0.5).Rotated(geom.V3(0, 1, 0), math.Pi/2)
	s.Animators.Get(blended).RootMotion = RootApplied
	s.ok(s.SetNumber(blended, "speed", 4))
	s.ok(s.Play(fading, "Run", Fade(1)))
	s.ticks(120)
	at := func(e ecs.Entity) geom.Vec3 { return s.scene.Transforms.Read(e).Position }
	s.near("2.5 cycles", at(walker), 0, 0, 5)
	s.near("the pinned root", s.weights(walker, root), 0, 0, 0)
	s.near("backwards, small and turned", at(back), -2, 0, 0)
	s.near("only reported", at(told), 0, 0, 0)
	s.near("the report", s.Travel(told).Move, 0, 0, 2.0/60)
	s.near("from 2 to 6 m/s in a second, then 6", at(fading), 0, 0, 10)
	s.near("2.5 m in each 0.75 s", at(blended), 0, 0, 2*2.5/0.75)
	s.near("two sides of a square", at(turner), 1, 0, 1)
	s.near("the way that it faces", s.scene.Forward(turner), 0, 0, -1)
	s.near("362 sides, three in a tick", at(whirler), 1, 0, 1)
}
