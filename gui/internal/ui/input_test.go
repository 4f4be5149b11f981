package ui_test

import (
	"strings"
	"testing"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/gui/internal/ui/uitest"
)

func TestHitsFollowOrderAndClipping(t *testing.T) {
	k := newKit(t)
	sheet := k.Add(nil, "Widget", "sheet", "Area", "0 0 100 100")
	a := k.Add(sheet, "Button", "a", "Area", "0 0 200 50")
	b := k.Add(sheet, "Button", "b", "Area", "0 0 50 50")
	at := func(x, y float32) *ui.Widget { return k.WidgetAt(geom.V2(x, y)) }
	want(t, "the later one", at(10, 10), b)
	want(t, "the bare sheet", at(10, 70), nil)
	want(t, "the clipped end", at(150, 10), nil)
	a.SetClipped(false)
	want(t, "the unclipped end", at(150, 10), a)
	a.SetAlwaysOnTop(true)
	b.Raise()
	want(t, "the one always on top", at(10, 10), a)
	a.SetPassThrough(true)
	want(t, "the one behind", at(10, 10), b)
}

func TestAPressIsHeldUntilItsRelease(t *testing.T) {
	k := newKit(t)
	a := k.Add(nil, "Button", "a", "Area", "100 100 200 200")
	k.Add(a, "Label", "caption", "Size", "100% 100%")
	b := k.Add(nil, "Button", "b", "Area", "300 100 400 200")
	k.Down(150, 150)
	k.Move(350, 150)
	want(t, "hover on another", b.Hovered(), false)
	k.Move(5, 5)
	want(t, "the pointer being ours", k.WantsPointer(), true)
	k.Up(350, 150)
	want(t, "hover after the release", b.Hovered(), true)
	k.Wait(1)
	k.Click(a)
	k.Click(a)
	k.Down(110, 110)
	a.SetEnabled(false)
	k.Up(110, 110)
	want(t, "a click on what is disabled being taken", k.Click(a), true)
	want(t, "what a got", logOf(a), "down1 up{250 50} down1 up{50 50} down2 up{50 50} down1 cancel")
	k.RightClick(350, 150)
	want(t, "signals", k.Heard(ui.Clicked, ui.DoubleClicked, ui.RightClicked), "a.clicked, caption.doubleClicked, a.clicked, b.rightClicked")
}

func TestADragOfTheGameStaysTheGames(t *testing.T) {
	k := newKit(t)
	a := k.Add(nil, "Button", "a", "Area", "100 100 200 200")
	want(t, "a press on nothing", k.Down(5, 5), false)
	k.Move(150, 150)
	want(t, "the pointer being ours", k.WantsPointer() || a.Hovered(), false)
	k.Up(150, 150)
	want(t, "the pointer being ours afterwards", k.WantsPointer() && a.Hovered(), true)
	k.Set(a, "Position", "500 500")
	k.Step()
	want(t, "signals", k.Heard(ui.Entered, ui.Left, ui.Clicked), "a.entered, a.left")
}

func TestAHeldPressRepeats(t *testing.T) {
	k := newKit(t)
	a := k.Add(nil, "Button", "a", "Size", "50 50", "MouseAutoRepeatEnabled", "true", "AutoRepeatDelay", "0.5", "AutoRepeatRate", "0.1")
	k.Down(5, 5)
	k.Wait(0.95) // the press, then 0.5, 0.6, 0.7, 0.8 and 0.9
	want(t, "presses", strings.Count(logOf(a), "down"), 6)
}

func TestAHUDLeavesTheKeysToTheGame(t *testing.T) {
	k := newKit(t)
	button := k.Add(nil, "Button", "button", "Area", "0 0 50 50")
	chat := k.Add(nil, "Edit", "chat", "Area", "0 100 50 150")
	k.Click(button)
	for _, key := range []string{"space", "tab", "left", "pad+enter", "pad+down", "escape", "w"} {
		want(t, key+" being taken", k.Keys(key), false)
	}
	k.Click(chat)
	k.Write("hi")
	want(t, "w being taken while typing", k.Keys("w"), true)
	want(t, "F5 being taken while typing", k.Keys("f5"), false)
	want(t, "Escape being taken", k.Keys("escape"), true)
	k.Write("gone")
	want(t, "the text", chat.Text(), "hi")
	k.Click(chat)
	k.ClickAt(500, 500)
	want(t, "the focus after a click on the game", focusOf(k), "none")
}

func trail(k *uitest.Kit, keys string) string {
	var names []string
	for key := range strings.FieldsSeq(keys) {
		k.Keys(key)
		names = append(names, focusOf(k))
	}
	return strings.Join(names, " ")
}

func TestTabAndArrowsMoveTheFocus(t *testing.T) {
	k := newKit(t)
	k.Add(nil, "Button", "outside", "Area", "500 0 550 50")
	grid := k.Add(nil, "Grid", "grid", "Columns", "3", "Navigable", "true")
	for _, name := range "abcdef" {
		k.Add(grid, "Button", string(name), "Size", "50 20")
	}
	want(t, "the arrows' way", trail(k, "pad+down right right down left up up left left"), "a b c f e b e d f")
	k.Set(grid.Find("b"), "Disabled", "true")
	k.Set(grid.Find("c"), "TabIndex", "-1")
	k.Set(grid.Find("e"), "TabIndex", "1")
	want(t, "Tab's way", trail(k, "tab tab tab tab shift+tab"), "e a d f d")
	k.Keys("pad+enter")
	want(t, "signals", k.Heard(ui.Clicked), "d.clicked")
	want(t, "the ring", grid.Find("d").ShowsFocus(), true)
	grid.Find("d").SetVisible(false)
	k.Step()
	want(t, "the focus of what is hidden", focusOf(k), "e")
	grid.SetVisible(false)
	k.Step()
	want(t, "the focus in a hidden menu", focusOf(k), "none")
}

func TestAHeldDirectionOfThePadRepeats(t *testing.T) {
	k := newKit(t)
	column := k.Add(nil, "Column", "column", "Navigable", "true")
	for _, name := range "abcdef" {
		k.Add(column, "Button", string(name), "Size", "50 20")
	}
	down := ui.Key{Name: "down", Pad: true}
	k.KeyDown(down)
	k.Wait(0.55)
	k.KeyUp(down)
	k.Wait(0.5)
	want(t, "the focus", focusOf(k), "c")
}

func TestModalWindowsStack(t *testing.T) {
	k := newKit(t)
	chat := k.Add(nil, "Edit", "chat", "Area", "0 0 50 50")
	console := k.Add(nil, "Edit", "console", "Area", "700 0 800 50", "Topmost", "true")
	k.Click(chat)
	dialog := func(name string) *ui.Widget {
		w := k.Add(nil, "Window", name, "Area", "100 100 300 300", "Modal", "true", "DefaultButton", name+"OK")
		k.Add(w, "Edit", name+"Edit", "Area", "0 0 50 20")
		k.Add(w, "Button", name+"OK", "Area", "0 30 50 50")
		k.Step()
		return w
	}
	first := dialog("first")
	want(t, "a click behind being taken", k.Click(chat), true)
	want(t, "focusing what is behind", chat.Focus(), false)
	want(t, "Tab's way", trail(k, "tab tab tab"), "firstOK firstEdit firstOK")
	dialog("second")
	k.Keys("enter")
	want(t, "the way back", trail(k, "escape escape"), "firstOK chat")
	want(t, "signals", k.Heard(ui.Clicked, ui.Closed), "secondOK.clicked, second.closed, first.closed")
	first.SetVisible(true)
	k.Click(console)
	k.Write("x")
	want(t, "the console's text", console.Text(), "x")
	first.Destroy()
	want(t, "a click on nothing being taken", k.ClickAt(400, 400), false)
}

func TestPopups(t *testing.T) {
	k := newKit(t)
	dialog := k.Add(nil, "Window", "dialog", "Area", "600 500 800 600", "Modal", "true")
	owner := k.Add(dialog, "Button", "owner", "Area", "100 40 190 60")
	other := k.Add(dialog, "Button", "other", "Area", "0 0 20 20")
	menu := k.Add(owner, "Button", "menu", "Visible", "false")
	sub := k.Add(menu, "Button", "sub", "Visible", "false")
	open := func() {
		menu.OpenPopup(owner)
		menu.PlaceBeside(owner.Rect(), geom.V2(150, 100), true)
		sub.OpenPopup(menu)
		sub.PlaceBeside(menu.Rect(), geom.V2(80, 40), false)
	}
	open()
	k.Expect(menu, 650, 464, 800, 564) // above for want of room, and moved in from the right
	k.Expect(sub, 570, 464, 650, 504)
	k.Click(sub)
	k.Click(menu)
	want(t, "a popup outliving a click on its owner", sub.IsPopup(), true)
	k.Click(other)
	want(t, "signals", k.Heard(ui.Clicked), "sub.clicked, menu.clicked")
	want(t, "the menu showing", menu.Visible(), false)
	open()
	k.Keys("escape", "escape")
	want(t, "the dialog outliving its menus", dialog.Visible() && k.Popup() == nil, true)
	open()
	dialog.SetVisible(false)
	k.Step()
	want(t, "popups of what is hidden", k.Popup(), nil)
}

func TestWindowsMoveSizeRollAndClose(t *testing.T) {
	k := newKit(t)
	w := k.Add(nil, "Window", "w", "Size", "200 100", "MinSize", "120 0", "HorizontalAlignment", "Centre", "Text", "Bag")
	inside := k.Add(w, "Button", "inside", "Size", "50 50")
	want(t, "the title", w.Part("__auto_titlebar__").Text(), "Bag")
	k.Drag(400, 12, 300, 112)
	k.Expect(w, 200, 100, 400, 200)
	k.Move(398, 198)
	want(t, "the cursor", k.Cursor(), ui.CursorSizeCorner)
	k.Drag(398, 198, 448, 228)
	k.Expect(w, 200, 100, 450, 230)
	k.Drag(201, 200, 700, 200)
	k.Expect(w, 330, 100, 450, 230)
	k.Drag(380, 101, 380, 81)
	k.Expect(w, 330, 80, 450, 230)
	k.ClickAt(380, 92)
	k.ClickAt(380, 92)
	want(t, "a click on the rolled-up body being taken", k.ClickAt(350, 120), false)
	k.ClickAt(380, 92)
	k.ClickAt(380, 92)
	k.Click(inside)
	k.Drag(380, 92, -900, -900)
	k.Expect(w, -56, 0, 64, 150)
	k.Click(w.Part("__auto_closebutton__"))
	want(t, "visible", w.Visible(), false)
	want(t, "signals", k.Heard(ui.Moved, ui.Resized, ui.Closed), "w.moved, w.resized, w.resized, w.resized, w.moved, w.closed")
}

func TestAClickRaisesAWindowOfAnotherLayout(t *testing.T) {
	k := newKit(t)
	a := k.Add(k.Add(nil, "Widget", "one"), "Window", "a", "Area", "0 0 200 200")
	b := k.Add(k.Add(nil, "Widget", "two"), "Window", "b", "Area", "100 100 300 300")
	k.ClickAt(50, 50)
	want(t, "the window in front", k.WidgetAt(geom.V2(150, 150)), a)
	want(t, "only it being active", a.Active() && !b.Active(), true)
}

func TestTooltips(t *testing.T) {
	k := newKit(t)
	a := k.Add(nil, "Button", "a", "Area", "0 0 50 50", "TooltipText", "[b]first")
	k.Add(a, "Label", "caption", "Size", "50 50")
	k.Add(nil, "Button", "b", "Area", "750 550 800 600", "TooltipText", "second")
	k.Move(10, 10)
	k.Wait(0.4)
	want(t, "an early tooltip", k.Tooltip(), nil)
	k.Wait(0.3)
	want(t, "the text", k.Tooltip().Text(), "[b]first")
	want(t, "markup", k.Tooltip().RichText().Markup, false)
	want(t, "alpha", k.Tooltip().Alpha(), 1)
	k.Move(795, 595)
	if r := k.Tooltip().Rect(); k.Tooltip().Text() != "second" || r.Max.X > 800 || r.Max.Y > 595 || r.Width() < 40 {
		t.Errorf("the next tooltip is %q at %v", k.Tooltip().Text(), r)
	}
	k.ClickAt(795, 595)
	k.Wait(1)
	want(t, "a tooltip after a click", k.Tooltip(), nil)
}
