package materials

import (
	"errors"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/glsl"
)

// surface is the asset that a material's shader is.
type surface struct{ *drawlist.Shader }

// Register has a builder free the programs of shaders that are reloaded or unloaded. Calling it again changes
// nothing.
func Register(assets *asset.Server, builder *drawlist.Builder) {
	asset.OnRelease(assets, builder.ReleaseShader)
	asset.OnRelease(assets, func(s surface) { builder.ReleaseShader(s.Shader) })
}

// LoadShader reads a GLSL file and those that it includes. It returns nil for the empty id.
func LoadShader(assets *asset.Server, id asset.ID) (*drawlist.Shader, error) {
	if id == "" {
		return nil, nil
	}
	s, err := asset.LoadFile(assets, id, func(f *asset.File) (*drawlist.Shader, error) { return parse(assets, f) })
	return s, located(err)
}

// LoadSurface is LoadShader for a material's shader.
func LoadSurface(assets *asset.Server, id asset.ID) (*drawlist.Shader, error) {
	if id == "" {
		return nil, nil
	}
	s, err := asset.LoadFile(assets, id, func(f *asset.File) (surface, error) {
		s, err := parse(assets, f)
		if err == nil {
			s.Surface, err = glsl.NewSurface(s.File)
		}
		return surface{s}, err
	})
	return s.Shader, located(err)
}

// located drops the name that the asset server puts before an error which has its own.
func located(err error) error {
	if mistake, ok := errors.AsType[*glsl.Error](err); ok {
		return mistake
	}
	return err
}

func parse(assets *asset.Server, f *asset.File) (*drawlist.Shader, error) {
	own, err := assets.Resolve(f.ID)
	if err != nil {
		return nil, err
	}
	file, err := glsl.Parse(string(own), assets.Describe(own), f.Data, func(from, reference string) (key, name string, text []byte, err error) {
		id, err := assets.Resolve(asset.ID(from).Relative(reference))
		if err == nil {
			text, err = f.Read(id)
		}
		return string(id), assets.Describe(id), text, err
	})
	if err != nil {
		return nil, err
	}
	return &drawlist.Shader{File: file}, nil
}
