package inspector

import (
	"errors"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/edittest"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
)

func TestATypedValueIsOneStep(t *testing.T) {
	k := newKit(t, "ann")
	for _, c := range []struct {
		member, typed string
		want          any
		shown         string
	}{
		{"speed", "(1+2) / 4", 0.75, "0.75"},
		{"cone", "90", float64(float32(math.Pi / 2)), "90°"},
		{"reach", "inf", math.Inf(1), "Infinity"},
		{"gold", "1e12", 1e12, "1000000000000"},
		{"teams", "0xF0", 240.0, "240"},
		{"motto", " Halt [b]", " Halt [b]", " Halt [b]"},
		{"cloak", "f00", geom.RGB(1, 0, 0), "#ff0000"},
		{"boss", "bob", k.at("bob"), "bob"},
		{"boss", "", nil, ""},
	} {
		k.oneStep(func() { k.Fill(k.box("Guard."+c.member), c.typed) })
		k.has("ann", c.member, c.want)
		k.reads(k.box("Guard."+c.member), c.shown)
	}
}

func TestTypingCountsWhenTheFocusLeavesAndNotAtEscape(t *testing.T) {
	k := newKit(t, "ann")
	k.Click(k.lane("Transform.position", "x"))
	k.Type("7\t8\t9")
	k.Press("Escape")
	k.has("ann", "position", geom.V3(7, 8, 3))
	k.reads(k.lane("Transform.position", "z"), "3")
	k.Click(k.box("Guard.speed"))
	k.Type("9")
	k.choose("bob")
	k.has("ann", "speed", 9.0)
	k.has("bob", "speed", 5.0)
}

func TestPassingThroughAFieldKeepsItsHiddenDigits(t *testing.T) {
	k := newKit(t, "ann")
	k.Fill(k.box("Guard.courage"), "1/3")
	k.Click(k.box("Guard.courage"))
	k.Press("Enter")
	k.has("ann", "courage", 1.0/3)
}

func TestADragIsOneStepWithinTheLimits(t *testing.T) {
	k := newKit(t, "ann")
	k.oneStep(func() { k.dragBy(k.box("Guard.speed"), 50, 0) })
	k.has("ann", "speed", 2.5)
	k.Down("Shift")
	k.dragBy(k.lane("Transform.position", "x"), 20, 0)
	k.Up("Shift")
	k.has("ann", "position", geom.V3(1.02, 2, 3))
	k.dragBy(k.box("Guard.speed"), -900, 0)
	k.has("ann", "speed", 0.0)
	k.dragBy(k.box("Guard.lives"), -35, 0)
	k.has("ann", "lives", -4.0)
	k.dragBy(k.box("Guard.lives"), -1100, 0)
	k.has("ann", "lives", -128.0)
	k.oneStep(func() { k.Click(k.part("Guard.courage", "head/cell/slider")) })
	k.has("ann", "courage", 0.5)
	k.oneStep(func() { k.dragBy(k.part("Guard.courage", "head/cell/slider"), 300, 0) })
	k.has("ann", "courage", 1.0)

	hash, from := k.Hash(), k.Middle(k.box("Guard.cone"))
	k.MoveTo(from)
	k.Down("mouse:left")
	k.MoveTo(from.Add(geom.V2(30, 0)))
	k.reads(k.box("Guard.cone"), "30°")
	k.Press("Escape")
	k.Up("mouse:left")
	if k.reads(k.box("Guard.cone"), "0°"); k.Hash() != hash {
		t.Error("Escape did not take the drag back")
	}
}

func TestARefusedValueIsExplainedBelowItsField(t *testing.T) {
	k := newKit(t, "ann")
	hash := k.Hash()
	for _, c := range [][4]string{
		{"speed", "-1", "-1 is below the least value, 0", "2"}, {"speed", "fast", `"fast" is not a number`, "2"},
		{"speed", "1/0", "expected a finite number", "2"}, {"lives", "1.5", "expected a whole number", "0"}, {"lives", "200", "200 does not fit", "0"},
		{"cloak", "red", `"red" is not a colour`, "#ffffff"}, {"boss", "/sys", "/sys is local", ""}, {"boss", "bop", "", ""},
	} {
		k.Fill(k.box("Guard."+c[0]), c[1])
		if got := k.part("Guard."+c[0], "error").Text(); !strings.HasPrefix(got, c[2]) || k.Hash() != hash {
			t.Errorf("%s for %s says %q", c[1], c[0], got)
		}
		k.reads(k.box("Guard."+c[0]), c[3])
	}
	if k.Fill(k.box("Guard.speed"), "1"); k.find("Guard.speed", "error").Alive() {
		t.Error("the error outlasts a good value")
	}
}

func TestRotationsAreDegreesThatStayAsTheyWereTyped(t *testing.T) {
	k := newKit(t, "ann")
	k.Fill(k.lane("Transform.rotation", "x"), "120")
	k.Fill(k.lane("Transform.rotation", "y"), "270")
	for lane, want := range map[string]string{"x": "120°", "y": "270°", "z": "0°"} {
		k.reads(k.lane("Transform.rotation", lane), want)
	}
	// Pitched by 120 degrees, +Z points down and back, and the yaw turns that to +X.
	if got := as[geom.Vec3](k.value("ann", "forward")); got.Distance(geom.V3(0.5, -0.8660254, 0)) > 1e-5 {
		t.Errorf("it faces %v", got)
	}
}

func TestThePickerAndTheSquaresOfBits(t *testing.T) {
	k := newKit(t, "ann")
	k.Click(k.part("Guard.cloak", "head/cell/swatch"))
	k.oneStep(func() { k.dragBy(k.part("Guard.cloak", "body/shades"), 300, -100) })
	k.has("ann", "cloak", geom.RGB(1, 0, 0))
	k.dragBy(k.part("Guard.cloak", "body/shades"), 300, 100)
	k.Click(k.part("Guard.cloak", "body/hues"))
	k.Click(k.part("Guard.cloak", "body/opacities"))
	k.dragBy(k.part("Guard.cloak", "body/shades"), 300, -100)
	k.reads(k.box("Guard.cloak"), "#00ffff80")

	k.oneStep(func() {
		k.Drag(k.Middle(k.part("Guard.teams", "body/value/16")), k.Middle(k.part("Guard.teams", "body/value/19")))
	})
	k.Click(k.part("Guard.teams", "body/value/17"))
	k.has("ann", "teams", float64(0b1101<<16))
}

func TestListsAndStructs(t *testing.T) {
	k := newKit(t, "ann")
	waits := func(want ...float64) {
		t.Helper()
		var got []float64
		for _, stop := range items(k.value("ann", "route")) {
			got = append(got, as[float64](fields(stop)["wait"]))
		}
		if !slices.Equal(got, want) {
			t.Errorf("the waits are %v, want %v", got, want)
		}
	}
	k.oneStep(func() { k.Click(k.part("Guard.route", "head/cell/add")) })
	k.Fill(k.part("Guard.route", "body/count/value"), "3")
	k.Click(k.part("Guard.route.2", "head/cell/fold"))
	k.oneStep(func() { k.Fill(k.box("Guard.route.2.wait"), "4") })
	waits(0.5, 0.5, 4)
	k.Click(k.part("Guard.route.2", "head/up"))
	waits(0.5, 4, 0.5)
	k.oneStep(func() { k.Click(k.part("Guard.route.0", "head/delete")) })
	waits(4, 0.5)

	k.Click(k.part("Guard.friends", "head/cell/add"))
	k.Fill(k.part("Guard.friends", "body/count/value"), "45")
	k.Click(k.part("Guard.friends", "body/count/pages/left"))
	k.Click(k.part("Guard.friends.39", "head/cell/link"))
	k.Type("bob\n")
	if got := items(k.value("ann", "friends")); len(got) != 45 || got[39] != k.at("bob") || k.find("Guard.friends.19", "head").Alive() {
		t.Errorf("the friends are %v", got)
	}

	k.Click(k.part("Guard.dice", "head/cell/fold"))
	if k.Fill(k.box("Guard.dice.1"), "6"); k.find("Guard.dice", "head/cell/add").Alive() {
		t.Error("an array can be added to")
	}
	k.has("ann", "dice", []any{0.0, 6.0})
}

func TestFreeValuesAreAddedByKindAndName(t *testing.T) {
	k := newKit(t, "ann")
	for _, typed := range [][2]string{{"vector 3", "seen"}, {"list", "a/b"}} {
		k.Click(k.part("Guard.memory", "head/cell/add"))
		k.Type(typed[0] + "\n")
		k.Type(typed[1] + "\n")
	}
	k.Fill(k.lane("Guard.memory.seen", "y"), "2")
	k.Click(k.part("Guard.memory.a_b", "head/cell/add"))
	k.Type("text\n")
	k.Fill(k.box("Guard.memory.a_b.0"), "one")
	k.has("ann", "memory", map[string]any{"seen": geom.V3(0, 2, 0), "a/b": []any{"one"}})
	k.Click(k.part("Guard.memory.a_b", "head/delete"))
	k.has("ann", "memory", map[string]any{"seen": geom.V3(0, 2, 0)})
}

func TestABehavioursPropsAreStoredOnlyWhereTheyDiffer(t *testing.T) {
	k := newKit(t, "mine")
	var names []string
	for _, w := range k.part("Script.props", "body").Children() {
		names = append(names, w.Name())
	}
	if got := strings.Join(names, " "); got != "fuse armed owner flash delays blast" {
		t.Errorf("the props are %s", got)
	}
	k.oneStep(func() { k.Fill(k.box("Script.props.fuse"), "5") })
	k.Fill(k.box("Script.props.owner"), "ann")
	k.Click(k.part("Script.props.delays", "head/cell/add"))
	k.Click(k.part("Script.props.blast", "head/cell/fold"))
	k.Fill(k.box("Script.props.blast.radius"), "4")
	k.Click(k.part("Script.props.fuse", "head/title/revert"))
	k.has("mine", "props", map[string]any{"owner": k.at("ann"), "delays": []any{1.0, 1.0}, "blast": map[string]any{"radius": 4.0}})
	k.Click(k.part("Script.props", "head/title/revert"))
	k.has("mine", "props", map[string]any{})
}

func TestTheResetMarkShowsWhileAValueIsNotTheDefault(t *testing.T) {
	k := newKit(t, "bob")
	if k.find("Guard.courage", "head/title/revert").Alive() {
		t.Error("a default has the mark")
	}
	k.oneStep(func() { k.Click(k.part("Guard.speed", "head/title/revert")) })
	if k.has("bob", "speed", 2.0); k.part("Guard.speed", "head/title/revert").Visible() {
		t.Error("the mark stays")
	}
}

func TestAnObjectOfAPrefabResetsToThePrefabsValues(t *testing.T) {
	k := newKit(t, "post/cat")
	for _, line := range []string{"Guard.cloak", "Guard.boss", "Script.source", "Script.props.flash"} {
		if k.find(line, "head/title/revert").Alive() {
			t.Errorf("%s is inherited, and has the mark", line)
		}
	}
	k.Click(k.part("Guard.speed", "head/title/revert"))
	k.Click(k.part("Script.props.fuse", "head/title/revert"))
	k.has("post/cat", "speed", 7.0)
	k.reads(k.box("Script.props.fuse"), "8")
	if k.choose("."); k.find("Scene", "head").Alive() {
		t.Error("the root's own file can be changed")
	}
}

func TestSeveralObjectsKeepWhatTheyDifferIn(t *testing.T) {
	k := newKit(t, "bob", "ann")
	if k.find("Light", "head").Alive() {
		t.Error("it shows a component that only one has")
	}
	k.reads(k.lane("Transform.position", "x"), "1")
	k.reads(k.lane("Transform.position", "y"), "")
	k.oneStep(func() { k.Fill(k.lane("Transform.position", "y"), "0") })
	k.oneStep(func() { k.dragBy(k.lane("Transform.position", "z"), -100, 0) })
	k.has("ann", "position", geom.V3(1, 0, 0))
	k.has("bob", "position", geom.V3(1, 0, 3))
}

func TestComponentsAreAddedAndRemovedAndMethodsCalled(t *testing.T) {
	k := newKit(t, "ann")
	k.oneStep(func() {
		k.Must(k.Run("Scene/Add Component"))
		k.Frames(1)
		k.Type("drift\n")
	})
	k.reads(k.box("Drift.speed"), "1")
	k.oneStep(func() { k.Click(k.part("Drift", "head/close")) })
	k.Click(k.part("Guard.More", "head/fold"))
	k.oneStep(func() { k.Click(k.part("Guard.More", "body/slay")) })
	k.reads(k.box("Guard.More.kills"), "1")
	if k.find("Drift", "head").Alive() || k.find("Guard.More", "body/pay").Alive() || k.box("Guard.More.kills").Enabled() {
		t.Error("it offers a removed component, a method that takes arguments, or to change what is read-only")
	}
}

func TestAComponentThatNeedsAFileAsksForIt(t *testing.T) {
	k := newKit(t, "ann")
	k.Must(k.Run("Scene/Add Component"))
	k.Frames(1)
	k.Type("script\n")
	k.oneStep(func() { k.Type("mine.js\n") })
	k.has("ann", "source", "mine.js")
}

func TestAVectorsNumbersCanChangeTogether(t *testing.T) {
	k := newKit(t, "ann")
	k.oneStep(func() { k.Fill(k.lane("Transform.scale", "y"), "[1, 4/2, 3]") })
	k.Click(k.part("Transform.scale", "head/cell/link"))
	k.Fill(k.lane("Transform.scale", "y"), "1")
	k.has("ann", "scale", geom.V3(0.5, 1, 1.5))
	k.Must(k.AddComponent(k.Selection(), "Collider"))
	k.Frames(1)
	k.Fill(k.lane("Collider.size", "x"), "2")
	k.has("ann", "size", geom.V3(2, 2, 2))
}

func TestAFileIsChosenOrDropped(t *testing.T) {
	k := newKit(t, "ann")
	k.Click(k.part("Guard.portrait", "head/cell/folder"))
	k.Type("face\n")
	k.has("ann", "portrait", "face.png")

	var file asset.ID
	source := gui.Add[gui.Button](k.Shell.Panel(0, "Files", ""), "file")
	k.Shell.OfferFiles(source.Widget, func() asset.ID { return file })
	for _, file = range []asset.ID{"other.PNG", "mine.js"} {
		k.Drag(k.Middle(source), k.Middle(k.box("Guard.portrait")))
		k.has("ann", "portrait", "other.PNG")
	}
}

func TestATextKeepsItsLines(t *testing.T) {
	k := newKit(t, "ann")
	k.Click(k.part("Guard.motto", "head/cell/more"))
	k.Click(k.part("Guard.motto", "body/value"))
	k.Type("a\nb")
	k.choose("bob")
	k.choose("ann")
	k.has("ann", "motto", "a\nb")
	k.reads(k.part("Guard.motto", "body/value"), "a\nb")
}

func TestFoldsAreRememberedAndTheFilterLooksInThem(t *testing.T) {
	k := newKit(t, "ann")
	k.Click(k.part("Guard", "head/fold"))
	if k.choose("bob"); k.find("Guard.speed", "head").Alive() {
		t.Error("a folded section has lines")
	}
	k.Fill(k.Widget("Inspector/tools/search"), "KILL")
	if !k.box("Guard.kills").Showing() || k.find("Guard.speed", "head").Alive() || k.find("Light", "head").Alive() {
		t.Error("the filter does not leave just the one field")
	}
}

func TestLiveValuesLeaveTheFieldThatIsTypedIn(t *testing.T) {
	k := newKit(t, "ann")
	k.SetMode(core.Playing)
	k.Frames(1)
	k.Click(k.lane("Transform.position", "x"))
	k.Type("4")
	k.Scene.Transforms.Get(k.at("ann")).Position = geom.V3(10, 20, 30)
	k.Frames(livePeriod)
	k.reads(k.lane("Transform.position", "y"), "20")
	k.Type("2\n")
	k.has("ann", "position", geom.V3(42, 20, 30))

	k.Click(k.box("Guard.speed"))
	k.Type("4")
	k.World.Destroy(k.at("ann"))
	k.Frames(livePeriod)
	k.SetMode(core.Editing)
	k.Frames(1)
	k.reads(k.lane("Transform.position", "x"), "1")
	k.reads(k.box("Guard.speed"), "2")
}

func TestASheetEditsAnyValues(t *testing.T) {
	e := edittest.Open(t, edittest.Game{})
	k, sheet := kit{e, t}, NewSheet(e.Shell.Panel(0, "Test", ""), e.Core, e.Shell)
	var drags []bool
	sheet.Drag = func(string) func(bool) { return func(keep bool) { drags = append(drags, keep) } }
	values := map[string]any{"Alpha": 0.5, "Side": "Left", "Any": true, "Maybe": nil}
	section := sheet.Section("Widget", "")
	for _, f := range []Field{
		{Name: "Alpha", Max: 1}, {Name: "Side", Choices: []string{"Left", "Right"}}, {Name: "Any"}, {Name: "Maybe", Type: reflect.TypeFor[*int]()},
	} {
		f.Get = func() any { return values[f.Name] }
		f.Set = func(v any) error {
			if v == 13.0 {
				return errors.New("unlucky")
			}
			values[f.Name] = v
			return nil
		}
		section.Add(f)
	}
	k.dragBy(k.box("Widget.Alpha"), 20, 0)
	k.Click(k.box("Widget.Side"))
	k.Press("Down", "Enter")
	k.Click(k.part("Widget.Maybe", "head/title/given"))
	k.Fill(k.box("Widget.Maybe"), "12")
	values["Any"] = 1.0
	sheet.Refresh()
	k.Fill(k.box("Widget.Any"), "13")
	k.reads(k.part("Widget.Any", "error"), "unlucky")
	if want := map[string]any{"Alpha": 0.6, "Side": "Right", "Any": 1.0, "Maybe": 12.0}; !reflect.DeepEqual(values, want) || !slices.Equal(drags, []bool{true}) {
		t.Errorf("the values are %v after the drags %v", values, drags)
	}
}

func TestSumsAndWords(t *testing.T) {
	for text, want := range map[string]float64{"1": 1, " -.5 ": -0.5, "2+3*4": 14, "8/2/2": 2, "1-2-3": -4, "2*-(1+1)": -4, "45°": 45, "1E3": 1000, "0xff": 255, "PI": math.Pi} {
		if got, err := evaluate(text); got != want || err != nil {
			t.Errorf("%q is %v, %v; want %v", text, got, err, want)
		}
	}
	for _, text := range []string{"", "1 2", "1,5", "(1", "1+", "0/0", "1e999", "nan", strings.Repeat("(", 9999)} {
		if got, err := evaluate(text); err == nil {
			t.Errorf("%.20q is %v", text, got)
		}
	}
	for name, want := range map[string]string{"maxHP": "Max HP", "turn_speed": "Turn Speed", "XPosition": "X Position", "flipY": "Flip Y", "": ""} {
		if got := inWords(name); got != want {
			t.Errorf("%q reads %q, want %q", name, got, want)
		}
	}
}

// BenchmarkInspector times the frame in which an object with some 70 fields is selected, and one of a drag.
func BenchmarkInspector(b *testing.B) {
	e := edittest.Open(b, edittest.Game{}, Open)
	var emitters [2]ecs.Entity
	for i := range emitters {
		emitters[i], _ = e.Create("Emitter", ecs.Entity{})
	}
	scroll := edittest.Find[gui.ScrollPane](e, "Inspector/scroll")
	for name, act := range map[string]func(i int){
		"idle": func(int) {}, "select": func(i int) { e.Select(emitters[i%2]) }, "refresh": func(int) { e.WorldChanged.Emit() },
	} {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for i := range b.N {
				act(i)
				e.Frames(1)
				scroll.Scroll() // which lays it out
			}
		})
	}
}
