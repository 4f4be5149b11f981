package ai

import (
	"fmt"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
)

// brainy defines a tree under a name, and spawns an object of that name that runs it.
func (g game) brainy(name, text string, more ...any) ecs.Entity {
	g.t.Helper()
	g.must(g.DefineTree(name, text))
	return g.spawn("/"+name, append(more, scene.At(0, 0, 0), Brain{Tree: asset.ID(name)})...)
}

func (g game) wantBranch(e ecs.Entity, want string) {
	if g.t.Helper(); g.ActiveBranch(e) != want {
		g.t.Errorf("the branch is %q, want %q", g.ActiveBranch(e), want)
	}
}

func (g game) wantKey(e ecs.Entity, name string, want any) {
	g.t.Helper()
	if got, err := g.Key(e, name); got != want || err != nil {
		g.t.Errorf("%s is %v, want %v: %v", name, got, want, err)
	}
}

// defineWork adds the leaf work(name), which never ends, and returns its diary.
func (g game) defineWork(also func(*Leaf)) *strings.Builder {
	diary := new(strings.Builder)
	g.must(g.DefineLeaf("work(name: text)", func(l *Leaf) Outcome {
		if l.First {
			diary.WriteString("+" + l.Text(0))
		}
		if also != nil {
			also(l)
		}
		return Running
	}, func(l *Leaf) { diary.WriteString("-" + l.Text(0)) }))
	return diary
}

func TestABrainWaitsByTheTick(t *testing.T) {
	g := newGame(t)
	e := g.brainy("a", "blackboard.n = 0\ntree.sequence = ['wait(0.5)', 'add(n, 2)', 'idle()']")
	g.ticks(30)
	g.wantBranch(e, "wait(0.5)")
	g.minds.brains.Get(e).Paused = true
	g.ticks(9)
	g.wantKey(e, "n", 0.0)
	g.minds.brains.Get(e).Paused = false
	g.ticks(1)
	g.wantKey(e, "n", 2.0)
}

func TestBrainsWithAnIntervalTakeTurns(t *testing.T) {
	g, thinks := newGame(t), 0
	g.defineWork(func(l *Leaf) {
		if thinks++; !l.First {
			g.near("dt", l.Dt, 0.1, 1e-6)
		}
	})
	g.must(g.DefineTree("a", `tree = "work('a')"`))
	for range 60 {
		g.spawn("", Brain{Tree: "a", Interval: 0.1})
	}
	for tick := range 20 {
		if g.ticks(1); thinks != 10*(tick+1) {
			t.Fatalf("%d thinks after tick %d", thinks, tick)
		}
	}
}

func TestTheBlackboardKeepsItsKinds(t *testing.T) {
	g := newGame(t)
	prey := g.spawn("/prey", scene.At(1, 2, 3))
	g.must(g.DefineTree("a", "blackboard = {n = 1, who = 'entity', at = [0, 0, 0]}\ntree.sequence = ['set(at, who)', 'idle()']"))
	first, err := registry.NewValues(map[string]any{"n": 5.0, "who": "/prey"})
	g.must(err)
	e := g.spawn("/a", Brain{Tree: "a", Blackboard: first})
	before := g.hash()
	if g.wantKey(e, "n", 5.0); g.hash() != before {
		t.Error("reading a key changed the simulation")
	}
	g.ticks(1)
	g.wantKey(e, "at", geom.V3(1, 2, 3))
	for want, err := range map[string]error{
		`did you mean "who"`: g.SetKey(e, "whoo", prey), "holds a number, not a text": g.SetKey(e, "n", "x"),
		"has no Brain": g.SetKey(prey, "n", 1), "expected a finite number": g.SetKey(e, "n", struct{}{}),
	} {
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	twin := g.World.Clone(e)
	g.must(g.SetKey(twin, "n", 7))
	g.wantKey(e, "n", 5.0)
	g.wantKey(twin, "who", prey)
	g.World.Destroy(prey)
	g.wantKey(e, "who", nil)
}

func TestWhateverEndsATreeInterruptsItsLeavesOnce(t *testing.T) {
	for _, c := range []struct {
		name, outside, inside string
		change                func(g game, e ecs.Entity)
	}{
		{"restart", "-a-b+a+b", "", func(g game, e ecs.Entity) { g.must(g.RestartTree(e)) }},
		{"no tree", "-a-b", "", func(g game, e ecs.Entity) { g.minds.brains.Get(e).Tree = "" }},
		{"removal", "-a-b", "", func(g game, e ecs.Entity) { g.World.Remove(e, ecs.IDOf[Brain](g.World)) }},
		{"destruction", "", "", func(g game, e ecs.Entity) { g.World.Destroy(e) }},
		{"another table", "", "", func(g game, e ecs.Entity) { g.World.Set(e, Agent{}) }},
		{"another tree", "-a-b+c", "", func(g game, e ecs.Entity) {
			g.minds.brains.Get(e).Tree = "other"
			g.must(g.SetKey(e, "n", 3))
		}},
		{"an edit", "-b+d", "-a-b+a+d", func(g game, e ecs.Entity) {
			g.must(g.DefineTree("a", `blackboard.n = 0`+"\n"+`tree.parallel = ["work('a')", "work('d')"]`))
			g.must(g.SetKey(e, "n", 3))
		}},
	} {
		for _, inside := range []bool{false, true} {
			g, armed := newGame(t), false
			diary := g.defineWork(func(l *Leaf) {
				if armed {
					armed = false
					c.change(g, l.Entity)
				}
			})
			g.must(g.DefineTree("other", "blackboard.n = 0\ntree = \"work('c')\""))
			e := g.brainy("a", `tree.parallel = ["work('a')", "work('b')"]`)
			g.ticks(2)
			want := c.outside
			if armed = inside; !inside {
				c.change(g, e)
			} else if c.inside != "" {
				want = c.inside
			}
			if g.ticks(3); diary.String() != "+a+b"+want {
				t.Errorf("%s, from a leaf %v: %s, want +a+b%s", c.name, inside, diary, want)
			}
		}
	}
}

func TestATreesFileReloads(t *testing.T) {
	g, files := newGame(t), fstest.MapFS{}
	diary, edits := g.defineWork(nil), int64(0)
	write := func(text string) {
		edits++
		files["a.toml"] = &fstest.MapFile{Data: []byte(text), ModTime: time.Unix(edits, 0)}
		g.Assets.Refresh()
		g.Assets.Update()
	}
	g.must(g.Assets.AssignFS("trees", files))
	write("blackboard.n = 0\n" + `tree.sequence = ["add(n, 1)", "work('a')"]`)
	e := g.spawn("/a", Brain{Tree: "trees:a.toml"})
	g.ticks(2)
	for _, c := range []struct{ tree, diary, logged string }{
		{`["add(n, 1)", {do = "work('a')", name = "work"}, "idle()"]`, "+a", ""},
		{`["add(n, 1)", "work('b')"]`, "+a-a+b", ""},
		{`["add(n, 1)", "worc('c')"]`, "+a-a+b", `line 2: tree.sequence[1]: there is no leaf \"worc\"; did you mean \"work\"?`},
		{`["add(n, 1)", "work('c'"]`, "+a-a+b", ""},
		{`["add(n, 1)", "work('c')"]`, "+a-a+b-b+c", ""},
	} {
		write("blackboard = {m = 4, n = 0}\ntree.sequence = " + c.tree)
		if g.ticks(2); diary.String() != c.diary || !strings.Contains(g.log.String(), c.logged) {
			t.Errorf("%s gives %s, want %s; the log has %s", c.tree, diary, c.diary, g.log)
		}
		g.wantKey(e, "n", 1.0)
	}
}

func TestABadLeafIsReportedWithItsLine(t *testing.T) {
	for node, want := range map[string]string{
		`do = "wait()"`:                  "too few arguments for wait(seconds",
		`do = "wait('a')"`:               "argument 1 is a text",
		`when = "wait(1)"`:               "wait takes time",
		`do = "set(3, 3)"`:               "must be a key",
		`do = "set(n, true)"`:            "holds a number, not a boolean",
		`do = "sees(n)"`:                 "an entity or a point",
		`do = "patrol([0, 0, 0], 1, 2)"`: "patrol takes places",
		`do = "goTo([1, 0, 0])"`:         "goTo: the object has no Agent",
		`when = "sees()"`:                "sees: the object has no Senses",
		`do = "call('setPosishun', 1)"`:  "setposition",
		`do = "emit('nothing')"`:         "nothing",
	} {
		g := newGame(t)
		g.brainy("a", "blackboard.n = 0\n[tree]\nname = 'top'\n"+node)
		log := g.ticksWithErrors(3)
		if !strings.Contains(log, want) || !strings.Contains(log, "/a: Brain: a: line 4") || !strings.Contains(log, `in \"top\"`) || strings.Count(log, "\n") != 1 {
			t.Errorf("%s logs %s, want %q once", node, log, want)
		}
	}
}

func TestFaceTurnsAtItsSpeed(t *testing.T) {
	g := newGame(t)
	e := g.brainy("a", "tree.sequence = ['face([-5, 9, 0], 1)', 'idle()']")
	g.ticks(60)
	g.nearVec("after a radian it faces", g.scene.Forward(e), geom.V3(-0.84147, 0, 0.5403), 1e-3)
	g.ticks(36)
	g.nearVec("it faces", g.scene.Forward(e), geom.V3(-1, 0, 0), 1e-3)
	g.wantBranch(e, "idle()")
}

func TestLeavesWalkAnAgent(t *testing.T) {
	g := newGame(t)
	prey := g.spawn("/prey", scene.At(3, 0, 3))
	g.spawn("/route/a", scene.At(-9, 0, 0))
	g.spawn("/route/b", scene.At(9, 0, 9))
	e := g.brainy("a", `blackboard.spot = [0, 0, -20]
		tree.sequence = ["goTo(spot)", "chase('/prey')", "flee('/prey', 4)", {do = "wander(2)", timeout = 1, optional = true},
			{do = "follow('/prey', 1)", optional = true}, "patrol('/route', 0.5)"]`, Agent{})
	until := func(branch string) {
		t.Helper()
		for ticks := 0; !strings.HasPrefix(g.ActiveBranch(e), branch); ticks++ {
			if g.ticks(1); ticks > 600 {
				t.Fatalf("it is at %v in %s, and never in %s", g.at(e), g.ActiveBranch(e), branch)
			}
		}
	}
	g.ticks(10)
	g.must(g.SetKey(e, "spot", geom.V3(2, 0, 0)))
	until("chase")
	g.nearVec("after goTo it is at", g.at(e), geom.V3(2, 0, 0), 0.2)
	until("flee")
	g.nearVec("after chase it is at", g.at(e), g.at(prey), 1)
	until("wander")
	g.near("after flee the distance", g.at(e).Distance(g.at(prey)), 4, 0.3)
	until("follow")
	g.World.Destroy(prey)
	until("patrol")
	g.ticks(1)
	g.nearVec("the first stop", g.Agents.Read(e).Goal(), nearerOf(g.at(e), geom.V3(-9, 0, 0), geom.V3(9, 0, 9)), 0.01)
	if g.must(g.RestartTree(e)); g.Agents.Read(e).Progress() != Idle {
		t.Error("an interrupted patrol goes on")
	}
}

func nearerOf(at, a, b geom.Vec3) geom.Vec3 {
	if at.Distance(a) < at.Distance(b) {
		return a
	}
	return b
}

const restlessTree = `
[blackboard]
energy = 3
home = [0, 0, 0]
target = "entity"
[[tree.selector]]
name = "alarm"
when = "target && near(target, 2)"
do = "idle()"
[[tree.selector]]
name = "rest"
when = "energy <= 0"
sequence = ["wait(0.2, 0.6)", "set(energy, 3)"]
[[tree.selector]]
name = "live"
states = [
  { name = "work", sequence = ["wait(0.1, 0.5)", "add(energy, -1)"] },
  { name = "play", random = ["wait(0.3)", { do = "idle()", timeout = 0.2, cooldown = 1 }] },
]
transitions = [{ from = "work", to = "play" }, { from = "play", to = "work", when = "chance(0.1)" }]
`

func restlessCrowd(t testing.TB, n int, interval float32) game {
	g := newGame(t)
	g.must(g.DefineTree("restless", restlessTree))
	for range n {
		g.spawn("", Brain{Tree: "restless", Interval: interval})
	}
	return g
}

func TestBrainsGoOnAlikeAfterASave(t *testing.T) {
	whole, resumed := restlessCrowd(t, 30, 0.05), restlessCrowd(t, 0, 0)
	resumed.Systems.SetWorkers(4)
	whole.ticks(300)
	var taken snapshot.Snapshot
	whole.must(whole.Snapshots.Take(&taken))
	data, err := whole.Snapshots.Marshal(&taken)
	whole.must(err)
	loaded, err := resumed.Snapshots.Unmarshal(data)
	whole.must(err)
	whole.must(resumed.Snapshots.Restore(loaded))
	whole.ticks(300)
	want := whole.hash()
	whole.must(whole.Snapshots.Restore(&taken))
	for _, g := range []game{whole, resumed} {
		if g.ticks(300); g.hash() != want {
			t.Error("300 ticks, a restore and 300 more differ from 600")
		}
	}
}

func TestThinkingAllocatesNothing(t *testing.T) {
	g := restlessCrowd(t, 30, 0)
	g.ticks(2)
	if n := testing.AllocsPerRun(100, func() { _ = g.Systems.StepTick() }); n != 0 {
		t.Errorf("a tick allocates %v times", n)
	}
}

func BenchmarkBrains(b *testing.B) {
	for _, n := range []int{1000, 10000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			g := restlessCrowd(b, n, 0)
			g.ticks(60)
			b.ReportAllocs()
			for b.Loop() {
				_ = g.Systems.StepTick()
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/think")
		})
	}
}
