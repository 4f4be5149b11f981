package scene

import (
	"fmt"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/simd"
)

// damageReporter returns a function that names the entities whose Transform is
// not finite, each once. One mistake can reach a whole crowd, so it names few.
func (p *Plugin) damageReporter(fail func(error)) func() {
	const mostNamed = 3
	all, named := ecs.NewQuery(p.world, ecs.With[Transform]()), map[ecs.Entity]bool{}
	return func() {
		for c := range all.Chunks() {
			for i, t := range p.Transforms.ReadColumn(c) {
				if len(named) == mostNamed {
					return
				} else if simd.IsFinite((*geom.TRS)(&t)) || named[c.Entities()[i]] {
					continue
				}
				e := c.Entities()[i]
				named[e] = true
				name, value := "scale", any(t.Scale)
				if !t.Position.IsFinite() {
					name, value = "position", t.Position
				} else if t.Scale.IsFinite() {
					name, value = "rotation", t.Rotation
				}
				fail(fmt.Errorf("%s.%s is %v, which is not finite; did a system divide by zero?", p.registry.Describe(e), name, value))
			}
		}
	}
}
