package audio_test

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/audio"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/format/wav"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
)

const (
	perFrame = audio.Rate / 60 // sample frames
	lag      = 48              // the limiter's millisecond
	level    = 0.5             // of every test sound
)

// cosine is what "tone.wav" holds at a time: 0.5 s of 100 Hz, from a peak to a peak.
func cosine(seconds float64) float64 { return level * math.Cos(2*math.Pi*100*seconds) }

// ramp is what "ramp.wav" holds, for 1 s, so that a sample tells its time.
func ramp(seconds float64) float64 { return level * seconds }

// ramped is what comes out when that has played for so long.
func ramped(seconds float64) float64 { return ramp(seconds - float64(lag)/audio.Rate) }

type game struct {
	*app.App
	t     *testing.T
	dir   string
	scene scene.Plugin
	audio audio.Plugin
	log   strings.Builder
}

func newGame(t *testing.T) *game {
	t.Helper()
	g := &game{App: app.New(), t: t, dir: t.TempDir()}
	g.Log = app.NewLog(&g.log)
	t.Cleanup(func() { g.must(g.Close()) })
	g.must(g.Use(&g.scene, &render.Plugin{}, &g.audio))
	g.must(g.Assets.AssignDir("home", g.dir))
	flat := func(float64) float64 { return level }
	g.write("tone.wav", 0.5, cosine)
	g.write("ramp.wav", 1, ramp)
	g.write("flat.wav", 1, flat)
	g.write("blip.wav", 0.01, flat)
	g.write("empty.wav", 0, flat)
	return g
}

func newRecordedGame(t *testing.T) *game {
	t.Helper()
	g := newGame(t)
	g.must(g.audio.RecordTo(filepath.Join(g.dir, "out.wav")))
	return g
}

func (g *game) write(name string, seconds float64, wave func(seconds float64) float64) {
	const rate = 22_000
	file, err := os.Create(filepath.Join(g.dir, name))
	g.must(err)
	samples := make([]float32, int(seconds*rate))
	for i := range samples {
		samples[i] = float32(wave(float64(i) / rate))
	}
	w, err := wav.NewWriter(file, rate, 1)
	g.must(err)
	g.must(w.Write(samples))
	g.must(file.Close())
}

func (g *game) must(err error) {
	g.t.Helper()
	if err != nil {
		g.t.Fatal(err)
	}
}

func (g *game) run(frames int) { g.must(g.RunFrames(frames)) }

func (g *game) sound(e ecs.Entity) *audio.Sound { return g.audio.Sounds.Get(e) }

func (g *game) hash() uint64 {
	h, err := g.Snapshots.Hash()
	g.must(err)
	return h
}

// recorded returns the recording so far, left and right in turn.
func (g *game) recorded() []float32 {
	g.t.Helper()
	file, err := os.ReadFile(filepath.Join(g.dir, "out.wav"))
	g.must(err)
	s, err := wav.Decode(file)
	g.must(err)
	if s.Rate != 48_000 || s.Channels != 2 {
		g.t.Fatalf("the recording has %d channels at %d Hz", s.Channels, s.Rate)
	}
	return s.Samples
}

// expectNow checks the recording's last samples.
func (g *game) expectNow(what string, left, right float64) {
	g.t.Helper()
	samples := g.recorded()
	now := samples[len(samples)-2:]
	if math.Abs(float64(now[0])-left) > 2e-4 || math.Abs(float64(now[1])-right) > 2e-4 {
		g.t.Errorf("%s: the output is %v, want [%.5f %.5f]", what, now, left, right)
	}
}

func (g *game) expectLog(lines int, parts ...string) {
	g.t.Helper()
	log := g.log.String()
	if strings.Count(log, "\n") != lines {
		g.t.Errorf("want %d lines in the log, got %q", lines, log)
	}
	for _, part := range parts {
		if !strings.Contains(log, part) {
			g.t.Errorf("the log lacks %q: %q", part, log)
		}
	}
}

// speaker is a device that mixes and fails when told to.
type speaker struct {
	mix           func([]float32)
	atStart, lost error
}

func (s *speaker) Start(mix func([]float32)) error { s.mix = mix; return s.atStart }

func (s *speaker) Err() error { return s.lost }
