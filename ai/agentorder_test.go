package ai

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scene"
)

func TestAnOrderGivenInEachTickIsAsOneGivenOnce(t *testing.T) {
	round := []geom.Vec3{{X: 2}, {X: 2, Z: 2}, {Z: 2}}
	for name, give := range map[string]func(a *Agent, field ecs.Entity){
		"goTo":        func(a *Agent, _ ecs.Entity) { a.GoTo(geom.V3(3, 0, 0)) },
		"unreachable": func(a *Agent, _ ecs.Entity) { a.GoTo(geom.V3(7, 0, 0)) },
		"flow":        func(a *Agent, field ecs.Entity) { a.Flow(field) },
		"chase":       func(a *Agent, field ecs.Entity) { a.Chase(field) },
		"flee":        func(a *Agent, field ecs.Entity) { a.Flee(field, 6) },
		"patrol": func(a *Agent, _ ecs.Entity) {
			a.Patrol(round, PatrolOptions{Pause: 0.5, PingPong: true, Nearest: true})
		},
		"patrol once": func(a *Agent, _ ecs.Entity) { a.Patrol(round, PatrolOptions{Once: true}) },
		"wander":      func(a *Agent, _ ecs.Entity) { a.Wander(3, 0.5) },
	} {
		var told [2]string
		for i := range told {
			g := newGame(t)
			g.yard("grid", agentPen...)
			e, field := g.spawn("", Agent{}), g.spawn("", scene.At(0, 0, 4), FlowField{})
			log := g.agentLog(e)
			for tick := range 400 {
				if tick == 0 || i == 1 {
					give(g.Agents.Get(e), field)
				}
				g.ticks(1)
			}
			told[i] = fmt.Sprintf("%v, progress %d at %.2f", *log, g.Agents.Read(e).Progress(), g.at(e))
		}
		if told[0] != told[1] {
			t.Errorf("%s: once gives %s, but each tick %s", name, told[0], told[1])
		}
	}
}

func TestARepeatedOrderStillFollowsChanges(t *testing.T) {
	g := newGame(t)
	var agents []ecs.Entity
	for i := range 12 {
		agents = append(agents, g.spawn("", scene.At(float32(i), 0, 3), Agent{}))
	}
	log := g.agentLog(agents[11])
	insist := func() {
		for range 500 {
			for _, e := range agents {
				g.Agents.Get(e).GoTo(geom.Vec3{})
			}
			g.ticks(1)
		}
		g.allArrived(agents, 3)
	}
	insist()
	g.logged(log, "arrive")
	g.scene.Transforms.Get(agents[11]).Position.X = 9
	insist()
	g.logged(log, "arrive arrive")
}

func TestAnAgentArrivesBesideASolidObject(t *testing.T) {
	for _, c := range []struct {
		order      string
		reach      float32
		walled     bool
		want       string
		gap, slack float32 // from the crate's side
	}{
		{"goTo", 0, false, "arrive", 0.5, 0.2}, {"chase", 0, false, "arrive", 0.4, 0.2}, {"goTo", 1.5, false, "arrive", 1.6, 0.3},
		{"patrol", 0, false, "reach 0 arrive", 0.5, 0.2}, {"goTo", 1.5, true, "giveUp unreachable", 0.8, 0.3}, {"chase", 0, true, "giveUp unreachable", 0.8, 0.3},
	} {
		g := newGame(t)
		g.yard("mesh")
		crate := g.block(geom.V3(4, 1, 0), geom.V3(2, 2, 2))
		if c.walled {
			g.block(geom.V3(2.9, 1, 0), geom.V3(0.1, 2, 40))
		}
		e := g.spawn("", Agent{Reach: c.reach, Patience: 1})
		log, args := g.agentLog(e), []any{crate}
		if c.order == "patrol" {
			args = []any{args, map[string]any{"once": true}}
		}
		_, err := g.tell(e, c.order, args...)
		g.must(err)
		g.walkOut(5, nil)
		g.logged(log, c.want)
		if g.at(e).X > 3.2 {
			t.Errorf("%v: it has gone round to %v", c, g.at(e))
		}
		g.near(fmt.Sprint("the gap for ", c), g.at(e).Distance(g.at(e).Max(geom.V3(3, 0, -1)).Min(geom.V3(5, 2, 1))), c.gap, c.slack)
	}
}

func TestACrowdEndsAlikeAtTheEndOfAPartialPath(t *testing.T) {
	for _, want := range []string{"arrive", "giveUp unreachable"} {
		g := newGame(t)
		g.yard("mesh", wall{5, -20, 6, 20})
		var goal any = geom.V3(7, 0, 0)
		if want == "arrive" {
			goal = g.block(geom.V3(2, 1, 0), geom.V3(2, 2, 2))
		}
		var logs []*[]string
		for i := range 30 {
			e := g.spawn("", scene.At(float32(-4-i%6), 0, float32(i/6-2)), Agent{})
			logs = append(logs, g.agentLog(e))
			_, err := g.tell(e, "goTo", goal)
			g.must(err)
		}
		g.walkOut(20, nil)
		for _, log := range logs {
			g.logged(log, want)
		}
	}
}

func TestChasersWaitTheirTurnBehindThoseWhoHaveCaughtUp(t *testing.T) {
	for _, more := range [][]any{nil, {physics.Character{}}} {
		g := newGame(t)
		g.yard("mesh")
		prey := g.spawn("", scene.At(0, 0, 0), physics.Character{})
		var pack []ecs.Entity
		var logs []*[]string
		for i := range 20 {
			e := g.spawn("", append([]any{scene.At(float32(i%5)-2, 0, 6+float32(i/5)), Agent{Patience: 2}}, more...)...)
			g.Agents.Get(e).Chase(prey)
			pack, logs = append(pack, e), append(logs, g.agentLog(e))
		}
		caught := make([]bool, len(pack))
		watch := func(seconds int, leave bool) {
			for range 60 * seconds {
				g.ticks(1)
				for i, e := range pack {
					if !caught[i] && len(*logs[i]) > 0 {
						caught[i] = true
						g.logged(logs[i], "arrive")
						g.near("the distance of a catch", planarDistance(g.at(e), g.at(prey)), 0.7, 0.25)
					}
					if caught[i] && leave && g.World.Alive(e) {
						g.World.Destroy(e)
					}
				}
			}
		}
		watch(25, false)
		if watch(10, true); slices.Contains(caught, false) {
			t.Errorf("with room to, these have caught it: %v", caught)
		}
	}
}

func TestAPatrolThatHasNowhereToGoReachesItsPointOnce(t *testing.T) {
	post := geom.V3(2, 0, 0)
	for want, points := range map[string][]geom.Vec3{"reach 0": {post}, "reach 0 reach 1": {post, post}} {
		g := newGame(t)
		e := g.spawn("", Agent{})
		log := g.agentLog(e)
		for range 120 {
			g.Agents.Get(e).Patrol(points, PatrolOptions{})
			g.ticks(1)
		}
		g.logged(log, want)

		g.scene.Transforms.Get(e).Position.Z = 3
		g.ticks(120)
		g.nearVec("the place that it went back to", g.at(e), post, 0.11)
		g.logged(log, want+" "+want)
	}
}

func TestAGoalInTheAirIsNotReached(t *testing.T) {
	for _, kind := range append([]string{"open"}, surfaceKinds...) {
		g := newGame(t)
		if kind != "open" {
			g.yard(kind)
		}
		hunter := g.spawn("", scene.At(0, 0, 8), Agent{Patience: 1})
		g.Agents.Get(hunter).Chase(g.spawn("", scene.At(3, 10, 8)))
		high, low := g.send(geom.Vec3{}, geom.V3(3, 10, 0), Agent{}), g.send(geom.V3(0, 0, 4), geom.V3(3, 1.5, 4), Agent{})
		highLog, lowLog, hunterLog := g.agentLog(high), g.agentLog(low), g.agentLog(hunter)
		g.walkOut(4, nil)
		g.logged(highLog, "giveUp unreachable")
		g.logged(hunterLog, "giveUp unreachable")
		g.logged(lowLog, "arrive")
		g.nearVec("the place beneath", g.at(high), geom.V3(3, 0, 0), 0.11)
	}
}

func TestWhatIsBuiltOverAnAgentPushesItAside(t *testing.T) {
	g := newGame(t)
	g.yard("mesh")
	walking, idle := g.send(geom.Vec3{}, geom.V3(8, 0, 0), Agent{}), g.spawn("", scene.At(0, 0, 9), Agent{})
	g.ticks(2)
	g.block(geom.V3(0, 1, 0), geom.V3(3, 2, 3))
	g.block(geom.V3(0, 1, 9), geom.V3(6, 2, 6))
	g.walkOut(6, func() { g.near("the heights", g.at(walking).Y+g.at(idle).Y, 0, 0.05) })
	g.allArrived([]ecs.Entity{walking}, 0.11)
	g.near("how far the idle one went", g.at(idle).Distance(geom.V3(0, 0, 9)), 3.5, 0.25)
}

func TestWhereAFieldKnowsNoWayAnAgentSearches(t *testing.T) {
	for want, c := range map[string]struct {
		field      FlowField
		goal, ends geom.Vec3
	}{
		"giveUp unreachable": {FlowField{}, geom.V3(6.5, 0, 0.5), geom.V3(4.5, 0, 0.5)},
		"arrive":             {FlowField{Range: 2}, geom.V3(3, 0, 0), geom.V3(3, 0, 0)},
	} {
		g := newGame(t)
		g.yard("grid", agentPen...)
		e := g.spawn("", scene.At(-5, 0, 0), Agent{})
		log := g.agentLog(e)
		g.Agents.Get(e).Flow(g.spawn("", scene.At(c.goal.X, 0, c.goal.Z), c.field))
		g.walkOut(5, nil)
		g.logged(log, want)
		g.nearVec("the end", g.at(e), c.ends, 0.3)
	}
}

func TestAMissingSurfaceIsToldOf(t *testing.T) {
	g := newGame(t)
	g.spawn("/nav", NavMesh{})
	if text := g.ticksWithErrors(5); strings.Count(text, "/nav: NavMesh: it is empty, since no static Collider") != 1 {
		t.Errorf("the log is %q", text)
	}
	onEachSurface(t, func(t *testing.T, kind string) {
		g := newGame(t)
		ways, e := g.yard(kind), g.send(geom.Vec3{}, geom.V3(9, 0, 0), Agent{})
		g.spawn("", scene.At(0, 0, 5), Agent{}) // one without an order has nothing to complain of
		log := g.agentLog(e)
		g.ticks(10)
		g.World.Destroy(ways)
		before := g.at(e)
		if text := g.ticksWithErrors(30); strings.Count(text, "its surface has been destroyed") != 1 {
			t.Errorf("the log is %q", text)
		}
		g.logged(log, "giveUp error")
		g.nearVec("the place", g.at(e), before, 0)
	})
}

func TestMistakenArgumentsAreExplained(t *testing.T) {
	g := newGame(t)
	e, plain := g.spawn("", Agent{}), g.spawn("/plain", scene.At(0, 0, 0))
	call := func(method string, args ...any) error {
		_, err := g.tell(e, method, args...)
		return err
	}
	g.must(call("flee", plain))
	g.walkOut(5, nil)
	g.near("how far it flees by default", g.at(e).Len(), 10, 0.1)
	set := func(component any, name string, value any) error {
		e := g.spawn("", component)
		m, err := g.Registry.Member(e, name)
		g.must(err)
		return m.Set(e, value)
	}
	for _, c := range []struct {
		err  error
		want string
	}{
		{call("goTo"), `"goal" of goTo(goal): it is missing`},
		{call("goTo", nil), "expected [x, y, z], an object or its path, got nothing"},
		{call("patrol", plain), "/plain has no children"},
		{call("patrol", []any{plain}, map[string]any{"loop": true}), "nearest, once, pause, pingPong"},
		{set(Agent{}, "surface", plain), "neither a NavMesh nor a NavGrid"},
		{set(FlowField{}, "grid", plain), "/plain: NavGrid"},
		{set(NavMesh{}, "maxSlope", 45.), "45 degrees are 0.785"},
		{set(physics.Character{}, "maxSlope", 45.), "45 degrees are 0.785"},
		{g.DefineTree("a", "[tree]\nuntil = 'x'\ndo = 'idle()'"), "there are name, when, while"},
	} {
		if c.err == nil || !strings.Contains(c.err.Error(), c.want) {
			t.Errorf("got %v, want %q", c.err, c.want)
		}
	}
}

func TestTheConsoleGivesAPatrolItsPoints(t *testing.T) {
	g := newGame(t)
	e := g.spawn("/guard", Agent{})
	g.spawn("/route/a", scene.At(5, 0, 6))
	patrol, err := g.Registry.Command(e, "patrol")
	g.must(err)
	for want, words := range map[string][]any{
		"[{1 0 1} {2 0 2}] 0": {"1 0 1", "2 0 2"},
		"[{1 0 1} {5 0 6}] 2": {"1 0 1", "/route/a", "pause", "2"},
		"[{1 0 1}] 0":         {"1 0 1"},
		"[{5 0 6}] 1":         {"/route", "pause", "1"},
	} {
		for i, word := range words {
			words[i] = registry.Word(word.(string))
		}
		_, err := patrol.Run(e, e, words...)
		if o := g.Agents.Read(e).order; err != nil || fmt.Sprint(o.stops, o.pause) != want {
			t.Errorf("%q gives %v and %v, want %s: %v", words, o.stops, o.pause, want, err)
		}
	}
}

func TestABranchThatBeginsAgainHasNotChanged(t *testing.T) {
	for text, want := range map[string]string{
		"tree = 'wait(0.01)'": "wait(0.01)",
		"tree = {name = 'loop', repeat = true, do = 'wait(0.01)'}":                                    "loop/wait(0.01)",
		"tree.sequence = ['wait(0.05)', 'wait(0.1)']":                                                 "wait(0.05) wait(0.1) wait(0.05)",
		"states = [{name = 'a'}, {name = 'b'}]\ntransitions = [{from = 'a', to = 'b', after = 0.05}]": "a b",
	} {
		g := newGame(t)
		var told []string
		_, err := g.Registry.Listen(g.brainy("a", text), "branchChanged", func(args []any) error {
			told = append(told, fmt.Sprint(args[0]))
			return nil
		})
		g.must(err)
		g.ticks(12)
		g.logged(&told, want)
	}
}
