// Package filesx is what package files offers to the engine alone.
package filesx

import (
	"github.com/carina-engine/carina/files"
	"github.com/carina-engine/carina/internal/inside"
)

// Package files documents each under the name in quotes.
var (
	SetInteractive = inside.Borrow[func(p *files.Plugin, on bool)]("files.setInteractive")
)
