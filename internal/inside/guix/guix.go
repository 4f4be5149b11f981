// Package guix is what package gui offers to the engine alone.
package guix

import (
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/internal/inside"
)

// Package gui documents each under the name in quotes.
var (
	SetScriptCaller = inside.Borrow[func(p *gui.Plugin, call func(module asset.ID, function string, args []any) error, check func(module asset.ID, function string) error)]("gui.setScriptCaller")
)
