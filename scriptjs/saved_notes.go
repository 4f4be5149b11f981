package scriptjs

import (
	"cmp"
	"encoding/binary"
	"maps"
	"math"
	"slices"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
)

// Notes follow the modules among a snapshot's prerequisites. They tell of the
// scripts' text, which is no part of the simulation and so of no hash. Their
// numbers are written as a record's are, and each list starts with a count.
//
//	progress  0, 1, finished modules, passes, waits, timers
//	pass      site block, count
//	wait      module block, site block, ticks, exact, due, rank, 1 if its result has come
//	timer     module block, ordinal, 1 if it repeats, ticks, its function's digest
//	handles   0, 2, batches
//	batch     module block, site block, shape, each entity's signed difference from the last
const (
	noteMark     = "\x00"
	progressMark = noteMark + "\x01"
	handlesMark  = noteMark + "\x02"
)

type notes struct {
	finished []asset.ID // of the modules that await
	passes   map[string]uint64
	waits    []notedWait // in the order they were queued
	timers   []notedTimer
	batches  map[stretch]notedBatch

	portable bool
	spent    map[string]uint64 // of the passes, by a catch-up
}

type notedWait struct {
	stretch
	ticks, exact, due float64
	rank              uint64 // how many of the record's timers were queued before it
	arrived           bool
}

type notedTimer struct {
	key timerKey
	timerLook
}

type notedBatch struct {
	shape    uint64
	entities []ecs.Entity
}

func appendCount(b []byte, n int) []byte { return binary.AppendUvarint(b, uint64(n)) }

func appendFlag(b []byte, on bool) []byte {
	if on {
		return append(b, 1)
	}
	return append(b, 0)
}

func (rt *runtime) progressNote() string {
	u, ts := &rt.startUp, &rt.timers
	var finished []asset.ID
	for _, ev := range rt.modules {
		if ev.finished && ev.promise != nil && !ev.retired {
			finished = append(finished, ev.id)
		}
	}
	if len(finished)+len(u.passes)+len(u.pending())+len(ts.kept) == 0 {
		return noteMark
	}
	slices.Sort(finished)
	b := appendCount(append(u.buffer[:0], progressMark...), len(finished))
	for _, id := range finished {
		b = appendBlock(b, id)
	}
	b = appendCount(b, len(u.passes))
	for _, site := range slices.Sorted(maps.Keys(u.passes)) {
		b = binary.AppendUvarint(appendBlock(b, site), u.passes[site])
	}
	b = appendCount(rt.appendWaits(b), len(ts.kept))
	for _, key := range ts.keys() {
		look := ts.kept[key].look
		b = binary.AppendUvarint(appendBlock(b, key.module), key.ordinal)
		b = binary.AppendUvarint(appendFloat(appendFlag(b, look.repeats), look.ticks), look.text)
	}
	if u.buffer = b; u.progress != string(b) {
		u.progress = string(b)
	}
	return u.progress
}

func (rt *runtime) appendWaits(b []byte) []byte {
	waiting := rt.startUp.waiting
	if b = appendCount(b, len(waiting)); len(waiting) == 0 {
		return b
	}
	others := rt.timers.held()
	for _, s := range waiting {
		t := cmp.Or(s.timer, &timer{})
		rank, _ := slices.BinarySearchFunc(others, t, byOrder)
		b = appendFloat(appendFloat(appendFloat(appendBlock(appendBlock(b, s.module.id), s.site), s.ticks), t.exact), t.due)
		b = appendFlag(appendCount(b, rank), s.arrived)
	}
	return b
}

func (rt *runtime) handlesNote() string {
	u := &rt.startUp
	if u.handles != "" {
		return u.handles
	}
	b := appendCount([]byte(handlesMark), len(u.batches))
	for _, at := range u.stretches() {
		made, last := u.batches[at], uint64(0)
		b = appendCount(binary.AppendUvarint(appendBlock(appendBlock(b, at.module), at.site), made.shape), len(made.nodes))
		for _, n := range made.nodes {
			var bits uint64
			if !n.lost {
				bits = n.e.Bits()
			}
			b, last = binary.AppendVarint(b, int64(bits-last)), bits
		}
	}
	u.handles = string(b)
	return u.handles
}

// readNotes passes over what is damaged or unknown: the world is sound without it.
func readNotes(texts []string) *notes {
	n := &notes{spent: map[string]uint64{}}
	for _, text := range texts {
		r, read := reader{data: []byte(text[min(len(text), len(progressMark)):])}, *n
		switch text[:len(text)-len(r.data)] {
		case progressMark:
			read.readProgress(&r)
		case handlesMark:
			read.readHandles(&r)
		}
		if !r.short {
			*n = read
		}
	}
	return n
}

func (n *notes) readProgress(r *reader) {
	for range r.count() {
		n.finished = append(n.finished, asset.ID(r.block()))
	}
	n.passes = map[string]uint64{}
	for range r.count() {
		site := string(r.block())
		n.passes[site] = r.uvarint()
	}
	for i := r.count(); i > 0 && !r.short; i-- {
		w := notedWait{stretch{asset.ID(r.block()), string(r.block())}, r.float(), r.float(), r.float(), r.uvarint(), r.uvarint() == 1}
		r.require(!math.IsNaN(w.exact + w.due))
		n.waits = append(n.waits, w)
	}
	for i := r.count(); i > 0 && !r.short; i-- {
		n.timers = append(n.timers, notedTimer{timerKey{asset.ID(r.block()), r.uvarint()}, timerLook{r.uvarint() == 1, r.float(), r.uvarint()}})
	}
}

func (n *notes) readHandles(r *reader) {
	n.batches = map[stretch]notedBatch{}
	for i := r.count(); i > 0 && !r.short; i-- {
		at, made, bits := stretch{asset.ID(r.block()), string(r.block())}, notedBatch{shape: r.uvarint()}, uint64(0)
		for range r.count() {
			zigzag := r.uvarint()
			bits += zigzag>>1 ^ -(zigzag & 1)
			made.entities = append(made.entities, ecs.EntityFromBits(bits))
		}
		n.batches[at] = made
	}
}
