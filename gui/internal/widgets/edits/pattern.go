package edits

import (
	"fmt"
	"regexp"
	"regexp/syntax"
)

// maxPattern is the most bytes of a pattern, and of instructions that it may become.
const maxPattern = 4096

// A pattern is a regular expression that a whole text must match.
type pattern struct {
	source  string
	whole   *regexp.Regexp
	program *syntax.Prog
}

// parsePattern returns nil for a pattern that allows anything.
func parsePattern(source string) (*pattern, error) {
	if source == "" || source == ".*" {
		return nil, nil
	}
	tooLarge := fmt.Errorf("the pattern is larger than the limit of %d bytes or steps", maxPattern)
	if len(source) > maxPattern {
		return nil, tooLarge
	}
	tree, err := syntax.Parse(source, syntax.Perl)
	if err != nil {
		return nil, err
	}
	p := &pattern{source: source}
	if p.whole, err = regexp.Compile(`^(?:` + tree.String() + `)$`); err != nil {
		return nil, err
	}
	if p.program, err = syntax.Compile(tree.Simplify()); err != nil {
		return nil, err
	} else if len(p.program.Inst) > maxPattern {
		return nil, tooLarge
	}
	return p, nil
}

// begins reports whether more typing could make a text match. Package regexp cannot tell, so this runs its
// program, on all paths at once, and sees whether any is left at the end. Anchors count as met.
func (p *pattern) begins(s string) bool {
	var now, next []uint32
	seen, round := make([]int, len(p.program.Inst)), 1
	var reach func(pc uint32)
	reach = func(pc uint32) {
		if seen[pc] == round {
			return
		}
		seen[pc] = round
		switch inst := &p.program.Inst[pc]; inst.Op {
		case syntax.InstAlt, syntax.InstAltMatch:
			reach(inst.Out)
			reach(inst.Arg)
		case syntax.InstCapture, syntax.InstEmptyWidth, syntax.InstNop:
			reach(inst.Out)
		case syntax.InstFail:
		default:
			next = append(next, pc)
		}
	}
	reach(uint32(p.program.Start))
	for _, r := range s {
		now, next, round = next, now[:0], round+1
		for _, pc := range now {
			if inst := &p.program.Inst[pc]; inst.Op != syntax.InstMatch && inst.MatchRune(r) {
				reach(inst.Out)
			}
		}
	}
	return len(next) > 0
}
