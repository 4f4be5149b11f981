package anim

import (
	"hash/fnv"
	"slices"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
	"github.com/carina-engine/carina/systems"
)

// order does one of many things to a fighter.
func (s *studio) order(e ecs.Entity, n int) {
	var err error
	switch n % 12 {
	case 0:
		err = s.Trigger(e, "jump")
	case 1:
		err = s.SetNumber(e, "speed", float32(n%7))
	case 2:
		err = s.SetBoolean(e, "alive", n%5 > 0)
	case 3:
		_, err = s.OneShot(e, "Run", OnLayer("arms"))
	case 4:
		err = s.Play(e, "Turn", Fade(0.3), Mode(n%5%3))
	case 5:
		err = s.Play(e, "Move", Fade(0.2))
	case 6:
		err = s.SetMorph(e, "Smile", float32(n%5), 0.2)
	case 7:
		err = s.Reach(e, "foot", Target{Point: geom.V3(1, 0, 0)}, ReachOptions{Fade: 0.2})
	case 8:
		s.Animators.Get(e).Time = float64(n) / 7
	case 9:
		err = s.Stop(e, Fade(0.1))
	case 10:
		s.Animators.Get(e).Clip = "Walk"
	case 11:
		err = s.SetLayerWeight(e, "arms", float32(n%5)/4, 0.1)
	}
	s.ok(err)
}

func TestASaveInMidFadeGoesOnAlike(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		a, b := newStudio(t), newStudio(t)
		defer a.Close()
		defer b.Close()
		e, orders := a.with(fighter()), rapid.SliceOfN(rapid.IntRange(0, 419), 0, 10)
		a.Animators.Get(e).RootMotion = RootApplied
		b.with(fighter())
		play := func(s *studio, orders []int) {
			for _, n := range orders {
				s.order(e, n)
				s.ticks(n % 5)
			}
		}
		play(a, orders.Draw(t, "before"))
		var saved snapshot.Snapshot
		a.ok(a.Snapshots.Take(&saved))
		data, err := a.Snapshots.Marshal(&saved)
		a.ok(err)
		loaded, err := b.Snapshots.Unmarshal(data)
		b.ok(err)
		b.ok(b.Snapshots.Restore(loaded))
		if !slices.Equal(a.pose(e).Joints, b.pose(e).Joints) {
			t.Fatal("the loaded pose differs")
		}
		after := append(orders.Draw(t, "after"), 4)
		a.heard.Read()
		play(a, after)
		play(b, after)
		if a.hash() != b.hash() || !slices.Equal(a.heard.Read(), b.heard.Read()) {
			t.Fatal("the loaded game went another way")
		}
	})
}

func TestACloneHasItsOwnState(t *testing.T) {
	s := newStudio(t)
	defer s.Close()
	e := s.with(fighter())
	s.ok(s.Play(e, "Run", Fade(1)))
	s.ticks(15)
	twin := s.World.Clone(e)
	s.ok(s.Play(e, "Jump"))
	s.ticks(15)
	s.near("the clone's fade", s.weights(twin, arm), 0.5, 0.5, 0)
}

// crowd spawns fighters, some of which jump in each tick.
func (s *studio) crowd(n int) {
	s.ok(s.Define("fighter", fighter()))
	var all []ecs.Entity
	for i := range n {
		e := s.World.Spawn(Animator{Graph: "fighter", Time: float64(i) / 97, RootMotion: RootMotion(i % 3)}, scene.At(0, 0, 0))
		s.ok(s.SetNumber(e, "speed", float32(i%5)))
		all = append(all, e)
	}
	s.OnTick("jump", func(t systems.Tick) {
		for i := int(t.Number % 50); i < n; i += 50 {
			s.ok(s.Trigger(all[i], "jump"))
		}
	})
}

func TestACrowdIsTheSameOnAnyWorkersAndFrameRate(t *testing.T) {
	run := func(workers, rate int) (state, signals uint64) {
		s := newStudio(t)
		defer s.Close()
		s.Systems.SetWorkers(workers)
		s.crowd(1200)
		for range rate / 5 {
			s.ok(s.Step(time.Second / time.Duration(rate)))
		}
		h := fnv.New64()
		for _, event := range s.heard.Read() {
			h.Write([]byte(event.Entity.String() + event.Name))
		}
		return s.hash(), h.Sum64()
	}
	state, signals := run(1, 20)
	if otherState, otherSignals := run(5, 100); state != otherState || signals != otherSignals {
		t.Errorf("the states are %x and %x, and the signals %x and %x", state, otherState, signals, otherSignals)
	}
}

func TestACrowdDoesNotAllocate(t *testing.T) {
	s := newStudio(t)
	defer s.Close()
	s.crowd(100)
	ecs.NewSpawner1[Animator](s.World).Batch(100, Playing("Walk"))
	var events int
	second := func() {
		for range 50 {
			s.ticks(1)
			events += len(s.heard.Read())
		}
	}
	for range 4 {
		second()
	}
	if n := testing.AllocsPerRun(1, second); n != 0 || events == 0 {
		t.Errorf("%v allocations, with %d events", n, events)
	}
}

func BenchmarkCrowd(b *testing.B) {
	const n = 10000
	for name, spawn := range map[string]func(*studio){
		"loop":    func(s *studio) { ecs.NewSpawner1[Animator](s.World).Batch(n, Playing("Walk")) },
		"machine": func(s *studio) { s.crowd(n) },
		"blend": func(s *studio) {
			s.ok(s.Define("blend", Graph{Parameters: map[string]any{"speed": 3}, Blends: fighter().Blends}))
			ecs.NewSpawner1[Animator](s.World).Batch(n, Animator{Clip: "Move", Graph: "blend"})
		},
	} {
		b.Run(name, func(b *testing.B) {
			s := newStudio(b)
			defer s.Close()
			s.Systems.SetWorkers(1)
			spawn(s)
			s.heard.Close()
			s.ticks(120)
			b.ReportAllocs()
			least := time.Hour
			for b.Loop() {
				start := time.Now()
				s.ticks(1)
				least = min(least, time.Since(start))
			}
			b.ReportMetric(float64(least)/n, "least-ns/character")
		})
	}
}
