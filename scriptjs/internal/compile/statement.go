package compile

import (
	"strconv"

	"github.com/dop251/goja/ast"
	"github.com/dop251/goja/token"
)

// mostTurns is how often a loop may be unrolled.
const mostTurns = 64

func (t *translator) open()  { t.scopes = append(t.scopes, map[string]*variable{}) }
func (t *translator) close() { t.scopes = t.scopes[:len(t.scopes)-1] }

// declare adds the names of a binding, which cannot be used until it is bound.
func (t *translator) declare(target ast.Node, constant bool) {
	switch target := target.(type) {
	case *ast.Identifier:
		t.scopes[len(t.scopes)-1][nameOf(target)] = &variable{constant: constant}
	case *ast.PropertyShort:
		t.declare(&target.Name, constant)
	default:
		Children(target, func(n ast.Node) { t.declare(n, constant) })
	}
}

func (t *translator) bind(target ast.Expression, to value) {
	switch target := target.(type) {
	case *ast.Identifier:
		v := t.scopes[len(t.scopes)-1][nameOf(target)]
		v.ready, v.born = true, t.active
		t.set(v, to)
		return
	case *ast.ObjectPattern:
		if target.Rest == nil && len(target.Properties) > 0 {
			for _, p := range target.Properties {
				key, inner := t.keyed(p)
				t.bind(inner, t.member(to, key))
			}
			return
		}
	case *ast.ArrayPattern:
		if target.Rest == nil && (to.array || to.kind == vector) {
			if to.kind == vector {
				t.faultWhere(t.doom)
			}
			for i, inner := range target.Elements {
				if inner != nil {
					t.bind(inner, t.member(to, strconv.Itoa(i)))
				}
			}
			return
		}
	}
	t.unsupported(target)
}

// hoist declares what a block's statements do.
func (t *translator) hoist(list []ast.Statement) {
	for _, s := range list {
		switch s := s.(type) {
		case *ast.LexicalDeclaration:
			for _, b := range s.List {
				t.declare(b.Target, s.Token == token.CONST)
			}
		case *ast.FunctionDeclaration, *ast.ClassDeclaration:
			t.unsupported(s)
		}
	}
}

func (t *translator) statement(s ast.Statement) {
	if t.spend(); t.active == never || s == nil {
		return
	}
	switch t.at = s; s := s.(type) {
	case *ast.EmptyStatement:
	case *ast.ExpressionStatement:
		t.expression(s.Expression)
	case *ast.BlockStatement:
		t.open()
		t.hoist(s.List)
		for _, inner := range s.List {
			t.statement(inner)
		}
		t.close()
	case *ast.LexicalDeclaration:
		for _, b := range s.List {
			t.bind(b.Target, t.optional(b.Initializer))
		}
	case *ast.VariableStatement:
		for _, b := range s.List {
			if b.Initializer != nil {
				t.set(t.local(nameOf(b.Target)), t.expression(b.Initializer))
			}
		}
	case *ast.ReturnStatement:
		t.leave(t.optional(s.Argument))
	case *ast.IfStatement:
		t.branch(s)
	case *ast.ForStatement:
		t.loop(s)
	case *ast.SwitchStatement:
		t.cases(s)
	case *ast.BranchStatement:
		to := t.broke
		if s.Token == token.CONTINUE {
			to = t.skipped
		}
		if s.Label != nil || to == nil {
			t.unsupported(s)
		}
		*to, t.active = t.or(*to, t.active), never
	default:
		t.unsupported(s)
	}
}

func (t *translator) optional(e ast.Expression) value {
	if e == nil {
		return value{}
	}
	return t.expression(e)
}

func (t *translator) branch(s *ast.IfStatement) {
	condition, outer := t.truth(t.expression(s.Test)), t.active
	yes, no := t.and(outer, condition), t.and(outer, t.not(condition))
	t.active = yes
	t.statement(s.Consequent)
	afterYes := t.active
	t.active = no
	if t.statement(s.Alternate); afterYes == yes && t.active == no {
		t.active = outer
	} else {
		t.active = t.or(afterYes, t.active)
	}
}

// breakable follows a loop or switch, and gathers those that break out of it.
func (t *translator) breakable(follow func()) {
	outer, skipped, entered, exits, broke := t.broke, t.skipped, t.active, t.exits, never
	waiting := never
	if skipped != nil {
		waiting = *skipped
	}
	t.broke = &broke
	t.open()
	follow()
	t.close()
	t.broke, t.skipped, t.active = outer, skipped, t.or(t.active, broke)
	if t.active != never && t.exits == exits && (skipped == nil || *skipped == waiting) {
		t.active = entered
	}
}

func (t *translator) loop(s *ast.ForStatement) {
	start, ok := s.Initializer.(*ast.ForLoopInitializerLexicalDecl)
	if !ok || s.Test == nil {
		t.unsupported(s)
	}
	t.breakable(func() {
		t.hoist([]ast.Statement{&start.LexicalDeclaration})
		t.statement(&start.LexicalDeclaration)
		for turn := 0; t.active != never; turn++ {
			condition := t.truth(t.expression(s.Test))
			t.at = s
			if more, ok := t.settle(condition); !ok {
				t.refuse("the loop's count is not the same for all entities")
			} else if more == 0 {
				return
			} else if turn == mostTurns {
				t.refuse("the loop turns more than %d times", mostTurns)
			}
			skipped := never
			t.skipped = &skipped
			t.statement(s.Body)
			if t.active = t.or(t.active, skipped); t.active == never {
				return
			}
			// Those that have left the loop never see its counter again.
			for _, v := range t.scopes[len(t.scopes)-1] {
				if v.set == v.born {
					v.set = t.active
				}
				v.born = t.active
			}
			t.optional(s.Update)
		}
	})
}

func (t *translator) cases(s *ast.SwitchStatement) {
	subject := t.expression(s.Discriminant)
	t.breakable(func() {
		for _, c := range s.Body {
			for _, inner := range c.Consequent {
				if _, ok := inner.(*ast.LexicalDeclaration); ok {
					t.at = inner
					t.refuse("a case that declares variables needs braces")
				}
			}
			t.hoist(c.Consequent)
		}
		entering := make([]id, len(s.Body))
		for i, c := range s.Body {
			if c.Test != nil && t.active != never {
				matches := t.identical(subject, t.expression(c.Test))
				entering[i], t.active = t.and(t.active, matches), t.and(t.active, t.not(matches))
			}
		}
		unmatched := t.active
		t.active = never
		for i, c := range s.Body {
			if c.Test == nil {
				entering[i], unmatched = unmatched, never
			}
			t.active = t.or(t.active, entering[i])
			for _, inner := range c.Consequent {
				t.statement(inner)
			}
		}
		t.active = t.or(t.active, unmatched)
	})
}
