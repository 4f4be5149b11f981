package snapshot

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"unsafe"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/ecsx"
	"github.com/carina-engine/carina/internal/suggest"
)

// Unmarshal reads what Marshal wrote, in this or any earlier release, and fits it
// to today's types. It trusts nothing in the bytes. It leaves the world alone,
// except that it meets the snapshot's prerequisites if a type is unknown.
func (s *Store) Unmarshal(data []byte) (*Snapshot, error) {
	l := &loader{Store: s, into: &Snapshot{}}
	if err := catch(func() { l.load(data) }); err != nil {
		return nil, err
	}
	return l.into, nil
}

// refit is [Store.Unmarshal] for what this very store has marshalled, as an undo
// history does. Nothing is migrated or verified, no prerequisite is met again, and a
// value that a redefined field cannot hold gives way to its default.
func (s *Store) refit(data []byte) (*Snapshot, error) {
	l := &loader{Store: s, into: &Snapshot{}, own: true}
	if err := catch(func() { l.load(data) }); err != nil {
		return nil, err
	}
	return l.into, nil
}

// loader turns a document into a snapshot of this world.
type loader struct {
	*Store
	doc   *document
	into  *Snapshot
	ids   map[string][]ecs.ID
	view  *View
	own   bool  // see refit
	unmet error // why a prerequisite could not be met

	matches []*source // by the document's numbers; nil for what is dropped
}

// source is one of today's types with the document's values for it, if any.
type source struct {
	converter
	id      ecs.ID
	codec   *codec
	old     *conversion
	initial []byte // the default, encoded
	migrate func(Old, any) error
}

// origin is a table of the document, with the bytes of each of its components.
type origin struct {
	storedTable
	values map[ecs.ID][]byte
}

func (l *loader) load(data []byte) {
	l.doc, l.ids = parse(data, l.newest()), l.directory()
	l.into.prerequisites, l.into.foreign = l.doc.prerequisites, !l.own
	if slices.ContainsFunc(l.doc.components, l.unknown) {
		l.unmet, l.ids = l.meetAll(l.into), l.directory()
	}
	seen := map[ecs.ID]bool{}
	for _, c := range l.doc.components {
		id, ok := l.match(c, "component", seen)
		if ok && l.policies[id] == local {
			refuse("%s is now local, so simulated entities cannot have it", c.name)
		}
		if l.matches = append(l.matches, nil); ok {
			l.matches[len(l.matches)-1] = l.source(id, c)
		}
	}
	layout, origins := l.arrange()
	var err error
	if l.into.layout, err = ecsx.JoinLayout(l.world, layout); err != nil {
		damaged("%v", err)
	}
	l.view = newView(layout, ecs.IDOf[ecs.ChildOf](l.world))
	l.loadColumns(layout, origins)
	l.loadResources()
	l.loadHooks()
}

func (l *loader) newest() int {
	if l.own {
		return MaxVersion
	}
	return l.version
}

func (s *Store) meetAll(of *Snapshot) error {
	if s.meet == nil {
		return nil
	}
	return s.meet(of.prerequisites, of.foreign)
}

// today returns the name that something of the document has now. A name that is
// still in use was not given up.
func (l *loader) today(name string) string {
	if l.ids[name] != nil {
		return name
	}
	return follow(l.renamed, name)
}

func (l *loader) unknown(c stored) bool {
	name := l.today(c.name)
	return l.ids[name] == nil && !c.optional && !l.dropped[name]
}

func (l *loader) match(c stored, what string, seen map[ecs.ID]bool) (id ecs.ID, found bool) {
	name := l.today(c.name)
	if l.unknown(c) {
		must(errors.Join(fmt.Errorf("this game has no %s %.80q%s; declare it before loading, or say that it was renamed or dropped",
			what, name, suggest.Hint(name, slices.Collect(maps.Keys(l.ids)))), l.unmet))
	}
	if l.ids[name] == nil || l.dropped[name] {
		return 0, false
	}
	l.checkUnique(name, l.ids[name])
	if id = l.ids[name][0]; seen[id] {
		refuse("it holds two things that are both the %s %s now", what, name)
	}
	seen[id] = true
	return id, true
}

func (l *loader) source(id ecs.ID, from stored) *source {
	s := &source{id: id, converter: converter{input: input{from.data, &l.doc.budget}, conversions: map[[2]*shape]*conversion{}}}
	if !l.saved(id) {
		s.data = nil
		return s
	}
	s.codec = l.mustCodec(id)
	if initial := l.defaultOf(id); initial.IsValid() && !initial.IsZero() {
		value := reflect.New(s.codec.typ)
		value.Elem().Set(initial)
		var err error
		s.initial, err = s.codec.encode(nil, value.UnsafePointer(), 1, 0)
		must(err)
	}
	if name := l.nameOf(id); from.shape != nil {
		s.old = s.plan(from.shape, l.shapeOf(s.codec), l.fields[name], 0)
		if s.migrate = l.typed[id]; s.migrate == nil {
			s.migrate = l.migrations[name]
		}
		if l.doc.version == l.version || l.own {
			s.migrate = nil
		}
		s.lenient = s.migrate != nil || l.own
	}
	return s
}

func tableKey(ids []ecs.ID) string { return fmt.Sprint(ids) }

// arrange gives each table the components that it has today. Tables that end up
// alike are joined, in the document's order.
func (l *loader) arrange() (*ecsx.Layout, map[string][]*origin) {
	layout, origins, index := &ecsx.Layout{Vacant: l.doc.vacant}, map[string][]*origin{}, map[string]int{}
	for _, t := range l.doc.tables {
		o := &origin{t, map[ecs.ID][]byte{}}
		var ids []ecs.ID
		for _, n := range t.components {
			s := l.matches[n]
			if s == nil {
				continue
			}
			if ids = append(ids, s.id); s.old != nil {
				start := s.data
				s.skip(s.old.from, len(t.entities), 0)
				o.values[s.id] = start[:len(start)-len(s.data)]
			}
		}
		ids = ecsx.Complete(l.world, ids)
		key := tableKey(ids)
		if origins[key] == nil {
			index[key], layout.Tables = len(layout.Tables), append(layout.Tables, ecsx.LayoutTable{Components: ids})
		}
		joined := &layout.Tables[index[key]]
		joined.Entities, origins[key] = append(joined.Entities, t.entities...), append(origins[key], o)
	}
	for _, s := range l.matches {
		if s != nil {
			s.end()
		}
	}
	for _, links := range l.doc.links {
		if s := l.matches[links.component]; s != nil {
			layout.Links = append(layout.Links, ecsx.LayoutLinks{Relation: s.id, Links: links.links})
		}
	}
	return layout, origins
}

func (l *loader) loadColumns(layout *ecsx.Layout, origins map[string][]*origin) {
	sources, listed := map[ecs.ID]*source{}, map[ecs.ID]bool{}
	for _, s := range l.matches {
		if s != nil {
			sources[s.id] = s
		}
	}
	for _, t := range layout.Tables {
		from := origins[tableKey(t.Components)]
		for _, id := range t.Components {
			if sources[id] == nil {
				sources[id] = l.source(id, stored{})
			}
			if !listed[id] {
				listed[id], l.into.componentKinds = true, append(l.into.componentKinds, kind{l.world.Info(id), l.policies[id]})
			}
			s := sources[id]
			if s.spend(len(t.Entities), int(l.world.Info(id).Type.Size())); s.codec == nil {
				continue
			}
			for _, o := range from {
				data, present := o.values[id]
				l.into.columns = l.appendValues(l.into.columns, s, data, present, o.entities)
			}
		}
	}
}

// appendValues converts, migrates and verifies a value for each entity, and
// appends them as Take would.
func (l *loader) appendValues(b []byte, s *source, data []byte, present bool, entities []ecs.Entity) []byte {
	n, verifiers := len(entities), l.verifiers[s.id]
	if l.own {
		verifiers = nil
	}
	if present && s.old.same && s.migrate == nil && verifiers == nil {
		return append(b, data...)
	}
	values := reflect.MakeSlice(reflect.SliceOf(s.codec.typ), n, n).UnsafePointer()
	var at ecs.Entity
	s.data = data
	err := catch(func() {
		for i, e := range entities {
			at = e
			p := unsafe.Add(values, uintptr(i)*s.codec.size)
			if r := reader(s.initial); s.initial != nil {
				must(s.codec.decode(&r, p, 1))
			}
			if present {
				l.convert(s, e, p)
			}
			for _, verify := range verifiers {
				must(verify(l.view, e, p))
			}
		}
		s.end()
		if !present || s.codec.kind != custom || s.migrate != nil {
			var err error
			b, err = s.codec.encode(b, values, n, 0)
			must(err)
			return
		}
		// A codec that stands for state outside the world may not write what it read.
		for s.data = data; len(s.data) > 0; {
			b = appendBlock(b, s.block())
		}
	})
	if err != nil {
		where := strings.Join(append([]string{l.nameOf(s.id)}, s.path[:min(len(s.path), 8)]...), ".")
		if !at.IsZero() {
			where += " of " + at.String()
		}
		refuse("%s: %w", where, err)
	}
	return b
}

func (l *loader) convert(s *source, e ecs.Entity, p unsafe.Pointer) {
	again := s.input
	if s.read(s.old, p, 1, 0); s.migrate == nil {
		return
	}
	value := again.loose(s.old.from, 0)
	fields, ok := value.(map[string]any)
	if !ok {
		fields = map[string]any{"value": value}
	}
	if err := s.migrate(Old{l.doc.version, e, fields}, s.codec.at(p).Interface()); err != nil {
		refuse("migrating from version %d: %w", l.doc.version, err)
	}
}

func (l *loader) loadResources() {
	found, seen := map[ecs.ID]stored{}, map[ecs.ID]bool{}
	for _, r := range l.doc.resources {
		if id, ok := l.match(r, "resource", seen); ok && l.saved(id) && !l.world.Info(id).Local {
			found[id] = r
		}
	}
	for _, info := range l.savedResources() {
		if _, ok := found[info.ID]; !ok {
			found[info.ID] = stored{}
		}
	}
	byName := func(a, b ecs.ID) int { return cmp.Compare(l.world.Info(a).Name, l.world.Info(b).Name) }
	for _, id := range slices.SortedFunc(maps.Keys(found), byName) {
		r, info := found[id], l.world.Info(id)
		s := l.source(id, r)
		if r.shape == nil && s.initial == nil && l.verifiers[id] == nil {
			continue
		}
		if r.shape != nil {
			s.skip(r.shape, 1, 0)
			s.end()
		}
		if r.optional && s.codec.kind == custom && s.migrate == nil {
			continue // a codec need not read its own zero value
		}
		if data := l.appendValues(nil, s, r.data, r.shape != nil, []ecs.Entity{{}}); s.codec.size > 0 && !s.codec.isZero(data) {
			l.into.resources = appendBlock(appendBlock(l.into.resources, info.Name), data)
			l.into.resourceKinds = append(l.into.resourceKinds, kind{info, saved})
		}
	}
}

func (l *loader) loadHooks() {
	found := map[string][]byte{}
	has := func(name string) bool {
		return slices.ContainsFunc(l.hooks, func(h Hooks) bool { return h.Name == name })
	}
	for _, h := range l.doc.hooks {
		name := h.name
		if !has(name) {
			name = follow(l.renamed, name)
		}
		if found[name] = h.data; !has(name) && !h.optional && !l.dropped[name] {
			refuse("this game has no hooks %.80q; add them before loading, or say that they were renamed or dropped", name)
		}
	}
	for _, h := range l.hooks {
		if h.Check != nil && !l.own {
			if err := h.Check(found[h.Name]); err != nil {
				refuse("%s: %w", h.Name, err)
			}
		}
		l.into.hooks = appendBlock(appendBlock(l.into.hooks, h.Name), found[h.Name])
	}
}
