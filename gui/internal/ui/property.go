package ui

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/carina-engine/carina/internal/format/cegui"
	"github.com/carina-engine/carina/internal/suggest"
)

// A Property is a value of a widget that files and scripts get and set as text.
// After a set the widget is repainted and laid out.
type Property struct {
	Name string
	Get  func(w *Widget) string
	Set  func(w *Widget, text string) error // nil if it is read-only
	// Zero is a value of its type, or nil, and Words are the texts that a choice takes.
	Zero  any
	Words []string
}

// as returns the widget's behaviour as a B, or the widget if B is *Widget.
func as[B any](w *Widget) B {
	if b, ok := w.Behaviour.(B); ok {
		return b
	}
	return any(w).(B)
}

// Value makes a property of any type. B is the behaviour's type, an interface that
// it implements (which a base class needs), or *Widget. set may be nil.
func Value[B, T any](name string, parse func(string) (T, error), format func(T) string, get func(B) T, set func(B, T)) Property {
	p := Property{Name: name, Zero: *new(T), Get: func(w *Widget) string { return format(get(as[B](w))) }}
	if set != nil {
		p.Set = func(w *Widget, text string) error {
			v, err := parse(text)
			if err == nil {
				set(as[B](w), v)
			}
			return err
		}
	}
	return p
}

// Bool makes a property that is true or false. See [Value].
func Bool[B any](name string, get func(B) bool, set func(B, bool)) Property {
	return Value(name, cegui.ParseBool, strconv.FormatBool, get, set)
}

// Number makes a property that is a finite number. See [Value].
func Number[B any](name string, get func(B) float32, set func(B, float32)) Property {
	return Value(name, cegui.ParseNumber, FormatNumber, get, set)
}

// Int makes a property that is a whole number. See [Value].
func Int[B any](name string, get func(B) int, set func(B, int)) Property {
	return Value(name, parseInt, strconv.Itoa, get, set)
}

// String makes a property that is any text. See [Value].
func String[B any](name string, get func(B) string, set func(B, string)) Property {
	return Value(name, func(s string) (string, error) { return s, nil }, func(s string) string { return s }, get, set)
}

// Choice makes a property that is one of some words, held as its index. See [Value].
func Choice[B any, T ~uint8 | ~int](name string, words []string, get func(B) T, set func(B, T)) Property {
	parse := func(text string) (T, error) {
		for i, word := range words {
			if strings.EqualFold(word, strings.TrimSpace(text)) {
				return T(i), nil
			}
		}
		return 0, fmt.Errorf("%q is not one of %s", text, strings.Join(words, ", "))
	}
	p := Value(name, parse, func(v T) string { return words[v] }, get, set)
	p.Words = words
	return p
}

// BoolField makes a property of a field.
func BoolField[B any](name string, field func(B) *bool) Property {
	return Bool(name, func(b B) bool { return *field(b) }, func(b B, v bool) { *field(b) = v })
}

// NumberField makes a property of a field.
func NumberField[B any](name string, field func(B) *float32) Property {
	return Number(name, func(b B) float32 { return *field(b) }, func(b B, v float32) { *field(b) = v })
}

// StringField makes a property of a field.
func StringField[B any](name string, field func(B) *string) Property {
	return String(name, func(b B) string { return *field(b) }, func(b B, v string) { *field(b) = v })
}

// FormatNumber writes a number as briefly as reads back the same.
func FormatNumber(v float32) string { return strconv.FormatFloat(float64(v), 'f', -1, 32) }

func parseInt(text string) (int, error) {
	v, err := strconv.Atoi(strings.TrimSpace(text))
	if err != nil {
		return 0, fmt.Errorf("%q is not a whole number", text)
	}
	return v, nil
}

// find returns a property of the class or its bases. An ignored one has no Get.
func (c *Class) find(name string) *Property {
	for ; c != nil; c = c.Base {
		if c.table == nil {
			c.table = map[string]*Property{}
			for _, ignored := range c.Ignored {
				c.table[ignored] = &Property{Name: ignored}
			}
			for i := range c.Properties {
				c.table[c.Properties[i].Name] = &c.Properties[i]
			}
		}
		if p := c.table[name]; p != nil {
			return p
		}
	}
	return nil
}

func (w *Widget) builtIn(name string) *Property {
	if p := w.class.find(name); p != nil {
		return p
	}
	return w.ctx.common.find(name)
}

// maxLinks bounds a chain of a look's property links, which may be a circle.
const maxLinks = 4

// Property returns a property as text: the class's, or else one that the look defines.
func (w *Widget) Property(name string) (string, bool) {
	p := w.builtIn(name)
	if p != nil && p.Get != nil {
		return p.Get(w), true
	}
	def := w.definition(name)
	if def != nil && len(def.Targets) > 0 && w.ctx.linkDepth < maxLinks {
		if target := w.relative(def.Targets[0].Widget); target != nil {
			w.ctx.linkDepth++
			value, ok := target.Property(def.Targets[0].Property)
			w.ctx.linkDepth--
			if ok {
				return value, true
			}
		}
	}
	if value, ok := w.values[name]; ok {
		return value, true
	}
	if def != nil {
		return def.Initial, true
	}
	return "", p != nil
}

// SetProperty sets a property from text. The Text property is plain.
func (w *Widget) SetProperty(name, text string) error {
	if w == nil {
		return nil
	}
	p, def := w.builtIn(name), w.definition(name)
	var err error
	switch {
	case p != nil && p.Set != nil:
		err = p.Set(w, text)
	case p != nil && p.Get != nil:
		err = errors.New("it is read-only")
	case def != nil:
		err = w.setDefined(def, text)
	case p != nil:
		w.keep(name, text)
	default:
		if renamed := cegui.PropertyName(name); renamed != name && (w.builtIn(renamed) != nil || w.definition(renamed) != nil) {
			return w.SetProperty(renamed, text)
		}
		return noProperty{w, name}
	}
	if err != nil {
		return fmt.Errorf("property %s of %s: %w", name, w.typ, err)
	}
	if w.ctx.styling == 0 && !slices.Contains(w.assigned, name) {
		w.assigned = append(w.assigned, name)
	}
	w.restyled()
	return nil
}

// noProperty is an error that looks for a likely name only when it is read.
type noProperty struct {
	w    *Widget
	name string
}

func (e noProperty) Error() string {
	return fmt.Sprintf("%s has no property %q%s", e.w.typ, e.name, e.w.PropertyHint(e.name))
}

// layoutNames gives the properties of the members of scripts that are spelt quite otherwise.
var layoutNames = map[string][]string{
	"value": {"CurrentValue", "ScrollPosition"}, "min": {"MinimumValue"}, "max": {"MaximumValue"}, "step": {"StepSize"},
	"checked": {"Selected"}, "selected": {"SelectedIndex", "SelectedTab"}, "group": {"GroupID"}, "enabled": {"Disabled"},
	"x": {"XPosition"}, "y": {"YPosition"}, "align": {"HorizontalAlignment"}, "valign": {"VerticalAlignment"},
	"span": {"ColumnSpan"}, "tooltip": {"TooltipText"}, "password": {"MaskText"}, "maxlength": {"MaxTextLength"},
	"wrap": {"WordWrap", "HorzFormatting"}, "textalign": {"HorzFormatting", "TextFormatting"}, "multiple": {"MultiSelect"},
	"color": {"ImageColours", "ProgressColour", "TextColours", "NormalTextColour"}, "repeat": {"MouseAutoRepeatEnabled"},
	"movable": {"DragMovingEnabled"}, "resizable": {"SizingEnabled"}, "titled": {"TitlebarEnabled"},
	"followend": {"EndLockEnabled"}, "document": {"DocumentSize"}, "page": {"PageSize"},
}

// PropertyHint returns a clause that names the property that an unknown name may mean, or "".
func (w *Widget) PropertyHint(name string) string {
	names := w.PropertyNames()
	for _, meant := range layoutNames[strings.ToLower(name)] {
		if slices.Contains(names, meant) {
			return suggest.Hint(meant, []string{meant})
		}
	}
	return suggest.Hint(name, names)
}

// restyled follows a change that any of the look's dimensions and sections may read.
func (w *Widget) restyled() {
	w.Repaint()
	w.Relayout()
	w.Remeasure()
	for _, part := range w.parts {
		if part != nil {
			part.Repaint()
		}
	}
	if w.auto && w.parent != nil {
		w.parent.Repaint()
		w.parent.Relayout()
	}
}

func (w *Widget) keep(name, text string) {
	if w.values == nil {
		w.values = map[string]string{}
	}
	w.values[name] = text
}

func (w *Widget) setDefined(def *cegui.Definition, text string) error {
	text = cegui.ImageName(text)
	if err := checkValue(def.Type, text); err != nil {
		return err
	}
	w.keep(def.Name, text)
	return w.forward(def, text)
}

// forward hands a value to the targets of a link.
func (w *Widget) forward(def *cegui.Definition, text string) error {
	if w.ctx.linkDepth >= maxLinks {
		return nil
	}
	w.ctx.linkDepth++
	defer func() { w.ctx.linkDepth-- }()
	for _, t := range def.Targets {
		target := w.relative(t.Widget)
		if target == nil || w.ctx.styling > 0 && target.userSet(t.Property) {
			continue
		}
		if err := target.SetProperty(t.Property, text); err != nil {
			return err
		}
	}
	return nil
}

// checkValue refuses what cannot be a value of a definition's type.
func checkValue(typ, text string) (err error) {
	switch {
	case text == "":
	case typ == "bool":
		_, err = cegui.ParseBool(text)
	case typ == "float":
		_, err = cegui.ParseNumber(text)
	case typ == "Colour" || typ == "ColourRect":
		_, err = cegui.ParseCorners(text)
	}
	return err
}

// BoolProperty reads a property, usually one of the look's, or returns otherwise.
func (w *Widget) BoolProperty(name string, otherwise bool) bool {
	if text, _ := w.Property(name); text != "" {
		if v, err := cegui.ParseBool(text); err == nil {
			return v
		}
	}
	return otherwise
}

// NumberProperty reads a property, usually one of the look's, or returns otherwise.
func (w *Widget) NumberProperty(name string, otherwise float32) float32 {
	if text, _ := w.Property(name); text != "" {
		if v, err := cegui.ParseNumber(text); err == nil {
			return v
		}
	}
	return otherwise
}

// ColourProperty reads a property, usually one of the look's, or returns otherwise (0xAARRGGBB).
func (w *Widget) ColourProperty(name string, otherwise uint32) cegui.Corners {
	if text, _ := w.Property(name); text != "" {
		if v, err := cegui.ParseCorners(text); err == nil {
			return v
		}
	}
	return cegui.Corners{otherwise, otherwise, otherwise, otherwise}
}

// PropertyNames returns the names of all the properties that have an effect, sorted.
func (w *Widget) PropertyNames() []string {
	names := map[string]bool{}
	for _, class := range [...]*Class{w.class, w.ctx.common} {
		for ; class != nil; class = class.Base {
			for _, p := range class.Properties {
				names[p.Name] = true
			}
		}
	}
	if w.look != nil {
		for _, def := range w.look.Definitions {
			names[def.Name] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}
