package compile

import (
	"slices"

	"github.com/dop251/goja"
	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// Forgets reports whether a function plainly keeps none of the views that are
// its first arguments, nor their vectors, so that one set can serve all its
// calls. lanes names the lanes of a view's member; ok is false for one that is
// neither a vector nor read as a copy.
func (c *Compiler) Forgets(fn *goja.Object, views int, lanes func(view int, member string) (names []string, ok bool)) bool {
	f := c.closureOf(fn)
	if f == nil || f.suspends || f.params.Rest != nil {
		return false
	}
	k := keeper{views: map[string]int{}, vectors: map[string][]string{}, lanes: lanes}
	for i, p := range f.params.List {
		if nameOf(p.Target) == "" || p.Initializer != nil {
			return false
		} else if i < views {
			k.views[nameOf(p.Target)] = i
		}
	}
	// A loop can use an alias above its declaration, so the first walk only finds them.
	k.walk(f.body)
	k.keeps = false
	k.walk(f.body)
	return !k.keeps
}

// keeper looks for any use of a view but reaching a member of it. It goes by
// names alone, so a variable that shadows one counts against the function.
type keeper struct {
	views   map[string]int
	vectors map[string][]string
	lanes   func(view int, member string) ([]string, bool)
	keeps   bool
}

// member reports whether n is a member of a view, with its lanes if it has any.
func (k *keeper) member(n ast.Node) (lanes []string, ok bool) {
	if dot, isDot := n.(*ast.DotExpression); isDot {
		if view, isView := k.views[nameOf(dot.Left)]; isView {
			return k.lanes(view, nameOf(&dot.Identifier))
		}
	}
	return nil, false
}

func (k *keeper) walk(n ast.Node) {
	switch n := n.(type) {
	case *ast.FunctionLiteral, *ast.ArrowFunctionLiteral, *ast.ClassLiteral:
		k.keeps = true
	case *ast.PropertyShort:
		k.walk(&n.Name)
	case *ast.Identifier:
		name := nameOf(n)
		_, isView := k.views[name]
		k.keeps = k.keeps || isView || k.vectors[name] != nil || name == "arguments" || name == "eval"
	case *ast.Binding:
		if lanes, _ := k.member(n.Initializer); lanes != nil && nameOf(n.Target) != "" {
			if _, isView := k.views[nameOf(n.Target)]; !isView {
				k.vectors[nameOf(n.Target)] = lanes
				return
			}
		}
	case *ast.AssignExpression:
		if _, ok := k.member(n.Left); ok && n.Operator == token.ASSIGN {
			k.walk(n.Right)
			return
		}
	case *ast.DotExpression:
		if lanes, ok := k.member(n); ok && lanes == nil {
			return
		}
		lanes, _ := k.member(n.Left)
		if key := nameOf(&n.Identifier); slices.Contains(lanes, key) || slices.Contains(k.vectors[nameOf(n.Left)], key) {
			return
		}
	}
	Children(n, k.walk)
}
