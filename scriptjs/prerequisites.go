package scriptjs

import "github.com/carina-engine/carina/asset"

// openPrerequisites makes a saved game list the modules that had run. A process
// that loads it runs them first, so that their components and hooks exist, and so
// that their top-level code does not change the loaded world later.
func (p *Plugin) openPrerequisites() {
	var names []string
	list := func() []string {
		if p.rt != nil && len(names) != len(p.rt.reloads.entries) {
			names = nil
			for _, id := range p.rt.reloads.entries {
				names = append(names, string(id))
			}
		}
		return names
	}
	p.app.Snapshots.SetPrerequisites(list, func(name string) error { return p.Run(asset.ID(name)) })
}
