package level

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"reflect"
	"slices"
	"strings"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/ecsx"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/internal/plain"
	"github.com/carina-engine/carina/level/internal/scenefile"
)

// capture describes a live tree by how it differs from classes and prefabs. It
// goes through the structure first, since references need every object's key.
type capture struct {
	*Plugin
	root ecs.Entity
	// live keeps references to outsiders as handles, for a description that is
	// used at once. lenient drops those that have no path.
	live, lenient bool
	numbers       map[ecs.Entity]int // of the objects without a name
	depths        map[ecs.Entity]int // of all that are described, below the root
	items         []captured
	err           error
}

type captured struct {
	e    ecs.Entity
	base *object
	node *scenefile.Node
}

func (p *Plugin) newCapture(root ecs.Entity) *capture {
	clear(p.known.stored) // a script may have given a component other fields
	return &capture{Plugin: p, root: root, numbers: map[ecs.Entity]int{}, depths: map[ecs.Entity]int{root: 0}}
}

// against describes the root as changes to base.
func (c *capture) against(base *object) (*scenefile.Node, error) {
	n := &scenefile.Node{}
	if err := c.add(c.root, base, n); err != nil {
		return nil, err
	}
	err := c.fill()
	prune(n)
	return n, err
}

// text completes n with the root's changes to base, and returns it as a scene.
// It refuses a tree too deep to be read again before it looks at any member.
func (c *capture) text(base *object, n *scenefile.Node) ([]byte, error) {
	if err := c.add(c.root, base, n); err != nil {
		return nil, err
	} else if levelsOf(n) > scenefile.MaxNesting/2 {
		return nil, errDeepJSON
	} else if err := c.fill(); err != nil {
		return nil, err
	}
	prune(n)
	text := scenefile.Format(n)
	if plain.TooDeep(text, scenefile.MaxNesting) >= 0 {
		return nil, errDeepJSON
	}
	return text, nil
}

var errDeepJSON = fmt.Errorf("its JSON would be nested deeper than the limit of %d, which allows about 125 levels of children; make prefabs of the deeper parts", scenefile.MaxNesting)

// levelsOf counts the lists of children within one another.
func levelsOf(n *scenefile.Node) (levels int) {
	for _, child := range n.Children {
		levels = max(levels, 1+levelsOf(child))
	}
	for _, o := range n.Overrides {
		levels = max(levels, levelsOf(o))
	}
	return levels
}

func (c *capture) add(e ecs.Entity, base *object, n *scenefile.Node) error {
	c.items = append(c.items, captured{e, base, n})
	return c.children(e, base, n)
}

func (p *Plugin) keptOf(e ecs.Entity) *scenefile.Node {
	if k := p.kept.Read(e); k != nil {
		if n, err := scenefile.Parse([]byte(k.Text)); err == nil {
			return n
		}
	}
	return nil
}

func (p *Plugin) classOf(e ecs.Entity) string {
	if k := p.keptOf(e); k != nil && k.Class != "" {
		return k.Class
	} else if s := p.slots.Read(e); s != nil {
		return s.Class
	} else if made := p.parts.Read(e); made != nil {
		return made.Class
	} else if class := p.r.ClassOf(e).Name; class != linkName {
		return class
	}
	return defaultClass
}

func (c *capture) children(e ecs.Entity, base *object, n *scenefile.Node) (err error) {
	if base, err = c.expand(base, e); err != nil {
		return err
	}
	if k := c.keptOf(e); k != nil {
		for key, orphan := range k.Overrides {
			if !slices.ContainsFunc(base.pending, func(p patch) bool { return p.key == key && sameText(p.node, orphan) }) {
				n.Override(key, orphan)
			}
		}
	}
	found, number := map[*object]ecs.Entity{}, base.numbered
	var order, added []string
	for child := range c.w.Children(e) {
		if !c.belongs(child) {
			continue
		}
		o, entry, name := c.counterpart(base, child), &scenefile.Node{}, c.r.Name(child)
		inherited := o != nil && found[o].IsZero()
		if inherited && name == "" {
			c.numbers[child] = o.number
		} else if name == "" {
			if number++; c.live {
				entry.Number = 2*MaxObjects + number // which no new version of a prefab can take
			}
			c.numbers[child] = cmp.Or(entry.Number, number)
		}
		key := scenefile.Key(name, c.numbers[child])
		if inherited {
			found[o] = child
			n.Override(key, entry)
		} else if o, err = c.origin(child, entry); err != nil {
			return err
		} else {
			entry.Name, n.Children = name, append(n.Children, entry)
		}
		if child.IsLocal() == e.IsLocal() { // the others always come last
			if order = append(order, key); !inherited {
				added = append(added, key)
			}
		}
		c.depths[child] = c.depths[e] + 1
		if err := c.add(child, o, entry); err != nil {
			return err
		}
	}
	var expected []string
	for _, o := range base.children {
		if child, ok := found[o]; !ok {
			n.Override(o.key(), &scenefile.Node{Removed: true})
		} else if child.IsLocal() == e.IsLocal() {
			expected = append(expected, o.key())
		}
	}
	if !slices.Equal(order, append(expected, added...)) {
		n.Order = order
	}
	return nil
}

func sameText(a, b *scenefile.Node) bool {
	return a.Removed == b.Removed && slices.Equal(scenefile.Format(a), scenefile.Format(b))
}

// origin notes in n what an entity is made from, and returns that.
func (c *capture) origin(e ecs.Entity, n *scenefile.Node) (*object, error) {
	if source := c.Source(e); source != "" {
		t, err := c.templateOf(*c.links.Read(e))
		if err != nil {
			return nil, fmt.Errorf("%s: %w", c.r.Describe(e), err)
		}
		n.Prefab = string(source)
		return t.instance, nil
	}
	n.Class = c.classOf(e)
	return c.blank(n.Class), nil
}

// renumber gives the objects without a name the numbers that they have in the text.
func (c *capture) renumber() {
	for _, item := range c.items {
		if number, ok := c.numbers[item.e]; ok {
			c.slots.Set(item.e, slot{int32(number), c.classOf(item.e)})
		}
	}
}

// prune drops the overrides that change nothing.
func prune(n *scenefile.Node) {
	for _, child := range n.Children {
		prune(child)
	}
	maps.DeleteFunc(n.Overrides, func(_ string, o *scenefile.Node) bool {
		prune(o)
		return o.Empty()
	})
}

func (c *capture) fill() error {
	for _, item := range c.items {
		pl, err := c.baselineOf(item.base)
		if err != nil {
			return err
		}
		rest := cmp.Or(c.keptOf(item.e), &scenefile.Node{})
		c.members(item, pl, rest)
		if c.wiring(item, rest); c.err != nil {
			return fmt.Errorf("%s: %w", c.r.Describe(item.e), c.err)
		}
	}
	return nil
}

// valuesOf returns e's components and their members, frozen.
func (p *Plugin) valuesOf(e ecs.Entity, refer func(ecs.Entity) any) map[key]any {
	values := map[key]any{}
	for _, t := range p.r.TypesOf(e) {
		values[key{component: t.Name}] = present{}
		for _, m := range p.stored(t) {
			if value, err := m.Get(e); err == nil {
				values[key{t.Name, m.Name}] = freeze(value, m.narrow, refer)
			}
		}
	}
	return values
}

func (c *capture) members(item captured, pl *plan, rest *scenefile.Node) {
	values := c.valuesOf(item.e, func(target ecs.Entity) any { return c.refer(item.e, target) })
	c.addKept(values, rest)
	changes := map[key]any{}
	for k, value := range values {
		was, had := pl.baseline[k]
		if m := c.settable(k); !had && m != nil {
			was, had = freeze(pl.mould.Get(m), isNarrow(m.Type, 0), nil), true
		} else if t := registryx.TypeNamed(c.r, k.component); !had && t != nil && k.member == "" {
			_, implied := ecsx.Requirer(c.w, item.e, t.ID)
			was, had = present{}, implied || t.Name == linkName
		}
		if change, differs := difference(was, value); differs || !had {
			if changes[k] = change; infinite(change) {
				c.err = fmt.Errorf("%s.%s is not a finite number", k.component, k.member)
			}
		}
	}
	for k := range pl.baseline {
		if _, has := values[k]; !has && k.member == "" {
			changes[k] = nil
		}
	}
	item.node.Entries = entriesOf(changes)
}

func (c *capture) addKept(values map[key]any, rest *scenefile.Node) {
	for _, e := range rest.Entries {
		own := key{component: e.Key}
		members, isObject := e.Value.(map[string]any)
		if _, has := values[own]; !has && !isObject {
			values[own] = e.Value
		} else if !has && slices.Contains(rest.Order, e.Key) {
			values[own] = present{}
		} else if !has {
			continue // it was removed, with its unknown members
		}
		for name, value := range members {
			if now, has := values[key{e.Key, name}]; has && (refers(value) || !c.isDefault(key{e.Key, name}, now)) {
				value = withRefs(now, value)
			}
			values[key{e.Key, name}] = value
		}
	}
}

// isDefault tells a member that has not been set since its value was kept.
func (c *capture) isDefault(k key, frozen any) bool {
	m := c.settable(k)
	if m == nil {
		return false
	}
	blank, _ := c.mould(defaultClass)
	return reflect.DeepEqual(frozen, freeze(blank.Get(m), isNarrow(m.Type, 0), nil))
}

// entriesOf groups values by component.
func entriesOf(values map[key]any) (entries []scenefile.Entry) {
	if len(values) == 0 {
		return nil
	}
	for _, k := range slices.SortedFunc(maps.Keys(values), key.compare) {
		if len(entries) == 0 || entries[len(entries)-1].Key != k.component {
			entries = append(entries, scenefile.Entry{Key: k.component, Value: map[string]any{}})
		}
		last := &entries[len(entries)-1]
		if members, ok := last.Value.(map[string]any); ok && k.member != "" {
			members[k.member] = values[k]
		} else if !reflect.DeepEqual(values[k], present{}) {
			last.Value = values[k]
		}
	}
	return entries
}

func (c *capture) wiring(item captured, rest *scenefile.Node) {
	e, n := item.e, item.node
	signals := c.r.Signals(e)
	for _, t := range c.r.TypesOf(e) {
		signals = signals[len(t.Signals()):]
	}
	for _, s := range signals {
		if !slices.ContainsFunc(item.base.signals, func(signature string) bool {
			name, _, _ := strings.Cut(signature, "(")
			return strings.EqualFold(strings.TrimSpace(name), s.Name)
		}) {
			n.Signals = append(n.Signals, s.String())
		}
	}
	live := rest.Connect
	for _, made := range slices.Backward(c.r.Connections(e)) {
		target := c.refer(e, made.Target)
		if _, outside := target.(ecs.Entity); outside {
			target = c.absolute(made.Target)
		}
		if ref, ok := target.(scenefile.Ref); ok {
			live = append(live, scenefile.Connection{Signal: made.Signal, Target: string(ref), Command: made.Command, Priority: made.Priority})
		}
	}
	wiringChanges(n, item.base.connections, live)
}

// refer returns the path from one object to another: a relative one within the
// tree, and else an absolute one.
func (c *capture) refer(from, to ecs.Entity) any {
	if !c.w.Alive(to) {
		return nil
	}
	if _, inside := c.depths[to]; !inside {
		ref := c.absolute(to)
		if c.live {
			return to
		} else if ref == nil && !c.lenient {
			c.err = fmt.Errorf("it refers to %s, which is outside the scene and has no path", c.r.Describe(to))
		}
		return ref
	}
	up, down := 0, []string(nil)
	for from != to {
		if c.depths[from] > c.depths[to] {
			from, up = c.w.Parent(from), up+1
		} else {
			down, to = append(down, scenefile.Key(c.r.Name(to), c.numbers[to])), c.w.Parent(to)
		}
	}
	slices.Reverse(down)
	return scenefile.Ref(path.Clean(strings.Repeat("../", up) + strings.Join(down, "/")))
}

func (c *capture) absolute(e ecs.Entity) any {
	if path := c.r.Path(e); path != "" {
		return scenefile.Ref(strings.ReplaceAll(path, "/#", "/##"))
	}
	return nil
}
