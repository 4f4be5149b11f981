// Package nebula loads and saves the text scenes of the Nebula2 engine, and
// provides its scene classes on top of this engine's components.
//
// A scene is a console script, so [Plugin.Load] and the console's "get" do the
// same. The nodes' commands are members like any others: reach them through
// the registry, or change the [scene.Transform], [model.Model], [render.Light]
// or [particles.Emitter] that a node has. Either way is saved.
package nebula

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/console"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/consolex"
	"github.com/carina-engine/carina/model"
	"github.com/carina-engine/carina/particles"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
)

// Plugin adds Nebula's scene classes, "saveas", and scenes to the console's
// "get". It needs the scene, render, model, particles and console plugins. Call
// its methods between frames, or from systems that run alone.
type Plugin struct {
	app     *app.App
	scene   *scene.Plugin
	console *console.Plugin
	veil    *veil
	player  *player

	states     ecs.Map[state]
	foreigns   ecs.Map[foreign]
	transforms ecs.Map[scene.Transform]

	classes                          []*class // bases first
	transform, shape, light, emitter *class
	foreignClasses                   int
	loads                            []*load // in progress, outermost first
}

// Open implements [app.Plugin].
func (p *Plugin) Open(a *app.App) error {
	s, noScene := app.Find[*scene.Plugin](a)
	c, noConsole := app.Find[*console.Plugin](a)
	_, noRender := app.Find[*render.Plugin](a)
	_, noModel := app.Find[*model.Plugin](a)
	_, noParticles := app.Find[*particles.Plugin](a)
	if err := errors.Join(noScene, noConsole, noRender, noModel, noParticles); err != nil {
		return fmt.Errorf("nebula: %w", err)
	}
	w := a.World
	*p = Plugin{
		app: a, scene: s, console: c, veil: newVeil(a),
		states: ecs.NewMap[state](w), foreigns: ecs.NewMap[foreign](w), transforms: s.Transforms,
	}
	// World.Clone shares slices, and neither entity may append into the other's.
	ecs.OnAdd(w, func(_ ecs.Entity, st *state, _ *ecs.Commands) { st.Items = slices.Clip(st.Items) })
	ecs.OnAdd(w, func(_ ecs.Entity, f *foreign, _ *ecs.Commands) { f.Commands = slices.Clip(f.Commands) })
	p.registerClasses()
	p.player = newPlayer(p)
	p.registerForeign()
	p.registerSaving()
	consolex.AddLoader(c, p.loader)
	a.Registry.Function("nebula.load(file, parent?)", "Loads a text .n2 scene under the path parent, by default /game, and returns its root.",
		func(file asset.ID, parent string) (ecs.Entity, error) {
			return p.Load(file, cmp.Or(parent, defaultParent))
		})
	return nil
}

func (p *Plugin) warnf(format string, args ...any) { p.app.Log.Warn(fmt.Sprintf(format, args...)) }
