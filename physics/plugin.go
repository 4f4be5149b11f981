// Package physics simulates rigid bodies, joints, characters, projectiles and
// vehicles, and answers what a ray or a shape meets.
//
//	To                               use
//	make a thing solid, or a trigger [Collider]
//	let it fall, or carry others     [RigidBody]
//	cast and overlap                 [Query]
//
// All state is in components and snapshots, and a step gives the same bits on
// any number of workers.
package physics

import (
	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

// StepSystem moves the bodies, in the TickPhysics stage.
const StepSystem = "physics.step"

// Plugin runs the simulation. Open it after the scene's, and after those of
// render and model if colliders are to fit what objects show. Its methods are
// for systems that run alone, and for code outside systems.
type Plugin struct {
	// Bodies reaches any entity's RigidBody.
	Bodies ecs.Map[RigidBody]
	// Colliders reaches any entity's Collider.
	Colliders ecs.Map[Collider]

	app   *app.App
	scene *scene.Plugin
	hooks hooks
}

// hooks are where joints, characters, vehicles and projectiles join the tick.
// Each list runs in the order of Open, and should cost nothing when unused.
type hooks struct {
	// synced runs at the end of each sync, so also for a frame's query. It
	// brings the sim up to date, and must change nothing that is saved.
	synced []func()
	// beforeStep runs with the sim up to date and kinematic bodies' velocities
	// known. It may push bodies, and write Transforms and components.
	beforeStep []func(systems.Tick)
	// afterStep runs once the step's results are in the components.
	afterStep []func(systems.Tick)
	// signal runs last, after the contacts' signals. Only here may a hook emit
	// signals, whose handlers can change anything.
	signal []func(systems.Tick)
	// reset runs after a restore, when the sim is new and empty.
	reset []func()
}

// Open implements [app.Plugin].
func (p *Plugin) Open(a *app.App) error {
	var err error
	if p.scene, err = app.Find[*scene.Plugin](a); err != nil {
		return err
	}
	p.app, p.Bodies, p.Colliders = a, ecs.NewMap[RigidBody](a.World), ecs.NewMap[Collider](a.World)
	p.register(a.Registry)
	a.Systems.Add(systems.TickPhysics, StepSystem, p.tick)
	return nil
}

func (p *Plugin) tick(t systems.Tick) {
	for _, list := range [...][]func(systems.Tick){p.hooks.beforeStep, p.hooks.afterStep, p.hooks.signal} {
		for _, hook := range list {
			hook(t)
		}
	}
}
