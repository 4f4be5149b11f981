package ai

import (
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/collide"
	"github.com/carina-engine/carina/physics"
)

// contact is how an agent stands to a solid object at its goal.
type contact uint8

const (
	distant  contact = iota
	adjacent         // as near as a surface may let it come
	inReach
)

// measureObject finds the contact with what an agent goes to or chases. Each of
// that object's colliders counts as the box round it.
func (p *Plugin) measureObject(w *walker) {
	a, k := w.a, &p.meshes
	o := &a.order
	object, pursued := o.object(), o.task == TaskChase || o.task == TaskFollow
	if object.IsZero() || w.girth > 0 || !p.app.World.Alive(object) {
		return
	}
	// What can be walked to, such as a platform, is walked onto; and what has left the goal does not count.
	if !pursued && (!a.route.partial || p.scene.WorldOf(object).Translation().Distance(o.goal) > a.Radius+a.Reach) {
		return
	}
	touch, most := a.Radius+w.reach(), a.Radius+w.reach()
	if w.ground.surface != nil {
		most = max(most, w.ground.surface.margin()+w.reach())
	}
	waist := w.at.Add(geom.V3(0, a.Height/2, 0))
	k.found = k.source.Under(k.found[:0], object)
	for _, solid := range k.found {
		box := solid.Shape.Bounds(collide.Pose{Rotation: geom.Quat{W: 1}})
		nearest := solid.Pose.Point(solid.Pose.Local(waist).Max(box.Min).Min(box.Max))
		off := nearest.Sub(waist).Abs()
		underfoot := nearest.Y < w.at.Y+float32(a.Height/8)
		off.Y = max(off.Y-float32(a.Height/2), 0)
		if gap := off.Len(); gap <= most && (a.route.partial || !underfoot) && !p.walledOff(waist, nearest, object) {
			// A partial path may lead round to its far side.
			passing := a.route.partial && planar(nearest.Sub(waist)).Dot(a.stride.wish) <= 0
			if w.contact = max(w.contact, adjacent); gap <= touch || passing {
				w.contact = inReach
			}
		}
	}
}

// walledOff reports whether any of the level but an object lies between two points.
func (p *Plugin) walledOff(from, to geom.Vec3, object ecs.Entity) bool {
	const skin = 0.01 // metres, for what the object stands on or against
	c := &p.crowd
	c.between = p.physics.RayCastAll(c.between[:0], from, to.Sub(from), from.Distance(to)-skin, physics.Query{Ignore: []ecs.Entity{object}})
	for _, hit := range c.between {
		if !p.Agents.Has(hit.Body) && !p.physics.Characters.Has(hit.Body) {
			return true
		}
	}
	return false
}

// overhead reports whether an agent's goal is too far above a place to be reached from there.
func (w *walker) overhead(feet geom.Vec3) bool {
	o := &w.a.order
	return o.task != TaskFlee && o.task != TaskWander && o.goal.Y-feet.Y > max(w.a.Height, 0.5)+w.reach()
}
