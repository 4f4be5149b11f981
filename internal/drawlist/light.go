package drawlist

import "github.com/carina-engine/carina/geom"

// MaxLights is the most lights that shade one frame.
const MaxLights = 8

// Lighting is a frame's lights.
type Lighting struct {
	Lights []Light // at most MaxLights, directional ones first
}

func (l *Lighting) reset() { l.Lights = l.Lights[:0] }

// ViewLighting is what one view takes from the lights.
type ViewLighting struct{}

// Light is a directional or a point light.
type Light struct {
	Vector geom.Vec3  // a point light's position, or the unit vector towards a directional one
	Color  [3]float32 // what a white matte surface facing it shows (for a point light, from 1 m)
	Range  float32    // where a point light has faded to nothing; 0 makes the light directional
}
