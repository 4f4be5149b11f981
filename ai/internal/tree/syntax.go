package tree

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/carina-engine/carina/internal/suggest"
)

// Operand is a constant, or a key of the blackboard.
type Operand struct {
	Key   int   // its index, or -1 for a constant
	Value Value // the constant, or the key's first value
}

// In returns the operand's value on a blackboard.
func (o *Operand) In(board []Key) *Value {
	if o.Key < 0 {
		return &o.Value
	}
	return &board[o.Key].Value
}

// Call is one use of a leaf, as a node or in a condition.
type Call struct {
	Index int // in Program.Calls
	Name  string
	Args  []Operand
	Text  string // as it was written
	Test  bool   // it is in a condition
	site  site
}

// condition holds if all the tests of any one of its clauses do.
type condition [][]test

// test is a condition in brackets, a call, a comparison, or the truth of its left operand.
type test struct {
	group       condition
	call        *Call
	left, right Operand
	passes      outcomes
	not         bool
}

const namePattern = `[\pL_][\pL\pN_]*`

var (
	comparisons = map[string]outcomes{"<": less, "<=": less | equal, "==": equal, "!=": less | greater, ">=": greater | equal, ">": greater}
	constants   = map[string]Value{"true": {Kind: Boolean, On: true}, "false": {Kind: Boolean}, "null": {Kind: Entity}}
	nameForm    = regexp.MustCompile(`^` + namePattern + `$`)
	tokenForm   = regexp.MustCompile(namePattern + `|[-+]?\.?\d(?:[eE][-+]|[\w.])*|'[^']*'|"[^"]*"|&&|\|\||[<>=!]=|[^\s\p{Zs}]`)
)

// parser reads a call or a condition.
type parser struct {
	*compiler
	site   site
	text   string
	tokens [][]int
	nested int
	read   int // the end of the last token taken
}

func (c *compiler) parser(text string, at site) *parser {
	c.size += len(text)
	return &parser{compiler: c, site: at, text: text, tokens: tokenForm.FindAllStringIndex(text, -1)}
}

// peek returns a token that is ahead, or "" past the end.
func (p *parser) peek(ahead int) string {
	if ahead >= len(p.tokens) {
		return ""
	}
	return p.text[p.tokens[ahead][0]:p.tokens[ahead][1]]
}

func (p *parser) next() string {
	token := p.peek(0)
	if token != "" {
		p.read, p.tokens = p.tokens[0][1], p.tokens[1:]
	}
	return token
}

func (p *parser) take(token string) bool { return p.peek(0) == token && p.next() == token }

func (p *parser) expected(what string) error {
	if len(p.tokens) == 0 {
		return fmt.Errorf("expected %s at the end of %.80q", what, p.text)
	}
	return fmt.Errorf("expected %s at %.40q", what, p.text[p.tokens[0][0]:])
}

func (p *parser) wholeCall() (*Call, error) {
	c, err := p.call()
	if err == nil && !p.take("") {
		err = p.expected("no more than one call")
	}
	return c, err
}

func (p *parser) call() (*Call, error) {
	if !nameForm.MatchString(p.peek(0)) || p.peek(1) != "(" {
		return nil, p.expected(`a call such as "wait(2)" or "idle()"`)
	}
	start := p.tokens[0][0]
	c := &Call{Index: len(p.Calls), Name: p.next(), site: p.site}
	for p.next(); !p.take(")"); {
		if len(c.Args) > 0 && !p.take(",") {
			return nil, p.expected(`"," or ")"`)
		}
		arg, err := p.operand()
		if err != nil {
			return nil, err
		}
		c.Args = append(c.Args, arg)
	}
	c.Text = p.text[start:p.read]
	p.Calls = append(p.Calls, c)
	return c, nil
}

func (p *parser) number() (float64, error) {
	x, err := strconv.ParseFloat(p.peek(0), 64)
	if err != nil || x-x != 0 {
		return 0, p.expected("a finite number, a 'text', a point or a key of the blackboard")
	}
	p.next()
	return x, nil
}

func (p *parser) operand() (o Operand, err error) {
	o.Key = -1
	token := p.peek(0)
	switch constant, known := constants[token]; {
	case known:
		o.Value = constant
	case len(token) > 1 && (token[0] == '\'' || token[0] == '"'):
		o.Value = Value{Kind: Text, Text: token[1 : len(token)-1]}
	case nameForm.MatchString(token):
		if o.Key, err = p.Find(token); err != nil {
			return o, err
		}
		o.Value = p.Board[o.Key].Value
	case token == "[":
		o.Value, err = p.point()
		return o, err
	default:
		o.Value.Number, err = p.number()
		return o, err
	}
	p.next()
	return o, nil
}

func (p *parser) point() (Value, error) {
	var numbers []any
	for _, before := range []string{"[", ",", ",", "]"} {
		if !p.take(before) {
			return Value{}, p.expected(fmt.Sprintf("the %q of a point such as [1, 0, 2]", before))
		} else if before != "]" {
			x, err := p.number()
			if err != nil {
				return Value{}, err
			}
			numbers = append(numbers, x)
		}
	}
	return ValueOf(numbers)
}

// condition reads tests up to a token, which is "" for the end of the text.
func (p *parser) condition(end string) (c condition, err error) {
	for more := true; more; more = p.take("||") {
		var clause []test
		for more := true; more; more = p.take("&&") {
			t, err := p.test()
			if err != nil {
				return nil, err
			}
			clause = append(clause, t)
		}
		c = append(c, clause)
	}
	if !p.take(end) {
		return nil, p.expected(strings.TrimSuffix("&& or || or "+end, " or "))
	}
	return c, nil
}

func (p *parser) test() (t test, err error) {
	t.not = p.take("!")
	name := p.peek(0)
	if p.take("(") {
		if p.nested++; p.nested > maxDepth {
			return t, fmt.Errorf("brackets are nested deeper than the limit of %d", maxDepth)
		}
		t.group, err = p.condition(")")
		p.nested--
		return t, err
	} else if p.peek(1) == "(" {
		if t.call, err = p.call(); err == nil {
			t.call.Test = true
		}
		return t, err
	} else if t.left, err = p.operand(); err != nil {
		return t, err
	}
	kind := t.left.Value.Kind
	switch t.passes = comparisons[p.peek(0)]; {
	case kind == Point:
		return t, errors.New(`a point is neither true nor false; test it as in "near(point, 1)"`)
	case t.passes == 0 && (kind == Number || kind == Text):
		return t, fmt.Errorf("%q is %v, so compare it with == or the like", name, kind)
	case t.passes == 0:
		return t, nil
	case kind == Boolean || kind == Trigger:
		return t, fmt.Errorf(`%q is %v, so write "%[1]s" or "!%[1]s"`, name, kind)
	case t.not:
		return t, errors.New("a comparison takes no ! before it; use the opposite one")
	case kind != Number && t.passes != equal && t.passes != less|greater:
		return t, fmt.Errorf("%q is %v, which only == and != compare", name, kind)
	}
	p.next()
	if t.right, err = p.operand(); err == nil && t.right.Value.Kind != kind {
		err = fmt.Errorf("%q is %v, and cannot be compared with %v", name, kind, t.right.Value.Kind)
	}
	return t, err
}

// Find returns the index of a key of the blackboard.
func (p *Program) Find(name string) (int, error) {
	i, found := slices.BinarySearchFunc(p.Board, name, func(k Key, name string) int { return strings.Compare(k.Name, name) })
	if found {
		return i, nil
	}
	var names []string
	for _, k := range p.Board {
		names = append(names, k.Name)
	}
	return 0, Unknown("the blackboard has no key", name, names)
}

// Unknown returns the error for a name that is not among the known ones.
func Unknown(what, name string, known []string) error {
	return fmt.Errorf("%s %.80q%s", what, name, suggest.HintOrList(name, known))
}
