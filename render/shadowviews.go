package render

import (
	"slices"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/shadow"
	"github.com/carina-engine/carina/scene"
)

// mostToMeasure is the number of things above which a scene is taken to be large, rather than measured each frame.
const mostToMeasure = 16384

// shadows adds the views that shadow maps are drawn from.
type shadows struct {
	settings ShadowSettings
	maps     int // in the last frame

	builder *drawlist.Builder
	bounds  *ecs.Query1[scene.WorldBounds]
	lit     []*drawlist.View // the frame's other views
	fits    []shadow.Fit     // by view
	spheres [][]geom.Sphere  // by view
	claims  []shadow.Claim[ecs.Entity]
	budget  shadow.Budget[ecs.Entity]
}

func (s *shadows) open(a *app.App) {
	s.builder = ecs.Resource[drawlist.Builder](a.World)
	s.bounds = ecs.NewQuery1[scene.WorldBounds](a.World, ecs.ReadOnly[scene.WorldBounds](), ecs.IncludeLocal())
}

// cast gives shadows to the key light if it casts, and to lamps, whose entries in the list are listed.
func (s *shadows) cast(l *drawlist.List, keyCasts bool, lamps []shining, listed []drawlist.Light, seconds float32) {
	if s.settings.Off || s.bounds.Count() == 0 {
		return
	}
	set := s.settings.on(s.builder.Sink().Name())
	s.lit, l.ShadowRadius, l.ShadowBias = l.Views, set.Softness, set.Bias
	if keyCasts && l.Key.Vector != (geom.Vec3{}) {
		s.castSun(l, set)
	}
	s.castLamps(l, set, lamps, listed, seconds)
	s.maps = len(l.Views) - len(s.lit)
}

func (s *shadows) addView(viewer *drawlist.View) *drawlist.View {
	v := s.builder.AddView(drawlist.Shadow)
	v.Viewer, v.Layers, v.ViewLighting = viewer, viewer.Layers, drawlist.ViewLighting{}
	return v
}

// castSun gives each camera its cascades, which its mirrors and probes share.
func (s *shadows) castSun(l *drawlist.List, set ShadowSettings) {
	for len(s.fits) < len(s.lit) {
		s.fits, s.spheres = append(s.fits, shadow.Fit{}), append(s.spheres, nil)
	}
	things, total := s.measure(), 0
	for i, v := range s.lit {
		if s.spheres[i] = nil; v.Purpose != drawlist.Reflection && !v.Viewport.Empty() {
			s.spheres[i] = s.fits[i].Spheres(&v.Lens, things, set.Cascades, set.Distance)
			total += len(s.spheres[i])
		}
	}
	atlas := shadow.NewAtlas(set.Resolution, total, 0)
	l.CascadeAtlas = atlas.Size
	for i, camera := range s.lit {
		reflected := slices.ContainsFunc(s.lit, func(v *drawlist.View) bool { return v != camera && v.Viewer == camera })
		camera.FirstCascade = len(l.Cascades)
		for _, sphere := range s.spheres[i] {
			v := s.addView(camera)
			v.Viewport = atlas.Take(true)
			l.Cascades = append(l.Cascades, shadow.Cascade(v, l.Key.Vector, sphere, set.Softness))
			if !reflected {
				shadow.Narrow(v, sphere, &camera.Lens, set.Softness)
			}
		}
		camera.EndCascade = len(l.Cascades)
	}
	for _, v := range s.lit {
		v.FirstCascade, v.EndCascade = v.Viewer.FirstCascade, v.Viewer.EndCascade
	}
}

func (s *shadows) measure() shadow.Scene {
	if s.bounds.Count() > mostToMeasure {
		return shadow.Scene{}
	}
	all, centers := geom.EmptyBox(), geom.EmptyBox()
	sum, count := geom.Vec3{}, float32(0)
	for c := range s.bounds.Chunks() {
		for _, b := range s.bounds.Columns(c) {
			if r := geom.V3(b.Radius, b.Radius, b.Radius); b.Radius > 0 {
				all, centers = all.Union(geom.Box{Min: b.Center.Sub(r), Max: b.Center.Add(r)}), centers.Extend(b.Center)
				sum, count = sum.Add(b.Center), count+1
			}
		}
	}
	around := geom.Sphere{Center: all.Center()}
	for c := range s.bounds.Chunks() {
		for _, b := range s.bounds.Columns(c) {
			if b.Radius > 0 {
				around.Radius = max(around.Radius, b.Center.Distance(around.Center)+b.Radius)
			}
		}
	}
	if !isAmount(around.Radius) {
		return shadow.Scene{}
	}
	return shadow.Scene{Bounds: around, Centers: centers, Mean: sum.Mul(1 / max(count, 1))}
}

func (s *shadows) castLamps(l *drawlist.List, set ShadowSettings, lamps []shining, listed []drawlist.Light, seconds float32) {
	s.claims = s.claims[:0]
	for i := range lamps {
		if lamp := &lamps[i]; lamp.casts {
			s.claims = append(s.claims, shadow.Claim[ecs.Entity]{Key: lamp.entity, Lamp: i, Importance: lamp.importance})
		}
	}
	granted, cones := s.budget.Grant(s.claims, set.Budget, seconds), 0
	for _, c := range granted {
		lamp := &listed[c.Lamp]
		if lamp.FaceCount = shadow.FaceCount(lamp); lamp.FaceCount == 1 {
			cones++
		}
	}
	atlas := shadow.NewAtlas(set.Resolution/2, cones, 6*(len(granted)-cones))
	l.FaceAtlas = atlas.Size
	for _, count := range [...]int{1, 6} {
		for _, c := range granted {
			if lamp := &listed[c.Lamp]; lamp.FaceCount == count {
				s.addFaces(l, lamp, lamps[c.Lamp].viewer, c.Strength, &atlas)
			}
		}
	}
}

func (s *shadows) addFaces(l *drawlist.List, lamp *drawlist.Light, viewer *drawlist.View, strength float32, atlas *shadow.Atlas) {
	lamp.FirstFace = len(l.Faces)
	for i := range lamp.FaceCount {
		f := shadow.Face(lamp, i, atlas.Take(lamp.FaceCount == 1), l.ShadowRadius)
		f.ShadowStrength = strength
		if slices.ContainsFunc(s.lit, func(v *drawlist.View) bool { return shadow.Matters(lamp, &f, &v.Frustum) }) {
			shadow.Aim(s.addView(viewer), &f, lamp.Vector)
		}
		l.Faces = append(l.Faces, f)
	}
}
