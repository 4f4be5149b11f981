package sim

import (
	"sync"
	"testing"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/collide"
	"github.com/carina-engine/carina/internal/simd"
)

const tick = float32(1) / 60

var v3 = geom.V3

// yard is a world whose bodies are keyed 1, 2, 3 in the order of adding.
type yard struct {
	*World
	tb   testing.TB
	keys uint64
	log  []Event
}

func newYard(tb testing.TB) *yard {
	y := &yard{World: New(), tb: tb}
	y.Solver.Kernels = simd.Select(true)
	return y
}

func made[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func solid(shape *collide.Shape) Collider {
	return Collider{Shape: shape, Friction: 0.5, Density: 1, Layers: 1, Mask: AllLayers}
}

func cuboid(x, y, z float32) Collider { return solid(made(collide.NewBox(v3(x, y, z)))) }
func ball(radius float32) Collider    { return solid(made(collide.NewSphere(radius))) }

func (c Collider) at(x, y, z float32) Collider { c.Local.Position = v3(x, y, z); return c }
func (c Collider) bouncy(e float32) Collider   { c.Restitution = e; return c }
func (c Collider) slippery() Collider          { c.Friction = 0; return c }
func (c Collider) sensor() Collider            { c.Trigger = true; return c }

func (y *yard) add(kind Kind, at geom.Vec3, colliders ...Collider) BodyID {
	y.keys++
	id := made(y.AddBody(y.keys, Body{Kind: kind, GravityScale: 1}, State{Pose: collide.Pose{Position: at, Rotation: geom.QuatIdentity()}}))
	for i, c := range colliders {
		made(y.AddCollider(id, Key{y.keys, uint32(i)}, c))
	}
	return id
}

// floor adds a floor whose top is at y = 0.
func (y *yard) floor() BodyID { return y.add(Static, v3(0, -0.5, 0), cuboid(400, 1, 400)) }

func (y *yard) edit(id BodyID, change func(*State)) {
	y.tb.Helper()
	s := y.State(id)
	change(&s)
	if err := y.SetState(id, s); err != nil {
		y.tb.Fatal(err)
	}
}

func (y *yard) tune(id BodyID, change func(*Body)) {
	y.tb.Helper()
	b := y.Body(id)
	change(&b)
	if err := y.SetBody(id, b); err != nil {
		y.tb.Fatal(err)
	}
}

func (y *yard) throw(id BodyID, velocity, spin geom.Vec3) {
	y.edit(id, func(s *State) { s.Velocity, s.Spin = velocity, spin })
}

func (y *yard) at(id BodyID) geom.Vec3 { return y.State(id).Pose.Position }

func (y *yard) run(steps int) {
	for range steps {
		y.Step(tick, nil)
		y.log = append(y.log, y.Events()...)
	}
}

// heard returns the events since it was last called, as E, H and X.
func (y *yard) heard() string {
	var s []byte
	for _, e := range y.log {
		s = append(s, "EHX"[e.Kind])
	}
	y.log = nil
	return string(s)
}

func (y *yard) near(what string, got, want, within float32) {
	y.tb.Helper()
	if !(abs(got-want) <= within) {
		y.tb.Errorf("%s is %v, want %v within %v", what, got, want, within)
	}
}

// crowd runs every range on a goroutine of its own.
type crowd struct{}

func (crowd) For(n, grain int, fn func(lo, hi int)) {
	var wg sync.WaitGroup
	for lo := 0; lo < n; lo += grain {
		wg.Go(func() { fn(lo, min(n, lo+grain)) })
	}
	wg.Wait()
}
