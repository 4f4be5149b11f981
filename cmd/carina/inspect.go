package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/internal/cli"
	"github.com/carina-engine/carina/internal/suggest"
	"github.com/carina-engine/carina/level"
	"github.com/carina-engine/carina/model"
)

func inspectCommand() *cobra.Command {
	c := &cobra.Command{
		Use:   "inspect FILE",
		Short: "Print the facts of a model, a scene, a layout, a sound, a save or a replay",
		Long: `Print the triangles, animations and extent of a glTF, GLB, OBJ, n3d2 or nvx2 model,
as the engine loads and poses it, or the objects of a scene (.scene.json or .n2),
or the rectangles of the windows of a .layout or a dialog's .xml,
or the length and level of a WAV, Ogg Vorbis, MP3 or FLAC sound,
or the header of a .save or a .replay.
This needs no display and no OpenGL.`,
		Example: "  carina inspect fox.glb\n  carina inspect fox.glb --json --clip 2 --time 0.5\n  carina inspect export/gfxlib/torus.n2\n" +
			"  carina inspect layouts/Demo8.layout --load TaharezLook.scheme --size 800x600",
	}
	var assigns cli.Pairs
	f := c.Flags()
	f.SortFlags = false
	asJSON := f.Bool("json", false, "print JSON")
	clip := f.String("clip", "", "pose the model with the animation at `INDEX`, from 0, or with that name")
	seconds := f.Float64("time", 0, "pose it `SECONDS` into that animation")
	size := cli.Size{Width: 1280, Height: 720}
	f.Var(&size, "size", "lay a layout out on a display of `WxH` pixels")
	var skin skinFlags
	f.AddGoFlagSet(skin.define(flag.NewFlagSet("", flag.ContinueOnError)))
	cli.AddAssignFlag(f, &assigns)
	c.RunE = func(c *cobra.Command, args []string) error {
		switch {
		case len(args) != 1:
			return hintMissing(c, "one file")
		case !(*seconds >= 0) || math.IsInf(*seconds, 0):
			return cli.Usagef("--time must be zero or more")
		case f.Changed("time") && !f.Changed("clip"):
			return cli.Usagef("--time needs --clip INDEX")
		case (isNebula(args[0]) || level.IsScene(args[0])) && f.Changed("clip"):
			return cli.Usagef("--clip is for a model, and %s is a scene", args[0])
		case (hasHeader(args[0]) || isSound(args[0]) || isLayout(args[0])) && f.Changed("clip"):
			return cli.Usagef("--clip is for a model, and %s is none", args[0])
		case isLayout(args[0]):
			return inspectLayout(c, args[0], &skin, size, assigns, *asJSON)
		case slices.ContainsFunc([]string{"size", "load", "font", "dialect"}, f.Changed):
			return cli.Usagef("--size, --load, --font and --dialect are for a layout, and %s is none", args[0])
		case hasHeader(args[0]):
			return inspectHeader(c.OutOrStdout(), args[0], *asJSON)
		case level.IsScene(args[0]):
			return inspectLevel(c, args[0], assigns, *asJSON)
		case isNebula(args[0]):
			return inspectScene(c, args[0], assigns, *asJSON)
		}
		assets := asset.New()
		assets.OnWarning(func(text string) { fmt.Fprintln(c.ErrOrStderr(), "warning:", text) })
		id, err := locate(assets, args[0], assigns)
		if err != nil {
			return err
		} else if isSound(args[0]) {
			return inspectSound(c.OutOrStdout(), assets, id, *asJSON)
		}
		facts, err := model.Inspect(assets, id, -1, 0)
		if err == nil && f.Changed("clip") {
			var index int
			if index, err = clipIndex(facts, *clip); err == nil {
				facts, err = model.Inspect(assets, id, index, *seconds)
			}
		}
		if err != nil {
			return err
		}
		if *asJSON {
			return json.NewEncoder(c.OutOrStdout()).Encode(facts)
		}
		for _, warning := range facts.Warnings {
			fmt.Fprintln(c.ErrOrStderr(), "warning:", warning)
		}
		return printFacts(c.OutOrStdout(), facts)
	}
	return c
}

func clipIndex(facts model.Info, clip string) (int, error) {
	if i, err := strconv.Atoi(clip); err == nil && i >= 0 {
		return i, nil
	}
	var names []string
	for i, animation := range facts.Animations {
		if names = append(names, animation.Name); animation.Name == clip {
			return i, nil
		}
	}
	return 0, cli.Usagef("--clip: no animation has the index or name %q%s", clip, suggest.Hint(clip, names))
}

func printFacts(w io.Writer, facts model.Info) error {
	text := fmt.Sprintf("triangles   %d\nmin         %s\nmax         %s\nanimations  %d\n",
		facts.Triangles, formatPoint(facts.Min), formatPoint(facts.Max), len(facts.Animations))
	for i, clip := range facts.Animations {
		text += fmt.Sprintf("  %3d  %7.3f s  %s\n", i, clip.Duration, strconv.Quote(clip.Name))
	}
	_, err := io.WriteString(w, text)
	return err
}

func formatPoint(p [3]float32) string { return fmt.Sprintf("%.6g %.6g %.6g", p[0], p[1], p[2]) }
