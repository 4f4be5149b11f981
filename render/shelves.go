package render

import (
	"slices"
	"unsafe"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/scene"
)

// shelves lends the shapes' own columns of matrices and looks to a table of
// instances, so that nothing is copied before the upload, and tells it which
// rows have changed.
type shelves struct {
	table drawlist.Table
	drawn ecs.Map[scene.Drawn]
	looks ecs.Map[look]

	moved, restyled         *ecs.Query
	movedSince, styledSince ecs.Version
	revision                uint64

	all      map[*ecs.ID]*shelf // by the ECS table's list of components
	end      int                // of the last shelf
	segments []drawlist.Segment
}

// shelf is the room that one ECS table has in the table of instances.
type shelf struct {
	first, room int
	owners      []ecs.Entity // whose instances the device has
	matrices    []geom.Affine
}

func newShelves(w *ecs.World) *shelves {
	return &shelves{
		table: drawlist.Table{Symmetric: true}, drawn: ecs.NewMap[scene.Drawn](w), looks: ecs.NewMap[look](w),
		moved:    ecs.NewQuery(w, ecs.With[Shape](), ecs.Watch[scene.Drawn](), ecs.IncludeLocal()),
		restyled: ecs.NewQuery(w, ecs.With[Shape](), ecs.Watch[look](), ecs.IncludeLocal()),
		all:      map[*ecs.ID]*shelf{},
	}
}

func (s *shelves) update() {
	s.arrange()
	s.table.Borrow(s.segments)
	if now := s.moved.Revision(); now != s.revision {
		s.revision = now
		s.followOwners()
	}
	for c := range s.moved.Changed(&s.movedSince) {
		s.table.Moved(s.rowOf(c), c.Len())
	}
	for c := range s.restyled.Changed(&s.styledSince) {
		s.table.Restyled(s.rowOf(c), c.Len())
	}
}

// arrange gives each ECS table a shelf. One that outgrows its own moves to the
// end, so the others stay where they are until the gaps outweigh them.
func (s *shelves) arrange() {
	const slack = 1 << 16
	if s.end > 4*s.moved.Count()+slack {
		s.end, s.revision = 0, 0
		clear(s.all)
	}
	clear(s.segments)
	s.segments = s.segments[:0]
	for c := range s.moved.Chunks() {
		key := &c.Components()[0]
		at := s.all[key]
		if at == nil || at.room < c.Len() {
			at = &shelf{first: s.end, room: (c.Len() + c.Len()/4 + drawlist.PageRows) &^ (drawlist.PageRows - 1)}
			s.all[key], s.end, s.revision = at, s.end+at.room, 0
		}
		at.matrices = as[geom.Affine](s.drawn.ReadColumn(c))
		s.segments = append(s.segments, drawlist.Segment{First: at.first, Matrices: at.matrices, Looks: as[drawlist.Look](s.looks.ReadColumn(c))})
	}
}

// followOwners finds the rows that another entity has taken. Filling a gap is
// no change to the ECS, but is one here.
func (s *shelves) followOwners() {
	const block = 16
	for c := range s.moved.Chunks() {
		at, now := s.all[&c.Components()[0]], c.Entities()
		known := min(len(at.owners), len(now))
		at.owners = slices.Grow(at.owners[:known], at.room-known)[:len(now)]
		for lo := 0; lo < len(now); lo += block {
			hi := min(lo+block, len(now))
			if hi == lo+block && hi <= known && *(*[block]ecs.Entity)(at.owners[lo:]) == *(*[block]ecs.Entity)(now[lo:]) {
				continue
			}
			for i := lo; i < hi; i++ {
				if i >= known || at.owners[i] != now[i] {
					at.owners[i] = now[i]
					s.table.Moved(at.first+i, 1)
					s.table.Restyled(at.first+i, 1)
				}
			}
		}
	}
}

// rowOf returns the row in the table of instances of a chunk's first.
func (s *shelves) rowOf(c ecs.Chunk) int {
	at := s.all[&c.Components()[0]]
	return at.first + int((uintptr(unsafe.Pointer(&s.drawn.ReadColumn(c)[0]))-uintptr(unsafe.Pointer(&at.matrices[0])))/unsafe.Sizeof(geom.Affine{}))
}
