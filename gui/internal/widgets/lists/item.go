package lists

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/registry"
)

// An Item is one row. Its texts are plain.
type Item struct {
	Text     string
	Cells    []string // the texts of the columns after the first
	Icon     string
	Color    geom.Color // zero for the look's
	Tooltip  string
	Disabled bool
	Value    any // nil, a bool, a float64 or a string
}

// Cell returns the text of a column.
func (it *Item) Cell(column int) string {
	switch {
	case column == 0:
		return it.Text
	case column > 0 && column <= len(it.Cells):
		return it.Cells[column-1]
	}
	return ""
}

// key is what an item is known again by, when the items are replaced.
func (it *Item) key() any {
	if it.Value != nil {
		return it.Value
	}
	return it.Text
}

// kept returns the item as a list holds it, sharing nothing with the caller's.
func (it *Item) kept() (kept Item, err error) {
	kept = *it
	if kept.Cells = slices.Clone(it.Cells); !it.Color.IsFinite() {
		return kept, errors.New("color: it is not finite")
	}
	kept.Value, err = PlainValue(it.Value)
	return kept, err
}

// PlainValue returns a value as items hold it, which is as a recording gives it back.
func PlainValue(value any) (any, error) {
	switch value.(type) {
	case nil, bool, string:
		return value, nil
	}
	switch plain := registry.Export(value).(type) {
	case bool, string:
		return plain, nil
	case float64:
		if !math.IsNaN(plain) && !math.IsInf(plain, 0) {
			return plain, nil
		}
	}
	return nil, errors.New("value: expected a string, a finite number, true or false")
}

// written returns the text of a number, and anything else as it is.
func written(value any) any {
	if x, ok := value.(float64); ok {
		return strconv.FormatFloat(x, 'f', -1, 64)
	}
	return value
}

func allWritten(list []any) []any {
	texts := make([]any, len(list))
	for i, value := range list {
		texts[i] = written(value)
	}
	return texts
}

// DecodeItem reads an item as scripts and JSON give it: a text, a list of the columns'
// texts, or an object.
func DecodeItem(value any) (Item, error) {
	switch v := written(value).(type) {
	case string:
		return Item{Text: v}, nil
	case []any:
		texts, err := registry.Convert[[]string](allWritten(v))
		if err != nil || len(texts) == 0 {
			return Item{}, err
		}
		return Item{Text: texts[0], Cells: texts[1:]}, nil
	case map[string]any:
		fields := maps.Clone(v)
		maps.DeleteFunc(fields, func(name string, field any) bool { return field == nil || name == "value" })
		if text, ok := fields["text"]; ok {
			fields["text"] = written(text)
		}
		if cells, ok := fields["cells"].([]any); ok {
			fields["cells"] = allWritten(cells)
		}
		item, err := registry.Convert[Item](fields)
		if err == nil {
			item.Value, err = PlainValue(v["value"])
		}
		return item, err
	}
	return Item{}, errors.New("expected a text, a list of texts, or an object such as { text, value }")
}

// Encode returns the item as an object that [DecodeItem] reads, without what it lacks.
func (it *Item) Encode() map[string]any {
	fields := map[string]any{"text": it.Text}
	for _, f := range [...]struct {
		name  string
		has   bool
		value any
	}{
		{"cells", len(it.Cells) > 0, it.Cells}, {"icon", it.Icon != "", it.Icon}, {"color", it.Color != geom.Color{}, it.Color.Hex()},
		{"tooltip", it.Tooltip != "", it.Tooltip}, {"disabled", it.Disabled, true}, {"value", it.Value != nil, it.Value},
	} {
		if f.has {
			fields[f.name] = f.value
		}
	}
	return fields
}

// DecodeAll reads each of a list. Its error calls the one that is wrong a what.
func DecodeAll[T any](what string, values []any, decode func(any) (T, error)) (all []T, err error) {
	all = make([]T, len(values))
	for i, value := range values {
		if all[i], err = decode(value); err != nil {
			return nil, fmt.Errorf("%s %d: %w", what, i, err)
		}
	}
	return all, nil
}

// jsonList tells a JSON array from a text such as "[AFK] Ann".
var jsonList = regexp.MustCompile(`^\s*\[\s*["{\[\]]`)

// parseAll reads a property: a JSON array, or texts that bars or line breaks keep apart.
func parseAll[T any](what, text string, decode func(any) (T, error)) ([]T, error) {
	var values []any
	if jsonList.MatchString(text) {
		if err := json.Unmarshal([]byte(text), &values); err != nil {
			return nil, fmt.Errorf("it starts as JSON, but: %w", err)
		}
		return DecodeAll(what, values, decode)
	}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '|' || r == '\n' || r == '\r' }) {
		if word = strings.TrimSpace(word); word != "" {
			values = append(values, word)
		}
	}
	return DecodeAll(what, values, decode)
}

// formatAll writes objects as parseAll reads them.
func formatAll(objects []map[string]any) string {
	if len(objects) == 0 {
		return ""
	}
	data, _ := json.Marshal(objects) // they hold only texts, flags and finite numbers
	return string(data)
}
