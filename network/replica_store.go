package network

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unsafe"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/ecsx"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/registry"
)

// maxFolders is the most parents that a client makes on the way to replicas.
const maxFolders = 1 << 16

// replicaTag marks what replication has made or taken over on a client, so that it
// can be cleared out of a snapshot too. A parent made on the way has no ID.
type replicaTag struct {
	ID       NetID
	Adopted  bool // the client had it at that path already, and keeps it
	Marked   bool // and it was Replicated
	Implicit bool // a parent that the game may create as its own, and so keep
}

// find returns the copy whose entity e is, or nil. r may be nil.
func (r *receiver) find(e ecs.Entity) *copyOf {
	if r != nil {
		if tag := r.p.replication.tags.Read(e); tag != nil && r.byID[tag.ID] != nil && r.byID[tag.ID].entity == e {
			return r.byID[tag.ID]
		}
	}
	return nil
}

// settle gives a copy its entity, values and place. Without its anchor, it waits.
func (r *receiver) settle(c *copyOf, depth int) {
	if c.round == r.round || depth == ecs.MaxDepth {
		return
	}
	c.round = r.round
	now, before := r.schema.In(&c.state), r.schema.In(&c.stored)
	words, blobs, found := now.Find(identityPart)
	oldWords, oldBlobs, _ := before.Find(identityPart)
	if words[anchorWord] != oldWords[anchorWord] || !slices.Equal(blobs, oldBlobs) {
		c.placed, c.yields = false, false
	}
	var parent ecs.Entity
	reachable := c.placed
	if found && !c.placed {
		parent, reachable = r.parentAt(NetID(words[anchorWord]), blobs, depth)
	}
	if c.entity.IsZero() && (!reachable || !r.create(c, parent, blobs[nameBlob])) {
		return
	}
	if c.changed {
		r.store(c, nil)
	}
	if reachable && !c.placed && r.p.app.World.Alive(c.entity) {
		r.place(c, parent, blobs[nameBlob])
	}
}

// parentAt finds or makes the parent that an identity names.
func (r *receiver) parentAt(anchor NetID, blobs []string, depth int) (parent ecs.Entity, ok bool) {
	a, folder, name := r.p.app, blobs[folderBlob], blobs[nameBlob]
	if len(folder)+len(name) > maxPath || name != "" && registry.SafeName(name) != name {
		r.fault(errors.New("a malformed path"))
		return parent, false
	}
	if above := r.byID[anchor]; above != nil && above.present {
		r.settle(above, depth+1)
		parent = above.entity
	} else if anchor == 0 && folder == "" {
		return parent, true
	} else if anchor == 0 {
		parent = a.Registry.Root()
	}
	for name := range strings.SplitSeq(folder, "/") {
		if name != "" && a.World.Alive(parent) {
			parent = r.folderIn(parent, name)
		}
	}
	return parent, a.World.Alive(parent)
}

func (r *receiver) folderIn(parent ecs.Entity, name string) (e ecs.Entity) {
	var err error
	reg := r.p.app.Registry
	switch e, _ = reg.Deref(parent, registry.Ref(name)); {
	case registry.SafeName(name) != name || e.IsLocal():
		err = fmt.Errorf("nothing can be replicated into %.80q", name)
	case !e.IsZero():
		return e
	case r.folders == maxFolders:
		err = fmt.Errorf("the replicas' paths pass the limit of %d parents", maxFolders)
	default:
		e, err = r.makeFolder(parent, name)
	}
	if r.fault(err); err != nil {
		return ecs.Entity{}
	}
	return e
}

func (r *receiver) makeFolder(parent ecs.Entity, name string) (e ecs.Entity, err error) {
	a, all := r.p.app, &r.p.replication
	if path := a.Registry.Path(parent); path != "" {
		// Made on the way to another, it can still be created by the game as any class.
		if e, err = a.Registry.Place(path + "/" + name + "/_"); err != nil {
			return e, err
		}
		scaffold := e
		e = a.World.Parent(scaffold)
		a.World.Destroy(scaffold)
	} else {
		if e = a.World.Spawn(); all.scene != nil {
			a.World.Set(e, all.scene.Transforms.ID())
		}
		if err = errors.Join(a.World.SetParent(e, parent), a.Registry.Rename(e, name)); err != nil {
			a.World.Destroy(e)
			return e, err
		}
	}
	all.tags.Set(e, replicaTag{Implicit: registryx.IsImplicit(a.Registry, e)})
	r.folders++
	return e, nil
}

// isSpareFolder reports whether e was made on the way to replicas, and is of no more use.
func (p *Plugin) isSpareFolder(e ecs.Entity) bool {
	a, tag := p.app, p.replication.tags.Read(e)
	return tag != nil && tag.ID == 0 && a.World.NextChild(e, ecs.Entity{}).IsZero() && registryx.IsImplicit(a.Registry, e) == tag.Implicit
}

// prune destroys the spare folders from e up, and returns how many.
func (p *Plugin) prune(e ecs.Entity) (n int) {
	for w := p.app.World; p.isSpareFolder(e); n++ {
		above := w.Parent(e)
		w.Destroy(e)
		e = above
	}
	return n
}

// create gives a copy a new entity, or the one that the client has at its path.
func (r *receiver) create(c *copyOf, parent ecs.Entity, name string) bool {
	a, all, tag := r.p.app, &r.p.replication, replicaTag{ID: c.id}
	there, _ := a.Registry.Deref(parent, registry.Ref(name))
	if holder := r.find(there); holder != nil && all.tags.Read(there).Adopted {
		if c.yields {
			return false
		}
		r.release(holder)
		holder.yields = true
	}
	switch {
	case there.IsLocal():
		r.fault(fmt.Errorf("%s is local", a.Registry.Describe(there)))
		return false
	case !a.World.Alive(there) || r.find(there) != nil:
		c.entity = a.World.Spawn(tag)
	default:
		if tag.Adopted, tag.Marked = !all.tags.Has(there), all.marks.Has(there); !tag.Adopted {
			r.folders--
		}
		c.entity = there
		all.tags.Set(there, tag)
	}
	c.changed, c.jumped, c.track.shown = true, true, false
	r.fresh, r.relink = append(r.fresh, c), true
	return true
}

// place moves and renames a replica. Packets cross, so for a while two may claim one
// path: the later claim gets it, and the other waits under another name.
func (r *receiver) place(c *copyOf, parent ecs.Entity, name string) {
	reg, w := r.p.app.Registry, r.p.app.World
	there, _ := reg.Deref(parent, registry.Ref(name))
	if holder := r.find(there); holder != nil && holder != c && !c.yields {
		holder.placed, holder.yields = false, true
		holder.lostName = name
		r.fault(reg.Rename(there, holder.standIn(name)))
	} else if r.p.isSpareFolder(there) {
		r.folders--
		w.Destroy(there)
	}
	if old := w.Parent(c.entity); old != parent {
		if w.SetParent(c.entity, parent) != nil {
			return // a cycle, until the other entity's move has arrived too
		}
		r.folders -= r.p.prune(old)
	}
	if there, _ = reg.Deref(parent, registry.Ref(name)); there.IsZero() && name != "" && !parent.IsZero() {
		r.fault(reg.Rename(c.entity, name))
	}
	if c.placed = there.IsZero() || there == c.entity; c.placed {
		c.lostName = ""
	}
}

// standIn is what a copy is called while another has its name.
func (c *copyOf) standIn(name string) string { return fmt.Sprintf("%s~%d", name, c.id) }

// announceGone gives e, for as long as the handlers run, the path that the game knew
// it by. A successor may have taken its name already, or an ancestor's.
func (r *receiver) announceGone(e ecs.Entity) {
	reg, w := r.p.app.Registry, r.p.app.World
	type renamed struct {
		e   ecs.Entity
		was string
	}
	var changes []renamed
	rename := func(e ecs.Entity, name string) {
		if was := reg.Name(e); reg.Rename(e, name) == nil {
			changes = append(changes, renamed{e, was})
		}
	}
	for at := e; w.Alive(at); at = w.Parent(at) {
		if c := r.find(at); c != nil && c.lostName != "" {
			there, _ := reg.Deref(w.Parent(at), registry.Ref(c.lostName))
			if successor := r.find(there); successor != nil {
				rename(there, successor.standIn(c.lostName))
			}
			rename(at, c.lostName)
		}
	}
	r.announce("gone", r.p.replication.gone, e)
	for _, change := range slices.Backward(changes) {
		if w.Alive(change.e) {
			r.fault(reg.Rename(change.e, change.was))
		}
	}
}

// store writes the parts that differ from what the entity was last given, and those
// that again, which may be nil, asks for.
func (r *receiver) store(c *copyOf, again func(*marked) bool) {
	w, all, e := r.p.app.World, &r.p.replication, c.entity
	state := &c.state
	if again != nil {
		state = &c.stored
	}
	now, before := r.schema.In(state), r.schema.In(&c.stored)
	for _, part := range state.Parts {
		words, blobs, _ := now.Find(part)
		oldWords, oldBlobs, had := before.Find(part)
		same := had && slices.Equal(words, oldWords) && slices.Equal(blobs, oldBlobs)
		switch {
		case !w.Alive(e):
			return
		case part == posePart:
			if all.scene != nil && !all.scene.Transforms.Has(e) {
				all.scene.Transforms.Set(e, c.track.last.transform())
			}
		case part == identityPart:
			if !same {
				all.marks.Set(e, Replicated{PlayerID(words[ownerWord]), words[alwaysWord] != 0, uint32(words[zoneWord])})
			}
		default:
			m := all.marked[part-firstMarked]
			if (!same || again != nil && again(m)) && m.fits(w) && (!w.Has(e, m.registered.ID) || !r.p.predicts(e, m.registered.ID)) {
				r.fault(r.write(m, e, words, blobs))
			}
		}
	}
	if again == nil {
		r.removeLost(c)
		c.stored.Copy(&c.state)
		c.changed = false
	}
}

// writing is a component's value on its way into an entity. One function serves
// them all, since a closure for each would be allocated.
type writing struct {
	m     *marked
	words []int64
	blobs []string
	into  func(unsafe.Pointer) error
}

// write stores a received value in e's component, if it passes the component's checks.
func (r *receiver) write(m *marked, e ecs.Entity, words []int64, blobs []string) error {
	w := &r.writing
	if w.into == nil {
		w.into = func(p unsafe.Pointer) error { return w.m.Write(p, w.words, w.blobs, r.p.hooks.entities) }
	}
	w.m, w.words, w.blobs = m, words, blobs
	return registryx.Edit(m.registered, e, w.into)
}

// removeLost takes away the components that the server's entity no longer has,
// unless something that the client added needs them.
func (r *receiver) removeLost(c *copyOf) {
	w, all := r.p.app.World, &r.p.replication
	for removed := !slices.Equal(c.state.Parts, c.stored.Parts); removed; {
		removed = false
		for _, part := range c.stored.Parts {
			var id ecs.ID
			switch {
			case slices.Contains(c.state.Parts, part):
				continue
			case part >= firstMarked:
				id = all.marked[part-firstMarked].registered.ID
			case part == posePart && all.scene != nil:
				id = all.scene.Transforms.ID()
			default:
				continue
			}
			if _, needed := ecsx.Requirer(w, c.entity, id); !needed && w.Remove(c.entity, id) {
				removed = true
			}
		}
	}
}

// release takes a copy's entity away, after those of the copies under it.
func (r *receiver) release(c *copyOf) {
	w, e := r.p.app.World, c.entity
	if e.IsZero() {
		return
	}
	if tag := r.p.replication.tags.Read(e); tag != nil && !tag.Adopted {
		r.releaseUnder(e)
	}
	if c.announced {
		c.announced = false
		r.announceGone(e)
	}
	c.entity, c.placed, c.lostName, r.relink = ecs.Entity{}, false, "", true
	c.stored.Reset()
	parent := w.Parent(e)
	r.p.clearReplica(e)
	r.folders -= r.p.prune(parent)
}

func (r *receiver) releaseUnder(e ecs.Entity) {
	for _, child := range slices.Collect(r.p.app.World.Children(e)) {
		if c := r.find(child); c != nil {
			r.release(c)
		}
		r.releaseUnder(child)
	}
}

// clearReplica destroys a replica, or gives an adopted one back.
func (p *Plugin) clearReplica(e ecs.Entity) {
	all := &p.replication
	switch tag := all.tags.Read(e); {
	case tag == nil:
	case !tag.Adopted:
		p.app.World.Destroy(e)
	case tag.Marked:
		all.tags.Remove(e)
	default:
		p.app.World.Remove(e, all.tags.ID(), all.marks.ID())
	}
}

func (r *receiver) close() {
	for _, c := range r.copies {
		r.release(c)
	}
	r.p.sweepReplicas()
}

// sweepReplicas clears away all that replication has left in the world, such as the
// replicas in a save that a client made.
func (p *Plugin) sweepReplicas() {
	all := &p.replication
	tagged := slices.Collect(all.tagged.Entities())
	for _, e := range tagged {
		if tag := all.tags.Read(e); tag != nil && tag.ID != 0 {
			p.clearReplica(e)
		}
	}
	for _, e := range tagged {
		p.prune(e)
	}
	all.tags.RemoveAll(all.tagged)
}
