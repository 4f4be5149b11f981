package snapshot

import (
	"encoding/binary"
	"reflect"
	"slices"
	"strings"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/naming"
)

// form is the kind of a shape. The numbers are part of the portable format.
type form uint8

const (
	boolForm form = iota
	intForm
	uintForm
	floatForm
	entityForm
	textForm
	bytesForm // what a type's own codec wrote
	listForm
	arrayForm
	recordForm
	formCount
)

// shape describes a type as the portable format knows it: one of today's, or one
// that a file describes.
type shape struct {
	form    form
	count   int      // the bytes of a number, or the elements of an array
	names   []string // of an enumeration's values
	elem    *shape
	members []member
	fixed   int // the bytes of every value, or -1 if they vary

	// The rest is known only of today's types.
	typ   reflect.Type
	codec *codec
	// packed says that values are the same in memory as in a file, and
	// unchecked that any bytes are a value.
	packed, unchecked bool
}

type member struct {
	name   string
	shape  *shape
	former []string
	offset uintptr
}

func sizeOf[T any]() int { return int(reflect.TypeFor[T]().Size()) }

var (
	littleEndian = binary.NativeEndian.Uint16([]byte{1, 0}) == 1
	entityType   = reflect.TypeFor[ecs.Entity]()
)

// shapeOf describes a type that has a codec.
func (s *Store) shapeOf(c *codec) *shape {
	if known := s.shapes[c.typ]; known != nil {
		return known
	}
	sh := &shape{typ: c.typ, codec: c, count: int(c.size), fixed: -1}
	s.shapes[c.typ] = sh
	zero := reflect.Zero(c.typ)
	switch kind := c.typ.Kind(); {
	case c.kind == custom:
		sh.form = bytesForm
	case c.typ == entityType:
		sh.form = entityForm
	case kind == reflect.Bool:
		sh.form = boolForm
	case zero.CanInt():
		sh.form = intForm
	case zero.CanUint():
		sh.form = uintForm
	case zero.CanFloat():
		sh.form = floatForm
	case zero.CanComplex():
		part := reflect.TypeFor[float64]()
		if kind == reflect.Complex64 {
			part = reflect.TypeFor[float32]()
		}
		sh.form, sh.count, sh.elem = arrayForm, 2, s.shapeOf(&codec{typ: part, size: part.Size()})
	case kind == reflect.String:
		sh.form = textForm
	case kind == reflect.Slice:
		sh.form, sh.elem = listForm, s.shapeOf(c.elem)
	case kind == reflect.Array:
		sh.form, sh.count, sh.elem = arrayForm, c.typ.Len(), s.shapeOf(c.elem)
	default:
		sh.form, sh.members = recordForm, s.membersOf(c)
	}
	if e, ok := zero.Interface().(interface{ Names() []string }); ok && sh.isInteger() {
		sh.names = e.Names()
	}
	sh.measure()
	sh.packed = littleEndian && c.kind == flat && sh.fixed == int(c.size)
	sh.unchecked = sh.form != boolForm && sh.form != entityForm && (sh.form != arrayForm || sh.elem.unchecked) &&
		!slices.ContainsFunc(sh.members, func(m member) bool { return !m.shape.unchecked })
	return sh
}

func (sh *shape) isInteger() bool { return sh.form == intForm || sh.form == uintForm }

// membersOf names a struct's fields as scripts know them, with those of embedded
// structs among its own.
func (s *Store) membersOf(c *codec) (members []member) {
	var ranks []int
	for _, f := range c.fields {
		tag, _, _ := strings.Cut(f.info.Tag.Get("carina"), ",")
		if f.info.Anonymous && tag == "" && f.info.Type.Kind() == reflect.Struct && f.codec.kind != custom && f.info.Type != entityType {
			for _, inner := range s.membersOf(f.codec) {
				inner.offset += f.offset
				members, ranks = append(members, inner), append(ranks, 2)
			}
			continue
		}
		m, rank := member{name: naming.LowerFirstWord(f.info.Name), shape: s.shapeOf(f.codec), offset: f.offset}, 1
		for _, name := range strings.Fields(strings.ReplaceAll(f.info.Tag.Get("was"), ",", " ")) {
			m.former = append(m.former, name, naming.LowerFirstWord(name))
		}
		if tag != "" && tag != "-" {
			m.name, m.former = tag, append(m.former, m.name)
		}
		if f.info.IsExported() {
			rank = 0
		}
		members, ranks = append(members, m), append(ranks, rank)
	}
	// Of namesakes, an exported field keeps the name, and then an outer one.
	taken := map[string]bool{}
	for rank := range 3 {
		for i := range members {
			if m := &members[i]; ranks[i] == rank {
				for taken[m.name] {
					m.name = "_" + m.name
				}
				taken[m.name] = true
			}
		}
	}
	return members
}

// measure works out fixed from the parts. A part that is still being described
// holds a list, and says so already.
func (sh *shape) measure() {
	size := int64(-1)
	switch sh.form {
	case boolForm:
		size = 1
	case entityForm:
		size = 8
	case intForm, uintForm, floatForm:
		size = int64(sh.count)
	case arrayForm:
		if sh.elem.fixed >= 0 {
			size = int64(sh.count) * int64(sh.elem.fixed)
		}
	case recordForm:
		if !slices.ContainsFunc(sh.members, func(m member) bool { return m.shape.fixed < 0 }) {
			size = 0
			for _, m := range sh.members {
				size += int64(m.shape.fixed)
			}
		}
	default:
	}
	if size > maxDecoded {
		refuse("one value would pass the limit of 1 GiB")
	}
	sh.fixed = int(size)
}

func (sh *shape) String() string {
	if len(sh.names) > 0 {
		return "an enumeration"
	}
	return [...]string{
		"a boolean", "a number", "a number", "a number", "an entity", "a string", "a codec's bytes", "a list", "an array", "a struct",
	}[sh.form]
}

// shapeTable numbers shapes so that each comes after its parts, except that a
// list may come before its elements' shape.
type shapeTable struct {
	list   []*shape
	number map[*shape]int
}

func (t *shapeTable) add(sh *shape) int {
	if n, ok := t.number[sh]; ok {
		return n
	}
	if sh.form == arrayForm {
		t.add(sh.elem)
	}
	for _, m := range sh.members {
		t.add(m.shape)
	}
	t.number[sh], t.list = len(t.list), append(t.list, sh)
	return t.number[sh]
}

func (t *shapeTable) appendTo(b []byte) []byte {
	var all []byte
	for i := 0; i < len(t.list); i++ { // lists lengthen it
		sh := t.list[i]
		switch all = append(all, byte(sh.form)); sh.form {
		case intForm, uintForm:
			all = appendTexts(appendCount(all, sh.count), sh.names)
		case floatForm:
			all = appendCount(all, sh.count)
		case listForm:
			all = appendCount(all, t.add(sh.elem))
		case arrayForm:
			all = appendCount(appendCount(all, t.add(sh.elem)), sh.count)
		case recordForm:
			all = appendCount(all, len(sh.members))
			for _, m := range sh.members {
				all = appendCount(appendText(all, m.name), t.add(m.shape))
			}
		default:
		}
	}
	return append(appendCount(b, len(t.list)), all...)
}

func readShapes(in *input) []shape {
	shapes := listOf[shape](in, 1)
	for i := range shapes {
		sh := &shapes[i]
		switch sh.form = form(in.below(int(formCount))); sh.form {
		case intForm, uintForm, floatForm:
			if sh.count = in.below(9); sh.count != 4 && sh.count != 8 && (sh.form == floatForm || sh.count != 1 && sh.count != 2) {
				damaged("a number has %d bytes", sh.count)
			}
			if sh.form != floatForm {
				sh.names = in.texts()
			}
		case listForm:
			sh.elem = &shapes[in.below(len(shapes))]
		case arrayForm:
			sh.elem, sh.count = &shapes[in.below(i)], in.below(maxDecoded)
		case recordForm:
			sh.members = listOf[member](in, 2)
			for j := range sh.members {
				sh.members[j] = member{name: in.text(), shape: &shapes[in.below(i)]}
			}
		default:
		}
		sh.measure()
	}
	return shapes
}
