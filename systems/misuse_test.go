package systems_test

import (
	"strings"
	"testing"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/ecsx"
	"github.com/carina-engine/carina/systems"
)

func TestSharedWorkCannotUseWhatTheSystemHasOneOf(t *testing.T) {
	for _, workers := range []int{1, 3} {
		r := newRig(t, workers)
		ecs.NewSpawner1[position](r.w).Batch(100, position{})
		q, events := ecs.NewQuery1[position](r.w), ecs.NewEvents[int](r.w)
		reader := events.Reader("test")
		for fix, mistake := range map[string]func(systems.Tick){
			"SendLater":             func(systems.Tick) { events.Send(1) },
			"read before":           func(systems.Tick) { reader.Read() },
			"Commands are shared":   func(t systems.Tick) { t.Commands.Spawn(position{}) },
			"use Spread":            func(t systems.Tick) { events.SendLater(t.Commands, 1) },
			"the system's Commands": func(systems.Tick) { r.w.Spawn(position{}) },
		} {
			for _, run := range []func(systems.Tick){
				func(t systems.Tick) { t.For(8, 1, func(int, int) { mistake(t) }) },
				func(t systems.Tick) { r.For(8, 1, func(int, int) { mistake(t) }) },
				func(t systems.Tick) { systems.Spread(q, func(systems.Tick, ecs.Chunk) { mistake(t) })(t) },
			} {
				for _, option := range []systems.Option{{}, systems.Uses(q, events, reader)} {
					r.Add(systems.TickGame, "racer", run, option)
					mentions(t, r.panics().Error(), `system "racer"`, fix)
					r.Remove("racer")
				}
			}
		}
		events.Send(1)
		if got := reader.Read(); len(got) != 1 {
			t.Errorf("after the panics, read %v", got)
		}
		r.Add(systems.TickGame, "dice", func(t systems.Tick) { t.For(1, 1, func(int, int) { t.Rand.Uint64() }) })
		mentions(t, r.panics().Error(), "Rand was shared")
	}
}

func TestANeighbourSendsWhileASystemSharesWork(t *testing.T) {
	w := ecs.NewWorld()
	mine, theirs := ecs.NewEvents[int](w), ecs.NewEvents[string](w)
	reader, access := theirs.Reader("test"), mine.Access()
	w.Freeze(nil)
	ecsx.Fork(w, &access, nil)
	theirs.Send("hello")
	mentions(t, reader.Read(), "hello")
	mentions(t, caught(func() { mine.Send(1) }), "SendLater")
}

func TestADeclaredSystemMayBeFirstToUseAResource(t *testing.T) {
	r := newRig(t, 2)
	r.Add(systems.TickGame, "score", func(systems.Tick) { ecs.Resource[health](r.w).Points++ },
		systems.Uses(ecs.Writes[health](r.w), ecs.NewRelation[position](r.w, ecs.RemoveRelation)))
	r.expect("")
	if got := ecs.Resource[health](r.w).Points; got != 1 {
		t.Errorf("got %d points, want 1", got)
	}
}

func TestAnUnknownNameIsNotTakenForTheSystemsOwn(t *testing.T) {
	r := newRig(t, 1)
	r.add(systems.TickGame, "steers", systems.After("steer"))
	if err := r.Plan(); err == nil || strings.Count(err.Error(), "steers") != 1 {
		t.Errorf("got %v", err)
	}
}

func TestAFrameSystemEndsAPausedState(t *testing.T) {
	r := newRig(t, 1)
	state := systems.NewState(r.Scheduler, "paused")
	state.OnEnter("paused", func(systems.Tick) { r.SetPaused(true) })
	state.OnEnter("playing", r.logs("playing"))
	r.expect("")
	r.Add(systems.FrameUpdate, "menu", func(systems.Tick) {
		state.Set("playing")
		r.SetPaused(false)
	}, state.In("paused"))
	r.expect("")
	r.expect("playing")
}
