//go:build cgo

package glbackend

import (
	"fmt"
	"maps"
	"slices"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/format/renderpath"
	"github.com/carina-engine/carina/internal/suggest"
)

// maxInputs is how many textures a full-screen shader may read. It uses the units of a material's maps.
const maxInputs = cascadeUnit

// effect is a full-screen program, with the uniforms that variables fill.
type effect struct {
	*program
	samplers []string // by unit
	numbers  []effectUniform
}

type effectUniform struct {
	name string
	kind uint32
	at   int32
}

// compile makes the programs of a path's own shaders. The engine's wait until a pass runs.
func (r *Renderer) compile(path *renderpath.Path) (map[*renderpath.Shader]*effect, error) {
	made := map[*renderpath.Shader]*effect{}
	for _, pass := range slices.Concat(path.Passes, path.Screen) {
		s := pass.Shader
		if s == nil || s.Code == nil {
			continue
		}
		var err error
		if made[s] == nil {
			made[s], err = newEffect(variant{name: "post"}, &drawlist.Shader{File: s.Code})
		}
		if err == nil {
			err = made[s].checkVariables(path, pass)
		}
		if err != nil {
			r.freeEffects(made)
			return nil, err
		}
	}
	return made, nil
}

func (r *Renderer) freeEffects(effects map[*renderpath.Shader]*effect) {
	for _, e := range effects {
		if e != nil {
			r.current = nil
			gl.UseProgram(0)
			gl.DeleteProgram(e.id)
		}
	}
}

func newEffect(v variant, user *drawlist.Shader) (*effect, error) {
	p, err := link(v, user)
	if err != nil {
		return nil, err
	}
	e := &effect{program: p}
	var count int32
	gl.GetProgramiv(p.id, gl.ACTIVE_UNIFORMS, &count)
	text := make([]byte, 1025)
	for i := range uint32(count) {
		var length, size int32
		var kind uint32
		gl.GetActiveUniform(p.id, i, int32(len(text)), &length, &size, &kind, &text[0])
		switch name := string(text[:length]); {
		case name == "resolution" || name == "postDepth" || name == "postToWorld":
		case kind == gl.SAMPLER_2D:
			gl.ProgramUniform1i(p.id, p.at(name), int32(len(e.samplers)))
			e.samplers = append(e.samplers, name)
		default:
			e.numbers = append(e.numbers, effectUniform{name, kind, p.at(name)})
		}
	}
	return e, nil
}

// checkVariables refuses a uniform that nothing would fill, which is most likely misspelt.
func (e *effect) checkVariables(path *renderpath.Path, pass *renderpath.Pass) error {
	fault := func(format string, args ...any) error {
		return fmt.Errorf("%s: pass %s: %s: %w", pass.Where, pass.Name, pass.Shader.Code.Name, fmt.Errorf(format, args...))
	}
	hint := func(name string) string {
		return suggest.Hint(name, slices.Concat(slices.Sorted(maps.Keys(pass.Variables)), slices.Sorted(maps.Keys(path.Variables))))
	}
	if len(e.samplers) > maxInputs {
		return fault("it reads %d textures, and the limit is %d", len(e.samplers), maxInputs)
	}
	for _, name := range e.samplers {
		if name != "sceneDepth" && !textureVariable(path, pass, name).IsTexture() {
			return fault("uniform %s needs a <Texture> or a <RenderTarget> of that name%s", name, hint(name))
		}
	}
	for _, u := range e.numbers {
		if !slices.Contains([]uint32{gl.FLOAT, gl.INT, gl.BOOL, gl.FLOAT_VEC2, gl.FLOAT_VEC3, gl.FLOAT_VEC4}, u.kind) {
			return fault("uniform %s must be a float, vec2, vec3, vec4, int, bool or sampler2D", u.name)
		}
		v, ok := pass.Variables[u.name]
		if !ok {
			v, ok = path.Variables[u.name]
		}
		if v.IsTexture() || !ok && !slices.Contains(renderpath.EngineVariables(), u.name) {
			return fault("uniform %s needs a <Float>, <Float4> or <Int> of that name%s", u.name, hint(u.name))
		}
	}
	return nil
}

// textureVariable finds what a sampler reads. A built-in shader's image is its own target unless the pass says.
func textureVariable(path *renderpath.Path, pass *renderpath.Pass, name string) renderpath.Variable {
	if v, ok := pass.Variables[name]; ok {
		return v
	} else if v, ok := path.Variables[name]; ok {
		return v
	} else if name == "source" || name == "image" && pass.Shader.Builtin != "" {
		return renderpath.Variable{Target: pass.Target}
	}
	return renderpath.Variable{Target: path.Targets[name]}
}

// effectFor returns the program of a pass. Tone mapping leaves out whatever this frame does not need.
func (r *Renderer) effectFor(l *drawlist.List, pass *renderpath.Pass, c *canvas) (*effect, error) {
	p := &r.post
	if pass.Shader.Code != nil {
		return p.users[pass.Shader], nil
	}
	key := variant{name: pass.Shader.Builtin}
	if key.name == "tonemap" {
		key.features = toneFeatures(l)
		if p.findCanvas(textureVariable(p.path, pass, "glow").Target) != nil {
			key.features |= postGlow
		}
		if from := p.findCanvas(textureVariable(p.path, pass, "image").Target); from != nil && from.width == c.width && from.height == c.height {
			key.features |= postAligned
		}
	}
	if p.builtins[key] == nil {
		e, err := newEffect(variant{"post+post_" + key.name, key.features}, nil)
		if err != nil {
			return nil, fmt.Errorf("the OpenGL driver refused the %s shader: %w", key.name, err)
		}
		p.builtins[key] = e
	}
	return p.builtins[key], nil
}
