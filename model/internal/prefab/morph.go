package prefab

import (
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/format/gltf"
)

// span is the least and the greatest weight that clips give a morph target.
type span struct{ low, high float32 }

// findMorphs notes how far the clips drive the weights, which the extents allow for.
func (b *builder) findMorphs() {
	b.spans = map[int][]span{}
	for _, a := range b.file.Animations {
		for _, c := range a.Channels {
			if c.Path != gltf.Weights {
				continue
			}
			node := &b.file.Nodes[c.Node]
			n := len(node.Weights)
			if b.spans[node.Mesh] == nil {
				b.spans[node.Mesh] = make([]span, n)
			}
			for key := range c.Times {
				for t := range n {
					values := [3]float32{c.Values[key*n+t], c.Values[key*n+t], c.Values[key*n+t]}
					if c.Interpolation == gltf.Cubic { // it stays among its Bézier control points
						v := c.Values[3*key*n+t:]
						before, after := c.Times[key]-c.Times[max(key-1, 0)], c.Times[min(key+1, len(c.Times)-1)]-c.Times[key]
						values = [3]float32{v[n] - v[0]*before/3, v[n], v[n] + v[2*n]*after/3}
					}
					s := &b.spans[node.Mesh][t]
					s.low, s.high = min(s.low, values[0], values[1], values[2]), max(s.high, values[0], values[1], values[2])
				}
			}
		}
	}
}

// addMorphs gives a mesh the targets of a primitive. It returns for each vertex a box
// of the offsets that the spans, which may be nil, can give it, and for each target
// its longest offset.
func addMorphs(m *drawlist.Mesh, p *gltf.Primitive, baked []float32, spans []span) (play []geom.Box, sizes []float32) {
	if sizes = make([]float32, len(p.Targets)); spans != nil {
		play = make([]geom.Box, len(m.Positions))
	}
	for t, target := range p.Targets {
		morph := drawlist.Morph{Positions: group(target.Positions, 3, vec3), Normals: group(target.Normals, 3, vec3)}
		m.Morphs = append(m.Morphs, morph)
		for v, offset := range morph.Positions {
			if sizes[t] = max(sizes[t], offset.Len()); spans == nil {
				continue
			}
			a, b := offset.Mul(min(spans[t].low-baked[t], 0)), offset.Mul(max(spans[t].high-baked[t], 0))
			play[v] = geom.Box{Min: play[v].Min.Add(a.Min(b)), Max: play[v].Max.Add(a.Max(b))}
		}
	}
	return play, sizes
}

// noteSway records how far a node's targets move a vertex in the space of any joint,
// which is at most stretch times as far as in the mesh's.
func (b *builder) noteSway(node int, sizes []float32, stretch float32) {
	n := &b.file.Nodes[node]
	for t, size := range sizes {
		s := &b.Rig.Sway[b.weights[node]+t]
		s.Low, s.High, s.Size = n.Weights[t], n.Weights[t], max(s.Size, size*stretch)
		if spans := b.spans[n.Mesh]; spans != nil {
			s.Low, s.High = min(s.Low, spans[t].low), max(s.High, spans[t].high)
		}
	}
}

// layOutWeights puts the parts' morph weights after the bones, in Posture.Skins.
func (b *builder) layOutWeights() {
	b.matrices = len(b.bones)
	for i := range b.Parts {
		part := &b.Parts[i]
		part.Morph = uint32(b.matrices)
		b.matrices += part.Batch.Mesh.WeightMatrices()
	}
}

// placeWeights writes how far each of a part's weights is from the one in its mesh.
func (p *Prefab) placeWeights(part *Part, weights []float32, skins []geom.Affine) {
	for t := range part.Batch.Mesh.Morphs {
		skins[int(part.Morph)+t/12][t/4%3][t%4] = weights[part.weights+t] - p.Rig.Weights[part.weights+t]
	}
}
