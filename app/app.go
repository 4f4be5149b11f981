// Package app joins a world, its scheduler, registry, snapshots and assets, and
// opens, runs and closes the plugins that give them features. Package carina
// makes an App with the usual plugins.
package app

import (
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"reflect"
	"slices"
	"sync/atomic"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/editing"
	"github.com/carina-engine/carina/internal/inside/systemsx"
	"github.com/carina-engine/carina/internal/journal"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/snapshot"
	"github.com/carina-engine/carina/systems"
)

// Plugin is a feature of the engine or of a game. Open registers its components
// and adds its systems. One that is also an [io.Closer] is closed with the App,
// unless its Open failed.
type Plugin interface {
	Open(a *App) error
}

// App is one running engine. Several may exist in a process.
type App struct {
	World     *ecs.World
	Systems   *systems.Scheduler
	Registry  *registry.Registry
	Snapshots *snapshot.Store
	Assets    *asset.Server
	// Log is the engine's log, and Stdout takes what scripts print. Either
	// may be replaced at any time between frames.
	Log    *slog.Logger
	Stdout io.Writer

	plugins  []Plugin
	opening  []func() error
	closing  []func()
	opened   bool
	closed   bool
	quitting atomic.Bool
	failures failures
	simd     bool
	editor   *editing.Hooks
}

// New returns an App without plugins. Close it when done.
func New() *App {
	w := ecs.NewWorld()
	a := &App{
		World: w, Systems: systems.New(w), Snapshots: snapshot.New(w), Assets: asset.New(),
		Log: NewLog(os.Stderr), Stdout: os.Stdout, simd: os.Getenv("CARINA_SIMD") != "off",
	}
	a.Registry = registry.New(w, a.Snapshots)
	a.registerTime()
	snapshot.Local[journal.Journal](a.Snapshots)
	a.editor = editing.Of(w)
	entries := journal.Of(w)
	systemsx.BeforeTick(a.Systems, entries.BeginTick)
	a.Systems.BetweenTicks(func(afterTick bool) { a.Fail(entries.Flush(afterTick)) })
	return a
}

// SIMD reports whether plugins may use vector kernels. The environment variable
// CARINA_SIMD=off forbids them.
func (a *App) SIMD() bool { return a.simd }

var errClosed = errors.New("the App is closed")

// Use opens plugins, in order. If one fails, the App is closed, which closes
// those opened before it in reverse.
func (a *App) Use(plugins ...Plugin) error {
	for _, p := range plugins {
		if a.closed {
			return errClosed
		}
		if err := p.Open(a); err != nil {
			return errors.Join(err, a.Close())
		}
		a.plugins = append(a.plugins, p)
	}
	return nil
}

// Find returns the open plugin of type P. Its error suits the Open of a plugin
// that needs that one.
func Find[P Plugin](a *App) (found P, err error) {
	for _, p := range a.plugins {
		if found, ok := p.(P); ok {
			return found, nil
		}
	}
	return found, fmt.Errorf("the plugin %v is not open; pass it to App.Use first", reflect.TypeFor[P]())
}

// OnOpen adds a hook that runs once before the first frame, when the command
// line has been applied and the devices are open. This is the place to build a
// level. Hooks run in the order they were added, and an error ends the game.
// Added later, a hook runs before the next frame.
func (a *App) OnOpen(hook func() error) { a.opening = append(a.opening, hook) }

// OnClose adds a hook that runs when an App that opened is closed, while its
// plugins are still open. The last one added runs first.
func (a *App) OnClose(hook func()) { a.closing = append(a.closing, hook) }

// OnTick adds a system that advances the game by one fixed tick.
func (a *App) OnTick(name string, run func(systems.Tick), options ...systems.Option) {
	a.Systems.Add(systems.TickGame, name, run, options...)
}

// OnFrame adds a system that runs once a frame, after its ticks. It should
// change only what is presented, never the simulation.
func (a *App) OnFrame(name string, run func(systems.Tick), options ...systems.Option) {
	a.Systems.Add(systems.FrameUpdate, name, run, options...)
}

// Open runs the OnOpen hooks and orders the systems. After an error, or an
// earlier [App.Fail], the App is closed. Stepping calls Open if need be.
func (a *App) Open() (err error) {
	if a.closed {
		return errClosed
	}
	for err == nil && len(a.opening) > 0 {
		hook := a.opening[0]
		a.opening = a.opening[1:]
		if err = hook(); err != nil && a.editor.Failed != nil && !a.closed {
			a.Fail(err)
			err = nil
		}
	}
	if err == nil && !a.opened {
		if err = a.Err(); err == nil {
			err = a.Systems.Plan()
		}
	}
	if err != nil {
		return errors.Join(err, a.Close())
	}
	if !a.opened {
		a.opened = true
		journal.Of(a.World).SetSimulating(false)
	}
	return nil
}

// Close runs the OnClose hooks, closes the plugins in reverse and ends the
// workers. The world can still be read. Closing again does nothing.
func (a *App) Close() (err error) {
	if a.closed {
		return nil
	}
	a.closed = true
	defer a.Systems.Close()
	if a.opened {
		for _, hook := range slices.Backward(a.closing) {
			hook()
		}
	}
	journal.Of(a.World).Wait()
	for _, p := range slices.Backward(a.plugins) {
		if closer, ok := p.(io.Closer); ok {
			err = errors.Join(err, closer.Close())
		}
	}
	return err
}
