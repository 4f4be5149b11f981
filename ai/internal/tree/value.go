package tree

import (
	"cmp"
	"errors"
	"fmt"
	"math"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/registry"
)

// Kind is the type of a value.
type Kind uint8

// The kinds of value.
const (
	Number Kind = iota
	Boolean
	Text
	Entity
	Point
	Trigger
)

var kindNames = []string{"number", "boolean", "text", "entity", "point", "trigger"}

// Names makes saves keep a kind by its name.
func (Kind) Names() []string { return kindNames }

// String returns the kind's name with its article.
func (k Kind) String() string {
	if k == Entity {
		return "an entity"
	}
	return "a " + kindNames[min(k, Trigger)]
}

// Value is what a key of a blackboard holds, or a constant.
type Value struct {
	Number float64
	Text   string
	Entity ecs.Entity
	Point  geom.Vec3
	Kind   Kind
	On     bool // of a boolean, or of a trigger in the think that sees it
	Due    bool // a trigger that the next think will see
}

// Key is an entry of a blackboard.
type Key struct {
	Name string
	Value
}

var errValue = errors.New("expected a finite number, a boolean, a text, a point such as [1, 0, 2], or an entity")

// ValueOf converts what Go or a script gives. Its argument does not escape, so
// that callers box it on their stacks.
func ValueOf(given any) (v Value, err error) {
	switch x := given.(type) {
	case nil:
		v.Kind = Entity
	case ecs.Entity:
		if v.Kind, v.Entity = Entity, x; x.IsLocal() {
			return v, errors.New("a local object is in no save, so it cannot be remembered")
		}
	case bool:
		v.Kind, v.On = Boolean, x
	case string:
		v.Kind, v.Text = Text, x
	case float64:
		v.Number = x
	case float32:
		v.Number = float64(x)
	case int:
		v.Number = float64(x)
	case geom.Vec3:
		v.Kind, v.Point = Point, x
	case []any:
		v.Kind = Point
		v.Point, err = registry.Convert[geom.Vec3](x)
	case map[string]any:
		v.Kind = Point
		v.Point, err = registry.Convert[geom.Vec3](x)
	default:
		return v, errValue
	}
	if err != nil || math.IsNaN(v.Number) || math.IsInf(v.Number, 0) || !v.Point.IsFinite() {
		return v, errValue
	}
	return v, nil
}

// Takes returns an error unless a value of some kind can be stored in the key.
func (k *Key) Takes(kind Kind) error {
	if kind == k.Kind || min(kind, k.Kind) == Boolean && max(kind, k.Kind) == Trigger {
		return nil
	}
	return fmt.Errorf("%q holds %v, not %v", k.Name, k.Kind, kind)
}

// Store sets the key. True sets off a trigger.
func (k *Key) Store(v Value) error {
	switch err := k.Takes(v.Kind); {
	case err != nil:
		return err
	case k.Kind == Trigger:
		k.Due = v.On
	case k.Kind == Boolean:
		k.On = v.On
	default:
		k.Value = v
	}
	return nil
}

// Living returns the entity of a value, or none once that is destroyed.
func (v *Value) Living(w *ecs.World) ecs.Entity {
	if v.Entity.IsZero() || !w.Alive(v.Entity) {
		return ecs.Entity{}
	}
	return v.Entity
}

// True reports whether a boolean or a trigger is on, or an entity is there.
func (v *Value) True(w *ecs.World) bool { return v.On || !v.Living(w).IsZero() }

// Plain returns the value in the form that the registry's members return.
func (v *Value) Plain(w *ecs.World) any {
	switch v.Kind {
	case Number:
		return v.Number
	case Text:
		return v.Text
	case Point:
		return v.Point
	case Entity:
		if e := v.Living(w); !e.IsZero() {
			return e
		}
		return nil
	default:
		return v.On
	}
}

// outcomes is a set of the results of a comparison.
type outcomes uint8

const (
	less outcomes = 1 << iota
	equal
	greater
)

func (v *Value) compare(other *Value, w *ecs.World) outcomes {
	switch {
	case v.Kind == Number:
		return 1 << (cmp.Compare(v.Number, other.Number) + 1)
	case v.Text == other.Text && v.Living(w) == other.Living(w):
		return equal
	}
	return less
}
