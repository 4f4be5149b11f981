package physics

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/collide"
	"github.com/carina-engine/carina/physics/internal/mover"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scene"
)

// The limits of a character.
const (
	// characterSpeed is the most metres a second that it walks, falls or is carried.
	characterSpeed   = 200
	characterSize    = 1000
	characterSlope   = 1.5
	characterRadius  = 0.01
	characterGravity = 1000
)

// Character makes its object walk: an upright capsule, with the object's origin
// at its feet, that goes where Walk says as far as the world lets it. Its sizes
// are in metres whatever the object's scale, and it leaves facing to the game.
// Setting its position puts it there. It needs no Collider or RigidBody.
//
// The zero value is an adult. When one is added, each zero field that names a
// default takes it; see [None].
type Character struct {
	Walk geom.Vec3 `doc:"The velocity that it wants over the ground, in metres a second in the world. It lasts until it is changed. Y counts only without gravity, as on a ladder."`

	Height     float32 `doc:"From its feet to the top of its head; by default 1.8. Lower it to crouch. Raised, it takes effect once there is room."`
	Radius     float32 `doc:"Half its width; by default 0.35."`
	StepHeight float32 `doc:"The highest step that it walks up or down; by default 0.3." min:"0"`
	MaxSlope   float32 `doc:"The steepest slope that it stands on, in radians; by default 45 degrees." min:"0" max:"1.5"`

	Acceleration    float32 `doc:"How fast it comes to the velocity of walk on the ground, in metres a second each second. At 0 that is at once." min:"0"`
	AirAcceleration float32 `doc:"The same in the air." min:"0"`
	GravityScale    float32 `doc:"Multiplies gravity for this character; by default 1."`
	CoyoteTime      float32 `doc:"The seconds for which it can still jump after walking off an edge; by default 0.1." min:"0"`

	Mass     float32 `doc:"The kilograms with which it weighs on what it stands on, and resists a body that runs into it; by default 80."`
	Strength float32 `doc:"The most newtons with which it pushes a body; by default 1000." min:"0"`
	Layers   uint32  `doc:"A bit for each of 32 layers that it is on; by default the first." carina:",bits"`
	Mask     uint32  `doc:"The layers that it meets; by default all." carina:",bits"`

	Manual bool `doc:"The tick leaves it where it is, and only step moves it."`

	// What the game has asked of the next tick.
	jump   float32
	shift  geom.Vec3
	misuse uint8 // badJump, badLaunch, badMove or 0

	// Its own velocity is the sum of these.
	steer geom.Vec3 // level, and on its way to Walk
	drift geom.Vec3 // level, from a launch, a shove or the platform that it left
	rise  float32
	// inherited is the part of rise that the ground gave it as it left.
	inherited float32
	// braced is the way in which a shove has pressed it against a wall, or zero.
	braced geom.Vec3

	tall     float32 // the height that it has, once placed
	air      float32 // seconds since it was on the ground
	canJump  bool
	feet     geom.Vec3 // where the last tick left it, if placed
	velocity geom.Vec3
	placed   bool

	footing        mover.Footing
	ground         ecs.Entity // the collider's
	groundBody     ecs.Entity // if that is dynamic
	groundPart     uint32
	groundPose     collide.Pose // where that was when it last stood on it
	groundVelocity geom.Vec3

	complete bool // the defaults have been filled in
}

// Landing is the event of a character that comes down on the ground.
type Landing struct {
	Character ecs.Entity
	Ground    ecs.Entity
	Speed     float32 // metres a second towards the ground
}

// Grounded reports whether the character stood on something after the last tick.
func (c *Character) Grounded() bool { return c.footing.Grounded }

// Ground returns the object whose collider it stands on, or the zero Entity.
func (c *Character) Ground() ecs.Entity { return c.ground }

// GroundNormal returns the way that the ground faces, or zero in the air.
func (c *Character) GroundNormal() geom.Vec3 { return c.footing.Normal }

// GroundVelocity returns the part of [Character.Velocity] that the ground gave it.
func (c *Character) GroundVelocity() geom.Vec3 { return c.groundVelocity }

// Velocity returns how fast it really moved in the last tick, in the world.
func (c *Character) Velocity() geom.Vec3 { return c.velocity }

// CurrentHeight returns the height that it has, which is less than Height while
// there is no room to stand up.
func (c *Character) CurrentHeight() float32 {
	if c.placed {
		return min(c.tall, c.Height)
	}
	return c.Height
}

// Jump makes it take off in the next tick, so fast that its feet rise by a height
// in metres. It reports false, and does nothing, unless the character is on the
// ground or walked off it within CoyoteTime, and the height is above 0. A NaN,
// here or in Launch or Move, does nothing and is an error of the next tick.
func (c *Character) Jump(height float32) bool {
	if math.IsNaN(float64(height)) {
		c.misuse = badJump
	}
	if !c.canJump || !(height > 0) {
		return false
	}
	c.jump, c.canJump = min(height, MaxSize), false
	return true
}

// Launch throws it, from the ground or in the air, as a spring or a blow does.
// The velocity replaces that of its fall or its last launch, and Walk adds to it.
func (c *Character) Launch(velocity geom.Vec3) {
	if !velocity.IsFinite() {
		c.misuse = badLaunch
		return
	}
	c.drift, c.rise, c.jump = level(velocity), velocity.Y, 0
	c.canJump = c.canJump && velocity.Y <= 0
}

// Move adds a distance in the world to the next tick's walk, such as an
// animation's root motion. Acceleration does not hold it back.
func (c *Character) Move(by geom.Vec3) {
	if !by.IsFinite() {
		c.misuse = badMove
		return
	}
	c.shift = c.shift.Add(by)
}

// The calls that a Character, which knows no game, leaves for the tick to report.
const (
	badJump = 1 + iota
	badLaunch
	badMove
)

func (p *Plugin) reportMisuse(e ecs.Entity, c *Character) {
	switch c.misuse {
	case badJump:
		p.fail(e, "Character", errors.New("the height given to Jump is NaN"))
	case badLaunch:
		p.fail(e, "Character", errors.New("the velocity given to Launch is not finite"))
	case badMove:
		p.fail(e, "Character", errors.New("the distance given to Move is not finite"))
	}
	c.misuse = 0
}

func level(v geom.Vec3) geom.Vec3 { return geom.Vec3{X: v.X, Z: v.Z} }

func (c *Character) setDefaults() {
	if c.complete {
		return
	}
	c.complete = true
	c.Height, c.Mass = cmp.Or(c.Height, 1.8), cmp.Or(c.Mass, 80)
	c.Radius = cmp.Or(c.Radius, min(0.35, c.Height/2))
	c.StepHeight, c.MaxSlope = orDefault(c.StepHeight, 0.3), orDefault(c.MaxSlope, math.Pi/4)
	c.GravityScale, c.CoyoteTime = orDefault(c.GravityScale, 1), orDefault(c.CoyoteTime, 0.1)
	c.Strength = orDefault(c.Strength, 1000)
	c.Layers, c.Mask = cmp.Or(c.Layers, 1), cmp.Or(c.Mask, AllLayers)
}

func (c *Character) check() error {
	for _, f := range [...]struct {
		name               string
		value, least, most float32
	}{
		{"height", c.Height, 2 * characterRadius, characterSize},
		{"radius", c.Radius, characterRadius, characterSize},
		{"stepHeight", c.StepHeight, 0, characterSize},
		{"maxSlope", c.MaxSlope, 0, characterSlope},
		{"acceleration", c.Acceleration, 0, mostSpeed},
		{"airAcceleration", c.AirAcceleration, 0, mostSpeed},
		{"gravityScale", c.GravityScale, -characterGravity, characterGravity},
		{"coyoteTime", c.CoyoteTime, 0, mostSpeed},
		{"mass", c.Mass, minMass, MaxMass},
		{"strength", c.Strength, 0, MaxMass},
	} {
		if !(f.value >= f.least && f.value <= f.most) {
			return fmt.Errorf("%s is %v, but must be from %v to %v", f.name, f.value, f.least, f.most)
		}
	}
	if !(c.Walk.Len() <= mostSpeed) {
		return fmt.Errorf("walk is %v, but must be finite and at most %v", c.Walk, mostSpeed)
	}
	return nil
}

func (p *Plugin) registerCharacter(r *registry.Registry) {
	w, get, read := r.World(), p.Characters.Get, p.Characters.Read
	w.Require(p.Characters.ID(), ecs.IDOf[scene.Transform](w))
	var adult Character
	adult.setDefaults()
	declareSignals(registry.Component[Character](r)).Default(adult).Check((*Character).check).
		Doc("Makes its object walk, climb stairs and jump: an upright capsule with the object's origin at its feet.").
		Property("grounded", "Whether it stands on something.", func(e ecs.Entity) bool { return read(e).Grounded() }, nil).
		Property("ground", "The object that it stands on, or null.", func(e ecs.Entity) ecs.Entity {
			if ground := read(e).Ground(); w.Alive(ground) {
				return ground
			}
			return ecs.Entity{}
		}, nil).
		Property("groundNormal", "The way that the ground faces, or zero in the air.", func(e ecs.Entity) geom.Vec3 { return read(e).GroundNormal() }, nil).
		Property("groundVelocity", "The part of velocity that the ground gave it.", func(e ecs.Entity) geom.Vec3 { return read(e).GroundVelocity() }, nil).
		Property("velocity", "How fast it really moved in the last tick, in the world. Steer it with walk.", func(e ecs.Entity) geom.Vec3 { return read(e).Velocity() }, nil).
		Property("currentHeight", "The height that it has, which is less than height while there is no room to stand up.", func(e ecs.Entity) float32 { return read(e).CurrentHeight() }, nil).
		Method("jump(height)", "Takes off so that its feet rise by these metres, if it is on the ground or has only just left it. Returns whether it does.",
			func(e ecs.Entity, height float32) (bool, error) {
				if height <= 0 {
					return false, fmt.Errorf("height is %v, but must be above 0", height)
				}
				return get(e).Jump(height), nil
			}).
		Effects("jump").
		Method("launch(velocity)", "Throws it, from the ground or in the air. The velocity replaces that of its fall, and walk adds to it.",
			func(e ecs.Entity, velocity geom.Vec3) { get(e).Launch(velocity) }).
		Method("move(by)", "Adds a distance in the world to the next tick's walk, such as an animation's travel.move.",
			func(e ecs.Entity, by geom.Vec3) { get(e).Move(by) }).
		Method("step(dt)", "Moves a manual character now, by these seconds.", p.stepByName).
		Method("touching()", "Returns the objects that it touched at the last step.", func(e ecs.Entity) []ecs.Entity { return p.Touching([]ecs.Entity{}, e) }).
		Signal("landed(speed, ground)", "It came down on the ground, at these metres a second.").
		Class("Node")
}
