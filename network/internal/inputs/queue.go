package inputs

import (
	"errors"
	"fmt"

	"github.com/carina-engine/carina/network/internal/wire"
)

const (
	// catchUp is the most inputs that are applied in one tick.
	catchUp = 4
	// mostPatience bounds a queue's memory at high tick rates.
	mostPatience = 120
)

// Queue holds the inputs of one client until they are due.
//
// Each tick gives it one credit, and each step costs one, so a client never
// has more steps than the server has had ticks. Credit that it does not use is
// kept for half a second, for inputs that are late. Beyond that it is spent on
// steps without input, so a client cannot have fewer steps either.
type Queue struct {
	patience int // the most credit
	credit   int
	grace    int  // ticks that it may yet wait for the first input
	flowing  bool // that has come

	ring         []numbered
	first, count int

	received, applied uint64

	// The shortest that the queue has been in this period shows how much of it
	// the link's jitter did not need.
	period, shortest, spare int
}

type numbered struct {
	number uint64
	input  []byte
}

// NewQueue returns a queue for a server with so many ticks a second.
func NewQueue(tickRate int) *Queue {
	q := &Queue{patience: patienceAt(tickRate)}
	q.ring = make([]numbered, q.patience*3/2+1)
	q.Rest()
	return q
}

func patienceAt(tickRate int) int { return min(max(tickRate/2, 6), mostPatience) }

// Rest takes the place of Tick while the client has nothing to steer. When it has
// again, the queue waits up to two seconds for it to hear of that and answer.
func (q *Queue) Rest() {
	q.count, q.applied = 0, q.received
	q.credit, q.grace, q.flowing = 0, 3*q.patience, false
}

// Take adds the inputs of a packet that are new, once each has passed check. An
// error changes nothing.
func (q *Queue) Take(packet []byte, check func(input []byte) error) error {
	var list [window][]byte
	r, n := wire.Reader{Data: packet}, 0
	newest := r.Uint()
	for ; len(r.Data) > 0; n++ {
		switch size := r.Uint(); {
		case n == window || uint64(n) >= newest:
			return errors.New("a packet has too many inputs")
		case size > MaxSize+1:
			return fmt.Errorf("an input has more than %d bytes", MaxSize)
		case size > 0:
			if list[n] = r.Take(int(size - 1)); r.Err == nil && newest-uint64(n) > q.received {
				r.Fail(check(list[n]))
			}
		case n == 0:
			r.Fail(errors.New("the first input of a packet is a repeat"))
		default:
			list[n] = list[n-1]
		}
	}
	if err := r.End(); err != nil {
		return err
	}
	for n--; n >= 0; n-- {
		if number := newest - uint64(n); number > q.received {
			q.push(number, list[n])
		}
	}
	return nil
}

func (q *Queue) push(number uint64, input []byte) {
	if !q.flowing { // how late this one is will be the measure for the rest
		q.flowing, q.grace, q.credit = true, 0, min(q.credit, q.patience/5)
	}
	if q.count == len(q.ring) {
		q.pop()
	}
	item := &q.ring[(q.first+q.count)%len(q.ring)]
	item.number, item.input = number, append(item.input[:0], input...)
	q.count, q.received = q.count+1, number
}

func (q *Queue) pop() []byte {
	item := &q.ring[q.first]
	q.first, q.count, q.applied = (q.first+1)%len(q.ring), q.count-1, item.number
	return item.input
}

// Tick calls step for each input that is due now, or once with given false if
// the client is too far behind.
func (q *Queue) Tick(step func(input []byte, given bool)) {
	q.credit++
	for q.count > q.credit+q.patience/2 {
		q.pop() // there will be no credit for it soon
	}
	if q.shortest, q.period = min(q.shortest, q.count), q.period+1; q.period >= 2*q.patience {
		q.spare, q.shortest, q.period = q.shortest-1, len(q.ring), 0
	}
	due := 1
	if q.count > q.patience/3 {
		due = catchUp
	} else if q.spare > 0 {
		due, q.spare, q.shortest = 2, q.spare-1, q.shortest-1
	}
	for ; due > 0 && q.count > 0 && q.credit > 0; due-- {
		q.credit--
		step(q.pop(), true)
	}
	if q.credit > q.patience {
		if q.credit--; q.grace > 0 {
			q.grace--
		} else {
			step(nil, false)
		}
	}
}

// Receipt returns what the client is to be told.
func (q *Queue) Receipt() Receipt {
	r := Receipt{Received: q.received, Applied: q.applied}
	if q.flowing {
		r.Lag = q.credit - q.count
	}
	return r
}
