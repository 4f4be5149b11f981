package compile

import (
	"encoding/json"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/file"
	"github.com/dop251/goja/token"
	"github.com/dop251/goja/unistring"
)

// tagName is the global function that exposed code calls.
const tagName = "__carinaExpose"

// listing is what a function's tag says of its source.
type listing struct {
	File, Source string
	Names        []string // that its reader can evaluate, by index
	Lines        [][2]int // offsets in Source, and the file's line from there on
}

// Expose rewrites a module so that its functions can be compiled later. goja
// keeps a closure's variables to itself, so each function that may become a
// system or a helper is tagged with a reader made in the same scope:
//
//	tag(f, (i) => i === 0 ? speed : Math, listing)
//
// The program then needs a runtime that has a [Compiler].
func Expose(tree *ast.Program) {
	x := exposer{tree.File}
	for _, s := range tree.Body {
		x.visit(s, false)
	}
}

type exposer struct{ file *file.File }

// Children calls fn with each node directly below n. goja has no walker of its trees.
func Children(n ast.Node, fn func(ast.Node)) { nodesIn(reflect.ValueOf(n).Elem(), fn) }

func nodesIn(v reflect.Value, fn func(ast.Node)) {
	switch v.Kind() {
	case reflect.Interface:
		nodesIn(v.Elem(), fn)
	case reflect.Pointer:
		if v.IsNil() {
			return
		}
		switch n := v.Interface().(type) {
		case *ast.VariableDeclaration, *ast.MetaProperty: // the first repeats a statement's bindings
		case ast.Node:
			fn(n)
		default:
			nodesIn(v.Elem(), fn)
		}
	case reflect.Slice:
		for i := range v.Len() {
			nodesIn(v.Index(i), fn)
		}
	case reflect.Struct:
		for i := range v.NumField() {
			if f := v.Field(i); f.CanInterface() {
				nodesIn(f, fn)
			}
		}
	}
}

// visit tags the functions below n. A tag costs time whenever its function is
// made, so in busy code, which is methods and callbacks, only systems get one.
func (x exposer) visit(n ast.Node, busy bool) {
	switch n := n.(type) {
	case *ast.ClassLiteral:
		busy = true
	case *ast.Binding:
		busy = busy || strings.HasPrefix(nameOf(n.Target), "__") // esbuild's own
	case *ast.CallExpression:
		callee := n.Callee
		if s, ok := callee.(*ast.SequenceExpression); ok {
			callee = s.Sequence[len(s.Sequence)-1]
		}
		x.visit(n.Callee, busy)
		dot, _ := callee.(*ast.DotExpression)
		system := dot != nil && dot.Identifier.Name == "system" || nameOf(callee) == "system"
		own := nameOf(callee) != "" && !strings.HasPrefix(nameOf(callee), "__")
		for i, arg := range n.ArgumentList {
			// Making systems in a list's forEach is usual, and they get their tags even so.
			x.visit(arg, busy || !own && isFunction(arg) || strings.HasPrefix(nameOf(callee), "__"))
			if system || own && !busy {
				x.wrap(&n.ArgumentList[i], "")
			}
		}
		return
	}
	Children(n, func(child ast.Node) { x.visit(child, busy) })
	// A variable that is given another function is likely to be a helper.
	if assign, ok := n.(*ast.AssignExpression); !busy || ok && nameOf(assign.Left) != "" {
		x.tagWithin(n)
	}
}

func (x exposer) tagWithin(n ast.Node) {
	switch n := n.(type) {
	case *ast.Binding:
		if name := nameOf(n.Target); name != "" {
			x.wrap(&n.Initializer, name)
		}
	case *ast.AssignExpression:
		if n.Operator == token.ASSIGN {
			x.wrap(&n.Right, nameOf(n.Left))
		}
	case *ast.PropertyKeyed:
		if key, ok := n.Key.(*ast.StringLiteral); ok && n.Kind == ast.PropertyKindValue && !n.Computed {
			x.wrap(&n.Value, key.Value.String())
		}
	case *ast.ReturnStatement:
		x.wrap(&n.Argument, "")
	case *ast.ExpressionBody:
		x.wrap(&n.Expression, "")
	case *ast.BlockStatement:
		var tags []ast.Statement // first, since declarations are hoisted
		for _, s := range n.List {
			if d, ok := s.(*ast.FunctionDeclaration); ok {
				tags = append(tags, &ast.ExpressionStatement{Expression: x.tag(d.Function, &ast.Identifier{Name: d.Function.Name.Name, Idx: d.Idx0()})})
			}
		}
		n.List = append(tags, n.List...)
	}
}

func nameOf(n ast.Node) string {
	if id, ok := n.(*ast.Identifier); ok && id != nil {
		return id.Name.String()
	}
	return ""
}

func isFunction(n ast.Node) bool {
	switch n.(type) {
	case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral:
		return true
	}
	return false
}

// wrap tags the expression if it is a function.
func (x exposer) wrap(at *ast.Expression, name string) {
	fn := *at
	if !isFunction(fn) || name == "__proto__" {
		return
	}
	value := fn
	if name != "" { // { name: fn }.name keeps the name that the function would have got
		key, idx := unistring.NewFromString(name), fn.Idx0()
		property := &ast.PropertyKeyed{Key: &ast.StringLiteral{Idx: idx, Value: key}, Kind: ast.PropertyKindValue, Value: fn}
		value = &ast.DotExpression{
			Left:       &ast.ObjectLiteral{LeftBrace: idx, RightBrace: idx, Value: []ast.Property{property}},
			Identifier: ast.Identifier{Name: key, Idx: idx},
		}
	}
	*at = x.tag(fn, value)
}

func (x exposer) tag(fn ast.Node, value ast.Expression) ast.Expression {
	idx, l := fn.Idx0(), x.list(fn)
	name := func(name string) *ast.Identifier {
		return &ast.Identifier{Name: unistring.NewFromString(name), Idx: idx}
	}
	const index = "__carinaIndex"
	var body ast.Expression = &ast.NullLiteral{Idx: idx}
	for i, free := range slices.Backward(l.Names) {
		number := &ast.NumberLiteral{Idx: idx, Literal: strconv.Itoa(i), Value: int64(i)}
		test := &ast.BinaryExpression{Operator: token.STRICT_EQUAL, Comparison: true, Left: name(index), Right: number}
		body = &ast.ConditionalExpression{Test: test, Consequent: name(free), Alternate: body}
	}
	reader := &ast.ArrowFunctionLiteral{
		Start: idx, End: idx, Body: &ast.ExpressionBody{Expression: body},
		ParameterList: &ast.ParameterList{Opening: idx, Closing: idx, List: []*ast.Binding{{Target: name(index)}}},
	}
	text, _ := json.Marshal(l) // it holds only strings and numbers
	return &ast.CallExpression{
		Callee: name(tagName), LeftParenthesis: idx, RightParenthesis: idx,
		ArgumentList: []ast.Expression{value, reader, &ast.StringLiteral{Idx: idx, Value: unistring.NewFromString(string(text))}},
	}
}

// list gathers every name that fn may take from outside, and its lines.
func (x exposer) list(fn ast.Node) listing {
	l, start := listing{File: x.file.Name()}, fn.Idx0()
	seen := map[string]bool{"arguments": true, "eval": true, tagName: true, "": true}
	var params *ast.ParameterList
	switch fn := fn.(type) {
	case *ast.FunctionLiteral:
		l.Source, params = fn.Source, fn.ParameterList
	case *ast.ArrowFunctionLiteral:
		l.Source, params = fn.Source, fn.ParameterList
	}
	for _, p := range params.List {
		seen[nameOf(p.Target)] = true
	}
	mark := func(idx file.Idx) {
		if idx >= start {
			l.Lines = append(l.Lines, [2]int{int(idx - start), x.file.Position(int(idx) - x.file.Base()).Line})
		}
	}
	var walk func(ast.Node)
	walk = func(n ast.Node) {
		switch n := n.(type) {
		case *ast.PropertyShort:
			walk(&n.Name)
		case *ast.Identifier:
			if mark(n.Idx); !seen[nameOf(n)] {
				seen[nameOf(n)], l.Names = true, append(l.Names, nameOf(n))
			}
		case ast.Statement:
			mark(n.Idx0())
		}
		if !isFunction(n) {
			Children(n, walk)
		}
	}
	mark(start)
	Children(fn, walk)
	slices.SortStableFunc(l.Lines, func(a, b [2]int) int { return a[0] - b[0] })
	l.Lines = slices.CompactFunc(l.Lines, func(a, b [2]int) bool { return a[1] == b[1] })
	return l
}
