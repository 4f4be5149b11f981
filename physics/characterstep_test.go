package physics_test

import (
	"bytes"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/inside/physicsx"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/scene"
)

const tickTime = float32(1.0 / 60)

// stairwell has a character before some stairs, after a number of other entities.
func stairwell(t *testing.T, others int, manual bool) hero {
	g := newGame(t)
	for range others {
		g.spawn("", scene.At(0, 0, 0))
	}
	g.floor()
	for i := range 8 {
		g.block(1+0.3*float32(i), 0, -2, 6, 0.2*float32(i+1), 2)
	}
	return hero{g, g.spawn("", scene.At(0, 0.2, 0), physics.Character{Manual: manual, Acceleration: 30, AirAcceleration: 8})}
}

// wander gives the orders of a numbered step.
func (h hero) wander(step int) {
	r := rand.New(rand.NewPCG(7, uint64(step/20)))
	h.c().Walk, h.c().Height = geom.V3(r.Float32()*8-2.5, 0, r.Float32()*2-1), 1+r.Float32()
	if step%50 == 49 {
		h.c().Jump(1)
	}
}

func TestManualCharacterStepsAsTheTickMovesAnother(t *testing.T) {
	ticked, manual := stairwell(t, 0, false), stairwell(t, 0, true)
	want, got := ticked.Landings.Reader("test"), manual.Landings.Reader("test")
	signals := 0
	_, err := manual.Registry.Listen(manual.e, "landed", func([]any) error { signals++; return nil })
	manual.must(err)
	var top float32
	for i := range 400 {
		ticked.wander(i)
		ticked.ticks(1)
		manual.wander(i)
		manual.StepCharacter(manual.e, tickTime)
		manual.ticks(i % 3)
		if manual.feet() != ticked.feet() || manual.c().Velocity() != ticked.c().Velocity() {
			t.Fatalf("after step %d it is at %v, want %v", i, manual.feet(), ticked.feet())
		}
		top = max(top, manual.feet().Y)
	}
	if a, b := len(got.Read()), len(want.Read()); a != b || signals != b || b < 3 || top < 1.6 {
		t.Errorf("it came up to %v with %d landings and %d signals, want %d", top, a, signals, b)
	}
}

func TestCharacterStateGoesOnAlikeInAnotherWorld(t *testing.T) {
	a, b := stairwell(t, 0, true), stairwell(t, 5, true)
	landings := b.Landings.Reader("test")
	for i := range 400 {
		if i%7 == 0 {
			b.Characters.Remove(b.e)
			*b.scene.Transforms.Get(b.e) = *a.scene.Transforms.Read(a.e)
			b.must(physicsx.SetCharacter(b.Plugin, b.e, physicsx.AppendCharacter(a.Plugin, nil, a.e)))
			if a.c().Grounded() != b.World.Alive(b.c().Ground()) {
				t.Fatalf("at step %d its ground is %v", i, b.c().Ground())
			}
		}
		a.wander(i)
		a.StepCharacter(a.e, tickTime)
		a.ticks(1)
		b.wander(i)
		physicsx.ReplayCharacter(b.Plugin, b.e, tickTime)
		if a.feet() != b.feet() || !bytes.Equal(physicsx.AppendCharacter(a.Plugin, nil, a.e), physicsx.AppendCharacter(b.Plugin, nil, b.e)) {
			t.Fatalf("after step %d they are at %v and %v", i, a.feet(), b.feet())
		}
	}
	if n := len(landings.Read()); n != 0 {
		t.Errorf("replayed steps made %d landings", n)
	}
}

func TestManualCharacterRidesIsShovedAndPushes(t *testing.T) {
	g := newGame(t)
	g.floor()
	lift := g.block(20, 0, -2, 24, 1, 2, physics.RigidBody{Kinematic: true, Velocity: geom.V3(0, 0, 1)})
	rider := hero{g, g.spawn("", scene.At(22, 1, 0), physics.Character{Manual: true})}
	struck := hero{g, g.spawn("", scene.At(0, 0, 0), physics.Character{Manual: true})}
	g.spawn("", scene.At(-1.5, 0.5, 0), physics.Collider{}, physics.RigidBody{Mass: 400, Velocity: geom.V3(8, 0, 0)})
	pusher := hero{g, g.spawn("", scene.At(0, 0, 9), physics.Character{Manual: true, Walk: geom.V3(2, 0, 0)})}
	crate := g.crate("", 1, 0.5, 9)
	for range 60 {
		g.ticks(1)
		for _, h := range []hero{rider, struck, pusher} {
			g.StepCharacter(h.e, tickTime)
		}
	}
	g.near("the rider's place on the lift", rider.feet().Z, g.at(lift).Z, 0.02)
	if struck.feet().X < 1 || g.at(crate).X < 2 {
		t.Errorf("the one that was struck is at %v, and the crate at %v", struck.feet(), g.at(crate))
	}
}

func TestCharacterRefusesBadStepsAndStates(t *testing.T) {
	h := stairwell(t, 0, false)
	h.ticks(30)
	step, err := h.Registry.Member(h.e, "step")
	h.must(err)
	for _, want := range []string{"set manual", "dt is 0"} {
		if _, err := step.Call(h.e, 0.0); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("the error is %v, want %q", err, want)
		}
		h.c().Manual = true
	}
	state := physicsx.AppendCharacter(h.Plugin, nil, h.e)
	bad := [][]byte{append(bytes.Clone(state), 0), append(bytes.Clone(state[:len(state)-4]), 0, 0, 0xc0, 0x7f)}
	for n := range state {
		bad = append(bad, state[:n])
	}
	for _, b := range bad {
		if physicsx.SetCharacter(h.Plugin, h.e, b) == nil || !bytes.Equal(physicsx.AppendCharacter(h.Plugin, nil, h.e), state) {
			t.Fatalf("it took %x", b)
		}
	}
}
