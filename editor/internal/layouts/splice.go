package layouts

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// A splice puts a text in the place of some bytes.
type splice struct {
	from, to int
	text     string
}

// apply makes splices that do not overlap. Those at one place keep their order.
func apply(text string, splices ...splice) string {
	var out strings.Builder
	done := 0
	for _, s := range slices.SortedStableFunc(slices.Values(splices), func(a, b splice) int { return cmp.Or(a.from-b.from, a.to-b.to) }) {
		out.WriteString(text[done:s.from])
		out.WriteString(s.text)
		done = s.to
	}
	return out.String() + text[done:]
}

var (
	contentEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", "]]>", "]]&gt;", "\r", "&#13;")
	blankEscapes   = strings.NewReplacer("\n", "&#10;", "\t", "&#9;")
	// lineRest matches the end of a line that has at most a comment.
	lineRest = regexp.MustCompile(`^[ \t]*(<!--([^-\n]|-[^-\n])*-->[ \t]*)?\n`)
)

func escape(value string, quote byte) string {
	entity := map[byte]string{'"': "&quot;", '\'': "&apos;"}[quote]
	return strings.ReplaceAll(blankEscapes.Replace(contentEscapes.Replace(value)), string(quote), entity)
}

// spell writes an attribute as the file's own are.
func (m *markup) spell(name, value string) string {
	quote := byte('"')
	if own := m.windows[0].attributes; len(own) > 0 {
		if quote = m.text[own[0].to]; own[0].name[0] < 'a' {
			name = strings.ToUpper(name[:1]) + name[1:]
		}
	}
	return " " + name + "=" + string(quote) + escape(value, quote) + string(quote)
}

// tag writes an empty element with pairs of names and values.
func (m *markup) tag(name string, pairs ...string) string {
	text := "<" + name
	for pair := range slices.Chunk(pairs, 2) {
		text += m.spell(pair[0], pair[1])
	}
	if 2*strings.Count(m.text, " />") > strings.Count(m.text, "/>") {
		return text + " />"
	}
	return text + "/>"
}

func (m *markup) setAttribute(e *element, name, value string) splice {
	if a := e.attribute(name); a != nil {
		return splice{a.from, a.to, escape(value, m.text[a.to])}
	}
	at := m.attributesEnd(e)
	return splice{at, at, m.spell(name, value)}
}

func (m *markup) attributesEnd(e *element) int {
	return e.start + len(strings.TrimRight(m.text[e.start:e.open], "/> \t\n"))
}

func (e *element) dropAttribute(name string) []splice {
	if a := e.attribute(name); a != nil {
		return []splice{{a.start, a.to + 1, ""}}
	}
	return nil
}

// setValue changes a Property element where it has its value.
func (m *markup) setValue(p *element, value string) splice {
	if p.inAttribute() || p.open == p.end || p.attribute("value") != nil && strings.TrimSpace(value) == "" {
		return m.setAttribute(p, "value", value)
	}
	return splice{p.open, p.close, contentEscapes.Replace(value)}
}

// indent returns the indentation of the line that holds a byte, and whether only that is before it.
func (m *markup) indent(at int) (blank string, first bool) {
	line := m.text[strings.LastIndexByte(m.text[:at], '\n')+1 : at]
	blank = line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	return blank, blank == line
}

// childIndent returns the indentation for an element's children.
func (m *markup) childIndent(e *element) string {
	own, _ := m.indent(e.start)
	for _, child := range e.children {
		if blank, first := m.indent(child.start); first {
			return blank
		}
	}
	for _, other := range m.windows {
		for _, child := range other.children {
			outer, _ := m.indent(other.start)
			if inner, first := m.indent(child.start); first && len(inner) > len(outer) {
				return own + inner[len(outer):]
			}
		}
	}
	return own + "  "
}

// insert puts some elements into another, after one of its children or else first. Where that
// is all on one line, it stays so if they may be inline.
func (m *markup) insert(parent, after *element, inline bool, elements ...string) splice {
	own, _ := m.indent(parent.start)
	lead, at := "\n"+m.childIndent(parent), parent.open
	text := lead + strings.Join(elements, lead)
	if after != nil {
		at = after.end
	}
	rest := lineRest.FindString(m.text[at:])
	switch {
	case parent.open == parent.end:
		name := strings.Fields(m.text[parent.start+1 : parent.open-len("/>")])[0]
		return splice{m.attributesEnd(parent), parent.end, ">" + text + "\n" + own + "</" + name + ">"}
	case rest != "":
		at += len(rest) - 1
	case inline:
		text = strings.Join(elements, "")
	case strings.TrimSpace(m.text[at:parent.close]) == "":
		text += "\n" + own
	default:
		text += lead
	}
	return splice{at, at, text}
}

// lastOf returns the last child that has the first of some tags that any has, or nil.
func (e *element) lastOf(tags ...string) *element {
	for _, tag := range tags {
		for _, child := range slices.Backward(e.children) {
			if child.tag == tag {
				return child
			}
		}
	}
	return nil
}

// cut removes some bytes, and their lines if nothing else is on those.
func (m *markup) cut(from, to int) splice {
	blank, first := m.indent(from)
	rest := strings.TrimLeft(m.text[to:], " \t")
	switch after := len(m.text) - len(rest); {
	case first && strings.HasPrefix(rest, "\n") && from > len(blank):
		return splice{from - len(blank) - 1, after, ""}
	case first:
		return splice{from, after, ""}
	}
	return splice{from, to, ""}
}

// addProperties gives a window new Property elements, from pairs of names and values.
func (m *markup) addProperties(e *element, pairs ...string) splice {
	var tags []string
	for pair := range slices.Chunk(pairs, 2) {
		name := pair[0]
		if m.old {
			name = cmp.Or(oldNames[name], name)
		}
		tags = append(tags, m.tag("Property", "name", name, "value", pair[1]))
	}
	return m.insert(e, e.lastOf("Property"), true, tags...)
}

// oldNames gives the properties that CEGUI spelt otherwise before 0.8.
var oldNames = map[string]string{
	"Position": "UnifiedPosition", "XPosition": "UnifiedXPosition", "YPosition": "UnifiedYPosition", "Size": "UnifiedSize",
	"Width": "UnifiedWidth", "Height": "UnifiedHeight", "MinSize": "UnifiedMinSize", "MaxSize": "UnifiedMaxSize", "TooltipText": "Tooltip",
}

func (m *markup) setProperty(e *element, name, value string) string {
	found := e.settings(name)
	switch {
	case m.dialog && name == "MaskText":
		return apply(m.text, m.setAttribute(e, "type", map[string]string{"true": "1", "false": "0"}[value]))
	case m.dialog:
		return apply(m.text, m.setAttribute(e, dialogAttributes[name], value))
	case len(found) > 0:
		return apply(m.text, m.setValue(found[len(found)-1], value))
	}
	return apply(m.text, m.addProperties(e, name, value))
}

func (m *markup) dropProperty(e *element, name string) string {
	if m.dialog {
		return apply(m.text, e.dropAttribute(dialogAttributes[name])...)
	}
	return m.drop(e.settings(name)...)
}

// drop removes elements. The comments beside them stay.
func (m *markup) drop(elements ...*element) string {
	var cuts []splice
	for _, e := range elements {
		s := m.cut(e.start, e.end)
		if n := len(cuts); n > 0 {
			s.from = max(s.from, cuts[n-1].to)
		}
		cuts = append(cuts, s)
	}
	return apply(m.text, cuts...)
}
