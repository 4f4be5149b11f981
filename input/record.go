package input

import (
	"encoding/binary"
	"math"
)

// A tick's actions are two samples, so that moving the mouse does not repeat
// the names. Other players and other kinds of input get samples of their own.
const (
	heldKind   = "input.actions" // for each: a name's length, the name, Extra, and 1 if carried
	amountKind = "input.amounts" // for each: the level and the travel
	// declareKind is the command for an action that a frame has made.
	declareKind = "input.declare"
)

// recording passes a tick's actions through the journal.
type recording struct {
	held, amounts         []byte
	readHeld, readAmounts func() ([]byte, error)
	names                 map[string]string
}

func (p *Plugin) openRecording() {
	r := &p.recording
	r.names = map[string]string{}
	r.readHeld = func() ([]byte, error) { return r.held, nil }
	r.readAmounts = func() ([]byte, error) { return r.amounts, nil }
	p.journal.Handle(declareKind, func(action []byte) {
		if p.names(); !p.bound[string(action)] {
			p.bind(string(action), nil, true)
		}
	})
}

// recordActions replaces the tick's actions by what the journal makes of them.
func (p *Plugin) recordActions() {
	r, a := &p.recording, p.tick
	r.held, r.amounts = r.held[:0], r.amounts[:0]
	for _, s := range a.now {
		var carried byte
		if s.Carried && find(a.before, s.Action) == nil { // otherwise it goes without saying
			carried = 1
		}
		r.held = append(append(binary.AppendUvarint(r.held, uint64(len(s.Action))), s.Action...), s.Extra, carried)
		r.amounts = appendAmount(appendAmount(r.amounts, s.Level), s.Travel)
	}
	// The journal reports a replay that has no answer, and no action is held then.
	held, _ := p.journal.Sample(heldKind, r.readHeld)
	amounts, _ := p.journal.Sample(amountKind, r.readAmounts)
	states := a.now[:0]
	for {
		size, n := binary.Uvarint(held)
		if n <= 0 || len(held) < n+2 || size > uint64(len(held)-n-2) {
			break
		}
		end := n + int(size)
		s := State{Action: r.name(held[n:end]), Extra: held[end]}
		s.Carried = held[end+1] != 0 || find(a.before, s.Action) != nil
		s.Level, amounts = takeAmount(amounts)
		s.Travel, amounts = takeAmount(amounts)
		states, held = append(states, s), held[end+2:]
	}
	a.now = normalize(states)
}

func (r *recording) name(b []byte) string {
	name, ok := r.names[string(b)]
	if !ok {
		name = string(b)
		r.names[name] = name
	}
	return name
}

// appendAmount takes one byte for 0 and 1, and five for the rest.
func appendAmount(b []byte, x float32) []byte {
	if x == 0 || x == 1 {
		return append(b, byte(x))
	}
	return binary.LittleEndian.AppendUint32(append(b, 2), math.Float32bits(x))
}

func takeAmount(b []byte) (float32, []byte) {
	switch {
	case len(b) > 0 && b[0] < 2:
		return float32(b[0]), b[1:]
	case len(b) >= 5:
		return math.Float32frombits(binary.LittleEndian.Uint32(b[1:])), b[5:]
	}
	return 0, nil
}
