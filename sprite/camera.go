package sprite

import (
	"cmp"
	"fmt"
	"image"
	"math"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/journal"
	"github.com/carina-engine/carina/internal/stage"
)

// Fit says how a camera's design size meets a window of another shape.
type Fit uint8

// The fits.
const (
	Letterbox Fit = iota // as large as fits, with bars around
	Whole                // as Letterbox, by a whole factor, so that all texels are alike
	Expand               // as large as fits, with more of the world in place of bars
)

// Names lists the fits as scripts spell them.
func (Fit) Names() []string { return []string{"letterbox", "whole", "expand"} }

// Camera2D shows the 2D world around its entity, and turns with it. The one of
// the highest Priority is used. Without any, the world's origin is the window's
// top left corner, and a unit is a window pixel.
//
// A game with a Camera2D and no 3D camera draws no 3D scene at all.
type Camera2D struct {
	Size       geom.Vec2  `doc:"The design size: the units across and down that every window shows. With zeros a unit is a window pixel." min:"0" carina:",uniform"`
	Fit        Fit        `doc:"How the design size meets a window of another shape."`
	Zoom       float32    `doc:"Magnifies the world; 0 means 1." min:"0"`
	Snap       bool       `doc:"Puts sprites and tiles on whole pixels of the screen, so that pixel art does not shimmer."`
	Background geom.Color `doc:"What lies behind everything, unless the game has a 3D camera."`
	Priority   int32      `doc:"The 2D camera with the highest priority is the one in use."`
}

func (c Camera2D) withDefaults() Camera2D {
	c.Zoom, c.Background = cmp.Or(c.Zoom, 1), cmp.Or(c.Background, geom.RGB(0.16, 0.18, 0.22))
	return c
}

func (c *Camera2D) check() error {
	if !(c.Size.IsFinite() && min(c.Size.X, c.Size.Y) >= 0 && c.Zoom >= 0 && c.Zoom <= math.MaxFloat32) {
		return fmt.Errorf("the size is %v and the zoom %v, but they must be finite and not negative", c.Size, c.Zoom)
	}
	return nil
}

// view is what a camera makes of a surface, in its pixels.
type view struct {
	bounds        image.Rectangle
	design, world drawlist.Placement
	snap          bool
}

func windowView(s drawlist.Surface) view {
	place := drawlist.Placement{Axis: geom.V2(s.Scale, 0)}
	return view{bounds: image.Rect(0, 0, s.Width, s.Height), design: place, world: place}
}

func (c *Camera2D) view(at *geom.Affine, s drawlist.Surface) view {
	v := windowView(s)
	if c.check() != nil {
		return v
	}
	scale := s.Scale
	if c.Size != (geom.Vec2{}) {
		// A side of zero divides to infinity, and so does not count.
		if scale = min(float32(s.Width)/c.Size.X, float32(s.Height)/c.Size.Y); c.Fit == Whole && scale > 1 {
			scale = float32(math.Floor(float64(scale)))
		}
		if c.Fit != Expand {
			fit := func(units float32, room int) int { return cmp.Or(min(int(units*scale+0.5), room), room) }
			w, h := fit(c.Size.X, s.Width), fit(c.Size.Y, s.Height)
			v.bounds = image.Rect(0, 0, w, h).Add(image.Pt((s.Width-w)/2, (s.Height-h)/2))
		}
	}
	corner := geom.V2(float32(v.bounds.Min.X), float32(v.bounds.Min.Y))
	v.design, v.snap = drawlist.Placement{Origin: corner, Axis: geom.V2(scale, 0)}, c.Snap
	v.world.Axis = cmp.Or(geom.V2(at[0][0], -at[1][0]).Normalize(), geom.V2(1, 0)).Mul(scale * cmp.Or(c.Zoom, 1))
	center := corner.Add(geom.V2(float32(v.bounds.Dx()), float32(v.bounds.Dy())).Mul(0.5))
	v.world.Origin = v.snapped(center).Sub(v.snapped(v.world.Vector(geom.V2(at[0][3], at[1][3]))))
	return v
}

func (v *view) move(by image.Point) {
	shift := geom.V2(float32(by.X), float32(by.Y))
	v.bounds, v.design.Origin, v.world.Origin = v.bounds.Add(by), v.design.Origin.Add(shift), v.world.Origin.Add(shift)
}

func (v *view) snapped(p geom.Vec2) geom.Vec2 {
	if v.snap {
		return geom.V2(float32(math.Floor(float64(p.X)+0.5)), float32(math.Floor(float64(p.Y)+0.5)))
	}
	return p
}

// camera returns the camera in use and its place, or nil. Among equals a local one wins, and then the first.
func (p *Plugin) camera() (best *Camera2D, at *geom.Affine) {
	highest := int64(math.MinInt64)
	for rows := range p.cameras.Chunks() {
		cameras, drawn := p.cameras.Columns(rows)
		for i, e := range rows.Entities() {
			rank := 2 * int64(cameras[i].Priority)
			if e.IsLocal() {
				rank++
			}
			if err := cameras[i].check(); err != nil {
				p.fail(e, "Camera2D", err)
			}
			if rank > highest {
				best, at, highest = &cameras[i], &drawn[i].Affine, rank
			}
		}
	}
	return best, at
}

// viewNow returns a camera's view from where it is now, and the pixels to a window pixel. Headless, the
// window has the size of the display mode.
func (p *Plugin) viewNow(camera ecs.Entity) (view, float32) {
	c := p.Cameras.Read(camera)
	if c == nil {
		panic(p.lacks(camera, "Camera2D"))
	}
	mode := p.render.DisplayMode()
	s := drawlist.Surface{Width: cmp.Or(mode.Width, 1280), Height: cmp.Or(mode.Height, 720), Scale: 1}
	if sink := p.builder.Sink(); sink != nil && !sink.Surface().Empty() {
		s = sink.Surface()
	}
	part := stage.Of(p.app.World).Pixels(s.Width, s.Height, s.Scale)
	s.Width, s.Height = part.Dx(), part.Dy()
	at := p.scene.WorldOf(camera)
	return c.view(&at, s), s.Scale
}

// recorded makes what a tick learns of the window part of its input.
func (p *Plugin) recorded(v geom.Vec2) geom.Vec2 {
	n := [...]float32{v.X, v.Y}
	journal.Of(p.app.World).Numbers("sprite.point", n[:])
	return geom.V2(n[0], n[1])
}

// undo returns the point that a placement takes to at.
func undo(place drawlist.Placement, at geom.Vec2) geom.Vec2 {
	at = at.Sub(place.Origin)
	return geom.V2(place.Axis.Dot(at), place.Axis.Cross(at)).Mul(1 / place.Axis.LenSq())
}

// ScreenToWorld returns the place that a camera shows at a point of the window,
// in window pixels. A tick may use it and its kin: their results are recorded
// input.
func (p *Plugin) ScreenToWorld(camera ecs.Entity, at geom.Vec2) geom.Vec2 {
	v, scale := p.viewNow(camera)
	return p.recorded(undo(v.world, at.Mul(scale)))
}

// WorldToScreen returns where in the window a camera shows a place.
func (p *Plugin) WorldToScreen(camera ecs.Entity, at geom.Vec2) geom.Vec2 {
	v, scale := p.viewNow(camera)
	return p.recorded(v.world.Point(at).Mul(1 / scale))
}

// ScreenToView returns a point of the window in a camera's design units, from
// the top left of its view.
func (p *Plugin) ScreenToView(camera ecs.Entity, at geom.Vec2) geom.Vec2 {
	v, scale := p.viewNow(camera)
	return p.recorded(undo(v.design, at.Mul(scale)))
}

// ViewSize returns the width and height of a camera's view in design units.
func (p *Plugin) ViewSize(camera ecs.Entity) geom.Vec2 {
	v, _ := p.viewNow(camera)
	return p.recorded(undo(v.design, geom.V2(float32(v.bounds.Max.X), float32(v.bounds.Max.Y))))
}
