package browser

import (
	"bytes"
	"image"
	"image/png"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/edittest"
	"github.com/carina-engine/carina/editor/internal/folders"
	"github.com/carina-engine/carina/editor/internal/shell"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
)

const triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"

type kit struct {
	*edittest.Editor
	t    *testing.T
	tree gui.Tree
}

func open(t *testing.T, files map[string]string, more ...func(*core.Core, *shell.Shell) error) kit {
	e := edittest.Open(t, edittest.Game{Files: files}, append(more, Open)...)
	return kit{e, t, edittest.Find[gui.Tree](e, "Assets/files")}
}

// rows returns the items that show, from the top.
func (k kit) rows(parent gui.TreeID) (ids []gui.TreeID) {
	for _, id := range k.tree.ChildrenOf(parent) {
		if ids = append(ids, id); k.tree.Item(id).Expanded {
			ids = append(ids, k.rows(id)...)
		}
	}
	return ids
}

func (k kit) shown() string {
	var names []string
	for _, id := range k.rows(0) {
		names = append(names, string(k.tree.Item(id).Value.(folders.Entry).ID))
	}
	return strings.Join(names, " ")
}

func (k kit) row(file string) geom.Vec2 {
	k.t.Helper()
	i := slices.Index(strings.Fields(k.shown()), file)
	if i < 0 {
		k.t.Fatalf("%s is not among %s", file, k.shown())
	}
	return k.Row(k.tree, k.rows(0)[i])
}

// until runs frames while another goroutine or the system does its part.
func (k kit) until(what string, holds func() bool) {
	k.t.Helper()
	for deadline := time.Now().Add(20 * time.Second); !holds(); k.Frames(5) {
		if time.Sleep(time.Millisecond); time.Now().After(deadline) {
			k.t.Fatalf("waited in vain for %s; the tree has %s", what, k.shown())
		}
	}
}

func (k kit) want(rows string) {
	k.t.Helper()
	k.until(rows, func() bool { return k.shown() == rows })
}

func (k kit) choose(file, item string) {
	k.t.Helper()
	k.RightClickAt(k.row(file))
	k.Click(k.WithText(item))
}

func (k kit) selected() asset.ID {
	e, _ := k.tree.Item(k.tree.Selected()).Value.(folders.Entry)
	return e.ID
}

func TestTheTreeFollowsTheDisk(t *testing.T) {
	k := open(t, map[string]string{"main.js": "", "Zoo.txt": "", "art/a.txt": "", ".git/HEAD": "", "node_modules/x/i.js": "", "dist/game": ""})
	k.want("home: art/ main.js Zoo.txt")
	k.DoubleClickAt(k.row("art/"))
	k.ClickAt(k.row("art/a.txt"))
	k.Write("art/deep/b.txt", "")
	k.Must(os.Remove(filepath.Join(k.Dir, "main.js")))
	k.want("home: art/ art/deep/ art/a.txt Zoo.txt")
	if k.selected() != "art/a.txt" {
		t.Errorf("the selection became %q", k.selected())
	}
	k.Must(os.RemoveAll(filepath.Join(k.Dir, "art")))
	k.want("home: Zoo.txt")
	k.Write("art/c.txt", "")
	k.want("home: art/ art/c.txt Zoo.txt")
	k.Write("art/d.txt", "")
	k.want("home: art/ art/c.txt art/d.txt Zoo.txt")

	outside := t.TempDir()
	k.Must(os.WriteFile(filepath.Join(outside, "far.txt"), nil, 0o644))
	k.Must(k.App.Assets.AssignDir("shared", outside))
	k.want("home: art/ art/c.txt art/d.txt Zoo.txt shared:")
	k.Fill(k.Widget("Assets/tools/search"), "far")
	k.want("home: shared: shared:far.txt")
}

func TestAFilterShowsMatchesInTheirFolders(t *testing.T) {
	k := open(t, map[string]string{"a/b/Red Fox.txt": "", "a/fox.js": "", "a/hen.js": "", "c/owl.js": ""})
	search := k.Widget("Assets/tools/search")
	k.Fill(search, "FOX red")
	k.want("home: a/ a/b/ a/b/Red Fox.txt")
	k.Fill(search, "wolf")
	if !k.WithText("No file matches.").Alive() {
		t.Error("nothing says that no file matches")
	}
	k.Fill(search, "owl")
	k.Fill(search, "")
	k.want("home: a/ a/b/ a/b/Red Fox.txt a/fox.js a/hen.js c/ c/owl.js") // each match that was chosen stays in view
	if k.selected() != "c/owl.js" {
		t.Errorf("the match that Enter chose gave way to %q", k.selected())
	}
}

func TestADoubleClickOpensOrPlaces(t *testing.T) {
	k := open(t, map[string]string{"a.scene.json": emptyScene, "rock.obj": triangle, "data.bin": "\x00"})
	k.DoubleClickAt(k.row("a.scene.json"))
	if file := k.SceneDocument().File(); file != "a.scene.json" {
		t.Fatalf("the scene is %q", file)
	}
	k.DoubleClickAt(k.row("rock.obj"))
	if _, ok := k.Registry.Lookup("/game/scene/rock"); !ok {
		t.Errorf("the model was not placed: %s", k.Status().Text)
	}
	hash := k.Hash()
	k.DoubleClickAt(k.row("data.bin"))
	if k.Hash() != hash || !strings.Contains(k.Status().Text, "neither opened nor placed") {
		t.Errorf("a file of no use gave %q", k.Status().Text)
	}
}

func TestTheMenuMakesFilesInTheClickedFolder(t *testing.T) {
	var named, taken asset.ID
	k := open(t, map[string]string{"art/old.scene.json": "mine", "z.txt": ""}, func(c *core.Core, s *shell.Shell) error {
		s.AddFileAction(shell.FileAction{Title: "Take", Takes: folders.IsText, Run: func(file asset.ID) error { taken = file; return nil }})
		c.AddCommand(core.Command{Path: "Scene/New Script", Run: func() error {
			s.SaveAs("New Script", "scripts/door.js", ".js", func(file asset.ID) error { named = file; return nil })
			return nil
		}})
		return nil
	})
	k.choose("art/", "New Folder")
	k.Type("rooms\n")
	k.want("home: art/ art/rooms/ art/old.scene.json z.txt")
	k.choose("art/old.scene.json", "New Scene")
	k.Type("old\n\n")
	if !k.Dialog().Alive() || k.Read("art/old.scene.json") != "mine" {
		t.Fatal("a new scene replaced a file")
	}
	k.Fill(k.Widget("dialog/body/text"), "art/rooms/hall")
	if k.SceneDocument().File() != "art/rooms/hall.scene.json" || k.selected() != k.SceneDocument().File() || k.Status().Failed {
		t.Errorf("the scene is %q and the selection %q: %s", k.SceneDocument().File(), k.selected(), k.Status().Text)
	}
	k.choose("art/rooms/", "New Script")
	k.Type("\n")
	k.choose("z.txt", "Take")
	if named != "art/rooms/door.js" || taken != "z.txt" {
		t.Errorf("the script is %q, and the action got %q", named, taken)
	}
}

func TestTheMenuImportsWhatAPluginTakes(t *testing.T) {
	k := open(t, map[string]string{"a.maze": "", "z.txt": ""})
	k.SetImporter(".maze", func(asset.ID, ecs.Entity) error { return nil })
	if k.RightClickAt(k.row("z.txt")); k.WithText("Import").Alive() || !k.WithText("Copy Name").Alive() {
		t.Error("the menu of a text offers to import it, or does not show")
	}
	k.Press("Escape")
	k.choose("a.maze", "Import")
	k.want("home: a.maze a.maze.scene.json z.txt")
}

func TestAFileIsDraggedToWhatTakesIt(t *testing.T) {
	var dropped []asset.ID
	var target gui.Widget
	k := open(t, map[string]string{"rock.obj": triangle, "z.txt": "", "art/a.obj": ""}, func(_ *core.Core, s *shell.Shell) error {
		target = gui.Add[gui.Widget](s.Workspace(shell.SceneWorkspace, "scene"), "view")
		target.SetStretch(1)
		s.AcceptFiles(target, func(file asset.ID) bool { return file != "z.txt" }, func(file asset.ID) { dropped = append(dropped, file) })
		return nil
	})
	for _, file := range []string{"z.txt", "art/", "rock.obj"} {
		k.Drag(k.row(file), k.Middle(target))
	}
	k.ClickAt(k.row("rock.obj"))
	k.Frames(30)
	k.Down("mouse:left")
	k.MoveTo(k.Middle(target))
	if k.Shell.DraggedFile() != "rock.obj" || !k.WithText("rock.obj").Alive() {
		t.Errorf("%q is being dragged", k.Shell.DraggedFile())
	}
	k.Press("Escape")
	k.Up("mouse:left")
	if !slices.Equal(dropped, []asset.ID{"rock.obj"}) || k.Shell.DraggedFile() != "" || target.DropTarget() {
		t.Errorf("dropped %q, and %q is still dragged", dropped, k.Shell.DraggedFile())
	}
}

func TestAPictureIsPreviewed(t *testing.T) {
	picture := func(width, height int) string {
		var b bytes.Buffer
		if err := png.Encode(&b, image.NewNRGBA(image.Rect(0, 0, width, height))); err != nil {
			t.Fatal(err)
		}
		return b.String()
	}
	k := open(t, map[string]string{"a.png": picture(300, 2), "bad.png": "no", "z.txt": ""})
	text, err := gui.Find[gui.Label](k.Widget("Assets"), "preview/text")
	k.Must(err)
	says := func(words string) {
		t.Helper()
		k.until(words, func() bool { return text.Showing() && strings.Contains(text.Text(), words) })
	}
	k.ClickAt(k.row("a.png"))
	says("300 × 2 pixels")
	k.Write("a.png", picture(5, 7))
	k.Must(os.Chtimes(filepath.Join(k.Dir, "a.png"), time.Time{}, time.Unix(1e9, 0)))
	says("5 × 7 pixels")
	k.ClickAt(k.row("bad.png"))
	says("PNG")
	if k.ClickAt(k.row("z.txt")); text.Showing() {
		t.Error("a text has a preview")
	}
}
