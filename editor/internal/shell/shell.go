// Package shell is the editor's frame: menus, docks, workspaces, the status line and dialogs.
package shell

import (
	"strconv"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/look"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/systems"
)

// Shell is the frame.
type Shell struct {
	core    *core.Core
	root    gui.Widget
	toolbar gui.Row
	pointer geom.Vec2 // in the whole window
	front   core.Document
	actions []FileAction
	folder  asset.ID // see RunIn

	frame
	menus   menus
	status  status
	dialogs dialogs
	drag    drag
}

// Open builds the frame under /gui/editor, and becomes core's Prompter.
func Open(c *core.Core) (*Shell, error) {
	if err := look.Load(c.App.Assets, c.GUI); err != nil {
		return nil, err
	}
	root, err := gui.Create[gui.Widget](c.GUI.Root(), "editor")
	if err != nil {
		return nil, err
	}
	s := &Shell{core: c, root: root, front: c.Front()}
	root.SetTool(true)
	root.SetSkin(look.Skin)
	all := gui.Add[gui.Column](root, "frame")
	all.SetArea(gui.Px(0), gui.Px(0), gui.Percent(100), gui.Percent(100))
	all.SetSpacing(0)
	s.buildDocks(all, s.buildTop(all))
	s.buildStatus(all)
	s.addCommands()

	c.Prompter = prompter{s}
	c.DocumentsChanged.On(s.followFront)
	c.CommandsChanged.On(func() { s.menus.stale = true })
	c.Input.Intercept(s.intercept)
	c.App.Systems.Add(systems.FrameUpdate, "editor.shell", s.update, systems.Before(gui.UpdateSystem))
	return s, nil
}

// buildTop makes the top bar, and returns its place for the workspaces' buttons.
func (s *Shell) buildTop(parent gui.Column) (middle gui.Row) {
	top := backdrop(parent, "top")
	top.SetPaddingSides(0, 0, look.Pad, 0)
	s.menus.bar, s.menus.stale = gui.Add[gui.MenuBar](top, "menus"), true
	middle = gui.Add[gui.Row](top, "workspaces")
	s.toolbar = gui.Add[gui.Row](top, "tools")
	s.toolbar.SetJustify(gui.JustifyEnd)
	middle.SetPadding(0, 5)
	s.toolbar.SetPadding(0, 5)
	for _, side := range []gui.Widget{s.menus.bar.Widget, s.toolbar.Widget} { // equal, so that the rest is centred
		side.SetSize(geom.V2(1, 34))
		side.SetStretch(1)
	}
	return middle
}

// backdrop adds a row in the colour of what lies between the docks.
func backdrop(parent gui.Handle, name string) gui.Row {
	row := gui.Add[gui.Row](parent, name, look.BarType)
	look.SetBackground(row.Widget, look.Backdrop)
	row.SetPadding(0, 0)
	return row
}

func (s *Shell) update(t systems.Tick) {
	s.updateMenus()
	s.updateStatus(t.RealDt)
	s.updateDrag()
}

// intercept sees each event before the widgets do.
func (s *Shell) intercept(e input.Raw) bool {
	s.pointer = e.Pointer
	if e.Kind != input.RawDown && e.Kind != input.RawRepeat {
		return false
	}
	s.updateMenus() // an earlier event of this frame may have enabled a shortcut
	d := s.dialogs.open
	return d != nil && d.key != nil && d.key(e.Control)
}

// followFront shows the scene when its document comes to the front.
func (s *Shell) followFront() {
	if front := s.core.Front(); front != s.front {
		if s.front = front; front == s.core.SceneDocument() {
			s.docks[centre].show(s.docks[centre].find(SceneWorkspace))
		}
	}
}

// Root returns /gui/editor, for popups and windows.
func (s *Shell) Root() gui.Widget { return s.root }

// Toolbar returns the row at the top right, for the play controls.
func (s *Shell) Toolbar() gui.Row { return s.toolbar }

// add makes a widget with a name, or with a numbered one like it if that is taken.
func add[H gui.Handle](s *Shell, parent gui.Handle, name string, skinType ...string) H {
	w, _ := gui.As[gui.Widget](parent)
	name = registry.SafeName(name)
	free := name
	for n := 2; ; n++ {
		if _, taken := s.core.Registry.Lookup(w.Path() + "/" + free); !taken {
			return gui.Add[H](parent, free, skinType...)
		}
		free = name + strconv.Itoa(n)
	}
}

// set sets a property that the editor's skin is known to have.
func (s *Shell) set(w gui.Widget, property, value string) {
	s.core.Fail(w.SetProperty(property, value))
}
