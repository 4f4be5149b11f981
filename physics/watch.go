package physics

import (
	"errors"
	"slices"
	"sync"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/scene"
)

// dirt says what the game has changed about a node since the last sync.
type dirt uint8

const (
	dirtState  dirt = 1 << iota // its RigidBody
	dirtPlace                   // its place in the world
	dirtShape                   // its Collider, or what that fits
	dirtParts                   // which colliders its body has, or one of them
	dirtFamily                  // whose descendant it is, or whether it is a body
)

// node is what the plugin knows of an entity that has a Collider or a
// RigidBody, or is above one.
type node struct {
	entity ecs.Entity
	dirt   dirt
	owner  *node // whose body its collider is part of; itself if that is static
	unit         // if it is a body or a static collider

	carries bool            // a Collider or RigidBody is, or was, under it
	seen    scene.Transform // of a node that carries, at the last sync
}

// watcher finds what has changed, at a cost that follows the changes.
type watcher struct {
	nodes    []*node // by the entity's index
	dirty    []*node
	carriers []*node
	locals   []refused
	// used is false until the world has had a Collider or a RigidBody.
	used       bool
	kinematics bool // likewise for a kinematic body

	transforms watch
	bodies     watch
	shapes     []watch
	settled    ecs.Version // no pointer from before this is still in use

	// Any system may teleport, on any worker.
	mutex      sync.Mutex
	teleported []ecs.Entity
}

type watch struct {
	*ecs.Query
	since ecs.Version
}

func (p *Plugin) observe() {
	w := p.app.World
	ecs.OnAdd(w, func(e ecs.Entity, c *Collider, _ *ecs.Commands) {
		if c.setDefaults(); !p.refuseLocal(e, "Collider") {
			p.watcher.used = true
		}
	})
	ecs.OnAdd(w, func(e ecs.Entity, b *RigidBody, _ *ecs.Commands) {
		b.setDefaults()
		b.placed = b.placed && !b.Kinematic // a clone does not travel from its original
		if !p.refuseLocal(e, "RigidBody") {
			p.watcher.used = true
			p.watcher.mark(p.watcher.node(e), dirtFamily)
		}
	})
	ecs.OnRemove(w, func(e ecs.Entity, _ *Collider, _ *ecs.Commands) { p.watcher.mark(p.watcher.find(e), dirtShape) })
	ecs.OnRemove(w, func(e ecs.Entity, _ *RigidBody, _ *ecs.Commands) { p.watcher.mark(p.watcher.find(e), dirtFamily) })
	p.scene.OnTeleport(func(e ecs.Entity) {
		if k := &p.watcher; k.find(e) == nil {
			return
		} else if w.Frozen() {
			k.mutex.Lock()
			k.teleported = append(k.teleported, e)
			k.mutex.Unlock()
		} else {
			p.teleport(e)
		}
	})
}

// refused is a component that a local object may not have.
type refused struct {
	entity    ecs.Entity
	component string
}

// refuseLocal has the next step report a local object, by when it has its name.
func (p *Plugin) refuseLocal(e ecs.Entity, component string) bool {
	if e.IsLocal() {
		p.watcher.locals = append(p.watcher.locals, refused{e, component})
	}
	return e.IsLocal()
}

func (p *Plugin) reportLocals() {
	for _, r := range p.watcher.locals {
		if p.app.World.Alive(r.entity) {
			p.fail(r.entity, r.component, errLocal)
		}
	}
	p.watcher.locals = nil
}

var errLocal = errors.New("the object is local, and physics is part of the simulation; put it on a simulated object")

func (p *Plugin) teleport(e ecs.Entity) {
	p.watcher.mark(p.watcher.find(e), dirtFamily)
	p.forgetPlaces(e)
}

// takeTeleports deals with those of systems that ran beside others.
func (p *Plugin) takeTeleports() {
	for _, e := range p.watcher.teleported {
		p.teleport(e)
	}
	p.watcher.teleported = p.watcher.teleported[:0]
}

// startWatching makes the queries, which a game without physics does without.
func (p *Plugin) startWatching() {
	w, k := p.app.World, &p.watcher
	k.transforms.Query, k.bodies.Query = ecs.NewQuery(w, ecs.Watch[scene.Transform]()), ecs.NewQuery(w, ecs.Watch[RigidBody]())
	for _, fitted := range p.fitted() {
		k.shapes = append(k.shapes, watch{Query: ecs.NewQuery(w, ecs.Watch[Collider](), fitted)})
	}
}

func (k *watcher) find(e ecs.Entity) *node {
	if i := e.Index(); i < len(k.nodes) && k.nodes[i] != nil && k.nodes[i].entity == e {
		return k.nodes[i]
	}
	return nil
}

// node returns a live entity's node. That of a dead one with the same index
// stays on the dirty list until it is synced.
func (k *watcher) node(e ecs.Entity) *node {
	n := k.find(e)
	if n == nil {
		if missing := e.Index() + 1 - len(k.nodes); missing > 0 {
			k.nodes = append(k.nodes, make([]*node, missing)...)
		}
		n = &node{entity: e}
		k.nodes[e.Index()] = n
	}
	return n
}

func (k *watcher) mark(n *node, d dirt) {
	if n == nil {
		return
	}
	if n.dirt == 0 {
		k.dirty = append(k.dirty, n)
	}
	n.dirt |= d
}

// findChanges marks the nodes that the game has touched.
func (p *Plugin) findChanges() {
	k := &p.watcher
	if k.transforms.Query == nil {
		p.startWatching()
	}
	if p.forms.generation != p.app.Assets.Generation() {
		p.followFiles()
	}
	for c := range k.bodies.Changed(&k.bodies.since) {
		k.markAll(c, dirtState)
	}
	for i := range k.shapes {
		for c := range k.shapes[i].Changed(&k.shapes[i].since) {
			k.markAll(c, dirtShape)
		}
	}
	// A moving crowd without physics costs no more than a look at the carriers.
	budget := len(k.carriers)
	for c := range k.transforms.Changed(&k.transforms.since) {
		if p.Colliders.ReadColumn(c) != nil || p.Bodies.ReadColumn(c) != nil {
			k.markAll(c, dirtPlace)
		} else if budget -= c.Len(); budget >= 0 {
			for _, e := range c.Entities() {
				if n := k.find(e); n != nil && n.carries && p.hasMoved(n) {
					k.mark(n, dirtPlace)
				}
			}
		}
	}
	if budget < 0 {
		k.carriers = slices.DeleteFunc(k.carriers, func(n *node) bool { return !p.app.World.Alive(n.entity) })
		for _, n := range k.carriers {
			if p.hasMoved(n) {
				k.mark(n, dirtPlace)
			}
		}
	}
}

func (k *watcher) markAll(c ecs.Chunk, d dirt) {
	for _, e := range c.Entities() {
		k.mark(k.node(e), d)
	}
}

func (p *Plugin) hasMoved(n *node) bool {
	t := p.scene.Transforms.Read(n.entity)
	return t != nil && *t != n.seen
}

// forgetPlaces keeps the kinematic bodies at and under e from taking a
// teleport for a fast move.
func (p *Plugin) forgetPlaces(e ecs.Entity) {
	n := p.watcher.find(e)
	if n == nil {
		return
	}
	if b := p.Bodies.Read(e); b != nil && b.Kinematic && b.placed {
		p.Bodies.Get(e).placed = false
	}
	if n.carries && p.watcher.kinematics {
		for child := range p.app.World.Children(e) {
			p.forgetPlaces(child)
		}
	}
}

// noteAncestors has the ancestors of e watched for moves.
func (p *Plugin) noteAncestors(e ecs.Entity) {
	w, k := p.app.World, &p.watcher
	for e = w.Parent(e); !e.IsZero(); e = w.Parent(e) {
		n := k.node(e)
		if n.carries {
			return
		}
		if len(k.carriers) == cap(k.carriers) {
			k.carriers = slices.DeleteFunc(k.carriers, func(n *node) bool { return !w.Alive(n.entity) })
			k.carriers = slices.Grow(k.carriers, len(k.carriers))
		}
		n.carries, k.carriers = true, append(k.carriers, n)
		if t := p.scene.Transforms.Read(e); t != nil {
			n.seen = *t
		}
	}
}

// spread passes the changes of carriers on to all under them, and those of
// colliders on to their bodies.
func (p *Plugin) spread() {
	k := &p.watcher
	for _, n := range k.dirty {
		if !p.app.World.Alive(n.entity) {
			continue
		}
		p.noteAncestors(n.entity)
		if n.carries && (n.dirt&dirtFamily != 0 || p.hasMoved(n)) {
			inBody := n.dirt&dirtFamily != 0 || !p.Bodies.Has(n.entity) && !p.bodyAbove(n.entity).IsZero()
			p.markBelow(n, inBody, n.dirt&dirtFamily)
		}
	}
	for _, n := range k.dirty {
		isPart := n.owner != nil && n.owner != n
		if n.dirt&(dirtShape|dirtFamily) == 0 && (!isPart || n.dirt&dirtPlace == 0) {
			continue
		}
		k.mark(n.owner, dirtParts)
		if n.owner = nil; p.Colliders.Has(n.entity) {
			n.owner = n
			if body := p.bodyAbove(n.entity); !body.IsZero() {
				n.owner = k.node(body)
			}
		}
		k.mark(n.owner, dirtParts)
		k.mark(n, dirtParts)
	}
}

// markBelow marks the nodes under one that has moved. The colliders of a body
// move with it, unless what moved is inside that body.
func (p *Plugin) markBelow(n *node, inBody bool, family dirt) {
	if t := p.scene.Transforms.Read(n.entity); t != nil {
		n.seen = *t
	}
	for e := range p.app.World.Children(n.entity) {
		child := p.watcher.find(e)
		if child == nil {
			continue
		}
		isBody := p.Bodies.Has(e)
		if isBody || inBody || child.owner == child || family != 0 {
			p.watcher.mark(child, dirtPlace|family)
		}
		if child.carries {
			p.markBelow(child, inBody && !isBody, family)
		}
	}
}

// bodyAbove returns e or its nearest ancestor with a RigidBody, or zero.
func (p *Plugin) bodyAbove(e ecs.Entity) ecs.Entity {
	for ; p.scene.Transforms.Has(e); e = p.app.World.Parent(e) {
		if p.Bodies.Has(e) {
			return e
		}
	}
	return ecs.Entity{}
}

// reset forgets every entity, so that the next sync finds them all.
func (k *watcher) reset(used bool) {
	clear(k.nodes)
	k.used, k.dirty, k.carriers, k.teleported = used, nil, nil, nil
	k.settled = 0
	k.lookSince(0)
}

// lookSince has the next sync look at the writes after a version.
func (k *watcher) lookSince(v ecs.Version) {
	k.transforms.since, k.bodies.since = v, v
	for i := range k.shapes {
		k.shapes[i].since = v
	}
}
