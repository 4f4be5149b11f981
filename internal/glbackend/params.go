//go:build cgo

package glbackend

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/glsl"
)

// firstUserUnit is past the engine's units. OpenGL 4.1 has 80, of which one stage may read any 16.
const firstUserUnit = 32

// param is one of a user's uniforms in a program.
type param struct {
	glsl.Uniform
	location       int32
	unit           uint32
	initial, value vec4
}

// findParams notes the uniforms that a newly linked program uses, with the values that its source gives them.
func (p *program) findParams(uniforms []glsl.Uniform) {
	unit := uint32(firstUserUnit)
	for _, u := range uniforms {
		found := param{Uniform: u, location: p.at(glsl.Prefix + u.Name), unit: unit}
		switch {
		case found.location < 0:
			continue
		case u.Lanes == 0:
			gl.ProgramUniform1i(p.id, found.location, int32(unit))
			unit++
		default:
			gl.GetUniformfv(p.id, found.location, &found.value[0])
			found.initial = found.Linear(found.value)
		}
		p.material.params = append(p.material.params, found)
	}
}

// sendParams gives the current program a material's params, and their first values to the others.
func (r *Renderer) sendParams(p *program, in *drawlist.Inputs) error {
	for i := range p.material.params {
		u := &p.material.params[i]
		given := drawlist.Param{Value: u.initial}
		for j := 0; in != nil && j < len(in.Params); j++ {
			if in.Params[j].Name == u.Name {
				given = in.Params[j]
			}
		}
		if u.Lanes > 0 {
			u.set(given.Value)
			continue
		}
		t := r.texturing.white
		switch {
		case given.Texture != nil:
			t = given.Texture
		case u.Black:
			t = r.texturing.black
		case u.Normal:
			t = r.texturing.normal
		}
		if err := r.bind(u.unit, t); err != nil {
			return err
		}
	}
	return nil
}

func (u *param) set(v vec4) {
	if v == u.value {
		return
	}
	u.value = v
	x, y, z, w := int32(v[0]), int32(v[1]), int32(v[2]), int32(v[3])
	switch {
	case !u.Integer:
		[...]func(int32, int32, *float32){gl.Uniform1fv, gl.Uniform2fv, gl.Uniform3fv, gl.Uniform4fv}[u.Lanes-1](u.location, 1, &u.value[0])
	case u.Lanes == 1:
		gl.Uniform1i(u.location, x)
	case u.Lanes == 2:
		gl.Uniform2i(u.location, x, y)
	case u.Lanes == 3:
		gl.Uniform3i(u.location, x, y, z)
	default:
		gl.Uniform4i(u.location, x, y, z, w)
	}
}
