package physics

import (
	"encoding/binary"
	"errors"
	"fmt"
	"math"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/physics/internal/mover"
)

// StepCharacter moves a Manual character now, by dt seconds, as a tick moves any
// other. It does nothing if e has no Character. The signal landed is sent before
// it returns, and hit with the other contacts of the next physics step.
func (p *Plugin) StepCharacter(e ecs.Entity, dt float32) {
	if s := p.strideAlone(e, dt); s.x != nil && s.x.body != 0 {
		if p.affect(&s); s.landed && p.app.Registry.Heard(e) {
			p.emit(e, "landed", s.landing, s.ground)
		}
	}
}

// replayCharacter is StepCharacter for a step that the world has felt already:
// it pushes nothing, and there are no landings or hits.
func (p *Plugin) replayCharacter(e ecs.Entity, dt float32) { p.strideAlone(e, dt) }

func (p *Plugin) stepByName(e ecs.Entity, dt float32) error {
	err := checkStep(p.Characters.Read(e), dt)
	if err == nil {
		p.StepCharacter(e, dt)
	}
	return err
}

func checkStep(c *Character, dt float32) error {
	switch {
	case !c.Manual:
		return errors.New("the tick moves it; set manual to step it yourself")
	case !(dt >= 1e-6 && dt <= 1):
		return fmt.Errorf("dt is %v, but must be from 0.000001 to 1 second", dt)
	}
	return nil
}

// strideAlone makes a manual character's move. The result has no proxy if there was none.
func (p *Plugin) strideAlone(e ecs.Entity, dt float32) stride {
	c := p.Characters.Get(e)
	if c == nil {
		return stride{}
	}
	if err := checkStep(c, dt); err != nil {
		p.fail(e, "Character", err)
		return stride{}
	}
	s := p.beginAlone(e, c)
	if s.x.body == 0 {
		return stride{}
	}
	s.dt, p.sim.Gravity = dt, p.Gravity()
	p.reportMisuse(e, c)
	p.ride(&s, dt)
	p.moveOne(&p.characters.solo, &s)
	p.arrive(&s)
	return s
}

func (p *Plugin) beginAlone(e ecs.Entity, c *Character) stride {
	p.sync()
	p.characters.solo.touches = p.characters.solo.touches[:0]
	return stride{entity: e, c: c, x: p.syncCharacter(e, c), alone: true}
}

// numbers and flags list all of a character's state that refers to no entity,
// but for its layers.
func (c *Character) numbers() [43]*float32 {
	return [...]*float32{
		&c.Walk.X, &c.Walk.Y, &c.Walk.Z, &c.Height, &c.Radius, &c.StepHeight, &c.MaxSlope,
		&c.Acceleration, &c.AirAcceleration, &c.GravityScale, &c.CoyoteTime, &c.Mass, &c.Strength,
		&c.jump, &c.shift.X, &c.shift.Y, &c.shift.Z, &c.steer.X, &c.steer.Y, &c.steer.Z,
		&c.drift.X, &c.drift.Y, &c.drift.Z, &c.rise, &c.inherited, &c.braced.X, &c.braced.Y, &c.braced.Z,
		&c.tall, &c.air, &c.feet.X, &c.feet.Y, &c.feet.Z, &c.velocity.X, &c.velocity.Y, &c.velocity.Z,
		&c.footing.Normal.X, &c.footing.Normal.Y, &c.footing.Normal.Z, &c.footing.Base,
		&c.groundVelocity.X, &c.groundVelocity.Y, &c.groundVelocity.Z,
	}
}

func (c *Character) flags() [5]*bool {
	return [...]*bool{&c.Manual, &c.canJump, &c.placed, &c.footing.Grounded, &c.footing.Perched}
}

// A state starts with the layers, the mask, and a bit for each flag and for each
// number that is not zero. Those numbers follow.
const stateHeader = 4 + 4 + 8

// appendCharacter appends the exact state of e's Character, or nothing if it has
// none. The bytes name no entity, so they are equal for characters that have done
// the same in two worlds. They are for this release only; saves use snapshots.
func (p *Plugin) appendCharacter(b []byte, e ecs.Entity) []byte {
	c := p.Characters.Read(e)
	if c == nil {
		return b
	}
	b = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(b, c.Layers), c.Mask)
	at, set, bit := len(b), uint64(0), uint64(1)
	b = binary.LittleEndian.AppendUint64(b, 0)
	for _, flag := range c.flags() {
		if *flag {
			set |= bit
		}
		bit <<= 1
	}
	for _, x := range c.numbers() {
		if bits := math.Float32bits(*x); bits != 0 {
			set, b = set|bit, binary.LittleEndian.AppendUint32(b, bits)
		}
		bit <<= 1
	}
	binary.LittleEndian.PutUint64(b[at:], set)
	return b
}

var errState = errors.New("the bytes are not a character's state")

func decodeCharacter(b []byte) (Character, error) {
	if len(b) < stateHeader {
		return Character{}, errState
	}
	c := Character{Layers: binary.LittleEndian.Uint32(b), Mask: binary.LittleEndian.Uint32(b[4:]), complete: true}
	set, b := binary.LittleEndian.Uint64(b[8:]), b[stateHeader:]
	for _, flag := range c.flags() {
		*flag, set = set&1 != 0, set>>1
	}
	for _, x := range c.numbers() {
		if set&1 != 0 {
			if len(b) < 4 {
				return Character{}, errState
			}
			if *x, b = math.Float32frombits(binary.LittleEndian.Uint32(b)), b[4:]; !isAmount(max(*x, -*x)) {
				return Character{}, errState
			}
		}
		set >>= 1
	}
	if set != 0 || len(b) != 0 || c.placed && c.tall < 2*characterRadius {
		return Character{}, errState
	}
	return c, c.check()
}

// setCharacter gives a live entity a Character with a state from
// appendCharacter, which may be of another world. Set its Transform first:
// the ground is found again under its feet. An error changes nothing.
func (p *Plugin) setCharacter(e ecs.Entity, state []byte) error {
	decoded, err := decodeCharacter(state)
	if err != nil {
		return err
	}
	p.Characters.Set(e, decoded)
	c := p.Characters.Get(e)
	if c == nil || !c.footing.Grounded {
		return nil
	}
	if s, k := p.beginAlone(e, c), &p.characters.solo; s.x.body != 0 {
		if p.sweep(k, &s, &mover.Input{Footing: c.footing, Height: c.tall}); k.result.Grounded {
			p.standOn(c, k.near[k.result.Ground.Solid])
		}
	}
	return nil
}
