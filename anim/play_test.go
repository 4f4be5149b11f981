package anim

import (
	"math"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/rig"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
	"github.com/carina-engine/carina/systems"
)

func TestAnInterruptedFadeKeepsItsProportions(t *testing.T) {
	s := newStudio(t)
	defer s.Close()
	e := s.World.Spawn(Playing("Walk"))
	s.ok(s.Play(e, "Run", Fade(1)))
	s.ticks(15)
	s.near("a quarter through", s.weights(e, arm), 0.75, 0.25, 0)
	s.ok(s.Play(e, "Jump", Fade(0.5)))
	s.near("when interrupted", s.weights(e, arm), 0.75, 0.25, 0)
	s.ticks(15)
	s.near("half through the second", s.weights(e, arm), 0.375, 0.125, 0.5)
	s.ok(s.Play(e, "Walk", Fade(0.5)))
	s.want("the time of a clip that comes back", s.time(e), 0.5)
	s.ticks(30)
	s.near("at the end", s.weights(e, arm), 1, 0, 0)
	s.ok(s.Stop(e, Fade(1)))
	s.ticks(45)
	s.near("on the way to rest", s.weights(e, arm), 0.25, 0, 0)
}

func TestStarts(t *testing.T) {
	s := newStudio(t)
	defer s.Close()
	e := s.World.Spawn(Animator{Clip: "Walk", Time: 0.8})
	s.ok(s.Play(e, "Run", Sync, Speed(-0.5)))
	s.want("the phase taken over", s.time(e), 0.4)
	s.ticks(12)
	s.want("backwards at half speed", s.time(e), 0.3)
	s.ok(s.Play(e, "Run", Restart, PingPong))
	s.ticks(42)
	s.want("0.7 s into a ping-pong of 0.5 s", s.time(e), 0.3)
}

// No weight may change faster than the fades together allow, at any frame rate.
func TestFadesNeverPop(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := newStudio(t)
		defer s.Close()
		e := s.World.Spawn(Playing("Walk"))
		const fade, frame = 0.25, 4 * time.Millisecond
		var pending []func()
		s.Systems.Add(systems.TickGame, "orders", func(systems.Tick) {
			if len(pending) > 0 {
				pending[0]()
				pending = pending[1:]
			}
		})
		for range rapid.IntRange(1, 7).Draw(t, "orders") {
			clip, kind := rapid.SampledFrom([]string{"Walk", "Run", "Jump"}).Draw(t, "clip"), rapid.IntRange(0, 4).Draw(t, "kind")
			pending = append(pending, func() {
				var err error
				switch kind {
				case 0:
					_, err = s.OneShot(e, clip, Fade(fade))
				case 1:
					err = s.Stop(e, Fade(fade))
				default:
					err = s.Play(e, clip, Fade(fade), Mode(kind-2), Start(kind-2))
				}
				s.ok(err)
			})
			for range rapid.IntRange(0, 20).Draw(t, "pause") {
				pending = append(pending, func() {})
			}
		}
		last := geom.V3(1, 0, 0)
		for rest := 150; rest > 0; {
			if s.ok(s.Step(frame)); len(pending) == 0 {
				rest--
			}
			now := s.poseOf(&s.heads.Read(e).Frame).Local(arm).Position
			if d := now.Sub(last).Abs(); float64(max(d.X, d.Y, d.Z)) > 3*frame.Seconds()/fade || now.X+now.Y+now.Z > 1.0001 {
				t.Fatalf("the weights went from %v to %v", last, now)
			}
			last = now
		}
	})
}

func TestRestartingInEveryTickStaysBounded(t *testing.T) {
	s := newStudio(t)
	defer s.Close()
	e := s.World.Spawn(Playing("Walk"))
	for range 100 {
		s.ok(s.Play(e, "Run", Restart, Fade(1)))
		s.ticks(1)
	}
	if w, n := s.weights(e, arm), len(s.states.Read(e).Layers[0].Main.Fading); n > maxFading || math.Abs(float64(w.X+w.Y-1)) > 1e-4 {
		t.Errorf("%d clips fade, with the weights %v", n, w)
	}
}

func TestLayers(t *testing.T) {
	s := newStudio(t)
	defer s.Close()
	e := s.with(Graph{Layers: []Layer{
		{Name: "arms", Mask: []string{"arm"}}, {Name: "rest", Except: []string{"arm"}, Weight: new(float32(0.5))}, {Name: "sum", Additive: true},
	}})
	s.ok(s.Play(e, "Walk"))
	s.ok(s.Play(e, "Run", OnLayer("arms")))
	s.ok(s.Play(e, "Jump", OnLayer("rest")))
	s.near("the arm", s.weights(e, arm), 0, 1, 0)
	s.near("the tail", s.weights(e, tail), 0.5, 0, 0.5)
	for range 15 {
		s.ok(s.SetLayerWeight(e, "arms", 0, 1))
		s.ticks(1)
	}
	s.near("the arm as its layer fades", s.weights(e, arm), 0.25, 0.75, 0)
	s.ok(s.Play(e, "Walk", OnLayer("sum")))
	s.ticks(6)
	s.near("0.35 s and 0.1 s added", s.weights(e, clock), 0.45, 0, 0)
	s.refused(s.Play(e, "Run", OnLayer("arm")), `no layer "arm"; did you mean "arms"? Its layers are "base", "arms", "rest", "sum"`)
}

func TestASoftMask(t *testing.T) {
	s := newStudio(t)
	defer s.Close()
	e := s.with(Graph{Layers: []Layer{{Name: "up", Mask: []string{"arm"}, Partly: []JointWeight{{"tail", 0.25}}}}})
	s.ok(s.Play(e, "Walk"))
	s.ok(s.Play(e, "Run", OnLayer("up")))
	s.near("the arm", s.weights(e, arm), 0, 1, 0)
	s.near("the tail", s.weights(e, tail), 0.75, 0.25, 0)
	s.refused(s.Define("bad", Graph{Layers: []Layer{{Name: "up", Partly: []JointWeight{{"tail", 2}}}}}), "layers[0].partly[0]: the weight")
}

func TestAOneShotFadesBackByItself(t *testing.T) {
	s := newStudio(t)
	defer s.Close()
	e := s.World.Spawn(Playing("Walk"))
	done, err := s.OneShot(e, "Jump", Fade(0.2))
	s.ok(err)
	for tick := 1; tick <= 40; tick++ {
		s.ticks(1)
		w := max(min(float32(tick)/12, 1, float32(30-tick)/12), 0)
		s.near("the weights", s.weights(e, arm), 1-w, 0, w)
		if whole, _ := done.Result(); whole != (tick >= 30) || done.Done() != whole {
			t.Fatalf("after %d ticks the result is %v", tick, whole)
		}
	}
	s.want("the clock beneath", s.time(e), 40.0/60)
	s.wantSaid(ClipFinishedSignal, "Jump")
}

func TestWaits(t *testing.T) {
	for name, c := range map[string]struct {
		mode  Mode
		then  func(s *studio, e ecs.Entity)
		tick  int
		whole bool
	}{
		"once":       {Once, func(*studio, ecs.Entity) {}, 30, true},
		"a cycle":    {Loop, func(*studio, ecs.Entity) {}, 30, true},
		"asked anew": {Once, func(s *studio, e ecs.Entity) { s.ok(s.Play(e, "Jump", Once)) }, 30, true},
		"replaced":   {Once, func(s *studio, e ecs.Entity) { s.ok(s.Play(e, "Run", Fade(1))) }, 11, false},
		"restarted":  {Once, func(s *studio, e ecs.Entity) { s.ok(s.Play(e, "Jump", Once, Restart)) }, 11, false},
		"written":    {Once, func(s *studio, e ecs.Entity) { s.Animators.Get(e).Clip = "Run" }, 11, false},
		"stopped":    {Once, func(s *studio, e ecs.Entity) { s.ok(s.Stop(e)) }, 11, false},
		"destroyed":  {Once, func(s *studio, e ecs.Entity) { s.World.Destroy(e) }, 11, false},
		"restored": {Once, func(s *studio, _ ecs.Entity) {
			var saved snapshot.Snapshot
			s.ok(s.Snapshots.Take(&saved))
			s.ok(s.Snapshots.Restore(&saved))
		}, 30, true},
		"followed by a listener": {Once, func(s *studio, e ecs.Entity) {
			_, err := s.Registry.Listen(e, ClipFinishedSignal, func([]any) error { return s.Play(e, "Run") })
			s.ok(err)
		}, 30, true},
	} {
		s := newStudio(t)
		e := s.World.Spawn(Animator{Clip: "Jump", Mode: c.mode})
		done, err := s.UntilFinished(e, "")
		s.ok(err)
		s.ticks(10)
		c.then(s, e)
		tick := 10
		for ; !done.Done() && tick < 40; tick++ {
			s.ticks(1)
		}
		if whole, _ := done.Result(); tick != c.tick || whole != c.whole {
			t.Errorf("%s: %v in tick %d, want %v in %d", name, whole, tick, c.whole, c.tick)
		}
		s.Close()
	}
}

func TestAFinishedClipThatIsTurnedRoundEndsAgain(t *testing.T) {
	s := newStudio(t)
	defer s.Close()
	e := s.World.Spawn(Animator{Clip: "Jump", Mode: Once})
	s.ticks(35)
	s.Animators.Get(e).Speed = -1
	done, err := s.UntilFinished(e, "")
	s.ok(err)
	s.ticks(29)
	early := done.Done()
	s.ticks(1)
	if whole, _ := done.Result(); early || !whole {
		t.Errorf("early: %v, whole: %v", early, whole)
	}
	s.Animators.Get(e).Speed = 100
	s.ticks(5)
	s.wantSaid(ClipFinishedSignal, "Jump Jump Jump")
}

func TestAClipOfAnotherFile(t *testing.T) {
	s := newStudio(t)
	defer s.Close()
	s.ok(s.Define("dancer", Graph{Libraries: []asset.ID{"anims:dance.glb"}}))
	e, err := s.Registry.Create("Node", "/hero", map[string]any{"Animator": map[string]any{"clip": "dance", "graph": "dancer"}})
	s.ok(err)
	s.near("by its file's name", s.weights(e, arm), 5, 0, 0)
	if clips, _ := s.Clips(e); clips[5] != (Clip{"Take 1", 2}) {
		t.Errorf("the clips are %v", clips)
	}
}

func TestMorphs(t *testing.T) {
	s := newStudio(t)
	defer s.Close()
	e := s.World.Spawn(Animator{})
	s.ok(s.SetMorph(e, "Smile", 0.75, 1))
	s.ticks(30)
	s.want("half way from the file's weight", float64(s.pose(e).Weights[0]), 0.5)
	s.ok(s.SetMorph(e, "Smile", 1, 0))
	s.want("set at once", float64(s.pose(e).Weights[0]), 1)
	s.ok(s.ClearMorph(e, "Smile"))
	s.want("cleared", float64(s.pose(e).Weights[0]), 0.25)
	s.refused(s.SetMorph(e, "Simle", 1, 0), `Its targets are "Smile"`)
}

func TestGoalsFollowTheirTargets(t *testing.T) {
	s := newStudio(t)
	defer s.Close()
	e := s.World.Spawn(Animator{}, scene.At(10, 0, 0).Scaled(2))
	ball := s.World.Spawn(scene.At(12, -2, 0))
	s.ok(s.Reach(e, "foot", Target{Object: ball}, ReachOptions{Pole: geom.V3(0, -1, 5)}))
	aim, err := s.Registry.Member(e, "aim")
	s.ok(err)
	_, err = aim.Call(e, "tail", "-3 0 0")
	s.ok(err)
	s.near("the foot", s.pose(e).Joints[foot].Translation(), 1, -1, 0)
	s.near("the way that the tail faces", s.pose(e).Joints[tail].Vector(geom.V3(0, 0, 1)), -1, 0, 0)
	if knee := s.pose(e).Joints[shin].Translation(); knee.Z < 0.5 {
		t.Errorf("the knee is at %v, away from its pole", knee)
	}
	s.ticks(1)
	s.scene.Transforms.Get(ball).Position.X = 8
	s.ok(s.Step(time.Second / 240))
	s.near("the foot a quarter into the tick", s.poseOf(&s.heads.Read(e).Frame).Joints[foot].Translation(), 0.5, -1, 0)
	s.World.Destroy(ball)
	s.ok(s.Release(e, "tail", 0))
	s.ticks(20)
	s.near("the foot without its target", s.pose(e).Joints[foot].Translation(), 0, -2, 0)
	if n := len(s.states.Read(e).Goals); n != 0 {
		t.Errorf("%d goals are left", n)
	}
	s.refused(s.Reach(e, "fot", Target{}, ReachOptions{}), `"foot"`, `"shin"`)
	s.refused(s.Aim(e, "tail", Target{Object: s.World.Spawn(ecs.Local{})}, AimOptions{}), "local object")
}

func TestAWristIsNoElbow(t *testing.T) {
	r := &rig.Rig{Parents: []int32{rig.NoParent, 0, 1, 2}}
	for _, bone := range []float32{0, 0.25, 0.25, 0.07} {
		r.Rest = append(r.Rest, geom.TRS(scene.At(0, bone, 0)))
	}
	if got := pastWrist(r, rig.Limb{Root: 1, Middle: 2, End: 3}); got != (rig.Limb{Root: 0, Middle: 1, End: 3}) {
		t.Errorf("the limb is %+v", got)
	}
}

func TestBadCallsChangeNothing(t *testing.T) {
	s := newStudio(t)
	defer s.Close()
	e, nan := s.with(fighter()), float32(math.NaN())
	before := s.hash()
	second := func(_ *registry.Future[bool], err error) error { return err }
	for want, err := range map[string]error{
		"the fade must be zero or more":  s.Play(e, "Run", Fade(-1)),
		"the speed must be a finite":     s.Play(e, "Run", Speed(nan)),
		"there is no mode 9":             s.Play(e, "Run", Mode(9)),
		`states are "Move", "Jump"`:      s.Play(e, "Ded"),
		"would never end":                second(s.OneShot(e, "Run", Speed(0))),
		`no layer "legs"`:                second(s.UntilFinished(e, "legs")),
		`"alive", "hit", "jump", "speed`: s.SetNumber(e, "sped", 1),
		"is a trigger, not a boolean":    s.SetBoolean(e, "jump", true),
		"must be a finite number":        s.SetNumber(e, "speed", nan),
		"from 0 to 1, not 2":             s.SetLayerWeight(e, "arms", 2, 0),
		`did you mean "graph"`:           s.SetGraph(e, "grahp"),
		"there is no model":              s.Play(ecs.Entity{}, "Run"),
	} {
		s.refused(err, want)
	}
	s.wantState(e, "", "Move")
	s.LayerStatus(e)
	s.Parameters(e)
	s.pose(e)
	if s.hash() != before {
		t.Error("a refused call or a reader changed the simulation")
	}
}
