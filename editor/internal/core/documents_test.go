package core_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/edittest"
)

func TestAnUntouchedFileKeepsItsBytesAndTime(t *testing.T) {
	e := openYard(t, "main.js", imports+`create("Shape", "/game/player");`)
	name, long := filepath.Join(e.Dir, yardFile), time.Unix(1e9, 0)
	e.Must(os.Chtimes(name, long, long))
	e.Must(e.SaveAll())
	e.place("crate", 2)
	e.place("crate", 1)
	e.place("/game/player", 1)
	e.Must(e.SaveAll())
	info, err := os.Stat(name)
	e.Must(err)
	e.check(e.Read(yardFile) == yard && info.ModTime().Equal(long) && !e.dirty(), "the file was written")
}

func TestWhatIsSavedOpensAsItWas(t *testing.T) {
	e := open(t, edittest.Game{Files: map[string]string{"lamp.scene.json": lamp}})
	_, err := e.Create("FlyCamera", ecs.Entity{})
	e.Must(err)
	e.place("flyCamera", 3)
	e.saveAs = "new/first.scene.json"
	e.Must(e.Run("File/Save"))
	e.check(!e.dirty() && e.Levels.Source(e.Root()) == e.saveAs, "the scene is %q", e.SceneDocument().File())
	first := e.text()
	e.undo()
	e.check(e.dirty() && e.Levels.Source(e.Root()) == e.saveAs, "an undo has taken the scene's name")
	e.Must(e.SaveSceneAs("second.scene.json"))
	e.Must(e.Open("new/first.scene.json", 0))
	e.expectAt("flyCamera", 3)
	e.check(e.text() == first && !e.SceneDocument().Undo(), "it opens as\n%s", e.text())
	names, _ := os.ReadDir(filepath.Join(e.Dir, "new"))
	e.check(len(names) == 1, "a draft is left: %v", names)
}

func TestAnEditedPrefabReachesItsInstances(t *testing.T) {
	e := openYard(t)
	e.Must(e.Open("lamp.scene.json", 0))
	e.set("bulb", "intensity", 5.0)
	e.Must(e.Open(yardFile, 0))
	e.press("lamp.scene.json has unsaved", "Save")
	e.expect("lamp/bulb", "intensity", 5)
}

func TestQuittingAsksAboutUnsavedWork(t *testing.T) {
	for button, want := range map[string]struct{ quits, saves bool }{"Save": {true, true}, "Don't Save": {true, false}, "Cancel": {}} {
		e := openYard(t, "notes.txt", "old")
		e.place("crate", 2)
		e.Must(e.Open("notes.txt", 0))
		e.frontText().now = "new"
		e.Frames(130)
		e.Quit()
		e.Quit()
		e.check(len(e.questions) == 1 && !e.App.Quitting(), "there are %d questions", len(e.questions))
		e.press(yardFile+", notes.txt have", button)
		e.check(e.App.Quitting() == want.quits && (e.Read("notes.txt") == "new") == want.saves && (e.Read(yardFile) != yard) == want.saves, "%s did otherwise", button)
		e.Must(e.App.Close())
		next := open(t, edittest.Game{Dir: e.Dir, User: e.User})
		e.check((len(next.questions) == 0) == want.quits, "after %s the next start asks %v", button, next.questions)
	}
}

func TestAFailedSaveKeepsTheWorkAndTheEditor(t *testing.T) {
	e := openYard(t)
	e.place("crate", 2)
	e.Must(os.Chmod(filepath.Join(e.Dir, yardFile), 0o444))
	e.Quit()
	e.press("unsaved", "Save")
	e.check(!e.App.Quitting() && e.dirty() && e.Read(yardFile) == yard && strings.Contains(e.Status().Text, "read-only"), "the status is %v", e.Status())
}

func TestChangesFromOutside(t *testing.T) {
	moved := func(x string) string { return strings.Replace(yard, "[1, 0, 0]", "["+x+", 0, 0]", 1) }
	e := openYard(t)
	crate := e.at("crate")
	e.outside(yardFile, moved("4"))
	e.expectAt("crate", 4)
	e.check(e.at("crate") == crate && !e.dirty() && len(e.questions) == 0, "a clean scene did not just follow")

	e.place("shed", 2)
	e.outside(yardFile, moved("5"))
	e.expectAt("crate", 4)
	e.press("another program", "Load Theirs")
	e.expectAt("crate", 5)
	e.undo()
	e.expectAt("shed", 2)

	e.outside(yardFile, moved("6"))
	e.press("another program", "Keep Mine")
	e.Must(e.SaveAll())
	e.check(e.Read(yardFile) == e.text() && len(e.questions) == 0, "mine was not saved")

	e.place("shed", 3)
	e.Write(yardFile, moved("7")) // unnoticed
	e.Must(e.SaveAll())
	e.press("replaces those", "Cancel")
	e.check(e.Read(yardFile) == moved("7"), "theirs was replaced")
	e.Must(e.SaveAll())
	e.press("replaces those", "Overwrite")
	e.check(e.Read(yardFile) == e.text(), "theirs was not replaced")

	e.Must(os.Remove(filepath.Join(e.Dir, yardFile)))
	e.App.Assets.Refresh()
	e.Frames(2)
	e.Quit()
	e.press("unsaved", "Save")
	e.check(e.Read(yardFile) == e.text(), "a deleted file did not come back")
}

func TestTextsFollowTheirFilesAndReloadTheGame(t *testing.T) {
	e := openYard(t, "main.js", imports)
	e.Must(e.Open("home:main.js", 1))
	d := e.frontText()
	e.outside("main.js", imports+"// theirs")
	e.check(strings.HasSuffix(d.now, "theirs") && !d.Dirty(), "it has %q", d.now)
	d.now += "\n" + `create("Node", "/game/late");`
	e.Close(d)
	e.press("main.js has", "Save")
	e.Frames(2)
	e.check(d.closed && e.Front() == e.SceneDocument() && e.has("/game/late") && len(e.questions) == 0, "the save did not close and reload")
}

func TestABrokenSceneIsRepairedAsTextAndNeverOverwritten(t *testing.T) {
	broken := strings.Replace(yard, `"scale": 2`, `"scale": "big"`, 1)
	e := openYard(t, yardFile, broken)
	d, p := e.frontText(), e.Problems()
	e.check(d.now == broken && d.line == 4 && len(p) == 1 && p[0].File == yardFile && p[0].Line == 4, "at line %d, with %+v", d.line, p)
	e.check(e.SaveSceneAs(yardFile) != nil && e.Read(yardFile) == broken, "an empty scene has replaced it")
	d.now = yard
	e.Must(e.Save(d))
	e.Frames(2)
	e.check(len(e.Problems()) == 0, "the problems are %+v", e.Problems())
	e.Must(e.Open(yardFile, 0))
	e.place("crate", 2)

	e.outside(yardFile, broken)
	e.check(len(e.Problems()) == 1 && len(e.questions) == 0, "the problems are %+v", e.Problems())
	e.check(e.Save(e.SceneDocument()) != nil && e.Revert(e.SceneDocument()) != nil && e.Read(yardFile) == broken, "it was overwritten")
	e.expectAt("crate", 2)
}

// killed copies "user:" as a process that is killed now leaves it.
func (e *editor) killed() edittest.Game {
	user := filepath.Join(e.t.TempDir(), "user")
	e.Must(os.CopyFS(user, os.DirFS(e.User)))
	return edittest.Game{Dir: e.Dir, User: user}
}

func TestUnsavedWorkOutlivesAKill(t *testing.T) {
	e := openYard(t, "notes.txt", "old")
	e.place("crate", 2)
	e.Must(e.Open("notes.txt", 0))
	e.frontText().now = "new \xff"
	e.SetMode(core.Playing)
	e.place("crate", 9)
	e.Frames(130)

	game := e.killed()
	game.Start = "lamp.scene.json"
	next := open(t, game)
	next.press(yardFile+", notes.txt", "Restore")
	next.expectAt("crate", 2)
	next.check(next.dirty() && next.frontText().now == "new \xff" && next.frontText().Dirty() && next.Read(yardFile) == yard, "it is not back as unsaved work")
	next.undo()
	next.expectAt("crate", 1)
	next.Must(next.SaveAll())
	next.check(len(open(t, next.killed()).questions) == 0, "saved work is offered")

	for button, again := range map[string]int{"Discard": 0, "Not Now": 1} {
		next = open(t, e.killed())
		next.press("notes.txt (changed on disk since)", button)
		next.Frames(130)
		next.check(len(open(t, next.killed()).questions) == again, "%s did otherwise", button)
	}
	other := e.killed()
	other.Dir = t.TempDir()
	e.check(len(open(t, other).questions) == 0, "another copy of the game is offered it")
}

func TestANewSceneOutlivesAKill(t *testing.T) {
	e := open(t, edittest.Game{})
	_, err := e.Create("Light", ecs.Entity{})
	e.Must(err)
	e.Must(e.App.Close()) // as an interrupt does
	next := open(t, e.killed())
	next.press("a new scene", "Restore")
	next.check(next.has("light") && next.dirty() && next.SceneDocument().File() == "", "the scene is\n%s", next.text())
}

func TestUnreadableKeptWorkIsLeftAlone(t *testing.T) {
	for _, data := range []string{`{"version": 2, "documents": 5}`, `{"version": 1, "docum`, ""} {
		user := t.TempDir()
		name := filepath.Join(user, "editor", "unsaved", "a.json")
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		} else if err := os.WriteFile(name, []byte(data), 0o644); err != nil {
			t.Fatal(err)
		}
		e := open(t, edittest.Game{User: user})
		now, err := os.ReadFile(name)
		e.check(err == nil && string(now) == data && len(e.questions) == 0, "%q became %q", data, now)
	}
}

func TestProblemOf(t *testing.T) {
	e := openYard(t, "my scripts/a.js", "")
	full := func(name string) string { return filepath.Join(e.Dir, name) }
	for message, want := range map[string]core.Problem{
		full("my scripts/a.js") + ":3:9: TypeError: x\n\tat f":       {File: "my scripts/a.js", Line: 3, Column: 9, Text: "TypeError: x\n\tat f"},
		full(yardFile) + ":5: " + full("lamp.scene.json") + ":2: no": {File: "lamp.scene.json", Line: 2, Text: "no"},
		full(yardFile) + ":5: Model: gone.glb: no such file":         {File: yardFile, Line: 5, Text: "Model: gone.glb: no such file"},
		"cannot load: home:lamp.scene.json: it is empty":             {File: "lamp.scene.json", Text: "cannot load: it is empty"},
		"it is 3.5: too large":                                       {Text: "it is 3.5: too large"},
	} {
		if got := e.ProblemOf(message); got != want {
			t.Errorf("%q gives %+v", message, got)
		}
	}
}
