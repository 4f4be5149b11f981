// Package drive reads and writes the numbers of a registered member, or one lane
// of it, for tweens and keys.
package drive

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strings"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scene"
)

// Numbers holds a number, or the lanes of a vector, rotation or colour.
type Numbers = [4]float64

// Kind says how values are mixed.
type Kind uint8

// The kinds of target.
const (
	Real     Kind = iota // a number, a vector or a lane
	Whole                // an integer
	Rotation             // a quaternion
	Color
	Other // it has no numbers
)

// Target is a member, or one lane of it.
type Target struct {
	Member *registry.Member
	Kind   Kind
	Count  int // of the numbers that it takes

	lane        int // -1 for all
	least, most float64
	transforms  *ecs.Map[scene.Transform] // set for euler, which is too common to leave to reflection
}

// Find returns the member that a name such as "position", "position.y" or
// "Light.color.r" means on e, and what follows the member's name.
func Find(r *registry.Registry, e ecs.Entity, name string) (m *registry.Member, part string, err error) {
	name, part, dotted := strings.Cut(name, ".")
	if t, unknown := r.Type(name); dotted && unknown == nil {
		if !slices.Contains(r.TypesOf(e), t) {
			return nil, "", fmt.Errorf("%s has no component %s", r.Describe(e), name)
		}
		name, part, _ = strings.Cut(part, ".")
		m, err = t.Member(name)
	} else {
		m, err = r.Member(e, name)
	}
	return m, part, err
}

// New returns a member as a target, or with a lane's name, that lane.
func New(w *ecs.World, m *registry.Member, lane string) (Target, error) {
	lanes := registryx.Lanes(m)
	t := Target{Member: m, Count: max(len(lanes), 1), lane: slices.Index(lanes, lane), least: m.Min, most: m.Max}
	switch {
	case m.Kind == registry.Method:
		t.Kind = Other
	case len(lanes) == 4 && lanes[0] == "r":
		t.Kind, t.least = Color, max(t.least, 0)
	case len(lanes) == 4:
		t.Kind = Rotation
	case lanes != nil || m.Type.Kind() == reflect.Float32 || m.Type.Kind() == reflect.Float64:
	case m.Type.Kind() >= reflect.Int && m.Type.Kind() <= reflect.Uint64 && m.Choices() == nil:
		t.Kind = Whole
	default:
		t.Kind = Other
	}
	if m.Name == "euler" && m.Owner.Name == "Transform" {
		t.transforms = new(ecs.NewMap[scene.Transform](w))
	}
	switch {
	case lane == "":
	case t.Kind == Rotation:
		return t, errors.New("one lane of a rotation cannot move alone; use a lane of euler")
	case lanes == nil:
		return t, fmt.Errorf("%s has no lanes, so there is no %s.%s", m.Name, m.Name, lane)
	case t.lane < 0:
		return t, fmt.Errorf("%s has no lane %q, but %s", m.Name, lane, strings.Join(lanes, ", "))
	default:
		t.Kind, t.Count = Real, 1
	}
	return t, nil
}

// Convert returns the numbers of a value, or why e would not take it.
func (t *Target) Convert(e ecs.Entity, value any) (Numbers, error) {
	if t.lane < 0 {
		return registryx.NumbersOf(t.Member, e, value)
	}
	now, err := t.all(e)
	if err != nil {
		return Numbers{}, err
	}
	lanes := []any{now[0], now[1], now[2], now[3]}[:len(registryx.Lanes(t.Member))]
	lanes[t.lane] = value
	now, err = registryx.NumbersOf(t.Member, e, lanes)
	return Numbers{now[t.lane]}, err
}

// Read returns the target's value.
func (t *Target) Read(e ecs.Entity) (Numbers, error) {
	now, err := t.all(e)
	if t.lane >= 0 {
		now = Numbers{now[t.lane]}
	}
	return now, err
}

func (t *Target) all(e ecs.Entity) (Numbers, error) {
	if t.transforms == nil || !t.transforms.Has(e) {
		return registryx.Numbers(t.Member, e)
	}
	a := t.transforms.Read(e).Rotation.Euler()
	x, y, z := float64(a.X), float64(a.Y), float64(a.Z)
	// A pitch past a quarter turn reads back with half turns of yaw and roll, which
	// must not stay when one lane is set.
	if (t.lane == 0 || t.lane == 1) && math.Abs(z) > math.Pi/2 {
		x, y, z = math.Copysign(math.Pi, x)-x, y-math.Copysign(math.Pi, y), z-math.Copysign(math.Pi, z)
	}
	return Numbers{x, y, z}, nil
}

// Write sets the target's value, with the member's checks.
func (t *Target) Write(e ecs.Entity, v Numbers) error {
	if t.lane >= 0 {
		now, err := t.all(e)
		if err != nil {
			return err
		}
		now[t.lane] = v[0]
		v = now
	}
	if t.transforms != nil {
		q := geom.Euler(float32(v[0]), float32(v[1]), float32(v[2]))
		if transform := t.transforms.Get(e); transform != nil && q.IsFinite() {
			transform.Rotation = q
			return nil
		}
	}
	return registryx.SetNumbers(t.Member, e, v)
}

// Fit holds a value that lies between two others, or overshoots them, to what the
// member takes.
func (t *Target) Fit(v *Numbers) {
	for i := range v[:t.Count] {
		if v[i] < t.least {
			v[i] = t.least
		} else if v[i] > t.most {
			v[i] = t.most
		}
	}
	if t.Kind == Whole {
		v[0] = math.Round(v[0])
	}
}

// Mix returns from at x = 0 and to at x = 1. Rotations turn the short way round.
func (k Kind) Mix(from, to *Numbers, x float64) (v Numbers) {
	if k == Rotation {
		q := quat(from).Slerp(quat(to), float32(x))
		return Numbers{float64(q.X), float64(q.Y), float64(q.Z), float64(q.W)}
	}
	for i := range v {
		v[i] = from[i] + float64((to[i]-from[i])*x)
	}
	return v
}

func quat(v *Numbers) geom.Quat {
	return geom.Quat{X: float32(v[0]), Y: float32(v[1]), Z: float32(v[2]), W: float32(v[3])}
}
