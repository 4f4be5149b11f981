package compile

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
)

type kind uint8

const (
	undefined kind = iota
	numeric
	boolean
	mixed // a number for some entities, a boolean for others
	view
	vector
	entity
	record  // an array or object literal, which nothing may change
	outside // a captured object or function
	other
	unreadable
)

func (k kind) scalar() bool { return k == numeric || k == boolean || k == mixed }

// value is what is known of an expression.
type value struct {
	kind    kind
	id      id
	field   Field // of a vector; of a view, only the column
	capture *capture
	keys    []string // of a record; an array's are its indices
	items   []value
	array   bool
}

// variable is a local. Outside set, only the interpreter knows its value.
type variable struct {
	value
	set, born       id // born is where it exists at all
	ready, constant bool
}

// slot is one number of a component, as the system has left it so far.
type slot struct {
	Field
	value, written id
}

// translator follows a system's code for all entities at once.
type translator struct {
	graph
	*frame
	result   *Result
	captured map[captureKey]*capture
	closures map[*goja.Object]*closure
	slots    []*slot
	spent    int

	active id // the entities that reach this point
	fault  id // those that need the interpreter
	doom   id // those that were destroyed
}

// frame is one inlined call.
type frame struct {
	*closure
	at       ast.Node
	scopes   []map[string]*variable
	returned value
	vague    bool // what it returns differs in kind between entities
	exits    id   // the entities that have returned
	broke    *id  // those that left the innermost loop or switch
	skipped  *id  // those that wait for the next turn of the innermost loop
	depth    int
}

func (t *translator) refuse(format string, args ...any) {
	r := refusal{reason: fmt.Sprintf(format, args...)}
	if t.frame != nil {
		r.place = t.place(t.at)
	}
	panic(r)
}

func (t *translator) unsupported(n ast.Node) value {
	t.at = n
	t.refuse("%s is outside the subset", t.quote(n))
	return value{}
}

// spend bounds the work, which nested loops and helpers multiply.
func (t *translator) spend() {
	const mostSteps, mostNodes = 200_000, 10_000
	if t.spent++; t.spent > mostSteps || len(t.nodes) > mostNodes {
		t.refuse("it is too long, with its loops and helpers written out")
	}
}

func (t *translator) faultWhere(condition id) { t.fault = t.or(t.fault, t.and(t.active, condition)) }

func (t *translator) number(v value) id {
	if !v.kind.scalar() {
		t.refuse("%s needs a number or a boolean", t.quote(t.at))
	}
	return v.id
}

func (t *translator) truth(v value) id {
	switch v.kind {
	case boolean:
		return v.id
	case undefined:
		return never
	default:
		return t.do(opTruth, t.number(v), never)
	}
}

// merge returns yes where the condition holds, and otherwise no.
func (t *translator) merge(condition id, yes, no value) value {
	merged := value{kind: yes.kind, id: t.choose(condition, t.number(yes), t.number(no))}
	if yes.kind != no.kind {
		merged.kind = mixed
	}
	return merged
}

func (t *translator) get(v *variable) value {
	if v.set != v.born && !t.implies(t.active, v.set) {
		t.faultWhere(t.not(v.set))
	}
	return v.value
}

func (t *translator) set(v *variable, to value) {
	switch {
	case t.implies(v.set, t.active) || t.active == v.born:
		v.value, v.set = to, t.active
	case to.kind.scalar() && v.kind.scalar():
		v.value, v.set = t.merge(t.active, to, v.value), t.or(v.set, t.active)
	case to.kind == undefined:
		v.set = t.and(v.set, t.not(t.active))
	default:
		v.value, v.set = to, t.active
	}
}

func (t *translator) slotOf(f Field) *slot {
	t.faultWhere(t.doom)
	for _, s := range t.slots {
		if s.Column == f.Column && s.Offset == f.Offset {
			return s
		}
	}
	s := &slot{Field: f, value: t.intern(node{op: opLoad, n: uint64(len(t.slots))})}
	t.slots = append(t.slots, s)
	return s
}

func (t *translator) fieldOf(of value, key string) Field {
	if of.kind == view {
		f, err := t.result.system.Field(of.field.Column, key)
		if err != nil {
			t.refuse("%v", err)
		}
		return f
	}
	for i, name := range of.field.Lanes {
		if key == name || key == strconv.Itoa(i) {
			return of.field.Lane(i)
		}
	}
	t.refuse("a vector's %s is outside the subset", key)
	return Field{}
}

func (t *translator) member(of value, key string) value {
	switch of.kind {
	case view, vector:
		f := t.fieldOf(of, key)
		if f.Lanes != nil {
			t.faultWhere(t.doom)
			return value{kind: vector, field: f}
		} else if f.Kind == reflect.Bool {
			return value{kind: boolean, id: t.slotOf(f).value}
		}
		return value{kind: numeric, id: t.slotOf(f).value}
	case record:
		if i := slices.Index(of.keys, key); i >= 0 {
			return of.items[i]
		} else if of.array && key == "length" {
			return value{kind: numeric, id: t.constant(float64(len(of.items)))}
		}
	case outside:
		name := of.capture.name + "." + key
		if strings.HasPrefix(name, "import_") {
			name = key // esbuild's name for a module
		}
		return t.capture(of.capture, &capture{name: name, of: of.capture, key: key})
	case entity:
		t.refuse("the node's %s is outside the subset; only destroy() is in it", key)
	}
	return t.unsupported(t.at)
}

func (t *translator) setMember(of value, key string, to value) {
	if of.kind == outside {
		t.refuse("it changes %s.%s, which all entities share", of.capture.name, key)
	} else if of.kind != view && of.kind != vector {
		t.unsupported(t.at)
	}
	f := t.fieldOf(of, key)
	if f.Locked != "" {
		t.refuse("%s", f.Locked)
	}
	if f.Lanes == nil {
		t.write(f, to)
		return
	}
	items := to.items
	switch {
	case to.kind == numeric && f.Uniform:
		items = slices.Repeat([]value{to}, len(f.Lanes))
	case to.kind == vector && slices.Equal(to.field.Lanes, f.Lanes):
		for _, name := range f.Lanes {
			items = append(items, t.member(to, name))
		}
	case !to.array || len(items) != len(f.Lanes):
		t.refuse("%s is not given a list of %d numbers, or another component's vector", key, len(f.Lanes))
	}
	for i, item := range items {
		t.write(f.Lane(i), item)
	}
}

func (t *translator) write(f Field, to value) {
	if f.Kind == reflect.Bool && to.kind != boolean || f.Kind != reflect.Bool && to.kind != numeric {
		t.refuse("%s may store a value of the wrong type", t.quote(t.at))
	}
	x := to.id
	if f.Kind != reflect.Bool && !math.IsInf(f.Min, -1) {
		t.faultWhere(t.do(opLess, x, t.constant(f.Min)))
	}
	if f.Kind != reflect.Bool && !math.IsInf(f.Max, 1) {
		t.faultWhere(t.do(opLess, t.constant(f.Max), x))
	}
	switch f.Kind {
	case reflect.Bool, reflect.Float64:
	case reflect.Float32:
		x = t.do(opFround, x, never)
	default:
		least, limit := wholeRange(f.Kind)
		inside := t.and(t.do(opLessEqual, t.constant(least), x), t.do(opLess, x, t.constant(limit)))
		t.faultWhere(t.not(t.and(inside, t.do(opEqual, x, t.do(opFloor, x, never)))))
		x = t.do(opAdd, x, never) // an integer has no -0
	}
	s := t.slotOf(f)
	s.value, s.written = t.choose(t.active, x, s.value), t.or(s.written, t.active)
}
