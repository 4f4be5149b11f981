package level

import (
	"cmp"
	"errors"
	"maps"
	"slices"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/level/internal/scenefile"
)

const (
	defaultClass = "Node"
	linkName     = "Scene"
)

// object is one object of a template. Instances share the objects that they do
// not override, so one is never changed once it is resolved.
type object struct {
	at          place
	name, class string
	number      int // in place of a name; negative for a part
	link        link
	layer       int // how many files have had a say
	settings    map[key]setting
	signals     []string
	connections []connection
	children    []*object
	numbered    int // the last number given to a child
	order       []string
	// pending are overrides of children that it lacks, unless its class makes them.
	pending []patch
	bare    *patch // its entry, if that names no class, and so may mean a part
	pure    bool   // it is a part just as its owner's class makes it

	cache
}

type cache struct {
	plan     *plan
	index    map[string]*object
	expanded map[string]*object // by the text of the parts
}

// key names a member, or without one the component itself.
type key struct{ component, member string }

func (k key) compare(other key) int {
	return cmp.Or(cmp.Compare(k.component, other.component), cmp.Compare(k.member, other.member))
}

type setting struct {
	value any
	at    place
	layer int
}

// A component's own setting is one of these, or else the value of an unknown key.
type (
	present struct{}
	removed struct{}
)

type connection struct {
	scenefile.Connection
	at place
}

type patch struct {
	key, file string
	node      *scenefile.Node
}

func (o *object) key() string { return scenefile.Key(o.name, o.number) }

func (o *object) child(key string) *object {
	if o.index == nil && len(o.children) > 0 {
		o.index = make(map[string]*object, len(o.children))
		for _, child := range o.children {
			o.index[child.key()] = child
		}
	}
	return o.index[key]
}

func (o *object) copy() *object {
	c := *o
	c.cache, c.pure = cache{}, false
	return &c
}

// resolver works one file's entries into objects.
type resolver struct {
	*library
	file        string
	version     uint64
	size, depth int
}

func (r *resolver) define(n *scenefile.Node) (o *object, err error) {
	at := place{r.file, n.Line}
	base, size := r.p.blank(cmp.Or(n.Class, defaultClass)), 1
	if base.class == linkName {
		return nil, at.errorf(`write an instance as "prefab": "name%s"`, Extension)
	}
	if n.Prefab != "" {
		t, err := r.template(asset.ID(n.Prefab))
		if _, named := errors.AsType[refusal](err); named {
			return nil, err
		} else if err != nil {
			return nil, at.errorf("%w", err)
		}
		base, size = t.instance, t.size
		r.version, r.depth = mix(r.version, t.version), max(r.depth, t.depth)
	}
	// Each instance copies its root's members, so a heap of those counts as objects.
	const membersPerObject = 256
	if r.size += size + len(base.settings)/membersPerObject; r.size > MaxObjects {
		return nil, refusal{at.errorf("with its prefabs, the scene passes the limit of %d objects", MaxObjects)}
	}
	if o, err = r.apply(base, n); err != nil {
		return nil, err
	}
	if o.at, o.name, o.bare = at, n.Name, nil; n.Class == "" && n.Prefab == "" {
		o.bare = &patch{o.key(), r.file, n}
	}
	return o, nil
}

// apply returns base with the changes in n.
func (r *resolver) apply(base *object, n *scenefile.Node) (*object, error) {
	o := base.copy()
	o.layer++
	if len(n.Entries) > 0 {
		o.settings = make(map[key]setting, len(base.settings)+len(n.Entries))
		maps.Copy(o.settings, base.settings)
	}
	for _, e := range n.Entries {
		if err := r.enter(o, e); err != nil {
			return nil, err
		}
	}
	o.signals = slices.Concat(o.signals, n.Signals)
	o.connections = rewire(o.connections, n, place{r.file, n.Line})
	if len(n.Overrides)+len(n.Children)+len(n.Order) == 0 {
		return o, nil
	}
	return o, r.arrange(o, base, n)
}

func (r *resolver) enter(o *object, e scenefile.Entry) error {
	at := place{r.file, e.Line}
	set := func(k key, value any, at place) {
		o.settings[k] = setting{merge(o.settings[k].value, value), at, o.layer}
	}
	t := registryx.TypeNamed(r.p.r, e.Key)
	if k, ok := r.p.shorthand(o.class, e.Key); ok && t == nil {
		set(k, e.Value, at)
		return nil
	}
	own := key{component: e.Key}
	members, isObject := e.Value.(map[string]any)
	switch _, had := o.settings[own]; {
	case e.Key == linkName:
		return at.errorf(`write an instance as "prefab": "name%s"`, Extension)
	case e.Value == nil && (t != nil || had && o.settings[own].value != nil):
		if maps.DeleteFunc(o.settings, func(k key, _ setting) bool { return k.component == e.Key }); t != nil {
			set(own, removed{}, at)
		}
		return nil
	case !isObject && t != nil:
		return at.errorf("%s is a component: expected an object with its members, or null to remove it", e.Key)
	case !isObject:
		if o.settings[own].value == (present{}) {
			maps.DeleteFunc(o.settings, func(k key, _ setting) bool { return k.component == e.Key })
		}
		set(own, e.Value, at)
		return nil
	}
	set(own, present{}, at)
	lines := e.Lines
	if lines == nil {
		for _, name := range slices.Sorted(maps.Keys(members)) {
			lines = append(lines, scenefile.KeyLine{Key: name})
		}
	}
	for _, member := range lines {
		name := member.Key
		if name == "" {
			return at.errorf("a member of %s has an empty name", e.Key)
		} else if m := r.p.settable(key{e.Key, name}); m != nil {
			name = m.Name
		}
		set(key{e.Key, name}, members[member.Key], place{r.file, member.Line})
	}
	return nil
}

// arrange changes, removes, adds and orders o's children.
func (r *resolver) arrange(o, base *object, n *scenefile.Node) (err error) {
	changed := map[*object]*object{}
	for _, key := range slices.Sorted(maps.Keys(n.Overrides)) {
		switch child, changes := base.child(key), n.Overrides[key]; {
		case child == nil:
			o.pending = append(slices.Clip(o.pending), patch{key, r.file, changes})
		case changes.Removed:
			changed[child] = nil
		default:
			if changed[child], err = r.apply(child, changes); err != nil {
				return err
			}
		}
	}
	var added []*object
	for _, entry := range n.Children {
		var namesake *object
		if entry.Name != "" {
			namesake = base.child(scenefile.Key(entry.Name, 0))
		}
		if now, touched := changed[namesake]; namesake != nil && entry.Class == "" && entry.Prefab == "" && (now != nil || !touched) {
			if changed[namesake], err = r.apply(cmp.Or(now, namesake), entry); err != nil {
				return err
			}
			continue
		}
		child, err := r.define(entry)
		if err != nil {
			return err
		} else if entry.Name == "" {
			o.numbered++
			child.number = cmp.Or(entry.Number, o.numbered)
		} else if namesake != nil {
			changed[namesake] = nil
		}
		added = append(added, child)
	}
	o.children = make([]*object, 0, len(base.children)+len(added))
	for _, child := range base.children {
		if now, touched := changed[child]; !touched {
			o.children = append(o.children, child)
		} else if now != nil {
			o.children = append(o.children, now)
		}
	}
	if o.children = append(o.children, added...); len(n.Order) > 0 {
		o.order = n.Order
		sortBy(o.children, o.order)
	}
	return nil
}

// sortBy puts children in the order of their keys, and the unlisted after them.
func sortBy(children []*object, order []string) {
	ranks, rankOf := make(map[string]int, len(order)), make(map[*object]int, len(children))
	for i, key := range order {
		ranks[scenefile.Key(scenefile.SplitKey(key))] = i - len(order)
	}
	for _, child := range children {
		rankOf[child] = ranks[child.key()]
	}
	slices.SortStableFunc(children, func(a, b *object) int { return rankOf[a] - rankOf[b] })
}
