package particles

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"slices"
	"strings"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/meshes"
	"github.com/carina-engine/carina/internal/shapes"
	"github.com/carina-engine/carina/internal/suggest"
	"github.com/carina-engine/carina/internal/textures"
	"github.com/carina-engine/carina/render"
)

// maxSurfaces bounds the cache, to which a shape that changes its size adds in every frame.
const maxSurfaces = 256

// library finds what emitters and effects name.
type library struct {
	assets  *asset.Server
	builder *drawlist.Builder
	models  *meshes.Source

	sheets           map[asset.ID]*sheet
	defined, presets map[asset.ID]*definition

	// These last for a generation of the assets.
	generation uint64
	found      map[asset.ID]*definition
	solids     map[solidKey]*solid
	surfaces   map[surfaceKey]*surface
}

type solidKey struct {
	id   asset.ID
	part int
}

type surfaceKey struct {
	solidKey
	size geom.Vec3
}

// solid is a model file or a built-in shape.
type solid struct {
	parts  []meshes.Part
	radius float32 // around the origin
}

func newLibrary(assets *asset.Server, builder *drawlist.Builder, models *meshes.Source) *library {
	return &library{
		assets: assets, builder: builder, models: models, sheets: newSheets(),
		defined: map[asset.ID]*definition{}, presets: map[asset.ID]*definition{}, found: map[asset.ID]*definition{},
		solids: map[solidKey]*solid{}, surfaces: map[surfaceKey]*surface{},
	}
}

// bare reports whether id is a mere name, and so that of something built in.
func bare(id asset.ID) bool { return id != "" && !strings.ContainsAny(string(id), `.:/\`) }

// fileOf returns the file that an effect's name may stand for.
func fileOf(name asset.ID) asset.ID { return "particles:" + name + ".toml" }

func unknown(what string, id asset.ID, names []string) error {
	return fmt.Errorf("there is no %s %.80q%s", what, id, suggest.Then(suggest.Hint(string(id), names), "there are only "+strings.Join(names, ", ")))
}

func namesIn[T any](m map[asset.ID]T) (names []string) {
	for _, id := range slices.Sorted(maps.Keys(m)) {
		names = append(names, string(id))
	}
	return names
}

// refresh forgets what may have been reloaded or unloaded.
func (l *library) refresh() {
	now := l.assets.Generation()
	if now == l.generation {
		return
	}
	for _, s := range l.solids {
		for _, part := range s.parts {
			if part.Copied {
				l.builder.ReleaseMesh(part.Mesh)
			}
		}
	}
	l.generation = now
	clear(l.found)
	clear(l.solids)
	clear(l.surfaces)
}

// texture returns nils for no file, and a sheet too for a built-in texture.
func (l *library) texture(id asset.ID) (*drawlist.Texture, *sheet, error) {
	if s := l.sheets[id]; s != nil {
		return &s.Texture, s, nil
	} else if bare(id) {
		return nil, nil, unknown("built-in texture", id, namesIn(l.sheets))
	}
	img, err := textures.Load(l.assets, id)
	if img == nil {
		return nil, nil, err
	}
	return &img.Clamp, nil, nil
}

// shapeMesh makes the mesh of a built-in shape.
func shapeMesh(id asset.ID, d shapes.Detail) (*drawlist.Mesh, error) {
	names := render.ShapeKind(0).Names()
	kind := slices.Index(names, string(id))
	if kind < 0 {
		return nil, unknown("built-in shape", id, names)
	}
	return [...]func(wire bool) *drawlist.Mesh{
		render.Box: shapes.Box, render.Sphere: d.Sphere, render.Cylinder: d.Cylinder, render.Cone: d.Cone,
		render.Plane: shapes.Plane, render.Quad: shapes.Quad, render.Octahedron: shapes.Octahedron,
		render.Capsule: func(wire bool) *drawlist.Mesh { return d.Capsule(0.25, wire) },
	}[kind](false), nil
}

// solid returns nil for no name.
func (l *library) solid(key solidKey) (s *solid, err error) {
	if l.refresh(); key.id == "" || l.solids[key] != nil {
		return l.solids[key], nil
	}
	s = new(solid)
	switch {
	case bare(key.id):
		part := meshes.Part{Copied: true, Matrix: geom.Identity(), Material: drawlist.Material{Color: [4]float32{1, 1, 1, 1}}}
		part.Mesh, err = shapeMesh(key.id, shapes.Coarse)
		part.Material.DoubleSided = key.id == "plane" || key.id == "quad"
		s.parts = []meshes.Part{part}
	case l.models.Load == nil:
		err = fmt.Errorf("%s: model files need the model plugin", key.id)
	default:
		s.parts, err = l.models.Load(key.id, key.part)
	}
	if err != nil {
		return nil, err
	}
	for _, part := range s.parts {
		for _, v := range part.Mesh.Positions {
			s.radius = max(s.radius, part.Matrix.Point(v).Len())
		}
	}
	l.solids[key] = s
	return s, nil
}

// surface returns one without triangles if there is an error.
func (l *library) surface(key surfaceKey) (*surface, error) {
	from, err := l.solid(key.solidKey)
	if from == nil {
		return &surface{key: key}, err
	}
	s := l.surfaces[key]
	if s == nil {
		if len(l.surfaces) >= maxSurfaces {
			clear(l.surfaces)
		}
		s = newSurface(from.parts, key.size)
		s.key, l.surfaces[key] = key, s
	}
	return s, nil
}

// check returns what would fail if an emitter were used.
func (l *library) check(e *Emitter) error {
	if err := e.check(); err != nil {
		return err
	}
	_, _, texture := l.texture(e.Texture)
	_, model := l.solid(solidKey{id: e.Model})
	_, surface := l.solid(solidKey{e.Surface, e.SurfacePart})
	return errors.Join(texture, model, surface)
}

// effect returns what a file or a name stands for.
func (l *library) effect(id asset.ID) (d *definition, err error) {
	l.refresh()
	if d = l.defined[id]; d != nil {
		return d, nil
	} else if d = l.found[id]; d != nil {
		return d, nil
	}
	file := id
	if bare(id) {
		file = fileOf(id)
	}
	// A failed load is watched, so a game's own file takes a preset's place as soon as it is written.
	d, err = l.load(file)
	if bare(id) && errors.Is(err, fs.ErrNotExist) && l.assets.Exists(file) != nil {
		if d, err = l.preset(id); err != nil {
			err = fmt.Errorf("there is no file %s, and %w", l.assets.Describe(file), err)
		}
	}
	if err != nil {
		return nil, err
	}
	l.found[id] = d
	return d, nil
}

// load may be called on any goroutine.
func (l *library) load(file asset.ID) (*definition, error) {
	return asset.Load(l.assets, file, func(data []byte) (*definition, error) {
		emitters, err := decode(data, l.exists)
		return &definition{emitters: emitters}, err
	})
}

// exists reports whether a member of an emitter names something. Any goroutine may call it.
func (l *library) exists(key string, id asset.ID) error {
	switch {
	case id == "":
		return nil
	case !bare(id):
		return l.assets.Exists(id)
	case key != "texture":
		_, err := shapeMesh(id, shapes.Coarsest)
		return err
	}
	_, _, err := l.texture(id)
	return err
}
