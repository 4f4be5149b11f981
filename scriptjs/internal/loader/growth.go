package loader

import (
	"fmt"
	"math/big"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"

	"github.com/carina-engine/carina/scriptjs/internal/compile"
	"github.com/carina-engine/carina/scriptjs/internal/guard"
)

// checkGrowth puts a check around the operands through which a value can outgrow
// memory in a few dozen steps, too soon for the watchdog: one that a sum or a
// template has twice, and in a module that mentions BigInts every factor.
// Ordinary arithmetic has neither, and so pays nothing.
func checkGrowth(tree *ast.Program) {
	var g growth
	for _, s := range tree.Body {
		g.visit(s)
	}
	if g.bigInts {
		g.doubled = append(g.doubled, g.factors...)
	}
	for _, operand := range g.doubled {
		at := (*operand).Idx0()
		*operand = &ast.CallExpression{
			Callee: &ast.Identifier{Idx: at, Name: guard.OperandCheck}, LeftParenthesis: at, RightParenthesis: at,
			ArgumentList: []ast.Expression{*operand},
		}
	}
}

type growth struct {
	doubled, factors []*ast.Expression
	bigInts          bool
}

func (g *growth) visit(n ast.Node) {
	switch n := n.(type) {
	case *ast.Identifier:
		g.bigInts = g.bigInts || n != nil && n.Name == "BigInt"
	case *ast.NumberLiteral:
		_, isBig := n.Value.(*big.Int)
		g.bigInts = g.bigInts || isBig
	case *ast.AssignExpression:
		if n.Operator == token.PLUS {
			g.visit(n.Left)
			g.term(&n.Right, map[string]bool{variable(n.Left): true})
			return
		}
		if n.Operator == token.MULTIPLY {
			g.factor(&n.Right)
		}
	case *ast.BinaryExpression:
		if n.Operator == token.MULTIPLY {
			g.factor(&n.Left)
			g.factor(&n.Right)
		}
	}
	if terms := termsOf(n); terms != nil {
		seen := map[string]bool{}
		for _, term := range terms {
			g.term(term, seen)
		}
		return
	}
	compile.Children(n, g.visit)
}

func (g *growth) factor(at *ast.Expression) {
	if _, constant := (*at).(*ast.NumberLiteral); !constant {
		g.factors = append(g.factors, at)
	}
}

// term visits a part of a sum, in which the variables in seen came before.
func (g *growth) term(at *ast.Expression, seen map[string]bool) {
	terms := termsOf(*at)
	for _, term := range terms {
		g.term(term, seen)
	}
	if terms != nil {
		return
	}
	name := variable(*at)
	if name != "" && seen[name] {
		g.doubled = append(g.doubled, at)
	}
	seen[name] = true
	g.visit(*at)
}

// termsOf returns what a sum or a template joins, and for any other node nil.
func termsOf(n ast.Node) (terms []*ast.Expression) {
	if sum, ok := n.(*ast.BinaryExpression); ok && sum.Operator == token.PLUS {
		return []*ast.Expression{&sum.Left, &sum.Right}
	} else if template, ok := n.(*ast.TemplateLiteral); ok && template.Tag == nil {
		for i := range template.Expressions {
			terms = append(terms, &template.Expressions[i])
		}
	}
	return terms
}

// variable spells an expression such as a, this.b or c[0], and gives "" for others.
func variable(e ast.Expression) string {
	var owner, member string
	switch e := e.(type) {
	case *ast.Identifier:
		return e.Name.String()
	case *ast.ThisExpression:
		return "this"
	case *ast.DotExpression:
		owner, member = variable(e.Left), e.Identifier.Name.String()
	case *ast.PrivateDotExpression:
		owner, member = variable(e.Left), "#"+e.Identifier.Name.String()
	case *ast.BracketExpression:
		owner, member = variable(e.Left), "["+variable(e.Member)
		if index, ok := e.Member.(*ast.NumberLiteral); ok {
			member += fmt.Sprint(index.Value)
		}
	}
	if owner == "" || member == "[" {
		return ""
	}
	return owner + "." + member
}
