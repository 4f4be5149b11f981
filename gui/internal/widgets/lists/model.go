// Package lists is the behaviour of list boxes and combo boxes. Rows are data, not
// widgets, and only those in view are read and painted.
//
// An index counts the items in the order in which they were given, and a row in the
// order in which they show. The two differ only while a list is sorted.
package lists

import (
	"errors"
	"fmt"
	"slices"

	"github.com/carina-engine/carina/gui/internal/ui"
)

// MaxItems is the most that a list holds.
const MaxItems = 1_000_000

var (
	errBusy   = errors.New("a list's source cannot change its items")
	errSource = errors.New("its items come from a source: change the data, and refresh it")
)

// A Model is the items of a list box or a combo box, with their order and selection.
// Its widget emits [ui.Changed], with the selected index, when the selection changes.
type Model struct {
	selection
	order

	owner   *ui.Widget
	watch   func(change)
	items   []stored
	source  func(index int) Item
	count   int
	version int  // of the items
	reading bool // the source is being called
	lent    bool // the source is from LendSource
}

// A Lister is a [List] or a [Combo].
type Lister interface{ Model() *Model }

// stored is an item, or else the child widget that stands for one.
type stored struct {
	Item
	entry *ui.Widget
}

// change says what has happened to a model.
type change uint8

const (
	chosen   change = iota // only the selection or the order is new
	edited                 // some items are
	replaced               // all are
)

func newModel(owner *ui.Widget, watch func(change)) *Model {
	return &Model{owner: owner, watch: watch, selection: selection{cursor: -1, anchor: -1, asked: -1}, order: order{column: -1}}
}

// announce ends every change.
func (m *Model) announce(c change) {
	if c != chosen {
		m.version++
	}
	if m.watch(c); m.moved {
		m.moved = false
		m.owner.Emit(ui.Changed, m.Selected())
	}
}

// Count returns how many items there are.
func (m *Model) Count() int { return m.count }

func (m *Model) has(index int) bool { return index >= 0 && index < m.count }

// Check returns an error unless there is an item at an index.
func (m *Model) Check(index int) error {
	if !m.has(index) {
		return fmt.Errorf("there is no item %d among its %d", index, m.count)
	}
	return nil
}

// Item returns an item, or the zero one. Do not change its cells.
func (m *Model) Item(index int) Item {
	switch {
	case !m.has(index) || m.reading:
		return Item{}
	case m.source != nil:
		m.reading = true
		defer func() { m.reading = false }()
		return m.source(index)
	}
	s := &m.items[index]
	if s.entry == nil {
		return s.Item
	}
	item := s.Item
	item.Text, item.Tooltip, item.Disabled = s.entry.Text(), s.entry.Tooltip(), !s.entry.Enabled()
	return item
}

// IndexOf returns the index of the first item with a plain value, or with that text
// and no value, or -1.
func (m *Model) IndexOf(value any) int {
	return m.find(func(it Item) bool { return it.key() == value })
}

func (m *Model) find(wanted func(Item) bool) int {
	for i := 0; i < m.count; i++ {
		if wanted(m.Item(i)) {
			return i
		}
	}
	return -1
}

// room returns an error unless the items may change, and become so many.
func (m *Model) room(count int) error {
	switch {
	case m.reading:
		return errBusy
	case count < 0 || count > MaxItems:
		return fmt.Errorf("a list holds from 0 to %d items, not %d", MaxItems, count)
	}
	return nil
}

// editable is room for a change of single items.
func (m *Model) editable(count int) error {
	if m.source != nil {
		return errSource
	}
	return m.room(count)
}

// SetItems replaces the items, or the source. What was selected stays so if an item
// has its value, or else its text. After an error nothing has changed.
func (m *Model) SetItems(items []Item) error { return m.setItems(items, false) }

// setItems takes as many items as before, if they are reworded, for the same in other words.
func (m *Model) setItems(items []Item, reworded bool) (err error) {
	if err := m.room(len(items)); err != nil {
		return err
	}
	fresh := make([]stored, len(items))
	for i := range items {
		if fresh[i].Item, err = items[i].kept(); err != nil {
			return fmt.Errorf("item %d: %w", i, err)
		}
	}
	successors := m.successors(fresh)
	reworded = reworded && len(fresh) == len(m.items)
	m.replace(fresh, nil, len(fresh), func(index int) int {
		if next := successors[index]; next >= 0 || !reworded || fresh[index].Value != nil {
			return next
		}
		return index
	})
	return nil
}

// successors gives the new index, or -1, of each item that the selection refers to.
func (m *Model) successors(fresh []stored) map[int]int {
	marked := slices.Concat(m.selected, []int{m.cursor, m.anchor})
	slices.Sort(marked)
	next, waiting := map[int]int{}, map[any][]int{}
	for _, index := range slices.Compact(marked) {
		if next[index] = -1; m.source != nil || !m.has(index) {
			continue
		}
		// Among equals, the one in the same place is the likeliest.
		if old := m.Item(index); index < len(fresh) && fresh[index].key() == old.key() {
			next[index] = index
		} else {
			waiting[old.key()] = append(waiting[old.key()], index)
		}
	}
	for i := 0; i < len(fresh) && len(waiting) > 0; i++ {
		key := fresh[i].key()
		if stays, ok := next[i]; len(waiting[key]) > 0 && (!ok || stays != i) {
			next[waiting[key][0]], waiting[key] = i, waiting[key][1:]
		}
	}
	return next
}

func (m *Model) replace(items []stored, source func(int) Item, count int, successor func(int) int) {
	old := m.items
	m.items, m.source, m.count, m.stale, m.lent = items, source, count, true, false
	m.renumber(successor)
	if m.has(m.asked) {
		m.only(m.asked)
	}
	for _, s := range old {
		s.discard()
	}
	m.announce(replaced)
}

func (s *stored) discard() {
	if s.entry != nil {
		s.entry.Destroy()
	}
}

// SetSource makes the list ask a function for an item when it needs one. Nothing is selected then.
func (m *Model) SetSource(count int, source func(index int) Item) error {
	if err := m.room(count); err != nil {
		return err
	}
	if source == nil {
		return errors.New("the source is not a function")
	}
	m.replace(nil, source, count, func(int) int { return -1 })
	return nil
}

// Refresh says that the source has other items, and how many. Indexes stay selected.
func (m *Model) Refresh(count int) error {
	if err := m.room(count); err != nil {
		return err
	}
	if m.source == nil {
		return errors.New("it has no source")
	}
	m.replace(nil, m.source, count, func(index int) int {
		if index >= count {
			return -1
		}
		return index
	})
	return nil
}

// Insert puts an item before the one at an index, or at the end for [Model.Count].
func (m *Model) Insert(index int, item Item) error {
	kept, err := item.kept()
	if err != nil {
		return err
	}
	return m.insert(index, stored{Item: kept})
}

func (m *Model) insert(index int, s stored) error {
	if err := m.editable(m.count + 1); err != nil {
		return err
	}
	if index != m.count && !m.has(index) {
		return m.Check(index)
	}
	m.items, m.count, m.stale = slices.Insert(m.items, index, s), m.count+1, true
	if index < m.count-1 {
		m.renumber(func(i int) int {
			if i >= index {
				return i + 1
			}
			return i
		})
	}
	m.announce(edited)
	return nil
}

// Set replaces one item.
func (m *Model) Set(index int, item Item) error {
	kept, err := item.kept()
	if err == nil {
		err = m.editableAt(index)
	}
	if err != nil {
		return err
	}
	old := m.Item(index)
	m.stale = m.stale || old.Cell(m.column) != kept.Cell(m.column)
	s := &m.items[index]
	if s.Item = kept; s.entry != nil {
		s.entry.SetText(kept.Text)
		s.entry.SetTooltip(kept.Tooltip)
		s.entry.SetEnabled(!kept.Disabled)
	}
	m.announce(edited)
	return nil
}

func (m *Model) editableAt(index int) error {
	if err := m.editable(m.count); err != nil {
		return err
	}
	return m.Check(index)
}

// Remove takes an item out.
func (m *Model) Remove(index int) error {
	if err := m.editableAt(index); err != nil {
		return err
	}
	gone := m.items[index]
	m.items, m.count, m.stale = slices.Delete(m.items, index, index+1), m.count-1, true
	m.renumber(func(i int) int {
		switch {
		case i == index:
			return -1
		case i > index:
			return i - 1
		}
		return i
	})
	gone.discard()
	m.announce(edited)
	return nil
}

// itemsText returns the Items property, which has neither a source's items nor child widgets.
func (m *Model) itemsText() string {
	var objects []map[string]any
	for i := range m.items {
		if s := &m.items[i]; s.entry == nil {
			objects = append(objects, s.Encode())
		}
	}
	return formatAll(objects)
}

func (m *Model) setItemsText(text string) error {
	items, err := parseAll("item", text, DecodeItem)
	if err != nil {
		return err
	}
	return m.setItems(items, true) // a file is edited, or a binding follows the language
}

// LendSource is SetSource with a way back to the present items or source. undo does
// nothing once the list has been given others in another way.
func (m *Model) LendSource(count int, source func(index int) Item) (undo func(), err error) {
	oldSource, oldCount, wasLent, items := m.source, m.count, m.lent, make([]Item, len(m.items))
	for i := range items {
		items[i] = m.Item(i)
	}
	if err := m.SetSource(count, source); err != nil {
		return nil, err
	}
	m.lent = true
	return func() {
		// The list has held these before, so it takes them.
		switch {
		case !m.lent || m.owner.Destroyed():
		case oldSource == nil:
			_ = m.SetItems(items)
		default:
			_ = m.SetSource(oldCount, oldSource)
			m.lent = wasLent
		}
	}, nil
}
