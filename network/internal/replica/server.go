package replica

import (
	"fmt"
	"slices"
	"sync/atomic"
)

// Server holds the entities' states, and a view for each client.
type Server struct {
	schema   *Schema
	frame    uint64 // the last one sent
	horizon  uint64 // no datagram of an earlier frame awaits its acknowledgement
	entities []*Entity
	views    []*View
	grid     grid

	choose, pack func(lo, hi int)
}

// NewServer returns a server without entities.
func NewServer(schema *Schema) *Server {
	s := &Server{schema: schema}
	s.choose = func(lo, hi int) {
		for _, v := range s.views[lo:hi] {
			v.choose()
		}
	}
	s.pack = func(lo, hi int) {
		for _, v := range s.views[lo:hi] {
			v.pack()
		}
	}
	return s
}

// Frame returns the number of the frame that Send makes next.
func (s *Server) Frame() uint64 { return s.frame + 1 }

// Entity is one thing that a server replicates.
type Entity struct {
	Spot

	id       uint64
	index    int // in the server's list, or -1 once it is removed
	server   *Server
	now      *revision
	publicAt uint64      // the last frame in which others than the owner saw a change
	earlier  []*revision // oldest first: those that may be, or become, a view's base
	spare    []*revision
	blank    revision // the base of a view that has none
}

// revision is a state that an entity has had. It also holds the deltas from
// itself to the present, which all views with this base share.
type revision struct {
	until  uint64        // the frame in which it was replaced
	pinned atomic.Uint64 // the last frame in which a view had it as its base
	deltas [2]struct {   // for others, and for the owner
		frame atomic.Uint64
		data  []byte
		room  [24]byte // for data, while that is small
	}
	state State
}

// Add returns a new entity, with an empty state. Its id must be above all earlier ones.
func (s *Server) Add(id uint64) *Entity {
	e := &Entity{id: id, server: s, now: new(revision)}
	s.entities = append(s.entities, e)
	return e
}

// ID returns what the entity was added as.
func (e *Entity) ID() uint64 { return e.id }

// Remove ends the entity.
func (e *Entity) Remove() { e.index = -1 }

// State returns the entity's state. Do not change it.
func (e *Entity) State() *State { return &e.now.state }

// Set changes the entity's state to a copy of one that fits the schema. Different
// entities may be set at the same time.
func (e *Entity) Set(state *State) error {
	if state.Equal(&e.now.state) {
		return nil
	}
	if size := state.Size(nil); size > MaxState {
		return fmt.Errorf("its replicated fields take %d bytes, and the limit is %d", size, MaxState)
	}
	frame := e.server.Frame()
	if e.server.schema.differsInPublic(state, &e.now.state) {
		e.publicAt = frame
	}
	e.now.until = frame
	e.prune()
	e.earlier = append(e.earlier, e.now)
	if last := len(e.spare) - 1; last >= 0 {
		e.now, e.spare = e.spare[last], e.spare[:last]
	} else {
		e.now = new(revision)
	}
	e.now.state.Copy(state)
	return nil
}

// prune frees the revisions that no view has, and no acknowledgement can name.
func (e *Entity) prune() {
	const mostSpare = 16
	kept, i := 0, 0
	for ; i < len(e.earlier) && e.earlier[i].until <= e.server.horizon; i++ {
		if r := e.earlier[i]; r.pinned.Load() == e.server.frame {
			e.earlier[kept] = r
			kept++
		} else if len(e.spare) < mostSpare {
			e.spare = append(e.spare, r)
		}
	}
	e.earlier = slices.Delete(e.earlier, kept, i)
}

func (r *revision) pin(frame uint64) {
	if r.pinned.Load() != frame {
		r.pinned.Store(frame)
	}
}

// delta returns where this frame's delta from a base will be, once all views have
// chosen. The first view to ask encodes it.
func (e *Entity) delta(base *revision, owner bool) *[]byte {
	if base == nil {
		base = &e.blank
	}
	d, frame := &base.deltas[0], e.server.frame
	if owner {
		d = &base.deltas[1]
	}
	if d.frame.Load() != frame && d.frame.Swap(frame) != frame {
		if d.data == nil {
			d.data = d.room[:]
		}
		d.data = e.server.schema.appendDelta(d.data[:0], &base.state, &e.now.state, owner)
	}
	return &d.data
}

// Send makes a frame, whose packets each view then holds. spread calls its
// function on ranges that cover 0 to n, on any goroutines.
func (s *Server) Send(spread func(n, grain int, fn func(lo, hi int))) {
	s.frame++
	s.entities = slices.DeleteFunc(s.entities, func(e *Entity) bool { return e.index < 0 })
	for i, e := range s.entities {
		e.index = i
	}
	s.grid.fill(s.entities, s.views)
	const grain = 4
	spread(len(s.views), grain, s.choose)
	spread(len(s.views), grain, s.pack)
	s.horizon = s.frame
	for _, v := range s.views {
		if len(v.flights) > 0 {
			s.horizon = min(s.horizon, v.flights[0].frame)
		}
	}
}
