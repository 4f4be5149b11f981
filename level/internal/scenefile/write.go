package scenefile

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
)

// longestRow is the most numbers or strings that a list has on one line.
const longestRow = 16

type writer struct {
	b     []byte
	depth int
	fresh bool // nothing is in the open object or list yet
}

// Format returns a scene's text. Equal trees give equal bytes.
func Format(root *Node) []byte {
	w := &writer{}
	w.open('{')
	w.pair("version", float64(Version))
	w.members(root, true)
	w.close('}')
	return append(w.b, '\n')
}

func sortedKeys[V any](m map[string]V) []string {
	if len(m) == 0 {
		return nil
	}
	return slices.Sorted(maps.Keys(m))
}

func (w *writer) open(c byte) { w.b, w.depth, w.fresh = append(w.b, c), w.depth+1, true }

func (w *writer) close(c byte) {
	if w.depth--; !w.fresh {
		w.newline()
	}
	w.b, w.fresh = append(w.b, c), false
}

func (w *writer) newline() {
	w.b = append(w.b, '\n')
	for range min(w.depth, MaxNesting) { // or the text would grow with the square of the depth
		w.b = append(w.b, "  "...)
	}
}

func (w *writer) item() {
	if !w.fresh {
		w.b = append(w.b, ',')
	}
	w.fresh = false
	w.newline()
}

func (w *writer) key(key string) {
	w.item()
	w.b = append(quote(w.b, key), ": "...)
}

func (w *writer) pair(key string, value any) {
	w.key(key)
	w.value(value)
}

func (w *writer) members(n *Node, withOverrides bool) {
	for _, field := range [...][2]string{{"name", n.Name}, {"class", n.Class}, {"prefab", n.Prefab}} {
		if field[1] != "" {
			w.pair(field[0], field[1])
		}
	}
	for _, e := range n.Entries {
		if slices.Contains(Keywords, e.Key) || strings.HasPrefix(e.Key, "+") {
			e.Key = "+" + e.Key
		}
		w.pair(e.Key, e.Value)
	}
	w.strings("signals", n.Signals)
	w.connections("disconnect", n.Disconnect)
	w.connections("connections", n.Connect)
	if withOverrides && len(n.Overrides) > 0 {
		w.key("overrides")
		w.open('{')
		w.overrides("", n)
		w.close('}')
	}
	if len(n.Children) > 0 {
		w.key("children")
		w.open('[')
		for _, child := range n.Children {
			w.item()
			w.open('{')
			w.members(child, true)
			w.close('}')
		}
		w.close(']')
	}
	w.strings("order", n.Order)
}

func (w *writer) overrides(prefix string, n *Node) {
	for _, key := range sortedKeys(n.Overrides) {
		o := n.Overrides[key]
		own := *o
		if own.Overrides = nil; o.Removed {
			w.pair(prefix+key, nil)
			continue
		} else if !own.Empty() {
			w.key(prefix + key)
			w.open('{')
			w.members(o, false)
			w.close('}')
		}
		w.overrides(prefix+key+"/", o)
	}
}

func (w *writer) strings(key string, all []string) {
	if len(all) > 0 {
		items := make([]any, len(all))
		for i, s := range all {
			items[i] = s
		}
		w.pair(key, items)
	}
}

func (w *writer) connections(key string, all []Connection) {
	if len(all) == 0 {
		return
	}
	w.key(key)
	w.open('[')
	for _, c := range all {
		w.item()
		w.b = fmt.Appendf(w.b, `{ "signal": %s, "target": %s, "command": %s`, quote(nil, c.Signal), quote(nil, c.Target), quote(nil, c.Command))
		if c.Priority != 0 {
			w.b = fmt.Appendf(w.b, `, "priority": %d`, c.Priority)
		}
		w.b = append(w.b, " }"...)
	}
	w.close(']')
}

func scalar(value any) bool {
	switch value.(type) {
	case []any, map[string]any:
		return false
	}
	return true
}

// short reports whether a value is a scalar, or a list that is written on one line.
func short(value any) bool {
	if items, ok := value.([]any); ok {
		return len(items) <= longestRow && !slices.ContainsFunc(items, func(item any) bool { return !scalar(item) })
	}
	return scalar(value)
}

func (w *writer) value(value any) {
	switch v := value.(type) {
	case bool:
		w.b = strconv.AppendBool(w.b, v)
	case float64:
		format := byte('f')
		if size := math.Abs(v); size != 0 && (size < 1e-6 || size >= 1<<53) {
			format = 'e'
		}
		w.b = strconv.AppendFloat(w.b, v, format, -1, 64)
	case Unset:
		w.b = append(w.b, `{ "$unset": true }`...)
	case Whole:
		w.b = append(w.b, v...)
	case string:
		w.b = quote(w.b, v)
	case Ref:
		w.b = append(quote(append(w.b, `{ "$ref": `...), string(v)), " }"...)
	case []any:
		w.list(v)
	case map[string]any:
		w.object(v)
	default:
		w.b = append(w.b, "null"...)
	}
}

func (w *writer) list(items []any) {
	if !short(items) {
		w.open('[')
		for _, item := range items {
			w.item()
			w.value(item)
		}
		w.close(']')
		return
	}
	w.b = append(w.b, '[')
	for i, item := range items {
		if i > 0 {
			w.b = append(w.b, ", "...)
		}
		w.value(item)
	}
	w.b = append(w.b, ']')
}

func (w *writer) object(members map[string]any) {
	escaped := func(key string) string {
		if strings.HasPrefix(key, "$") {
			return "$" + key
		}
		return key
	}
	keys := sortedKeys(members)
	if len(keys) == 1 && short(members[keys[0]]) {
		w.b = append(quote(append(w.b, "{ "...), escaped(keys[0])), ": "...)
		w.value(members[keys[0]])
		w.b = append(w.b, " }"...)
		return
	}
	w.open('{')
	for _, key := range keys {
		w.pair(escaped(key), members[key])
	}
	w.close('}')
}

func quote(b []byte, s string) []byte {
	b = append(b, '"')
	for _, c := range s {
		if i := strings.IndexRune("\"\\\n\t\r", c); i >= 0 {
			b = append(b, '\\', `"\ntr`[i])
		} else if c < ' ' {
			b = fmt.Appendf(b, `\u%04x`, c)
		} else {
			b = append(b, string(c)...)
		}
	}
	return append(b, '"')
}
