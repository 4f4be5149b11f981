package drawlist

import (
	"math/bits"
	"slices"
	"unsafe"

	"github.com/carina-engine/carina/geom"
)

// PageRows is what the first row of a Segment is a multiple of.
const PageRows = 64

// Look is what an instance has besides its matrix. It is 32 bytes, and is uploaded as it stands.
type Look struct {
	Scale  geom.Vec3 // of the mesh, before the matrix; not negative
	Repeat float32   // scales texture coordinates
	Tint   Tint
	Skin   uint32 // where its joints start in List.Skins
	Morph  uint32 // where its morph weights start
}

// Plain returns the look that only tints.
func Plain(tint Tint) Look { return Look{Scale: geom.Vec3{X: 1, Y: 1, Z: 1}, Repeat: 1, Tint: tint} }

// Instance is one copy of a mesh, as a shader sees it.
type Instance struct {
	Matrix      geom.Affine // mesh to world; applied after skinning
	Tint        Tint
	Skin, Morph uint32
	Repeat      float32 // a negative value first turns u into 1-u
}

// Segment is a run of a table's rows.
type Segment struct {
	First    int
	Matrices []geom.Affine
	Looks    []Look
}

// Table is instances that stay on the device, where calls name them by their rows. Only the rows that have
// changed are uploaded. A table either holds its rows (Grow and Set) or borrows them (Borrow, Moved and
// Restyled). The zero value is empty; use it with one Builder.
type Table struct {
	// Symmetric says that every mesh drawn from the table is its own mirror image in X, with u turned into
	// 1-u. A row whose matrix mirrors is then mirrored once more, and shares the winding of the others.
	Symmetric bool
	// Expected is how many rows the table may come to have. Growing up to that uploads only the new ones.
	Expected int

	// These are for the sink, while the table is in List.Tables.
	Capacity int // the rows that the device must have room for
	Matrices Upload[geom.Affine]
	Looks    Upload[Look]

	segments []Segment
	pages    []int32 // the segment of each page
	rows     int     // the end of the last segment
	epoch    uint64  // of the Builder, when the device last had the table
	moved    int     // rows, since the last frame that used it
	named    int     // how many times this frame's calls name a row
}

// Upload is what the device lacks of one column of a table.
type Upload[T any] struct {
	Whole bool // the runs replace all that it has
	Runs  []Run[T]

	stale []uint64 // a bit for each row
}

// Run is consecutive rows of a column.
type Run[T any] struct {
	First int
	Items []T
}

// Borrow makes the table of segments that do not overlap. They must stay as they are until
// the frame has ended. The caller says which rows differ from the last frame's.
func (t *Table) Borrow(segments []Segment) {
	t.segments, t.rows = segments, 0
	for _, s := range segments {
		t.rows = max(t.rows, s.First+len(s.Matrices))
	}
	t.cover()
	for i, s := range segments {
		for page := s.First / PageRows; page*PageRows < s.First+len(s.Matrices); page++ {
			t.pages[page] = int32(i)
		}
	}
}

func (t *Table) cover() {
	for len(t.pages)*PageRows < t.rows {
		t.pages, t.Matrices.stale, t.Looks.stale = append(t.pages, 0), append(t.Matrices.stale, 0), append(t.Looks.stale, 0)
	}
}

// Moved says that n borrowed rows have new matrices.
func (t *Table) Moved(first, n int) {
	t.Matrices.mark(first, first+n)
	t.moved += n
}

// Restyled says that n borrowed rows have new looks.
func (t *Table) Restyled(first, n int) { t.Looks.mark(first, first+n) }

// Len returns the number of rows.
func (t *Table) Len() int { return t.rows }

// Grow adds n rows, and returns the first.
func (t *Table) Grow(n int) uint32 {
	if t.segments == nil {
		t.segments = make([]Segment, 1)
	}
	s, first := &t.segments[0], t.rows
	t.rows += n
	s.Matrices, s.Looks = slices.Grow(s.Matrices, n)[:t.rows], slices.Grow(s.Looks, n)[:t.rows]
	t.cover()
	t.Matrices.mark(first, t.rows)
	t.Looks.mark(first, t.rows)
	return uint32(first)
}

// Clear removes the rows that Grow has added.
func (t *Table) Clear() {
	if t.rows = 0; t.segments != nil {
		s := &t.segments[0]
		s.Matrices, s.Looks = s.Matrices[:0], s.Looks[:0]
	}
}

// Set writes a row that Grow has added. Writing what it already has uploads nothing.
func (t *Table) Set(row uint32, matrix *geom.Affine, look *Look) {
	s := &t.segments[0]
	if m := &s.Matrices[row]; *(*[12]uint32)(unsafe.Pointer(m)) != *(*[12]uint32)(unsafe.Pointer(matrix)) {
		*m = *matrix
		t.Matrices.stale[row/64] |= 1 << (row % 64)
	}
	if l := &s.Looks[row]; *(*[8]uint32)(unsafe.Pointer(l)) != *(*[8]uint32)(unsafe.Pointer(look)) {
		*l = *look
		t.Looks.stale[row/64] |= 1 << (row % 64)
	}
}

// Row returns what a row holds.
func (t *Table) Row(row uint32) (*geom.Affine, *Look) {
	s := &t.segments[t.pages[row/PageRows]]
	return &s.Matrices[int(row)-s.First], &s.Looks[int(row)-s.First]
}

// Instance works out a row as instance.glsl does.
func (t *Table) Instance(row uint32) Instance {
	m, l := t.Row(row)
	in, scale := Instance{Matrix: *m, Tint: l.Tint, Skin: l.Skin, Morph: l.Morph, Repeat: l.Repeat}, l.Scale
	if t.Symmetric && m.Determinant() < 0 {
		scale.X, in.Repeat = -scale.X, -in.Repeat
	}
	for i := range in.Matrix {
		r := &in.Matrix[i]
		r[0], r[1], r[2] = r[0]*scale.X, r[1]*scale.Y, r[2]*scale.Z
	}
	return in
}

// adopt adds rows of another table, and renumbers them.
func (t *Table) adopt(from *Table, rows []uint32) {
	first := t.Grow(len(rows))
	matrices, looks := t.segments[0].Matrices[first:], t.segments[0].Looks[first:]
	for i, row := range rows {
		m, l := from.Row(row)
		matrices[i], looks[i], rows[i] = *m, *l, first+uint32(i)
	}
}

// Resend makes the uploads whole, for a device that has none of the table.
func (t *Table) Resend() { t.plan(true) }

// plan works out the uploads, and returns their size in bytes.
func (t *Table) plan(whole bool) int {
	if t.rows > t.Capacity {
		t.Capacity, whole = max(t.rows, t.Expected)*3/2, true
	}
	return t.Matrices.plan(t.segments, whole, func(s *Segment) []geom.Affine { return s.Matrices }) +
		t.Looks.plan(t.segments, whole, func(s *Segment) []Look { return s.Looks })
}

func (u *Upload[T]) mark(lo, hi int) {
	for lo < hi {
		n := min(hi-lo, 64-lo%64)
		u.stale[lo/64] |= ^uint64(0) >> (64 - n) << (lo % 64)
		lo += n
	}
}

func (u *Upload[T]) plan(segments []Segment, whole bool, column func(*Segment) []T) (bytes int) {
	all, sent := 0, 0
	u.Runs = emptied(u.Runs)
	for i := range segments {
		items := column(&segments[i])
		if all += len(items); !whole {
			sent += u.collect(segments[i].First, items)
		}
	}
	// Replacing a buffer never waits for the frame before, as writing into one may.
	if u.Whole = whole || sent > all-all/4; u.Whole {
		u.Runs, sent = emptied(u.Runs), all
		for i := range segments {
			u.Runs = append(u.Runs, Run[T]{segments[i].First, column(&segments[i])})
		}
	}
	clear(u.stale)
	var item T
	return sent * int(unsafe.Sizeof(item))
}

// collect adds the stale runs of a segment, and returns their number of rows.
func (u *Upload[T]) collect(first int, items []T) (rows int) {
	// Sending this many sound rows costs about as much as one more call to the driver.
	const widestGap = 32
	lo, hi := 0, 0
	flush := func() {
		if hi = min(hi, len(items)); lo < hi {
			u.Runs, rows = append(u.Runs, Run[T]{first + lo, items[lo:hi]}), rows+hi-lo
		}
	}
	for at := 0; at < len(items); at += 64 {
		word := u.stale[(first+at)/64]
		if word == 0 {
			continue
		}
		if start := at + bits.TrailingZeros64(word); hi == 0 || start-hi > widestGap {
			flush()
			lo = start
		}
		hi = at + bits.Len64(word)
	}
	flush()
	return rows
}
