package anim

import (
	"cmp"
	"errors"
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/rig"
	"github.com/carina-engine/carina/systems"
)

// Target is a point in the world, or in the space of an object that it then follows.
type Target struct {
	Object ecs.Entity
	Point  geom.Vec3
}

// ReachOptions say how a limb reaches.
type ReachOptions struct {
	Weight *float32  `doc:"How much of the way it goes; 1 if left out." min:"0" max:"1"`
	Fade   float32   `doc:"Seconds in which it comes to that weight, and glides from an earlier target." min:"0"`
	Pole   geom.Vec3 `doc:"A point in the model's own space that the elbow or knee turns to; without one it bends as the clips have it."`
	Middle string    `doc:"The elbow or knee, if that is not the joint's parent, or the joint above a short wrist."`
	Root   string    `doc:"The shoulder or hip, if that is not the middle's parent."`
}

// AimOptions say how a joint looks at something.
type AimOptions struct {
	Weight  *float32  `doc:"How much of the way it turns; 1 if left out." min:"0" max:"1"`
	Fade    float32   `doc:"Seconds in which it comes to that weight, and glides from an earlier target." min:"0"`
	Forward geom.Vec3 `doc:"The way that the joint faces at rest, in the model's own space; +Z if left out."`
	Limit   float32   `doc:"The most radians that it turns from where the clips have it; any if left out." min:"0"`
}

// chain names a limb's joints, or for one that aims, only the End.
type chain struct {
	Root, Middle, End string
	Aims              bool
}

type goal struct {
	Joints   chain
	Target   Target
	Place    geom.Vec3 // the target's in the world, after the last tick
	At, Was  geom.Vec3 // in the model's space, then and a tick before
	Guide    geom.Vec3 // the pole, or the forward direction
	From     geom.Vec3 // in the model's space, where it was when its target changed
	Glide    ramp      // how much of From is left
	Limit    float32
	Weight   ramp
	Released bool
}

// Reach bends the two bones above a joint, such as a hand or a foot, to bring it to
// a target, until [Plugin.Release]. Calling it again changes the target.
func (p *Plugin) Reach(e ecs.Entity, joint string, target Target, o ReachOptions) error {
	return p.setGoal(e, goal{Joints: chain{Root: o.Root, Middle: o.Middle, End: joint}, Target: target, Guide: o.Pole}, orOne(o.Weight), o.Fade)
}

// Aim turns a joint, such as a head, to face a target, until [Plugin.Release].
// Goals apply in the order in which they were first set.
func (p *Plugin) Aim(e ecs.Entity, joint string, target Target, o AimOptions) error {
	return p.setGoal(e, goal{Joints: chain{End: joint, Aims: true}, Target: target, Guide: o.Forward, Limit: o.Limit}, orOne(o.Weight), o.Fade)
}

func (p *Plugin) setGoal(e ecs.Entity, g goal, weight, fade float32) error {
	c, err := p.character(e)
	if err = cmp.Or(err, checkWeight(weight), checkSeconds("the fade", fade), checkSeconds("the limit", g.Limit)); err != nil {
		return err
	}
	switch object := g.Target.Object; {
	case !g.Target.Point.IsFinite() || !g.Guide.IsFinite():
		return errors.New("a point must be finite")
	case !object.IsZero() && !p.app.World.Alive(object):
		return errors.New("the target has been destroyed")
	case object.IsLocal() && !e.IsLocal():
		return errors.New("a simulated model cannot follow a local object, such as a view camera")
	}
	if _, err := c.limb(g.Joints); err != nil {
		return err
	}
	c.open()
	defer c.close()
	s := c.state
	i := slices.IndexFunc(s.Goals, func(old goal) bool { return old.Joints.End == g.Joints.End && old.Joints.Aims == g.Joints.Aims })
	g.Place = p.placeOf(&g)
	if i < 0 {
		g.At = p.scene.WorldOf(e).Inverse().Point(g.Place)
		g.Was = g.At
		i, s.Goals = len(s.Goals), append(s.Goals, g)
	}
	old := &s.Goals[i]
	g.At, g.Was, g.Weight = old.At, old.Was, old.Weight
	if fade > 0 && g.Target == old.Target {
		g.From, g.Glide = old.From, old.Glide
	} else if fade > 0 && old.Weight.at(0) > 0 {
		g.From, g.Glide = old.At, steady(1)
		g.Glide.aim(0, fade)
	}
	g.Weight.aim(weight, fade)
	s.Goals[i] = g
	return nil
}

// Release gives a joint that reaches or aims back to the clips, over some seconds.
// That also happens, over 0.2 s, when the object that it follows is destroyed.
func (p *Plugin) Release(e ecs.Entity, joint string, seconds float32) error {
	c, err := p.character(e)
	if err = cmp.Or(err, checkSeconds("the fade", seconds)); err != nil {
		return err
	}
	if _, err := c.limb(chain{End: joint, Aims: true}); err != nil {
		return err
	}
	for i := range c.state.Goals {
		if g := &c.state.Goals[i]; g.Joints.End == joint {
			g.release(seconds)
		}
	}
	return nil
}

// towards returns how far the goal has come on its way to a point in the model's space.
func (g *goal) towards(target geom.Vec3) geom.Vec3 {
	if g.Glide.Value == 0 {
		return target
	}
	return target.Lerp(g.From, g.Glide.Value)
}

func (g *goal) release(seconds float32) {
	g.Released = true
	g.Weight.aim(0, seconds)
}

func (b *binding) limb(joints chain) (rig.Limb, error) {
	return b.limbs.get(joints, func(joints chain) (l rig.Limb, err error) {
		if joints.Aims {
			l.End, err = b.rig.Joint(joints.End)
		} else if l, err = b.rig.Limb(joints.Root, joints.Middle, joints.End); err == nil && joints.Root+joints.Middle == "" {
			l = pastWrist(b.rig, l)
		}
		return l, err
	})
}

// pastWrist moves a limb up by a joint if its lower bone is too short to be a
// forearm or a shin.
func pastWrist(r *rig.Rig, l rig.Limb) rig.Limb {
	const shortest = 0.4 // of the upper bone
	lower, upper := r.Rest[l.End].Position.Scale(r.Rest[l.Middle].Scale).Len(), r.Rest[l.Middle].Position.Len()
	if above := int(r.Parents[l.Root]); lower < shortest*upper && above != rig.NoParent {
		l.Root, l.Middle = above, l.Root
	}
	return l
}

// placeOf returns where a goal's target is in the world now.
func (p *Plugin) placeOf(g *goal) geom.Vec3 {
	if g.Target.Object.IsZero() {
		return g.Target.Point
	} else if !p.app.World.Alive(g.Target.Object) {
		return g.Place
	}
	return p.scene.WorldOf(g.Target.Object).Point(g.Target.Point)
}

// locateGoals runs once all has moved, so that frames put a joint where they draw
// its target.
func (p *Plugin) locateGoals(_ systems.Tick, rows ecs.Chunk) {
	const lostFade = 0.2
	states := p.states.Column(rows)
	for i, e := range rows.Entities() {
		if len(states[i].Goals) == 0 {
			continue
		}
		toModel := p.scene.WorldOf(e).Inverse()
		for j := range states[i].Goals {
			g := &states[i].Goals[j]
			g.Place = p.placeOf(g)
			if object := g.Target.Object; !object.IsZero() && !p.app.World.Alive(object) {
				g.Target = Target{Point: g.Place}
				g.release(lostFade)
			}
			g.Was, g.At = g.At, g.towards(toModel.Point(g.Place))
		}
	}
}

func (c *character) mixGoals(into *rig.Mix, back float32) {
	for i := range c.state.Goals {
		g := &c.state.Goals[i]
		c.mixGoal(into, g, g.At.Lerp(g.Was, back), g.Weight.at(back))
	}
}

// mixGoalsNow is for ticks, in which things may have moved since locateGoals.
func (c *character) mixGoalsNow(into *rig.Mix) {
	for i := range c.state.Goals {
		g := &c.state.Goals[i]
		c.mixGoal(into, g, g.towards(c.plugin.scene.WorldOf(c.entity).Inverse().Point(c.plugin.placeOf(g))), g.Weight.at(0))
	}
}

func (c *character) mixGoal(into *rig.Mix, g *goal, target geom.Vec3, weight float32) {
	limb, err := c.limb(g.Joints)
	if err != nil {
		return // the model has changed under it
	} else if g.Joints.Aims {
		into.Look(rig.Look{Joint: limb.End, Target: target, Forward: g.Guide, Limit: g.Limit, Weight: weight})
	} else {
		into.IK(rig.IK{Limb: limb, Target: target, Pole: g.Guide, HasPole: g.Guide != geom.Vec3{}, Weight: weight})
	}
}
