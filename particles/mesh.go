package particles

import (
	"cmp"
	"math"
	"slices"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/meshes"
)

// piece is a part of the model that a pool's particles are drawn as.
type piece struct {
	batch  drawlist.Batch
	matrix geom.Affine
}

// setPieces makes the batches that draw a pool's model, if it has one.
func (p *pool) setPieces() {
	var parts []meshes.Part
	if p.solid != nil {
		parts = p.solid.parts
	}
	// The batches keep their memory.
	p.pieces = slices.Grow(p.pieces[:0], len(parts))[:len(parts)]
	e := &p.settings
	for i, part := range parts {
		material := part.Material
		material.Unlit, material.Texture = material.Unlit || !e.Lit, cmp.Or(p.texture, material.Texture)
		for c := range 3 {
			material.Color[c] *= cmp.Or(e.Brightness, 1)
		}
		if p.fades {
			material.Alpha = drawlist.Blend
		}
		p.pieces[i].batch.Mesh, p.pieces[i].batch.Material, p.pieces[i].matrix = part.Mesh, material, part.Matrix
	}
}

// drawMeshes adds an instance for each particle to every view that shows its page.
func (p *painter) drawMeshes(pl *pool) {
	if pl.sheet != nil {
		pl.sheet.paint()
	}
	views, margin := p.builder.Views(), pl.reach()*2*pl.solid.radius
	for i := range pl.pages {
		pg := &pl.pages[i]
		p.showing = p.showing[:0]
		for k, v := range views {
			if pg.n > 0 && p.shows(k, pl) && v.Frustum.Touches(pg.around(margin)) {
				p.showing = append(p.showing, v)
			}
		}
		if len(p.showing) == 0 {
			continue
		}
		pg.pack(p.packed[:pg.n])
		for n := range pg.n {
			d := &p.packed[n]
			matrix := pg.matrix(n, d)
			tint := drawlist.Tint{channel(d.RG), channel(d.RG << 16), channel(d.BA), channel(d.BA << 16)}
			for k := range pl.pieces {
				placed := matrix.Mul(pl.pieces[k].matrix)
				for _, v := range p.showing {
					v.Draw(&pl.pieces[k].batch, &placed, tint, 0)
				}
			}
		}
	}
}

// channel turns the high number of a pair into part of a tint.
func channel(pair uint32) uint16 {
	return uint16(geom.Clamp(math.Float32frombits(pair&^0xffff), 0, 1) * 0xffff)
}

// matrix places a particle's mesh. A stretched one has its +Z along its path, one
// that faces the camera tumbles about an axis of its own, and the others turn about Y.
func (pg *page) matrix(n int, d *drawlist.PackedBillboard) geom.Affine {
	p, b, j := pg.pool, &pg.blocks[n/lanes], n%lanes
	size, local := d.Size, p.settings.LocalSpace
	if p.style.Facing == drawlist.Stretched {
		at, way := d.Position, p.tail(geom.V3(b.VX[j], b.VY[j], b.VZ[j]), b.Age[j]/b.Life[j])
		if local {
			at = p.toWorld.Point(at)
		}
		axes := axesAround(way.Normalize())
		return affine(axes[2].Mul(size), axes[0].Mul(size), axes[1].Mul(size+way.Len()), at.Sub(way.Mul(0.5)))
	}
	axis := geom.V3(0, 1, 0)
	if p.style.Facing == drawlist.ToCamera {
		luck := scramble(luckOf(b.Life[j]))
		axis = inCap(2, fraction(luck), fraction(luck>>16))
	}
	m := geom.TRS{Position: d.Position, Rotation: geom.AxisAngle(axis, math.Float32frombits(d.Turn)), Scale: geom.V3(size, size, size)}.Affine()
	if local {
		return p.toWorld.Mul(m)
	}
	return m
}
