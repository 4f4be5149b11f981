package registry

import (
	"cmp"
	"container/heap"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
)

// mail holds the signals that wait for their time. The simulation's is a
// resource; local objects have their own.
type mail struct {
	Now     float64 // seconds of game time that have passed while any waited
	Posted  uint64
	Letters []letter // a heap
}

type letter struct {
	Due    float64
	Number uint64
	Source ecs.Entity
	Signal string
	Args   parcel
}

func (m *mail) Len() int      { return len(m.Letters) }
func (m *mail) Swap(i, j int) { m.Letters[i], m.Letters[j] = m.Letters[j], m.Letters[i] }
func (m *mail) Less(i, j int) bool {
	a, b := &m.Letters[i], &m.Letters[j]
	return cmp.Or(cmp.Compare(a.Due, b.Due), cmp.Compare(a.Number, b.Number)) < 0
}

func (m *mail) Push(x any) {
	l, _ := x.(letter)
	m.Letters = append(m.Letters, l)
}

func (m *mail) Pop() any {
	l := m.Letters[len(m.Letters)-1]
	m.Letters = slices.Delete(m.Letters, len(m.Letters)-1, len(m.Letters))
	return l
}

// Post emits a signal of e in the first later tick by which so many seconds of
// game time have passed, if e is still there. Waiting signals are in snapshots,
// so an argument cannot be a function.
func (r *Registry) Post(e ecs.Entity, seconds float64, signal string, args ...any) error {
	s, err := r.checkEmit(e, signal, args)
	if err != nil {
		return err
	}
	packed, err := pack(args, e.IsLocal(), 0)
	if !(seconds >= 0) || math.IsInf(seconds, 0) {
		err = fmt.Errorf("the delay must be zero or more seconds, not %s", describe(seconds))
	}
	if err != nil {
		return fmt.Errorf("%s.%v: %w", r.Describe(e), s, err)
	}
	m := r.mail
	if e.IsLocal() {
		m = &r.localMail
	}
	m.Posted++
	heap.Push(m, letter{m.Now + seconds, m.Posted, e, s.Name, packed})
	return nil
}

// advance lets game time pass, and emits the posted signals that fall due. An
// App calls it in each tick.
func (r *Registry) advance(seconds float64) (err error) {
	// A sum of ticks can fall a rounding error short of a whole number of them.
	const slack = 1e-9
	for _, m := range [...]*mail{r.mail, &r.localMail} {
		if len(m.Letters) == 0 {
			m.Now, m.Posted = 0, 0
			continue
		}
		m.Now += seconds
		for before := m.Posted; len(m.Letters) > 0 && m.Letters[0].Due <= m.Now+slack && m.Letters[0].Number <= before; {
			if l, _ := heap.Pop(m).(letter); r.world.Alive(l.Source) {
				args, _ := l.Args.unpack().([]any)
				err = errors.Join(err, r.Emit(l.Source, l.Signal, args...))
			}
		}
	}
	return err
}

// parcel is a value in a form that a snapshot can hold.
type parcel struct {
	Kind   parcelKind
	Number float64
	Text   string
	Entity ecs.Entity
	Items  []parcel
}

type parcelKind uint8

const (
	nothingParcel parcelKind = iota
	boolParcel
	numberParcel
	stringParcel
	wordParcel
	entityParcel
	listParcel
	mapParcel // keys and values in turn
	vec2Parcel
	vec3Parcel
	quatParcel
	colorParcel
)

var errLocal = errors.New("a simulated object cannot post a local one")

func pack(value any, local bool, depth int) (p parcel, err error) {
	var items []any
	if depth > maxNesting {
		return p, errNesting
	}
	switch v := value.(type) {
	case nil:
	case bool:
		if p.Kind = boolParcel; v {
			p.Number = 1
		}
	case float64:
		p = parcel{Kind: numberParcel, Number: v}
	case string:
		p = parcel{Kind: stringParcel, Text: v}
	case Word:
		p = parcel{Kind: wordParcel, Text: string(v)}
	case ecs.Entity:
		if p = (parcel{Kind: entityParcel, Entity: v}); v.IsLocal() && !local {
			return p, errLocal
		}
	case []any:
		p.Kind, items = listParcel, v
	case map[string]any:
		p.Kind = mapParcel
		for _, key := range slices.Sorted(maps.Keys(v)) {
			items = append(items, key, v[key])
		}
	case geom.Vec2:
		p.Kind, items = vec2Parcel, []any{v.X, v.Y}
	case geom.Vec3:
		p.Kind, items = vec3Parcel, []any{v.X, v.Y, v.Z}
	case geom.Quat:
		p.Kind, items = quatParcel, []any{v.X, v.Y, v.Z, v.W}
	case geom.Color:
		p.Kind, items = colorParcel, []any{v.R, v.G, v.B, v.A}
	default:
		if _, callable := v.(Callable); callable || !isData(reflect.TypeOf(v)) {
			return p, fmt.Errorf("%s cannot wait in a snapshot", describe(v))
		}
		return pack(export(reflect.ValueOf(v), 0), local, depth+1)
	}
	p.Items = make([]parcel, len(items))
	for i, item := range items {
		if p.Items[i], err = pack(item, local, depth+1); err != nil {
			return p, err
		}
	}
	return p, nil
}

// unpack withstands a parcel from a damaged file.
func (p parcel) unpack() any {
	lane := func(i int) float32 {
		if i >= len(p.Items) {
			return 0
		}
		return float32(p.Items[i].Number)
	}
	switch p.Kind {
	case boolParcel:
		return p.Number != 0
	case numberParcel:
		return p.Number
	case stringParcel:
		return p.Text
	case wordParcel:
		return Word(p.Text)
	case entityParcel:
		return p.Entity
	case listParcel:
		list := make([]any, len(p.Items))
		for i, item := range p.Items {
			list[i] = item.unpack()
		}
		return list
	case mapParcel:
		props := map[string]any{}
		for pair := range slices.Chunk(p.Items[:len(p.Items)&^1], 2) {
			props[pair[0].Text] = pair[1].unpack()
		}
		return props
	case vec2Parcel:
		return geom.V2(lane(0), lane(1))
	case vec3Parcel:
		return geom.V3(lane(0), lane(1), lane(2))
	case quatParcel:
		return geom.Quat{X: lane(0), Y: lane(1), Z: lane(2), W: lane(3)}
	case colorParcel:
		return geom.RGBA(lane(0), lane(1), lane(2), lane(3))
	default:
		return nil
	}
}
