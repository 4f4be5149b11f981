//go:build cgo

package glbackend

import (
	"embed"
	"errors"
	"fmt"
	"strings"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/glsl"
)

//go:embed shaders
var shaders embed.FS

// variant names a program: a pair of files in shaders, and their switches. The name "a+b" pairs a.vert with
// b.frag.
type variant struct {
	name     string
	features feature
}

// program is a linked variant.
type program struct {
	id       uint32
	uniforms map[string]int32
	material materialState
}

// userShaders holds the programs that users' files are part of.
type userShaders struct {
	programs map[*drawlist.Shader]*userPrograms
	lastGood map[string]*drawlist.Shader // by name
}

type userPrograms struct {
	variants map[variant]*program // nil for one that cannot be made
	failed   bool
	before   *drawlist.Shader // the last good version when this one came
}

// at returns a uniform's location, which is -1 if the program has no use for it.
func (p *program) at(name string) int32 {
	location, ok := p.uniforms[name]
	if !ok {
		location = gl.GetUniformLocation(p.id, gl.Str(name+"\x00"))
		p.uniforms[name] = location
	}
	return location
}

// use makes a variant current, compiling it the first time.
func (r *Renderer) use(v variant) (*program, error) {
	p := r.programs[v]
	if p == nil {
		var err error
		if p, err = link(v, nil); err != nil {
			return nil, fmt.Errorf("the OpenGL driver refused the %s shader: %w", v.name, err)
		}
		r.programs[v] = p
	}
	r.activate(p)
	return p, nil
}

func (r *Renderer) activate(p *program) {
	if r.current != p {
		r.current = p
		gl.UseProgram(p.id)
	}
}

// useWith is use for a variant whose files have the line `#include "user"`, which a user's shader replaces.
// One that does not compile is reported once, and the last version that did stands in. Without such a version
// the result is nil.
func (r *Renderer) useWith(v variant, s *drawlist.Shader) *program {
	u := &r.users
	if u.programs == nil {
		u.programs, u.lastGood = map[*drawlist.Shader]*userPrograms{}, map[string]*drawlist.Shader{}
	}
	made := u.programs[s]
	if made == nil {
		made = &userPrograms{variants: map[variant]*program{}, before: u.lastGood[s.Name]}
		u.programs[s] = made
	}
	p, known := made.variants[v]
	if !known {
		p = r.linkUser(v, s, made)
		made.variants[v] = p
	}
	if p != nil {
		r.activate(p)
	}
	return p
}

func (r *Renderer) linkUser(v variant, s *drawlist.Shader, made *userPrograms) *program {
	if !made.failed {
		p, err := link(v, s)
		if err == nil {
			r.users.lastGood[s.Name] = s
			return p
		}
		made.failed, r.users.lastGood[s.Name] = true, made.before
		r.report(err)
	}
	if made.before != nil {
		if p, err := link(v, made.before); err == nil {
			return p
		}
	}
	return nil
}

func (r *Renderer) freeShader(s *drawlist.Shader) {
	made := r.users.programs[s]
	if made == nil {
		return
	}
	r.current = nil
	gl.UseProgram(0)
	for _, p := range made.variants {
		if p != nil {
			gl.DeleteProgram(p.id)
		}
	}
	delete(r.users.programs, s)
}

// report notes a fault that the frame goes on from. Draw returns it at the end.
func (r *Renderer) report(err error) { r.faults = errors.Join(r.faults, err) }

func link(v variant, user *drawlist.Shader) (*program, error) {
	vertex, fragment, paired := strings.Cut(v.name, "+")
	if !paired {
		fragment = vertex
	}
	header, files := "#version 410 core\n"+v.features.defines(), [2]*glsl.File{}
	if user != nil {
		header, files = header+"#define USER\n", [2]*glsl.File{user.File, user.File}
		if s := user.Surface; s != nil {
			header, files = header+s.Defines, [2]*glsl.File{s.Vertex, s.Fragment}
		}
	}
	id := gl.CreateProgram()
	source, err := attach(id, gl.VERTEX_SHADER, header+"#define VERTEX_STAGE\n", vertex+".vert", files[0])
	if err == nil {
		source, err = attach(id, gl.FRAGMENT_SHADER, header+"#define FRAGMENT_STAGE\n", fragment+".frag", files[1])
	}
	if err == nil {
		gl.LinkProgram(id)
		err = verdict(id, gl.LINK_STATUS, gl.GetProgramiv, gl.GetProgramInfoLog, source)
	}
	if err != nil {
		gl.DeleteProgram(id)
		return nil, err
	}
	p := &program{id: id, uniforms: map[string]int32{}}
	for name, binding := range blockBindings() {
		if index := gl.GetUniformBlockIndex(id, gl.Str(name+"\x00")); index != gl.INVALID_INDEX {
			gl.UniformBlockBinding(id, index, binding)
		}
	}
	for name, unit := range samplerUnits() {
		gl.ProgramUniform1i(id, p.at(name), unit)
	}
	if user != nil && user.Surface != nil {
		p.findParams(user.Surface.Uniforms)
	}
	return p, nil
}

func engineFile(name string) ([]byte, error) { return shaders.ReadFile("shaders/" + name) }

func attach(program, stage uint32, header, file string, user *glsl.File) (*glsl.Source, error) {
	source, err := glsl.Assemble(header, file, engineFile, user)
	if err != nil {
		return nil, err
	}
	text, free := gl.Strs(source.Text() + "\x00")
	defer free()
	shader := gl.CreateShader(stage)
	defer gl.DeleteShader(shader) // it lives on while it is attached
	gl.ShaderSource(shader, 1, text, nil)
	gl.CompileShader(shader)
	if err := verdict(shader, gl.COMPILE_STATUS, gl.GetShaderiv, gl.GetShaderInfoLog, source); err != nil {
		return nil, err
	}
	gl.AttachShader(program, shader)
	return source, nil
}

// verdict turns a failed compile or link into an error that says where the mistake is.
func verdict(id, status uint32, get func(uint32, uint32, *int32), getLog func(uint32, int32, *int32, *uint8), source *glsl.Source) error {
	var ok, n int32
	if get(id, status, &ok); ok == gl.TRUE {
		return nil
	}
	log := make([]byte, 1<<16)
	getLog(id, int32(len(log)), &n, &log[0])
	return source.Explain(string(log[:n]))
}
