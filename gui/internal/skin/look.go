package skin

import (
	"cmp"
	"maps"
	"slices"

	"github.com/carina-engine/carina/internal/format/cegui"
)

// Look is a WidgetLook together with what it inherits. The methods of a nil Look find nothing.
type Look struct {
	cegui.Pos
	Name        string
	Old         bool // from a file of 0.5 to 0.7
	Definitions []cegui.Definition
	Properties  []cegui.Property
	Children    []cegui.Child

	library  *Library
	areas    map[string]*cegui.NamedArea
	sections map[string]*cegui.Section
	states   map[string]*cegui.State
}

type lookSource struct {
	*cegui.Look
	old bool
}

// AddLooks adds a file's looks, in place of any of the same names.
func (l *Library) AddLooks(file *cegui.LookFile) {
	for _, look := range file.Looks {
		l.sources[look.Name] = lookSource{look, file.Old}
	}
	clear(l.looks)
	l.changed()
}

// Look returns the look with a name, or nil.
func (l *Library) Look(name string) *Look {
	if look := l.looks[name]; look != nil {
		return look
	}
	source, ok := l.sources[name]
	if !ok {
		return nil
	}
	look := &Look{
		Pos: source.Pos, Name: name, Old: source.old, library: l,
		areas: map[string]*cegui.NamedArea{}, sections: map[string]*cegui.Section{}, states: map[string]*cegui.State{},
	}
	for _, ancestor := range slices.Backward(l.lineage(source.Look)) {
		look.adopt(ancestor)
	}
	l.looks[name] = look
	return look
}

// LookNames returns the names of all looks, sorted.
func (l *Library) LookNames() []string { return slices.Sorted(maps.Keys(l.sources)) }

// Parent returns the name of the look that another inherits from, or "".
func (l *Library) Parent(look string) string {
	source, ok := l.sources[look]
	if !ok {
		return ""
	}
	return cmp.Or(l.parents[look], source.Inherits)
}

// SetParent makes a look inherit from another than its file says, also after a reload. "" undoes that.
func (l *Library) SetParent(look, parent string) {
	if l.parents[look] != parent {
		l.parents[look] = parent
		clear(l.looks)
		l.changed()
	}
}

// Descends reports whether a look is another, or inherits from it.
func (l *Library) Descends(look, ancestor string) bool {
	source, ok := l.sources[look]
	return ok && slices.ContainsFunc(l.lineage(source.Look), func(k *cegui.Look) bool { return k.Name == ancestor })
}

// lineage returns a look and its ancestors, as far as they can be followed.
func (l *Library) lineage(look *cegui.Look) []*cegui.Look {
	line := []*cegui.Look{look}
	for name := l.Parent(look.Name); name != ""; name = l.Parent(name) {
		parent := l.sources[name].Look
		if parent == nil {
			warnMissing(l, look.Pos, "look", name, l.sources)
			break
		}
		if slices.Contains(line, parent) || len(line) == cegui.MaxNesting {
			l.Warnf("%s: the look %q inherits from itself, or from more than %d others", look.Where(), look.Name, cegui.MaxNesting)
			break
		}
		line, look = append(line, parent), parent
	}
	return line
}

// adopt adds what a look declares, over what its ancestors have.
func (k *Look) adopt(from *cegui.Look) {
	k.Definitions = overlaid(k.Definitions, from.Definitions, func(d *cegui.Definition) string { return d.Name })
	k.Properties = overlaid(k.Properties, from.Properties, func(p *cegui.Property) string { return p.Name })
	k.Children = overlaid(k.Children, from.Children, func(c *cegui.Child) string { return c.Name })
	for i, a := range from.Areas {
		k.areas[a.Name] = &from.Areas[i]
	}
	for i, s := range from.Sections {
		k.sections[s.Name] = &from.Sections[i]
	}
	for i, s := range from.States {
		k.states[s.Name] = &from.States[i]
	}
}

// overlaid adds items to a list. One with a name that is already there takes the other's place.
func overlaid[T any](list, items []T, name func(*T) string) []T {
	places := make(map[string]int, len(list))
	for i := range list {
		places[name(&list[i])] = i
	}
	for i := range items {
		if at, ok := places[name(&items[i])]; ok {
			list[at] = items[i]
		} else {
			places[name(&items[i])], list = len(list), append(list, items[i])
		}
	}
	return list
}

// HasState reports whether the look has a StateImagery of this name.
func (k *Look) HasState(name string) bool { return k != nil && k.states[name] != nil }

// HasSection reports whether the look has an ImagerySection of this name.
func (k *Look) HasSection(name string) bool { return k != nil && k.sections[name] != nil }

// HasArea reports whether the look has a NamedArea of this name.
func (k *Look) HasArea(name string) bool { return k != nil && k.areas[name] != nil }

// Area returns a named area, from the subject's top left corner. Without such an area it returns the whole
// subject, and false.
func (k *Look) Area(name string, s Subject) (Rect, bool) {
	return k.AreaIn(name, s, Rect{Max: s.Size()})
}

// AreaIn is Area within a box, in place of the whole subject.
func (k *Look) AreaIn(name string, s Subject, box Rect) (Rect, bool) {
	if !k.HasArea(name) {
		return box, false
	}
	return reader{k, s}.area(&k.areas[name].Area, box), true
}

// Place works out an area of the look's, such as that of an automatic child.
func (k *Look) Place(area *cegui.Area, s Subject) Rect {
	return reader{k, s}.area(area, Rect{Max: s.Size()})
}

// SectionBounds returns the rectangle around a section's components when it is drawn within a box.
func (k *Look) SectionBounds(name string, s Subject, box Rect) Rect {
	if !k.HasSection(name) {
		return Rect{}
	}
	section, bounds := k.sections[name], Rect{Everywhere.Max, Everywhere.Min}
	add := func(c *cegui.Component) {
		r := reader{k, s}.area(&c.Area, box)
		bounds = Rect{bounds.Min.Min(r.Min), bounds.Max.Max(r.Max)}
	}
	for i := range section.Frames {
		add(&section.Frames[i].Component)
	}
	for i := range section.Images {
		add(&section.Images[i].Component)
	}
	for i := range section.Texts {
		add(&section.Texts[i].Component)
	}
	if bounds.Min == Everywhere.Max {
		return Rect{}
	}
	return bounds
}
