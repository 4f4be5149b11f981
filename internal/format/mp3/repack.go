package mp3

import (
	"encoding/binary"
	"errors"
)

// go-mp3 is not given the file's frames, but equivalent ones that avoid its
// faults: it takes padded frames of MPEG-2 for a byte shorter than they are,
// refuses MPEG-2.5, decodes noise when the reservoir lacks a frame's start (as
// after a seek), and ends mid/side decoding too soon in short blocks.

const maxReservoir = 511

// A unit is a frame with all of its main data, out of the bit reservoir.
type unit struct {
	at     int64 // of its frame in the file
	header header
	side   [32]byte
	data   []byte
	err    error // why there is none
}

// A reservoir holds the latest payloads.
type reservoir struct{ bytes []byte }

// add returns the payloads from maxReservoir bytes before a frame's to its end.
func (r *reservoir) add(payload []byte) []byte {
	kept := copy(r.bytes, r.bytes[max(len(r.bytes)-maxReservoir, 0):])
	r.bytes = append(r.bytes[:kept], payload...)
	return r.bytes
}

func getBits(b []byte, at, n int) (v int) {
	for ; n > 0; at, n = at+1, n-1 {
		v = v<<1 | int(b[at>>3]>>(7-at&7)&1)
	}
	return v
}

func setBits(b []byte, at, n, v int) {
	for ; n > 0; at, n = at+1, n-1 {
		b[at>>3] = b[at>>3]&^(0x80>>(at&7)) | byte(v>>(n-1)&1)<<(7-at&7)
	}
}

// A part is the side information of one granule of one channel, as offsets of
// its fields in bits.
type part struct{ length, switched, blockType, mixed, regions, quadTable int }

func (h header) part(i int) part {
	size := h.by(59, 63)
	at := 8*h.sideSize() - (h.granules()*h.channels()-i)*size
	switched := at + h.by(33, 38)
	return part{at, switched, switched + 1, switched + 3, switched + 16, at + size - 1}
}

// unpack fills a unit from a frame.
func (u *unit) unpack(frame []byte, r *reservoir) error {
	h := headerOf(frame)
	side, payload := u.side[:], frame[h.payloadAt():]
	copy(side, frame[h.sideAt():h.payloadAt()])
	all := r.add(payload)
	u.header, u.data = h, u.data[:0]
	begin := len(all) - len(payload) - getBits(side, 0, h.by(9, 8))
	if begin < 0 {
		clear(side) // silence
		return nil
	}
	bits := 0
	for i := range h.granules() * h.channels() {
		p := h.part(i)
		bits += getBits(side, p.length, 12)
		if getBits(side, p.switched, 1) == 0 {
			// Regions that reach past the last band end with it.
			first := getBits(side, p.regions, 4)
			setBits(side, p.regions+4, 3, min(getBits(side, p.regions+4, 3), 20-first))
		} else if h&versionBits != mpeg1 && getBits(side, p.blockType, 3) == 0b101 {
			return errors.New("has mixed blocks at a low rate, which are not supported; encode it again")
		}
	}
	switch size := (bits + 7) / 8; {
	case size > len(all)-begin:
		return errors.New("is damaged: it claims more data than it has")
	case size > 0 && h.joint(intensityBit):
		return errors.New("has intensity stereo, which is not supported; encode it again")
	default:
		// The unit may grow into bytes that no frame uses, and into those by
		// which the frame that go-mp3 gets is larger.
		spare := len(all) - begin - size + h.widest().payloadSize() - len(payload)
		if after := frame[len(frame):cap(frame)]; len(after) >= 8 && headerOf(after).matches(h) {
			spare -= getBits(after[headerOf(after).sideAt():], 0, h.by(9, 8))
		}
		u.fill(all[begin:begin+size], 8*spare)
		return nil
	}
}

// fill copies the main data. go-mp3 undoes mid/side coding only up to the last
// coded line, but after it has reordered the lines of short blocks, which
// spreads them to the end of their band. So such a granule gets zeros added, as
// far as there are spare bits: in both tables, four zeros are all ones.
func (u *unit) fill(data []byte, spare int) {
	const widestBand = 50 // in fours
	h, side := u.header, u.side[:]
	parts := h.granules() * h.channels()
	var added [4]int
	for i := 0; i < parts && h.joint(midSideBit); i++ {
		p := h.part(i)
		if length := getBits(side, p.length, 12); length > 0 && getBits(side, p.switched, 3) == 0b110 {
			each := 1 + 3*getBits(side, p.quadTable, 1)
			added[i] = each * min(widestBand, max(spare, 0)/each, (4095-length)/each)
			spare -= added[i]
		}
	}
	if added == [4]int{} {
		u.data = append(u.data, data...)
		return
	}
	from, to := 0, 0
	for i := range parts {
		p := h.part(i)
		length := getBits(side, p.length, 12)
		setBits(side, p.length, 12, length+added[i])
		for j := range length + added[i] {
			if to&7 == 0 {
				u.data = append(u.data, 0)
			}
			if j >= length || getBits(data, from+j, 1) == 1 {
				u.data[to>>3] |= 0x80 >> (to & 7)
			}
			to++
		}
		from += length
	}
}

// widest returns the header that go-mp3 is given for a frame: that of the
// largest frame, with no CRC.
func (h header) widest() header {
	if h&versionBits == mpeg25 {
		// 11,025 and 12,000 Hz have the bands of 16,000.
		h = h&^rateBits | mpeg2 | 2<<10
	}
	return h&^(bitrateBits|paddingBit|emphasisBits) | 14<<12 | noCRCBit | header(h.by(paddingBit, 0))
}

// pack appends the frame of a unit of which the frame before carried so many
// bytes, and returns how many it carries of the next unit.
func (u *unit) pack(b []byte, carried int, next *unit) (frame []byte, carries int) {
	h := u.header.widest()
	setBits(u.side[:], 0, h.by(9, 8), carried)
	b = append(binary.BigEndian.AppendUint32(b, uint32(h)), u.side[:h.sideSize()]...)
	payload := b[len(b):h.size()]
	room := len(payload) - copy(payload, u.data[carried:])
	clear(payload[len(payload)-room:])
	carries = min(room, h.by(maxReservoir, 255), len(next.data))
	copy(payload[len(payload)-carries:], next.data)
	return b[:h.size()], carries
}
