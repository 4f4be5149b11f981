package scriptjs

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/parser"
)

// shell runs lines of JavaScript as they are typed. The exports of "carina" are
// in scope, and what a line declares stays for the shell's later lines.
type shell struct {
	plugin    *Plugin
	variables map[string]goja.Value
	evaluate  goja.Callable
	rt        *runtime // that those are of
}

// newShell returns the eval of a shell without variables.
func (p *Plugin) newShell() func(code string) (string, error) {
	return (&shell{plugin: p, variables: map[string]goja.Value{}}).eval
}

// eval runs code within the limits of one call, and returns its last value as
// console.log shows it, or "" for undefined. Call it between frames, or from a
// system that runs alone.
func (s *shell) eval(code string) (result string, err error) {
	p := s.plugin
	if p.app == nil || p.closed {
		return "", errNotOpen
	}
	code, names, err := asAssignments(code)
	if err != nil {
		return "", err
	}
	rt := p.runtime()
	var failures []error
	outer, outerOrigin := rt.collected, rt.origin
	rt.collected, rt.origin = &failures, ""
	defer func() { rt.collected, rt.origin = outer, outerOrigin }()
	if f := rt.do(&rt.tickScope, p.limits.call, func() { result = s.run(rt, code, names) }); f != nil {
		f.frames = slices.DeleteFunc(f.frames, func(f frame) bool { return strings.HasPrefix(f.place, "<eval>") })
		return "", errors.Join(append([]error{f}, failures...)...)
	}
	return result, errors.Join(failures...)
}

func (s *shell) run(rt *runtime, code string, names []string) string {
	if s.rt != rt { // an editor has another for each play
		s.rt, s.evaluate = rt, nil
		clear(s.variables)
	}
	if s.evaluate == nil {
		bind, err := rt.vm.RunString(`(function () { with (arguments[0]) with (arguments[1]) return eval(arguments[2]); })`)
		rethrow(err)
		s.evaluate, _ = goja.AssertFunction(bind)
	}
	for _, name := range names {
		if _, ok := s.variables[name]; !ok && name != "eval" && name != "arguments" {
			s.variables[name] = goja.Undefined()
		}
	}
	rt.exportRegistered()
	v, err := s.evaluate(goja.Undefined(), rt.engine, rt.vm.NewDynamicObject(variables(s.variables)), rt.vm.ToValue(code))
	if rethrow(err); v == nil || goja.IsUndefined(v) {
		return ""
	}
	return rt.line([]goja.Value{v})
}

// variables is the scope of a shell's lines.
type variables map[string]goja.Value

func (v variables) Get(key string) goja.Value { return v[key] }
func (v variables) Has(key string) bool       { return v[key] != nil }
func (v variables) Keys() []string            { return slices.Sorted(maps.Keys(v)) }

func (v variables) Set(key string, value goja.Value) bool {
	v[key] = value
	return true
}

func (v variables) Delete(key string) bool {
	delete(v, key)
	return true
}

var placeInSyntaxError = regexp.MustCompile(`^\(anonymous\): Line 1:\d+ |^\(anonymous\): | \(and \d+ more errors\)$`)

// asAssignments turns the top-level declarations of code, which would end with
// it, into assignments to the names that it returns.
func asAssignments(code string) (rewritten string, names []string, err error) {
	program, err := parser.ParseFile(nil, "", code, 0, parser.WithDisableSourceMaps)
	if err != nil {
		return "", nil, fmt.Errorf("SyntaxError: %s", placeInSyntaxError.ReplaceAllString(err.Error(), ""))
	}
	var hoisted, b strings.Builder
	done := 0
	cut := func(n ast.Node) string {
		start, end := int(n.Idx0())-1, int(n.Idx1())-1
		b.WriteString(code[done:start])
		done = end
		return code[start:end]
	}
	for _, statement := range program.Body {
		switch d := statement.(type) {
		case *ast.LexicalDeclaration:
			start := int(d.Idx) - 1
			b.WriteString(code[done:start] + "var")
			done = start + len(d.Token.String())
			for _, binding := range d.List {
				names = appendBound(names, binding.Target)
			}
		case *ast.FunctionDeclaration:
			names = appendBound(names, d.Function.Name)
			fmt.Fprintf(&hoisted, "var %s = %s;", d.Function.Name.Name, cut(d))
			b.WriteByte(';')
		case *ast.ClassDeclaration:
			names = appendBound(names, d.Class.Name)
			text := cut(d)
			fmt.Fprintf(&b, "var %s = %s;", d.Class.Name.Name, text)
		}
	}
	for _, d := range program.DeclarationList {
		for _, binding := range d.List {
			names = appendBound(names, binding.Target)
		}
	}
	return hoisted.String() + b.String() + code[done:], names, nil
}

// appendBound adds the names that a declaration's target binds.
func appendBound(names []string, target ast.Node) []string {
	switch t := target.(type) {
	case *ast.Identifier:
		return append(names, t.Name.String())
	case *ast.PropertyShort:
		return appendBound(names, &t.Name)
	case *ast.PropertyKeyed:
		return appendBound(names, t.Value)
	case *ast.AssignExpression:
		return appendBound(names, t.Left)
	case *ast.ArrayPattern:
		for _, element := range t.Elements {
			names = appendBound(names, element)
		}
		return appendBound(names, t.Rest)
	case *ast.ObjectPattern:
		for _, property := range t.Properties {
			names = appendBound(names, property)
		}
		return appendBound(names, t.Rest)
	}
	return names
}
