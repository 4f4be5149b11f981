//go:build cgo

package glbackend

import (
	"math"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
)

// environment is the device's side of the sky, the fog and reflections.
type environment struct {
	block   block[environmentBlock]
	cubes   cubeTools
	sky     skyMaps
	probes  probeMaps
	mirrors [drawlist.MaxMirrors]mirrorMap
}

// environmentBlock is the Environment uniform block of skyblock.glsl, in std140 layout.
type environmentBlock struct {
	bands              [9]vec4
	look, sun          vec4
	fogShape, fogPlane vec4
	fogAway, fogToward vec4
	probeCount         [4]int32
	probes             [drawlist.MaxProbes]probeBlock
}

func padded(v geom.Vec3, w float32) vec4 { return vec4{v.X, v.Y, v.Z, w} }

// prepareEnvironment does what all of a frame's cameras share. The shadows are ready by then.
func (r *Renderer) prepareEnvironment(l *drawlist.List) error {
	b, d := r.environment.block.edit(), l.Dome
	*b = environmentBlock{fogAway: padded(l.Fog.Away, 0), fogToward: padded(l.Fog.Toward, 0)}
	if d == nil || d.Hidden {
		b.fogAway, b.fogToward = padded(unmapped(l, l.Fog.Away), 0), padded(unmapped(l, l.Fog.Toward), 0)
	}
	if d == nil || l.Ambient {
		for i := range 3 {
			b.bands[0][i], b.bands[2][i] = (l.Sky[i]+l.Ground[i])/2, (l.Sky[i]-l.Ground[i])/2
		}
	} else {
		for i, c := range d.Irradiance {
			b.bands[i] = padded(c, 0)
		}
	}
	if d != nil {
		b.sun = padded(d.Atmosphere.Sun, 0)
		if err := r.refreshSky(l); err != nil {
			return err
		}
		sin, cos := geom.Sincos(d.Rotation)
		b.look = vec4{cos, sin, d.Energy, float32(r.environment.sky.filtered.levels - 1)}
	}
	// Probes come first, since mirrors show what they light.
	for _, ofProbe := range [...]bool{true, false} {
		for _, v := range l.Views {
			var err error
			switch {
			case v.Purpose != drawlist.Reflection || v.OfProbe != ofProbe:
			case ofProbe:
				err = r.drawProbeFace(l, v)
			default:
				err = r.drawMirror(l, v)
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

// bindEnvironment gives shaders a view's surroundings, and returns the switches that its surfaces need.
func (r *Renderer) bindEnvironment(l *drawlist.List, v *drawlist.View) (f feature) {
	e := &r.environment
	if l.Dome != nil {
		f |= skyLight
		bindName(environmentUnit, gl.TEXTURE_CUBE_MAP, e.sky.filtered.id)
	}
	b := e.block.edit()
	if fog := &l.Fog; fog.Density > 0 {
		f |= foggy
		logDensity := func(v *drawlist.View) float32 {
			return float32(math.Log(float64(fog.Density))) - fog.Falloff*(v.Camera[1][3]-fog.Height)
		}
		b.fogShape, b.fogPlane = vec4{logDensity(v), fog.Falloff, fog.Start, logDensity(v)}, vec4{3: 1}
		if v.Purpose == drawlist.Reflection && !v.OfProbe {
			// The mirror's own surface adds the fog that is before it. Its eye may be deep in the ground.
			const near = 4
			b.fogShape[3], b.fogPlane = logDensity(v.Viewer), padded(v.Frustum[near].Normal, v.Frustum[near].D)
		}
	}
	if e.probes.bind(b, l, v) {
		f |= probeLight
	}
	e.block.send(environmentBinding)
	return f
}

func bindName(unit, target, texture uint32) {
	gl.ActiveTexture(gl.TEXTURE0 + unit)
	gl.BindTexture(target, texture)
}

// unmapped returns the light that is shown as c. Of the tone curves it undoes only the neutral one's toe, which
// would turn a dark colour nearly black.
func unmapped(l *drawlist.List, c geom.Vec3) geom.Vec3 {
	if l.Post.ToneMap == drawlist.Neutral {
		least := geom.Clamp(min(c.X, c.Y, c.Z), 0, 0.04)
		lift := 0.4*geom.Sqrt(least) - least
		c = c.Add(geom.V3(lift, lift, lift))
	}
	return c.Mul(1 / exposureOf(l))
}
