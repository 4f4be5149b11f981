// Package inputs carries a player's numbered inputs to the server, and decides
// when the server applies them. It knows no engine: an input is some bytes.
//
// A client adds one input a tick to its [Log], and sends a packet with all that
// the server has not confirmed. The server's [Queue] hands each out once, in
// order, and no faster than the server's own ticks. A [Receipt] goes back.
package inputs

import (
	"bytes"
	"encoding/binary"
)

const (
	// MaxSize is the most bytes of one input.
	MaxSize = 256
	// History is how many inputs a Log remembers.
	History = 512
	// window is the most inputs in a packet.
	window = 64
)

// Entry is one tick of a client.
type Entry struct {
	Input []byte
	// Result is the caller's record of what came of the input.
	Result []byte
}

// Log is a client's recent inputs, numbered from 1. Number 0 has only a result:
// the state before any input. The zero value is ready.
type Log struct {
	entries          [History]Entry
	newest, received uint64
}

// Newest returns the number of the last input.
func (l *Log) Newest() uint64 { return l.newest }

// Oldest returns the lowest number that it remembers.
func (l *Log) Oldest() uint64 { return l.newest - min(l.newest, History-1) }

// At returns the entry with a number from Oldest to Newest.
func (l *Log) At(number uint64) *Entry { return &l.entries[number%History] }

// Add copies the next input, and returns its entry.
func (l *Log) Add(input []byte) *Entry {
	l.newest++
	e := l.At(l.newest)
	e.Input, e.Result = append(e.Input[:0], input...), e.Result[:0]
	return e
}

// Confirm notes which inputs need not be sent again. It reports false for a
// receipt of inputs that were never made.
func (l *Log) Confirm(r Receipt) bool {
	if r.Received > l.newest {
		return false
	}
	l.received = max(l.received, r.Received)
	return true
}

// AppendPacket appends the newest input, and as many unconfirmed ones before it
// as fit in limit bytes.
//
// A packet is the newest number and then the inputs, newest first. Each is its
// length plus one and its bytes, or a zero if it is the same as the last.
func (l *Log) AppendPacket(dst []byte, limit int) []byte {
	limit += len(dst)
	dst = binary.AppendUvarint(dst, l.newest)
	for n := l.newest; n > l.received && l.newest-n < window; n-- {
		input, size := l.At(n).Input, len(dst)
		if n < l.newest && bytes.Equal(input, l.At(n+1).Input) {
			dst = append(dst, 0)
		} else {
			dst = append(binary.AppendUvarint(dst, uint64(len(input))+1), input...)
		}
		if n < l.newest && len(dst) > limit {
			return dst[:size]
		}
	}
	return dst
}
