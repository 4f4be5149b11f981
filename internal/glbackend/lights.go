//go:build cgo

package glbackend

import "github.com/carina-engine/carina/internal/drawlist"

// lighting is the device's side of the lights and their shadows.
type lighting struct {
	block block[lightsBlock]
}

type lightBlock struct{ vector, color vec4 }

// lightsBlock is the Lights uniform block of lights.glsl, in std140 layout.
type lightsBlock struct {
	sun    lightBlock
	lights [drawlist.MaxLights]lightBlock
	count  int32
	_      [3]int32
}

// prepareLights does what all of a frame's views share.
func (r *Renderer) prepareLights(l *drawlist.List) error {
	f := r.lighting.block.edit()
	*f = lightsBlock{sun: lightBlock{vector: vec4{0, 1, 0, 0}}}
	for i, light := range l.Lights[:min(len(l.Lights), drawlist.MaxLights)] {
		b := lightBlock{
			vector: vec4{light.Vector.X, light.Vector.Y, light.Vector.Z},
			color:  vec4{light.Color[0], light.Color[1], light.Color[2]},
		}
		if light.Range > 0 {
			// The floor keeps a light of endless range from reading as a directional one.
			b.vector[3] = max(1/(light.Range*light.Range), 1e-30)
		} else if i == 0 {
			f.sun = b
			continue
		}
		f.lights[f.count] = b
		f.count++
	}
	return nil
}

// bindLights gives shaders the lights of a view, and returns the switches that its lit surfaces need.
func (r *Renderer) bindLights(*drawlist.List, *drawlist.View) (f feature) {
	if r.lighting.block.send(lightsBinding); r.lighting.block.edit().count > 0 {
		f |= moreLights
	}
	return f
}
