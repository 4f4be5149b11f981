package scripttest

import (
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/registry"
)

const mostShown = 12 // items of one list or object

// values compares and words what scripts hand to the engine.
type values struct{ r *registry.Registry }

// listed turns a vector into the list of its numbers, or into an object of them
// if it is compared with one.
func listed(value, other any) any {
	switch value.(type) {
	case geom.Vec2, geom.Vec3, geom.Quat, geom.Color:
		list, named := []any{}, map[string]any{}
		for field, lane := range reflect.ValueOf(value).Fields() {
			list, named[strings.ToLower(field.Name)] = append(list, lane.Float()), lane.Float()
		}
		if _, ok := other.(map[string]any); ok {
			return named
		}
		return list
	}
	return value
}

func (v values) show(value any) string {
	some := func(items []string) string {
		if len(items) > mostShown {
			items = append(items[:mostShown], fmt.Sprintf("and %d more", len(items)-mostShown))
		}
		return strings.Join(items, ", ")
	}
	var items []string
	switch value := listed(value, nil).(type) {
	case nil:
		return "null"
	case string:
		return strconv.Quote(value)
	case float64:
		bits := 64
		if float64(float32(value)) == value && value != math.Trunc(value) {
			bits = 32 // a component's 0.3, and not 0.30000001192092896
		}
		return strings.NewReplacer("+Inf", "Infinity", "Inf", "Infinity").Replace(strconv.FormatFloat(value, 'f', -1, bits))
	case ecs.Entity:
		return v.r.Describe(value)
	case registry.Callable:
		return "a function"
	case []any:
		for _, item := range value {
			items = append(items, v.show(item))
		}
		return "[" + some(items) + "]"
	case map[string]any:
		for _, key := range slices.Sorted(maps.Keys(value)) {
			items = append(items, key+": "+v.show(value[key]))
		}
		return "{" + some(items) + "}"
	default:
		return fmt.Sprint(value)
	}
}

// difference words the first place where two values differ, or returns "".
func (v values) difference(got, expected any, distance float64) string {
	place, a, b, same := firstDifference(got, expected, distance)
	if same {
		return ""
	}
	within := ""
	if distance > 0 {
		within = " within " + v.show(distance)
	}
	text := fmt.Sprintf("expected %s%s, got %s", v.show(expected), within, v.show(got))
	if place != "" {
		text += fmt.Sprintf("\n\tat %s: expected %s, got %s", strings.TrimPrefix(place, "."), v.show(b), v.show(a))
	}
	return text
}

func firstDifference(got, expected any, distance float64) (place string, a, b any, same bool) {
	got, expected = listed(got, expected), listed(expected, got)
	switch x := got.(type) {
	case float64:
		// Most components keep their numbers in 32 bits.
		y, ok := expected.(float64)
		same = ok && (x == y || x == float64(float32(y)) && y != math.Trunc(y) || math.Abs(x-y) <= distance || math.IsNaN(x) && math.IsNaN(y))
	case []any:
		y, ok := expected.([]any)
		same = ok && len(x) == len(y)
		for i := 0; same && i < len(x); i++ {
			if place, a, b, same = firstDifference(x[i], y[i], distance); !same {
				return fmt.Sprintf("[%d]%s", i, place), a, b, false
			}
		}
	case map[string]any:
		var y map[string]any
		y, same = expected.(map[string]any)
		for _, key := range slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(x)), maps.Keys(y)))) {
			if !same {
				break
			} else if place, a, b, same = firstDifference(x[key], y[key], distance); !same {
				return "." + key + place, a, b, false
			}
		}
	default:
		same = got == expected
	}
	return "", got, expected, same
}
