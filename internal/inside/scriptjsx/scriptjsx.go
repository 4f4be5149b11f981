// Package scriptjsx is what package scriptjs offers to the engine alone.
package scriptjsx

import (
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/internal/inside"
	"github.com/carina-engine/carina/scriptjs"
)

// Package scriptjs documents each under the name in quotes.
var (
	Check       = inside.Borrow[func(p *scriptjs.Plugin, id asset.ID) error]("scriptjs.check")
	CheckExport = inside.Borrow[func(p *scriptjs.Plugin, id asset.ID, name string) error]("scriptjs.checkExport")
	NewShell    = inside.Borrow[func(p *scriptjs.Plugin) (eval func(code string) (string, error))]("scriptjs.newShell")
)
