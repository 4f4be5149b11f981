package layouts

import (
	"cmp"
	"encoding/xml"
	"errors"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/carina-engine/carina/internal/format/cegui"
)

// markup is a layout's text, with the places of its elements. Its edits return another text.
type markup struct {
	text    string
	windows []*element // in the order in which they start, as a preview numbers them
	old     bool       // it is in the spelling of CEGUI 0.5 to 0.7
	dialog  bool       // it is in the short form
}

// An element runs from start to end, and its content from open to close. Without an end
// tag, the last three are equal.
type element struct {
	tag                     string
	start, open, close, end int
	attributes              []attribute
	content                 string
	parent                  *element
	children                []*element
	number                  int // among the windows, or -1
}

// An attribute's value is written from one byte to another, within its quotes.
type attribute struct {
	name, value     string
	start, from, to int
}

var attributePattern = regexp.MustCompile(`\s*([^\s=<>/"']+)\s*=\s*("[^"]*"|'[^']*')`)

// parse reads a text. The interface has the better messages for its mistakes.
func parse(text string) (*markup, error) {
	decoder := xml.NewDecoder(strings.NewReader(text))
	decoder.CharsetReader = func(_ string, r io.Reader) (io.Reader, error) { return r, nil }
	top := &element{number: -1}
	for open := top; ; {
		start := int(decoder.InputOffset())
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) && open == top {
			break
		} else if err != nil {
			return nil, err
		}
		end := int(decoder.InputOffset())
		switch t := token.(type) {
		case xml.StartElement:
			e := &element{tag: t.Name.Local, start: start, open: end, parent: open, number: -1}
			for i, at := range attributePattern.FindAllStringSubmatchIndex(text[start:end], len(t.Attr)) {
				if a := t.Attr[i]; a.Name.Space == "" {
					e.attributes = append(e.attributes, attribute{a.Name.Local, a.Value, start + at[0], start + at[4] + 1, start + at[5] - 1})
				}
			}
			open.children, open = append(open.children, e), e
		case xml.EndElement:
			if open == top || open.tag != t.Name.Local {
				return nil, errors.New("an end tag closes nothing")
			}
			open.close, open.end, open = start, end, open.parent
		case xml.CharData:
			if len(open.children) == 0 {
				open.content += string(t)
			}
		}
	}
	if len(top.children) == 0 {
		return nil, errors.New("the text has no element")
	}
	root := top.children[0]
	m := &markup{text: text, dialog: root.tag == "dialog"}
	if m.dialog {
		m.count(root)
	} else if i := slices.IndexFunc(root.children, func(e *element) bool { return e.tag == "Window" }); i >= 0 {
		m.old = root.get("version") == ""
		m.count(root.children[i])
	} else {
		return nil, errors.New("the layout has no window")
	}
	return m, nil
}

func (m *markup) count(e *element) {
	e.number, m.windows = len(m.windows), append(m.windows, e)
	for _, child := range e.children {
		if m.dialog || !e.imports() && (child.tag == "Window" || child.isPart() || child.imports()) {
			m.count(child)
		}
	}
}

func (e *element) isPart() bool  { return e.tag == "AutoWindow" }
func (e *element) imports() bool { return e.tag == "LayoutImport" }

// declared reports whether the element makes a widget that has its own name and place.
func (e *element) declared() bool { return !e.isPart() && !e.imports() }

func (e *element) holds(other *element) bool { return e.start <= other.start && other.end <= e.end }

func (e *element) windows() []*element {
	return slices.DeleteFunc(slices.Clone(e.children), func(child *element) bool { return child.number < 0 })
}

func (e *element) attribute(name string) *attribute {
	for i := range e.attributes {
		if strings.EqualFold(e.attributes[i].name, name) {
			return &e.attributes[i]
		}
	}
	return nil
}

func (e *element) get(name string) string {
	if a := e.attribute(name); a != nil {
		return strings.TrimSpace(a.value)
	}
	return ""
}

// inAttribute reports whether a Property element has its value as an attribute, and not as its content.
func (e *element) inAttribute() bool {
	a := e.attribute("value")
	return a != nil && (a.value != "" || strings.TrimSpace(e.content) == "")
}

func (e *element) value() string {
	if e.inAttribute() {
		return e.attribute("value").value
	}
	return e.content
}

// nameKey is the attribute that names a widget.
func (m *markup) nameKey() string {
	if m.dialog {
		return "id"
	}
	return "name"
}

func (m *markup) name(e *element) string {
	switch {
	case e.imports():
		return e.get("filename")
	case e.isPart():
		return cmp.Or(e.get("namePath"), e.get("nameSuffix"))
	}
	return e.get(m.nameKey())
}

func (m *markup) typeOf(e *element) string {
	if e.tag == "Window" {
		return e.get("type")
	}
	return e.tag
}

// path tells a window from the others, and survives most edits.
func (m *markup) path(e *element) string {
	if e.number <= 0 {
		return "/"
	}
	name, twins := m.name(e), 0
	for _, sibling := range e.parent.children {
		if sibling.number >= 0 && sibling.start < e.start && m.name(sibling) == name {
			twins++
		}
	}
	return m.path(e.parent) + name + "#" + strconv.Itoa(twins) + "/"
}

// find returns the window at a path, or else the nearest above that.
func (m *markup) find(path string) (e *element, exactly bool) {
	for e = m.windows[0]; ; {
		rest, twins, next := strings.TrimPrefix(path, "/"), map[string]int{}, e
		for _, child := range e.windows() {
			name := m.name(child)
			if after, ok := strings.CutPrefix(rest, name+"#"+strconv.Itoa(twins[name])+"/"); ok {
				next, path = child, after
			}
			twins[name]++
		}
		if next == e {
			return e, rest == ""
		}
		e = next
	}
}

// at returns the innermost window that holds a byte of the text.
func (m *markup) at(offset int) *element {
	for _, e := range slices.Backward(m.windows) {
		if e.start <= offset && offset < e.end {
			return e
		}
	}
	return m.windows[0]
}

func (m *markup) line(e *element) int { return 1 + strings.Count(m.text[:e.start], "\n") }

// settings lists a window's Property elements that have one of some names, as 0.8 spells them.
func (e *element) settings(names ...string) (found []*element) {
	for _, child := range e.children {
		if child.tag == "Property" && slices.Contains(names, cegui.PropertyName(child.get("name"))) {
			found = append(found, child)
		}
	}
	return found
}

// dialogAttributes gives the attributes that stand for properties in the short form.
var dialogAttributes = map[string]string{"Text": "text", "MaskText": "type"}

// property returns what the text gives a window for a property, if anything.
func (m *markup) property(e *element, name string) (value string, written bool) {
	if m.dialog {
		if a := e.attribute(dialogAttributes[name]); a != nil {
			return a.value, true
		}
	} else if found := e.settings(name); len(found) > 0 {
		return found[len(found)-1].value(), true
	}
	return "", false
}

// namesAround returns the names that a new child of a window must not have.
func (m *markup) namesAround(parent *element) map[string]bool {
	taken := map[string]bool{}
	for _, e := range m.windows {
		if e.parent == parent || m.old || m.dialog { // there names are global
			taken[m.name(e)] = true
		}
	}
	return taken
}

// claim returns a name, or a numbered one like it, and marks it as taken.
func claim(taken map[string]bool, name string) string {
	stem, n := strings.TrimRight(name, "0123456789"), 2
	if used, err := strconv.Atoi(name[len(stem):]); err == nil {
		n = used + 1
	}
	for ; taken[name]; n++ {
		name = stem + strconv.Itoa(n)
	}
	taken[name] = true
	return name
}
