package render

import (
	"cmp"
	"slices"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/heights"
	"github.com/carina-engine/carina/internal/materials"
	"github.com/carina-engine/carina/internal/pick"
	"github.com/carina-engine/carina/internal/textures"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

// tileCells is the side of the pieces in which a terrain is culled and drawn.
const tileCells = 64

// terrains keeps the meshes of each Terrain, and draws them.
type terrains struct {
	app        *app.App
	builder    *drawlist.Builder
	components ecs.Map[Terrain]
	rules      ecs.Map[Visibility]
	overrides  ecs.Map[materials.Resolved]
	worlds     ecs.Map[scene.World]
	placed     *ecs.Query2[Terrain, scene.Drawn]
	changed    *ecs.Query
	seen       ecs.Version
	generation uint64 // of the assets that the grounds are made from
	grounds    map[ecs.Entity]*ground
}

// ground is a Terrain in the form that is drawn.
type ground struct {
	grid     heights.Grid // a copy, and empty while the terrain is faulty
	size     geom.Vec3
	colors   []geom.Color
	material drawlist.Material
	tiles    []tile // made when first needed
}

type tile struct {
	batch  drawlist.Batch
	bounds geom.Sphere
}

func (ts *terrains) open(a *app.App, b *drawlist.Builder, sources *pick.Sources) {
	w := a.World
	*ts = terrains{
		app: a, builder: b, components: ecs.NewMap[Terrain](w), rules: ecs.NewMap[Visibility](w), overrides: ecs.NewMap[materials.Resolved](w),
		worlds: ecs.NewMap[scene.World](w), placed: placed(w, Terrain.withDefaults),
		changed: ecs.NewQuery(w, ecs.Watch[Terrain](), ecs.IncludeLocal()), grounds: map[ecs.Entity]*ground{},
	}
	sources.List = append(sources.List, ts.cast)
}

// update brings the grounds in step with their components and files.
func (ts *terrains) update() {
	for e, g := range ts.grounds {
		if !ts.components.Has(e) {
			ts.release(g)
			delete(ts.grounds, e)
		}
	}
	if now := ts.app.Assets.Generation(); now != ts.generation {
		ts.generation, ts.seen = now, 0
	}
	for c := range ts.changed.Changed(&ts.seen) {
		all := ts.components.ReadColumn(c)
		for i, e := range c.Entities() {
			ts.renew(e, &all[i])
		}
	}
}

func (ts *terrains) renew(e ecs.Entity, t *Terrain) {
	g := ts.grounds[e]
	if g == nil {
		g = new(ground)
		ts.grounds[e] = g
	}
	grid, err := t.grid(ts.app.Assets)
	if !sound[Terrain](ts.app, e, err) {
		grid = heights.Grid{}
	}
	if g.size != t.Size || g.grid.Columns != grid.Columns || !slices.Equal(g.grid.Heights, grid.Heights) || !slices.Equal(g.colors, t.Colors) {
		ts.release(g)
		grid.Heights = slices.Clone(grid.Heights)
		*g = ground{grid: grid, size: t.Size, colors: slices.Clone(t.Colors)}
	}
	g.material = drawlist.Material{Color: drawlist.Linear(t.Color), UV: [4]float32{t.Tiling, t.Tiling}}
	if img, err := textures.Load(ts.app.Assets, t.Texture); sound[Terrain](ts.app, e, err) && img != nil {
		g.material.Texture = &img.Repeat
	}
}

func (ts *terrains) release(g *ground) {
	for i := range g.tiles {
		ts.builder.ReleaseMesh(g.tiles[i].batch.Mesh)
	}
}

// shown visits each terrain that is not hidden, with its tiles made.
func (ts *terrains) shown(visit func(e ecs.Entity, g *ground, drawn *geom.Affine)) {
	for c := range ts.placed.Chunks() {
		all, places := ts.placed.Columns(c)
		for i, e := range c.Entities() {
			if g := ts.grounds[e]; g != nil && !all[i].Hidden {
				g.cut()
				visit(e, g, &places[i].Affine)
			}
		}
	}
}

func (ts *terrains) draw(systems.Tick) {
	if ts.update(); !ts.builder.Active() {
		return
	}
	ts.shown(func(e ecs.Entity, g *ground, drawn *geom.Affine) {
		rule := drawlist.Visibility(*cmp.Or(ts.rules.Read(e), &Visibility{Layers: drawlist.DefaultLayers}))
		override := cmp.Or(ts.overrides.Read(e), &materials.Resolved{}).Material
		for _, v := range ts.builder.Views() {
			if gauge := ts.builder.Gauge(v); !gauge.Shows(&rule, drawn) {
				continue
			}
			for i := range g.tiles {
				if t := &g.tiles[i]; v.Frustum.Touches(t.bounds.Transform(*drawn)) {
					t.batch.Material, t.batch.Override = g.material, override
					v.Draw(&t.batch, drawn, drawlist.White(), 0)
				}
			}
		}
	})
}

func (ts *terrains) cast(search *pick.Search) {
	ts.update()
	ts.shown(func(e ecs.Entity, g *ground, _ *geom.Affine) {
		place := ts.worlds.Read(e).Affine
		for i := range g.tiles {
			if t := &g.tiles[i]; search.Reaches(t.bounds.Transform(place)) && search.Counts(e) {
				search.Mesh(e, t.batch.Mesh, t.batch.Mesh.Positions, place, false)
			}
		}
	})
}

// cut makes the ground's tiles, unless it has them.
func (g *ground) cut() {
	if g.tiles != nil {
		return
	}
	for z := 0; z < g.grid.Rows-1; z += tileCells {
		for x := 0; x < g.grid.Columns-1; x += tileCells {
			g.tiles = append(g.tiles, g.tile(x, z, min(x+tileCells, g.grid.Columns-1), min(z+tileCells, g.grid.Rows-1)))
		}
	}
}

// point returns a sample's place, or that of the nearest on the rim.
func (g *ground) point(x, z int) geom.Vec3 {
	x, z = min(max(x, 0), g.grid.Columns-1), min(max(z, 0), g.grid.Rows-1)
	return geom.V3(float32(x)/float32(g.grid.Columns-1)-0.5, g.grid.Heights[z*g.grid.Columns+x], float32(z)/float32(g.grid.Rows-1)-0.5).Scale(g.size)
}

// tile makes the mesh between two corner samples.
func (g *ground) tile(x0, z0, x1, z1 int) tile {
	m, box, row := &drawlist.Mesh{Name: "a terrain"}, geom.EmptyBox(), uint32(x1-x0+1)
	for z := z0; z <= z1; z++ {
		for x := x0; x <= x1; x++ {
			if i := uint32(len(m.Positions)); x < x1 && z < z1 {
				m.Indices = append(m.Indices, i, i+row, i+1, i+row+1, i+1, i+row)
			}
			p := g.point(x, z)
			m.Positions, box = append(m.Positions, p), box.Extend(p)
			m.Normals = append(m.Normals, g.point(x, z+1).Sub(g.point(x, z-1)).Cross(g.point(x+1, z).Sub(g.point(x-1, z))).Normalize())
			m.UVs = append(m.UVs, geom.V2(p.X/g.size.X+0.5, p.Z/g.size.Z+0.5))
			if len(g.colors) > 0 {
				m.Colors = append(m.Colors, drawlist.Linear(g.colors[z*g.grid.Columns+x]))
			}
		}
	}
	return tile{drawlist.Batch{Mesh: m}, box.Sphere()}
}
