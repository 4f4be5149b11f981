package physics_test

import (
	"math"
	"strings"
	"testing"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
)

// sledge is a box that slides along X without friction.
func (g game) sledge(x, mass, speed float32) ecs.Entity {
	return g.spawn("", scene.At(x, 0.75, 0), physics.Collider{Size: geom.V3(2, 1.5, 2), Friction: physics.None},
		physics.RigidBody{Mass: mass, Velocity: geom.V3(speed, 0, 0)})
}

func TestABodySharesItsMomentumWithACharacter(t *testing.T) {
	each(t, [][3]float32{{1500, 25, 1}, {1500, 25, 80}, {1500, 3, 80}, {80, 10, 80}, {200, 60, 2000}}, func(g game, c [3]float32) {
		mass, speed, own := c[0], c[1], c[2]
		g.floor()
		// The order of the two decides which end of their pair each is.
		var body ecs.Entity
		if own == 1 || mass == 80 {
			body = g.sledge(-3, mass, 0)
		}
		h := g.hero(0, 0, 0, physics.Character{Mass: own})
		if body.IsZero() {
			body = g.sledge(-3, mass, 0)
		}
		g.Bodies.Get(body).Velocity.X = speed
		g.ticks(int(1.65/speed*60) + 2)
		// Its feet have braked for at most two ticks.
		shared, braked := mass*speed/(mass+own), 2*25*own/(mass+own)/60
		g.near("the body's speed", g.Bodies.Read(body).Velocity.X, shared, braked+shared/100)
		g.near("the character's", h.c().Velocity().X, shared, 2*25.0/60+shared/100)
		h.run(geom.Vec3{}, 0.5, h.staysGrounded, func() {
			if gap := h.feet().X - g.at(body).X - 1.35; gap < -0.02 {
				g.t.Errorf("it is %v m inside the body", -gap)
			}
		})
	})
}

func TestACharacterStandsFirmUpToItsGrip(t *testing.T) {
	each(t, []float32{1500, 6000}, func(g game, force float32) {
		g.floor()
		h, body := g.hero(0, 0, 0, physics.Character{}), g.sledge(-1.35, 500, 0)
		h.run(geom.Vec3{}, 1, func() { g.ApplyForce(body, geom.V3(force, 0, 0)) })
		want := max(force-25*80, 0) / 580 / 2
		g.near("how far it is pushed", h.feet().X, want, want/10+0.01)
	})

	g := newGame(t)
	g.floor()
	h, crate := g.hero(0, 0, 0, physics.Character{}), g.sledge(-2, 10, 3)
	g.spawn("", scene.At(0, 2.5, 0), physics.Collider{}, physics.RigidBody{Mass: 50})
	h.run(geom.Vec3{}, 0.5)
	g.nearVec("its feet, after one crate from the side and one from above", h.feet(), geom.Vec3{}, 0.001)
	g.near("the crate's speed", g.Bodies.Read(crate).Velocity.X, 0, 0.05)
}

func TestACharacterAgainstAWallStopsABody(t *testing.T) {
	g := newGame(t)
	g.floor()
	g.block(2, 0, -5, 2.1, 3, 5)
	h, body := g.hero(0, 0, 0, physics.Character{}), g.sledge(-2, 1500, 5)
	h.run(geom.Vec3{}, 2, func() { g.ApplyForce(body, geom.V3(6000, 0, 0)) })
	g.nearVec("its feet", h.feet(), geom.V3(1.65, 0, 0), 0.01)
	g.near("the body", g.at(body).X, 0.3, 0.02)
}

func TestAShoveGoesOnAlikeAfterARestore(t *testing.T) {
	var games [2]game
	for i := range games {
		g := newGame(t)
		g.floor()
		g.block(6, 0, -5, 7, 3, 5)
		g.spawn("", scene.At(0.9, 1, 0), physics.Collider{Trigger: true})
		g.crate("", 0.86, 0.5, 0.3)
		g.hero(0, 0, 0, physics.Character{})
		g.hero(3, 0, 0.2, physics.Character{})
		g.ticks(40)
		g.sledge(-2, 1500, 12)
		games[i] = g
	}
	for tick := range 60 {
		var state snapshot.Snapshot
		games[1].must(games[1].Snapshots.Take(&state))
		games[1].must(games[1].Snapshots.Restore(&state))
		games[0].ticks(1)
		if games[1].ticks(1); games[0].hash() != games[1].hash() {
			t.Fatalf("the hashes differ at tick %d", tick)
		}
	}
}

func TestACharacterReportsCallsThatAreNotFinite(t *testing.T) {
	nan := float32(math.NaN())
	for name, call := range map[string]func(*physics.Character){
		"Jump":   func(c *physics.Character) { c.Jump(nan) },
		"Launch": func(c *physics.Character) { c.Launch(geom.V3(0, nan, 0)) },
		"Move":   func(c *physics.Character) { c.Move(geom.V3(nan, 0, 0)) },
	} {
		g := newGame(t)
		g.floor()
		h := g.hero(0, 0, 0, physics.Character{})
		call(h.c())
		if log := g.ticksWithErrors(3); strings.Count(log, "given to "+name) != 1 {
			t.Errorf("after a bad %s the log has %q", name, log)
		}
		g.nearVec("its feet", h.feet(), geom.Vec3{}, 0.001)
	}
}
