package nebula

import (
	"math"
	"strings"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/model"
	"github.com/carina-engine/carina/particles"
)

// Object is one object of a scene.
type Object struct {
	Path  string `json:"path"` // starting with the root's name
	Class string `json:"class"`
	// LocalMatrix has the translation at indices 12 to 14. It is nil for an
	// object without a transform, such as an animator.
	LocalMatrix *[16]float32 `json:"localMatrix,omitempty"`
}

// Objects lists root and the objects under it that have a path, depth first.
func (p *Plugin) Objects(root ecs.Entity) (objects []Object) {
	r := p.app.Registry
	above := strings.TrimSuffix(r.Path(root), r.Name(root))
	for _, e := range p.subtree(root) {
		path := r.Path(e)
		if path == "" {
			continue
		}
		o := Object{Path: strings.TrimPrefix(path, above), Class: p.className(e)}
		if t := p.transforms.Read(e); t != nil {
			o.LocalMatrix = new([16]float32(geom.TRS(*t).Affine().Mgl()))
		}
		objects = append(objects, o)
	}
	return objects
}

// Bounds returns a box in world space around the shapes at and under root and
// the likely reach of its particles, for a camera to frame. It is empty if
// nothing is drawn.
func (p *Plugin) Bounds(root ecs.Entity) geom.Box {
	all := geom.EmptyBox()
	for _, e := range p.subtree(root) {
		world := p.scene.WorldOf(e)
		if m := p.veil.models.Read(e); m != nil && m.Source != "" && !m.Hidden {
			all = all.Union(p.shapeBox(e, m).Transform(world))
		}
		if em := p.veil.emitters.Read(e); em != nil && em.Rate > 0 {
			spray := *em
			if st := p.states.Read(e); st != nil && st.Birth.Found {
				b := st.Birth
				spray.Offset, spray.Extent, spray.Velocity, spray.Spread = b.Center, b.Extent, b.Direction.Mul(em.Outward), em.Spread+b.Spread
			}
			all = all.Union(plume(&spray, world))
		}
	}
	return all
}

// shapeBox prefers the node's own box, since a mesh's covers all its groups.
func (p *Plugin) shapeBox(e ecs.Entity, m *model.Model) geom.Box {
	facts, err := model.Inspect(p.app.Assets, m.Source, -1, 0)
	if err != nil {
		return geom.Box{Min: geom.V3(-0.5, -0.5, -0.5), Max: geom.V3(0.5, 0.5, 0.5)} // the placeholder
	}
	box := geom.Box{Min: geom.Vec3Of(facts.Min), Max: geom.Vec3Of(facts.Max)}
	if st := p.states.Read(e); st != nil {
		v := st.Settings.get(localBox, "")
		half := geom.V3(v.at(3), v.at(4), v.at(5)).Abs()
		if own := (geom.Box{Min: v.vector().Sub(half), Max: v.vector().Add(half)}); half.Len() > 0 && half.Len() < box.Size().Len()/2 {
			return own
		}
	}
	return box
}

// plume returns a box around the birthplace and the middle of the spray.
func plume(e *particles.Emitter, world geom.Affine) geom.Box {
	t := e.Lifetime * 0.6 // the oldest particles have mostly faded
	flight := e.Velocity.Len() * t
	sin, cos := geom.Sincos(min(e.Spread, math.Pi/2))
	shift := world.Vector(e.Velocity).Normalize().Mul(flight * cos).Add(e.Gravity.Mul(t * t / 2))
	margin := geom.V3(1, 1, 1).Mul(max(e.Size, e.EndSize, flight*sin) / 2)
	box := geom.Box{Min: e.Offset.Sub(e.Extent), Max: e.Offset.Add(e.Extent)}.Transform(world)
	return box.Extend(box.Min.Add(shift).Sub(margin)).Extend(box.Max.Add(shift).Add(margin))
}
