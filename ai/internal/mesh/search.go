package mesh

import (
	"math"
	"slices"
)

// Scratch is the working memory of one goroutine's queries. The zero value is ready.
type Scratch struct {
	epoch   uint32
	records []record // one for each edge, then for each jump
	nodes   []node
	marks   []uint32 // the epoch in which each polygon was last visited
	visited []*poly
	open    []entry

	route        []step
	gates, spare []*edge
	bends        []bend
	profile      []point
}

// node is a way as far as an edge or a jump.
type node struct {
	step
	view
	at     vec     // where it is likely to pass
	total  float64 // the cost with the straight line on to the goal
	parent int32
	record int32
}

// record is the best ways through an edge or a jump: towards the goal, and to
// each of its ends. With the first alone, a long edge would lose the way that
// has to leave by its far end.
type record struct {
	costs [3]float64
	nodes [3]int32
	epoch uint32
	tries uint8
}

const (
	// mostTries is how many ways through one edge are followed, which bounds a search.
	mostTries = 12
	// worthwhile is the cells by which a way must be shorter to be followed too.
	worthwhile = 1
)

// view is what a way sees from its last bend. Measuring from there, and not
// from edge to edge, keeps the shapes of the polygons out of the costs.
type view struct {
	apex, left, right vec
	cost              float64 // to the apex
}

func viewFrom(apex vec, cost float64) view { return view{apex, apex, apex, cost} }

// bendFor moves the apex to the corner, if any, that hides all between two points.
func (v *view) bendFor(left, right vec) bool {
	switch {
	case side(v.apex, v.left, right) > 0:
		*v = viewFrom(v.left, v.cost+v.apex.distance(v.left))
	case side(v.apex, v.right, left) < 0:
		*v = viewFrom(v.right, v.cost+v.apex.distance(v.right))
	default:
		return false
	}
	return true
}

// costTo returns the cost of going on to a point.
func (v *view) costTo(to vec) float64 {
	last := *v
	last.bendFor(to, to)
	return last.cost + last.apex.distance(to)
}

// narrow limits the view to what is seen through an edge.
func (v *view) narrow(e *edge) {
	if side(v.apex, v.left, e.b) <= 0 {
		v.left = e.b
	}
	if side(v.apex, v.right, e.a) >= 0 {
		v.right = e.a
	}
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
	if need := m.edges + len(m.jumps); len(s.records) < need {
		s.records = make([]record, need+need/8)
	}
	if need := len(m.polys); len(s.marks) < need {
		s.marks = make([]uint32, need+need/8)
	}
	if s.epoch++; s.epoch == 0 {
		clear(s.records)
		clear(s.marks)
		s.epoch = 1
	}
	s.visited, s.open, s.nodes = s.visited[:0], s.open[:0], s.nodes[:0]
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
	m.expand(s, noNode, &node{view: viewFrom(start.vec, 0), at: start.vec}, start.in, goal.vec)
	for len(s.open) > 0 {
		id := s.pop()
		n := &s.nodes[id]
		if !slices.Contains(s.records[n.record].nodes[:], id) {
			continue
		}
		if n.into() == goal.in {
			for ; id != noNode; id = s.nodes[id].parent {
				s.route = append(s.route, s.nodes[id].step)
			}
			slices.Reverse(s.route)
			return true
		}
		m.expand(s, id, n, n.into(), goal.vec)
	}
	return false
}

// expand offers each way out of a polygon, other than back through the edge that led in.
func (m *Mesh) expand(s *Scratch, parent int32, from *node, p *poly, goal vec) {
	s.visit(p)
	came := from.edge
	for i := range p.edges {
		e := &p.edges[i]
		if e.to == nil || came != nil && came.a == e.b && came.b == e.a {
			continue
		}
		next := node{step: step{edge: e}, view: from.view, parent: parent, record: p.firstEdge + int32(i)}
		if next.bendFor(e.b, e.a) && came != nil {
			next.narrow(came)
			next.bendFor(e.b, e.a)
		}
		next.narrow(e)
		next.at = e.crossing(next.apex, goal)
		last := next.view
		if last.bendFor(next.at, next.at) {
			next.at = e.crossing(last.apex, goal)
		}
		climb := m.climb(p, from.at, next.at)
		next.cost += climb
		next.total = last.cost + climb + last.apex.distance(next.at) + next.at.distance(goal)
		s.offer(&next, [...]float64{next.total, next.costTo(e.a), next.costTo(e.b)})
	}
	for _, j := range p.jumps {
		cost := from.costTo(j.from.vec) + m.climb(p, from.at, j.from.vec) + j.cost
		next := node{step: step{jump: j}, view: viewFrom(j.to.vec, cost), at: j.to.vec, parent: parent, record: int32(m.edges) + j.id}
		next.total = cost + j.to.distance(goal)
		s.offer(&next, [...]float64{next.total, cost, cost})
	}
}

// climb returns the cells by which a rise or fall lengthens a line over a polygon.
func (m *Mesh) climb(p *poly, from, to vec) float64 {
	if p.ground.level() {
		return 0
	}
	rise := (p.ground.at(to) - p.ground.at(from)) / m.cell
	return math.Sqrt(from.distanceSq(to)+float64(rise*rise)) - from.distance(to)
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

// offer queues a node, if any of its costs is the best of its record.
func (s *Scratch) offer(next *node, costs [3]float64) {
	r, id, total := &s.records[next.record], int32(len(s.nodes)), next.total
	if r.epoch != s.epoch {
		*r = record{costs: costs, nodes: [...]int32{id, id, id}, epoch: s.epoch}
	} else if !r.improve(id, costs) {
		return
	}
	s.nodes = append(s.nodes, *next)
	i := len(s.open)
	s.open = append(s.open, entry{})
	for ; i > 0 && s.open[(i-1)/2].total > total; i = (i - 1) / 2 {
		s.open[i] = s.open[(i-1)/2]
	}
	s.open[i] = entry{total, id}
}

func (r *record) improve(id int32, costs [3]float64) bool {
	if r.tries == mostTries || costs[0] > r.costs[0]-worthwhile && costs[1] > r.costs[1]-worthwhile && costs[2] > r.costs[2]-worthwhile {
		return false
	}
	r.tries++
	for i, cost := range costs {
		if cost < r.costs[i] {
			r.costs[i], r.nodes[i] = cost, id
		}
	}
	return true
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
