package mixer

import (
	"math"

	"github.com/carina-engine/carina/audio/internal/dsp"
)

// No gain ever jumps: it takes one of these numbers of frames to change.
const (
	edgeFrames  = Rate / 500 // at either end of a clip; short enough to keep a drum's attack
	glideFrames = Rate / 60  // a change a frame, or a stop, joins the next without a step
)

// A change of speed is spread over some short runs, since at once it would put a
// kink in the wave. One of under a hundredth, as Doppler's are, is not worth that.
const bendRun, bendFrames = 2 * dsp.Lanes, 256

type phase uint8

const (
	waiting  phase = iota // silent and standing still, until there is enough to play
	sounding              // following its order's gains
	stalling              // fading out, since its stream is late
	ending                // fading out for good
)

// A voice is the output's side of a slot.
type voice struct {
	*casting
	serial uint64
	over   bool
	phase  phase

	frame, end int64 // in the clip with its loop unrolled, or for a stream in its feed
	part       uint32
	step, aim  uint64 // aim is the step that was ordered
	bend       int    // frames until step reaches aim
	filter     *dsp.Filter

	wanted, gain, target Gains
	slope                Gains // the change of gain in each frame
	ramp                 int   // frames until gain reaches target
}

// follow takes over what the game has asked for.
func (v *voice) follow(o *order, out *output) {
	if c := o.casting; v.serial != o.serial {
		*v = voice{casting: c, serial: o.serial, frame: c.start, part: c.part, end: c.Clip.info.Frames}
		if c.feed != nil {
			v.frame, v.end = 0, v.end-c.start
		}
	}
	if v.phase == ending {
		return
	}
	if v.aim != o.step {
		if v.aim = o.step; v.phase == sounding && max(v.aim, v.step)-min(v.aim, v.step) > v.step/100 {
			v.bend = bendFrames
		} else {
			v.bend = 0
			v.setStep(out, v.aim)
		}
	}
	switch {
	case o.stopped && v.phase == stalling:
		v.phase = ending
	case o.stopped:
		v.fadeOut(ending, glideFrames)
	case v.wanted != o.gains:
		if v.wanted = o.gains; v.phase == sounding {
			v.glide(&v.wanted, glideFrames)
		}
	}
}

func (v *voice) setStep(out *output, step uint64) {
	bank := out.fine
	if v.Spatial {
		bank = out.quick
	}
	v.step, v.filter = step, bank.Pick(step)
}

// run returns how many of n frames have the same step, and sets that.
func (v *voice) run(out *output, n int) int {
	if v.bend == 0 {
		return n
	}
	if v.bend%bendRun == 0 {
		v.setStep(out, uint64(int64(v.step)+(int64(v.aim)-int64(v.step))/int64(v.bend/bendRun)))
	}
	return min(n, (v.bend-1)%bendRun+1)
}

func (v *voice) glide(to *Gains, frames int) {
	v.target, v.ramp = *to, frames
	each := 1 / float32(frames)
	for c := range to {
		v.slope[c] = (to[c] - v.gain[c]) * each
	}
}

func (v *voice) fadeOut(as phase, frames int) {
	v.phase = as
	v.glide(&Gains{}, frames)
}

// framesUntil counts the frames of output that lie before a frame of the clip.
func (v *voice) framesUntil(frame int64) int {
	if frame <= v.frame {
		return 0
	}
	distance := uint64(min(frame-v.frame, 1<<30))<<fractionBits - uint64(v.part)
	return int(min((distance+v.step-1)/v.step, math.MaxInt32))
}

// supply returns how many frames of output the voice has the samples for.
func (v *voice) supply() int {
	f := v.feed
	if f == nil {
		return math.MaxInt32
	}
	for {
		ready := v.framesUntil(f.written.Load() - dsp.MostTaps)
		if f.quit != nil || ready > 2*glideFrames || !f.fill() {
			return ready
		}
	}
}

// limit returns how many of n frames pass before anything happens other than a
// straight change of gain. It begins the fades that are due.
func (v *voice) limit(n int) (_ int, over bool) {
	if v.phase == ending && v.gain == (Gains{}) {
		return 0, true
	}
	supply := v.supply()
	if v.phase == waiting {
		if supply <= 2*glideFrames {
			return 0, false
		}
		frames := edgeFrames
		if v.Midway {
			frames = glideFrames
		}
		v.phase = sounding
		v.glide(&v.wanted, frames)
	}
	// A clip that was cut off at a peak must not click, nor a stream that is late.
	left, then := math.MaxInt32, ending
	if !v.Loop {
		left = v.framesUntil(v.end)
	}
	if supply < left {
		left = supply
		if v.phase != ending {
			then = stalling
		}
	}
	switch {
	case left == 0:
		v.phase, v.gain, v.slope, v.ramp = waiting, Gains{}, Gains{}, 0
		return 0, then == ending
	case left > edgeFrames:
		n = min(n, left-edgeFrames)
	case v.phase == sounding || v.ramp > left:
		v.fadeOut(then, left)
	}
	if v.ramp > 0 {
		n = min(n, v.ramp)
	}
	if v.step > 64*oneFrame {
		n = min(n, dsp.Lanes) // so that the window holds it
	}
	return n, false
}

// play adds n frames to the voice's bus, and reports whether it is over.
func (v *voice) play(out *output, frames int) (over bool) {
	for at := 0; at < frames; {
		n, over := v.limit(v.run(out, frames-at))
		if n == 0 {
			return over
		}
		if v.ramp > 0 || v.gain != (Gains{}) {
			v.add(out, at, n)
		}
		at, v.bend = at+n, max(v.bend-n, 0)
		moved := uint64(v.part) + uint64(n)*v.step
		v.frame, v.part = v.frame+int64(moved>>fractionBits), uint32(moved)
		if v.ramp == 0 {
			continue
		}
		if v.ramp -= n; v.ramp > 0 {
			continue
		}
		switch v.gain, v.slope = v.target, (Gains{}); v.phase {
		case ending:
			return true
		case stalling:
			v.phase = waiting
		case waiting, sounding:
		}
	}
	return false
}

func (v *voice) add(out *output, at, n int) {
	b := &out.buses[v.Bus]
	b.fed = true
	sources := len(v.planes)
	if v.feed != nil {
		sources = len(v.feed.ring)
	}
	var samples []float32
	for c, plane := range b.planes {
		if c < sources {
			samples = v.resample(out, c, n)
		} else if sources > 1 {
			break
		}
		if gain, slope := v.gain[c], v.slope[c]; gain != 0 || slope != 0 {
			out.kernels.AddRamp(plane[at:at+n], samples, gain, slope)
			v.gain[c] += float32(slope * float32(n))
		}
	}
}

// resample returns the next n frames of one channel.
func (v *voice) resample(out *output, channel, n int) []float32 {
	if v.step == oneFrame && v.part == 0 {
		return v.window(out, channel, v.frame, n, n)
	}
	f, whole := v.filter, (n+dsp.Lanes-1)&^(dsp.Lanes-1)
	window := v.window(out, channel, v.frame-int64(f.Lead()), f.Span(v.part, v.step, n), f.Span(v.part, v.step, whole))
	out.kernels.Resample(out.resampled[:whole], window, f, v.part, v.step)
	return out.resampled[:n]
}

// window returns size frames of a channel, of which only the first needed must
// be right. Beyond its end a clip repeats or is silent.
func (v *voice) window(out *output, channel int, from int64, needed, size int) []float32 {
	if v.feed != nil {
		v.feed.read(out.window[:needed], channel, from)
		return out.window[:size]
	}
	plane, info := v.planes[channel], &v.Clip.info
	end := info.Frames
	if v.Loop {
		from, end = v.Clip.wrap(from), info.LoopEnd
	}
	if from >= 0 && from+int64(size) <= end {
		return plane[from:][:size]
	}
	for dst := out.window[:needed]; len(dst) > 0; {
		n := len(dst)
		switch {
		case from < 0:
			n = lead(dst, plane, from)
		case from < end:
			n = copy(dst, plane[from:end])
		case v.Loop:
			n, from = 0, info.LoopStart
		default:
			clear(dst)
		}
		dst, from = dst[n:], from+int64(n)
	}
	return out.window[:size]
}

// lead fills in the frames from a negative one up to the first, and returns how
// many. They repeat that, since a step would make the filter ring.
func lead(dst, plane []float32, from int64) int {
	n := min(int(-from), len(dst))
	for i := range n {
		dst[i] = plane[0]
	}
	return n
}
