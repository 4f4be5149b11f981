// Package datafile reads the TOML files that a game's author writes, into the
// plain values that scripts give, and finds the line of a mistake in them.
package datafile

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/carina-engine/carina/internal/suggest"
)

// MaxBytes bounds a file. The parser recurses on nesting, which this size keeps harmless.
const MaxBytes = 1 << 20

// File is a parsed file.
type File struct {
	// Top holds bool, float64, string, []any and map[string]any, and dates as the
	// parser gives them. It lacks the version.
	Top    map[string]any
	source []byte
}

// Parse reads a file whose version, 1 if it gives none, must be the given one.
// An error starts with the line, and does not name the file.
func Parse(data []byte, version int) (*File, error) {
	if len(data) > MaxBytes {
		return nil, errors.New("the file is larger than the limit of 1 MiB")
	}
	top, source, err := Decode(data)
	if err != nil {
		return nil, err
	}
	f := &File{top, source}
	if v, given := f.Top["version"]; given && v != int64(version) {
		return nil, f.Locate(At(fmt.Errorf("this carina reads version %d, not %#v", version, v), "version"))
	}
	delete(f.Top, "version")
	widen(f.Top)
	return f, nil
}

// widen turns integers into float64.
func widen(value any) any {
	switch v := value.(type) {
	case int64:
		return float64(v)
	case []any:
		for i := range v {
			v[i] = widen(v[i])
		}
	case map[string]any:
		for key := range v {
			v[key] = widen(v[key])
		}
	}
	return value
}

// placed is an error at a place in a value.
type placed struct {
	path []any
	err  error
}

// At says where in a value an error lies: by keys, which are strings, and indices,
// which are ints. Around another such error it adds to the front of its place.
// At of nil is nil.
func At(err error, path ...any) error {
	if inner, ok := err.(*placed); ok { //nolint:errorlint // a wrapped one has words before its place
		return &placed{slices.Concat(path, inner.path), inner.err}
	} else if err == nil {
		return nil
	}
	return &placed{path, err}
}

func (p *placed) Unwrap() error { return p.err }

func (p *placed) Error() string {
	var place strings.Builder
	for _, step := range p.path {
		if _, index := step.(int); index {
			fmt.Fprintf(&place, "[%d]", step)
		} else {
			fmt.Fprintf(&place, ".%.80s", step)
		}
	}
	return strings.TrimPrefix(place.String(), ".") + ": " + p.err.Error()
}

// partError is how an error of registry.Convert names one step of its place.
type partError interface {
	error
	Part() any
}

// Locate puts the line before an error that [At] or registry.Convert made. A nil
// File, which stands for a value that came from no file, leaves it as it is.
func (f *File) Locate(err error) error {
	var path []any
	if p, ok := errors.AsType[*placed](err); ok {
		path = slices.Clone(p.path)
	}
	for part, ok := errors.AsType[partError](err); ok; part, ok = errors.AsType[partError](errors.Unwrap(part)) {
		path = append(path, part.Part())
	}
	if f == nil || path == nil {
		return err
	}
	return fmt.Errorf("line %d: %w", Line(f.source, path...), err)
}

// Table returns a value that must be a table with none but the known keys.
func Table(value any, known ...string) (map[string]any, error) {
	table, ok := value.(map[string]any)
	if !ok {
		return nil, fmt.Errorf("expected a table with some of %s", strings.Join(known, ", "))
	}
	for _, key := range slices.Sorted(maps.Keys(table)) {
		if !slices.Contains(known, key) {
			return nil, At(fmt.Errorf("unknown key%s", suggest.HintOrList(key, known)), key)
		}
	}
	return table, nil
}
