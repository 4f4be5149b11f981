package drawlist

import (
	"cmp"
	"math"
	"slices"

	"github.com/carina-engine/carina/geom"
)

// The layers of what is see-through, in the order they are drawn. Each odd one shows a copy of all before it,
// and the even ones hold what blends. To be sunk is to lie across water from the eye.
const (
	behindSunkGlass = iota
	sunkGlass
	sunk
	water
	behindGlass
	glass
	foremost
	layerCount
)

// Step is some calls, or else some billboards.
type Step struct {
	Copy       bool // the calls need a fresh copy of the scene
	Calls      []Call
	Spray      Spray // its First is 0
	Billboards []Billboard
}

// Layerer orders water, glass, blended things and particles, so that each shows those behind it. The zero
// value is ready.
type Layerer struct {
	lens    *Lens
	back    geom.Vec3
	panes   [layerCount]panes   // of the odd layers
	near    [layerCount]panes   // those that may hide some of one cloud
	nearest [layerCount]float32 // the depth of the nearest thing that each layer of glass hides
	pieces  [layerCount][]piece
	puffs   [layerCount][]puff
	parted  [layerCount][]Billboard // of clouds that are in several layers

	steps []Step
	calls []Call
	rows  []uint32
}

// piece is an instance.
type piece struct {
	call  *Call
	row   uint32
	depth float32 // grows towards the eye
}

// puff is a cloud's share of a layer.
type puff struct {
	Spray
	parted bool // First counts in Layerer.parted, and not in the list
	after  int  // how many of the layer's pieces are farther
}

func kindOf(m *Material) int {
	switch {
	case m.Planar != nil && m.Planar.Water != nil:
		return water
	case m.IsGlass():
		return glass
	}
	return foremost
}

// Mixed reports whether there is more than one of water, glass, other calls and sprays, and so work for a Layerer.
func Mixed(calls []Call, sprays bool) bool {
	if len(calls) == 0 || sprays {
		return len(calls) > 0
	}
	first := kindOf(calls[0].Material)
	for i := range calls {
		if kindOf(calls[i].Material) != first {
			return true
		}
	}
	return false
}

// Plan returns the steps that draw calls, of which each kind comes from far to near, and clouds of billboards.
// They are valid until the next Plan.
func (y *Layerer) Plan(v *View, calls []Call, clouds []Spray, billboards []Billboard) []Step {
	y.lens = &v.Lens
	_, _, y.back = v.Camera.Axes()
	y.steps, y.calls, y.rows = emptied(y.steps), emptied(y.calls), y.rows[:0]
	for i := range layerCount {
		y.panes[i], y.parted[i] = y.panes[i][:0], y.parted[i][:0]
	}
	y.place(calls, water)
	y.place(calls, glass)
	y.panes[sunkGlass], y.panes[glass] = y.panes[sunkGlass].simplified(y.lens), y.panes[glass].simplified(y.lens)
	y.findNearest(v, calls, clouds)
	y.place(calls, foremost)
	for _, c := range clouds {
		if c.Hidden>>v.index&1 == 0 {
			y.placeCloud(c, billboards[c.First:][:c.Count])
		}
	}
	for i := range layerCount {
		y.emit(i, billboards)
		y.pieces[i], y.puffs[i] = emptied(y.pieces[i]), emptied(y.puffs[i])
	}
	return y.steps
}

// place puts the instances of one kind in their layers.
func (y *Layerer) place(calls []Call, kind int) {
	for i := range calls {
		c := &calls[i]
		if kindOf(c.Material) != kind {
			continue
		}
		for _, row := range c.Rows {
			ball, layer := c.ball(row), kind
			if kind == foremost {
				layer = y.settle(y.layerOf(ball, &y.panes), ball.Center)
			} else {
				if kind == glass && y.panes[water].hide(ball, y.lens) {
					layer = sunkGlass
				}
				y.panes[layer] = append(y.panes[layer], paneOf(c, row, y.lens))
			}
			y.pieces[layer] = append(y.pieces[layer], piece{c, row, ball.Center.Dot(y.back)})
		}
	}
}

// layerOf places something that blends just before the first layer that would hide it.
func (y *Layerer) layerOf(ball geom.Sphere, among *[layerCount]panes) int {
	for layer := sunkGlass; layer < layerCount; layer += 2 {
		if among[layer].hide(ball, y.lens) {
			return layer - 1
		}
	}
	return foremost
}

func (y *Layerer) findNearest(v *View, calls []Call, clouds []Spray) {
	for layer := range y.nearest {
		y.nearest[layer] = -math.MaxFloat32
	}
	if len(y.panes[sunkGlass])+len(y.panes[glass]) == 0 {
		return
	}
	note := func(ball geom.Sphere) {
		if layer := y.layerOf(ball, &y.panes); layer == behindSunkGlass || layer == behindGlass {
			y.nearest[layer+1] = max(y.nearest[layer+1], ball.Center.Dot(y.back))
		}
	}
	for i := range calls {
		if c := &calls[i]; kindOf(c.Material) == foremost {
			for _, row := range c.Rows {
				note(c.ball(row))
			}
		}
	}
	for _, c := range clouds {
		if c.Hidden>>v.index&1 == 0 {
			note(c.Bounds)
		}
	}
}

// settle moves a thing before the glass if something nearer is there, which it would otherwise cover.
func (y *Layerer) settle(layer int, at geom.Vec3) int {
	if (layer == sunk || layer == foremost) && at.Dot(y.back) < y.nearest[layer-1] {
		return layer - 2
	}
	return layer
}

// placeCloud parts a cloud that glass or water may hide some of: a fountain is both over and under its pool.
func (y *Layerer) placeCloud(c Spray, billboards []Billboard) {
	whole := true
	for layer := sunkGlass; layer < layerCount; layer += 2 {
		y.near[layer] = y.near[layer][:0]
		for i := range y.panes[layer] {
			if p := &y.panes[layer][i]; p.hides(c.Bounds, -c.Bounds.Radius, y.lens) {
				y.near[layer], whole = append(y.near[layer], *p), false
			}
		}
	}
	if whole {
		y.addPuff(y.settle(foremost, c.Bounds.Center), c, false)
		return
	}
	var first [layerCount]int
	for layer := range first {
		first[layer] = len(y.parted[layer])
	}
	for _, b := range billboards {
		const halfDiagonal = 0.7072
		layer := y.settle(y.layerOf(geom.Sphere{Center: b.Position, Radius: b.Size * halfDiagonal}, &y.near), b.Position)
		y.parted[layer] = append(y.parted[layer], b)
	}
	for layer := range first {
		if c.First, c.Count = first[layer], len(y.parted[layer])-first[layer]; c.Count > 0 {
			y.addPuff(layer, c, true)
		}
	}
}

func (y *Layerer) addPuff(layer int, c Spray, parted bool) {
	after, _ := slices.BinarySearchFunc(y.pieces[layer], c.Bounds.Center.Dot(y.back), func(p piece, depth float32) int {
		if p.depth <= depth {
			return -1
		}
		return 1
	})
	y.puffs[layer] = append(y.puffs[layer], puff{c, parted, after})
}

// emit makes a layer's steps. Clouds with no instance between them keep their order, and so their shared calls.
func (y *Layerer) emit(layer int, billboards []Billboard) {
	pieces, puffs, done := y.pieces[layer], y.puffs[layer], 0
	slices.SortStableFunc(puffs, func(a, b puff) int { return cmp.Compare(a.after, b.after) })
	for len(puffs) > 0 {
		p := puffs[0]
		for puffs = puffs[1:]; len(puffs) > 0; puffs = puffs[1:] {
			next := &puffs[0]
			if next.after != p.after || next.parted != p.parted || next.First != p.First+p.Count || !next.looksLike(&p.Spray) {
				break
			}
			p.Count += next.Count
		}
		y.emitCalls(pieces[done:p.after], false)
		from := billboards
		if done = p.after; p.parted {
			from = y.parted[layer]
		}
		from, p.First = from[p.First:][:p.Count], 0
		y.steps = append(y.steps, Step{Spray: p.Spray, Billboards: from})
	}
	y.emitCalls(pieces[done:], layer%2 == 1)
}

func (y *Layerer) emitCalls(pieces []piece, copies bool) {
	first, start := len(y.calls), len(y.rows)
	for i, p := range pieces {
		if y.rows = append(y.rows, p.row); i+1 == len(pieces) || !p.call.joins(pieces[i+1].call) {
			y.calls = append(y.calls, *p.call)
			y.calls[len(y.calls)-1].Rows, start = y.rows[start:], len(y.rows)
		}
	}
	if len(pieces) > 0 {
		y.steps = append(y.steps, Step{Copy: copies, Calls: y.calls[first:]})
	}
}

func (c *Call) joins(o *Call) bool {
	return c.Mesh == o.Mesh && c.Material == o.Material && c.Table == o.Table && c.Mirrored == o.Mirrored
}
