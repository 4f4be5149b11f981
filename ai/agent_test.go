package ai

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/carina-engine/carina/debugdraw"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
)

// agentLog records an agent's signals.
func (g game) agentLog(e ecs.Entity) *[]string {
	log := new([]string)
	for _, signal := range []string{"arrive", "giveUp", "reach", "cross"} {
		_, err := g.Registry.Listen(e, signal, func(args []any) error {
			if *log = append(*log, signal); signal != "cross" && len(args) > 0 {
				*log = append(*log, fmt.Sprint(args[0]))
			}
			return nil
		})
		g.must(err)
	}
	return log
}

func (g game) logged(log *[]string, want string) {
	if g.t.Helper(); strings.Join(*log, " ") != want {
		g.t.Errorf("the signals were %q, want %q", *log, want)
	}
}

func (g game) tell(e ecs.Entity, method string, args ...any) (any, error) {
	m, err := g.Registry.Member(e, method)
	g.must(err)
	return m.Call(e, args...)
}

var (
	agentScreen = []wall{{-1, -5, 1, 5}}
	agentPen    = []wall{{5, -3, 6, 3}, {10, -3, 11, 3}, {5, -4, 11, -3}, {5, 3, 11, 4}}
)

func TestAnAgentWalksAtItsSpeedAndFacesItsWay(t *testing.T) {
	g := newGame(t)
	e := g.send(geom.V3(0, 2, 0), geom.V3(-10, 0, 0), Agent{Speed: 2, Acceleration: physics.None, Reach: physics.None})
	log := g.agentLog(e)
	g.ticks(120)
	g.nearVec("the place after 2 s", g.at(e), geom.V3(-4, 2, 0), 1e-3)
	g.nearVec("the facing", g.scene.Forward(e), geom.V3(-1, 0, 0), 1e-3)
	g.near("the rest", g.Agents.Read(e).Remaining(), 6, 0.04)
	g.near("the seconds left", g.walkOut(5, nil), 3, 0.04)
	g.ticks(30)
	g.nearVec("the end", g.at(e), geom.V3(-10, 2, 0), 0.01)
	g.logged(log, "arrive")
}

func TestAnAgentTakesTheShortWayRoundAWall(t *testing.T) {
	onEachSurface(t, func(t *testing.T, kind string) {
		for _, more := range [][]any{nil, {physics.Character{}}} {
			g := newGame(t)
			g.yard(kind, agentScreen...)
			e := g.send(geom.V3(-5, 0, 1), geom.V3(5, 0, 1), Agent{}, more...)
			var walked float32
			last := g.at(e)
			g.walkOut(6, func() {
				if walked, last = walked+planarDistance(g.at(e), last), g.at(e); agentScreen[0].holds(last, 0.2) {
					t.Fatalf("it is in the wall, at %v", last)
				}
			})
			g.near("the metres walked", walked, 2*math.Sqrt2*4+2+0.8, 0.8) // a string round the wall, and its room
			g.ticks(30)
			g.allArrived([]ecs.Entity{e}, 0.11)
			if k := g.physics.Characters.Get(e); k != nil {
				g.nearVec("the character's walk", k.Walk, geom.Vec3{}, 0)
				k.Walk.X = 2
				g.ticks(60)
				g.near("where the game walked it", g.at(e).X, 7, 0.15)
			}
		}
	})
}

func TestAnAgentUnderATurnedParentWalksInTheWorld(t *testing.T) {
	g := newGame(t)
	g.yard("grid")
	g.spawn("/a", scene.At(3, 5, 1).Rotated(geom.V3(0, 1, 0), 1).Scaled(2))
	e := g.spawn("/a/b", Agent{Lift: 0.9})
	g.Agents.Get(e).GoTo(geom.V3(3, 0, -7))
	g.walkOut(4, nil)
	g.nearVec("the place", g.at(e), geom.V3(3, 0.9, -7), 0.11)
	g.nearVec("the facing", g.scene.Forward(e), geom.V3(0, 0, -1), 0.01)
}

func TestAnUnreachableGoalEndsAtTheNearestPlace(t *testing.T) {
	onEachSurface(t, func(t *testing.T, kind string) {
		g := newGame(t)
		g.yard(kind, agentPen...)
		e := g.send(geom.V3(0, 0, 0.5), geom.V3(6.7, 0, 0.5), Agent{})
		log := g.agentLog(e)
		if g.ticks(1); !g.Agents.Read(e).Partial() {
			t.Error("the path is not marked partial")
		}
		g.walkOut(4, nil)
		g.nearVec("the place", g.at(e), geom.V3(4.5, 0, 0.5), 0.4)
		g.logged(log, "giveUp unreachable")

		*log = nil
		g.Agents.Get(e).Patience = 1
		g.Agents.Get(e).Chase(g.spawn("", scene.At(6.5, 0, 0.5), Agent{Radius: 2, Ghost: true}))
		g.walkOut(3, nil)
		g.logged(log, "giveUp unreachable") // and it is not caught through the wall
	})
}

func TestAnAgentGivesUpBehindWhatItsSurfaceLacks(t *testing.T) {
	g := newGame(t)
	g.floor()
	g.block(geom.V3(2, 1, 0), geom.V3(1, 2, 30))
	log := g.agentLog(g.send(geom.Vec3{}, geom.V3(5, 0, 0), Agent{Patience: 1}, physics.Character{}))
	g.near("the seconds", g.walkOut(3, nil), 1.4, 0.2)
	g.logged(log, "giveUp stuck")
}

func TestChasingAndFollowing(t *testing.T) {
	onEachSurface(t, func(t *testing.T, kind string) {
		g := newGame(t)
		g.yard(kind, agentScreen...)
		prey := g.send(geom.V3(3, 0, 0), geom.V3(18, 0, -15), Agent{Speed: 1.5})
		hunter, friend := g.spawn("", scene.At(-3, 0, 0), Agent{}), g.spawn("", scene.At(5, 0, 8), Agent{})
		log := g.agentLog(hunter)
		g.Agents.Get(hunter).Chase(prey)
		g.Agents.Get(friend).Follow(prey, 3)
		for i := 0; i < 600 && len(*log) == 0; i++ {
			g.ticks(1)
		}
		g.logged(log, "arrive")
		g.near("the hunter's distance", g.at(hunter).Distance(g.at(prey)), 0.87, 0.1)
		g.ticks(120)
		g.near("the friend's distance", g.at(friend).Distance(g.at(prey)), 3, 0.4)
		g.Agents.Get(hunter).Chase(prey)
		g.World.Destroy(prey)
		g.ticks(1)
		g.logged(log, "arrive giveUp gone")
	})
}

func TestFleeing(t *testing.T) {
	onEachSurface(t, func(t *testing.T, kind string) {
		g := newGame(t)
		g.yard(kind, append(agentPen, agentScreen...)...)
		threat := g.spawn("", scene.At(-5, 0, 0))
		free, penned := g.spawn("", scene.At(-2, 0, 0), Agent{}), g.spawn("", scene.At(7, 0, 0), Agent{Patience: 1})
		freeLog, pennedLog := g.agentLog(free), g.agentLog(penned)
		g.Agents.Get(free).Flee(threat, 12)
		g.Agents.Get(penned).FleePoint(geom.V3(6.5, 0, 0), 10)
		g.walkOut(7, func() {
			if g.at(free).Distance(g.at(threat)) < 2.5 {
				t.Fatal("it runs towards the threat")
			}
		})
		g.logged(freeLog, "arrive")
		g.near("the distance", g.at(free).Distance(g.at(threat)), 12.2, 0.4)
		g.logged(pennedLog, "giveUp stuck")
		if g.at(penned).X < 9 {
			t.Errorf("the penned one cowers at %v", g.at(penned))
		}
	})
}

func TestPatrolling(t *testing.T) {
	a, b, c, shut := geom.V3(0, 0, 0), geom.V3(2, 0, 0), geom.V3(2, 0, 2), geom.V3(7, 0, 0)
	for _, test := range []struct {
		points  []geom.Vec3
		options PatrolOptions
		want    string
	}{
		{[]geom.Vec3{a, b, c}, PatrolOptions{}, "0 1 2 0 1"},
		{[]geom.Vec3{a, b, c}, PatrolOptions{PingPong: true}, "0 1 2 1 0 1"},
		{[]geom.Vec3{a, b, c}, PatrolOptions{Once: true}, "0 1 2 arrive"},
		{[]geom.Vec3{a, b, c}, PatrolOptions{Once: true, PingPong: true}, "0 1 2 1 0 arrive"},
		{[]geom.Vec3{c, b, a}, PatrolOptions{Nearest: true}, "2 0 1 2"},
		{[]geom.Vec3{a, b, c}, PatrolOptions{Pause: 3}, "0 1 ."},
		{[]geom.Vec3{a, shut, b}, PatrolOptions{}, "0 2 0"},
		{[]geom.Vec3{shut, shut}, PatrolOptions{PingPong: true}, "giveUp unreachable"},
	} {
		g := newGame(t)
		g.yard("grid", agentPen...)
		e := g.spawn("", Agent{})
		log := g.agentLog(e)
		g.Agents.Get(e).Patrol(test.points, test.options)
		g.ticks(300)
		if got := strings.ReplaceAll(strings.Join(*log, " "), "reach ", "") + " ."; !strings.HasPrefix(got, test.want) {
			t.Errorf("%v with %+v gives %q, want %q", test.points, test.options, got, test.want)
		}
	}
}

func TestWanderingStaysNearAndKeepsMoving(t *testing.T) {
	for _, kind := range append([]string{"open"}, surfaceKinds...) {
		g := newGame(t)
		if kind != "open" {
			g.yard(kind, agentScreen...)
		}
		start := geom.V3(-8, 0, 0)
		e := g.spawn("", scene.At(start.X, 0, 0), Agent{})
		g.Agents.Get(e).Wander(4, 0.3)
		box, rested := geom.EmptyBox(), 0
		for range 1200 {
			g.ticks(1)
			if box = box.Extend(g.at(e)); g.at(e).Distance(start) > 5 {
				t.Fatalf("%s: it has strayed to %v", kind, g.at(e))
			}
			if g.Agents.Read(e).Velocity() == (geom.Vec3{}) {
				rested++
			}
		}
		if size := box.Size(); size.X < 4 || size.Z < 4 || rested < 50 || rested > 600 {
			t.Errorf("%s: it covered %v, and rested for %d ticks", kind, size, rested)
		}
	}
}

func TestSearchesWaitTheirTurn(t *testing.T) {
	g := newGame(t)
	g.yard("grid")
	g.must(g.SetPathsPerTick(3))
	var agents []ecs.Entity
	for i := range 10 {
		agents = append(agents, g.spawn("", scene.At(float32(i), 0, 0), Agent{}))
	}
	for tick := 1; tick <= 4; tick++ {
		for i, e := range agents { // even those who ask anew each tick starve nobody
			g.Agents.Get(e).GoTo(geom.V3(float32(i), 0, float32(10+tick)))
		}
		g.ticks(1)
		for i, e := range agents {
			if has := g.Agents.Read(e).Remaining() > 0; has != (i < 3*tick) {
				t.Fatalf("in tick %d, whether agent %d has a path is %v", tick, i, has)
			}
		}
	}
	g.walkOut(6, nil)
	g.allArrived(agents, 0.11)
}

func TestAnAgentCopesWithChangesOnItsWay(t *testing.T) {
	g := newGame(t)
	grid := g.yard("grid")
	e := g.send(geom.V3(-5, 0, 0.5), geom.V3(5, 0, 0.5), Agent{})
	g.ticks(20)
	costs := slices.Clone(g.NavGrids.Read(grid).Costs)
	for z := 15; z < 25; z++ {
		costs[z*40+20] = 0
	}
	g.NavGrids.Get(grid).Costs = costs
	if g.ticks(1); g.Agents.Read(e).Remaining() < 12 {
		t.Errorf("its path is still %v", g.Agents.Read(e).Path(nil))
	}
	g.Agents.Get(e).Paused = true
	before := g.at(e)
	g.ticks(10)
	g.nearVec("the place while paused", g.at(e), before, 0)
	g.Agents.Get(e).Paused = false
	g.ticks(10)
	g.scene.Transforms.Get(e).Position = geom.V3(8, 3, 0.5)
	g.near("the seconds after a teleport", g.walkOut(5, nil), 1.2, 0.4)
	g.nearVec("the end", g.at(e), geom.V3(5, 0, 0.5), 0.11)
}

func TestACrowdFlowsWithoutSearches(t *testing.T) {
	g := newGame(t)
	g.yard("grid", agentScreen...)
	field := g.spawn("/field", scene.At(8, 0, 0), FlowField{})
	var agents []ecs.Entity
	for i := range 30 {
		agents = append(agents, g.spawn("", scene.At(float32(-4-i%6), 0, float32(i/6-2)), Agent{}))
		_, err := g.tell(agents[i], "goTo", field)
		g.must(err)
	}
	g.walkOut(20, func() {
		if len(g.crowd.searches) > 0 {
			t.Fatal("one of them searches")
		}
	})
	g.allArrived(agents, 4.5)
}

func TestOrdersByNameCanBeAwaited(t *testing.T) {
	g := newGame(t)
	e := g.spawn("/guard", Agent{})
	g.spawn("/route/a", scene.At(1, 0, 0))
	g.spawn("/route/b", scene.At(1, 0, 1))
	var results []string
	ask := func(method string, args ...any) {
		result, err := g.tell(e, method, args...)
		g.must(err)
		result.(registry.Awaitable).Await(func(v any, _ error) { results = append(results, fmt.Sprint(method, " ", v)) })
	}
	ask("chase", "../route/a")
	ask("patrol", "/route", map[string]any{"once": true})
	g.walkOut(3, nil)
	g.nearVec("the end", g.at(e), geom.V3(1, 0, 1), 0.11)
	ask("flee", []any{1., 0., 1.}, 1.)
	g.walkOut(3, nil)
	ask("goTo", "/route/a")
	g.World.Destroy(e)
	g.ticks(1)
	g.logged(&results, "chase false patrol true flee true goTo false")
}

func TestBadOrdersAreRefused(t *testing.T) {
	g := newGame(t)
	e := g.send(geom.Vec3{}, geom.V3(9, 0, 0), Agent{})
	g.spawn("/player", scene.At(0, 0, 0))
	for want, call := range map[string][]any{
		"within 1e+06 m":  {"goTo", []any{1e9, 0., 0.}},
		"player":          {"chase", "/plaer"},
		"own target":      {"chase", e},
		"is local":        {"follow", "/sys", 1.},
		"distance is -1":  {"flee", "/player", -1.},
		"has 0 points":    {"patrol", []any{}},
		"point 1: expect": {"patrol", []any{"/player", true}},
		"pause is -2":     {"wander", 1., -2.},
	} {
		if _, err := g.tell(e, call[0].(string), call[1:]...); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v gives %v, want %q", call, err, want)
		}
	}
	if a := g.Agents.Read(e); a.Task() != TaskGoTo || a.Orders() != 1 {
		t.Error("a refused order replaced the one before")
	}
}

func TestAFaultyAgentIsReportedOnceAndTheRestWalkOn(t *testing.T) {
	nan := float32(math.NaN())
	for want, spoil := range map[string]func(game, ecs.Entity, *Agent){
		"speed is NaN":          func(_ game, _ ecs.Entity, a *Agent) { a.Speed = nan },
		"the goal is":           func(_ game, _ ecs.Entity, a *Agent) { a.GoTo(geom.V3(nan, 0, 0)) },
		"has 0 points":          func(_ game, _ ecs.Entity, a *Agent) { a.Patrol(nil, PatrolOptions{}) },
		"neither a NavMesh nor": func(_ game, e ecs.Entity, a *Agent) { a.Surface = e },
		"is no FlowField":       func(g game, _ ecs.Entity, a *Agent) { a.Flow(g.yard("grid")) },
		"its position is":       func(g game, e ecs.Entity, _ *Agent) { g.scene.Transforms.Get(e).Position.X = 1e30 },
	} {
		g := newGame(t)
		bad, good := g.send(geom.Vec3{}, geom.V3(9, 0, 0), Agent{}), g.send(geom.V3(0, 0, 1), geom.V3(0, 0, 3), Agent{})
		log := g.agentLog(bad)
		g.ticks(2)
		spoil(g, bad, g.Agents.Get(bad))
		if text := g.ticksWithErrors(70); strings.Count(text, want) != 1 {
			t.Errorf("the log is %q, want %q once", text, want)
		}
		g.logged(log, "giveUp error")
		g.allArrived([]ecs.Entity{good}, 0.11)
	}
}

// bustle gives a game more agents than one worker takes, with orders of each kind.
func (g game) bustle(kind string) {
	g.yard(kind, agentScreen...)
	g.must(g.SetPathsPerTick(9))
	agents := g.swapSides(140, 1)
	for i, e := range agents[:40] {
		switch a := g.Agents.Get(e); i % 5 {
		case 0:
			a.Chase(agents[i+41])
		case 1:
			a.Flee(agents[i+41], 30)
		case 2:
			a.Patrol([]geom.Vec3{g.at(e), geom.V3(3, 0, 0)}, PatrolOptions{Pause: 0.2})
		case 3:
			a.Wander(3, 0.1)
		case 4:
			g.World.Set(e, physics.Character{})
		}
	}
}

func TestAgentsGoOnAlikeOnAnyWorkersAndAfterALoad(t *testing.T) {
	ticks := 150
	if testing.Short() {
		ticks = 30
	}
	onEachSurface(t, func(t *testing.T, kind string) {
		a, b := newGame(t), newGame(t)
		b.Systems.SetWorkers(4)
		a.bustle(kind)
		a.ticks(ticks / 2)
		var saved snapshot.Snapshot
		a.must(a.Snapshots.Take(&saved))
		data, err := a.Snapshots.Marshal(&saved)
		a.must(err)
		loaded, err := b.Snapshots.Unmarshal(data)
		b.must(err)
		b.must(b.Snapshots.Restore(loaded))
		a.ticks(ticks)
		a.drawPaths(new(debugdraw.Lines))
		if b.ticks(ticks); a.hash() != b.hash() {
			t.Error("the games have parted")
		}
	})
}

func TestASaveWithAnImpossibleAgentIsRefused(t *testing.T) {
	for _, spoil := range []func(*Agent){
		func(a *Agent) { a.route.next = 7 },
		func(a *Agent) { a.order.stop = -1 },
		func(a *Agent) { a.stride.wish.X = float32(math.Inf(1)) },
	} {
		g := newGame(t)
		e := g.spawn("", Agent{})
		g.Agents.Get(e).Patrol([]geom.Vec3{{X: 5}}, PatrolOptions{})
		g.ticks(1)
		spoil(g.Agents.Get(e))
		var saved snapshot.Snapshot
		g.must(g.Snapshots.Take(&saved))
		data, err := g.Snapshots.Marshal(&saved)
		g.must(err)
		if _, err := g.Snapshots.Unmarshal(data); err == nil {
			t.Error("it was accepted")
		}
	}
}

func TestASteadyTickOfAgentsAllocatesNothing(t *testing.T) {
	onEachSurface(t, func(t *testing.T, kind string) {
		g := newGame(t)
		g.yard(kind, agentScreen...)
		for i, e := range g.swapSides(20, 1) {
			if g.Agents.Get(e).Patrol([]geom.Vec3{{X: -3}, {X: 3}}, PatrolOptions{}); i%2 == 0 {
				g.Agents.Get(e).Wander(2, 0)
			}
		}
		g.ticks(300)
		if allocations := testing.AllocsPerRun(60, func() { g.ticks(1) }); allocations > 0 {
			t.Errorf("a tick allocates %v times", allocations)
		}
	})
}

func TestAPathIsDrawnToItsEnd(t *testing.T) {
	g := newGame(t)
	g.send(geom.Vec3{}, geom.V3(4, 0, 3), Agent{})
	g.ticks(1)
	var lines debugdraw.Lines
	g.drawPaths(&lines)
	g.nearVec("the last line's end", lines.Segments()[len(lines.Segments())-1].To, geom.V3(4, 0, 3), 0.1)
}

func TestAnAgentJumpsAGapByALink(t *testing.T) {
	for _, more := range [][]any{nil, {physics.Character{}}} {
		for _, link := range []NavLink{{}, {Straight: true, Seconds: 2}} {
			g := newGame(t)
			g.block(geom.V3(-4, -0.5, 0), geom.V3(6, 1, 6))
			g.block(geom.V3(4, 0.5, 0), geom.V3(6, 1, 6))
			link.From, link.To = geom.V3(-2, 0, 2), geom.V3(2, 1, 2)
			g.spawn("/link", scene.At(0, 0, 0), link)
			g.spawn("/ways", scene.At(0, 0, 0), NavMesh{})
			e := g.send(geom.V3(-5, 0, -2), geom.V3(5, 1, -2), Agent{}, more...)
			log, highest := g.agentLog(e), float32(0)
			seconds := g.walkOut(8, func() { highest = max(highest, g.at(e).Y) })
			g.nearVec("the end", g.at(e), geom.V3(5, 1, -2), 0.2)
			g.logged(log, "cross arrive")
			g.near("the seconds", seconds, 10/3.5+cmp.Or(link.Seconds, 4.1/3.5), 0.5)
			if highest > 1.5 == link.Straight {
				t.Errorf("over %+v it rose to %v", link, highest)
			}
		}
	}
}

func TestADoorThatShutsSendsAnAgentRound(t *testing.T) {
	g := newGame(t)
	g.yard("mesh", wall{-1, -8, 1, -1}, wall{-1, 1, 1, 6})
	door := g.spawn("/door", scene.At(0, 1, 0), NavDoor{Open: true, Size: geom.V3(1, 2, 3)})
	e := g.send(geom.V3(-6, 0, 0), geom.V3(6, 0, 0), Agent{})
	g.ticks(30)
	g.NavDoors.Get(door).Open = false
	var furthest float32
	g.walkOut(8, func() { furthest = max(furthest, g.at(e).Z) })
	g.allArrived([]ecs.Entity{e}, 0.11)
	g.near("how far round it went", furthest, 6.7, 0.5)
}
