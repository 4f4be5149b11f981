// Package inputx is what package input offers to the engine alone.
package inputx

import (
	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/internal/inside"
)

// Package input documents each under the name in quotes.
var (
	BeginMap          = inside.Borrow[func(p *input.Plugin)]("input.beginMap")
	Map               = inside.Borrow[func(p *input.Plugin, control string, action string) error]("input.mapControl")
	EndMap            = inside.Borrow[func(p *input.Plugin) (err error)]("input.endMap")
	SetScriptRunner   = inside.Borrow[func(p *input.Plugin, run func(code string) error)]("input.setScriptRunner")
	Adopt             = inside.Borrow[func(v *input.View, action string, when ...string)]("input.adopt")
	Postpone          = inside.Borrow[func(p *input.Plugin)]("input.postpone")
	LendPointer       = inside.Borrow[func(p *input.Plugin, on bool)]("input.lendPointer")
	CoverPointerShape = inside.Borrow[func(p *input.Plugin, shape input.PointerShape, on bool)]("input.coverPointerShape")
	SetHost           = inside.Borrow[func(p *input.Plugin, h Host)]("input.setHost")
	SetFrameSource    = inside.Borrow[func(p *input.Plugin, s input.Source)]("input.setFrameSource")
)

// Host is the window system.
type Host = inside.Host[input.Key, input.PointerMode, input.PointerShape]
