package gui

import (
	"fmt"
	"slices"
	"testing"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/input"
)

func noteGrabs(w Widget) *[]string {
	var heard []string
	w.SetGrabbable(true)
	w.SetArea(Px(100), Px(100), Px(200), Px(30))
	w.OnGrabbed(func(at geom.Vec2) { heard = append(heard, fmt.Sprint("grab ", at.X, at.Y)) })
	w.OnDragged(func(at geom.Vec2) { heard = append(heard, fmt.Sprint("drag ", at.X, at.Y)) })
	w.OnReleased(func(kept bool) { heard = append(heard, fmt.Sprint("release ", kept)) })
	return &heard
}

func TestAGrabFollowsThePointerUntilReleaseOrEscape(t *testing.T) {
	k := newKit(t, nil)
	heard := noteGrabs(Add[Widget](k.Root(), "map"))
	down, up := input.ButtonEvent(input.ButtonLeft, true), input.ButtonEvent(input.ButtonLeft, false)
	for _, e := range []input.Event{input.PointerEvent(110, 105), down, input.PointerEvent(50, 300), up, input.PointerEvent(120, 110), down} {
		k.push(e)
	}
	k.keys("escape")
	k.push(input.PointerEvent(130, 110), up)
	if want := []string{"grab 10 5", "drag -50 200", "release true", "grab 20 10", "release false"}; !slices.Equal(*heard, want) {
		t.Errorf("heard %q, want %q", *heard, want)
	}
}

func TestAGrabbableBoxIsDraggedUntilAClickFocusesIt(t *testing.T) {
	k := newKit(t, nil)
	box := Add[EditBox](k.Root(), "number")
	box.SetText("12")
	heard := noteGrabs(box.Widget)
	drag := func() {
		k.push(input.PointerEvent(110, 105), input.ButtonEvent(input.ButtonLeft, true))
		k.push(input.PointerEvent(150, 105), input.ButtonEvent(input.ButtonLeft, false))
	}
	if drag(); box.Focused() {
		t.Error("a drag gave it the focus")
	}
	if k.click(box); box.SelectedText() != "12" || !box.Focused() {
		t.Errorf("a click selected %q", box.SelectedText())
	}
	drag()
	if want := []string{"grab 10 5", "drag 50 5", "release true"}; !slices.Equal(*heard, want) {
		t.Errorf("heard %q, want %q", *heard, want)
	}
}
