package vorbis

import (
	"encoding/binary"
	"math/bits"

	"github.com/carina-engine/carina/internal/format/ogg"
)

// A bitReader takes a packet's bits from the low end of each byte. Past the
// end it gives zeros, and ended reports true.
type bitReader struct {
	data    []byte // with its padding
	at, end uint   // in bits; at is at most end+1
}

func newBitReader(packet []byte) bitReader {
	return bitReader{data: packet[:len(packet)+ogg.Padding], end: 8 * uint(len(packet))}
}

// bitsAt returns at least 57 bits.
func bitsAt(data []byte, at uint) uint64 {
	i := at >> 3
	return binary.LittleEndian.Uint64(data[i:i+8:i+8]) >> (at & 7)
}

func (r *bitReader) skip(n uint) { r.at = min(r.at+n, r.end+1) }

func (r *bitReader) ended() bool { return r.at > r.end }

// read returns up to 32 bits.
func (r *bitReader) read(n int) int {
	v := bitsAt(r.data, r.at) & (1<<(n&63) - 1)
	r.skip(uint(n))
	return int(v)
}

func (r *bitReader) flag() bool { return r.read(1) == 1 }

// width is the specification's ilog: the bits that it takes to write n.
func width(n int) int { return bits.Len(uint(n)) }
