package render

import (
	"fmt"
	"math"
	"sync/atomic"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/materials"
	"github.com/carina-engine/carina/internal/shapes"
	"github.com/carina-engine/carina/internal/textures"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
	"github.com/carina-engine/carina/systems"
)

// look is what an instance takes from its Shape, worked out when that changes.
type look drawlist.Look

// slot is the index of a Shape's batch in the catalog. It has a column of its
// own, since counting a frame's instances reads nothing else.
type slot uint32

const (
	undrawn    slot = iota // hidden or faulty
	unresolved             // its batch is yet to be made
	firstSlot
)

// Gloss, metallic and a capsule's proportions are rounded to steps, so that animating
// them makes a bounded number of batches.
const (
	glossSteps         = 32
	domeStepsPerOctave = 8
	mostDomeSteps      = 8 * domeStepsPerOctave
)

// meshKey tells the built-in meshes apart.
type meshKey struct {
	kind  ShapeKind
	dome  uint8
	wire  bool
	level uint8 // of detail
}

// round reports whether the mesh has levels of detail, which take consecutive slots.
func (k meshKey) round() bool { return k.kind >= Sphere && k.kind <= Cone && !k.wire }

// style is all that shapes must have in common to share a draw call.
type style struct {
	texture asset.ID
	meshKey
	override        *drawlist.Material
	gloss, metallic uint8
	unlit, blend    bool
}

// styleOf takes the column of overrides that the shape has a row of, which may be nil.
func styleOf(s *Shape, overrides []materials.Resolved, row int) style {
	st := style{meshKey: meshKey{kind: s.Kind, wire: s.Wire}, blend: s.Color.A < 1}
	if !s.Wire {
		st.texture, st.gloss, st.unlit = s.Texture, uint8(s.Gloss*glossSteps+0.5), s.Unlit
		st.metallic = uint8(s.Metallic*glossSteps + 0.5)
	}
	if overrides != nil {
		st.override = overrides[row].Material
	}
	if width := max(s.Size.X, s.Size.Z); s.Kind == Capsule && s.Size.Y > width {
		st.dome = uint8(min(math.Log2(float64(s.Size.Y/width))*domeStepsPerOctave+0.5, mostDomeSteps))
	}
	return st
}

// catalog keeps each Shape's look, slot and bounds up to date, and holds the
// batch of every style that has been met.
type catalog struct {
	app       *app.App
	shapes    ecs.Map[Shape]
	looks     ecs.Map[look]
	slots     ecs.Map[slot]
	bounds    ecs.Map[scene.Bounds]
	overrides ecs.Map[materials.Resolved]

	changed       *ecs.Query
	overridden    *ecs.Query
	overridesSeen ecs.Version
	derive        func(systems.Tick)
	pending       atomic.Bool // some row is unresolved
	resolved      ecs.Version
	assets        uint64 // the generation that the batches' textures are of

	batches  []*drawlist.Batch // by slot
	round    []bool            // by slot: the next two are its coarser levels
	anyRound bool
	styles   map[style]slot
	meshes   map[meshKey]*drawlist.Mesh
}

func newCatalog(a *app.App) *catalog {
	w := a.World
	w.Require(ecs.IDOf[Shape](w), ecs.IDOf[scene.Bounds](w), ecs.IDOf[look](w), ecs.IDOf[slot](w))
	snapshot.Derived[look](a.Snapshots)
	snapshot.Derived[slot](a.Snapshots)
	ecs.OnAdd(w, func(_ ecs.Entity, s *Shape, _ *ecs.Commands) { s.setDefaults() })
	c := &catalog{
		app: a, shapes: ecs.NewMap[Shape](w), looks: ecs.NewMap[look](w), slots: ecs.NewMap[slot](w), bounds: ecs.NewMap[scene.Bounds](w),
		changed:    ecs.NewQuery(w, ecs.Watch[Shape](), ecs.IncludeLocal()),
		overridden: ecs.NewQuery(w, ecs.With[Shape](), ecs.Watch[materials.Resolved](), ecs.IncludeLocal()),
		overrides:  ecs.NewMap[materials.Resolved](w), round: make([]bool, firstSlot),
		batches: make([]*drawlist.Batch, firstSlot), styles: map[style]slot{}, meshes: map[meshKey]*drawlist.Mesh{},
	}
	textures.Register(a.Assets, ecs.Resource[drawlist.Builder](w))
	c.derive = systems.SpreadChanged(c.changed, c.deriveRows)
	return c
}

// update leaves new styles to one goroutine, which numbers them in row order.
// That order is the order of drawing, so it must not depend on the workers.
func (c *catalog) update(t systems.Tick) {
	for rows := range c.overridden.Changed(&c.overridesSeen) {
		c.shapes.Column(rows) // marks the rows as changed
	}
	c.derive(t)
	if now := c.app.Assets.Generation(); now != c.assets {
		c.assets = now
		c.renew()
	}
	if !c.pending.Swap(false) {
		return
	}
	for rows := range c.changed.Changed(&c.resolved) {
		slots := c.slots.Column(rows)
		for i := range slots {
			if slots[i] == unresolved {
				slots[i] = c.slotOf(rows, i)
			}
		}
	}
}

// renew makes anew the batches that are in use, and forgets the others, so that
// none keeps a texture that was reloaded or unloaded.
func (c *catalog) renew() {
	renewed := make([]slot, len(c.batches)) // by old slot
	c.batches, c.styles = make([]*drawlist.Batch, firstSlot), map[style]slot{}
	c.round, c.anyRound = c.round[:firstSlot], false
	for rows := range c.changed.Chunks() {
		slots := c.slots.Column(rows)
		for i, old := range slots {
			if old < firstSlot {
				continue
			}
			if renewed[old] == undrawn {
				renewed[old] = c.slotOf(rows, i)
			}
			slots[i] = renewed[old]
		}
	}
}

func (c *catalog) slotOf(rows ecs.Chunk, i int) slot {
	found, err := c.resolve(rows, i)
	if err != nil {
		c.app.Fail(fmt.Errorf("%s: Shape: %w", c.app.Registry.Describe(rows.Entities()[i]), err))
	}
	return found
}

func (c *catalog) deriveRows(_ systems.Tick, rows ecs.Chunk) {
	all, looks, slots, bounds := c.shapes.ReadColumn(rows), c.looks.Column(rows), c.slots.Column(rows), c.bounds.Column(rows)
	overrides, last, lastSlot := c.overrides.ReadColumn(rows), style{}, unresolved
	for i := range all {
		s := &all[i]
		if !s.valid() {
			slots[i], bounds[i] = unresolved, scene.Bounds{}
			c.pending.Store(true)
			continue
		}
		scale, radius := s.extent()
		looks[i] = look{Scale: scale, Repeat: s.Tiling, Tint: drawlist.TintOf(s.Color)}
		bounds[i].Sphere = geom.Sphere{Radius: radius}
		if s.Hidden || s.Color.A <= 0 {
			slots[i] = undrawn
			continue
		}
		if st := styleOf(s, overrides, i); st != last || lastSlot == unresolved {
			if last, lastSlot = st, c.styles[st]; lastSlot == undrawn {
				lastSlot = unresolved
				c.pending.Store(true)
			}
		}
		slots[i] = lastSlot
	}
}

// resolve finds or makes a shape's batch. One whose texture does not load is
// drawn without it.
func (c *catalog) resolve(rows ecs.Chunk, i int) (slot, error) {
	s := &c.shapes.ReadColumn(rows)[i]
	if !s.valid() {
		return undrawn, s.fault()
	}
	st := styleOf(s, c.overrides.ReadColumn(rows), i)
	if known, ok := c.styles[st]; ok {
		return known, nil
	}
	material := drawlist.Material{
		Color: [4]float32{1, 1, 1, 1}, Gloss: float32(st.gloss) / glossSteps, Metallic: float32(st.metallic) / glossSteps, Unlit: st.unlit,
		DoubleSided: st.kind == Plane || st.kind == Quad,
	}
	t, err := c.texture(st.texture)
	if t != nil {
		if material.Texture = &t.Repeat; t.Holes {
			material.Alpha, material.Cutoff = drawlist.Mask, 0.5
		}
	}
	if st.blend {
		material.Alpha = drawlist.Blend
	}
	c.styles[st] = slot(len(c.batches))
	for key := st.meshKey; key.level == 0 || key.round() && int(key.level) < len(details); key.level++ {
		c.batches = append(c.batches, &drawlist.Batch{Mesh: c.mesh(key), Material: material, Override: st.override})
		c.round, c.anyRound = append(c.round, key.round()), c.anyRound || key.round()
	}
	return c.styles[st], err
}

var details = [...]shapes.Detail{shapes.Fine, shapes.Coarse, shapes.Coarsest}

func (c *catalog) mesh(key meshKey) *drawlist.Mesh {
	if c.meshes[key] == nil {
		d := details[key.level]
		capsule := func(wire bool) *drawlist.Mesh {
			return d.Capsule(float32(0.5*math.Exp2(-float64(key.dome)/domeStepsPerOctave)), wire)
		}
		c.meshes[key] = [...]func(wire bool) *drawlist.Mesh{
			Box: shapes.Box, Sphere: d.Sphere, Capsule: capsule, Cylinder: d.Cylinder, Cone: d.Cone,
			Plane: shapes.Plane, Quad: shapes.Quad, Octahedron: shapes.Octahedron,
		}[key.kind](key.wire)
	}
	return c.meshes[key]
}

// texture returns nil for the empty id.
func (c *catalog) texture(id asset.ID) (*textures.Image, error) {
	return textures.Load(c.app.Assets, id)
}
