package mesh

import (
	"math"
	"slices"

	"github.com/carina-engine/carina/geom"
)

// Link is a way between two points that does not go over the mesh.
type Link struct {
	ID       uint64 // not 0
	From, To geom.Vec3
	OneWay   bool
	Cost     float32 // metres that it counts for beyond its length
}

// jump is one direction of a link whose ends are both near the mesh.
type jump struct {
	from, to place
	cost     float64 // in cells
	link     uint64
	id       int32
}

// SetLinks replaces the links, and does nothing if they are the same. Their
// order decides between ways of equal length.
func (m *Mesh) SetLinks(links []Link) {
	if !slices.Equal(links, m.links) {
		m.links = append(m.links[:0], links...)
		m.placeLinks()
	}
}

// Landing returns where the end of a link at p is on the mesh, or false if the
// mesh is too far from there.
func (m *Mesh) Landing(p geom.Vec3) (geom.Vec3, bool) {
	at, ok := m.landing(p)
	if !ok {
		return p, false
	}
	return m.world(at), true
}

func (m *Mesh) landing(p geom.Vec3) (place, bool) {
	at, ok := m.locate(p, anyIsland)
	return at, ok && m.world(at).Distance(p) <= 2*m.Radius+1
}

func (m *Mesh) placeLinks() {
	for _, j := range m.jumps {
		j.from.in.jumps = nil
	}
	m.jumps, m.version = m.jumps[:0], m.digest
	for _, l := range m.links {
		from, starts := m.landing(l.From)
		to, ends := m.landing(l.To)
		if !starts || !ends {
			continue
		}
		cost := float64(m.world(from).Distance(m.world(to))+l.Cost) / m.cell
		if m.jumps = append(m.jumps, jump{from: from, to: to, cost: cost, link: l.ID}); !l.OneWay {
			m.jumps = append(m.jumps, jump{from: to, to: from, cost: cost, link: l.ID})
		}
	}
	for i := range m.jumps {
		j := &m.jumps[i]
		j.id, j.from.in.jumps = int32(i), append(j.from.in.jumps, j)
		m.version = mix(m.version, j.link)
		for _, x := range [...]float64{j.from.x, j.from.z, j.to.x, j.to.z, j.cost} {
			m.version = mix(m.version, math.Float64bits(x))
		}
	}
	m.findIslands()
}

// findIslands gives each polygon the least id among those that it is tied to.
func (m *Mesh) findIslands() {
	root := func(p *poly) *poly {
		for p.island != p.id {
			p.island = m.polys[p.island].island
			p = m.polys[p.island]
		}
		return p
	}
	unite := func(p, q *poly) {
		p, q = root(p), root(q)
		p.island = min(p.id, q.id)
		q.island = p.island
	}
	for _, p := range m.polys {
		p.island = p.id
		for i := range p.edges {
			if to := p.edges[i].to; to != nil && to.id < p.id {
				unite(p, to)
			}
		}
	}
	for _, j := range m.jumps {
		unite(j.from.in, j.to.in)
	}
	for _, p := range m.polys {
		p.island = root(p).id
	}
}
