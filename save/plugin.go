// Package save writes the simulation to files, and reads it back.
package save

import "github.com/carina-engine/carina/app"

// Plugin writes the simulation to files, and reads it back.
type Plugin struct{ app *app.App }

// Open implements [app.Plugin].
func (p *Plugin) Open(a *app.App) error {
	p.app = a
	return nil
}
