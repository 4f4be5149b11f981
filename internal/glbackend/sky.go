//go:build cgo

package glbackend

import (
	"fmt"

	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/sky"
)

// The sides of the sky's cube map. A clear sky is smooth, and is the one that every game starts with.
const clearSkySide, cloudySkySide, panoramaSide = 64, 128, 256

// skyMaps holds the sky as surfaces reflect it.
type skyMaps struct {
	source, filtered cube
	clouds           uint32
	plain            drawlist.Dome // a changed copy, which on the stack would escape

	// What source shows, and how many of its faces are yet to be filtered.
	atmosphere drawlist.Atmosphere
	panorama   *drawlist.Panorama
	pending    int
}

// refreshSky brings the cube map up to date, if anything will show it. A sky that changes gradually is
// followed a face a frame.
func (r *Renderer) refreshSky(l *drawlist.List) error {
	s, d := &r.environment.sky, l.Dome
	now, was := &d.Atmosphere, &s.atmosphere
	side, last := int32(clearSkySide), int32(4)
	if d.Panorama != nil {
		side, last = panoramaSide, 8
	} else if now.Clouds > 0 {
		side = cloudySkySide
	}
	change := now.Sun.Distance(was.Sun) + now.Ground.Distance(was.Ground) + max(now.Clouds-was.Clouds, was.Clouds-now.Clouds)
	jumped := side != s.source.side || d.Panorama != s.panorama || change > 0.1
	drifted := change > 0.002 || max(now.CloudOffset-was.CloudOffset, was.CloudOffset-now.CloudOffset) > 0.001
	if !jumped && !drifted && s.pending == 0 || !reflectsSky(l) {
		return nil
	}
	if side != s.source.side {
		s.source.resize(side, levelsTo(side, 2), 0)
		s.filtered.resize(side, levelsTo(side, last), 0)
	}
	if jumped || s.pending == 0 {
		if err := r.captureSky(d); err != nil {
			return err
		}
		s.atmosphere, s.panorama, s.pending = *now, d.Panorama, cubeFaces
	}
	faces := 1
	if jumped {
		faces = cubeFaces
	}
	s.pending -= faces
	return r.prefilter(&s.source, &s.filtered, s.pending, faces)
}

// reflectsSky reports whether any surface of the frame may read the sky's cube map.
func reflectsSky(l *drawlist.List) bool {
	for _, v := range l.Views {
		for _, calls := range v.Passes() {
			for i := range calls {
				if v.Purpose != drawlist.Shadow && featuresOf(calls[i].Mesh, calls[i].Material, 0)&specular != 0 {
					return true
				}
			}
		}
	}
	return false
}

// captureSky draws the sky into the source cube. The sun's disc is left out, since its light makes the
// highlights, and so are rotation and energy, which surfaces apply.
func (r *Renderer) captureSky(d *drawlist.Dome) error {
	e := &r.environment
	plain := &e.sky.plain
	*plain = *d
	plain.Atmosphere.Disc, plain.Atmosphere.Night, plain.Rotation, plain.Energy = geom.Vec3{}, 0, 0, 1
	p, err := r.useSky(plain, skyCapture, 2/float32(e.sky.source.side))
	if err != nil {
		return err
	}
	e.block.send(environmentBinding)
	e.cubes.begin()
	for face := range cubeFaces {
		e.sky.source.attach(face, 0)
		e.cubes.coverFace(p, face)
	}
	return r.makeMipmaps(&e.sky.source)
}

// drawSky fills what the opaque surfaces have left empty.
func (r *Renderer) drawSky(l *drawlist.List, v *drawlist.View) error {
	// A hidden sky still lights the scene, so probes show it.
	d := l.Dome
	if d == nil || d.Hidden && !v.OfProbe {
		if r.viewFeatures&foggy == 0 {
			return nil
		}
		// In fog the clear colour is light like any other, so that far things fade into it without an edge.
		c := unmapped(l, geom.V3(l.Clear[0], l.Clear[1], l.Clear[2]))
		d = &r.environment.sky.plain
		*d = drawlist.Dome{Energy: 1, Atmosphere: drawlist.Atmosphere{Zenith: c, Haze: c, Away: c, Toward: c, Ground: c}}
	}
	m := &v.Projection
	scaleX, scaleY, shiftX, shiftY := m[0], m[5], m[8], m[9]
	if v.Orthographic { // parallel rays would all show one colour
		const focus = 1.7
		scaleX, scaleY, shiftX, shiftY = focus*m[0]/m[5], focus, 0, 0
	}
	p, err := r.useSky(d, r.viewFeatures&foggy|r.output.features, 2/(scaleY*float32(v.Viewport.Dy())))
	if err != nil {
		return err
	}
	right, up, back := v.Camera.Axes()
	right, up = right.Mul(1/scaleX), up.Mul(1/scaleY)
	r.environment.cubes.cover(p, right, up, right.Mul(shiftX).Add(up.Mul(shiftY)).Sub(back))
	return nil
}

// useSky binds the program that draws a sky, for pixels of some angle.
func (r *Renderer) useSky(d *drawlist.Dome, f feature, pixel float32) (*program, error) {
	a := &d.Atmosphere
	if d.Panorama != nil {
		f |= skyPanorama
		t := &d.Panorama.Full
		if f&skyCapture != 0 || max(t.Width, t.Height) > r.maxSide {
			t = &d.Panorama.Small
		}
		if err := r.bindPanorama(t); err != nil {
			return nil, err
		}
	}
	if a.Night > 0 {
		f |= skyNight
	}
	if a.Clouds > 0 {
		f |= skyClouds
		r.environment.sky.bindClouds()
	}
	p, err := r.use(variant{name: "sky", features: f})
	if err != nil {
		return nil, err
	}
	for _, u := range [...]struct {
		name  string
		value geom.Vec3
	}{
		{"zenith", a.Zenith}, {"haze", a.Haze}, {"away", a.Away}, {"toward", a.Toward}, {"glow", a.Glow}, {"disc", a.Disc},
		{"ground", a.Ground}, {"cloud", a.Cloud}, {"rim", a.Rim}, {"weather", geom.V3(a.Night, a.Clouds, a.CloudOffset)},
	} {
		gl.Uniform3f(p.at(u.name), u.value.X, u.value.Y, u.value.Z)
	}
	sin, cos := geom.Sincos(d.Rotation)
	gl.Uniform4f(p.at("exposed"), cos, sin, d.Energy, pixel)
	return p, nil
}

// bindPanorama is bind for one of a panorama's textures.
func (r *Renderer) bindPanorama(src *drawlist.Texture) error {
	if t := r.textures[src]; t != nil {
		bindName(colorUnit, gl.TEXTURE_2D, t.id)
		return nil
	}
	t := &texture{id: newName(gl.GenTextures)}
	r.textures[src] = t
	bindName(colorUnit, gl.TEXTURE_2D, t.id)
	gl.TexImage2D(gl.TEXTURE_2D, 0, gl.RGB9_E5, int32(src.Width), int32(src.Height), 0, gl.RGB, gl.UNSIGNED_INT_5_9_9_9_REV, address(src.Pixels))
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR)
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_T, gl.CLAMP_TO_EDGE)
	if err := lastError(); err != nil {
		r.freeTexture(src)
		return fmt.Errorf("panorama %s: %w", src.Name, err)
	}
	return nil
}

func (s *skyMaps) bindClouds() {
	if s.clouds != 0 {
		bindName(colorUnit, gl.TEXTURE_2D, s.clouds)
		return
	}
	s.clouds = newName(gl.GenTextures)
	bindName(colorUnit, gl.TEXTURE_2D, s.clouds)
	gl.TexImage2D(gl.TEXTURE_2D, 0, gl.R8, sky.CloudSide, sky.CloudSide, 0, gl.RED, gl.UNSIGNED_BYTE, address(sky.Clouds()))
	gl.TexParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.LINEAR)
}
