package model

import (
	"slices"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/rig"
	"github.com/carina-engine/carina/internal/simd"
	"github.com/carina-engine/carina/model/internal/prefab"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

const (
	// cullSpan is how many models are culled at a time.
	cullSpan = 1024
	// A job of posing has this many joints at least, which is some
	// microseconds of work. Larger crowds make a few jobs for each worker.
	jobJoints     = 512
	jobsPerWorker = 4
)

// stage culls, poses and draws the models of a frame.
type stage struct {
	scheduler *systems.Scheduler
	builder   *drawlist.Builder
	kernels   simd.Kernels
	models    *ecs.Query4[look, rig.Playhead, scene.Drawn, scene.WorldBounds]

	frame     uint64
	spheres   [cullSpan]geom.Sphere
	visible   [cullSpan]uint32
	seen      [cullSpan]int32 // each row's actor, counted from 1
	actors    []actor
	sightings []sighting
	parts     []geom.Affine // the actors' Posture.Parts, end to end

	grain    int
	poses    []rig.Pose // scratch space, one for each job
	poseSome func(lo, hi int)
}

// actor is a model that plays a clip, and may be in view.
type actor struct {
	file    *variant
	clip    *rig.Clip
	time    float32
	matrix  geom.Affine
	tint    drawlist.Tint
	skin    uint32
	posture prefab.Posture
	doubt   bool        // a view holds only a part of what the clip can reach
	bounds  geom.Sphere // of this pose, if in doubt
}

// sighting is an actor that a view may show.
type sighting struct {
	view  *drawlist.View
	actor int32
	doubt bool
}

func newStage(a *app.App) *stage {
	s := &stage{
		scheduler: a.Systems, builder: ecs.Resource[drawlist.Builder](a.World), kernels: simd.Select(a.SIMD()),
		models: ecs.NewQuery4[look, rig.Playhead, scene.Drawn, scene.WorldBounds](a.World, ecs.With[Model](), ecs.IncludeLocal(),
			ecs.ReadOnly[look](), ecs.ReadOnly[rig.Playhead](), ecs.ReadOnly[scene.Drawn](), ecs.ReadOnly[scene.WorldBounds]()),
	}
	s.poseSome = s.poseActors
	return s
}

// pose finds the models in view. It draws those at rest, and poses the others.
func (s *stage) pose(t systems.Tick) {
	clear(s.actors)
	s.sightings = s.sightings[:0]
	if s.actors = s.actors[:0]; !s.builder.Active() {
		return
	}
	s.frame++
	for c := range s.models.Chunks() {
		for lo := 0; lo < c.Len(); lo += cullSpan {
			s.gather(c.Slice(lo, min(lo+cullSpan, c.Len())))
		}
	}
	parts, joints := 0, 1
	for i := range s.actors {
		f := s.actors[i].file
		parts, joints = parts+len(f.Parts), joints+len(f.Rig.Rest)
	}
	s.parts = slices.Grow(s.parts[:0], parts)
	free := s.parts[:parts]
	for i := range s.actors {
		a := &s.actors[i]
		a.posture.Parts, free = free[:len(a.file.Parts)], free[len(a.file.Parts):]
	}
	jobs := min(joints/jobJoints+1, jobsPerWorker*s.scheduler.Workers())
	for len(s.poses) < jobs {
		s.poses = append(s.poses, rig.Pose{})
	}
	s.grain = len(s.actors)/jobs + 1
	t.For(len(s.actors), s.grain, s.poseSome)
}

func (s *stage) gather(c ecs.Chunk) {
	looks, heads, drawns, bounds := s.models.Columns(c)
	spheres, seen := s.spheres[:len(bounds)], s.seen[:len(bounds)]
	for i := range bounds {
		spheres[i] = bounds[i].Sphere
	}
	clear(seen)
	for _, v := range s.builder.Views() {
		if v.Layers&1 == 0 {
			continue
		}
		for _, i := range s.visible[:s.kernels.Cull(s.visible[:], spheres, &v.Frustum)] {
			k, head, matrix := &looks[i], &heads[i], &drawns[i].Affine
			switch {
			case k.file == nil || k.of.Hidden:
			case head.Clip == nil:
				s.drawAtRest(v, k, matrix, len(k.file.Parts) > 1 && !holds(&v.Frustum, spheres[i]))
			default:
				if seen[i] == 0 {
					a := actor{file: k.file, clip: head.Clip, time: head.Shown, matrix: *matrix, tint: k.tint}
					a.skin, a.posture.Skins = s.builder.Skins(len(k.file.Rest.Skins))
					s.actors = append(s.actors, a)
					seen[i] = int32(len(s.actors))
				}
				doubt := !holds(&v.Frustum, spheres[i])
				s.actors[seen[i]-1].doubt = s.actors[seen[i]-1].doubt || doubt
				s.sightings = append(s.sightings, sighting{v, seen[i] - 1, doubt})
			}
		}
	}
}

// holds reports whether all of a sphere is in view.
func holds(view *geom.Frustum, s geom.Sphere) bool {
	s.Radius = -s.Radius
	return view.Touches(s)
}

func (s *stage) drawAtRest(v *drawlist.View, k *look, matrix *geom.Affine, cullParts bool) {
	f := k.file
	if f.restFrame != s.frame {
		offset, skins := s.builder.Skins(len(f.Rest.Skins))
		f.restFrame, f.restSkin = s.frame, offset
		copy(skins, f.Rest.Skins)
	}
	tint := k.tint
	if f.untinted {
		tint = drawlist.White()
	}
	var placed geom.Affine
	for i := range f.Parts {
		part, m := &f.Parts[i], matrix
		if cullParts && !v.Frustum.Touches(part.Bounds.Transform(*matrix)) {
			continue
		}
		if !part.AtOrigin {
			m = &placed
			simd.Multiply(m, matrix, &f.Rest.Parts[i])
		}
		v.Draw(part.Batch, m, tint, f.restSkin+part.Skin)
	}
}

func (s *stage) poseActors(lo, hi int) {
	pose := &s.poses[lo/s.grain]
	for i := lo; i < hi; i++ {
		a := &s.actors[i]
		r := &a.file.Rig
		pose.Set(s.kernels, r, a.clip, a.time)
		if a.doubt {
			a.bounds = r.Bounds(pose).Transform(a.matrix)
		}
		a.file.Place(pose, a.posture)
		for p, local := range a.posture.Parts {
			simd.Multiply(&a.posture.Parts[p], &a.matrix, &local)
		}
	}
}

// draw adds the models that pose has posed.
func (s *stage) draw(systems.Tick) {
	if !s.builder.Active() {
		return
	}
	for _, seen := range s.sightings {
		a := &s.actors[seen.actor]
		if seen.doubt && !seen.view.Frustum.Touches(a.bounds) {
			continue
		}
		for p := range a.file.Parts {
			part := &a.file.Parts[p]
			seen.view.Draw(part.Batch, &a.posture.Parts[p], a.tint, a.skin+part.Skin)
		}
	}
}
