// Package scripttest runs a game's tests in JavaScript and TypeScript. A [Runner]
// finds them and starts a game for each, in which a [Host] drives that test.
package scripttest

import (
	"cmp"
	"context"
	"embed"
	"errors"
	"fmt"
	"math"
	"net/url"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scriptjs"
)

//go:embed test.ts
var library embed.FS

const defaultTimeout = 60 // seconds of game time

// Test is what a file declares.
type Test struct {
	Name    string
	Flags   []string
	Timeout float64 `min:"0"`
	Skip    bool
}

// Request asks a game to run a file, and then one of its tests.
type Request struct {
	Dir    string // the game's folder, absolute
	File   string // within Dir, with slashes
	Test   string // empty to list them
	Draw   bool
	Update bool
}

// Answer is what came of a [Request].
type Answer struct {
	Tests        []Test
	Failure      string // empty if it passed
	NeedsPicture bool   // it must run again, drawn
	Ticks        int
	Updated      []string // the golden pictures that were written
}

// Host is the game's side of a request.
type Host struct {
	App     *app.App
	Input   *input.Plugin
	Render  *render.Plugin
	Scripts *scriptjs.Plugin
	// Home says that "home:" is the folder Dir, so that a test and the game
	// share the modules that both import.
	Home bool
	Request
	Answer

	player  Player
	starts  []registry.Callable
	poll    registry.Callable
	running bool
	inFrame bool
	done    bool
}

// Drive runs the file and the test on a game that has opened.
func (h *Host) Drive(ctx context.Context) error {
	h.player.Input = h.Input
	h.register(h.App.Registry)
	assign, err := "home", h.App.Assets.AssignFS("carina", library)
	if !h.Home && err == nil {
		assign, err = "tests", h.App.Assets.AssignDir("tests", h.Dir)
	}
	if err == nil {
		err = h.Scripts.Run(asset.ID(assign + ":" + h.File))
	}
	if err = cmp.Or(h.App.Err(), err); err != nil || h.Test == "" {
		return err
	}
	i := slices.IndexFunc(h.Tests, func(t Test) bool { return t.Name == h.Test })
	if i < 0 {
		return fmt.Errorf("%s did not declare this test again; its tests must be the same in every run", h.File)
	}
	h.running = true
	timeout := cmp.Or(h.Tests[i].Timeout, defaultTimeout)
	for err = registry.Notify(h.starts[i]); ; h.Ticks++ {
		switch err = cmp.Or(h.App.Err(), err); {
		case err != nil || h.done:
			return err
		case ctx.Err() != nil:
			return context.Cause(ctx)
		case h.App.Quitting() && h.Ticks > 0:
			return errors.New("the game quit while the test was waiting")
		case float64(h.Ticks) >= math.Round(timeout*float64(h.App.Systems.TickRate())):
			return fmt.Errorf("the test did not end within %v s of game time; its option timeout allows more", timeout)
		}
		h.inFrame = true
		err = h.App.RunFrames(1)
		if h.inFrame = false; err == nil && h.App.Err() == nil {
			err = registry.Notify(h.poll)
		}
	}
}

// register gives test.ts what it needs.
func (h *Host) register(r *registry.Registry) {
	for signature, fn := range map[string]any{
		"declare(test, start)":                h.declare,
		"onStep(poll)":                        func(poll registry.Callable) { h.poll = poll },
		"finish(message, stack)":              h.finish,
		"setControl(name, level)":             h.player.SetControl,
		"plug(pad, gamepad)":                  h.player.Plug,
		"unplug(pad)":                         h.player.Unplug,
		"pointAt(point)":                      h.player.PointAt,
		"moveMouse(by)":                       h.player.MoveMouse,
		"scroll(notches)":                     h.player.Scroll,
		"typeText(text)":                      h.player.Type,
		"hold(action, level, player)":         h.player.Hold,
		"releaseAll()":                        h.player.ReleaseAll,
		"find(path)":                          r.Find,
		"hash()":                              h.hash,
		"quitting()":                          h.App.Quitting,
		"inFrame()":                           func() bool { return h.inFrame },
		"screenshot(name, options)":           h.screenshot,
		"show(value)":                         values{r}.show,
		"difference(got, expected, distance)": values{r}.difference,
	} {
		r.Function("carinaTest."+signature, "A part of carina:test.", fn)
	}
}

func (h *Host) declare(t Test, start registry.Callable) error {
	switch {
	case h.running:
		return errors.New("a test cannot declare another")
	case t.Name == "":
		return errors.New("a test needs a name")
	case slices.ContainsFunc(h.Tests, func(other Test) bool { return other.Name == t.Name }):
		return fmt.Errorf("this file has two tests named %q", t.Name)
	}
	h.Tests, h.starts = append(h.Tests, t), append(h.starts, start)
	return nil
}

func (h *Host) hash() (string, error) {
	hash, err := h.App.Snapshots.Hash()
	return fmt.Sprintf("%016x", hash), err
}

func (h *Host) screenshot(name string, leeway Leeway) error {
	if !h.Draw {
		h.NeedsPicture, h.done = true, true
		return errors.New("there is no picture yet")
	}
	picture, err := h.Render.Picture()
	if err != nil {
		return err
	}
	written, err := CheckPicture(picture, filepath.Join(h.Dir, path.Dir(h.File)), name, leeway, h.Update)
	if written != "" {
		h.Updated = append(h.Updated, written)
	}
	return err
}

var stackFrame = regexp.MustCompile(`(?m)^\tat (?:.*? \()?(.+:\d+:\d+)\(\d+\)\)?$`)

func (h *Host) finish(message, stack string) {
	if h.done = true; message == "" {
		return
	}
	var places []string
	for _, frame := range stackFrame.FindAllStringSubmatch(stack, -1) {
		// A stack has the source map's name for a file, which is a URL.
		place := frame[1]
		if plain, err := url.PathUnescape(place); err == nil {
			place = plain
		}
		if !strings.HasPrefix(place, "carina:") {
			places = slices.Compact(append(places, place))
		}
	}
	if len(places) == 0 {
		places = []string{filepath.Join(h.Dir, h.File)}
	}
	h.Failure = strings.Join(append([]string{places[0] + ": " + message}, places[1:]...), "\n\tcalled from ")
}
