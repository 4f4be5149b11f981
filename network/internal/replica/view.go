package replica

import (
	"cmp"
	"math"
	"slices"
)

// View is what a server knows of one client.
type View struct {
	Interest
	// Budget is the bytes that a frame's datagrams may take on average. Reliable
	// packets have as many again.
	Budget int
	// MaxDatagram is the size of the largest datagram; at least 64.
	MaxDatagram int

	// Datagrams and Reliable are the last frame's packets, until the next.
	Datagrams, Reliable [][]byte
	// Deferred counts the changes that the last frame had no room for.
	Deferred int

	server      *Server
	player      uint64
	seen, had   set
	slots, swap []*slot // by id
	due, ranked []*slot
	spare       []*slot

	sequence     uint64
	flights      []flight // the datagrams that await their fate, oldest first
	spareRecords [][]record
	streamed     []*slot // those whose reliable packets are on their way, oldest first
	streamedAcks uint64
	out          []byte

	credit, streamCredit int
}

// slot is what a view knows of one entity.
type slot struct {
	entity    *Entity
	id        uint64
	base      *revision // what the client has acknowledged, or nil
	baseFrame uint64
	since     uint64    // acknowledgements of earlier frames do not count
	streamed  *revision // sent reliably in frame since; nothing follows until it arrives
	delta     *[]byte
	priority  float32

	owner   bool
	sent    bool // the client may have the entity
	seen    bool // in the last frame
	leaving bool // the client is being told that it is gone
	chosen  bool
}

type flight struct {
	sequence, frame uint64
	records         []record
}

// record is a slot's part in a datagram. Without a revision it says "gone".
type record struct {
	slot     *slot
	revision *revision
}

// Join adds the view of a client that has nothing yet. player is not 0.
func (s *Server) Join(player uint64) *View {
	v := &View{server: s, player: player}
	s.views = append(s.views, v)
	return v
}

// Leave ends the view.
func (v *View) Leave() {
	v.server.views = slices.DeleteFunc(v.server.views, func(other *View) bool { return other == v })
}

// Sees reports whether an entity was in the view's interest in the last frame.
func (v *View) Sees(e *Entity) bool {
	i, found := slices.BinarySearchFunc(v.slots, e.id, func(s *slot, id uint64) int { return cmp.Compare(s.id, id) })
	return found && v.slots[i].seen
}

// choose brings the slots up to date, and lists those that have news.
func (v *View) choose() {
	v.look()
	old, entities := v.slots, v.server.entities
	v.slots, v.swap, v.due = v.swap[:0], old, v.due[:0]
	for i := v.seen.next(0); i >= 0; i = v.seen.next(i + 1) {
		e := entities[i]
		for ; len(old) > 0 && old[0].id < e.id; old = old[1:] {
			v.keep(old[0], false)
		}
		if len(old) > 0 && old[0].entity == e {
			v.keep(old[0], true)
			old = old[1:]
		} else {
			v.keep(v.newSlot(e), true)
		}
	}
	for _, s := range old {
		v.keep(s, false)
	}
}

func (v *View) newSlot(e *Entity) (s *slot) {
	if len(v.spare) == 0 {
		batch := make([]slot, 64)
		for i := range batch {
			v.spare = append(v.spare, &batch[len(batch)-1-i])
		}
	}
	s, v.spare = v.spare[len(v.spare)-1], v.spare[:len(v.spare)-1]
	*s = slot{entity: e, id: e.id, since: v.server.frame}
	return s
}

func (v *View) keep(s *slot, seen bool) {
	e, frame := s.entity, v.server.frame
	if s.seen = seen; s.streamed != nil {
		s.streamed.pin(frame)
		v.slots = append(v.slots, s)
		return
	}
	if !seen && !s.sent {
		*s = slot{since: math.MaxUint64}
		v.spare = append(v.spare, s)
		return
	}
	v.slots = append(v.slots, s)
	if owner := seen && e.Owner == v.player; s.leaving == seen || s.owner != owner {
		s.leaving, s.owner, s.base, s.since = !seen, owner, nil, frame
	}
	if s.base != nil {
		if s.base.pin(frame); s.base == e.now || !s.owner && s.baseFrame >= e.publicAt {
			return
		}
	}
	if seen {
		s.delta = e.delta(s.base, s.owner)
	}
	v.due = append(v.due, s)
}

// Ack takes what [Client.Ack] made.
func (v *View) Ack(data []byte) error {
	r := reader{data: data}
	streamed, sequence, missing := r.varint(), r.varint(), r.varint()
	if r.failed || r.left() > 0 || sequence > v.sequence || streamed > v.streamedAcks+uint64(len(v.streamed)) {
		return errMalformed
	}
	for ; v.streamedAcks < streamed; v.streamedAcks++ {
		s := v.streamed[0]
		s.base, s.baseFrame, s.streamed = s.streamed, s.since, nil
		v.streamed = slices.Delete(v.streamed, 0, 1)
	}
	n := 0
	for ; n < len(v.flights) && v.flights[n].sequence <= sequence; n++ {
		if f, age := &v.flights[n], sequence-v.flights[n].sequence; age < 64 && missing>>age&1 == 0 {
			f.land()
		}
	}
	v.forget(n)
	return nil
}

func (f *flight) land() {
	for _, r := range f.records {
		switch s := r.slot; {
		case f.frame < s.since:
		case r.revision == nil:
			s.sent = false
		default:
			s.base, s.baseFrame = r.revision, f.frame
		}
	}
}

// forget drops the oldest flights.
func (v *View) forget(n int) {
	for _, f := range v.flights[:n] {
		v.spareRecords = append(v.spareRecords, f.records[:0])
	}
	v.flights = slices.Delete(v.flights, 0, n)
}
