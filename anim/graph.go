package anim

import "github.com/carina-engine/carina/asset"

// BaseLayer is the name of the layer that every animator has, beneath any others.
// An empty name stands for it too.
const BaseLayer = "base"

// AnyState stands, as a transition's From, for every state but its To.
const AnyState = "*"

// Trigger is the value that makes a parameter of a [Graph] a trigger.
const Trigger = "trigger"

// Graph is what characters of one kind share. Every part may be left out. A file
// holds the same in TOML, with the names that scripts use.
type Graph struct {
	Libraries []asset.ID `doc:"Model files whose clips play too, on joints of the same names." file:"model"`
	// Parameters has the first value of each: a number, a bool or [Trigger].
	Parameters  map[string]any
	Blends      []Blend      `doc:"Blend spaces, which play by name as clips do."`
	Events      []Marker     `doc:"The times at which clips send the signal \"event\"."`
	States      []State      `doc:"The base layer's states. It starts in the first."`
	Transitions []Transition `doc:"The ways between the base layer's states."`
	Layers      []Layer      `doc:"Further layers, from the lowest up."`
	Root        Root         `doc:"What root motion takes out of the pose."`
}

// Blend is a blend space. It mixes clips by where one or two parameters lie among
// their points, and keeps them all at one phase.
type Blend struct {
	Name   string
	X      string       `doc:"The parameter that gives the first coordinate."`
	Y      string       `doc:"The parameter that gives the second, if there is one."`
	Smooth float32      `doc:"Seconds in which the blend makes up 63% of a parameter's change." min:"0"`
	Points []BlendPoint `doc:"The clips, and where each has all the weight."`
}

// BlendPoint is a clip's place in a blend space.
type BlendPoint struct {
	Clip  string
	X, Y  float32
	Speed *float32 `doc:"How fast the clip plays at this point; 1 if left out."`
}

// Marker names a moment of a clip.
type Marker struct {
	Clip string
	Time float32 `doc:"Seconds from the clip's start; in a blend space, a phase from 0 to 1." min:"0"`
	Name string  `doc:"The signal's argument."`
}

// Layer plays over the layers beneath it.
type Layer struct {
	Name        string
	Mask        []string      `doc:"The joints that it moves, with all beneath them; every joint if left out."`
	Except      []string      `doc:"Joints that it leaves alone, with all beneath them."`
	Partly      []JointWeight `doc:"Joints that it moves by a part of its weight, with all beneath them."`
	Additive    bool          `doc:"Whether it adds its clips' change from their first frames, in place of replacing the pose."`
	Weight      *float32      `doc:"Its first weight; 1 if left out." min:"0" max:"1"`
	States      []State       `doc:"Its own states. It starts in the first."`
	Transitions []Transition  `doc:"The ways between its states."`
}

// JointWeight softens the edge of a layer's mask.
type JointWeight struct {
	Joint  string
	Weight float32 `min:"0" max:"1"`
}

// State is one state of a layer's state machine.
type State struct {
	Name    string
	Clip    string   `doc:"The clip or blend space that it plays; that of its own name if left out."`
	Empty   bool     `doc:"Whether it plays nothing, so that the layers beneath show."`
	Mode    Mode     `doc:"What happens at the clip's end."`
	Speed   *float32 `doc:"How fast it plays; 1 if left out."`
	SpeedBy string   `doc:"A parameter that multiplies the speed."`
}

// Transition is a way from one state to another. Of those that are open in a tick, a
// layer takes the first from [AnyState], or else the first from its state.
type Transition struct {
	From string  `doc:"A state, or \"*\" for any other."`
	To   string  `doc:"A state."`
	When string  `doc:"A condition, such as \"jump && speed > 0.1 || !grounded\"."`
	Exit float32 `doc:"How much of the clip must have played, where 1 is all. It is 1 if there is no condition either." min:"0"`
	Fade float32 `doc:"Seconds of the cross-fade." min:"0"`
	Sync bool    `doc:"Whether the new clip starts at the old one's phase."`
}

// Root says what root motion takes out of the pose: by default, the travel over the
// ground and the turn about Y of the highest joint that any clip moves.
type Root struct {
	Joint    string `doc:"The joint that carries the model."`
	Vertical bool   `doc:"Whether its rise and fall moves the object too."`
	Straight bool   `doc:"Whether its turn stays in the pose."`
}
