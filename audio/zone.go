package audio

import (
	"cmp"
	"math"
	"slices"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scene"
)

// ReverbZone is the component of a space that gives a bus its reverb while the
// listener is in it. It is a box, a sphere, or with both a rounded box. Where
// zones overlap, the smaller one prevails.
//
// When a new one is added, a zero Fade, Reverb, ReverbTime or ReverbDamping gets
// its default.
type ReverbZone struct {
	Size   geom.Vec3 `doc:"The box's metres along each axis, before scaling." min:"0" carina:",uniform"`
	Radius float32   `doc:"Metres that the zone reaches beyond the box." min:"0"`
	Fade   float32   `doc:"Metres outside the zone over which its reverb gives way." min:"0"`
	Bus    string    `doc:"The bus, as a path from /sys/buses. The default is effects."`

	Reverb        float32 `doc:"How loud the echoes are. At 1 they have the energy of the sound itself." min:"0" max:"10"`
	ReverbTime    float32 `doc:"Seconds in which the echoes fall by 60 dB." min:"0.1" max:"60"`
	ReverbDamping float32 `doc:"How much sooner their high notes die." min:"0" max:"1"`

	filled bool // its zeros are meant
}

func (z ReverbZone) withDefaults() ReverbZone {
	if !z.filled {
		z.Fade, z.Reverb, z.ReverbTime, z.ReverbDamping = cmp.Or(z.Fade, 2), cmp.Or(z.Reverb, 0.5), cmp.Or(z.ReverbTime, 1.5), cmp.Or(z.ReverbDamping, 0.5)
		z.filled = true
	}
	return z
}

type zones struct {
	query *ecs.Query2[ReverbZone, scene.Drawn]
	near  []nearZone // the largest first
}

type nearZone struct {
	*ReverbZone
	slot         int
	weight, bulk float32
}

func (z *zones) open(a *app.App) {
	w := a.World
	w.Require(ecs.IDOf[ReverbZone](w), ecs.IDOf[scene.Transform](w))
	z.query = ecs.NewQuery2[ReverbZone, scene.Drawn](w, ecs.IncludeLocal(), ecs.ReadOnly[ReverbZone](), ecs.ReadOnly[scene.Drawn]())
	ecs.OnAdd(w, func(_ ecs.Entity, zone *ReverbZone, _ *ecs.Commands) { *zone = zone.withDefaults() })
	registry.Component[ReverbZone](a.Registry).Doc("A space that gives a bus its reverb while the listener is in it.").
		Default(ReverbZone{}.withDefaults()).Class("Node")
}

func (z *zones) find(d *desk, listener geom.Vec3) {
	z.near = z.near[:0]
	for zone, drawn := range z.query.Each() {
		half := zone.Size.Mul(0.5)
		nearest := drawn.Point(drawn.Inverse().Point(listener).Min(half).Max(half.Mul(-1)))
		const rounding = 1e-3
		outside, weight := nearest.Sub(listener).Len()-zone.Radius, float32(1)
		if !(outside <= rounding) {
			weight = 1 - outside/zone.Fade
		}
		if weight > 0 {
			across := 2 * zone.Radius
			bulk := (zone.Size.X + across) * (zone.Size.Y + across) * (zone.Size.Z + across) * float32(math.Abs(float64(drawn.Determinant())))
			z.near = append(z.near, nearZone{zone, d.slot(zone.Bus), weight, bulk})
		}
	}
	slices.SortStableFunc(z.near, func(a, b nearZone) int { return cmp.Compare(b.bulk, a.bulk) })
}

// blend lays the zones of a slot over its bus. Each one's share in the kind of
// echo is its share in their loudness.
func (z *zones) blend(b *Bus, slot int) {
	for _, zone := range z.near {
		if zone.slot != slot {
			continue
		}
		if b.Reverb = geom.Lerp(b.Reverb, zone.Reverb, zone.weight); b.Reverb > 0 {
			share := min(zone.weight*zone.Reverb/b.Reverb, 1)
			b.ReverbTime, b.ReverbDamping = geom.Lerp(b.ReverbTime, zone.ReverbTime, share), geom.Lerp(b.ReverbDamping, zone.ReverbDamping, share)
		}
	}
}
