package render

import (
	"cmp"
	"fmt"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/systems"
)

// Visibility says which views show its entity's shape, model or particles.
// Children do not inherit it. When one is added, zero Layers become 1, the
// layer of everything that has no Visibility.
type Visibility struct {
	Layers     uint32  `doc:"A bit for each of 32 layers. A camera shows the entity if they have one in common."`
	Near       float32 `doc:"Hides the entity while the camera is nearer to its origin than this, in metres." min:"0"`
	Far        float32 `doc:"Hides the entity from this distance on; 0 is no limit." min:"0"`
	NoShadow   bool    `doc:"Cast no shadow."`
	ShadowOnly bool    `doc:"Show nothing but the shadow."`
}

var _ = drawlist.Visibility(Visibility{}) // columns of one are read as the other

func (v *Visibility) check() error {
	switch {
	case !isAmount(v.Near):
		return fmt.Errorf("near is %v, but must be finite and not negative", v.Near)
	case !isAmount(v.Far):
		return fmt.Errorf("far is %v, but must be finite and not negative", v.Far)
	case v.Far != 0 && v.Far < v.Near:
		return fmt.Errorf("far is %v, but must be 0 or at least near, which is %v", v.Far, v.Near)
	}
	return nil
}

func (p *Plugin) openVisibility() {
	a := p.app
	ecs.OnAdd(a.World, func(_ ecs.Entity, v *Visibility, _ *ecs.Commands) {
		v.Layers = cmp.Or(v.Layers, drawlist.DefaultLayers)
	})
	registry.Component[Visibility](a.Registry).Doc("Which cameras show a shape, a model or particles, from how far, and whether it casts a shadow.").
		Default(Visibility{Layers: drawlist.DefaultLayers}).Check(func(v *Visibility) error { return v.check() })
	w := &visibilityWatch{Plugin: p, changed: ecs.NewQuery1[Visibility](a.World, ecs.Watch[Visibility](), ecs.ReadOnly[Visibility](), ecs.IncludeLocal())}
	a.Systems.Add(systems.FrameInterpolate, "render.visibility", w.report)
}

// visibilityWatch reports the bad values that Go code has set.
type visibilityWatch struct {
	*Plugin
	changed *ecs.Query1[Visibility]
	seen    ecs.Version
}

func (w *visibilityWatch) report(systems.Tick) {
	for c := range w.changed.Changed(&w.seen) {
		all := w.changed.Columns(c)
		for i := range all {
			if err := all[i].check(); err != nil {
				w.app.Fail(fmt.Errorf("%s: Visibility: %w", w.app.Registry.Describe(c.Entities()[i]), err))
			}
		}
	}
}

// Detail returns what [Plugin.SetDetail] has set; it is 1 at first.
func (p *Plugin) Detail() float32 { return cmp.Or(p.builder.Detail, 1) }

// SetDetail multiplies every distance at which a level of detail changes, and
// those of [Visibility]. Below 1 is faster, and above 1 finer.
func (p *Plugin) SetDetail(detail float32) error {
	const least, most = 0.001, 1000
	if !(detail >= least && detail <= most) {
		return fmt.Errorf("detail is %v, but must be from %v to %v", detail, least, most)
	}
	p.builder.Detail = detail
	return nil
}

func (p *Plugin) registerDetail(b registry.Builder[service]) {
	b.Property("detail", "Multiplies every distance at which a level of detail changes, and those of Visibility; below 1 is faster.",
		func(ecs.Entity) float32 { return p.Detail() }, func(_ ecs.Entity, v float32) error { return p.SetDetail(v) })
	b.Property("shadowCalls", "How many draw calls the last frame made for shadows, which drawCalls leaves out.",
		func(ecs.Entity) int { return p.stats.ShadowCalls }, nil)
	b.Property("instanceBytes", "How many bytes of instances the last frame sent to the GPU; 0 if nothing in the scene changed.",
		func(ecs.Entity) int { return p.stats.InstanceBytes }, nil)
}
