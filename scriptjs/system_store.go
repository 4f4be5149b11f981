package scriptjs

import (
	"reflect"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scriptjs/internal/compile"
)

// storeInSystem stores numbers from the first lane on, as a compiled system
// would: finite or not. It reports false outside a system, and for a store that
// must be checked or refused.
func (rt *runtime) storeInSystem(e ecs.Entity, m *registry.Member, first int, values ...float64) bool {
	if rt.scope != rt.systems.running {
		return false
	}
	offset, direct := registryx.Offset(m)
	if !direct {
		return false
	}
	f := compile.Field{Offset: offset, Kind: m.Type.Kind()}
	if f.Kind == reflect.Struct {
		f.Kind, values = reflect.Float32, values[:min(len(values), int(m.Type.Size()/4))]
	} else if values = values[:1]; !f.IsFloat() {
		return false
	}
	for _, x := range values {
		if x < m.Min || x > m.Max {
			return false
		}
	}
	component := rt.world.Pointer(e, m.Owner.ID)
	for i := 0; i < len(values) && component != nil; i++ {
		lane := f.Lane(first + i)
		lane.StoreFloat(component, values[i])
	}
	return component != nil
}
