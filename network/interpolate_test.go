package network_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/network/nettest"
	"github.com/carina-engine/carina/network/playtest"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

// lap is a circle of 5 m, run at 5 m/s.
func lap(tick float64) scene.Transform {
	sin, cos := math.Sincos(tick / 60)
	return scene.At(float32(5*cos), 0, float32(5*sin)).Rotated(geom.V3(0, 1, 0), float32(tick/60))
}

func TestReplicasKeepToTheTruePath(t *testing.T) {
	for _, c := range []struct {
		name                    string
		faults                  nettest.Faults
		off, turn, jerk, behind float64 // the 99th percentile in metres, radians, metres a tick and seconds
	}{
		{"clean", nettest.Faults{}, 0.012, 0.002, 0.01, 0.15},
		{"bad", badWeather, 0.05, 0.01, 0.03, 0.4},
	} {
		inRealm(t, func(t *testing.T, r realm, server, client *playtest.End) {
			r.must(client.Net.Simulate(c.faults))
			runner := r.put("", lap(0))
			server.OnTick("run", func(tick systems.Tick) { *part[scene.Transform](server, runner) = lap(float64(tick.Number)) })
			r.Step(300)
			var off, turn, jerk, behind []float64
			twin := r.twin(client, runner)
			for range 3600 {
				last := part[scene.Transform](client, twin).Position
				r.Step(1)
				got, want := part[scene.Transform](client, twin), lap(client.Net.ShownTick())
				off, turn = append(off, float64(got.Position.Distance(want.Position))), append(turn, float64(got.Rotation.Angle(want.Rotation)))
				jerk = append(jerk, math.Abs(float64(got.Position.Distance(last))-5.0/60))
				behind = append(behind, (server.Net.ShownTick()-client.Net.ShownTick())/60)
			}
			for _, m := range []struct {
				what   string
				values []float64
				most   float64
			}{{"distance from the path", off, c.off}, {"angle", turn, c.turn}, {"error of a tick's step", jerk, c.jerk}, {"delay", behind, c.behind}} {
				slices.Sort(m.values)
				t.Logf("%s, %s: median %.4f, 99%% %.4f, worst %.4f", c.name, m.what, m.values[1800], m.values[3564], m.values[3599])
				if m.values[3564] > m.most {
					t.Errorf("%s: the %s passes %v", c.name, m.what, m.most)
				}
			}
		})
	}
}

func TestATeleportIsNotInterpolated(t *testing.T) {
	for _, faults := range []nettest.Faults{{}, badWeather} {
		inRealm(t, func(t *testing.T, r realm, server, client *playtest.End) {
			r.must(client.Net.Simulate(faults))
			e := r.put("", scene.At(0, 0, 0))
			places, err := app.Find[*scene.Plugin](server.App)
			r.must(err)
			r.Step(120)
			twin, jumps, last := r.twin(client, e), 0, float32(0)
			for i := range 640 {
				at := &part[scene.Transform](server, e).Position
				if at.Z += 0.05; i%60 == 0 && i < 600 {
					at.X = 100 - at.X
					places.Teleport(e)
				}
				r.Step(1)
				r.must(client.Systems.Step(time.Second / 240)) // so that frames fall between ticks
				x := part[scene.Drawn](client, twin).Translation().X
				if x != 0 && x != 100 {
					t.Fatalf("it is drawn at %v", x)
				} else if x != last {
					jumps, last = jumps+1, x
				}
			}
			if jumps != 10 {
				t.Errorf("%d jumps", jumps)
			}
		})
	}
}

// An entity at rest is not sent, so its last packet may be long ago.
func TestAStartAndAStopAreOnTime(t *testing.T) {
	inRealm(t, func(t *testing.T, r realm, server, client *playtest.End) {
		e, truth := r.put("", scene.At(0, 0, 0)), map[int]float32{}
		server.OnTick("dash", func(tick systems.Tick) {
			at := &part[scene.Transform](server, e).Position
			if tick.Number%180 < 30 {
				at.X += 0.1
			}
			truth[int(tick.Number)] = at.X
		})
		r.Step(60)
		for range 600 {
			r.Step(1)
			got, want := part[scene.Transform](client, r.twin(client, e)).Position.X, truth[int(math.Round(client.Net.ShownTick()))]
			if math.Abs(float64(got-want)) > 0.12 {
				t.Fatalf("at tick %.1f it is at %v, want %v", client.Net.ShownTick(), got, want)
			}
		}
	})
}
