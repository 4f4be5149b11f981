package sim

import (
	"cmp"
	"errors"
	"slices"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/bvh"
	"github.com/carina-engine/carina/internal/collide"
)

// AllLayers is the mask that leaves nothing out.
const AllLayers = ^uint32(0)

// ColliderID names a collider until it is removed. Zero is none.
type ColliderID int32

// Key names a collider in every rebuilding of a world, and orders it.
type Key struct {
	Entity uint64
	Part   uint32
}

// Compare orders keys by entity, then part.
func (k Key) Compare(l Key) int {
	if k.Entity != l.Entity {
		return cmp.Compare(k.Entity, l.Entity)
	}
	return cmp.Compare(k.Part, l.Part)
}

// Collider is a shape on a body. No field has a default.
type Collider struct {
	Shape       *collide.Shape
	Local       collide.Pose // in the body's frame
	Friction    float32      // a pair has the geometric mean
	Restitution float32      // a pair has the greater
	Rolling     float32      // rolling resistance of a round shape, as a share of its radius
	Density     float32
	// Two colliders meet if each has a layer that is in the other's mask.
	Layers, Mask uint32
	// A trigger stops nothing and weighs nothing. It reports the colliders that
	// overlap it, but for other triggers, and static ones if it is static too.
	Trigger bool
}

type collider struct {
	Collider
	key     Key
	body    BodyID // zero once it is removed
	dirty   bool
	seeking bool
	flat    bool // convex, with only flat faces
	round   bool // convex, with a rounded side
	tree    uint8
	leaf    bvh.Leaf
	pairs   *pair   // the head of a list
	digest  uint64  // of its shape and its place on the body
	inner   float32 // the shape's inner radius
	rolling float32 // its rolling resistance, in metres
	mark    uint64
	ground  *pair // the head of a list of the contacts on which it rides

	pose  collide.Pose
	box   geom.Box // tight
	reach geom.Box // what it may touch in this step; within fat
	fat   geom.Box // what the tree holds
}

func (d *Collider) check() error {
	switch {
	case d.Shape == nil:
		return errors.New("a collider needs a shape")
	case !amount(d.Friction) || !amount(d.Rolling):
		return errors.New("friction must be a finite number that is not negative")
	case !amount(d.Restitution):
		return errors.New("restitution must be a finite number that is not negative")
	case !amount(d.Density):
		return errors.New("density must be a finite number that is not negative")
	}
	return checkPose(d.Local)
}

// AddCollider puts a collider on a body. One that is removed and added again
// under the same key before the next step keeps its contacts.
func (w *World) AddCollider(body BodyID, key Key, def Collider) (ColliderID, error) {
	b := w.body(body)
	if err := def.check(); err != nil {
		return 0, err
	}
	id := w.slot(key)
	c := &w.colliders[id]
	if c.body != 0 {
		panic("sim: two colliders have one key; remove the first before adding the second")
	}
	c.body = body
	b.colliders = slices.Insert(b.colliders, w.rank(b, key), id)
	w.define(id, def)
	return id, nil
}

// SetCollider changes a collider. An error leaves it as it was.
func (w *World) SetCollider(id ColliderID, def Collider) error {
	w.collider(id)
	if err := def.check(); err != nil {
		return err
	}
	w.define(id, def)
	return nil
}

// RemoveCollider takes a collider off its body.
func (w *World) RemoveCollider(id ColliderID) {
	c := w.collider(id)
	b := &w.bodies[c.body]
	i := w.rank(b, c.key)
	b.colliders = slices.Delete(b.colliders, i, i+1)
	w.reweigh(c.body)
	w.trees[c.tree].Remove(c.leaf)
	// The slot stays until the next step, which ends its contacts.
	c.body, c.leaf, c.Shape = 0, 0, nil
	w.touchCollider(id)
}

// FindCollider returns the collider with a key, or zero.
func (w *World) FindCollider(key Key) ColliderID {
	if id := w.colliderByKey[key]; w.colliders[id].body != 0 {
		return id
	}
	return 0
}

// Collider returns a collider's settings.
func (w *World) Collider(id ColliderID) Collider { return w.collider(id).Collider }

// ColliderKey returns the key that a collider was added with.
func (w *World) ColliderKey(id ColliderID) Key { return w.collider(id).key }

// ColliderBody returns the body that a collider is on.
func (w *World) ColliderBody(id ColliderID) BodyID { return w.collider(id).body }

// ColliderPose returns where a collider is in the world.
func (w *World) ColliderPose(id ColliderID) collide.Pose { return w.collider(id).pose }

func (w *World) collider(id ColliderID) *collider {
	c := &w.colliders[id]
	if c.body == 0 {
		panic("sim: no such collider; forget a ColliderID when it or its body is removed")
	}
	return c
}

// slot returns the slot of a key, which is that of a removed collider if new.
func (w *World) slot(key Key) ColliderID {
	id := w.colliderByKey[key]
	if id == 0 {
		id = take(&w.colliders, &w.freeColliders)
		w.colliders[id] = collider{key: key}
		w.colliderByKey[key] = id
	}
	return id
}

// rank returns the place of a key among a body's colliders.
func (w *World) rank(b *body, key Key) int {
	i, _ := slices.BinarySearchFunc(b.colliders, key, func(id ColliderID, key Key) int {
		return w.colliders[id].key.Compare(key)
	})
	return i
}

func (w *World) define(id ColliderID, def Collider) {
	c := &w.colliders[id]
	c.Collider, c.inner = def, def.Shape.InnerRadius()
	kind := def.Shape.Kind()
	c.flat, c.rolling = kind == collide.Box || kind == collide.Hull, 0
	if c.round = def.Shape.Convex() && !c.flat; c.round {
		c.rolling = min(def.Rolling, 1e3) * c.inner
	}
	box, mass := def.Shape.Bounds(collide.Pose{}), def.Shape.Mass()
	c.digest = uint64(hash(kind).pose(def.Local).vec(box.Min).vec(box.Max).vec(mass.Center).
		floats(mass.Mass, c.inner).floats(mass.Inertia[0][0], mass.Inertia[0][1]))
	w.reweigh(c.body)
	w.install(id)
}

// reweigh follows a change in a body's colliders. A new mass disturbs all of
// the body's contacts.
func (w *World) reweigh(id BodyID) {
	if b := &w.bodies[id]; b.Kind != Static && b.used {
		w.weigh(b)
		w.touchBody(id)
		for _, c := range b.colliders {
			w.touchCollider(c)
		}
	}
}

func (w *World) touchCollider(id ColliderID) {
	if c := &w.colliders[id]; !c.dirty {
		c.dirty = true
		w.dirtyColliders = append(w.dirtyColliders, id)
	}
}

// on returns the collider's pose when its body has the given one.
func (c *collider) on(body collide.Pose) collide.Pose {
	if c.Local.Position == (geom.Vec3{}) && c.Local.Rotation.X == 0 && c.Local.Rotation.Y == 0 && c.Local.Rotation.Z == 0 {
		return body
	}
	return body.Mul(c.Local)
}

// place works out the collider's pose and boxes from its body's pose.
func (c *collider) place(body collide.Pose) {
	c.pose = c.on(body)
	c.box = c.Shape.Bounds(c.pose)
	c.reach = grown(c.box, margin/2)
}

// install puts a collider that the game has changed in the right tree.
func (w *World) install(id ColliderID) {
	c := &w.colliders[id]
	b := &w.bodies[c.body]
	from := c.pose.Position
	c.place(b.Pose)
	w.touchCollider(id)
	tree := uint8(min(b.Kind, Kinematic))
	if c.leaf != 0 && c.tree == tree {
		// What the game moves a little, as it does a character, is likely to go on.
		move := c.pose.Position.Sub(from)
		if move.LenSq() > 1 {
			move = geom.Vec3{}
		}
		w.refit(id, move.Mul(2))
		return
	}
	if c.leaf != 0 {
		w.trees[c.tree].Remove(c.leaf)
	}
	c.tree = tree
	c.fat = c.fattened(geom.Vec3{})
	c.leaf = w.trees[tree].Insert(c.fat, int32(id))
}
