package drawlist

import (
	"slices"

	"github.com/carina-engine/carina/geom"
)

// Batch is a mesh with a material: all of its solid instances in a view make one draw call, or two if some are
// mirrored. Keep it between frames, since it holds their memory, and use it with one Builder. It needs no
// release.
type Batch struct {
	Mesh     *Mesh
	Material Material
	// Override is from a Material component, or nil. It is applied anew in each frame.
	Override *Material

	overridden *Material
	seen       []seen // by view
	box        geom.Box
	measured   *Mesh // that box is of
}

// material returns what the batch is drawn with in this frame.
func (b *Batch) material() *Material {
	if b.Override == nil {
		return &b.Material
	}
	if b.overridden == nil {
		b.overridden = new(Material)
	}
	*b.overridden = b.Material.With(b.Override)
	return b.overridden
}

// seen is what one view has of a batch.
type seen struct {
	table           *Table // nil unless the batch is in View.batches
	plain, mirrored []uint32
}

// Call is one instanced draw.
type Call struct {
	Mesh     *Mesh
	Material *Material
	Table    *Table
	Rows     []uint32  // of Table, one for each instance
	Mirrored bool      // every instance has a negative determinant, so front faces wind clockwise
	Center   geom.Vec3 // of the mesh: the point that is sorted by
	Half     geom.Vec3 // of the size of the mesh's box
}

// Len returns the number of instances.
func (c *Call) Len() int { return len(c.Rows) }

// Instance returns one of the call's instances.
func (c *Call) Instance(i int) Instance { return c.Table.Instance(c.Rows[i]) }

// Clone returns a copy that outlasts the frame.
func (c Call) Clone() Call {
	own := &Table{Symmetric: c.Table.Symmetric}
	c.Rows = slices.Clone(c.Rows)
	own.adopt(c.Table, c.Rows)
	c.Table = own
	return c
}

// Draw adds one instance for this frame, which the caller has already culled. For a skinned mesh, skin is an
// offset from Builder.Skins; otherwise it is ignored.
func (v *View) Draw(batch *Batch, matrix *geom.Affine, tint Tint, skin uint32) {
	look, row := Plain(tint), v.loose.Grow(1)
	look.Skin = skin
	v.loose.Set(row, matrix, &look)
	v.DrawRow(batch, v.loose, row, matrix.Determinant() < 0)
}

// DrawRow is Draw for an instance that a table holds.
func (v *View) DrawRow(batch *Batch, table *Table, row uint32, mirrored bool) {
	for len(batch.seen) <= v.index {
		batch.seen = append(batch.seen, seen{})
	}
	s := &batch.seen[v.index]
	if s.table != table {
		if s.table != nil {
			panic("drawlist: a view got one Batch from two tables; give each table a Batch of its own")
		}
		s.table, v.batches = table, append(v.batches, batch)
	}
	if mirrored {
		s.mirrored = append(s.mirrored, row)
	} else {
		s.plain = append(s.plain, row)
	}
}

// DrawRows adds a call of instances that do not mirror. The rows are the view's until the frame ends.
func (v *View) DrawRows(batch *Batch, table *Table, rows []uint32) { v.add(batch, table, rows, false) }

func (v *View) add(batch *Batch, table *Table, rows []uint32, mirrored bool) {
	if len(rows) == 0 {
		return
	}
	m, pass := batch.material(), &v.Opaque
	switch {
	case v.Purpose == Shadow && !m.CastsShadow():
		return
	case m.IsGlass():
		pass = &v.glass.calls
	case m.Alpha == Blend:
		pass = &v.blended.calls
	}
	if batch.measured != batch.Mesh && batch.Mesh != nil {
		batch.box, batch.measured = boxOf(batch.Mesh.Positions), batch.Mesh
	}
	center := batch.box.Center()
	*pass = append(*pass, Call{Mesh: batch.Mesh, Material: m, Table: table, Rows: rows, Mirrored: mirrored, Center: center, Half: batch.box.Max.Sub(center)})
}

func boxOf(points []geom.Vec3) geom.Box {
	if len(points) == 0 {
		return geom.Box{}
	}
	box := geom.Box{Min: points[0], Max: points[0]}
	for _, p := range points {
		box.Min, box.Max = box.Min.Min(p), box.Max.Max(p)
	}
	return box
}

// seeThrough is a pass before it is sorted.
type seeThrough struct {
	calls  []Call
	sorter Sorter
}

// finish turns the view's batches into calls.
func (v *View) finish() {
	for _, batch := range v.batches {
		s := &batch.seen[v.index]
		v.add(batch, s.table, s.plain, false)
		v.add(batch, s.table, s.mirrored, true)
	}
	v.Glass = v.glass.sorter.Sort(v.glass.calls, &v.Camera, FarToNear)
	v.Blended = v.blended.sorter.Sort(v.blended.calls, &v.Camera, FarToNear)
}

// reset empties a view, and keeps its memory.
func (v *View) reset() {
	for _, batch := range v.batches {
		s := &batch.seen[v.index]
		*s = seen{plain: s.plain[:0], mirrored: s.mirrored[:0]}
	}
	v.batches, v.Opaque, v.Glass, v.Blended = emptied(v.batches), emptied(v.Opaque), emptied(v.Glass), emptied(v.Blended)
	v.glass.calls, v.blended.calls = emptied(v.glass.calls), emptied(v.blended.calls)
}
