package mesh

import (
	"cmp"
	"maps"
	"math"
	"slices"
)

// replace puts newly baked tiles in the place of the old.
func (m *Mesh) replace(baked []*tile) {
	loose := map[spot]bool{}
	for _, t := range baked {
		if m.tiles[t.at] = t; len(t.polys) == 0 {
			delete(m.tiles, t.at)
		}
		loose[t.at] = true
		for _, step := range steps {
			loose[t.at.add(step)] = true
		}
	}
	m.ordered = slices.AppendSeq(m.ordered[:0], maps.Values(m.tiles))
	slices.SortFunc(m.ordered, func(a, b *tile) int { return a.at.compare(b.at) })
	clear(m.polys)
	m.polys, m.edges, m.digest = m.polys[:0], 0, math.Float64bits(m.cell)
	for _, t := range m.ordered {
		if loose[t.at] {
			m.join(t)
		}
		for i := range t.polys {
			p := &t.polys[i]
			p.id, p.firstEdge = int32(len(m.polys)), int32(m.edges)
			m.polys, m.edges = append(m.polys, p), m.edges+len(p.edges)
		}
		m.digest = mix(m.digest, t.digest)
	}
	m.placeLinks()
}

// join works out the edges of a tile's polygons.
func (m *Mesh) join(t *tile) {
	count := 0
	for i := range t.polys {
		count += len(t.polys[i].baked)
	}
	edges := make([]edge, 0, count+8)
	for i := range t.polys {
		p, start := &t.polys[i], len(edges)
		for j, c := range p.baked {
			e := edge{a: c.at.vec(), b: p.baked[(j+1)%len(p.baked)].at.vec()}
			if c.across >= 0 {
				e.to = &t.polys[c.across]
			}
			if c.across == seam {
				edges = m.appendSeam(edges, p, e)
			} else {
				edges = append(edges, e)
			}
		}
		p.edges = edges[start:]
	}
}

// appendSeam appends a side of p as one edge for each polygon beyond it.
func (m *Mesh) appendSeam(dst []edge, p *poly, whole edge) []edge {
	length := whole.a.distance(whole.b)
	along := vec{(whole.b.x - whole.a.x) / length, (whole.b.z - whole.a.z) / length}
	var store [8]edge
	parts := store[:0]
	if t := m.tiles[tileOf(whole.a.lerp(whole.b, 0.5).add(vec{along.z, -along.x}.mul(0.5)))]; t != nil {
		for i := range t.polys {
			other := &t.polys[i]
			for j, c := range other.baked {
				if c.across != seam {
					continue
				}
				// The other's side runs the opposite way.
				a, b := other.baked[(j+1)%len(other.baked)].at.vec().sub(whole.a), c.at.vec().sub(whole.a)
				from, to := max(a.dot(along), 0), min(b.dot(along), length)
				if a.cross(along) != 0 || b.cross(along) != 0 || from >= to {
					continue
				}
				part := edge{whole.a.add(along.mul(from)), whole.a.add(along.mul(to)), other}
				if middle := part.a.lerp(part.b, 0.5); math.Abs(p.ground.at(middle)-other.ground.at(middle)) < float64(m.Height)/2 {
					parts = append(parts, part)
				}
			}
		}
	}
	slices.SortStableFunc(parts, func(e, f edge) int { return cmp.Compare(e.a.dot(along), f.a.dot(along)) })
	reached := whole.a
	for _, part := range parts {
		if part.a != reached {
			dst = append(dst, edge{a: reached, b: part.a})
		}
		dst, reached = append(dst, part), part.b
	}
	if reached != whole.b {
		dst = append(dst, edge{a: reached, b: whole.b})
	}
	return dst
}
