// Package replay records a run, plays it back, and pauses, steps and rewinds it.
//
// A simulation is a function of its seed and its input, so a recording holds
// only those, and hashes to check a replay against. Games of package carina
// have the flags --record and --replay.
package replay

import (
	"errors"
	"fmt"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/internal/inside/snapshotx"
	"github.com/carina-engine/carina/internal/journal"
	"github.com/carina-engine/carina/internal/stage"
	"github.com/carina-engine/carina/replay/internal/tape"
	"github.com/carina-engine/carina/snapshot"
)

// Header is what a game must be started with for a recording to repeat.
type Header struct {
	Game     string            `json:"game,omitempty"`
	Seed     uint64            `json:"seed,string"`
	TickRate int               `json:"tickRate"`
	Settings map[string]string `json:"settings,omitempty"` // from --set
	Flags    map[string]string `json:"flags,omitempty"`    // the game's own that were given
	Build    string            `json:"build,omitempty"`    // for people: what made the recording
}

// Plugin records a run, and plays it back. Open it after the console's, if
// there is one. Use it between frames, or from a system that runs alone.
type Plugin struct {
	// CheckEvery is the ticks between a recording's hashes. At zero, they come as
	// often as they can at 3% of a tick's time. If it is negative, none is
	// written or compared but the last.
	CheckEvery int

	app      *app.App
	journal  *journal.Journal
	recorder *recorder // at most one of these two exists
	player   *player
	history  history
	travel   travel
	state    snapshot.Snapshot // of the latest check
}

// Open implements [app.Plugin].
func (p *Plugin) Open(a *app.App) error {
	p.app, p.journal = a, journal.Of(a.World)
	p.journal.Handle(rewindKind, func(data []byte) { p.player.repeatRewind(data) })
	p.journal.Handle(journal.BreakKind, func(reason []byte) {
		p.player.fail(fmt.Errorf("it cannot be replayed past tick %d, for the reason %.200q", a.Systems.Clock().Tick, reason))
	})
	stage.Of(a.World).Keep(func() func() {
		budget := p.history.budget
		return func() { p.history, p.travel, p.journal.Held = history{budget: budget}, travel{}, false }
	})
	p.register()
	return nil
}

// Close ends a recording.
func (p *Plugin) Close() error {
	if p.player != nil {
		return p.player.close()
	} else if p.recorder == nil {
		return nil
	}
	// The game's OnClose hooks have run, so this state is none that a replay reaches.
	return p.recorder.closeFile(0)
}

// Playing reports whether a recording drives the simulation.
func (p *Plugin) Playing() bool { return p.player != nil }

// Sample asks the outside a question for a tick, such as the date or what a
// server says. A replay does not call read, and returns what it returned. The
// name tells one question from another, and only changed answers take room. In
// a frame, Sample just calls read. Any system may call it, but not two at once
// with one name. Do not modify the result.
func (p *Plugin) Sample(name string, read func() ([]byte, error)) ([]byte, error) {
	if !p.journal.Sampling() {
		return read()
	}
	return p.journal.Sample(gamePrefix+name, read)
}

// Handle says how the commands of a name change the simulation. A replay may
// come from a stranger, so apply must withstand any data.
func (p *Plugin) Handle(name string, apply func(data []byte)) {
	p.journal.Handle(gamePrefix+name, apply)
}

// Post has a command applied and recorded between the next two ticks. It is for
// what a frame or any goroutine wants of the simulation, such as a click in a
// menu or a network's message. A replay drops it, and applies those that were
// recorded. Do not modify data afterwards.
func (p *Plugin) Post(name string, data []byte) { p.journal.Post(gamePrefix+name, data) }

const gamePrefix = "game."

var errStarted = errors.New("the game has started already")

func (p *Plugin) started() bool { return !p.journal.Simulating() || p.app.Systems.Clock().Tick > 0 }

// hash takes the state of a check.
func (p *Plugin) hash() (uint64, error) {
	err := p.app.Snapshots.Take(&p.state)
	return p.state.Hash(), err
}

// digests returns those of the state that hash took.
func (p *Plugin) digests() tape.Digests {
	all := tape.Digests{}
	for _, d := range snapshotx.Digests(p.app.Snapshots, &p.state) {
		all[d.Name] = max(uint32(d.Hash), 1)
	}
	return all
}

// decide does something whose outcome the simulation may see, and that a replay
// must not do again.
func (p *Plugin) decide(kind string, do func() error) error {
	_, err := p.journal.Sample("replay."+kind, func() ([]byte, error) { return nil, do() })
	return err
}
