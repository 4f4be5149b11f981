package scriptjs

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/editing"
	"github.com/carina-engine/carina/internal/journal"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scriptjs/internal/loader"
)

// reloads holds what modules have declared, so that running one again changes
// only what its author did.
type reloads struct {
	entries    []asset.ID // the modules that ran for their own sake, in order
	named      map[string]*declaration
	added      map[addition][]*declaration
	sites      map[asset.ID][]*site
	components map[string]*definition
	systems    []*declaredSystem
	edited     map[*node]bool // by the last reload
	attempt    *attempt       // nil except during a reload
}

// attempt is what a reload must put back if the new code throws.
type attempt struct {
	claimed     []claim
	definitions map[string]definition
	systems     []*declaredSystem
}

// claim is a declaration, and its owner before the reload.
type claim struct {
	d     *declaration
	owner *evaluation
}

// moduleServer is the component of /sys/servers/modules.
type moduleServer struct{}

func (p *Plugin) openReloading() {
	a := p.app
	entries := journal.Of(a.World)
	editing.Of(a.World).Scripts = workshop{p}
	registry.ServiceAs(a.Registry, "modules", "ModuleServer", moduleServer{}).Doc("The game's JavaScript and TypeScript files.").
		Method("reload()", "Swaps in the scripts whose files have changed, before the next tick.",
			func(ecs.Entity) *registry.Future[struct{}] {
				var done registry.Future[struct{}]
				entries.Later(func() { done.Settle(struct{}{}, p.Reload()) })
				return &done
			})
	var generation uint64
	a.Systems.BetweenTicks(func(bool) {
		if now := a.Assets.Generation(); now != generation {
			if generation = now; !a.Assets.Watching() || entries.Playing() || !p.loader.Changed() {
				return
			}
			// A slip in an editor is no failure of the game, so the exit status stays.
			if err := p.Reload(); err != nil {
				a.Log.Error(err.Error())
			}
		}
	})
}

// Reload swaps in the scripts whose files have changed, and those that import
// them, as a game that runs in real time does by itself. If one does not
// compile, or its top-level code throws, the old code goes on and Reload says
// why. Call it between frames.
func (p *Plugin) Reload() error {
	if p.app == nil || p.closed {
		return errNotOpen
	} else if p.rt != nil && p.rt.depth > 0 {
		return errors.New("scripts cannot be reloaded while one is running; call Reload between frames")
	}
	const kept = "%w\n\tnothing was reloaded; the old code is still running"
	swap, err := p.loader.Reload(exportNames(p.app.Registry))
	if err != nil {
		return fmt.Errorf(kept, err)
	}
	if len(swap.Edited) > 0 {
		defer editing.Of(p.app.World).Reload(true)()
		journal.Of(p.app.World).Break("a script was reloaded")
		if p.rt != nil {
			if err := p.rt.swapModules(swap); err != nil {
				return fmt.Errorf(kept, err)
			}
		}
		p.app.Log.Info("reloaded " + strings.Join(swap.Edited, ", "))
	}
	p.behaviours.reloaded()
	return nil
}

// swapModules runs the new versions of the stale modules that had run.
func (rt *runtime) swapModules(swap loader.Swap) error {
	r, before := &rt.reloads, maps.Clone(rt.modules)
	r.attempt = &attempt{definitions: map[string]definition{}, systems: slices.Clone(r.systems)}
	again, ranks := map[asset.ID]bool{}, rt.rankModules()
	for m, ev := range before {
		if _, used := ranks[m.ID]; swap.Stale[m] || !used {
			ev.retired, ev.onTrial, again[m.ID] = true, true, ev.err == nil
			delete(rt.modules, m)
		}
	}
	rt.removeRetiredSystems()
	rt.reportAgain()
	clear(r.edited)

	err := rt.runAgain(again)
	for _, ev := range before {
		ev.onTrial = false
	}
	if err != nil {
		swap.Undo()
		for m, ev := range rt.modules {
			ev.retired, ev.rejected = before[m] != ev, before[m] != ev
		}
		for _, ev := range before {
			ev.retired = false
		}
		for _, c := range slices.Backward(r.attempt.claimed) {
			c.d.by = c.owner
		}
		rt.modules = before
	}
	ranks = rt.rankModules()
	r.entries = slices.DeleteFunc(r.entries, func(id asset.ID) bool { return rt.plugin.loader.Loaded(id) == nil })
	rt.removeRetiredSystems()
	if f := rt.do(&rt.tickScope, rt.plugin.limits.startUp, func() {
		rt.dropUndeclared()
		rt.settleSystems(err != nil, rt.settleComponents(err != nil), ranks)
		rt.plugin.settleRules()
	}); f != nil {
		rt.report(f)
	}
	r.attempt = nil
	for _, hooks := range [...][]*hook{rt.onTick, rt.onFrame} {
		slices.SortStableFunc(hooks, func(a, b *hook) int { return ranks.compare(a.scope, b.scope) })
	}
	return err
}

// runAgain runs the entries that are among some modules, and so the others.
func (rt *runtime) runAgain(again map[asset.ID]bool) error {
	for _, id := range slices.Clone(rt.reloads.entries) {
		m := rt.plugin.loader.Loaded(id)
		if m == nil || !again[id] {
			continue
		}
		var ev *evaluation
		var failures []error
		outer := rt.collected
		rt.collected, rt.origin = &failures, m.Name
		f := rt.do(&rt.tickScope, rt.plugin.limits.startUp, func() { ev = rt.evaluationOf(m) })
		if rt.collected = outer; f != nil {
			return f.in(m.Name)
		}
		if ev.promise != nil && ev.promise.Export().(*goja.Promise).State() == goja.PromiseStateRejected {
			return cmp.Or(errors.Join(failures...), fmt.Errorf("%s: its top-level code failed", m.Name))
		}
		rt.app.Fail(errors.Join(failures...))
	}
	return nil
}

// moduleRanks numbers the modules in use in the order in which a new game
// would run them.
type moduleRanks map[asset.ID]int

func (rt *runtime) rankModules() moduleRanks {
	ranks, next := moduleRanks{}, 0
	var visit func(m *loader.Module)
	visit = func(m *loader.Module) {
		if _, seen := ranks[m.ID]; seen {
			return
		}
		ranks[m.ID] = next
		for _, imported := range m.Static {
			visit(imported)
		}
		ranks[m.ID], next = next, next+1
		for _, specifier := range slices.Sorted(maps.Keys(m.Imports)) {
			visit(m.Imports[specifier])
		}
	}
	for _, id := range rt.reloads.entries {
		if m := rt.plugin.loader.Loaded(id); m != nil {
			visit(m)
		}
	}
	return ranks
}

// compare puts what belongs to no module last.
func (ranks moduleRanks) compare(a, b *scope) int {
	rank := func(s *scope) int {
		if s.module == nil {
			return len(ranks)
		}
		return ranks[s.module.id]
	}
	return cmp.Compare(rank(a), rank(b))
}
