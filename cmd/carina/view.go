package main

import (
	"cmp"
	"embed"
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/camera"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/cli"
	"github.com/carina-engine/carina/level"
	"github.com/carina-engine/carina/model"
	"github.com/carina-engine/carina/systems"
)

// viewFlags are the viewer's own flags.
func (v *viewer) viewFlags(flags *flag.FlagSet) {
	number := func(least, most float64, set func(float64)) func(string) error {
		return func(text string) error {
			x, err := strconv.ParseFloat(text, 64)
			if err != nil || !(x >= least && x <= most) {
				return fmt.Errorf("expected a number from %v to %v", least, most)
			}
			set(x)
			return nil
		}
	}
	flags.StringVar(&v.first, "clip", "", "play the animation with this `NAME` or index, instead of the first")
	flags.Func("time", "start paused, this many `SECONDS` into the animation", number(0, 1e6, func(x float64) { v.time = &x }))
	flags.Func("speed", "play `N` times as fast", number(0.01, 100, func(x float64) { v.speed = x }))
	flags.BoolVar(&v.skeleton, "skeleton", false, "draw a model's joints over it")
	flags.BoolVar(&v.plain, "plain", false, "hide the list of animations and the time bar")
}

func viewCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "view FILE",
		Short: "Show a model, a scene, a particle effect or a layout",
		Long: `Show a glTF, GLB, OBJ, n3d2 or nvx2 model, a scene (.scene.json or .n2), or a particle
effect (a .toml file, or the name of a preset), framed and lit.
Drag to orbit, drag with the middle button to pan, and turn the wheel to zoom.
Click an animation to play it, and drag along the bar to scrub.
Tab plays the next animation, Space pauses, comma and period step, [ and ] change the
speed, S shows the skeleton, R replays, H hides the controls, and Escape ends.
A .layout or a dialog's .xml is shown with working widgets, in the skin that --load names.`,
		Example: "  carina view fox.glb --clip Run\n  carina view explosion\n  carina view login.layout --load oak.scheme\n" +
			"  carina view fox.glb --time 0.5 --plain --offscreen --frames 1 --screenshot fox.png",
	}
	own, standard := cli.NewFlagSet(), flag.NewFlagSet("", flag.ContinueOnError)
	new(viewer).viewFlags(standard)
	own.AddGoFlagSet(new(skinFlags).define(standard))
	return passing(c, func(file string, flags []string) error {
		if file == "" {
			return hintMissing(c, "a file")
		} else if isLayout(file) {
			return viewLayout(c, file, flags)
		}
		// No game.toml in the working directory concerns the viewer.
		v := &viewer{Game: carina.New(carina.Config{Title: filepath.Base(file), Assets: embed.FS{}}), file: file}
		if level.IsScene(file) || isEffect(file) {
			var err error
			if v.within, err = adoptHome(v.Game, file); err != nil {
				return errors.Join(err, v.Close())
			}
		}
		v.viewFlags(v.Flags)
		if err := assignExport(v.Assets, file); err != nil {
			return errors.Join(err, v.Close())
		}
		v.OnOpen(v.open)
		return play(c, v.Game, flags)
	}, own, cli.NewRun().RunFlags())
}

type viewer struct {
	*carina.Game
	playback
	file, first          string
	time                 *float64 // or nil
	plain                bool
	within               asset.ID // the file within its game, if it is a *.scene.json or an effect
	model, effect, floor ecs.Entity
	panel                panel
	caption              string
}

// adoptHome lets a file find those of its game, without running the game. It returns the file's name there.
func adoptHome(g *carina.Game, file string) (asset.ID, error) {
	config, err := sceneGame(file)
	if err != nil {
		return "", err
	}
	manifest, err := cli.ReadManifest(os.DirFS(config.Dir), config.Dir)
	if err = cmp.Or(err, g.Assets.AssignDir("home", config.Dir)); err != nil {
		return "", err
	}
	return config.Entry, manifest.Apply(g.Assets, g.Input.Define)
}

func (v *viewer) open() error {
	v.speed = cmp.Or(v.speed, 1)
	box, err := v.show()
	if err != nil {
		return err
	}
	if v.model.IsZero() && v.effect.IsZero() || !(box.Sphere().Radius > 0) {
		v.Spawn("/game/camera", camera.Framing(box.Sphere()))
	} else {
		v.stage(box)
	}
	if isNebula(v.file) { // whose lights were placed for no sky
		v.Render.SetClearColor(geom.RGB(0.2, 0.22, 0.26))
	}
	v.pace()
	v.OnFrame("view.keys", v.keys, systems.Before(camera.MayaSystem))
	v.OnDraw2D("view.panel", v.drawPanel)
	return v.bindKeys()
}

// show makes what the file holds, and returns the box to frame.
func (v *viewer) show() (box geom.Box, err error) {
	id := asset.ID(v.file)
	if !isPreset(v.file) {
		if id, err = cli.NameFile(v.Assets, v.file); err != nil {
			return box, err
		}
	}
	effect := isPreset(v.file) || isEffect(v.file)
	switch {
	case !effect && !isNebula(v.file) && v.within == "":
		return v.showModel(id)
	case v.first != "" || v.time != nil || v.skeleton:
		return box, cli.Usagef("--clip, --time and --skeleton are for a model, and %s is a scene or an effect", v.file)
	case effect:
		return v.showEffect(cmp.Or(v.within, id))
	}
	return v.showScene(id)
}

func (v *viewer) showModel(id asset.ID) (box geom.Box, err error) {
	facts, err := model.Inspect(v.Assets, id, -1, 0)
	if err != nil {
		return box, err
	}
	// The scripts and components that extras name belong to a game.
	v.model = v.Spawn("/game/model", model.Model{Source: id, IgnoreExtras: true})
	if err := v.listModel(); err != nil {
		return box, err
	}
	return geom.Box{Min: geom.Vec3Of(facts.Min), Max: geom.Vec3Of(facts.Max)}, v.startClip()
}

func (v *viewer) showScene(id asset.ID) (box geom.Box, err error) {
	load, bounds, at := v.Nebula.Load, v.Nebula.Bounds, "/usr/scene"
	if v.within != "" {
		load, bounds, at, id = v.Levels.Instantiate, v.Levels.Bounds, level.CurrentPath, v.within
	}
	root, err := load(id, at)
	if err != nil {
		return box, err
	}
	if box = bounds(root); box.IsEmpty() {
		v.caption = "The scene has nothing that can be drawn."
	}
	return box, nil
}
