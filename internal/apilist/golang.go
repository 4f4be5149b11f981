package apilist

import (
	"fmt"
	"go/types"
	"strings"
)

// Go lists what a package exports, with each line under the given name. The
// names of parameters are left out, since no caller depends on them.
func Go(name string, pkg *types.Package) []string {
	l := goLister{name: name, pkg: pkg}
	for _, declared := range pkg.Scope().Names() {
		if o := pkg.Scope().Lookup(declared); o.Exported() {
			l.object(o)
		}
	}
	return l.lines
}

type goLister struct {
	name  string
	pkg   *types.Package
	lines []string
}

func (l *goLister) add(format string, args ...any) {
	l.lines = append(l.lines, l.name+": "+fmt.Sprintf(format, args...))
}

func (l *goLister) object(o types.Object) {
	switch o := o.(type) {
	case *types.Const:
		l.add("const %s %s = %s", o.Name(), l.text(o.Type()), o.Val())
	case *types.Var:
		l.add("var %s %s", o.Name(), l.text(o.Type()))
	case *types.Func:
		l.add("func %s%s%s", o.Name(), l.typeParams(o.Signature().TypeParams()), l.signature(o.Signature()))
	case *types.TypeName:
		if named, ok := o.Type().(*types.Named); ok {
			l.named(named)
		} else {
			l.add("type %s = %s", o.Name(), l.text(types.Unalias(o.Type())))
			l.members(o.Name(), types.Unalias(o.Type()))
		}
	}
}

func (l *goLister) named(t *types.Named) {
	name := t.Obj().Name()
	head := name + l.typeParams(t.TypeParams())
	switch under := t.Underlying().(type) {
	case *types.Struct:
		l.add("type %s struct", head)
	case *types.Interface:
		// Games implement it, so one more method is a break too.
		var methods []string
		for m := range under.Methods() {
			if !m.Exported() {
				methods = []string{"sealed"}
				break
			}
			methods = append(methods, m.Name())
		}
		l.add("type %s interface { %s }", head, strings.Join(methods, ", "))
	default:
		l.add("type %s %s", head, l.text(under))
	}
	l.members(name, t)
}

// members lists fields and methods, with those that embedding promotes from
// types that have no lines of their own.
func (l *goLister) members(name string, t types.Type) {
	var listed []*types.Var
	if s, ok := t.Underlying().(*types.Struct); ok {
		listed = l.fields(name, s)
	}
	byValue := types.NewMethodSet(t)
	all := byValue
	if !types.IsInterface(t) {
		all = types.NewMethodSet(types.NewPointer(t))
	}
methods:
	for m := range all.Methods() {
		if !m.Obj().Exported() {
			continue
		}
		for _, embedded := range listed {
			if o, _, _ := types.LookupFieldOrMethod(embedded.Type(), true, nil, m.Obj().Name()); o == m.Obj() {
				continue methods
			}
		}
		star := "*"
		if byValue.Lookup(nil, m.Obj().Name()) != nil {
			star = ""
		}
		l.add("method (%s%s) %s%s", star, name, m.Obj().Name(), l.signature(m.Type().(*types.Signature)))
	}
}

// fields returns the exported embedded ones.
func (l *goLister) fields(name string, s *types.Struct) (embedded []*types.Var) {
	for f := range s.Fields() {
		switch inner, isStruct := f.Type().Underlying().(*types.Struct); {
		case f.Exported() && f.Embedded():
			l.add("field %s embeds %s", name, l.text(f.Type()))
			embedded = append(embedded, f)
		case f.Exported():
			l.add("field %s.%s %s", name, f.Name(), l.text(f.Type()))
		case f.Embedded() && isStruct:
			embedded = append(embedded, l.fields(name, inner)...)
		}
	}
	return embedded
}

func (l *goLister) typeParams(params *types.TypeParamList) string {
	if params.Len() == 0 {
		return ""
	}
	var all []string
	for p := range params.TypeParams() {
		all = append(all, p.Obj().Name()+" "+l.text(p.Constraint()))
	}
	return "[" + strings.Join(all, ", ") + "]"
}

func (l *goLister) signature(s *types.Signature) string {
	return strings.TrimPrefix(l.text(s), "func")
}

func (l *goLister) text(t types.Type) string {
	return types.TypeString(unnamed(t), func(p *types.Package) string {
		switch {
		case p == l.pkg:
			return ""
		case strings.Contains(p.Path(), "/internal/"):
			return "internal/" + p.Name()
		}
		return p.Name()
	})
}

// unnamed returns a function's type without the names of its parameters.
func unnamed(t types.Type) types.Type {
	s, ok := t.(*types.Signature)
	if !ok {
		return t
	}
	strip := func(tuple *types.Tuple) *types.Tuple {
		var vars []*types.Var
		for v := range tuple.Variables() {
			vars = append(vars, types.NewParam(0, nil, "", unnamed(v.Type())))
		}
		return types.NewTuple(vars...)
	}
	return types.NewSignatureType(nil, nil, nil, strip(s.Params()), strip(s.Results()), s.Variadic())
}
