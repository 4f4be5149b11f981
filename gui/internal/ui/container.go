package ui

import (
	"fmt"
	"slices"
	"strings"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/internal/format/cegui"
)

// MaxColumns is the most that a grid may have.
const MaxColumns = 1024

// Justify says where a container puts its children when none stretches.
type Justify uint8

// The ways.
const (
	JustifyStart Justify = iota
	JustifyCentre
	JustifyEnd
	JustifySpread // the spare room goes between them
)

// JustifyWords are the values of the Justify property, by [Justify].
var JustifyWords = []string{"Start", "Centre", "End", "Spread"}

func containerClasses() []*Class {
	base := &Class{Properties: []Property{
		Value("Spacing", parsePadding, formatPadding, func(c *Container) geom.Vec2 { return c.spacing }, func(c *Container, v geom.Vec2) { c.spacing = v }),
		Choice("Justify", JustifyWords, func(c *Container) Justify { return c.justify }, func(c *Container, j Justify) { c.justify = j }),
	}}
	maker := func(kind containerKind) func(*Widget) Behaviour {
		return func(w *Widget) Behaviour {
			w.natural = true
			return &Container{w: w, kind: kind, columns: 2}
		}
	}
	stretches := func(name string, axis int) Property {
		return Value(name, parseNumbers, formatNumbers, func(c *Container) []float32 { return c.stretch[axis] }, func(c *Container, v []float32) { c.stretch[axis] = v })
	}
	columns := func(c *Container) int { return c.columns }
	setColumns := func(c *Container, n int) { c.columns = n }
	return []*Class{
		splitterClass(),
		graphClass(),
		{Name: "HorizontalLayoutContainer", Also: []string{"Row"}, Base: base, New: maker(rowKind)},
		{Name: "VerticalLayoutContainer", Also: []string{"Column"}, Base: base, New: maker(columnKind)},
		{Name: "GridLayoutContainer", Also: []string{"Grid"}, Base: base, New: maker(gridKind), Ignored: []string{"AutoPositioning"}, Properties: []Property{
			Value("Columns", parseColumns, func(n int) string { return fmt.Sprint(n) }, columns, setColumns),
			Value("GridSize", parseGridSize, func(n int) string { return fmt.Sprintf("w:%d h:0", n) }, columns, setColumns),
			stretches("ColumnStretch", 0), stretches("RowStretch", 1),
		}},
	}
}

func parseColumns(text string) (int, error) {
	n, err := parseInt(text)
	if err != nil || n < 1 || n > MaxColumns {
		return 0, fmt.Errorf("%q is not a number of columns from 1 to %d", text, MaxColumns)
	}
	return n, nil
}

// parseGridSize reads CEGUI's "w:3 h:2". There are as many rows as are needed.
func parseGridSize(text string) (int, error) {
	width, _, _ := strings.Cut(strings.TrimPrefix(strings.TrimSpace(text), "w:"), " ")
	return parseColumns(width)
}

func parseNumbers(text string) (list []float32, err error) {
	for _, word := range splitList(text) {
		v, err := cegui.ParseNumber(word)
		if err != nil {
			return nil, err
		}
		list = append(list, v)
	}
	return list, nil
}

func formatNumbers(list []float32) string {
	words := make([]string, len(list))
	for i, v := range list {
		words[i] = FormatNumber(v)
	}
	return strings.Join(words, " ")
}

type containerKind uint8

const (
	rowKind containerKind = iota
	columnKind
	gridKind
)

// Container is the behaviour of a row, a column and a grid. All three are a table
// of cells: its columns and rows are as large as their children prefer, and those
// that stretch share what room is left or lacking.
type Container struct {
	w       *Widget
	kind    containerKind
	columns int
	spacing geom.Vec2
	justify Justify
	stretch [2][]float32 // of a grid's columns and rows

	cells  []cell
	tracks [2][]track
}

type cell struct {
	w             *Widget
	place, span   [2]int
	before, after [2]float32 // the margins
	size          [2]float32
}

// A track is a column or a row.
type track struct{ at, size, least, most, stretch float32 }

func axes(v geom.Vec2) [2]float32 { return [2]float32{v.X, v.Y} }

// flows reports whether w takes up room in its parent.
func (w *Widget) flows() bool { return !w.auto && !w.hidden && !w.nonClient && w.layer == treeLayer }

// fills reports whether a child takes the whole of its cell on an axis.
func (w *Widget) fills(axis int) bool {
	given := [2]Dim{w.area.Size.X, w.area.Size.Y}[axis] != Dim{}
	return !w.aligned[axis] && !w.slender(axis) && (w.sizedBy != sizedByUser || !given || w.leftToLook[axis])
}

// slender reports whether w is a bar of one of CEGUI's skins, and the axis its thickness.
// Such a look's pictures were not drawn to be stretched that way.
func (w *Widget) slender(axis int) bool {
	const ratio = 4
	size := [2]Dim{w.area.Size.X, w.area.Size.Y}
	thick, long := size[axis], size[1-axis]
	return !w.natural && w.byLook(axis) && thick.Scale == 0 && thick.Offset > 0 && (long.Scale > 0 || long.Offset >= ratio*thick.Offset)
}

// along reports whether children follow each other on an axis.
func (c *Container) along(axis int) bool { return c.kind == gridKind || int(c.kind) == axis }

// gather gives each child a cell and its preferred size.
func (c *Container) gather(room geom.Vec2) {
	clear(c.cells)
	c.cells = c.cells[:0]
	columns := [...]int{rowKind: MaxWidgets, columnKind: 1, gridKind: c.columns}[c.kind]
	var column, row, widest int
	for _, child := range c.w.children {
		if !child.flows() {
			continue
		}
		span := 1
		if c.kind == gridKind {
			span = int(min(max(child.span, 1), float32(columns)))
		}
		if column+span > columns {
			column, row = 0, row+1
		}
		m := child.margin
		c.cells = append(c.cells, cell{
			w: child, place: [2]int{column, row}, span: [2]int{span, 1}, size: axes(child.Preferred(room)),
			before: [2]float32{m.Left.Of(room.X), m.Top.Of(room.Y)}, after: [2]float32{m.Right.Of(room.X), m.Bottom.Of(room.Y)},
		})
		column += span
		widest = max(widest, column)
	}
	for axis, n := range [2]int{widest, min(row+1, len(c.cells))} {
		c.tracks[axis] = slices.Grow(c.tracks[axis][:0], n)[:n]
	}
}

// fit sizes the tracks of an axis to their cells, and returns their length with the gaps.
func (c *Container) fit(axis int) (total float32) {
	tracks, gap := c.tracks[axis], axes(c.spacing)[axis]
	clear(tracks)
	for i := range c.cells {
		if e := &c.cells[i]; e.span[axis] == 1 {
			t, margins := &tracks[e.place[axis]], e.before[axis]+e.after[axis]
			least, most := e.w.limits()
			t.size = max(t.size, e.size[axis]+margins)
			t.least, t.most = max(t.least, axes(least)[axis]+margins), max(t.most, axes(most)[axis]+margins)
			if c.along(axis) && (c.kind != gridKind || axis == 0) {
				t.stretch = max(t.stretch, e.w.stretch)
			}
		}
	}
	for i := range c.cells {
		if e := &c.cells[i]; e.span[axis] > 1 {
			spanned := tracks[e.place[axis]:][:e.span[axis]]
			lacking := e.size[axis] + e.before[axis] + e.after[axis] - length(spanned, gap)
			for i := range spanned {
				spanned[i].size += max(0, lacking) / float32(len(spanned))
				spanned[i].most = farthest
			}
		}
	}
	for i, stretch := range c.stretch[axis][:min(len(tracks), len(c.stretch[axis]))] {
		tracks[i].stretch = max(0, stretch)
	}
	return length(tracks, gap)
}

func length(tracks []track, gap float32) (total float32) {
	for _, t := range tracks {
		total += t.size + gap
	}
	if len(tracks) == 0 {
		return 0
	}
	return total - gap
}

// spread shares out the room on an axis, and gives the tracks their places.
func (c *Container) spread(axis int, room float32) {
	tracks, gap := c.tracks[axis], axes(c.spacing)[axis]
	spare := room - c.fit(axis)
	if !c.along(axis) && len(tracks) == 1 {
		tracks[0].size = room
		return
	}
	// A track that meets its limit drops out, and the others share the rest.
	for limited := true; limited; {
		var shares, given float32
		for _, t := range tracks {
			shares += t.stretch
		}
		limited = false
		for i := range tracks {
			if t := &tracks[i]; t.stretch > 0 {
				want := t.size + spare*t.stretch/shares
				size := max(min(want, t.most), t.least)
				if given += size - t.size; size != want {
					t.stretch, limited = 0, true
				}
				t.size = size
			}
		}
		spare -= given
	}
	var at float32
	if spare > 0 && (c.kind != gridKind || axis == 0) {
		switch c.justify {
		case JustifyCentre:
			at = spare / 2
		case JustifyEnd:
			at = spare
		case JustifySpread:
			gap += spare / float32(max(1, len(tracks)-1))
		}
	}
	for i := range tracks {
		tracks[i].at = at
		at += tracks[i].size + gap
	}
}

// slot returns where a cell's child may lie on an axis, in whole pixels.
func (c *Container) slot(e *cell, axis int) (from, to float32) {
	tracks := c.tracks[axis][e.place[axis]:][:e.span[axis]]
	last := tracks[len(tracks)-1]
	return skin.Round(tracks[0].at + e.before[axis]), skin.Round(last.at + last.size - e.after[axis])
}

// settle gives the cells their sizes on an axis.
func (c *Container) settle(axis int, room float32) {
	c.spread(axis, room)
	for i := range c.cells {
		e := &c.cells[i]
		from, to := c.slot(e, axis)
		stretches := e.w.stretch > 0 && c.along(axis) && (c.kind != gridKind || axis == 0)
		if stretches || e.w.fills(axis) {
			e.size[axis] = to - from
		}
		e.size[axis] = axes(e.w.Limit(geom.V2(e.size[0], e.size[1])))[axis]
		if axis == 0 && !e.w.hasHeight() {
			e.size[1] = e.w.Limit(geom.V2(e.size[0], e.w.heightFor(e.size[0]))).Y
		}
	}
}

// frame returns what the look's frame and the padding take of the widget's size.
func (c *Container) frame() geom.Vec2 {
	const roomy = 1000
	inner, _ := c.w.look.AreaIn("inner_rect", c.w, skin.R(0, 0, roomy, roomy))
	return geom.V2(roomy, roomy).Sub(inner.Size()).Add(c.w.padding.Mul(2))
}

// Measure returns the size at which every child has its preferred size.
func (c *Container) Measure() geom.Vec2 {
	c.gather(geom.Vec2{})
	return geom.V2(c.fit(0), c.fit(1)).Add(c.frame())
}

// HeightFor returns the height that the children need at a width.
func (c *Container) HeightFor(width float32) float32 {
	frame := c.frame()
	c.gather(geom.V2(width-frame.X, 0))
	c.settle(0, width-frame.X)
	return c.fit(1) + frame.Y
}

// Arrange places the children.
func (c *Container) Arrange() {
	corner := c.w.client.Min.Add(c.w.padding).Add(c.w.shift)
	room := c.w.client.Size().Sub(c.w.padding.Mul(2)).Max(geom.Vec2{})
	c.gather(room)
	c.settle(0, room.X)
	c.settle(1, room.Y)
	for i := range c.cells {
		e := &c.cells[i]
		var at [2]float32
		for axis, how := range [2]cegui.Format{e.w.horz, e.w.vert} {
			from, to := c.slot(e, axis)
			at[axis] = from + aligned(how, to-from-e.size[axis])
		}
		e.w.Place(skin.At(corner.Add(geom.V2(at[0], at[1])), geom.V2(e.size[0], e.size[1])))
	}
	for _, child := range c.w.children {
		if !child.auto && !child.hidden && (child.nonClient || child.modal || child.topmost) {
			child.Unplace()
		}
	}
}

// Spacing returns the pixels between columns, and between rows.
func (c *Container) Spacing() geom.Vec2 { return c.spacing }

// Columns returns how many columns a grid has.
func (c *Container) Columns() int { return c.columns }
