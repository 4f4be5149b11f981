package bvh

import "github.com/carina-engine/carina/geom"

// stackSize is the depth that a walk handles without allocating, which is more
// than a tree of millions reaches.
const stackSize = 64

// Query appends the value of every leaf that touches a box.
func (t *Tree) Query(dst []int32, box geom.Box) []int32 {
	t.Visit(box, func(value int32) bool {
		dst = append(dst, value)
		return true
	})
	return dst
}

// Visit calls visit with the value of every leaf that touches a box, until it
// returns false.
func (t *Tree) Visit(box geom.Box, visit func(value int32) bool) {
	if t.root == 0 {
		return
	}
	nodes := t.nodes
	stack := make([]int32, 0, stackSize)
	for i := t.root; ; {
		if n := &nodes[i]; Touch(&n.box, &box) {
			if n.left != 0 {
				stack, i = append(stack, n.right), n.left
				continue
			}
			if !visit(n.right) {
				return
			}
		}
		if len(stack) == 0 {
			return
		}
		stack, i = stack[:len(stack)-1], stack[len(stack)-1]
	}
}

// Touch reports whether two boxes share a point.
func Touch(a, b *geom.Box) bool {
	return a.Min.X <= b.Max.X && b.Min.X <= a.Max.X &&
		a.Min.Z <= b.Max.Z && b.Min.Z <= a.Max.Z &&
		a.Min.Y <= b.Max.Y && b.Min.Y <= a.Max.Y
}

// Ray calls visit for the leaves that origin + s*direction meets for s from 0
// to limit, roughly nearest first. The direction may have any length. visit
// returns the limit from then on: the one it was given to carry on, the s of a
// hit to look no farther, or a negative number to stop. Leaves at exactly the
// limit are still visited, so that the caller can break ties.
func (t *Tree) Ray(origin, direction geom.Vec3, limit float32, visit func(value int32, limit float32) float32) {
	t.Sweep(geom.Box{Min: origin, Max: origin}, direction, limit, visit)
}

// Sweep is Ray for a box that moves by s*direction.
func (t *Tree) Sweep(box geom.Box, direction geom.Vec3, limit float32, visit func(value int32, limit float32) float32) {
	if t.root == 0 {
		return
	}
	type waiting struct {
		node  int32
		enter float32
	}
	nodes, path := t.nodes, PathOf(box, direction)
	var next waiting
	var ok bool
	next.node = t.root
	if next.enter, ok = path.Enter(&nodes[t.root].box, limit); !ok {
		return
	}
	stack := make([]waiting, 0, stackSize)
	for {
		switch n := &nodes[next.node]; {
		case next.enter > limit:
		case n.left == 0:
			if limit = visit(n.right, limit); limit < 0 {
				return
			}
		default:
			near, far := waiting{node: n.left}, waiting{node: n.right}
			var hitNear, hitFar bool
			near.enter, hitNear = path.Enter(&nodes[n.left].box, limit)
			far.enter, hitFar = path.Enter(&nodes[n.right].box, limit)
			if !hitNear || hitFar && far.enter < near.enter {
				near, far, hitNear, hitFar = far, near, hitFar, hitNear
			}
			if hitFar {
				stack = append(stack, far)
			}
			if hitNear {
				next = near
				continue
			}
		}
		if len(stack) == 0 {
			return
		}
		stack, next = stack[:len(stack)-1], stack[len(stack)-1]
	}
}

// A Path is a moving box, made ready to test against many boxes. It errs a
// little towards meeting them, so that rounding never loses a hit.
type Path struct {
	min, max, inverse geom.Vec3
}

// PathOf returns the path of a box that moves by s*direction.
func PathOf(box geom.Box, direction geom.Vec3) Path {
	pad := 1e-4 - float32(1e-6*min(box.Min.X, box.Min.Y, box.Min.Z, -box.Max.X, -box.Max.Y, -box.Max.Z))
	pads := geom.V3(pad, pad, pad)
	return Path{box.Min.Sub(pads), box.Max.Add(pads), geom.V3(invert(direction.X), invert(direction.Y), invert(direction.Z))}
}

// invert stays finite, since 0 times infinity is not a number.
func invert(x float32) float32 {
	if x > -1e-30 && x < 1e-30 {
		return 1e30
	}
	return 1 / x
}

// Enter returns the s at which the path first touches a box, and whether it
// does by limit.
func (p *Path) Enter(b *geom.Box, limit float32) (float32, bool) {
	x0, x1 := (b.Min.X-p.max.X)*p.inverse.X, (b.Max.X-p.min.X)*p.inverse.X
	if p.inverse.X < 0 {
		x0, x1 = x1, x0
	}
	y0, y1 := (b.Min.Y-p.max.Y)*p.inverse.Y, (b.Max.Y-p.min.Y)*p.inverse.Y
	if p.inverse.Y < 0 {
		y0, y1 = y1, y0
	}
	z0, z1 := (b.Min.Z-p.max.Z)*p.inverse.Z, (b.Max.Z-p.min.Z)*p.inverse.Z
	if p.inverse.Z < 0 {
		z0, z1 = z1, z0
	}
	enter := min(-x0, -y0, -z0, 0) * -(1 - 2e-6)
	return enter, enter <= min(x1, y1, z1, limit)
}
