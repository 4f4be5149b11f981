package gui

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// menuScreen is a navigable column of three buttons.
func (k *kit) menuScreen(name string) Widget {
	column := Add[Column](k.Root(), name)
	column.SetNavigable(true)
	for _, item := range []string{"a", "b", "c"} {
		Add[Button](column, item).SetText(item)
	}
	return column.Widget
}

func (k *kit) hasFocus(path string) {
	k.t.Helper()
	if got := k.Focus(); got != k.at(path) {
		k.t.Errorf("%s has the focus, not %s", k.Registry.Describe(got.Entity()), path)
	}
}

func TestAScreenComesBackWithItsFocus(t *testing.T) {
	k := newKit(t, nil)
	main, options := k.menuScreen("main"), k.menuScreen("options")
	must(Find[Button](main, "b")).OnClicked(func() { k.check(k.Push(options)) })
	options.SetVisible(false)
	k.check(k.Push(main))
	k.keys("pad:down", "pad:a")
	if k.hasFocus("options/a"); main.Visible() || k.Screen() != options {
		t.Fatal("the options do not cover the menu")
	}
	if k.Pop() != options || options.Visible() || !main.Visible() {
		t.Fatal("the menu does not come back")
	}
	k.hasFocus("main/b")

	dialog := Add[Window](k.Root(), "dialog")
	dialog.SetModal(true)
	Add[Button](dialog, "ok")
	k.check(k.Push(dialog))
	k.shows("/gui/main", "visible", true)
	k.hasFocus("dialog/ok")
	k.keys("escape")
	if k.hasFocus("main/b"); k.Screen() != main {
		t.Error("a closed dialog stays in the stack")
	}
	for _, bad := range []Widget{{}, k.Root(), k.at("main/a")} {
		if k.Push(bad) == nil {
			t.Errorf("%s became a screen", k.Registry.Describe(bad.Entity()))
		}
	}
}

func TestScreensAreAStack(t *testing.T) {
	k := newKit(t, nil)
	rapid.Check(t, func(t *rapid.T) {
		k.Root().ClearChildren()
		var model []Widget
		for range rapid.IntRange(1, 12).Draw(t, "steps") {
			name := fmt.Sprint("s", rapid.IntRange(0, 3).Draw(t, "screen"))
			w := Add[Widget](k.Root(), name)
			others := slices.DeleteFunc(slices.Clone(model), func(other Widget) bool { return other == w })
			switch rapid.SampledFrom([]string{"push", "replace", "pop", "destroy"}).Draw(t, "step") {
			case "push":
				k.check(k.Push(w))
				model = append(slices.Clone(others), w)
			case "replace":
				k.check(k.Replace(w))
				model = append(slices.DeleteFunc(others, func(other Widget) bool { return other == model[len(model)-1] }), w)
			case "pop":
				k.Pop()
				model = model[:max(len(model)-1, 0)]
			default:
				w.Destroy()
				model = others
			}
			if got := k.Screens(); !slices.Equal(got, model) {
				t.Fatalf("the stack has %d screens, want %d", len(got), len(model))
			}
			for i, w := range model {
				if w.Visible() != (i == len(model)-1) {
					t.Fatalf("screen %d of %d: visible is %v", i+1, len(model), w.Visible())
				}
			}
		}
	})
}

func TestAMessageIsAnsweredOnce(t *testing.T) {
	for name, c := range map[string]struct {
		do   func(*kit)
		want int
	}{
		"click":   {func(k *kit) { k.click(k.at("message/body/buttons/1")) }, 1},
		"enter":   {func(k *kit) { k.keys("enter") }, 0},
		"gamepad": {func(k *kit) { k.keys("pad:right", "pad:a") }, 1},
		"escape":  {func(k *kit) { k.keys("escape") }, Dismissed},
		"destroy": {func(k *kit) { k.check(k.Registry.Destroy(k.at("message").Entity())); k.frames(2) }, Dismissed},
	} {
		t.Run(name, func(t *testing.T) {
			k := newKit(t, nil)
			for _, simulating := range []bool{true, false} {
				k.journal.SetSimulating(simulating)
				result := k.Message("Quit?", MessageOptions{Buttons: []string{"Yes", "No"}})
				if k.frames(2); result.Done() || !k.WantsKeys() {
					t.Fatal("it does not wait")
				}
				c.do(k)
				if got, err := result.Result(); !result.Done() || got != c.want || err != nil {
					t.Errorf("answered %v, %v; done: %v", got, err, result.Done())
				}
				if k.Stats().Widgets > 0 || k.WantsKeys() || len(k.messages.waiting) > 0 {
					t.Error("something of it is left")
				}
			}
		})
	}
}

func TestAMessageFitsItsTextAndButtons(t *testing.T) {
	k := newKit(t, nil)
	k.Message(strings.Repeat("Many words. ", 40), MessageOptions{Title: "Title", Buttons: strings.Fields("One Two Three Four Five Six")})
	box, text := k.at("message").Rect(), k.at("message/body/text").Rect()
	first, last := k.at("message/body/buttons/0").Rect(), k.at("message/body/buttons/5").Rect()
	if text.Height < 80 || first.Y < text.Y+text.Height || first.X < box.X || last.X+last.Width > box.X+box.Width || last.Y+last.Height > box.Y+box.Height {
		t.Errorf("in %v the text is at %v, and the buttons go from %v to %v", box, text, first, last)
	}
}
