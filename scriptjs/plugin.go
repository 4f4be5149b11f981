package scriptjs

import (
	"errors"
	"time"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/journal"
	"github.com/carina-engine/carina/internal/stage"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scriptjs/internal/guard"
	"github.com/carina-engine/carina/scriptjs/internal/loader"
	"github.com/carina-engine/carina/systems"
)

// Behaviour is the component that attaches a script's class to an entity.
// Scripts know it as "Script". The class starts in the next tick.
type Behaviour struct {
	Source asset.ID        `doc:"The module whose default export is the behaviour's class." file:"script"`
	Props  registry.Values `doc:"Values for the class's props, in place of its defaults."`
}

// Script returns the component that attaches the behaviour in a module.
func Script(id asset.ID) Behaviour { return Behaviour{Source: id} }

// Plugin runs an App's scripts. It starts an interpreter when the first one
// needs it.
type Plugin struct {
	app         *app.App
	limits      limits
	loader      *loader.Loader
	behaviours  *behaviours
	rt          *runtime // nil until a script runs
	closed      bool
	stage       *stage.Stage
	parking     parking
	settleRules func() // takes back what withdrawn code gave to services
	interpret   bool   // no system is compiled
}

type limits struct {
	call, startUp time.Duration
	heap          uint64
}

// Open implements [app.Plugin].
func (p *Plugin) Open(a *app.App) error {
	*p = Plugin{app: a, loader: loader.New(a.Assets), limits: limits{guard.MaxCallTime, 10 * time.Second, guard.MaxBytes}}
	p.stage, p.parking = stage.Of(a.World), parking{plugin: p, tools: map[asset.ID]bool{}, defined: map[string]*definition{}}
	p.stage.Scripts = &p.parking
	registry.ComponentAs[Behaviour](a.Registry, "Script").
		Doc("Attaches the class that a module exports by default.").
		Check(func(b *Behaviour) error {
			_, err := p.load(b.Source)
			return err
		})
	p.behaviours = newBehaviours(p)
	p.registerSystems()
	p.openReloading()
	p.openPrerequisites()
	ecs.Resource[stream](a.World) // a snapshot may bring it before any script runs
	a.Snapshots.OnRestore(p.restored)
	j := journal.Of(a.World)
	j.Handle(resumeCommand, func([]byte) { j.Resume() })
	j.OnResume(func() {
		if p.rt != nil && !p.closed {
			p.rt.continueSettled(&p.rt.timers.ofTicks)
		}
	})

	running := func(run func(*runtime, systems.Tick)) func(systems.Tick) {
		return func(t systems.Tick) {
			if p.rt != nil {
				run(p.rt, t)
			}
		}
	}
	a.Systems.Add(systems.TickGame, "scriptjs.timers", running((*runtime).runTimers))
	a.Systems.Add(systems.TickGame, "scriptjs.behaviours", p.behaviours.tick)
	a.Systems.Add(systems.TickGame, "scriptjs.onTick", running(func(rt *runtime, t systems.Tick) {
		p.behaviours.catchUp(tickHook, nil, t)
		rt.runOnTick(t)
	}))
	a.Systems.Add(systems.TickNetwork, "scriptjs.retire", func(systems.Tick) {
		if p.rt != nil {
			p.rt.continueSettled(&p.rt.timers.ofTicks)
		}
		p.behaviours.retireGone(false)
	})
	a.Systems.Add(systems.FrameUpdate, "scriptjs.update", p.behaviours.update)
	a.Systems.Add(systems.FrameUpdate, "scriptjs.onFrame", func(t systems.Tick) {
		if p.rt != nil {
			p.behaviours.catchUp(updateHook, nil, t)
			p.rt.runOnFrame(t)
			p.rt.continueInPause()
		}
		if rt := p.parking.parked; rt != nil {
			rt.runOnFrame(t)
		}
	})
	return nil
}

// Close ends the interpreter. Behaviours' destroy hooks do not run.
func (p *Plugin) Close() error {
	if p.rt != nil && !p.closed {
		p.rt.watchdog.Close()
	}
	if rt := p.parking.parked; rt != nil && !p.closed {
		rt.watchdog.Close()
	}
	p.closed = true
	return nil
}

var errNotOpen = errors.New("the script plugin is not open; pass it to App.Use, and use it before App.Close")

// Run runs a module's top-level code, unless that has run before. It returns a
// syntax error, an uncaught exception or an unhandled rejection, with its file
// and line; errors in the callbacks that the module sets up go to [app.App.Fail].
//
// Call it once the seed is set, as in an [app.App.OnOpen] hook, or from a system
// that runs alone.
func (p *Plugin) Run(id asset.ID) error {
	if p.app == nil || p.closed {
		return errNotOpen
	}
	m, err := p.load(id)
	if err != nil {
		return err
	}
	rt := p.runtime()
	p.parking.noteEntry(id, m)
	var failures []error
	outer := rt.collected
	rt.collected, rt.origin = &failures, m.Name
	defer func() { rt.collected = outer }()
	if f := rt.do(&rt.tickScope, p.limits.startUp, func() { rt.enter(m) }); f != nil {
		failures = append([]error{f.in(m.Name)}, failures...)
	}
	return errors.Join(failures...)
}

// check compiles a module and all that it imports, and runs none of it. It returns
// a syntax error, or an import of a missing file or name, with its file and line.
func (p *Plugin) check(id asset.ID) error {
	if p.app == nil || p.closed {
		return errNotOpen
	}
	_, err := p.load(id)
	return err
}

func (p *Plugin) load(id asset.ID) (*loader.Module, error) {
	return p.loader.Load(id, func() []string { return exportNames(p.app.Registry) })
}

func (p *Plugin) runtime() *runtime {
	if p.rt == nil {
		p.rt = newRuntime(p)
	}
	return p.rt
}
