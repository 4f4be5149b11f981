package shell_test

import (
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/edittest"
	"github.com/carina-engine/carina/editor/internal/shell"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
)

// furnished opens a frame with something in each dock.
func furnished(t testing.TB, game edittest.Game) (*edittest.Editor, map[string]*shell.Pane) {
	panes := map[string]*shell.Pane{}
	return edittest.Open(t, game, func(_ *core.Core, s *shell.Shell) error {
		for i, title := range []string{"Tree", "Assets", "Inspector", "Console"} {
			panes[title] = s.Panel(shell.Dock(i), title, "tree")
		}
		panes["Profiler"], panes["Plugin"] = s.Panel(shell.Bottom, "Profiler", "profiler"), s.Panel(shell.Right, "Plugin", "")
		panes["Scene"], panes["Script"] = s.Workspace("Scene", "scene"), s.Workspace("Script", "script")
		return nil
	}), panes
}

func showing(panes map[string]*shell.Pane) string {
	var titles []string
	for title, p := range panes {
		if p.Alive() && p.Showing() {
			titles = append(titles, title)
		}
	}
	slices.Sort(titles)
	return strings.Join(titles, " ")
}

func TestTabsAndKeysChooseWhatShows(t *testing.T) {
	e, panes := furnished(t, edittest.Game{})
	shown := 0
	panes["Profiler"].OnShown(func() { shown++ })
	for _, step := range []struct {
		do   func()
		want string
	}{
		{func() {}, "Assets Inspector Scene Tree"},
		{func() { e.Press("Ctrl+J") }, "Assets Console Inspector Scene Tree"},
		{func() { e.Click(e.WithText("Profiler")) }, "Assets Inspector Profiler Scene Tree"},
		{func() { e.Click(e.WithText("Profiler")) }, "Assets Inspector Scene Tree"},
		{func() { e.Click(e.WithText("Inspector")) }, "Assets Inspector Scene Tree"},
		{func() { e.Press("Ctrl+J", "Ctrl+F2") }, "Assets Inspector Profiler Script Tree"},
		{func() { e.Press("Ctrl+B") }, "Profiler Script"},
		{func() { e.Shell.Show("Plugin") }, "Assets Plugin Profiler Script Tree"},
		{func() { panes["Plugin"].Remove(); panes["Assets"].Remove() }, "Inspector Profiler Script Tree"},
	} {
		if step.do(); showing(panes) != step.want {
			t.Fatalf("%s show, want %s", showing(panes), step.want)
		}
	}
	if tab := edittest.Find[gui.CheckBox](e, "InspectorTab"); shown != 2 || !tab.Checked() {
		t.Errorf("the profiler heard of %d showings; the inspector's tab is down: %v", shown, tab.Checked())
	}
}

func TestTheDocksAreRemembered(t *testing.T) {
	e, panes := furnished(t, edittest.Game{})
	e.Press("Ctrl+J")
	for name, by := range map[string]geom.Vec2{"leftBar": {X: 40}, "rightBar": {X: 30}, "lowBar": {Y: -70}, "downBar": {Y: -50}} {
		from := e.Middle(e.Widget(name))
		if e.Drag(from, from.Add(by)); e.Middle(e.Widget(name)) != from.Add(by) {
			t.Errorf("%s went from %v to %v, dragged by %v", name, from, e.Middle(e.Widget(name)), by)
		}
	}
	e.Click(e.WithText("Profiler"))
	_, again := furnished(t, edittest.Game{User: e.User})
	for title, p := range panes {
		if p.Showing() != again[title].Showing() || p.Showing() && p.Rect() != again[title].Rect() {
			t.Errorf("%s was at %v, and is at %v", title, p.Rect(), again[title].Rect())
		}
	}
	e.Press("Ctrl+J")
	if _, again = furnished(t, edittest.Game{User: e.User}); showing(again) != "Assets Inspector Scene Tree" {
		t.Errorf("after folding, %s show", showing(again))
	}
	e.Must(e.Run("View/Docks/Reset"))
	if _, first := furnished(t, edittest.Game{}); panes["Scene"].Rect() != first["Scene"].Rect() {
		t.Errorf("after a reset the scene is at %v", panes["Scene"].Rect())
	}
}

func TestTheFrameFitsAnyWindow(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, saved := range []string{"", "{", `{"left": 9e9, "right": 1e6, "bottom": 5000, "high": -4, "low": 1e9}`} {
		user := t.TempDir()
		if os.Mkdir(filepath.Join(user, "editor"), 0o755) != nil || os.WriteFile(filepath.Join(user, "editor", "docks.json"), []byte(saved), 0o644) != nil {
			t.Fatal("cannot write")
		}
		e, panes := furnished(t, edittest.Game{User: user})
		e.Shell.Show("Console")
		e.Say(strings.Repeat("long ", 500))
		for _, menu := range []string{"Interface", "Script", "Play", "Terrain"} {
			e.AddCommand(core.Command{Path: menu + "/Do"})
		}
		for width, height, n := 1024, 600, 0; n < 8; width, height, n = 1024+random.IntN(2000), 600+random.IntN(1000), n+1 {
			e.Resize(width, height)
			e.Frames(1)
			rects := []gui.Rect{e.Widget("menus/Help").Rect(), e.Widget("workspaces").Rect(), e.Widget("status").Rect()}
			for title, p := range panes {
				if r := p.Rect(); p.Showing() {
					if rects = append(rects, r); r.Width < 180 || r.Height < 60 {
						t.Errorf("at %dx%d with %q, %s is %v", width, height, saved, title, r)
					}
				}
			}
			for i, r := range rects {
				overlaps := slices.ContainsFunc(rects[:i], func(o gui.Rect) bool {
					return r.X < o.X+o.Width && o.X < r.X+r.Width && r.Y < o.Y+o.Height && o.Y < r.Y+r.Height
				})
				if overlaps || r.X < 0 || r.Y < 0 || r.X+r.Width > float32(width) || r.Y+r.Height > float32(height) {
					t.Errorf("at %dx%d with %q, %v overlaps or sticks out", width, height, saved, r)
				}
			}
		}
	}
}

func TestMenusAndButtonsFollowTheirCommands(t *testing.T) {
	e, _ := furnished(t, edittest.Game{})
	runs, possible, on := 0, false, false
	button := e.Shell.CommandButton(e.Shell.Toolbar(), "snap", "Level/Light/Bake")
	e.AddCommand(core.Command{
		Path: "Level/Light/Bake", Shortcut: "Ctrl+K", Enabled: func() bool { return possible }, Checked: func() bool { return on },
		Run: func() error { runs, on = runs+1, !on; return nil },
	})
	e.AddCommand(core.Command{Path: "Level/Odd", Shortcut: "Hyper+K", Run: func() error { return errors.New("no\nluck") }})
	e.Press("Ctrl+K")
	if runs != 0 || button.Enabled() || !strings.Contains(e.Status().Text, "Level/Odd") {
		t.Errorf("a disabled command ran %d times; the status is %q", runs, e.Status().Text)
	}
	possible = true
	e.Press("Ctrl+K")
	e.Click(button)
	for _, text := range []string{"Level", "Light", "Bake"} {
		e.Click(e.WithText(text))
	}
	if down, _ := gui.As[gui.CheckBox](button); runs != 3 || !down.Checked() || button.Tooltip() != "Bake (Ctrl+K)" {
		t.Errorf("%d runs; the button is down: %v, with the tooltip %q", runs, down.Checked(), button.Tooltip())
	}
	e.Click(e.WithText("Level"))
	e.Click(e.WithText("Odd"))
	if got := e.Widget("status/message").Text(); got != "no" {
		t.Errorf("the status line has %q", got)
	}
	menus := e.Widget("menus").Children()
	if menus[0].Text() != "File" || menus[len(menus)-2].Text() != "Level" || menus[len(menus)-1].Text() != "Help" {
		t.Error("the menus are out of order")
	}
	e.RemoveCommand("Level/Light/Bake")
	if e.Press("Ctrl+K"); runs != 3 || button.Enabled() {
		t.Error("a command that was removed can still be run")
	}
}

func TestAnIdleFrameDoesNoWork(t *testing.T) {
	e, _ := furnished(t, edittest.Game{})
	e.Shell.CommandButton(e.Shell.Toolbar(), "undo", "Edit/Undo")
	e.Frames(60)
	before := e.GUI.Stats()
	if allocations := testing.AllocsPerRun(20, func() { _ = e.App.RunFrames(1) }); allocations != 0 || e.GUI.Stats() != before {
		t.Errorf("%v allocations a frame, and the counts went from %+v to %+v", allocations, before, e.GUI.Stats())
	}
}
