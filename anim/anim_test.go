package anim

import (
	"math"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/rig"
	"github.com/carina-engine/carina/snapshot"
)

func TestFramesShowTheTimeBetweenTicks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := newStudio(t)
		defer s.Close()
		speed := float64(rapid.IntRange(-40, 40).Filter(func(n int) bool { return n != 0 }).Draw(t, "eighths")) / 8
		loop := s.World.Spawn(Animator{Clip: "Walk", Time: 0.25, Speed: float32(speed)})
		once := s.World.Spawn(Animator{Clip: "Walk", Time: 0.25, Speed: float32(speed), Mode: Once})
		var now time.Duration
		for _, ms := range rapid.SliceOfN(rapid.IntRange(0, 100), 1, 30).Draw(t, "frames") {
			s.ok(s.Step(time.Duration(ms) * time.Millisecond))
			now += time.Duration(ms) * time.Millisecond
			want := 0.25 + speed*now.Seconds()
			s.want("the loop's error", math.Remainder(s.shown(loop)-want, 1), 0)
			if got := s.shown(loop); got < 0 || got > 1 {
				t.Fatalf("the loop shows %v s of a clip of 1 s", got)
			}
			// The tick that reaches the end is shorter than the others.
			if tick := math.Abs(speed) / 60; math.Abs(want) > tick && math.Abs(want-1) > tick {
				s.want("the single run", s.shown(once), min(max(want, 0), 1))
			}
		}
	})
}

func TestPlay(t *testing.T) {
	s := newStudio(t)
	defer s.Close()
	e := s.World.Spawn(Animator{})
	for range 15 {
		s.ok(s.Play(e, "Walk", Loop))
		s.ok(s.RunFrames(1))
	}
	s.want("a clip played in every tick", s.time(e), 0.25)

	s.ok(s.Play(e, "Jump", Once))
	s.ok(s.RunFrames(29))
	early := s.Finished(e)
	s.ok(s.RunFrames(1))
	if early || !s.Finished(e) {
		t.Errorf("finished after 29 ticks: %v, and after 30: %v", early, s.Finished(e))
	}
	s.ok(s.RunFrames(10))
	s.want("the held pose", s.shown(e), 0.5)
	s.ok(s.Play(e, "Jump", Once, Restart))
	s.want("a finished clip played again", s.time(e), 0)

	s.Animators.Get(e).Speed = -2
	s.ok(s.Play(e, "Walk", Once))
	s.ok(s.RunFrames(15))
	s.want("a clip played backwards", s.time(e), 0.5)

	s.ok(s.Stop(e))
	s.ok(s.RunFrames(1))
	if !s.heads.Read(e).Frame.AtRest() || s.Finished(e) {
		t.Error("a stopped animator still has a clip")
	}
}

func TestASetTimeIsShownAsItIs(t *testing.T) {
	s := newStudio(t)
	defer s.Close()
	e := s.World.Spawn(Playing("Walk"))
	s.ok(s.Step(time.Millisecond))
	s.Animators.Get(e).Time = 2.75
	s.ok(s.Step(time.Millisecond))
	s.want("the shown time", s.shown(e), 0.75)
}

func TestOddNumbersStayWithinTheClip(t *testing.T) {
	s := newStudio(t)
	defer s.Close()
	odd := []float64{math.NaN(), math.Inf(1), math.Inf(-1), -1e-30, 1e30, 1}
	for _, clip := range []string{"Walk", "Pose"} {
		for _, x := range odd {
			for _, mode := range []Mode{Loop, Once, PingPong} {
				s.World.Spawn(Animator{Clip: clip, Time: x, Mode: mode})
				s.World.Spawn(Animator{Clip: clip, Speed: float32(x), Mode: mode})
			}
		}
	}
	s.ok(s.Step(20 * time.Millisecond))
	for a, h := range ecs.NewQuery2[Animator, rig.Playhead](s.World).Each() {
		clip, shown := h.Frame.Lead()
		if end := clip.Duration; !(a.Time >= 0 && a.Time <= float64(end) && shown >= 0 && shown <= end) {
			t.Errorf("%+v shows %v s", *a, shown)
		}
	}
}

func TestAnUnknownClipNamesTheNearest(t *testing.T) {
	s := newStudio(t)
	defer s.Close()
	const want = `hero.glb has no clip "Wlak"; did you mean "Walk"? Its clips are "Walk", "Jump", "Pose", "Run", "Turn"`
	e, err := s.Registry.Place("/hero", Playing("Jump"))
	s.ok(err)
	if err := s.Play(e, "Wlak", Loop); err == nil || err.Error() != want || s.Animators.Read(e).Clip != "Jump" {
		t.Errorf("got %v, and the clip is %q", err, s.Animators.Read(e).Clip)
	}
	s.Animators.Get(e).Clip = "Wlak"
	ecs.NewSpawner1[Animator](s.World).Batch(100, Playing("Wlak"))
	s.ok(s.RunFrames(3))
	if log := s.log.String(); strings.Count(log, want) != 1 || s.Err() == nil {
		t.Errorf("a crowd logged %q", log)
	}
}

func TestMembersByName(t *testing.T) {
	s := newStudio(t)
	defer s.Close()
	e, err := s.Registry.Create("Node", "/hero", map[string]any{"Animator": map[string]any{"clip": "Walk", "speed": 0.0}})
	s.ok(err)
	if got := *s.Animators.Read(e); got != (Animator{Clip: "Walk"}) {
		t.Errorf("created %+v", got)
	}
	play, err := s.Registry.Member(e, "play")
	s.ok(err)
	_, err = play.Call(e, "Jump", map[string]any{"mode": "once"})
	s.ok(err)
	if got := *s.Animators.Read(e); got != (Animator{Clip: "Jump", Mode: Once}) {
		t.Errorf("playing %+v", got)
	}
	_, err = play.Call(e, "Walk")
	s.ok(err)
	if got := *s.Animators.Read(e); got != (Animator{Clip: "Walk"}) {
		t.Errorf("playing %+v", got)
	}
	clip, err := s.Registry.Member(e, "clip")
	s.ok(err)
	if err := clip.Set(e, "jump"); err == nil || !strings.Contains(err.Error(), `/hero.clip: hero.glb has no clip "jump"`) {
		t.Errorf("got %v", err)
	}
}

func TestTheHashDependsOnTicksAlone(t *testing.T) {
	run := func(rate, workers int, restore bool) uint64 {
		s := newStudio(t)
		defer s.Close()
		s.Systems.SetWorkers(workers)
		for i := range 300 {
			s.World.Spawn(Animator{Clip: "Walk", Speed: float32(i-100) / 37, Mode: Mode(i % 2)})
		}
		second := func() {
			for range rate {
				s.ok(s.Step(time.Second / time.Duration(rate)))
			}
		}
		second()
		if restore {
			var saved snapshot.Snapshot
			s.ok(s.Snapshots.Take(&saved))
			second()
			s.ok(s.Snapshots.Restore(&saved))
		}
		second()
		hash, err := s.Snapshots.Hash()
		s.ok(err)
		return hash
	}
	if a, b, c := run(20, 1, false), run(250, 4, false), run(50, 2, true); a != b || a != c {
		t.Errorf("hashes %x, %x and, after a restore, %x", a, b, c)
	}
}
