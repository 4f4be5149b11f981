package replica

import (
	"encoding/binary"
	"math/bits"
)

// writer appends bits to bytes, lowest first.
type writer struct {
	out  []byte
	held uint64
	n    uint
}

// write takes a value below 1<<n, for n up to 64.
func (w *writer) write(value uint64, n uint) {
	w.held |= value << w.n
	if w.n += n; w.n >= 64 {
		w.out = binary.LittleEndian.AppendUint64(w.out, w.held)
		w.n -= 64
		w.held = value >> (n - w.n)
	}
}

func (w *writer) flag(on bool) bool {
	w.write(bit(on), 1)
	return on
}

// count writes a number that is usually small, in Elias's gamma code.
func (w *writer) count(n int) {
	width := uint(bits.Len(uint(n+1))) - 1
	w.write(1<<width, width+1)
	w.write(uint64(n+1)&^(1<<width), width)
}

// finish pads the bits to whole bytes.
func (w *writer) finish() []byte {
	return binary.LittleEndian.AppendUint64(w.out, w.held)[:len(w.out)+int(w.n+7)/8]
}

// reader undoes a writer. Once it has failed it gives zeros.
type reader struct {
	data   []byte
	at     uint // in bits
	failed bool
}

func (r *reader) left() uint { return 8*uint(len(r.data)) - r.at }

func (r *reader) fail() { r.failed, r.at = true, 8*uint(len(r.data)) }

func (r *reader) read(n uint) (value uint64) {
	if n > r.left() {
		r.fail()
		return 0
	}
	for got := uint(0); got < n; {
		take := min(8-r.at%8, n-got)
		value |= uint64(r.data[r.at/8]>>(r.at%8)) & (1<<take - 1) << got
		got, r.at = got+take, r.at+take
	}
	return value
}

func (r *reader) flag() bool { return r.read(1) == 1 }

func (r *reader) count() int {
	const widest = 24
	var width uint
	for !r.flag() {
		if width++; width > widest {
			r.fail()
			return 0
		}
	}
	return int(r.read(width)|1<<width) - 1
}

// align moves on to a whole byte.
func (r *reader) align() { r.at = (r.at + 7) &^ 7 }

// varint reads at a whole byte.
func (r *reader) varint() uint64 {
	value, n := binary.Uvarint(r.data[r.at/8:])
	if n <= 0 {
		r.fail()
		return 0
	}
	r.at += 8 * uint(n)
	return value
}

func zigzag(x int64) uint64   { return uint64(x<<1) ^ uint64(x>>63) }
func unzigzag(x uint64) int64 { return int64(x>>1) ^ -int64(x&1) }
