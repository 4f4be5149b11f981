// Package compile turns a script's system into a program over blocks of rows,
// if it keeps to a numeric subset of JavaScript.
//
// The function is followed once, with helpers inlined and loops unrolled, into
// a graph of operations on float64. Branches become masks: both sides are
// worked out, and a write takes effect where its mask holds. Fields are loaded
// once and stored at the end. Wherever the interpreter would throw, a trial
// pass notices before anything is written, and leaves the tick to it.
package compile

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
)

type native = func(goja.FunctionCall) goja.Value

// Compiler compiles the functions of one runtime.
type Compiler struct {
	vm                 *goja.Runtime
	tag                *goja.Symbol
	maths              map[*goja.Object]string // as they were before any script ran
	describe, sourceOf native
}

// New prepares a runtime for exposed modules. Math, and engine, which holds
// the engine's exports, must be in their last form.
func New(vm *goja.Runtime, engine *goja.Object) *Compiler {
	c := &Compiler{vm: vm, tag: goja.NewSymbol("source"), maths: map[*goja.Object]string{}}
	object := func(name string) *goja.Object { return vm.Get(name).ToObject(vm) }
	c.describe, _ = object("Object").Get("getOwnPropertyDescriptor").Export().(native)
	c.sourceOf, _ = object("Function").Get("toString").Export().(native)

	maths := object("Math")
	unfused := vm.ToValue(func(call goja.FunctionCall) goja.Value {
		args := make([]float64, 0, 4)
		for _, arg := range call.Arguments {
			args = append(args, arg.ToFloat())
		}
		return vm.ToValue(hypot(args))
	}).ToObject(vm)
	// These objects are new and ordinary, so they accept any property.
	_ = unfused.DefineDataProperty("name", vm.ToValue("hypot"), goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE)
	_ = maths.Set("hypot", unfused)
	for _, name := range maths.GetOwnPropertyNames() {
		if fn, ok := maths.Get(name).(*goja.Object); ok {
			c.maths[fn] = name
		}
	}
	for name := range scalars {
		if fn, ok := engine.Get(name).(*goja.Object); ok {
			c.maths[fn] = name
		}
	}
	c.maths[object("isNaN")], c.maths[object("isFinite")] = "isNaN", "isFinite"
	for _, name := range []string{"isNaN", "isFinite"} {
		c.maths[object("Number").Get(name).ToObject(vm)] = "Number." + name
	}
	_ = vm.GlobalObject().DefineDataProperty(tagName, vm.ToValue(func(call goja.FunctionCall) goja.Value {
		if fn, ok := call.Argument(0).(*goja.Object); ok {
			tag := vm.NewArray(fn, call.Argument(1), call.Argument(2))
			_ = fn.DefineDataPropertySymbol(c.tag, tag, goja.FLAG_FALSE, goja.FLAG_TRUE, goja.FLAG_FALSE)
		}
		return call.Argument(0)
	}), goja.FLAG_FALSE, goja.FLAG_FALSE, goja.FLAG_FALSE)
	return c
}

// closure is an exposed function, parsed again.
type closure struct {
	listing
	reader   native
	self     string // the name of a function that has one
	params   *ast.ParameterList
	body     ast.Node
	hoisted  []*ast.VariableDeclaration
	suspends bool
}

// closureOf returns nil for a function that was not exposed.
func (c *Compiler) closureOf(fn *goja.Object) *closure {
	if fn.ExportType() != reflect.TypeFor[native]() {
		return nil
	}
	tag, ok := fn.GetSymbol(c.tag).(*goja.Object)
	if !ok || tag.Get("0") != goja.Value(fn) {
		return nil
	}
	f := &closure{}
	if f.reader, ok = tag.Get("1").Export().(native); !ok || json.Unmarshal([]byte(tag.Get("2").String()), &f.listing) != nil {
		return nil
	}
	tree, err := parser.ParseFile(nil, "", "("+f.Source+")", 0, parser.WithDisableSourceMaps)
	if err != nil {
		return nil
	}
	Children(tree.Body[0], func(n ast.Node) {
		switch n := n.(type) {
		case *ast.FunctionLiteral:
			f.self, f.params, f.body, f.hoisted, f.suspends = nameOf(n.Name), n.ParameterList, n.Body, n.DeclarationList, n.Async || n.Generator
		case *ast.ArrowFunctionLiteral:
			f.params, f.body, f.hoisted, f.suspends = n.ParameterList, n.Body, n.DeclarationList, n.Async
		}
	})
	if f.body == nil {
		return nil
	}
	return f
}

// sourceStart is the position of Source as closureOf parses it.
const sourceStart = 2

func (f *closure) place(n ast.Node) string {
	line := 0
	for i, mark := range f.Lines {
		if i == 0 || mark[0] <= int(n.Idx0())-sourceStart {
			line = mark[1]
		}
	}
	return fmt.Sprintf("%s:%d", f.File, line)
}

// quote returns the start of a node's text.
func (f *closure) quote(n ast.Node) string {
	const longest = 40
	from := min(max(int(n.Idx0())-sourceStart, 0), len(f.Source))
	text, _, cut := strings.Cut(f.Source[from:min(max(int(n.Idx1())-sourceStart, from), len(f.Source))], "\n")
	if cut || len(text) > longest {
		text = strings.ToValidUTF8(text[:min(len(text), longest)], "") + "…"
	}
	return "`" + text + "`"
}

// System is what there is to compile.
type System struct {
	Function *goja.Object
	Views    []int // for each of the first arguments, its column
	Node     bool  // a node is passed after dt
	// Field finds a member of a column's component, or says why it cannot be used.
	Field func(column int, name string) (Field, error)
	// Steady returns nil for an object that is not the engine's, and otherwise a
	// test of whether a property stays the same during a run.
	Steady func(o *goja.Object, key string) func() bool
}

// Result is a program, or why there is none. Either holds until Refresh
// reports otherwise.
type Result struct {
	Program       *Program
	Place, Reason string // Place is a file and line, or empty for the function as a whole

	compiler *Compiler
	system   System
	captures []*capture
	inputs   []float64 // dt, then the captures
}

type refusal struct{ place, reason string }

// Compile compiles a system. It calls into the runtime to read captured values.
func (c *Compiler) Compile(s System) (r *Result) {
	r = &Result{compiler: c, system: s, inputs: []float64{0}}
	defer func() {
		switch x := recover().(type) {
		case nil:
		case refusal:
			r.Place, r.Reason = x.place, x.reason
		default:
			panic(x)
		}
	}()
	t := &translator{
		graph: newGraph(), result: r, active: always,
		captured: map[captureKey]*capture{}, closures: map[*goja.Object]*closure{},
	}
	var args []value
	for _, column := range s.Views {
		if args = append(args, value{kind: view, field: Field{Column: column}}); column >= 64 {
			t.refuse("it has more than 64 components")
		}
	}
	if args = append(args, value{kind: numeric, id: t.intern(node{op: opInput})}); s.Node {
		args = append(args, value{kind: entity})
	}
	t.inline(s.Function, "the callback", args)
	r.Program = t.finish()
	return r
}

func (t *translator) finish() *Program {
	p := &Program{graph: t.graph, fault: t.fault, doom: t.doom, scalars: make([]float64, len(t.nodes))}
	var roots []id
	for i, s := range t.slots {
		if p.fields = append(p.fields, s.Field); s.written == never {
			continue
		}
		if n := t.nodes[s.value]; n.op == opFround && s.Kind == reflect.Float32 {
			s.value = n.a // the store rounds
		}
		p.outputs, roots = append(p.outputs, output{i, s.value, s.written}), append(roots, s.value, s.written)
	}
	p.trial, p.whole, p.known = t.plan([]id{t.fault, t.doom}), t.plan(roots), nil
	return p
}
