// Package replica is the protocol that keeps clients' copies of entities equal
// to a server's over datagrams that may be lost, reordered or duplicated. It
// knows no engine and no socket.
//
// A [Server] numbers its sends as frames. For each entity that a [View] can see
// and has not acknowledged, a frame holds the difference between the entity's
// [State] and the last one that the view did acknowledge. A [Client] keeps the
// states that the server may still choose as such a base.
//
//	packet = frame sequence record*             all varints; sequence 0 is reliable
//	record = idGap<<1|hasCode [code] [delta]    without a code, the last one holds
//	code   = 0 gone | 1 from nothing | 1 + frames since the base
//	ack    = reliableCount sequence missing       missing has a bit a datagram
package replica

import (
	"errors"
	"slices"
)

const (
	// MaxState is the most bytes that one entity's state takes.
	MaxState = 512 << 10
	// MaxMemory is the most bytes that a client holds for a server.
	MaxMemory = 256 << 20
	// Window is for how many frames a datagram and its acknowledgement count.
	Window = 64
)

const (
	codeGone = iota
	codeWhole
)

var errMalformed = errors.New("a replication packet is malformed")

// Field is a group of numbers and strings that tend to change together.
type Field struct {
	Words, Blobs int
	Private      bool // others than the owner see zeros
}

// Part is a group of fields that an entity has or lacks: a component.
type Part struct {
	Fields  []Field
	Private bool // for others than the owner it is absent
}

// Schema lists the parts that a server and its clients agree on.
type Schema struct {
	parts []Part
	sizes []cursor
	// Zeros enough for any part.
	noWords []int64
	noBlobs []string
}

// cursor is a place, or a distance, in a state's words and blobs.
type cursor struct{ word, blob int }

func (c *cursor) skip(by cursor) { c.word, c.blob = c.word+by.word, c.blob+by.blob }

// NewSchema returns the schema of some parts, which states name by index.
func NewSchema(parts []Part) *Schema {
	s := &Schema{parts: parts, sizes: make([]cursor, len(parts))}
	var most cursor
	for i, p := range parts {
		for _, f := range p.Fields {
			s.sizes[i].skip(cursor{f.Words, f.Blobs})
		}
		most = cursor{max(most.word, s.sizes[i].word), max(most.blob, s.sizes[i].blob)}
	}
	s.noWords, s.noBlobs = make([]int64, most.word), make([]string, most.blob)
	return s
}

// State is all that is replicated of one entity.
type State struct {
	Parts []uint16 // ascending
	// The values of those parts' fields, in order.
	Words []int64
	Blobs []string
}

// Reset empties s, and keeps its memory.
func (s *State) Reset() {
	clear(s.Blobs)
	s.Parts, s.Words, s.Blobs = s.Parts[:0], s.Words[:0], s.Blobs[:0]
}

// Copy makes s equal to from, in its own memory.
func (s *State) Copy(from *State) {
	s.Reset()
	s.Parts, s.Words, s.Blobs = append(s.Parts, from.Parts...), append(s.Words, from.Words...), append(s.Blobs, from.Blobs...)
}

// Equal reports whether two states are the same.
func (s *State) Equal(other *State) bool {
	return slices.Equal(s.Words, other.Words) && slices.Equal(s.Parts, other.Parts) && slices.Equal(s.Blobs, other.Blobs)
}

// Size returns the bytes that s holds, beyond the blobs that it shares with before.
func (s *State) Size(before *State) int {
	size := 2*len(s.Parts) + 8*len(s.Words) + 16*len(s.Blobs)
	for i, blob := range s.Blobs {
		if before == nil || i >= len(before.Blobs) || before.Blobs[i] != blob {
			size += len(blob)
		}
	}
	return size
}

// Finder reads a state's parts in ascending order.
type Finder struct {
	schema *Schema
	state  *State
	next   int
	at     cursor
}

// In returns a finder at the start of a state.
func (s *Schema) In(state *State) Finder { return Finder{schema: s, state: state} }

// Find returns a part's values. If the state lacks it they are zeros, which must
// not be changed.
func (f *Finder) Find(part uint16) (words []int64, blobs []string, found bool) {
	parts, size := f.state.Parts, f.schema.sizes[part]
	for ; f.next < len(parts) && parts[f.next] < part; f.next++ {
		f.at.skip(f.schema.sizes[parts[f.next]])
	}
	if f.next == len(parts) || parts[f.next] != part {
		return f.schema.noWords[:size.word], f.schema.noBlobs[:size.blob], false
	}
	return f.state.Words[f.at.word:][:size.word], f.state.Blobs[f.at.blob:][:size.blob], true
}

// differs reports whether others than the owner can tell two values of a part apart.
func (p *Part) differs(words, oldWords []int64, blobs, oldBlobs []string) bool {
	var at cursor
	for _, f := range p.Fields {
		if !f.Private && (!slices.Equal(words[at.word:][:f.Words], oldWords[at.word:][:f.Words]) ||
			!slices.Equal(blobs[at.blob:][:f.Blobs], oldBlobs[at.blob:][:f.Blobs])) {
			return true
		}
		at.skip(cursor{f.Words, f.Blobs})
	}
	return false
}

// differsInPublic reports whether others than the owner may tell two states apart.
func (s *Schema) differsInPublic(a, b *State) bool {
	if !slices.Equal(a.Parts, b.Parts) {
		return true
	}
	var at cursor
	for _, part := range a.Parts {
		if p := &s.parts[part]; !p.Private && p.differs(a.Words[at.word:], b.Words[at.word:], a.Blobs[at.blob:], b.Blobs[at.blob:]) {
			return true
		}
		at.skip(s.sizes[part])
	}
	return false
}
