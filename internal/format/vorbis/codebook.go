package vorbis

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"math/bits"
	"slices"
)

// Limits over all of a file's codebooks, which a few bytes could otherwise
// blow up into gigabytes. Encoders use about a fiftieth of each.
const (
	maxEntries = 1 << 20
	maxValues  = 1 << 22
)

// A codeword is looked up by its first rootBits bits, and then by subBits more
// for as long as the slot is a link. A slot has in its low byte the length of
// the codeword, or link; and above that the number of the used entry, or the
// start of the next table.
const (
	rootBits = 10
	subBits  = 4
	link     = 0x80
)

type codebook struct {
	dimensions int
	size       int       // entries, used or not
	entries    []int32   // the number of each used entry
	values     []float32 // the vector of each used entry, if the book has them
	hasValues  bool
	mask       uint64   // of the root table
	table      []uint32 // nil if no entry is used
}

// A codeword has its first bit at the top of code.
type codeword struct {
	code, slot uint32
}

func (s *setup) readCodebook(r *bitReader, b *codebook) error {
	if r.read(24) != 0x564342 {
		return errors.New("a codebook lacks its sync pattern")
	}
	b.dimensions, b.size = r.read(16), r.read(24)
	if s.entries += b.size; s.entries > maxEntries {
		return fmt.Errorf("its codebooks have %d entries; the limit is %d", s.entries, maxEntries)
	}
	words, err := b.readLengths(r, s.words[:0])
	if err != nil {
		return err
	}
	s.words = words
	if err := b.buildTable(words); err != nil {
		return err
	}
	switch kind := r.read(4); {
	case kind == 0:
		return nil
	case kind > 2:
		return fmt.Errorf("a codebook has lookup type %d", kind)
	case b.dimensions == 0:
		return errors.New("a codebook has vectors of no dimension")
	default:
		if s.values += int64(b.size) * int64(b.dimensions); s.values > maxValues {
			return fmt.Errorf("its codebooks have %d values; the limit is %d", s.values, maxValues)
		}
		b.readValues(r, kind == 1)
		return nil
	}
}

// readLengths lists the used entries, and returns their slots.
func (b *codebook) readLengths(r *bitReader, words []codeword) ([]codeword, error) {
	add := func(entry, length int) {
		// Until the codes are assigned, code holds the entry.
		words = append(words, codeword{uint32(entry), uint32(len(words)<<8 | length)})
	}
	if ordered := r.flag(); ordered {
		for length := r.read(5) + 1; len(words) < b.size; length++ {
			n := r.read(width(b.size - len(words)))
			if length > 32 || len(words)+n > b.size {
				return nil, errors.New("a codebook's ordered lengths do not fit it")
			}
			for range n {
				add(len(words), length)
			}
		}
	} else {
		sparse := r.flag()
		for entry := 0; entry < b.size && !r.ended(); entry++ {
			if !sparse || r.flag() {
				add(entry, r.read(5)+1)
			}
		}
	}
	b.entries = make([]int32, len(words))
	for i, w := range words {
		b.entries[i] = int32(w.code)
	}
	return words, nil
}

func (b *codebook) buildTable(words []codeword) error {
	if len(words) < 2 {
		if len(words) == 1 {
			b.table = []uint32{words[0].slot} // whatever its bits are
		}
		return nil
	}
	// Taking the lowest free code each time leaves at most one free subtree at
	// each depth, and the deeper of two has the lower codes.
	var free [33]uint32
	depths, longest := uint64(1), 0 // bit d is set if free[d] is one
	for i := range words {
		length := int(words[i].slot & 0xFF)
		depth := bits.Len64(depths&(2<<length-1)) - 1
		if depth < 0 {
			return errors.New("a codebook has more codewords than their lengths allow")
		}
		words[i].code, longest = free[depth], max(longest, length)
		depths &^= 1 << depth
		for depth++; depth <= length; depth++ {
			free[depth], depths = words[i].code|1<<(32-depth), depths|1<<depth
		}
	}
	if depths != 0 {
		return errors.New("a codebook leaves codewords unassigned")
	}
	root := min(longest, rootBits)
	b.mask = 1<<root - 1
	b.addTable(words, 0, root)
	return nil
}

// addTable appends the table for n bits of words that agree in their first
// done bits, and the tables that it links to. It overwrites words.
func (b *codebook) addTable(words []codeword, done, n int) {
	start := len(b.table)
	b.table = append(b.table, make([]uint32, 1<<n)...)
	index := func(w codeword) int { return int(bits.Reverse32(w.code<<done)) & (1<<n - 1) }
	longer := words[:0]
	for _, w := range words {
		left := int(w.slot&0xFF) - done
		if left > n {
			longer = append(longer, w)
			continue
		}
		for i := index(w); i < 1<<n; i += 1 << left {
			b.table[start+i] = w.slot
		}
	}
	if done == 0 {
		slices.SortFunc(longer, func(a, b codeword) int { return cmp.Compare(a.code, b.code) })
	}
	for len(longer) > 0 {
		i, count := index(longer[0]), 1
		for count < len(longer) && index(longer[count]) == i {
			count++
		}
		b.table[start+i] = uint32(len(b.table))<<8 | link
		b.addTable(longer[:count], done+n, subBits)
		longer = longer[count:]
	}
}

func (b *codebook) readValues(r *bitReader, lattice bool) {
	minimum, delta := readFloat(r), readFloat(r)
	valueBits, sequence := r.read(4)+1, r.flag()
	count := b.size * b.dimensions
	if lattice {
		count = latticeSide(b.size, b.dimensions)
	}
	if uint(count*valueBits) > r.end-min(r.at, r.end) {
		r.skip(r.end + 1)
		return
	}
	scalars := make([]float32, count)
	for i := range scalars {
		scalars[i] = float32(float64(r.read(valueBits))*delta + minimum)
	}
	b.hasValues, b.values = true, make([]float32, len(b.entries)*b.dimensions)
	for i, entry := range b.entries {
		vector := b.values[i*b.dimensions:][:b.dimensions]
		if lattice {
			digits := uint32(entry)
			for j := range vector {
				vector[j], digits = scalars[digits%uint32(count)], digits/uint32(count)
			}
		} else {
			copy(vector, scalars[int(entry)*b.dimensions:])
		}
		for j := 1; sequence && j < len(vector); j++ {
			vector[j] += vector[j-1]
		}
	}
}

func readFloat(r *bitReader) float64 {
	mantissa, exponent := r.read(21), r.read(10)
	if r.flag() {
		mantissa = -mantissa
	}
	return math.Ldexp(float64(mantissa), exponent-788)
}

// latticeSide returns the greatest n of which n^dimensions <= entries.
func latticeSide(entries, dimensions int) int {
	n := int(math.Round(math.Pow(float64(entries), 1/float64(dimensions))))
	if power(n, dimensions) > entries {
		n--
	}
	return n
}

// power returns n^exponent, or some number over maxEntries if that is.
func power(n, exponent int) int {
	p := int64(1)
	for ; exponent > 0 && p <= maxEntries; exponent-- {
		p *= int64(n)
	}
	return int(min(p, maxEntries+1))
}

// lookUp returns the slot of the codeword at the low end of next.
func lookUp(table []uint32, mask, next uint64) uint32 {
	slot := table[next&mask]
	for next >>= rootBits; slot&link != 0; next >>= subBits {
		slot = table[uint64(slot>>8)+next&(1<<subBits-1)]
	}
	return slot
}

// readUsed returns the number of a used entry, or -1 at the packet's end.
func (b *codebook) readUsed(r *bitReader) int {
	if b.table == nil {
		return -1
	}
	slot := lookUp(b.table, b.mask, bitsAt(r.data, r.at))
	if r.skip(uint(slot & 0xFF)); r.ended() {
		return -1
	}
	return int(slot >> 8)
}

// readScalar returns the number of an entry, or -1 at the packet's end.
func (b *codebook) readScalar(r *bitReader) int {
	if used := b.readUsed(r); used >= 0 {
		return int(b.entries[used])
	}
	return -1
}

// readVector returns nil at the packet's end.
func (b *codebook) readVector(r *bitReader) []float32 {
	if used := b.readUsed(r); used >= 0 {
		return b.values[used*b.dimensions:][:b.dimensions]
	}
	return nil
}
