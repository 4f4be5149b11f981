package rig

import (
	"cmp"
	"slices"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/simd"
)

// locals is each joint's transform in its parent's space, as the kernels take them,
// and the morph weights.
type locals struct {
	rows    []simd.Row
	weights []float32
}

func (l *locals) set(from *locals) {
	l.rows, l.weights = append(l.rows[:0], from.rows...), append(l.weights[:0], from.weights...)
}

func blocksOf(joints int) int { return (joints + simd.BlockJoints - 1) / simd.BlockJoints }

// placeOf returns the first row of a joint's property, and its lane.
func placeOf(joint int, p Property) (row, lane int) {
	first := [...]int{Position: simd.PositionRow, Rotation: simd.RotationRow, Scale: simd.ScaleRow}
	return joint/simd.BlockJoints*simd.BlockRows + first[p], joint % simd.BlockJoints
}

func localOf(rows []simd.Row, joint int) geom.TRS {
	row, l := placeOf(joint, Position)
	b := (*[simd.BlockRows]simd.Row)(rows[row:])
	return geom.TRS{
		Position: geom.V3(b[0][l], b[1][l], b[2][l]),
		Rotation: geom.Quat{X: b[3][l], Y: b[4][l], Z: b[5][l], W: b[6][l]},
		Scale:    geom.V3(b[7][l], b[8][l], b[9][l]),
	}
}

func setLocal(rows []simd.Row, joint int, t geom.TRS) {
	row, l := placeOf(joint, Position)
	b, q := (*[simd.BlockRows]simd.Row)(rows[row:]), t.Rotation.Normalize()
	b[0][l], b[1][l], b[2][l] = t.Position.X, t.Position.Y, t.Position.Z
	b[3][l], b[4][l], b[5][l], b[6][l] = q.X, q.Y, q.Z, q.W
	b[7][l], b[8][l], b[9][l] = t.Scale.X, t.Scale.Y, t.Scale.Z
}

// restPose is a rig as the kernels take it.
type restPose struct {
	locals
	joints int
	bonds  []simd.Bond
}

func (p *restPose) of(r *Rig) {
	blocks := blocksOf(len(r.Rest))
	p.joints, p.rows, p.weights, p.bonds = len(r.Rest), resized(p.rows, blocks*simd.BlockRows), r.Weights, p.bonds[:0]
	for joint, t := range r.Rest {
		if setLocal(p.rows, joint, t); r.Parents[joint] != NoParent {
			p.bonds = append(p.bonds, simd.Bond{Joint: int32(joint), Parent: r.Parents[joint]})
		}
	}
	for joint := len(r.Rest); joint < blocks*simd.BlockJoints; joint++ {
		setLocal(p.rows, joint, geom.TRS{})
	}
}

// prepared is for the goroutine that builds r, until r has its names or a clip.
func (r *Rig) prepared() *restPose {
	if r.rest == nil {
		r.rest = &restPose{}
		r.rest.of(r)
		// By depth, so that a joint seldom waits for the product before it.
		depths := make([]int, len(r.Rest))
		for _, b := range r.rest.bonds {
			depths[b.Joint] = depths[b.Parent] + 1
		}
		slices.SortStableFunc(r.rest.bonds, func(a, b simd.Bond) int { return cmp.Compare(depths[a.Joint], depths[b.Joint]) })
	}
	return r.rest
}

// Loosen lets the Rest and Parents of a copy of a rig change from one pose to the next.
func (r *Rig) Loosen() { r.rest = nil }

func resized[T any](s []T, n int) []T { return slices.Grow(s[:0], n)[:n] }
