package drawlist

import (
	"slices"

	"github.com/carina-engine/carina/geom"
)

// Batch is a mesh with a material: all of its instances in a view make one draw call, or two if some are
// mirrored. Keep it between frames, since it holds their memory, and use it with one Builder. It needs no
// release.
type Batch struct {
	Mesh     *Mesh
	Material Material
	// Override is from a Material component, or nil. It is applied anew in each frame.
	Override *Material

	overridden *Material
	seen       []seen // by view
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
	plain, mirrored []Instance
	queued          bool // it is in View.batches
}

// Call is one instanced draw.
type Call struct {
	Mesh      *Mesh
	Material  *Material
	Instances []Instance
	Mirrored  bool // every matrix has a negative determinant, so front faces wind clockwise
	Offset    int  // the sink's: where it has put the instances
}

// Len returns the number of instances.
func (c *Call) Len() int { return len(c.Instances) }

// Instance returns one of the call's instances.
func (c *Call) Instance(i int) Instance { return c.Instances[i] }

// Clone returns a copy that outlasts the frame.
func (c Call) Clone() Call {
	c.Instances = slices.Clone(c.Instances)
	return c
}

// Instance is one copy of a mesh. It is 64 bytes, a cache line, and is uploaded as it stands.
type Instance struct {
	Matrix geom.Affine // mesh to world; applied after skinning
	Tint   Tint
	Skin   uint32  // where its joints start in List.Skins
	Repeat float32 // scales texture coordinates; a negative value first turns u into 1-u
}

// Draw adds one instance, which the caller has already culled. For a skinned mesh, skin is an offset from
// Builder.Skins; otherwise it is ignored.
func (v *View) Draw(batch *Batch, matrix *geom.Affine, tint Tint, skin uint32) {
	s := v.queue(batch)
	side := &s.plain
	if matrix.Determinant() < 0 {
		side = &s.mirrored
	}
	*side = append(*side, Instance{Matrix: *matrix, Tint: tint, Skin: skin, Repeat: 1})
}

// Instances reserves n instances, none of them mirrored, whose every field the caller must set. The slice
// is valid until the batch is next added to.
func (v *View) Instances(batch *Batch, n int) []Instance {
	s := v.queue(batch)
	first := len(s.plain)
	s.plain = slices.Grow(s.plain, n)[:first+n]
	return s.plain[first:]
}

func (v *View) queue(batch *Batch) *seen {
	for len(batch.seen) <= v.index {
		batch.seen = append(batch.seen, seen{})
	}
	s := &batch.seen[v.index]
	if !s.queued {
		s.queued = true
		v.batches = append(v.batches, batch)
	}
	return s
}

// finish turns the view's batches into calls, and returns the number of instances.
func (v *View) finish(sorter *sorter) (instances int) {
	for _, batch := range v.batches {
		s := &batch.seen[v.index]
		instances += v.add(batch, s.plain, false) + v.add(batch, s.mirrored, true)
	}
	sorter.sort(v.Glass, &v.Camera)
	sorter.sort(v.Blended, &v.Camera)
	return instances
}

func (v *View) add(batch *Batch, instances []Instance, mirrored bool) int {
	m, pass := batch.material(), &v.Opaque
	switch {
	case len(instances) == 0 || v.Purpose == Shadow && !m.CastsShadow():
		return 0
	case m.Transmission > 0:
		pass = &v.Glass
	case m.Alpha == Blend:
		pass = &v.Blended
	}
	*pass = append(*pass, Call{Mesh: batch.Mesh, Material: m, Instances: instances, Mirrored: mirrored})
	return len(instances)
}

// reset empties a view, and keeps its memory.
func (v *View) reset() {
	for _, batch := range v.batches {
		s := &batch.seen[v.index]
		*s = seen{plain: s.plain[:0], mirrored: s.mirrored[:0]}
	}
	v.batches, v.Opaque, v.Glass, v.Blended = emptied(v.batches), emptied(v.Opaque), emptied(v.Glass), emptied(v.Blended)
}
