package outline

import (
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/gui"
)

// A row is an object's item in a tree. The zero Entity's holds the objects without a parent.
type row struct {
	e        ecs.Entity
	id       gui.TreeID
	parent   *row // nil once it has gone
	children []*row
	drawn    uint32 // the mirror's version when it was last brought up to date
	was, is  int32  // its places among its siblings before and after a change; is is -1 if it has none
	loaded   bool   // its children have rows
}

// A source says what a mirror shows.
type source interface {
	// appendChildren appends what is directly in an object, or for the registry's root the top level.
	appendChildren(to []ecs.Entity, of ecs.Entity) []ecs.Entity
	hasChildren(e ecs.Entity) bool
	// dim reports whether an object is there only for context.
	dim(e ecs.Entity) bool
}

// A mirror keeps a tree like a part of the world. Only what has been expanded has rows,
// and only the rows in view have an icon, marks and a present name.
type mirror struct {
	gui.Tree
	core   *core.Core
	source source
	top    row
	rows   map[ecs.Entity]*row
	// open has what the user has expanded or collapsed. All else is as openAtFirst says.
	open        map[ecs.Entity]bool
	openAtFirst bool

	version uint32
	changed bool         // rows have come or gone since the selection was last set
	stack   []ecs.Entity // the children of the rows that are being worked on
	behind  []*row
	note    func(gui.TreeID, any)
}

func newMirror(c *core.Core, tree gui.Tree, from source) *mirror {
	m := &mirror{Tree: tree, core: c, source: from, rows: map[ecs.Entity]*row{}, open: map[ecs.Entity]bool{}, version: 1}
	m.top.loaded = true
	m.note = func(_ gui.TreeID, value any) {
		if r, ok := value.(*row); ok && r.drawn != m.version {
			m.behind = append(m.behind, r)
		}
	}
	tree.OnExpanded(m.toggled)
	tree.OnCollapsed(m.toggled)
	return m
}

// row returns the row of an item, or nil.
func (m *mirror) row(id gui.TreeID) *row {
	r, _ := m.Item(id).Value.(*row)
	return r
}

// entity returns the object of an item, or zero.
func (m *mirror) entity(id gui.TreeID) ecs.Entity {
	if r := m.row(id); r != nil {
		return r.e
	}
	return ecs.Entity{}
}

func (m *mirror) entities(ids []gui.TreeID) (entities []ecs.Entity) {
	for _, id := range ids {
		if e := m.entity(id); !e.IsZero() {
			entities = append(entities, e)
		}
	}
	return entities
}

func (m *mirror) toggled(id gui.TreeID) {
	if r := m.row(id); r != nil {
		if m.open[r.e] = m.Item(id).Expanded; m.open[r.e] && !r.loaded {
			m.load(r)
		}
	}
}

func (m *mirror) isOpen(e ecs.Entity) bool {
	if open, chosen := m.open[e]; chosen {
		return open
	}
	return m.openAtFirst
}

func (m *mirror) load(r *row) {
	r.loaded = true
	m.follow(r)
}

// update brings the rows up to date, in a time that is linear in their number.
func (m *mirror) update() {
	m.version++
	m.top.e = m.core.Registry.Root()
	m.follow(&m.top)
}

// reset forgets all rows.
func (m *mirror) reset() {
	clear(m.rows)
	clear(m.open)
	m.top.children, m.changed = nil, true
	m.core.Fail(m.RemoveItem(0))
}

func (m *mirror) follow(r *row) {
	base := len(m.stack)
	m.stack = m.source.appendChildren(m.stack, r.e)
	now, same := m.stack[base:], 0
	for same < len(now) && same < len(r.children) && r.children[same].e == now[same] {
		same++
	}
	if same < len(now) || same < len(r.children) {
		m.rearrange(r, now, same)
	}
	m.stack = m.stack[:base]
	for _, child := range r.children {
		if child.loaded {
			m.follow(child)
		}
	}
}

// rearrange gives a row other children, of which the first few are the same. It keeps as many
// items as it easily can, and makes those that have moved anew.
func (m *mirror) rearrange(r *row, now []ecs.Entity, same int) {
	m.changed = true
	old, tail := r.children[same:], 0
	for now = now[same:]; tail < len(now) && tail < len(old) && old[len(old)-1-tail].e == now[len(now)-1-tail]; {
		tail++
	}
	old, after, now := old[:len(old)-tail], old[len(old)-tail:], now[:len(now)-tail]
	kept := m.keep(r, old, now)
	for _, child := range old {
		if child.is < 0 {
			m.core.Fail(m.RemoveItem(child.id))
			m.forget(child)
		}
	}
	for i := 0; i < len(now); i++ {
		from := i
		for i < len(now) && kept[i] == nil {
			i++
		}
		var before gui.TreeID
		if i < len(now) {
			before = kept[i].id
		} else if tail > 0 {
			before = after[0].id
		}
		m.insert(r, now[from:i], kept[from:i], before)
	}
	r.children = slices.Replace(r.children, same, same+len(old), kept...)
}

// keep returns, for each object, the old row that can stay where it is, or nil.
func (m *mirror) keep(r *row, old []*row, now []ecs.Entity) []*row {
	kept := make([]*row, len(now))
	for i, child := range old {
		child.was, child.is = int32(i), -1
	}
	for i := 0; i < len(now) && len(old) > 0; i++ {
		if child := m.rows[now[i]]; child != nil && child.parent == r {
			kept[i], child.is = child, int32(i)
		}
	}
	// Of two that have passed each other, the one that is further from its place has moved.
	for i, j := 0, 0; i < len(kept) && j < len(old); {
		switch a, b := kept[i], old[j]; {
		case a == nil:
			i++
		case b.is < 0:
			j++
		case a == b:
			i, j = i+1, j+1
		case int(b.is)-i > int(a.was)-j:
			kept[b.is], b.is = nil, -1
		default:
			kept[i], a.is = nil, -1
		}
	}
	return kept
}

func (m *mirror) forget(r *row) {
	if r.parent = nil; m.rows[r.e] == r {
		delete(m.rows, r.e)
	}
	for _, child := range r.children {
		m.forget(child)
	}
}

// insert makes the rows of some objects, with all that is open in them, before an item or for 0 at the end.
func (m *mirror) insert(parent *row, entities []ecs.Entity, rows []*row, before gui.TreeID) {
	if len(entities) == 0 {
		return
	}
	first, err := m.AddItems(m.draft(parent, entities, rows), parent.id)
	number(rows, first)
	for i := 0; i < len(rows) && before != 0 && err == nil; i++ {
		err = m.MoveItem(rows[i].id, parent.id, before)
	}
	if err != nil {
		number(rows, noItem)
		m.core.Fail(err)
	}
}

// noItem starts the IDs of rows for which the tree had no room.
const noItem gui.TreeID = -1 << 30

func (m *mirror) draft(parent *row, entities []ecs.Entity, rows []*row) []gui.TreeItem {
	items := make([]gui.TreeItem, len(entities))
	for i, e := range entities {
		r := &row{e: e, parent: parent, loaded: m.isOpen(e)}
		rows[i], m.rows[e] = r, r
		items[i] = gui.TreeItem{Text: m.core.Registry.Name(e), Value: r, Expanded: r.loaded}
		if base := len(m.stack); r.loaded {
			m.stack = m.source.appendChildren(m.stack, e)
			r.children = make([]*row, len(m.stack)-base)
			items[i].Children = m.draft(r, m.stack[base:], r.children)
			m.stack = m.stack[:base]
		}
	}
	return items
}

// number gives rows the IDs that AddItems gave their items, and returns the next.
func number(rows []*row, next gui.TreeID) gui.TreeID {
	for _, r := range rows {
		r.id = next
		next = number(r.children, next+1)
	}
	return next
}

// reveal expands what an object is in, and returns its row, or nil if the tree does not show it.
func (m *mirror) reveal(e ecs.Entity) *row {
	if r := m.rows[e]; r != nil {
		return r
	}
	above := e
	for m.rows[above] == nil && !above.IsZero() {
		if above = m.core.World.Parent(above); above == m.top.e {
			return nil
		}
		m.open[above] = true
	}
	if r := m.rows[above]; r != nil && !r.loaded {
		m.load(r)
		m.core.Fail(m.Expand(r.id))
	}
	return m.rows[e]
}

// draw brings the rows in view up to date.
func (m *mirror) draw() {
	m.VisitInView(m.note)
	for _, r := range m.behind {
		item := describe(m.core, r.e)
		if r.drawn = m.version; m.source.dim(r.e) {
			item.Color = dimmed
		}
		item.Value, item.Lazy = r, !r.loaded && m.source.hasChildren(r.e)
		item.Expanded = r.loaded && m.Item(r.id).Expanded
		m.core.Fail(m.SetItem(r.id, item))
	}
	clear(m.behind)
	m.behind = m.behind[:0]
}
