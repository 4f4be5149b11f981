// Package viewport is the editor's Scene workspace: the camera, the grid, picking,
// the gizmos, and the dropping of files into the scene.
package viewport

import (
	"image"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/shell"
	"github.com/carina-engine/carina/editor/internal/viewport/gizmo"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/internal/stage"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

// viewport's points count pixels from the corner of its area, as the canvas's do.
type viewport struct {
	*core.Core
	shell *shell.Shell
	stage *stage.Stage
	pane  *shell.Pane
	area  gui.Widget

	settings
	memory memory
	camera camera
	eye    ecs.Entity // that the renderer looks through
	view   gizmo.View // of this frame

	tool    gizmo.Tool
	toolRow toolRow
	hand    hand
	edit    *edit
	changes changes
	objects objects
	outline outline
	icons   icons
	painter gizmo.Painter
	points  []geom.Vec2 // scratch space
}

// Open adds the Scene workspace.
func Open(c *core.Core, s *shell.Shell) error {
	open(c, s)
	return nil
}

func open(c *core.Core, s *shell.Shell) *viewport {
	v := &viewport{Core: c, shell: s, stage: stage.Of(c.World), tool: gizmo.Move, camera: defaultCamera()}
	v.recall()
	v.eye = c.World.Spawn(ecs.Local{}, scene.At(0, 0, 0), render.Camera{Disabled: true})
	v.stage.Camera, v.stage.Deaf = v.eye, true
	v.openObjects()
	v.openChanges()
	v.addCommands()

	v.pane = s.Workspace("Scene", "scene")
	v.pane.OnShown(func() { c.SetFront(c.SceneDocument()) })
	v.addToolRow()
	v.area = gui.Add[gui.Widget](v.pane, "view")
	v.area.SetStretch(1)
	c.Fail(v.area.SetProperty(passThrough, "false"))
	s.AcceptFiles(v.area, v.takes, v.drop)
	c.Input.Intercept(v.intercept)

	c.App.Systems.Add(systems.FrameUpdate, "editor.viewport", v.update, systems.After(gui.UpdateSystem))
	c.App.Systems.Add(systems.Frame2D, "editor.gizmos", v.draw, systems.If(v.looking))
	c.App.OnClose(v.remember)
	return v
}

const passThrough = "MousePassThroughEnabled"

// looking reports whether the scene shows through the editor's camera, and not the game's.
func (v *viewport) looking() bool {
	return v.stage.Camera == v.eye && v.pane.Showing() && v.view.Size.X > 0
}

func (v *viewport) update(t systems.Tick) {
	v.fit()
	v.followScene(t.RealDt)
	if !v.looking() {
		v.letGo(true)
		v.hand.events = v.hand.events[:0]
		v.icons.show(0)
	}
	v.act(t.RealDt)
	v.aim()
	v.toolRow.refresh(v)
}

// fit gives the game the area, whichever camera it is seen through.
func (v *viewport) fit() {
	if v.stage.Hidden = !v.pane.Showing(); v.stage.Hidden {
		return
	}
	r := v.area.WindowRect()
	x, y := int(r.X+0.5), int(r.Y+0.5)
	v.stage.Rect = image.Rect(x, y, max(int(r.X+r.Width+0.5), x+1), max(int(r.Y+r.Height+0.5), y+1))
	v.view = v.camera.view(v.stage.Size())
}

func (v *viewport) draw(systems.Tick) {
	canvas := v.Render.Canvas()
	canvas.Push(render.Placement{Space: render.WindowSpace})
	defer canvas.Pop()
	v.painter.Canvas = canvas
	v.noteChanges()
	if v.Grid {
		v.drawGrid(canvas)
	}
	v.drawOutline(canvas)
	v.drawIcons(canvas)
	v.drawGizmo(canvas)
	v.drawBand(canvas)
	v.drawLanding(canvas)
	v.drawCompass(canvas)
}

// changes finds out when what is kept about the scene is out of date.
type changes struct {
	moved, grown         *ecs.Query
	seenMoved, seenGrown ecs.Version
	revision, assets     uint64
}

func (v *viewport) openChanges() {
	v.changes.moved = ecs.NewQuery(v.World, ecs.Watch[scene.World]())
	v.changes.grown = ecs.NewQuery(v.World, ecs.Watch[scene.Bounds]())
	v.SelectionChanged.On(func() { v.outline.stale, v.icons.moved = true, true })
	v.ModeChanged.On(func() { v.letGo(true) })
	v.WorldChanged.On(func() {
		v.outline.stale, v.icons.moved = true, true
		if v.edit == nil || !v.edit.writing {
			v.icons.stale = true
			v.endEdit(true) // its objects may be gone
		}
	})
}

// noteChanges sees what no event tells of: a running game, the console, a file that has loaded.
func (v *viewport) noteChanges() {
	c, moved := &v.changes, v.Mode() == core.Playing
	for range c.moved.Changed(&c.seenMoved) {
		moved = true
	}
	for range c.grown.Changed(&c.seenGrown) {
		moved = true
	}
	if revision, assets := c.moved.Revision(), v.App.Assets.Generation(); revision != c.revision || assets != c.assets {
		c.revision, c.assets, moved, v.icons.stale = revision, assets, true, true
	}
	if moved {
		v.outline.stale, v.icons.moved = true, true
	}
}
