package drawlist

import (
	"image"

	"github.com/carina-engine/carina/geom"
)

// Builder gathers a frame. Its methods are for one goroutine at a time, but any worker may fill the slices
// that they return. The zero value is ready, and has no sink.
type Builder struct {
	Display Display // nil when headless
	Detail  float32 // multiplies the distances of levels of detail; 0 stands for 1

	sink       Sink
	active     bool
	list       List
	views      []*View // all that any frame has had
	skins      arena[geom.Affine]
	billboards arena[Billboard]
	tables     tables
}

// Attach makes s the sink of later frames; nil detaches it. A frame that is open is not drawn.
func (b *Builder) Attach(s Sink) {
	b.reset()
	b.sink, b.list.Surface = s, Surface{}
	b.tables.epoch++
}

// Sink returns the attached sink, or nil.
func (b *Builder) Sink() Sink { return b.sink }

// Active reports whether this frame will be drawn. It is false headless and while a window is minimised;
// a feature then skips its drawing work, and must add nothing.
func (b *Builder) Active() bool { return b.active }

// View returns this frame's main camera.
func (b *Builder) View() *View { return b.list.View }

// Views returns all of this frame's views. They are settled before any feature draws.
func (b *Builder) Views() []*View { return b.list.Views }

// AddView adds a view of every layer that fills the surface, and is its own viewer. Its lens is yet to be set.
func (b *Builder) AddView(purpose Purpose) *View {
	l := &b.list
	if len(l.Views) == len(b.views) {
		b.views = append(b.views, &View{index: len(b.views), loose: &b.tables.loose})
	}
	v := b.views[len(l.Views)]
	v.Lens, v.Purpose, v.Order, v.Layers, v.Target, v.Flipped, v.Viewer = Lens{}, purpose, 0, AllLayers, nil, false, v
	v.Viewport, v.Surroundings = image.Rect(0, 0, l.Surface.Width, l.Surface.Height), Surroundings{}
	l.Views = b.views[:len(l.Views)+1]
	return v
}

// Skins reserves n skin matrices, to be filled before the frame ends, and returns the offset of the first.
// A vertex goes through its weighted skin matrices and then through its instance's matrix. They should not
// mirror: the instance's matrix alone decides which faces are the front.
func (b *Builder) Skins(n int) (offset uint32, matrices []geom.Affine) {
	first, matrices := b.skins.reserve(n)
	return uint32(first), matrices
}

// Billboards reserves n billboards, to be filled before the frame ends. A nil texture gives soft discs.
// Consecutive calls with the same look share a draw call. They are sorted as if at the origin.
func (b *Builder) Billboards(n int, texture *Texture, additive bool) []Billboard {
	return b.Spray(Spray{Count: n, Texture: texture, Additive: additive})
}

// Spray is Billboards for a spray with any settings. It ignores First.
func (b *Builder) Spray(s Spray) []Billboard {
	n := s.Count
	if n == 0 {
		return nil
	}
	first, items := b.billboards.reserve(n)
	s.First = first
	l := &b.list
	if last := len(l.Sprays) - 1; last >= 0 && l.Sprays[last].looksLike(&s) {
		l.Sprays[last].Count += n
	} else {
		l.Sprays = append(l.Sprays, s)
	}
	if last := len(l.Clouds) - 1; last >= 0 && l.Clouds[last].looksLike(&s) && l.Clouds[last].Bounds == s.Bounds {
		l.Clouds[last].Count += n
	} else {
		l.Clouds = append(l.Clouds, s)
	}
	return items
}

// ReleaseMesh frees the device's copy of m with the next frame. It may be called at any time, also headless.
func (b *Builder) ReleaseMesh(m *Mesh) {
	if b.sink != nil && m != nil {
		b.list.FreeMeshes = append(b.list.FreeMeshes, m)
	}
}

// ReleaseTexture is ReleaseMesh for a texture.
func (b *Builder) ReleaseTexture(t *Texture) {
	if b.sink != nil && t != nil {
		b.list.FreeTextures = append(b.list.FreeTextures, t)
	}
}

// Begin opens a frame with one view and returns its list, for the render plugin to fill in.
func (b *Builder) Begin() *List {
	b.list.Surface = Surface{}
	if b.sink != nil {
		b.list.Surface = b.sink.Surface()
	}
	b.active = !b.list.Surface.Empty()
	b.list.Views, b.list.Blank = nil, emptied(b.list.Blank)
	b.list.View = b.AddView(Screen)
	return &b.list
}

// Stats counts what a frame drew.
type Stats struct {
	Calls         int // draw calls
	Instances     int // of meshes
	Billboards    int
	InstanceBytes int // that were uploaded

	ShadowCalls, ShadowInstances int // which the others leave out
}

// End hands the frame to the sink, if there is one, and clears it.
func (b *Builder) End() (Stats, error) {
	defer b.reset()
	if b.sink == nil {
		return Stats{}, nil
	}
	l := &b.list
	l.Skins, l.Billboards = b.skins.join(), b.billboards.join()
	stats := Stats{Billboards: len(l.Billboards)}
	for _, v := range l.Views {
		v.finish()
		calls, instances := &stats.Calls, &stats.Instances
		if v.Purpose == Shadow {
			calls, instances = &stats.ShadowCalls, &stats.ShadowInstances
		}
		for _, pass := range v.Passes() {
			for i := range pass {
				*calls, *instances = *calls+1, *instances+pass[i].Len()
			}
		}
	}
	stats.Calls += len(l.Sprays) + min(len(l.Lines), 1) + len(l.Flat.Layers) + len(l.Strokes)
	if l.Panels != nil {
		stats.Calls += len(l.Panels.Batches)
	}
	l.Tables, stats.InstanceBytes = b.tables.plan(l.Views)
	err := b.sink.Submit(l)
	if err != nil { // it may have come before the uploads
		b.tables.epoch++
	}
	return stats, err
}

func (b *Builder) reset() {
	for _, v := range b.views {
		v.reset()
	}
	l := &b.list
	b.active, l.Sprays, l.Lines = false, emptied(l.Sprays), l.Lines[:0]
	l.FreeMeshes, l.FreeTextures = emptied(l.FreeMeshes), emptied(l.FreeTextures)
	l.FreeShaders, l.Clouds = emptied(l.FreeShaders), emptied(l.Clouds)
	l.Lighting.reset()
	l.Flat.reset()
	b.tables.reset()
	b.skins.reset()
	b.billboards.reset()
}

// emptied keeps a slice's memory, but not what its elements point to.
func emptied[T any](s []T) []T {
	clear(s)
	return s[:0]
}
