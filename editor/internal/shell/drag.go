package shell

import (
	"slices"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/editor/internal/folders"
	"github.com/carina-engine/carina/editor/internal/look"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
)

// drag is a file on its way from one pane to another.
type drag struct {
	file    asset.ID
	ghost   gui.Row // its name, at the pointer
	targets []target
	pruneAt int // how many targets there may be before the dead ones are dropped
}

type target struct {
	w      gui.Widget
	takes  func(asset.ID) bool
	marked bool // it is a drop target only for this drag
}

// OfferFiles makes a widget one that a file can be dragged from. file says which, or "" for none.
func (s *Shell) OfferFiles(source gui.Widget, file func() asset.ID) {
	source.SetDragSource(true)
	s.set(source, "DragCopy", "false")
	source.OnDragStarted(func() { s.beginDrag(file()) })
	source.OnDragEnded(func(gui.Widget) { s.endDrag() })
}

// AcceptFiles makes a widget a target for a file that is dragged from the asset browser.
// takes, which may be nil, says which it wants. The pointer is where the file was dropped,
// so a tree's Pointed tells the row.
func (s *Shell) AcceptFiles(to gui.Handle, takes func(file asset.ID) bool, dropped func(file asset.ID)) {
	w, _ := gui.As[gui.Widget](to)
	if takes == nil {
		takes = func(asset.ID) bool { return true }
	}
	d := &s.drag
	if len(d.targets) >= d.pruneAt {
		d.targets = slices.DeleteFunc(d.targets, func(t target) bool { return !t.w.Alive() })
		d.pruneAt = 2*len(d.targets) + 16
	}
	d.targets = append(d.targets, target{w: w, takes: takes})
	w.OnReceived(func(gui.Widget) {
		if d.file != "" && takes(d.file) {
			dropped(d.file)
		}
	})
}

// DraggedFile returns the file that is being dragged, or "".
func (s *Shell) DraggedFile() asset.ID { return s.drag.file }

func (s *Shell) beginDrag(file asset.ID) {
	d := &s.drag
	if s.endDrag(); file == "" {
		return
	}
	d.file = file
	for i := range d.targets {
		if t := &d.targets[i]; t.w.Alive() && !t.w.DropTarget() && t.takes(file) {
			t.marked = true
			t.w.SetDropTarget(true)
		}
	}
	_, name := folders.Split(file)
	d.ghost = gui.Add[gui.Row](s.root, "dragged", look.BarType)
	s.set(d.ghost.Widget, "MousePassThroughEnabled", "true")
	d.ghost.SetAlpha(0.9)
	s.core.Fail(gui.Add[gui.Image](d.ghost, "icon").SetImage(look.FileIcon(file)))
	gui.Add[gui.Label](d.ghost, "name").SetText(name)
	s.updateDrag()
}

func (s *Shell) updateDrag() {
	if s.drag.file != "" {
		s.drag.ghost.SetPosition(s.pointer.Add(geom.V2(14, 12)))
	}
}

func (s *Shell) endDrag() {
	d := &s.drag
	if d.file == "" {
		return
	}
	d.file = ""
	d.ghost.Destroy()
	for i := range d.targets {
		if t := &d.targets[i]; t.marked {
			t.marked = false
			t.w.SetDropTarget(false)
		}
	}
}
