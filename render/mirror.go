package render

import (
	"cmp"
	"slices"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/shapes"
	"github.com/carina-engine/carina/render/internal/planar"
	"github.com/carina-engine/carina/scene"
)

// Mirror is a rectangle, centred on its entity and facing +Z, that reflects the
// scene. When one is added, a zero Size becomes 2 by 2 m, a zero Color nearly
// white, a zero Resolution 1 and zero Layers all of them.
//
// A frame has four reflections of mirrors and [Water], those that are largest
// on screen. The others, and all that are seen in a reflection, show the sky and
// probes.
type Mirror struct {
	Size       geom.Vec2  `doc:"The width and height in metres." min:"0"`
	Level      bool       `doc:"Lie flat and face up, as a floor does."`
	Color      geom.Color `doc:"Tints the reflection, or with polish is the colour beneath it."`
	Polish     bool       `doc:"Reflect as polished stone does, faintly head on and fully at a glance, and not as metal."`
	Roughness  float32    `doc:"From 0, sharp, to 1, matte." min:"0" max:"1"`
	Resolution float32    `doc:"The size of its picture, as a share of the view's. At 0 it reflects only the sky and probes." min:"0" max:"1"`
	Layers     uint32     `doc:"It reflects the things that are on one of these layers, a bit for each."`
}

func (m Mirror) withDefaults() Mirror {
	m.Size, m.Color = cmp.Or(m.Size, geom.V2(2, 2)), cmp.Or(m.Color, geom.RGB(0.95, 0.96, 0.96))
	m.Resolution, m.Layers = cmp.Or(m.Resolution, 1), cmp.Or(m.Layers, drawlist.AllLayers)
	return m
}

func (m Mirror) check() error {
	return cmp.Or(amount("size", m.Size.X), amount("size", m.Size.Y), finiteColor("color", m.Color),
		share("roughness", m.Roughness), share("resolution", m.Resolution))
}

// planes draws mirrors and water, and gives them their reflections.
type planes struct {
	app     *app.App
	mirrors *ecs.Query2[Mirror, scene.Drawn]
	waters  *ecs.Query2[Water, scene.Drawn]
	shown   ecs.Map[Visibility]
	mesh    *drawlist.Mesh
	all     []*plane // this frame's; more are kept past its length
	seen    []sighting
}

type plane struct {
	batch      drawlist.Batch
	planar     drawlist.Planar
	water      drawlist.Water
	matrix     geom.Affine // places a square of side 1 that faces +Z
	resolution float32
	on, layers uint32 // that it is on, and that it reflects
	blurred    bool
}

// sighting is a plane that a camera sees.
type sighting struct {
	plane  *plane
	viewer *drawlist.View
	window planar.Window
}

func (ps *planes) open(a *app.App) {
	ps.app, ps.mesh, ps.shown = a, shapes.Quad(false), ecs.NewMap[Visibility](a.World)
	ps.mirrors, ps.waters = placed(a.World, Mirror.withDefaults), placed(a.World, Water.withDefaults)
}

func (ps *planes) gather(time float64) {
	ps.all = ps.all[:0]
	for c := range ps.mirrors.Chunks() {
		all, places := ps.mirrors.Columns(c)
		for i, e := range c.Entities() {
			m := &all[i]
			if !sound[Mirror](ps.app, e, m.check()) {
				continue
			}
			p := ps.add(e, &places[i].Affine, m.Size, m.Level)
			p.resolution, p.layers, p.blurred = m.Resolution, m.Layers, m.Roughness > 0
			p.batch.Material = drawlist.Material{Color: drawlist.Linear(m.Color), Metallic: 1, Gloss: 1 - m.Roughness, Specular: true, Planar: &p.planar}
			if m.Polish {
				p.batch.Material.Metallic = 0
			}
		}
	}
	for c := range ps.waters.Chunks() {
		all, places := ps.waters.Columns(c)
		for i, e := range c.Entities() {
			w := &all[i]
			if !sound[Water](ps.app, e, w.check()) {
				continue
			}
			p := ps.add(e, &places[i].Affine, w.Size, true)
			p.resolution, p.layers, p.blurred, p.planar.Water = w.Resolution, w.Layers, false, &p.water
			w.look(&p.water, &p.matrix, time)
			p.batch.Material = drawlist.Material{Gloss: 1, Transmission: 1, DoubleSided: true, Planar: &p.planar}
		}
	}
}

func (ps *planes) add(e ecs.Entity, place *geom.Affine, size geom.Vec2, level bool) *plane {
	n := len(ps.all)
	if ps.all = slices.Grow(ps.all, 1)[:n+1]; ps.all[n] == nil {
		ps.all[n] = &plane{batch: drawlist.Batch{Mesh: ps.mesh}}
	}
	x, y, z := place.Axes()
	if level {
		y, z = z.Neg(), y
	}
	if x.Cross(y).Dot(z) < 0 {
		x = x.Neg()
	}
	p := ps.all[n]
	p.matrix = fromAxes(x.Mul(size.X), y.Mul(size.Y), x.Cross(y).Normalize(), place.Translation())
	p.planar, p.on = drawlist.Planar{Views: p.planar.Views[:0]}, 1
	if ps.shown.Has(e) {
		p.on = ps.shown.Read(e).Layers
	}
	return p
}

// addViews gives reflections to the planes that cover the most pixels.
func (ps *planes) addViews(b *drawlist.Builder) {
	ps.seen = ps.seen[:0]
	for _, v := range b.Views() {
		for _, p := range ps.all {
			if v.Purpose < drawlist.Picture || p.resolution == 0 || v.Layers&p.on == 0 {
				continue
			}
			if window, ok := planar.See(v, &p.matrix); ok {
				ps.seen = append(ps.seen, sighting{p, v, window})
			}
		}
	}
	slices.SortStableFunc(ps.seen, func(a, b sighting) int { return cmp.Compare(b.window.Area(), a.window.Area()) })
	for slot, s := range ps.seen[:min(len(ps.seen), drawlist.MaxMirrors)] {
		v, p := b.AddView(drawlist.Reflection), s.plane
		planar.Reflect(v, s.viewer, &p.matrix, s.window, p.resolution)
		v.Layers, v.Surroundings = s.viewer.Layers&p.layers, drawlist.Surroundings{Slot: slot, Blurred: p.blurred}
		p.planar.Views = append(p.planar.Views, v)
	}
}

func (ps *planes) draw(b *drawlist.Builder) {
	for _, p := range ps.all {
		x, y, _ := p.matrix.Axes()
		bounds := geom.Sphere{Center: p.matrix.Translation(), Radius: max(x.Add(y).Len(), x.Sub(y).Len()) / 2}
		if !(p.matrix.Determinant() > 0) || !isAmount(bounds.Radius) {
			continue
		}
		for _, v := range b.Views() {
			if v.Layers&p.on != 0 && v.Frustum.Touches(bounds) && !slices.Contains(p.planar.Views, v) {
				v.Draw(&p.batch, &p.matrix, drawlist.White(), 0)
			}
		}
	}
}
