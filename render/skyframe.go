package render

import (
	"fmt"
	"reflect"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/sky"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

// surroundings gives each frame its sky, fog and reflections.
type surroundings struct {
	app     *app.App
	builder *drawlist.Builder
	skies   *ecs.Query1[Sky]
	fogs    *ecs.Query1[Fog]
	lights  *ecs.Query2[Light, scene.Drawn]

	cleared, ambient bool // the game has set these colours
	dome             dome
	probes           probes
	planes           planes

	// The panorama that was asked for last.
	file       asset.ID
	generation uint64
	panorama   *drawlist.Panorama
}

func (s *surroundings) open(a *app.App, b *drawlist.Builder) {
	w := a.World
	s.app, s.builder = a, b
	ecs.OnAdd(w, func(_ ecs.Entity, v *Sky, _ *ecs.Commands) { *v = v.withDefaults() })
	ecs.OnAdd(w, func(_ ecs.Entity, v *Fog, _ *ecs.Commands) { *v = v.withDefaults() })
	s.skies = ecs.NewQuery1[Sky](w, ecs.ReadOnly[Sky](), ecs.IncludeLocal())
	s.fogs = ecs.NewQuery1[Fog](w, ecs.ReadOnly[Fog](), ecs.IncludeLocal())
	s.lights = ecs.NewQuery2[Light, scene.Drawn](w, ecs.ReadOnly[Light](), ecs.ReadOnly[scene.Drawn](), ecs.IncludeLocal())
	s.probes.open(a)
	s.planes.open(a)

	a.Assets.AddKind(func(id asset.ID) error {
		_, err := s.load(id)
		return err
	}, ".hdr")
	asset.OnRelease(a.Assets, func(p *drawlist.Panorama) {
		b.ReleaseTexture(&p.Full)
		b.ReleaseTexture(&p.Small)
	})
}

func (s *surroundings) register(r *registry.Registry) {
	registry.Component[Sky](r).Doc("The background, which also lights the scene: a procedural sky at some time of day, or a panorama.").
		Default(Sky{}.withDefaults()).Check(func(v *Sky) error {
		if err := v.check(); err != nil {
			return err
		}
		_, err := s.load(v.Panorama)
		return err
	}).Class("Node")
	registry.Component[Fog](r).Doc("Fog that grows with distance, and may thin out with height.").
		Default(Fog{}.withDefaults()).Check(func(v *Fog) error { return v.check() }).Class("Node")
	registry.Component[ReflectionProbe](r).Doc("A box, such as a room, in which shiny surfaces reflect what is seen from its centre.").
		Default(ReflectionProbe{}.withDefaults()).Check(func(v *ReflectionProbe) error { return v.check() }).
		Method("refresh()", "Takes the probe's picture again, over the next frames.", s.probes.refresh).Class("Node")
	registry.Component[Mirror](r).Doc("A flat rectangle that reflects the scene: a looking glass, or a polished floor.").
		Default(Mirror{}.withDefaults()).Check(func(v *Mirror) error { return v.check() }).Class("Node")
	registry.Component[Water](r).Doc("A level rectangle of water, which has waves, reflects the scene and shows what is beneath.").
		Default(Water{}.withDefaults()).Check(func(v *Water) error { return v.check() }).Class("Node")
}

// load returns nil for the empty id.
func (s *surroundings) load(id asset.ID) (*drawlist.Panorama, error) {
	if id == "" {
		return nil, nil
	}
	assets := s.app.Assets
	return asset.Load(assets, id, func(data []byte) (*drawlist.Panorama, error) { return sky.Decode(assets.Describe(id), data) })
}

// sound reports a component's fault, and says whether it has none.
func sound[T any](a *app.App, e ecs.Entity, fault error) bool {
	if fault != nil {
		a.Fail(fmt.Errorf("%s: %s: %w", a.Registry.Describe(e), reflect.TypeFor[T]().Name(), fault))
	}
	return fault == nil
}

// settle adds to a frame that has its cameras and lights. Headless it only reports faults.
func (s *surroundings) settle(l *drawlist.List, t systems.Tick) {
	l.Dome, l.Fog, l.Ambient = nil, drawlist.Fog{}, s.ambient
	chosen, owner := Sky{}.withDefaults(), ecs.Entity{}
	for e, v := range s.skies.Each() {
		if sound[Sky](s.app, e, v.check()) {
			chosen, owner = *v, e
		}
	}
	if now := s.app.Assets.Generation(); chosen.Panorama != s.file || now != s.generation {
		panorama, err := s.load(chosen.Panorama)
		s.file, s.generation, s.panorama = chosen.Panorama, now, panorama
		sound[Sky](s.app, owner, err)
	}
	active := s.builder.Active()
	if active {
		s.findSun(l)
		if !owner.IsZero() || !s.cleared {
			s.dome.settle(l, &chosen, s.panorama, t.Time)
		}
		if l.HasSun && l.Sun.Vector == (geom.Vec3{}) {
			l.Sun.Vector = l.Unaimed
		}
	}
	for e, f := range s.fogs.Each() {
		if sound[Fog](s.app, e, f.check()) {
			f.settle(l)
		}
	}
	s.planes.gather(t.Time)
	s.probes.gather(l)
	if active {
		s.planes.addViews(s.builder)
		s.probes.addViews(s.builder, l)
		s.planes.draw(s.builder)
	}
}

// findSun sets the frame's sun as if there were no sky. One that has not been aimed is left without a direction.
func (s *surroundings) findSun(l *drawlist.List) {
	l.Sun, l.HasSun, l.Unaimed = drawlist.Light{}, false, geom.V3(0.3, 0.8, 0.52).Normalize()
	if s.lights.Count() == 0 {
		l.Sun.Vector, l.Sun.Color = l.Unaimed, [3]float32{0.9, 0.86, 0.78}
	}
	brightest := float32(0)
	for c := range s.lights.Chunks() {
		all, places := s.lights.Columns(c)
		for i := range all {
			if all[i].Kind != Directional || all[i].check() != nil {
				continue
			}
			l.HasSun = true
			_, _, z := places[i].Axes()
			if color := radiance(all[i].Color, all[i].Intensity); max(color[0], color[1], color[2]) > brightest && z.IsFinite() {
				brightest, l.Sun.Vector, l.Sun.Color = max(color[0], color[1], color[2]), z.Normalize(), color
				if !aimed(&places[i].Affine) {
					l.Sun.Vector = geom.Vec3{}
				}
			}
		}
	}
}

// placed makes a query for a component that needs a place, and gives new ones their defaults.
func placed[T any](w *ecs.World, withDefaults func(T) T) *ecs.Query2[T, scene.Drawn] {
	w.Require(ecs.IDOf[T](w), ecs.IDOf[scene.Transform](w))
	ecs.OnAdd(w, func(_ ecs.Entity, v *T, _ *ecs.Commands) { *v = withDefaults(*v) })
	return ecs.NewQuery2[T, scene.Drawn](w, ecs.ReadOnly[T](), ecs.ReadOnly[scene.Drawn](), ecs.IncludeLocal())
}
