package gui

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/ui"
)

// Justify says where a container puts its children when none of them stretches.
type Justify uint8

// The ways.
const (
	JustifyStart Justify = iota
	JustifyCenter
	JustifyEnd
	JustifySpread // the spare room goes between them
)

var justifyNames = []string{"start", "center", "end", "spread"}

// Names lists the ways as scripts spell them.
func (Justify) Names() []string { return slices.Clone(justifyNames) }

// Row places its children from left to right. Given no size, it fits them.
type Row struct{ Widget }

// Column places its children from top to bottom. Given no size, it fits them.
type Column struct{ Widget }

// Grid places its children row by row. Given no size, it fits them.
type Grid struct{ Widget }

func (w Widget) container() *ui.Container { return w.w.Behaviour.(*ui.Container) }

func (w Widget) spacing() geom.Vec2 { return sampled(w, "spacing", w.container().Spacing()) }

func (w Widget) justify() Justify {
	return Justify(max(0, slices.Index(ui.JustifyWords, w.text("Justify"))))
}

func (w Widget) setJustify(j Justify) { w.must("Justify", ui.JustifyWords[min(j, JustifySpread)]) }

// Spacing returns the pixels between its children.
func (r Row) Spacing() float32 { return r.spacing().X }

// SetSpacing sets those pixels.
func (r Row) SetSpacing(pixels float32) { r.must("Spacing", ui.FormatNumber(pixels)) }

// Justify returns where its children go when none stretches.
func (r Row) Justify() Justify { return r.justify() }

// SetJustify sets that.
func (r Row) SetJustify(j Justify) { r.setJustify(j) }

// Spacing returns the pixels between its children.
func (c Column) Spacing() float32 { return c.spacing().Y }

// SetSpacing sets those pixels.
func (c Column) SetSpacing(pixels float32) { c.must("Spacing", ui.FormatNumber(pixels)) }

// Justify returns where its children go when none stretches.
func (c Column) Justify() Justify { return c.justify() }

// SetJustify sets that.
func (c Column) SetJustify(j Justify) { c.setJustify(j) }

// Spacing returns the pixels between its columns, and between its rows.
func (g Grid) Spacing() geom.Vec2 { return g.spacing() }

// SetSpacing sets those pixels.
func (g Grid) SetSpacing(across, down float32) { g.must("Spacing", fmt.Sprint(across, down)) }

// Justify returns where its columns go when none stretches.
func (g Grid) Justify() Justify { return g.justify() }

// SetJustify sets that.
func (g Grid) SetJustify(j Justify) { g.setJustify(j) }

// Columns returns how many children make a row.
func (g Grid) Columns() int { return sampled(g.Widget, "columns", g.container().Columns()) }

// SetColumns sets that, from 1 to 1024.
func (g Grid) SetColumns(n int) error { return g.SetProperty("Columns", strconv.Itoa(n)) }

// ColumnStretch returns each column's share of the spare width.
func (g Grid) ColumnStretch() []float32 { return g.numbers("ColumnStretch") }

// SetColumnStretch sets those shares. A column that is left out has the largest
// Stretch of its children.
func (g Grid) SetColumnStretch(shares []float32) error { return g.setShares("ColumnStretch", shares) }

// RowStretch returns each row's share of the spare height.
func (g Grid) RowStretch() []float32 { return g.numbers("RowStretch") }

// SetRowStretch sets those shares.
func (g Grid) SetRowStretch(shares []float32) error { return g.setShares("RowStretch", shares) }

func (w Widget) numbers(property string) []float32 {
	shares := []float32{}
	for word := range strings.FieldsSeq(w.text(property)) {
		share, _ := strconv.ParseFloat(word, 32) // the toolkit wrote it
		shares = append(shares, float32(share))
	}
	return shares
}

func (g Grid) setShares(property string, shares []float32) error {
	return g.SetProperty(property, strings.Trim(fmt.Sprint(shares), "[]"))
}

// Span returns how many columns of a grid it takes.
func (w Widget) Span() int {
	return sampled(w, "span", max(1, int(w.w.NumberProperty("ColumnSpan", 1))))
}

// SetSpan sets that.
func (w Widget) SetSpan(columns int) { w.must("ColumnSpan", strconv.Itoa(columns)) }

func (p *Plugin) registerContainers() {
	const spacing, justify = "The pixels between its children.", "Where its children go when none stretches."
	container := func(name, toolkitClass, doc string) class {
		is := func(w *ui.Widget) bool { return w.Class().Name == toolkitClass }
		return class{Name: name, Base: baseClass, Type: name, Is: is, Doc: doc + " Given no size, it fits them."}
	}
	row := define[Row](p, container("Row", "HorizontalLayoutContainer", "Places its children from left to right."))
	row.property("spacing", spacing, Row.Spacing, Row.SetSpacing)
	row.property("justify", justify, Row.Justify, Row.SetJustify)

	column := define[Column](p, container("Column", "VerticalLayoutContainer", "Places its children from top to bottom."))
	column.property("spacing", spacing, Column.Spacing, Column.SetSpacing)
	column.property("justify", justify, Column.Justify, Column.SetJustify)

	grid := define[Grid](p, container("Grid", "GridLayoutContainer", "Places its children row by row."))
	grid.property("spacing", "The pixels between its children: one number, or two for across and down.",
		func(g Grid) any { return g.Spacing() }, setter("Spacing"))
	grid.property("justify", justify, Grid.Justify, Grid.SetJustify)
	grid.property("columns", "How many children make a row.", Grid.Columns, Grid.SetColumns)
	grid.property("columnStretch", "Each column's share of the spare width.", Grid.ColumnStretch, Grid.SetColumnStretch)
	grid.property("rowStretch", "Each row's share of the spare height.", Grid.RowStretch, Grid.SetRowStretch)
}
