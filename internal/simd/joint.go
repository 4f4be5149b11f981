package simd

import "github.com/carina-engine/carina/geom"

// Row is one number of each of eight joints.
type Row [lanes]float32

// A pose is a run of blocks, each of the rows of eight joints' local transforms.
// These are the joints and the rows in a block, and where each property starts.
const (
	BlockJoints = lanes
	BlockRows   = 10

	PositionRow = 0
	RotationRow = 3
	ScaleRow    = 7
)

// Shares weighs the position, rotation and scale of each joint of a block.
type Shares [3]Row

var fullShares = Shares{{1, 1, 1, 1, 1, 1, 1, 1}, {1, 1, 1, 1, 1, 1, 1, 1}, {1, 1, 1, 1, 1, 1, 1, 1}}

// SlerpCosine is the least dot product of two keys for which [Kernels.SlerpRows] is
// as good as a float32. It stands for a turn of 52°.
const SlerpCosine = 0.9

// LerpRows sets pose[places[i]] to the fraction t of the way from a[i] to b[i]. The
// places are not checked.
func (k Kernels) LerpRows(pose, a, b []Row, places []int32, t float32) {
	a, b = a[:len(places)], b[:len(places)]
	for n := k.span(len(places), 1); n > 0; n = k.span(len(places), 1) {
		lerpRowsAVX2(&pose[0], &a[0], &b[0], &places[0], n, t)
		a, b, places = a[n:], b[n:], places[n:]
	}
	for i, place := range places {
		out, from, to := &pose[place], &a[i], &b[i]
		for l := range out {
			out[l] = from[l] + float32((to[l]-from[l])*t)
		}
	}
}

// SlerpRows is LerpRows for unit rotations of four rows each, at a steady rate.
func (k Kernels) SlerpRows(pose, a, b []Row, places []int32, t float32) {
	a, b = a[:4*len(places)], b[:4*len(places)]
	for n := k.span(len(places), 1); n > 0; n = k.span(len(places), 1) {
		slerpRowsAVX2(&pose[0], &a[0], &b[0], &places[0], n, t)
		a, b, places = a[4*n:], b[4*n:], places[n:]
	}
	if len(places) == 0 {
		return
	}
	leave, arrive := newArc(1-t), newArc(t)
	for i, place := range places {
		out, from, to := (*[4]Row)(pose[place:]), (*[4]Row)(a[4*i:]), (*[4]Row)(b[4*i:])
		for l := range lanes {
			p, q := rotationAt(from, l), rotationAt(to, l)
			d := p.Dot(q) - 1
			setRotation(out, l, weigh(p, leave.weight(d), q, arrive.weight(d)))
		}
	}
}

// arc gives a slerp weight, sin(tθ)/sin θ, without trigonometry. As a function
// of x = cos θ the weight solves (1-x²)f″ - 3xf′ + (t²-1)f = 0 with f(1) = t,
// whose power series in x-1 has
//
//	c[0] = t,  c[i] = c[i-1] (t²-i²) / (i (2i+1)).
type arc [5]float32

func newArc(t float32) (c arc) {
	tt := float32(t * t)
	c[0] = t
	c[1] = c[0] * ((tt - 1) * (1.0 / 3))
	c[2] = c[1] * ((tt - 4) * (1.0 / 10))
	c[3] = c[2] * ((tt - 9) * (1.0 / 21))
	c[4] = c[3] * ((tt - 16) * (1.0 / 36))
	return c
}

func (c *arc) weight(d float32) float32 {
	return c[0] + float32(d*(c[1]+float32(d*(c[2]+float32(d*(c[3]+float32(d*c[4])))))))
}

func rotationAt(q *[4]Row, l int) geom.Quat {
	return geom.Quat{X: q[0][l], Y: q[1][l], Z: q[2][l], W: q[3][l]}
}

func setRotation(out *[4]Row, l int, q geom.Quat) {
	out[0][l], out[1][l], out[2][l], out[3][l] = q.X, q.Y, q.Z, q.W
}

func weigh(p geom.Quat, a float32, q geom.Quat, b float32) geom.Quat {
	return geom.Quat{
		X: float32(p.X*a) + float32(q.X*b), Y: float32(p.Y*a) + float32(q.Y*b),
		Z: float32(p.Z*a) + float32(q.Z*b), W: float32(p.W*a) + float32(q.W*b),
	}
}

type block = [BlockRows]Row

func rotations(b *block) *[4]Row { return (*[4]Row)(b[RotationRow:]) }

// sharesAt returns the shares from a block on, and the bytes from each to the next.
func sharesAt(shares []Shares, first, blocks int) (*Shares, int) {
	if shares == nil {
		return &fullShares, 0
	}
	return &shares[first : first+blocks : len(shares)][0], 3 * lanes * 4
}

// BlendJoints moves each property of a pose towards another's by f times its share,
// which is 1 if shares is nil. Rotations go the short way, and are not normalised.
func (k Kernels) BlendJoints(pose, other []Row, shares []Shares, f float32) {
	blocks, i := len(pose)/BlockRows, 0
	other = other[:len(pose):len(other)]
	for n := k.span(blocks, 1); n > 0; n = k.span(blocks-i, 1) {
		s, stride := sharesAt(shares, i, n)
		blendJointsAVX2(&pose[i*BlockRows], &other[i*BlockRows], s, stride, n, f)
		i += n
	}
	for ; i < blocks; i++ {
		a, b := (*block)(pose[i*BlockRows:]), (*block)(other[i*BlockRows:])
		s, _ := sharesAt(shares, i, 1)
		for l := range lanes {
			move, turn, grow := float32(s[0][l]*f), float32(s[1][l]*f), float32(s[2][l]*f)
			for r := range 3 {
				a[PositionRow+r][l] = float32(a[PositionRow+r][l]*(1-move)) + float32(b[PositionRow+r][l]*move)
				a[ScaleRow+r][l] = float32(a[ScaleRow+r][l]*(1-grow)) + float32(b[ScaleRow+r][l]*grow)
			}
			p, q, stay := rotationAt(rotations(a), l), rotationAt(rotations(b), l), 1-turn
			if p.Dot(q) < 0 {
				turn = -turn
			}
			setRotation(rotations(a), l, weigh(p, stay, q, turn))
		}
	}
}

// NormalizeJoints gives a pose's rotations, of which none is zero, length 1.
func (k Kernels) NormalizeJoints(pose []Row) {
	for n := k.span(len(pose)/BlockRows, 1); n > 0; n = k.span(len(pose)/BlockRows, 1) {
		normalizeJointsAVX2(&pose[0], n)
		pose = pose[n*BlockRows:]
	}
	for ; len(pose) >= BlockRows; pose = pose[BlockRows:] {
		rows := rotations((*block)(pose))
		for l := range lanes {
			q := rotationAt(rows, l)
			s := 1 / geom.Sqrt(q.Dot(q))
			setRotation(rows, l, geom.Quat{X: q.X * s, Y: q.Y * s, Z: q.Z * s, W: q.W * s})
		}
	}
}

// AddJoints adds to a pose how another differs from a reference, weighed as in
// BlendJoints. The turn is in each joint's own space, and the result is not
// normalised. Scales multiply, except where the reference's is zero.
func (k Kernels) AddJoints(pose, other, reference []Row, shares []Shares, f float32) {
	blocks, i := len(pose)/BlockRows, 0
	other, reference = other[:len(pose):len(other)], reference[:len(pose):len(reference)]
	for n := k.span(blocks, 1); n > 0; n = k.span(blocks-i, 1) {
		s, stride := sharesAt(shares, i, n)
		addJointsAVX2(&pose[i*BlockRows], &other[i*BlockRows], &reference[i*BlockRows], s, stride, n, f)
		i += n
	}
	for ; i < blocks; i++ {
		a, b, c := (*block)(pose[i*BlockRows:]), (*block)(other[i*BlockRows:]), (*block)(reference[i*BlockRows:])
		s, _ := sharesAt(shares, i, 1)
		for l := range lanes {
			move, turn, grow := float32(s[0][l]*f), float32(s[1][l]*f), float32(s[2][l]*f)
			for r := range 3 {
				a[PositionRow+r][l] += float32((b[PositionRow+r][l] - c[PositionRow+r][l]) * move)
				var change float32
				if was := c[ScaleRow+r][l]; was != 0 {
					change = (b[ScaleRow+r][l] - was) / was
				}
				a[ScaleRow+r][l] *= 1 + float32(change*grow)
			}
			d, stay := product(rotationAt(rotations(c), l).Inverse(), rotationAt(rotations(b), l)), 1-turn
			if d.W < 0 {
				turn = -turn
			}
			d = geom.Quat{X: d.X * turn, Y: d.Y * turn, Z: d.Z * turn, W: float32(d.W*turn) + stay}
			setRotation(rotations(a), l, product(rotationAt(rotations(a), l), d))
		}
	}
}

// product is geom.Quat.Mul, without its care for the zero value.
func product(q, r geom.Quat) geom.Quat {
	return geom.Quat{
		X: float32(q.W*r.X) + float32(q.X*r.W) + (float32(q.Y*r.Z) - float32(q.Z*r.Y)),
		Y: float32(q.W*r.Y) + float32(q.Y*r.W) + (float32(q.Z*r.X) - float32(q.X*r.Z)),
		Z: float32(q.W*r.Z) + float32(q.Z*r.W) + (float32(q.X*r.Y) - float32(q.Y*r.X)),
		W: float32(q.W*r.W) - float32(q.X*r.X) - (float32(q.Y*r.Y) + float32(q.Z*r.Z)),
	}
}

// ComposeJoints is Compose for a pose. There must be room for all of its blocks.
func (k Kernels) ComposeJoints(dst []geom.Affine, pose []Row) {
	dst = dst[: len(pose)/BlockRows*lanes : len(dst)]
	for n := k.span(len(dst), lanes); n > 0; n = k.span(len(dst), lanes) {
		composeJointsAVX2(&dst[0], &pose[0], n/lanes)
		dst, pose = dst[n:], pose[n/lanes*BlockRows:]
	}
	for ; len(dst) > 0; dst, pose = dst[lanes:], pose[BlockRows:] {
		b := (*block)(pose)
		for l := range lanes {
			compose(&dst[l], geom.V3(b[0][l], b[1][l], b[2][l]), rotationAt(rotations(b), l), geom.V3(b[7][l], b[8][l], b[9][l]))
		}
	}
}

// Bond names a joint and its parent.
type Bond struct{ Joint, Parent int32 }

// Chain multiplies each joint's matrix by its parent's, in the order of the bonds,
// which are not checked.
func (k Kernels) Chain(joints []geom.Affine, bonds []Bond) {
	for n := k.span(len(bonds), 1); n > 0; n = k.span(len(bonds), 1) {
		chainAVX2(&joints[0], &bonds[0], n)
		bonds = bonds[n:]
	}
	for _, b := range bonds {
		local := joints[b.Joint]
		Multiply(&joints[b.Joint], &joints[b.Parent], &local)
	}
}

// Bone is a joint as a skin uses it.
type Bone struct {
	Unbind geom.Affine // from the mesh's space to the joint's
	Joint  int32
}

// Skin sets dst[i] to the matrix of bones[i]'s joint, which is not checked, times its Unbind.
func (k Kernels) Skin(dst, joints []geom.Affine, bones []Bone) {
	dst = dst[:len(bones):len(dst)]
	for n := k.span(len(bones), 1); n > 0; n = k.span(len(bones), 1) {
		skinAVX2(&dst[0], &joints[0], &bones[0], n)
		dst, bones = dst[n:], bones[n:]
	}
	for i := range bones {
		Multiply(&dst[i], &joints[bones[i].Joint], &bones[i].Unbind)
	}
}
