package dsp

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func noise(n int, seed uint64) []float32 {
	random, samples := rand.New(rand.NewPCG(seed, 0)), make([]float32, n)
	for i := range samples {
		samples[i] = 2*random.Float32() - 1
	}
	return samples
}

func TestKernelsEqualTheirTwins(t *testing.T) {
	vector := Select(true)
	if !vector.vector {
		t.Skip("this CPU has no vector kernels")
	}
	quick, fine := Banks()
	filters := slices.Concat(quick[:1], quick[:1], quick, fine)
	rapid.Check(t, func(t *rapid.T) {
		f, n := &filters[rapid.IntRange(0, len(filters)-1).Draw(t, "filter")], Lanes*rapid.IntRange(1, 20).Draw(t, "blocks")
		fraction, step := rapid.Uint32().Draw(t, "fraction"), rapid.Uint64Range(1, 1<<36).Draw(t, "step")
		src, a, b := noise(f.Span(fraction, step, n), step), make([]float32, n), make([]float32, n)
		vector.Resample(a, src, f, fraction, step)
		Kernels{}.Resample(b, src, f, fraction, step)
		part, gain, slope := rapid.IntRange(0, n).Draw(t, "part"), rapid.Float32Range(0, 2).Draw(t, "gain"), rapid.Float32Range(-1, 1).Draw(t, "slope")
		vector.AddRamp(a[part:], noise(n, 1), gain, slope)
		Kernels{}.AddRamp(b[part:], noise(n, 1), gain, slope)
		if !slices.Equal(a, b) {
			t.Fatalf("the kernels give %v, and the twins %v", a, b)
		}
	})
}

func catmullRom(src []float32, at float64) float64 {
	i, t := int(at), at-math.Floor(at)
	a, b, c, d := float64(src[i-1]), float64(src[i]), float64(src[i+1]), float64(src[i+2])
	return b + t*((c-a)+t*((2*a-5*b+4*c-d)+t*(3*(b-c)+d-a)))/2
}

// The error is all that differs from the ideal tone: noise, images, aliases and
// droop. A tone that the output cannot hold should vanish.
func TestResamplingError(t *testing.T) {
	quick, fine := Banks()
	for _, c := range []struct{ rate, hz, quick, fine float64 }{ // the most decibels
		{44100, 100, -100, -100}, {44100, 1000, -85, -95}, {44100, 5000, -65, -90}, {44100, 10000, -50, -85}, {44100, 17000, -15, -80},
		{22050, 5000, -50, -85}, {96000, 10000, -60, -85}, {96000, 32000, -60, -85}, {192000, 60000, -60, -85},
	} {
		const n = 2048
		step, src, dst := uint64(c.rate/Rate*(1<<32)), make([]float32, 5*n), make([]float32, n)
		omega := 2 * math.Pi * c.hz / c.rate
		for i := range src {
			src[i] = float32(math.Sin(omega * float64(i)))
		}
		for limit, f := range map[*float64]*Filter{&c.quick: quick.Pick(step), &c.fine: fine.Pick(step)} {
			Select(true).Resample(dst, src, f, 1<<30, step)
			var power, cubic float64
			for i, got := range dst {
				at := float64(f.Lead()) + 0.25 + float64(uint64(i)*step)/(1<<32)
				want := math.Sin(omega * at)
				if c.hz > Rate/2 {
					want = 0
				}
				power += 2 * (float64(got) - want) * (float64(got) - want) / n
				cubic += 2 * math.Pow(catmullRom(src, at)-want, 2) / n
			}
			got := 10 * math.Log10(power)
			t.Logf("%v Hz at %v: %.0f dB with %d taps, %.0f dB with a cubic", c.hz, c.rate, got, f.taps, 10*math.Log10(cubic))
			if got > *limit || got > -80 && power > cubic {
				t.Errorf("%v Hz at %v, %d taps: an error of %.1f dB, over %v or a cubic's", c.hz, c.rate, f.taps, got, *limit)
			}
		}
	}
}

func TestLimiterTurnsDownSmoothlyAndRecovers(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		// The quiet channel shows the gain.
		const probe = 0.5
		loud := make([]float32, 4000)
		for range rapid.IntRange(0, 20).Draw(t, "peaks") {
			loud[rapid.IntRange(0, 3900).Draw(t, "at")] = rapid.Float32Range(-3, 3).Draw(t, "peak")
		}
		out := make([]float32, 2*len(loud))
		new(Limiter).Apply(out, [][]float32{loud, slices.Repeat([]float32{probe}, len(loud))})
		least := 1 / max(1, Peak(loud))
		for i, last := LookAhead, float32(1); i < len(loud); i++ {
			gain := out[2*i+1] / probe
			if in := loud[i-LookAhead]; math.Abs(float64(out[2*i]-in*gain)) > 1e-5 || gain < least-1e-6 || i > LookAhead && last-gain > 1.0/LookAhead {
				t.Fatalf("frame %d: %v became %v, at a gain of %v after %v", i, in, out[2*i], gain, last)
			}
			last = gain
		}
	})
	in, out := slices.Repeat([]float32{0.3}, Rate/2), make([]float32, Rate/2)
	in[0] = 4
	if new(Limiter).Apply(out, [][]float32{in}); out[len(out)-1] != 0.3 {
		t.Errorf("half a second after a peak, 0.3 becomes %v", out[len(out)-1])
	}
}

func TestTailsNeverBecomeSubnormal(t *testing.T) {
	var filter LowPass
	reverb, block := new(Reverb), [][]float32{noise(400, 1), noise(400, 2)}
	reverb.Tune(0.1, 1)
	for range 2 * Rate / 400 { // 1,200 dB
		filter.Apply(block[0], Sweep{5000, 5000}, Sweep{1, 1})
		reverb.Apply(block, Sweep{1, 1})
		for _, s := range slices.Concat(block[0], block[1], reverb.damped[:], []float32{float32(filter.low)}) {
			if s != 0 && math.Abs(float64(s)) < 1e-33 {
				t.Fatalf("%g is close to being subnormal", s)
			}
		}
		clear(block[0])
		clear(block[1])
	}
}

func BenchmarkResample(b *testing.B) {
	const step = 44100 << 32 / Rate
	quick, fine := Banks()
	src, dst := noise(1000, 1), make([]float32, 400)
	for name, f := range map[string]*Filter{"quick": quick.Pick(step), "fine": fine.Pick(step)} {
		for kind, k := range map[string]Kernels{"vector": Select(true), "scalar": {}} {
			b.Run(name+"/"+kind, func(b *testing.B) {
				for b.Loop() {
					k.Resample(dst, src, f, 0, step)
				}
			})
		}
	}
}
