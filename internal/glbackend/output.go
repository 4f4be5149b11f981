//go:build cgo

package glbackend

import (
	"cmp"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/carina-engine/carina/internal/drawlist"
)

// output is what output.glsl needs to know of the bound target.
type output struct {
	features feature // for every shader that calls written
	block    block[outputBlock]
}

// outputBlock is the Output uniform block of output.glsl, in std140 layout.
type outputBlock struct {
	depth    vec4
	exposure float32
	_        [3]float32
}

func (r *Renderer) sendOutput(l *drawlist.List, v *drawlist.View) {
	*r.output.block.edit() = outputBlock{depth: depthToDistance(v), exposure: exposureOf(l)}
	r.output.block.send(outputBinding)
}

func exposureOf(l *drawlist.List) float32 { return cmp.Or(l.Post.Exposure, 1) }

// depthToDistance returns the x, y, z and w for which a stored depth d is (x*d + y) / (z*d + w) metres away.
func depthToDistance(v *drawlist.View) vec4 {
	if v.Orthographic {
		return vec4{v.Far - v.Near, v.Near, 0, 1}
	}
	return vec4{0, v.Near, v.Near/v.Far - 1, 1}
}

func toneFeatures(l *drawlist.List) feature {
	return [...]feature{drawlist.Clipped: 0, drawlist.Neutral: toneNeutral, drawlist.ACES: toneACES, drawlist.AgX: toneAgX}[l.Post.ToneMap]
}

// displayFeatures are those for drawing surfaces on a target of bytes, where each must be tone mapped at once.
func displayFeatures(l *drawlist.List) feature {
	if l.Post.ToneMap == drawlist.Clipped && exposureOf(l) == 1 {
		return 0
	}
	return outDisplay | toneFeatures(l)
}

// setBlended gives later draws the state for see-through things, or for opaque ones.
func (r *Renderer) setBlended(on bool) {
	r.output.features, r.viewFeatures = r.output.features&^outBlended, r.viewFeatures&^outBlended
	gl.Enable(gl.DEPTH_TEST)
	gl.DepthMask(!on)
	if gl.Disable(gl.BLEND); on {
		r.output.features, r.viewFeatures = r.output.features|outBlended, r.viewFeatures|outBlended
		gl.Enable(gl.BLEND)
	}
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
