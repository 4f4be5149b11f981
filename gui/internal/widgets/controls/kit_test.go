package controls_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/gui/internal/ui/uitest"
	"github.com/carina-engine/carina/gui/internal/widgets/controls"
	"github.com/carina-engine/carina/internal/drawlist"
)

// newKit has a skin of round numbers: bars and thumbs are 10 pixels thick.
func newKit(t testing.TB) *uitest.Kit {
	k := uitest.New(t, controls.Classes())
	area, child, set := uitest.Area, uitest.Child, uitest.Properties
	k.Library().AddImage(&skin.Image{Name: "block", Texture: &drawlist.Texture{}, Source: skin.R(0, 0, 8, 8)})
	block := func(state string) string {
		return fmt.Sprintf(`<ImagerySection name="block"><ImageryComponent><Area/><Image name="block"/><VertFormat type="Stretched"/><HorzFormat type="Stretched"/></ImageryComponent></ImagerySection>
			<StateImagery name=%q><Layer><Section section="block"/></Layer></StateImagery>`, state)
	}
	k.Define("Button", "CEGUI/PushButton", uitest.States("Normal", "Hover", "Pushed", "PushedOff", "Disabled"))
	toggle := uitest.States("Normal", "Hover", "SelectedNormal", "SelectedHover")
	k.Define("Check", "CEGUI/ToggleButton", toggle)
	k.Define("Radio", "CEGUI/RadioButton", toggle)
	k.Define("Thumb", "CEGUI/Thumb", uitest.States("Normal", "Pushed"))
	k.Define("Slider", "CEGUI/Slider", child("__auto_thumb__", "Thumb", "0 0 10 10")+block("EnabledProgress"))
	k.Define("VBar", "CEGUI/Scrollbar", set("VerticalScrollbar", "true")+area("ThumbTrackArea", "0 10 10 100%-10")+
		child("__auto_decbtn__", "Button", "0 0 10 10")+child("__auto_incbtn__", "Button", "0 100%-10 10 100%")+child("__auto_thumb__", "Thumb", "0 0 10 10"))
	k.Define("HBar", "CEGUI/Scrollbar", child("__auto_thumb__", "Thumb", "0 0 10 10"))
	scrolls := func(name string) string {
		return area(name, "0 0 100% 100%") + area(name+"HScroll", "0 0 100% 100%-10") + area(name+"VScroll", "0 0 100%-10 100%") +
			area(name+"HVScroll", "0 0 100%-10 100%-10") +
			child("__auto_vscrollbar__", "VBar", "100%-10 0 100% 100%") + child("__auto_hscrollbar__", "HBar", "0 100%-10 100%-10 100%")
	}
	k.Define("Pane", "CEGUI/ScrollablePane", scrolls("ViewableArea"))
	k.Define("Text", "Core/StaticText", scrolls("WithFrameTextRenderArea"))
	k.Define("Progress", "CEGUI/ProgressBar", area("ProgressArea", "10 0 100%-10 100%")+block("EnabledProgress"))
	k.Define("Group", "CEGUI/GroupBox", area("inner_rect", "5 20 100%-5 100%-5"))
	k.Define("Tab", "CEGUI/TabButton", uitest.States("TopNormal", "TopSelected", "TopDisabled", "BottomSelected"))
	k.Define("Tabs", "CEGUI/TabControl", set("TabButtonType", "Tab", "TabTextPadding", "{0,25}", "TabHeight", "{0,20}")+
		child("__auto_TabPane__", "DefaultWindow", "0 20 100% 100%")+child("__auto_TabPane__Buttons", "DefaultWindow", "0 0 100% 20")+
		child("__auto_TabPane__ScrollLeft", "Button", "0 0 10 20")+child("__auto_TabPane__ScrollRight", "Button", "100%-10 0 100% 20"))
	t.Cleanup(func() {
		if len(k.Warnings) > 0 {
			t.Error(strings.Join(k.Warnings, "\n"))
		}
	})
	return k
}

func same[T comparable](t *testing.T, what string, got, want T) {
	t.Helper()
	if got != want {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func near(t *testing.T, what string, got, want float64) {
	t.Helper()
	if !(math.Abs(got-want) < 1e-3) {
		t.Errorf("%s: got %v, want %v", what, got, want)
	}
}

func property(w *ui.Widget, name string) string {
	text, _ := w.Property(name)
	return text
}

func state(w *ui.Widget) string { return w.Behaviour.(ui.Stater).State() }

// drawn returns the rectangle around all that is on the screen.
func drawn(k *uitest.Kit) (all skin.Rect) {
	for _, p := range k.Draw().List {
		switch r := skin.R(p.Box[0], p.Box[1], p.Box[2], p.Box[3]); {
		case r.Empty():
		case all.Empty():
			all = r
		default:
			all = skin.Rect{Min: all.Min.Min(r.Min), Max: all.Max.Max(r.Max)}
		}
	}
	return all
}
