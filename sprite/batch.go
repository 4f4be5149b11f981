package sprite

import (
	"math"
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

const blockRows = 4096

// entry is a sprite in view.
type entry struct {
	key         uint64 // from the top: 16 bits of order, 32 of height if it is y-sorted, 16 of its texture's rank
	quad, sheet uint32
}

// block is one worker's share of the sprites. Those in view go to the start of its own part of the arrays.
type block struct {
	looks        []look
	drawn        []scene.Drawn
	first, count int
	sorted       bool
}

// batcher places, culls and sorts the sprites.
type batcher struct {
	query *ecs.Query2[look, scene.Drawn]
	fill  func(lo, hi int)

	view            view
	blocks          []block
	quads, ordered  []drawlist.Quad
	entries, buffer []entry
}

func (b *batcher) open(w *ecs.World) {
	b.query = ecs.NewQuery2[look, scene.Drawn](w, ecs.With[Sprite](), ecs.ReadOnly[look](), ecs.ReadOnly[scene.Drawn](), ecs.IncludeLocal())
	b.fill = func(lo, hi int) {
		for i := lo; i < hi; i++ {
			b.place(&b.blocks[i])
		}
	}
}

func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }

// gather returns the sprites in view from back to front, and an entry for each.
func (b *batcher) gather(t systems.Tick, v *view) ([]drawlist.Quad, []entry) {
	total := 0
	for rows := range b.query.Chunks() {
		looks, drawn := b.query.Columns(rows)
		for lo := 0; lo < len(looks); lo += blockRows {
			hi := min(lo+blockRows, len(looks))
			b.blocks, total = append(b.blocks, block{looks: looks[lo:hi], drawn: drawn[lo:hi], first: total}), total+hi-lo
		}
	}
	b.view, b.quads, b.entries = *v, resized(b.quads, total), resized(b.entries, total)
	t.For(len(b.blocks), 1, b.fill)
	n, sorted := 0, true
	for _, k := range b.blocks {
		sorted = sorted && k.sorted && (n == 0 || k.count == 0 || b.entries[n-1].key <= b.entries[k.first].key)
		if n != k.first {
			copy(b.entries[n:], b.entries[k.first:k.first+k.count])
		}
		n += k.count
	}
	clear(b.blocks)
	b.blocks, b.entries = b.blocks[:0], b.entries[:n]
	if !sorted {
		b.sort()
	} else if n == total {
		return b.quads, b.entries
	}
	b.ordered = resized(b.ordered, n)
	for i, e := range b.entries {
		b.ordered[i] = b.quads[e.quad]
	}
	return b.ordered, b.entries
}

func abs(v float32) float32 { return math.Float32frombits(math.Float32bits(v) &^ (1 << 31)) }

// reaches reports whether the box around a quad overlaps another, by twice the distance between their centres.
func reaches(q *drawlist.Quad, low, high geom.Vec2) bool {
	apart, size := q.Origin.Mul(2).Add(q.Across).Add(q.Down).Sub(low).Sub(high), high.Sub(low)
	return abs(apart.X) < size.X+abs(q.Across.X)+abs(q.Down.X) && abs(apart.Y) < size.Y+abs(q.Across.Y)+abs(q.Down.Y)
}

func (b *batcher) place(k *block) {
	v := &b.view
	world, snap := v.world, v.snap
	low, high := geom.V2(float32(v.bounds.Min.X), float32(v.bounds.Min.Y)), geom.V2(float32(v.bounds.Max.X), float32(v.bounds.Max.Y))
	quads, entries, drawn := b.quads[k.first:][:len(k.looks)], b.entries[k.first:][:len(k.looks)], k.drawn[:len(k.looks)]
	n, last, sorted := 0, uint64(0), true
	for i := range k.looks {
		l, m := &k.looks[i], &drawn[i].Affine
		if l.color == [4]uint8{} {
			continue
		}
		x, y := world.Vector(geom.V2(m[0][0], m[1][0])), world.Vector(geom.V2(m[0][1], m[1][1]))
		at, corner := world.Vector(geom.V2(m[0][3], m[1][3])), x.Mul(l.corner.X).Add(y.Mul(l.corner.Y))
		if snap { // each by itself, so that a sprite which the camera follows stands still
			at, corner = v.snapped(at), v.snapped(corner)
		}
		q := &quads[n]
		origin := world.Origin.Add(at).Add(corner)
		q.Origin, q.Across, q.Down = origin, x.Mul(l.size.X), y.Mul(l.size.Y)
		if !(origin.X > low.X && origin.X < high.X && origin.Y > low.Y && origin.Y < high.Y) && !reaches(q, low, high) {
			continue
		}
		key := l.key
		if l.ySort {
			bits := math.Float32bits(m[1][3])
			key |= uint64(bits^(uint32(int32(bits)>>31)|1<<31)) << 16 // an integer that orders as the float does
		}
		sorted, last = sorted && key >= last, key
		q.Color, q.Flags = l.color, l.flags
		q.Region = l.region
		entries[n] = entry{key, uint32(k.first + n), l.sheet}
		n++
	}
	k.count, k.sorted = n, sorted
}

// sort is a stable radix sort that passes over the bytes in which all keys agree.
func (b *batcher) sort() {
	var differ uint64
	for _, e := range b.entries {
		differ |= e.key ^ b.entries[0].key
	}
	from, to := b.entries, resized(b.buffer, len(b.entries))
	for shift := uint(0); shift < 64; shift += 8 {
		if uint8(differ>>shift) == 0 {
			continue
		}
		var next [256]uint32
		for i := range from {
			next[uint8(from[i].key>>(shift&63))]++
		}
		var total uint32
		for digit, count := range next {
			next[digit], total = total, total+count
		}
		for _, e := range from {
			digit := uint8(e.key >> (shift & 63))
			to[next[digit]] = e
			next[digit]++
		}
		from, to = to, from
	}
	b.entries, b.buffer = from, to
}
