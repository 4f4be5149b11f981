package physics_test

import (
	"fmt"
	"math"
	"testing"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/scene"
)

// hero is a character in a game.
type hero struct {
	game
	e ecs.Entity
}

// hero spawns a character and lets it find its feet.
func (g game) hero(x, y, z float32, c physics.Character) hero {
	h := hero{g, g.spawn("", scene.At(x, y, z), c)}
	g.ticks(2)
	return h
}

func (h hero) c() *physics.Character { return h.Characters.Get(h.e) }

func (h hero) feet() geom.Vec3 { return h.at(h.e) }

// run steers for some seconds, and calls any checks after each tick.
func (h hero) run(walk geom.Vec3, seconds float32, checks ...func()) {
	h.t.Helper()
	h.c().Walk = walk
	for range int(seconds*float32(h.Systems.TickRate()) + 0.5) {
		h.ticks(1)
		for _, check := range checks {
			check()
		}
		if h.t.Failed() {
			h.t.FailNow()
		}
	}
}

func (h hero) staysGrounded() {
	if !h.c().Grounded() {
		h.t.Errorf("at %v it has left the ground", h.feet())
	}
}

// block is a static box between two corners.
func (g game) block(x0, y0, z0, x1, y1, z1 float32, more ...any) ecs.Entity {
	parts := []any{scene.At((x0+x1)/2, (y0+y1)/2, (z0+z1)/2), physics.Collider{Size: geom.V3(x1-x0, y1-y0, z1-z0)}}
	return g.spawn("", append(parts, more...)...)
}

// sheet is a static mesh of n by m pairs of triangles, over a corner and two sides.
func (g game) sheet(corner, u, v geom.Vec3, n, m int) {
	var points []geom.Vec3
	at := func(i, j int) geom.Vec3 {
		return corner.Add(u.Mul(float32(i) / float32(n))).Add(v.Mul(float32(j) / float32(m)))
	}
	for i := range n {
		for j := range m {
			points = append(points, at(i, j), at(i+1, j), at(i+1, j+1), at(i, j), at(i+1, j+1), at(i, j+1))
		}
	}
	g.spawn("", physics.Collider{Shape: physics.Mesh, Points: points})
}

// slope rises along +X through the origin, as a box or a mesh.
func (g game) slope(degrees float32, mesh bool) {
	turn := geom.AxisAngle(geom.V3(0, 0, 1), geom.Radians(degrees))
	if mesh {
		g.sheet(turn.Rotate(geom.V3(-20, 0, -4.1)), geom.V3(0, 0, 8), turn.Rotate(geom.V3(40, 0, 0)), 6, 50)
		return
	}
	at := turn.Rotate(geom.V3(0, -0.5, 0))
	g.spawn("", scene.Transform{Position: at, Rotation: turn}, physics.Collider{Size: geom.V3(40, 1, 8)})
}

// feetOverSlope is where the feet of a default capsule are, over the origin of a slope.
func feetOverSlope(degrees float32) float32 {
	return 0.35 * float32(1/math.Cos(float64(geom.Radians(degrees)))-1)
}

func each[T any](t *testing.T, cases []T, test func(g game, c T)) {
	for _, c := range cases {
		t.Run(fmt.Sprint(c), func(t *testing.T) { test(newGame(t), c) })
	}
}

type incline struct {
	degrees float32
	mesh    bool
}

func TestCharacterWalksSlopesSteadilyAndDoesNotCreep(t *testing.T) {
	each(t, []incline{{0, false}, {20, true}, {44, false}, {45, true}}, func(g game, s incline) {
		g.slope(s.degrees, s.mesh)
		h := g.hero(0, feetOverSlope(s.degrees), 0, physics.Character{})
		start := h.feet()
		h.run(geom.Vec3{}, 1, h.staysGrounded)
		g.nearVec("where it stands", h.feet(), start, 1e-5)
		sin, cos := geom.Sincos(geom.Radians(s.degrees))
		for _, walk := range []geom.Vec3{{X: 3}, {X: -8}, {X: 2, Z: 2}} {
			h.run(walk, 1, h.staysGrounded, func() {
				g.nearVec("the velocity", h.c().Velocity(), geom.V3(walk.X, walk.X*sin/cos, walk.Z), 0.02)
				g.nearVec("the normal", h.c().GroundNormal(), geom.V3(-sin, cos, 0), 0.01)
			})
		}
	})
}

func TestCharacterSlidesDownWhatIsTooSteep(t *testing.T) {
	each(t, []incline{{47, true}, {50, false}, {70, true}}, func(g game, s incline) {
		g.slope(s.degrees, s.mesh)
		h := hero{g, g.spawn("", scene.At(0, feetOverSlope(s.degrees), 0), physics.Character{})}
		h.run(geom.V3(5, 0, 0), 1, func() {
			if h.c().Grounded() || h.c().Jump(1) {
				t.Error("it has a footing")
			}
		})
		sin, _ := geom.Sincos(geom.Radians(s.degrees))
		g.near("its slide without friction", h.feet().Distance(geom.V3(0, feetOverSlope(s.degrees), 0)), 9.81*sin/2, 0.02)

		g.block(-20, -9, -4, 20, -8, 4)
		h.run(geom.V3(5, 0, 0), 1)
		h.run(geom.V3(5, 0, 1), 1, h.staysGrounded, func() { g.near("its height at the foot of the slope", h.feet().Y, -8, 0.002) })
		g.near("its speed along the foot", h.c().Velocity().Z, 1, 0.01)
	})
}

func TestCharacterStandsInASteepGully(t *testing.T) {
	g := newGame(t)
	g.slope(60, false)
	g.slope(-60, true)
	h := g.hero(0.3, 2, 0, physics.Character{})
	h.run(geom.Vec3{}, 1)
	h.run(geom.V3(0, 0, 2), 1, h.staysGrounded)
	g.nearVec("its feet", h.feet(), geom.V3(0, 0.35, 2), 0.01)
}

func TestCharacterPassesSeams(t *testing.T) {
	each(t, []string{"mesh", "boxes"}, func(g game, kind string) {
		if kind == "mesh" {
			g.sheet(geom.V3(-2, 0, -2), geom.V3(0, 0, 4), geom.V3(30, 0, 0), 8, 60)
			g.sheet(geom.V3(-2, 0, -0.35), geom.V3(30, 0, 0), geom.V3(0, 3, 0), 75, 10)
		} else {
			for x := float32(-2); x < 28; x += 0.5 {
				g.block(x, -1, -2, x+0.5, 0, 2)
				g.block(x, 0, -1, x+0.5, 1, -0.35)
				g.block(x, 1, -1, x+0.5, 3, -0.35)
			}
		}
		h := g.hero(0, 0, 0, physics.Character{})
		for _, walk := range []geom.Vec3{{X: 4, Z: -4}, {X: 0.3, Z: -5}, {X: 9, Z: -0.01}, {X: -3}} {
			h.run(walk, 1.5, h.staysGrounded, func() {
				g.nearVec("the velocity", h.c().Velocity(), geom.V3(walk.X, 0, 0), 0.02)
				g.near("the height", h.feet().Y, 0, 1e-4)
			})
		}
		h.c().Jump(1)
		var peak float32
		h.run(geom.V3(2, 0, -3), 1, func() { peak = max(peak, h.feet().Y) })
		g.near("a jump along the wall", peak, 1, 0.002)
		h.staysGrounded()
	})
}

func TestCharacterLeavesAnAcuteCorner(t *testing.T) {
	type corner struct{ degrees, lean float32 }
	each(t, []corner{{10, 0}, {30, 0}, {60, 0}, {25, 0.3}, {25, -0.6}}, func(g game, c corner) {
		g.floor()
		// The tip is at the origin, and the corner opens along +X.
		sin, cos := geom.Sincos(geom.Radians(c.degrees / 2))
		for _, side := range []float32{-1, 1} {
			g.sheet(geom.V3(-cos*3, 0, -side*sin*3), geom.V3(cos*23, 0, side*sin*23), geom.V3(0, 3, side*c.lean), 12, 2)
		}
		h := g.hero(9, 0, 0, physics.Character{})
		for degrees := float32(-80); degrees <= 80; degrees += 20 {
			z, x := geom.Sincos(geom.Radians(degrees * (1 - c.degrees/180)))
			h.run(geom.V3(-12, 0, 0), 0.75)
			h.run(geom.V3(-x, 0, z).Mul(6), 0.25, h.staysGrounded)
			stuck := h.feet()
			h.run(geom.V3(-x, 0, z).Mul(6), 0.1, func() { g.nearVec("its feet in the corner", h.feet(), stuck, 1e-3) })
			h.run(geom.V3(x, 0, -z).Mul(6), 0.1, h.staysGrounded)
			// At the least it has the part of its speed that lies along a wall.
			_, along := geom.Sincos(max(geom.Radians(max(degrees, -degrees)*(1-c.degrees/180)-c.degrees/2), 0))
			if left := h.feet().Distance(stuck); left < 0.59*along {
				g.t.Fatalf("reversing at %v degrees, it went %v m, want %v", degrees, left, 0.6*along)
			}
		}
	})
}

func TestCharacterClimbsAStepFromRest(t *testing.T) {
	type climb struct {
		rate  int
		speed float32
		wall  string
	}
	var cases []climb
	for _, rate := range []int{60, 240} {
		for _, wall := range []string{"none", "upright", "leaning"} {
			cases = append(cases, climb{rate, 0.5, wall}, climb{rate, 3, wall})
		}
	}
	each(t, cases, func(g game, c climb) {
		g.Systems.SetTickRate(c.rate)
		g.floor()
		g.block(0, 0, -5, 9, 0.2, 5)
		walk := geom.V3(c.speed, 0, -c.speed)
		switch c.wall {
		case "none":
			walk.Z = 0
		case "upright":
			g.block(-5, 0, -1, 9, 3, -0.35)
		default:
			g.sheet(geom.V3(-5, 0, -0.28), geom.V3(14, 0, 0), geom.V3(0, 3, -1.4), 9, 2)
		}
		touching := -geom.Sqrt(0.35*0.35 - 0.15*0.15)
		h := g.hero(touching, 0, 0, physics.Character{})
		h.run(walk, 0.5/c.speed, h.staysGrounded)
		g.near("its height", h.feet().Y, 0.2, 0.001)
		// A leaning wall turns a little of the push against it into headway.
		if went := h.feet().X - touching; went < 0.499 || went > 0.55 {
			g.t.Errorf("it went %v m, want 0.5", went)
		}
	})
}

func TestCharacterStepsUpToItsStepHeightAndNoMore(t *testing.T) {
	type step struct {
		shape         physics.ShapeKind
		height, limit float32
	}
	each(t, []step{
		{physics.Box, 0.3, 0.3}, {physics.Box, 0.31, 0.3}, {physics.Box, 0.6, 0.6}, {physics.Box, 0.62, 0.6},
		{physics.Cylinder, 0.28, 0.3}, {physics.Cylinder, 0.4, 0.3}, {physics.Box, 0.2, physics.None},
	}, func(g game, s step) {
		g.floor()
		log := scene.At(1, s.height/2, 0).Rotated(geom.V3(1, 0, 0), math.Pi/2)
		g.spawn("", log, physics.Collider{Shape: s.shape, Size: geom.V3(s.height, 20, s.height)})
		for _, speed := range []float32{1, 10} {
			h := g.hero(0, 0, speed-5, physics.Character{StepHeight: s.limit})
			h.run(geom.V3(speed, 0, 0), 2/speed, h.staysGrounded)
			if over := h.feet().X > 1.9; over != (s.height <= s.limit) {
				g.t.Errorf("at %v m/s it came to %v", speed, h.feet())
			}
		}
	})
}

func TestCharacterKeepsToStairs(t *testing.T) {
	type flight struct {
		rate          int
		speed, radius float32
	}
	each(t, []flight{{60, 1.4, 0.35}, {60, 8, 0.35}, {240, 3, 0.2}, {20, 6, 0.5}}, func(g game, f flight) {
		g.Systems.SetTickRate(f.rate)
		g.floor()
		for i := range 10 {
			g.block(1+0.28*float32(i), 0.2*float32(i), -2, 9, 0.2*float32(i+1), 2)
		}
		h := g.hero(0, 0, 0, physics.Character{Radius: f.radius})
		for _, speed := range []float32{f.speed, -f.speed} {
			h.run(geom.V3(speed, 0, 0), 4.2/f.speed, h.staysGrounded, func() {
				g.near("its speed", h.c().Velocity().X, speed, 0.02)
				if rise := h.c().Velocity().Y; rise*speed < -0.1 {
					g.t.Errorf("at %v it rises by %v m/s", h.feet(), rise)
				}
			})
			g.near("its height", h.feet().Y, max(2*speed/f.speed, 0), 0.001)
		}
	})
}

func TestCharacterJumpsToItsHeight(t *testing.T) {
	type jump struct {
		rate                   int
		gravity, scale, height float32
	}
	each(t, []jump{{60, 9.81, 1, 1.2}, {240, 9.81, 3, 0.5}, {30, 1.62, 1, 2}, {60, 25, 1, 4}}, func(g game, j jump) {
		g.Systems.SetTickRate(j.rate)
		g.must(g.SetGravity(geom.V3(0, -j.gravity, 0)))
		floor, pull := g.floor(), j.gravity*j.scale
		landings := g.Landings.Reader("test")
		h := g.hero(0, 0, 0, physics.Character{GravityScale: j.scale})
		if !h.c().Jump(j.height) {
			g.t.Fatal("it cannot jump")
		}
		var peak, flight float32
		var landed []physics.Landing
		dt, whole := 1/float32(j.rate), 2*geom.Sqrt(2*j.height/pull)
		h.run(geom.V3(1, 0, 0), whole+0.2, func() {
			landed = append(landed, landings.Read()...)
			if peak = max(peak, h.feet().Y); !h.c().Grounded() {
				if flight += dt; h.c().Jump(1) {
					g.t.Error("it can jump again in the air")
				}
			}
		})
		// A tick may fall half a tick from the top.
		g.near("the peak", peak, j.height, pull*dt*dt/8+1e-4)
		g.near("the time in the air", flight, whole, dt)
		if len(landed) != 1 || landed[0].Character != h.e || landed[0].Ground != floor || h.c().Ground() != floor {
			g.t.Fatalf("the landings are %v", landed)
		}
		g.near("the landing speed", landed[0].Speed, geom.Sqrt(2*pull*j.height), pull*dt)
	})
}

func TestCharacterFallsOffALedgeWithCoyoteTime(t *testing.T) {
	each(t, []float32{0.05, 0.2}, func(g game, late float32) {
		g.block(-5, -1, -5, 0, 0, 5)
		g.block(-5, -9, -5, 50, -2, 5)
		h := g.hero(-1, 0, 0, physics.Character{})
		for h.c().Grounded() {
			h.run(geom.V3(4, 0, 0), 1.0/60)
		}
		if feet := h.feet(); feet.X > 0.35 || feet.Y < -0.11 {
			g.t.Errorf("it clung to the edge until %v", feet)
		}
		h.run(geom.V3(4, 0, 0), late)
		if can := h.c().Jump(1); can != (late < 0.1) {
			g.t.Errorf("Jump returns %v", can)
		}
	})
}

func TestCharacterStopsAtCeilingsAndCrouches(t *testing.T) {
	g := newGame(t)
	g.floor()
	g.block(-2, 2.3, -2, 2, 3, 2)
	g.block(2, 1.2, -2, 4, 3, 2)
	h := g.hero(0, 0, 0, physics.Character{})
	h.c().Jump(3)
	var peak float32
	h.run(geom.Vec3{}, 0.45, func() { peak = max(peak, h.feet().Y) })
	g.near("the peak", peak, 0.5, 0.001)
	h.staysGrounded() // so it did not hang there

	h.run(geom.V3(3, 0, 0), 1)
	g.near("where it stops upright", h.feet().X, 1.65, 0.001)
	h.c().Height = 1
	h.run(geom.V3(3, 0, 0), 0.5)
	h.c().Height = 1.8
	h.run(geom.Vec3{}, 0.1)
	g.near("its height in the tunnel", h.c().CurrentHeight(), 1, 0)
	h.run(geom.V3(3, 0, 0), 0.5, h.staysGrounded)
	g.near("its height beyond", h.c().CurrentHeight(), 1.8, 0)
	g.nearVec("its feet", h.feet(), geom.V3(4.65, 0, 0), 0.002)
}

func TestCharacterAcceleratesIsLaunchedAndClimbs(t *testing.T) {
	g := newGame(t)
	g.floor()
	h := g.hero(0, 0, 0, physics.Character{Acceleration: 10})
	h.run(geom.V3(4, 0, 0), 0.2)
	g.near("its speed", h.c().Velocity().X, 2, 0.001)
	h.run(geom.Vec3{}, 0.3)

	from := h.feet()
	h.c().Move(geom.V3(0, 0, 0.1))
	h.ticks(2)
	g.nearVec("a move", h.feet().Sub(from), geom.V3(0, 0, 0.1), 1e-5)

	from = h.feet()
	h.c().Launch(geom.V3(3, 4.905, 0))
	h.run(geom.Vec3{}, 1.5)
	g.nearVec("a throw", h.feet().Sub(from), geom.V3(3, 0, 0), 0.06)

	h.c().GravityScale = 0
	h.run(geom.V3(0, 2, 0), 1)
	h.run(geom.Vec3{}, 0.5)
	g.near("its height on a ladder", h.feet().Y, 2, 0.001)
	h.run(geom.V3(0, -2, 0), 1.1)
	h.staysGrounded()
}

func TestCharacterComesOutOfWhatItIsPutIn(t *testing.T) {
	g := newGame(t)
	g.floor()
	g.block(2, 0, -3, 8, 5, 3)
	g.sheet(geom.V3(-9, 1, -2), geom.V3(0, 0, 4), geom.V3(4, 0, 0), 4, 4)
	for from, want := range map[geom.Vec3]geom.Vec3{{Y: -0.4}: {}, {X: 2.8}: {X: 1.65}, {X: -7.2, Y: 0.5, Z: 0.1}: {X: -7.2, Y: 1, Z: 0.1}} {
		h := g.hero(from.X, from.Y, from.Z, physics.Character{})
		h.run(geom.Vec3{}, 0.4)
		g.nearVec(fmt.Sprint("its feet from ", from), h.feet(), want, 0.01)
	}
}
