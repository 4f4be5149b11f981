package carina

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/carina-engine/carina/internal/journal"
)

// applySaveFlags carries out --load, and tells of a wrong --save-as now rather than
// after the run.
func (g *Game) applySaveFlags() (err error) {
	entries := journal.Of(g.World)
	defer entries.SetSimulating(entries.SetSimulating(false)) // a replay has other flags
	switch target := g.flags.Save; {
	case target == "":
	case strings.ContainsAny(target, `/\`) || strings.HasSuffix(target, ".save"):
		if _, err = os.Stat(filepath.Dir(target)); err != nil {
			err = fmt.Errorf("cannot write %s: %w", target, errors.Unwrap(err))
		}
	default:
		_, err = g.Saves.Exists(target)
	}
	if err != nil || g.flags.Load == "" {
		return err
	}
	return g.Saves.LoadNow(g.flags.Load)
}

// saveAtEnd carries out --save-as. A replay writes none of the game's saves, but
// this one the user has asked for.
func (g *Game) saveAtEnd() error {
	entries := journal.Of(g.World)
	defer func(tape journal.Tape) { entries.Tape = tape }(entries.Tape)
	entries.Tape = nil
	return g.Saves.SaveNow(g.flags.Save, nil)
}
