package sound

import (
	"bytes"
	"encoding/binary"
	"math"
	"math/rand/v2"

	"github.com/carina-engine/carina/internal/format/ogg"
)

type bitWriter struct {
	bytes []byte
	n     int
}

// put takes pairs of a width and a value.
func (w *bitWriter) put(fields ...int) {
	for ; len(fields) > 0; fields = fields[2:] {
		for i := range fields[0] {
			if w.n%8 == 0 {
				w.bytes = append(w.bytes, 0)
			}
			w.bytes[w.n/8] |= byte(fields[1]>>i&1) << (w.n % 8)
			w.n++
		}
	}
}

// book writes a codebook of 16 entries up to its lookup type.
func (w *bitWriter) book(dimensions, lookup int) {
	w.put(24, 0x564342, 16, dimensions, 24, 16, 2, 0)
	for i := range 16 {
		w.put(5, min(i, 14)) // lengths of 1 to 15
	}
	w.put(4, lookup)
}

// craftVorbis writes what no encoder of today does: floor 0, residue 0, books
// with listed vectors, and packets that span many pages. Audio packets are
// random bits, which any setup gives a meaning to.
func craftVorbis(seed int) []byte {
	random := rand.New(rand.NewPCG(uint64(seed), 0))
	order, sizes := 6+seed%2, [2]int{64, 256}
	w := &bitWriter{}
	w.put(8, 2)
	w.book(2, 0)
	for _, b := range [][4]float64{{3, math.Pi/float64(order+1) - 0.015, 0.002, 1}, {4, -0.004, 0.0005, 0}} {
		w.book(int(b[0]), 2)
		for _, v := range b[1:3] {
			w.put(21, int(math.Abs(v)*(1<<20)), 10, 768, 1, int(math.Float64bits(v)>>63))
		}
		w.put(4, 3, 1, int(b[3]))
		for range 16 * int(b[0]) {
			w.put(4, random.IntN(16))
		}
	}
	w.put(6, 0, 16, 0)                                                                  // time
	w.put(6, 0, 16, 0, 8, order, 16, 8000, 16, 64, 6, 4, 8, 20, 4, 2, 8, 1, 8, 1, 8, 1) // floor 0, with three books
	w.put(6, 0, 16, seed%3, 24, 0, 24, 96, 24, 7, 6, 3, 8, 0)                           // a residue of four classes
	w.put(4, 1, 4, 0, 4, 3, 4, 4, 8, 2, 8, 2, 8, 2, 8, 2)
	w.put(6, 0, 16, 0, 1, 0, 1, 1, 8, 0, 1, 0, 1, 1, 2, 0, 24, 0) // a mapping that couples
	w.put(6, 1, 1, 0, 40, 0, 1, 1, 40, 0, 1, 1)                   // two modes

	var file []byte
	le, sequence := binary.LittleEndian, uint32(0)
	var lacing, body []byte
	flags, granule := byte(2), int64(-1)
	flush := func(next byte) {
		file = le.AppendUint64(append(append(file, "OggS\x00"...), flags), uint64(granule))
		file = le.AppendUint32(le.AppendUint32(le.AppendUint32(file, 1), sequence), 0)
		file = append(append(append(file, byte(len(lacing))), lacing...), body...)
		lacing, body, flags, granule, sequence = nil, nil, next, -1, sequence+1
	}
	add := func(packet []byte, end int64, mayBreak bool) {
		for n, within := 255, byte(0); n == 255; within = 1 {
			if mayBreak && len(lacing) > 0 && random.IntN(3) == 0 {
				flush(within)
			}
			n = min(len(packet), 255)
			lacing, body, packet = append(lacing, byte(n)), append(body, packet[:n]...), packet[n:]
		}
		granule = end
	}
	add([]byte("\x01vorbis\x00\x00\x00\x00\x02\x40\x1F"+string(make([]byte, 14))+"\x86\x01"), 0, false)
	flush(0)
	add([]byte("\x03vorbis\x00\x00\x00\x00\x00\x00\x00\x00\x01"), 0, false)
	add(append([]byte("\x05vorbis"), w.bytes...), 0, false)
	flush(0)
	end, previous := int64(1000*(seed%2)), 0 // some do not begin at 0
	for i := range 40 {
		packet := make([]byte, 200+random.IntN(500))
		for j := range packet {
			packet[j] = byte(random.Uint32())
		}
		packet[0] &^= 1
		size := sizes[packet[0]>>1&1]
		if i > 0 {
			end += int64(previous+size) / 4
		}
		add(packet, end, i > 1)
		previous = size
	}
	flags, granule = flags|4, end-5
	flush(0)
	return mendOgg(file)
}

// mendOgg puts right the checksum of each whole page.
func mendOgg(file []byte) []byte {
	for b := file; len(b) >= 27 && bytes.HasPrefix(b, []byte("OggS")) && len(b) >= 27+int(b[26]); {
		size := 27 + int(b[26])
		for _, n := range b[27:size] {
			size += int(n)
		}
		if size > len(b) {
			break
		}
		binary.LittleEndian.PutUint32(b[22:], ogg.Checksum(b[:size]))
		b = b[size:]
	}
	return file
}
