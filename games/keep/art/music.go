package main

import (
	"bytes"
	"math"
	"slices"

	"github.com/mewkiz/flac"
	"github.com/mewkiz/flac/frame"
	"github.com/mewkiz/flac/meta"

	"github.com/carina-engine/carina/games/internal/craft"
)

// loop is a piece of music. What rings past its end comes in at its start.
type loop struct {
	beat    float64 // seconds
	samples []float64
}

func newLoop(beats int, beat float64) loop {
	return loop{beat, make([]float64, int(float64(beats)*beat*craft.Rate))}
}

// voice is an instrument's level, t seconds into a note that is held for a time.
type voice func(hertz, t, held float64) float64

func lute(hertz, t, _ float64) (sum float64) {
	for n := 1.0; n <= 6; n++ {
		sum += craft.Tone(n*hertz, t) * math.Exp(-(2+1.6*n)*t) / n
	}
	return sum * min(t/0.004, 1)
}

func swell(t, held, seconds float64) float64 { return max(0, min(t/seconds, 1, 1+(held-t)/seconds)) }

func flute(hertz, t, held float64) float64 {
	bent := t + 0.00014*min(t, 1)*craft.Tone(5, t)
	return swell(t, 0.9*held, 0.07) * (craft.Tone(hertz, bent) + 0.22*craft.Tone(2*hertz, bent) + 0.07*craft.Tone(3*hertz, bent))
}

func viol(hertz, t, held float64) float64 {
	return swell(t, held, min(held/4, 0.5)) * (reed(hertz, t) + reed(1.004*hertz, t))
}

func drum(hertz, t, _ float64) float64 {
	return min(t/0.002, 1) * craft.Tone(hertz, t+0.03*(1-math.Exp(-30*t))) * math.Exp(-9*t)
}

// play adds a note, given in semitones from the D above middle C.
func (l loop) play(v voice, note int, at, beats, volume float64) {
	const ringing = 1.5 // seconds
	hertz, held, first := 293.66*math.Exp2(float64(note)/12), beats*l.beat, int(at*l.beat*craft.Rate)
	for i := range int((held + ringing) * craft.Rate) {
		l.samples[(first+i)%len(l.samples)] += volume * v(hertz, float64(i)/craft.Rate, held)
	}
}

// tune plays pairs of a note and its beats.
func (l loop) tune(v voice, volume float64, notes ...int) {
	for at := 0; len(notes) > 0; at, notes = at+notes[1], notes[2:] {
		l.play(v, notes[0], float64(at), float64(notes[1]), volume)
	}
}

// dusk is a slow air in D minor, in six-eight time.
func dusk() ([]byte, error) {
	chords := [][2]int{{0, 3}, {-2, 4}, {-4, 4}, {-5, 3}, {0, 3}, {3, 4}, {-2, 4}, {0, 3}, {-4, 4}, {3, 4}, {-2, 4}, {-5, 3}, {-4, 4}, {-7, 3}, {-5, 4}, {0, 3}} // root and third
	l := newLoop(6*len(chords), 0.36)
	for bar, c := range chords {
		l.play(viol, c[0]-12, float64(6*bar), 6, 0.05)
		for i, step := range []int{0, 7, 12, 12 + c[1], 12, 7} {
			l.play(lute, c[0]+step-12, float64(6*bar+i), 1, 0.11)
		}
	}
	l.tune(flute, 0.1,
		7, 3, 12, 2, 14, 1, 14, 2, 12, 1, 10, 3, 12, 3, 8, 2, 10, 1, 7, 6,
		7, 2, 12, 1, 15, 2, 14, 1, 15, 3, 19, 3, 17, 2, 15, 1, 14, 2, 10, 1, 12, 6,
		15, 3, 20, 2, 19, 1, 19, 4, 15, 2, 17, 3, 14, 2, 17, 1, 14, 4, 10, 2,
		12, 2, 15, 1, 12, 2, 8, 1, 8, 3, 12, 3, 11, 3, 14, 2, 11, 1, 12, 6)
	return l.encode()
}

// march is the warden's music.
func march() ([]byte, error) {
	roots := []int{0, 0, -4, -2, 0, 0, 1, -5}
	l := newLoop(8*len(roots), 0.2)
	for bar, root := range roots {
		for i, step := range []int{0, 0, 7, 0, 0, 12, 7, 0} {
			at := float64(8*bar + i)
			l.play(lute, root+step-12, at, 1, 0.14)
			l.play(drum, -24, at, 1, []float64{0.36, 0, 0.08, 0.26, 0, 0.08, 0.26, 0.12}[i])
		}
	}
	l.tune(viol, 0.11, 0, 6, 3, 2, 7, 8, 8, 6, 7, 2, 5, 8, 0, 6, 3, 2, 7, 4, 12, 4, 13, 6, 8, 2, 7, 4, 11, 4)
	return l.encode()
}

// encode gives the piece a hall's echoes, and returns it as FLAC.
func (l loop) encode() ([]byte, error) {
	const block, bits = 4096, 12
	samples := make([]int32, len(l.samples))
	for i, level := range l.samples {
		for n, delay := range []float64{0.071, 0.113, 0.197, 0.293, 0.431, 0.617} {
			level += 0.3 / (1 + 0.5*float64(n)) * l.samples[(i+len(samples)-int(delay*craft.Rate))%len(samples)]
		}
		samples[i] = int32(math.Round(math.Tanh(1.4*level) * (1<<(bits-1) - 1)))
	}
	var out bytes.Buffer
	encoder, err := flac.NewEncoder(&out, &meta.StreamInfo{
		BlockSizeMin: block, BlockSizeMax: block, SampleRate: craft.Rate, NChannels: 1, BitsPerSample: bits, NSamples: uint64(len(samples)),
	})
	if err != nil {
		return nil, err
	}
	for part := range slices.Chunk(samples, block) {
		err := encoder.WriteFrame(&frame.Frame{
			Header:    frame.Header{HasFixedBlockSize: true, BlockSize: uint16(len(part)), SampleRate: craft.Rate, Channels: frame.ChannelsMono, BitsPerSample: bits},
			Subframes: []*frame.Subframe{{SubHeader: frame.SubHeader{Pred: frame.PredVerbatim}, Samples: part, NSamples: len(part)}},
		})
		if err != nil {
			return nil, err
		}
	}
	err = encoder.Close()
	return out.Bytes(), err
}
