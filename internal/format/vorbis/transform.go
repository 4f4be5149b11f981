package vorbis

import (
	"math"
	"math/bits"
	"sync"
)

// A pair is a complex number. Go multiplies a complex64 in float64, slowly.
type pair struct{ re, im float32 }

func (a pair) plus(b pair) pair  { return pair{a.re + b.re, a.im + b.im} }
func (a pair) minus(b pair) pair { return pair{a.re - b.re, a.im - b.im} }
func (a pair) times(b pair) pair { return pair{a.re*b.re - a.im*b.im, a.re*b.im + a.im*b.re} }

// turned returns a times -i.
func (a pair) turned() pair { return pair{a.im, -a.re} }

// rotation returns exp(-2πi turns).
func rotation(turns float64) pair {
	sin, cos := math.Sincos(-2 * math.Pi * turns)
	return pair{float32(cos), float32(sin)}
}

// A transform is the DCT-IV of m values, of which the inverse MDCT is a
// mirrored copy (see overlap):
//
//	u[j] = Σ x[k] cos(π/m (j+½)(k+½))
//
// With t[k] = (x[2k] + i x[m-1-2k]) exp(-iπ(k+¼)/m), T its Fourier transform
// of m/2 points, and y[j] = T[j] exp(-iπj/m), u[2j] is the real part of y[j]
// and u[m-1-2j] is minus its imaginary part.
type transform struct {
	before, after []pair
	reversed      []uint16    // where the first pass puts each group of four
	passes        [][][3]pair // the rotations of each later pass of radix 4
	final         []pair      // those of a last pass of radix 2, if there is one
	window        []pair      // from the middle of the slope outwards: up, and down
}

// transforms has those for blocks of 2^6 to 2^13, which all streams share.
var transforms = func() (t [14]func() *transform) {
	for i := 6; i < len(t); i++ {
		t[i] = sync.OnceValue(func() *transform { return newTransform(1 << (i - 1)) })
	}
	return t
}()

func newTransform(m int) *transform {
	t, n, size := &transform{}, m/2, float64(m)
	slope := func(i int) float32 {
		s := math.Sin((float64(i) + 0.5) / size * math.Pi / 2)
		return float32(math.Sin(math.Pi / 2 * s * s))
	}
	for k := range n {
		t.before = append(t.before, rotation((float64(k)+0.25)/(2*size)))
		t.after = append(t.after, rotation(float64(k)/(2*size)))
		t.window = append(t.window, pair{slope(n + k), slope(n - 1 - k)})
	}
	for k := range n / 4 {
		t.reversed = append(t.reversed, 4*(bits.Reverse16(uint16(k))>>(17-width(n/4))))
	}
	span := 4
	for ; 4*span <= n; span *= 4 {
		pass := make([][3]pair, span)
		for j := range pass {
			turns := float64(j) / float64(4*span)
			pass[j] = [3]pair{rotation(2 * turns), rotation(turns), rotation(3 * turns)}
		}
		t.passes = append(t.passes, pass)
	}
	for j := 0; span < n && j < span; j++ {
		t.final = append(t.final, rotation(float64(j)/float64(n)))
	}
	return t
}

// run transforms x in place. work has room for half as many pairs.
func (t *transform) run(x []float32, work []pair) {
	work = work[:len(t.before)]
	t.firstPass(x, work)
	for _, rotations := range t.passes {
		for at := 0; at < len(work); at += 4 * len(rotations) {
			combine(work[at:], rotations)
		}
	}
	if t.final != nil {
		t.finalPass(x, work)
		return
	}
	for j, w := range t.after[:len(work)] {
		y := work[j].times(w)
		x[2*j], x[len(x)-1-2*j] = y.re, -y.im
	}
}

func (t *transform) firstPass(x []float32, work []pair) {
	q, before := len(t.reversed), t.before
	input := func(k int) pair { return pair{x[2*k], x[len(x)-1-2*k]}.times(before[k]) }
	for k, at := range t.reversed {
		a, b := input(k), input(k+2*q)
		sum, difference := a.plus(b), a.minus(b)
		c, d := input(k+q), input(k+3*q)
		c, d = c.plus(d), c.minus(d).turned()
		out := (*[4]pair)(work[at : int(at)+4])
		out[0], out[1], out[2], out[3] = sum.plus(c), difference.plus(d), sum.minus(c), difference.minus(d)
	}
}

// combine makes one Fourier transform of four that lie side by side.
func combine(x []pair, rotations [][3]pair) {
	n := len(rotations)
	x0, x1, x2, x3 := x[:n], x[n:][:n], x[2*n:][:n], x[3*n:][:n]
	for j := range rotations {
		w := &rotations[j]
		c, d := x2[j].times(w[1]), x3[j].times(w[2])
		c, d = c.plus(d), c.minus(d)
		a, b := x0[j], x1[j].times(w[0])
		a, b = a.plus(b), a.minus(b)
		x0[j], x2[j] = a.plus(c), a.minus(c)
		x1[j], x3[j] = pair{b.re + d.im, b.im - d.re}, pair{b.re - d.im, b.im + d.re}
	}
}

func (t *transform) finalPass(x []float32, work []pair) {
	n := len(t.final)
	low, high, afterLow, afterHigh := work[:n], work[n:][:n], t.after[:n], t.after[n:][:n]
	front, back := x[:2*n], x[2*n:][:2*n]
	for j, w := range t.final {
		a, b := low[j], high[j].times(w)
		a, b = a.plus(b).times(afterLow[j]), a.minus(b).times(afterHigh[j])
		front[2*j], back[2*j] = a.re, b.re
		back[2*(n-j)-1], front[2*(n-j)-1] = -a.im, -b.im
	}
}

// overlap writes to every stride-th value of out the samples from the middle
// of one block to the middle of the next.
//
// A block's inverse MDCT has four quarters: the upper half of its DCT-IV, that
// reversed and negated, the lower half reversed and negated, and the lower half
// negated. So it takes the earlier block's lower half and the later one's upper
// half, and works outwards from where their slopes cross. The window is that of
// the smaller block.
func overlap(out []float32, stride int, earlier, later []float32, window []pair) {
	up := len(earlier) * stride
	down := up - stride
	near, far := later[len(later)-len(window):], later[:len(later)-len(window)]
	for d, a := range earlier[:len(window)] {
		w, b := window[d], near[len(near)-1-d]
		out[down], out[up] = b*w.im-a*w.re, -(a*w.im + b*w.re)
		up, down = up+stride, down-stride
	}
	for _, a := range earlier[len(window):] {
		out[down], down = -a, down-stride
	}
	for d := len(far) - 1; d >= 0; d-- {
		out[up], up = -far[d], up+stride
	}
}
