package tree

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/carina-engine/carina/internal/datafile"
	"github.com/carina-engine/carina/registry"
)

var (
	bodies     = []string{"do", "sequence", "selector", "parallel", "race", "random", "tree", "states"}
	nodeKeys   = append([]string{"name", "when", "while", "cooldown", "timeout", "repeat", "retry", "invert", "optional", "transitions"}, bodies...)
	composites = map[string]op{"sequence": opSequence, "selector": opSelector, "parallel": opParallel, "race": opRace, "random": opRandom}
)

type compiler struct {
	*Program
	subtrees map[string]any
	used     map[string]bool
	within   []string // the subtrees being written out
	depth    int
	size     int // of all that was parsed, which subtrees multiply
}

func (c *compiler) reserve(count int) (first int) {
	c.nodes = append(c.nodes, make([]node, count)...)
	return len(c.nodes) - count
}

// wrap puts a decorator at an index, and returns the index of its child.
func (c *compiler) wrap(index int, n node, id uint64) int {
	n.first = c.reserve(1)
	n.end, n.id = n.first+1, mix(id, "", int(n.op))
	c.nodes[index] = n
	return n.first
}

// reader takes the parts of a table, and keeps its first mistake.
type reader struct {
	*compiler
	table map[string]any
	at    site
	err   error
}

func (c *compiler) reader(value any, at site, known ...string) *reader {
	table, err := datafile.Table(value, known...)
	r := &reader{c, table, at, nil}
	written, _ := value.(map[string]any)
	for _, key := range slices.Sorted(maps.Keys(written)) {
		if !slices.Contains(known, key) {
			r.fail(key, errors.Unwrap(err)) // without its place, so that the node's name comes after that
		}
	}
	r.err = cmp.Or(r.err, at.blame(err))
	return r
}

func (r *reader) fail(key string, err error) {
	if err != nil && r.err == nil {
		r.err = r.at.in(key).blame(err)
	}
}

func read[T any](r *reader, key string) (value T) {
	if given := r.table[key]; given != nil {
		var err error
		value, err = registry.Convert[T](given)
		r.fail(key, err)
	}
	return value
}

func (r *reader) seconds(key string) float64 {
	x := read[float64](r, key)
	if x < 0 {
		r.fail(key, errors.New("seconds cannot be negative"))
	}
	return x
}

func (r *reader) count(key string) float64 {
	switch x, _ := r.table[key].(float64); {
	case r.table[key] == true:
		return math.Inf(1)
	case x >= 1 && x <= 1e9 && x == math.Floor(x):
		return x
	case r.table[key] != nil && r.table[key] != false:
		r.fail(key, errors.New("expected a whole number from 1 to a billion, or true for no end"))
	}
	return 0
}

func (r *reader) condition(key string) condition {
	text := read[string](r, key)
	if strings.TrimSpace(text) == "" {
		return nil
	}
	c, err := r.parser(text, r.at.in(key)).condition("")
	r.fail(key, err)
	return c
}

func (r *reader) list(key string) []any {
	items, _ := r.table[key].([]any)
	if len(items) == 0 || len(items) > maxNodes {
		r.fail(key, fmt.Errorf("expected a list of 1 to %d items", maxNodes))
		return nil
	}
	return items
}

// node compiles a written node to an index.
func (c *compiler) node(index int, value any, at site, id uint64) error {
	c.depth++
	defer func() { c.depth-- }()
	if c.depth > maxDepth || len(c.nodes) > maxNodes || c.size > datafile.MaxBytes {
		return at.blame(fmt.Errorf("with its subtrees written out, the tree passes a limit: %d levels, %d nodes or 1 MiB", maxDepth, maxNodes))
	}
	if text, ok := value.(string); ok {
		return c.leaf(index, text, at, id)
	} else if _, ok := value.(map[string]any); !ok {
		return at.blame(errors.New(`expected a node: a call such as "wait(2)", or a table`))
	}
	name, _ := value.(map[string]any)["name"].(string)
	at.node = cmp.Or(name, at.node)
	r := c.reader(value, at, nodeKeys...)
	read[string](r, "name") // which tells of one that is no text
	gate := node{op: opGate, when: r.condition("when"), while: r.condition("while"), amount: r.seconds("cooldown")}
	outer := index
	if read[bool](r, "optional") {
		index = c.wrap(index, node{op: opOptional}, id)
	}
	if read[bool](r, "invert") {
		index = c.wrap(index, node{op: opInvert}, id)
	}
	if gate.when != nil || gate.while != nil || gate.amount > 0 {
		index = c.wrap(index, gate, id)
	}
	for _, n := range []node{{op: opTimeout, amount: r.seconds("timeout")}, {op: opRepeat, amount: r.count("repeat")}, {op: opRetry, amount: r.count("retry")}} {
		if n.amount > 0 {
			index = c.wrap(index, n, id)
		}
	}
	if err := r.body(index, id, gate.when != nil && gate.while == nil); err != nil {
		return err
	}
	c.nodes[outer].name = cmp.Or(name, c.nodes[outer].name)
	return nil
}

// body compiles what a node does within its decorators.
func (r *reader) body(index int, id uint64, isTest bool) error {
	var body string
	for _, key := range bodies {
		if r.table[key] != nil && body != "" {
			r.fail(key, fmt.Errorf("a node does one thing, and this has %q too", body))
		} else if r.table[key] != nil {
			body = key
		}
	}
	if r.table["transitions"] != nil && body != "states" {
		r.fail("transitions", errors.New("there are no states beside them"))
	}
	text, subtree := read[string](r, "do"), read[string](r, "tree")
	switch at := r.at.in(body); {
	case r.err != nil:
		return r.err
	case body == "do":
		return r.leaf(index, text, at, id)
	case body == "tree":
		return r.subtree(index, subtree, at, id)
	case body == "states":
		return r.machine(index, r.table, r.at, id)
	case body != "":
		return r.composite(index, body, id)
	case len(r.table) == 0:
		return r.at.blame(fmt.Errorf("the node is empty; give it one of %s", strings.Join(bodies, ", ")))
	case isTest:
		r.nodes[index] = node{op: opSucceed, id: mix(id, "", int(opSucceed))}
	default:
		r.nodes[index] = node{op: opIdle, id: mix(id, "", int(opIdle))}
	}
	return nil
}

func (c *compiler) leaf(index int, text string, at site, id uint64) error {
	call, err := c.parser(text, at).wholeCall()
	if err == nil {
		c.nodes[index] = node{op: opLeaf, call: call, id: mix(id, call.Name, int(opLeaf))}
	}
	return at.blame(err)
}

func (c *compiler) subtree(index int, name string, at site, id uint64) error {
	if c.subtrees[name] == nil && at.path != nil {
		return at.blame(Unknown("[trees] has no", name, slices.Sorted(maps.Keys(c.subtrees))))
	} else if slices.Contains(c.within, name) {
		return at.blame(fmt.Errorf("the tree %q contains itself", name))
	}
	c.used[name], c.within = true, append(c.within, name)
	err := c.node(index, c.subtrees[name], site{[]any{"trees", name}, name}, mix(id, name, 0))
	c.within, c.nodes[index].name = c.within[:len(c.within)-1], cmp.Or(c.nodes[index].name, name)
	return err
}

func (r *reader) composite(index int, key string, id uint64) error {
	items := r.list(key)
	n := node{op: composites[key], first: r.reserve(len(items)), id: mix(id, key, 0)}
	n.end = n.first + len(items)
	r.nodes[index] = n
	namesakes := map[string]int{}
	for i, item := range items {
		label := labelOf(item)
		namesakes[label]++
		if err := r.node(n.first+i, item, r.at.in(key, i), mix(n.id, label, namesakes[label])); err != nil {
			return err
		}
	}
	return r.err
}

// labelOf returns what tells a node from its siblings across edits: its name, or
// else its leaf, its subtree or its kind.
func labelOf(value any) string {
	text, _ := value.(string)
	table, _ := value.(map[string]any)
	if name, _ := table["name"].(string); name != "" {
		return name
	}
	for _, key := range bodies {
		if given, ok := table[key].(string); ok {
			text = given
		} else if table[key] != nil {
			text = key
		}
	}
	text, _, _ = strings.Cut(text, "(")
	return strings.TrimSpace(text)
}
