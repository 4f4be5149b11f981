//go:build cgo

package glbackend

import (
	"embed"
	"fmt"
	"strings"

	"github.com/go-gl/gl/v4.1-core/gl"
)

//go:embed shaders
var shaders embed.FS

// variant names a program: a pair of files in shaders, and their switches.
type variant struct {
	name     string
	features feature
}

// program is a linked variant.
type program struct {
	id       uint32
	uniforms map[string]int32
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
		if p, err = link(v); err != nil {
			return nil, err
		}
		r.programs[v] = p
	}
	gl.UseProgram(p.id)
	return p, nil
}

func link(v variant) (*program, error) {
	id := gl.CreateProgram()
	err := attach(id, gl.VERTEX_SHADER, v.name+".vert", v.features)
	if err == nil {
		err = attach(id, gl.FRAGMENT_SHADER, v.name+".frag", v.features)
	}
	if err == nil {
		gl.LinkProgram(id)
		err = verdict(id, gl.LINK_STATUS, gl.GetProgramiv, gl.GetProgramInfoLog)
	}
	if err != nil {
		gl.DeleteProgram(id)
		return nil, fmt.Errorf("the OpenGL driver refused the %s shader: %w", v.name, err)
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
	return p, nil
}

// expand returns a file of shaders with each line `#include "file"` replaced by that file.
func expand(file string) (string, error) {
	text, err := shaders.ReadFile("shaders/" + file)
	if err != nil {
		return "", err
	}
	var b strings.Builder
	for line := range strings.Lines(string(text)) {
		if name, ok := strings.CutPrefix(line, "#include "); ok {
			if line, err = expand(strings.Trim(name, "\"\n")); err != nil {
				return "", err
			}
		}
		b.WriteString(line)
	}
	return b.String(), nil
}

func attach(program, stage uint32, file string, f feature) error {
	body, err := expand(file)
	if err != nil {
		return err
	}
	source, free := gl.Strs("#version 410 core\n" + f.defines() + body + "\x00")
	defer free()
	shader := gl.CreateShader(stage)
	defer gl.DeleteShader(shader) // it lives on while it is attached
	gl.ShaderSource(shader, 1, source, nil)
	gl.CompileShader(shader)
	if err := verdict(shader, gl.COMPILE_STATUS, gl.GetShaderiv, gl.GetShaderInfoLog); err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	gl.AttachShader(program, shader)
	return nil
}

// verdict turns a failed compile or link into an error that holds the driver's log.
func verdict(id, status uint32, get func(uint32, uint32, *int32), getLog func(uint32, int32, *int32, *uint8)) error {
	var ok, n int32
	if get(id, status, &ok); ok == gl.TRUE {
		return nil
	}
	log := make([]byte, 4096)
	getLog(id, int32(len(log)), &n, &log[0])
	return fmt.Errorf("%s", strings.TrimSpace(string(log[:n])))
}
