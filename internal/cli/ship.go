package cli

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/spf13/pflag"
)

// CheckFlag is the hidden flag by which the carina command has a game that it
// has just built start headless, compile all its scripts, and end.
const CheckFlag = "carina-check"

// Layout is the answer to a [LayoutJob].
type Layout struct {
	ID      string
	Dir     string            // the game's folder, in full
	Folders map[string]string // the assigns that stand for the game's files on disk
}

// playersFlags are the engine's flags in a shipped game. Any other is for development.
var playersFlags = []string{
	"headless", "offscreen", "frames", "size", "seed", "workers", "screenshot", "audio-out", "surround",
	"load", "save-as", "hash", "profile", "record", "replay", "check-every", "interpret", "set",
}

// Ship leaves only the flags of a shipped game. Call it before Parse.
func (r *Run) Ship() {
	all := r.run
	r.run, r.benchmark = NewFlagSet(), NewFlagSet()
	all.VisitAll(func(f *pflag.Flag) {
		if slices.Contains(playersFlags, f.Name) {
			r.run.AddFlag(f)
		}
	})
	r.run.BoolVar(&r.Version, "version", false, "print what the game was built with")
	r.run.BoolVar(&r.Check, CheckFlag, false, "start, and compile every script, for the carina command")
	r.run.Lookup(CheckFlag).Hidden = true
}

var (
	developmentFolders = []string{"node_modules", "testdata"}
	developmentFiles   = []string{
		"*.test.[jt]s", "*.test.m[jt]s", "*.d.ts", "*.d.mts", "*.go", "go.mod", "go.sum", "go.work", "go.work.sum",
		"[jt]sconfig.json", "package.json", "package-lock.json", "biome.json", "*~",
	}
)

// ForDevelopment reports whether a game is shipped without a file, by its name
// alone. A folder's name ends in a slash.
func ForDevelopment(name string) bool {
	name, isFolder := strings.CutSuffix(strings.ToLower(name), "/")
	if strings.HasPrefix(name, ".") || isFolder {
		return strings.HasPrefix(name, ".") || slices.Contains(developmentFolders, name)
	}
	return slices.ContainsFunc(developmentFiles, func(pattern string) bool {
		matched, _ := path.Match(pattern, name) // the patterns are well formed
		return matched
	})
}

// PluginFolder holds a game's plugins for the editor.
const PluginFolder = "editor"

// Tail keeps the end of what is written to it.
type Tail struct{ kept []byte }

const tailSize = 64 << 10

func (t *Tail) Write(p []byte) (int, error) {
	if t.kept = append(t.kept, p...); len(t.kept) > 2*tailSize {
		t.kept = append(t.kept[:0], t.kept[len(t.kept)-tailSize:]...)
	}
	return len(p), nil
}

func (t *Tail) String() string { return string(bytes.TrimSpace(t.kept)) }
