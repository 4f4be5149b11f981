package snapshot

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside"
	"github.com/carina-engine/carina/internal/inside/ecsx"
)

// The portable format is described in docs/saves.md.
const (
	magic         = "CSNP"
	formatVersion = 1
)

var errEmpty = errors.New("this Snapshot is empty; fill it with Take first")

// Marshal returns a snapshot in a form that describes itself, for any machine and
// for later releases of the game and the engine.
func (s *Store) Marshal(from *Snapshot) (data []byte, err error) {
	if err = catch(func() { data = s.marshal(from) }); err != nil {
		return nil, fmt.Errorf("snapshot: %w", err)
	}
	return data, nil
}

// column is all the values of one component, a piece for each table.
type column struct {
	id     ecs.ID
	name   string
	codec  *codec // nil if it is derived
	pieces []piece
}

type piece struct {
	data reader
	rows int
}

// split takes a snapshot apart. The columns are in order of name.
func (s *Store) split(from *Snapshot) (*ecsx.Layout, []*column) {
	if len(from.layout) == 0 {
		must(errEmpty)
	}
	must(s.checkAlike(from))
	layout, err := ecsx.SplitLayout(s.world, from.layout)
	must(err)
	var columns []*column
	byID, values := map[ecs.ID]*column{}, reader(from.columns)
	for _, t := range layout.Tables {
		for _, id := range t.Components {
			c := byID[id]
			if c == nil {
				if c = (&column{id: id, name: s.nameOf(id)}); s.saved(id) {
					c.codec = s.mustCodec(id)
				}
				byID[id], columns = c, append(columns, c)
			}
			if c.codec != nil {
				c.pieces = append(c.pieces, piece{c.codec.pass(&values, len(t.Entities)), len(t.Entities)})
			}
		}
	}
	slices.SortFunc(columns, func(a, b *column) int { return cmp.Compare(a.name, b.name) })
	return layout, columns
}

func (s *Store) mustCodec(id ecs.ID) *codec {
	c, err := s.codecOf(id)
	must(err)
	return c
}

// blocks reads pairs of a name and its bytes.
func (r reader) blocks(yield func(string, reader) bool) {
	for len(r) > 0 && yield(string(r.block()), r.block()) {
	}
}

func (s *Store) marshal(from *Snapshot) []byte {
	layout, columns := s.split(from)
	shapes, directory := shapeTable{number: map[*shape]int{}}, s.directory()
	for _, c := range columns {
		if s.checkUnique(c.name, directory[c.name]); c.codec != nil {
			shapes.add(s.shapeOf(c.codec))
		}
	}
	resources := s.exportResources(from, &shapes, directory)

	b := append(make([]byte, 0, from.Size()+4096), magic...)
	b = appendTexts(appendCount(appendCount(b, formatVersion), s.version), from.prerequisites)
	b = appendCount(shapes.appendTo(b), len(columns))
	number := map[ecs.ID]int{}
	for i, c := range columns {
		if b, number[c.id] = appendText(b, c.name), i; c.codec == nil {
			b = appendCount(b, 0)
			continue
		}
		b = appendCount(b, 1+shapes.add(s.shapeOf(c.codec)))
		start := len(b)
		b = beginBlock(b)
		for _, p := range c.pieces {
			b = c.codec.export(b, &p.data, p.rows)
		}
		b = endBlock(b, start)
	}
	b = append(appendLayout(b, layout, number), resources...)
	b = appendCount(b, len(s.hooks))
	for name, data := range reader(from.hooks).blocks {
		b = appendText(appendText(b, name), []byte(data))
	}
	if len(b) > maxDecoded {
		refuse("its %d bytes pass the limit of 1 GiB", len(b))
	}
	return b
}

// exportResources also writes those that are zero, which a snapshot leaves out,
// so that a later release can tell them from those that it has added.
func (s *Store) exportResources(from *Snapshot, shapes *shapeTable, directory map[string][]ecs.ID) []byte {
	values := map[string]reader{}
	for name, data := range reader(from.resources).blocks {
		values[name] = data
	}
	for _, k := range from.resourceKinds {
		id, _ := s.find(k)
		s.world.ResourcePointer(id) // the snapshot may be another world's
	}
	infos := s.savedResources()
	slices.SortFunc(infos, func(a, b ecs.Info) int { return cmp.Compare(s.nameOf(a.ID), s.nameOf(b.ID)) })
	var b []byte
	count := 0
	for _, info := range infos {
		c, name, isSet := s.mustCodec(info.ID), s.nameOf(info.ID), 1
		data, ok := values[info.Name]
		if !ok {
			if data, isSet = c.zero(), 0; data == nil || len(directory[name]) > 1 {
				continue
			}
		}
		s.checkUnique(name, directory[name])
		b = appendCount(appendCount(appendText(b, name), shapes.add(s.shapeOf(c))), isSet)
		b = appendText(b, c.export(nil, &data, 1))
		count++
	}
	return append(appendCount(nil, count), b...)
}

func appendLayout(b []byte, l *ecsx.Layout, number map[ecs.ID]int) []byte {
	b = appendCount(b, len(l.Vacant))
	for _, v := range l.Vacant {
		b = appendPair(b, v.Index, v.Generation)
	}
	b = appendCount(b, len(l.Tables))
	for _, t := range l.Tables {
		numbers := make([]int, len(t.Components))
		for i, id := range t.Components {
			numbers[i] = number[id]
		}
		slices.Sort(numbers)
		b = appendCount(b, len(numbers))
		for _, n := range numbers {
			b = appendCount(b, n)
		}
		b = appendCount(b, len(t.Entities))
		for _, e := range t.Entities {
			b = binary.LittleEndian.AppendUint64(b, e.Bits())
		}
	}
	b = appendCount(b, len(l.Links))
	for _, links := range l.Links {
		b = appendCount(appendCount(b, number[links.Relation]), len(links.Links))
		for _, link := range links.Links {
			b = appendPair(b, link.Source, link.Target)
		}
	}
	return b
}

// digests hashes a snapshot part by part, to find where two differ. "entities"
// comes first, for which exist, their components' types and their links. Then
// come the saved components, the resources that are not zero and the hooks, under
// their saved names. A snapshot that this world would not restore has none.
func (s *Store) digests(from *Snapshot) (digests []inside.Digest) {
	_ = catch(func() { // only split refuses
		layout, columns := s.split(from)
		structure, number := []byte(nil), map[ecs.ID]int{}
		digests = []inside.Digest{{Name: "entities"}}
		for i, c := range columns {
			if structure, number[c.id] = appendText(structure, c.name), i; c.codec != nil {
				sum := xxhash.New()
				for _, p := range c.pieces {
					_, _ = sum.Write(p.data) // it cannot fail
				}
				digests = append(digests, inside.Digest{Name: c.name, Hash: sum.Sum64()})
			}
		}
		digests[0].Hash = xxhash.Sum64(appendLayout(structure, layout, number))
		r, first := reader(from.resources), len(digests)
		for _, k := range from.resourceKinds {
			id, _ := s.find(k)
			r.block()
			digests = append(digests, inside.Digest{Name: s.nameOf(id), Hash: xxhash.Sum64(r.block())})
		}
		slices.SortFunc(digests[first:], func(a, b inside.Digest) int { return cmp.Compare(a.Name, b.Name) })
		for name, data := range reader(from.hooks).blocks {
			digests = append(digests, inside.Digest{Name: name, Hash: xxhash.Sum64(data)})
		}
	})
	return digests
}
