package carina

import (
	"cmp"
	"flag"
	"slices"

	"github.com/carina-engine/carina/ai"
	"github.com/carina-engine/carina/anim"
	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/audio"
	"github.com/carina-engine/carina/camera"
	"github.com/carina-engine/carina/console"
	"github.com/carina-engine/carina/console/dropdown"
	"github.com/carina-engine/carina/debugdraw"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/files"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/internal/cli"
	"github.com/carina-engine/carina/internal/inside/guix"
	"github.com/carina-engine/carina/internal/repl"
	"github.com/carina-engine/carina/internal/stage"
	"github.com/carina-engine/carina/keyframes"
	"github.com/carina-engine/carina/level"
	"github.com/carina-engine/carina/locale"
	"github.com/carina-engine/carina/model"
	"github.com/carina-engine/carina/nebula"
	"github.com/carina-engine/carina/particles"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/prefs"
	"github.com/carina-engine/carina/remote"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/replay"
	"github.com/carina-engine/carina/save"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/scriptjs"
	"github.com/carina-engine/carina/sprite"
	"github.com/carina-engine/carina/systems"
	"github.com/carina-engine/carina/tween"
	"github.com/carina-engine/carina/variables"
	"github.com/carina-engine/carina/video"
)

// Game is an [app.App] with the engine's plugins. Its devices open with it, on
// the goroutine that must then run and close it.
type Game struct {
	*app.App

	Scene     *scene.Plugin
	Input     *input.Plugin
	Render    *render.Plugin
	Anim      *anim.Plugin
	Models    *model.Plugin
	Particles *particles.Plugin
	Physics   *physics.Plugin
	AI        *ai.Plugin
	Sprites   *sprite.Plugin
	Audio     *audio.Plugin
	Video     *video.Plugin
	Cameras   *camera.Plugin
	GUI       *gui.Plugin
	Scripts   *scriptjs.Plugin
	Prefs     *prefs.Plugin
	Locale    *locale.Plugin
	Variables *variables.Plugin
	Console   *console.Plugin
	DropDown  *dropdown.Plugin
	Remote    *remote.Plugin
	Nebula    *nebula.Plugin
	Files     *files.Plugin
	Tweens    *tween.Plugin
	Keyframes *keyframes.Plugin
	Saves     *save.Plugin
	Levels    *level.Plugin
	Replay    *replay.Plugin

	// Flags takes the game's own command-line flags. They have their values
	// by the time the OnOpen hooks run.
	Flags *flag.FlagSet

	config    Config
	flags     *cli.Run
	settings  settings
	recording recording
	started   bool
	// Until the game starts, the command line has not said where files are, nor
	// Execute where errors go.
	unchecked []ecs.Entity
	untold    []error
}

// New returns a game that has opened no device yet.
func New(config Config) *Game {
	manifest, err := config.complete()
	g := &Game{
		App: app.New(), Scene: &scene.Plugin{}, Input: &input.Plugin{}, Render: &render.Plugin{}, Anim: &anim.Plugin{},
		Particles: &particles.Plugin{}, Audio: &audio.Plugin{}, Cameras: &camera.Plugin{}, Scripts: &scriptjs.Plugin{},
		Console: &console.Plugin{}, Remote: &remote.Plugin{}, Nebula: &nebula.Plugin{}, Files: &files.Plugin{},
		Prefs: &prefs.Plugin{}, Locale: &locale.Plugin{}, Variables: &variables.Plugin{}, Models: &model.Plugin{}, Sprites: &sprite.Plugin{},
		Tweens: &tween.Plugin{}, Keyframes: &keyframes.Plugin{}, Physics: &physics.Plugin{}, AI: &ai.Plugin{},
		Saves: &save.Plugin{Game: config.ID}, Levels: &level.Plugin{}, Video: &video.Plugin{}, Replay: &replay.Plugin{}, GUI: &gui.Plugin{},
		DropDown: &dropdown.Plugin{HistoryFile: repl.HistoryFile()},
		Flags:    flag.NewFlagSet(config.Title, flag.ContinueOnError), config: config, flags: cli.NewRun(),
	}
	g.Systems.SetTickRate(cmp.Or(config.TickRate, 60))
	g.Systems.Clock().Seed = config.Seed
	g.settings.register(g.Registry)
	g.assignFolders()
	g.OnOpen(g.start)
	g.OnOpen(func() error { return manifest.ChooseRenderPath(g.Render.SetRenderPath) })
	g.Fail(g.Use(
		g.Scene, g.Files, g.Prefs, g.Locale, g.Variables, g.Input, g.Render, g.Anim, g.Particles, g.Sprites, g.Audio,
		g.Models, g.Cameras, g.Video, g.Tweens, g.Keyframes, g.Physics, g.AI, g.GUI, g.Scripts, g.Console, g.DropDown,
		g.Nebula, g.Remote, g.Saves, g.Levels, g.Replay,
	))
	g.connectScriptActions()
	g.DropDown.SetEnabled(!config.NoConsole)
	g.stopDevelopment()
	guix.SetScriptCaller(g.GUI, g.callScript, g.checkScript)
	if err == nil {
		err = manifest.Apply(g.Assets, g.Input.Define)
	}
	g.fail(err)
	g.fail(g.Render.SetDisplayMode(render.DisplayMode{Fullscreen: manifest.Window.Fullscreen, NoVSync: manifest.Window.NoVSync}))
	if icon := asset.ID(manifest.Window.Icon); icon != "" {
		g.OnOpen(func() error { return g.Render.SetIcon(icon) })
	}
	if config.Entry != "" {
		g.OnOpen(func() error {
			// This puts it after the game's own hooks, which may register what it uses.
			if g.flags.Edit == "" { // the editor runs it itself
				g.OnOpen(func() error { return g.runEntry(config.Entry) })
			}
			return nil
		})
	}
	stage.Of(g.World).Guest = true
	return g
}

func (g *Game) fail(err error) {
	if g.started {
		g.Fail(err)
	} else {
		g.untold = append(g.untold, err)
	}
}

func (g *Game) tellUntold() {
	g.started = true
	for _, err := range g.untold {
		g.Fail(err)
	}
	for _, e := range g.unchecked {
		g.Fail(g.Registry.Check(e))
	}
	g.unchecked, g.untold = nil, nil
}

// start is the first OnOpen hook.
func (g *Game) start() error {
	if g.flags.Edit != "" {
		return g.openEditor()
	}
	if g.tellUntold(); g.Err() != nil {
		return g.Err()
	}
	if err := g.openDevices(); err != nil {
		return err
	}
	return g.openRemote()
}

// Spawn creates an entity at a path, with the missing parents, or without a
// name if the path is empty. It has the given components, and a
// [scene.Transform] at its parent's origin unless one is given.
//
// Errors, such as a missing model, go to [app.App.Fail]; a pointer in place of a
// component panics. If the path is
// malformed or taken, the entity is made without a name. For many entities, an
// [ecs.Spawner2] is far faster.
func (g *Game) Spawn(path string, components ...any) ecs.Entity {
	all := slices.Concat([]any{scene.At(0, 0, 0)}, components)
	for i, c := range all {
		if t, ok := c.(scene.Transform); ok {
			all[i] = t.WithDefaults() // the entity may exist already, as a parent
		}
	}
	e, err := g.Registry.Place(path, all...)
	if err != nil {
		g.fail(err)
		e, _ = g.Registry.Place("", all...) // only a path can be refused
	}
	if g.fail(g.Models.Refresh(e)); g.started {
		g.Fail(g.Registry.Check(e))
	} else {
		g.unchecked = append(g.unchecked, e)
	}
	return e
}

// OnDraw3D adds a system that draws lines in the scene, anew each frame.
func (g *Game) OnDraw3D(name string, draw func(t systems.Tick, lines *debugdraw.Lines), options ...systems.Option) {
	g.Systems.Add(systems.Frame3D, name, func(t systems.Tick) { draw(t, g.Render.Lines()) }, options...)
}

// OnDraw2D adds a system that draws over the scene, anew each frame.
func (g *Game) OnDraw2D(name string, draw func(t systems.Tick, canvas *render.Canvas), options ...systems.Option) {
	g.Systems.Add(systems.Frame2D, name, func(t systems.Tick) { draw(t, g.Render.Canvas()) }, options...)
}
