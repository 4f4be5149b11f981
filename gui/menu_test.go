package gui

import (
	"strings"
	"testing"
)

func TestMenusBuiltInCodeSignalTheirItems(t *testing.T) {
	k := newKit(t, nil)
	bar := Add[MenuBar](k.Root(), "bar")
	edit := bar.AddMenu("Edit")
	edit.AddItem("Undo", "Ctrl+Z")
	edit.AddItem("Redo", "Ctrl+Shift+Z")
	edit.AddSeparator()
	edit.AddSeparator()
	snap := edit.AddMenu("A/B").AddItem("Snap", "Ctrl+,")
	snap.SetCheckable(true)
	var h heard
	bar.OnAccepted(func(item MenuItem) { h = append(h, item.Path()) })
	snap.OnChanged(note[bool](&h, "snap"))
	k.keys("leftctrl+z", "leftctrl+leftshift+z", "leftctrl+comma", "z")
	h.are(t, "/gui/bar/Edit/menu/Undo", "/gui/bar/Edit/menu/Redo", "snap true", "/gui/bar/Edit/menu/A_B/menu/Snap")

	if _, err := k.invoke(edit, "addItem", "Cut", "Ctrl+Nothing"); err == nil || !strings.Contains(err.Error(), "Ctrl+Nothing") || len(edit.Children()) != 5 {
		t.Errorf("a bad shortcut gave %v, and left %d items", err, len(edit.Children()))
	}
	edit.Open()
	if top, _ := As[MenuItem](edit.Parent()); !edit.Showing() || top.Submenu() != edit || edit.Rect().Y != top.Rect().Y+top.Rect().Height {
		t.Errorf("the menu is at %v, and its item at %v", edit.Rect(), top.Rect())
	}
	edit.Close()
	if k.WantsPointer() || edit.Showing() {
		t.Error("it has not closed")
	}
}

func TestAMenuOpensBelowAButtonAndClosesAtTheNextClick(t *testing.T) {
	k := newKit(t, nil)
	button, menu := Add[Button](k.Root(), "more"), Add[Menu](k.Root(), "menu")
	button.SetText("More")
	menu.AddItem("One", "")
	button.OnClicked(func() { k.check(menu.OpenBelow(button.Widget)) })
	k.click(button)
	if !menu.Visible() || menu.Rect().Y != button.Rect().Height {
		t.Errorf("the menu is at %v", menu.Rect())
	}
	if k.click(button); menu.Visible() {
		t.Error("it is still open")
	}
}

func TestALayoutsMenuCallsItsEventsAndReloads(t *testing.T) {
	xml := layout(`<Window type="Menubar" name="bar"><Window type="MenuItem" name="view"><Property name="Text" value="View"/>
		<Window type="PopupMenu" name="menu"><Window type="MenuItem" name="grid">
			<Property name="Text" value="Grid"/><Property name="Shortcut" value="Ctrl+G"/><Event name="Clicked" function="grid"/>
		</Window><Window type="MenuSeparator"/></Window></Window></Window>`)
	k := newKit(t, map[string]string{"bar.layout": xml})
	clicks := 0
	k.Handle("grid", func(Widget, []any) { clicks++ })
	_, err := k.Load("bar.layout")
	k.check(err)
	k.click(k.at("bar/view"))
	k.click(k.at("bar/view/menu/grid"))
	k.keys("leftctrl+g")
	k.edit("bar.layout", strings.Replace(xml, "Ctrl+G", "F7", 1))
	k.keys("leftctrl+g", "f7")
	if clicks != 3 {
		t.Errorf("it was chosen %d times, want 3", clicks)
	}
}
