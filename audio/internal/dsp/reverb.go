package dsp

import (
	"math"

	"github.com/carina-engine/carina/geom"
)

const (
	lines      = 8
	lineFrames = 4096
	// ReverbMemory is the most frames for which a Reverb can hide a sound.
	ReverbMemory = 2 * lineFrames
)

// The delays are primes, so that their echoes seldom coincide.
var (
	lineDelays     = [lines]uint{1021, 1277, 1499, 1747, 2003, 2311, 2617, 2953}
	diffuserDelays = [...]uint{149, 211, 347, 463}
)

// A Reverb is a feedback delay network: eight delay lines, mixed into one
// another without loss by a Hadamard matrix, behind four all-pass filters that
// smear each attack. Its zero value is ready.
type Reverb struct {
	lines     [lineFrames][lines]float32
	diffusers [512][len(diffuserDelays)]float32
	damped    [lines]float32
	at        uint

	seconds, damping float32
	now, target      tuning
}

type tuning struct {
	input        float32
	keep, follow [lines]float32 // each line's gain, and the pace of its one-pole low-pass
}

// Tune sets the seconds in which the tail falls by 60 dB. At 5 kHz it takes as
// long with a damping of 0, and a tenth of that with 1.
func (r *Reverb) Tune(seconds, damping float32) {
	if seconds == r.seconds && damping == r.damping {
		return
	}
	cos := math.Cos(2 * math.Pi * 5000 / Rate)
	var power float32
	for i, delay := range lineDelays {
		decay := -3 * math.Ln10 * float32(delay) / Rate
		keep := geom.Exp(decay / seconds)
		r.target.keep[i], r.target.follow[i] = keep, 1
		power += keep * keep
		// A pole at p passes (1-p)² / (1 - 2p cos + p²) of the power.
		if high := float64(max(geom.Exp(2*decay/seconds*(1/(1-0.9*damping)-1)), 0.03)); high < 0.9999 {
			b := (1 - high*cos) / (1 - high)
			r.target.follow[i] = float32(1 - b + math.Sqrt(b*b-1))
		}
	}
	// So that the echoes of an impulse have that impulse's energy.
	r.target.input = geom.Sqrt(1 - power/lines)
	if r.seconds == 0 {
		r.now = r.target
	}
	r.seconds, r.damping = seconds, damping
}

// Apply adds echoes to two or six channels, and returns their peak. send is the
// gain of what goes in, so turning it down lets the tail ring out.
func (r *Reverb) Apply(channels [][]float32, send Sweep) (peak float32) {
	left, right := channels[0], channels[1]
	gain, slope, t := send.From, send.Slope(len(left)), &r.now
	for i := range left {
		if r.at%8 == 0 {
			t.approach(&r.target)
		}
		in := left[i] + right[i]
		if len(channels) == MostChannels {
			in += channels[2][i] + channels[4][i] + channels[5][i]
		}
		in = in*(math.Sqrt2/2)*gain*t.input + floor
		for d, delay := range &diffuserDelays {
			const feedback = 0.6
			old := r.diffusers[(r.at-delay)%uint(len(r.diffusers))][d]
			in += feedback * old
			r.diffusers[r.at%uint(len(r.diffusers))][d], in = in, old-feedback*in
		}
		var out, v [lines]float32
		for l, delay := range &lineDelays {
			out[l] = r.lines[(r.at-delay)%lineFrames][l]
			r.damped[l] += t.follow[l] * (out[l] - r.damped[l])
			v[l] = r.damped[l] * t.keep[l] * (math.Sqrt2 / 4)
		}
		a, b, c, d := hadamard(v[0]+v[4], v[1]+v[5], v[2]+v[6], v[3]+v[7])
		e, f, g, h := hadamard(v[0]-v[4], v[1]-v[5], v[2]-v[6], v[3]-v[7])
		next := &r.lines[r.at%lineFrames]
		next[0], next[1], next[2], next[3], next[4], next[5], next[6], next[7] = a+in, b-in, c+in, d+in, e-in, f+in, g-in, h-in

		// Orthogonal sums of the lines give each speaker echoes of its own.
		a, b, c, d = hadamard(out[0]+out[5], out[1]-out[6], out[2]+out[7], out[3]-out[4])
		scale := float32(0.25)
		if len(channels) == MostChannels {
			scale = math.Sqrt2 / 8
			channels[4][i] += c * scale
			channels[5][i] += d * scale
		}
		left[i] += a * scale
		right[i] += b * scale
		if a > peak {
			peak = a
		}
		gain += slope
		r.at++
	}
	return peak
}

func (t *tuning) approach(to *tuning) {
	const pace = 0.01
	t.input += pace * (to.input - t.input)
	for l := range lines {
		t.keep[l] += pace * (to.keep[l] - t.keep[l])
		t.follow[l] += pace * (to.follow[l] - t.follow[l])
	}
}

func hadamard(a, b, c, d float32) (_, _, _, _ float32) {
	a, b, c, d = a+c, b+d, a-c, b-d
	return a + b, a - b, c + d, c - d
}
