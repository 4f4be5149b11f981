package level

import (
	"reflect"
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/level/internal/scenefile"
	"github.com/carina-engine/carina/registry"
)

// inherited returns the values that e's members would have if the scene at root did not
// override them, as [registry.Member.Get] would. It is empty unless e comes from a prefab below root.
func (p *Plugin) inherited(root, e ecs.Entity) map[*registry.Member]any {
	p.sync()
	var chain []ecs.Entity
	for above := e; above != root && p.w.Alive(above); above = p.w.Parent(above) {
		chain = append(chain, above)
	}
	var o *object
	for _, next := range slices.Backward(chain) {
		if o != nil {
			o, _ = p.expand(o, p.w.Parent(next)) // what cannot be read gives nothing to inherit
		}
		if o != nil {
			o = p.counterpart(o, next)
		}
		if o == nil && p.Source(next) != "" {
			if t, err := p.templateOf(*p.links.Read(next)); err == nil {
				o = t.instance
			}
		}
	}
	if o == nil {
		return nil
	}
	pl, err := p.baselineOf(o)
	if err != nil {
		return nil
	}
	values, finder := map[*registry.Member]any{}, &builder{Plugin: p}
	for k, value := range pl.baseline {
		if m := p.settable(k); m != nil {
			typed := reflect.New(m.Type)
			if registryx.ConvertInto(typed.Interface(), thaw(value, func(ref scenefile.Ref) any { return registry.Export(finder.find(e, string(ref))) })) == nil {
				values[m] = registry.Export(typed.Elem().Interface())
			}
		}
	}
	return values
}
