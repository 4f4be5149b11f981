package scene

import (
	"encoding/binary"
	"fmt"
	"unsafe"

	"github.com/carina-engine/carina/ecs"
)

// Adding 1 to the exponent of a float32 carries into the sign bit only for NaN
// and the infinities. These are the bits of two numbers side by side.
const (
	exponents = 0x7F800000_7F800000
	ones      = 0x00800000_00800000
	carried   = 0x80000000_80000000
)

// carries has a bit of carried set unless all of t is finite.
func (t *Transform) carries() uint64 {
	b, order := (*[unsafe.Sizeof(Transform{})]byte)(unsafe.Pointer(t)), binary.NativeEndian
	return (order.Uint64(b[0:])&exponents + ones) | (order.Uint64(b[8:])&exponents + ones) | (order.Uint64(b[16:])&exponents + ones) |
		(order.Uint64(b[24:])&exponents + ones) | (order.Uint64(b[32:])&exponents + ones)
}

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
				} else if t.carries()&carried == 0 || named[c.Entities()[i]] {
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
