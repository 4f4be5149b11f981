package solve

import (
	"math/rand/v2"
	"slices"
	"testing"
	"unsafe"

	"github.com/carina-engine/carina/internal/simd"
)

// numbers views a slice's memory, from an offset on, as floats.
func numbers[T any](s []T, offset uintptr) []float32 {
	return unsafe.Slice((*float32)(unsafe.Pointer(&s[0])), uintptr(len(s))*unsafe.Sizeof(s[0])/4)[offset/4:]
}

// A whole step seldom takes every branch, so each kernel also runs alone, on
// blocks that are first sound and then ever more scrambled.
func TestEachKernelMatchesItsTwin(t *testing.T) {
	if !simd.Select(true).Vector() {
		t.Skip("no vector kernels here")
	}
	bodies, contacts, _ := tangle(1, 2000, 2000, false)
	s := Solver{Kernels: simd.Select(true)}
	s.Step(tick, bodies, contacts, nil, nil)
	r := rand.New(rand.NewPCG(3, 4))
	same := func(a, b float32) bool { return a == b || a != a && b != b }
	floats := unsafe.Offsetof(block{}.firstGap)
	kernels := map[string]kernel{
		"prepare": prepareKernel, "warm": warmKernel, "land": landKernel, "push": pushKernel,
		"relax": relaxKernel, "roll": rollKernel, "aim": aimKernel, "bounce": bounceKernel,
	}
	for i, b := range s.blocks {
		if b.used < lanes {
			continue
		}
		b.hard = broadcast(1)
		given := []block{b}
		for k, values := 0, numbers(given, floats); k < i%8*len(values)/8; k++ {
			values[r.IntN(len(values))] = 2*r.Float32() - 0.3
		}
		// Each lane gets bodies of its own.
		var states []state
		for _, side := range [][2]*[lanes]int32{{&given[0].readA, &given[0].writeA}, {&given[0].readB, &given[0].writeB}} {
			for l := range lanes {
				states = append(states, s.states[side[0][l]])
				side[0][l], side[1][l] = int32(len(states)-1), int32(len(states)-1)
			}
		}
		for name, k := range kernels {
			one, eight, oneStates, eightStates := slices.Clone(given), slices.Clone(given), slices.Clone(states), slices.Clone(states)
			k.scalar(&one[0], oneStates, contacts, &s.tuning)
			k.vector(&eight[0], 1, &eightStates[0], &contacts[0], &s.tuning)
			sameState := func(a, b state) bool { return a == b || !a.Spin.IsFinite() && !b.Spin.IsFinite() }
			if !slices.EqualFunc(numbers(one, floats), numbers(eight, floats), same) || !slices.EqualFunc(oneStates, eightStates, sameState) {
				t.Fatalf("%s differs from its twin on block %d", name, i)
			}
		}
	}
}
