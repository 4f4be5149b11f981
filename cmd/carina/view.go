package main

import (
	"cmp"
	"embed"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/anim"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/camera"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/cli"
	"github.com/carina-engine/carina/level"
	"github.com/carina-engine/carina/model"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/systems"
)

const clipUsage = "play the animation with this `NAME` or index, instead of the first"

func viewCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "view FILE",
		Short: "Show a model or a scene, framed and lit",
		Long: `Show a glTF, GLB, OBJ, n3d2 or nvx2 model, or a scene (.scene.json or .n2), framed and lit.
A model's first animation plays.
Drag to orbit, drag with the middle button to pan, and turn the wheel to zoom.
Tab plays the next animation, and Escape ends.`,
		Example: "  carina view fox.glb --clip Run\n  carina view fox.glb --offscreen --frames 30 --screenshot fox.png",
	}
	own := cli.NewFlagSet()
	own.String("clip", "", clipUsage)
	return passing(c, func(file string, flags []string) error {
		if file == "" {
			return hintMissing(c, "a file")
		}
		// No game.toml in the working directory concerns the viewer.
		v := &viewer{Game: carina.New(carina.Config{Title: filepath.Base(file), Assets: embed.FS{}}), file: file}
		if level.IsScene(file) {
			if err := v.adoptHome(); err != nil {
				return errors.Join(err, v.Close())
			}
		}
		v.Flags.StringVar(&v.first, "clip", "", clipUsage)
		if err := assignExport(v.Assets, file); err != nil {
			return errors.Join(err, v.Close())
		}
		v.OnOpen(v.open)
		return play(c, v.Game, flags)
	}, own, cli.NewRun().RunFlags())
}

type viewer struct {
	*carina.Game
	file, first  string
	scene        asset.ID // the file within its game, if it is a *.scene.json
	model, floor ecs.Entity
	clips        []anim.Clip
	playing      int
	caption      string
}

// adoptHome lets a scene find its game's files, without running the game.
func (v *viewer) adoptHome() error {
	config, err := sceneGame(v.file)
	if err != nil {
		return err
	}
	v.scene = config.Script
	manifest, err := cli.ReadManifest(os.DirFS(config.Dir), config.Dir)
	if err = cmp.Or(err, v.Assets.AssignDir("home", config.Dir)); err != nil {
		return err
	}
	return manifest.Apply(v.Assets, v.Input.Define)
}

func (v *viewer) open() error {
	id, err := cli.NameFile(v.Assets, v.file)
	if err != nil {
		return err
	}
	show := v.showModel
	if isNebula(v.file) || v.scene != "" {
		show = v.showScene
	}
	box, err := show(id)
	if err != nil {
		return err
	}
	if v.model.IsZero() || !(box.Sphere().Radius > 0) {
		v.Spawn("/game/camera", camera.Framing(box.Sphere()))
	} else {
		v.stage(box)
	}
	if isNebula(v.file) { // whose lights were placed for no sky
		v.Render.SetClearColor(geom.RGB(0.2, 0.22, 0.26))
	}
	v.OnTick("view.keys", v.keys)
	v.OnDraw2D("view.caption", func(_ systems.Tick, canvas *render.Canvas) {
		// The shadow keeps it legible on bright ground.
		canvas.Text(v.caption, 13, canvas.Size().Y-27, 16, geom.RGBA(0, 0, 0, 0.7))
		canvas.Text(v.caption, 12, canvas.Size().Y-28, 16, geom.RGB(1, 1, 1))
	})
	return errors.Join(v.Input.Bind("next", "tab"), v.Input.Bind("quit", "escape"), v.Input.Bind("stats", "f3"), v.Input.Bind("debugView", "f4"))
}

func (v *viewer) showModel(id asset.ID) (box geom.Box, err error) {
	facts, err := model.Inspect(v.Assets, id, -1, 0)
	if err != nil {
		return box, err
	}
	// The scripts and components that extras name belong to a game.
	v.model = v.Spawn("/game/model", model.Model{Source: id, IgnoreExtras: true})
	if v.clips, err = v.Anim.Clips(v.model); err != nil {
		return box, err
	}
	return geom.Box{Min: geom.Vec3Of(facts.Min), Max: geom.Vec3Of(facts.Max)}, v.playFirst()
}

func (v *viewer) showScene(id asset.ID) (box geom.Box, err error) {
	if v.first != "" {
		return box, cli.Usagef("--clip is for a model, and %s is a scene", v.file)
	}
	load, bounds, at := v.Nebula.Load, v.Nebula.Bounds, "/usr/scene"
	if v.scene != "" {
		load, bounds, at, id = v.Levels.Instantiate, v.Levels.Bounds, level.CurrentPath, v.scene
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

func (v *viewer) playFirst() error {
	i := slices.IndexFunc(v.clips, func(c anim.Clip) bool { return c.Name == v.first })
	for index := range v.clips {
		if i < 0 && cmp.Or(v.first, "0") == fmt.Sprint(index) {
			i = index
		}
	}
	switch {
	case i >= 0:
		return v.play(i)
	case v.first != "":
		return v.Anim.Play(v.model, v.first, anim.Loop) // for its error, which lists the clips
	}
	return nil
}

func (v *viewer) play(i int) error {
	v.playing, v.caption = i, v.clips[i].Name
	if len(v.clips) > 1 {
		v.caption += fmt.Sprintf("   %d of %d   Tab: next", i+1, len(v.clips))
	}
	return v.Anim.Play(v.model, v.clips[i].Name, anim.Loop)
}

func (v *viewer) keys(systems.Tick) {
	if v.Input.Pressed("next") && len(v.clips) > 0 {
		v.Fail(v.play((v.playing + 1) % len(v.clips)))
	}
	if v.Input.Pressed("stats") {
		v.Render.ShowStats(!v.Render.ShowsStats())
	}
	if v.Input.Pressed("debugView") {
		v.Render.SetDebugView(v.Render.DebugView() + 1)
	}
	if v.Input.Pressed("quit") {
		v.Quit()
	}
}
