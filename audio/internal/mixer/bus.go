package mixer

import (
	"math"

	"github.com/carina-engine/carina/audio/internal/dsp"
	"github.com/carina-engine/carina/geom"
)

// Buses is how many buses there can be, the master included.
const Buses = 65

// A Bus filters its voices and children, adds echoes, and turns them up or down.
type Bus struct {
	Parent, Depth int // the master has a depth of 0
	Volume        float32
	LowPass       float32 // hertz; 0 for none

	Reverb, ReverbTime, ReverbDamping float32

	DuckedBy                            int // 0 for none
	DuckVolume, DuckAttack, DuckRelease float32
}

type busOrder struct {
	Bus
	index  int
	reverb *dsp.Reverb
}

// sane returns the bus within the ranges that its processing is stable in.
func (b Bus) sane(all []Bus) Bus {
	if all[b.Parent].Depth >= b.Depth {
		b.Parent = 0
	}
	if b.LowPass = within(b.LowPass, 22000); b.LowPass > 0 {
		b.LowPass = max(b.LowPass, 10)
	}
	b.Volume, b.Reverb, b.DuckVolume = within(b.Volume, 100), within(b.Reverb, 10), within(b.DuckVolume, 1)
	b.ReverbTime, b.ReverbDamping = max(within(b.ReverbTime, 60), 0.1), within(b.ReverbDamping, 1)
	b.DuckAttack, b.DuckRelease = max(within(b.DuckAttack, 60), 0.005), max(within(b.DuckRelease, 60), 0.005)
	return b
}

// A glider follows a setting in straight lines.
type glider struct {
	now, target float32
	left        int // frames
}

// advance moves on by n frames. While nothing sounds, it may as well jump.
func (g *glider) advance(target float32, n int, jump bool) dsp.Sweep {
	if jump {
		*g = glider{target, target, 0}
	} else if target != g.target {
		g.target, g.left = target, glideFrames
	}
	from := g.now
	if g.left <= n {
		g.now, g.left = target, 0
	} else {
		g.now += float32((target - from) * (float32(n) / float32(g.left)))
		g.left -= n
	}
	return dsp.Sweep{From: from, To: g.now}
}

// bus is the output's side of a Bus.
type bus struct {
	planes [][]float32 // zero between blocks
	fed    bool        // something has been added in this block
	awake  bool        // it was processed in the last one

	// Frames for which it is still to be processed, for a tail to die away, and
	// for which it still ducks others.
	ringing, echoing, loud int

	volume, duckVolume, wet, logCutoff, send glider
	ducked                                   float32 // from 0 to 1
	lowPass                                  [Surround]dsp.LowPass
}

const (
	inaudible = 1e-6
	// A bus ducks others while it is above -40 dB, and through gaps between words.
	duckThreshold = 0.01
	duckHold      = Rate / 10
)

// route processes n frames of a bus, and adds them to its parent.
func (o *output) route(order *busOrder, n int) {
	b := &o.buses[order.index]
	jump := !b.awake
	volume, duck := b.volume.advance(order.Volume, n, jump), o.duck(b, order, n, jump)
	b.loud, b.ringing, b.echoing = max(b.loud-n, 0), max(b.ringing-n, 0), max(b.echoing-n, 0)
	if b.awake = b.fed || b.ringing > 0 || b.echoing > 0; !b.awake {
		return
	}
	var all [Surround][]float32
	planes := all[:len(b.planes)]
	for c := range planes {
		planes[c] = b.planes[c][:n]
	}
	b.filter(planes, order.LowPass, jump)
	if send := b.send.advance(order.Reverb, n, jump); send != (dsp.Sweep{}) || b.echoing > 0 {
		order.reverb.Tune(order.ReverbTime, order.ReverbDamping)
		if order.reverb.Apply(planes, send) > inaudible || b.fed && send != (dsp.Sweep{}) {
			b.echoing = dsp.ReverbMemory
		}
	}

	gain := dsp.Sweep{From: volume.From * duck.From, To: volume.To * duck.To}
	into := o.mixed
	if order.Depth > 0 {
		parent := &o.buses[order.Parent]
		into, parent.fed = parent.planes, true
	}
	for c, plane := range planes {
		o.kernels.AddRamp(into[c][:n], plane, gain.From, gain.Slope(n))
		if order.Depth > 0 && b.loud < duckHold-blockFrames && dsp.Peak(plane)*gain.To > duckThreshold {
			b.loud = duckHold
		}
		clear(plane)
	}
	b.fed = false
}

func (o *output) duck(b *bus, order *busOrder, n int, jump bool) dsp.Sweep {
	from, seconds := b.ducked, float32(n)/Rate
	if order.DuckedBy != 0 && o.buses[order.DuckedBy].loud > 0 {
		b.ducked = min(from+seconds/order.DuckAttack, 1)
	} else {
		b.ducked = max(from-seconds/order.DuckRelease, 0)
	}
	least := b.duckVolume.advance(order.DuckVolume, n, jump)
	return dsp.Sweep{From: geom.Lerp(1, least.From, from), To: geom.Lerp(1, least.To, b.ducked)}
}

// filter fades the low-pass in and out, and moves its cutoff evenly in pitch.
func (b *bus) filter(planes [][]float32, hertz float32, jump bool) {
	n, on, logCutoff := len(planes[0]), float32(0), b.logCutoff.target
	if hertz > 0 {
		on, logCutoff = 1, float32(math.Log(float64(hertz)))
	}
	wet := b.wet.advance(on, n, jump)
	if wet == (dsp.Sweep{}) {
		return
	}
	begins := jump || wet.From == 0
	if begins {
		clear(b.lowPass[:])
	}
	cutoff := b.logCutoff.advance(logCutoff, (n+2)/3, begins) // three times as slowly as a gain
	cutoff = dsp.Sweep{From: geom.Exp(cutoff.From), To: geom.Exp(cutoff.To)}
	for c, plane := range planes {
		b.lowPass[c].Apply(plane, cutoff, wet)
		if dsp.Peak(plane) > inaudible {
			b.ringing = 2 * blockFrames
		}
	}
}
