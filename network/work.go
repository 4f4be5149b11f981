package network

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"runtime/debug"
	"slices"
)

// requests are the calls and the work whose results have yet to come. Their numbers
// are four times a count, plus 1 for a frame's and 2 for a call. Frames count
// apart, since a replay does not repeat them.
type requests struct {
	counts  [4]uint64
	waiting map[uint64]func(event)
}

const (
	byFrame = 1
	forCall = 2
)

func (p *Plugin) await(class uint64, settle func(event)) (number uint64) {
	r := &p.requests
	if !p.journal.Simulating() {
		class |= byFrame
	}
	r.counts[class]++
	if number = 4*r.counts[class] + class; r.waiting == nil {
		r.waiting = map[uint64]func(event){}
	}
	if !p.ignored() {
		r.waiting[number] = settle
	}
	return number
}

func (r *requests) settle(number uint64, e event) {
	if settle := r.waiting[number]; settle != nil {
		delete(r.waiting, number)
		settle(e)
	}
}

func (r *requests) takeCalls() (calls []func(event)) {
	for _, number := range slices.Sorted(maps.Keys(r.waiting)) {
		if number&forCall != 0 {
			calls = append(calls, r.waiting[number])
			delete(r.waiting, number)
		}
	}
	return calls
}

// outcome is the result of work, as a recording holds it.
type outcome[T any] struct {
	Value T       `json:"value"`
	Error *string `json:"error,omitempty"`
	err   error
}

// Go runs work on a goroutine of its own, and then done on the App's, between two
// ticks. It is for a database, a password's hash, or a web service. work must not
// touch the game; its panic becomes an error, and its context ends a few seconds
// after the App begins to close. The player it was for may have left by then.
//
// A recording holds the result as JSON, and a replay calls done with that in place
// of running work. So T's fields should be exported, secrets tagged json:"-", and
// outcomes that done tells apart put in T: of an error only the text is kept.
func Go[T any](p *Plugin, work func(context.Context) (T, error), done func(T, error)) {
	p.mustBeOpen()
	number := p.await(0, func(e event) {
		defer p.survive("a function given to", "network.Go")
		o, live := e.result.(outcome[T])
		if !live {
			if o.err = json.Unmarshal(e.data, &o); o.err == nil && o.Error != nil {
				o.err = errors.New(*o.Error)
			}
		}
		done(o.Value, o.err)
	})
	if p.journal.Playing() {
		return
	}
	p.working.Go(func() {
		var o outcome[T]
		defer func() {
			if value := recover(); value != nil {
				o.err = fmt.Errorf("the work panicked: %v\n\n%s", value, debug.Stack())
			}
			if o.err != nil {
				o.Error = new(o.err.Error())
			}
			p.inbox.add(event{what: finished, epoch: number, result: o})
		}()
		o.Value, o.err = work(p.ctx)
	})
}

// Working counts the calls of [Go] whose done has yet to run. A server that is
// stopping can run frames until there are none.
func (p *Plugin) Working() (n int) {
	for number := range p.requests.waiting {
		if number&forCall == 0 {
			n++
		}
	}
	return n
}

func (p *Plugin) recordResult(result any) []byte {
	data, err := json.Marshal(result)
	if err != nil {
		p.journal.Break("the result of network.Go cannot be recorded: " + err.Error())
	}
	return data
}
