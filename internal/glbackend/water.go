//go:build cgo

package glbackend

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/carina-engine/carina/internal/drawlist"
)

// useWater is useMaterial for water.
func (r *Renderer) useWater(w *drawlist.Water, f feature, reflection *drawlist.View) (*program, error) {
	p, err := r.use(variant{name: "water", features: f})
	if err != nil {
		return nil, err
	}
	if reflection != nil {
		r.bindMirror(p, reflection)
	}
	gl.UniformMatrix3x4fv(p.at("waterMatrix"), 1, false, &w.Matrix[0][0])
	gl.Uniform4fv(p.at("waves"), int32(len(w.Waves)), &w.Waves[0][0])
	gl.Uniform3f(p.at("waterColor"), w.Color.X, w.Color.Y, w.Color.Z)
	gl.Uniform3f(p.at("absorption"), w.Absorption.X, w.Absorption.Y, w.Absorption.Z)
	gl.Uniform1f(p.at("foamDepth"), w.Foam)
	r.setFaces(false, true)
	return p, nil
}
