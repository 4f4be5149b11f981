package audio_test

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/carina-engine/carina/audio"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/scene"
)

func TestBusesNestAndAreReachedByPath(t *testing.T) {
	g := newRecordedGame(t)
	e := g.World.Spawn(audio.Sound{Source: "flat.wav", Bus: "effects/steps", Loop: true, Playing: true})
	before := g.hash()
	steps, err := g.Registry.Create("Bus", "/sys/buses/effects/steps", map[string]any{"volume": 0.5})
	g.must(err)
	if g.audio.Bus("effects").Volume = 0.5; g.hash() != before {
		t.Error("a bus is in the hash, or a misspelt one was found")
	}
	step := func(what string, want float64) { t.Helper(); g.run(3); g.expectNow(what, level*want, level*want) }
	step("nested", 0.25)
	music, _ := g.Registry.Lookup("/sys/buses/music")
	g.must(g.Registry.SetParent(steps, music))
	g.sound(e).Bus = "/sys/buses/music/steps"
	step("moved", 0.5)
	g.audio.Bus("music").Muted = true
	step("muted", 0)
	g.sound(e).Bus = "musik"
	step("on a bus that is missing", 1)
	g.expectLog(1, "musik", `did you mean "music"`)
	g.expectSmooth("all that")
}

func TestAZeroGivenByNameIsKept(t *testing.T) {
	g := newGame(t)
	e, err := g.Registry.Create("Sound", "/hum", map[string]any{"volume": 0.0, "doppler": 0.0})
	g.must(err)
	_, err = g.Registry.Create("Bus", "/sys/buses/off", map[string]any{"volume": 0.0})
	g.must(err)
	if s := g.sound(g.World.Clone(e)); s.Volume != 0 || s.Doppler != 0 || g.audio.Bus("off").Volume != 0 {
		t.Errorf("got %+v and %+v", *s, *g.audio.Bus("off"))
	}
}

func TestLowPassIsButterworth(t *testing.T) {
	g := newRecordedGame(t)
	tones := []float64{200, 1000, 2000, 6000}
	g.write("chord.wav", 0.1, func(seconds float64) (sum float64) {
		for _, hz := range tones {
			sum += sine(hz)(seconds) / 4
		}
		return sum
	})
	g.World.Spawn(audio.Sound{Source: "chord.wav", Loop: true, Playing: true})
	g.audio.Bus("effects").LowPass = 1000
	g.run(10)
	for _, hz := range tones {
		ratio := math.Tan(math.Pi*hz/audio.Rate) / math.Tan(math.Pi*1000/audio.Rate)
		g.expectNear(fmt.Sprint("the gain at ", hz), amplitude(last(g.channel(0), 0.1), hz)/(level/4), 1/math.Sqrt(1+math.Pow(ratio, 4)), 5e-4)
	}
}

func TestChangesDoNotClick(t *testing.T) {
	g := newRecordedGame(t)
	e := g.World.Spawn(audio.Sound{Source: "tone.wav", Loop: true, Playing: true})
	bus := func() *audio.Bus { return g.audio.Bus("effects") }
	for _, change := range []func(){
		func() { bus().LowPass = 50 }, func() { bus().LowPass = 20000 }, func() { bus().LowPass = 30 }, func() { bus().LowPass = 0 },
		func() { bus().Volume = 0 }, func() { bus().Volume = 1 }, func() { g.sound(e).Bus = "music" }, func() { g.sound(e).Bus = "" },
		func() { g.sound(e).Seek(0.105) }, func() { g.sound(e).Paused = true }, func() { g.sound(e).Paused = false },
		func() { g.sound(e).Spatial = true }, func() { g.sound(e).Pitch = 0.5 }, func() { bus().Reverb = 0.2 },
		func() { bus().ReverbTime, bus().ReverbDamping = 0.1, 1 }, func() { bus().Reverb = 0 }, func() { g.sound(e).Loop = false },
	} {
		g.run(4)
		change()
	}
	g.run(4)
	g.expectSmooth("the changes")
}

// decayTime extrapolates from the fall of the remaining energy by 5 to 35 dB.
func decayTime(response []float64) float64 {
	all := energy(response)
	at := func(decibels float64) float64 {
		left := all
		return float64(slices.IndexFunc(response, func(s float64) bool {
			left -= s * s
			return left < all*math.Pow(10, -decibels/10)
		})) / audio.Rate
	}
	return 2 * (at(35) - at(5))
}

// burst is 10 ms of many tones around a pitch.
func burst(hz float64) func(float64) float64 {
	return func(t float64) float64 { return sine(hz)(t) * math.Pow(math.Sin(math.Pi*t/0.01), 2) }
}

func TestReverbTimeAndLevel(t *testing.T) {
	for _, c := range []struct{ seconds, damping, hz, want float64 }{{0.6, 0, 1000, 0.6}, {1.5, 0, 5000, 1.5}, {1.5, 0.5, 300, 1.5}, {1.5, 0.5, 5000, 1.5 * 0.55}} {
		g := newRecordedGame(t)
		g.write("burst.wav", 0.01, burst(c.hz))
		bus := g.audio.Bus("effects")
		bus.Reverb, bus.ReverbTime, bus.ReverbDamping = 0.5, float32(c.seconds), float32(c.damping)
		g.must(g.audio.Play("burst.wav"))
		g.run(80)
		left, right := g.channel(0), g.channel(1)
		tail := during(left, 0.015, 1.3)
		g.expectNear(fmt.Sprintf("%+v: the decay time", c), decayTime(tail), c.want, 0.1*c.want)
		if c.damping == 0 {
			// A burst meets only some of the room's modes.
			g.expectNear(fmt.Sprintf("%+v: the echoes' energy", c), energy(tail)/energy(during(left, 0, 0.015)), 0.5*0.5, 0.08)
		}
		var product float64
		for i, s := range during(right, 0.015, 1.3) {
			product += s * tail[i]
		}
		g.expectNear(fmt.Sprintf("%+v: the correlation of the sides", c), product/energy(tail), 0, 0.3)
	}
}

func TestAZoneGivesItsReverbToAListenerInIt(t *testing.T) {
	echoes := func(x float32) []float64 {
		g := newRecordedGame(t)
		g.write("burst.wav", 0.01, burst(400))
		// Turned, the box reaches 10 m along X.
		g.World.Spawn(audio.ReverbZone{Size: geom.V3(2, 2, 10), Fade: 4, ReverbTime: 0.8}, scene.At(0, 0, 0).Rotated(geom.V3(0, 1, 0), math.Pi/2).Scaled(2))
		g.World.Spawn(audio.ReverbZone{Radius: 1, Fade: 0.1, ReverbTime: 0.4}, scene.At(-5, 0, 0))
		g.World.Spawn(audio.Listener{}, scene.At(x, 0, 0))
		g.must(g.audio.Play("burst.wav"))
		g.run(45)
		return during(g.channel(0), 0.015, 0.7)
	}
	g, inside := newGame(t), echoes(9)
	g.expectNear("the hall's time", decayTime(inside), 0.8, 0.08)
	g.expectNear("the time of the closet in it", decayTime(echoes(-5)), 0.4, 0.06)
	g.expectNear("the level halfway out", math.Sqrt(energy(echoes(12))/energy(inside)), 0.5, 0.01)
	g.expectNear("the level outside", energy(echoes(14.1)), 0, 0)
}

func TestDucking(t *testing.T) {
	g := newRecordedGame(t)
	g.write("line.wav", 0.5, sine(2000))
	music := g.audio.Bus("music")
	music.DuckedBy, music.DuckVolume, music.DuckAttack, music.DuckRelease = "speech", 0.2, 0.1, 0.4
	g.must(g.audio.PlayMusic("flat.wav"))
	g.run(6)
	g.must(g.audio.Play("line.wav", audio.Options{Bus: "speech", Volume: 0.5}))
	g.run(75)
	// The line lasts from 0.1 to 0.6 s, and the hold for 0.1 s more.
	for seconds, want := range map[float64]float64{0.09: 1, 0.15: 0.6, 0.22: 0.2, 0.67: 0.2, 0.9: 0.6, 1.15: 1} {
		var sum float64
		for _, s := range during(g.channel(0), seconds, seconds+0.001) {
			sum += s / 48 / level
		}
		tolerance := 1e-3
		if want == 0.6 {
			tolerance = 0.08 // it reacts within a block of 8 ms
		}
		g.expectNear(fmt.Sprint("the music's gain at ", seconds), sum, want, tolerance)
	}
}

func TestAnOverloadIsLimitedWithoutDistortion(t *testing.T) {
	g := newRecordedGame(t)
	g.World.Spawn(audio.Sound{Source: "tone.wav", Volume: 10, Loop: true, Playing: true})
	g.run(20)
	out := last(g.channel(0), 0.2)
	g.expectNear("the tone", amplitude(out, 100), 1, 1e-3)
	g.expectNear("its third harmonic", amplitude(out, 300), 0, 1e-4)
}
