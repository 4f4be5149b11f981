package editor

import (
	"errors"

	"github.com/carina-engine/carina/editor/internal/browser"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/inspector"
	"github.com/carina-engine/carina/editor/internal/layouts"
	"github.com/carina-engine/carina/editor/internal/monitor"
	"github.com/carina-engine/carina/editor/internal/outline"
	"github.com/carina-engine/carina/editor/internal/play"
	"github.com/carina-engine/carina/editor/internal/shell"
	"github.com/carina-engine/carina/editor/internal/viewport"
)

// openPanes puts the frame and the panes on the screen.
func openPanes(c *core.Core) (*shell.Shell, error) {
	s, err := shell.Open(c)
	if err != nil {
		return nil, err
	}
	return s, addPanes(c, s)
}

func addPanes(c *core.Core, s *shell.Shell) error {
	return errors.Join(
		viewport.Open(c, s),
		outline.Open(c, s),
		inspector.Open(c, s),
		browser.Open(c, s),
		monitor.OpenConsole(c, s),
		layouts.Open(c, s), // with the Script workspace
		monitor.OpenProfiler(c, s),
		play.Open(c, s),
	)
}
