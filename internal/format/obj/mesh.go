package obj

import (
	"fmt"
	"math"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/format/gltf"
)

// smoothKey is the corners that share a normal.
type smoothKey struct{ position, group int32 }

// vertexKey is the corners that share a vertex.
type vertexKey struct {
	position, uv int32
	normal       geom.Vec3
}

func (d *decoder) cornersOf(e element) []corner { return d.corners[e.first:][:e.count] }

func (d *decoder) buildMeshes() error {
	if len(d.buckets) == 0 {
		d.cloud()
	}
	if err := d.checkIndices(); err != nil {
		return err
	}
	d.linearColors()
	smooth := d.smoothNormals()
	for i := range d.buckets {
		b := &d.buckets[i]
		p, err := d.primitive(b, smooth)
		if err != nil {
			return err
		}
		if p.Material, err = d.materialIndex(b.material); err != nil {
			return err
		}
		n := &d.file.Nodes[b.node]
		if n.Mesh == gltf.None {
			n.Mesh, d.file.Meshes = len(d.file.Meshes), append(d.file.Meshes, gltf.Mesh{Name: n.Name})
		}
		d.file.Meshes[n.Mesh].Primitives = append(d.file.Meshes[n.Mesh].Primitives, p)
	}
	return nil
}

// cloud shows the vertices of a file without faces as points, as scanners mean them.
func (d *decoder) cloud() {
	for i := range d.positions {
		d.corners = append(d.corners, corner{int32(i), none, none})
	}
	d.buckets = []bucket{{bucketKey{d.node(), d.material, gltf.Points}, []element{{count: int32(len(d.corners))}}}}
}

func (d *decoder) checkIndices() error {
	counts := [...]int{len(d.positions), len(d.uvs), len(d.normals)}
	for _, b := range d.buckets {
		for _, e := range b.elements {
			for _, c := range d.cornersOf(e) {
				for i, index := range [...]int32{c.position, c.uv, c.normal} {
					if int(index) >= counts[i] {
						return fmt.Errorf("line %d: there is no %s %d: the file has %d", e.line, indexNames()[i], index+1, counts[i])
					}
				}
			}
		}
	}
	return nil
}

// linearColors converts from sRGB, which some files count up to 255.
func (d *decoder) linearColors() {
	scale := float32(1)
	for _, c := range d.colors {
		if max(c[0], c[1], c[2]) >= 2 {
			scale = 255
		}
	}
	for i, c := range d.colors {
		if d.colors[i] = [3]float32{1, 1, 1}; c[0] != none {
			l := geom.RGB(min(c[0]/scale, 1), min(c[1]/scale, 1), min(c[2]/scale, 1)).Linear()
			d.colors[i] = [3]float32{l.R, l.G, l.B}
		}
	}
}

func (d *decoder) at(c corner) geom.Vec3 { return geom.Vec3Of(d.positions[c.position]) }

// direction returns v at unit length, or zero if it has none.
func direction(v geom.Vec3) geom.Vec3 {
	x, y, z := float64(v.X), float64(v.Y), float64(v.Z)
	length := math.Sqrt(x*x + y*y + z*z)
	if length == 0 || !v.IsFinite() {
		return geom.Vec3{}
	}
	return geom.V3(float32(x/length), float32(y/length), float32(z/length))
}

// faceNormal holds for faces that are concave, or not quite flat.
func (d *decoder) faceNormal(corners []corner) geom.Vec3 {
	var sum geom.Vec3
	for i, origin := 2, d.at(corners[0]); i < len(corners); i++ {
		sum = sum.Add(d.at(corners[i-1]).Sub(origin).Cross(d.at(corners[i]).Sub(origin)))
	}
	return direction(sum)
}

// smoothNormals weighs faces by their angles, so that how they are cut makes no difference.
func (d *decoder) smoothNormals() map[smoothKey]geom.Vec3 {
	sums := map[smoothKey]geom.Vec3{}
	for _, b := range d.buckets {
		for _, e := range b.elements {
			corners := d.cornersOf(e)
			if e.smooth == 0 || b.mode != gltf.Triangles || corners[0].normal != none {
				continue
			}
			normal := d.faceNormal(corners)
			for i, c := range corners {
				before, after := corners[(i+len(corners)-1)%len(corners)], corners[(i+1)%len(corners)]
				cosine := direction(d.at(before).Sub(d.at(c))).Dot(direction(d.at(after).Sub(d.at(c))))
				key := smoothKey{c.position, e.smooth}
				sums[key] = sums[key].Add(normal.Mul(float32(math.Acos(float64(max(-1, min(cosine, 1)))))))
			}
		}
	}
	return sums
}

func (d *decoder) primitive(b *bucket, smooth map[smoothKey]geom.Vec3) (gltf.Primitive, error) {
	p, known := gltf.Primitive{Mode: b.mode}, map[vertexKey]uint32{}
	// Faces without normals are shaded flat, which keeps their vertices shared.
	shaded := b.mode == gltf.Triangles && (len(d.normals) > 0 || len(smooth) > 0)
	var indices []uint32
	var cutter cutter
	for _, e := range b.elements {
		corners := d.cornersOf(e)
		face := d.faceNormal(corners)
		indices = indices[:0]
		for _, c := range corners {
			key := vertexKey{position: c.position, uv: c.uv}
			if shaded {
				key.normal = d.normalAt(c, smooth[smoothKey{c.position, e.smooth}], face)
			}
			index, ok := known[key]
			if !ok {
				const vertexCost = 128
				if err := d.charge(vertexCost); err != nil {
					return p, err
				}
				index, known[key] = uint32(len(known)), uint32(len(known))
				d.addVertex(&p, key, shaded)
			}
			indices = append(indices, index)
		}
		switch b.mode {
		case gltf.Points:
			p.Indices = append(p.Indices, indices...)
		case gltf.Lines:
			for i := 1; i < len(indices); i++ {
				p.Indices = append(p.Indices, indices[i-1], indices[i])
			}
		case gltf.Triangles:
			if p.Indices = cutter.cut(p.Indices, indices, p.Positions, face, &d.steps); d.steps < 0 {
				return p, fmt.Errorf("line %d: cutting concave faces as large as this one of %d corners passes the limit on time: export triangles", e.line, e.count)
			}
		}
	}
	return p, nil
}

func (d *decoder) normalAt(c corner, smooth, face geom.Vec3) geom.Vec3 {
	var given geom.Vec3
	if c.normal != none {
		given = geom.Vec3Of(d.normals[c.normal])
	}
	for _, v := range [...]geom.Vec3{given, smooth, face} {
		if v = direction(v); v != (geom.Vec3{}) {
			return v
		}
	}
	return geom.V3(0, 1, 0)
}

func (d *decoder) addVertex(p *gltf.Primitive, v vertexKey, shaded bool) {
	p.Positions = append(p.Positions, d.positions[v.position][:]...)
	if shaded {
		p.Normals = append(p.Normals, v.normal.X, v.normal.Y, v.normal.Z)
	}
	if len(d.uvs) > 0 {
		var uv [2]float32
		if v.uv != none {
			uv = d.uvs[v.uv]
		}
		p.TexCoords[0] = append(p.TexCoords[0], uv[:]...)
	}
	if len(d.colors) > 0 {
		c := [3]float32{1, 1, 1}
		if int(v.position) < len(d.colors) {
			c = d.colors[v.position]
		}
		p.Colors = append(p.Colors, c[0], c[1], c[2], 1)
	}
}
