package shell

import (
	"slices"
	"strings"

	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/look"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
)

// Dock is a place for panels, which share it as tabs.
type Dock uint8

// The docks.
const (
	Left Dock = iota
	LeftLow
	Right
	Bottom
	centre
)

// SceneWorkspace is the title of the one workspace without a background, where the 3D view shows.
const SceneWorkspace = "Scene"

// frame is the docks and what lies between them.
type frame struct {
	docks                              [centre + 1]*dock
	left                               gui.Column // holds two docks
	leftBar, lowBar, rightBar, downBar gui.Splitter
	saved                              layout
	bare                               bool // the docks at the sides are hidden
}

// A dock shows one of its panes, or none while it is folded.
type dock struct {
	s       *Shell
	kind    Dock
	box     gui.Widget // what a splitter sizes
	buttons gui.Row
	pages   gui.Widget
	panes   []*Pane
	current *Pane
	last    *Pane // what unfolding shows
}

// A Pane is a panel or a workspace: a column to fill. Give one child a stretch.
// Showing tells whether it is in view, so that a hidden one need do no work.
type Pane struct {
	gui.Column
	title   string
	command string // that shows it
	dock    *dock
	button  gui.CheckBox
	shown   core.Event
	covers  *Pane // see Cover
}

func (s *Shell) buildDocks(parent gui.Column, workspaces gui.Row) {
	body := gui.Add[gui.Row](parent, "body")
	body.SetSpacing(0)
	body.SetStretch(1)
	splitter := func(parent gui.Handle, name string) gui.Splitter {
		bar := gui.Add[gui.Splitter](parent, name)
		bar.OnMoved(s.rememberSizes)
		return bar
	}
	column := func(parent gui.Handle, name string, stretch float32) gui.Column {
		c := gui.Add[gui.Column](parent, name)
		c.SetSpacing(0)
		c.SetStretch(stretch)
		return c
	}
	side := func(kind Dock, box gui.Column) {
		d := &dock{s: s, kind: kind, box: box.Widget, buttons: backdrop(box, "tabs"), pages: gui.Add[gui.Widget](box, "pages")}
		d.buttons.SetSpacing(0)
		d.pages.SetStretch(1)
		s.docks[kind] = d
	}
	s.left = column(body, "left", 0)
	side(Left, column(s.left, "high", 1))
	s.lowBar = splitter(s.left, "lowBar")
	side(LeftLow, column(s.left, "low", 1))
	s.leftBar = splitter(body, "leftBar")

	middle := column(body, "middle", 1)
	pages := gui.Add[gui.Widget](middle, "centre")
	pages.SetStretch(1)
	s.docks[centre] = &dock{s: s, kind: centre, box: pages, buttons: workspaces, pages: pages}
	s.downBar = splitter(middle, "downBar")
	pages = gui.Add[gui.Widget](middle, "bottom")
	s.docks[Bottom] = &dock{s: s, kind: Bottom, box: pages, buttons: s.ToolRow(middle, "tabs"), pages: pages}

	s.rightBar = splitter(body, "rightBar")
	side(Right, column(body, "right", 0))

	for _, d := range s.docks[:centre] { // this takes the spare room, and then the buttons shrink
		gui.Add[gui.Widget](d.buttons, "rest").SetStretch(1000)
	}
	middle.SetMinSize(geom.V2(280, 0))
	s.docks[centre].box.SetMinSize(geom.V2(0, 120))
	s.set(s.docks[Bottom].box, "MaxSize", "0 60%")
	for _, d := range []Dock{Left, LeftLow, Bottom} {
		s.docks[d].box.SetMinSize(geom.V2(0, 90))
	}
	for _, w := range []gui.Widget{s.left.Widget, s.docks[Right].box} {
		w.SetMinSize(geom.V2(180, 0))
		s.set(w, "MaxSize", "34% 0")
	}
	s.saved = s.readLayout()
	s.applySizes()
	s.arrange()
}

// arrange hides the docks that have nothing to show, with their splitters.
func (s *Shell) arrange() {
	has := func(d Dock) bool { return len(s.docks[d].panes) > 0 && (!s.bare || d == Bottom) }
	for _, d := range []Dock{Left, LeftLow, Right} {
		s.docks[d].box.SetVisible(has(d))
	}
	s.left.SetVisible(has(Left) || has(LeftLow))
	s.leftBar.SetVisible(has(Left) || has(LeftLow))
	s.lowBar.SetVisible(has(Left) && has(LeftLow))
	s.rightBar.SetVisible(has(Right))
	bottom := s.docks[Bottom]
	bottom.buttons.SetVisible(has(Bottom))
	bottom.box.SetVisible(bottom.current != nil)
	s.downBar.SetVisible(bottom.current != nil)
}

// Panel adds a tab to a dock. Here and below, icon is a name for [look.Icon].
func (s *Shell) Panel(dock Dock, title, icon string) *Pane {
	d := s.docks[min(dock, Bottom)]
	p := d.add(title, icon, look.SheetType)
	p.SetPadding(look.Gap, look.Gap)
	p.button.SetStretch(1e-3)
	p.command = "View/Panels/" + strings.ReplaceAll(title, "/", " ")
	s.core.AddCommand(core.Command{
		Path: p.command, Doc: "Shows the panel.",
		Checked: p.Showing, Run: func() error { p.Show(); return nil },
	})
	return p
}

// Workspace adds a page to the centre, with a button at the top. The first shows at first.
func (s *Shell) Workspace(title, icon string) *Pane {
	d, skinType, shortcut := s.docks[centre], look.SheetType, ""
	if title == SceneWorkspace {
		skinType = ""
	}
	if n := len(d.panes) + 1; n <= 9 {
		shortcut = "Ctrl+F" + string(rune('0'+n))
	}
	p := d.add(title, icon, skinType)
	p.SetSpacing(0)
	p.button.SetPadding(10, 4)
	p.command = "View/Workspaces/" + strings.ReplaceAll(title, "/", " ")
	command := core.Command{
		Path: p.command, Shortcut: shortcut, Doc: "Shows the workspace.", Separator: len(d.panes) == 1,
		Checked: p.Showing, Run: func() error { p.Show(); return nil },
	}
	p.button.SetTooltip(tooltipOf(command))
	s.core.AddCommand(command)
	return p
}

func (d *dock) add(title, icon, skinType string) *Pane {
	s, buttonType := d.s, look.TabType
	if d.kind >= Bottom {
		buttonType = look.ToolType
	}
	p := &Pane{Column: add[gui.Column](s, d.pages, title, skinType), title: title, dock: d}
	p.SetArea(gui.Px(0), gui.Px(0), gui.Percent(100), gui.Percent(100))
	p.SetVisible(false)
	p.button = add[gui.CheckBox](s, d.buttons, title+"Tab", buttonType)
	p.button.SetOrder(len(d.panes))
	p.button.SetText(title)
	s.core.Fail(p.button.SetImage(look.Icon(icon)))
	p.button.OnClicked(func() {
		if d.kind == Bottom && d.current == p {
			d.show(nil)
		} else {
			d.show(p)
		}
		s.rememberTabs()
	})
	if d.kind == Bottom {
		p.button.SetPadding(8, 4)
	}
	d.panes = append(d.panes, p)
	if d.kind != centre && s.saved.Tabs[d.kind] == title || len(d.panes) == 1 && (d.kind != Bottom || !s.saved.Folded) {
		d.show(p)
	}
	s.arrange()
	return p
}

func (d *dock) find(title string) *Pane {
	if i := slices.IndexFunc(d.panes, func(p *Pane) bool { return p.title == title }); i >= 0 {
		return d.panes[i]
	}
	return nil
}

// show turns to a pane. With nil it folds the bottom dock, and leaves any other.
func (d *dock) show(p *Pane) {
	if p == nil && d.kind != Bottom {
		return
	}
	was := d.current
	d.current = p
	for _, other := range d.panes {
		other.SetVisible(other == p)
		other.button.SetChecked(other == p)
	}
	if d.s.arrange(); p != nil && p != was {
		d.last = p
		p.shown.Emit()
	}
}

// Show brings the workspace, or else the panel, of that title into view, and reports whether there is one.
func (s *Shell) Show(title string) bool {
	for _, d := range slices.Backward(s.docks[:]) {
		if p := d.find(title); p != nil {
			p.Show()
			return true
		}
	}
	return false
}

// Show brings it into view.
func (p *Pane) Show() {
	if p.dock.kind < Bottom {
		p.dock.s.setBare(false)
	}
	p.dock.show(p)
}

// OnShown calls a function each time it comes into view.
func (p *Pane) OnShown(call func()) { p.shown.On(call) }

// SetBadge shows a short text, such as a count, after its title. With "" there is none.
func (p *Pane) SetBadge(text string) {
	if text != "" {
		text = " (" + text + ")"
	}
	p.button.SetText(p.title + text)
}

// Remove takes it out of the editor.
func (p *Pane) Remove() {
	d := p.dock
	if !p.Alive() {
		return
	}
	d.panes = slices.DeleteFunc(d.panes, func(other *Pane) bool { return other == p })
	if d.last == p {
		d.last = nil
	}
	if d.current == p {
		if d.current = nil; len(d.panes) > 0 {
			d.show(d.panes[0])
		}
	}
	d.s.core.RemoveCommand(p.command)
	p.button.Destroy()
	p.Destroy()
	d.s.arrange()
}

func (s *Shell) setBare(on bool) {
	was := s.bare
	s.bare = on
	s.arrange()
	for _, d := range s.docks[:Bottom] {
		if was && !on && d.current != nil {
			d.current.shown.Emit()
		}
	}
}

func (s *Shell) toggleBottom() {
	switch d := s.docks[Bottom]; {
	case d.current != nil || len(d.panes) == 0:
		d.show(nil)
	case d.last != nil:
		d.show(d.last)
	default:
		d.show(d.panes[0])
	}
	s.rememberTabs()
}
