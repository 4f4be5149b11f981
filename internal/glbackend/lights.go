//go:build cgo

package glbackend

import (
	"github.com/go-gl/gl/v4.1-core/gl"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/cluster"
	"github.com/carina-engine/carina/internal/drawlist"
)

// lightFeatures are the switches that only lit surfaces have a use for.
const lightFeatures = moreLights | clustered | sunShadow | lampShadows | showCascades

// lighting is the device's side of the lights and their shadows.
type lighting struct {
	block           block[lightsBlock]
	lamps, clusters texels
	packed          []lightBlock
	cascades, faces atlas
	bound           *drawlist.View // whose lights the shaders have
	features        feature        // of that view
}

// lightBlock is the Light struct of lights.glsl, and three texels of lightData.
type lightBlock struct{ vector, color, cone vec4 }

// lightsBlock is the Lights uniform block of lights.glsl, in std140 layout.
type lightsBlock struct {
	key    lightBlock
	lights [drawlist.MaxUnclustered]lightBlock
	count  int32
	_      [3]int32

	clusterEye, clusterRight, clusterUp, clusterForward, clusterScale, clusterOffset vec4

	shadowsBlock
}

// texels is a stream that shaders read as an array.
type texels struct {
	texture uint32
	stream  stream
}

func (t *texels) show(unit, format, buffer uint32) {
	if t.texture == 0 {
		gl.GenTextures(1, &t.texture)
	}
	gl.ActiveTexture(gl.TEXTURE0 + unit)
	gl.BindTexture(gl.TEXTURE_BUFFER, t.texture)
	gl.TexBuffer(gl.TEXTURE_BUFFER, format, buffer)
}

func withW(v geom.Vec3, w float32) vec4 { return vec4{v.X, v.Y, v.Z, w} }

func packLight(l *drawlist.Light) lightBlock {
	b := lightBlock{vector: withW(l.Vector, 0), color: vec4{l.Color[0], l.Color[1], l.Color[2], 1}}
	if l.Range > 0 {
		// The floor keeps a light of endless range from reading as a directional one.
		b.vector[3] = max(1/(l.Range*l.Range), 1e-30)
	}
	if l.Axis != (geom.Vec3{}) {
		scale := 1 / max(l.CosInner-l.CosOuter, 1e-5)
		b.cone, b.color[3] = withW(l.Axis.Mul(-scale), 0), -l.CosOuter*scale
	}
	switch l.FaceCount {
	case 1:
		b.cone[3] = float32(l.FirstFace + 1)
	case 6:
		b.cone[3] = -float32(l.FirstFace + 1)
	}
	return b
}

// prepareLights does what all of a frame's views share.
func (r *Renderer) prepareLights(l *drawlist.List) error {
	g := &r.lighting
	g.bound, g.packed = nil, g.packed[:0]
	for i := range l.Lights {
		g.packed = append(g.packed, packLight(&l.Lights[i]))
	}
	f := g.block.edit()
	f.key = packLight(&l.Key)
	if l.Key.Vector == (geom.Vec3{}) {
		f.key.vector = vec4{0, 1, 0, 0}
	}
	f.count = int32(copy(f.lights[:], g.packed[:len(g.packed)-l.Clustered]))
	if l.Clustered > 0 {
		g.lamps.show(lightUnit, gl.RGBA32F, send(&g.lamps.stream, g.packed))
	}
	return r.drawShadows(l)
}

// bindLights gives shaders the lights of a view, and returns the switches that its lit surfaces need.
func (r *Renderer) bindLights(l *drawlist.List, v *drawlist.View) feature {
	g := &r.lighting
	if g.bound == v {
		return g.features
	}
	b := g.block.edit()
	g.bound, g.features = v, r.bindShadows(l, v)
	if b.count > 0 {
		g.features |= moreLights
	}
	if l.Clustered > 0 && v.Clusters != nil {
		r.bindClusters(v.Clusters)
		g.features |= clustered
	}
	g.block.send(lightsBinding)
	return g.features
}

func (r *Renderer) bindClusters(c *cluster.Grid) {
	g, data := &r.lighting, c.Data
	if len(data) > r.maxTexels { // the farthest cells go without
		data = data[:r.maxTexels]
		for i := range data[:cluster.Cells+1] {
			data[i] = min(data[i], uint32(len(data)))
		}
	}
	g.clusters.show(clusterUnit, gl.R32UI, send(&g.clusters.stream, data))
	b := g.block.edit()
	b.clusterEye, b.clusterRight, b.clusterUp, b.clusterForward = withW(c.Eye, 0), withW(c.Right, 0), withW(c.Up, 0), withW(c.Forward, 0)
	if c.Orthographic {
		b.clusterEye[3] = 1
	}
	copy(b.clusterScale[:], c.Scale[:])
	copy(b.clusterOffset[:], c.Offset[:])
}
