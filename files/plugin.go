// Package files ties an App's [asset.Server] to its frames. It applies reloads
// between them, preloads, tells the server which assets the world refers to,
// and provides the services /sys/servers/file2 and /sys/servers/resource.
package files

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/journal"
	"github.com/carina-engine/carina/systems"
)

// Plugin looks after the App's assets, and adds the assigns "bin:" and "temp:".
// Call its methods between frames, or from systems that run alone.
type Plugin struct {
	app         *app.App
	journal     *journal.Journal
	resource    ecs.Entity
	temp        string
	interactive bool
	hotReload   bool

	jobs        []*job // oldest first
	done, total int    // files of the jobs since there were last none
	news        []byte // a tick's sample of them
	readNews    func() ([]byte, error)
}

// Open implements [app.Plugin].
func (p *Plugin) Open(a *app.App) error {
	// The first write makes the folder, so its name must not be guessable.
	*p = Plugin{app: a, journal: journal.Of(a.World), temp: filepath.Join(os.TempDir(), "carina-"+rand.Text()), hotReload: true}
	// Where there can be no such folder, only a game that uses its assign fails.
	if a.Assets.AssignPath("temp", p.temp) != nil {
		p.temp = ""
	}
	if program, err := os.Executable(); err == nil {
		_ = a.Assets.AssignPath("bin", filepath.Dir(program))
	}
	a.Assets.OnWarning(func(message string) { a.Log.Warn(message) })
	a.Assets.AddHolder(newScanner(a.World).scan)
	p.readNews = func() ([]byte, error) { return p.news, nil }
	p.registerText(a.Registry)
	p.registerFiles(a.Registry)
	p.registerResources(a.Registry)
	a.Systems.Add(systems.FrameInput, "files.update", func(systems.Tick) {
		p.advance(!p.interactive)
		for _, id := range a.Assets.Update() {
			// It is not done yet: a shader is compiled, and may fail, when it is next drawn.
			a.Log.Info("reloading " + a.Assets.Describe(id))
		}
	})
	a.Systems.Add(systems.TickInput, "files.loaded", func(systems.Tick) { p.announce() })
	return nil
}

// Close ends the server's goroutines, and removes what was written to "temp:".
func (p *Plugin) Close() error { return errors.Join(p.app.Assets.Close(), os.RemoveAll(p.temp)) }

// setInteractive says whether frames run in real time, for a person. Then
// changed files are reloaded, and preloading goes on beside the frames.
// Otherwise, as at first, a frame waits for it, so that nothing depends on how
// fast files load. The Run of package carina sets this.
func (p *Plugin) setInteractive(on bool) {
	p.interactive = on
	p.SetHotReload(p.hotReload)
}

// SetHotReload says whether an interactive run reloads changed files, as it does
// at first.
func (p *Plugin) SetHotReload(on bool) {
	p.hotReload = on
	p.app.Assets.Watch(on && p.interactive)
}
