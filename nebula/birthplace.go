package nebula

import (
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/format/nmesh"
	"github.com/carina-engine/carina/internal/textures"
	"github.com/carina-engine/carina/particles"
)

// birthplace sums up the vertices from which a particle node emits.
type birthplace struct {
	Found          bool      // the mesh has such a group
	Center, Extent geom.Vec3 // of their box
	Direction      geom.Vec3 // their mean normal; zero for up
	Spread         float32   // the greatest angle between that and a normal
}

func (p *Plugin) birthplaceOf(e ecs.Entity, s settings, newMesh bool) birthplace {
	file, group := asset.ID(s.get(mesh, "").Text), int(s.get(groupIndex, "").Numbers[0])
	if file == "" {
		return birthplace{}
	}
	groups, err := asset.Load(p.app.Assets, file, birthplaces)
	switch {
	case err == nil && group < len(groups):
		return groups[group]
	case err == nil:
		p.warnf("%s: %s has no group %d, so particles rise from the node's origin", p.app.Registry.Describe(e), file, group)
	case newMesh:
		p.warnf("%s: %v; particles rise from the node's origin instead", p.app.Registry.Describe(e), err)
	}
	return birthplace{}
}

func birthplaces(data []byte) ([]birthplace, error) {
	decode := nmesh.DecodeText
	if nmesh.IsBinary(data) {
		decode = nmesh.DecodeBinary
	}
	m, err := decode(data)
	if err != nil {
		return nil, err
	}
	points, normals := m.Extract(nmesh.Coord, 3), m.Extract(nmesh.Normal, 3)
	all := make([]birthplace, len(m.Groups))
	for i, g := range m.Groups {
		box, sum, b := geom.EmptyBox(), geom.Vec3{}, &all[i]
		for v := g.FirstVertex; v < g.FirstVertex+g.Vertices; v++ {
			box, sum = box.Extend(vectorAt(points, v)), sum.Add(vectorAt(normals, v).Normalize())
		}
		if !box.IsEmpty() && box.Size().Len() < 1e8 && box.Center().Len() < 1e8 {
			b.Found, b.Center, b.Extent = true, box.Center(), box.Size().Mul(0.5)
		}
		// The normals of a closed shape cancel out, and what is left is noise.
		if b.Direction = geom.V3(0, 1, 0); sum.Len() > 0.1*float32(g.Vertices) {
			b.Direction = sum.Normalize()
		}
		for v := g.FirstVertex; v < g.FirstVertex+g.Vertices; v++ {
			n := vectorAt(normals, v).Normalize()
			if angle := geom.Atan2(n.Cross(b.Direction).Len(), n.Dot(b.Direction)); angle > b.Spread && n != (geom.Vec3{}) {
				b.Spread = angle
			}
		}
	}
	return all, nil
}

// vectorAt returns zero for a component that the mesh lacks.
func vectorAt(floats []float32, i int) geom.Vec3 {
	if floats == nil {
		return geom.Vec3{}
	}
	return geom.V3(floats[3*i], floats[3*i+1], floats[3*i+2])
}

// checkTexture takes a texture that cannot be loaded from the emitter, for which
// it would be a failure, and keeps its name for saving.
func (p *Plugin) checkTexture(e ecs.Entity, emitter *particles.Emitter) {
	st := p.states.Get(e)
	st.Missing = ""
	if _, err := textures.Load(p.app.Assets, emitter.Texture); err != nil {
		p.warnf("%s: %v; particles are soft discs instead", p.app.Registry.Describe(e), err)
		st.Missing, emitter.Texture = emitter.Texture, ""
	}
}
