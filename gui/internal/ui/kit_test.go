package ui_test

import (
	"flag"
	"fmt"
	"strings"
	"testing"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/gui/internal/ui/uitest"
)

var seeds = flag.Uint64("seeds", 15, "how many random scenes each property test tries")

// probe is a button that notes what it is sent.
type probe struct {
	w   *ui.Widget
	log []string
}

func (p *probe) Pointer(e ui.Pointer) bool {
	switch e.Kind {
	case ui.PointerDown:
		p.log = append(p.log, fmt.Sprintf("down%d", e.Clicks))
	case ui.PointerCancel:
		p.log = append(p.log, "cancel")
	case ui.PointerUp:
		if p.log = append(p.log, fmt.Sprint("up", e.At)); e.Inside {
			p.w.Emit(ui.Clicked)
		}
	}
	return e.Button == ui.ButtonLeft
}

func (p *probe) Key(k ui.Key) bool {
	if k.Activates() {
		p.w.Emit(ui.Clicked)
	}
	return k.Activates()
}

func logOf(w *ui.Widget) string { return strings.Join(w.Behaviour.(*probe).log, " ") }

// field is the least of edit boxes.
type field struct{ w *ui.Widget }

func (f field) Type(text string) { f.w.SetText(f.w.Text() + text) }

// paned keeps its children in a part.
type paned struct {
	w    *ui.Widget
	held []string
}

func (p *paned) Pane(*ui.Widget) *ui.Widget { return p.w.Part("__auto_pane__") }
func (p *paned) ChildAdded(w *ui.Widget)    { p.held = append(p.held, "+"+w.Name()+w.Text()) }
func (p *paned) ChildRemoved(w *ui.Widget)  { p.held = append(p.held, "-"+w.Name()) }

var windowLook = uitest.Area("ClientWithTitleWithFrame", "4 24 100%-4 100%-4") + uitest.Area("ClientNoTitleWithFrame", "4 4 100%-4 100%-4") +
	uitest.Child("__auto_titlebar__", "Titlebar", "0 0 100% 24", "NonClient", "true") +
	uitest.Child("__auto_closebutton__", "Button", "100%-24 4 100%-8 20", "NonClient", "true") +
	uitest.States("ActiveWithTitleWithFrame")

func newKit(t testing.TB) *uitest.Kit {
	k := uitest.New(t, []*ui.Class{
		{Name: "Probe", Focus: ui.KeyFocus, New: func(w *ui.Widget) ui.Behaviour { return &probe{w: w} }},
		{Name: "Field", Focus: ui.ClickFocus, New: func(w *ui.Widget) ui.Behaviour { return field{w} }},
		{Name: "Paned", New: func(w *ui.Widget) ui.Behaviour { return &paned{w: w} }},
	})
	k.Define("Button", "Probe", uitest.States("Enabled"))
	k.Define("Edit", "Field", uitest.States("Enabled"))
	k.Define("Label", "DefaultWindow", `<PropertyDefinition name="HorzFormatting" initialValue="LeftAligned"/>`+uitest.States("Enabled"))
	k.Define("Pane", "Paned", uitest.Child("__auto_pane__", "DefaultWindow", "10 10 100% 100%"))
	k.Define("Titlebar", "CEGUI/Titlebar", uitest.States("Active"))
	k.Define("Tooltip", "CEGUI/Tooltip", uitest.Area("TextArea", "5 5 100%-5 100%-5")+uitest.States("Enabled"))
	k.Define("Window", "CEGUI/FrameWindow", windowLook)
	k.Define("Old/Window", "CEGUI/FrameWindow", windowLook)
	return k
}

func want[T comparable](t testing.TB, what string, got, expected T) {
	t.Helper()
	if got != expected {
		t.Errorf("%s is %v, want %v", what, got, expected)
	}
}

func focusOf(k *uitest.Kit) string {
	if k.Focus() == nil {
		return "none"
	}
	return k.Focus().Name()
}

func resize(k *uitest.Kit, width, height float32) { k.Library().SetDisplay(geom.V2(width, height), 1) }
