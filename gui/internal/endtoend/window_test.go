//go:build cgo && linux

package endtoend_test

import (
	"fmt"
	"testing"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/internal/testenv"
)

func TestALoginIsTypedAndClickedInAWindow(t *testing.T) {
	if testing.Short() {
		t.Skip("opens a window")
	}
	desktop := testenv.NewDesktop(t)
	t.Setenv("CARINA_USER", t.TempDir())
	g := newGame(carina.Window)
	check(t, g.Open())
	defer func() { check(t, g.Close()) }()
	frame := func() error { return g.RunFrames(1) }
	click := func(path string) { // without a window manager, the window is at the screen's corner
		at := widget(t, g, path).Rect().Center()
		desktop.Do(fmt.Sprintf("mousemove %.0f %.0f click 1", at.X, at.Y))
	}
	check(t, g.RunFrames(2))

	click("login/form/password")
	desktop.Do("type " + password)
	desktop.Await("the password is typed", frame, func() bool { return widget(t, g, "login/form/password").Text() == password })
	click("login/form/name")
	desktop.Do("type Ada")
	click("login/form/buttons/enter")
	desktop.Await("the HUD shows", frame, func() bool { return g.GUI.Screen().Name() == "hud" })
	if name := widget(t, g, "hud/plate/name").Text(); name != "Ada" {
		t.Errorf("the player is called %q", name)
	}
}
