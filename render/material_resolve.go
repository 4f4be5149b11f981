package render

import (
	"cmp"
	"fmt"
	"math"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/materials"
	"github.com/carina-engine/carina/internal/textures"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
	"github.com/carina-engine/carina/systems"
)

// shaderTimeSpan is when a shader's TIME starts again, in seconds. Until then
// a float32 tells quarters of a millisecond apart.
const shaderTimeSpan = 3600

// resolver keeps each Material's resolved form up to date.
type resolver struct {
	app       *app.App
	materials ecs.Map[Material]
	resolved  ecs.Map[materials.Resolved]
	query     *ecs.Query
	seen      ecs.Version
	assets    uint64 // the generation that the pool's textures and shaders are of
	pool      materials.Pool
	params    materials.Params
	images    remembered[textures.Image]
	shaders   remembered[drawlist.Shader]
}

// remembered holds the assets of one generation, since asking the server allocates.
type remembered[T any] struct {
	known      map[asset.ID]*T
	generation uint64
}

func (r *remembered[T]) get(assets *asset.Server, id asset.ID, load func(*asset.Server, asset.ID) (*T, error)) (*T, error) {
	if id == "" {
		return nil, nil
	}
	if now := assets.Generation(); r.known == nil || now != r.generation {
		r.known, r.generation = map[asset.ID]*T{}, now
	}
	var err error
	if r.known[id] == nil {
		r.known[id], err = load(assets, id)
	}
	return r.known[id], err
}

func openMaterials(a *app.App) {
	w := a.World
	w.Require(ecs.IDOf[Material](w), ecs.IDOf[materials.Resolved](w))
	snapshot.Derived[materials.Resolved](a.Snapshots)
	r := &resolver{
		app: a, materials: ecs.NewMap[Material](w), resolved: ecs.NewMap[materials.Resolved](w),
		query: ecs.NewQuery(w, ecs.Watch[Material](), ecs.IncludeLocal()),
	}
	ecs.OnAdd(w, func(_ ecs.Entity, m *Material, _ *ecs.Commands) { m.setDefaults() })
	ecs.OnRemove(w, func(e ecs.Entity, _ *Material, _ *ecs.Commands) {
		if resolved := r.resolved.Get(e); resolved != nil {
			resolved.Material = nil
		}
	})
	materials.Register(a.Assets, ecs.Resource[drawlist.Builder](w))
	a.Assets.AddHolder(r.hold)
	a.Systems.Add(systems.FrameInterpolate, materials.System, r.update, systems.Before(scene.InterpolateSystem))
	r.register(a.Registry)
}

func (r *resolver) register(reg *registry.Registry) {
	initial := Material{Roughness: 0.5}
	initial.setDefaults()
	registry.Component[Material](reg).Doc("Changes how the object's Shape or Model looks.").Default(initial).
		Check(r.check).
		Method("setParam(name, value?)", "Sets one of the shader's params. Without a value it goes back to the shader's own.",
			func(e ecs.Entity, name string, value any) error {
				m := *r.materials.Read(e)
				err := m.SetParam(name, value)
				if err == nil {
					err = r.check(&m)
				}
				if err == nil {
					*r.materials.Get(e) = m
				}
				return err
			})
}

func (r *resolver) check(m *Material) error {
	if err := m.check(); err != nil {
		return err
	}
	_, _, err := r.convert(m)
	return err
}

// hold names the images among params, which are mere strings to the asset server.
func (r *resolver) hold(keep func(asset.ID)) {
	for rows := range r.query.Chunks() {
		for _, m := range r.materials.ReadColumn(rows) {
			if m.Shader == "" {
				continue
			}
			for _, value := range m.Params.Map() {
				if name, ok := value.(string); ok {
					keep(asset.ID(name))
				}
			}
		}
	}
}

func (r *resolver) update(t systems.Tick) {
	if now := r.app.Assets.Generation(); now != r.assets {
		r.assets, r.seen = now, 0
		r.images.known, r.shaders.known, r.params = nil, nil, materials.Params{} // or they would keep what was unloaded
	}
	for rows := range r.query.Changed(&r.seen) {
		all, resolved := r.materials.ReadColumn(rows), r.resolved.ReadColumn(rows)
		for i, e := range rows.Entities() {
			if now := r.resolve(e, &all[i], resolved[i].Material); now != resolved[i].Material {
				r.resolved.Get(e).Material = now
			}
		}
	}
	if r.pool.Unmark(r.query.Count(), r.assets) {
		for rows := range r.query.Chunks() {
			for i, resolved := range r.resolved.ReadColumn(rows) {
				r.pool.Mark(rows.Entities()[i], resolved.Material)
			}
		}
		r.pool.Sweep()
	}
	r.pool.SetTime(float32(math.Mod(t.Time, shaderTimeSpan)))
}

// resolve leaves out a file that does not load, and the whole of a material with a bad number.
func (r *resolver) resolve(e ecs.Entity, m *Material, old *drawlist.Material) (now *drawlist.Material) {
	err := m.check()
	if err == nil {
		var value drawlist.Material
		var inputs drawlist.Inputs
		value, inputs, err = r.convert(m)
		now = r.pool.Intern(e, old, &value, inputs)
	}
	if err != nil {
		r.app.Fail(fmt.Errorf("%s: Material: %w", r.app.Registry.Describe(e), err))
	}
	return now
}

// convert returns all that it can make of a material with good numbers, and the first error.
func (r *resolver) convert(m *Material) (out drawlist.Material, inputs drawlist.Inputs, first error) {
	holes := false
	load := func(id asset.ID, data bool) *drawlist.Texture {
		img, err := r.images.get(r.app.Assets, id, textures.Load)
		first, holes = cmp.Or(first, err), img != nil && img.Holes
		return img.As(textures.Sampling{Data: data, Nearest: m.Nearest})
	}
	albedo := radiance(m.Albedo, 1)
	out = drawlist.Material{
		Color:    [4]float32{albedo[0], albedo[1], albedo[2], min(max(m.Albedo.A, 0), 1)},
		Emissive: radiance(m.Emission, m.EmissionStrength), Metallic: m.Metallic, Gloss: 1 - m.Roughness, Specular: true,
		UV:          [4]float32{m.UVScale.X, m.UVScale.Y, m.UVOffset.X, m.UVOffset.Y},
		NormalScale: m.NormalScale, OcclusionStrength: 1,
		Transmission: m.Transmission, IOR: m.IOR, Thickness: m.Thickness,
		AttenuationColor: radiance(m.AttenuationColor, 1), AttenuationDistance: m.AttenuationDistance,
		Cutoff: m.AlphaCutoff, DoubleSided: m.DoubleSided, Unlit: m.Unlit, Replaces: m.Replace, Sequence: m.Sequence,
	}
	out.NormalTexture, out.OcclusionTexture = load(m.NormalMap, true), load(m.OcclusionMap, true)
	if out.MetalRoughTexture = load(m.MetalRoughMap, true); out.MetalRoughTexture != nil {
		out.Metallic, out.Gloss = 1, 0
	}
	if out.EmissiveTexture = load(m.EmissionMap, false); out.EmissiveTexture != nil && out.Emissive == [3]float32{} {
		out.Emissive = radiance(white(), m.EmissionStrength)
	}
	out.Texture = load(m.AlbedoMap, false) // last, for its holes
	var err error
	if out.Shader, err = r.shaders.get(r.app.Assets, m.Shader, materials.LoadSurface); out.Shader != nil {
		inputs.Amount = m.Amount
		inputs.Params, err = r.params.For(r.app.Assets, out.Shader, &m.Params)
	}
	switch {
	case m.AlphaMode != AlphaAuto:
		out.Alpha, out.ForcesAlpha = [...]drawlist.Alpha{AlphaMask: drawlist.Mask, AlphaBlend: drawlist.Blend}[m.AlphaMode], true
	case m.Albedo.A < 1 || out.Shader != nil && out.Shader.Surface.Alpha:
		out.Alpha = drawlist.Blend
	case holes:
		out.Alpha = drawlist.Mask
	}
	return out, inputs, cmp.Or(first, err)
}
