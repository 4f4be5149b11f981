// Package journal is the one door through which anything but the player's
// actions enters a simulation, so that a replay can record it and put it back.
//
// There are two kinds of entry. A command changes the simulation between two
// ticks: a console line, a finished load. A sample answers a question that the
// simulation asks of the outside: a file's bytes, a preference.
package journal

import (
	"fmt"
	"sync"

	"github.com/carina-engine/carina/ecs"
)

// Tape records a journal's entries, or plays them back.
type Tape interface {
	// Playing reports that commands and samples come from the tape.
	Playing() bool
	// Ticked is called after each tick, before anything that follows it.
	Ticked()
	// Command is given each command before it is applied.
	Command(kind string, data []byte)
	// Due returns the next recorded command that belongs before the next tick.
	Due() (kind string, data []byte, ok bool)
	// Sample returns what read returns, or what it returned when recorded.
	Sample(kind string, read func() ([]byte, error)) ([]byte, error)
}

// Journal is a local resource. Only Post may be called from any goroutine.
type Journal struct {
	// Tape is nil unless the run is being recorded or replayed.
	Tape Tape
	// Exact makes Go do its work at once, so that a run of a fixed number of
	// frames does not depend on how fast the disk is.
	Exact bool

	handlers map[string]func(data []byte)
	working  sync.WaitGroup
	mu       sync.Mutex
	queue    []entry
}

// entry is a command, or else a function to run.
type entry struct {
	kind string
	data []byte
	run  func()
}

// Of returns a world's journal.
func Of(w *ecs.World) *Journal { return ecs.Resource[Journal](w) }

// Handle says how commands of a kind are applied. Kinds and their data are
// stored in replays, so they are part of that format. apply must withstand
// damaged data.
func (j *Journal) Handle(kind string, apply func(data []byte)) {
	if j.handlers == nil {
		j.handlers = map[string]func([]byte){}
	}
	j.handlers[kind] = apply
}

// Playing reports whether a replay is driving the simulation.
func (j *Journal) Playing() bool { return j.Tape != nil && j.Tape.Playing() }

// Post queues a command for the next gap between ticks. A replay drops it,
// since it brings its own.
func (j *Journal) Post(kind string, data []byte) { j.push(entry{kind: kind, data: data}) }

// Later queues a function for the next gap between ticks. It is not recorded,
// so either a tick asks for it, or it leaves the simulation alone.
func (j *Journal) Later(run func()) { j.push(entry{run: run}) }

// Go does slow work on another goroutine, and posts its result. A replay skips
// the work.
func (j *Journal) Go(kind string, work func() []byte) {
	switch {
	case j.Playing():
	case j.Exact:
		j.Post(kind, work())
	default:
		j.working.Go(func() { j.Post(kind, work()) })
	}
}

// Wait returns when all the work given to Go is done.
func (j *Journal) Wait() { j.working.Wait() }

// Note records a command that its sender is about to apply itself, between ticks.
func (j *Journal) Note(kind string, data []byte) {
	if j.Tape != nil && !j.Tape.Playing() {
		j.Tape.Command(kind, data)
	}
}

// Sample asks the outside a question on the simulation's behalf. Code that only
// presents must not use it, since a replay's frames fall elsewhere.
func (j *Journal) Sample(kind string, read func() ([]byte, error)) ([]byte, error) {
	if j.Tape == nil {
		return read()
	}
	return j.Tape.Sample(kind, read)
}

func (j *Journal) push(e entry) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.queue = append(j.queue, e)
}

func (j *Journal) pop() (e entry, ok bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if ok = len(j.queue) > 0; ok {
		e, j.queue[0], j.queue = j.queue[0], entry{}, j.queue[1:]
	}
	return e, ok
}

// Flush applies what is due, in the order it was queued. An App calls it in each
// gap between ticks.
func (j *Journal) Flush(afterTick bool) error {
	if afterTick && j.Tape != nil {
		j.Tape.Ticked()
	}
	for {
		e, ok := j.pop()
		switch {
		case e.run != nil:
			e.run()
			continue
		case !j.Playing():
		case ok:
			continue
		default:
			e.kind, e.data, ok = j.Tape.Due()
		}
		if !ok {
			return nil
		}
		apply := j.handlers[e.kind]
		if apply == nil {
			return fmt.Errorf("this game has nothing that applies the command %q", e.kind)
		}
		j.Note(e.kind, e.data)
		apply(e.data)
	}
}
