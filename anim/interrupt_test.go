package anim

import (
	"testing"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/scene"
)

func TestOnlyAnotherClipEndsAOneShot(t *testing.T) {
	s := newStudio(t)
	defer s.Close()
	e := s.World.Spawn(Playing("Walk"))
	done, err := s.OneShot(e, "Jump", Fade(0), Speed(0.1))
	s.ok(err)
	s.ok(s.Play(e, "Walk", Fade(0.2)))
	s.ticks(5)
	s.near("under the same clip", s.weights(e, arm), 0, 0, 1)
	s.ok(s.Play(e, "Run", Once, Fade(0.2)))
	s.ticks(6)
	s.want("the one-shot half through the fade", float64(s.weights(e, arm).Z), 0.5)
	s.ticks(7)
	s.near("after the fade", s.weights(e, arm), 0, 1, 0)
	if whole, _ := done.Result(); whole || !done.Done() {
		t.Errorf("whole: %v, done: %v", whole, done.Done())
	}
	_, err = s.OneShot(e, "Jump", Fade(0))
	s.ok(err)
	s.Animators.Get(e).Clip = "Walk"
	s.near("once the clip is written", s.weights(e, arm), 1, 0, 0)
}

func TestPlayingOnceInEveryTickHoldsTheLastPose(t *testing.T) {
	s := newStudio(t)
	defer s.Close()
	clip, state := s.World.Spawn(Animator{}), s.with(Graph{States: []State{{Name: "Dead", Clip: "Run", Mode: Once}}})
	for range 70 {
		s.ok(s.Play(clip, "Jump", Once))
		s.ok(s.Play(state, "Dead"))
		s.ticks(1)
	}
	s.want("the clip's time", s.time(clip), 0.5)
	s.want("the state's time", s.time(state), 0.5)
	s.ok(s.Play(clip, "Jump", Once, Restart))
	s.want("the time after a restart", s.time(clip), 0)
}

func TestAGoalGlidesToANewTarget(t *testing.T) {
	s := newStudio(t)
	defer s.Close()
	e := s.World.Spawn(Animator{}, scene.At(0, 0, 0))
	s.ok(s.Reach(e, "foot", Target{Point: geom.V3(1, -1, 0)}, ReachOptions{}))
	s.ticks(1)
	for tick := range 40 {
		s.ok(s.Reach(e, "foot", Target{Point: geom.V3(-1, -1, 0)}, ReachOptions{Fade: 0.5}))
		s.near("the foot", s.pose(e).Joints[foot].Translation(), max(1-float32(tick)/15, -1), -1, 0)
		s.ticks(1)
	}
}
