// Package plain turns the values that scripts and the console hand over into
// JSON text and back, for stores of named values, measures how deep such text
// is nested, and evens out the ways in which editors save a text.
package plain

import (
	"encoding/json"
	"errors"
	"fmt"
	"reflect"

	"github.com/carina-engine/carina/geom"
)

const maxNesting = 256

// Encode returns the one JSON text of a value made of booleans, finite numbers,
// strings, lists and maps. A vector, rotation or colour becomes a list.
func Encode(value any) (string, error) {
	simple, err := simplify(value, 0)
	if err != nil {
		return "", err
	}
	text, err := json.Marshal(simple)
	if _, ok := errors.AsType[*json.UnsupportedValueError](err); ok {
		return "", errors.New("a number must be finite")
	}
	return string(text), err
}

// Decode returns the value of a text that Encode made, or that is valid JSON.
func Decode(text string) (value any) {
	if json.Unmarshal([]byte(text), &value) != nil {
		return nil
	}
	return value
}

func simplify(value any, depth int) (_ any, err error) {
	switch v := value.(type) {
	case nil:
		return nil, nil
	case geom.Vec2:
		return v.Mgl(), nil
	case geom.Vec3:
		return v.Mgl(), nil
	case geom.Quat:
		return [...]float32{v.X, v.Y, v.Z, v.W}, nil
	case geom.Color:
		return v.Mgl(), nil
	}
	switch v := reflect.ValueOf(value); {
	case depth > maxNesting:
		return nil, fmt.Errorf("the value is nested more than %d deep", maxNesting)
	case v.Kind() == reflect.Bool || v.Kind() == reflect.String || v.CanFloat() || v.CanInt() || v.CanUint():
		return value, nil
	case v.Kind() == reflect.Slice || v.Kind() == reflect.Array:
		list := make([]any, v.Len())
		for i := 0; i < len(list) && err == nil; i++ {
			list[i], err = simplify(v.Index(i).Interface(), depth+1)
		}
		return list, err
	case v.Kind() == reflect.Map && v.Type().Key().Kind() == reflect.String:
		props := map[string]any{}
		for key, item := range v.Seq2() {
			if props[key.String()], err = simplify(item.Interface(), depth+1); err != nil {
				return nil, err
			}
		}
		return props, nil
	}
	return nil, errors.New("a value is a number, a string, a boolean, a vector, or a list or map of those; keep an object by its path")
}
