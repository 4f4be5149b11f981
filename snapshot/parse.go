package snapshot

import (
	"encoding/binary"
	"errors"
	"math"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/ecsx"
)

// ErrNewer is the kind of error for data from a later release of the engine or
// of the game.
var ErrNewer = errors.New("it is from a newer version")

// document is a portable snapshot, read but not yet matched with today's types.
type document struct {
	version       int
	prerequisites []string
	components    []stored
	vacant        []ecsx.VacantSlot
	tables        []storedTable
	links         []storedLinks
	resources     []stored
	hooks         []stored
	budget        int
}

// stored is a component's values, a resource, or what hooks saved.
type stored struct {
	name  string
	shape *shape // nil for hooks and derived components
	data  []byte
	// optional says that nothing is lost if the game no longer has it.
	optional bool
}

type storedTable struct {
	components []int
	entities   []ecs.Entity
}

type storedLinks struct {
	component int
	links     []ecsx.LayoutLink
}

func parse(data []byte, gameVersion int) *document {
	d := &document{budget: maxDecoded}
	in := &input{data, &d.budget}
	if string(in.bytes(len(magic))) != magic {
		damaged("it is not a snapshot")
	}
	if format := in.below(math.MaxInt32); format > formatVersion {
		refuse("%w of the engine: its format is %d, and this one reads up to %d", ErrNewer, format, formatVersion)
	} else if format == 0 {
		damaged("its format is 0")
	}
	if d.version = in.below(MaxVersion + 1); d.version > gameVersion {
		refuse("%w of the game: it has version %d, and this is version %d", ErrNewer, d.version, gameVersion)
	}
	d.prerequisites = in.texts()
	shapes := readShapes(in)
	d.components = make([]stored, in.below(ecs.MaxComponents+1))
	for i := range d.components {
		c := &d.components[i]
		c.name = in.text()
		if n := in.below(len(shapes) + 1); n == 0 {
			c.optional = true
		} else {
			c.shape, c.data = &shapes[n-1], in.bytes(int(min(in.unsigned(lengthSize), math.MaxInt32)))
		}
	}
	d.parseLayout(in)
	d.resources = make([]stored, in.below(ecs.MaxComponents+1))
	for i := range d.resources {
		d.resources[i] = stored{name: in.text(), shape: &shapes[in.below(len(shapes))], optional: in.below(2) == 0, data: in.block()}
	}
	d.hooks = listOf[stored](in, 2)
	for i := range d.hooks {
		h := &d.hooks[i]
		h.name, h.data = in.text(), in.block()
		h.optional = len(h.data) == 0
	}
	in.end()
	return d
}

func (d *document) parseLayout(in *input) {
	d.vacant = listOf[ecsx.VacantSlot](in, 8)
	for i := range d.vacant {
		d.vacant[i].Index, d.vacant[i].Generation = in.pair()
	}
	d.tables = listOf[storedTable](in, 10)
	for i := range d.tables {
		t := &d.tables[i]
		t.components = listOf[int](in, 1)
		for j := range t.components {
			if t.components[j] = in.below(len(d.components)); j > 0 && t.components[j] <= t.components[j-1] {
				damaged("a table's components are out of order")
			}
		}
		if t.entities = listOf[ecs.Entity](in, 8); len(t.entities) == 0 {
			damaged("a table is empty")
		}
		for j := range t.entities {
			t.entities[j] = ecs.EntityFromBits(binary.LittleEndian.Uint64(in.bytes(8)))
		}
	}
	d.links = listOf[storedLinks](in, 2)
	for i := range d.links {
		l := &d.links[i]
		l.component, l.links = in.below(len(d.components)), listOf[ecsx.LayoutLink](in, 8)
		for j := range l.links {
			l.links[j].Source, l.links[j].Target = in.pair()
		}
	}
}
