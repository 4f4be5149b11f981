// Package consolex is what package console offers to the engine alone.
package consolex

import (
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/console"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside"
)

// Package console documents each under the name in quotes.
var (
	Accepts      = inside.Borrow[func(p *console.Plugin, e ecs.Entity, command string) bool]("console.accepts")
	AddLoader    = inside.Borrow[func(p *console.Plugin, try func(s *console.Session, id asset.ID, data []byte) (result string, handled bool, err error))]("console.addLoader")
	Intercept    = inside.Borrow[func(p *console.Plugin, try func(s *console.Session, e ecs.Entity, command string, args []string) (result string, handled bool, err error))]("console.intercept")
	UnknownClass = inside.Borrow[func(p *console.Plugin, register func(name string) bool)]("console.unknownClass")
	OnReplay     = inside.Borrow[func(p *console.Plugin, kind string, repeat func(s *console.Session, data []byte))]("console.onReplay")
	Record       = inside.Borrow[func(s *console.Session, kind string, data []byte, run func())]("console.record")
	SourceScene  = inside.Borrow[func(s *console.Session, root ecs.Entity, name string, text []byte, failed func(line int, err error)) error]("console.sourceScene")
	Blank        = inside.Borrow[func(text string) bool]("console.blank")
	Incomplete   = inside.Borrow[func(text string) bool]("console.incomplete")
)
