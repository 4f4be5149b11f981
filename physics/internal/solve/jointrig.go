package solve

import (
	"slices"

	"github.com/carina-engine/carina/geom"
)

// rigs solves the joints. A rig is a set of joints that are connected by bodies
// which they can move, so different rigs can be solved at once.
//
// Solving joints one by one passes a load along a chain by one link in each
// iteration, and light links under a heavy load stretch like rubber. So a rig's
// locks are solved together, by factorizing their matrix J M⁻¹ Jᵀ. With each joint
// placed after those that hang from it, that takes linear time for a tree. A rig
// with many loops is cut into several clusters, which are solved in turn.
type rigs struct {
	timing   jointTiming
	ties     []tie     // by rig and cluster
	clusters []cluster // by rig
	starts   []int32   // of each rig in clusters, and the end of the last
	grain    int       // rigs in a job
	states   []state   // the solver's

	rowStarts       []int32
	values, scratch []float64

	nodes []rigNode // by body
	next  []int32   // by side of a joint, the body's next such
	taken []bool    // by joint
	stack []rigVisit
}

type rigNode struct {
	side    int32 // 1 + twice the index of a joint of the body, + 1 if it is B there
	visited bool
	tie     int32   // 1 + its earliest in the latest cluster that has one
	whip    float32 // see steady
}

type rigVisit struct{ body, by int32 }

// A cluster ends before its matrix has more entries than these allow.
const (
	entriesPerRow = 16
	spareEntries  = 512
)

// tiesPerJob is about how many joints are worth a worker's while.
const tiesPerJob = 32

func movable(bodies []Body, i int32) bool { return i != Static && bodies[i].movable() }

func (j *Joint) body(side int32) int32 {
	if side&1 == 0 {
		return j.A
	}
	return j.B
}

func cleared[T any](s []T, n int) []T {
	s = slices.Grow(s[:0], n)[:n]
	clear(s)
	return s
}

// arrange sorts the joints into rigs, and returns how many those are. It may
// raise the bodies' inertia, so it comes before all that reads it.
func (r *rigs) arrange(bodies []Body, joints []Joint, t timing) int {
	r.ties, r.clusters, r.starts = slices.Grow(r.ties[:0], len(joints)), r.clusters[:0], r.starts[:0]
	if len(joints) == 0 {
		return 0
	}
	r.timing = newJointTiming(t)
	r.nodes, r.next, r.taken = cleared(r.nodes, len(bodies)), cleared(r.next, 2*len(joints)), cleared(r.taken, len(joints))
	for side := int32(2*len(joints) - 1); side >= 0; side-- {
		if b := joints[side/2].body(side); movable(bodies, b) {
			r.next[side], r.nodes[b].side = r.nodes[b].side, side+1
		}
	}
	r.steady(bodies, joints, t.h)
	for side := range int32(2 * len(joints)) {
		if b := joints[side/2].body(side); movable(bodies, b) && !r.nodes[b].visited {
			from := len(r.ties)
			r.walk(b, bodies, joints)
			r.starts = append(r.starts, int32(len(r.clusters)))
			if !r.divide(from, len(r.ties)-from > 1, false) {
				r.divide(from, false, true)
			}
		}
	}
	r.starts = append(r.starts, int32(len(r.clusters)))
	r.layOut()
	r.grain = 1 + tiesPerJob*len(r.starts)/(1+len(r.ties))
	return len(r.starts) - 1
}

// steady keeps light links from whipping under a heavy load. A force F at the end
// of an arm r turns a body back like a spring of stiffness F r, which the substeps
// integrate explicitly. Where that would swing faster than they can follow, the
// body gets as much more inertia for this step as it needs, and as much less spin
// as keeps its energy.
func (r *rigs) steady(bodies []Body, joints []Joint, h float32) {
	for side := range int32(2 * len(joints)) {
		j := &joints[side/2]
		arm := [...]geom.Vec3{j.AnchorA, j.AnchorB}[side&1]
		if b, length := j.body(side), arm.Len(); movable(bodies, b) && length > 0 {
			if only := r.next[r.nodes[b].side-1] == 0; only && !movable(bodies, j.body(side^1)) {
				continue // a plain pendulum, whose whole mass resists
			}
			m := &bodies[b].InverseInertia
			across := (m.XX+m.YY+m.ZZ)*length - arm.Dot(m.Apply(arm))/length
			r.nodes[b].whip += h * h * j.State.Force.Len() * across
		}
	}
	for side := range int32(2 * len(joints)) {
		if b := joints[side/2].body(side); b != Static && r.nodes[b].whip > mostWhip {
			m, k := &bodies[b].InverseInertia, mostWhip/r.nodes[b].whip
			*m, r.nodes[b].whip = Symmetric{m.XX * k, m.YY * k, m.ZZ * k, m.XY * k, m.XZ * k, m.YZ * k}, 0
			bodies[b].Spin = bodies[b].Spin.Mul(geom.Sqrt(k))
		}
	}
}

// walk adds the ties of a body's rig, depth first.
func (r *rigs) walk(root int32, bodies []Body, joints []Joint) {
	r.nodes[root].visited = true
	r.stack = append(r.stack[:0], rigVisit{root, -1})
	for len(r.stack) > 0 {
		top := r.stack[len(r.stack)-1]
		node := &r.nodes[top.body]
		side := node.side - 1
		if side < 0 {
			if r.stack = r.stack[:len(r.stack)-1]; top.by >= 0 {
				r.add(bodies, &joints[top.by])
			}
			continue
		}
		if node.side = r.next[side]; r.taken[side/2] {
			continue
		}
		r.taken[side/2] = true
		j := &joints[side/2]
		if far := j.body(side ^ 1); movable(bodies, far) && !r.nodes[far].visited {
			r.nodes[far].visited = true
			r.stack = append(r.stack, rigVisit{far, side / 2})
		} else {
			r.add(bodies, j)
		}
	}
}

func (r *rigs) add(bodies []Body, j *Joint) {
	r.ties = r.ties[:len(r.ties)+1]
	l := &r.ties[len(r.ties)-1]
	l.joint, l.locked = j, j.Rules.locks()
	for side := range int32(2) {
		e := &l.ends[side]
		if *e = (end{body: Static}); movable(bodies, j.body(side)) {
			b := &bodies[j.body(side)]
			*e = end{body: j.body(side), mass: tripleOf(b.InverseMass), inertia: tensorOf(b.InverseInertia)}
		}
	}
}

// divide makes clusters of the ties from an index on. Unless they are to be
// soft, it fails if one is not enough.
func (r *rigs) divide(from int, geared, soft bool) bool {
	for i := from; soft && i < len(r.ties); i++ {
		for side := range r.ties[i].ends {
			if b := r.ties[i].ends[side].body; b != Static {
				r.nodes[b].tie = 0
			}
		}
	}
	rows, entries := 0, 0
	for i := from; i < len(r.ties); i++ {
		l := &r.ties[i]
		l.first, l.row, l.rows = i-from, rows, l.locked
		if geared {
			l.rows += l.joint.Rules.mostGears()
		}
		for side := range l.ends {
			if b := l.ends[side].body; b != Static && int(r.nodes[b].tie) > from {
				l.first = min(l.first, int(r.nodes[b].tie)-1-from)
			}
		}
		more := l.rows * (rows + l.rows - r.ties[from+l.first].row)
		if entries+more > spareEntries+entriesPerRow*rows {
			if !soft {
				return false
			}
			r.clusters = append(r.clusters, cluster{ties: r.ties[from:i], soft: true})
			from, rows, entries, more = i, 0, 0, l.rows*l.rows
			l.first, l.row = 0, 0
		}
		rows, entries = rows+l.rows, entries+more
		for side := range l.ends {
			if b := l.ends[side].body; b != Static && int(r.nodes[b].tie) <= from {
				r.nodes[b].tie = int32(i + 1)
			}
		}
	}
	r.clusters = append(r.clusters, cluster{ties: r.ties[from:], geared: geared, soft: soft})
	return true
}

// layOut gives the clusters memory for all the rows that they may have.
func (r *rigs) layOut() {
	rows, entries := 0, 0
	for i := range r.clusters {
		moreRows, moreEntries := r.clusters[i].size()
		rows, entries = rows+moreRows+1, entries+moreEntries
	}
	r.rowStarts, r.scratch, r.values = resize(r.rowStarts, rows), resize(r.scratch, rows), resize(r.values, entries)
	starts, scratch, values := r.rowStarts, r.scratch, r.values
	for i := range r.clusters {
		c := &r.clusters[i]
		rows, entries := c.size()
		c.matrix, c.impulses = skyline{starts[:rows+1], values[:entries]}, scratch[:rows]
		starts, scratch, values = starts[rows+1:], scratch[rows+1:], values[entries:]
	}
}
