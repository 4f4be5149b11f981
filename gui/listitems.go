package gui

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/gui/internal/widgets/lists"
	"github.com/carina-engine/carina/registry"
)

// MaxListItems is the most items that a [ListBox] or a [ComboBox] holds.
const MaxListItems = lists.MaxItems

// ListItem is one item of a [ListBox] or a [ComboBox]. Its texts are never markup.
type ListItem struct {
	Text string
	// Cells are the texts of the columns after the first.
	Cells []string
	// Icon is an image of an imageset, such as "Icons/Sword", or a picture file.
	Icon string
	// Color is the colour of its texts, or zero for the skin's.
	Color   geom.Color
	Tooltip string
	// Disabled keeps the user from choosing it.
	Disabled bool
	// Value is for the game: nil, a bool, a string or a number, which reads back as a float64.
	Value any
}

// ItemList is what a [ListBox] and a [ComboBox] have in common. An index counts the
// items in the order in which they were given, however they are sorted.
type ItemList struct{ Widget }

func (l ItemList) model() *lists.Model { return l.w.Behaviour.(lists.Lister).Model() }

// Count returns how many items it has.
func (l ItemList) Count() int { return sampled(l.Widget, "count", l.model().Count()) }

func (l ItemList) copyOf(index int) ListItem {
	item := ListItem(l.model().Item(index))
	item.Cells = slices.Clone(item.Cells)
	item.Value, _ = lists.PlainValue(item.Value) // a source's may be anything
	return item
}

// Item returns a copy of an item, or the zero one if there is none at the index.
func (l ItemList) Item(index int) ListItem {
	return sampled(l.Widget, "item:"+strconv.Itoa(index), l.copyOf(index))
}

// Items returns a copy of all its items.
func (l ItemList) Items() []ListItem {
	items := make([]ListItem, l.model().Count())
	for i := range items {
		items[i] = l.copyOf(i)
	}
	return sampled(l.Widget, "items", items)
}

// SetItems replaces its items. What was selected stays so if a new item has its value,
// or else its text. After an error nothing has changed.
func (l ItemList) SetItems(items []ListItem) error {
	given := make([]lists.Item, len(items))
	for i, item := range items {
		given[i] = lists.Item(item)
	}
	return l.model().SetItems(given)
}

// SetTexts is [ItemList.SetItems] for items that have only a text.
func (l ItemList) SetTexts(texts ...string) error {
	items := make([]lists.Item, len(texts))
	for i, text := range texts {
		items[i].Text = text
	}
	return l.model().SetItems(items)
}

// AddItem adds an item after the others.
func (l ItemList) AddItem(item ListItem) error { return l.InsertItem(l.model().Count(), item) }

// InsertItem adds an item before the one at an index.
func (l ItemList) InsertItem(index int, item ListItem) error {
	return l.model().Insert(index, lists.Item(item))
}

// SetItem replaces one item.
func (l ItemList) SetItem(index int, item ListItem) error {
	return l.model().Set(index, lists.Item(item))
}

// RemoveItem takes one item out.
func (l ItemList) RemoveItem(index int) error { return l.model().Remove(index) }

// SetSource makes it hold no items, but ask a function for those that come into view.
// That happens at any time, so the function must only read.
func (l ItemList) SetSource(count int, source func(index int) ListItem) error {
	if source == nil {
		return l.model().SetSource(count, nil)
	}
	return l.model().SetSource(count, func(index int) lists.Item { return lists.Item(source(index)) })
}

// Refresh says that the source has other items, and how many.
func (l ItemList) Refresh(count int) error { return l.model().Refresh(count) }

// Selected returns the index of the selected item, the lowest of several, or -1.
func (l ItemList) Selected() int { return sampled(l.Widget, "selected", l.model().Selected()) }

// SetSelected selects only the item at an index and scrolls to it, or none for -1.
func (l ItemList) SetSelected(index int) error { return l.model().Select(index) }

// Value returns the selected item's value, or its text if it has none, or else nil.
func (l ItemList) Value() (value any) {
	if index := l.model().Selected(); index >= 0 {
		item := l.copyOf(index)
		if value = item.Value; value == nil {
			value = item.Text
		}
	}
	return sampled(l.Widget, "value", value)
}

// SetValue selects the item that [ItemList.IndexOf] finds, or none.
func (l ItemList) SetValue(value any) { _ = l.SetSelected(l.indexOf(value)) } // it was just found

// IndexOf returns the index of the first item with a value, or with that text and no value, or -1.
func (l ItemList) IndexOf(value any) int { return sampled(l.Widget, "indexOf", l.indexOf(value)) }

func (l ItemList) indexOf(value any) int {
	plain, err := lists.PlainValue(value)
	if err != nil || plain == nil {
		return -1
	}
	return l.model().IndexOf(plain)
}

// Sort keeps it sorted by the texts of a column, with numbers by their size, or for -1
// as the items were given. Their indexes stay as they are.
func (l ItemList) Sort(column int, descending bool) error { return l.model().Sort(column, descending) }

// SortColumn returns the column that it is sorted by, or -1.
func (l ItemList) SortColumn() int {
	column, _ := l.model().Sorting()
	return sampled(l.Widget, "sortColumn", column)
}

// SortDescending reports whether the greatest comes first.
func (l ItemList) SortDescending() bool {
	_, descending := l.model().Sorting()
	return sampled(l.Widget, "sortDescending", descending)
}

// Rows returns the indexes of the items as they show, from the top.
func (l ItemList) Rows() []int { return sampled(l.Widget, "rows", l.model().Order()) }

// OnChanged calls a function when the selection has changed, by the user or the code.
// It gets [ItemList.Selected]. See [Widget.On].
func (l ItemList) OnChanged(call func(index int)) (cancel func()) {
	return hearValue(l.Widget, ui.Changed, call)
}

// OnAccepted calls a function when the user has double clicked a list's item or pressed
// Enter on it, or has chosen in a combo box. See [Widget.On].
func (l ItemList) OnAccepted(call func(index int)) (cancel func()) {
	return hearValue(l.Widget, ui.Accepted, call)
}

// scriptSource is SetSource for a script's function. Of its mistakes only the first is reported.
func (l ItemList) scriptSource(count int, source registry.Callable) error {
	failed := false
	undo, err := l.model().LendSource(count, func(index int) (item lists.Item) {
		value, err := source.Call(float64(index))
		if err == nil && !registry.Ended(source) {
			item, err = lists.DecodeItem(value)
		}
		if err != nil && !failed {
			failed = true
			l.p.app.Fail(fmt.Errorf("the source of %s, for item %d: %w", l.Path(), index, err))
		}
		return item
	})
	if err == nil {
		l.p.app.Registry.Declare(l.model(), undo)
	}
	return err
}

// withItem adapts a change to the forms in which scripts give an item.
func withItem(change func(ItemList, int, ListItem) error) func(ItemList, int, any) error {
	return func(l ItemList, index int, value any) error {
		item, err := lists.DecodeItem(value)
		if err != nil {
			return err
		}
		return change(l, index, ListItem(item))
	}
}

func (p *Plugin) registerItemList() {
	const forms = "An item is a text, a list of its columns' texts, or { text, cells, icon, color, tooltip, disabled, value }."
	encode := func(item ListItem) any { return (*lists.Item)(&item).Encode() }
	k := define[ItemList](p, class{
		Name: "ItemList", Base: baseClass, Type: "Listbox", Is: behaves[lists.Lister],
		Doc: "What a ListBox and a ComboBox have in common. An index counts the items as they were given, however they are sorted.",
	})
	k.property("items", "A copy of its items. Setting it keeps those selected that have the same value or text. "+forms,
		func(l ItemList) (all []any) {
			for _, item := range l.Items() {
				all = append(all, encode(item))
			}
			return all
		},
		func(l ItemList, values []any) error {
			items, err := lists.DecodeAll("item", values, lists.DecodeItem)
			if err != nil {
				return err
			}
			return l.model().SetItems(items)
		})
	k.property("count", "How many items it has.", ItemList.Count, nil)
	k.property("selected", "The index of the selected item, the lowest of several, or -1.", ItemList.Selected, ItemList.SetSelected)
	k.property("value", "The selected item's value, or its text if it has none, or null.", ItemList.Value, ItemList.SetValue)
	k.property("sortColumn", "The column that it is sorted by, or -1.", ItemList.SortColumn, func(l ItemList, column int) error {
		_, descending := l.model().Sorting()
		return l.Sort(column, descending)
	})
	k.property("sortDescending", "Whether the greatest comes first.", ItemList.SortDescending, func(l ItemList, on bool) error {
		column, _ := l.model().Sorting()
		return l.Sort(column, on)
	})
	k.method("item(index)", "Returns a copy of an item, or null.", func(l ItemList, index int) any {
		if index < 0 || index >= l.Count() {
			return nil
		}
		return encode(l.Item(index))
	})
	insert := withItem(ItemList.InsertItem)
	k.method("addItem(item)", "Adds an item after the others. "+forms, func(l ItemList, item any) error { return insert(l, l.model().Count(), item) })
	k.method("insertItem(index, item)", "Adds an item before another.", insert)
	k.method("setItem(index, item)", "Replaces one item.", withItem(ItemList.SetItem))
	k.method("removeItem(index)", "Takes one item out.", ItemList.RemoveItem)
	k.method("indexOf(value)", "Returns the index of the first item with a value, or with that text and no value, or -1.", ItemList.IndexOf)
	k.method("rows()", "Lists the indexes of the items as they show, from the top.", ItemList.Rows)
	k.method("setSource(count, source)", "Makes it call source(index) for the items that come into view. That function must only read.", ItemList.scriptSource)
	k.method("refresh(count)", "Says that the source has other items, and how many.", ItemList.Refresh)
	k.signal("changed(index)", "The selection has changed.")
	k.signal("accepted(index)", "The user has double clicked a list's item or pressed Enter on it, or has chosen in a combo box.")
}
