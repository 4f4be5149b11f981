package vorbis

import (
	"math"

	"github.com/carina-engine/carina/internal/format/sound/pcm"
)

// A synthesizer turns audio packets into samples.
type synthesizer struct {
	setup
	transforms [2]*transform
	state      []channel
	previous   int // whether the last block was long, or -1 if there was none

	bits    bitReader
	vectors [][]float32
	classes []uint8
	work    []pair
	out     []float32 // also holds a residue of type 2, until it is dealt out
}

type channel struct {
	curve
	audible, coded bool      // it has a floor; it has a residue
	spectrum       []float32 // and then its transform
	extent         int       // the spectrum is zero from here on
	carried        []float32 // the lower half of the last block's transform
	place          int       // in a frame of the output
}

// places gives WAV's place for each channel of the layouts that Vorbis defines.
var places = [...][]int{
	3: {0, 2, 1},
	5: {0, 2, 1, 3, 4},
	6: {0, 2, 1, 4, 5, 3},
	7: {0, 2, 1, 5, 6, 4, 3},
	8: {0, 2, 1, 6, 7, 4, 5, 3},
}

func (s *synthesizer) allocate() {
	n := s.sizes[1]
	s.transforms = [2]*transform{transforms[width(s.sizes[0])](), transforms[width(n)]()}
	s.state, s.vectors = make([]channel, s.channels), make([][]float32, s.channels)
	s.classes, s.work, s.out = make([]uint8, s.channels*n), make([]pair, n/2), make([]float32, s.channels*n)
	for i := range s.state {
		c := &s.state[i]
		c.spectrum, c.carried, c.cosines, c.place = make([]float32, n), make([]float32, n/2), make([]float64, 0, maxOrder), i
		if s.channels < len(places) && places[s.channels] != nil {
			c.place = places[s.channels][i]
		}
	}
}

// decode returns the frames that a packet completes: none for the first.
func (s *synthesizer) decode(packet []byte) []float32 {
	s.bits = newBitReader(packet)
	m := s.readMode(&s.bits)
	if m == nil {
		return nil
	}
	n := s.sizes[m.long]
	s.readSpectra(&s.bits, m.mapping, n)
	var out []float32
	if s.previous >= 0 {
		out = s.out[:(s.sizes[s.previous]+n)/2*s.channels]
	}
	for i := range s.state {
		c := &s.state[i]
		if c.audible {
			m.mapping.floors[i].apply(&c.curve, c.spectrum[:c.extent], m.long)
			s.transforms[m.long].run(c.spectrum[:n], s.work)
		} else {
			clear(c.spectrum[:c.extent])
		}
		if out != nil {
			window := s.transforms[min(s.previous, m.long)].window
			overlap(out[c.place:], s.channels, c.carried[:s.sizes[s.previous]/2], c.spectrum[n/2:n], window)
		}
		copy(c.carried, c.spectrum[:n/2])
	}
	s.previous = m.long
	return out
}

func (s *synthesizer) readSpectra(r *bitReader, m *mapping, n int) {
	for i := range s.state {
		c := &s.state[i]
		c.audible = m.floors[i].read(r, &c.curve)
		c.coded, c.extent = c.audible, 0
		clear(c.spectrum[:n])
	}
	for _, coupled := range m.couplings {
		a, b := &s.state[coupled[0]], &s.state[coupled[1]]
		a.coded = a.coded || b.coded
		b.coded = a.coded
	}
	for _, sub := range m.submaps {
		s.readSubmap(r, sub, n)
	}
	for i := len(m.couplings) - 1; i >= 0; i-- {
		a, b := &s.state[m.couplings[i][0]], &s.state[m.couplings[i][1]]
		a.extent = max(a.extent, b.extent)
		b.extent = a.extent
		uncouple(a.spectrum[:a.extent], b.spectrum)
	}
}

func (s *synthesizer) readSubmap(r *bitReader, sub submap, n int) {
	vectors := s.vectors[:0]
	for _, i := range sub.channels {
		if c := &s.state[i]; c.coded {
			vectors = append(vectors, c.spectrum[:n])
		}
	}
	if len(vectors) == 0 {
		return
	}
	stride := len(sub.channels)
	if sub.residue.kind != 2 || stride == 1 {
		extent := sub.residue.read(r, vectors, s.classes)
		for _, i := range sub.channels {
			s.state[i].extent = extent
		}
		return
	}
	all := s.out[:n*stride]
	clear(all)
	extent := (sub.residue.read(r, append(vectors[:0], all), s.classes) + stride - 1) / stride
	for at, i := range sub.channels {
		s.state[i].extent = extent
		spectrum := s.state[i].spectrum[:extent]
		for j := range spectrum {
			spectrum[j], at = all[at], at+stride
		}
	}
}

// uncouple turns magnitudes and angles into two channels. One of them is the
// magnitude, and the other is nearer zero by the angle's size. The signs are as
// good as random, so masks stand in for branches.
func uncouple(magnitudes, angles []float32) {
	angles = angles[:len(magnitudes)]
	for i, m := range magnitudes {
		a := math.Float32bits(angles[i])
		step := a ^ 1<<31&^positive(math.Float32bits(m))
		up := step & positive(a)
		magnitudes[i], angles[i] = m+math.Float32frombits(step^up), m-math.Float32frombits(up)
	}
}

// positive returns all ones for the bits of a float over zero, or else none.
func positive(bits uint32) uint32 { return uint32(-int64(int32(bits)) >> 63) }

// inRange reports whether all samples are numbers, and below the limit. Blocks
// have a multiple of eight.
func inRange(samples []float32) bool {
	// The bits of floats are in the order of their sizes, so adding this to
	// those of one too large carries into the sign.
	headroom, over := 1<<31-math.Float32bits(pcm.MaxLevel), uint32(0)
	carry := func(v float32) uint32 { return math.Float32bits(v)&^(1<<31) + headroom }
	for ; len(samples) >= 8; samples = samples[8:] {
		v := (*[8]float32)(samples)
		over |= carry(v[0]) | carry(v[1]) | carry(v[2]) | carry(v[3]) | carry(v[4]) | carry(v[5]) | carry(v[6]) | carry(v[7])
	}
	return over>>31 == 0
}
