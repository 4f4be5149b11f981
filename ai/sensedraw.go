package ai

import (
	"fmt"
	"math"

	"github.com/carina-engine/carina/debugdraw"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/physics"
)

const (
	drawnCones = 64 // observers whose cones are cut off at walls; each costs rays
	arcStep    = math.Pi / 36
	senseLift  = 0.06 // metres above the ground
	spokeAlpha = 0.3
	noiseTicks = 30 // for which a noise is drawn
)

var (
	calmColor  = geom.RGB(0.3, 0.9, 0.5)
	waryColor  = geom.RGB(1, 0.8, 0.2)
	alertColor = geom.RGB(1, 0.25, 0.2)
	noiseColor = geom.RGB(0.4, 0.8, 1)
)

func (p *Plugin) drawSenses(lines *debugdraw.Lines) {
	drawn := 0
	for e := range p.sensing.all.Entities() {
		s := *p.Senses.Read(e)
		if s.setDefaults(); s.check() != nil {
			continue
		}
		g, color := p.gazeOf(observer{&s, e}), calmColor.Lerp(waryColor, s.Awareness())
		if focus, found := s.Focus(); focus.Seen {
			color = alertColor
		} else if found {
			color = waryColor
		}
		if drawn++; s.SightRange > 0 {
			p.drawCone(lines, &g, color, drawn <= drawnCones)
		}
		for _, t := range s.held() {
			if t.Seen {
				lines.Line(g.eye, t.Place.Add(geom.Vec3{Y: 1}), alertColor)
			} else if t.known {
				lines.Line(g.eye, t.Place, waryColor)
				drawRing(lines, t.Place, 0.4, waryColor)
				lines.Label(fmt.Sprintf("%.0f s", t.Age), t.Place, waryColor)
			}
		}
	}
	now := p.app.Systems.Clock().Tick
	for _, n := range p.sensing.ears.recent {
		if age := now - n.tick; n.Radius > 0 && age < noiseTicks {
			drawRing(lines, n.At, n.Radius*min(float32(age+1)/(noiseTicks/2), 1), noiseColor)
		}
	}
}

// drawCone outlines, at the observer's feet, the cone's section from side to side.
func (p *Plugin) drawCone(lines *debugdraw.Lines, g *gaze, color geom.Color, clipped bool) {
	side := geom.V3(0, 1, 0).Cross(g.forward).Normalize()
	if side == (geom.Vec3{}) {
		side = geom.V3(1, 0, 0)
	}
	down := geom.Vec3{Y: senseLift - g.EyeHeight}
	steps := max(int(g.SightAngle/arcStep), 1)
	last := g.eye.Add(down)
	for i := range steps + 1 {
		sin, cos := geom.Sincos(g.SightAngle * (float32(i)/float32(steps) - 0.5))
		direction, reach := g.forward.Mul(cos).Add(side.Mul(sin)), g.SightRange
		if clipped && g.Blockers != 0 {
			k := &p.sensing
			k.hits = p.physics.RayCastAll(k.hits[:0], g.eye, direction, reach, physics.Query{Mask: g.Blockers})
			for _, h := range k.hits {
				if !p.physics.Characters.Has(h.Body) && !p.isUnder(h.Entity, g.entity) {
					reach = min(reach, h.Distance-senseLift)
				}
			}
		}
		point := g.eye.Add(direction.Mul(reach)).Add(down)
		lines.Line(last, point, color)
		lines.Line(g.eye.Add(down), point, geom.RGBA(color.R, color.G, color.B, spokeAlpha))
		last = point
	}
	lines.Line(last, g.eye.Add(down), color)
}

func drawRing(lines *debugdraw.Lines, center geom.Vec3, radius float32, color geom.Color) {
	const sides = 32
	last := center.Add(geom.V3(0, senseLift, radius))
	for i := 1; i <= sides; i++ {
		sin, cos := geom.Sincos(2 * math.Pi * float32(i) / sides)
		point := center.Add(geom.V3(sin*radius, senseLift, cos*radius))
		lines.Line(last, point, color)
		last = point
	}
}
