//go:build linux && cgo

package editor

import (
	"encoding/json"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/internal/testenv"
)

const (
	yardObjects = `
	{"name": "floor", "class": "Shape", "Shape": {"size": [10, 1, 10]}, "Transform": {"position": [0, -0.5, 0]}},
	{"name": "eye", "class": "Camera", "Transform": {"position": [0, 1, 8]}}`
	hudLayout = `<GUILayout version="4">
  <!-- the only button -->
  <Window type="DefaultWindow" name="hud">
    <Window type="Button" name="go">
      <Property name="Area" value="{{0.5, -20}, {0.5, -20}, {0.5, 100}, {0.5, 20}}"/>
      <Property name="Text" value="Go"/>
    </Window>
  </Window>
</GUILayout>
`
)

// longAgo is the time of the game's files before the editor has seen them.
var longAgo = time.Date(2020, 1, 2, 3, 4, 5, 0, time.UTC)

func writeYard(t *testing.T) (dir string, files map[string]string) {
	rock, err := os.ReadFile("../examples/editor/meshes/rock.glb")
	must(t, err)
	dir, files = t.TempDir(), map[string]string{
		"game.toml":       "id = \"yard\"\nentry = \"main.js\"\n",
		"main.js":         "import { gui, scenes } from \"carina\";\r\ngui.load(\"hud.layout\");\r\nscenes.switch(\"yard.scene.json\");",
		"yard.scene.json": `{"version": 1, "children": [` + yardObjects + `]}`,
		"hud.layout":      hudLayout,
		"rock.glb":        string(rock),
		"turn.js": `import { Behaviour } from "carina";
export default class extends Behaviour {
  props = { spin: 0 };
  tick(dt) { this.node.rotate([0, 1, 0], this.props.spin * dt); }
}`,
	}
	for name, text := range files {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o644))
		must(t, os.Chtimes(filepath.Join(dir, name), longAgo, longAgo))
	}
	return dir, files
}

// written returns the files that are new, or have other bytes or another time than they were given.
func written(t *testing.T, dir string, given map[string]string) map[string]string {
	files := map[string]string{}
	for name := range given {
		files[name] = "(gone)"
	}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, e fs.DirEntry, err error) error {
		if err != nil || e.IsDir() {
			return err
		}
		info, err := e.Info()
		must(t, err)
		data, err := os.ReadFile(filepath.Join(dir, name))
		if files[name] = string(data); files[name] == given[name] && info.ModTime().Equal(longAgo) {
			delete(files, name)
		}
		return err
	}))
	return files
}

func TestAGameIsEditedPlayedSavedAndReopenedInAWindow(t *testing.T) {
	if testing.Short() {
		t.Skip("opens a window")
	}
	desktop := testenv.NewDesktop(t)
	t.Setenv("CARINA_USER", t.TempDir())
	dir, given := writeYard(t)
	p := sitDown(t, desktop, dir)

	p.placeTheRock()
	p.editTheLayout()
	p.playAndStop()
	if files := written(t, dir, given); len(files) != 1 {
		t.Errorf("before the scene is saved, these are written: %q", files)
	}
	p.press("ctrl+s")
	p.await("the scene is saved", func() bool { return !p.core.HasUnsaved(p.core.SceneDocument()) })
	rock := *p.game.Scene.Transforms.Read(p.object("rock"))
	view := p.pixel(rock.Position)
	p.quit()

	files := written(t, dir, given)
	if names := slices.Sorted(maps.Keys(files)); !slices.Equal(names, []string{"hud.layout", "yard.scene.json"}) {
		t.Errorf("these are written: %q", names)
	}
	if want := strings.NewReplacer("{{0.5, -20}", "{{0.5, -12}", "100}", "108}", `"Go"`, `"Begin"`).Replace(hudLayout); files["hud.layout"] != want {
		t.Errorf("the layout is\n%s\nwant\n%s", files["hud.layout"], want)
	}
	var got, want any
	must(t, json.Unmarshal([]byte(files["yard.scene.json"]), &got))
	must(t, json.Unmarshal([]byte(`{"version": 1, "class": "Node", "children": [`+yardObjects+`, {
		"name": "rock", "class": "Model", "Model": {"source": "rock.glb"}, "Transform": {"position": [-2, 0, 1], "scale": [2, 1, 1]},
		"Script": {"source": "turn.js", "props": {"spin": 3}}
	}]}`), &want))
	if !reflect.DeepEqual(got, want) {
		t.Errorf("the scene is\n%s\nwant %v", files["yard.scene.json"], want)
	}

	for name := range files {
		given[name] = files[name]
		must(t, os.Chtimes(filepath.Join(dir, name), longAgo, longAgo))
	}
	p = sitDown(t, desktop, dir)
	if again := *p.game.Scene.Transforms.Read(p.object("rock")); again != rock || p.pixel(rock.Position) != view {
		t.Errorf("the rock was %v at the pixel %v, and is %v at %v", rock, view, again, p.pixel(rock.Position))
	}
	p.await("a click selects the rock, once it has loaded", func() bool {
		p.clickAt(p.pixel(rock.Position.Add(geom.V3(0, 0.2, 0))))
		return p.core.Selected(p.object("rock"))
	})
	if spin, button := p.widget(spinField).Text(), p.button().Text(); spin != "3" || button != "Begin" {
		t.Errorf("the spin is %q, and the button says %q", spin, button)
	}
	text, err := p.core.SceneDocument().Text()
	if must(t, err); string(text) != given["yard.scene.json"] || len(p.core.Problems()) > 0 {
		t.Errorf("with the problems %v, the scene is\n%s", p.core.Problems(), text)
	}
	p.press("ctrl+s")
	p.quit()
	if files := written(t, dir, given); len(files) > 0 {
		t.Errorf("saving without a change has written %q", files)
	}
}

const spinField = "Script/body/props/body/spin/head/cell/value"

// button returns the game's own.
func (p *person) button() gui.Widget {
	p.t.Helper()
	w, err := gui.Find[gui.Widget](p.game.GUI.Root(), "hud/go")
	must(p.t, err)
	return w
}

func (p *person) placeTheRock() {
	dropped, moved := geom.V3(1, 0, 1), geom.V3(-2, 0, 1)
	p.object("floor")
	p.clickAt(p.pixel(geom.Vec3{}))
	p.press("y") // snaps to half metres, which is far more than a pixel
	p.fill("Assets/tools/search", "rock")
	p.drag(p.selectedRow("Assets/files"), p.pixel(dropped))
	rock := p.object("rock")
	place := func() geom.Vec3 { return p.game.Scene.Transforms.Read(rock).Position }
	if place() != dropped {
		p.t.Fatalf("the rock is dropped at %v", place())
	}

	// An arrow is 100 pixels long, less its foreshortening.
	grip := dropped
	for p.pixel(grip).Distance(p.pixel(dropped)) < 65 {
		grip.X += 0.01
	}
	aside := geom.V3(0, 0.2, 0) // the arrow ignores it
	if p.drag(p.pixel(grip), p.pixel(grip.Add(moved.Sub(dropped)).Add(aside))); place() != moved {
		p.t.Fatalf("the rock is moved to %v", place())
	}

	p.fill("scale/body/lanes/x", "2")
	p.click("Scene Tree/tools/script")
	p.click("Choose a File")
	p.desktop.Do("type --delay 0 turn")
	p.press("Return")
	p.fill(spinField, "1+2")
}

func (p *person) editTheLayout() {
	p.fill("Assets/tools/search", "hud")
	p.press("Return")
	p.click("Interface/canvas") // the button is at its middle
	p.press("shift+Right")
	p.fill("body/Text/head/cell/value", "Begin")
	p.press("ctrl+s")
	p.await("the game has the saved layout", func() bool { return p.button().Text() == "Begin" })
	p.click("workspaces/SceneTab")
}

func (p *person) playAndStop() {
	g, t, rock := p.game, p.t, p.object("rock")
	hash, before := p.hash(), *g.Scene.Transforms.Read(rock)
	if g.GUI.WidgetAt(p.button().WindowRect().Center()) == p.button() {
		t.Error("the game's button lies over the editor")
	}

	p.click("top/tools/play")
	p.await("the game plays", func() bool { return p.core.Mode() == core.Playing })
	p.await("the script turns the rock", func() bool { return g.Scene.Transforms.Read(p.object("rock")).Rotation.Y != 0 })
	early := p.colorsAround(before.Position.Add(geom.V3(0, 0.5, 0)))
	if b := p.button(); g.GUI.WidgetAt(b.WindowRect().Center()) != b || b.Text() != "Begin" {
		t.Errorf("the game's button says %q, and does not show at %v", b.Text(), b.WindowRect())
	}
	p.await("the rock looks different", func() bool {
		return !slices.Equal(early, p.colorsAround(before.Position.Add(geom.V3(0, 0.5, 0))))
	})

	p.press("F8")
	p.await("the game stops", func() bool { return p.core.Mode() == core.Editing })
	if after := g.Scene.Transforms.Read(rock); after == nil || *after != before || p.hash() != hash || !p.core.Selected(rock) {
		t.Errorf("the rock was %v and is %v; the hash was %x and is %x; %v is selected", before, after, hash, p.hash(), p.Selection())
	}
}
