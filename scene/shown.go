package scene

import (
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/simd"
)

// show is shown.Mover's Move.
func (p *Plugin) show(e ecs.Entity, to geom.Affine) {
	p.drawns.matrices.Get(e).Affine = to
	if b := p.bounds.Read(e); b != nil {
		p.worldBounds.Get(e).Sphere = b.Transform(to)
	}
	for child := range p.world.Children(e) {
		if t := p.Transforms.Read(child); t != nil {
			p.show(child, to.Mul(simd.Blend((*geom.TRS)(t), (*simd.Past)(p.pasts.Read(child)), p.drawns.back).Affine()))
		}
	}
}
