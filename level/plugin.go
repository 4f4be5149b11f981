// Package level reads and writes scenes and prefabs.
package level

import "github.com/carina-engine/carina/app"

// Plugin reads and writes scenes and prefabs.
type Plugin struct{ app *app.App }

// Open implements [app.Plugin].
func (p *Plugin) Open(a *app.App) error {
	p.app = a
	return nil
}
