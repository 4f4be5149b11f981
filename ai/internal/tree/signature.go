package tree

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
)

// Signature is a leaf's name and parameters, such as "hit(target: entity, damage?)".
type Signature struct {
	Name   string
	text   string
	types  []string
	least  int
	spread bool // the last parameter takes any number of arguments
}

var (
	signatureForm = regexp.MustCompile(`^\s*(` + namePattern + `)\s*(?:\((.*)\))?\s*$`)
	parameterForm = regexp.MustCompile(`^\s*(\.\.\.)?` + namePattern + `(\??)\s*(?::\s*(\w+))?\s*$`)

	// accepts has the kinds that each type of parameter takes. A text is a path.
	accepts = map[string][]Kind{
		"number": {Number}, "boolean": {Boolean, Trigger, Entity}, "text": {Text},
		"entity": {Entity, Text}, "point": {Point, Entity, Text}, "key": nil, "": nil,
	}
)

// ParseSignature reads a signature.
func ParseSignature(text string) (s Signature, err error) {
	parts := signatureForm.FindStringSubmatch(text)
	if parts == nil {
		return s, fmt.Errorf(`%.80q is not a signature such as "hit(target, damage?)"`, text)
	}
	if s.Name, s.text = parts[1], text; strings.TrimSpace(parts[2]) == "" {
		return s, nil
	}
	for parameter := range strings.SplitSeq(parts[2], ",") {
		form := parameterForm.FindStringSubmatch(parameter)
		if form == nil {
			return s, fmt.Errorf(`%s: %.80q is not a parameter such as "damage", "damage?: number" or "...rest"`, s.Name, parameter)
		} else if _, known := accepts[form[3]]; !known {
			return s, Unknown(s.Name+": there is no type", form[3], []string{"boolean", "entity", "key", "number", "point", "text"})
		}
		needed := form[1] == "" && form[2] == ""
		if s.spread || needed && s.least < len(s.types) {
			return s, fmt.Errorf("%s: parameters that may be left out must come last", s.Name)
		} else if needed {
			s.least++
		}
		s.types, s.spread = append(s.types, form[3]), form[1] != ""
	}
	return s, nil
}

// Type returns the declared type of an argument, or "".
func (s *Signature) Type(i int) string {
	if len(s.types) == 0 {
		return ""
	}
	return s.types[min(i, len(s.types)-1)]
}

// Check returns an error unless a call's arguments fit.
func (s *Signature) Check(c *Call) error {
	if len(c.Args) < s.least {
		return fmt.Errorf("too few arguments for %s", s.text)
	} else if len(c.Args) > len(s.types) && !s.spread {
		return fmt.Errorf("too many arguments for %s", s.text)
	}
	for i, arg := range c.Args {
		if kinds := accepts[s.Type(i)]; kinds != nil && !slices.Contains(kinds, arg.Value.Kind) {
			return fmt.Errorf("argument %d is %v, which does not fit %s", i+1, arg.Value.Kind, s.text)
		} else if s.Type(i) == "key" && arg.Key < 0 {
			return fmt.Errorf("argument %d of %s must be a key of the blackboard, without quotes", i+1, s.text)
		}
	}
	return nil
}
