package play_test

import (
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/asset"
	_ "github.com/carina-engine/carina/editor"
	"github.com/carina-engine/carina/input"
)

const ticks = 40

// hashes runs a game with the same keys in each play, and returns the hash after each one's last tick.
func hashes(t *testing.T, dir, entry string, plays int, flags ...string) (all []uint64) {
	t.Helper()
	g := carina.New(carina.Config{Dir: dir, Script: asset.ID(entry)})
	tap := func(k input.Key) { g.Input.Push(input.KeyEvent(k, true), input.KeyEvent(k, false)) }
	idle := 0
	g.Systems.BetweenTicks(func(afterTick bool) {
		tick := g.Systems.Clock().Tick
		if !afterTick {
			if idle++; idle == 3 && len(all) < plays {
				tap(input.KeyF5)
			}
			return
		}
		switch idle = 0; tick {
		case 5, 25:
			tap(input.KeyL)
			g.Input.Push(input.KeyEvent(input.KeyD, tick == 5))
		case 15:
			tap(input.KeySpace)
		case ticks:
			hash, err := g.Snapshots.Hash()
			if all = append(all, hash); err != nil {
				t.Error(err)
			}
			tap(input.KeyF8)
		}
	})
	var log strings.Builder
	flags = append(flags, "--headless", "--assign", "user="+t.TempDir(), "--frames", strconv.Itoa(plays*(ticks+8)))
	if status := g.Execute(flags, io.Discard, &log); status != 0 || len(all) != plays || strings.Contains(log.String(), "error") {
		t.Fatalf("%d plays, status %d: %s", len(all), status, log.String())
	}
	return all
}

func TestEachPlayReachesTheHashOfAPlainRun(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	games := []string{"cmd/carina/templates/script/main.ts", "examples/level/main.js", "examples/login/main.ts"}
	if all := os.Getenv("CARINA_PLAY_GAMES"); all != "" {
		games = strings.Fields(all)
	}
	for _, game := range games {
		t.Run(game, func(t *testing.T) {
			dir := t.TempDir()
			if err := os.CopyFS(dir, os.DirFS(filepath.Join("../../..", filepath.Dir(game)))); err != nil {
				t.Fatal(err)
			}
			if strings.Contains(game, "templates") {
				const manifest = "[input]\nleft = 'a'\nright = 'd'\nforward = 'w'\nback = 's'\nrestart = 'r'\n"
				if err := os.WriteFile(filepath.Join(dir, "game.toml"), []byte(manifest), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			entry := filepath.Base(game)
			plain, played := hashes(t, dir, entry, 1), hashes(t, dir, entry, 2, "--edit")
			if played[0] != plain[0] || played[1] != plain[0] {
				t.Errorf("the plays reach %x, and a plain run %x", played, plain)
			}
		})
	}
}
