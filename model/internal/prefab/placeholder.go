package prefab

import (
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/rig"
	"github.com/carina-engine/carina/internal/shapes"
)

// Check returns a magenta check, which nobody overlooks.
func Check() *drawlist.Texture {
	const side = 4
	t := &drawlist.Texture{Name: "placeholder", Width: side, Height: side, Nearest: true}
	for i := range side * side {
		level := [2]byte{255, 96}[(i+i/side)%2]
		t.Pixels = append(t.Pixels, level, 0, level, 255)
	}
	return t
}

// Box returns a cube of 1 m in a texture, which shows in any light and from
// within, to stand in for a model. It has neither clips nor named nodes.
func Box(texture *drawlist.Texture) *Prefab {
	mesh := shapes.Box(false)
	bounds := reachOf(mesh, nil)[0].Sphere()
	material := drawlist.Material{Color: [4]float32{1, 1, 1, 1}, Texture: texture, Unlit: true, DoubleSided: true}
	return &Prefab{
		Rig:   rig.Rig{Source: "the placeholder for a model that did not load", AtRest: bounds},
		Parts: []Part{{Batch: &drawlist.Batch{Mesh: mesh, Material: material}, Bounds: bounds, AtOrigin: true}},
		Rest:  Posture{Parts: []geom.Affine{geom.Identity()}},
	}
}
