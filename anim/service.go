package anim

import (
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/registry"
)

type server struct{}

func (p *Plugin) registerService(r *registry.Registry) {
	all := ecs.NewQuery1[Animator](p.app.World, ecs.ReadOnly[Animator]())
	registry.ServiceAs(r, "anim", "AnimationServer", server{}).Doc("All of the simulation's animators at once.").
		Property("animators", "How many there are.", func(ecs.Entity) int { return all.Count() }, nil).
		Method("playing(clip?)", "Returns the objects that play a clip, or without a name, any clip.", func(_ ecs.Entity, clip string) (found []ecs.Entity) {
			for e, a := range all.Each() {
				if a.Clip != "" && (clip == "" || clip == a.Clip) {
					found = append(found, e)
				}
			}
			return found
		}).
		Method("stopAll()", "Puts every one at rest.", func(ecs.Entity) {
			for e := range all.Each() {
				p.stopAll(e)
			}
		})
	r.AliasClass("AnimationServer", "nAnimationServer")
}

func (p *Plugin) stopAll(e ecs.Entity) {
	_ = p.Stop(e) // one without a model is at rest
	for _, l := range p.states.Read(e).Layers {
		_ = p.Stop(e, OnLayer(l.Name))
	}
}
