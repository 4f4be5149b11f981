package tape

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"hash/crc32"
	"math"
	"slices"
)

// mostSteps bounds the memory that a file can claim: 38 hours at 60 ticks a second.
const mostSteps = 1 << 23

// Recording is a stream as far as it can be read. It shares the stream's bytes.
type Recording struct {
	Header []byte
	Steps  []Step // the first is the game's start
	Ticks  int
	// Ended says that the stream was closed, with the last state's Hash or 0.
	// Otherwise it was cut short, or has Damage.
	Ended  bool
	Hash   uint64
	Damage error

	names   []string
	answers map[string][]Answer
}

// Step is a tick, a command or the game's start.
type Step struct {
	Command *Command // nil for the others
	Check   *Check   // of the state after a tick, or nil
}

// Command is outside input between two ticks.
type Command struct {
	Kind    string
	Waiting int
	Data    []byte
}

// Check is the hash of a state.
type Check struct {
	Hash    uint64
	changes []byte
}

// Answer is what a question got from some point on.
type Answer struct {
	Status    Status
	Data      []byte
	step, nth int
}

func (a Answer) compare(b Answer) int {
	return cmp.Or(cmp.Compare(a.step, b.step), cmp.Compare(a.nth, b.nth))
}

// Answer returns what a question got at its nth asking in a step.
func (r *Recording) Answer(kind string, step, nth int) (Answer, bool) {
	all := r.answers[kind]
	i, exact := slices.BinarySearchFunc(all, Answer{step: step, nth: nth}, Answer.compare)
	if !exact {
		i--
	}
	if i < 0 {
		return Answer{}, false
	}
	return all[i], true
}

// Digests returns those of the last check up to a step.
func (r *Recording) Digests(step int) Digests {
	all := Digests{}
	for _, s := range r.Steps[:step+1] {
		if s.Check != nil {
			r.eachChange(&fields{rest: s.Check.changes}, func(name string, digest uint32) { all[name] = digest })
		}
	}
	return all
}

func (r *Recording) eachChange(f *fields, visit func(string, uint32)) {
	for len(f.rest) > 0 && !f.bad {
		visit(f.name(r.names), binary.LittleEndian.Uint32(f.take(4)))
	}
}

// Read decodes a stream. It fails only if not even the header can be used.
func Read(data []byte) (*Recording, error) {
	const start = len(magic) + 2
	if !bytes.HasPrefix(data, []byte(magic[:min(len(magic), len(data))])) {
		return nil, errors.New("it is not a replay")
	}
	errShort := errors.New("it ends within its header")
	if len(data) < start {
		return nil, errShort
	}
	if v := binary.LittleEndian.Uint16(data[len(magic):]); v < 1 || v > Version {
		return nil, fmt.Errorf("it is a replay of version %d, and this engine reads version %d", v, Version)
	}
	r := &Recording{answers: map[string][]Answer{}}
	sum := crc32.ChecksumIEEE(data[:start])
	for at := start; at < len(data) && r.Damage == nil; {
		size, n := binary.Uvarint(data[at:])
		if room := len(data) - at - n - 4; !r.Ended && (n == 0 || n > 0 && (room < 0 || size > uint64(room))) {
			break
		}
		err, end := errors.New("something follows its end"), at+n+int(size)
		if !r.Ended {
			err = errors.New("the checksum is wrong")
			if n > 0 && size > 0 {
				if sum = crc32.Update(sum, crc32.IEEETable, data[at:end]); sum == binary.LittleEndian.Uint32(data[end:]) {
					err = r.add(data[at+n], &fields{rest: data[at+n+1 : end : end]})
				}
			}
		}
		if err != nil {
			r.Ended, r.Damage = false, fmt.Errorf("it is damaged at byte %d: %w", at, err)
		}
		at = end + 4
	}
	if r.Steps == nil {
		return nil, cmp.Or(r.Damage, errShort)
	}
	return r, nil
}

var errMalformed = errors.New("a record is malformed or out of place")

func (r *Recording) add(kind byte, f *fields) error {
	last := len(r.Steps) - 1
	switch {
	case (kind == headerRecord) != (last < 0):
		return errMalformed
	case last >= mostSteps:
		return fmt.Errorf("it has more than %d ticks and commands", mostSteps)
	case kind >= firstOptional:
		return nil
	}
	switch kind {
	case headerRecord:
		r.Header, r.Steps = f.rest, []Step{{}}
	case nameRecord:
		r.names = append(r.names, string(f.rest))
	case tickRecord:
		r.Steps, r.Ticks = append(r.Steps, Step{}), r.Ticks+1
	case commandRecord:
		c := &Command{Kind: f.name(r.names), Waiting: f.number()}
		if c.Data = f.rest; !f.bad {
			r.Steps = append(r.Steps, Step{Command: c})
		}
	case sampleRecord:
		name := f.name(r.names)
		a, all := Answer{step: last, nth: f.number(), Status: Status(f.take(1)[0])}, r.answers[name]
		if a.Data = f.rest; f.bad || a.Status > Missing || len(all) > 0 && a.compare(all[len(all)-1]) <= 0 {
			return errMalformed
		}
		r.answers[name] = append(all, a)
	case checkRecord:
		c := &Check{Hash: binary.LittleEndian.Uint64(f.take(8))}
		c.changes = f.rest
		if r.eachChange(f, func(string, uint32) {}); f.bad || last == 0 || r.Steps[last] != (Step{}) {
			return errMalformed
		}
		r.Steps[last].Check = c
	case endRecord:
		r.Ended, r.Hash = true, binary.LittleEndian.Uint64(f.take(8))
	default:
		return fmt.Errorf("a record has the unknown type %d", kind)
	}
	if f.bad {
		return errMalformed
	}
	return nil
}

// fields reads a record's body, and gives zeros once that proves bad.
type fields struct {
	rest []byte
	bad  bool
}

func (f *fields) take(n int) (b []byte) {
	if len(f.rest) < n {
		f.bad = true
		return make([]byte, n)
	}
	b, f.rest = f.rest[:n], f.rest[n:]
	return b
}

func (f *fields) number() int {
	x, n := binary.Uvarint(f.rest)
	if n <= 0 || x > math.MaxInt32 {
		f.bad = true
		return 0
	}
	f.rest = f.rest[n:]
	return int(x)
}

func (f *fields) name(names []string) string {
	if i := f.number(); i < len(names) {
		return names[i]
	}
	f.bad = true
	return ""
}
