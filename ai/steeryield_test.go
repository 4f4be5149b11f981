package ai

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
)

var narrows = flag.Int("narrows", 1, "how many arrangements of each crowd to send through a narrow place")

// jitter returns small offsets, which are all zero for the seed 0.
func jitter(seed int) func() geom.Vec3 {
	random := rand.New(rand.NewPCG(uint64(seed), 3))
	return func() geom.Vec3 {
		return geom.V3(random.Float32()-0.5, 0, random.Float32()-0.5).Mul(0.2 * float32(min(seed, 1)))
	}
}

// passage makes a mesh whose two halves are joined by a way along the X axis.
func (g game) passage(length, width float32) {
	g.block(geom.V3(0, -0.5, 0), geom.V3(36, 1, 10))
	for _, side := range []float32{-1, 1} {
		g.block(geom.V3(0, 1, side*(width/2+2.5)), geom.V3(length, 2, 5))
	}
	g.spawn("", scene.At(0, 0, 0), NavMesh{})
}

func TestOneSideYieldsWhereThereIsNoRoomToPass(t *testing.T) {
	for _, c := range []struct {
		length, width float32
		each          int
		characters    bool
		seconds       float32
	}{
		{8, 1.1, 1, false, 18}, {8, 1.1, 2, false, 20}, {8, 1.1, 5, false, 30}, {8, 1.5, 1, false, 12}, {8, 1.5, 5, false, 30}, {8, 2, 5, false, 30},
		{0.3, 1.1, 8, false, 40}, {8, 1.1, 2, true, 20}, {8, 1.5, 5, true, 30}, {0.3, 1.1, 8, true, 40},
	} {
		t.Run(fmt.Sprint(c), func(t *testing.T) {
			var times []float32
			for seed := range *narrows {
				g, off := newGame(t), jitter(seed)
				g.passage(c.length, c.width)
				var agents []ecs.Entity
				var more []any
				if c.characters {
					more = []any{physics.Character{}}
				}
				for i := range 2 * c.each {
					at := geom.V3(float32(i%2*2-1)*(c.length/2+3+float32(i/2)), 0, 0)
					agents = append(agents, g.send(at.Add(off()), at.Neg(), Agent{}, more...))
				}
				times = append(times, g.walkOut(c.seconds, nil))
				g.allArrived(agents, 3)
			}
			t.Logf("%.0f", times)
		})
	}
}

func TestACrowdFilesThroughAGapOfOneCell(t *testing.T) {
	for seed := range *narrows {
		g, off := newGame(t), jitter(seed)
		grid := g.spawn("", NavGrid{Columns: 30, Rows: 20})
		g.must(g.FillCells(grid, Cell{15, 0}, Cell{15, 18}, 0))
		var agents []ecs.Entity
		for i := range 50 { // with so little patience, the last wait far longer than it allows one who is stuck
			agents = append(agents, g.send(geom.V3(22.5+float32(i%5), 0, 1.5+float32(i/5)).Add(off()), geom.V3(2, 0, 2), Agent{Patience: 2}))
		}
		t.Logf("%.0f s", g.walkOut(90, nil))
		g.allArrived(agents, 8)
	}
}

func TestAStandOffGoesOnAlikeAfterALoad(t *testing.T) {
	a, b := newGame(t), newGame(t)
	a.passage(8, 1.1)
	for _, x := range []float32{-4, -3, 3, 4} {
		a.send(geom.V3(x, 0, 0), geom.V3(-3*x, 0, 0), Agent{})
	}
	for tick := 0; !slices.ContainsFunc(a.crowd.discs, func(d disc) bool { return d.claim.yielding }); tick++ {
		if a.ticks(1); tick > 300 {
			t.Fatal("nobody yields")
		}
	}
	var saved snapshot.Snapshot
	a.must(a.Snapshots.Take(&saved))
	data, err := a.Snapshots.Marshal(&saved)
	a.must(err)
	loaded, err := b.Snapshots.Unmarshal(data)
	b.must(err)
	b.must(b.Snapshots.Restore(loaded))
	a.ticks(200)
	if b.ticks(200); a.hash() != b.hash() {
		t.Error("the games have parted")
	}
}

func TestAnAgentDoesNotCatchOnACorner(t *testing.T) {
	g := newGame(t)
	g.passage(8, 1.1)
	e := g.send(geom.V3(-4.4333334, 0, 0.119), geom.V3(8, 0, 0), Agent{})
	g.walkOut(6, nil)
	g.allArrived([]ecs.Entity{e}, 0.11)
}

func TestAgentsThatShareAPatrolAllGoRound(t *testing.T) {
	for _, pause := range []float32{0, 1} {
		for _, count := range []int{2, 3, 4, 5, 8, 12} {
			var times []float32
			for seed := range *narrows {
				g, off := newGame(t), jitter(seed)
				var agents []ecs.Entity
				for i := range count {
					var a Agent
					a.Patrol([]geom.Vec3{{X: -5}, {X: 5}, {X: 5, Z: 5}}, PatrolOptions{Once: true, Pause: pause})
					at := geom.V3(-10, 0, float32(i-4)).Add(off())
					agents = append(agents, g.spawn("", scene.At(at.X, 0, at.Z), a))
				}
				times = append(times, g.walkOut(30, nil))
				g.allArrived(agents, 4)
			}
			t.Logf("%d with a pause of %v: %.0f", count, pause, times)
		}
	}
}
