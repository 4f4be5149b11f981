package files_test

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/files"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/inside/filesx"
	"github.com/carina-engine/carina/particles"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
	"github.com/carina-engine/carina/systems"
)

// game draws to itself, and keeps textures as a GPU does. Each image file has a
// width of its own to tell it by.
type game struct {
	*app.App
	t         *testing.T
	files     files.Plugin
	particles particles.Plugin
	dir       string
	log       strings.Builder
	drawn     []int // the widths of the last frame's textures
	uploaded  map[*drawlist.Texture]bool
}

func newGame(t *testing.T) *game {
	g := &game{App: app.New(), t: t, dir: t.TempDir(), uploaded: map[*drawlist.Texture]bool{}}
	g.Log = app.NewLog(&g.log)
	t.Cleanup(func() { g.must(g.Close()) })
	g.must(errors.Join(g.Use(&scene.Plugin{}, &g.files, &render.Plugin{}, &g.particles), g.Assets.AssignDir("home", g.dir)))
	ecs.Resource[drawlist.Builder](g.World).Attach(g)
	return g
}

func (g *game) Name() string                  { return "a counter" }
func (g *game) Surface() drawlist.Surface     { return drawlist.Surface{Width: 9, Height: 9, Scale: 1} }
func (g *game) Picture() (*image.RGBA, error) { return nil, errors.ErrUnsupported }

func (g *game) Submit(l *drawlist.List) error {
	g.drawn = g.drawn[:0]
	draw := func(t *drawlist.Texture) {
		if t != nil {
			g.drawn, g.uploaded[t] = append(g.drawn, t.Width), true
		}
	}
	for _, call := range l.Opaque {
		draw(call.Material.Texture)
	}
	for _, spray := range l.Sprays {
		draw(spray.Texture)
	}
	for _, t := range l.FreeTextures {
		delete(g.uploaded, t)
	}
	return nil
}

func (g *game) must(err error) {
	g.t.Helper()
	if err != nil {
		g.t.Fatal(err)
	}
}

func (g *game) write(name string, data []byte) {
	name = filepath.Join(g.dir, name)
	g.must(errors.Join(os.MkdirAll(filepath.Dir(name), 0o700), os.WriteFile(name+"~", data, 0o600), os.Rename(name+"~", name)))
}

func (g *game) paint(name string, width int) {
	var file bytes.Buffer
	g.must(png.Encode(&file, image.NewGray(image.Rect(0, 0, width, 1))))
	g.write(name, file.Bytes())
}

// try gives a service a command as the console would.
func (g *game) try(service, line string) (string, error) {
	words := strings.Fields(line)
	e, _ := g.Registry.Lookup("/sys/servers/" + service)
	command, err := g.Registry.Command(e, words[0])
	g.must(err)
	var args []any
	for _, word := range words[1:] {
		args = append(args, registry.Word(word))
	}
	result, err := command.Run(e, e, args...)
	return fmt.Sprint(result), err
}

func (g *game) do(service, line string) string {
	g.t.Helper()
	result, err := g.try(service, line)
	g.must(err)
	return result
}

// shows runs a frame, which must leave no other texture on the GPU.
func (g *game) shows(widths ...int) {
	g.t.Helper()
	if g.must(g.RunFrames(1)); !slices.Equal(g.drawn, widths) || len(g.uploaded) != len(widths) {
		g.t.Fatalf("drew %v with %d textures on the GPU, want %v\n%s", g.drawn, len(g.uploaded), widths, &g.log)
	}
}

func TestShapesAndParticlesFollowTheirFiles(t *testing.T) {
	g := newGame(t)
	g.paint("textures/a.png", 1)
	g.paint("textures/b.png", 2)
	g.paint("winter/a.png", 5)
	g.paint("winter/b.png", 6)
	box := g.World.Spawn(render.Shape{Texture: "textures:a.png"})
	g.World.Spawn(render.Shape{Texture: "textures:b.png"})
	spray := g.World.Spawn(particles.Emitter{Texture: "textures:a.png", Lifetime: 60})
	g.must(g.particles.Burst(spray, 1))
	g.shows(1, 2, 1)

	g.paint("textures/a.png", 3)
	g.shows(1, 2, 1)
	g.do("resource", "reload")
	g.shows(3, 2, 3)
	if log := g.log.String(); !strings.Contains(log, "reloading ") || !strings.Contains(log, "a.png") {
		t.Errorf("the log has %q", log)
	}

	g.write("textures/a.png", []byte("half a picture"))
	g.do("resource", "reload")
	g.shows(3, 2, 3)
	if log := g.log.String(); strings.Count(log, "warning: ") != 1 || !strings.Contains(log, "keeping") || g.Err() != nil {
		t.Errorf("the log has %q, and the game's error is %v", log, g.Err())
	}

	g.do("file2", "setassign textures home:winter")
	g.shows(5, 6, 5)

	// Particles that outlive their emitter keep their texture.
	g.World.Destroy(box)
	g.World.Destroy(spray)
	g.do("resource", "unload")
	if got := g.do("resource", "getfiles"); got != "[home:winter/a.png home:winter/b.png]" {
		t.Errorf("the cache has %s", got)
	}
	g.do("particle", "clear")
	g.do("resource", "unload")
	g.shows(6)
	if got := g.do("resource", "getfiles"); got != "[home:winter/b.png]" {
		t.Errorf("the cache has %s", got)
	}
}

func TestAnUnloadedAssetComesBackWithItsSnapshot(t *testing.T) {
	g := newGame(t)
	g.paint("a.png", 4)
	box := g.World.Spawn(render.Shape{Texture: "a.png"})
	g.shows(4)
	var saved snapshot.Snapshot
	g.must(g.Snapshots.Take(&saved))
	g.World.Destroy(box)
	g.Assets.Unload()
	g.shows()
	g.must(g.Snapshots.Restore(&saved))
	g.shows(4)
}

func TestUnloadFindsIDsInAGamesOwnData(t *testing.T) {
	type node struct {
		id       asset.ID
		Children []node
	}
	type inventory struct {
		Label string
		Icons [2]asset.ID
		Tree  node
	}
	type theme struct{ Images map[string]asset.ID }
	g := newGame(t)
	for _, name := range strings.Fields("a b c d e") {
		g.paint(name+".png", 1)
	}
	g.must(g.Assets.Preload("home:").Wait())
	g.World.Spawn(inventory{Label: "d.png", Icons: [2]asset.ID{1: "a.png"}})
	g.World.Spawn(ecs.Local{}, inventory{Tree: node{Children: []node{{id: "home:b.png"}}}})
	ecs.Resource[theme](g.World).Images = map[string]asset.ID{"e.png": "c.png"}
	if n, want := g.Assets.Unload(), []asset.ID{"home:a.png", "home:b.png", "home:c.png"}; n != 2 || !slices.Equal(g.Assets.Loaded(), want) {
		t.Errorf("unloaded %d and left %q", n, g.Assets.Loaded())
	}
}

func TestAFixedRunSeesTheSameHoweverSlowTheLoads(t *testing.T) {
	for _, delay := range []time.Duration{0, 30 * time.Millisecond} {
		g := newGame(t)
		g.write("a.slow", nil)
		g.Assets.AddKind(func(asset.ID) error { time.Sleep(delay); return nil }, ".slow")
		var journal []string
		resource, _ := g.Registry.Lookup("/sys/servers/resource")
		_, err := g.Registry.Listen(resource, "loaded", func([]any) error { journal = append(journal, "loaded"); return nil })
		g.must(err)
		g.OnTick("game", func(t systems.Tick) {
			if t.Number == 2 {
				g.must(g.files.Preload(func(err error) { journal = append(journal, fmt.Sprint("done ", err)) }, "a.slow"))
			}
			journal = append(journal, g.do("resource", "getprogress"))
		})
		g.must(g.RunFrames(4))
		if got := strings.Join(journal, ", "); got != "1, 0, done <nil>, loaded, 1, 1" {
			t.Errorf("with a delay of %v: %s", delay, got)
		}
	}
}

func TestInteractiveFramesGoOnWhileFilesLoad(t *testing.T) {
	g, gate := newGame(t), make(chan error, 4)
	defer close(gate)
	filesx.SetInteractive(&g.files, true)
	g.Assets.AddKind(func(asset.ID) error { return <-gate }, ".slow")
	for _, name := range strings.Fields("a b c d") {
		g.write("maps/"+name+".slow", nil)
	}
	if _, err := g.try("resource", "preload maps: maps:e.slow"); err == nil || g.files.Loading() {
		t.Errorf("a missing file gave %v", err)
	}
	var failure error
	g.must(g.files.Preload(func(err error) { failure = err }, "maps:"))
	for i, outcome := range []error{nil, errors.New("damaged"), nil, nil} {
		if g.must(g.RunFrames(3)); g.files.Progress() != float64(i)/4 || !g.files.Loading() {
			t.Fatalf("the progress is %v after %d files", g.files.Progress(), i)
		}
		gate <- outcome
		for start := time.Now(); g.files.Progress() == float64(i)/4 && time.Since(start) < 30*time.Second; time.Sleep(time.Millisecond) {
			g.must(g.RunFrames(1))
		}
	}
	if g.files.Loading() || fmt.Sprint(failure) != "damaged" || g.Err() == nil {
		t.Errorf("the load ended with %v, and the game's error is %v", failure, g.Err())
	}
}

func TestSetAssignGivesAScriptNoNewFiles(t *testing.T) {
	g := newGame(t)
	g.write("art/a.txt", nil)
	g.do("file2", "setassign one art")
	g.do("file2", "setassign two: one:")
	before := fmt.Sprint(g.Assets.Assigns())
	for line, want := range map[string]string{
		"out " + filepath.Dir(g.dir): "absolute path", "out ..": "outside", "out one:../..": "outside", "out bin:..": "outside",
		"out temp:..": "outside", "home one:": "only the user", "user home:": "only the user", "one two:x": "back to itself",
		"one ONE:x": "back to itself", "out onee:": `did you mean "one"`, "x home:": "two letters",
	} {
		if _, err := g.try("file2", "setassign "+line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", line, err, want)
		}
	}
	if after := fmt.Sprint(g.Assets.Assigns()); after != before {
		t.Errorf("failed commands changed the assigns to %s", after)
	}
	for line, want := range map[string]string{
		"exists two:a.txt": "true", "exists two:b.txt": "false", "exists ..": "false", "list home:": "[art/]",
		"getassign one": "art/", "getassign two": "one:", "getassign nope": "", "manglepath nope:f.txt": "",
	} {
		if got := g.do("file2", line); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
	}
	if n := strings.Count(g.log.String(), `no assign "nope"`); n != 2 {
		t.Errorf("the log has %q", &g.log)
	}
}

func TestTempEndsWithTheApp(t *testing.T) {
	g := newGame(t)
	g.must(g.Assets.Write("temp:a/b", []byte("x")))
	name := g.do("file2", "manglepath temp:a/b")
	_, err := os.Stat(name)
	g.must(errors.Join(err, g.Close()))
	if _, err := os.Stat(filepath.Dir(filepath.Dir(name))); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("%s is left: %v", name, err)
	}
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	g := newGame(t)
	g.paint("a.png", 1)
	g.World.Spawn(render.Shape{Texture: "a.png"})
	g.do("resource", "preload a.png")
	g.must(g.RunFrames(3))
	if n := testing.AllocsPerRun(20, func() { _ = g.RunFrames(1) }); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func BenchmarkUnload(b *testing.B) {
	a := app.New()
	defer a.Close()
	if err := a.Use(&files.Plugin{}); err != nil {
		b.Fatal(err)
	}
	const n = 100_000
	ecs.NewSpawner1[render.Shape](a.World).Batch(n, render.Shape{Texture: "a.png"})
	for b.Loop() {
		a.Assets.Unload()
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N)/n, "ns/entity")
}
