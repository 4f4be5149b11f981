package lists

import (
	"slices"
	"strings"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/gui/internal/widgets/controls"
)

// Classes returns the package's classes.
func Classes() []*ui.Class {
	list := &ui.Class{
		Name: "CEGUI/Listbox", Also: []string{"CEGUI/ComboDropList", "CEGUI/MultiColumnList"}, Focus: ui.ClickFocus,
		New:        func(w *ui.Widget) ui.Behaviour { return newList(w) },
		Properties: slices.Concat(modelProperties("Sort"), listProperties(), columnProperties()),
		Ignored: []string{
			"ItemTooltips", "ColumnsMovable", "NominatedSelectionColumnID", "NominatedSelectionRow", "RowCount",
			// These are read where a look does not define them.
			"TextColour", "SelectedTextColour", "DisabledTextColour", "SelectionColour", "SelectionBrush", "ItemPadding",
		},
	}
	return []*ui.Class{
		list,
		{
			Name: "CEGUI/ItemListbox", Base: list, Focus: ui.ClickFocus, Ignored: []string{"AutoResizeEnabled"},
			New: func(w *ui.Widget) ui.Behaviour {
				l := newList(w)
				l.holdsEntries = true
				return l
			},
			Properties: []ui.Property{
				sortFlag("SortEnabled"),
				ui.Choice("SortMode", []string{"Ascending", "Descending"}, func(l *List) int { return boolIndex(l.m.descending) },
					func(l *List, way int) { _ = l.m.Sort(l.m.column, way == 1) }),
			},
		},
		{
			Name: "CEGUI/ItemEntry", New: func(w *ui.Widget) ui.Behaviour { return &Entry{w: w} },
			Properties: []ui.Property{ui.Bool("Selected", (*Entry).Selected, (*Entry).SetSelected)},
			Ignored:    []string{"Selectable"},
		},
		{
			Name: "CEGUI/ListHeader", New: func(*ui.Widget) ui.Behaviour { return &header{} },
			Properties: []ui.Property{ui.StringField("SegmentWidgetType", func(h *header) *string { return &h.segmentType })},
			Ignored:    []string{"SortSettingEnabled", "ColumnsSizable", "ColumnsMovable", "SortColumnID", "SortDirection"},
		},
		{
			Name: "CEGUI/ListHeaderSegment", New: func(w *ui.Widget) ui.Behaviour { return &segment{w: w} },
			Properties: []ui.Property{
				ui.Bool("Sorted", func(s *segment) bool { return s.sorting() != 0 }, nil),
				ui.String("ColumnFormatting", (*segment).formatting, nil),
			},
			Ignored: []string{"SizingCursorImage", "MovingCursorImage", "Sizable", "Clickable", "Dragable", "SortDirection"},
		},
		{
			Name: "CEGUI/Combobox", Focus: ui.KeyFocus, New: newCombo,
			Properties: append(modelProperties("SortList"), comboProperties()...),
			Ignored: []string{
				"SingleClickMode", "AutoSizeListHeight", "AutoSizeListWidth", "CaretIndex",
				"SelectionStart", "SelectionLength", "EditSelectionStart", "EditSelectionLength",
			},
		},
	}
}

func boolIndex(on bool) int {
	if on {
		return 1
	}
	return 0
}

// checked makes a property whose setter may refuse a text.
func checked[B any](name string, get func(B) string, set func(B, string) error) ui.Property {
	p := ui.String(name, get, nil)
	p.Set = func(w *ui.Widget, text string) error { return set(w.Behaviour.(B), text) }
	return p
}

// sortFlag makes a property that turns the sorting on, by the first column unless it is on already.
func sortFlag(name string) ui.Property {
	return ui.Bool(name, func(l Lister) bool { return l.Model().column >= 0 }, func(l Lister, on bool) {
		if m := l.Model(); on != (m.column >= 0) {
			_ = m.Sort(boolIndex(on)-1, m.descending) // both are allowed
		}
	})
}

func modelProperties(sort string) []ui.Property {
	return []ui.Property{
		checked("Items", func(l Lister) string { return l.Model().itemsText() }, func(l Lister, text string) error { return l.Model().setItemsText(text) }),
		ui.Int("SelectedIndex", func(l Lister) int { return l.Model().Selected() }, func(l Lister, index int) { l.Model().ask(index) }),
		sortFlag(sort),
	}
}

func listProperties() []ui.Property {
	return append(controls.ScrollerProperties(func(l *List) *controls.Scroller { return &l.scroller }),
		ui.Bool("MultiSelect", func(l *List) bool { return l.m.multiple }, func(l *List, on bool) { l.m.SetMultiple(on) }),
		ui.Bool("EndLockEnabled", func(l *List) bool { return l.scroller.Vert.EndLock() }, func(l *List, on bool) { l.scroller.Vert.SetEndLock(on) }),
		ui.Number("IconSize", func(l *List) float32 { return l.iconSize }, func(l *List, side float32) { l.iconSize = geom.Clamp(side, 0, maxIconSize) }),
	)
}

func columnProperties() []ui.Property {
	return []ui.Property{
		checked("Columns", (*List).columnsText, (*List).setColumnsText),
		checked("ColumnHeader", func(*List) string { return "" }, (*List).addColumnHeader),
		ui.BoolField("SortSettingEnabled", func(l *List) *bool { return &l.sortable }),
		ui.BoolField("ColumnsSizable", func(l *List) *bool { return &l.sizable }),
		// Whole rows are selected, whatever else CEGUI's mode says.
		ui.String("SelectionMode", func(l *List) string { return [...]string{"RowSingle", "RowMultiple"}[boolIndex(l.m.multiple)] },
			func(l *List, mode string) { l.m.SetMultiple(strings.HasSuffix(mode, "Multiple")) }),
		ui.Int("SortColumnID", (*List).sortID, (*List).setSortID),
		ui.Choice("SortDirection", []string{"None", "Ascending", "Descending"},
			func(l *List) int { return boolIndex(l.m.column >= 0) * (1 + boolIndex(l.m.descending)) },
			func(l *List, way int) {
				column := max(l.m.column, 0)
				if way == 0 {
					column = -1
				}
				_ = l.m.Sort(column, way == 2) // it was allowed before
			}),
	}
}

// sortID returns the ID of the sorted column: its number, unless a file has given it another.
func (l *List) sortID() int {
	if c := l.m.column; c >= 0 && c < len(l.columns) && l.numbered() {
		return l.columns[c].id
	}
	return l.m.column
}

func (l *List) setSortID(id int) {
	if l.numbered() {
		id = slices.IndexFunc(l.columns, func(c Column) bool { return c.id == id })
	}
	_ = l.m.Sort(min(max(id, -1), MaxColumns-1), l.m.descending) // it is within the range
}

func (l *List) numbered() bool {
	return slices.ContainsFunc(l.columns, func(c Column) bool { return c.id != 0 })
}

func comboProperties() []ui.Property {
	// of makes a property that stands for one of a part's.
	of := func(name, part, its string) ui.Property {
		get := func(c *Combo) (text string) {
			if w := c.w.Part(part); w != nil {
				text, _ = w.Property(its)
			}
			return text
		}
		return checked(name, get, func(c *Combo, text string) error { return c.w.Part(part).SetProperty(its, text) })
	}
	return []ui.Property{
		ui.Bool("ReadOnly", (*Combo).ReadOnly, (*Combo).SetReadOnly),
		ui.Int("VisibleItems", func(c *Combo) int { return c.rows }, func(c *Combo, rows int) { c.rows = max(rows, 0) }),
		of("Placeholder", boxPart, "Placeholder"),
		of("MaxEditTextLength", boxPart, "MaxTextLength"),
		of("ValidationString", boxPart, "ValidationString"),
		of("ForceVertScrollbar", dropPart, "ForceVertScrollbar"),
		of("ForceHorzScrollbar", dropPart, "ForceHorzScrollbar"),
	}
}
