package replay

import (
	"encoding/binary"
	"errors"
	"fmt"

	"github.com/carina-engine/carina/internal/inside/systemsx"
	"github.com/carina-engine/carina/registry"
)

const (
	// rewindKind is the command that restores the state before an earlier step.
	rewindKind = "rewind"
	mostTicks  = 1_000_000
)

// travel is the movement in time that was asked for.
type travel struct {
	back    int // ticks to rewind in the next gap
	ticks   int // to run at once
	arrival *registry.Future[uint64]

	// The pace to return to after ticks have run again at their own.
	pace []byte
}

// KeepHistory sets the bytes of snapshots to keep for [Plugin.Rewind]: one for
// each second, and one after each command. The latest is kept even if it is
// larger. Zero, as at first, keeps none and costs nothing.
func (p *Plugin) KeepHistory(bytes int) {
	if p.player != nil && p.journal.Simulating() && p.player.step > 0 {
		return // the viewer's memory is not the recording's to spend
	}
	h := &p.history
	if h.budget = max(bytes, 0); h.budget == 0 {
		h.keys, h.noting = nil, false
	} else if p.player == nil {
		p.live()
	}
}

// SetPaused stops or resumes the ticks, also those of a replay, which passes
// over the pauses of the game that it shows.
func (p *Plugin) SetPaused(paused bool) {
	if p.player != nil && !p.journal.Simulating() {
		p.player.paused = paused
	}
	p.app.Systems.SetPaused(paused || p.app.Quitting())
}

// Step pauses the game, and runs some ticks in the next frame.
func (p *Plugin) Step(ticks int) error {
	if ticks < 0 || ticks > mostTicks {
		return fmt.Errorf("the ticks to step must be from 0 to %d, not %d", mostTicks, ticks)
	}
	p.SetPaused(true)
	return p.decide("step", func() error {
		if p.player == nil {
			p.live()
		}
		p.travel.ticks += ticks
		return nil
	})
}

// Rewind takes the game back by some ticks, before the next one runs. It
// restores a snapshot, and runs the ticks after that again with the input that
// they had. A live game then takes a new course, and a replay the same one.
func (p *Plugin) Rewind(ticks int) error {
	return p.decide("rewind", func() error {
		switch reach := p.history.reach() - p.travel.back; {
		case ticks < 1:
			return fmt.Errorf("the ticks to rewind must be 1 or more, not %d", ticks)
		case p.history.budget == 0:
			return errors.New("no history is kept to rewind through; start one with replay.keep MEGABYTES, or the flag --history")
		case ticks > reach:
			return fmt.Errorf("the history reaches back %d ticks, not %d", reach, ticks)
		}
		p.travel.back += ticks
		return nil
	})
}

// arrival returns the number of the tick at which the travel will have ended.
func (p *Plugin) arrival() *registry.Future[uint64] {
	if p.travel.arrival == nil {
		p.travel.arrival = &registry.Future[uint64]{}
	}
	return p.travel.arrival
}

func (p *Plugin) beforeTick(step int) {
	h := &p.history
	if len(h.ahead) == 0 {
		p.app.Fail(h.take(p.app.Snapshots, step, p.app.Systems.TickRate()))
	}
	if p.player == nil {
		h.beginTick()
	}
	h.now++
	p.travel.ticks = max(p.travel.ticks-1, 0)
}

func (p *Plugin) afterTick() {
	h := &p.history
	if h.noting, h.again = false, nil; len(h.ahead) == 0 {
		p.endRepeat()
	}
}

func (p *Plugin) endRepeat() {
	if p.journal.Held {
		applyPace(p.travel.pace, p.app.Systems)
		p.journal.Held = false
		p.app.Systems.SetPaused(p.app.Systems.Paused() || p.app.Quitting())
	}
}

// move does the travel's next part, at the end of a gap.
func (p *Plugin) move() {
	t := &p.travel
	if t.back > 0 && !p.journal.Held {
		p.goBack()
	}
	if t.ticks > 0 && !p.app.Quitting() {
		systemsx.Force(p.app.Systems, 1)
	} else if arrival := t.arrival; arrival != nil {
		t.arrival = nil
		arrival.Settle(p.app.Systems.Clock().Tick, nil)
	}
}

func (p *Plugin) goBack() {
	h, t, pl := &p.history, &p.travel, p.player
	target := h.now - t.back
	if t.back = 0; pl != nil && h.stale {
		p.app.Fail(h.take(p.app.Snapshots, pl.step+1, 0))
	}
	if len(h.keys) == 0 {
		return
	}
	i := h.before(target)
	k := h.keys[i]
	ticks := max(target-k.now, 0)
	if t.ticks += ticks; pl != nil {
		pl.step, pl.checked, pl.rewound = k.step-1, k.step-1, true
	} else {
		p.journal.Note(rewindKind, binary.AppendUvarint(nil, uint64(k.step)))
		h.cut(i, ticks)
		p.journal.Held, t.pace = ticks > 0, appendPace(t.pace[:0], p.app.Systems)
	}
	p.restore(k)
	if h.now, h.stale = k.now, false; pl != nil {
		pl.agreed = p.app.Systems.Clock().Tick
	}
}

func (p *Plugin) restore(k *key) {
	defer p.journal.SetSimulating(p.journal.SetSimulating(true))
	p.app.Fail(p.app.Snapshots.Restore(&k.state))
}
