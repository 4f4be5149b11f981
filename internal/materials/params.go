package materials

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"unsafe"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/glsl"
	"github.com/carina-engine/carina/internal/suggest"
	"github.com/carina-engine/carina/internal/textures"
	"github.com/carina-engine/carina/registry"
)

const mostRemembered = 4096

// Params fits values to shaders' uniforms. It remembers its answers, so that a material whose other fields are
// tweened allocates nothing. The zero value is ready.
type Params struct {
	known  map[paramsKey][]drawlist.Param
	assets uint64
}

type paramsKey struct {
	shader *drawlist.Shader
	values unsafe.Pointer // their memory, which never changes
}

// For returns the values that fit a shader, and an error about the first that does not.
func (p *Params) For(assets *asset.Server, s *drawlist.Shader, values *registry.Values) (params []drawlist.Param, first error) {
	if now := assets.Generation(); p.known == nil || now != p.assets || len(p.known) > mostRemembered {
		p.known, p.assets = map[paramsKey][]drawlist.Param{}, now
	}
	key := paramsKey{s, reflect.ValueOf(values).Elem().Field(0).UnsafePointer()}
	if known, ok := p.known[key]; ok {
		return known, nil
	}
	var names []string
	for _, u := range s.Surface.Uniforms {
		names = append(names, u.Name)
	}
	given := values.Map()
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if i := slices.Index(names, name); i < 0 {
			first = cmp.Or(first, fmt.Errorf("%s has no uniform %q%s", s.Name, name, suggest.Hint(name, names)))
		} else if param, err := fit(assets, &s.Surface.Uniforms[i], given[name]); err != nil {
			first = cmp.Or(first, fmt.Errorf("param %s: %w", name, err))
		} else {
			params = append(params, param)
		}
	}
	if first == nil {
		p.known[key] = params
	}
	return params, first
}

func fit(assets *asset.Server, u *glsl.Uniform, value any) (p drawlist.Param, err error) {
	p.Name = u.Name
	on, isBool := value.(bool)
	switch {
	case u.Lanes == 0:
		id, err := registry.Convert[asset.ID](value)
		if err != nil {
			return p, err
		}
		img, err := textures.Load(assets, id)
		p.Texture = img.As(textures.Sampling{Data: !u.Color, Clamp: u.Clamp, Nearest: u.Nearest})
		return p, err
	case u.Lanes == 1 && isBool:
		if on {
			p.Value[0] = 1
		}
	case u.Lanes == 1:
		p.Value[0], err = registry.Convert[float32](value)
	case u.Lanes == 2:
		var v geom.Vec2
		v, err = registry.Convert[geom.Vec2](value)
		p.Value = [4]float32{v.X, v.Y}
	default:
		p.Value, err = numbers(u.Lanes, value)
	}
	p.Value = u.Linear(p.Value)
	return p, err
}

// numbers takes a colour or a vector for a vec3 or a vec4.
func numbers(lanes int, value any) ([4]float32, error) {
	if c, err := registry.Convert[geom.Color](value); err == nil {
		return [4]float32{c.R, c.G, c.B, c.A}, nil
	} else if _, text := value.(string); text {
		return [4]float32{}, err
	}
	if lanes == 3 {
		v, err := registry.Convert[geom.Vec3](value)
		return [4]float32{v.X, v.Y, v.Z}, err
	}
	return registry.Convert[[4]float32](value)
}
