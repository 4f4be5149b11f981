package audio_test

import (
	"math"
	"os"
	"path/filepath"

	"github.com/carina-engine/carina/audio"
	"github.com/carina-engine/carina/internal/format/wav"
)

func sine(hz float64) func(float64) float64 {
	return func(seconds float64) float64 { return level * math.Sin(2*math.Pi*hz*seconds) }
}

// channel returns one channel of the recording.
func (g *game) channel(c int) (samples []float64) {
	g.t.Helper()
	file, err := os.ReadFile(filepath.Join(g.dir, "out.wav"))
	g.must(err)
	s, err := wav.Decode(file)
	g.must(err)
	for i := c; i < len(s.Samples); i += s.Channels {
		samples = append(samples, float64(s.Samples[i]))
	}
	return samples
}

// during returns the samples between two times, allowing for the lag.
func during(samples []float64, from, to float64) []float64 {
	return samples[lag+int(math.Round(from*audio.Rate)) : lag+int(math.Round(to*audio.Rate))]
}

func last(samples []float64, seconds float64) []float64 {
	return samples[len(samples)-int(seconds*audio.Rate):]
}

func energy(samples []float64) (sum float64) {
	for _, s := range samples {
		sum += s * s
	}
	return sum
}

// amplitude returns that of one tone among others.
func amplitude(samples []float64, hz float64) float64 {
	var re, im float64
	for i, s := range samples {
		sin, cos := math.Sincos(2 * math.Pi * hz * float64(i) / audio.Rate)
		re, im = re+s*cos, im+s*sin
	}
	return 2 * math.Hypot(re, im) / float64(len(samples))
}

// hertz returns a tone's frequency in each of its waves.
func hertz(samples []float64) (each []float64) {
	before := -1.0
	for i := 1; i < len(samples); i++ {
		if a, b := samples[i-1], samples[i]; a < 0 && b >= 0 {
			at := float64(i) - b/(b-a)
			if before >= 0 {
				each = append(each, audio.Rate/(at-before))
			}
			before = at
		}
	}
	return each
}

func (g *game) expectNear(what string, got, want, tolerance float64) {
	g.t.Helper()
	if !(math.Abs(got-want) <= tolerance) {
		g.t.Errorf("%s is %.5g, want %.5g", what, got, want)
	}
}

// expectSmooth bounds the steps of a recording of the 100 Hz tone after its
// start, by the tone's own and those of two fades over a frame.
func (g *game) expectSmooth(what string) {
	g.t.Helper()
	samples := g.channel(0)
	for i := perFrame; i < len(samples); i++ {
		if step := math.Abs(samples[i] - samples[i-1]); step > level*(2*math.Pi*100/audio.Rate+2.0/perFrame) {
			g.t.Fatalf("%s: a step of %v at sample %d", what, step, i)
		}
	}
}
