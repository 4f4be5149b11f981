package compile

import (
	"math"
	"reflect"
	"testing"
	"unsafe"

	"github.com/carina-engine/carina/internal/simd"
)

var awkward = []float64{0, math.Copysign(0, -1), 1, -1, 0.1, -2.5, 1e-310, 1e39, math.NaN(), math.Inf(1), math.Inf(-1)}

func machines() []*Machine { return []*Machine{{}, {Vector: simd.Select(true).Vector()}} }

func TestKernelsMatchTheDefinitions(t *testing.T) {
	for o := opAdd; o < opCall; o++ {
		var a, b, c, got block
		n := len(awkward) * len(awkward)
		for i := range n {
			a[i], b[i], c[i] = awkward[i%len(awkward)], awkward[i/len(awkward)], float64(i/3%2)
			if o == opAnd || o == opOr || o == opNot {
				a[i], b[i] = float64(i%2), float64(i/2%2)
			}
		}
		for _, m := range machines() {
			m.compute(&step{node: node{op: o}, advance: [3]uint8{8 * group, 8 * group, 8 * group}}, &got, &a, &b, &c, n)
			for i := range n {
				if want := o.apply(0, a[i], b[i], c[i]); math.Float64bits(canonical(got[i])) != math.Float64bits(canonical(want)) {
					t.Errorf("operation %d of %v and %v gives %v, want %v (vector: %v)", o, a[i], b[i], got[i], want, m.Vector)
				}
			}
		}
	}
}

func TestMoversTouchOnlyTheirField(t *testing.T) {
	type row struct {
		Before, Narrow, After float32
		Wide                  float64
	}
	for _, m := range machines() {
		for _, n := range []int{1, 7, 8, lanes} {
			var src, narrow, wide block
			for i := range src {
				src[i] = awkward[i%len(awkward)]
			}
			rows, stride := make([]row, n+1), unsafe.Sizeof(row{})
			m.store(reflect.Float32, &src, nil, unsafe.Pointer(&rows[0].Narrow), stride, n)
			m.store(reflect.Float64, &src, nil, unsafe.Pointer(&rows[0].Wide), stride, n)
			m.load(reflect.Float32, &narrow, unsafe.Pointer(&rows[0].Narrow), stride, n)
			m.load(reflect.Float64, &wide, unsafe.Pointer(&rows[0].Wide), stride, n)
			for i, r := range rows[:n] {
				want := canonical(src[i])
				if math.Float64bits(wide[i]) != math.Float64bits(want) || math.Float64bits(narrow[i]) != math.Float64bits(float64(float32(want))) ||
					r.Before != 0 || r.After != 0 || rows[n] != (row{}) {
					t.Fatalf("row %d of %d is %v and reads %v and %v, want %v (vector: %v)", i, n, r, narrow[i], wide[i], want, m.Vector)
				}
			}
		}
	}
}
