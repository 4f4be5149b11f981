package ai

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/carina-engine/carina/debugdraw"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
)

// watchman is at the origin, faces +Z, and looks in every tick.
func (g game) watchman(s Senses, more ...any) ecs.Entity {
	s.LookEvery = physics.None
	return g.spawn("/watchman", append(more, s)...)
}

func (g game) putAt(e ecs.Entity, x, y, z float32) {
	g.scene.Transforms.Get(e).Position = geom.V3(x, y, z)
}

// senseSignals returns a function that gives an observer's signals since its last call.
func (g game) senseSignals(e ecs.Entity) func() string {
	var all []string
	for _, signal := range []string{"see", "lose", "hear", "forgot"} {
		_, err := g.Registry.Listen(e, signal, func(args []any) error {
			name := "nobody"
			if other, ok := args[0].(ecs.Entity); ok && !other.IsZero() {
				name = g.Registry.Name(other)
			}
			at := args[1].(geom.Vec3)
			all = append(all, fmt.Sprintf("%s %s %v,%v", signal, name, at.X, at.Z))
			return nil
		})
		g.must(err)
	}
	return func() string {
		defer func() { all = nil }()
		return strings.Join(all, "; ")
	}
}

func (g game) wantSensed(got, want string) {
	if g.t.Helper(); got != want {
		g.t.Errorf("the signals are %q, want %q", got, want)
	}
}

// The model is a plan view with round pillars, worked out in float64.
func TestSightMatchesAPlanView(t *testing.T) {
	g, r := newGame(t), rand.New(rand.NewPCG(1, 2))
	within := func(n float64) float64 { return (2*r.Float64() - 1) * n }
	var pillars [][2]float64
	for len(pillars) < 12 {
		if x, z := within(10), within(10); math.Hypot(x, z) > 2 {
			pillars = append(pillars, [2]float64{x, z})
			g.spawn("", scene.At(float32(x), 0, float32(z)), physics.Collider{Shape: physics.Cylinder, Size: geom.V3(2, 4, 2)})
		}
	}
	eye, thief := g.watchman(Senses{EyeHeight: physics.None}), g.spawn("/thief", Presence{Height: physics.None})
	seen, hidden := 0, 0
	for range 1000 {
		x, z, yaw, angle, reach := within(12), within(12), within(math.Pi), r.Float64()*6.28, 2+r.Float64()*14
		distance := math.Hypot(x, z)
		margin := min(reach-distance, max(1-distance, angle/2-math.Abs(math.Remainder(math.Atan2(x, z)-yaw, 2*math.Pi))))
		inCone := margin > 0
		for _, c := range pillars {
			along := min(max((c[0]*x+c[1]*z)/(distance*distance), 0), 1)
			margin = min(margin, math.Hypot(c[0]-along*x, c[1]-along*z)-1)
		}
		g.putAt(thief, float32(x), 0, float32(z))
		g.scene.Transforms.Get(eye).Rotation = geom.Euler(0, float32(yaw), 0)
		g.Senses.Get(eye).SightAngle, g.Senses.Get(eye).SightRange = float32(angle), float32(reach)
		now := g.CanSee(eye, thief)
		g.ticks(1)
		if got := g.Senses.Read(eye).Sees(thief); got != now || math.Abs(margin) > 0.05 && got != (margin > 0) {
			t.Fatalf("at %v,%v: Sees is %v and CanSee %v, with a margin of %v", x, z, got, now, margin)
		}
		if now {
			seen++
		} else if inCone {
			hidden++
		}
	}
	if seen < 50 || hidden < 50 {
		t.Errorf("only %d were seen, and %d behind a pillar", seen, hidden)
	}
}

func TestWhatIsLostIsRememberedWhereItWasLastSeen(t *testing.T) {
	g := newGame(t)
	eye, thief := g.watchman(Senses{MemoryTime: 1}), g.spawn("/thief", scene.At(0, 0, 5), Presence{})
	signals, events := g.senseSignals(eye), g.Perceptions.Reader("test")
	g.ticks(3)
	g.wantSensed(signals(), "see thief 0,5")
	g.putAt(thief, 0.5, 0, 5)
	g.ticks(1)
	g.putAt(thief, 0, 0, -5)
	g.ticks(30)
	g.wantSensed(signals(), "lose thief 0.5,5")
	m, found := g.Senses.Read(eye).Focus()
	if !found || m.Entity != thief || m.Seen || m.Heard {
		t.Errorf("the focus is %+v", m)
	}
	g.near("the age", m.Age, 0.5, 1e-4)
	g.nearVec("the velocity", m.Velocity, geom.V3(30, 0, 0), 1e-3)
	g.ticks(29)
	g.wantSensed(signals(), "")
	g.ticks(2)
	g.wantSensed(signals(), "forgot thief 0.5,5")
	g.putAt(thief, 0, 0, 4)
	g.ticks(1)
	g.World.Destroy(thief)
	g.ticks(1)
	g.wantSensed(signals(), "see thief 0,4; lose nobody 0,4; forgot nobody 0,4")
	var kinds []PerceptionKind
	for _, e := range events.Read() {
		kinds = append(kinds, e.Kind)
	}
	if !slices.Equal(kinds, []PerceptionKind{Saw, Lost, Forgot, Saw, Lost, Forgot}) {
		t.Errorf("the events are %v", kinds)
	}
}

func TestAGlimpseIsNotEnough(t *testing.T) {
	g := newGame(t)
	eye, thief := g.watchman(Senses{NoticeTime: 1, MemoryTime: 2}), g.spawn("/thief", scene.At(0, 0, 5), Presence{})
	signals := g.senseSignals(eye)
	g.ticks(30)
	g.near("the awareness", g.Senses.Read(eye).Awareness(), 0.5, 0.01)
	g.putAt(thief, 0, 0, -5)
	g.ticks(31)
	g.near("the fading awareness", g.Senses.Read(eye).Awareness(), 0.25, 0.01)
	if m, found := g.Senses.Read(eye).Focus(); found {
		t.Errorf("a glimpse left the memory %+v", m)
	}
	g.putAt(thief, 0, 0, 6)
	g.ticks(43)
	g.wantSensed(signals(), "")
	g.ticks(4)
	g.wantSensed(signals(), "see thief 0,6")
}

func TestWhatHidesAndWhatDoesNot(t *testing.T) {
	wall := func(g game, height float32, c physics.Collider) {
		c.Size = geom.V3(4, height, 0.2)
		g.spawn("", scene.At(0, height/2, 4), c)
	}
	for name, c := range map[string]struct {
		arrange func(g game, eye, thief ecs.Entity)
		seen    bool
	}{
		"a wall":     {func(g game, _, _ ecs.Entity) { wall(g, 3, physics.Collider{}) }, false},
		"a low wall": {func(g game, _, _ ecs.Entity) { wall(g, 1.3, physics.Collider{}) }, true},
		"crouching behind it": {func(g game, _, thief ecs.Entity) {
			wall(g, 1.3, physics.Collider{})
			g.physics.Characters.Get(thief).Height = 1
		}, false},
		"a trigger": {func(g game, _, _ ecs.Entity) { wall(g, 3, physics.Collider{Trigger: true}) }, true},
		"glass": {func(g game, eye, _ ecs.Entity) {
			wall(g, 3, physics.Collider{Layers: 2})
			g.Senses.Get(eye).Blockers = 1
		}, true},
		"a bystander": {func(g game, _, _ ecs.Entity) { g.spawn("", scene.At(0, 0, 2), physics.Character{Height: 2.5}) }, true},
		"a wall behind a bystander": {func(g game, _, _ ecs.Entity) {
			g.spawn("", scene.At(0, 0, 2), physics.Character{Height: 2.5})
			wall(g, 3, physics.Collider{})
		}, false},
		"their own shields": {func(g game, _, _ ecs.Entity) {
			g.spawn("/watchman/shield", scene.At(0, 1.5, 1), physics.Collider{Size: geom.V3(2, 2, 0.1)})
			g.spawn("/thief/shield", scene.At(0, 1.5, -1), physics.Collider{Size: geom.V3(2, 2, 0.1)})
		}, true},
		"another faction": {func(g game, eye, _ ecs.Entity) { g.Senses.Get(eye).Notices = 2 }, false},
		"dusk":            {func(g game, _, thief ecs.Entity) { g.Presences.Get(thief).Visibility = 0.35 }, true},
		"night":           {func(g game, _, thief ecs.Entity) { g.Presences.Get(thief).Visibility = 0.3 }, false},
	} {
		g := newGame(t)
		g.floor()
		eye, thief := g.watchman(Senses{}, Presence{}, physics.Character{}), g.spawn("/thief", scene.At(0, 0, 5), Presence{}, physics.Character{})
		g.ticks(1)
		c.arrange(g, eye, thief)
		g.ticks(2)
		if s := g.Senses.Read(eye); s.Sees(thief) != c.seen || s.Sees(eye) {
			t.Errorf("with %s, it knows %+v", name, s.Memories(nil))
		}
	}
}

func TestHearing(t *testing.T) {
	g := newGame(t)
	g.floor()
	g.block(geom.V3(2, 2, 0), geom.V3(0.2, 4, 8))
	ear, thief := g.watchman(Senses{Notices: 1}), g.spawn("/thief", scene.At(0, 0, -9), Presence{})
	friend := g.spawn("/friend", Presence{Factions: 2})
	signals := g.senseSignals(ear)
	for _, c := range []struct {
		x, radius float32
		source    ecs.Entity
		want      string
	}{
		{-9, 10, ecs.Entity{}, "hear nobody -9,0"},
		{-11, 10, thief, ""},
		{6, 10, thief, ""}, // the wall halves the radius
		{-1, 10, friend, ""},
		{-1, 10, ear, ""},
		{4, 10, thief, "hear thief 4,0"},
	} {
		g.must(g.Noise(geom.V3(c.x, 0, 0), c.radius, NoiseOptions{Source: c.source}))
		g.ticks(2)
		g.wantSensed(signals(), c.want)
	}
	if all := g.Senses.Read(ear).Memories(nil); len(all) != 2 || all[0].Entity != thief || !all[0].Heard || all[0].Place.X != 4 {
		t.Errorf("it remembers %+v", all)
	}
	g.Senses.Get(ear).Hearing = 2
	g.must(g.Noise(geom.V3(-19, 0, 0), 10, NoiseOptions{}))
	g.ticks(1)
	g.wantSensed(signals(), "hear nobody -19,0")
}

func TestInACrowdItKeepsItsFocusAndTheNearest(t *testing.T) {
	g := newGame(t)
	eye, first := g.watchman(Senses{}), g.spawn("", scene.At(0, 0, 14), Presence{})
	g.ticks(1)
	for z := 13; z > 1; z-- {
		g.spawn("", scene.At(0, 0, float32(z)), Presence{})
	}
	g.must(g.Noise(geom.Vec3{}, 5, NoiseOptions{}))
	g.ticks(3)
	var depths []float32
	for _, m := range g.Senses.Read(eye).Memories(nil) {
		depths = append(depths, m.Place.Z)
	}
	if m, _ := g.Senses.Read(eye).Focus(); m.Entity != first || !slices.Equal(depths, []float32{14, 2, 3, 4, 5, 6, 7, 8}) {
		t.Errorf("it sees those at %v", depths)
	}
}

func TestLooksTakeTurnsWithinTheBudget(t *testing.T) {
	g := newGame(t)
	thief := g.spawn("/thief", scene.At(0, 0, 5), Presence{})
	for range 20 {
		g.spawn("", Senses{LookEvery: physics.None})
	}
	g.must(g.SetSightRays(4))
	for tick := 1; tick <= 5; tick++ {
		g.ticks(1)
		seeing := 0
		for _, s := range g.sensing.all.Each() {
			if s.Sees(thief) {
				seeing++
			}
		}
		if seeing != 4*tick {
			t.Fatalf("after %d ticks, %d see the thief", tick, seeing)
		}
	}
}

func TestSenseHandlersMayDestroyAndShout(t *testing.T) {
	g := newGame(t)
	a, b := g.watchman(Senses{}), g.spawn("/b", Senses{})
	deaf, far := g.spawn("/deaf", scene.At(0, 0, 9), Senses{Hearing: physics.None}), g.spawn("/far", scene.At(0, 0, 9), Senses{})
	thief := g.spawn("/thief", scene.At(0, 0, 5), Presence{})
	_, err := g.Registry.Listen(a, "see", func([]any) error {
		g.World.Destroy(b)
		g.World.Destroy(thief)
		return g.Noise(geom.Vec3{}, 20, NoiseOptions{Source: thief})
	})
	g.must(err)
	ofB, ofDeaf, ofFar := g.senseSignals(b), g.senseSignals(deaf), g.senseSignals(far)
	g.ticks(3)
	g.wantSensed(ofB()+ofDeaf()+ofFar(), "hear nobody 0,0")
}

func TestBadSensesAreNamedOnce(t *testing.T) {
	g := newGame(t)
	nan := float32(math.NaN())
	eye := g.watchman(Senses{SightAngle: 90})
	g.spawn("/lost", scene.At(nan, 0, 0), Senses{}, Presence{})
	thief := g.spawn("/thief", scene.At(0, 0, 5), Presence{Height: nan})
	if log := g.ticksWithErrors(5); strings.Count(log, "/watchman: Senses: sightAngle is 90, but is in radians") != 1 {
		t.Errorf("the log is %q", log)
	}
	g.Senses.Get(eye).SightAngle = 1
	if g.ticksWithErrors(1); !g.Senses.Read(eye).Sees(thief) {
		t.Error("once mended, it does not see")
	}
	if g.Noise(geom.V3(nan, 0, 0), 1, NoiseOptions{}) == nil || g.Noise(geom.Vec3{}, -1, NoiseOptions{}) == nil || g.SetSightRays(0) == nil {
		t.Error("a bad noise or budget was accepted")
	}
}

// watchfulCrowd has n who each see, are seen and circle, one to 25 square metres
// among pillars. It returns what moves them and makes their noises for a tick.
func watchfulCrowd(g game, n int) (stir func()) {
	r, side := rand.New(rand.NewPCG(3, 4)), 5*geom.Sqrt(float32(n))
	all := make([]ecs.Entity, n)
	for i := range all {
		at := scene.At(side*r.Float32(), 0, side*r.Float32()).Rotated(geom.V3(0, 1, 0), 6*r.Float32())
		all[i] = g.spawn("", at, Senses{Notices: 1 << (i % 2), NoticeTime: 0.1, MemoryTime: 1}, Presence{Factions: 2 >> (i % 2)})
		if i%4 == 0 {
			g.block(geom.V3(side*r.Float32(), 1.5, side*r.Float32()), geom.V3(2, 3, 2))
		}
	}
	turn := geom.Euler(0, 0.02, 0)
	return func() {
		for i, e := range all {
			t := g.scene.Transforms.Get(e)
			t.Rotation = turn.Mul(t.Rotation).Normalize()
			t.Position = t.Position.Add(t.Rotation.Rotate(geom.V3(0, 0, 0.05)))
			if (uint64(i)+g.Systems.Clock().Tick)%120 == 0 {
				_ = g.Noise(t.Position, 10, NoiseOptions{Source: e})
			}
		}
	}
}

func TestSensesGoOnTheSameAfterALoad(t *testing.T) {
	a, b := newGame(t), newGame(t)
	b.Systems.SetWorkers(4)
	stirA, stirB := watchfulCrowd(a, 130), watchfulCrowd(b, 130)
	a.must(a.SetSightRays(30))
	for range 40 {
		stirA()
		a.ticks(1)
		a.drawSenses(new(debugdraw.Lines))
		a.Nearby(nil, geom.Vec3{}, 20, NearbyOptions{})
	}
	a.must(a.Noise(geom.V3(20, 0, 20), 30, NoiseOptions{}))
	var saved snapshot.Snapshot
	a.must(a.Snapshots.Take(&saved))
	data, err := a.Snapshots.Marshal(&saved)
	a.must(err)
	loaded, err := b.Snapshots.Unmarshal(data)
	b.must(err)
	b.must(b.Snapshots.Restore(loaded))
	for tick := range 40 {
		stirA()
		stirB()
		a.ticks(1)
		b.ticks(1)
		if a.hash() != b.hash() {
			t.Fatalf("the games part %d ticks after the load", tick+1)
		}
	}
	if n := testing.AllocsPerRun(20, func() { stirA(); _ = a.Systems.StepTick() }); n != 0 {
		t.Errorf("a tick allocates %v times", n)
	}
}

func TestTheDrawnConeEndsAtAWall(t *testing.T) {
	g := newGame(t)
	g.watchman(Senses{})
	g.block(geom.V3(0, 1.5, 4.5), geom.V3(40, 3, 1))
	var lines debugdraw.Lines
	g.drawSenses(&lines)
	var depth, width float32
	for _, s := range lines.Segments() {
		depth, width = max(depth, s.To.Z), max(width, s.To.X)
	}
	g.near("the depth", depth, 4, 0.1)
	g.near("half the width", width, 4*geom.Sqrt(3), 0.1)
}

func BenchmarkSenses(b *testing.B) {
	for _, n := range []int{1000, 10000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			g := newGame(b)
			stir := watchfulCrowd(g, n)
			g.must(g.SetSightRays(math.MaxInt32))
			g.ticks(12)
			b.ReportAllocs()
			for b.Loop() {
				stir()
				_ = g.Systems.StepTick()
			}
			b.ReportMetric(float64(g.sensing.rays), "rays")
		})
	}
}
