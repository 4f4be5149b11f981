package snapshot

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"unsafe"

	"github.com/carina-engine/carina/ecs"
)

// maxLevels bounds the decoders' recursion, above what Take allows.
const maxLevels = 8 * maxNesting

// conversion says how values of a file's shape become those of today's.
type conversion struct {
	from, to *shape
	elem     *conversion
	members  []memberConversion // one for each of from's
	same     bool               // the bytes can be copied
}

type memberConversion struct {
	*conversion // nil for a field that is gone
	into        *member
}

// converter reads the values of one component or resource.
type converter struct {
	input
	conversions map[[2]*shape]*conversion
	// lenient leaves a value that does not fit at its default, for a migration
	// to fill in.
	lenient bool
	path    []string // the fields that lead to the value being read
}

// plan matches fields by name. renamed holds new names by old ones.
func (c *converter) plan(from, to *shape, renamed map[string]string, level int) *conversion {
	key := [2]*shape{from, to}
	if known := c.conversions[key]; known != nil {
		return known
	}
	c.descend(level)
	c.spend(1+len(from.members), 128)
	v := &conversion{from: from, to: to}
	c.conversions[key] = v
	v.same = to.packed && to.unchecked && from.form == to.form && from.fixed == to.fixed && slices.Equal(from.names, to.names)
	switch {
	case from.elem != nil && to.elem != nil:
		v.elem = c.plan(from.elem, to.elem, nil, level+1)
		v.same = v.same && v.elem.same
	case from.form == recordForm && to.form == recordForm:
		v.members = make([]memberConversion, len(from.members))
		v.same = v.same && len(from.members) == len(to.members)
		for i := range to.members {
			m := &to.members[i]
			j := from.source(m, to, renamed)
			if v.same = v.same && i == j; j >= 0 {
				v.members[j] = memberConversion{c.plan(from.members[j].shape, m.shape, nil, level+1), m}
				v.same = v.same && v.members[j].same
			}
		}
	}
	return v
}

// source returns the index of the field that m of today's shape was, or -1. A
// former name counts only while no field has it.
func (sh *shape) source(m *member, today *shape, renamed map[string]string) int {
	if i := sh.index(m.name); i >= 0 {
		return i
	}
	return slices.IndexFunc(sh.members, func(old member) bool {
		now := follow(renamed, old.name)
		return (now == m.name || slices.Contains(m.former, now)) && today.index(old.name) < 0
	})
}

func (sh *shape) index(name string) int {
	return slices.IndexFunc(sh.members, func(m member) bool { return m.name == name })
}

func (in *input) descend(level int) {
	if level > maxLevels {
		damaged("values are nested more than %d deep", maxLevels)
	}
	in.spend(1, 1)
}

// misfit deals with a value that today's type cannot hold.
func (c *converter) misfit(format string, args ...any) {
	if !c.lenient {
		refuse("%s; raise the game's version and migrate it", fmt.Sprintf(format, args...))
	}
}

// read converts n values into the memory at p, which holds their defaults.
func (c *converter) read(v *conversion, p unsafe.Pointer, n, level int) {
	if v.same {
		c.spend(n, 1)
		copy(memoryAt(p, n*v.to.fixed), c.bytes(n*v.to.fixed))
		return
	}
	for i := range uintptr(n) {
		c.descend(level)
		c.readOne(v, unsafe.Add(p, i*v.to.codec.size), level+1)
	}
}

func (c *converter) readOne(v *conversion, p unsafe.Pointer, level int) {
	switch from, to := v.from, v.to; {
	case v.members != nil:
		for i, m := range v.members {
			if m.conversion == nil {
				c.skip(from.members[i].shape, 1, level)
				continue
			}
			c.path = append(c.path, m.into.name)
			c.read(m.conversion, unsafe.Add(p, m.into.offset), 1, level)
			c.path = c.path[:len(c.path)-1]
		}
	case v.elem != nil:
		c.readElements(v, p, level)
	case from.form == entityForm && to.form == entityForm:
		*(*ecs.Entity)(p) = c.entity()
	case from.form == bytesForm && to.form == bytesForm:
		value := to.codec.at(p)
		value.Elem().SetZero()
		own, _ := reflect.TypeAssert[binaryCodec](value)
		must(own.UnmarshalBinary(slices.Clone(c.block())))
	case from.form == textForm && to.form == textForm:
		*(*string)(p) = c.text()
	case from.form == textForm && len(to.names) > 0:
		c.storeName(to, p, c.text())
	case from.form <= floatForm && (to.form <= floatForm || to.form == textForm && len(from.names) > 0):
		c.readNumber(from, to, p)
	default:
		c.misfit("it was %v, and is now %v", from, to)
		c.skip(from, 1, level)
	}
}

func (c *converter) readElements(v *conversion, p unsafe.Pointer, level int) {
	n := c.length(v.from)
	if v.to.form == arrayForm {
		// An array that has shrunk loses its end, as a struct loses a field.
		if n > v.to.count && v.from.form == listForm {
			c.misfit("its %d elements do not fit in an array of %d", n, v.to.count)
		}
		c.read(v.elem, p, min(n, v.to.count), level)
		c.skip(v.from.elem, max(n-v.to.count, 0), level)
		return
	}
	list := v.to.codec.at(p).Elem()
	if list.SetZero(); n > 0 {
		c.spend(n, int(v.to.elem.codec.size))
		list.Set(reflect.MakeSlice(v.to.typ, n, n))
		c.read(v.elem, list.UnsafePointer(), n, level)
	}
}

// length returns the number of elements in the list or array that comes next.
func (in *input) length(sh *shape) int {
	n := sh.count
	if sh.form == listForm {
		n = in.below(maxDecoded)
	}
	if sh.elem.fixed != 0 && n > len(in.data)/max(sh.elem.fixed, 1) {
		damaged("it ends too soon")
	}
	return n
}

// entity lets no handle through that a free slot would take for its own.
func (in *input) entity() ecs.Entity {
	id, generation := in.pair()
	const neverSpawned = 1 << 30 // what a handle from Commands is kept as
	if generation%2 == 0 && (generation != 0 || id != 0 && id&neverSpawned == 0) {
		damaged("an entity's handle is malformed")
	}
	if generation == 0 {
		return *(*ecs.Entity)(unsafe.Pointer(&[2]uint32{id, 0}))
	}
	return ecs.EntityFromBits(uint64(generation)<<32 | uint64(id))
}

// number holds an integer of either sign exactly.
type number struct {
	float    float64
	bits     uint64
	negative bool
}

func (in *input) number(sh *shape) number {
	bits := in.unsigned(sh.fixed)
	switch shift := 64 - 8*sh.fixed; {
	case sh.form == intForm:
		x := int64(bits) << shift >> shift
		return number{float64(x), uint64(x), x < 0}
	case sh.form == boolForm && bits > 1:
		damaged("a boolean is %d", bits)
	case sh.form == floatForm && sh.fixed == 4:
		return number{float: float64(math.Float32frombits(uint32(bits))), bits: bits}
	case sh.form == floatForm:
		return number{float: math.Float64frombits(bits), bits: bits}
	}
	return number{float: float64(bits), bits: bits}
}

func (sh *shape) nameOf(x number) (string, bool) {
	if x.bits < uint64(len(sh.names)) {
		return sh.names[x.bits], true
	}
	return "", false
}

func (c *converter) readNumber(from, to *shape, p unsafe.Pointer) {
	x := c.number(from)
	name, named := from.nameOf(x)
	switch dst := to.codec.at(p).Elem(); {
	case to.form == textForm && named:
		dst.SetString(name)
	case to.form == textForm:
		c.misfit("%v has no name", x.float)
	case named && len(to.names) > 0 && (x.bits >= uint64(len(to.names)) || to.names[x.bits] != name):
		c.storeName(to, p, name)
	case to.form == boolForm:
		dst.SetBool(x.float != 0)
	case to.form == floatForm && from.form == floatForm && from.fixed == 4 && to.fixed == 4:
		*(*uint32)(p) = uint32(x.bits) // a NaN keeps its bits, and the hash with them
	case to.form == floatForm && !dst.OverflowFloat(x.float):
		dst.SetFloat(x.float)
	case to.form == floatForm || !storeInteger(dst, x, from.form == floatForm):
		c.misfit("%v does not fit in a %v", x.float, to.typ)
	}
}

func storeInteger(dst reflect.Value, x number, round bool) bool {
	if round {
		switch whole := math.Round(x.float); {
		case whole >= 0 && whole < 1<<64:
			x.bits = uint64(whole)
		case whole < 0 && whole >= -1<<63:
			x.bits, x.negative = uint64(int64(whole)), true
		default:
			return false
		}
	}
	switch {
	case dst.CanInt() && x.negative == (int64(x.bits) < 0) && !dst.OverflowInt(int64(x.bits)):
		dst.SetInt(int64(x.bits))
	case dst.CanUint() && !x.negative && !dst.OverflowUint(x.bits):
		dst.SetUint(x.bits)
	default:
		return false
	}
	return true
}

func (c *converter) storeName(to *shape, p unsafe.Pointer, name string) {
	if i := slices.Index(to.names, name); i < 0 || !storeInteger(to.codec.at(p).Elem(), number{bits: uint64(i)}, false) {
		c.misfit("%.64q is no longer one of %q", name, to.names)
	}
}
