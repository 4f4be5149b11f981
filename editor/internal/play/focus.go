package play

import (
	"fmt"
	"image"
	"strings"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/look"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/input"
)

// frameWidth is in pixels.
const frameWidth = 2

// focus is the coloured frame round the game, which tells whether that has the input.
type focus struct {
	sides    [4]gui.Widget
	around   image.Rectangle
	color    geom.Color // zero while it is hidden
	captured bool
}

func (p *player) openFocus() {
	for i := range p.focus.sides {
		side := gui.Add[gui.Widget](p.shell.Root(), fmt.Sprint("playing", i), "Static")
		p.Fail(side.SetProperty("FrameEnabled", "false"))
		p.Fail(side.SetProperty("MousePassThroughEnabled", "true"))
		side.SetVisible(false)
		p.focus.sides[i] = side
	}
	p.Input.Intercept(p.intercept)
}

// intercept gives the game the input at a click on it, and takes that away at one elsewhere.
func (p *player) intercept(e input.Raw) bool {
	switch s := p.stage; {
	case e.Kind != input.RawDown || !strings.HasPrefix(e.Control, "mouse:") || p.Mode() != core.Playing:
	case s.Deaf:
		s.Deaf = s.Hidden || p.looking() || !s.Holds(e.Pointer) || p.covered(e.Pointer)
	case !p.focus.captured:
		s.Deaf = !s.Holds(e.Pointer)
	}
	return false
}

// covered reports whether a menu or a dialog keeps a click from the game.
func (p *player) covered(at geom.Vec2) bool {
	w := p.GUI.WidgetAt(at)
	if !w.Alive() {
		return p.GUI.WantsPointer()
	}
	r, size := w.WindowRect(), p.stage.Size()
	return r.Width < size.X-1 || r.Height < size.Y-1
}

// looking reports whether the editor's camera shows the running game.
func (p *player) looking() bool { return p.session != nil && !p.stage.Camera.IsZero() }

func (p *player) toggleCamera() {
	if p.looking() {
		p.stage.Camera, p.stage.Deaf = ecs.Entity{}, p.Mode() != core.Playing
	} else {
		p.stage.Camera, p.stage.Deaf = p.session.camera, true
	}
}

func (p *player) updateFocus() {
	s, f := p.stage, &p.focus
	if !s.Deaf {
		typed := p.GUI.Focus()
		s.Deaf = s.Hidden || typed.Alive() && typed.IsTool()
	}
	captured := !s.Deaf && p.Input.PointerMode() == input.PointerCaptured
	if captured && !f.captured {
		p.Say("The game has the pointer. Shift+F1 frees it.")
	}
	f.captured = captured

	var color geom.Color
	switch {
	case p.session == nil || s.Hidden:
	case p.Mode() == core.Paused:
		color = look.Warning
	case s.Deaf:
		color = look.Accent
	default:
		color = look.Good
	}
	if color == f.color && (s.Rect == f.around || p.session == nil) {
		return
	}
	f.color, f.around = color, s.Rect
	at, size := s.Corner(), s.Size()
	for i, box := range [...][4]float32{
		{0, 0, size.X, frameWidth}, {0, size.Y - frameWidth, size.X, frameWidth},
		{0, 0, frameWidth, size.Y}, {size.X - frameWidth, 0, frameWidth, size.Y},
	} {
		side := f.sides[i]
		side.SetVisible(color != geom.Color{})
		side.SetArea(gui.Px(at.X+box[0]), gui.Px(at.Y+box[1]), gui.Px(box[2]), gui.Px(box[3]))
		p.Fail(side.SetProperty("WindowColour", fmt.Sprintf("FF%02X%02X%02X", int(255*color.R), int(255*color.G), int(255*color.B))))
	}
}
