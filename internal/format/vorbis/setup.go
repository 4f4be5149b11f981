package vorbis

import (
	"errors"
	"fmt"
)

// setup is what the identification and setup headers say.
type setup struct {
	channels int
	sizes    [2]int // of a short and a long block's spectrum: half the block
	books    []codebook
	floors   []floor
	residues []residue
	mappings []mapping
	modes    []mode

	// While the header is read:
	err     error // the first
	entries int
	values  int64
	words   []codeword
}

type mode struct {
	long    int // 0 or 1
	mapping *mapping
}

type mapping struct {
	couplings [][2]int // magnitude and angle
	floors    []floor  // by channel
	submaps   []submap
}

type submap struct {
	residue  *residue
	channels []int
}

func (s *setup) fail(format string, args ...any) {
	if s.err == nil {
		s.err = fmt.Errorf(format, args...)
	}
}

// pick returns an item of a list that is not empty, by a number from the file.
func pick[T any](s *setup, list []T, i int, what string) *T {
	if i >= len(list) {
		s.fail("it names %s %d of %d", what, i, len(list))
		i = 0
	}
	return &list[i]
}

func (s *setup) book(i int) *codebook { return pick(s, s.books, i, "codebook") }

func (s *setup) vectorBook(i int) *codebook {
	b := s.book(i)
	if !b.hasValues {
		s.fail("it takes vectors from codebook %d, which has none", i)
	}
	return b
}

func (s *setup) read(packet []byte) error {
	r := newBitReader(packet)
	for _, part := range [...]func(*bitReader){s.readBooks, s.readFloors, s.readResidues, s.readMappings, s.readModes} {
		if part(&r); r.ended() {
			return errors.New("it ends too soon")
		} else if s.err != nil {
			return s.err
		}
	}
	return nil
}

func (s *setup) readBooks(r *bitReader) {
	s.books = make([]codebook, r.read(8)+1)
	for i := range s.books {
		if s.err = s.readCodebook(r, &s.books[i]); s.err != nil {
			return
		}
	}
	s.words = nil
	for range r.read(6) + 1 {
		if kind := r.read(16); kind != 0 {
			s.fail("it has time transform %d", kind)
		}
	}
}

func (s *setup) readFloors(r *bitReader) {
	for n := r.read(6) + 1; n > 0 && s.err == nil; n-- {
		switch kind := r.read(16); kind {
		case 0:
			s.floors = append(s.floors, s.readFloor0(r))
		case 1:
			s.floors = append(s.floors, s.readFloor1(r))
		default:
			s.fail("it has floor type %d", kind)
		}
	}
}

func (s *setup) readResidues(r *bitReader) {
	s.residues = make([]residue, r.read(6)+1)
	for i := 0; i < len(s.residues) && s.err == nil; i++ {
		s.residues[i] = s.readResidue(r)
	}
}

func (s *setup) readMappings(r *bitReader) {
	s.mappings = make([]mapping, r.read(6)+1)
	for i := 0; i < len(s.mappings) && s.err == nil; i++ {
		s.readMapping(r, &s.mappings[i])
	}
}

func (s *setup) readMapping(r *bitReader, m *mapping) {
	if kind := r.read(16); kind != 0 {
		s.fail("it has mapping type %d", kind)
	}
	submaps := 1
	if r.flag() {
		submaps = r.read(4) + 1
	}
	if r.flag() {
		for range r.read(8) + 1 {
			magnitude, angle := r.read(width(s.channels-1)), r.read(width(s.channels-1))
			if magnitude == angle || max(magnitude, angle) >= s.channels {
				s.fail("it couples channels %d and %d of %d", magnitude, angle, s.channels)
				return
			}
			m.couplings = append(m.couplings, [2]int{magnitude, angle})
		}
	}
	if r.read(2) != 0 {
		s.fail("a mapping's reserved bits are set")
	}
	m.submaps, m.floors = make([]submap, submaps), make([]floor, s.channels)
	for c := range s.channels {
		sub := &m.submaps[0]
		if submaps > 1 {
			sub = pick(s, m.submaps, r.read(4), "submap")
		}
		sub.channels = append(sub.channels, c)
	}
	for i := range m.submaps {
		r.skip(8)
		f := *pick(s, s.floors, r.read(8), "floor")
		m.submaps[i].residue = pick(s, s.residues, r.read(8), "residue")
		for _, c := range m.submaps[i].channels {
			m.floors[c] = f
		}
	}
}

func (s *setup) readModes(r *bitReader) {
	for range r.read(6) + 1 {
		long, window, transform := r.read(1), r.read(16), r.read(16)
		if window != 0 || transform != 0 {
			s.fail("a mode has window %d and transform %d", window, transform)
		}
		s.modes = append(s.modes, mode{long, pick(s, s.mappings, r.read(8), "mapping")})
	}
	if !r.flag() {
		s.fail("it lacks its framing bit")
	}
}

// readMode returns an audio packet's mode, or nil for a packet to be ignored.
func (s *setup) readMode(r *bitReader) *mode {
	notAudio, i := r.flag(), r.read(width(len(s.modes)-1))
	if notAudio || i >= len(s.modes) {
		return nil
	}
	m := &s.modes[i]
	// A long block tells its neighbours' sizes, which they do themselves too.
	if r.skip(2 * uint(m.long)); r.ended() {
		return nil
	}
	return m
}
