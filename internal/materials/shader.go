package materials

import (
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/glsl"
)

// Register lets shaders be preloaded, and has a builder free the programs of those that are reloaded or
// unloaded. Calling it again changes nothing.
func Register(assets *asset.Server, builder *drawlist.Builder) {
	assets.AddKind(func(id asset.ID) error {
		_, err := LoadShader(assets, id)
		return err
	}, ".glsl")
	asset.OnRelease(assets, builder.ReleaseShader)
}

// LoadShader reads a GLSL file and those that it includes. It returns nil for the empty id.
func LoadShader(assets *asset.Server, id asset.ID) (*drawlist.Shader, error) {
	if id == "" {
		return nil, nil
	}
	return asset.LoadFile(assets, id, func(f *asset.File) (*drawlist.Shader, error) {
		file, err := glsl.Parse(string(f.ID), assets.Describe(f.ID), f.Data, func(from, reference string) (key, name string, text []byte, err error) {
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
	})
}
