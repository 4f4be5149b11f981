package input

import (
	"encoding/binary"
	"encoding/json"
	"math"
)

// A tick's actions are two samples, so that moving the mouse does not repeat
// the names. Other kinds of input get samples of their own.
const (
	heldKind   = "input.actions" // for each: a name's length, the name, Extra, and its flags
	amountKind = "input.amounts" // for each: the level and the travel
	// declareKind is the command for an action that a frame has made.
	declareKind = "input.declare"
)

// The flags of a recorded action. Its player is in the upper four bits.
const carriedFlag, lightFlag, playerShift = 1, 2, 4

// recording passes a tick's actions through the journal.
type recording struct {
	held, amounts         []byte
	readHeld, readAmounts func() ([]byte, error)
	names                 map[string]string
	word                  []byte // the answer that recordedWord has at hand
	readWord              func() ([]byte, error)
}

func (p *Plugin) openRecording() {
	r := &p.recording
	r.names = map[string]string{}
	r.readHeld = func() ([]byte, error) { return r.held, nil }
	r.readAmounts = func() ([]byte, error) { return r.amounts, nil }
	r.readWord = func() ([]byte, error) { return r.word, nil }
	p.journal.Handle(declareKind, func(action []byte) { p.declare(string(action)) })
}

// recordActions replaces the tick's actions by what the journal makes of them.
func (p *Plugin) recordActions() {
	r, a := &p.recording, p.tick
	r.held, r.amounts = r.held[:0], r.amounts[:0]
	for _, s := range a.now {
		flags := s.Player << playerShift
		if s.Carried && !holds(a.before, s.Player, s.Action) { // otherwise it goes without saying
			flags |= carriedFlag
		}
		if s.Light {
			flags |= lightFlag
		}
		r.held = append(append(binary.AppendUvarint(r.held, uint64(len(s.Action))), s.Action...), s.Extra, flags)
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
		flags := held[end+1]
		s := State{Action: r.name(held[n:end]), Extra: held[end], Light: flags&lightFlag != 0, Player: flags >> playerShift}
		s.Carried = !s.Light && (flags&carriedFlag != 0 || holds(a.before, s.Player, s.Action))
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

func (p *Plugin) sampling() bool { return p.journal != nil && p.journal.Sampling() }

// replaying reports that the caller is a simulation whose input comes from a tape.
func (p *Plugin) replaying() bool { return p.sampling() && p.journal.Playing() }

// recorded answers a question about the outside, as a replay will again.
func recorded[T any](p *Plugin, kind string, read func() T) T {
	if !p.sampling() {
		return read()
	}
	var answer T
	data, _ := p.journal.Sample(kind, func() ([]byte, error) { return json.Marshal(read()) })
	_ = json.Unmarshal(data, &answer) // a damaged recording gives zero, and then diverges
	return answer
}

// recordedWord is recorded for what ticks ask all the time: one of a few names.
func (p *Plugin) recordedWord(kind, answer string) string {
	if !p.sampling() {
		return answer
	}
	r := &p.recording
	r.word = append(r.word[:0], answer...)
	data, _ := p.journal.Sample(kind, r.readWord)
	return r.name(data)
}

// decide changes something outside the simulation, which sees only the outcome.
// A replay gives that outcome, and changes nothing.
func (p *Plugin) decide(kind string, do func() error) error {
	if !p.sampling() {
		return do()
	}
	_, err := p.journal.Sample(kind, func() ([]byte, error) { return nil, do() })
	return err
}
