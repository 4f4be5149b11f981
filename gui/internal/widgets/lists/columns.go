package lists

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/registry"
)

const (
	// MaxColumns is the most that a list has.
	MaxColumns = 256
	minWidth   = 20 // of a column that the user sizes
	minShare   = 60 // of a column without a width
	maxWidth   = 1 << 16
)

// Align says where a column's texts lie: left, centre or right.
type Align uint8

var alignNames = []string{"left", "center", "right"}

// Names returns what scripts call the alignments.
func (Align) Names() []string { return slices.Clone(alignNames) }

// A Column is a heading, and the room below it.
type Column struct {
	Text  string
	Width ui.Dim // zero for a share of what the others leave
	Align Align

	id int // as CEGUI's files number it
}

// table is the columns of a list.
type table struct {
	columns           []Column
	widths            []float32 // one for each, or one for the whole of a list without any
	header            *ui.Widget
	inset             float32 // what a header that the look has no room for takes from the view
	sortable, sizable bool
}

// DecodeColumn reads a column as scripts and JSON give it: a text or an object.
func DecodeColumn(value any) (Column, error) {
	if text, ok := written(value).(string); ok {
		return Column{Text: text}, nil
	}
	fields, ok := value.(map[string]any)
	if !ok {
		return Column{}, errors.New("expected a text, or an object such as { text, width, align }")
	}
	fields = maps.Clone(fields)
	if maps.DeleteFunc(fields, func(_ string, field any) bool { return field == nil }); fields["width"] != nil {
		fields["width"] = written(fields["width"])
	}
	given, err := registry.Convert[struct {
		Text, Width string
		Align       Align
	}](fields)
	c := Column{Text: given.Text, Align: given.Align}
	if err == nil && given.Width != "" {
		c.Width, err = ui.ParseDim(given.Width)
	}
	return c, err
}

// Encode returns the column as an object that [DecodeColumn] reads.
func (c *Column) Encode() map[string]any {
	fields := map[string]any{"text": c.Text, "width": float64(c.Width.Offset), "align": alignNames[c.Align]}
	if c.Width.Scale != 0 {
		fields["width"] = ui.FormatNumber(c.Width.Scale*100) + "%"
		if c.Width.Offset != 0 {
			fields["width"] = fmt.Sprintf("%s%+g", fields["width"], c.Width.Offset)
		}
	}
	return fields
}

// Columns returns the columns, with the widths that the user has given them.
func (l *List) Columns() []Column { return slices.Clone(l.columns) }

// SetColumns replaces the columns. Without any there is no header.
func (l *List) SetColumns(columns []Column) error {
	if len(columns) > MaxColumns {
		return fmt.Errorf("a list has at most %d columns, not %d", MaxColumns, len(columns))
	}
	for i, c := range columns {
		if width := c.Width.Of(1000); !(width >= 0 && width <= maxWidth) || int(c.Align) >= len(alignNames) {
			return fmt.Errorf("column %d: the width must be from 0 to %d, and the alignment left, center or right", i, maxWidth)
		}
	}
	l.columns, l.widest = slices.Clone(columns), 0
	l.w.Relayout()
	return nil
}

func (l *List) columnsText() string {
	var objects []map[string]any
	for i := range l.columns {
		objects = append(objects, l.columns[i].Encode())
	}
	return formatAll(objects)
}

func (l *List) setColumnsText(text string) error {
	columns, err := parseAll("column", text, DecodeColumn)
	if err != nil {
		return err
	}
	return l.SetColumns(columns)
}

var columnHeader = regexp.MustCompile(`^\s*(?:text:(.*?))?\s*(?:width:\s*(\{[^}]*\}|\S+))?\s*(?:id:\s*(\d+))?\s*$`)

// addColumnHeader reads CEGUI's "text:Name width:{0.3,0} id:0".
func (l *List) addColumnHeader(text string) (err error) {
	found := columnHeader.FindStringSubmatch(text)
	if found == nil {
		return fmt.Errorf("%q is not like %q", text, "text:Name width:{0.3,0} id:0")
	}
	c := Column{Text: strings.TrimSpace(found[1])}
	c.id, _ = strconv.Atoi(found[3]) // without one it is 0
	if found[2] != "" {
		if c.Width, err = ui.ParseDim(found[2]); err != nil {
			return err
		}
	}
	return l.SetColumns(append(l.Columns(), c))
}

// spread works out the widths for a view, and returns their sum.
func (t *table) spread(view float32) (total float32) {
	if t.widths = t.widths[:0]; len(t.columns) == 0 {
		t.widths = append(t.widths, view)
		return view
	}
	left, sharing := view, float32(0)
	for _, c := range t.columns {
		if left -= max(c.Width.Of(view), 0); c.Width == (ui.Dim{}) {
			sharing++
		}
	}
	var exact float32
	for _, c := range t.columns {
		if c.Width == (ui.Dim{}) {
			exact += max(left/sharing, minShare)
		} else {
			exact += max(c.Width.Of(view), 0)
		}
		t.widths, total = append(t.widths, skin.Round(exact)-total), skin.Round(exact)
	}
	return total
}

// resize gives a column a width. Those before it keep theirs, so that its edge follows the pointer.
func (l *List) resize(column int, width float32) {
	if column >= len(l.columns) || column >= len(l.widths) {
		return
	}
	for i := range column {
		l.columns[i].Width = ui.Dim{Offset: max(l.widths[i], 1)}
	}
	l.columns[column].Width = ui.Dim{Offset: min(max(skin.Round(width), minWidth), maxWidth)}
	l.w.Relayout()
}
