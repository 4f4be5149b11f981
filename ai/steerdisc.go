package ai

import (
	"math"

	"github.com/carina-engine/carina/ai/internal/near"
	"github.com/carina-engine/carina/geom"
)

const (
	// mostNeighbours is how many of the nearest others an agent reckons with.
	mostNeighbours = 8
	// intent is the part of an agent's wish in the velocity that others reckon
	// with. A packed crowd that knew only how its members do move would stand for ever.
	intent = 0.5
)

// disc is an agent or a character as the others see it during a tick.
type disc struct {
	at            geom.Vec3
	radius        float32
	velocity      geom.Vec2 // that the others reckon with
	pace          geom.Vec2 // that it has
	way           geom.Vec2 // the unit vector along its wish
	goal          geom.Vec2
	home          geom.Vec2 // where it means to stand
	zeal          float32   // the speed of its wish
	strain        float32
	held, waiting float32 // as in its route
	claim         claim
	priority      int32
	fixed         bool // it makes way for nobody
	ghost         bool
	going         bool // it has somewhere to go
	homing        bool // it is on its way back from well off its home
	arrived       bool // it stands at its goal, or as near as others let it
	foiled        bool // it stands as near as it can to one that cannot be reached
}

func (w *walker) disc() disc {
	a, st := w.a, &w.a.stride
	d := disc{
		at: w.at, radius: a.Radius, velocity: planar(st.velocity), pace: planar(st.velocity), zeal: st.wish.Len(), home: planar(w.at),
		goal: planar(a.order.goal), strain: st.strain, held: a.route.held, waiting: a.route.waiting, claim: st.claim, priority: a.Priority,
		fixed: a.Paused || a.Speed == 0 || st.leap.underway(), ghost: a.Ghost,
		going: a.order.progress == Underway && a.order.resting == 0 && !a.Paused,
	}
	if o := &a.order; o.task == TaskGoTo || o.task == TaskFlow {
		d.arrived, d.foiled = o.progress == Arrived, o.progress == GaveUp && o.ended.why == reasonUnreachable
	}
	if d.zeal > 1e-6 {
		d.way = st.wish.Mul(1 / d.zeal)
	}
	if !d.fixed && !d.going {
		d.home = planar(st.home)
		d.homing = !st.hemmed && d.home.Distance(planar(w.at)) > 1.5*a.Radius
	}
	if !d.fixed {
		d.velocity = d.pace.Lerp(st.tempered(), intent)
	}
	return d
}

// countGathered measures the crowd that stands at each goal.
func (c *crowd) countGathered() {
	clear(c.gathered)
	for i := range c.discs {
		if d := &c.discs[i]; d.arrived || d.foiled {
			c.gathered[d.goal] += float32(d.radius * d.radius)
		}
	}
}

// neighbours finds discs. The large ones have an index of their own, since the
// small ones about an agent would hide a large one whose centre is further off.
type neighbours struct {
	small, large  near.Index
	points, giant []geom.Vec3
	giants        []int32
	usual, widest float32 // the largest radius in each
}

func (n *neighbours) build(discs []disc) {
	var sum float32
	for i := range discs {
		sum += discs[i].radius
	}
	mean, nowhere := sum/float32(max(len(discs), 1)), geom.Vec3{X: float32(math.Inf(1))}
	n.points, n.giant, n.giants, n.usual, n.widest = n.points[:0], n.giant[:0], n.giants[:0], 0, 0
	for i := range discs {
		d, at := &discs[i], nowhere
		switch {
		case d.ghost:
		case d.radius > 2*mean:
			n.giant, n.giants, n.widest = append(n.giant, d.at), append(n.giants, int32(i)), max(n.widest, d.radius)
		default:
			if at = d.at; d.radius > n.usual {
				n.usual = d.radius
			}
		}
		n.points = append(n.points, at)
	}
	n.small.Build(n.points, 6*mean)
	n.large.Build(n.giant, 6*n.widest)
}

// around returns the discs that may come within a distance of a point, and so
// that disc itself.
func (n *neighbours) around(hits []near.Hit, at geom.Vec3, distance float32) []near.Hit {
	hits = n.small.Nearest(hits[:0], at, distance+n.usual, mostNeighbours+1)
	if small := len(hits); len(n.giants) > 0 {
		hits = n.large.Nearest(hits, at, distance+n.widest, mostNeighbours/2+1)
		for i := small; i < len(hits); i++ {
			hits[i].Index = n.giants[hits[i].Index]
		}
	}
	return hits
}
