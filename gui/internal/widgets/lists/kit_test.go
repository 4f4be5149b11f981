package lists_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/gui/internal/standard"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/gui/internal/ui/uitest"
	"github.com/carina-engine/carina/gui/internal/widgets/controls"
	"github.com/carina-engine/carina/gui/internal/widgets/edits"
	"github.com/carina-engine/carina/gui/internal/widgets/lists"
)

// kit has the default skin, and the type List: ten rows of 20 pixels that fill it.
type kit struct {
	*uitest.Kit
	assets *asset.Server
	loader *skin.Loader
}

func newKit(t testing.TB) kit {
	k := kit{Kit: uitest.New(t, controls.Classes(), edits.Classes(), lists.Classes()), assets: asset.New()}
	record := k.Hooks.Signal
	k.Hooks.Signal = func(w *ui.Widget, s ui.Signal, args []any) {
		if !w.IsPart() {
			record(w, s, args)
		}
	}
	k.loader = skin.NewLoader(k.Library(), k.assets, nil)
	k.check(standard.Load(k.assets, k.loader))
	k.Library().SetDefaultFont(standard.Font)
	k.Define("List", "CEGUI/Listbox", uitest.Properties("Area", "0 0 300 200", "IconSize", "20", "ItemPadding", "0"))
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

func (k kit) list(properties ...string) (*ui.Widget, *lists.List, *lists.Model) {
	w := k.Add(nil, "List", "l", properties...)
	l := w.Behaviour.(*lists.List)
	return w, l, l.Model()
}

// clickRow clicks a row of a List that is not scrolled, too late for a double click.
func (k kit) clickRow(row int, mods ui.Mods) {
	k.Update(1)
	k.Mods = mods
	k.ClickAt(50, float32(20*row+10))
	k.Mods = ui.Mods{}
}

func numbered(n int) []lists.Item {
	items := make([]lists.Item, n)
	for i := range items {
		items[i].Text = fmt.Sprint("Row ", i)
	}
	return items
}

// shown returns the texts from the top.
func shown(m *lists.Model) string {
	var texts []string
	for _, index := range m.Order() {
		texts = append(texts, m.Item(index).Text)
	}
	return strings.Join(texts, "|")
}

// same compares a value with how it prints.
func same(t testing.TB, what string, got any, want string) {
	t.Helper()
	if text := fmt.Sprint(got); text != want {
		t.Errorf("%s: got %s, want %s", what, text, want)
	}
}
