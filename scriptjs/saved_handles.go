package scriptjs

import "github.com/carina-engine/carina/ecs"

// lineage tells whether a snapshot's entities are those that kept handles mean.
// Each restore starts another line of play, and two lines can give one id to
// different entities. A snapshot cannot say which line it is of, since equal
// games must hash alike, so this process remembers those it has seen.
type lineage struct {
	now         moment
	recent, old map[uint64]moment // by fingerprint
	all         *ecs.Query
	handles     uint64 // how many have been made
}

// moment is a point in this process's history.
type moment struct {
	serial uint64  // counts snapshots and restores
	after  *moment // the snapshot that its line was restored from; nil in the first
}

const mostMoments = 1 << 16

// fingerprint digests the time, and which entities have which components.
func (l *lineage) fingerprint(rt *runtime) uint64 {
	if l.all == nil {
		l.all = ecs.NewQuery(rt.world)
	}
	sum := mix(rt.app.Systems.Clock().Tick)
	for c := range l.all.Chunks() {
		var table uint64
		for _, id := range c.Components() {
			table += mix(uint64(id) + 1)
		}
		for _, e := range c.Entities() {
			sum += mix(table ^ e.Bits())
		}
	}
	return sum
}

// taken notes that a snapshot is of the present.
func (l *lineage) taken(rt *runtime) {
	if l.recent == nil || len(l.recent) == mostMoments {
		l.recent, l.old = map[uint64]moment{}, l.recent
	}
	l.recent[l.fingerprint(rt)] = l.now
	l.now.serial++
}

// restored starts another line. It returns a test of whether a handle's id
// means in the restored world what it did when the handle was made.
func (l *lineage) restored(rt *runtime) func(born moment) bool {
	fingerprint := l.fingerprint(rt)
	from, known := l.recent[fingerprint]
	if !known {
		from, known = l.old[fingerprint]
	}
	if !known {
		l.now.after = &moment{}
		from = l.now
		l.taken(rt)
	}
	l.now = moment{l.now.serial + 1, &from}
	return func(born moment) bool { return known && born.shares(from) }
}

// shares reports whether a handle was there when a snapshot was taken, or was
// made in a game that went on from it.
func (b moment) shares(snapshot moment) bool {
	if b.serial <= snapshot.serial {
		return true
	}
	for m := &b; m != nil; m = m.after {
		if m.after == snapshot.after {
			return m.serial >= snapshot.serial
		}
	}
	return false
}
