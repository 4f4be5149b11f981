package model

import (
	"slices"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/materials"
	"github.com/carina-engine/carina/internal/rig"
	"github.com/carina-engine/carina/internal/simd"
	"github.com/carina-engine/carina/model/internal/prefab"
	"github.com/carina-engine/carina/render"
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
	rules     ecs.Map[render.Visibility]
	overrides ecs.Map[materials.Resolved]
	assets    *asset.Server

	rows       rows
	gauges     []drawlist.Gauge // by view
	overridden map[overriddenBatch]*drawlist.Batch
	generation uint64 // of the assets that those batches are of

	frame     uint64
	spheres   [cullSpan]geom.Sphere
	visible   [cullSpan]uint32
	span      uint64                         // counts those that have been culled
	met       [fileLevels]*[cullSpan]meeting // by level and row
	actors    []actor
	sightings []sighting
	parts     []geom.Affine // the actors' Posture.Parts, end to end

	grain    int
	poses    []rig.Pose // scratch space, one for each job
	poseSome func(lo, hi int)
}

// actor is a model that plays a clip, and may be in view.
type actor struct {
	figure
	clip    *rig.Clip
	time    float32
	mix     *rig.Mix
	posture prefab.Posture
	doubt   bool        // a view holds only a part of what the clip can reach
	bounds  geom.Sphere // of this pose, if in doubt
}

// meeting is a model that one of the views has seen, for the others to share.
type meeting struct {
	figure
	span  uint64 // in which it was seen
	actor int32  // if it plays a clip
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
	s.rules, s.overrides = ecs.NewMap[render.Visibility](a.World), ecs.NewMap[materials.Resolved](a.World)
	s.assets, s.overridden = a.Assets, map[overriddenBatch]*drawlist.Batch{}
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
	s.begin()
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
	rules, overrides := s.rules.ReadColumn(c), s.overrides.ReadColumn(c)
	spheres := s.spheres[:len(bounds)]
	for i := range bounds {
		spheres[i] = bounds[i].Sphere
	}
	s.span++
	for _, v := range s.builder.Views() {
		gauge := &s.gauges[v.Index()]
		if rules == nil && !gauge.ShowsDefault() {
			continue
		}
		for _, i := range s.visible[:s.kernels.Cull(s.visible[:], spheres, &v.Frustum)] {
			k, matrix := &looks[i], &drawns[i].Affine
			if k.file == nil || k.of.Hidden || rules != nil && !gauge.Shows((*drawlist.Visibility)(&rules[i]), matrix) {
				continue
			}
			n, at, clip := 0, level{file: k.file}, lead(&heads[i])
			if len(k.file.levels) > 0 {
				if n = k.file.levelFor(gauge, matrix, clip); n > 0 {
					at = k.file.levels[n-1]
					clip = at.clips[clip]
				}
			}
			if s.met[n] == nil {
				s.met[n] = new([cullSpan]meeting)
			}
			m := &s.met[n][i]
			if m.span != s.span {
				m.span, m.figure = s.span, figure{file: at.file, matrix: *matrix, tint: k.tint, row: s.rows.of(c.Entities()[i], k.file.rows()) + at.first}
				if overrides != nil {
					m.override = overrides[i].Material
				}
				_, time := heads[i].Frame.Lead()
				if s.admit(m, clip, time); clip != nil && n == 0 {
					s.actors[m.actor].mix = &heads[i].Frame
				}
			}
			if clip == nil {
				s.show(v, &m.figure, len(at.file.Parts) > 1 && !holds(&v.Frustum, spheres[i]))
				continue
			}
			a, doubt := &s.actors[m.actor], !holds(&v.Frustum, spheres[i])
			a.doubt = a.doubt || doubt
			s.sightings = append(s.sightings, sighting{v, m.actor, doubt})
		}
	}
}

// admit prepares a model that a first view has seen.
func (s *stage) admit(m *meeting, clip *rig.Clip, time float32) {
	if clip == nil {
		s.placeAtRest(&m.figure)
		return
	}
	a := actor{figure: m.figure, clip: clip, time: time}
	a.skin, a.posture.Skins = s.builder.Skins(len(m.file.Rest.Skins))
	m.actor, s.actors = int32(len(s.actors)), append(s.actors, a)
}

// holds reports whether all of a sphere is in view.
func holds(view *geom.Frustum, s geom.Sphere) bool {
	s.Radius = -s.Radius
	return view.Touches(s)
}

func (s *stage) placeAtRest(f *figure) {
	file := f.file
	if file.restFrame != s.frame {
		offset, skins := s.builder.Skins(len(file.Rest.Skins))
		file.restFrame, file.restSkin = s.frame, offset
		copy(skins, file.Rest.Skins)
	}
	if f.skin = file.restSkin; file.untinted {
		f.tint = drawlist.White()
	}
	var placed geom.Affine
	for i := range file.Parts {
		m := &f.matrix
		if !file.Parts[i].AtOrigin {
			m = &placed
			simd.Multiply(m, &f.matrix, &file.Rest.Parts[i])
		}
		s.place(f, i, m)
	}
}

func (s *stage) poseActors(lo, hi int) {
	pose := &s.poses[lo/s.grain]
	for i := lo; i < hi; i++ {
		a := &s.actors[i]
		r := &a.file.Rig
		if a.mix != nil {
			pose.Mix(s.kernels, r, a.mix)
		} else {
			pose.Set(s.kernels, r, a.clip, a.time)
		}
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
	for i := range s.actors {
		a := &s.actors[i]
		for p := range a.posture.Parts {
			s.place(&a.figure, p, &a.posture.Parts[p])
		}
	}
	for _, seen := range s.sightings {
		if a := &s.actors[seen.actor]; !seen.doubt || seen.view.Frustum.Touches(a.bounds) {
			s.show(seen.view, &a.figure, false)
		}
	}
}
