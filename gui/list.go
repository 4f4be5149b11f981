package gui

import (
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/gui/internal/widgets/lists"
	"github.com/carina-engine/carina/registry"
)

// ListBox shows items as rows, with columns if it is given any.
type ListBox struct{ ItemList }

// ListColumn is a column of a [ListBox].
type ListColumn struct {
	// Text is its heading.
	Text string
	// Width is in pixels, and Share a part of the list's width that is added to it. With
	// neither, it shares what the others leave.
	Width, Share float32
	// Align is any but [TextJustify].
	Align TextAlign
}

func (l ListBox) list() *lists.List { return l.w.Behaviour.(*lists.List) }

// Multiple reports whether several items can be selected.
func (l ListBox) Multiple() bool { return l.flag("MultiSelect") }

// SetMultiple lets the user select several items, with Ctrl and Shift.
func (l ListBox) SetMultiple(on bool) { l.setFlag("MultiSelect", on) }

// Selection returns the indexes of the selected items, ascending.
func (l ListBox) Selection() []int { return sampled(l.Widget, "selection", l.model().Selection()) }

// SetSelection selects some items and no others.
func (l ListBox) SetSelection(indexes []int) error { return l.model().SetSelection(indexes) }

// Pointed returns the index of the item under the pointer, or -1.
func (l ListBox) Pointed() int { return sampled(l.Widget, "pointed", l.list().Pointed()) }

// Columns returns its columns, with the widths that the user has dragged them to.
func (l ListBox) Columns() (columns []ListColumn) {
	for _, c := range l.list().Columns() {
		columns = append(columns, ListColumn{c.Text, c.Width.Offset, c.Width.Scale, TextAlign(c.Align)})
	}
	return sampled(l.Widget, "columns", columns)
}

func (c ListColumn) inner() lists.Column {
	return lists.Column{Text: c.Text, Width: ui.Dim{Scale: c.Share, Offset: c.Width}, Align: lists.Align(c.Align)}
}

// SetColumns gives it columns under a header, or with none takes the header away.
func (l ListBox) SetColumns(columns []ListColumn) error {
	given := make([]lists.Column, len(columns))
	for i, c := range columns {
		given[i] = c.inner()
	}
	return l.list().SetColumns(given)
}

// Sortable reports whether a click on a heading sorts by its column, as it does at first.
func (l ListBox) Sortable() bool { return l.flag("SortSettingEnabled") }

// SetSortable says whether a click on a heading sorts by its column.
func (l ListBox) SetSortable(on bool) { l.setFlag("SortSettingEnabled", on) }

// IconSize returns the side of the square that icons are shrunk to, or 0 for the font's height.
func (l ListBox) IconSize() float32 {
	return sampled(l.Widget, "iconSize", l.w.NumberProperty("IconSize", 0))
}

// SetIconSize sets that side. The rows grow to hold it.
func (l ListBox) SetIconSize(side float32) { l.must("IconSize", ui.FormatNumber(side)) }

// Scroll returns how many pixels of rows lie above the view.
func (l ListBox) Scroll() float64 {
	l.w.Context().Layout()
	return sampled(l.Widget, "scroll", l.list().Scroll())
}

// SetScroll moves the view, no further than the rows go.
func (l ListBox) SetScroll(to float64) { l.list().SetScroll(to) }

// ScrollTo scrolls as little as shows the item at an index.
func (l ListBox) ScrollTo(index int) { l.list().ScrollTo(index) }

// FollowEnd reports whether a view at the bottom stays there as items are added.
func (l ListBox) FollowEnd() bool { return l.flag("EndLockEnabled") }

// SetFollowEnd makes a view at the bottom stay there as items are added, as a log wants.
func (l ListBox) SetFollowEnd(on bool) { l.setFlag("EndLockEnabled", on) }

// OnSorted calls a function when the user has clicked a heading. See [Widget.On].
func (l ListBox) OnSorted(call func(column int, descending bool)) (cancel func()) {
	return l.On(string(lists.Sorted), func(args []any) {
		args = append(args, nil, nil) // what a script emits may be anything
		column, _ := registry.Convert[int](args[0])
		call(column, args[1] == true)
	})
}

func (p *Plugin) registerLists() {
	p.registerItemList()
	k := define[ListBox](p, class{
		Name: "ListBox", Base: "ItemList", Type: "Listbox", Is: behaves[*lists.List],
		Doc: "Items as rows, with columns if it is given any.",
	})
	k.property("multiple", "Whether several items can be selected, with Ctrl and Shift.", ListBox.Multiple, ListBox.SetMultiple)
	k.property("selection", "The indexes of the selected items, ascending.", ListBox.Selection, ListBox.SetSelection)
	k.property("pointed", "The index of the item under the pointer, or -1.", ListBox.Pointed, nil)
	k.property("columns", `Its columns, each a heading or { text, width, align }. A width is pixels or such as "30%".`,
		func(l ListBox) (all []any) {
			for _, c := range l.Columns() {
				column := c.inner()
				all = append(all, column.Encode())
			}
			return all
		},
		func(l ListBox, values []any) error {
			columns, err := lists.DecodeAll("column", values, lists.DecodeColumn)
			if err != nil {
				return err
			}
			return l.list().SetColumns(columns)
		})
	k.property("sortable", "Whether a click on a heading sorts by its column.", ListBox.Sortable, ListBox.SetSortable)
	k.property("iconSize", "The side of the square that icons are shrunk to, or 0 for the font's height.", ListBox.IconSize, ListBox.SetIconSize)
	k.property("scroll", "How many pixels of rows lie above the view.", ListBox.Scroll, ListBox.SetScroll)
	k.property("followEnd", "Whether a view at the bottom stays there as items are added.", ListBox.FollowEnd, ListBox.SetFollowEnd)
	k.method("scrollTo(index)", "Scrolls as little as shows an item.", ListBox.ScrollTo)
	k.signal("sorted(column, descending)", "The user has clicked a heading.")
	p.registerComboBox()
}
