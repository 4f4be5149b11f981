package lists_test

import (
	"fmt"
	"os"
	"testing"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/gui/internal/ui/uitest"
	"github.com/carina-engine/carina/gui/internal/widgets/lists"
)

const maps = `["Arena", {"text": "Bog", "disabled": true}, "Cave", "Castle"]`

func (k kit) combo(properties ...string) (*ui.Widget, *lists.Combo) {
	w := k.Add(nil, "Combobox", "c", append([]string{"Position", "10 10", "Items", maps}, properties...)...)
	k.Step()
	k.Heard()
	return w, w.Behaviour.(*lists.Combo)
}

// quarter returns a point in one of the four rows of an open list.
func quarter(w *ui.Widget, row float32) geom.Vec2 {
	r := w.Part("__auto_droplist__").Rect()
	return geom.V2(r.Min.X+20, r.Min.Y+r.Height()*(row+0.5)/4)
}

func (k kit) clickAt(at geom.Vec2) { k.ClickAt(at.X, at.Y) }

func TestTheMouseChoosesInAComboBox(t *testing.T) {
	k := newKit(t)
	w, c := k.combo()
	k.Click(w)
	k.clickAt(quarter(w, 1))
	same(t, "open after a disabled item", c.IsOpen(), "true")
	k.clickAt(quarter(w, 2))
	same(t, "chosen", fmt.Sprint(w.Text(), " ", c.IsOpen(), k.Focus()), "Cave false <nil>")
	k.Down(20, 20)
	k.Up(quarter(w, 0).X, quarter(w, 0).Y)
	same(t, "signals", k.Heard(ui.Changed, ui.Accepted), "c.changed 2, c.accepted 2, c.changed 0, c.accepted 0")
	for _, at := range []geom.Vec2{uitest.Centre(w), geom.V2(500, 500)} {
		k.Click(w)
		k.Move(quarter(w, 3).X, quarter(w, 3).Y)
		k.clickAt(at)
		same(t, "dismissed", fmt.Sprint(w.Text(), " ", c.IsOpen(), k.Focus()), "Arena false <nil>")
	}
}

func TestKeysChooseInAComboBox(t *testing.T) {
	k := newKit(t)
	w, c := k.combo()
	below := k.Add(nil, "Button", "ok", "Area", "10 220 100 250")
	w.Focus()
	for _, step := range [][2]string{
		{"down", "Arena false"}, {"down", "Cave false"}, {"space", "Cave true"}, {"down", "Cave true"}, {"escape", "Cave false"},
		{"pad+enter", "Cave true"}, {"pad+up", "Cave true"}, {"pad+enter", "Arena false"}, {"end", "Castle false"},
	} {
		k.Keys(step[0])
		same(t, step[0], fmt.Sprint(w.Text(), " ", c.IsOpen(), w.Focused()), step[1]+" true")
	}
	k.Write("cav")
	k.Keys("pad+down")
	same(t, "typed, and left", fmt.Sprint(w.Text(), " ", below.Focused()), "Cave true")
}

func TestAnEditableComboBoxKeepsWhatIsTyped(t *testing.T) {
	k := newKit(t)
	w, c := k.combo("ReadOnly", "false")
	k.ClickAt(20, 20)
	k.Write("Cave")
	k.Write("s")
	k.Keys("enter")
	same(t, "signals", k.Heard(ui.Accepted), "c.accepted -1")
	k.check(c.Model().SetItems(numbered(4)))
	same(t, "after other items", w.Text(), "Caves")
	k.Click(w.Part("__auto_button__"))
	k.Keys("down", "down", "enter")
	same(t, "chosen", fmt.Sprint(w.Part("__auto_editbox__").Text(), " ", c.IsOpen()), "Row 1 false")
	same(t, "signals", k.Heard(ui.Accepted), "c.accepted 1")
	k.Keys("backspace")
	same(t, "signals", k.Heard(ui.Changed, lists.Edited), "c.changed -1, c.edited Row")
}

func TestTextAndSelectionFollowEachOther(t *testing.T) {
	k := newKit(t)
	w := k.Add(nil, "Combobox", "c", "Text", "Cave", "Items", maps)
	m := w.Behaviour.(lists.Lister).Model()
	state := func() string { return fmt.Sprint(m.Selected(), " ", w.Text()) }
	same(t, "a text before the items", state(), "2 Cave")
	w.SetText("Castle")
	k.check(m.Set(3, lists.Item{Text: "Keep"}))
	same(t, "renamed", state(), "3 Keep")
	k.check(m.Remove(0))
	same(t, "moved", state(), "2 Keep")
	k.check(m.Remove(2))
	same(t, "removed", state(), "-1 ")
}

func TestTheListDropsWhereThereIsRoom(t *testing.T) {
	k := newKit(t)
	w, c := k.combo("Position", "700 560", "Width", "90")
	k.check(c.Model().SetItems(append(numbered(100), lists.Item{Text: "A text that is wider than the box"})))
	k.check(c.Model().Select(50))
	k.Click(w)
	list := w.Part("__auto_droplist__")
	if r := list.Rect(); r.Max.Y > 560 || r.Max.Y < 550 || r.Max.X > 800 || r.Width() < 200 || r.Height() > 300 {
		t.Errorf("it is at %v", r)
	}
	k.ClickAt(list.Rect().Min.X+20, uitest.Centre(list).Y-10)
	same(t, "the middle row was the chosen one", k.Heard(ui.Accepted), "c.accepted 50")
	c.SetOpen(true)
	k.check(c.Model().SetItems(nil))
	k.Step()
	same(t, "open without items", c.IsOpen(), "false")
}

func TestRealSkinsWork(t *testing.T) {
	const data = "../../../../../shared/data/cegui/"
	if _, err := os.Stat(data); err != nil {
		t.Skip("CEGUI's files are not at", data)
	}
	for _, c := range [][3]string{
		{"v0.6", "TaharezLook", "TaharezLook"}, {"v0.8", "TaharezLook", "TaharezLook"}, {"v0.8", "WindowsLook", "WindowsLook"},
		{"v0.8", "VanillaSkin", "Vanilla"}, {"opendungeons", "ODSkin", "OD"},
	} {
		t.Run(c[0]+"/"+c[1], func(t *testing.T) {
			k := newKit(t)
			k.check(k.assets.AssignFS("real", os.DirFS(data+c[0])))
			k.check(k.loader.Load(asset.ID("real:schemes/" + c[1] + ".scheme")))
			k.Warnings = nil // the files have flaws of their own
			under := k.Add(nil, "Button", "under", "Area", "10 100 200 140")
			w := k.Add(nil, c[2]+"/Combobox", "c", "Area", "10 10 200 200", "Items", maps, "ReadOnly", "true")
			k.Click(under)
			k.ClickAt(30, 20)
			k.clickAt(quarter(w, 2))
			k.Click(w.Part("__auto_button__"))
			k.Keys("down", "enter")
			same(t, "signals", k.Heard(ui.Accepted), "c.accepted 2, c.accepted 3")
			same(t, "its edit box", w.Part("__auto_editbox__").Text(), "Castle")
			if k.WidgetAt(uitest.Centre(under)) != under {
				t.Error("the closed box hides what is below it")
			}
			typ := c[2] + "/MultiColumnList"
			if k.ClassOf(typ) == nil {
				typ = c[2] + "/Listbox"
			}
			list := k.Add(nil, typ, "l", "Area", "300 10 600 200", "Items", "b|a", "ColumnHeader", "text:Room name width:{0.5,0} id:7")
			k.Step()
			heading := list.Part("__auto_listheader__/__auto_seg_0")
			k.Click(heading)
			k.ClickAt(330, heading.Rect().Max.Y+10)
			id, _ := list.Property("SortColumnID")
			same(t, "the list", fmt.Sprint(heading.Text(), " ", id, " ", list.Behaviour.(lists.Lister).Model().Selected()), "Room name 7 1")
		})
	}
}
