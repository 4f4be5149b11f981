//go:build !cgo

package suite

import "fmt"

func makeDefaultCubes(n int) (Pair, error) { return makeCubes(n) }

func makeCubes(int) (Pair, error) {
	return Pair{}, fmt.Errorf("%w: OpenGL needs a build with cgo", ErrUnavailable)
}
