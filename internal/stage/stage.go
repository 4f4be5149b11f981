// Package stage says where in the window the game lives, and what of it runs and
// shows, for a tool that keeps the rest of the window. With the zero Stage, the game
// has everything.
package stage

import (
	"image"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
)

// Stage is a local resource. Set its fields between frames, or from a system that
// runs alone before the FrameInterpolate stage.
type Stage struct {
	// Rect is the game's part of the window, in window pixels; empty is all of it.
	// Cameras, the canvas, sprites and the game's widgets fill it and are cut to it.
	// Render.Size is its size, and ScreenRay, PickAt, ToScreen and Input.Pointer count
	// from its corner. Tool widgets and raw input events keep the whole window.
	Rect image.Rectangle
	// Camera, while it lives, is the only camera that draws into Rect, even if it is
	// Disabled. Those with a Target go on.
	Camera ecs.Entity
	// Hidden says that a tool covers Rect, so that the game need not be drawn.
	Hidden bool
	// NoWidgets hides the game's widgets. No2D hides its sprites; the canvas still draws.
	NoWidgets, No2D bool
	// Deaf keeps the devices from the game's actions and widgets, and from every input.View,
	// and frees the pointer. Without it, the mouse over Rect is the game's, whatever tool
	// widget lies there, unless that is a popup or a dialog.
	Deaf bool

	Play
}

// Of returns a world's Stage.
func Of(w *ecs.World) *Stage { return ecs.Resource[Stage](w) }

// Framed reports whether the game has only a part of the window.
func (s *Stage) Framed() bool { return !s.Rect.Empty() }

// Corner returns where the game's top left corner is, in window pixels.
func (s *Stage) Corner() geom.Vec2 {
	if !s.Framed() {
		return geom.Vec2{}
	}
	return geom.V2(float32(s.Rect.Min.X), float32(s.Rect.Min.Y))
}

// Size returns the size of Rect.
func (s *Stage) Size() geom.Vec2 { return geom.V2(float32(s.Rect.Dx()), float32(s.Rect.Dy())) }

// Holds reports whether a point of the window is the game's.
func (s *Stage) Holds(at geom.Vec2) bool {
	at, size := at.Sub(s.Corner()), s.Size()
	return !s.Framed() || at.X >= 0 && at.Y >= 0 && at.X < size.X && at.Y < size.Y
}

// Pixels returns the game's part of a surface of some size, which has scale pixels to
// one of the window's.
func (s *Stage) Pixels(width, height int, scale float32) image.Rectangle {
	whole := image.Rect(0, 0, width, height)
	if !s.Framed() {
		return whole
	}
	edge := func(at int) int { return int(float32(at)*scale + 0.5) }
	return image.Rect(edge(s.Rect.Min.X), edge(s.Rect.Min.Y), edge(s.Rect.Max.X), edge(s.Rect.Max.Y)).Intersect(whole)
}
