package inspector

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/editor/internal/shell"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/internal/inside/registryx"
)

func fields(value any) map[string]any { return as[map[string]any](value) }

// with returns a copy of a map in which a key has a value.
func with(whole any, key string, value any) any {
	copied := map[string]any{}
	maps.Copy(copied, fields(whole))
	copied[key] = value
	return copied
}

// field adds a line for a key of the value, which has the default that the whole gives it.
func (l *line) field(whole, sp spec) (*line, control) {
	if whole.standard != nil {
		if _, ok := fields(whole.standard())[sp.name]; ok {
			sp.standard = func() any { return fields(whole.standard())[sp.name] }
		}
	}
	sp.readOnly = sp.readOnly || whole.readOnly
	return l.part(sp, func(v any) any { return fields(v)[sp.name] }, func(v, part any) any { return with(v, sp.name, part) })
}

func newStruct(l *line, sp spec) control {
	f, members := newFold(l, false), registryx.FieldsOf(sp.typ)
	var parts []control
	return func(values []any) {
		if !f.show(counted(len(members), "field", "fields")) {
			return
		}
		for _, m := range members[len(parts):] {
			inner := specOf(m)
			inner.extensions = l.sheet.core.Extensions(m)
			_, show := l.field(sp, inner)
			parts = append(parts, show)
		}
		for _, show := range parts {
			show(values)
		}
	}
}

// newMap shows the keys that all its values have. Unless a pattern fixes those, they can be added and removed.
func newMap(l *line, sp spec) control {
	like := fields(sp.like)
	f := newFold(l, sp.order != nil)
	if len(like) == 0 && sp.order == nil {
		l.button("add", "Add a value", func() { addKey(l, f) })
	}
	var shown []string
	var parts []control
	return func(values []any) {
		keys := slices.DeleteFunc(slices.Sorted(maps.Keys(fields(values[0]))), func(key string) bool {
			return slices.ContainsFunc(values, func(v any) bool { _, has := fields(v)[key]; return !has })
		})
		slices.SortStableFunc(keys, func(a, b string) int { return slices.Index(sp.order, a) - slices.Index(sp.order, b) })
		if !f.show(counted(len(keys), "value", "values")) {
			return
		}
		if !slices.Equal(keys, shown) {
			l.body().ClearChildren()
			shown, parts = keys, nil
			for _, key := range keys {
				inner := sp.inner(key)
				inner.doc, inner.like = "", like[key]
				part, show := l.field(sp, inner)
				if _, fixed := like[key]; !fixed && !sp.readOnly {
					part.tool("delete", "Remove it", func() { l.edit(without(key)) })
				}
				parts = append(parts, show)
			}
		}
		for _, show := range parts {
			show(values)
		}
	}
}

func without(key string) change {
	return func(old any) any {
		copied := maps.Clone(fields(old))
		delete(copied, key)
		return copied
	}
}

func addKey(l *line, f fold) {
	l.sheet.chooseKind(func(blank any) {
		l.sheet.shell.Prompt("Add a Value", "Name", "", func(key string) error {
			if _, taken := fields(l.values[0])[key]; taken {
				return fmt.Errorf("there is a value called %q already", key)
			} else if key == "" {
				return errors.New("give it a name")
			}
			f.set(true)
			l.edit(func(old any) any { return with(old, key, blank) })
			return nil
		})
	})
}

// chooseKind asks what a new free value is to be, and gives one of that kind.
func (s *Sheet) chooseKind(chosen func(blank any)) {
	kinds := []struct {
		name  string
		blank any
	}{
		{"Number", 0.0}, {"Boolean", false}, {"Text", ""}, {"Vector 2", geom.Vec2{}}, {"Vector 3", geom.Vec3{}},
		{"Rotation", geom.QuatIdentity()}, {"Colour", geom.RGB(1, 1, 1)}, {"Object", nil}, {"List", []any{}}, {"Named values", map[string]any{}},
	}
	choices := make([]shell.Choice, len(kinds))
	for i, k := range kinds {
		choices[i].Text = k.name
	}
	s.shell.Choose("Kind of Value", choices, func(i int) { chosen(kinds[i].blank) })
}

// newFree has the control of the first value's type, and another when that changes.
func newFree(l *line, sp spec) control {
	var show control
	return func(values []any) {
		typ := reflect.TypeOf(values[0])
		if typ == nil {
			typ = reflect.TypeFor[ecs.Entity]()
		}
		if show == nil || typ != sp.typ {
			l.empty()
			sp.typ = typ
			show = l.newControl(sp)
		}
		show(values)
	}
}

// newOptional is a value that may be left out.
func newOptional(l *line, sp spec) control {
	inner := sp.inner(sp.name)
	given := gui.Add[gui.CheckBox](l.title, "given")
	given.SetTooltip("Whether it has a value")
	given.SetEnabled(!l.readOnly)
	given.OnClicked(func() {
		if given.Checked() {
			l.edit(to(inner.blank()))
		} else {
			l.edit(to(nil))
		}
	})
	var show control
	return func(values []any) {
		given.SetChecked(values[0] != nil)
		if values[0] == nil {
			l.empty()
			show = nil
			return
		} else if show == nil {
			show = l.newControl(inner)
		}
		show(values)
	}
}
