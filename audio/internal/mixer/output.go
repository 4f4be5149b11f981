package mixer

import "github.com/carina-engine/carina/audio/internal/dsp"

const (
	blockFrames = 400 // the most that are mixed at once
	// windowFrames holds a filter's taps for a run of Lanes frames at any step.
	windowFrames = 1 << 16
)

// output is the part of a Mixer that only Mix uses.
type output struct {
	kernels     dsp.Kernels
	quick, fine dsp.Bank
	front       uint32
	voices      [Slots]voice
	buses       [Buses]bus
	limiter     dsp.Limiter
	mixed       [][]float32 // the master's output
	window      [windowFrames]float32
	resampled   [blockFrames]float32
}

func (o *output) open(channels int, k dsp.Kernels) {
	o.kernels, o.mixed = k, newPlanes(channels, blockFrames)
	o.quick, o.fine = dsp.Banks()
	for i := range o.buses {
		o.buses[i].planes = newPlanes(channels, blockFrames)
	}
}

// Mix fills out with the next frames, their channels in turn, within full scale.
func (m *Mixer) Mix(out []float32) {
	if m.middle.Load()&fresh != 0 {
		m.front = m.middle.Swap(m.front) &^ fresh
	}
	p := &m.plans[m.front]
	for len(out) >= m.channels {
		n := min(len(out)/m.channels, blockFrames)
		for i := range p.orders {
			o, v := &p.orders[i], &m.voices[i]
			if o.serial == 0 || v.serial == o.serial && v.over {
				continue
			}
			v.follow(o, &m.output)
			if v.over = v.play(&m.output, n); v.over {
				o.casting.ended.Store(o.serial)
			} else if v.feed != nil {
				v.feed.consumed.Store(v.frame - dsp.MostTaps)
				o.casting.played.Store(v.frame)
			}
		}
		for _, plane := range m.mixed {
			clear(plane[:n])
		}
		for i := range p.buses {
			m.route(&p.buses[i], n)
		}
		m.limiter.Apply(out[:n*m.channels], m.mixed)
		out = out[n*m.channels:]
	}
	clear(out)
}
