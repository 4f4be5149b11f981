package level

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/level/internal/scenefile"
	"github.com/carina-engine/carina/registry"
)

// builder makes a template's objects, or brings existing ones into line with them.
type builder struct {
	*Plugin
	unfinished []built
	unnamed    map[ecs.Entity]map[int]ecs.Entity // by parent and number
}

type built struct {
	e      ecs.Entity
	o      *object
	plan   *plan
	reused bool
}

// create makes a checked tree. It may return an entity with an error.
func (b *builder) create(o *object, parent ecs.Entity, name string) (ecs.Entity, error) {
	pl := o.plan
	e, err := pl.mould.Cast(parent, name, pl.more...)
	if err != nil {
		return e, o.at.errorf("%w", err)
	}
	if !b.w.NextChild(e, ecs.Entity{}).IsZero() {
		if err := b.noteParts(e, o.class); err != nil {
			return e, o.at.errorf("%w", err)
		}
		return e, b.fitChildren(built{e, o, pl, false})
	}
	b.finishLater(built{e, o, pl, false})
	for _, child := range o.children {
		if _, err := b.create(child, e, child.name); err != nil {
			return e, err
		}
	}
	return e, nil
}

func (b *builder) finishLater(t built) {
	if o, pl := t.o, t.plan; t.reused || pl.alien || len(pl.late)+len(pl.unknown)+len(o.signals)+len(o.connections)+len(o.pending) > 0 {
		b.unfinished = append(b.unfinished, t)
	}
}

// fit makes an existing entity what a checked object describes. Members that have
// the right value are left alone, and with them whatever is playing.
func (b *builder) fit(e ecs.Entity, o *object) error {
	if err := b.fitComponents(e, o); err != nil {
		return o.at.errorf("%w", err)
	}
	return b.fitChildren(built{e, o, o.plan, true})
}

func (b *builder) fitComponents(e ecs.Entity, o *object) error {
	mould := o.plan.mould
	wanted := mould.Types()
	for again := true; again; {
		again = false
		for _, t := range b.r.TypesOf(e) {
			if !slices.Contains(wanted, t) && (t.Name != linkName || o.link.Source == "") {
				gone, _ := b.r.Remove(e, t.Name) // another component needs it, so far
				again = again || gone
			}
		}
	}
	for _, t := range slices.Concat(wanted, b.r.TypesOf(e)) {
		changes := map[string]any{}
		for _, m := range b.stored(t) {
			if now, err := m.Get(e); err != nil || !reflect.DeepEqual(now, mould.Get(m.Member)) {
				changes[m.Name] = mould.Get(m.Member)
			}
		}
		if len(changes) > 0 || !b.w.Has(e, t.ID) {
			if err := b.r.Add(e, t.Name, changes); err != nil {
				return err
			}
		}
	}
	b.w.Set(e, o.plan.more...)
	return nil
}

func (b *builder) fitChildren(t built) (err error) {
	if t.o, err = b.expand(t.o, t.e); err != nil {
		return err
	}
	b.finishLater(t)
	found := map[*object]ecs.Entity{}
	for _, e := range slices.Collect(b.w.Children(t.e)) {
		if o := b.counterpart(t.o, e); o != nil && found[o].IsZero() && !b.needsRemaking(e, o) {
			found[o] = e
		} else if b.belongs(e) {
			b.w.Destroy(e)
		}
	}
	var previous ecs.Entity
	for _, o := range t.o.children {
		e, there := found[o]
		if there && o.pure && !t.reused {
			err = nil
		} else if err = b.check(o); err == nil && there {
			err = b.fit(e, o)
		} else if err == nil {
			e, err = b.create(o, t.e, o.name)
		}
		if err != nil {
			return err
		}
		if e.IsLocal() == t.e.IsLocal() {
			if !previous.IsZero() && b.w.NextChild(t.e, previous) != e {
				_ = cmp.Or(b.w.SetParent(e, ecs.Entity{}), b.w.SetParent(e, t.e)) // it goes back to where it was, as the last
			}
			previous = e
		}
	}
	return nil
}

// counterpart returns the child of o that an entity stands for, or nil.
func (p *Plugin) counterpart(o *object, e ecs.Entity) *object {
	if len(o.children) == 0 {
		return nil
	}
	name, number := p.r.Name(e), 0
	if s := p.slots.Read(e); s != nil {
		number = int(s.Number)
	}
	child := o.child(scenefile.Key(name, number))
	if source := p.Source(e); child == nil || child.link.Source != source || source == "" && child.class != p.classOf(e) {
		return nil
	}
	return child
}

// belongs reports whether a child is part of a scene, and not a tool's or a frame's.
func (p *Plugin) belongs(e ecs.Entity) bool {
	return !p.editor.Guests[e] && (!e.IsLocal() || p.w.Parent(e).IsLocal() || p.r.ClassOf(e).Local)
}

// find follows a path in which "#2" is a child without a name.
func (b *builder) find(e ecs.Entity, path string) ecs.Entity {
	if strings.HasPrefix(path, "/") {
		e = b.r.Root()
	}
	for key := range strings.SplitSeq(path, "/") {
		switch name, number := scenefile.SplitKey(key); {
		case key == "" || key == "." || e.IsZero():
		case key == "..":
			e = b.w.Parent(e)
		case name != "":
			e = b.r.Child(e, name)
		default:
			e = b.unnamedUnder(e)[number]
		}
	}
	return e
}

func (b *builder) unnamedUnder(parent ecs.Entity) map[int]ecs.Entity {
	if b.unnamed[parent] == nil {
		children := map[int]ecs.Entity{}
		for e := range b.w.Children(parent) {
			if s := b.slots.Read(e); s != nil && b.r.Name(e) == "" {
				children[int(s.Number)] = e
			}
		}
		if b.unnamed == nil {
			b.unnamed = map[ecs.Entity]map[int]ecs.Entity{}
		}
		b.unnamed[parent] = children
	}
	return b.unnamed[parent]
}

// finish does what needs the whole tree: references, properties and connections.
func (b *builder) finish(root ecs.Entity) error {
	for _, t := range b.unfinished {
		for _, signature := range t.o.signals {
			if err := b.r.AddSignal(t.e, signature, ""); err != nil {
				return t.o.at.errorf("%w", err)
			}
		}
		for _, c := range b.r.Connections(t.e) {
			if t.reused && (b.within(c.Target, root) || b.r.Path(c.Target) != "") { // no others can be in the object
				b.r.Disconnect(t.e, c)
			}
		}
	}
	for _, t := range b.unfinished {
		var rest scenefile.Node
		dangling, err := b.setLate(t)
		if err != nil {
			return err
		}
		b.connect(t, &rest)
		b.keep(t, dangling, &rest)
	}
	return nil
}

func (p *Plugin) within(e, root ecs.Entity) bool {
	for !e.IsZero() && e != root {
		e = p.w.Parent(e)
	}
	return e == root
}

// setLate returns the values with a reference that leads nowhere, and those that wait for a file.
func (b *builder) setLate(t built) (dangling map[key]any, err error) {
	var before map[key]any
	if t.plan.derives && t.plan.observed == nil {
		before = b.valuesOf(t.e, nil)
	}
	var refused []lateValue // which may need a property whose name comes later
	for _, v := range t.plan.late {
		value := thaw(v.value, func(ref scenefile.Ref) any {
			if e := b.find(t.e, string(ref)); !e.IsZero() {
				return e
			}
			if dangling == nil {
				dangling = map[key]any{}
			}
			dangling[key{v.member.Owner.Name, v.member.Name}] = v.value
			b.warn(v.at, "/"+string(ref), fmt.Sprintf("%s.%s: nothing is at %q, so the reference is null", v.member.Owner.Name, v.member.Name, ref))
			return nil
		})
		if v.member.Set(t.e, value) != nil {
			v.value = value
			refused = append(refused, v)
		}
	}
	for _, v := range refused {
		err, k := v.member.Set(t.e, v.value), key{v.member.Owner.Name, v.member.Name}
		if err == nil {
			continue
		} else if !b.lenient() || !slices.ContainsFunc(slices.Collect(maps.Keys(t.o.settings)), func(k key) bool { return b.hasWaited(t.o, k) }) {
			return nil, v.at.errorf("%w", err)
		} else if t.plan.refusal == nil {
			b.warn(v.at, k.component+"."+k.member, err.Error())
		}
		if dangling == nil {
			dangling = map[key]any{}
		}
		dangling[k] = t.o.settings[k].value // it may need what is withheld, as a clip needs its model
	}
	if before != nil {
		t.plan.observed, t.plan.baseline = b.valuesOf(t.e, nil), nil
		maps.DeleteFunc(t.plan.observed, func(k key, value any) bool { return reflect.DeepEqual(before[k], value) })
	}
	return dangling, nil
}

// connect puts in rest the connections that cannot be made, which may be those of
// an unknown component.
func (b *builder) connect(t built, rest *scenefile.Node) {
	for _, c := range t.o.connections {
		var err error
		if target := b.find(t.e, c.Target); target.IsZero() {
			err = fmt.Errorf("cannot connect %s: nothing is at %q", c.Signal, c.Target)
		} else {
			err = b.r.Connect(t.e, registry.Connection{Signal: c.Signal, Target: target, Command: c.Command, Priority: c.Priority})
		}
		if err != nil {
			b.warn(c.at, fmt.Sprint(c.Connection), err.Error())
			rest.Connect = append(rest.Connect, c.Connection)
		}
	}
}

// keep stores on the entity what could not be used.
func (b *builder) keep(t built, dangling map[key]any, rest *scenefile.Node) {
	if !t.plan.warned {
		b.tell(t.o, t.plan)
	}
	if t.plan.alien {
		rest.Class = t.o.class
	}
	for _, orphan := range t.o.pending {
		if t.plan.refusal == nil { // or else the child may come with the file
			b.warn(place{orphan.file, orphan.node.Line}, "/"+orphan.key, "there is no child "+quoted(orphan.key)+" to override"+t.o.nearest(orphan.key))
		}
		rest.Override(orphan.key, orphan.node)
	}
	if dangling == nil {
		dangling = t.plan.unknown
	} else {
		maps.Copy(dangling, t.plan.unknown)
	}
	rest.Entries = entriesOf(dangling)
	for _, e := range rest.Entries {
		if _, whole := dangling[key{component: e.Key}]; whole || registryx.TypeNamed(b.r, e.Key) == nil {
			rest.Order = append(rest.Order, e.Key)
		}
	}
	b.setKept(t.e, rest)
}

func (p *Plugin) setKept(e ecs.Entity, rest *scenefile.Node) {
	if rest.Class != "" || !rest.Empty() {
		p.kept.Set(e, kept{string(scenefile.Format(rest))})
	} else if p.kept.Has(e) {
		p.w.Remove(e, p.kept.ID())
	}
}
