package model

import (
	"cmp"
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/rig"
	"github.com/carina-engine/carina/internal/shown"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/systems"
)

// carrier draws what hangs from a joint exactly where the frame's pose has the joint.
// Interpolating between ticks would cut the corners of a swing, and trail after a
// change of clip.
type carrier struct {
	*arranger
	mover   *shown.Mover
	lights  ecs.Map[render.Light]
	cameras ecs.Map[render.Camera]

	loads []burden
	laden map[ecs.Entity]bool // the models that carry something in this frame
}

// burden is an object that stands at a model's joint.
type burden struct {
	model, object ecs.Entity
	depth, joint  int // the first is the model's in the tree
}

func newCarrier(a *arranger) *carrier {
	w := a.app.World
	return &carrier{
		arranger: a, mover: ecs.Resource[shown.Mover](w), laden: map[ecs.Entity]bool{},
		lights: ecs.NewMap[render.Light](w), cameras: ecs.NewMap[render.Camera](w),
	}
}

func (c *carrier) update(systems.Tick) {
	c.loads = c.loads[:0]
	clear(c.laden)
	for chunk := range c.withObjects.Chunks() {
		states, heads := c.withObjects.Columns(chunk)
		for i, e := range chunk.Entities() {
			if states[i].Owner == e && !heads[i].Frame.AtRest() {
				c.findObjects(e, &states[i], &heads[i])
			}
		}
	}
	for e, s := range c.allSockets.Each() {
		model := c.app.World.Parent(e)
		if k := c.loader.looks.Read(model); k != nil && k.file != nil && c.loader.models.Has(model) {
			if joint, ok := k.file.Rig.Names.Lookup(s.Node); ok {
				c.add(model, e, joint)
			}
		}
	}
	// A rider comes after its horse, and a finger after its hand.
	slices.SortFunc(c.loads, func(a, b burden) int {
		return cmp.Or(a.depth-b.depth, a.model.Index()-b.model.Index(), a.joint-b.joint)
	})
	var posed ecs.Entity
	for _, b := range c.loads {
		if b.model != posed {
			posed, c.laden[b.model] = b.model, true
			c.pose.Mix(c.kernels, &c.loader.looks.Read(posed).file.Rig, &c.loader.heads.Read(posed).Frame)
		}
		at := c.pose.Joints[b.joint]
		if c.sockets.Has(b.object) {
			at = c.loader.looks.Read(posed).file.Rig.Grip(&c.pose, b.joint)
		}
		c.mover.Move(b.object, c.drawns.Read(posed).Mul(at))
	}
}

func (c *carrier) add(model, object ecs.Entity, joint int) {
	b := burden{model: model, object: object, joint: joint}
	for e := c.app.World.Parent(model); !e.IsZero(); e = c.app.World.Parent(e) {
		b.depth++
	}
	c.loads = append(c.loads, b)
}

// findObjects lists the objects of a model's nodes that move with its pose, and show something.
func (c *carrier) findObjects(model ecs.Entity, state *unpacked, h *rig.Playhead) {
	file := c.loader.looks.Read(model).file
	if file == nil || file.Version != state.File {
		return
	}
	for i := range state.Entries {
		e := &state.Entries[i]
		if e.Joint == gone || !c.bears(model, e.Entity) || c.object(model, e) == nil {
			continue
		}
		driven, joint := false, e.Joint
		for ; joint != rig.NoParent && file.Rig.Parents[joint] == h.Rig.Parents[joint]; joint = h.Rig.Parents[joint] {
			driven = driven || h.Frame.Drives(int(joint)) != 0
		}
		if driven && joint == rig.NoParent { // or else the game has taken it off the skeleton
			c.add(model, e.Entity, int(e.Joint))
		}
	}
}

func (c *carrier) bears(model, e ecs.Entity) bool {
	for child := range c.app.World.Children(e) {
		if n := c.nodes.Read(child); n == nil || n.model != model {
			return true
		}
	}
	return c.worldBounds.Has(e) || c.lights.Has(e) || c.cameras.Has(e)
}
