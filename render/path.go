package render

import (
	"fmt"
	"maps"
	"math"
	"path"
	"slices"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/format/renderpath"
	"github.com/carina-engine/carina/internal/suggest"
	"github.com/carina-engine/carina/internal/textures"
	"github.com/carina-engine/carina/registry"
)

// The render paths that come with the engine.
const (
	// DefaultPath has shadows, HDR, bloom and antialiasing.
	DefaultPath = renderpath.Default
	// CheapPath is for weak GPUs: it draws straight into the frame, with
	// exposure and tone mapping and nothing else.
	CheapPath = renderpath.Cheap
)

// paths keeps the render path and its settings.
type paths struct {
	app       *app.App
	name      string
	path      *renderpath.Path
	assets    uint64 // the generation that path and images are of
	images    map[string]*drawlist.Texture
	variables map[string][4]float32
	post      Post
}

func (ps *paths) open(a *app.App) {
	*ps = paths{
		app: a, name: DefaultPath, path: renderpath.Shipped(DefaultPath), post: defaultPost(), variables: map[string][4]float32{},
	}
	a.Assets.AddHolder(func(keep func(asset.ID)) {
		if ps.name != DefaultPath && ps.name != CheapPath {
			keep(asset.ID(ps.name))
		}
		for _, id := range ps.path.Images {
			keep(asset.ID(id))
		}
	})
}

// pathFiles reads what a path refers to, so that a change to any of it reloads the path.
type pathFiles struct {
	assets *asset.Server
	file   *asset.File
}

func (pathFiles) Resolve(from, reference string) string {
	return string(asset.ID(from).Relative(reference))
}

func (f pathFiles) Read(id string) (renderpath.File, error) {
	data, err := f.file.Read(asset.ID(id))
	return renderpath.File{ID: id, Name: f.assets.Describe(asset.ID(id)), Data: data}, err
}

func (ps *paths) load(name string) (*renderpath.Path, error) {
	if shipped := renderpath.Shipped(name); shipped != nil {
		return shipped, nil
	} else if path.Ext(name) == "" {
		return nil, fmt.Errorf(`there is no render path %q: expected "default", "cheap" or a file, such as "renderpath:night.xml"`, name)
	}
	assets := ps.app.Assets
	return asset.LoadFile(assets, asset.ID(name), func(f *asset.File) (*renderpath.Path, error) {
		return renderpath.Parse(renderpath.File{ID: string(f.ID), Name: assets.Describe(f.ID), Data: f.Data}, pathFiles{assets, f})
	})
}

// use makes a path current, unless it or one of its images fails to load.
func (ps *paths) use(name string) error {
	loaded, err := ps.load(name)
	if err != nil {
		return err
	}
	images := map[string]*drawlist.Texture{}
	for _, id := range loaded.Images {
		image, err := textures.Load(ps.app.Assets, asset.ID(id))
		if err != nil {
			return fmt.Errorf("%s: %w", loaded.File, err)
		}
		images[id] = image.As(textures.Sampling{Data: true})
	}
	if loaded != ps.path {
		for _, warning := range loaded.Warnings {
			ps.app.Log.Warn(warning)
		}
	}
	ps.name, ps.path, ps.images = name, loaded, images
	return nil
}

// settle gives a frame its path, which follows changes to its files.
func (ps *paths) settle(l *drawlist.List, time float64) {
	if now := ps.app.Assets.Generation(); now != ps.assets {
		if ps.assets = now; ps.name != DefaultPath && ps.name != CheapPath {
			ps.app.Fail(ps.use(ps.name))
		}
	}
	const hour = 3600 // a float32 that went on would soon step unevenly
	l.Path, l.NoShadows, l.Post = ps.path, !ps.path.Shadows(), ps.post.drawn()
	l.Post.Time, l.Post.Variables, l.Post.Images = float32(math.Mod(time, hour)), ps.variables, ps.images
}

// RenderPath returns the name of the render path in use.
func (p *Plugin) RenderPath() string { return p.paths.name }

// SetRenderPath chooses how frames are drawn: [DefaultPath], [CheapPath], or an
// XML file such as "renderpath:night.xml", whose variables start at the file's
// values. If the file cannot be loaded, nothing changes. Its shaders are
// compiled with the next frame; if one fails, that is logged and the last path
// that worked goes on drawing.
func (p *Plugin) SetRenderPath(name string) error {
	err := p.paths.use(name)
	if err == nil {
		clear(p.paths.variables)
	}
	return err
}

// PathVariable returns the value of one of the render path's variables.
func (p *Plugin) PathVariable(name string) ([4]float32, error) {
	ps := &p.paths
	declared, ok := ps.path.Variables[name]
	switch value, set := ps.variables[name]; {
	case !ok:
		return value, fmt.Errorf("%s has no variable %q%s", ps.path.File, name, suggest.Hint(name, slices.Sorted(maps.Keys(ps.path.Variables))))
	case declared.IsTexture():
		return value, fmt.Errorf("variable %s is a texture, which only the file can set", name)
	case declared.Alias != "":
		return value, fmt.Errorf("variable %s follows %s; use that", name, declared.Alias)
	case set:
		return value, nil
	}
	return declared.Value, nil
}

// SetPathVariable gives one to four numbers to a variable of the render path,
// whose others stay as they are. The value outlasts a reload of the file.
func (p *Plugin) SetPathVariable(name string, values ...float32) error {
	value, err := p.PathVariable(name)
	if err != nil {
		return err
	}
	if len(values) < 1 || len(values) > len(value) {
		return fmt.Errorf("variable %s takes 1 to 4 numbers, not %d", name, len(values))
	}
	for i, v := range values {
		if value[i] = v; !(math.Abs(float64(v)) <= math.MaxFloat32) {
			return fmt.Errorf("variable %s takes finite numbers, not %v", name, v)
		}
	}
	p.paths.variables[name] = value
	return nil
}

func (p *Plugin) registerPath(b registry.Builder[service]) {
	b.Property("renderPath", `How frames are drawn: "default", "cheap" for weak GPUs, or an XML file such as "renderpath:night.xml".`,
		func(ecs.Entity) string { return p.RenderPath() }, func(_ ecs.Entity, name string) error { return p.SetRenderPath(name) })
	b.Method("setPathVariable(name, ...values)", "Gives one to four numbers to a variable of the render path.",
		func(_ ecs.Entity, name string, values ...float32) error { return p.SetPathVariable(name, values...) })
	b.Method("getPathVariable(name)", "Returns the four numbers of a variable of the render path.",
		func(_ ecs.Entity, name string) ([]float32, error) {
			value, err := p.PathVariable(name)
			return value[:], err
		})
	p.registerPost(b)
}
