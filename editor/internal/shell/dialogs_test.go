package shell_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/edittest"
	"github.com/carina-engine/carina/gui"
)

func TestQuestionsWaitTheirTurnAndGiveTheFocusBack(t *testing.T) {
	e, panes := furnished(t, edittest.Game{})
	box := gui.Add[gui.EditBox](panes["Tree"], "box")
	e.Click(box)
	var answers []int
	for range 4 {
		e.Prompter.Ask("Title", strings.Repeat("Really? ", 2000), []string{"Save", "Discard", "Cancel"}, func(b int) { answers = append(answers, b) })
	}
	e.Press("Enter", "Right", "Enter", "Ctrl+F2", "Escape")
	e.Click(e.WithText("Cancel"))
	if !slices.Equal(answers, []int{0, 1, -1, 2}) || e.Dialog().Alive() || !box.Focused() || panes["Script"].Showing() {
		t.Errorf("the answers are %v; the field has the focus: %v; %s show", answers, box.Focused(), showing(panes))
	}
}

func TestAPromptStaysUntilItsAnswerIsGood(t *testing.T) {
	e, _ := furnished(t, edittest.Game{})
	var tried []string
	e.Shell.Prompt("Rename", "Name", "old", func(text string) error {
		if tried = append(tried, text); text == "bad" {
			return errors.New("that is taken")
		}
		return nil
	})
	if e.Type("bad\n"); !e.WithText("that is taken").Alive() {
		t.Error("the error does not show")
	}
	if e.Type("ger\n"); !slices.Equal(tried, []string{"bad", "badger"}) || e.Dialog().Alive() {
		t.Errorf("tried %q", tried)
	}
}

func TestSaveAsChecksTheName(t *testing.T) {
	e, _ := furnished(t, edittest.Game{Files: map[string]string{"a/old.js": ""}})
	for typed, want := range map[string]asset.ID{
		"new": "new.js", ` b\Door.JS `: "b/Door.JS", "scripts:x": "scripts/x.js", "a/old\n": "a/old.js",
		"a/old": "", "": "", "a/": "", "../out": "", "/etc/x": "", "a/../../x": "", "what?": "", "nowhere:x": "", "bin:x": "",
	} {
		var got asset.ID
		e.Shell.SaveAs("Save", "a/first.js", ".js", func(file asset.ID) error { got = file; return nil })
		e.Fill(e.Widget("dialog/body/text"), typed)
		if got != want || e.Dialog().Alive() != (want == "") {
			t.Errorf("%q gave %q, want %q", typed, got, want)
		}
		e.Press("Escape")
	}
}

func TestThePaletteAndQuickOpenWorkByKeys(t *testing.T) {
	e, _ := furnished(t, edittest.Game{Files: map[string]string{"s/yard.scene.json": `{"version": 1, "class": "Node"}`, "yard.png": ""}})
	var ran []string
	for _, name := range []string{"Zap One", "Zap Two", "Zap Off"} {
		e.AddCommand(core.Command{
			Path: "Tools/" + name, Doc: "About " + name, Enabled: func() bool { return name != "Zap Off" },
			Run: func() error { ran = append(ran, name); return nil },
		})
	}
	e.Press("Ctrl+Shift+P")
	e.Type("qqqq\n\b\b\b\bzap")
	if e.Press("Down", "Down", "Down"); !e.WithText("About Zap Two").Alive() {
		t.Error("the selected command's text does not show")
	}
	if e.Press("Enter"); !slices.Equal(ran, []string{"Zap Two"}) {
		t.Errorf("ran %q", ran)
	}
	e.Press("Ctrl+P")
	if e.Type("yard\n"); e.SceneDocument().File() != "s/yard.scene.json" || e.Widget("status/file").Text() != "s/yard.scene.json" {
		t.Errorf("the scene is %q: %s", e.SceneDocument().File(), e.Status().Text)
	}
	e.Press("F1")
	e.Type("palette")
	if row := edittest.Find[gui.ListBox](e, "dialog/body/list").Item(0); !slices.Equal(row.Cells, []string{"Ctrl+Shift+P"}) {
		t.Errorf("the list of shortcuts has %+v", row)
	}
}
