// Package save writes the simulation to files, and reads it back.
//
// A save is a portable [snapshot.Snapshot] with a header and checksums. Its slot
// is a name such as "quick", for a file in "user:saves".
//
//	To                            use
//	save or load during play      Plugin.Save, Plugin.Load
//	do so at once, or on a file   Plugin.SaveNow, Plugin.LoadNow
//	show a menu of saves          Plugin.List, Plugin.Exists, Plugin.Remove
//	load an older release's       snapshot.Store.SetVersion, snapshot.Migrate, Plugin.OnLoad
package save

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/systemsx"
	"github.com/carina-engine/carina/internal/journal"
	"github.com/carina-engine/carina/registry"
)

// Plugin saves and loads the simulation. Call its methods between frames, or from
// systems that run alone.
type Plugin struct {
	// Game goes into each save, and a save with another is refused. Package carina
	// sets it to the game's ID.
	Game string

	app     *app.App
	journal *journal.Journal
	onLoad  []func(Info) error
	locals  *ecs.Query
	ticking bool
	closed  bool
	// loading describes the save for which top-level code is catching up, if any.
	loading *Info

	// The simulation's requests count apart from those of frames, which a replay
	// does not repeat.
	counts   [2]uint64
	requests map[uint64]*request
	writing  chan struct{} // closed when the last write has ended; nil before the first
}

// request is a save or a load whose result has yet to come.
type request struct {
	id     uint64
	result registry.Future[Info]
	// take makes the save, if that has not begun.
	take func()
	// failure is set by the goroutine that writes.
	failure error
}

// The journal's commands. Each holds an outcome, and a load the file after that.
const (
	savedCommand = "saves.saved"
	loadCommand  = "saves.load"
)

type outcome struct {
	Request uint64
	Info    Info
	Error   string `json:",omitempty"`
}

func (o outcome) command(err error, file []byte) []byte {
	if err != nil {
		o.Error = err.Error()
	}
	text, _ := json.Marshal(o) // its values came from JSON
	return slices.Concat(binary.AppendUvarint(nil, uint64(len(text))), text, file)
}

// outcomeOf returns a command's outcome, its request if this run made that, and
// the file.
func (p *Plugin) outcomeOf(command []byte) (o outcome, r *request, file []byte, err error) {
	p.ticking = false // commands come between ticks
	length, start := binary.Uvarint(command)
	if start <= 0 || length > uint64(len(command)-start) || json.Unmarshal(command[start:start+int(length)], &o) != nil {
		return o, &request{}, nil, errors.New("the record of a save or a load is damaged")
	}
	if r = p.requests[o.Request]; r == nil || p.journal.Playing() && o.Request%2 == 1 {
		r = &request{}
	}
	delete(p.requests, r.id)
	if err = r.failure; err == nil && o.Error != "" {
		err = errors.New(o.Error)
	}
	return o, r, command[start+int(length):], err
}

// Open implements [app.Plugin].
func (p *Plugin) Open(a *app.App) error {
	p.app, p.journal, p.requests = a, journal.Of(a.World), map[uint64]*request{}
	p.journal.Handle(savedCommand, func(command []byte) {
		o, r, _, err := p.outcomeOf(command)
		r.result.Settle(o.Info, err)
	})
	p.journal.Handle(loadCommand, func(command []byte) {
		o, r, file, err := p.outcomeOf(command)
		if err == nil {
			o.Info, err = p.apply(o.Info.Slot, file)
		}
		r.result.Settle(o.Info, err)
	})
	systemsx.BeforeTick(a.Systems, func() { p.ticking = true })
	a.Systems.BetweenTicks(func(bool) { p.ticking = false })
	p.locals = ecs.NewQuery(a.World, ecs.With[ecs.Local](), ecs.With[ecs.ChildOf]())
	p.register(a.Registry)
	return nil
}

// Close makes the saves that were asked for after the last tick, waits until all
// are written, and returns the failures that nobody has been told. After a panic
// in a tick it begins no save, since the world is half changed.
func (p *Plugin) Close() (err error) {
	ids := slices.Sorted(maps.Keys(p.requests))
	for _, id := range ids {
		if r := p.requests[id]; r.take != nil && !p.ticking {
			r.take()
		}
	}
	p.closed = true
	p.await()
	for _, id := range ids {
		err = errors.Join(err, p.requests[id].failure)
	}
	clear(p.requests)
	return err
}

var errNotOpen = errors.New("the save plugin is not open; pass it to App.Use, and use it before App.Close")

func (p *Plugin) checkOpen() error {
	if p.app == nil || p.closed {
		return errNotOpen
	}
	return nil
}

func (p *Plugin) newRequest() *request {
	from := uint64(1)
	if p.journal.Simulating() {
		from = 0
	}
	p.counts[from]++
	r := &request{id: 2*p.counts[from] + from}
	p.requests[r.id] = r
	return r
}

// await returns when no save is being written.
func (p *Plugin) await() {
	if p.writing != nil {
		<-p.writing
	}
}

// refused returns a result that has failed already.
func refused(err error) *registry.Future[Info] {
	var result registry.Future[Info]
	result.Settle(Info{}, err)
	return &result
}

// passed is the result of a save or a load that top-level code asks for while it
// catches up with a saved game, which has made them already.
func (p *Plugin) passed() *registry.Future[Info] {
	var result registry.Future[Info]
	result.Settle(*p.loading, nil)
	return &result
}

// logged keeps a failure from passing unseen if the caller drops the result.
func (p *Plugin) logged(result *registry.Future[Info]) *registry.Future[Info] {
	result.Then(func(_ Info, err error) {
		if err != nil && p.app != nil {
			p.app.Log.Warn(err.Error())
		}
	})
	return result
}
