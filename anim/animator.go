// Package anim decides what a model's pose is made of. Ticks advance an
// [Animator], which is part of the simulation; frames show the pose between the
// last two ticks.
//
//	To                                  use
//	play or cross-fade to a clip        Playing, Plugin.Play, Plugin.Stop
//	play a gesture over what is there   Plugin.OneShot
//	wait for a clip                     Plugin.UntilFinished, Plugin.Finished
//	add layers, blend spaces, events,
//	a state machine, or foreign clips   Graph, Plugin.Define, Plugin.SetGraph
//	drive a graph                       Plugin.SetNumber, Plugin.SetBoolean, Plugin.Trigger
//	hear what happens                   Plugin.Events, or the signals
//	move by a clip's root               Animator.RootMotion, Plugin.Travel
//	shape a face                        Plugin.SetMorph
//	reach for or look at something      Plugin.Reach, Plugin.Aim, Plugin.Release
package anim

import (
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
)

// Mode says what happens at the end of a clip.
type Mode uint8

// The modes.
const (
	Loop     Mode = iota // start again
	Once                 // hold the last pose
	PingPong             // turn back
)

// Names returns the names by which scripts know the modes.
func (Mode) Names() []string { return []string{"loop", "once", "pingPong"} }

// RootMotion says what becomes of the way that clips carry a model's root joint.
type RootMotion uint8

// The uses of root motion.
const (
	RootInPose   RootMotion = iota // it stays in the pose
	RootApplied                    // it moves the entity's Transform instead
	RootReported                   // it is taken out, for the game to apply; see [Plugin.Travel]
)

// Names returns the names by which scripts know the uses.
func (RootMotion) Names() []string { return []string{"off", "apply", "report"} }

// Animator animates its entity's model. Every model has one. When one is added, a
// zero Speed becomes 1. Clip, Time and Mode are those of the base layer, and
// writing one takes effect without a fade.
type Animator struct {
	// Clip is the name of the clip or blend space that plays, or "" for the rest pose.
	Clip string `carina:"-"`
	// Graph is a file that ends in ".toml", a name given to [Plugin.Define], or "".
	Graph      asset.ID   `carina:"-"`
	Time       float64    `doc:"Seconds from the start of the clip; in a blend space, its phase from 0 to 1." min:"0"`
	Speed      float32    `doc:"How fast all clips and cross-fades go: 0 holds the pose, and less plays backwards."`
	Mode       Mode       `doc:"Whether the clip starts again at its end, holds its last pose, or turns back."`
	RootMotion RootMotion `doc:"Whether the travel of the root joint stays in the pose, moves the object, or is only reported."`
}

// Playing returns an animator that loops a clip at its own speed.
func Playing(clip string) Animator { return Animator{Clip: clip, Speed: 1} }

// Clip describes one of a model's animations.
type Clip struct {
	// Name is what plays it. A clip whose file gives it no name of its own is
	// called by its number, such as "#0".
	Name     string
	Duration float32 // seconds
}

// The names of an animator's signals. Each has one argument, a name.
const (
	EventSignal        = "event"        // a clip passed one of the graph's markers
	ClipFinishedSignal = "clipFinished" // a clip that plays once reached its end
	EnteredSignal      = "entered"      // a state machine entered a state
)

// Event is one of an animator's signals, for systems that serve a crowd.
type Event struct {
	Entity ecs.Entity
	Signal string // EventSignal, ClipFinishedSignal or EnteredSignal
	Name   string // of the marker, the clip or the state
	Layer  string
}
