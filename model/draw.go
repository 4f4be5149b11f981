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
	// unmeasured is the radius of a pose that was wholly in view, and so needed none.
	unmeasured = -1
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

	pacer pacer
	laden map[ecs.Entity]bool // see carrier
	posed int                 // actors, in this frame
	trial rig.Mix

	grain    int
	benches  []*bench
	poseSome func(lo, hi int)
}

// bench is the scratch space of one job of posing.
type bench struct {
	pose rig.Pose
	mix  rig.Mix
}

// actor is a model that is not at rest, and may be in view.
type actor struct {
	figure
	entity  ecs.Entity
	mix     *rig.Mix
	outline uint64
	level   *level // if the file stands in for that of the mix
	posture prefab.Posture
	pace    uint8       // every how many frames it is posed
	held    bool        // so not in this one
	doubt   bool        // a view holds only a part of what the mix can reach
	bounds  geom.Sphere // of this pose, if in doubt
}

// meeting is a model that one of the views has seen, for the others to share.
type meeting struct {
	figure
	span  uint64 // in which it was seen
	actor int32  // unless it is at rest
}

// sighting is an actor that a view may show.
type sighting struct {
	view  *drawlist.View
	actor int32
	doubt bool
}

func newStage(a *app.App, laden map[ecs.Entity]bool) *stage {
	s := &stage{
		laden: laden, scheduler: a.Systems, builder: ecs.Resource[drawlist.Builder](a.World), kernels: simd.Select(a.SIMD()),
		models: ecs.NewQuery4[look, rig.Playhead, scene.Drawn, scene.WorldBounds](a.World, ecs.With[Model](), ecs.IncludeLocal(),
			ecs.ReadOnly[look](), ecs.ReadOnly[rig.Playhead](), ecs.ReadOnly[scene.Drawn](), ecs.ReadOnly[scene.WorldBounds]()),
	}
	s.rules, s.overrides = ecs.NewMap[render.Visibility](a.World), ecs.NewMap[materials.Resolved](a.World)
	s.assets, s.overridden = a.Assets, map[overriddenBatch]*drawlist.Batch{}
	s.poseSome = s.poseActors
	a.Snapshots.OnRestore(s.pacer.forget)
	return s
}

// pose finds the models in view. It draws those at rest, and poses the others.
func (s *stage) pose(t systems.Tick, fullRate float32) {
	clear(s.actors)
	s.frame++
	s.sightings, s.posed = s.sightings[:0], 0
	if s.actors = s.actors[:0]; !s.builder.Active() {
		return
	}
	s.begin()
	s.pacer.begin(fullRate, t.Dt)
	for c := range s.models.Chunks() {
		for lo := 0; lo < c.Len(); lo += cullSpan {
			s.gather(c.Slice(lo, min(lo+cullSpan, c.Len())))
		}
	}
	parts, joints := 0, 1
	for i := range s.actors {
		a := &s.actors[i]
		parts, joints = parts+len(a.file.Parts), joints+len(a.file.Rig.Rest)
		if s.pacer.plan(a, s.frame); !a.held {
			s.posed++
		}
	}
	s.parts = slices.Grow(s.parts[:0], parts)
	free := s.parts[:parts]
	for i := range s.actors {
		a := &s.actors[i]
		a.posture.Parts, free = free[:len(a.file.Parts)], free[len(a.file.Parts):]
	}
	jobs := min(joints/jobJoints+1, jobsPerWorker*s.scheduler.Workers())
	for len(s.benches) < jobs {
		s.benches = append(s.benches, new(bench))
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
			n, file, first, mix := 0, k.file, uint32(0), &heads[i].Frame
			if len(file.levels) > 0 {
				if n = file.levelFor(gauge, matrix, mix, &s.trial); n > 0 {
					file, first = file.levels[n-1].file, file.levels[n-1].first
				}
			}
			if s.met[n] == nil {
				s.met[n] = new([cullSpan]meeting)
			}
			m, e, resting := &s.met[n][i], c.Entities()[i], mix.AtRest()
			if m.span != s.span {
				m.span, m.figure = s.span, figure{file: file, matrix: *matrix, tint: k.tint, row: s.rows.of(e, k.file.rows()) + first}
				if overrides != nil {
					m.override = overrides[i].Material
				}
				if resting {
					s.placeAtRest(&m.figure)
				} else {
					s.admit(m, e, k, mix, n)
				}
			}
			if resting {
				s.show(v, &m.figure, len(file.Parts) > 1 && !holds(&v.Frustum, spheres[i]))
				continue
			}
			a, doubt := &s.actors[m.actor], !holds(&v.Frustum, spheres[i])
			if a.doubt = a.doubt || doubt; a.pace > 1 {
				a.pace = min(a.pace, s.pacer.paceIn(gauge, geom.Sphere{Center: spheres[i].Center, Radius: spheres[i].Radius * k.bulk}))
			}
			s.sightings = append(s.sightings, sighting{v, m.actor, doubt})
		}
	}
}

// admit makes an actor of a model that a first view has seen.
func (s *stage) admit(m *meeting, e ecs.Entity, k *look, mix *rig.Mix, level int) {
	m.actor, s.actors = int32(len(s.actors)), append(s.actors, actor{})
	a := &s.actors[m.actor]
	a.figure, a.entity, a.mix, a.outline, a.pace = m.figure, e, mix, k.outline, slowestPace
	if level > 0 {
		a.level = &k.file.levels[level-1]
	}
	// What a model carries, and what the game does to its nodes, moves in every frame.
	if k.file.own || len(s.laden) > 0 && s.laden[e] {
		a.pace = 1
	}
	a.skin, a.posture.Skins = s.builder.Skins(len(m.file.Rest.Skins))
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
	j := s.benches[lo/s.grain]
	for i := lo; i < hi; i++ {
		a := &s.actors[i]
		if a.held {
			s.pacer.recall(a)
		} else {
			s.poseActor(j, a)
		}
		if a.doubt = a.bounds.Radius != unmeasured; a.doubt {
			a.bounds = a.bounds.Transform(a.matrix)
		}
		for p, local := range a.posture.Parts {
			simd.Multiply(&a.posture.Parts[p], &a.matrix, &local)
		}
	}
}

func (s *stage) poseActor(j *bench, a *actor) {
	r, mix := &a.file.Rig, a.mix
	if a.level != nil {
		j.mix.Recast(mix, a.level.clips, a.level.alike)
		mix = &j.mix
	}
	j.pose.Mix(s.kernels, r, mix)
	a.file.Place(&j.pose, a.posture)
	if a.bounds = (geom.Sphere{Radius: unmeasured}); a.doubt {
		a.bounds = r.Bounds(&j.pose)
	}
	if a.pace > 1 {
		s.pacer.keep(a)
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
		if a := &s.actors[seen.actor]; !seen.doubt || !a.doubt || seen.view.Frustum.Touches(a.bounds) {
			s.show(seen.view, &a.figure, false)
		}
	}
}
