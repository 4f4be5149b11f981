package audio_test

import (
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/carina-engine/carina/audio"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

var steady = audio.Sound{Source: "flat.wav", Spatial: true, Loop: true, Playing: true}

func TestDistanceCurves(t *testing.T) {
	g := newRecordedGame(t)
	e := g.World.Spawn(steady)
	for _, c := range []struct {
		falloff         audio.Falloff
		reach, distance float32
		want            float64
	}{
		{audio.FalloffInverse, 0, 1.5, 1}, {audio.FalloffInverse, 0, 8, 0.25}, {audio.FalloffSquare, 0, 8, 1.0 / 16},
		{audio.FalloffLinear, 12, 4.5, 0.75}, {audio.FalloffLinear, 0, 11, 0.5}, {audio.FalloffLinear, 0, 30, 0}, {audio.FalloffNone, 0, 500, 1},
		{audio.FalloffInverse, 22, 20, 0.1}, {audio.FalloffNone, 22, 21, 0.5}, {audio.FalloffNone, 22, 23, 0},
	} {
		s := g.sound(e)
		s.Falloff, s.Radius, s.Range = c.falloff, 2, c.reach
		g.scene.Transforms.Get(e).Position = geom.V3(c.distance, 0, 0)
		g.run(3)
		g.expectNow(fmt.Sprintf("%+v", c), 0, level*c.want)
	}
}

func TestCone(t *testing.T) {
	g := newRecordedGame(t)
	s := steady
	s.ConeInner, s.ConeOuter, s.ConeVolume = geom.Radians(60), geom.Radians(180), 0.2
	e := g.World.Spawn(s)
	for degrees, want := range map[float32]float64{0: 1, 29: 1, 45: 0.8, -60: 0.6, 91: 0.2, 180: 0.2} {
		// Turned by -90 degrees it faces the listener.
		*g.scene.Transforms.Get(e) = scene.At(1, 0, 0).Rotated(geom.V3(0, 1, 0), geom.Radians(degrees-90)).Scaled(3)
		g.run(3)
		g.expectNow(fmt.Sprint(degrees, " degrees off"), 0, level*want)
	}
}

func TestSurroundPanning(t *testing.T) {
	g := newGame(t)
	g.must(g.audio.RecordSurroundTo(filepath.Join(g.dir, "out.wav")))
	e := g.World.Spawn(steady)
	at := func(degrees float32) geom.Vec3 {
		sin, cos := geom.Sincos(geom.Radians(degrees))
		return geom.V3(sin, 0, -cos)
	}
	h, fifth := math.Sqrt(0.5), math.Sqrt(0.2)
	for position, want := range map[geom.Vec3][6]float64{
		at(0): {2: 1}, at(-30): {0: 1}, at(15): {1: h, 2: h}, at(110): {5: 1}, at(180): {4: h, 5: h}, at(-180): {4: h, 5: h},
		at(-50): {0: math.Cos(math.Pi / 8), 4: math.Sin(math.Pi / 8)}, geom.V3(0, 1, 0): {fifth, fifth, fifth, 0, fifth, fifth},
	} {
		g.scene.Transforms.Get(e).Position = position
		g.run(3)
		for c := range want {
			g.expectNear(fmt.Sprint("channel ", c, " for ", position), last(g.channel(c), 0.001)[0], level*want[c], 3e-4)
		}
	}
}

func TestAListenerTakesOverFromTheCamera(t *testing.T) {
	g := newRecordedGame(t)
	g.World.Spawn(steady, scene.At(12, 0, 0))
	g.World.Spawn(render.Camera{}, scene.At(8, 0, 0))
	step := func(what string, left, right float64) { t.Helper(); g.run(3); g.expectNow(what, left, right) }
	step("from the camera", 0, level/4)
	g.World.Spawn(audio.Listener{}, scene.At(10, 0, 0))
	step("from a listener", 0, level/2)
	e := g.World.Spawn(audio.Listener{Priority: 1, OwnFacing: true}, scene.At(11, 0, 0))
	step("from one that faces +Z", level, 0)
	g.World.Destroy(e)
	step("from the first again", 0, level/2)
}

func TestDopplerShift(t *testing.T) {
	const c = 343.0
	for _, test := range []struct {
		sound, ear, factor float32 // speeds along +X; the sound is on that side
		rate               int
		want               float64
	}{
		{-30, 0, 1, 60, c / (c - 30)}, {30, 0, 1, 144, c / (c + 30)}, {0, 20, 1, 25, (c + 20) / c},
		{25, 25, 1, 60, 1}, {-30, 0, 0, 60, 1}, {-30, 0, 2, 60, c / (c - 60)},
	} {
		g := newRecordedGame(t)
		g.write("sine.wav", 0.1, sine(1000))
		s := steady
		s.Source, s.Falloff = "sine.wav", audio.FalloffNone
		e, camera := g.World.Spawn(s, scene.At(100, 0, 0)), g.World.Spawn(render.Camera{})
		g.sound(e).Doppler = test.factor
		g.OnTick("move", func(t systems.Tick) {
			g.scene.Transforms.Get(e).Position.X += test.sound * t.Dt
			g.scene.Transforms.Get(camera).Position.X += test.ear * t.Dt
		})
		for range test.rate * 3 / 5 {
			g.must(g.Step(time.Second / time.Duration(test.rate)))
		}
		each := hertz(last(g.channel(1), 0.1))
		g.expectNear(fmt.Sprintf("%+v: the lowest pitch", test), slices.Min(each), 1000*test.want, 0.5)
		g.expectNear(fmt.Sprintf("%+v: the highest pitch", test), slices.Max(each), 1000*test.want, 0.5)
	}
}

func TestJumpsAndCutsDoNotChirp(t *testing.T) {
	for _, rate := range []int{20, 60, 75, 240} {
		g := newRecordedGame(t)
		g.write("sine.wav", 0.1, sine(1000))
		s := steady
		s.Source, s.Falloff = "sine.wav", audio.FalloffNone
		e, camera := g.World.Spawn(s, scene.At(100, 0, 0)), g.World.Spawn(render.Camera{})
		g.OnTick("jump", func(t systems.Tick) {
			switch t.Number {
			case 10, 20:
				if g.scene.Transforms.Get(e).Position.X -= 3; t.Number == 10 {
					g.scene.Teleport(e)
				}
			case 30:
				g.scene.Transforms.Get(camera).Position.X = -500
			case 40:
				g.World.Spawn(audio.Listener{}, scene.At(50, 0, 0))
			}
		})
		for range rate {
			g.must(g.Step(time.Second / time.Duration(rate)))
		}
		each := hertz(last(g.channel(1), 0.9))
		g.expectNear(fmt.Sprint("the range of pitch at ", rate, " frames a second"), slices.Max(each)-slices.Min(each), 0, 0.5)
	}
}

func TestPriorityThenLoudnessWinsAVoice(t *testing.T) {
	g := newRecordedGame(t)
	g.must(g.audio.SetMaxVoices(2))
	for _, s := range []audio.Sound{{Volume: 0.1}, {Volume: 0.4}, {Volume: 0.01, Priority: 1}, {Volume: 0.8, Priority: -1}, {Volume: 1e-6, Priority: 9}} {
		s.Source, s.Loop, s.Playing = "flat.wav", true, true
		g.World.Spawn(s)
	}
	g.run(3)
	g.expectNow("two voices", 0.41*level, 0.41*level)
	if g.audio.SetMaxVoices(0) == nil || g.audio.SetMaxVoices(1025) == nil {
		t.Error("a limit out of range was taken")
	}
}

func TestASilentSoundHasNoVoiceAndKeepsItsPlace(t *testing.T) {
	g := newRecordedGame(t)
	e := g.World.Spawn(audio.Sound{Source: "ramp.wav", Spatial: true, Range: 10, Playing: true}, scene.At(1, 0, 0))
	g.run(2)
	g.scene.Transforms.Get(e).Position.X = 20
	g.run(40)
	g.expectAnswer("getvoices", 0.0)
	g.scene.Transforms.Get(e).Position.X = 1
	g.run(6)
	g.expectNow("back within range", 0, ramped(0.8))
}
