package render

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/cluster"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

const (
	maxDirectional = 8
	// fewLamps is the most for which looking at each in every pixel is cheaper than clusters.
	fewLamps = 4
)

// lights picks those that shade each frame, and sorts them into each view's clusters.
type lights struct {
	app     *app.App
	builder *drawlist.Builder
	query   *ecs.Query2[Light, scene.Drawn]
	shadows shadows

	tick        systems.Tick // a field, since as an argument it would move to the heap
	views       []*drawlist.View
	unaimed     geom.Vec3
	suns, lamps []shining
	lampCount   int // in the scene, in view or not
	reaches     []geom.Sphere
	grids       []*cluster.Grid // by view
}

// shining is a light that shades this frame.
type shining struct {
	drawlist.Light
	entity     ecs.Entity
	reach      geom.Sphere
	importance float32
	casts      bool
	viewer     *drawlist.View // the camera to which a lamp matters most
}

func (ls *lights) open(a *app.App) {
	w := a.World
	w.Require(ecs.IDOf[Light](w), ecs.IDOf[scene.Transform](w), ecs.IDOf[scene.Eye](w))
	ecs.OnAdd(w, func(_ ecs.Entity, l *Light, _ *ecs.Commands) { *l = l.withDefaults() })
	ls.app, ls.builder = a, ecs.Resource[drawlist.Builder](w)
	ls.query = ecs.NewQuery2[Light, scene.Drawn](w, ecs.ReadOnly[Light](), ecs.ReadOnly[scene.Drawn](), ecs.IncludeLocal())
	ls.shadows.open(a)
}

// settle lights the frame's views, and adds those of the shadows. Headless it only reports bad values.
func (ls *lights) settle(t systems.Tick, l *drawlist.List) {
	ls.tick, ls.views, ls.unaimed, ls.shadows.maps = t, l.Views, l.Unaimed, 0
	ls.gather()
	if !ls.builder.Active() {
		return
	}
	keyCasts := ls.listSuns(l)
	first := len(l.Lights)
	ls.listLamps(l)
	for _, v := range ls.views {
		v.ViewLighting = drawlist.ViewLighting{Clusters: ls.cluster(l, v, first)}
	}
	if !l.NoShadows {
		ls.shadows.cast(l, keyCasts, ls.lamps, l.Lights[first:], t.RealDt)
	}
}

func (ls *lights) gather() {
	ls.suns, ls.lamps, ls.lampCount = ls.suns[:0], ls.lamps[:0], 0
	for c := range ls.query.Chunks() {
		all, places := ls.query.Columns(c)
		for i, e := range c.Entities() {
			if err := all[i].check(); err != nil {
				ls.app.Fail(fmt.Errorf("%s: Light: %w", ls.app.Registry.Describe(e), err))
			} else if ls.builder.Active() {
				ls.consider(e, &all[i], &places[i].Affine)
			}
		}
	}
}

func (ls *lights) consider(e ecs.Entity, l *Light, place *geom.Affine) {
	s := shining{entity: e, casts: l.casts()}
	s.Light, s.reach = l.placed(place)
	into := &ls.suns
	if s.importance = 1; l.Kind != Directional {
		ls.lampCount++
		if s.importance, s.viewer = ls.prominence(s.reach); s.viewer == nil {
			return
		}
		into = &ls.lamps
	} else if !aimed(place) {
		s.Vector = ls.unaimed
	}
	s.Color = l.radiance()
	brightness := max(s.Color[0], s.Color[1], s.Color[2])
	if brightness > 0 && s.Vector.IsFinite() && s.reach.Center.IsFinite() {
		s.importance *= brightness
		*into = append(*into, s)
	}
}

// prominence returns about how much of a view a sphere fills at most, and that view's camera. It is nil if no
// view has any of it.
func (ls *lights) prominence(s geom.Sphere) (most float32, viewer *drawlist.View) {
	for _, v := range ls.views {
		if s.Radius > 0 && v.Frustum.Touches(s) {
			area := s.Radius * s.Radius
			if share := area / (area + s.Center.Sub(v.Camera.Translation()).LenSq()); share > most {
				most, viewer = share, v.Viewer
			}
		}
	}
	return most, viewer
}

func byImportance(a, b shining) int { return cmp.Compare(b.importance, a.importance) }

// listSuns lists the directional lights, and reports whether the key light casts shadows. That is the brightest
// that does, or else the brightest.
func (ls *lights) listSuns(l *drawlist.List) bool {
	if len(ls.suns) == 0 {
		l.Key = l.Sun
		return l.Key.Color != [3]float32{}
	}
	slices.SortStableFunc(ls.suns, byImportance)
	key := max(slices.IndexFunc(ls.suns, func(s shining) bool { return s.casts }), 0)
	l.Key = ls.suns[key].Light
	for i := range ls.suns {
		if i != key && len(l.Lights) < maxDirectional-1 {
			l.Lights = append(l.Lights, ls.suns[i].Light)
		}
	}
	return ls.suns[key].casts
}

func (ls *lights) listLamps(l *drawlist.List) {
	if len(ls.lamps) > drawlist.MaxLamps {
		slices.SortFunc(ls.lamps, byImportance)
		ls.lamps = ls.lamps[:drawlist.MaxLamps]
	}
	// The whole scene decides, so that a turn of the camera does not call for other shaders.
	if ls.lampCount > min(fewLamps, drawlist.MaxUnclustered-len(l.Lights)) {
		l.Clustered = len(ls.lamps)
	}
	ls.reaches = ls.reaches[:0]
	for i := range ls.lamps {
		l.Lights, ls.reaches = append(l.Lights, ls.lamps[i].Light), append(ls.reaches, ls.lamps[i].reach)
	}
}

func (ls *lights) cluster(l *drawlist.List, v *drawlist.View, first int) *cluster.Grid {
	if l.Clustered == 0 {
		return nil
	}
	for len(ls.grids) <= v.Index() {
		ls.grids = append(ls.grids, new(cluster.Grid))
	}
	g := ls.grids[v.Index()]
	if g.Build(&ls.tick, &v.Camera, &v.Projection, &v.Frustum, ls.reaches, first); len(g.Data) == 0 {
		return nil
	}
	return g
}
