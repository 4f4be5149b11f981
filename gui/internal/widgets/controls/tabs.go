package controls

import (
	"slices"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/ui"
)

const (
	pagesPart       = "__auto_TabPane__"
	stripPart       = "__auto_TabPane__Buttons"
	scrollLeftPart  = "__auto_TabPane__ScrollLeft"
	scrollRightPart = "__auto_TabPane__ScrollRight"
	tabButtonPrefix = "__auto_btn"

	tabRise = 8 // how much higher than its font a tab is by default
)

// automaticHeight is CEGUI's TabHeight for one that follows the font.
var automaticHeight = ui.Dim{Offset: -1}

type stripSide uint8

const (
	atTop stripSide = iota
	atBottom
)

// Tabs shows one of its children, its pages, at a time. A page's text is its tab's.
// It emits [ui.Changed] with the index of the page that shows.
type Tabs struct {
	w               *ui.Widget
	tabs            []*tabButton // in the order of the pages
	current         *tabButton
	wanted          int // a page that was selected before it was there, or -1
	buttonType      string
	height, padding ui.Dim
	side            stripSide
	offset, length  float32 // how far the strip is scrolled, and its whole length
	reveal          bool    // the next layout scrolls to the current tab
}

func tabsClass() *ui.Class {
	return &ui.Class{
		Name: "CEGUI/TabControl",
		New: func(w *ui.Widget) ui.Behaviour {
			return &Tabs{w: w, wanted: -1, height: automaticHeight, padding: ui.Dim{Offset: 5}}
		},
		Properties: []ui.Property{
			ui.Value("TabHeight", ui.ParseDim, ui.Dim.String, (*Tabs).tabHeight, func(t *Tabs, d ui.Dim) { t.height = d }),
			ui.Value("TabTextPadding", ui.ParseDim, ui.Dim.String, func(t *Tabs) ui.Dim { return t.padding }, func(t *Tabs, d ui.Dim) { t.padding = d }),
			ui.Choice("TabPanePosition", []string{"Top", "Bottom"}, func(t *Tabs) stripSide { return t.side }, (*Tabs).setSide),
			ui.StringField("TabButtonType", func(t *Tabs) *string { return &t.buttonType }),
			ui.Int("SelectedTab", (*Tabs).Selected, (*Tabs).Select),
		},
	}
}

func (t *Tabs) tabHeight() ui.Dim {
	if t.height == automaticHeight {
		return ui.Dim{Offset: tabRise + t.w.Font().Height}
	}
	return t.height
}

// Init implements [ui.Initer].
func (t *Tabs) Init() {
	t.setSide(t.side)
	for _, name := range [...]string{scrollLeftPart, scrollRightPart} {
		if button := t.w.Part(name); button != nil {
			button.SetAutoRepeat(true)
		}
	}
}

// setSide tells the panes which of their edges to draw. Their areas read it too.
func (t *Tabs) setSide(side stripSide) {
	t.side = side
	top, bottom := "0", "1"
	if side == atBottom {
		top, bottom = bottom, top
	}
	for _, name := range [...]string{pagesPart, stripPart} {
		if pane := t.w.Part(name); pane != nil {
			// A look need not define these.
			_ = pane.SetProperty("EnableTop", top)
			_ = pane.SetProperty("EnableBottom", bottom)
		}
	}
	t.repaintTabs()
}

func (t *Tabs) repaintTabs() {
	for _, tab := range t.tabs {
		if tab.w != nil {
			tab.w.Repaint()
		}
	}
}

// Pane implements [ui.PaneOwner].
func (t *Tabs) Pane(*ui.Widget) *ui.Widget { return t.w.Part(pagesPart) }

// ChildAdded implements [ui.ChildWatcher]. A page without a size fills the pane.
func (t *Tabs) ChildAdded(page *ui.Widget) {
	if t.indexOf(page) >= 0 {
		return
	}
	if page.Area().Size == (ui.Pair{}) {
		page.SetSize(ui.Pair{X: ui.Dim{Scale: 1}, Y: ui.Dim{Scale: 1}})
	}
	tab := &tabButton{tabs: t, page: page}
	t.tabs = append(t.tabs, tab)
	page.SetVisible(false)
	if t.current == nil || t.wanted == len(t.tabs)-1 {
		t.show(tab)
	}
	t.w.Relayout()
}

// ChildRemoved implements [ui.ChildWatcher]. The next page takes the place of the current one.
func (t *Tabs) ChildRemoved(page *ui.Widget) {
	at := t.indexOf(page)
	if at < 0 {
		return
	}
	gone := t.tabs[at]
	t.tabs = slices.Delete(t.tabs, at, at+1)
	if gone.w != nil {
		gone.w.Destroy()
	}
	if gone == t.current {
		var next *tabButton
		if len(t.tabs) > 0 {
			next = t.tabs[min(at, len(t.tabs)-1)]
		}
		t.current = nil
		t.show(next)
	} else if !page.Destroyed() {
		page.SetVisible(true)
	}
	t.w.Relayout()
}

func (t *Tabs) indexOf(page *ui.Widget) int {
	return slices.IndexFunc(t.tabs, func(tab *tabButton) bool { return tab.page == page })
}

// order follows the pages, which may have been moved among themselves.
func (t *Tabs) order() {
	next := 0
	for page := range t.w.Content() {
		if next < len(t.tabs) && t.tabs[next].page == page {
			next++
		} else if at := t.indexOf(page); at > next {
			t.tabs[next], t.tabs[at] = t.tabs[at], t.tabs[next]
			next++
		}
	}
}

// Count returns the number of pages.
func (t *Tabs) Count() int { return len(t.tabs) }

// Page returns the page that shows, or nil.
func (t *Tabs) Page() *ui.Widget {
	if t.current == nil {
		return nil
	}
	return t.current.page
}

// Selected returns the index of the page that shows, or -1.
func (t *Tabs) Selected() int {
	t.order()
	return slices.Index(t.tabs, t.current)
}

// Select shows a page. One that is not there yet shows if it comes before the next layout.
func (t *Tabs) Select(index int) {
	t.order()
	t.wanted = index
	t.w.Relayout()
	if index >= 0 && index < len(t.tabs) {
		t.show(t.tabs[index])
	}
}

// SelectPage shows a page, and reports whether it is one.
func (t *Tabs) SelectPage(page *ui.Widget) bool {
	at := t.indexOf(page)
	if at >= 0 {
		t.show(t.tabs[at])
	}
	return at >= 0
}

func (t *Tabs) show(tab *tabButton) {
	old := t.current
	if tab == old && tab != nil {
		return
	}
	t.current, t.reveal = tab, true
	focused := old != nil && (old.page.FocusedWithin() || old.w != nil && old.w.Focused())
	if old != nil {
		old.page.SetVisible(false)
	}
	if tab != nil {
		tab.page.SetVisible(true)
		if focused && tab.w != nil {
			t.w.Context().SetFocus(tab.w)
		}
	}
	t.repaintTabs()
	t.w.Relayout()
	t.w.Emit(ui.Changed, t.Selected())
}

// turn shows the nearest enabled page in a direction, going round at the ends.
func (t *Tabs) turn(way int) bool {
	n, at := len(t.tabs), t.Selected()
	for i := 1; i < n; i++ {
		if tab := t.tabs[(at+n+way*i)%n]; tab.page.Enabled() {
			t.show(tab)
			return true
		}
	}
	return false
}

// Key implements [ui.KeyHandler]: Ctrl with Tab, Page Up or Page Down, and a gamepad's bumpers.
func (t *Tabs) Key(k ui.Key) bool {
	switch {
	case k.Name == "previous", k.Ctrl && (k.Name == "pageup" || k.Name == "tab" && k.Shift):
		return t.turn(-1)
	case k.Name == "next", k.Ctrl && (k.Name == "pagedown" || k.Name == "tab"):
		return t.turn(1)
	}
	return false
}

// Measure implements [ui.Measurer]: room for the largest page, the frame and the tabs.
func (t *Tabs) Measure() geom.Vec2 {
	var size geom.Vec2
	for _, tab := range t.tabs {
		size = size.Max(least(tab.page, 0))
		if tab.page.Behaviour == nil {
			size = size.Max(wanted(tab.page, 0))
		}
	}
	if pane := t.w.Part(pagesPart); pane != nil {
		size = size.Add(inset(pane, "inner_rect"))
	}
	return size.Add(geom.V2(0, t.tabHeight().Offset))
}
