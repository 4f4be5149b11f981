package lists

import (
	"errors"
	"slices"
)

// selection holds indexes, or -1 for none.
type selection struct {
	selected []int // ascending
	cursor   int   // where the keys are
	anchor   int   // where a range with Shift starts
	asked    int   // what a file has selected before giving the items
	multiple bool
	moved    bool // selected has changed since that was announced
}

func (s *selection) replaceWith(ascending []int) {
	s.moved = s.moved || !slices.Equal(ascending, s.selected)
	s.selected, s.asked = ascending, -1
}

// only selects one item, or none for -1.
func (s *selection) only(index int) {
	if index < 0 {
		s.replaceWith(nil)
	} else {
		s.replaceWith([]int{index})
	}
	s.cursor, s.anchor = index, index
}

// mark selects an item or lets it go. With one choice, it takes the other's place.
func (s *selection) mark(index int, on bool) {
	switch at, was := slices.BinarySearch(s.selected, index); {
	case on == was:
	case !on:
		s.selected, s.moved = slices.Delete(s.selected, at, at+1), true
	case s.multiple:
		s.selected, s.moved = slices.Insert(s.selected, at, index), true
	default:
		s.only(index)
	}
}

// renumber follows items to their new indexes.
func (s *selection) renumber(successor func(index int) int) {
	var next []int
	for _, index := range s.selected {
		if index = successor(index); index >= 0 {
			next = append(next, index)
		}
	}
	slices.Sort(next)
	asked := s.asked
	s.replaceWith(slices.Compact(next))
	s.asked = asked
	for _, index := range [...]*int{&s.cursor, &s.anchor} {
		if *index >= 0 {
			*index = successor(*index)
		}
	}
}

// IsSelected reports whether an item is.
func (s *selection) IsSelected(index int) bool {
	_, found := slices.BinarySearch(s.selected, index)
	return found
}

// Selected returns the lowest selected index, or -1.
func (s *selection) Selected() int {
	if len(s.selected) == 0 {
		return -1
	}
	return s.selected[0]
}

// Selection returns the selected indexes, ascending.
func (s *selection) Selection() []int { return append([]int{}, s.selected...) }

// Multiple reports whether several items can be selected.
func (s *selection) Multiple() bool { return s.multiple }

// SetMultiple says whether several items can be selected. Without, the first stays.
func (m *Model) SetMultiple(on bool) {
	if m.multiple = on; !on && len(m.selected) > 1 {
		m.only(m.Selected())
	}
	m.announce(chosen)
}

// Select selects only one item, or none for -1.
func (m *Model) Select(index int) error {
	if index == -1 {
		return m.SetSelection(nil)
	}
	return m.SetSelection([]int{index})
}

// SetSelection selects some items and no others. Disabled ones may be among them.
func (m *Model) SetSelection(indexes []int) error {
	for _, index := range indexes {
		if err := m.Check(index); err != nil {
			return err
		}
	}
	next := slices.Compact(slices.Sorted(slices.Values(indexes)))
	if len(next) > 1 && !m.multiple {
		return errors.New("only one item can be selected, unless it is multiple")
	}
	if m.replaceWith(next); m.moved {
		m.cursor, m.anchor = m.Selected(), m.Selected()
		m.announce(chosen)
	}
	return nil
}

// ask is Select for a file, which may give the items later.
func (m *Model) ask(index int) {
	if m.Select(max(index, -1)) != nil {
		m.asked = index
	}
}

// span selects the enabled items between two rows, beside the others or in their place.
func (m *Model) span(from, to int, beside bool) {
	var next []int
	if beside {
		next = m.Selection()
	}
	for row := min(from, to); row <= max(from, to); row++ {
		if index := m.indexAt(row); index >= 0 && !m.Item(index).Disabled {
			next = append(next, index)
		}
	}
	slices.Sort(next)
	m.replaceWith(slices.Compact(next))
}
