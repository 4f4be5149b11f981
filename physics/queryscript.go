package physics

import (
	"cmp"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
)

// queryOptions is a script's Query. A pointer tells what is left out from 0.
type queryOptions struct {
	Distance *float32     `doc:"How many metres a cast reaches; by default Infinity." min:"0" carina:",infinite"`
	Mask     *uint32      `doc:"The layers to look on; by default all." carina:",bits"`
	Ignore   []ecs.Entity `doc:"An object or a list of them to pass over, with all that is under them." carina:"ignore,oneOrMore"`
	Triggers bool         `doc:"Find triggers too."`
}

func (o queryOptions) distance() float32 {
	if o.Distance == nil {
		return Unlimited
	}
	return *o.Distance
}

// query reports false if there is no layer to look on.
func (o queryOptions) query() (Query, bool) {
	q := Query{Mask: AllLayers, Ignore: o.Ignore, Triggers: o.Triggers}
	if o.Mask != nil {
		q.Mask = *o.Mask
	}
	return q, q.Mask != 0
}

// volumeOptions is a script's Volume.
type volumeOptions struct {
	Shape    ShapeKind  `doc:"A box, sphere, capsule or cylinder; by default a box."`
	Size     *geom.Vec3 `doc:"The width, height and depth in metres; one number sets all three. By default 1." carina:",uniform"`
	Position geom.Vec3  `doc:"Its centre, in the world."`
	Rotation geom.Quat  `doc:"Its turn, as a quaternion; by default none."`
}

func (p *Plugin) volumeOf(o volumeOptions) (Volume, error) {
	v := Volume{o.Shape, splat(1), o.Position, o.Rotation}
	if o.Size != nil {
		v.Size = *o.Size
	}
	_, _, err := p.shapeOf(v)
	return v, err
}

func hitOrNil(h Hit, found bool) *Hit {
	if !found {
		return nil
	}
	return &h
}

func (p *Plugin) scriptRayCast(_ ecs.Entity, origin, direction geom.Vec3, o queryOptions) (*Hit, error) {
	_, _, err := aim(origin, direction, o.distance())
	if q, looks := o.query(); looks {
		return hitOrNil(p.RayCast(origin, direction, o.distance(), q)), err
	}
	return nil, err
}

func (p *Plugin) scriptRayCastAll(_ ecs.Entity, origin, direction geom.Vec3, o queryOptions) ([]Hit, error) {
	_, _, err := aim(origin, direction, o.distance())
	if q, looks := o.query(); looks {
		return p.RayCastAll(nil, origin, direction, o.distance(), q), err
	}
	return nil, err
}

func (p *Plugin) scriptShapeCast(_ ecs.Entity, volume volumeOptions, direction geom.Vec3, o queryOptions) (*Hit, error) {
	v, bad := p.volumeOf(volume)
	_, _, err := aim(v.Position, direction, o.distance())
	if q, looks := o.query(); looks {
		return hitOrNil(p.ShapeCast(v, direction, o.distance(), q)), cmp.Or(bad, err)
	}
	return nil, cmp.Or(bad, err)
}

func (p *Plugin) scriptOverlap(_ ecs.Entity, volume volumeOptions, o queryOptions) ([]ecs.Entity, error) {
	v, err := p.volumeOf(volume)
	if q, looks := o.query(); looks {
		return p.Overlap(nil, v, q), err
	}
	return nil, err
}
