package gui

import (
	"testing"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/input"
)

func TestEscapeClosesAnyModalWidget(t *testing.T) {
	for _, typ := range []string{"Panel", "Widget", "Window", "Grid"} {
		for _, key := range []string{"escape", "pad:b"} {
			k := newKit(t, nil)
			reached, closed := k.presses(map[string]string{"it": key}), 0
			menu := Add[Widget](k.Root(), "pause", typ)
			Add[Button](menu, "resume")
			menu.SetModal(true)
			menu.SetClosable(false)
			menu.OnClosed(func() { closed++ })
			k.check(k.Push(menu))
			if k.keys(key); !menu.Visible() {
				t.Errorf("%s closed a %s that is not closable", key, typ)
			}
			menu.SetClosable(true)
			if k.keys(key); menu.Visible() || k.Screen().Alive() || closed != 1 || len(reached) != 0 {
				t.Errorf("%s in a %s: visible %v, closed %d times, and the game got it %d times", key, typ, menu.Visible(), closed, len(reached))
			}
		}
	}
}

func TestAScreenSignalsClosedOnceHoweverItLeaves(t *testing.T) {
	k := newKit(t, nil)
	w, closed := Add[Window](k.Root(), "dialog"), 0
	w.OnClosed(func() { closed++ })
	for name, leave := range map[string]func(){
		"pop": func() { k.Pop() }, "close": w.Close, "hide": func() { w.SetVisible(false) },
		"replace": func() { k.check(k.Replace(k.menuScreen("other"))) },
	} {
		closed = 0
		k.check(k.Push(w))
		k.check(k.Push(k.menuScreen("cover")))
		k.Pop()
		if k.frames(2); closed != 0 {
			t.Error("being covered closed it")
		}
		leave()
		if k.frames(3); closed != 1 {
			t.Errorf("%s signalled closed %d times", name, closed)
		}
	}
	closed = 0
	w.SetHideOnClose(false) // its handler would ask again
	k.check(k.Push(w))
	k.Pop()
	if k.frames(3); closed != 0 {
		t.Error("a pop asked to close a window")
	}
}

func TestAMenuKeepsItsFocus(t *testing.T) {
	for name, c := range map[string]struct {
		do   func(*kit)
		want string
	}{
		"disabled":      {func(k *kit) { k.at("menu/b").SetEnabled(false) }, "c"},
		"hidden":        {func(k *kit) { k.at("menu/b").SetVisible(false) }, "c"},
		"destroyed":     {func(k *kit) { k.at("menu/b").Destroy() }, "c"},
		"last two gone": {func(k *kit) { k.at("menu/b").Destroy(); k.at("menu/c").Destroy() }, "a"},
		"click outside": {func(k *kit) { k.clickAt(geom.V2(600, 600)) }, "b"},
		"click on HUD":  {func(k *kit) { k.click(k.at("hud")) }, "b"},
		"click on item": {func(k *kit) { k.click(k.at("menu/a")) }, "a"},
		"blurred":       {func(k *kit) { k.Blur(); k.keys("pad:a") }, "b"},
	} {
		t.Run(name, func(t *testing.T) {
			k := newKit(t, nil)
			reached := k.presses(map[string]string{"it": "pad:a"})
			Add[Button](k.Root(), "hud").SetArea(Px(300), Px(0), Px(50), Px(50))
			k.check(k.Push(k.menuScreen("menu")))
			k.keys("down")
			c.do(k)
			clicks := 0
			must(Find[Button](k.at("menu"), c.want)).OnClicked(func() { clicks++ })
			if k.keys("pad:a"); clicks != 1 || len(reached) != 0 {
				t.Errorf("%d clicks, and the game got A %d times", clicks, len(reached))
			}
		})
	}
}

func TestAHeldKeyIsOneActOnASlider(t *testing.T) {
	k := newKit(t, nil)
	s := Add[Slider](k.Root(), "s")
	s.SetMax(100)
	s.SetStep(1)
	var accepted []float64
	s.OnAccepted(func(v float64) { accepted = append(accepted, v) })
	s.Focus()
	for i, control := range []string{"pad:right", "pad:+leftx"} {
		from := s.Value()
		k.hold(control, 1)
		k.frames(50)
		if k.hold(control, 0); len(accepted) != i+1 || accepted[i] != s.Value() || s.Value() < from+4 {
			t.Fatalf("%s: accepted %v on the way to %v", control, accepted, s.Value())
		}
	}
	k.hold("left", 1)
	k.Blur()
	if k.frames(2); len(accepted) != 3 {
		t.Errorf("losing the focus left it at %v", accepted)
	}
}

func TestAClickedLogLeavesTheGameItsKeys(t *testing.T) {
	k := newKit(t, nil)
	reached := k.presses(map[string]string{"walk": "w", "jump": "space", "look": "up", "map": "tab"})
	log := Add[TextArea](k.Root(), "log")
	log.SetText("hello")
	log.SetReadOnly(true)
	k.click(log)
	k.keys("w", "space", "up", "tab", "leftctrl+a", "leftctrl+c")
	if len(reached) != 4 || k.WantsKeys() || k.Input.Clipboard() != "hello" {
		t.Errorf("the game got %d keys, and the clipboard has %q", len(reached), k.Input.Clipboard())
	}
}

func TestDraggingOneWidgetOntoAnother(t *testing.T) {
	k := newKit(t, nil)
	item, slot := Add[Button](k.Root(), "item"), Add[Image](k.Root(), "slot")
	item.SetArea(Px(0), Px(0), Px(40), Px(40))
	slot.SetArea(Px(100), Px(0), Px(40), Px(40))
	item.SetDragSource(true)
	slot.SetDropTarget(true)
	var h heard
	item.OnClicked(func() { h = append(h, "clicked") })
	item.OnDragStarted(func() { h = append(h, "started") })
	item.OnDragEnded(func(target Widget) { note[bool](&h, "ended")(target == slot.Widget) })
	slot.OnReceived(func(source Widget) { h = append(h, "received "+source.Name()) })
	grab := func(x float32) {
		k.push(input.PointerEvent(20, 20), input.ButtonEvent(input.ButtonLeft, true), input.PointerEvent(x, 20))
	}
	drop := func() { k.push(input.ButtonEvent(input.ButtonLeft, false)) }
	resting := len(k.drawn())
	grab(23)
	drop()
	h.are(t, "clicked")
	if grab(120); len(k.drawn()) < 2*resting {
		t.Error("no copy follows the pointer")
	}
	drop()
	h.are(t, "started", "received item", "ended true")
	if len(k.drawn()) != resting {
		t.Error("the copy stays")
	}
	for _, spoil := range []func(){
		func() { k.push(input.PointerEvent(300, 300)) }, func() { k.keys("escape") }, func() { slot.SetEnabled(false) },
	} {
		grab(120)
		spoil()
		drop()
		h.are(t, "started", "ended false")
	}
	slot.SetEnabled(true)
	grab(120)
	item.Destroy()
	drop()
	h.are(t, "started")
}

func TestTypingWaitsForTheHandlerThatMovesTheFocus(t *testing.T) {
	k := newKit(t, nil)
	form := Add[Column](k.Root(), "form")
	boxes := []EditBox{Add[EditBox](form, "a"), Add[EditBox](form, "b"), Add[EditBox](form, "c")}
	for i, box := range boxes[:2] {
		box.On("accepted", func([]any) { boxes[i+1].Focus() })
	}
	boxes[0].Focus()
	k.frames(1)
	enter := must(input.FindControl("enter"))
	for _, char := range "ada\nsecret\nagain" { // all within one frame
		if char == '\n' {
			k.Input.Push(input.ControlEvent(enter, 1), input.ControlEvent(enter, 0))
		} else {
			k.Input.Push(input.TextEvent(char))
		}
	}
	k.frames(4)
	for i, want := range []string{"ada", "secret", "again"} {
		if got := boxes[i].Text(); got != want {
			t.Errorf("box %d has %q, want %q", i, got, want)
		}
	}
}

func TestOneDialogAfterAnotherGivesTheFocusBack(t *testing.T) {
	k := newKit(t, nil)
	box := Add[EditBox](k.Root(), "box")
	box.Focus()
	k.frames(1)
	for range 2 { // the second comes in the frame in which the first goes
		dialog := Add[Window](k.Root(), "dialog")
		dialog.SetModal(true)
		Add[Button](dialog, "ok").Focus()
		k.frames(1)
		dialog.Destroy()
	}
	if k.frames(1); !box.Focused() {
		t.Error("the edit box does not have the focus again")
	}
}
