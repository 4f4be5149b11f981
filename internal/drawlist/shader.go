package drawlist

import "github.com/carina-engine/carina/internal/glsl"

// Shader is a user's GLSL. It is known by its address, and must not change; a newer version of the file is
// another Shader of the same name.
type Shader struct {
	*glsl.File
	Surface *glsl.Surface // of a material's shader
}

// Inputs is what a material gives its shader.
type Inputs struct {
	Time, Amount float32
	Params       []Param
}

// Param is the value of one of a shader's own uniforms.
type Param struct {
	Name    string
	Value   [4]float32 // as many as the uniform takes
	Texture *Texture   // for a sampler
}

// ReleaseShader is ReleaseMesh for the programs that were made of a shader.
func (b *Builder) ReleaseShader(s *Shader) {
	if b.sink != nil && s != nil {
		b.list.FreeShaders = append(b.list.FreeShaders, s)
	}
}
