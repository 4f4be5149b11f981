//go:build cgo

package glbackend

import "github.com/go-gl/gl/v4.1-core/gl"

// output is what output.glsl needs to know of the bound target.
type output struct {
	features feature // for every shader that calls written
}

// blend makes later draws cover what is there by their alpha, or add to it. A target's alpha is the share of
// its colour that is to be tone mapped, which an exact colour lowers and any other raises.
func (r *Renderer) blend(additive, exact bool) {
	switch {
	case additive:
		gl.BlendFuncSeparate(gl.SRC_ALPHA, gl.ONE, gl.ZERO, gl.ONE)
	case exact:
		gl.BlendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ZERO, gl.ONE_MINUS_SRC_ALPHA)
	default:
		gl.BlendFuncSeparate(gl.SRC_ALPHA, gl.ONE_MINUS_SRC_ALPHA, gl.ONE, gl.ONE_MINUS_SRC_ALPHA)
	}
}
