package ai

import (
	"math"
	"slices"

	"github.com/carina-engine/carina/ai/internal/near"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/inside/systemsx"
	"github.com/carina-engine/carina/scene"
)

// presence is what the index holds of an object.
type presence struct {
	entity             ecs.Entity // zero once it has left
	at                 geom.Vec3
	height, visibility float32
	factions           uint32
	loose              bool // it is not where the cells have it
}

// presenceIndex finds the objects with a Presence. Its cells are built at the
// first use in a tick. What moves or arrives after that is kept in a short list
// beside them, so that moving and asking in turn does not rebuild them each time.
type presenceIndex struct {
	all     []presence
	cells   near.Index
	cell    float32
	loose   []int32
	tallest float32
	fresh   bool

	marks []presenceMark // by the entity's index
	build uint32         // marks of another build are void

	query, moved, changed    *ecs.Query
	sinceMoved, sinceChanged ecs.Version
	points                   []geom.Vec3
	found, probes            []near.Hit
}

// presenceMark says what an entity is to the index.
type presenceMark struct {
	build   uint32
	slot    int32 // in all, counted from 1
	carrier bool  // an object of the index is under it
}

func (p *Plugin) watchPresences() {
	w, x := p.app.World, &p.presences
	// A write through a pointer that was taken before a search goes unseen. With
	// a new start at each tick, it cannot make a loaded game differ.
	stale := func() { x.fresh = false }
	systemsx.BeforeTick(p.app.Systems, stale)
	p.app.Systems.BetweenTicks(func(bool) { stale() })
	p.app.Snapshots.OnRestore(stale)
	ecs.OnRemove(w, func(e ecs.Entity, _ *Presence, _ *ecs.Commands) {
		if x.fresh && x.find(e) != nil {
			x.find(e).entity = ecs.Entity{}
		}
	})
}

func (x *presenceIndex) mark(e ecs.Entity) *presenceMark {
	if missing := e.Index() + 1 - len(x.marks); missing > 0 {
		x.marks = append(x.marks, make([]presenceMark, missing)...)
	}
	m := &x.marks[e.Index()]
	if m.build != x.build {
		*m = presenceMark{build: x.build}
	}
	return m
}

func (x *presenceIndex) markOf(e ecs.Entity) presenceMark {
	if i := e.Index(); i < len(x.marks) && x.marks[i].build == x.build {
		return x.marks[i]
	}
	return presenceMark{}
}

func (x *presenceIndex) find(e ecs.Entity) *presence {
	if slot := x.markOf(e).slot; slot > 0 && x.all[slot-1].entity == e {
		return &x.all[slot-1]
	}
	return nil
}

// presenceOf holds values that Go has set out of range to their bounds.
func (p *Plugin) presenceOf(e ecs.Entity, c Presence) presence {
	c.setDefaults()
	if walker := p.physics.Characters.Read(e); walker != nil {
		c.Height = walker.CurrentHeight()
	}
	if !(c.Height > 0) {
		c.Height = 0
	}
	return presence{entity: e, at: p.scene.WorldOf(e).Translation(), height: min(c.Height, longestSense), visibility: geom.Clamp(c.Visibility, 0, 1), factions: c.Factions}
}

func (p *Plugin) markCarriers(e ecs.Entity) {
	w := p.app.World
	for e = w.Parent(e); !e.IsZero(); e = w.Parent(e) {
		if !e.IsLocal() {
			p.presences.mark(e).carrier = true
		}
	}
}

// indexPresences builds the index from nothing.
func (p *Plugin) indexPresences() {
	w, x := p.app.World, &p.presences
	if x.query == nil {
		x.query, x.cell = ecs.NewQuery(w, ecs.With[Presence]()), 4
	}
	x.all, x.points, x.loose, x.tallest = x.all[:0], x.points[:0], x.loose[:0], 0
	x.build++
	var parent ecs.Entity
	for c := range x.query.Chunks() {
		column := p.Presences.ReadColumn(c)
		for i, e := range c.Entities() {
			it := p.presenceOf(e, column[i])
			x.all, x.points, x.tallest = append(x.all, it), append(x.points, it.at), max(x.tallest, it.height)
			x.mark(e).slot = int32(len(x.all))
			if now := w.Parent(e); now != parent {
				parent = now
				p.markCarriers(e)
			}
		}
	}
	x.cells.Build(x.points, x.cell)
	if spacing := x.spacing(); spacing > 2*x.cell || spacing > 0 && spacing < x.cell/2 {
		x.cell = spacing
		x.cells.Build(x.points, x.cell)
	}
	x.fresh = false // only updatePresences follows changes from here on
}

// spacing returns a width of cell that suits the crowd, whatever its scale: the
// usual distance to the eighth neighbour. It changes no result.
func (x *presenceIndex) spacing() float32 {
	const neighbours = 8
	var samples [5]float32
	if len(x.points) < 8*neighbours {
		return 0
	}
	for i := range samples {
		x.probes = x.cells.Nearest(x.probes[:0], x.points[(2*i+1)*len(x.points)/(2*len(samples))], longestSense, neighbours+1)
		if len(x.probes) > 0 {
			samples[i] = x.probes[len(x.probes)-1].DistanceSq
		}
	}
	slices.Sort(samples[:])
	return geom.Sqrt(samples[len(samples)/2])
}

// updatePresences brings the index up to date, at a cost that follows the changes.
func (p *Plugin) updatePresences() {
	w, x := p.app.World, &p.presences
	if x.moved == nil {
		x.moved, x.changed = ecs.NewQuery(w, ecs.Watch[scene.Transform]()), ecs.NewQuery(w, ecs.Watch[Presence]())
	}
	for c := range x.moved.Changed(&x.sinceMoved) {
		for _, e := range c.Entities() {
			if !x.fresh {
				break
			} else if m := x.markOf(e); m.carrier {
				x.fresh = false
			} else if m.slot > 0 {
				p.followPresence(e)
			}
		}
	}
	for c := range x.changed.Changed(&x.sinceChanged) {
		for _, e := range c.Entities() {
			if !x.fresh {
				break
			}
			p.followPresence(e)
		}
	}
	if !x.fresh {
		p.indexPresences()
		x.fresh = true
	}
}

// followPresence notes an object that may have changed, and gives up on the
// cells once searching the loose ones would cost more than building anew.
func (p *Plugin) followPresence(e ecs.Entity) {
	x, c := &p.presences, p.Presences.Read(e)
	if c == nil {
		return
	}
	now, old := p.presenceOf(e, *c), x.find(e)
	p.markCarriers(e)
	if old == nil {
		x.all = append(x.all, presence{at: geom.V3(float32(math.NaN()), 0, 0)})
		old, x.mark(e).slot = &x.all[len(x.all)-1], int32(len(x.all))
	}
	if now.loose = old.loose || old.at != now.at; now.loose && !old.loose {
		x.loose = append(x.loose, x.markOf(e).slot-1)
	}
	*old = now
	if over := len(x.loose) - 16; over > 0 && over*over > 32*len(x.all) {
		x.fresh = false
	}
}

// gather fills hits, which is empty, with indices into all, in no order. With
// o.Most it may find more than that, the nearest among them.
func (x *presenceIndex) gather(hits []near.Hit, center geom.Vec3, radius float32, o NearbyOptions) []near.Hit {
	if !(radius >= 0) || !center.IsFinite() {
		return hits
	}
	unwanted := func(it *presence) bool {
		return it.entity.IsZero() || it.entity == o.Ignore || o.Factions != 0 && it.factions&o.Factions == 0
	}
	for ask := min(o.Most, len(x.all)) + 1; ; ask *= 4 {
		if o.Most > 0 {
			hits = x.cells.Nearest(hits[:0], center, radius, ask)
		} else {
			hits = x.cells.Gather(hits[:0], center, radius)
		}
		all := o.Most <= 0 || len(hits) < ask
		hits = slices.DeleteFunc(hits, func(h near.Hit) bool { return x.all[h.Index].loose || unwanted(&x.all[h.Index]) })
		if all || len(hits) >= o.Most {
			break
		}
	}
	for _, i := range x.loose {
		it := &x.all[i]
		if d := it.at.Sub(center).LenSq(); d <= radius*radius && it.at.IsFinite() && !unwanted(it) {
			hits = append(hits, near.Hit{Index: i, DistanceSq: d})
		}
	}
	return hits
}
