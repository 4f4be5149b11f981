package carina

import (
	"context"
	"fmt"
	"strings"

	"github.com/carina-engine/carina/console"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/consolex"
	"github.com/carina-engine/carina/internal/inside/filesx"
	"github.com/carina-engine/carina/registry"
)

// assignFolders says where the game's files are.
func (g *Game) assignFolders() {
	if g.config.Assets != nil {
		g.fail(g.Assets.AssignFS("home", g.config.Assets))
	} else {
		g.fail(g.Assets.AssignDir("home", g.config.Dir))
	}
	g.assignShipped()
	// An account without a folder for settings can still play, with no "user:".
	if dir := userFolder(g.config.ID); dir != "" {
		_ = g.Assets.AssignPath("user", dir)
	}
	consolex.Intercept(g.Console, g.assignForUser)
}

// folderName makes a game's id the name of one folder, on any system.
func folderName(id string) string {
	return strings.Map(func(c rune) rune {
		if strings.ContainsRune(`\:*?"<>|`, c) {
			return '_'
		}
		return c
	}, registry.SafeName(id))
}

// assignForUser lets the user's own setassign name any folder. A game's scripts
// and files get the service's, which cannot.
func (g *Game) assignForUser(s *console.Session, e ecs.Entity, command string, args []string) (string, bool, error) {
	if command != "setassign" || len(args) != 2 || !s.Trusted() {
		return "", false, nil
	}
	service, _ := g.Registry.Lookup("/sys/servers/file2")
	assign, _, found := strings.Cut(args[1], ":")
	if e != service || found && len(assign) > 1 && !strings.ContainsAny(assign, `/\`) {
		return "", false, nil
	}
	if err := g.Assets.AssignPath(args[0], args[1]); err != nil {
		return "", true, fmt.Errorf("%s.setassign: %w", g.Registry.Path(e), err)
	}
	return "", true, nil
}

// Run runs frames in real time, at most maxRate a second if that is positive,
// until the game quits or ctx ends. Meanwhile changed files are reloaded, and
// preloading does not hold up the frames.
func (g *Game) Run(ctx context.Context, maxRate int) error {
	if err := g.Open(); err != nil {
		return err
	}
	filesx.SetInteractive(g.Files, true)
	defer filesx.SetInteractive(g.Files, false)
	return g.App.Run(ctx, maxRate)
}
