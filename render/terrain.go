package render

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/heights"
	"github.com/carina-engine/carina/internal/textures"
	"github.com/carina-engine/carina/registry"
)

// Terrain draws hilly ground, centred on its entity, from a grid of heights or
// a grey picture. A physics Collider on the same entity fits it. When one is
// added, a zero Size becomes 100 by 1 by 100, a zero Color white and a zero
// Tiling 1.
type Terrain struct {
	Size      geom.Vec3    `doc:"The width in metres, what the heights are multiplied by, and the length in metres." min:"0"`
	Heights   []float32    `doc:"Rows of heights along X, from the row at -Z on. Without them or a heightmap the ground is flat."`
	Columns   int          `doc:"How many heights are in a row; with 0 they make a square." min:"0"`
	Heightmap asset.ID     `doc:"A picture in place of heights, from black at 0 to white at 1, with its top at -Z. A PNG may have 16 bits." file:"picture"`
	Color     geom.Color   `doc:"The ground's colour."`
	Colors    []geom.Color `doc:"A colour for each height, multiplied by the ground's; or none."`
	Texture   asset.ID     `doc:"A picture that lies over the ground, multiplied by the colour." file:"picture"`
	Tiling    float32      `doc:"How many times the texture repeats each way." min:"0"`
	Hidden    bool         `doc:"Draw nothing. Children are still drawn."`
}

func (t Terrain) withDefaults() Terrain {
	t.Size, t.Color, t.Tiling = cmp.Or(t.Size, geom.V3(100, 1, 100)), cmp.Or(t.Color, white()), cmp.Or(t.Tiling, 1)
	return t
}

// grid returns the terrain's heights, or the first thing that is wrong with it.
func (t *Terrain) grid(assets *asset.Server) (heights.Grid, error) {
	if s := t.Size; !s.IsFinite() || min(s.X, s.Y, s.Z) <= 0 {
		return heights.Grid{}, fmt.Errorf("size is %v, but must be finite and above 0", s)
	}
	g, err := heights.Of(assets, t.Heightmap, t.Heights, t.Columns)
	if err = cmp.Or(err, finiteColor("color", t.Color), amount("tiling", t.Tiling)); err != nil {
		return g, err
	}
	for i, h := range t.Heights {
		if !isAmount(max(h, -h) * t.Size.Y) {
			return g, fmt.Errorf("height %d is %v, but must be finite", i, h*t.Size.Y)
		}
	}
	if len(t.Colors) > 0 && len(t.Colors) != len(g.Heights) {
		return g, fmt.Errorf("there are %d colors, but must be none or one for each of the %d heights", len(t.Colors), len(g.Heights))
	}
	for i, c := range t.Colors {
		if !c.IsFinite() {
			return g, fmt.Errorf("color %d is %v, but must be finite", i, c)
		}
	}
	return g, nil
}

func (p *Plugin) registerTerrain(r *registry.Registry) {
	registry.Component[Terrain](r).Doc("Hilly ground, from a grid of heights or a grey picture. A Collider fits it.").
		Default(Terrain{}.withDefaults()).Check(func(t *Terrain) error {
		_, bad := t.grid(p.app.Assets)
		_, err := textures.Load(p.app.Assets, t.Texture)
		return cmp.Or(bad, err)
	}).Method("heightAt(x, z)", "Returns the ground's height at a place in the world; beyond the rim, that of the rim. The terrain must not be tilted.", p.HeightAt).
		Class("Node")
}

// HeightAt returns the world Y of an entity's [Terrain] at a world X and Z, or
// beyond the rim that of the rim. The terrain may be moved, scaled and turned
// about Y, but not tilted.
func (p *Plugin) HeightAt(e ecs.Entity, x, z float32) (float32, error) {
	t := p.terrains.components.Read(e)
	if t == nil {
		return 0, errors.New(p.app.Registry.Describe(e) + " has no Terrain")
	}
	g, err := heights.Of(p.app.Assets, t.Heightmap, t.Heights, t.Columns)
	if err != nil {
		return 0, err
	}
	place := p.picker.scene.WorldOf(e)
	at := place.Inverse().Point(geom.V3(x, place.Translation().Y, z))
	at.Y = g.At(at.X/t.Size.X+0.5, at.Z/t.Size.Z+0.5) * t.Size.Y
	return place.Point(at).Y, nil
}
