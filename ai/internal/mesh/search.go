package mesh

import (
	"math"
	"slices"
)

// Scratch is the working memory of one goroutine's queries. The zero value is ready.
type Scratch struct {
	epoch   uint32
	nodes   []node   // one for each edge, then for each jump
	marks   []uint32 // the epoch in which each polygon was last visited
	visited []*poly
	open    []entry

	route        []step
	gates, spare []*edge
	bends        []bend
	profile      []point
}

// node is the best way so far through an edge or a jump.
type node struct {
	step
	at          vec
	cost, total float64 // to get here, and with the straight line on to the goal
	parent      int32
	epoch       uint32
	closed      bool
}

// step is an edge or a jump.
type step struct {
	edge *edge
	jump *jump
}

func (s step) into() *poly {
	if s.jump != nil {
		return s.jump.to.in
	}
	return s.edge.to
}

type entry struct {
	total float64
	node  int32
}

const noNode = -1

func (s *Scratch) begin(m *Mesh) {
	if need := m.edges + len(m.jumps); len(s.nodes) < need {
		s.nodes = make([]node, need+need/8)
	}
	if need := len(m.polys); len(s.marks) < need {
		s.marks = make([]uint32, need+need/8)
	}
	if s.epoch++; s.epoch == 0 {
		clear(s.nodes)
		clear(s.marks)
		s.epoch = 1
	}
	s.visited, s.open = s.visited[:0], s.open[:0]
}

func (s *Scratch) visit(p *poly) {
	if s.marks[p.id] != s.epoch {
		s.marks[p.id], s.visited = s.epoch, append(s.visited, p)
	}
}

// search is A* over edges and jumps. It leaves the steps in s.route or, if
// there is no way, all the polygons that can be reached in s.visited.
func (m *Mesh) search(s *Scratch, start, goal place) bool {
	s.begin(m)
	s.route = s.route[:0]
	if start.in == goal.in {
		return true
	}
	m.expand(s, noNode, start, nil, 0, goal.vec)
	for len(s.open) > 0 {
		id := s.pop()
		n := &s.nodes[id]
		if n.closed {
			continue
		}
		if n.closed = true; n.into() == goal.in {
			for ; id != noNode; id = s.nodes[id].parent {
				s.route = append(s.route, s.nodes[id].step)
			}
			slices.Reverse(s.route)
			return true
		}
		m.expand(s, id, place{n.at, n.into()}, n.edge, n.cost, goal.vec)
	}
	return false
}

// expand offers each way out of a polygon, other than back through the edge that led in.
func (m *Mesh) expand(s *Scratch, parent int32, from place, came *edge, cost float64, goal vec) {
	p := from.in
	s.visit(p)
	height := p.ground.at(from.vec)
	costTo := func(to vec) float64 {
		if p.ground.level() {
			return cost + from.distance(to)
		}
		rise := (p.ground.at(to) - height) / m.cell
		return cost + math.Sqrt(from.distanceSq(to)+float64(rise*rise))
	}
	for i := range p.edges {
		e, id := &p.edges[i], p.firstEdge+int32(i)
		if n := &s.nodes[id]; e.to == nil || n.epoch == s.epoch && n.closed || came != nil && came.a == e.b && came.b == e.a {
			continue
		}
		at := e.crossing(from.vec, goal)
		s.offer(id, parent, step{edge: e}, at, costTo(at), goal)
	}
	for _, j := range p.jumps {
		s.offer(int32(m.edges)+j.id, parent, step{jump: j}, j.to.vec, costTo(j.from.vec)+j.cost, goal)
	}
}

// crossing returns the point of the edge by which the way between two others is shortest.
func (e *edge) crossing(from, to vec) vec {
	along := e.b.sub(e.a)
	from, to = from.sub(e.a), to.sub(e.a)
	near, far := math.Abs(along.cross(from)), math.Abs(along.cross(to))
	t := from.dot(along)
	if near+far > 0 {
		t = lerp(t, to.dot(along), near/(near+far))
	}
	return e.a.add(along.mul(clamp(t/along.dot(along), 0, 1)))
}

func (s *Scratch) offer(id, parent int32, by step, at vec, cost float64, goal vec) {
	n, total := &s.nodes[id], cost+at.distance(goal)
	if n.epoch == s.epoch && (n.closed || n.total <= total) {
		return
	}
	*n = node{step: by, at: at, cost: cost, total: total, parent: parent, epoch: s.epoch}
	i := len(s.open)
	s.open = append(s.open, entry{})
	for ; i > 0 && s.open[(i-1)/2].total > total; i = (i - 1) / 2 {
		s.open[i] = s.open[(i-1)/2]
	}
	s.open[i] = entry{total, id}
}

func (s *Scratch) pop() int32 {
	top, last, heap := s.open[0], s.open[len(s.open)-1], s.open[:len(s.open)-1]
	i := 0
	for child := 1; child < len(heap); child = 2*i + 1 {
		if child+1 < len(heap) && heap[child+1].total < heap[child].total {
			child++
		}
		if heap[child].total >= last.total {
			break
		}
		heap[i], i = heap[child], child
	}
	s.open[i], s.open = last, heap
	return top.node
}
