package cegui

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/carina-engine/carina/internal/format/xmltree"
	"github.com/carina-engine/carina/internal/suggest"
)

// maxWarnings is how many warnings a file may give.
const maxWarnings = 100

// parser gathers a file's warnings and its first error.
type parser struct {
	file     string
	old      bool // the file is of 0.5 to 0.7
	err      error
	warnings []string
}

// element is a node of a file. The letter case of attributes' names, in which
// the two spellings differ, is ignored.
type element struct {
	*xmltree.Element
	*parser
}

// open reads a file whose root has one of the tags, and at most that version.
func open(name string, data []byte, newest int, tags ...string) (element, error) {
	root, err := xmltree.Parse(name, data)
	if err != nil {
		return element{}, err
	}
	e := element{root, &parser{file: name}}
	if !slices.Contains(tags, e.Tag) {
		return e, fmt.Errorf("%s: the file starts with <%s>, where <%s> is expected", e.pos().Where(), e.Tag, tags[0])
	}
	version := e.get("version")
	if e.old = version == ""; !e.old {
		if n, err := strconv.Atoi(version); err != nil || n > newest {
			e.fail("this is version %s of the format, and the newest that can be read is %d", version, newest)
		}
	}
	return e, e.err
}

// result returns what was read, unless there was an error.
func result[T any](e element, value *T, warnings *[]string) (*T, error) {
	if e.err != nil {
		return nil, e.err
	}
	*warnings = e.warnings
	return value, nil
}

func (e element) pos() Pos { return Pos{e.file, e.Line} }

func (e element) fail(format string, args ...any) {
	if e.err == nil {
		e.err = fmt.Errorf("%s: <%s>: %w", e.pos().Where(), e.Tag, fmt.Errorf(format, args...))
	}
}

func (e element) warn(format string, args ...any) {
	if len(e.warnings) < maxWarnings {
		e.warnings = append(e.warnings, e.pos().Where()+": "+fmt.Sprintf(format, args...))
	}
}

// hint suggests one of a list of words, while warnings are still kept.
func (e element) hint(word, known string) string {
	if len(e.warnings) >= maxWarnings {
		return ""
	}
	return suggest.Hint(word, strings.Fields(known))
}

func listed(list, word string, equal func(a, b string) bool) bool {
	for known := range strings.FieldsSeq(list) {
		if equal(known, word) {
			return true
		}
	}
	return false
}

// allow warns of attributes that are not in a list of words.
func (e element) allow(known string) {
	for _, a := range e.Attributes {
		if !listed(known, a.Name, strings.EqualFold) {
			e.warn("ignoring the unknown attribute %q of <%s>%s", a.Name, e.Tag, e.hint(a.Name, known))
		}
	}
}

// children returns the children whose tags are in a list of words, and warns of the others.
func (e element) children(known string) []element {
	found := make([]element, 0, len(e.Children))
	for _, child := range e.Children {
		if c := (element{child, e.parser}); listed(known, c.Tag, func(a, b string) bool { return a == b }) {
			found = append(found, c)
		} else {
			c.warn("ignoring the unknown element <%s> in <%s>%s", c.Tag, e.Tag, e.hint(c.Tag, known))
		}
	}
	return found
}

// raw returns an attribute as it is written.
func (e element) raw(name string) (value string, ok bool) {
	for _, a := range e.Attributes {
		if strings.EqualFold(a.Name, name) {
			return a.Value, true
		}
	}
	return "", false
}

func (e element) text(name string) string {
	value, _ := e.raw(name)
	return value
}

func (e element) get(name string) string { return strings.TrimSpace(e.text(name)) }

func (e element) need(name string) string {
	value := e.get(name)
	if value == "" {
		e.fail("the attribute %s is missing", name)
	}
	return value
}

// parsed reads an attribute that may be absent.
func parsed[T any](e element, name string, absent T, parse func(string) (T, error)) T {
	text := e.get(name)
	if text == "" {
		return absent
	}
	value, err := parse(text)
	if err != nil {
		e.fail("%s: %w", name, err)
		return absent
	}
	return value
}

func (e element) number(name string, absent float32) float32 {
	return parsed(e, name, absent, ParseNumber)
}

// within reads a number that must lie in a range.
func (e element) within(name string, absent, least, most float32) float32 {
	v := e.number(name, absent)
	if v < least || v > most {
		e.fail("%s is %v, but must be from %v to %v", name, v, least, most)
		return absent
	}
	return v
}

func (e element) flag(name string, absent bool) bool { return parsed(e, name, absent, ParseBool) }

// choice looks up an attribute that must be there.
func choice[T any](e element, name string, values map[string]T) T {
	word := e.need(name)
	value, ok := values[word]
	if !ok && e.err == nil {
		known := slices.Sorted(maps.Keys(values))
		e.fail("%s is %q%s", name, word, suggest.Then(suggest.Hint(word, known), "it must be one of "+strings.Join(known, ", ")))
	}
	return value
}

// property reads a Property or UserString element, whose value is an attribute or its text.
func (e element) property() Property {
	e.allow("name value")
	value, ok := e.raw("value")
	if !ok || value == "" && strings.TrimSpace(e.Text) != "" {
		value = e.Text
	}
	p := Property{Pos: e.pos(), Name: e.need("name"), Value: value}
	if e.Tag == "Property" {
		p.Name = e.propertyName(p.Name)
		if p.Name != "Text" && p.Name != "TooltipText" {
			p.Value = ImageName(p.Value)
		}
	}
	return p
}

// propertyName renames only in old files: a new look may define a property of any name.
func (e element) propertyName(name string) string {
	if e.old {
		return PropertyName(name)
	}
	return name
}
