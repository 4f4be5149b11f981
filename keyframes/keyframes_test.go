package keyframes_test

import (
	"fmt"
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/keyframes"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
	"github.com/carina-engine/carina/tween"
)

const linear, step, cubic = keyframes.Linear, keyframes.Step, keyframes.Cubic

func TestValuesBetweenKeysFollowClosedForms(t *testing.T) {
	g := newGame(t)
	e, up := g.lamp("/game/lamp"), geom.V3(0, 1, 0)
	cube := track("power", cubic, 0, 0, 2, 8) // t³, given its slopes
	cube.Keys[1].In = []float64{12}
	eased := track("position.x", linear, 0, 0, 2, 16)
	eased.Keys[1].Ease = tween.InQuad
	g.play(e, keyframes.Once, cube, eased,
		track("position.y", step, 0, 1, 0.5, 2, 0.6, 3), track("position.z", linear, 1, 5, 2, 6),
		track("rotation", linear, 0, geom.QuatIdentity(), 2, geom.AxisAngle(up, 4)), // the short way is 4 - 2π
		track("Lamp.tint", linear, 0, "#000000", 1, "#ffffff00"), track("bulbs", linear, 0, 0, 2, 7),
		track("on", linear, 0, false, 0.5, true), track("label", cubic, 0, "a", 0.4, "b", 0.51, "c"),
		track("params.wind", linear, 0, []float64{0, 4}, 2, []float64{4, 0}), track("params.glow", linear, 0, "#000000", 1, "#ffffff"))
	g.ticks(30)
	l, tr := g.read(e), g.scene.Transforms.Read(e)
	g.near(l.Power, 0.125)
	g.expect(tr.Position, geom.V3(1, 2, 5))
	g.near(float64(tr.Rotation.Euler().Y), (4-2*math.Pi)/4)
	grey := 1.055*math.Pow(0.5, 1/2.4) - 0.055
	g.near(float64(l.Tint.G), grey)
	g.near(float64(l.Tint.A), 0.5)
	g.expect([]any{l.Bulbs, l.On, l.Label}, "[2 true b]")
	params := l.Params.Map()
	g.near(params["wind"].([]any)[1].(float64), 3)
	g.near(float64(params["glow"].(geom.Color).R), grey)
}

func TestCubicKeysAreSmoothAndDoNotOvershoot(t *testing.T) {
	g := newGame(t)
	e := g.lamp("/game/lamp")
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOfN(rapid.Float64Range(-9, 9), 3, 3).Draw(t, "values")
		middle := rapid.Float64Range(0.2, 1.8).Draw(t, "middle")
		g.play(e, keyframes.Once, track("power", cubic, 0, values[0], middle, values[1], 2, values[2]))
		at := func(time float64) float64 { g.must(g.Seek(e, time)); return g.read(e).Power }
		x := rapid.Float64Range(0, 1).Draw(t, "x")
		for i, v := range []float64{at(x * middle), at(middle + x*(2-middle))} {
			if v < min(values[i], values[i+1])-1e-6 || v > max(values[i], values[i+1])+1e-6 {
				t.Errorf("%v is outside keys %d and %d", v, i, i+1)
			}
		}
		const h = 1e-6
		if before, after := (values[1]-at(middle-h))/h, (at(middle+h)-values[1])/h; math.Abs(before-after) > 0.01 {
			t.Errorf("the slope jumps from %v to %v", before, after)
		}
	})
}

func TestALaneOfEulerTurnsAllTheWayRound(t *testing.T) {
	for lane, name := range []string{"euler.x", "euler.y", "euler.z"} {
		g := newGame(t)
		e, angles := g.lamp("/game/wheel"), [3]float32{0.3, 0.5, 0.2}
		g.scene.Transforms.Get(e).Rotation = geom.Euler(0.3, 0.5, 0.2)
		g.play(e, keyframes.Once, track(name, linear, 0, 0, 1, 6.1))
		for tick := range 60 {
			g.ticks(1)
			angles[lane] = 6.1 * float32(tick+1) / 60
			if off := g.scene.Transforms.Read(e).Rotation.Angle(geom.Euler(angles[0], angles[1], angles[2])); off > 0.01 {
				t.Fatalf("%s is %v off in tick %d", name, off, tick)
			}
		}
	}
}

// The model walks through the clip in steps of one sixtieth of a second.
func TestTimeAndEventsFollowAModel(t *testing.T) {
	g := newGame(t)
	rapid.Check(t, func(t *rapid.T) {
		g.t = t
		e := g.lamp("/game/lamp")
		defer g.World.Destroy(e)
		length, speed := rapid.IntRange(1, 6).Draw(t, "length"), rapid.IntRange(-15, 15).Filter(func(n int) bool { return n != 0 }).Draw(t, "speed")
		mode := keyframes.Mode(rapid.IntRange(0, 2).Draw(t, "mode"))
		clip := keyframes.Clip{Tracks: []keyframes.Track{track("power", linear, 0, 0, float64(length)/60, length)}}
		for i := range length + 1 {
			clip.Events = append(clip.Events, keyframes.Event{Time: float64(i) / 60, Name: fmt.Sprint(i)})
		}
		timeline := g.timeline(mode, clip)
		timeline.Speed = float32(speed)
		done, err := g.Animate(e, timeline)
		g.must(err)
		var heard []any
		_, err = g.Registry.Listen(e, "event", func(args []any) error { heard = append(heard, args[0]); return nil })
		g.must(err)

		at, way := 0, 1
		if speed < 0 {
			at, way = length, -1
		}
		want := []int{at}
		atEnd := func() bool { return at+way < 0 || at+way > length }
		for range 8 {
			for range max(speed, -speed) {
				switch {
				case !atEnd():
				case mode == keyframes.Once:
					continue
				case mode == keyframes.Loop:
					at = length - at
					want = append(want, at)
				default:
					way = -way
				}
				at += way
				want = append(want, at)
			}
			g.ticks(1)
			g.near(g.read(e).Power, float64(at))
			g.expect(heard, want)
			g.expect(state(done) == "true", mode == keyframes.Once && atEnd())
		}
	})
}

func TestPlayStopSeekAndTheEnd(t *testing.T) {
	g := newGame(t)
	e, ends := g.lamp("/game/door"), 0
	opened := g.play(e, keyframes.Once, track("power", linear, 0, 0, 1, 60))
	_, err := g.Registry.Listen(e, "finished", func([]any) error { ends++; return nil })
	g.must(err)
	g.ticks(20)
	g.Timelines.Get(e).Paused = true
	g.ticks(5)
	g.near(g.read(e).Power, 20)
	g.expect(state(opened), "waiting")
	g.Stop(e)
	g.near(g.read(e).Power, 0)
	g.ticks(5)
	g.expect([]any{state(opened), g.read(e).Power, g.Timelines.Get(e).Time}, "[false 0 0]")
	_, err = g.Play(e)
	g.must(err)
	g.ticks(20)
	g.near(g.read(e).Power, 20)

	g.Timelines.Get(e).Speed = -2
	closed, err := g.Play(e)
	g.must(err)
	g.ticks(9)
	g.expect(state(closed), "waiting")
	g.ticks(1)
	g.expect([]any{state(closed), g.read(e).Power, g.Finished(e)}, "[true 0 true]")
	g.read(e).Power = 7 // a timeline that has ended leaves its members alone
	g.ticks(3)
	g.expect([]any{g.read(e).Power, ends}, "[7 1]")

	again, err := g.Play(e)
	g.must(err)
	g.ticks(1)
	g.near(g.read(e).Power, 58)
	g.must(g.Seek(e, 0.5))
	g.near(g.read(e).Power, 30)
	g.World.Destroy(e)
	g.ticks(1)
	g.expect(state(again), false)
}

func TestTargetsAreFoundByPathAndAgainWhenReplaced(t *testing.T) {
	g := newGame(t)
	house, lamp := g.lamp("/game/house"), g.lamp("/game/house/lamp")
	g.play(house, keyframes.Once, track("lamp:power", linear, 0, 0, 1, 60), track("lamp:label", step, 0, "lit"))
	g.ticks(10)
	twin, err := g.Registry.Clone(house, "/game/twin")
	g.must(err)
	g.Timelines.Get(twin).Speed = 2
	g.World.Destroy(lamp)
	g.ticks(5)
	lamp = g.lamp("/game/house/lamp")
	g.ticks(5)
	g.near(g.read(lamp).Power, 20)
	g.expect(g.read(lamp).Label, "lit")
	g.near(g.read(g.Registry.Child(twin, "lamp")).Power, 30)
}

func TestARestoredWorldGoesOnAlike(t *testing.T) {
	g := newGame(t)
	house, lamp := g.lamp("/game/house"), g.lamp("/game/house/lamp")
	g.play(house, keyframes.PingPong, track("lamp:power", cubic, 0, 0, 0.2, 5, 0.5, 1), track("label", step, 0, "a", 0.1, "b"))
	g.ticks(40)
	g.must(g.Registry.Rename(lamp, "moved")) // its track stays with it
	g.read(house).Label = "the game's"
	var saved, first, second snapshot.Snapshot
	g.must(g.Snapshots.Take(&saved))
	for _, after := range []*snapshot.Snapshot{&first, &second} {
		g.ticks(8)
		g.near(g.read(lamp).Power, 5)
		g.expect(g.read(house).Label, "the game's")
		g.must(g.Snapshots.Take(after))
		g.must(g.Snapshots.Restore(&saved))
	}
	g.expect(first.Hash(), second.Hash())
}

func crowd(g game, n int, tracks ...keyframes.Track) {
	timeline := g.timeline(keyframes.Loop, keyframes.Clip{Tracks: tracks, Events: []keyframes.Event{{Time: 0.05, Name: "step"}}})
	for i := range n {
		timeline.Time = float64(i%100) / 1000
		g.World.Spawn(scene.At(0, 0, 0), Lamp{}, timeline)
	}
	g.ticks(20)
}

func TestSteadyTicksAllocateNothing(t *testing.T) {
	g := newGame(t)
	crowd(g, 50, track("position.y", cubic, 0, 0, 0.1, 1), track("euler.y", linear, 0, 0, 0.1, 6),
		track("tint", linear, 0, "#ff0000", 0.1, "#0000ff"), track("label", step, 0, "same"), track("bulbs", linear, 0, 2, 0.1, 2))
	g.expect(testing.AllocsPerRun(20, func() { _ = g.RunFrames(1) }), 0)
}

func BenchmarkTenThousandTimelines(b *testing.B) {
	for _, t := range []keyframes.Track{
		track("position", cubic, 0, geom.Vec3{}, 1, geom.V3(1, 2, 3), 2, geom.Vec3{}), track("tint", linear, 0, "#ff0000", 2, "#0000ff"),
	} {
		b.Run(t.Member, func(b *testing.B) {
			g := newGame(b)
			crowd(g, 10_000, t)
			for b.Loop() {
				g.ticks(1)
			}
		})
	}
}
