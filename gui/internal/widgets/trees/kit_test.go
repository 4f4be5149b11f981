package trees

import (
	"strings"
	"testing"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/gui/internal/standard"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/gui/internal/ui/uitest"
	"github.com/carina-engine/carina/gui/internal/widgets/controls"
	"github.com/carina-engine/carina/gui/internal/widgets/edits"
)

// kit is a tree of the default skin, 300 pixels square at the display's corner.
type kit struct {
	*uitest.Kit
	tree  *Tree
	named map[string]*Item
}

// newKit adds items by their paths, such as "a/b", after their parents. They get the IDs 1, 2 and so on.
func newKit(t testing.TB, paths string, properties ...string) kit {
	k := kit{Kit: uitest.New(t, controls.Classes(), edits.Classes(), Classes())}
	assets := asset.New()
	k.check(standard.Load(assets, skin.NewLoader(k.Library(), assets, nil)))
	k.tree = k.Add(nil, "Tree", "tree", append(properties, "Area", "0 0 300 300")...).Behaviour.(*Tree)
	k.named = map[string]*Item{"": &k.tree.root}
	for _, path := range strings.Fields(paths) {
		cut := strings.LastIndex(path, "/")
		k.named[path] = k.add(k.named[path[:max(cut, 0)]], path[cut+1:])
	}
	k.Step()
	t.Cleanup(func() {
		if len(k.Warnings) > 0 {
			t.Error(strings.Join(k.Warnings, "\n"))
		}
	})
	return k
}

func (k kit) check(err error) {
	k.T.Helper()
	if err != nil {
		k.T.Fatal(err)
	}
}

func (k kit) add(parent *Item, text string) *Item {
	it, err := k.tree.Add(parent, text)
	k.check(err)
	return it
}

// y returns the height of a point so many rows down the view.
func (k kit) y(rows float32) float32 { return k.tree.scroller.View.Min.Y + rows*k.tree.metrics.height }

// click clicks the text of a row, too late for a double click.
func (k kit) click(row float32, mods ui.Mods) {
	k.Update(1)
	k.Mods = mods
	k.ClickAt(150, k.y(row+0.5))
	k.Mods = ui.Mods{}
}

// shows checks the rows in view, with a star after those that are selected.
func (k kit) shows(want string) {
	k.T.Helper()
	k.Step()
	var rows []string
	k.tree.inView(func(it *Item, _ int, _ ui.Rect) {
		if rows = append(rows, it.Text); it.selected {
			rows[len(rows)-1] += "*"
		}
	})
	if got := strings.Join(rows, " "); got != want {
		k.T.Errorf("the rows are %q, want %q", got, want)
	}
}

func (k kit) heard(want string, kinds ...ui.Signal) {
	k.T.Helper()
	if got := k.Heard(kinds...); got != want {
		k.T.Errorf("heard %q, want %q", got, want)
	}
}
