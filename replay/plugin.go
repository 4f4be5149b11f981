// Package replay records a run, and plays it back.
package replay

import "github.com/carina-engine/carina/app"

// Plugin records a run, and plays it back.
type Plugin struct{ app *app.App }

// Open implements [app.Plugin].
func (p *Plugin) Open(a *app.App) error {
	p.app = a
	return nil
}
