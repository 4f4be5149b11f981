package files_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/internal/cli"
)

func folderWith(t *testing.T, pairs ...string) string {
	t.Helper()
	dir := t.TempDir()
	for i := 0; i < len(pairs); i += 2 {
		name := filepath.Join(dir, pairs[i])
		if err := os.MkdirAll(filepath.Dir(name), 0o700); err != nil {
			t.Fatal(err)
		} else if err := os.WriteFile(name, []byte(pairs[i+1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

func there(parts ...string) bool {
	_, err := os.Lstat(filepath.Join(parts...))
	return err == nil
}

func TestRemoveDeletesOnlyThePlayersFiles(t *testing.T) {
	top := folderWith(t, "game/art.txt", "", "user/go.txt", "", "user/js.txt", "", "user/notes/a.txt", "", "user/Kept.txt", "")
	t.Setenv(cli.UserVariable, filepath.Join(top, "user"))
	g := carina.New(carina.Config{Mode: carina.Headless, Dir: filepath.Join(top, "game")})
	defer g.Close()
	if err := g.Files.Remove("user:go.txt"); err != nil {
		t.Error(err)
	}
	cases := [][2]string{
		{`js files.remove("user:js.txt")`, ""},
		{"files.remove user:js.txt", ""},
		{"files.remove temp:never/made", ""},
		{"files.remove user:notes", "cannot be removed"},
		{"files.remove user:notes/a.txt; files.remove user:notes", ""},
		{"files.writetext temp:a x; files.remove temp:a; if {[files.exists temp:a]} {error stays}", ""},
		{"files.remove user:", "no file is named"},
		{"files.remove art.txt", "can be removed"},
		{"files.remove user:../game/art.txt", "can be removed"},
	}
	if !there(top, "user", "kept.txt") {
		cases = append(cases, [2]string{"files.remove user:kept.txt", "its name is user:Kept.txt"})
	}
	if os.Symlink(filepath.Join(top, "game"), filepath.Join(top, "user", "link")) == nil {
		cases = append(cases, [2]string{"files.remove user:link/art.txt", "cannot be removed"}, [2]string{"files.remove user:link", ""})
	}
	for _, c := range cases {
		if _, err := g.Console.Eval(c[0]); (err == nil) != (c[1] == "") || err != nil && !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%s: got %v, want %q", c[0], err, c[1])
		}
	}
	if left, _ := os.ReadDir(filepath.Join(top, "user")); len(left) != 1 || left[0].Name() != "Kept.txt" || !there(top, "game", "art.txt") {
		t.Errorf("the player has %v left, or the game's file is gone", left)
	}
}

func TestAReplayRepeatsARemovalWithoutThePlayersFiles(t *testing.T) {
	top := folderWith(t, "user/full/a.txt", "", "game/main.js", `
		import { files, onTick, time } from "carina";
		onTick(() => {
			try { files.remove(time.tick === 2 ? "user:full" : "user:old.txt"); console.log("gone") } catch { console.log("kept") }
		});`)
	t.Setenv(cli.UserVariable, filepath.Join(top, "user"))
	file := filepath.Join(top, "run.replay")
	for _, args := range [][]string{{"--record", file, "--frames", "3"}, {"--replay", file}} {
		if err := os.WriteFile(filepath.Join(top, "user", "old.txt"), nil, 0o600); err != nil {
			t.Fatal(err)
		}
		var out, log strings.Builder
		g := carina.New(carina.Config{Mode: carina.Headless, Dir: filepath.Join(top, "game"), Entry: "main.js"})
		if status := g.Execute(args, &out, &log); status != 0 || out.String() != "gone\nkept\ngone\n" {
			t.Errorf("%s ended in %d, and printed %q and %q", args[0], status, &out, &log)
		}
		if got := there(top, "user", "old.txt"); got != (args[0] == "--replay") {
			t.Errorf("after %s, the player's file is there: %v", args[0], got)
		}
	}
}
