package loader

import (
	"bytes"

	"github.com/dop251/goja/ast"

	"github.com/carina-engine/carina/scriptjs/internal/compile"
)

// PropsName is the name of a global function and of a static method. A class
// field "props = X" becomes "props = PropsName(this, X)", so that a behaviour's
// later fields see the values that its node was given. The class also gains
// "static PropsName() { return X }", which gives its defaults without running
// its constructor.
const PropsName = "__props"

// markProps makes that change to the tree of code.
func markProps(tree *ast.Program, code []byte) {
	if !bytes.Contains(code, []byte("props = ")) {
		return
	}
	classes := map[*ast.ClassLiteral]bool{}
	for _, s := range tree.Body {
		findClasses(s, classes)
	}
	for class := range classes {
		for _, element := range class.Body {
			if f, ok := element.(*ast.FieldDefinition); ok && isProps(f) {
				at := f.Initializer.Idx0()
				body := &ast.BlockStatement{LeftBrace: at, RightBrace: at, List: []ast.Statement{&ast.ReturnStatement{Return: at, Argument: f.Initializer}}}
				class.Body = append(class.Body, &ast.MethodDefinition{
					Idx: at, Static: true, Kind: ast.PropertyKindMethod, Key: &ast.StringLiteral{Idx: at, Value: PropsName},
					Body: &ast.FunctionLiteral{Function: at, ParameterList: &ast.ParameterList{Opening: at, Closing: at}, Body: body},
				})
				f.Initializer = &ast.CallExpression{
					Callee: &ast.Identifier{Idx: at, Name: PropsName}, LeftParenthesis: at, RightParenthesis: at,
					ArgumentList: []ast.Expression{&ast.ThisExpression{Idx: at}, f.Initializer},
				}
			}
		}
	}
}

func isProps(f *ast.FieldDefinition) bool {
	key, ok := f.Key.(*ast.StringLiteral)
	return ok && key.Value == "props" && !f.Static && !f.Computed && f.Initializer != nil
}

func findClasses(n ast.Node, classes map[*ast.ClassLiteral]bool) {
	if class, ok := n.(*ast.ClassLiteral); ok {
		classes[class] = true
	}
	compile.Children(n, func(child ast.Node) { findClasses(child, classes) })
}
