package mixer

import (
	"errors"
	"io"
	"math"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/audio/internal/dsp"
	"github.com/carina-engine/carina/internal/format/sound"
)

// cosine starts at a peak, which is the hardest start to make without a click.
func cosine(hz float64, rate, frames int) []float32 {
	samples := make([]float32, frames)
	for i := range samples {
		samples[i] = float32(0.5 * math.Cos(2*math.Pi*hz*float64(i)/float64(rate)))
	}
	return samples
}

func mono(rate int, samples []float32) *Clip {
	c, _ := NewClip(sound.Info{Rate: rate, Channels: 1}, samples)
	return c
}

// tape is a stream that is late from frame stall on, until gate is closed.
type tape struct {
	info      sound.Info
	samples   []float32
	at, stall int
	gate      chan struct{}
	fault     error
	closed    atomic.Bool
}

func (s *tape) Info() sound.Info { return s.info }

func (s *tape) SeekFrame(frame int64) error { s.at = int(frame); return nil }

func (s *tape) Close() error { s.closed.Store(true); return nil }

func (s *tape) Read(dst []float32) (int, error) {
	if s.gate != nil && s.at >= s.stall {
		if <-s.gate; s.fault != nil {
			return 0, s.fault
		}
	}
	n := copy(dst, s.samples[s.at*s.info.Channels:]) / s.info.Channels
	if s.at += n; n == 0 {
		return 0, io.EOF
	}
	return n, nil
}

func (s *tape) clip() *Clip {
	c, _ := Stream(s.info, func() (sound.Stream, error) { return s, nil })
	return c
}

// A rig is a mixer with one voice.
type rig struct {
	*Mixer
	voice Voice
	gains Gains
	speed float32
}

var master = []Bus{{Volume: 1}}

func start(channels int, realTime bool, cue Cue) *rig {
	m := New(channels, realTime, dsp.Select(true))
	return &rig{m, m.Start(cue), Gains{1, 1, 1, 1, 1, 1}, 1}
}

func (r *rig) mix(frames int) []float32 {
	r.Steer(r.voice, &r.gains, r.speed)
	r.Commit(master)
	out := make([]float32, r.channels*frames)
	r.Mix(out)
	return out
}

func steepest(stereo []float32) (step float64) {
	for i := 2; i < len(stereo); i++ {
		step = max(step, math.Abs(float64(stereo[i]-stereo[i-2])))
	}
	return step
}

// The own steepest step of a cosine of 100 Hz, plus that of the shortest fade.
const smooth = 0.5 * (2*math.Pi*100/Rate + 1.0/edgeFrames)

func TestALoopMatchesItsToneAtAnyRate(t *testing.T) {
	for _, c := range []struct {
		rate  int
		speed float32
	}{{48000, 1}, {44100, 1}, {22050, 1}, {96000, 1}, {192000, 1}, {44100, 1.5}, {44100, 0.25}} {
		for _, spatial := range []bool{false, true} {
			// The clip is 50 whole waves, so the output crosses its seam many times.
			r := start(Stereo, false, Cue{Clip: mono(c.rate, cosine(500, c.rate, c.rate/10)), Loop: true, Spatial: spatial})
			r.gains[1], r.speed = 0.5, c.speed
			out := r.mix(Rate / 2)[2*Delay:]
			for i := edgeFrames; i < len(out)/2; i++ {
				want := 0.5 * math.Cos(2*math.Pi*500*float64(c.speed)*float64(i)/Rate)
				// Linear interpolation would be off by 1.3e-3 at 22,050 Hz.
				if math.Abs(float64(out[2*i])-want) > 5e-5 || math.Abs(float64(out[2*i+1])-want/2) > 5e-5 {
					t.Fatalf("%+v, spatial %v: frame %d is %v, want %.5f and half of it", c, spatial, i, out[2*i:2*i+2], want)
				}
			}
		}
	}
}

func TestNoClicks(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := start(Stereo, false, Cue{
			Clip: mono(44100, cosine(100, 44100, 441*rapid.IntRange(1, 8).Draw(t, "waves"))),
			From: rapid.Float64Range(0, 0.005).Draw(t, "from"), Loop: rapid.Bool().Draw(t, "loop"), Spatial: true,
		})
		out := []float32{0, 0}
		for range rapid.IntRange(0, 10).Draw(t, "changes") {
			out = append(out, r.mix(rapid.SampledFrom([]int{1, 50, 240, 480, 800}).Draw(t, "frames"))...)
			r.gains = Gains{float32(rapid.IntRange(0, 1).Draw(t, "left")), rapid.Float32Range(0, 1).Draw(t, "right")}
		}
		r.voice = Voice{}
		out = append(out, r.mix(glideFrames+Delay+1)...)
		if r.Commit(master); r.Busy() != 0 || out[len(out)-1] != 0 || steepest(out) > smooth {
			t.Fatalf("%d voices are left, and the steepest step is %v", r.Busy(), steepest(out))
		}
	})
}

func TestNeitherBuffersNorStreamingChangeTheSound(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		info := sound.Info{Rate: rapid.IntRange(1, 96000).Draw(t, "rate"), Channels: rapid.IntRange(1, 8).Draw(t, "channels")}
		samples := cosine(0.013, 1, info.Channels*rapid.IntRange(0, 3000).Draw(t, "frames"))
		info.Frames = int64(len(samples) / info.Channels)
		info.LoopStart, info.LoopEnd = rapid.Int64Range(0, 3000).Draw(t, "start"), rapid.Int64Range(0, 3000).Draw(t, "end")
		clip, _ := NewClip(info, samples)
		cue := Cue{Clip: clip, Loop: rapid.Bool().Draw(t, "loop"), Spatial: rapid.Bool().Draw(t, "spatial")}
		channels, speed := rapid.SampledFrom([]int{Stereo, Surround}).Draw(t, "output"), rapid.Float32Range(0, 2000).Draw(t, "speed")
		other := cue
		if rapid.Bool().Draw(t, "streamed") {
			other.Clip, speed = (&tape{info: info, samples: samples}).clip(), min(speed, 7)
		} else {
			cue.From = rapid.Float64Range(-1, 1).Draw(t, "from")
			other.From = cue.From
		}
		whole, cut := start(channels, false, cue), start(channels, false, other)
		whole.speed, cut.speed, whole.gains, cut.gains = speed, speed, Gains{0.2, 0.1, 0.3}, Gains{0.2, 0.1, 0.3}
		var got []float32
		for _, n := range rapid.SliceOfN(rapid.IntRange(0, 300), 0, 12).Draw(t, "sizes") {
			got = append(got, cut.mix(n)...)
		}
		for i, want := range whole.mix(len(got) / channels) {
			if !(math.Abs(float64(got[i]-want)) < 1e-5) {
				t.Fatalf("sample %d is %g, but %g in one buffer", i, got[i], want)
			}
		}
	})
}

func TestALoopRepeatsThePartThatItsFileNames(t *testing.T) {
	info := sound.Info{Rate: Rate, Channels: 1, Frames: 5000, LoopStart: 1000, LoopEnd: 4000}
	samples := make([]float32, info.Frames)
	for i := range samples {
		samples[i] = float32(i) / 8192
	}
	held, _ := NewClip(info, samples)
	for _, clip := range []*Clip{held, (&tape{info: info, samples: samples}).clip()} {
		out := start(Stereo, false, Cue{Clip: clip, Loop: true}).mix(2 * ringFrames)[2*Delay:]
		for i := edgeFrames; i < len(out)/2; i++ {
			if want := samples[min(i, 1000+(i+2000)%3000)]; out[2*i] != want {
				t.Fatalf("frame %d is %v, want %v", i, out[2*i], want)
			}
		}
	}
}

func TestChannels(t *testing.T) {
	const h = math.Sqrt2 / 2
	for _, c := range []struct {
		frame, want []float32
		spatial     bool
	}{
		{[]float32{0.5, -0.25}, []float32{0.5, -0.25}, false},
		{[]float32{0.5, -0.25}, []float32{0.125, 0.125}, true},
		{[]float32{0.1, 0.2, 0.3, 0.9, 0.4, 0.5}, []float32{0.1 + h*0.7, 0.2 + h*0.8}, false},
		{[]float32{0.1, 0.2, 0.3, 0.9, 0.4, 0.5}, []float32{0.1, 0.2, 0.3, 0.9, 0.4, 0.5}, false},
		{[]float32{0.1, 0.2, 0.3, 0.4}, []float32{0.1, 0.2, 0, 0, 0.3, 0.4}, false},
		{[]float32{0.5}, []float32{0.5, 0.5, 0, 0, 0, 0}, false},
		{[]float32{3, -1.5}, []float32{1, -0.5}, false},
		{[]float32{float32(math.NaN()), 1e-40}, []float32{0, 0}, false},
	} {
		clip, _ := NewClip(sound.Info{Rate: 44100, Channels: len(c.frame)}, slices.Repeat(c.frame, 1000))
		got := start(len(c.want), false, Cue{Clip: clip, Spatial: c.spatial}).mix(500)[499*len(c.want):]
		if !slices.EqualFunc(got, c.want, func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-4 }) {
			t.Errorf("%+v: got %v", c, got)
		}
	}
	if _, err := NewClip(sound.Info{Rate: 44100, Channels: 9}, nil); err == nil {
		t.Error("nine channels without speakers were accepted")
	}
}

func TestSlotsAreLimitedAndReused(t *testing.T) {
	cue := Cue{Clip: mono(Rate, cosine(100, Rate, 480))}
	r := start(Stereo, false, cue)
	for range Slots - 1 {
		r.Start(cue)
	}
	if r.Start(cue) != (Voice{}) {
		t.Error("got a voice beyond the limit")
	}
	r.mix(481)
	r.mix(0)
	if second := r.Start(cue); r.Playing(r.voice) || !r.Playing(second) || second.slot != r.voice.slot {
		t.Error("an old Voice reached its slot's new one")
	}
}

func await(t *testing.T, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("waited in vain for " + what)
		}
	}
}

func TestALateOrBrokenStreamFadesAndNeverHoldsUpTheOutput(t *testing.T) {
	for _, fault := range []error{nil, errors.New("damaged")} {
		s := &tape{info: sound.Info{Rate: Rate, Channels: 1, Frames: Rate}, samples: cosine(100, Rate, Rate), stall: 4096, gate: make(chan struct{}), fault: fault}
		r := start(Stereo, true, Cue{Clip: s.clip()})
		f := r.castings[0].feed
		await(t, "the start", func() bool { return f.written.Load() == 4096 })
		out := r.mix(9000)
		if at := r.Played(r.voice) * Rate; at < 3500 || at > 4096 || out[len(out)-1] != 0 {
			t.Errorf("a stream that stalls at 4096 has played to %v", at)
		}
		close(s.gate)
		await(t, "the rest", func() bool { return f.written.Load() > 20000 || r.Err(r.voice) != nil })
		more := r.mix(2000)
		if !errors.Is(r.Err(r.voice), fault) || (slices.Max(more) > 0.49) != (fault == nil) || steepest(append(out, more...)) > smooth {
			t.Errorf("%v: got %v, a peak of %v and a step of %v", fault, r.Err(r.voice), slices.Max(more), steepest(append(out, more...)))
		}
		r.Close()
		await(t, "the stream to be closed", s.closed.Load)
	}
}

// The race detector is the judge of this test.
func TestGameAndOutputRunFreely(t *testing.T) {
	m, samples := New(Stereo, true, dsp.Select(true)), cosine(100, Rate, 480)
	defer m.Close()
	info := sound.Info{Rate: Rate, Channels: 1, Frames: 480}
	streamed, _ := Stream(info, func() (sound.Stream, error) { return &tape{info: info, samples: samples}, nil })
	clips, long := mono(Rate, samples), m.Start(Cue{Clip: streamed, Loop: true})
	done := make(chan struct{})
	go func() {
		defer close(done)
		out := make([]float32, 256)
		for range 200 {
			m.Mix(out)
		}
	}()
	for {
		select {
		case <-done:
			return
		default:
			m.Steer(long, &Gains{1}, 1.5)
			m.Steer(m.Start(Cue{Clip: clips, Bus: 1, Spatial: true}), &Gains{0.5}, 2)
			m.Commit([]Bus{{Volume: 1}, {Depth: 1, Volume: 1, Reverb: 1, LowPass: 500}})
		}
	}
}
