package scriptjs

import (
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/scriptjs/internal/loader"
)

// workshop implements editing.Scripts, which documents its methods.
type workshop struct{ *Plugin }

func (p workshop) Running() bool { return p.rt != nil && p.rt.depth > 0 }

func (p workshop) Rerun() error {
	if p.rt == nil {
		return nil
	}
	swap := loader.Swap{Stale: map[*loader.Module]bool{}, Undo: func() {}}
	for m := range p.rt.modules {
		swap.Stale[m] = true
	}
	err := p.rt.swapModules(swap)
	p.behaviours.reloaded()
	return err
}

func (p workshop) Mark() (rewind func()) {
	// A handle may be lost to a restore on the way, so its entity is noted.
	entities := map[*node]ecs.Entity{}
	var marked reloads
	if p.rt != nil {
		marked.copyDeclarations(&p.rt.reloads, func(d *declaration) {
			if d.node.alive() {
				entities[d.node] = d.node.e
			}
		})
	}
	return func() {
		rt := p.rt
		if rt == nil {
			return
		}
		rt.reloads.copyDeclarations(&marked, func(d *declaration) {
			if ev := rt.modules[p.loader.Loaded(d.by.id)]; ev != nil {
				d.by = ev
			}
			if e := entities[d.node]; rt.world.Alive(e) {
				if d.node = rt.nodeOf(e); d.made && d.result != nil {
					d.result = d.node.object
				}
			}
		})
	}
}

// copyDeclarations replaces r's objects and components by copies of another's, and
// visits each copy.
func (r *reloads) copyDeclarations(from *reloads, visit func(*declaration)) {
	copies := func(list ...*declaration) (copied []*declaration) {
		for _, d := range list {
			copied = append(copied, new(*d))
			visit(copied[len(copied)-1])
		}
		return copied
	}
	r.named, r.added, r.sites = map[string]*declaration{}, map[addition][]*declaration{}, map[asset.ID][]*site{}
	for at, d := range from.named {
		r.named[at] = copies(d)[0]
	}
	for key, list := range from.added {
		r.added[key] = copies(list...)
	}
	for id, sites := range from.sites {
		for _, s := range sites {
			copied := *s
			copied.list = copies(s.list...)
			r.sites[id] = append(r.sites[id], &copied)
		}
	}
}
