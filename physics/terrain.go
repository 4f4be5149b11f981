package physics

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/collide"
	"github.com/carina-engine/carina/internal/heights"
	"github.com/carina-engine/carina/render"
)

// terrainRecipe finishes the recipe of a collider that fits a terrain.
func terrainRecipe(r recipe, t *render.Terrain, dynamic bool) (recipe, error) {
	if dynamic {
		return r, errors.New("it fits the object's Terrain, which cannot be part of a dynamic body; make the body kinematic")
	}
	r.kind, r.file, r.part, r.size = HeightField, t.Heightmap, 0, cmp.Or(r.size, t.Size)
	r.content = digest(t.Columns).word(uint64(len(t.Heights))).floats(t.Heights...)
	return r, nil
}

func (p *Plugin) buildTerrain(r recipe, t *render.Terrain) ([]piece, error) {
	grid, err := heights.Of(p.app.Assets, t.Heightmap, t.Heights, t.Columns)
	var shape *collide.Shape
	if err = cmp.Or(err, checkSize(r.size)); err == nil {
		shape, err = collide.NewHeightField(grid.Heights, grid.Columns, r.size.Scale(r.scale.Abs()))
	}
	if flip := signs(r.scale); err == nil && flip != splat(1) { // a mirror turns the cells' diagonals
		var points []geom.Vec3
		for _, face := range shape.Triangles(nil) {
			for _, corner := range face.Corners {
				points = append(points, corner.Scale(flip))
			}
		}
		shape, err = collide.NewMesh(points, nil)
	}
	if err != nil {
		return nil, fmt.Errorf("it fits the object's Terrain: %w", err)
	}
	return []piece{{shape: shape}}, nil
}
