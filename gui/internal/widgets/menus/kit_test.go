package menus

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

// kit has a bar of the default skin, and an edit box that has the focus.
type kit struct {
	*uitest.Kit
	at map[string]*ui.Widget // by name; the menu of the item x is "x."
}

func newKit(t testing.TB) kit {
	k := kit{uitest.New(t, controls.Classes(), edits.Classes(), Classes()), map[string]*ui.Widget{}}
	assets := asset.New()
	if err := standard.Load(assets, skin.NewLoader(k.Library(), assets, nil)); err != nil {
		t.Fatal(err)
	}
	k.at["bar"] = k.Add(nil, "Menubar", "bar")
	k.item("bar", "file")
	k.item("file.", "save", "Shortcut", "Ctrl+S")
	k.item("file.", "line", "Separator", "true")
	k.item("file.", "revert", "Disabled", "true", "Shortcut", "F5")
	k.item("file.", "recent")
	k.item("recent.", "one", "Shortcut", "Alt+1")
	k.item("recent.", "two")
	k.item("file.", "quit", "Shortcut", "Q")
	k.item("bar", "view", "Shortcut", "Alt+V")
	k.item("view.", "grid", "Checkable", "true", "Shortcut", "Ctrl+G")
	k.item("view.", "top", "GroupID", "1", "Checked", "true")
	k.item("view.", "side", "GroupID", "1")
	k.item("view.", "copy", "Shortcut", "Ctrl+C")
	k.at["box"] = k.Add(nil, "Editbox", "box", "Area", "400 300 600 330")
	k.Click(k.at["box"])
	k.Signals = nil
	t.Cleanup(func() {
		if len(k.Warnings) > 0 {
			t.Error(strings.Join(k.Warnings, "\n"))
		}
	})
	return k
}

func (k kit) item(menu, name string, properties ...string) {
	if k.at[menu] == nil {
		k.at[menu] = k.Add(k.at[strings.TrimSuffix(menu, ".")], "PopupMenu", menu)
	}
	k.at[name] = k.Add(k.at[menu], "MenuItem", name, append(properties, "Text", name)...)
}

func (k kit) over(name string) { k.Move(uitest.Centre(k.at[name]).X, uitest.Centre(k.at[name]).Y) }

// open checks the open menus, from the outermost, each with its lit item.
func (k kit) open(want string) {
	k.T.Helper()
	k.Step()
	var open []string
	k.Root().Walk(func(w *ui.Widget) {
		if m := behaviour[Menu](w); m != nil && w.Visible() {
			if open = append(open, w.Name()); m.current != nil {
				open[len(open)-1] += m.current.w.Name()
			}
		}
	})
	if got := strings.Join(open, " "); got != want {
		k.T.Errorf("open: %q, want %q", got, want)
	}
}

func (k kit) heard(want string, kinds ...ui.Signal) {
	k.T.Helper()
	if got := k.Heard(append(kinds, ui.Clicked)...); got != want {
		k.T.Errorf("heard %q, want %q", got, want)
	}
}

func (k kit) focused(name string) {
	k.T.Helper()
	if k.Step(); k.Focus() != k.at[name] {
		k.T.Errorf("the focus is not on %q", name)
	}
}
