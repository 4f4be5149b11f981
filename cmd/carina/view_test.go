//go:build cgo && linux

package main

import (
	"cmp"
	"fmt"
	"image/png"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/testenv"
	"github.com/carina-engine/carina/render"
)

// TestMain lets the test binary stand in for the command, for what is decided
// once a process.
func TestMain(m *testing.M) {
	if os.Getenv("CARINA_TEST_AS_COMMAND") != "" {
		main()
	}
	m.Run()
}

func screenshot(t *testing.T, args ...string) []byte {
	t.Helper()
	file := filepath.Join(t.TempDir(), "shot.png")
	if status, _, log := command(append(args, "--size", "320x240", "--screenshot", file)...); status != 0 {
		t.Fatalf("status %d: %s", status, log)
	}
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func TestViewDrawsTheTexturedAnimatedFox(t *testing.T) {
	fox := testenv.Shared(t, "gltf/khronos/Fox/glTF-Binary/Fox.glb")
	shot := string(screenshot(t, "view", fox, "--offscreen", "--frames", "30"))
	picture, err := png.Decode(strings.NewReader(shot))
	if err != nil {
		t.Fatal(err)
	}
	orange := 0
	for y := range 240 {
		for x := range 320 {
			if r, g, b, _ := picture.At(x, y).RGBA(); 4*r > 5*g && g > 2*b {
				orange++
			}
		}
	}
	if orange < 320*240/25 {
		t.Errorf("only %d pixels are orange", orange)
	}
	if shot == string(screenshot(t, "view", fox, "--offscreen", "--frames", "60")) {
		t.Error("the fox does not move")
	}
	testenv.NewDesktop(t)
	if shot != string(screenshot(t, "view", fox, "--frames", "30")) {
		t.Error("the window shows another picture")
	}
}

func TestRealInputWorksTheViewer(t *testing.T) {
	desktop := testenv.NewDesktop(t)
	v := &viewer{Game: carina.New(carina.Config{Width: 480, Height: 240}), file: hero}
	defer v.Close()
	v.OnOpen(v.open)
	frame := func() error { return v.RunFrames(1) }
	if err := frame(); err != nil {
		t.Fatal(err)
	}
	eye, _ := v.Render.ActiveCamera()
	start := *v.Cameras.Mayas.Read(eye)

	desktop.Do("mousemove 200 100 mousedown 1 mousemove 230 100 mousemove 260 100 mouseup 1")
	desktop.Await("the camera has orbited", frame, func() bool { return v.Cameras.Mayas.Read(eye).Yaw < start.Yaw-0.1 })
	shapes := ecs.NewMap[render.Shape](v.World)
	if shapes.Read(v.floor).Hidden {
		t.Error("the floor is hidden from above")
	}
	v.Cameras.Mayas.Get(eye).Pitch = -1
	desktop.Await("the floor is hidden from below", frame, func() bool { return shapes.Read(v.floor).Hidden })
	desktop.Do("key Tab")
	desktop.Await("the next clip plays", frame, func() bool { return v.Anim.Animators.Read(v.model).Clip == "Run" })
	yaw, track := v.Cameras.Mayas.Read(eye).Yaw, v.panel.track
	desktop.Do(fmt.Sprintf("key space mousemove 60 25 click 1 mousemove %.0f %.0f", track.x, track.y+9))
	desktop.Await("a click chooses the first clip", frame, func() bool { return v.playing == 0 && v.paused && !v.Input.Held("click") })
	desktop.Do(fmt.Sprintf("mousedown 1 mousemove %.0f 90", track.x+track.width/2))
	desktop.Await("a drag scrubs to the middle", frame, func() bool { return math.Abs(v.Anim.Animators.Read(v.model).Time-1.5) < 0.02 })
	if desktop.Do("mouseup 1"); v.Cameras.Mayas.Read(eye).Yaw != yaw {
		t.Error("scrubbing turns the camera")
	}
	desktop.Do("key Escape")
	desktop.Await("the viewer quits", frame, v.Quitting)
}

func TestTheViewerReplaysAnEffectThatEnds(t *testing.T) {
	file := filepath.Join(t.TempDir(), "pop.toml")
	if err := os.WriteFile(file, []byte("[[emitter]]\nlifetime = 0.1\nbursts = [{ count = 5 }]"), 0o600); err != nil {
		t.Fatal(err)
	}
	v := &viewer{Game: carina.New(carina.Config{Mode: carina.Headless}), file: file}
	defer v.Close()
	v.OnOpen(v.open)
	starts, live := 0, 0
	for range 50 {
		if err := v.RunFrames(1); err != nil {
			t.Fatal(err)
		}
		if live == 0 && v.Particles.Stats().Live == 5 {
			starts++
		}
		live = v.Particles.Stats().Live
	}
	if starts != 2 {
		t.Errorf("it started %d times, want 2", starts)
	}
}

func TestTheViewerListsAReloadedModelsClips(t *testing.T) {
	file := filepath.Join(t.TempDir(), "model.glb")
	v := &viewer{Game: carina.New(carina.Config{Mode: carina.Headless}), file: file}
	defer v.Close()
	v.first = "Run"
	v.OnOpen(v.open)
	for _, c := range [][2]string{{hero, "Run"}, {"../../examples/crowd/meshes/knight.glb", "Run"}, {filepath.Join(hero, "../creature.glb"), "Walk"}} {
		data, err := os.ReadFile(c[0])
		if err = cmp.Or(err, os.WriteFile(file, data, 0o600)); err != nil {
			t.Fatal(err)
		}
		v.Assets.Refresh()
		if err := v.RunFrames(3); err != nil || v.clips[v.playing].Name != c[1] || v.Anim.Animators.Read(v.model).Clip != c[1] {
			t.Fatalf("%s: clip %d of %v plays, with the error %v", c[0], v.playing, v.clips, err)
		}
	}
}

func TestUnusableGraphicsExitWith1(t *testing.T) {
	testenv.NewDesktop(t)
	for _, c := range []struct{ variable, flag, want string }{
		{"MESA_GL_VERSION_OVERRIDE=3.3", "--offscreen", "4.1"},
		{"MESA_GL_VERSION_OVERRIDE=3.3", "--seed=1", "4.1"},
		{"DISPLAY=", "--seed=1", "--offscreen"},
	} {
		process := exec.Command(os.Args[0], "view", hero, "--frames=1", c.flag)
		process.Env = append(os.Environ(), "CARINA_TEST_AS_COMMAND=1", c.variable)
		if out, _ := process.CombinedOutput(); process.ProcessState.ExitCode() != 1 || !strings.Contains(string(out), c.want) {
			t.Errorf("%s %s: status %d and %q, want 1 and %q", c.variable, c.flag, process.ProcessState.ExitCode(), out, c.want)
		}
	}
}

func TestTheViewersLayout(t *testing.T) {
	letters := func(s string) float32 { return float32(len([]rune(s))) }
	for width, want := range map[float32]string{9: "Walking_Ä", 8: "Walking…", 0: "…"} {
		if got := shorten("Walking_Ä", width, letters); got != want {
			t.Errorf("in %v: got %q, want %q", width, got, want)
		}
	}
	armed, apart := geom.Box{Min: geom.V3(-1, 0, -0.5), Max: geom.V3(1, 2, 2)}, geom.Box{Min: geom.V3(4, 0, 4), Max: geom.V3(6, 0, 6)}
	if a, b := footing(armed), footing(apart); a != (geom.Vec3{}) || b != geom.V3(5, 0, 5) {
		t.Errorf("the discs are at %v and %v", a, b)
	}
}
