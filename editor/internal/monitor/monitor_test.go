package monitor

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/edittest"
	"github.com/carina-engine/carina/editor/internal/shell"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/systems"
)

func openConsole(t *testing.T, game edittest.Game) (*edittest.Editor, gui.TextArea) {
	e := edittest.Open(t, game, OpenConsole, OpenProfiler)
	e.Press("F12")
	return e, edittest.Find[gui.TextArea](e, "Console/log")
}

func TestALineThatChangesTheWorldIsOneStep(t *testing.T) {
	e, log := openConsole(t, edittest.Game{})
	empty := e.Hash()
	e.Type("new Node /game/scene/a; /game/scene/a.setposition 1 2 3\n")
	made := e.Hash()
	e.Type("/game/scene/a.getposition\nnew Node /game/scene/b; nonsense\n")
	if text := log.Text(); !strings.Contains(text, "\n1.0 2.0 3.0\n") || strings.Count(text, "error: ") != 1 || e.Hash() != made {
		t.Errorf("a question and a mistake changed the world, or printed:\n%s", text)
	}
	if e.Must(e.Run("Edit/Undo")); made == empty || e.Hash() != empty {
		t.Error("one undo did not take back the line")
	}
}

func TestTheLineHasAHistoryAndCompletes(t *testing.T) {
	e, _ := openConsole(t, edittest.Game{})
	line := edittest.Find[gui.EditBox](e, "Console/entry/line")
	if e.Type("/sys/servers/gf\t"); !strings.HasPrefix(line.Text(), "/sys/servers/gfx") || !line.Focused() {
		t.Errorf("Tab gave %q", line.Text())
	}
	line.SetText("")
	e.Type("puts one\nputs two\n")
	if e.Press("Up", "Up"); line.Text() != "puts one" {
		t.Errorf("the arrows gave %q", line.Text())
	}
}

func TestTheConsoleFiltersAndClears(t *testing.T) {
	e, log := openConsole(t, edittest.Game{})
	e.Click(e.Widget("Console/tools/clear"))
	fmt.Fprintln(e.App.Stdout, "red fox")
	e.App.Log.Warn("red sky")
	e.App.Log.Error("blue moon")
	shows := func(want ...string) {
		t.Helper()
		if e.Frames(2); log.Text() != strings.Join(want, "\n") {
			t.Errorf("it shows %q, want %q", log.Text(), want)
		}
	}
	shows("red fox", "warning: red sky", "error: blue moon")
	e.Click(e.Widget("Console/tools/warning"))
	shows("red fox", "error: blue moon")
	e.Click(e.Widget("Console/tools/warning"))
	e.Fill(e.Widget("Console/tools/search"), "RED")
	shows("red fox", "warning: red sky")
	e.Press("F12", "Ctrl+L")
	shows()
}

func TestADoubleClickOpensTheFileThatALineNames(t *testing.T) {
	e, log := openConsole(t, edittest.Game{Files: map[string]string{"a.js": "let a;"}})
	var opened string
	e.Register(nil, func(_ asset.ID, text []byte) (core.Document, error) {
		opened = string(text)
		return nil, errors.New("this test shows no files")
	})
	e.Press("Ctrl+L")
	e.App.Log.Error("a.js:1:5: something")
	e.Frames(1)
	r := log.WindowRect()
	if e.DoubleClickAt(geom.V2(r.X+30, r.Y+12)); opened != "let a;" {
		t.Errorf("it opened %q", opened)
	}
}

func TestSamplesSumAFramesRunsAndForgetOldFrames(t *testing.T) {
	var s samples
	run := func(name string, ms int) {
		s.observe(systems.Sample{System: name, Duration: time.Duration(ms) * time.Millisecond})
	}
	run("once", 9)
	for frame := range keptFrames + 1 {
		if run("twice", 1); frame%2 == 1 {
			run("twice", 2)
		}
		s.endFrame(0.02)
	}
	s.sum()
	twice := s.byName["twice"]
	if last := s.inOrder(nil, twice)[keptFrames-2:]; len(s.all) != 1 || twice.mean != 2 || twice.most != 3 || s.frame.mean != 20 || !slices.Equal(last, []float32{3, 1}) {
		t.Errorf("%d systems; the mean is %v, the most %v, the last frames %v, and a frame %v", len(s.all), twice.mean, twice.most, last, s.frame.mean)
	}
}

func TestTheProfilerListsAndSortsSystems(t *testing.T) {
	e, _ := openConsole(t, edittest.Game{})
	e.Shell.Show("Profiler")
	e.Frames(3)
	names := func() (names []string) {
		for _, r := range e.Widget("Profiler/body/systems/scroller/table").Children() {
			if r.Visible() {
				names = append(names, r.Children()[0].Text())
			}
		}
		return names
	}
	e.Click(e.Widget("header/column0/system"))
	if got := names(); !slices.IsSorted(got) || !slices.Contains(got, "gui.update") {
		t.Errorf("by name it lists %q", got)
	}
	e.Fill(e.Widget("Profiler/body/summary/tools/search"), "gui.")
	e.Click(e.Widget("header/column0/system"))
	if got := names(); !slices.Equal(got, []string{"gui.update", "gui.draw"}) {
		t.Errorf("filtered and reversed, it lists %q", got)
	}
}

func TestHiddenPanesAllocateNothing(t *testing.T) {
	allocations := func(e *edittest.Editor) float64 {
		e.Shell.Panel(shell.Bottom, "Other", "info").Show()
		e.Frames(5)
		return testing.AllocsPerRun(40, func() { _ = e.App.RunFrames(1) })
	}
	e, _ := openConsole(t, edittest.Game{})
	e.Shell.Show("Profiler")
	e.Frames(3)
	if with, without := allocations(e), allocations(edittest.Open(t, edittest.Game{})); with > without {
		t.Errorf("a frame allocates %v times, and without the panes %v", with, without)
	}
}
