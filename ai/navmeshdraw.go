package ai

import (
	"slices"

	"github.com/carina-engine/carina/debugdraw"
	"github.com/carina-engine/carina/geom"
)

func (p *Plugin) drawMeshes(lines *debugdraw.Lines) {
	k, lift := &p.meshes, geom.V3(0, 0.04, 0)
	rim, inner, usable, barred := geom.RGB(0.1, 0.85, 1), geom.RGB(0.1, 0.4, 0.85), geom.RGB(1, 0.85, 0.1), geom.RGB(1, 0.15, 0.1)
	k.entities = slices.AppendSeq(k.entities[:0], k.all.Entities())
	for _, e := range k.entities {
		s, err := p.meshOf(e)
		if err != nil {
			continue // the tick reports it
		}
		s.mesh.Edges(func(a, b geom.Vec3, isWall bool) {
			color := inner
			if isWall {
				color = rim
			}
			lines.Line(a.Add(lift), b.Add(lift), color)
		})
		for _, door := range s.closed {
			box := door.Shape.Bounds(door.Pose)
			lines.Box(box.Center(), box.Size().Add(geom.V3(0.02, 0.02, 0.02)), barred)
		}
		for e, l := range k.allLinks.Each() {
			world, color := p.scene.WorldOf(e), usable
			from, starts := s.mesh.Landing(world.Point(l.From))
			to, ends := s.mesh.Landing(world.Point(l.To))
			if l.Closed || !starts || !ends {
				color = barred
			}
			drawLink(lines, from.Add(lift), to.Add(lift), l.OneWay, color)
		}
	}
}

// drawLink draws an arch, with a head at each end that it leads to.
func drawLink(lines *debugdraw.Lines, from, to geom.Vec3, oneWay bool, color geom.Color) {
	const pieces = 8
	rise := from.Distance(to)
	at := func(i int) geom.Vec3 {
		t := float32(i) / pieces
		return from.Lerp(to, t).Add(geom.V3(0, rise*t*(1-t), 0))
	}
	for i := range pieces - 1 {
		lines.Line(at(i), at(i+1), color)
	}
	if lines.Arrow(at(pieces-1), to, color); !oneWay {
		lines.Arrow(at(1), from, color)
	}
}
