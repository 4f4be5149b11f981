package menus

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/gui/internal/ui/uitest"
)

func TestTheMouseOpensFollowsAndChooses(t *testing.T) {
	k := newKit(t)
	k.over("file")
	k.open("")
	k.Click(k.at["file"])
	k.open("file.")
	k.over("view")
	k.open("view.")
	k.over("file")
	k.Click(k.at["revert"])
	k.Click(k.at["line"])
	k.over("recent")
	k.open("file.recent")
	k.Wait(0.3)
	k.open("file.recent recent.")
	k.over("quit") // on the way
	k.over("two")
	k.Wait(0.3)
	k.open("file.recent recent.two")
	k.over("save")
	k.Wait(0.3)
	k.open("file.save")
	k.Click(k.at["recent"])
	k.Click(k.at["one"])
	k.open("")
	k.heard("one.clicked")
	k.focused("box")

	k.Click(k.at["file"])
	k.Click(k.at["file"])
	k.open("")
	k.Click(k.at["file"])
	if !k.ClickAt(700, 500) {
		t.Error("the click that closed the menu reached the game")
	}
	k.open("")
	if lit := behaviour[Bar](k.at["bar"]).current; lit != nil {
		t.Errorf("%s is still lit", lit.w.Name())
	}
}

func TestOneDragOpensAndChooses(t *testing.T) {
	k := newKit(t)
	k.Down(uitest.Centre(k.at["file"]).X, 15)
	k.over("view")
	k.over("side")
	k.open("view.side")
	k.Up(k.PointerAt().X, k.PointerAt().Y)
	k.heard("top.changed false, side.changed true, side.clicked", ui.Changed)
	k.open("")
}

func TestKeysWalkTheMenus(t *testing.T) {
	k := newKit(t)
	for _, step := range [][2]string{
		{"f10", ""}, {"down", "file.save"}, {"down", "file.recent"}, {"right", "file.recent recent.one"}, {"up", "file.recent recent.two"},
		{"left", "file.recent"}, {"end", "file.quit"}, {"down", "file.save"}, {"right", "view.grid"}, {"right", "file.save"},
		{"left", "view.grid"}, {"escape", ""}, {"enter", "view.grid"}, {"space", ""},
	} {
		if !k.Keys(step[0]) {
			t.Errorf("%s reached the game", step[0])
		}
		k.open(step[1])
	}
	k.heard("grid.changed true, grid.clicked", ui.Changed)
	k.focused("box")
	k.Keys("alt+v")
	k.Write("S")
	k.open("view.side")
	k.Keys("escape", "f10", "escape")
	k.focused("box")
	if text := k.at["box"].Text(); text != "" {
		t.Errorf("%q was typed behind the menu", text)
	}
}

func TestEscapePutsOutTheTitleOfAClickedMenu(t *testing.T) {
	k := newKit(t)
	for _, under := range []string{"file", "save"} {
		k.Click(k.at["file"])
		k.over(under)
		k.Keys("escape")
		if k.open(""); behaviour[Item](k.at["file"]).mood() != normal {
			t.Errorf("with the pointer on %s, the title stays lit", under)
		}
	}
}

func TestAGamepadEntersAndLeavesTheBar(t *testing.T) {
	k := newKit(t)
	k.Set(k.Root(), "Navigable", "true")
	k.Keys("pad+up")
	k.focused("bar")
	k.Keys("pad+enter", "pad+next")
	k.open("view.grid")
	k.Keys("pad+previous", "pad+down", "pad+enter", "pad+escape", "pad+right", "pad+down", "pad+enter")
	k.heard("two.clicked")
	k.focused("bar")
	k.Keys("pad+down")
	k.focused("box")
}

func TestShortcuts(t *testing.T) {
	k := newKit(t)
	k.Keys("ctrl+s", "ctrl+shift+s", "s", "alt+1", "f5", "q", "ctrl+copy")
	k.heard("save.clicked, one.clicked") // the edit box has Q and Ctrl+C
	k.SetFocus(nil)
	if !k.Keys("q") || !k.Keys("ctrl+copy") || k.Keys("f5") || k.Keys("pad+q") {
		t.Error("the game got a shortcut, or lost a key that is none")
	}
	k.heard("quit.clicked, copy.clicked")
	k.KeyDown(ui.Key{Name: "g", Mods: ui.Mods{Ctrl: true}, Repeat: true})
	k.Click(k.at["view"])
	k.Keys("ctrl+s")
	k.open("")
	k.heard("save.clicked")

	for _, c := range [][2]string{{"bar", "Visible"}, {"file", "Visible"}, {"bar", "Disabled"}, {"file.", "Disabled"}} {
		k.Set(k.at[c[0]], c[1], strconv.FormatBool(c[1] == "Disabled"))
		k.Keys("ctrl+s")
		k.Set(k.at[c[0]], c[1], strconv.FormatBool(c[1] != "Disabled"))
	}
	dialog := k.Add(nil, "FrameWindow", "dialog", "Modal", "true")
	k.Keys("ctrl+s")
	dialog.Destroy()
	k.at["bar"].Destroy()
	k.Keys("ctrl+s")
	k.heard("")
}

func TestShortcutsAreReadInTheUsualSpellings(t *testing.T) {
	ctrl, both := ui.Mods{Ctrl: true}, ui.Mods{Ctrl: true, Shift: true}
	for text, key := range map[string]ui.Key{
		"shift + CTRL + s": {Name: "s", Mods: both}, "Cmd+Z": {Name: "undo", Mods: ctrl}, "Ctrl+Shift+Z": {Name: "redo", Mods: both},
		"Ctrl++": {Name: "equal", Mods: ctrl}, "Ctrl+,": {Name: "comma", Mods: ctrl}, "Del": {Name: "delete"}, "Page Up": {Name: "pageup"},
		"Ctrl+Alt+C": {Name: "c", Mods: ui.Mods{Ctrl: true, Alt: true}},
	} {
		if s, err := parseShortcut(text); err != nil || !s.matches(key) {
			t.Errorf("%q is %+v, %v", text, s, err)
		}
	}
	for text, want := range map[string]string{"Ctrl+": "does not end in a key", "Crtl+S": `"crtl"`, "Delte": "delete", "F25": "does not end in a key", "S+S": `"s"`} {
		if _, err := parseShortcut(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gave %v", text, err)
		}
	}
}

func TestTheInnermostContextMenuOpensAndHasItsKeysFirst(t *testing.T) {
	k := newKit(t)
	k.at["panel"] = k.Add(nil, "Static", "panel", "Area", "300 200 700 500")
	if err := k.at["panel"].Add(k.at["box"]); err != nil {
		t.Fatal(err)
	}
	k.Set(k.at["box"], "Area", "10 10 200 40")
	k.item("box.", "inner", "Shortcut", "Ctrl+S")
	k.item("panel.", "outer")
	k.Set(k.at["box."], "ContextMenu", "true")
	k.Set(k.at["panel."], "ContextMenu", "true")
	k.RightClick(500, 400)
	k.open("panel.")
	if at := k.at["panel."].Rect().Min; at != geom.V2(500, 400) {
		t.Errorf("it opened at %v", at)
	}
	k.Keys("ctrl+s")
	k.heard("save.clicked")
	k.RightClick(350, 225)
	k.open("box.")
	k.Keys("escape", "ctrl+s")
	k.heard("inner.clicked")
	for _, key := range []string{"menu", "shift+f10", "pad+menu"} {
		k.Keys(key)
		k.open("box.inner")
		k.Keys("enter")
		k.heard("inner.clicked")
		k.focused("box")
	}
}

func TestMenusStayOnTheDisplayAndOffTheirParents(t *testing.T) {
	k := newKit(t)
	k.at["m."] = k.Add(nil, "PopupMenu", "m.")
	k.item("m.", "more")
	for i := range 5 {
		k.item("more.", strconv.Itoa(i))
	}
	display := k.Root().Rect()
	for _, at := range []geom.Vec2{{X: -50, Y: -50}, {X: 400, Y: 300}, {X: 600, Y: 10}, {X: 795, Y: 595}, {X: 1e9, Y: 1e9}} {
		behaviour[Menu](k.at["m."]).OpenAt(at)
		k.Keys("home", "right")
		outer, inner := k.at["m."].Rect(), k.at["more."].Rect()
		if !k.at["more."].IsPopup() || outer.Intersect(display) != outer || inner.Intersect(display) != inner || outer.Intersect(inner).Width() > 2 {
			t.Errorf("opened at %v, they lie at %v and %v", at, outer, inner)
		}
	}
}

func TestALongMenuScrolls(t *testing.T) {
	k := newKit(t)
	for i := range 60 {
		k.item("file.", strconv.Itoa(i))
	}
	reachable := func(name string) {
		t.Helper()
		if k.WidgetAt(uitest.Centre(k.at[name])) != k.at[name] {
			t.Errorf("%s is at %v, where it cannot be clicked", name, k.at[name].Rect())
		}
	}
	k.Keys("f10", "down", "up")
	reachable("59")
	k.Scroll(k.at["file."], 100)
	reachable("save")
	k.Move(uitest.Centre(k.at["file."]).X, 590)
	for range 40 {
		k.Update(0.1)
	}
	reachable("59")
}

func TestAnOpenMenuFollowsItsItemsAndThenRests(t *testing.T) {
	k := newKit(t)
	k.Click(k.at["file"])
	k.over("save")
	before := k.at["file."].Rect()
	k.at["quit"].SetText(strings.Repeat("quit ", 10))
	k.at["save"].Destroy()
	if after := k.at["file."].Rect(); after.Width() <= before.Width() || after.Height() >= before.Height() {
		t.Errorf("it went from %v to %v", before, after)
	}
	k.Wait(1)
	if stats := k.Stats; testing.AllocsPerRun(5, k.Step) != 0 || k.Stats != stats {
		t.Error("an unchanged frame does work")
	}
}

func TestALayoutsItemTextIsNotMarkup(t *testing.T) {
	k := newKit(t)
	const text = "[colour='FFFF0000']x"
	w := k.Load(`<Window type="MenuItem"><Property name="Text" value="` + text + `"/></Window>`)
	if got, least := w.Rect().Width(), w.Font().Extent(text); got < least {
		t.Errorf("it is %v wide, and its whole text %v", got, least)
	}
}

func TestRandomUseLeavesOnlyAChainOfMenusOpen(t *testing.T) {
	keys := strings.Fields("f10 up down left right enter escape tab pad+next ctrl+g alt+v home")
	for seed := range uint64(6) {
		k, random := newKit(t), rand.New(rand.NewPCG(seed, 1))
		var all []*ui.Widget
		k.at["bar"].Walk(func(w *ui.Widget) { all = append(all, w) })
		for range 400 {
			switch w, op := all[1+random.IntN(len(all)-1)], random.IntN(100); {
			case op == 0:
				w.Destroy()
			case op < 5:
				w.SetEnabled(op > 1)
			case op < 10:
				w.SetVisible(op > 5 && behaviour[Menu](w) == nil)
			case op < 20:
				k.Down(uitest.Centre(w).X, uitest.Centre(w).Y)
			case op < 30:
				k.Up(uitest.Centre(w).X, uitest.Centre(w).Y)
			case op < 40:
				k.Move(uitest.Centre(w).X, uitest.Centre(w).Y)
			default:
				k.Keys(keys[random.IntN(len(keys))])
			}
			k.Update(0.1)
			if slices.ContainsFunc(all, func(w *ui.Widget) bool { return w.IsPopup() && (!w.Showing() || !w.Contains(k.Popup())) }) {
				t.Fatalf("seed %d: a menu is open that does not lead to the one in front", seed)
			}
		}
	}
}
