package ai

import (
	"github.com/carina-engine/carina/debugdraw"
	"github.com/carina-engine/carina/geom"
)

func (p *Plugin) drawPaths(lines *debugdraw.Lines) {
	const sides = 12
	up := geom.V3(0, 0.06, 0)
	for e := range p.crowd.all.Entities() {
		a := p.Agents.Read(e)
		from, color := a.stride.feet.Add(up), geom.RGB(0.3, 1, 0.4)
		switch {
		case a.order.progress == GaveUp:
			color = geom.RGB(1, 0.25, 0.2)
		case a.order.progress != Underway:
			color = geom.RGB(0.7, 0.7, 0.7)
		case a.route.partial:
			color = geom.RGB(1, 0.6, 0.1)
		}
		rim := geom.V2(a.Radius, 0)
		for range sides {
			next := rotated(rim, 0.5, 0.8660254)
			lines.Line(from.Add(geom.V3(rim.X, 0, rim.Y)), from.Add(geom.V3(next.X, 0, next.Y)), color)
			rim = next
		}
		if a.stride.velocity != (geom.Vec3{}) {
			lines.Arrow(from, from.Add(a.stride.velocity.Mul(0.3)), geom.RGB(0.3, 0.7, 1))
		}
		for _, c := range a.route.ahead() {
			lines.Line(from, c.point.Add(up), color)
			from = c.point.Add(up)
		}
	}
}
