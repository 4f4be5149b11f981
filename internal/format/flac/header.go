package flac

import (
	"math/bits"
)

const maxHeader = 16

// A header is what a frame says of itself.
type header struct {
	number   int64 // of the frame if fixed, or else of its first sample
	fixed    bool
	frames   int
	channels int
	depth    int // 0 for that of the stream
	size     int // of the header in bytes
}

// parseHeader reports whether b begins with a header, checksum and all.
func parseHeader(b []byte) (h header, ok bool) {
	var padded [maxHeader]byte
	length := copy(padded[:], b)
	b = padded[:]
	block, rate, layout := b[2]>>4, b[2]&15, int(b[3]>>4)
	if b[0] != 0xFF || b[1]&^1 != 0xF8 || block == 0 || rate == 15 || layout > 10 || b[3]&1 != 0 {
		return h, false
	}
	h = header{fixed: b[1]&1 == 0, channels: layout + 1, depth: [8]int{0, 8, 12, -1, 16, 20, 24, 32}[b[3]>>1&7]}
	if layout > 7 {
		h.channels = 2
	}
	// The number is coded as UTF-8 is, in up to seven bytes.
	ones := bits.LeadingZeros8(^b[4])
	if ones == 1 || ones == 8 {
		return h, false
	}
	h.number, h.size = int64(b[4]&(0x7F>>ones)), 4+max(ones, 1)
	for _, v := range b[5:h.size] {
		h.number = h.number<<6 | int64(v&0x3F)
	}
	switch {
	case block == 1:
		h.frames = 192
	case block < 6:
		h.frames = 144 << block
	case block == 6:
		h.frames, h.size = int(b[h.size])+1, h.size+1
	case block == 7:
		h.frames, h.size = int(b[h.size])<<8+int(b[h.size+1])+1, h.size+2
	default:
		h.frames = 1 << block
	}
	h.size += [16]int{12: 1, 13: 2, 14: 2}[rate] + 1
	return h, h.size <= length && h.frames < 1<<16 && crc8(b[:h.size]) == 0
}

func crc8(b []byte) (crc byte) {
	for _, v := range b {
		crc ^= v
		for range 8 {
			crc = crc<<1 ^ crc>>7*0x07
		}
	}
	return crc
}

// crc16 is 0 after a whole frame.
func crc16(crc uint16, v byte) uint16 { return crc<<8 ^ crc16Table[byte(crc>>8)^v] }

var crc16Table = func() (t [256]uint16) {
	for v := range t {
		t[v] = uint16(v) << 8
		for range 8 {
			t[v] = t[v]<<1 ^ t[v]>>15*0x8005
		}
	}
	return t
}()
