package scriptjs

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/scriptjs/internal/guard"
)

// Saves and replays hold these bytes, so a change needs a new version. Whole
// numbers are uvarints, entities and floats 8 bytes in little-endian order, and
// a block is a length and that many bytes. A record with nothing in it is empty.
//
//	record     version, count, behaviours, count, timers
//	behaviour  status, entity, source block, state block (empty if it has none)
//	timer      kind, name block, number; unless spent: exact, due, period, args block
const recordVersion = 1

type scriptRecord struct {
	behaviours []savedBehaviour // in the order they started
	timers     []savedTimer
}

// The statuses of a saved behaviour.
const (
	savedRunning = iota
	savedStopped // by an error
	savedLeaving // only its destroy hook is left to run
)

type savedBehaviour struct {
	status uint64
	e      ecs.Entity
	source asset.ID
	state  []byte
}

// The kinds of saved timer, and what their name and number are.
const (
	methodTimer = iota // a method, and the index of its behaviour
	moduleTimer        // a module, and the timer's ordinal in it
	spentTimer         // the same, for one that has fired or was cleared
)

type savedTimer struct {
	kind, number       uint64
	name               string
	exact, due, period float64
	args               []byte
}

func (s scriptRecord) encode() []byte {
	if len(s.behaviours)+len(s.timers) == 0 {
		return nil
	}
	b := binary.AppendUvarint([]byte{recordVersion}, uint64(len(s.behaviours)))
	for _, in := range s.behaviours {
		b = appendBlock(appendBlock(appendEntity(append(b, byte(in.status)), in.e), in.source), in.state)
	}
	b = binary.AppendUvarint(b, uint64(len(s.timers)))
	for _, t := range s.timers {
		if b = binary.AppendUvarint(appendBlock(append(b, byte(t.kind)), t.name), t.number); t.kind != spentTimer {
			b = appendBlock(appendFloat(appendFloat(appendFloat(b, t.exact), t.due), t.period), t.args)
		}
	}
	return b
}

var errDamaged = errors.New("the saved state of the scripts is damaged")

// decodeRecord checks all of the data, states included, and keeps parts of it.
func decodeRecord(data []byte) (s scriptRecord, err error) {
	if len(data) == 0 {
		return s, nil
	}
	r := reader{data: data}
	version := r.uvarint()
	if version > recordVersion {
		return s, fmt.Errorf("the saved state of the scripts has version %d, and this engine reads up to %d", version, recordVersion)
	}
	r.require(version > 0)
	for n := r.count(); n > 0 && !r.short; n-- {
		in := savedBehaviour{r.uvarint(), r.entity(), asset.ID(r.block()), r.block()}
		if len(in.state) == 0 {
			in.state = nil
		}
		r.require(in.status <= savedLeaving && in.source != "" && (in.state == nil && in.status == savedStopped || validState(in.state)))
		s.behaviours = append(s.behaviours, in)
	}
	seen := map[timerKey]bool{}
	for n := r.count(); n > 0 && !r.short; n-- {
		t := savedTimer{kind: r.uvarint(), name: string(r.block()), number: r.uvarint()}
		if t.kind != spentTimer {
			t.exact, t.due, t.period, t.args = r.float(), r.float(), r.float(), r.block()
		}
		r.require(t.kind <= spentTimer && t.name != "" && !math.IsNaN(t.exact+t.due+t.period))
		if key := (timerKey{asset.ID(t.name), t.number}); t.kind == methodTimer {
			r.require(t.number < uint64(len(s.behaviours)) && validState(t.args) && t.args[0] == tagList)
		} else {
			r.require(!seen[key] && len(t.args) == 0)
			seen[key] = true
		}
		s.timers = append(s.timers, t)
	}
	if r.short || len(r.data) > 0 {
		return scriptRecord{}, errDamaged
	}
	return s, nil
}

// validState reports whether data is one saved value. It needs no interpreter.
func validState(data []byte) bool {
	c := stateChecker{reader: reader{data: data}}
	c.value(0)
	return !c.short && len(c.data) == 0
}

type stateChecker struct {
	reader
	complete []bool // of each list, object and vector: one that is not would make a cycle
}

func (c *stateChecker) value(depth int) {
	switch tag := c.uvarint(); tag {
	case tagUndefined, tagNull, tagFalse, tagTrue, tagDeadNode:
	case tagNumber:
		c.float()
	case tagString:
		for n := c.count(); n > 0; n-- {
			c.require(c.uvarint() <= math.MaxUint16)
		}
	case tagList, tagObject:
		number := len(c.complete)
		c.complete = append(c.complete, false)
		c.require(depth < guard.MaxNesting)
		for n := c.count(); n > 0 && !c.short; n-- {
			if tag == tagObject {
				c.block()
			}
			c.value(depth + 1)
		}
		c.complete[number] = true
	case tagVector:
		if kind := c.uvarint(); c.require(kind < uint64(len(vectorKinds))) {
			for range vectorKinds[kind] {
				c.float()
			}
		}
		c.complete = append(c.complete, true)
	case tagNode:
		c.entity()
	case tagShared:
		i := c.uvarint()
		c.require(i < uint64(len(c.complete)) && c.complete[i])
	default:
		c.require(false)
	}
}

func appendEntity(b []byte, e ecs.Entity) []byte {
	return binary.LittleEndian.AppendUint64(b, e.Bits())
}

func appendFloat(b []byte, x float64) []byte {
	if x != x {
		return binary.LittleEndian.AppendUint64(b, 0x7ff8<<48) // there are many
	}
	return binary.LittleEndian.AppendUint64(b, math.Float64bits(x))
}

func appendBlock[T ~string | []byte](b []byte, block T) []byte {
	return append(binary.AppendUvarint(b, uint64(len(block))), block...)
}

// reader gives zeros once its data has run short or was found wrong.
type reader struct {
	data  []byte
	short bool
}

func (r *reader) require(ok bool) bool {
	if !ok {
		r.data, r.short = nil, true
	}
	return ok
}

// count reads a number of things that each take a byte or more.
func (r *reader) count() int {
	if n := r.uvarint(); r.require(n <= uint64(len(r.data))) {
		return int(n)
	}
	return 0
}

func (r *reader) uvarint() uint64 {
	n, size := binary.Uvarint(r.data)
	if !r.require(size > 0) {
		return 0
	}
	r.data = r.data[size:]
	return n
}

func (r *reader) block() []byte {
	n := r.count()
	block := r.data[:n:n]
	r.data = r.data[n:]
	return block
}

func (r *reader) word() (x uint64) {
	if r.require(len(r.data) >= 8) {
		x, r.data = binary.LittleEndian.Uint64(r.data), r.data[8:]
	}
	return x
}

func (r *reader) float() float64 { return math.Float64frombits(r.word()) }

// entity reads a simulated one.
func (r *reader) entity() ecs.Entity {
	e := ecs.EntityFromBits(r.word())
	r.require(!e.IsZero() && !e.IsLocal())
	return e
}
