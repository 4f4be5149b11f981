package render

import (
	"cmp"
	"image"
	"math"
	"slices"

	"github.com/go-gl/mathgl/mgl32"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/scene"
)

// ReflectionProbe is a box, centred on its entity, in which shiny surfaces
// reflect what is seen from that centre, as if it were painted on the box's
// walls. When one is added, a zero Size becomes 10 m each way, a zero Blend 1 m,
// a zero Intensity 1 and zero Layers all of them.
//
// Its picture is taken when it appears, and again, a face a frame, when it or
// the sky changes or [Plugin.RefreshProbe] asks. The eight nearest to the camera
// are used.
type ReflectionProbe struct {
	Size       geom.Vec3 `doc:"The box's width, height and depth in metres. Fit it to the room's walls." carina:",uniform" min:"0"`
	Blend      float32   `doc:"How far outside the box it fades into the sky, in metres." min:"0"`
	Intensity  float32   `doc:"Multiplies what it shows." min:"0"`
	Interior   bool      `doc:"Also light matte surfaces by its picture, in place of the sky."`
	Continuous bool      `doc:"Keep taking its picture, a face a frame."`
	Layers     uint32    `doc:"It shows the things that are on one of these layers, a bit for each."`
}

func (p ReflectionProbe) withDefaults() ReflectionProbe {
	p.Size, p.Blend, p.Intensity = cmp.Or(p.Size, geom.V3(10, 10, 10)), cmp.Or(p.Blend, 1), cmp.Or(p.Intensity, 1)
	p.Layers = cmp.Or(p.Layers, drawlist.AllLayers)
	return p
}

func (p ReflectionProbe) check() error {
	return cmp.Or(amount("size", p.Size.X), amount("size", p.Size.Y), amount("size", p.Size.Z),
		amount("blend", p.Blend), amount("intensity", p.Intensity))
}

// RefreshProbe has a [ReflectionProbe] take its picture again, over the next frames.
func (p *Plugin) RefreshProbe(probe ecs.Entity) { p.surroundings.probes.refresh(probe) }

const (
	probeFaces = 6
	// newProbesPerFrame is how many first pictures, each of all six faces, a frame takes.
	newProbesPerFrame = 2
)

// probes shares the sink's pictures among the probes, and decides which faces a frame draws.
type probes struct {
	app    *app.App
	query  *ecs.Query2[ReflectionProbe, scene.Drawn]
	wanted []wantedProbe
	slots  [drawlist.MaxProbes]probeSlot
	sink   drawlist.Sink // that has the pictures

	turn, face int // the slot that is being refreshed, and its next face; 0 between two
}

type wantedProbe struct {
	drawlist.Probe
	entity     ecs.Entity
	subject    probeSubject
	continuous bool
	distance   float32
}

// probeSubject is what a picture depends on, as far as can be told cheaply.
type probeSubject struct {
	center, sun geom.Vec3
	layers      uint32
	panorama    *drawlist.Panorama
	light       geom.Vec3 // the mean of the ambient light
}

func (a *probeSubject) differs(b *probeSubject) bool {
	return a.layers != b.layers || a.panorama != b.panorama ||
		a.center.Distance(b.center)+a.sun.Distance(b.sun)+a.light.Distance(b.light) > 0.02
}

type probeSlot struct {
	entity       ecs.Entity
	subject      probeSubject
	taken, stale bool
}

func (ps *probes) open(a *app.App) {
	ps.app, ps.query = a, placed(a.World, ReflectionProbe.withDefaults)
}

func (ps *probes) refresh(e ecs.Entity) {
	for i := range ps.slots {
		if ps.slots[i].entity == e {
			ps.slots[i].stale = true
		}
	}
}

// gather lists the probes that are nearest to the camera.
func (ps *probes) gather(l *drawlist.List) {
	ps.wanted, l.Probes = ps.wanted[:0], l.Probes[:0]
	subject := probeSubject{sun: l.Sun.Vector, light: geom.Vec3Of(l.Sky).Add(geom.Vec3Of(l.Ground))}
	if d := l.Dome; d != nil {
		subject.panorama, subject.light = d.Panorama, subject.light.Add(d.Irradiance[0]).Add(d.Irradiance[1])
	}
	for c := range ps.query.Chunks() {
		all, places := ps.query.Columns(c)
		for i, e := range c.Entities() {
			p, place := &all[i], places[i].Affine
			x, y, z := place.Axes()
			half := p.Size.Scale(geom.V3(x.Len(), y.Len(), z.Len())).Mul(0.5)
			if !sound[ReflectionProbe](ps.app, e, p.check()) || !half.Add(place.Translation()).IsFinite() {
				continue
			}
			subject.center, subject.layers = place.Translation(), p.Layers
			toBox := rigid(place).Inverse()
			ps.wanted = append(ps.wanted, wantedProbe{
				Probe:  drawlist.Probe{ToBox: toBox, Half: half, Blend: p.Blend, Intensity: p.Intensity, Interior: p.Interior},
				entity: e, subject: subject, continuous: p.Continuous,
				distance: toBox.Point(l.Camera.Translation()).Abs().Sub(half).Max(geom.Vec3{}).Len(),
			})
		}
	}
	slices.SortStableFunc(ps.wanted, func(a, b wantedProbe) int { return cmp.Compare(a.distance, b.distance) })
	ps.wanted = ps.wanted[:min(len(ps.wanted), drawlist.MaxProbes)]
	slices.SortStableFunc(ps.wanted, func(a, b wantedProbe) int { return cmp.Compare(a.Half.LenSq(), b.Half.LenSq()) })
}

// addViews adds the faces that this frame draws, and lists the probes that will then have a picture.
func (ps *probes) addViews(b *drawlist.Builder, l *drawlist.List) {
	ps.assign(b.Sink())
	first := 0
	for i := range ps.wanted {
		w := &ps.wanted[i]
		s := &ps.slots[w.Slot]
		if !s.taken && first < newProbesPerFrame {
			s.subject, s.taken = w.subject, true
			for face := range probeFaces {
				ps.addFace(b, w.Slot, face)
			}
			first++
		} else if w.continuous || s.subject.differs(&w.subject) {
			s.stale = true
		}
		if s.taken {
			l.Probes = append(l.Probes, w.Probe)
		}
	}
	if first == 0 {
		ps.advance(b)
	} else if ps.face > 0 { // the faces that it had drawn are overwritten
		ps.face, ps.slots[ps.turn].stale = 0, true
	}
}

// assign gives each wanted probe the slot that it had, or else a free one.
func (ps *probes) assign(sink drawlist.Sink) {
	for i := range ps.slots {
		s := &ps.slots[i]
		if sink != ps.sink || !slices.ContainsFunc(ps.wanted, func(w wantedProbe) bool { return w.entity == s.entity }) {
			if *s = (probeSlot{}); i == ps.turn {
				ps.face = 0
			}
		}
	}
	ps.sink = sink
	slotOf := func(e ecs.Entity) int {
		return slices.IndexFunc(ps.slots[:], func(s probeSlot) bool { return s.entity == e })
	}
	for i := range ps.wanted {
		w := &ps.wanted[i]
		if w.Slot = slotOf(w.entity); w.Slot < 0 {
			w.Slot = slotOf(ecs.Entity{})
			ps.slots[w.Slot] = probeSlot{entity: w.entity}
		}
	}
}

// advance draws one face of the stale probes, which take turns.
func (ps *probes) advance(b *drawlist.Builder) {
	for tries := 0; ps.face == 0; tries++ {
		if tries == len(ps.slots) {
			return
		}
		ps.turn = (ps.turn + 1) % len(ps.slots)
		at := slices.IndexFunc(ps.wanted, func(w wantedProbe) bool { return w.Slot == ps.turn })
		if s := &ps.slots[ps.turn]; s.stale && at >= 0 {
			s.subject, s.stale = ps.wanted[at].subject, false
			break
		}
	}
	ps.addFace(b, ps.turn, ps.face)
	ps.face = (ps.face + 1) % probeFaces
}

func (ps *probes) addFace(b *drawlist.Builder, slot, face int) {
	const near, far = 0.05, 500
	subject := &ps.slots[slot].subject
	x, y, z := drawlist.CubeFace(face)
	camera := fromAxes(x, y, z, subject.center)
	projection := mgl32.Perspective(math.Pi/2, 1, near, far)
	v := b.AddView(drawlist.Reflection)
	v.Lens = drawlist.Lens{Camera: camera, Projection: projection, ViewProjection: projection.Mul4(camera.Inverse().Mgl()), Near: near, Far: far}
	v.Frustum = geom.FrustumOf(v.ViewProjection)
	v.Viewport, v.Layers, v.Viewer = image.Rect(0, 0, drawlist.ProbeSide, drawlist.ProbeSide), subject.layers, b.View()
	v.Surroundings = drawlist.Surroundings{OfProbe: true, Slot: slot, Face: face}
}

func fromAxes(x, y, z, origin geom.Vec3) geom.Affine {
	return geom.Affine{{x.X, y.X, z.X, origin.X}, {x.Y, y.Y, z.Y, origin.Y}, {x.Z, y.Z, z.Z, origin.Z}}
}
