package editor

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/carina-engine/carina/editor/internal/edittest"
	"github.com/carina-engine/carina/gui"
)

// chooseInAssets right-clicks the first file that a filter finds, and clicks on an item of its menu.
func chooseInAssets(e *edittest.Editor, filter, item string) {
	e.Fill(e.Widget("Assets/tools/search"), filter)
	files := edittest.Find[gui.Tree](e, "Assets/files")
	e.RightClickAt(e.Row(files, files.Selected()))
	e.Click(e.WithText(item))
}

func TestTheBrowserMakesScriptsAndLayoutsInItsFolder(t *testing.T) {
	e := edittest.Open(t, edittest.Game{Files: map[string]string{"town/notes.txt": ""}}, addPanes)
	for _, c := range []struct{ item, file, has, workspace string }{
		{"New Script", "town/mine.ts", "class Mine extends Behaviour", "Script"},
		{"New Layout", "town/mine.layout", "<GUILayout", "Interface"},
	} {
		chooseInAssets(e, "notes", c.item)
		e.Type("mine\n")
		if e.Widget("centre/" + c.workspace); !strings.Contains(e.Read(c.file), c.has) || e.Front().File() != e.FileID(c.file) {
			t.Errorf("%s is in front, and %s has\n%s", e.Front().File(), c.file, e.Read(c.file))
		}
	}
	if p := e.Problems(); len(p) > 0 {
		t.Error(p)
	}
}

func TestTheBrowserStartsTheUsersOwnEditor(t *testing.T) {
	if _, err := exec.LookPath("cp"); err != nil {
		t.Skip("needs cp to stand for an editor")
	}
	t.Setenv("VISUAL", "cp {file} {file}.opened")
	e := edittest.Open(t, edittest.Game{Files: map[string]string{"my notes.txt": "hello"}}, addPanes)
	chooseInAssets(e, "notes", "Open in My Own Editor")
	for deadline := time.Now().Add(30 * time.Second); ; time.Sleep(time.Millisecond) {
		if text, _ := os.ReadFile(filepath.Join(e.Dir, "my notes.txt.opened")); string(text) == "hello" {
			return
		} else if time.Now().After(deadline) {
			t.Fatalf("the program did not get the file: %v", e.Status())
		}
	}
}

func TestASceneThatTheEntryInstantiatesIsEdited(t *testing.T) {
	const entry = `import { create, lookup, scenes } from "carina";
		scenes.instantiate("a.scene.json", "/game/scene");
		create("Node", "/game/scene/guest");
		globalThis.seen = lookup("/game/scene/crate")?.position.x;`
	e := edittest.Open(t, edittest.Game{Entry: "main.js", Files: map[string]string{
		"main.js": entry, "a.scene.json": `{"version": 1, "children": [{"name": "crate", "class": "Shape"}]}`,
		"b.scene.json": `{"version": 1, "children": [{"name": "bat"}]}`,
	}}, addPanes)
	e.Must(e.Change("Move", func() error { e.Scene.Transforms.Get(find(e, "crate")).Position.X = 7; return nil }))
	e.Press("F5")
	if seen, err := e.Console.Eval("js globalThis.seen"); err != nil || seen != "7" || find(e, "guest").IsZero() {
		t.Errorf("in play the entry finds the crate at %s: %v", seen, err)
	}
	e.Press("F8")
	e.Write("main.js", entry+"\n")
	e.Must(e.Scripts.Reload())
	e.Press("Ctrl+S")
	if text := e.Read("a.scene.json"); !strings.Contains(text, `"crate"`) || !strings.Contains(text, "[7, 0, 0]") || strings.Contains(text, "guest") {
		t.Errorf("the scene is saved as\n%s", text)
	}

	e.Must(e.Open("b.scene.json", 0))
	e.Write("main.js", entry+"\n\n")
	e.Must(e.Scripts.Reload())
	if e.Frames(2); !e.InScene(find(e, "bat")) || !find(e, "crate").IsZero() || len(e.Problems()) > 0 {
		t.Errorf("after a reload, another scene has the problems %v", e.Problems())
	}
}

func TestAWorkspacesPanelsAreNotRememberedInFront(t *testing.T) {
	e := edittest.Open(t, edittest.Game{}, addPanes)
	e.Click(e.Widget("workspaces/InterfaceTab"))
	e.Widget("pages/Widget")
	e = edittest.Open(t, edittest.Game{User: e.User}, addPanes)
	e.Widget("pages/Inspector")
	e.Widget("pages/Scene Tree")
}
