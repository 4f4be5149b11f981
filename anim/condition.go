package anim

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

// condition holds if all the tests of any one of its clauses do.
type condition []clause

type clause struct {
	tests    []test
	triggers uint64 // the bits of the parameters that it uses up
}

// test compares a parameter with a number.
type test struct {
	parameter int
	value     float32
	passes    outcomes
}

type outcomes uint8

const (
	less outcomes = 1 << iota
	equal
	greater
)

var (
	comparisons = map[string]outcomes{"<": less, "<=": less | equal, "==": equal, "!=": less | greater, ">=": greater | equal, ">": greater}
	testForm    = regexp.MustCompile(`^(!?)\s*([\pL_][\pL\pN_]*)\s*(?:([<>]=?|[=!]=)\s*(\S+))?$`)
	nameForm    = regexp.MustCompile(`^[\pL_][\pL\pN_]*$`)
)

// holds also returns the triggers that made it so. No condition always holds.
func (c condition) holds(values []parameter) (triggers uint64, ok bool) {
clauses:
	for _, clause := range c {
		for _, t := range clause.tests {
			outcome := equal
			if v := values[t.parameter].Value; v < t.value {
				outcome = less
			} else if v > t.value {
				outcome = greater
			}
			if t.passes&outcome == 0 {
				continue clauses
			}
		}
		return clause.triggers, true
	}
	return 0, len(c) == 0
}

func (p *plan) parseCondition(text string) (c condition, err error) {
	if strings.TrimSpace(text) == "" {
		return nil, nil
	}
	for all := range strings.SplitSeq(text, "||") {
		var clause clause
		for one := range strings.SplitSeq(all, "&&") {
			t, err := p.parseTest(strings.TrimSpace(one))
			if err != nil {
				return nil, err
			}
			if clause.tests = append(clause.tests, t); t.passes&greater != 0 {
				clause.triggers |= p.parameters[t.parameter].bit
			}
		}
		c = append(c, clause)
	}
	return c, nil
}

func (p *plan) parseTest(text string) (t test, err error) {
	parts := testForm.FindStringSubmatch(text)
	if parts == nil || parts[1] != "" && parts[3] != "" {
		return t, fmt.Errorf(`%.80q is not a test such as "speed > 1", "jump" or "!grounded"; join tests with && and ||, without brackets`, text)
	}
	not, name, operator, number := parts[1] != "", parts[2], parts[3], parts[4]
	if t.parameter, err = p.parameterNames.find(name); err != nil {
		return t, err
	}
	switch kind := p.parameters[t.parameter].kind; {
	case kind == numberKind && operator == "":
		return t, fmt.Errorf(`%q is a number, so compare it, as in "%s > 0"`, name, name)
	case kind != numberKind && operator != "":
		return t, fmt.Errorf(`%q is a %s, so write "%s" or "!%s"`, name, kind, name, name)
	case not:
		t.passes = equal
	case operator == "":
		t.passes = greater
	default:
		value, err := strconv.ParseFloat(number, 32)
		if err != nil || !finite(value) {
			return t, fmt.Errorf("%q can only be compared with a finite number, not %.80q", name, number)
		}
		t.value, t.passes = float32(value), comparisons[operator]
	}
	return t, nil
}
