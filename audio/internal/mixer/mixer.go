// Package mixer adds up sounds, through buses, into one stream.
//
// Two goroutines use a [Mixer]: the game's, which starts, steers and stops
// voices, and the output's, which calls [Mixer.Mix]. The game publishes a whole
// plan at a time through a triple buffer. There is no lock to wait for and no
// queue to overflow, so either side may stall for any time.
package mixer

import (
	"slices"
	"sync/atomic"

	"github.com/carina-engine/carina/audio/internal/dsp"
)

const (
	// Rate is the number of frames a second that a Mixer puts out.
	Rate = dsp.Rate
	// Delay is how many frames the output lags, for the limiter's sake.
	Delay = dsp.LookAhead
	// Slots is how many voices can play or fade out at once.
	Slots = 2048
)

// The numbers of channels that a Mixer can have.
const (
	Stereo   = 2
	Surround = dsp.MostChannels
)

// The channels, in WAV's order.
const (
	FrontLeft = iota
	FrontRight
	Centre
	Subwoofer
	BackLeft
	BackRight
)

// A position counts frames of a clip, with this many bits of fraction. Whole
// numbers neither drift nor depend on how the output is cut into buffers.
const (
	fractionBits = 32
	oneFrame     = 1 << fractionBits
)

// Gains holds a factor for each channel of the output.
type Gains [Surround]float32

// A Cue is what stays the same while a voice plays.
type Cue struct {
	Clip *Clip
	From float64 // seconds
	Bus  int
	Loop bool
	// Spatial folds the clip to mono, and resamples it with a quick filter. A
	// voice that is not feeds each channel from its own, and mono feeds the front pair.
	Spatial bool
	Midway  bool // it fades in as slowly as it would out
}

// A Voice names one playing of a clip. The zero Voice, and one whose clip has
// ended, can be steered to no effect.
type Voice struct {
	slot   int
	serial uint64
}

// An order is what the game wants of a slot.
type order struct {
	serial  uint64 // 0 if the slot is free
	casting *casting
	gains   Gains
	step    uint64 // the change of position in each frame of output
	stopped bool
}

// A casting is written by the game only while its slot is free.
type casting struct {
	Cue
	start  int64 // a frame
	part   uint32
	planes [][]float32 // nil for a stream
	feed   *feed

	ended  atomic.Uint64 // the serial that the output has finished with
	played atomic.Int64  // frames of the clip since start, as of the last Mix
}

type plan struct {
	orders []order
	buses  []busOrder // children before parents
}

// A Mixer plays voices. All its methods but Mix are the game's.
type Mixer struct {
	channels int
	realTime bool
	castings [Slots]casting

	plans  [3]plan
	middle atomic.Uint32 // the plan that neither side holds, and whether it is fresh

	// The game's own.
	back     uint32
	orders   []order
	attended [Slots]bool // started or steered since the last Commit
	serial   uint64      // of the latest voice
	next     int         // no slot before it is free
	reverbs  [Buses]*dsp.Reverb

	output
}

const fresh = 4

// New returns a mixer with Stereo or Surround channels. One in real time decodes
// streams on other goroutines. Any other does that in Mix, which must then be
// called on the game's, and gives the same samples every time.
func New(channels int, realTime bool, k dsp.Kernels) *Mixer {
	m := &Mixer{channels: channels, realTime: realTime, back: 1}
	m.middle.Store(2)
	m.open(channels, k)
	return m
}

// Channels returns the number of channels.
func (m *Mixer) Channels() int { return m.channels }

// Start readies a silent voice, to be steered before the next Commit. It
// returns the zero Voice if all slots are busy.
func (m *Mixer) Start(cue Cue) Voice {
	for m.next < len(m.orders) && m.orders[m.next].serial != 0 {
		m.next++
	}
	if m.next == Slots {
		return Voice{}
	} else if m.next == len(m.orders) {
		m.orders = append(m.orders, order{})
	}
	clip, c := cue.Clip, &m.castings[m.next]
	c.Cue, c.start, c.part = cue, 0, 0
	c.Loop = c.Loop && clip.info.Frames > 0
	if from := min(cue.From*float64(clip.info.Rate), float64(clip.info.Frames)) + 1e-6; from > 1e-3 {
		c.start = int64(from)
		if part := from - float64(c.start); part > 1e-3 { // a whole frame needs no resampling
			c.part = uint32(part * oneFrame)
		}
	}
	if c.Loop {
		c.start = clip.wrap(c.start)
	}
	channels := min(clip.natural, m.channels)
	if cue.Spatial {
		channels = 1
	}
	if clip.open != nil {
		c.feed = newFeed(clip, channels, c.start, c.Loop, m.realTime)
	} else {
		c.planes = clip.folded(channels)
	}
	c.played.Store(0)
	m.serial++
	m.orders[m.next] = order{serial: m.serial, casting: c, step: oneFrame}
	return Voice{m.next, m.serial}
}

// Playing reports whether v has yet to end or fade out, as of the last Commit.
func (m *Mixer) Playing(v Voice) bool {
	return v.serial != 0 && v.slot < len(m.orders) && m.orders[v.slot].serial == v.serial
}

// Busy returns how many voices play or fade out.
func (m *Mixer) Busy() (n int) {
	for i := range m.orders {
		if m.orders[i].serial != 0 {
			n++
		}
	}
	return n
}

// Steer gives a voice gains to glide to, and a speed, where 1 is the clip's own.
// A voice that is not steered before each Commit fades out, so none plays on
// for ever, however its owner went away.
func (m *Mixer) Steer(v Voice, gains *Gains, speed float32) {
	if !m.Playing(v) {
		return
	}
	const loudest, fastest = 1 << 10, 1 << 8
	o := &m.orders[v.slot]
	for c := range m.channels {
		o.gains[c] = within(gains[c], loudest)
	}
	c := o.casting
	if !c.Spatial && c.Clip.natural == 1 {
		clear(o.gains[Stereo:])
	}
	o.step = max(1, uint64(int64(float64(within(speed, fastest))*float64(c.Clip.info.Rate)/Rate*oneFrame)))
	if c.feed != nil {
		o.step = min(o.step, fastestFeed)
	}
	m.attended[v.slot] = true
}

// within clamps v to limit, and gives 0 for NaN and for what nobody can hear,
// which keeps slow subnormal numbers out of the mix.
func within(v, limit float32) float32 {
	switch {
	case v > limit:
		return limit
	case v > 1e-6:
		return v
	}
	return 0
}

// Played returns the seconds that a playing voice of a stream has mixed, counted
// from the clip's beginning and without regard to loops.
func (m *Mixer) Played(v Voice) float64 {
	c := &m.castings[v.slot]
	return float64(c.start+c.played.Load()) / float64(c.Clip.info.Rate)
}

// Err returns why a voice's stream has fallen silent, if it has.
func (m *Mixer) Err(v Voice) error {
	if f := m.castings[v.slot].feed; f != nil && m.Playing(v) {
		if err := f.err.Load(); err != nil {
			return *err
		}
	}
	return nil
}

// Commit hands the output the buses, of which the first is the master, and all
// that was done to voices since the last call, to take effect at one sample.
func (m *Mixer) Commit(buses []Bus) {
	used := 0
	for i := range m.orders {
		switch o := &m.orders[i]; {
		case o.serial == 0:
		case o.casting.ended.Load() == o.serial:
			o.casting.release()
			*o, m.next = order{}, min(m.next, i)
		default:
			o.stopped, used = o.stopped || !m.attended[i], i+1
		}
	}
	clear(m.attended[:len(m.orders)])
	m.orders, m.next = m.orders[:used], min(m.next, used)

	p := &m.plans[m.back]
	p.orders, p.buses = append(p.orders[:0], m.orders...), p.buses[:0]
	for i, b := range buses {
		if b.Reverb > 0 && m.reverbs[i] == nil {
			m.reverbs[i] = new(dsp.Reverb)
		}
		p.buses = append(p.buses, busOrder{b.sane(buses), i, m.reverbs[i]})
	}
	slices.SortStableFunc(p.buses, func(a, b busOrder) int { return b.Depth - a.Depth })
	m.back = m.middle.Swap(m.back|fresh) &^ fresh
}

func (c *casting) release() {
	if c.feed != nil {
		c.feed.close()
	}
	c.Clip, c.planes, c.feed = nil, nil, nil
}

// Close ends the decoding of streams. Only Mix may be called afterwards.
func (m *Mixer) Close() {
	for _, o := range m.orders {
		if o.serial != 0 && o.casting.feed != nil {
			o.casting.feed.close()
		}
	}
	m.orders = nil
}
