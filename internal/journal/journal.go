// Package journal is the one door through which anything but the player's
// actions enters a simulation, so that a replay can record it and put it back.
//
// There are two kinds of entry. A command changes the simulation between two
// ticks: a console line, a finished load. A sample answers a question that the
// simulation asks of the outside: a file's bytes, a preference.
package journal

import (
	"encoding/binary"
	"fmt"
	"math"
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

// Reel is a Tape that also follows the start of each tick and the end of each gap.
type Reel interface {
	Tape
	// Ticking is called before each tick, while the simulation is still at rest.
	Ticking()
	// Rested is called when a gap's commands have all been applied.
	Rested()
	// Waiting returns what [Journal.Waiting] was when the command that is due
	// next was recorded, or 0.
	Waiting() int
}

// Journal is a local resource. Only Post may be called from any goroutine.
type Journal struct {
	// Tape is nil unless the run is being recorded or replayed.
	Tape Tape
	// Exact makes Go do its work at once, so that a run of a fixed number of
	// frames does not depend on how fast the disk is.
	Exact bool

	// Held keeps commands in the queue, while ticks that had none run again.
	Held bool

	resume   func()
	outside  bool // a frame, or the program between frames, is running
	waiting  int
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
	// inside says that the simulation asked for run.
	inside bool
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

// OnResume says how scripts go on with what they awaited.
func (j *Journal) OnResume(resume func()) { j.resume = resume }

// Resume lets scripts go on now with the promises that a command has settled,
// where they would otherwise wait for a tick, of which a pause has none.
func (j *Journal) Resume() {
	if j.resume != nil {
		j.resume()
	}
}

// Playing reports whether a replay is driving the simulation.
func (j *Journal) Playing() bool { return j.Tape != nil && j.Tape.Playing() }

// Post queues a command for the next gap between ticks. A replay drops it,
// since it brings its own.
func (j *Journal) Post(kind string, data []byte) { j.push(entry{kind: kind, data: data}) }

// Later queues a function for the next gap between ticks. It is not recorded,
// so either a tick asks for it, or it leaves the simulation alone.
func (j *Journal) Later(run func()) { j.push(entry{run: run, inside: !j.outside}) }

// Waiting counts the functions that the simulation gave to Later and that have yet to run.
func (j *Journal) Waiting() int { return j.waiting }

// Simulating reports whether the running code is part of what a replay runs
// again: the game's start, a tick or a command. Otherwise it is a frame's.
func (j *Journal) Simulating() bool { return !j.outside }

// SetSimulating changes what Simulating reports, and returns what that was.
func (j *Journal) SetSimulating(on bool) (was bool) {
	was, j.outside = !j.outside, !on
	return was
}

// Sampling reports whether Sample would do more than read.
func (j *Journal) Sampling() bool { return j.Tape != nil && !j.outside }

// Text is Sample for an answer that is at hand. Its kind is the topic and the key.
func (j *Journal) Text(topic, key, answer string) string {
	if !j.Sampling() {
		return answer
	}
	data, _ := j.Tape.Sample(topic+key, func() ([]byte, error) { return []byte(answer), nil })
	return string(data)
}

// Numbers is Sample for numbers that are at hand. A replay overwrites them.
func (j *Journal) Numbers(kind string, numbers []float32) {
	if !j.Sampling() {
		return
	}
	answer := make([]byte, 0, 4*len(numbers))
	for _, x := range numbers {
		answer = binary.LittleEndian.AppendUint32(answer, math.Float32bits(x))
	}
	data, _ := j.Tape.Sample(kind, func() ([]byte, error) { return answer, nil })
	for i := 0; i < len(numbers) && len(data) == len(answer); i++ {
		numbers[i] = math.Float32frombits(binary.LittleEndian.Uint32(data[4*i:]))
	}
}

// BreakKind is the command that [Journal.Break] records.
const BreakKind = "break"

// Break notes that something changed the simulation in a way that no replay can
// repeat, such as "a script was reloaded".
func (j *Journal) Break(reason string) { j.Note(BreakKind, []byte(reason)) }

// BeginTick is for an App to call before each tick.
func (j *Journal) BeginTick() {
	j.outside = false
	if reel, ok := j.Tape.(Reel); ok {
		reel.Ticking()
	}
}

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

// Sample asks the outside a question on the simulation's behalf. Asked by a
// frame, it only reads, since a replay's frames fall elsewhere. A kind names one
// question, as in "prefs:volume", and only changes of its answer are stored. The
// result must not be modified.
func (j *Journal) Sample(kind string, read func() ([]byte, error)) ([]byte, error) {
	if !j.Sampling() {
		return read()
	}
	return j.Tape.Sample(kind, read)
}

func (j *Journal) push(e entry) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.queue = append(j.queue, e); e.inside {
		j.waiting++
	}
}

// pop takes the first entry, or the first function if commands are held.
func (j *Journal) pop() (e entry, ok bool) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for i, e := range j.queue {
		if j.Held && e.run == nil {
			continue
		}
		copy(j.queue[1:], j.queue[:i])
		if j.queue[0], j.queue = (entry{}), j.queue[1:]; e.inside {
			j.waiting--
		}
		return e, true
	}
	return e, false
}

// next returns what to apply now. A replay puts each command at the place among
// the simulation's functions where it was recorded.
func (j *Journal) next() (e entry, ok bool) {
	if !j.Playing() {
		return j.pop()
	}
	reel, _ := j.Tape.(Reel)
	for reel == nil || j.waiting == 0 || j.waiting > reel.Waiting() {
		if e, ok = j.pop(); !ok {
			break
		} else if e.run != nil {
			return e, true
		}
	}
	e.kind, e.data, ok = j.Tape.Due()
	return e, ok
}

// Flush applies what is due, in the order it was queued. An App calls it in each
// gap between ticks.
func (j *Journal) Flush(afterTick bool) (err error) {
	defer j.SetSimulating(false)
	if afterTick && j.Tape != nil {
		j.Tape.Ticked()
	}
	for e, ok := j.next(); ok; e, ok = j.next() {
		j.outside = e.run != nil && !e.inside
		if e.run != nil {
			e.run()
		} else if apply := j.handlers[e.kind]; apply != nil {
			j.Note(e.kind, e.data)
			apply(e.data)
		} else if err == nil {
			err = fmt.Errorf("this game has nothing that applies the command %.80q", e.kind)
		}
	}
	if reel, ok := j.Tape.(Reel); ok {
		j.outside = true
		reel.Rested()
	}
	return err
}
