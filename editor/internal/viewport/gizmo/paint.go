package gizmo

import (
	"math"

	"github.com/carina-engine/carina/geom"
)

// Canvas is what gizmos are drawn on.
type Canvas interface {
	Line(from, to geom.Vec2, thickness float32, color geom.Color)
	Polyline(points []geom.Vec2, thickness float32, color geom.Color)
	Polygon(points []geom.Vec2, color geom.Color, outline float32)
	Circle(center geom.Vec2, radius float32, color geom.Color, outline float32)
}

// AxisColor returns the colour of the X, Y or Z axis.
func AxisColor(i int) geom.Color {
	return [...]geom.Color{geom.RGB(0.96, 0.25, 0.33), geom.RGB(0.53, 0.84, 0.1), geom.RGB(0.2, 0.56, 1)}[i]
}

// Faded returns a colour with an opacity.
func Faded(c geom.Color, alpha float32) geom.Color { return geom.RGBA(c.R, c.G, c.B, alpha) }

const stroke = 3

// Painter draws gizmos, and keeps its memory between frames.
type Painter struct {
	Canvas Canvas
	points []geom.Vec2
}

// shade lies under every line, so that it stands out from a scene of its own colour.
func shade() geom.Color { return geom.RGBA(0, 0, 0, 0.35) }

func colorOf(h, lit Handle) geom.Color {
	switch {
	case h == lit:
		return geom.RGB(1, 0.93, 0.4)
	case h >= Free:
		return geom.RGB(0.92, 0.92, 0.92)
	}
	return AxisColor(h.index())
}

// Paint draws a gizmo at rest, with one handle lit.
func (p *Painter) Paint(g *Gizmo, lit Handle) {
	order := [3]int{0, 1, 2} // from far to near
	sight := g.View.toEye(g.Origin)
	for _, i := range [...]int{0, 1, 0} {
		if g.Axes[order[i]].Dot(sight) > g.Axes[order[i+1]].Dot(sight) {
			order[i], order[i+1] = order[i+1], order[i]
		}
	}
	if g.Tool == Rotate {
		p.handle(g, Free, lit)
	}
	for _, first := range [...]Handle{PlaneX, AxisX} {
		for _, i := range order {
			p.handle(g, first+Handle(i), lit)
		}
	}
	if g.Tool == Rotate {
		p.handle(g, Rim, lit)
	} else {
		p.handle(g, Free, lit)
	}
}

func (p *Painter) handle(g *Gizmo, h, lit Handle) {
	if !g.Shows(h) {
		return
	}
	c, color, center := p.Canvas, colorOf(h, lit), g.Center()
	switch {
	case h == Rim:
		c.Circle(center, rimRadius+2, shade(), 4)
		c.Circle(center, rimRadius+1, color, 2)
	case h == Free && g.Tool == Rotate:
		if h == lit {
			c.Circle(center, ringRadius, geom.RGBA(1, 1, 1, 0.12), 0)
		}
		c.Circle(center, ringRadius, geom.RGBA(1, 1, 1, 0.25), 1)
	case h == Free && g.Tool == Scale:
		p.block(center, geom.V2(1, 0), hubRadius-2, color)
	case h == Free:
		c.Circle(center, hubRadius+1, shade(), 0)
		c.Circle(center, hubRadius, color, 2)
	case h.isPlane():
		corners := g.square(h.index())
		p.points = append(p.points[:0], corners[:]...)
		c.Polygon(p.points, Faded(color, 0.45), 0)
		c.Polygon(p.points, color, 1.5)
	case g.Tool == Rotate:
		r := g.ring(h.index())
		p.circle(g, &r, color)
	default:
		p.arm(g, h.index(), armLength, color)
	}
}

func (p *Painter) circle(g *Gizmo, r *ring, color geom.Color) {
	p.points = g.arc(p.points[:0], r, -r.half, r.half)
	if r.half < math.Pi {
		p.Canvas.Polyline(p.points, stroke+2, shade())
		p.Canvas.Polyline(p.points, stroke, color)
		return
	}
	p.points = p.points[:len(p.points)-1]
	p.Canvas.Polygon(p.points, shade(), stroke+2)
	p.Canvas.Polygon(p.points, color, stroke)
}

func (p *Painter) arm(g *Gizmo, i int, length float32, color geom.Color) {
	const headLength, headRadius, blockHalf = 20, 6.5, 5.5
	center, tip, neck := g.Center(), g.pixel(g.Axes[i].Mul(length)), g.pixel(g.Axes[i].Mul(length-headLength))
	along := tip.Sub(center).Normalize()
	if g.Tool == Scale {
		neck = tip.Sub(along.Mul(blockHalf))
	}
	if from := center.Add(along.Mul(hubRadius)); neck.Sub(from).Dot(along) > 0 {
		p.Canvas.Line(from, neck, stroke+2, shade())
		p.Canvas.Line(from, neck, stroke, color)
	}
	if g.Tool == Scale {
		p.block(neck, along, blockHalf, color)
		return
	}
	// A cone: its tip, and the far half of its base, which is rounder the more it faces the eye.
	const steps = 8
	bulge, across := abs(g.Axes[i].Dot(g.View.toEye(g.Origin))), geom.V2(-along.Y, along.X)
	p.points = append(p.points[:0], neck.Add(along.Mul(max(tip.Distance(neck), headRadius*1.5))))
	for k := range steps + 1 {
		sin, cos := geom.Sincos(math.Pi * float32(k) / steps)
		p.points = append(p.points, neck.Add(across.Mul(cos*headRadius)).Sub(along.Mul(sin*bulge*headRadius)))
	}
	p.solid(color)
}

func (p *Painter) block(center, along geom.Vec2, half float32, color geom.Color) {
	a, b := along.Mul(half), geom.V2(-along.Y, along.X).Mul(half)
	p.points = append(p.points[:0], center.Add(a).Add(b), center.Add(a).Sub(b), center.Sub(a).Sub(b), center.Sub(a).Add(b))
	p.solid(color)
}

func (p *Painter) solid(color geom.Color) {
	p.Canvas.Polygon(p.points, shade(), 2)
	p.Canvas.Polygon(p.points, color, 0)
}

// PaintDrag draws the handle that is held, and how far it has come.
func (p *Painter) PaintDrag(d *Drag, c Change) {
	g, lit := d.Gizmo, colorOf(d.Handle, d.Handle)
	if g.Tool == Rotate {
		p.turn(d, c)
		return
	}
	start := g.Center()
	g.Origin = g.Origin.Add(g.combine(c.Along))
	if !g.Shows(Free) {
		return
	}
	for i := range 3 {
		if !d.Handle.Uses(i) || !g.Shows(AxisX+Handle(i)) {
			continue
		}
		color := AxisColor(i)
		if d.Handle != Free {
			flow, _ := g.View.flow(g.Origin, g.Axes[i])
			reach := flow.Normalize().Mul(g.View.Size.Len() + g.Center().Len())
			p.Canvas.Line(g.Center().Sub(reach), g.Center().Add(reach), 1.5, Faded(color, 0.7))
			color = lit
		}
		p.arm(&g, i, armLength*min(c.Factors[i], 4), color)
	}
	if g.Tool == Move {
		p.Canvas.Line(start, g.Center(), 1.5, geom.RGBA(1, 1, 1, 0.7))
		p.Canvas.Circle(start, 3, geom.RGBA(1, 1, 1, 0.9), 0)
	}
	p.handle(&g, Free, d.Handle)
}

func (p *Painter) turn(d *Drag, c Change) {
	g, lit := &d.Gizmo, colorOf(d.Handle, d.Handle)
	if d.Handle == Free {
		turned := *g
		for i, axis := range g.Axes {
			turned.Axes[i] = geom.AxisAngle(c.Axis, c.Angle).Rotate(axis)
		}
		p.Paint(&turned, Free)
		return
	}
	r := ring{front: g.bearing(c.Axis, d.start).Mul(ringRadius), half: math.Pi}
	if d.Handle == Rim {
		r.front = r.front.Mul(rimRadius / float32(ringRadius))
	} else if !d.goesRound() {
		r.front = g.ring(d.Handle.index()).front
	}
	r.side = c.Axis.Cross(r.front)
	angle := float32(math.Mod(float64(c.Angle), 2*math.Pi))
	p.points = g.arc(append(p.points[:0], g.Center()), &r, 0, angle)
	p.Canvas.Polygon(p.points, Faded(lit, 0.25), 0)
	p.Canvas.Line(g.Center(), p.points[1], 1.5, geom.RGBA(1, 1, 1, 0.7))
	p.Canvas.Line(g.Center(), p.points[len(p.points)-1], 2, lit)
	p.circle(g, &r, colorOf(d.Handle, None))
}
