package audio_test

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/carina-engine/carina/audio"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
	"github.com/carina-engine/carina/systems"
)

func TestRecordingHoldsTheSoundFromItsTickOn(t *testing.T) {
	g := newRecordedGame(t)
	e := g.World.Spawn(audio.Sound{Source: "tone.wav", Volume: 0.5})
	g.OnTick("start", func(t systems.Tick) {
		if t.Number == 4 {
			g.sound(e).Play()
		}
	})
	g.run(32)
	if s := g.sound(e); !s.Playing || math.Abs(s.Time()-29.0/60) > 1e-9 {
		t.Errorf("a tick before its end the sound is %+v", *s)
	}
	if g.run(1); g.sound(e).Playing {
		t.Error("half a second plays for more than 30 ticks")
	}
	g.run(7)
	samples := g.recorded()
	if len(samples) != 2*40*perFrame {
		t.Fatalf("40 frames gave %d samples", len(samples))
	}
	for i, got := range samples {
		seconds, want := float64(i/2-3*perFrame-lag)/audio.Rate, 0.0
		if math.Abs(seconds) < 0.0021 || math.Abs(seconds-0.5) < 0.0021 {
			continue // the fades
		}
		if seconds > 0 && seconds < 0.5 {
			want = 0.5 * cosine(seconds)
		}
		if math.Abs(float64(got)-want) > 1e-4 {
			t.Fatalf("%v s into the sound: got %v, want %v", seconds, got, want)
		}
	}
}

func TestRecordingKeepsTimeAtAnyRate(t *testing.T) {
	for _, rate := range []int{7, 20, 144} {
		g := newRecordedGame(t)
		g.Systems.SetTickRate(rate)
		g.run(2*rate + 1)
		if got, want := len(g.recorded())/2, (2*rate+1)*audio.Rate/rate; got != want {
			t.Errorf("at %d Hz: %d sample frames, want %d", rate, got, want)
		}
	}
}

func TestLoopHasNoSeam(t *testing.T) {
	g := newRecordedGame(t)
	e := g.World.Spawn(audio.Sound{Source: "tone.wav", Pitch: 1.5, Loop: true, Playing: true})
	g.run(70)
	for i, got := range g.recorded()[2*perFrame:] {
		if want := cosine(1.5 * float64(perFrame+i/2-lag) / audio.Rate); math.Abs(float64(got)-want) > 2e-4 {
			t.Fatalf("sample %d is %v, want %v", i, got, want)
		}
	}
	if got := g.sound(e).Time(); math.Abs(got-0.25) > 1e-9 {
		t.Errorf("1.75 s of a loop of 0.5 s end at %v", got)
	}
}

func TestSpatialSoundIsHeardFromTheCamera(t *testing.T) {
	g := newRecordedGame(t)
	e := g.World.Spawn(audio.Sound{Source: "flat.wav", Spatial: true, Radius: 2, Loop: true, Playing: true})
	// It looks along +X, so +Z is to its right.
	g.World.Spawn(render.Camera{}, scene.At(10, 0, 0).LookingAt(geom.V3(11, 0, 0)).Scaled(3))
	const centred = level * math.Sqrt2 / 2
	for _, c := range []struct {
		position    geom.Vec3
		left, right float64
	}{
		{geom.V3(10, 0, 0), centred, centred},
		{geom.V3(10, 0, 1), 0, level},
		{geom.V3(10, 0, -8), level / 4, 0},
		{geom.V3(14, 0, 0), centred / 2, centred / 2},
		{geom.V3(10, 20, 0), centred / 10, centred / 10},
		{geom.V3(6, 0, 3), 0.4 * level * math.Cos(0.4*math.Pi), 0.4 * level * math.Sin(0.4*math.Pi)},
	} {
		g.scene.Transforms.Get(e).Position = c.position
		g.run(3)
		g.expectNow("a place", c.left, c.right)
	}
	g.sound(e).Spatial = false
	g.run(2)
	g.expectNow("not spatial", level, level)
}

func TestEveryWayOfEndingIsSilentAndWithoutAClick(t *testing.T) {
	for name, end := range map[string]func(g *game, e ecs.Entity, empty *snapshot.Snapshot){
		"stop":      func(g *game, e ecs.Entity, _ *snapshot.Snapshot) { g.sound(e).Stop() },
		"playing":   func(g *game, e ecs.Entity, _ *snapshot.Snapshot) { g.sound(e).Playing = false },
		"play-stop": func(g *game, e ecs.Entity, _ *snapshot.Snapshot) { g.sound(e).Play(); g.sound(e).Stop() },
		"volume":    func(g *game, e ecs.Entity, _ *snapshot.Snapshot) { g.sound(e).Volume = 0 },
		"overwrite": func(g *game, e ecs.Entity, _ *snapshot.Snapshot) {
			*g.sound(e) = audio.Sound{Source: "tone.wav", Volume: 1}
		},
		"source": func(g *game, e ecs.Entity, _ *snapshot.Snapshot) { g.sound(e).Source = "empty.wav" },
		"paused": func(g *game, e ecs.Entity, _ *snapshot.Snapshot) { g.sound(e).Paused = true },
		"muted":  func(g *game, _ ecs.Entity, _ *snapshot.Snapshot) { g.audio.Bus("effects").Muted = true },
		"stolen": func(g *game, _ ecs.Entity, _ *snapshot.Snapshot) {
			g.write("hush.wav", 1, func(float64) float64 { return 0 })
			g.must(errors.Join(g.audio.SetMaxVoices(1), g.audio.Play("hush.wav", audio.Options{Priority: 1})))
		},
		"remove":  func(g *game, e ecs.Entity, _ *snapshot.Snapshot) { g.audio.Sounds.Remove(e) },
		"destroy": func(g *game, e ecs.Entity, _ *snapshot.Snapshot) { g.World.Destroy(e) },
		"pause":   func(g *game, _ ecs.Entity, _ *snapshot.Snapshot) { g.Systems.SetPaused(true) },
		"restore": func(g *game, _ ecs.Entity, empty *snapshot.Snapshot) { g.must(g.Snapshots.Restore(empty)) },
	} {
		g := newRecordedGame(t)
		var empty snapshot.Snapshot
		g.must(g.Snapshots.Take(&empty))
		e := g.World.Spawn(audio.Sound{Source: "tone.wav", Loop: true, Playing: true})
		for frame := range 12 { // which end on a peak
			g.sound(e).Volume = float32(frame % 2)
			g.run(1)
		}
		g.expectNow(name+", before", level*(1-(1.0+lag)/perFrame)*math.Cos(2*math.Pi*100*(1+lag)/audio.Rate), level*(1-(1.0+lag)/perFrame)*math.Cos(2*math.Pi*100*(1+lag)/audio.Rate))
		end(g, e, &empty)
		g.run(2)
		samples := g.recorded()
		// The tone's own steepest step, and that of a fade over a frame.
		const limit = level * (2*math.Pi*100/audio.Rate + 1.0/perFrame)
		for i := 2; i < len(samples); i++ {
			if step := math.Abs(float64(samples[i] - samples[i-2])); step > limit || i >= 2*(13*perFrame+lag) && samples[i] != 0 {
				t.Fatalf("%s: sample %d is %v, after a step of %v", name, i/2, samples[i], step)
			}
		}
	}
}

func TestSoundFollowsGameTime(t *testing.T) {
	g := newRecordedGame(t)
	at := func(what string, ticks float64) { t.Helper(); g.expectNow(what, ramped(ticks/60), ramped(ticks/60)) }
	e := g.World.Spawn(audio.Sound{Source: "ramp.wav", Playing: true})
	g.run(10)
	var saved snapshot.Snapshot
	g.must(g.Snapshots.Take(&saved))
	g.Systems.SetPaused(true)
	g.run(20)
	g.Systems.SetPaused(false)
	g.run(5)
	at("after a pause", 15)
	g.must(g.Systems.SetTimeScale(0.5))
	g.run(10)
	at("in slow motion", 20+0.5*(lag+120)/perFrame) // the lag is in real time, and so is half of the glide
	g.must(g.Systems.SetTimeScale(1))
	g.must(g.Snapshots.Restore(&saved))
	g.run(3)
	at("after a restore", 13)
	g.sound(e).Play()
	g.run(4)
	at("played again", 4)
	g.World.Clone(e)
	g.run(2)
	g.expectNow("with a clone", 2*ramped(0.1), 2*ramped(0.1))
}

func TestLocalSoundPlaysInAPause(t *testing.T) {
	g := newRecordedGame(t)
	g.Systems.SetPaused(true)
	before := g.hash()
	e := g.World.Spawn(ecs.Local{}, audio.Sound{Source: "ramp.wav", Playing: true})
	g.run(30)
	g.expectNow("half a second in", ramped(0.5), ramped(0.5))
	if g.run(31); g.sound(e).Playing || g.hash() != before {
		t.Error("the sound plays on, or has changed the hash")
	}
}

func TestSoundShorterThanAFrameIsHeardOnce(t *testing.T) {
	for _, rate := range []time.Duration{10, 250} {
		g := newRecordedGame(t)
		g.World.Spawn(audio.Sound{Source: "blip.wav", Playing: true})
		for range rate {
			g.must(g.Step(time.Second / rate))
		}
		var sum float64
		for _, s := range g.recorded() {
			sum += float64(s)
		}
		// Its two fades of 2 ms each take away half of their length.
		if seconds := sum / level / 2 / audio.Rate; math.Abs(seconds-0.008) > 1e-4 {
			t.Errorf("at %d frames a second it sounds for %v s", rate, seconds)
		}
	}
}

func TestLoopsBeyondTheLimitJoinInWhenAVoiceIsFree(t *testing.T) {
	g := newRecordedGame(t)
	g.write("hush.wav", 1, func(float64) float64 { return 0 })
	quiet := ecs.NewSpawner1[audio.Sound](g.World).Batch(256, audio.Sound{Source: "hush.wav", Volume: 0.1, Priority: 1, Loop: true, Playing: true})[0]
	g.World.Spawn(audio.Sound{Source: "ramp.wav", Loop: true, Playing: true})
	g.run(3)
	g.expectNow("with all voices taken", 0, 0)
	g.sound(quiet).Stop()
	g.run(3)
	g.expectNow("with one free", ramped(0.1), ramped(0.1))
}

func TestGameIsTheSameWhateverTheDeviceDoes(t *testing.T) {
	unplugged := errors.New("unplugged")
	var hashes []uint64
	for _, c := range []struct {
		device  *speaker
		rate    time.Duration
		warning string
	}{
		{nil, 20, ""},
		{&speaker{}, 250, ""},
		{&speaker{atStart: unplugged}, 50, "warning: no sound device works, so the game is silent: unplugged"},
		{&speaker{}, 10, "warning: no sound device works, so the game is silent: unplugged"},
	} {
		g := newRecordedGame(t)
		if c.device != nil {
			g.audio.Attach(c.device)
		}
		e := g.World.Spawn(audio.Sound{Source: "tone.wav", Pitch: 1.3, Playing: true})
		g.World.Spawn(audio.Sound{Source: "flat.wav", Loop: true, Playing: true})
		g.OnTick("again", func(t systems.Tick) {
			if !g.sound(e).Playing && t.Number < 30 {
				g.sound(e).Play()
			}
		})
		for frame := range c.rate {
			if c.warning != "" && frame == 5 {
				c.device.lost = unplugged
			}
			g.must(g.Step(time.Second / c.rate))
		}
		g.expectLog(min(1, len(c.warning)), c.warning)
		g.expectNow("the recording", level, level)
		g.must(g.Err())
		hashes = append(hashes, g.hash())
	}
	if len(slices.Compact(slices.Clone(hashes))) != 1 {
		t.Errorf("the hashes differ: %x", hashes)
	}
}

func TestDeviceGetsWhatIsRecorded(t *testing.T) {
	g, device := newRecordedGame(t), &speaker{}
	g.audio.Attach(device)
	if g.run(2); device.mix != nil {
		t.Error("a game without sounds started its device")
	}
	g.World.Spawn(audio.Sound{Source: "tone.wav", Spatial: true, Playing: true}, scene.At(1, 0, -2))
	heard := make([]float32, 2*10*perFrame)
	for frame := range slices.Chunk(heard, 2*perFrame) {
		g.run(1)
		device.mix(frame)
	}
	for i, want := range g.recorded()[2*2*perFrame:] {
		if math.Abs(float64(heard[i]-want)) > 1.0/(1<<15) || i == 2*480 && want < 0.05 {
			t.Fatalf("sample %d is %v on the device and %v in the file", i, heard[i], want)
		}
	}
}

func TestBadFilesAreNamedWithTheirCause(t *testing.T) {
	g := newGame(t)
	tone, err := os.ReadFile(filepath.Join(g.dir, "tone.wav"))
	g.must(err)
	g.must(os.WriteFile(filepath.Join(g.dir, "cut.wav"), tone[:100], 0o600))
	for source, cause := range map[string]string{"gone.wav": "does not exist", "cut.wav": "cut short", "": "no source"} {
		_, err := g.Registry.Create("Sound", "/hum", map[string]any{"source": source, "playing": true})
		if err == nil || !strings.Contains(err.Error(), source) || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: got %v, want %q", source, err, cause)
		}
	}
	g.run(1)
	e, err := g.Registry.Place("/hum", audio.Sound{Source: "cut.wav", Playing: true})
	g.must(err)
	g.run(3)
	g.expectLog(1, "/hum", "cut.wav", "cut short")
	if g.sound(e).Playing {
		t.Error("a damaged file plays")
	}
	g.must(os.WriteFile(filepath.Join(g.dir, "cut.wav"), tone, 0o600))
	g.sound(e).Play()
	if g.run(1); !g.sound(e).Playing {
		t.Error("the mended file does not play")
	}
	if err := g.audio.RecordTo(filepath.Join(g.dir, "no", "out.wav")); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("recording into a missing folder: %v", err)
	}
}

func TestScriptsPlayAndStop(t *testing.T) {
	g := newRecordedGame(t)
	e, err := g.Registry.Create("Sound", "/game/hum", map[string]any{"source": "flat.wav", "volume": 0.5, "spatial": true, "position": []any{4.0, 0.0, 0.0}})
	g.must(err)
	for _, c := range []struct {
		method string
		right  float64
	}{{"play", level / 8}, {"stop", 0}} {
		m, err := g.Registry.Member(e, c.method)
		g.must(err)
		_, err = m.Call(e)
		g.must(err)
		g.run(2)
		g.expectNow(c.method, 0, c.right)
	}
}

func TestNumbersThatAreNotFiniteDoNoHarm(t *testing.T) {
	g := newRecordedGame(t)
	nan := float32(math.NaN())
	g.World.Spawn(audio.Sound{Source: "flat.wav", Playing: true})
	g.World.Spawn(audio.Sound{Source: "flat.wav", Volume: nan, Pitch: nan, Loop: true, Playing: true})
	g.World.Spawn(audio.Sound{Source: "flat.wav", Volume: -1, Pitch: float32(math.Inf(1)), Loop: true, Playing: true})
	g.World.Spawn(audio.Sound{Source: "flat.wav", Spatial: true, Playing: true}, scene.At(nan, 0, 0))
	g.run(3)
	g.expectNow("the good sound alone", level, level)
}

func TestSteadyFrameAllocatesNothing(t *testing.T) {
	g, device := newRecordedGame(t), &speaker{}
	g.audio.Attach(device)
	g.World.Spawn(render.Camera{})
	ecs.NewSpawner1[audio.Sound](g.World).Batch(20, audio.Sound{Source: "tone.wav", Spatial: true, Loop: true, Playing: true})
	g.World.Spawn(audio.Listener{}, audio.ReverbZone{Radius: 5})
	*g.audio.Bus("music") = audio.Bus{Volume: 1, LowPass: 800, DuckedBy: "effects"}
	g.write("long.wav", 50, cosine)
	g.must(errors.Join(g.audio.PlayMusic("long.wav", audio.MusicOptions{Fade: 1}), g.audio.SetMaxVoices(16)))
	shot := g.World.Spawn(audio.Sound{Source: "blip.wav"})
	out := make([]float32, 2*perFrame)
	frame := func() {
		g.sound(shot).Play()
		g.must(g.audio.PlayAt("blip.wav", geom.V3(1, 2, 3), audio.Options{PitchVariation: 0.2}))
		g.run(1)
		device.mix(out)
	}
	for range 10 {
		frame()
	}
	if n := testing.AllocsPerRun(50, frame); n != 0 {
		t.Errorf("%v allocations a frame", n)
	}
}
