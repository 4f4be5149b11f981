package ui

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/internal/format/cegui"
	"github.com/carina-engine/carina/internal/suggest"
)

const plainType = "DefaultWindow"

// style is what a widget has from its type and look.
type style struct {
	typ      string
	wears    *family // the skin that it was made in, or nil
	lends    *family // the skin of what is made in it
	class    *Class
	renderer string
	ownLook  string // what a parent's look gave in place of the type's
	look     *skin.Look
	parts    []*Widget         // by the look's children; nil where one could not be made
	values   map[string]string // of the look's definitions
	assigned []string          // properties that did not come from a look
	applied  []appliedValue
	unknown  bool // its class is not supported, so its properties are not checked
}

// appliedValue remembers a property that a look set, to tell on a reload whether
// anyone has changed it since.
type appliedValue struct{ name, before, after string }

// Type returns the type that w was made as, such as "TaharezLook/Button".
func (w *Widget) Type() string { return w.typ }

// Class returns the class of w.
func (w *Widget) Class() *Class { return w.class }

// Renderer returns the renderer that the scheme names, such as "Core/Button", or "".
func (w *Widget) Renderer() string { return w.renderer }

// Look returns the look, or nil, whose methods find nothing.
func (w *Widget) Look() *skin.Look { return w.look }

// mapping returns what a type stands for. A class's name is a type without a look.
func (c *Context) mapping(typ string) (cegui.Mapping, bool) {
	if m, ok := c.lib.Type(typ); ok {
		return m, true
	}
	name := c.lib.Unalias(typ)
	return cegui.Mapping{Class: name}, c.classes[name] != nil
}

// TypeNames returns the types that can be made, sorted.
func (c *Context) TypeNames() []string {
	names := slices.AppendSeq(c.lib.TypeNames(), maps.Keys(c.classes))
	slices.Sort(names)
	return slices.Compact(names)
}

// ClassOf returns the class that a widget of a type would have, or nil if there is no such type.
func (c *Context) ClassOf(typ string) *Class {
	m, ok := c.mapping(typ)
	if !ok {
		return nil
	}
	class, _ := c.classFor(m)
	return class
}

func (c *Context) classFor(m cegui.Mapping) (class *Class, supported bool) {
	plain := c.classes[plainType]
	if class = c.classes[m.Class]; class == nil {
		return plain, false
	}
	if byRenderer := c.classes[m.Renderer]; class == plain && byRenderer != nil {
		return byRenderer, true
	}
	return class, true
}

// Create makes a widget of a type and adds it to parent. A type that no scheme
// defines is an error here, and only a warning in a layout.
func (c *Context) Create(typ, name string, parent *Widget) (*Widget, error) {
	if _, ok := c.mappingIn(parent.lends, typ); !ok {
		return nil, fmt.Errorf("there is no window type %q%s", typ, suggest.Hint(typ, c.TypeNames()))
	}
	w, err := c.make(recipe{typ: typ, name: name, family: parent.lends})
	if err != nil {
		return nil, err
	}
	if err := parent.Add(w); err != nil {
		w.Destroy()
		return nil, err
	}
	return w, nil
}

// AddPart makes a part that the look does not declare, such as a tab's button. It
// returns nil, with a warning, if it cannot.
func (w *Widget) AddPart(typ, name string) *Widget {
	if w.destroyed {
		return nil
	}
	outer := w.ctx.Dialect == Dialect06 && w.look != nil && w.look.Old
	part, err := w.ctx.make(recipe{typ: typ, name: name, at: w.Source, partOf: w, outer: outer})
	if err != nil {
		w.ctx.warnAt(w.Source, "%v", err)
	}
	return part
}

// A recipe says what widget to make.
type recipe struct {
	typ, name, look, renderer string
	at                        cegui.Pos
	partOf                    *Widget
	family                    *family // unless it is a part
	outer                     bool
}

func (c *Context) warnAt(at cegui.Pos, format string, args ...any) {
	if at.File == "" {
		c.Warn(format, args...)
	} else {
		c.Warn("%s: %s", at.Where(), fmt.Sprintf(format, args...))
	}
}

func (c *Context) make(r recipe) (*Widget, error) {
	if r.partOf == nil || c.building == 0 {
		c.partsLeft = maxParts
	}
	switch c.partsLeft--; {
	case c.count > MaxWidgets:
		return nil, fmt.Errorf("there are more than %d widgets", MaxWidgets)
	case c.partsLeft < 0 || r.partOf != nil && r.partOf.depth() >= MaxDepth:
		return nil, fmt.Errorf("the looks of one widget bring more than %d parts, or nest them more than %d deep", maxParts, MaxDepth)
	}
	if r.partOf != nil {
		r.family = r.partOf.wears
	}
	m, known := c.mappingIn(r.family, r.typ)
	if r.renderer != "" {
		m.Renderer = r.renderer
	}
	class, supported := c.classFor(m)
	if !supported && c.firstTime("type "+r.typ) {
		if known {
			c.warnAt(r.at, "%s is of the class %s, which is not supported: it keeps only its look, rectangle and children", r.typ, m.Class)
		} else {
			c.warnAt(r.at, "the unknown window type %q keeps only its rectangle and children%s", r.typ, suggest.Hint(r.typ, c.TypeNames()))
		}
	}
	c.building++
	styling, trusted := c.styling, c.trusted
	c.styling, c.trusted = 0, false
	w := c.newWidget(r.typ, r.name)
	w.Source, w.renderer, w.ownLook, w.unknown = r.at, m.Renderer, r.look, !supported
	w.auto, w.outer, w.wears, w.lends = r.partOf != nil, r.outer, r.family, r.family
	w.natural = supported && !w.auto && r.typ != plainType && !strings.Contains(r.typ, "/")
	w.ellipsis = w.natural
	w.setClass(class)
	if w.auto {
		r.partOf.attach(w)
	}
	w.wear(w.wantedLook())
	c.styling, c.trusted = styling, trusted
	c.building--
	return w, nil
}

func (w *Widget) setClass(class *Class) {
	w.class = class
	whole := Pair{Dim{Scale: 1}, Dim{Scale: 1}}
	if class.Fills && !w.unknown {
		w.area.Size = whole
	}
	if w.outer {
		w.maxSize = whole
	}
	if !w.auto {
		w.focusMode = class.Focus
	}
	if class.New != nil {
		w.Behaviour = class.New(w)
	}
	if _, types := w.Behaviour.(Typer); types && w.auto {
		w.focusMode = class.Focus
	}
}

func (w *Widget) wantedLook() *skin.Look {
	name := w.ownLook
	m, _ := w.ctx.mappingIn(w.wears, w.typ)
	if name == "" {
		name = m.Look
	}
	look := w.ctx.lib.Look(name)
	if look == nil && name != "" && w.ctx.firstTime("look "+name) {
		w.ctx.warnAt(m.Pos, "there is no look %q%s", name, suggest.Hint(name, w.ctx.lib.LookNames()))
	}
	for p := w; look != nil && p.auto && p.parent != nil; p = p.parent {
		if other := p.parent.look; other != nil && other.Name == name {
			w.ctx.warnAt(look.Pos, "the look %q has itself as a child", name)
			return nil
		}
	}
	return look
}

// wear gives w a look. What the user has set or typed stays.
func (w *Widget) wear(look *skin.Look) {
	c := w.ctx
	c.styling++
	w.unapply()
	w.look = look
	w.makeParts()
	if i, ok := w.Behaviour.(Initer); ok {
		i.Init()
	}
	if look != nil {
		for i := range look.Definitions {
			def := &look.Definitions[i]
			if value, own := w.values[def.Name]; len(def.Targets) > 0 && (own || def.Initial != "") {
				if !own {
					value = def.Initial
				}
				c.trusted = !own
				_ = w.forward(def, value) // a target that a skin lacks is no mistake
				c.trusted = false
			}
		}
		w.apply(look.Properties)
	}
	c.styling--
}

// unapply takes back what looks have set, unless it has been changed since.
func (w *Widget) unapply() {
	for _, a := range slices.Backward(w.applied) {
		if w.userSet(a.name) {
			continue
		}
		if now, _ := w.Property(a.name); now != a.after {
			w.assigned = append(w.assigned, a.name)
		} else if w.builtIn(a.name) == nil {
			delete(w.values, a.name)
		} else {
			_ = w.SetProperty(a.name, a.before) // it was that before
		}
	}
	if w.applied = w.applied[:0]; w.sizedBy == sizedByLook {
		w.sizedBy = sizedByNobody
	}
}

// userSet reports whether a property has a value that no look may replace.
func (w *Widget) userSet(name string) bool {
	sizes := name == "Size" || name == "Area" || name == "Width" || name == "Height"
	return sizes && w.sizedBy == sizedByUser || slices.Contains(w.assigned, name)
}

// setFromFile sets a property whose text, if it is one to show, may be markup.
// Whatever else a setter goes on to show, such as a bound value, stays plain.
func (w *Widget) setFromFile(p cegui.Property, markup bool) error {
	w.ctx.trusted = markup && (p.Name == "Text" || p.Name == "TooltipText" || w.builtIn(p.Name) == nil)
	defer func() { w.ctx.trusted = false }()
	return w.SetProperty(p.Name, p.Value)
}

// apply sets the values that a look has for w, but for those that the user has set.
func (w *Widget) apply(properties []cegui.Property) {
	for _, p := range properties {
		if w.userSet(p.Name) {
			continue
		}
		before, _ := w.Property(p.Name)
		if err := w.setFromFile(p, true); err != nil {
			if !w.unknown {
				w.ctx.warnAt(p.Pos, "%v", err)
			}
			continue
		}
		after, _ := w.Property(p.Name)
		w.applied = append(w.applied, appliedValue{p.Name, before, after})
	}
}

// makeParts brings the parts into line with the look, keeping those that it still has.
func (w *Widget) makeParts() {
	c, old := w.ctx, w.parts
	w.parts = nil
	if w.look != nil {
		for i := range w.look.Children {
			w.parts = append(w.parts, w.makePart(&w.look.Children[i], old))
		}
	}
	for _, part := range old {
		if part != nil && !slices.Contains(w.parts, part) {
			part.Destroy()
		}
	}
	c.stale = true
}

func (w *Widget) makePart(child *cegui.Child, old []*Widget) *Widget {
	c := w.ctx
	var part *Widget
	if i := slices.IndexFunc(old, func(p *Widget) bool {
		return p != nil && !p.destroyed && p.name == child.Name && p.typ == child.Type
	}); i >= 0 {
		part = old[i]
		part.ownLook = child.Look
		part.wear(part.wantedLook())
	} else {
		var err error
		part, err = c.make(recipe{
			typ: child.Type, name: child.Name, look: child.Look, renderer: child.Renderer, at: child.Pos,
			partOf: w, outer: w.look.Old && c.Dialect == Dialect06,
		})
		if err != nil {
			c.warnAt(w.look.Pos, "%v", err)
			return nil
		}
	}
	part.horz, part.vert = child.Horz, child.Vert
	// Before 0.7 a part lay in its parent's outer rectangle without saying so.
	part.nonClient = part.nonClient || part.outer
	part.apply(child.Properties)
	return part
}

// restyle follows a change of the library: a reload, or another size of display.
func (c *Context) restyle() {
	c.version = c.lib.Version()
	c.root.box = Rect{Max: c.lib.Display()}
	c.building++
	c.root.restyle()
	c.building--
}

func (w *Widget) restyle() {
	if look := w.wantedLook(); look != w.look {
		w.ctx.partsLeft = maxParts
		w.wear(look)
	}
	w.needsPaint, w.needsArrange, w.hasWork, w.measured = true, true, true, false
	for i := 0; i < len(w.children); i++ {
		w.children[i].restyle()
	}
}

func (w *Widget) definition(name string) *cegui.Definition {
	if w.look == nil {
		return nil
	}
	for i := range w.look.Definitions {
		if def := &w.look.Definitions[i]; def.Name == name {
			return def
		}
	}
	return nil
}

func (w *Widget) relative(path string) *Widget {
	switch path {
	case "":
		return w
	case cegui.ParentWidget:
		return w.parent
	}
	return w.Part(path)
}

// Relative returns a part, or the parent for [cegui.ParentWidget], for the look to read.
func (w *Widget) Relative(path string) skin.Subject {
	if r := w.relative(path); r != nil {
		return r
	}
	return nil
}

// OwnArea returns an area that an [Areaer] works out, for the look to read.
func (w *Widget) OwnArea(name string) (Rect, bool) {
	if a, ok := w.Behaviour.(Areaer); ok {
		return a.Area(name)
	}
	return Rect{}, false
}

// PartArea returns where the look would put a part, also before any layout.
func (w *Widget) PartArea(part *Widget) Rect {
	if i := slices.Index(w.parts, part); i >= 0 && part != nil {
		return w.look.Place(&w.look.Children[i].Area, w)
	}
	return Rect{}
}

// NamedArea returns the first of the look's areas with one of the names, or else
// the whole widget.
func (w *Widget) NamedArea(names ...string) Rect {
	for _, name := range names {
		if r, ok := w.look.Area(name, w); ok {
			return r
		}
	}
	return w.Bounds()
}

// FirstState returns the first of the names that the look has a state for, or else the last.
func (w *Widget) FirstState(names ...string) (name string) {
	for _, name = range names {
		if w.look.HasState(name) {
			break
		}
	}
	return name
}

// Sibling returns the type with a bare name in the skin of w, such as
// "TaharezLook/Tooltip" for "Tooltip", or the bare name if the skin has none.
func (w *Widget) Sibling(name string) string {
	if family, _, ok := strings.Cut(w.typ, "/"); ok {
		if _, ok := w.ctx.lib.Type(family + "/" + name); ok {
			return family + "/" + name
		}
	}
	return name
}
