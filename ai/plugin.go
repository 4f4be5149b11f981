// Package ai gives characters ways to find, things to notice and decisions to make.
//
//	To                             use
//	find a way through a level     [NavMesh], [NavLink], [NavDoor]
//	find a way over cells          [NavGrid], [FlowField]
//	decide what to do              [Brain], [Plugin.DefineLeaf]
//
// All state is in components and snapshots. Meshes and tables are derived from
// those on first use, so any query works before the first tick.
package ai

import (
	"cmp"
	"fmt"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/debugdraw"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

// Plugin runs the AI, in the TickAI stage. Open it after the scene's and
// physics'. Its methods are for systems that run alone, and for code outside systems.
type Plugin struct {
	// NavMeshes reaches any entity's NavMesh.
	NavMeshes ecs.Map[NavMesh]
	// NavLinks reaches any entity's NavLink.
	NavLinks ecs.Map[NavLink]
	// NavDoors reaches any entity's NavDoor.
	NavDoors ecs.Map[NavDoor]
	// ShowNavMeshes draws the polygons of NavMeshes, with the links and doors.
	ShowNavMeshes bool
	// NavGrids reaches any entity's NavGrid.
	NavGrids ecs.Map[NavGrid]
	// FlowFields reaches any entity's FlowField.
	FlowFields ecs.Map[FlowField]
	// ShowGrids draws the walls and dear cells of NavGrids, and FlowFields' directions.
	ShowGrids bool
	// Agents reaches any entity's Agent.
	Agents ecs.Map[Agent]
	// ShowPaths draws each agent's radius, velocity and path.
	ShowPaths bool
	// Senses reaches any entity's Senses.
	Senses ecs.Map[Senses]
	// Presences reaches any entity's Presence.
	Presences ecs.Map[Presence]
	// Perceptions has what each tick's Senses saw, lost, heard and forgot.
	Perceptions *ecs.Events[Perception]
	// ShowSenses draws the cones of sight, memories and noises.
	ShowSenses bool

	app     *app.App
	scene   *scene.Plugin
	physics *physics.Plugin
	server  registry.Builder[service] // takes further members during Open
	views   []view
	sources []surfaceSource
	scratch scratch // for queries that run alone
	minds   minds

	meshes    meshes
	grids     grids
	crowd     crowd
	sensing   sensing
	presences presenceIndex
}

// service is the component of /sys/servers/ai.
type service struct{}

// view is one part of the debug drawing.
type view struct {
	shown *bool
	draw  func(*debugdraw.Lines)
}

// Open implements [app.Plugin].
func (p *Plugin) Open(a *app.App) error {
	var err error
	if p.scene, err = app.Find[*scene.Plugin](a); err != nil {
		return err
	}
	if p.physics, err = app.Find[*physics.Plugin](a); err != nil {
		return err
	}
	p.app = a
	p.server = registry.ServiceAs(a.Registry, "ai", "AIServer", service{}).Doc("Settings of the AI, and views of what it knows.")

	// The systems run in this order: ways, senses, decisions, agents.

	p.openMeshes()
	p.openGrids()
	p.openSenses()
	p.openBrains()
	p.openAgents()

	p.server.Module("ai")
	p.openDrawing()
	return nil
}

// addView gives the service a switch, and draws in each frame while that is on.
func (p *Plugin) addView(name, doc string, shown *bool, draw func(*debugdraw.Lines)) {
	p.server.Property(name, doc, func(ecs.Entity) bool { return *shown }, func(_ ecs.Entity, on bool) { *shown = on })
	p.views = append(p.views, view{shown, draw})
}

func (p *Plugin) openDrawing() {
	r, err := app.Find[*render.Plugin](p.app)
	if err != nil {
		return // there is nothing to draw on
	}
	anyShown := func() bool {
		for _, v := range p.views {
			if *v.shown {
				return true
			}
		}
		return false
	}
	p.app.Systems.Add(systems.FrameParticles, "ai.draw", func(systems.Tick) {
		for _, v := range p.views {
			if *v.shown {
				v.draw(r.Lines())
			}
		}
	}, systems.If(anyShown))
}

// orDefault returns a new component's field: the fallback for 0, and 0 for [physics.None].
func orDefault(value, fallback float32) float32 {
	if value == physics.None {
		return 0
	}
	return cmp.Or(value, fallback)
}

// fault names the object of an error, which may be nil.
func (p *Plugin) fault(e ecs.Entity, component string, err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%s: %s: %w", p.app.Registry.Describe(e), component, err)
}

// fail reports an error of an object's component, if there is one.
func (p *Plugin) fail(e ecs.Entity, component string, err error) {
	p.app.Fail(p.fault(e, component, err))
}
