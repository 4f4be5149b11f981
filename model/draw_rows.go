package model

import (
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
)

// figure is a model that some view may show in this frame.
type figure struct {
	file     *variant
	override *drawlist.Material
	matrix   geom.Affine
	tint     drawlist.Tint
	skin     uint32
	row      uint32 // of its first part in the table
}

// rows gives each entity lasting rows in a table of instances, one for each
// part. The table notices which are written with new values, so a model that
// keeps still is uploaded once.
type rows struct {
	table    drawlist.Table
	places   [2][]rowRun // by the entity's index, for simulated and for local ones
	revision uint64      // of the models, when their parts were counted
}

type rowRun struct{ first, count uint32 }

// of returns the first of an entity's rows. Those of one that was destroyed go
// to the next that has its index.
func (r *rows) of(e ecs.Entity, parts int) uint32 {
	places := &r.places[0]
	if e.IsLocal() {
		places = &r.places[1]
	}
	if missing := e.Index() + 1 - len(*places); missing > 0 {
		*places = append(*places, make([]rowRun, missing)...)
	}
	p := &(*places)[e.Index()]
	if int(p.count) < parts {
		*p = rowRun{r.table.Grow(parts), uint32(parts)}
	}
	return p.first
}

type overriddenBatch struct {
	batch    *drawlist.Batch
	override *drawlist.Material
}

// begin prepares what the frame's models share.
func (s *stage) begin() {
	s.gauges = s.gauges[:0]
	for _, v := range s.builder.Views() {
		s.gauges = append(s.gauges, s.builder.Gauge(v))
	}
	if now := s.assets.Generation(); now != s.generation {
		s.generation = now
		clear(s.overridden)
		s.pacer.forget()
		clear(s.met[:]) // they would keep unloaded files alive
	}
	r := &s.rows
	if now := s.models.Revision(); now != r.revision {
		r.revision, r.table.Expected = now, s.countParts()
	}
	// Rows that no entity needs any more are taken back all at once.
	const slack = 1 << 14
	if r.table.Len() > 4*r.table.Expected+slack {
		if r.table.Expected = s.countParts(); r.table.Len() > 4*r.table.Expected+slack {
			r.table.Clear()
			s.pacer.forget()
			clear(r.places[0])
			clear(r.places[1])
		}
	}
}

func (s *stage) countParts() (parts int) {
	for c := range s.models.Chunks() {
		looks, _, _, _ := s.models.Columns(c)
		for i := range looks {
			if f := looks[i].file; f != nil {
				parts += f.rows()
			}
		}
	}
	return parts
}

// place writes the row of one of a figure's parts.
func (s *stage) place(f *figure, part int, matrix *geom.Affine) {
	look := drawlist.Plain(f.tint)
	p := &f.file.Parts[part]
	if len(p.Batch.Mesh.Joints) > 0 {
		look.Skin = f.skin + p.Skin
	}
	if len(p.Batch.Mesh.Morphs) > 0 {
		look.Morph = f.skin + p.Morph
	}
	s.rows.table.Set(f.row+uint32(part), matrix, &look)
}

// show adds a figure's parts to a view. Only those of one at rest can be culled.
func (s *stage) show(v *drawlist.View, f *figure, cullParts bool) {
	for i := range f.file.Parts {
		part := &f.file.Parts[i]
		if part.Levels > 1 && !isChosen(&s.gauges[v.Index()], part.Group.Transform(f.matrix), part.Level, part.Levels) ||
			cullParts && !v.Frustum.Touches(part.Bounds.Transform(f.matrix)) {
			continue
		}
		batch, row := part.Batch, f.row+uint32(i)
		if f.override != nil {
			batch = s.override(batch, f.override)
		}
		matrix, _ := s.rows.table.Row(row)
		v.DrawRow(batch, &s.rows.table, row, matrix.Determinant() < 0)
	}
}

func (s *stage) override(batch *drawlist.Batch, m *drawlist.Material) *drawlist.Batch {
	key := overriddenBatch{batch, m}
	found := s.overridden[key]
	if found == nil {
		found = &drawlist.Batch{Mesh: batch.Mesh, Material: batch.Material, Override: m}
		s.overridden[key] = found
	}
	return found
}
