package physics

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics/internal/drive"
)

// Drive says which wheels a [Vehicle]'s engine turns.
type Drive uint8

// The drives. Front wheels are those ahead of the middle of the wheels.
const (
	AllWheelDrive Drive = iota
	FrontWheelDrive
	RearWheelDrive
)

// Names lists the drives as scripts spell them.
func (Drive) Names() []string { return []string{"all", "front", "rear"} }

// Steered says which wheels of a [Vehicle] steer.
type Steered uint8

// The ways of steering.
const (
	FrontSteered Steered = iota
	RearSteered          // as a forklift is
	AllSteered           // the rear wheels turn against the front ones
)

// Names lists the ways as scripts spell them.
func (Steered) Names() []string { return []string{"front", "rear", "all"} }

// Vehicle drives its dynamic body on those of its children that are a [Wheel].
// It faces +Z. The game sets the four controls, which stay as they are set.
//
// The zero value is a lively car that is hard to overturn, at any mass. When
// one is added, zero fields take their defaults; see [None]. The slice is the
// vehicle's to keep.
type Vehicle struct {
	Throttle  float32 `doc:"From 1 for full ahead to -1 for full reverse. Against the way that it is moving, it brakes first. More counts as full."`
	Steer     float32 `doc:"From -1 for full left to 1 for full right. More counts as full."`
	Brake     float32 `doc:"From 0 to 1. More counts as full."`
	Handbrake bool    `doc:"Lock the rear wheels."`

	Power       float32   `doc:"The engine's peak, in watts. With 0 it is 100 for each kilogram." min:"0"`
	TorqueCurve []float32 `doc:"The torque in even steps from no revs to the redline, at any scale. Without it, a petrol engine's."`
	TopSpeed    float32   `doc:"Metres a second at the redline in top gear."`
	Gears       int       `doc:"How many forward gears it changes among." min:"1" max:"32"`
	Redline     float32   `doc:"The engine's most revolutions a minute. It only scales rpm."`
	Drive       Drive     `doc:"Which wheels the engine turns."`
	Steered     Steered   `doc:"Which wheels steer."`
	SteerAngle  float32   `doc:"Radians of full steering when slow. At speed it is no more than the tyres can hold." min:"0" max:"1.3"`
	Braking     float32   `doc:"The deceleration that full brakes ask of the tyres, in metres a second squared." min:"0"`
	Drag        float32   `doc:"The air slows it by this times the square of its speed." min:"0"`
	AntiRoll    float32   `doc:"The stiffness of the bar between a left and a right wheel, as a share of their springs'." min:"0" max:"10"`
	Lean        float32   `doc:"How much cornering and braking tip it: 1 as much as a real one, and 0 not at all." min:"0" max:"1"`
	Leveling    float32   `doc:"How strongly it turns its wheels downwards in the air; 0 leaves it to tumble." min:"0" max:"5"`
	NoAssist    bool      `doc:"Turn off anti-lock brakes, traction control, steering into slides, and the brakes that hold it once it has stopped."`

	Speed    float32 `doc:"Metres a second over the ground, negative when going backwards." carina:",readonly"`
	RPM      float32 `doc:"The engine's revolutions a minute." carina:"rpm,readonly"`
	Gear     int     `doc:"The gear that it is in, from 1, or -1 for reverse." carina:",readonly"`
	Grounded bool    `doc:"Whether any wheel is on the ground." carina:",readonly"`

	state    drive.State
	fixed    bool   // all that it stood on was static
	stamp    uint64 // of what it stood on and was set to at the last step; a change wakes it
	complete bool   // the defaults have been filled in
}

func (v *Vehicle) setDefaults() {
	if v.complete {
		return
	}
	v.complete = true
	v.TopSpeed, v.Gears, v.Redline, v.Gear = cmp.Or(v.TopSpeed, 50), cmp.Or(v.Gears, 5), cmp.Or(v.Redline, 7000), 1
	v.SteerAngle, v.Braking, v.Drag = orDefault(v.SteerAngle, 0.6), orDefault(v.Braking, 15), orDefault(v.Drag, 0.0004)
	v.AntiRoll, v.Lean, v.Leveling = orDefault(v.AntiRoll, 0.5), orDefault(v.Lean, 0.5), orDefault(v.Leveling, 1)
}

// setting is a number with its limits.
type setting struct {
	name               string
	value, least, most float32
}

func checkSettings(settings ...setting) error {
	for _, s := range settings {
		if !(s.value >= s.least && s.value <= s.most) {
			return fmt.Errorf("%s is %v, but must be from %v to %v", s.name, s.value, s.least, s.most)
		}
	}
	return nil
}

func (v *Vehicle) check() error {
	switch {
	case !geom.V3(v.Throttle, v.Steer, v.Brake).IsFinite():
		return fmt.Errorf("throttle, steer and brake are %v, %v and %v, but must be finite", v.Throttle, v.Steer, v.Brake)
	case v.Drive > RearWheelDrive:
		return fmt.Errorf("there is no drive %d", v.Drive)
	case v.Steered > AllSteered:
		return fmt.Errorf("steered is %d, which is no way of steering", v.Steered)
	}
	for _, torque := range v.TorqueCurve {
		if err := checkSettings(setting{"a torque of torqueCurve", torque, 0, 1e9}); err != nil {
			return err
		}
	}
	if len(v.TorqueCurve) > 0 && slices.Max(v.TorqueCurve) < 1e-6 {
		return errors.New("torqueCurve has no torque above 0")
	}
	return checkSettings(
		setting{"power", v.Power, 0, 1e15}, setting{"topSpeed", v.TopSpeed, 0.01, 500}, setting{"gears", float32(v.Gears), 1, 32},
		setting{"redline", v.Redline, 1, 1e6}, setting{"steerAngle", v.SteerAngle, 0, 1.3}, setting{"braking", v.Braking, 0, 1000},
		setting{"drag", v.Drag, 0, 10}, setting{"antiRoll", v.AntiRoll, 0, 10}, setting{"lean", v.Lean, 0, 1}, setting{"leveling", v.Leveling, 0, 5})
}

// Wheel carries its parent, a [Vehicle]. Place it where its hub is when the
// vehicle stands still; the vehicle then lifts, steers and spins its Transform
// from there. It needs no Collider.
//
// When one is added, zero fields take their defaults; see [None].
type Wheel struct {
	Radius       float32 `doc:"In metres, before the object's scale. With 0 it fits the object's Shape, or else is 0.35." min:"0"`
	Travel       float32 `doc:"How many metres it can rise from rest before the bump stop." min:"0"`
	Frequency    float32 `doc:"How often a second the body bounces on its spring: 1 is soft, 3 is hard." min:"0.2" max:"10"`
	DampingRatio float32 `doc:"From 0, which bounces for ever, to 1, which just does not bounce." min:"0" max:"5"`
	Grip         float32 `doc:"The tyre's coefficient of friction on a collider of the default friction, 0.6. On others it is in proportion." min:"0" max:"100"`

	Grounded bool    `doc:"Whether it is on the ground." carina:",readonly"`
	Load     float32 `doc:"The newtons with which it presses on the ground." carina:",readonly"`
	Slip     float32 `doc:"The metres a second at which the tyre skids or spins; 0 while it grips." carina:",readonly"`
	Lift     float32 `doc:"How many metres it is above its rest; negative when it hangs." carina:",readonly"`
	Contact  Hit     `doc:"What it is on and where, while it is grounded. The distance is from the hub." carina:",readonly"`

	state drive.WheelState
	spin  float32 // radians that it has rolled
	// Where the game placed it, and where the vehicle last put it, if mounted.
	// A Transform that differs from the second has been set by the game.
	restY, shownY float32
	rest, shown   geom.Quat
	mounted       bool
	complete      bool // the defaults have been filled in
}

const defaultWheelRadius = 0.35

func (w *Wheel) setDefaults() {
	if !w.complete {
		w.complete = true
		w.Travel, w.Frequency = orDefault(w.Travel, 0.2), cmp.Or(w.Frequency, 1.4)
		w.DampingRatio, w.Grip = orDefault(w.DampingRatio, 0.45), orDefault(w.Grip, 1.1)
	}
}

func (w *Wheel) check() error {
	return checkSettings(
		setting{"radius", w.Radius, 0, 1000}, setting{"travel", w.Travel, 0, 1000}, setting{"frequency", w.Frequency, 0.2, 10},
		setting{"dampingRatio", w.DampingRatio, 0, 5}, setting{"grip", w.Grip, 0, 100})
}
