// Package tween moves properties smoothly over game time.
package tween

import "github.com/carina-engine/carina/app"

// Plugin moves properties smoothly over game time.
type Plugin struct{ app *app.App }

// Open implements [app.Plugin].
func (p *Plugin) Open(a *app.App) error {
	p.app = a
	return nil
}
