package outline

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/edittest"
	"github.com/carina-engine/carina/editor/internal/shell"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/registry"
)

const closed = "scene[sun house+ lamp+ (Shape)]"

func TestItShowsTheSceneAndThenWhatCodeMade(t *testing.T) {
	k := newKit(t)
	hash := k.Hash()
	k.shows(closed)
	k.ClickAt(k.row("house"))
	k.Press("Right")
	k.shows("scene[sun house[Door attic+] lamp+ (Shape)]")
	if k.Hash() != hash {
		t.Error("looking has changed the world")
	}
	k.Must(k.Change("Code", func() error {
		_, _ = k.Registry.Spawn("Light", nil)
		_, err := k.Registry.Create("Camera", "/game/eye", nil)
		return err
	}))
	k.shows("scene[sun house[Door attic+] lamp+ (Shape)] eye Unnamed objects+")
	for path, marks := range map[string]int{".": 0, "sun": 0, "lamp": 1, "house/Door": 1, "../eye": 0} {
		item := k.p.all.Item(k.p.all.rows[k.at(path)].id)
		if dim := item.Color != (geom.Color{}); len(item.Marks) != marks || item.Icon == "" || dim != (path == "../eye") {
			t.Errorf("%s has the item %+v", path, item)
		}
	}
	for chunk := range k.p.search.loose.Chunks() {
		k.Select(chunk.Entities()...)
	}
	k.shows("scene[sun house[Door attic+] lamp+ (Shape)] eye Unnamed objects[(Light)]")
}

func TestTheSelectionIsCores(t *testing.T) {
	k := newKit(t)
	k.ClickAt(k.row("sun"))
	k.selects("sun")
	k.Press("Shift+Down", "Shift+Down")
	k.selects("sun house lamp")
	at := k.row("house")
	k.Down("Ctrl")
	k.ClickAt(at)
	k.Up("Ctrl")
	k.selects("sun lamp")
	k.Select(k.at("house/attic/trapdoor"))
	k.shows("scene[sun house[Door attic[trapdoor]] lamp+ (Shape)]")
	k.selects("trapdoor")

	hidden, _ := k.Registry.Lookup("/sys/servers")
	k.Select(hidden)
	if k.Frames(3); len(k.Selection()) != 1 || k.p.all.Selected() != 0 {
		t.Errorf("selecting what has no row leaves %v selected", k.Selection())
	}
}

func TestRenamingInPlace(t *testing.T) {
	k := newKit(t)
	k.ClickAt(k.row("sun"))
	k.Press("F2")
	k.Type("moon\n")
	k.shows("scene[moon house+ lamp+ (Shape)]")
	k.Must(k.Editor.Run("Scene/Rename"))
	k.Type("house\n")
	k.shows("scene[moon house+ lamp+ (Shape)]")
	if !strings.Contains(k.Status().Text, "house") {
		t.Errorf("a name that is taken says %q", k.Status().Text)
	}
	k.undo()
	k.shows(closed)
}

func TestDraggingReparentsAndReordersAndUndoKeepsWhatIsOpen(t *testing.T) {
	k := newKit(t)
	k.Drag(k.row("sun"), k.row("house"))
	k.shows("scene[house[Door attic+ sun] lamp+ (Shape)]")
	k.selects("sun")
	k.Drag(k.row("lamp"), k.row("house").Sub(geom.V2(0, 8)))
	k.shows("scene[lamp+ house[Door attic+ sun] (Shape)]")
	k.Select(k.at("house"))
	k.Must(k.Editor.Run("Scene/Delete"))
	k.shows("scene[lamp+ (Shape)]")
	for range 3 {
		k.undo()
	}
	k.shows("scene[sun house[Door attic+] lamp+ (Shape)]")
}

func TestMovingUpAndDownTakesRunsAlong(t *testing.T) {
	k := newKit(t)
	k.Select(k.at("sun"), k.at("house"))
	for _, step := range [][2]string{
		{"Up", "sun house+ lamp+ (Shape)"}, {"Down", "lamp+ sun house+ (Shape)"}, {"Down", "lamp+ (Shape) sun house+"},
		{"Down", "lamp+ (Shape) sun house+"}, {"Up", "lamp+ sun house+ (Shape)"},
	} {
		k.Press("Alt+" + step[0])
		k.shows("scene[" + step[1] + "]")
		k.selects("sun house")
	}
}

func TestASearchKeepsAncestors(t *testing.T) {
	k := newKit(t)
	for text, want := range map[string]string{
		"DOOR": "scene[house[Door attic[trapdoor]]]", "door trap": "scene[house[attic[trapdoor]]]",
		"light": "scene[sun lamp[bulb]]", "t:script": "scene[house[Door]]", "t:door": "", "é": "",
	} {
		k.Click(k.p.box)
		k.Press("Ctrl+A")
		k.Type(text)
		k.shows(want)
	}
	k.Fill(k.p.box, "trap")
	k.selects("trapdoor")
	k.Must(k.Rename(k.at("sun"), "trap"))
	k.shows("scene[trap house[attic[trapdoor]]]")
	if got := k.p.summary.Text(); got != "2 found" {
		t.Errorf("the summary is %q", got)
	}
	k.Click(k.p.box)
	k.Press("Escape")
	k.shows("scene[trap house[Door attic[trapdoor]] lamp+ (Shape)]")
	k.selects("trapdoor")
}

func TestASearchCountsWhatItDoesNotList(t *testing.T) {
	e, p := start(t, edittest.Game{})
	grow(e, 2500, 1)
	e.Fill(p.box, "node")
	if got := p.summary.Text(); got != "The first 1999 of 2500" || p.found.Count() != mostFound {
		t.Errorf("it has %d rows, and says %q", p.found.Count(), got)
	}
}

func TestItFollowsTheRunningGame(t *testing.T) {
	k := newKit(t)
	k.SetMode(core.Playing)
	k.World.Destroy(k.at("sun"))
	_, err := k.Registry.Create("Node", "/game/scene/bullet", nil)
	k.Must(err)
	k.Frames(livePeriod)
	k.shows("scene[house+ lamp+ (Shape) bullet]")
	k.World.Destroy(k.Root())
	k.Frames(livePeriod)
	k.shows("")
	k.SetMode(core.Editing)
	k.shows(closed)
}

func TestTheContextMenuExpandsAndCollapses(t *testing.T) {
	k := newKit(t)
	k.RightClickAt(k.row("."))
	k.Click(k.WithText("Expand All"))
	k.shows("scene[sun house[Door attic[trapdoor]] lamp[bulb] (Shape)]")
	k.RightClickAt(k.row("."))
	k.Click(k.WithText("Collapse All"))
	k.shows(closed)
}

func TestAChildIsChosenFromTheClasses(t *testing.T) {
	k := newKit(t)
	k.Select(k.at("sun"))
	k.Press("Ctrl+Shift+A")
	k.Type("emitt\n")
	k.shows("scene[sun[emitter] house+ lamp+ (Shape)]")
	k.selects("emitter")
}

func TestNebulasClassesAreOfferedLast(t *testing.T) {
	k := newKit(t)
	k.Registry.AddClass(registry.Class{Name: "nemitnode", Base: "Node"})
	k.Registry.AddClass(registry.Class{Name: "NeonEmitter", Base: "Node"})
	k.Select(k.at("sun"))
	k.Press("Ctrl+Shift+A")
	k.Type("nemit\n") // the start of one name, and only scattered letters of the other
	k.shows("scene[sun[neonEmitter] house+ lamp+ (Shape)]")
}

func TestEveryClassThatIsOfferedCanBeMadeAndSaved(t *testing.T) {
	k := newKit(t)
	var offered []string
	for _, class := range k.Registry.Classes() {
		if creatable(k.Registry, class) {
			offered = append(offered, class.Name)
			if _, err := k.Create(class.Name, ecs.Entity{}); err != nil {
				t.Error(err)
			}
		}
	}
	_, err := k.SceneDocument().Text()
	k.Must(err)
	t.Log(offered)
	if !slices.Contains(offered, "Node") || !slices.Contains(offered, "RigidBody") || slices.Contains(offered, "Button") || slices.Contains(offered, "LevelServer") {
		t.Errorf("it offers %v", offered)
	}
}

func TestANewScriptIsWrittenAndAttached(t *testing.T) {
	k := newKit(t)
	k.Select(k.at("sun"))
	k.Must(k.Editor.Run("Scene/Attach Script"))
	k.Frames(1)
	k.Click(k.WithText("New Script"))
	k.Press("Enter")
	if got := scriptOf(k.Core, k.at("sun")); got != "scripts/sun.ts" || !strings.Contains(k.Read("scripts/sun.ts"), "class Sun extends") {
		t.Errorf("its script is %q", got)
	}
	for _, file := range []asset.ID{"my-door.js", "3d.ts", "behaviour.ts", "_.js"} {
		k.Write(string(file), string(template(file)))
		if props, err := k.Scripts.Props(file); err != nil || len(props) != 1 {
			t.Errorf("the template for %s has the props %v: %v", file, props, err)
		}
	}
}

func TestDroppedFilesArePlacedOrAttached(t *testing.T) {
	k := newKit(t)
	var file asset.ID
	source := gui.Add[gui.Button](k.Shell.Panel(shell.Right, "Files", ""), "file")
	k.Shell.OfferFiles(source.Widget, func() asset.ID { return file })
	for _, file = range []asset.ID{"notes.txt", "door.js", "lamp.scene.json"} {
		k.Drag(k.Middle(source), k.row("sun"))
	}
	k.shows("scene[sun[lamp+] house+ lamp+ (Shape)]")
	if got := scriptOf(k.Core, k.at("sun")); got != "door.js" {
		t.Errorf("its script is %q", got)
	}
}

func TestTheClipboardAndSavingAsAPrefab(t *testing.T) {
	k := newKit(t)
	k.ClickAt(k.row("sun"))
	k.Press("Ctrl+D", "Ctrl+X")
	k.Select(k.at("house/Door"))
	k.Press("Ctrl+V")
	k.RightClickAt(k.row("house"))
	k.Click(k.WithText("Copy Path"))
	k.Must(k.Editor.Run("Scene/Save as Prefab"))
	k.Frames(1)
	k.Type("home\n")
	k.shows("scene[sun house[Door attic+ sun2] lamp+ (Shape)]")
	if item := k.p.all.Item(k.p.all.Selected()); len(item.Marks) != 1 || k.Input.Clipboard() != "/game/scene/house" {
		t.Errorf("the item is %+v, and the clipboard has %q", item, k.Input.Clipboard())
	}
}

func TestAMarkOpensItsFile(t *testing.T) {
	k := newKit(t)
	r := k.p.all.WindowRect()
	k.ClickAt(geom.V2(r.X+r.Width-16, k.row("lamp").Y))
	k.shows("scene[bulb]")
}

func TestTheRowsFollowRandomEditsAndUndos(t *testing.T) {
	k := newKit(t)
	random, m := rand.New(rand.NewPCG(1, 2)), k.p.all
	var below func(e ecs.Entity) []ecs.Entity
	below = func(e ecs.Entity) []ecs.Entity {
		all := []ecs.Entity{e}
		for child := range k.World.Children(e) {
			all = append(all, below(child)...)
		}
		return all
	}
	var compare func(id gui.TreeID)
	compare = func(id gui.TreeID) {
		r, children := m.row(id), m.ChildrenOf(id)
		if want := slices.Collect(k.World.Children(r.e)); m.rows[r.e] != r || m.Item(id).Expanded && !slices.Equal(m.entities(children), want) {
			t.Fatalf("%s has the rows %v, want %v", k.Registry.Describe(r.e), m.entities(children), want)
		}
		for _, child := range children {
			compare(child)
		}
	}
	for step := range 400 {
		all := below(k.Root())
		pick := func() ecs.Entity { return all[random.IntN(len(all))] }
		switch choice := random.IntN(10); choice {
		case 0:
			k.undo()
		case 1:
			k.Select(pick(), pick())
		case 2:
			if r := m.rows[pick()]; r != nil {
				k.Must(m.Collapse(r.id))
			}
		default:
			k.Must(k.Change("Shuffle", func() error {
				for i := range 1 + random.IntN(6) {
					switch e, parent := pick(), []ecs.Entity{k.Root(), pick()}[random.IntN(2)]; {
					case !k.World.Alive(e) || !k.World.Alive(parent):
					case choice < 6 || e == k.Root():
						_, _ = k.Registry.Create("Node", fmt.Sprint(k.Registry.Path(parent), "/n", step, "-", i), nil) // or elsewhere, if that has no path
					case choice == 6:
						k.World.Destroy(e)
					default:
						_ = k.World.SetParent(e, k.Registry.Root()) // so that it comes last
						if k.World.SetParent(e, parent) != nil {
							_ = k.World.SetParent(e, k.Root()) // in place of a cycle
						}
					}
				}
				return nil
			}))
		}
		selection := k.Selection()
		k.Frames(2)
		if compare(m.rows[k.Root()].id); len(m.rows) != m.Count() || !slices.Equal(selection, k.Selection()) {
			t.Fatalf("step %d: %d rows for %d items; the selection went from %v to %v", step, len(m.rows), m.Count(), selection, k.Selection())
		}
	}
}

func TestAMoveKeepsTheOtherRows(t *testing.T) {
	e, p := start(t, edittest.Game{})
	nodes := grow(e, 100, 1)
	kept := p.all.rows[nodes[50]]
	for _, before := range []ecs.Entity{{}, nodes[3]} {
		e.Must(e.Move(nodes[:3], e.Root(), before))
		if e.Frames(1); p.all.rows[nodes[50]] != kept {
			t.Errorf("moving three before %v made the others anew", before)
		}
	}
}

func TestASteadyFrameAllocatesNothing(t *testing.T) {
	k := newKit(t)
	k.Select(k.at("lamp/bulb"))
	k.Frames(3)
	if n := testing.AllocsPerRun(20, k.p.update); n != 0 {
		t.Errorf("%v allocations", n)
	}
}
