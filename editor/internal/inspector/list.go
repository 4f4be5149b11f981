package inspector

import (
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/carina-engine/carina/gui"
)

const (
	pageSize  = 20
	mostItems = 1 << 20
)

// A fold is the button of a value that has parts, which are made only while they show.
type fold struct {
	gui.Button
	line    *line
	atFirst bool
}

func newFold(l *line, atFirst bool) fold {
	f := fold{gui.Add[gui.Button](l.cell, "fold"), l, atFirst}
	stretch(f.Widget, 1)
	f.OnClicked(func() {
		l.sheet.Finish()
		f.set(!f.open())
		l.control(l.values)
	})
	return f
}

func (f fold) open() bool { return f.line.sheet.isOpen(f.line.key, f.atFirst) }

func (f fold) set(open bool) { f.line.sheet.open[f.line.key] = open }

// show gives it a caption, and reports whether the parts are to show.
func (f fold) show(caption string) bool {
	open := f.open()
	f.SetText(caption)
	setArrow(f.Button, open)
	if open || f.line.below.Alive() {
		f.line.body().SetVisible(open)
	}
	return open
}

// part adds a line below this one for a part of its value.
func (l *line) part(sp spec, get func(whole any) any, put func(whole, part any) any) (*line, control) {
	inner := newLine(l.sheet, l.body(), l.key, sp, func(c change) error {
		return l.apply(func(whole any) any { return put(whole, c(get(whole))) })
	})
	return inner, func(values []any) { inner.show(each(values, get)) }
}

// tool adds a button at the end of a part's first row, which outlasts its control.
func (l *line) tool(icon, tooltip string, run func()) {
	set(l.sheet.shell.ToolButton(l.cell.Parent(), icon, tooltip, run).Widget, "TabIndex", "-1")
}

// A list shows a page of the items that all its values have.
type list struct {
	line   *line
	spec   spec
	fold   fold
	length *entry
	fixed  bool

	page        int
	first, last int // the items that have lines
	items       []control
}

func newList(l *line, sp spec) control {
	s := &list{line: l, spec: sp, fold: newFold(l, false), fixed: sp.readOnly || sp.typ.Kind() == reflect.Array, last: -1}
	if !s.fixed {
		l.button("add", "Add an item", func() { s.resize(func(n int) int { return n + 1 }) })
	}
	return s.show
}

func items(value any) []any { return as[[]any](value) }

func counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprint(n, " ", many)
}

func (s *list) show(values []any) {
	lengths := each(values, func(v any) any { return len(items(v)) })
	shortest, caption := as[int](slices.MinFunc(lengths, func(a, b any) int { return as[int](a) - as[int](b) })), mixed
	if _, same := common(lengths); same {
		caption = counted(shortest, "item", "items")
	}
	if !s.fold.show(caption) {
		return
	}
	s.page = min(s.page, max(shortest-1, 0)/pageSize)
	if first, last := s.page*pageSize, min((s.page+1)*pageSize, shortest); first != s.first || last != s.last {
		s.first, s.last = first, last
		s.build()
	}
	if s.length.show(lengths, func(n any) string { return fmt.Sprint(n) }); s.fixed {
		s.length.SetEnabled(false)
	}
	if pages, err := gui.Find[gui.Row](s.line.below, "count/pages"); err == nil {
		pages.SetVisible(shortest > pageSize)
	}
	for _, item := range s.items {
		item(values)
	}
}

func (s *list) build() {
	l := s.line
	l.body().ClearChildren()
	row := gui.Add[gui.Row](l.body(), "count")
	row.SetSpacing(lineGap)
	label := gui.Add[gui.Label](row, "label", "Hint")
	label.SetText("Length")
	label.SetMargin(2*lineGap, 0, 0, 0)
	stretch(label.Widget, labelShare/(1-labelShare))
	s.length = newEntry(l, row, "value", func(text string) {
		if n, err := evaluate(text); err != nil || n != math.Trunc(n) || n < 0 || n > mostItems {
			l.refuse(fmt.Errorf("the length is a whole number from 0 to %d", mostItems))
		} else {
			s.resize(func(int) int { return int(n) })
		}
	})
	pages := gui.Add[gui.Row](row, "pages")
	turn := func(by int) {
		s.page = max(s.page+by, 0)
		s.show(l.values)
	}
	l.sheet.shell.ToolButton(pages, "left", "The page before", func() { turn(-1) })
	l.sheet.shell.ToolButton(pages, "right", "The next page", func() { turn(1) })
	s.items = nil
	for i := s.first; i < s.last; i++ {
		s.items = append(s.items, s.addItem(i))
	}
}

// within returns a change to a copy of each list that has an item i.
func within(i int, edit func(list []any) []any) change {
	return func(old any) any {
		if i >= len(items(old)) {
			return old
		}
		return edit(slices.Clone(items(old)))
	}
}

func (s *list) addItem(i int) control {
	item, show := s.line.part(s.spec.inner(fmt.Sprint(i)), func(whole any) any {
		if i >= len(items(whole)) {
			return nil
		}
		return items(whole)[i]
	}, func(whole, part any) any {
		return within(i, func(list []any) []any { return slices.Replace(list, i, i+1, part) })(whole)
	})
	item.title.SetStretch(0.15)
	if s.fixed {
		return show
	}
	item.tool("up", "Move it up, or from the top to the end", func() {
		s.line.edit(within(i, func(list []any) []any {
			if i == 0 {
				return append(list[1:], list[0])
			}
			list[i-1], list[i] = list[i], list[i-1]
			return list
		}))
	})
	item.tool("delete", "Remove it", func() {
		s.line.edit(within(i, func(list []any) []any { return slices.Delete(list, i, i+1) }))
	})
	return show
}

// resize cuts each list, or adds copies of its last item. For an empty one of free values it asks what they are to be.
func (s *list) resize(length func(now int) int) {
	l, inner := s.line, s.spec.inner("")
	run := func(blank any) {
		s.fold.set(true)
		s.page = mostItems
		l.edit(func(old any) any {
			list, n := append([]any{}, items(old)...), length(len(items(old)))
			for filler := blank; len(list) < n; list = append(list, filler) {
				if len(list) > 0 {
					filler = list[len(list)-1]
				}
			}
			return list[:n]
		})
	}
	if inner.kind() == freeKind && len(items(s.spec.like)) == 0 && len(items(l.values[0])) == 0 {
		l.sheet.chooseKind(run)
	} else {
		run(inner.blank())
	}
}
