// Package ogg reads the packets of one logical stream of an Ogg file, as
// RFC 3533 lays them out, and finds its pages by granule position.
package ogg

import (
	"encoding/binary"
	"fmt"
	"sync"
)

const (
	headerSize = 27
	maxPage    = headerSize + 255 + 255*255
	capture    = "OggS\x00" // with the version
)

// Flags of a page.
const (
	continued = 1 << iota
	first
	last
)

// A page's slices last until the file is next read.
type page struct {
	at, end          int64
	granule          int64 // negative if no packet ends here
	serial, sequence uint32
	flags            byte
	lacing, body     []byte
}

// A flaw is why there is no page at an offset.
type flaw int

const (
	intact flaw = iota
	noCapture
	cutShort
	badChecksum
)

func (f flaw) at(offset int64) error {
	switch f {
	case noCapture:
		return fmt.Errorf("the Ogg file is damaged: no page begins at byte %d", offset)
	case cutShort:
		return fmt.Errorf("the Ogg file is cut short, in the page at byte %d", offset)
	case badChecksum:
		return fmt.Errorf("the Ogg file is damaged: the page at byte %d fails its checksum", offset)
	}
	return nil
}

func (r *Reader) parsePage(at int64) (page, flaw, error) {
	b, err := r.file.Peek(at, headerSize+255)
	if n := min(len(b), len(capture)); err != nil || string(b[:n]) != capture[:n] {
		return page{}, noCapture, err
	} else if len(b) < headerSize || len(b) < headerSize+int(b[26]) {
		return page{}, cutShort, nil
	}
	bodyAt := headerSize + int(b[26])
	size := bodyAt
	for _, n := range b[headerSize:bodyAt] {
		size += int(n)
	}
	le := binary.LittleEndian
	if b, err = r.file.Peek(at, size); len(b) < size {
		return page{}, cutShort, err
	} else if Checksum(b) != le.Uint32(b[22:]) {
		return page{}, badChecksum, nil
	}
	return page{
		at: at, end: at + int64(size), flags: b[5], granule: int64(le.Uint64(b[6:])),
		serial: le.Uint32(b[14:]), sequence: le.Uint32(b[18:]),
		lacing: b[headerSize:bodyAt], body: b[bodyAt:],
	}, intact, nil
}

func (r *Reader) pageAt(at int64) (page, error) {
	p, f, err := r.parsePage(at)
	if err == nil {
		err = f.at(at)
	}
	return p, err
}

// Checksum returns the CRC of a whole page, taking the field for it as zero.
func Checksum(page []byte) uint32 {
	return updateCRC(updateCRC(updateCRC(0, page[:22]), []byte{0, 0, 0, 0}), page[26:])
}

func updateCRC(crc uint32, b []byte) uint32 {
	t := crcTables()
	for ; len(b) >= 4; b = b[4:] {
		crc ^= binary.BigEndian.Uint32(b)
		crc = t[3][crc>>24] ^ t[2][byte(crc>>16)] ^ t[1][byte(crc>>8)] ^ t[0][byte(crc)]
	}
	for _, v := range b {
		crc = crc<<8 ^ t[0][byte(crc>>24)^v]
	}
	return crc
}

// crcTables gives in [k][v] the CRC of the byte v followed by k zeros.
var crcTables = sync.OnceValue(func() *[4][256]uint32 {
	var t [4][256]uint32
	for v := range 256 {
		crc := uint32(v) << 24
		for k := range t {
			for range 8 {
				crc = crc<<1 ^ crc>>31*0x04C11DB7
			}
			t[k][v] = crc
		}
	}
	return &t
})
