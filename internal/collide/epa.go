package collide

import "math"

const maxVertices = 96

// polytope is a convex part of b's core minus a's, which grows toward the
// point of that set's surface that is nearest the origin.
type polytope struct {
	v       [maxVertices]vertex
	walls   [2 * maxVertices]wall
	horizon [6 * maxVertices][2]uint8
	nv, nf  int
}

type wall struct {
	normal vec
	offset float64
	corner [3]uint8
}

func (t *polytope) add(i, j, k uint8) {
	f, a := &t.walls[t.nf], t.v[i].w
	t.nf++
	f.corner = [3]uint8{i, j, k}
	f.normal = t.v[j].w.sub(a).cross(t.v[k].w.sub(a)).unit()
	if f.offset = f.normal.dot(a); f.normal == (vec{}) {
		f.offset = math.MaxFloat64
	}
}

// epa measures between cores that overlap, by expanding gjk's last simplex.
// The distance is the true gap along the normal.
func (p *pair) epa(tolerance float64) {
	t := &p.polytope
	if !p.tetrahedron() {
		return
	}
	p.dist = math.Inf(-1)
	var nearest float64
	for again := true; ; {
		f := &t.walls[0]
		for i := 1; i < t.nf; i++ {
			if t.walls[i].offset < f.offset {
				f = &t.walls[i]
			}
		}
		nearest = f.offset
		next := &t.v[t.nv]
		p.extreme(next, f.normal)
		depth := next.w.dot(f.normal)
		done := !(depth-nearest > tolerance)
		if done || -depth > p.dist {
			p.dist, p.n = -depth, f.normal.neg()
		}
		if done || t.nv == maxVertices-1 {
			break
		}
		if !t.grow() {
			if !again {
				break
			}
			// Slivers spoil the walls' normals. A start from one vertex has none.
			again, p.simplex.n, p.simplex.weight[0] = false, 1, 1
			if !p.tetrahedron() {
				return
			}
		}
	}
	// Of the walls that face the way out, one holds the point where it ends.
	least, exit := math.Inf(1), p.n.mul(p.dist)
	for i := range t.nf {
		if f := &t.walls[i]; f.offset <= tolerance-p.dist && f.normal.dot(p.n) < -0.9 || f.offset == nearest {
			a, b, c := &t.v[f.corner[0]], &t.v[f.corner[1]], &t.v[f.corner[2]]
			if v, w := nearestOfTriangle(a.w.sub(exit), b.w.sub(exit), c.w.sub(exit)); v.dot(v) < least {
				least = v.dot(v)
				p.pa = a.a.mul(w.x).along(b.a, w.y).along(c.a, w.z)
				p.pb = p.pa.add(exit).add(v)
			}
		}
	}
}

// tetrahedron fills the simplex out to a solid and starts the polytope from
// it. If the set is flat it gives the answer instead, and returns false.
func (p *pair) tetrahedron() bool {
	s, t := &p.simplex, &p.polytope
	t.nv, t.nf = copy(t.v[:], s.v[:s.n]), 0
	if t.nv == 0 {
		t.v[0], t.nv = s.v[0], 1
	}
	for ; t.nv < 4; t.nv++ {
		a := t.v[0].w
		tries, n := [3]vec{{y: 1}, {x: 1}, {z: 1}}, 4-t.nv
		switch e := t.v[1].w.sub(a); t.nv {
		case 2:
			tries[0] = e.square()
			tries[1] = e.cross(tries[0]).unit()
		case 3:
			tries[0] = e.cross(t.v[2].w.sub(a)).unit()
		}
		most := 1e-9
		for _, d := range tries[:n] {
			for _, d := range [...]vec{d, d.neg()} {
				var v vertex
				if p.extreme(&v, d); v.w.sub(a).dot(d) > most {
					t.v[t.nv], most = v, v.w.sub(a).dot(d)
				}
			}
		}
		if most == 1e-9 {
			p.pa = vec{}
			for i := range s.n {
				p.pa = p.pa.along(s.v[i].a, s.weight[i])
			}
			p.dist, p.n, p.pb = 0, tries[0], p.pa
			return false
		}
	}
	a := t.v[0].w
	if t.v[1].w.sub(a).cross(t.v[2].w.sub(a)).dot(t.v[3].w.sub(a)) > 0 {
		t.v[1], t.v[2] = t.v[2], t.v[1]
	}
	t.add(0, 1, 2)
	t.add(0, 3, 1)
	t.add(1, 3, 2)
	t.add(2, 3, 0)
	return true
}

// grow takes in the vertex after the last. It returns false, and changes
// nothing, if rounding has left the walls that see it in more than one piece.
func (t *polytope) grow() bool {
	w := t.v[t.nv].w
	var seen [2 * maxVertices]uint8
	edges, gone := 0, 0
	for i := range t.nf {
		f := &t.walls[i]
		if f.normal.dot(w)-f.offset <= 1e-11 {
			continue
		}
		seen[gone] = uint8(i)
		gone++
		from := f.corner[2]
		for _, to := range f.corner {
			at := 0
			for at < edges && t.horizon[at] != [2]uint8{to, from} {
				at++
			}
			if at < edges {
				edges--
				t.horizon[at] = t.horizon[edges]
			} else {
				t.horizon[edges] = [2]uint8{from, to}
				edges++
			}
			from = to
		}
	}
	if edges < 3 || edges > gone+2 {
		return false
	}
	for gone > 0 {
		gone--
		t.nf--
		t.walls[seen[gone]] = t.walls[t.nf]
	}
	for _, e := range t.horizon[:edges] {
		t.add(e[0], e[1], uint8(t.nv))
	}
	t.nv++
	return true
}
