package ecs

import (
	"encoding/binary"
	"unsafe"
)

// A layout is a list of 32-bit words in the machine's byte order:
//
//	slots
//	free slots, then the index and generation of each
//	per table with rows: rows, components, their names, the entities; then 0
//	per relation with links: its name, then (source, target) indices and 0; then 0
//
// A name is its length and its bytes, padded to a word. A slot that is neither
// free nor in a table has run out of generations.

// appendLayout appends the structure of the simulation to b: which entities
// exist, their components' types, their rows, their links in order, and the
// order in which free ids will be used. It leaves out values and local
// entities. Worlds that would behave alike give the same bytes. The format is
// for use within one program; package snapshot builds on it.
func (w *World) appendLayout(b []byte) []byte {
	p := &w.pools[0]
	b = appendWord(appendWord(b, len(p.records)), len(p.free))
	for _, index := range p.free {
		b = appendWord(appendWord(b, int(index)), int(p.records[index].gen))
	}
	for _, t := range w.simulated().matches() {
		if len(t.entities) > 0 {
			b = w.appendTable(b, t.ids, t.entities)
		}
	}
	b = appendWord(b, 0)
	for _, rel := range w.relations {
		b = rel.appendLinks(b)
	}
	return appendWord(b, 0)
}

func (w *World) appendTable(b []byte, ids []ID, entities []Entity) []byte {
	b = appendWord(appendWord(b, len(entities)), len(ids))
	for _, id := range ids {
		b = appendName(b, w.components[id].Name)
	}
	return append(b, asBytes(entities)...)
}

func (w *World) simulated() *Query {
	if w.everySimulated == nil {
		w.everySimulated = NewQuery(w)
	}
	return w.everySimulated
}

func (r *relation) appendLinks(b []byte) []byte {
	start := len(b)
	b = appendName(b, r.comp.Name)
	named := len(b)
	for number, page := range r.ends[0][0].pages {
		if page == nil {
			continue
		}
		for i := range page {
			for source := page[i].first; source != 0; source = r.links[0].get(source).next {
				b = appendWord(appendWord(b, int(source)), number*pageSize+i)
			}
		}
	}
	if len(b) == named {
		return b[:start]
	}
	return appendWord(b, 0)
}

func appendWord(b []byte, n int) []byte { return binary.NativeEndian.AppendUint32(b, uint32(n)) }

func appendName(b []byte, name string) []byte {
	return append(append(appendWord(b, len(name)), name...), "\x00\x00\x00"[:-len(name)&3]...)
}

func asBytes(s []Entity) []byte {
	return bytesAt(unsafe.Pointer(unsafe.SliceData(s)), uintptr(len(s))*unsafe.Sizeof(Entity{}))
}
