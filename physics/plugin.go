// Package physics simulates rigid bodies, joints, characters, projectiles and
// vehicles, and answers what a ray or a shape meets.
//
//	To                               use
//	make a thing solid, or a trigger [Collider]
//	let it fall, or carry others     [RigidBody]
//	tie it to another                [Joint]
//	walk, climb and jump             [Character]
//	push it                          [Plugin.ApplyForce], [Plugin.ApplyImpulse]
//	shoot                            [Projectile], [Plugin.Fire]
//	hear of contacts                 [Event], [Plugin.Touching], the signals enter, hit and exit
//	cast and overlap                 [Plugin.RayCast], [Plugin.ShapeCast], [Plugin.Overlap]
//
// All state is in components and snapshots, and a step gives the same bits on
// any number of workers.
package physics

import (
	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/debugdraw"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/meshes"
	"github.com/carina-engine/carina/internal/simd"
	"github.com/carina-engine/carina/physics/internal/sim"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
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
	// Projectiles reaches any entity's Projectile.
	Projectiles ecs.Map[Projectile]
	// Joints reaches any entity's Joint.
	Joints ecs.Map[Joint]
	// Vehicles reaches any entity's Vehicle.
	Vehicles ecs.Map[Vehicle]
	// Wheels reaches any entity's Wheel.
	Wheels ecs.Map[Wheel]
	// Characters reaches any entity's Character.
	Characters ecs.Map[Character]

	// Events has each tick's enters, hits and exits. Read them with a Reader,
	// which does not allocate.
	Events *ecs.Events[Event]
	// Landings has each tick's landings of characters.
	Landings *ecs.Events[Landing]
	// ShowShapes and ShowContacts draw the colliders and where they touch.
	ShowShapes, ShowContacts bool

	app      *app.App
	scene    *scene.Plugin
	sim      *sim.World // a restore replaces it
	settings *settings
	hooks    hooks
	now      systems.Tick // kept here, so that handing it to the sim allocates nothing

	watcher   watcher
	forms     forms
	units     []*node // by the sim's BodyID
	touched   []*node // the bodies and faulty colliders synced since the last step
	gathered  []part
	nestlings []nestling
	tidings   tidings
	searches  searches
	joints    jointKeeper
	vehicles  vehicles
	drawing   drawing
	volley    volley

	characters characters

	staticRevision uint64 // counts the syncs of static colliders
}

// hooks are where joints, characters, vehicles and projectiles join the tick.
// Each list runs in the order of Open, and should cost nothing when unused.
type hooks struct {
	// synced runs at the end of each sync, so also for a frame's query. It
	// brings the sim up to date, and must change nothing that is saved.
	synced []func()
	// beforeStep runs with the sim up to date. It may push bodies, and write
	// Transforms and components.
	beforeStep []func(systems.Tick)
	// afterStep runs once the step's results are in the components.
	afterStep []func(systems.Tick)
	// signal runs last, after the contacts' signals. Only here may a hook emit
	// signals, whose handlers can change anything.
	signal []func(systems.Tick)
	// reset runs after a restore, when the sim is new and empty.
	reset []func()
	// draw adds to the lines of ShowShapes.
	draw []func(*debugdraw.Lines)
}

// Open implements [app.Plugin].
func (p *Plugin) Open(a *app.App) error {
	var err error
	if p.scene, err = app.Find[*scene.Plugin](a); err != nil {
		return err
	}
	w := a.World
	p.app, p.Bodies, p.Colliders = a, ecs.NewMap[RigidBody](w), ecs.NewMap[Collider](w)
	p.newSim()
	p.Events, p.tidings.index = ecs.NewEvents[Event](w), map[[2]ecs.Entity]int{}
	p.forms = forms{all: map[recipe]*form{}, shapes: ecs.NewMap[render.Shape](w), terrains: ecs.NewMap[render.Terrain](w), models: meshes.Of(w, a.Snapshots)}
	p.searches.notIgnored = p.notIgnored
	snapshot.Name[settings](a.Snapshots, "physics.settings")
	p.settings = ecs.Resource[settings](w)
	p.observe()
	p.register(a.Registry)
	p.openSnapshots()
	p.openDrawing()
	p.openJoints()
	p.openCharacters()
	p.openVehicles()
	p.openProjectiles()
	p.openSolids()
	a.Systems.Add(systems.TickPhysics, StepSystem, p.tick)
	a.Systems.BetweenTicks(func(bool) { p.takeTeleports() })
	return nil
}

func (p *Plugin) newSim() {
	p.sim = sim.New()
	p.sim.Solver.Kernels = simd.Select(p.app.SIMD())
}

// openSnapshots saves the contacts, and has a restore make the sim anew from
// them and the components.
func (p *Plugin) openSnapshots() {
	p.app.Snapshots.Add(snapshot.Hooks{
		Name:  "physics.contacts",
		Save:  func(b []byte) []byte { return p.sim.AppendContacts(b) },
		Check: sim.CheckContacts,
		Restore: func(b []byte) error {
			p.newSim()
			return p.sim.SetContacts(b)
		},
	})
	solids := ecs.NewQuery(p.app.World, ecs.Where(func(has func(ecs.ID) bool) bool { return has(p.Colliders.ID()) || has(p.Bodies.ID()) }))
	p.app.Snapshots.OnRestore(func() {
		p.watcher.reset(solids.Count() > 0)
		p.forms.releaseAll()
		p.units, p.touched = nil, nil
		for _, hook := range p.hooks.reset {
			hook()
		}
		p.syncAgain()
	})
}
