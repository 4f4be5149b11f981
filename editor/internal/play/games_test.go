package play_test

import (
	"errors"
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
	"github.com/carina-engine/carina/internal/stage"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

const ticks = 40

// hashes runs a game with the same keys in each play, and returns the hash after each one's last tick.
func hashes(t *testing.T, g *carina.Game, plays int, flags ...string) (all []uint64) {
	t.Helper()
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
			dir := filepath.Join("../../..", filepath.Dir(game))
			if source := os.DirFS(dir); strings.Contains(game, "templates") {
				dir = t.TempDir()
				const manifest = "[input]\nleft = 'a'\nright = 'd'\nforward = 'w'\nback = 's'\nrestart = 'r'\n"
				if err := errors.Join(os.CopyFS(dir, source), os.WriteFile(filepath.Join(dir, "game.toml"), []byte(manifest), 0o600)); err != nil {
					t.Fatal(err)
				}
			}
			compare(t, func() *carina.Game { return carina.New(carina.Config{Dir: dir, Entry: asset.ID(filepath.Base(game))}) })
		})
	}
}

func compare(t *testing.T, game func() *carina.Game) {
	t.Helper()
	if plain, played := hashes(t, game(), 1), hashes(t, game(), 2, "--edit"); played[0] != plain[0] || played[1] != plain[0] {
		t.Errorf("the plays reach %x, and a plain run %x", played, plain)
	}
}

func TestAGoGameIsHeldAndPlaysAsAPlainRun(t *testing.T) {
	t.Setenv("XDG_CONFIG_HOME", t.TempDir())
	compare(t, func() *carina.Game {
		g := carina.New(carina.Config{Dir: "../../../examples/level"})
		held := func(what string) {
			if stage.Of(g.World).Mode == stage.Editing {
				t.Errorf("its %s ran while editing", what)
			}
		}
		g.Input.Intercept(func(input.Raw) bool { held("interceptor"); return false })
		g.OnOpen(func() error {
			g.OnFrame("frame", func(systems.Tick) { held("frame hook") })
			_, err := g.Levels.SwitchNow("scenes/yard.scene.json")
			return err
		})
		g.OnTick("litter", func(t systems.Tick) { g.Spawn("", scene.At(t.Rand.Float32(), 0, 0)) })
		return g
	})
}
