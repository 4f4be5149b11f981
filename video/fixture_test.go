package video_test

import (
	"errors"
	"fmt"
	"image"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/audio"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/journal"
	"github.com/carina-engine/carina/internal/textures"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/replay"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/video"
	"github.com/carina-engine/carina/video/internal/testfilm"
)

const (
	films          = "../examples/video/films"
	film  asset.ID = "count.webm"
)

type game struct {
	*app.App
	t       *testing.T
	input   input.Plugin
	audio   audio.Plugin
	video   video.Plugin
	replay  replay.Plugin
	log     strings.Builder
	overlay []drawlist.Vertex2D
}

func needFFmpeg(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("it starts processes")
	}
	testfilm.Need(t)
	if runtime.GOOS != "windows" {
		probeOnce(t)
	}
}

// report is what ffprobe said of the film.
var report []byte

// probeOnce puts an ffprobe in PATH that remembers the real one's report of the
// film, since starting that program takes longer than most tests do.
func probeOnce(t *testing.T) {
	dir := t.TempDir()
	memory := filepath.Join(dir, "report")
	program, err := exec.LookPath("ffprobe")
	script := fmt.Sprintf(`#!/bin/sh
case "$*" in *films/%s*) [ -s %[2]q ] || %[3]q "$@" >%[2]q; exec cat %[2]q;; esac
exec %[3]q "$@"
`, film, memory, program)
	if err := errors.Join(err, os.WriteFile(memory, report, 0o600), os.WriteFile(filepath.Join(dir, "ffprobe"), []byte(script), 0o700)); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir+string(os.PathListSeparator)+os.Getenv("PATH"))
	t.Cleanup(func() { report, _ = os.ReadFile(memory) })
}

// newGame returns a headless game that runs as with --frames.
func newGame(t *testing.T) *game {
	t.Helper()
	g := &game{App: app.New(), t: t}
	g.Log = app.NewLog(&g.log)
	t.Cleanup(func() { g.must(g.Close()) })
	g.must(g.Use(&scene.Plugin{}, &g.input, &render.Plugin{}, &g.audio, &g.video, &g.replay))
	g.must(g.Assets.AssignDir("home", films))
	journal.Of(g.World).Exact = true
	return g
}

func (g *game) drawn() *game {
	ecs.Resource[drawlist.Builder](g.World).Attach(g)
	return g
}

func (g *game) inRealTime() *game {
	journal.Of(g.World).Exact = false
	return g
}

func (g *game) Name() string                  { return "a mock" }
func (g *game) Surface() drawlist.Surface     { return drawlist.Surface{Width: 160, Height: 160, Scale: 1} }
func (g *game) Picture() (*image.RGBA, error) { return nil, errors.ErrUnsupported }

func (g *game) Submit(l *drawlist.List) error {
	g.overlay = append(g.overlay[:0], l.Overlay...)
	return nil
}

func (g *game) must(err error) {
	g.t.Helper()
	if err != nil {
		g.t.Fatal(err)
	}
}

func (g *game) run(frames int) {
	g.t.Helper()
	g.must(g.RunFrames(frames))
}

// spawn also returns the ticks in which the film signals its end.
func (g *game) spawn(path string, v video.Video) (e ecs.Entity, ends *[]uint64) {
	g.t.Helper()
	e, err := g.Registry.Place(path, v)
	g.must(err)
	ends = new([]uint64)
	_, err = g.Registry.Listen(e, "finished", func([]any) error {
		*ends = append(*ends, g.Systems.Clock().Tick)
		return nil
	})
	g.must(err)
	return e, ends
}

// shown returns the number of the picture in a texture, or -1 if that is black.
func (g *game) shown(target string) int {
	img, err := textures.Load(g.Assets, asset.ID("video:"+target))
	g.must(err)
	return testfilm.Number(img.Repeat.Pixels)
}

func (g *game) hash() uint64 {
	hash, err := g.Snapshots.Hash()
	g.must(err)
	return hash
}

func filmBytes(t *testing.T) []byte {
	data, err := os.ReadFile(films + "/" + string(film))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// children lists the decoders that this one has started and not waited for, where there is a /proc.
func children() (pids string) {
	all, _ := filepath.Glob("/proc/[0-9]*/stat")
	for _, name := range all {
		stat, _ := os.ReadFile(name)
		if _, rest, _ := strings.Cut(string(stat), "(ffmpeg) "); strings.HasPrefix(rest[min(2, len(rest)):], fmt.Sprint(os.Getpid(), " ")) {
			pids += filepath.Base(filepath.Dir(name)) + " "
		}
	}
	return pids
}
