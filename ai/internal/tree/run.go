package tree

import (
	"math/rand/v2"

	"github.com/carina-engine/carina/ecs"
)

// Status is how a node stands.
type Status uint8

// The statuses. Idle is that of a node which has not run, or was interrupted.
const (
	Idle Status = iota
	Running
	Success
	Failure
)

// Slot is the state of one node. None holds an index, so no saved value can lead
// out of range: a parent finds its running child by looking.
type Slot struct {
	ID   uint64
	Time float64 // when it started; of a gate, when its cooldown ends
	Memo float64 // a leaf's own
	// Count is the rounds of a repeat or a retry. It is 1 for a leaf that has begun,
	// and for a gate that was open at the last look.
	Count  int32
	Status Status
}

// State is all that one user of a program has of its own.
type State struct {
	Print uint64  // of the program that it fits
	Now   float64 // its clock, in seconds
	Last  float64 // the time of its last think
	Slots []Slot
	Board []Key
}

// Host runs the leaves.
type Host interface {
	// Run runs a leaf for one think. The slot is nil in a condition.
	Run(c *Call, s *Slot) Status
	// Interrupt tells a running leaf that it will not be run again.
	Interrupt(c *Call, s *Slot)
	// Entered is told of each state that a machine enters.
	Entered(state string)
}

// Runner runs a program on a state that fits it.
type Runner struct {
	State
	Program *Program
	Host    Host
	World   *ecs.World
	Rand    *rand.Rand
	// Abandoned, which the host may set, keeps a think from running further leaves.
	Abandoned bool
}

// Reached reports whether so many seconds have passed, allowing for the rounding
// of a sum of ticks and of a float32.
func Reached(elapsed, seconds float64) bool { return elapsed >= seconds-1e-5 }

// Think runs the tree once, at the time Now. One that had ended starts again.
func (r *Runner) Think() Status {
	for _, i := range r.Program.triggers {
		k := &r.Board[i]
		k.On, k.Due = k.Due, false
	}
	status := r.tick(0)
	for _, i := range r.Program.triggers {
		r.Board[i].On = false
	}
	return status
}

// Halt interrupts all that is running.
func (r *Runner) Halt() { r.halt(0) }

func (r *Runner) tick(i int) (status Status) {
	n, s := &r.Program.nodes[i], &r.Slots[i]
	if r.Abandoned {
		return Running
	} else if n.op == opGate {
		if s.Status == Running {
			return r.gate(i, r.holds(n.while))
		}
		return r.gate(i, r.open(i))
	}
	fresh := s.Status != Running
	if fresh {
		*s = Slot{ID: s.ID, Time: r.Now, Status: Running}
	}
	switch status = Running; n.op {
	case opLeaf:
		status, s.Count = r.Host.Run(n.call, s), 1
	case opSucceed:
		status = Success
	case opSequence:
		status = r.inTurn(n, r.running(n), Success)
	case opSelector:
		status = r.selector(n)
	case opParallel, opRace:
		status = r.together(n, fresh)
	case opRandom:
		at := r.running(n)
		if at == n.end {
			at = n.first + r.Rand.IntN(n.end-n.first)
		}
		status = r.tick(at)
	case opMachine:
		status = r.machine(n)
	case opState:
		if fresh || r.Slots[n.first].Status <= Running {
			r.tick(n.first)
		}
	case opTimeout:
		if !fresh && Reached(r.Now-s.Time, n.amount) {
			r.halt(n.first)
			status = Failure
		} else {
			status = r.tick(n.first)
		}
	case opRepeat:
		status = again(s, r.tick(n.first), Success, n.amount)
	case opRetry:
		status = again(s, r.tick(n.first), Failure, n.amount+1)
	case opInvert:
		if status = r.tick(n.first); status != Running {
			status = Success + Failure - status
		}
	case opOptional:
		status = min(r.tick(n.first), Success)
	default:
	}
	s.Status = status
	return status
}

// again counts a round that ended in some way. The next starts in the next think,
// so that no loop can hang.
func again(s *Slot, status, counted Status, rounds float64) Status {
	if status == counted {
		if s.Count++; float64(s.Count) < rounds {
			return Running
		}
	}
	return status
}

// running returns the first child that is running, or n.end.
func (r *Runner) running(n *node) int {
	at := n.first
	for at < n.end && r.Slots[at].Status != Running {
		at++
	}
	return at
}

// inTurn runs the children from one on, or from the first, while they end in a way.
func (r *Runner) inTurn(n *node, from int, goOn Status) Status {
	if from == n.end {
		from = n.first
	}
	for i := from; i < n.end; i++ {
		if status := r.tick(i); status != goOn {
			return status
		}
	}
	return goOn
}

// selector lets a higher child interrupt when its gate opens. One that has stayed
// open had its try, and would otherwise restart the lower one in every think.
func (r *Runner) selector(n *node) Status {
	at := r.running(n)
	for i := n.first; i < at && at < n.end; i++ {
		higher := &r.Program.nodes[i]
		if higher.when == nil && higher.while == nil {
			continue
		}
		if was := r.Slots[i].Count; r.open(i) && was == 0 {
			r.halt(at)
			if status := r.gate(i, true); status != Failure {
				return status
			}
			return r.inTurn(n, i+1, Failure)
		}
	}
	return r.inTurn(n, at, Failure)
}

// open reports whether a gate may be entered, and notes that.
func (r *Runner) open(i int) bool {
	n, s := &r.Program.nodes[i], &r.Slots[i]
	if s.Count = 0; Reached(r.Now, s.Time) && r.holds(n.when) && r.holds(n.while) {
		s.Count = 1
	}
	return s.Count == 1
}

func (r *Runner) gate(i int, open bool) Status {
	n, s := &r.Program.nodes[i], &r.Slots[i]
	if !open {
		r.halt(i)
		s.Status, s.Count = Failure, 0
	} else if s.Status = r.tick(n.first); s.Status != Running {
		r.cool(n, s)
	}
	return s.Status
}

func (r *Runner) cool(n *node, s *Slot) {
	if n.amount > 0 {
		s.Time, s.Count = r.Now+n.amount, 0
	}
}

// together runs a parallel or a race.
func (r *Runner) together(n *node, fresh bool) Status {
	result := Success
	for i := n.first; i < n.end; i++ {
		if !fresh && r.Slots[i].Status > Running {
			continue
		}
		if status := r.tick(i); status == Running {
			result = Running
		} else if status == Failure || n.op == opRace {
			for other := n.first; other < n.end; other++ {
				r.halt(other)
			}
			return status
		}
	}
	return result
}

func (r *Runner) halt(i int) {
	n, s := &r.Program.nodes[i], &r.Slots[i]
	if s.Status != Running {
		return
	}
	s.Status = Idle
	for child := n.first; child < n.end; child++ {
		r.halt(child)
	}
	if n.op == opGate {
		r.cool(n, s)
	} else if n.op == opLeaf && s.Count != 0 {
		r.Host.Interrupt(n.call, s)
	}
}

// holds is true of no condition.
func (r *Runner) holds(c condition) bool {
clauses:
	for _, clause := range c {
		for i := range clause {
			if !r.passes(&clause[i]) {
				continue clauses
			}
		}
		return true
	}
	return c == nil
}

func (r *Runner) passes(t *test) bool {
	switch {
	case t.group != nil:
		return r.holds(t.group) != t.not
	case t.call != nil:
		return !r.Abandoned && r.Host.Run(t.call, nil) == Success != t.not
	case t.passes == 0:
		return t.left.In(r.Board).True(r.World) != t.not
	}
	return t.left.In(r.Board).compare(t.right.In(r.Board), r.World)&t.passes != 0
}
