// Package particles makes fire, smoke, sparks and the like.
//
//	To                                   use
//	show an effect once                  Plugin.Play
//	keep an effect on an entity          Effect
//	send out one kind of particle        Emitter, Plugin.Burst
//	name an effect without a file        Plugin.Define
//	count and inspect                    Plugin.Stats, Plugin.StatsOf, Plugin.Particles
//
// An [Emitter] or [Effect] is a component like any other, but its particles are
// presentation only: frames move them, and snapshots and hashes leave them out.
package particles

import (
	"cmp"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/geom"
)

// Limits. A particle takes 32 bytes, as many again while it is drawn, and 40 more if it is sorted.
const (
	// MaxCapacity is the most particles that one emitter has at a time.
	MaxCapacity = 1 << 21
	// MaxParticles is the most that all emitters together have room for.
	MaxParticles = 1 << 23
)

// Shape is the kind of place in which particles are born.
type Shape uint8

// The shapes.
const (
	Box    Shape = iota // of the emitter's Extent, and so a point without one
	Point               // whatever the Extent and Radius
	Sphere              // of the emitter's Radius
	Cone                // a disc of that Radius across the Velocity, from whose rim particles lean out by the Spread
	Mesh                // the emitter's Surface
)

// Names lists the shapes as scripts spell them.
func (Shape) Names() []string { return []string{"box", "point", "sphere", "cone", "mesh"} }

// Facing says how a billboard is turned.
type Facing uint8

// The facings.
const (
	Camera  Facing = iota // towards the camera
	Upright               // towards the camera as far as it can while standing, like a flame
	Level                 // upwards, like a ripple
)

// Names lists the facings as scripts spell them.
func (Facing) Names() []string { return []string{"camera", "upright", "level"} }

// Burst is particles that an emitter sends out together, at a time of its own.
type Burst struct {
	At     float32 `doc:"Seconds after the emitter starts, or starts again." min:"0"`
	Count  int     `doc:"How many particles." min:"0"`
	Repeat int     `doc:"How many more times it happens." min:"0"`
	Every  float32 `doc:"Seconds between those times." min:"0"`
}

// Attractor pulls particles towards a point.
type Attractor struct {
	Position geom.Vec3 `doc:"Where it is, in the emitter's own space."`
	Strength float32   `doc:"The pull in metres a second squared; a negative one pushes."`
	Swirl    float32   `doc:"A push around the upright through it, anticlockwise from above, in metres a second squared."`
	Range    float32   `doc:"The distance by which both have faded to nothing; with 0 they never do." min:"0"`
	Absorb   float32   `doc:"Particles end within this distance." min:"0"`
	World    bool      `doc:"Whether the position is in world space."`
}

// Plane is a wall or floor that particles cannot pass. Its zero value is level,
// at the emitter's height, and lets them slide.
type Plane struct {
	Position geom.Vec3 `doc:"A point on it, in the emitter's own space."`
	Normal   geom.Vec3 `doc:"Points to the side that particles stay on; zero is up."`
	Bounce   float32   `doc:"The share of its speed into the plane that a particle gets back." min:"0" max:"1"`
	Friction float32   `doc:"The speed along the plane that a particle loses for each unit of speed that the plane gives it." min:"0"`
	Kill     bool      `doc:"Whether particles end there."`
	World    bool      `doc:"Whether the position and normal are in world space."`
}

// Emitter sends particles out from its entity. They live out their lives even
// if the emitter is destroyed.
//
// A zero Lifetime means 1 second. With both sizes zero Size is 0.1, and with
// both colours zero Color is white. Copies of an emitter share its lists.
type Emitter struct {
	Rate         float32 `doc:"Particles a second; with 0 there are only bursts." min:"0"`
	RateOverTime Curve   `doc:"Multiplies the rate, over the duration."`
	RatePerMetre float32 `doc:"Further particles for each metre that the emitter moves." min:"0"`
	Bursts       []Burst `doc:"Particles that are sent out together, at set times."`
	Delay        float32 `doc:"Seconds before the emitter starts." min:"0"`
	Duration     float32 `doc:"Seconds for which it emits; 0 for ever." min:"0"`
	Loop         bool    `doc:"Whether it starts again after its duration."`
	Prewarm      float32 `doc:"Seconds for which it seems to have run when it starts." min:"0"`
	Stopped      bool    `doc:"Whether it is switched off. Switched on again, it starts from the beginning."`
	Seed         uint32  `doc:"Gives the same particles every time; with 0 chance comes from the game's seed."`
	Capacity     int     `doc:"The most particles at a time, past which new ones are dropped; 0 for as many as are needed." min:"0"`

	Lifetime          float32 `doc:"Seconds that a particle lives, up to an hour." min:"0"`
	LifetimeVariation float32 `doc:"The greatest share of its lifetime that a particle loses by chance." min:"0" max:"1"`

	Shape       Shape     `doc:"The kind of place through which births are spread evenly."`
	Offset      geom.Vec3 `doc:"The middle of that place, in the emitter's own space."`
	Extent      geom.Vec3 `doc:"The half sizes of a box." min:"0"`
	Radius      float32   `doc:"The radius of a sphere, or of a cone's base." min:"0"`
	Hollow      bool      `doc:"Whether births are only on a box's faces, a sphere's skin or a cone's rim."`
	Surface     asset.ID  `doc:"The mesh that births are on: a model file, or a built-in shape's name. Without one it is the entity's own Shape or Model." file:"model"`
	SurfacePart int       `doc:"Which part of that model, from 1; 0 for all." min:"0"`
	LocalSpace  bool      `doc:"Whether particles move and turn with the emitter after their birth."`

	Velocity       geom.Vec3 `doc:"Metres a second at birth, turned as the emitter is but not scaled."`
	Outward        float32   `doc:"Further metres a second at birth: away from the shape's middle, or along a mesh's normal."`
	Spread         float32   `doc:"The greatest angle in radians by which a particle's direction strays: pi is all round." min:"0"`
	SpeedVariation float32   `doc:"The greatest share of its speed that a particle loses by chance." min:"0" max:"1"`
	Inherit        float32   `doc:"The share of the emitter's own velocity that a particle starts with."`
	SpeedOverLife  Curve     `doc:"Multiplies how fast a particle moves."`

	Gravity        geom.Vec3   `doc:"Acceleration in world space, in metres a second squared."`
	Drag           float32     `doc:"How fast a particle takes on the air's velocity: in a second the difference falls by a factor of e to this power." min:"0"`
	Wind           geom.Vec3   `doc:"The air's velocity in world space, in metres a second. It acts through drag."`
	Turbulence     float32     `doc:"The acceleration of eddies in the air, in metres a second squared." min:"0"`
	TurbulenceSize float32     `doc:"The width of an eddy in metres; 0 means 1." min:"0"`
	Attractors     []Attractor `doc:"Points that pull, push or swirl particles."`
	Planes         []Plane     `doc:"Planes that particles collide with."`

	Size          float32 `doc:"A particle's width in metres at birth." min:"0"`
	EndSize       float32 `doc:"Its width at the end of its life, unless there is a sizeOverLife." min:"0"`
	SizeOverLife  Curve   `doc:"Multiplies the size."`
	SizeVariation float32 `doc:"The greatest share of its size that a particle loses by chance." min:"0" max:"1"`

	Color          geom.Color `doc:"A particle's colour at birth."`
	EndColor       geom.Color `doc:"Its colour at the end of its life, unless there is a colorOverLife; if all zero, the first colour fades out."`
	ColorOverLife  Gradient   `doc:"Multiplies the colour."`
	AlphaOverLife  Curve      `doc:"Multiplies the opacity, which then takes nothing from endColor."`
	ColorVariation float32    `doc:"The greatest share of its brightness that a particle loses by chance." min:"0" max:"1"`
	Brightness     float32    `doc:"Multiplies the colour's light; 0 means 1. Bright particles bloom." min:"0"`

	Roll          float32 `doc:"A particle's turn at birth, in radians anticlockwise."`
	RollVariation float32 `doc:"The most that chance adds to or takes from that: pi is any turn." min:"0"`
	Spin          float32 `doc:"Radians a second that a particle turns."`
	SpinVariation float32 `doc:"The most that chance adds to or takes from that." min:"0"`
	SpinOverLife  Curve   `doc:"Multiplies the spin."`

	Texture     asset.ID `doc:"An image file, or the name of a built-in one: puff, flame, spark, ring or streak. Without one a particle is a soft disc." file:"picture"`
	Columns     int      `doc:"How many frames lie side by side in the texture; 0 means 1." min:"0"`
	Rows        int      `doc:"How many rows of frames it has; 0 means 1." min:"0"`
	FrameRate   float32  `doc:"Frames a second, round and round. With 0 they play once over a particle's life." min:"0"`
	RandomFrame bool     `doc:"Whether a particle starts at any frame. Without a frameRate it stays there."`

	Facing   Facing   `doc:"How a billboard is turned, unless it is stretched."`
	Stretch  float32  `doc:"Lengthens a billboard backwards along its path, by so many seconds of its motion." min:"0"`
	Model    asset.ID `doc:"Draws particles as a model file, or as the built-in shape of this name, scaled by their size." file:"model"`
	Additive bool     `doc:"Whether particles add light, like fire, rather than cover what is behind them, like smoke."`
	Unsorted bool     `doc:"Saves the time that it takes to draw covering particles from far to near."`
	Lit      bool     `doc:"Whether the scene's lights and shadows fall on the particles."`
	Softness float32  `doc:"The metres over which a billboard fades where it meets a surface or the camera." min:"0"`
}

func (e Emitter) withDefaults() Emitter {
	e.Lifetime = cmp.Or(e.Lifetime, 1)
	if e.Size == 0 && e.EndSize == 0 {
		e.Size = 0.1
	}
	if e.Color == (geom.Color{}) && e.EndColor == (geom.Color{}) {
		e.Color = geom.RGB(1, 1, 1)
	}
	return e
}

// steady reports whether e never comes to an end.
func (e *Emitter) steady() bool {
	return e.Duration == 0 && e.Rate+e.RatePerMetre > 0 || e.Duration > 0 && e.Loop
}

// promised returns about how many particles e sends out in all, if it is cut off after some seconds at the latest.
func (e *Emitter) promised(seconds float32) int {
	n := float64(e.Rate) * float64(min(e.span(), seconds))
	for _, b := range e.Bursts {
		n += float64(b.Count) * float64(b.Repeat+1)
	}
	return int(min(n, MaxCapacity))
}

// frames returns how many the texture has.
func (e *Emitter) frames() int { return max(e.Columns, 1) * max(e.Rows, 1) }
