package scriptjs

import (
	"errors"
	"slices"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/stage"
	"github.com/carina-engine/carina/scriptjs/internal/loader"
)

// parking gives each play in an editor an interpreter of its own. It implements [stage.Scripts].
type parking struct {
	plugin  *Plugin
	entry   asset.ID
	booted  bool
	prelude []asset.ID
	tools   map[asset.ID]bool
	parked  *runtime               // nil unless a play has set one aside
	defined map[string]*definition // the components of all interpreters
}

func (k *parking) Booting(entry string) func() {
	k.entry = asset.ID(entry)
	if rt := k.plugin.rt; rt != nil {
		k.prelude = slices.Clone(rt.reloads.entries)
	}
	return func() { k.booted = true }
}

func (k *parking) SetEntry(entry string) { k.entry = asset.ID(entry) }

func (k *parking) Prelude() (ran bool, err error) {
	for _, id := range k.prelude {
		err = errors.Join(err, k.plugin.Run(id))
	}
	return len(k.prelude) > 0, err
}

func (k *parking) Park() func() {
	p, b := k.plugin, k.plugin.behaviours
	k.unschedule()
	files, instances := p.loader, *b
	k.parked, p.rt, p.loader = p.rt, nil, loader.New(p.app.Assets)
	*b = behaviours{
		plugin: p, id: b.id, components: b.components, record: b.record,
		of: map[ecs.Entity]*instance{}, leaving: map[ecs.Entity]*instance{},
		simulated: group{query: b.simulated.query}, local: group{query: b.local.query},
	}
	return func() {
		if k.unschedule(); p.rt != nil {
			p.rt.end()
		}
		p.rt, k.parked, p.loader, *b = k.parked, nil, files, instances
		if p.rt != nil {
			p.rt.restores++ // its views are of tables that have been filled anew
		}
		if !files.Changed() {
			return
		} else if err := p.Reload(); err != nil {
			p.app.Log.Error(err.Error())
		}
	}
}

// unschedule takes out the scripts' systems, which the next interpreter names alike. No
// tick runs while editing, so those of a parked one need not come back.
func (k *parking) unschedule() {
	p := k.plugin
	for _, c := range p.behaviours.classes {
		for kind, r := range c.rows {
			p.app.Systems.Remove(r.name)
			c.rows[kind] = row{}
		}
	}
	if rt := p.rt; rt != nil {
		for _, s := range slices.Clone(rt.systems.all) {
			rt.removeSystem(s.name)
		}
		for name, d := range rt.reloads.components {
			k.defined[name] = &definition{d.fields, &evaluation{retired: true}}
		}
	}
}

// end makes all that an interpreter has set up void.
func (rt *runtime) end() {
	for _, ev := range rt.modules {
		ev.retired, ev.rejected = true, true
	}
	rt.plugin.settleRules()
	rt.watchdog.Close()
	rt.ended = true
}

// noteEntry is told of a module that is about to run for its own sake.
func (k *parking) noteEntry(id asset.ID, m *loader.Module) {
	if p := k.plugin; k.booted && id != k.entry && p.stage.Mode == stage.Editing && k.parked == nil && p.rt.modules[m] == nil {
		k.tools[m.ID] = true
	}
}

// isTool reports whether a module that is about to run is a tool, or imported by one.
func (rt *runtime) isTool(m *loader.Module) bool {
	importer := rt.scope.module
	return rt.plugin.stage.Mode == stage.Editing && rt.plugin.parking.tools[m.ID] || importer != nil && importer.tool
}

func (s *scope) ofGame() bool { return s.owner != nil || s.module != nil && !s.module.tool }

// silent reports whether a function must not be called, because its interpreter is not the game's now.
func (rt *runtime) silent(s *scope) bool { return rt != rt.plugin.rt && (rt.ended || s.ofGame()) }

func (p *Plugin) editing() bool { return p.stage.Mode == stage.Editing }
