package ai

import (
	"flag"
	"math"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/scene"
)

var doorways = flag.Int("doorways", 1, "how many arrangements of the crowd to send through each doorway")

// wall is a box on the floor, by its corners in whole metres.
type wall struct{ x0, z0, x1, z1 int }

func (w wall) holds(p geom.Vec3, margin float32) bool {
	return p.X > float32(w.x0)-margin && p.X < float32(w.x1)+margin && p.Z > float32(w.z0)-margin && p.Z < float32(w.z1)+margin
}

var surfaceKinds = []string{"grid", "mesh"}

// yard makes a floor of 40 m each way with walls, and a surface of a kind for it.
func (g game) yard(kind string, walls ...wall) ecs.Entity {
	g.floor()
	costs := make([]float32, 40*40)
	for i := range costs {
		costs[i] = 1
	}
	for _, w := range walls {
		g.block(geom.V3(float32(w.x0+w.x1)/2, 1.5, float32(w.z0+w.z1)/2), geom.V3(float32(w.x1-w.x0), 3, float32(w.z1-w.z0)))
		for z := w.z0; z < w.z1; z++ {
			clear(costs[(z+20)*40+w.x0+20 : (z+20)*40+w.x1+20])
		}
	}
	if kind == "mesh" {
		return g.spawn("/ways", scene.At(0, 0, 0), NavMesh{CellSize: 0.2})
	}
	return g.spawn("/ways", scene.At(0, 0, 0), NavGrid{Columns: 40, Costs: costs, Origin: geom.V3(-20, 0, -20)})
}

func onEachSurface(t *testing.T, test func(t *testing.T, kind string)) {
	for _, kind := range surfaceKinds {
		t.Run(kind, func(t *testing.T) { test(t, kind) })
	}
}

// send makes an agent that goes from one place to another.
func (g game) send(from, to geom.Vec3, a Agent, more ...any) ecs.Entity {
	a.GoTo(to)
	return g.spawn("", append(more, scene.At(from.X, from.Y, from.Z), a)...)
}

// walkOut runs until no agent is under way, and returns the seconds that took.
func (g game) walkOut(most float32, each func()) float32 {
	g.t.Helper()
	for tick := range int(most * 60) {
		if g.ticks(1); each != nil {
			each()
		}
		busy := false
		for i := range g.crowd.walkers {
			busy = busy || g.Agents.Read(g.crowd.walkers[i].entity).Progress() == Underway
		}
		if !busy {
			return float32(tick+1) / 60
		}
	}
	g.t.Errorf("agents are still under way after %v s", most)
	return most
}

// tightest returns the least distance between two agents, as a part of their radii.
func (g game) tightest(agents []ecs.Entity) float32 {
	least, places, radii := float32(math.MaxFloat32), make([]geom.Vec2, len(agents)), make([]float32, len(agents))
	for i, e := range agents {
		places[i], radii[i] = planar(g.at(e)), g.Agents.Read(e).Radius
		for j := range i {
			if d, r := places[i].Sub(places[j]).LenSq(), radii[i]+radii[j]; d < least*least*r*r {
				least = geom.Sqrt(d) / r
			}
		}
	}
	return least
}

func (g game) allArrived(agents []ecs.Entity, within float32) {
	g.t.Helper()
	for i, e := range agents {
		if a := g.Agents.Read(e); a.Progress() != Arrived || planarDistance(g.at(e), a.Goal()) > within {
			g.t.Errorf("agent %d is %s at %v, and its goal is %v", i, a.Progress().Names()[a.Progress()], g.at(e), a.Goal())
		}
	}
}

// swapSides puts two blocks of agents either side of x = 0, each bound for its mirror image.
func (g game) swapSides(count int, seed uint64) (agents []ecs.Entity) {
	random := rand.New(rand.NewPCG(seed, 7))
	for i := range count {
		at := geom.V3(5+1.3*float32(i/20), 0, 1.3*(float32(i/2%10)-4.5))
		if seed > 0 {
			at = at.Add(geom.V3(random.Float32()-0.5, 0, random.Float32()-0.5).Mul(0.3))
		}
		if i%2 == 0 {
			at.X = -at.X
		}
		agents = append(agents, g.send(at, geom.V3(-at.X, 0, at.Z), Agent{}))
	}
	return agents
}

func TestTwoHundredAgentsSwapSidesThroughADoorway(t *testing.T) {
	if testing.Short() {
		t.Skip("it takes a second on each surface")
	}
	onEachSurface(t, func(t *testing.T, kind string) {
		for seed := range *doorways {
			half := 3 - seed%2 // metres
			g, walls := newGame(t), []wall{{-1, -20, 1, -half}, {-1, half, 1, 20}}
			g.yard(kind, walls...)
			agents, tight, tick := g.swapSides(200, uint64(seed/2)), float32(9), 0
			for _, e := range agents {
				_, err := g.Registry.Listen(e, "arrive", func([]any) error {
					g.allArrived([]ecs.Entity{e}, 0.1+3.5/60) // its reach, and that tick's step
					return nil
				})
				g.must(err)
			}
			seconds := g.walkOut(120, func() {
				if tick++; tick%20 != 0 {
					return
				}
				tight = min(tight, g.tightest(agents))
				for _, e := range agents {
					if at := g.at(e); walls[0].holds(at, 0.2) || walls[1].holds(at, 0.2) {
						t.Fatalf("an agent is in the wall, at %v", at)
					}
				}
			})
			g.ticks(360) // those who made way go back
			g.allArrived(agents, 0.5)
			if t.Logf("%d m wide: %.1f s, tightest %.2f", 2*half, seconds, tight); tight < 0.5 { // two that squeeze past keep 0.53
				t.Errorf("two agents came within %v of their radii", tight)
			}
		}
	})
}

func TestAgentsInARingCrossToTheOtherSide(t *testing.T) {
	for _, count := range []int{2, 4, 40} {
		g := newGame(t)
		var agents []ecs.Entity
		for i := range count {
			sin, cos := geom.Sincos(2 * math.Pi * float32(i) / float32(count))
			agents = append(agents, g.send(geom.V3(10*cos, 0, 10*sin), geom.V3(-10*cos, 0, -10*sin), Agent{}))
		}
		tight := float32(9)
		seconds := g.walkOut(30, func() { tight = min(tight, g.tightest(agents)) })
		g.allArrived(agents, 0.5)
		t.Log(count, seconds, tight)
		// Alone, 20 m take 5.7 s.
		if count <= 4 && (seconds > 7.5 || tight < 0.98) || tight < 0.8 {
			t.Errorf("%d agents took %v s, and came within %v of their radii", count, seconds, tight)
		}
	}
}

func TestACrowdWithOneGoalGathersAndComesToRest(t *testing.T) {
	g := newGame(t)
	var agents []ecs.Entity
	for i := range 60 {
		agents = append(agents, g.send(geom.V3(float32(i%8), 0, float32(i/8)), geom.V3(-10, 0, 0), Agent{}))
	}
	t.Log(g.walkOut(20, nil))
	g.ticks(240)
	g.allArrived(agents, 6)
	for _, e := range agents {
		g.near("the speed at rest", g.Agents.Read(e).Velocity().Len(), 0, 0.05)
	}
}

func TestAgentsOnOneSpotSpreadOut(t *testing.T) {
	g := newGame(t)
	var agents []ecs.Entity
	for range 30 {
		agents = append(agents, g.spawn("", Agent{}))
	}
	if g.ticks(240); g.tightest(agents) < 0.9 {
		t.Errorf("they are within %v of their radii", g.tightest(agents))
	}
}

func TestWhoMakesWayForWhom(t *testing.T) {
	for _, c := range []struct {
		name          string
		other         []any
		walker        Agent
		pushed, round bool
	}{
		{"an equal", []any{Agent{}}, Agent{}, true, true},
		{"a superior", []any{Agent{Priority: 1}}, Agent{}, false, true},
		{"an inferior", []any{Agent{Priority: -1}}, Agent{}, true, false},
		{"a paused agent", []any{Agent{Paused: true}}, Agent{}, false, true},
		{"a giant", []any{Agent{Paused: true, Radius: 3}}, Agent{}, false, true},
		{"a character", []any{physics.Character{GravityScale: physics.None}}, Agent{}, false, true},
		{"a ghost", []any{Agent{Ghost: true}}, Agent{}, false, false},
		{"anyone, as a ghost", []any{Agent{}}, Agent{Ghost: true}, false, false},
		{"one upstairs", []any{Agent{Lift: -2.5}}, Agent{}, false, false},
	} {
		t.Run(c.name, func(t *testing.T) {
			g := newGame(t)
			other, e := g.spawn("", c.other...), g.send(geom.V3(-6, 0, 0.05), geom.V3(6, 0, 0.05), c.walker)
			var pushed, aside float32
			g.walkOut(8, func() { pushed, aside = max(pushed, g.at(other).Len()), max(aside, g.at(e).Abs().Z-0.05) })
			if pushed > 0.1 != c.pushed || aside > 0.2 != c.round {
				t.Errorf("the other moved %v m, and the walker %v m aside", pushed, aside)
			}
			g.ticks(90)
			g.allArrived([]ecs.Entity{e}, 0.11)
			g.nearVec("the other's place afterwards", g.at(other), geom.Vec3{}, 0.11)
		})
	}
}

func TestAnAgentThatPassesItsGoalSidewaysDoesNotCircleIt(t *testing.T) {
	for _, acceleration := range []float32{3, 20} {
		for _, aside := range []float32{0.2, 0.4, 0.6, 2, 4} {
			g := newGame(t)
			e := g.send(geom.Vec3{}, geom.V3(50, 0, 0), Agent{Acceleration: acceleration, Reach: 0.02})
			g.ticks(75)
			g.Agents.Get(e).GoTo(g.at(e).Add(geom.V3(0, 0, aside)))
			g.walkOut(6, nil)
			g.allArrived([]ecs.Entity{e}, 0.02)
		}
	}
}

func TestAFastAgentOvertakesASlowOne(t *testing.T) {
	g := newGame(t)
	g.send(geom.V3(2, 0, 0), geom.V3(30, 0, 0), Agent{Speed: 1})
	e := g.send(geom.Vec3{}, geom.V3(14, 0, 0), Agent{})
	g.ticks(300)
	g.allArrived([]ecs.Entity{e}, 0.11)
}

func TestTwoAgentsGetPastEachOtherInANarrowPassage(t *testing.T) {
	g := newGame(t)
	g.yard("grid", wall{-6, -20, 6, 0}, wall{-6, 2, 6, 20}) // their centres have 1.2 m of its width
	left, right := geom.V3(-8, 0, 1), geom.V3(8, 0, 1)
	agents := []ecs.Entity{g.send(left, right, Agent{Radius: 0.8}), g.send(right, left, Agent{Radius: 0.8})}
	g.walkOut(20, nil)
	g.allArrived(agents, 0.15) // its reach, and the way in which it stops
}

func TestTurningFollowsTheShorterArcAtItsRate(t *testing.T) {
	for from := float32(-3); from < 3.2; from += 0.5 {
		for to := float32(-math.Pi); to < 3.2; to += math.Pi / 8 {
			sin, cos := geom.Sincos(to)
			up := geom.V3(0, 1, 0)
			start, want := geom.AxisAngle(up, from), geom.AxisAngle(up, to)
			got := turnToward(start, geom.V2(2*sin, 2*cos), 0.3)
			if left := max(start.Angle(want)-0.3, 0); math.Abs(float64(got.Angle(want)-left)) > 0.005 {
				t.Fatalf("from %v to %v, %v is left, want %v", from, to, got.Angle(want), left)
			}
		}
	}
}

// wanderers makes a game whose agents are under way, with one to 4 square metres,
// and in no order of place.
func wanderers(b *testing.B, kind string, count int) game {
	g, side := newGame(b), int(math.Ceil(math.Sqrt(float64(count))))
	g.must(g.SetPathsPerTick(count / 50))
	switch width := float32(2 * side); kind {
	case "grid":
		g.spawn("", scene.At(0, 0, 0), NavGrid{Columns: int32(2 * side), Rows: int32(2 * side)})
	case "mesh":
		g.block(geom.V3(width/2, -0.5, width/2), geom.V3(width, 1, width))
		for i := range (side / 5) * (side / 5) {
			g.block(geom.V3(float32(i%(side/5)*10+4), 1, float32(i/(side/5)*10+4)), geom.V3(1, 2, 1))
		}
		g.spawn("", scene.At(0, 0, 0), NavMesh{CellSize: 0.2})
	}
	for _, i := range rand.New(rand.NewPCG(1, 2)).Perm(count) {
		var a Agent
		a.Wander(10, 0)
		g.spawn("", scene.At(float32(i%side*2+1), 0, float32(i/side*2+1)), a)
	}
	g.ticks(90)
	return g
}

// BenchmarkAgents gives the quickest tick of 1,000 and of 10,000 agents on one
// worker. The two take turns, so that they meet the same load on the machine.
func BenchmarkAgents(b *testing.B) {
	for _, kind := range append([]string{"open"}, surfaceKinds...) {
		b.Run(kind, func(b *testing.B) {
			games, best := [2]game{wanderers(b, kind, 1000), wanderers(b, kind, 10000)}, [2]float64{math.Inf(1), math.Inf(1)}
			b.ReportAllocs()
			for b.Loop() {
				for i, g := range games {
					for range 2 { // the second finds its own data in the cache
						start := time.Now()
						g.ticks(1)
						best[i] = min(best[i], 1000*time.Since(start).Seconds())
					}
				}
			}
			b.ReportMetric(best[0], "ms/1k")
			b.ReportMetric(best[1], "ms/10k")
			b.ReportMetric(best[1]/best[0], "ratio")
		})
	}
}
