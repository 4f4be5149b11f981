package outline

import (
	"strings"
	"testing"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/edittest"
	"github.com/carina-engine/carina/editor/internal/shell"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
)

var village = map[string]string{
	"a.scene.json": `{"version": 1, "children": [
		{"name": "sun", "class": "Light"},
		{"name": "house", "children": [{"name": "Door", "Script": {"source": "door.js"}}, {"name": "attic", "children": [{"name": "trapdoor"}]}]},
		{"name": "lamp", "prefab": "lamp.scene.json"},
		{"class": "Shape"}]}`,
	"lamp.scene.json": `{"version": 1, "children": [{"name": "bulb", "class": "Light"}]}`,
	"door.js":         `import { Behaviour } from "carina"; export default class extends Behaviour {}`,
}

type kit struct {
	*edittest.Editor
	*testing.T
	p *pane
}

func start(t testing.TB, game edittest.Game) (e *edittest.Editor, p *pane) {
	t.Helper()
	e = edittest.Open(t, game, func(c *core.Core, s *shell.Shell) error {
		p = open(c, s)
		return nil
	})
	return e, p
}

func newKit(t *testing.T) kit {
	t.Helper()
	e, p := start(t, edittest.Game{Files: village, Start: "a.scene.json"})
	return kit{e, t, p}
}

func (k kit) at(path string) ecs.Entity {
	k.Helper()
	e, err := k.Registry.FindFrom(k.Root(), path)
	k.Must(err)
	return e
}

// row returns a point on an object's row, which must be there.
func (k kit) row(path string) geom.Vec2 {
	k.Helper()
	m := k.p.mirror()
	r := m.rows[k.at(path)]
	if r == nil {
		k.Fatalf("%s has no row", path)
	}
	return k.Row(m.Tree, r.id)
}

// outline writes the rows that show, as in "a(b c)".
func outline(items []gui.TreeItem) string {
	texts := make([]string, len(items))
	for i, item := range items {
		if texts[i] = item.Text; item.Expanded && len(item.Children) > 0 {
			texts[i] += "[" + outline(item.Children) + "]"
		} else if item.Lazy || len(item.Children) > 0 {
			texts[i] += "+"
		}
	}
	return strings.Join(texts, " ")
}

func (k kit) shows(want string) {
	k.Helper()
	k.Frames(2)
	if got := outline(k.p.mirror().Items()); got != want {
		k.Errorf("the tree shows\n%s, want\n%s", got, want)
	}
}

// selects checks both core's selection and the tree's.
func (k kit) selects(want string) {
	k.Helper()
	k.Frames(1)
	m := k.p.mirror()
	for _, selection := range [][]ecs.Entity{k.Selection(), m.entities(m.Selection())} {
		var names []string
		for _, e := range selection {
			names = append(names, k.Registry.Name(e))
		}
		if got := strings.Join(names, " "); got != want {
			k.Errorf("%q is selected, want %q", got, want)
		}
	}
}

func (k kit) undo() {
	k.Helper()
	k.Must(k.Editor.Run("Edit/Undo"))
}
