package level

import (
	"maps"
	"math"
	"path"
	"reflect"
	"slices"
	"strconv"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/level/internal/scenefile"
)

var assetType = reflect.TypeFor[asset.ID]()

func quoted(s string) string { return strconv.Quote(s) }

// mapLeaves returns a copy of a value in which all but lists and objects are replaced.
func mapLeaves(value any, leaf func(any) any) any {
	switch v := value.(type) {
	case []any:
		items := make([]any, len(v))
		for i, item := range v {
			items[i] = mapLeaves(item, leaf)
		}
		return items
	case map[string]any:
		members := make(map[string]any, len(v))
		for _, name := range slices.Sorted(maps.Keys(v)) {
			members[name] = mapLeaves(v[name], leaf)
		}
		return members
	}
	return leaf(value)
}

func anyLeaf(value any, test func(any) bool) bool {
	switch v := value.(type) {
	case []any:
		return slices.ContainsFunc(v, func(item any) bool { return anyLeaf(item, test) })
	case map[string]any:
		for _, member := range v {
			if anyLeaf(member, test) {
				return true
			}
		}
		return false
	}
	return test(value)
}

func refers(value any) bool {
	return anyLeaf(value, func(leaf any) bool {
		_, ok := leaf.(scenefile.Ref)
		return ok
	})
}

func infinite(value any) bool {
	return anyLeaf(value, func(leaf any) bool {
		x, ok := leaf.(float64)
		return ok && x-x != 0
	})
}

// thaw turns a file's value into the registry's. Without find, references are nil.
func thaw(value any, find func(scenefile.Ref) any) any {
	return mapLeaves(value, func(leaf any) any {
		switch v := leaf.(type) {
		case scenefile.Ref:
			if find != nil {
				return find(v)
			}
			return nil
		case scenefile.Unset:
			return nil
		case scenefile.Whole:
			x, _ := strconv.ParseFloat(string(v), 64) // it has been parsed before
			return x
		}
		return leaf
	})
}

// freeze turns the registry's value into a file's. Without refer, entities are nil.
func freeze(value any, narrow bool, refer func(ecs.Entity) any) any {
	lanes := func(numbers ...float32) any {
		items := make([]any, len(numbers))
		for i, x := range numbers {
			items[i] = shortest(float64(x))
		}
		return items
	}
	return mapLeaves(value, func(leaf any) any {
		switch v := leaf.(type) {
		case float64:
			if narrow {
				return shortest(v)
			}
		case geom.Vec2:
			return lanes(v.X, v.Y)
		case geom.Vec3:
			return lanes(v.X, v.Y, v.Z)
		case geom.Quat:
			return lanes(v.X, v.Y, v.Z, v.W)
		case geom.Color:
			if v.A == 1 {
				return lanes(v.R, v.G, v.B)
			}
			return lanes(v.R, v.G, v.B, v.A)
		case ecs.Entity:
			if refer != nil {
				return refer(v)
			}
			return nil
		}
		return leaf
	})
}

// shortest returns the number with the fewest digits that is read back as the
// same float32. One that may be an integer's value stays as it is.
func shortest(x float64) float64 {
	if x-x != 0 || x == math.Trunc(x) && math.Abs(x) < 1<<64 {
		return x
	}
	var digits [32]byte
	short, _ := strconv.ParseFloat(string(strconv.AppendFloat(digits[:0], x, 'e', -1, 32)), 64) // it was just formatted
	if float64(float32(short)) != x || math.Abs(short) > math.MaxFloat32 {                      // reading rounds twice
		return x
	}
	return short
}

// isNarrow reports whether a type can hold no float64.
func isNarrow(typ reflect.Type, depth int) bool {
	const deepest = 8 // a type may contain itself
	switch kind := typ.Kind(); {
	case depth > deepest:
		return false
	case kind == reflect.Slice || kind == reflect.Array:
		return isNarrow(typ.Elem(), depth+1)
	case kind == reflect.Struct:
		for f := range typ.Fields() {
			if !f.IsExported() && typ != reflect.TypeFor[ecs.Entity]() || !isNarrow(f.Type, depth+1) {
				return false
			}
		}
		return true
	default:
		return kind <= reflect.Float32 || kind == reflect.String
	}
}

// withRefs puts the references of given where value, a frozen one, has nil.
func withRefs(value, given any) any {
	switch g := given.(type) {
	case scenefile.Ref:
		if value == nil {
			return scenefile.Ref(path.Clean(string(g)))
		}
	case []any:
		if items, ok := value.([]any); ok && len(items) == len(g) {
			for i := range items {
				items[i] = withRefs(items[i], g[i])
			}
		}
	case map[string]any:
		members, _ := value.(map[string]any)
		for name, member := range members {
			members[name] = withRefs(member, g[name])
		}
	}
	return value
}

// merge lays one value over another. Objects merge key by key.
func merge(base, over any) any {
	changes, ok := over.(map[string]any)
	if !ok {
		return over
	}
	inherited, _ := base.(map[string]any)
	merged := make(map[string]any, len(inherited)+len(changes))
	maps.Copy(merged, inherited)
	for name, value := range changes {
		if merged[name] = merge(inherited[name], value); value == (scenefile.Unset{}) {
			delete(merged, name)
		}
	}
	return merged
}

// difference returns what merge needs to make value of base, and whether anything.
func difference(base, value any) (any, bool) {
	inherited, both := base.(map[string]any)
	members, ok := value.(map[string]any)
	if !ok || !both {
		return value, !reflect.DeepEqual(base, value)
	}
	changes := map[string]any{}
	for name := range inherited {
		if _, has := members[name]; !has {
			changes[name] = scenefile.Unset{}
		}
	}
	for name, member := range members {
		was, had := inherited[name]
		if change, differs := difference(was, member); differs || !had {
			changes[name] = change
		}
	}
	return changes, len(changes) > 0
}
