package carina

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/internal/cli"
	"github.com/carina-engine/carina/internal/desktop"
	"github.com/carina-engine/carina/internal/inside/scriptjsx"
	"github.com/carina-engine/carina/internal/pack"
)

// failureLog is where a shipped game leaves the end of its log after a failure.
const failureLog = "user:last-failure.log"

// completeShipped is complete for a game whose folders are in its program.
func (c *Config) completeShipped() (m cli.Manifest, err error) {
	c.Dir, c.NoConsole = "", true
	p, err := pack.Own()
	if err != nil {
		if c.Assets == nil {
			c.Assets = embed.FS{}
		}
		c.follow(&m, strings.TrimSuffix(filepath.Base(os.Args[0]), ".exe"))
		return m, err
	}
	if c.Assets == nil {
		c.Assets = p.Folder(p.Home)
	}
	if m, err = cli.ReadManifest(c.Assets, ""); err == nil && !m.Found() {
		m, err = cli.ReadManifest(p.Folder(p.Home), "")
	}
	for _, assign := range p.Assigns {
		delete(m.Assigns, assign.Name)
	}
	c.Entry = cmp.Or(c.Entry, asset.ID(p.Script))
	c.follow(&m, p.ID)
	return m, err
}

func (g *Game) assignShipped() {
	p, _ := pack.Own() // the Config has told of a failure
	if p == nil {
		return
	}
	for _, assign := range p.Assigns {
		if assign.Name != "home" {
			g.fail(g.Assets.AssignFS(assign.Name, p.Folder(assign.Place)))
		}
	}
}

// stopDevelopment turns off in a shipped game what only its authors need.
func (g *Game) stopDevelopment() {
	if pack.Shipped() {
		g.flags.Ship()
		g.Files.SetHotReload(false)
	}
}

// executeShipped is Execute for a player, who may have no terminal to read a failure in.
func (g *Game) executeShipped() int {
	watched := desktop.JoinTerminal()
	log, started := &keptLog{w: os.Stderr}, false
	g.OnClose(func() { started = true }) // these hooks run only for a game that opened
	status := g.Execute(os.Args[1:], os.Stdout, log)
	if status == 0 {
		return 0
	}
	text := log.tail.String()
	if status == 1 && g.Assets.Write(failureLog, fmt.Appendf(nil, "%s, %s\n\n%s\n", g.config.Title, build(), text)) == nil {
		text = firstErrors(text) + "\n\nThe log is in " + g.Assets.Describe(failureLog)
	}
	if crash := g.recording.crash; !watched && g.config.Mode == Window && (!started || crash != nil && crash.crashed) {
		desktop.Alert(g.config.Title, text)
	}
	return status
}

// firstErrors shortens a log to what fits in a message box.
func firstErrors(log string) string {
	if i := strings.Index(log, "error: "); i >= 0 {
		log = log[i:]
	}
	lines := strings.SplitN(log, "\n", 9)
	return fmt.Sprintf("%.1200s", strings.Join(lines[:min(len(lines), 8)], "\n"))
}

// keptLog passes a log on and keeps its end.
type keptLog struct {
	mu   sync.Mutex
	w    io.Writer
	tail cli.Tail
}

func (l *keptLog) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	_, _ = l.w.Write(p) // there may be nowhere for it to go
	return l.tail.Write(p)
}

// foldersOnDisk returns the assigns that stand for the game's own files on disk.
func (g *Game) foldersOnDisk() map[string]string {
	folders := g.Assets.Assigns()
	maps.DeleteFunc(folders, func(name, to string) bool {
		return !filepath.IsAbs(to) || name == "user" || name == "temp" || name == "bin"
	})
	return folders
}

// tellLayout says what carina build must pack. It does not start the game.
func (g *Game) tellLayout(job cli.Job) error {
	dir, err := filepath.Abs(g.config.Dir)
	if err = errors.Join(append(g.untold, err, g.applyFlags())...); err != nil {
		return err
	}
	return job.Reply(cli.Layout{ID: folderName(g.config.ID), Dir: dir, Folders: g.foldersOnDisk()})
}

// checkShipped starts the game for one tick, and compiles the scripts that have not run by then.
func (g *Game) checkShipped() error {
	g.recording.guarded, g.flags.Headless, g.flags.Frames, g.Stdout = false, true, 1, io.Discard
	if err := g.begin(); err != nil {
		return err
	}
	if err := g.RunFrames(1); err != nil {
		return err
	}
	assigns, onDisk, seen := g.Assets.Assigns(), g.foldersOnDisk(), map[asset.ID]bool{}
	for _, name := range slices.Sorted(maps.Keys(assigns)) {
		within := func(own string) bool {
			rest, err := filepath.Rel(assigns[own], assigns[name])
			return err == nil && filepath.IsLocal(rest)
		}
		if assigns[name] == "" {
			g.checkScripts(asset.ID(name+":"), seen)
		} else if onDisk[name] != "" && !slices.ContainsFunc([]string{"user", "temp", "bin"}, within) {
			g.Fail(fmt.Errorf("the game's code assigns %q to %s, which players will not have; assign it in %s, or embed it", name, onDisk[name], cli.ManifestName))
		}
	}
	return nil
}

func (g *Game) checkScripts(folder asset.ID, seen map[asset.ID]bool) {
	names, _ := g.Assets.List(folder) // "camera:" has no files to list
	for _, name := range names {
		id, err := g.Assets.Resolve(folder + asset.ID(name))
		switch {
		case err != nil || seen[id]:
		case cli.ForDevelopment(name) || id == "home:"+cli.PluginFolder:
			g.Log.Warn(fmt.Sprintf("%s is for development, and players get it because the game embeds it", id))
		case strings.HasSuffix(name, "/"):
			g.checkScripts(id+"/", seen)
		case slices.Contains([]string{".js", ".mjs", ".ts", ".mts"}, strings.ToLower(path.Ext(name))):
			g.Fail(scriptjsx.Check(g.Scripts, id))
		}
		seen[id] = true
	}
}
