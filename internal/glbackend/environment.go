//go:build cgo

package glbackend

import "github.com/carina-engine/carina/internal/drawlist"

// environment is the device's side of the sky, the fog and reflections.
type environment struct {
	block block[environmentBlock]
}

// environmentBlock is the Environment uniform block of environment.glsl, in std140 layout.
type environmentBlock struct{ ambientMean, ambientSlope vec4 }

// prepareEnvironment does what all of a frame's cameras share. The shadows are ready by then.
func (r *Renderer) prepareEnvironment(l *drawlist.List) error {
	f := r.environment.block.edit()
	for i := range 3 {
		f.ambientMean[i], f.ambientSlope[i] = (l.Sky[i]+l.Ground[i])/2, (l.Sky[i]-l.Ground[i])/2
	}
	return nil
}

// bindEnvironment gives shaders a view's surroundings, and returns the switches that its surfaces need.
func (r *Renderer) bindEnvironment(*drawlist.List, *drawlist.View) feature {
	r.environment.block.send(environmentBinding)
	return 0
}

// drawSky fills what the opaque surfaces have left empty.
func (r *Renderer) drawSky(*drawlist.List, *drawlist.View) error { return nil }
