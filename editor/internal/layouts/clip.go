package layouts

import (
	"slices"
	"strings"
)

// withComments returns an element's bytes, with the comments on the lines just above it and at the end of its last.
func (m *markup) withComments(e *element) (from, to int) {
	from, to = e.start, e.end
	if _, first := m.indent(from); !first {
		return from, to
	}
	for {
		before := strings.TrimRight(m.text[:from], " \t\n")
		start := strings.LastIndex(before, "<!--")
		if !strings.HasSuffix(before, "-->") || start < e.parent.open || strings.Count(m.text[len(before):from], "\n") != 1 {
			break
		} else if _, first := m.indent(start); !first {
			break
		}
		from = start
	}
	return from, to + len(strings.TrimRight(lineRest.FindString(m.text[to:]), " \t\n"))
}

// A clip is a window's text, ready to be put somewhere.
type clip struct {
	text   string
	window int // where the window's element starts in it
}

// clipOf returns some bytes round a window with another indentation, and with the names in it free
// among those that are taken. The values that span lines stay as they are.
func (m *markup) clipOf(e *element, from, to int, indent string, taken map[string]bool) clip {
	old, _ := m.indent(e.start)
	var splices []splice
	shift := func(from, to int) { // the lines that start within
		for at := from; at < to; at++ {
			if m.text[at] == '\n' && strings.HasPrefix(m.text[at+1:], old) && m.text[at+1] != '\n' {
				splices = append(splices, splice{at + 1, at + 1 + len(old), indent})
			}
		}
	}
	var walk func(w *element)
	walk = func(w *element) {
		if name := m.name(w); w.declared() && name != "" && taken != nil && (w == e || m.old || m.dialog) {
			if free := claim(taken, name); free != name {
				splices = append(splices, m.setAttribute(w, m.nameKey(), free))
			}
		}
		at := w.open
		for _, child := range w.children {
			if shift(at, child.start); child.number >= 0 {
				walk(child)
			}
			at = child.end
		}
		shift(at, w.close)
	}
	shift(from, e.start)
	window := e.start - from + len(splices)*(len(indent)-len(old))
	walk(e)
	for i := range splices {
		splices[i].from, splices[i].to = splices[i].from-from, splices[i].to-from
	}
	return clip{apply(m.text[from:to], splices...), window}
}

// place puts a clip into a window, before one of its children or else last. It returns
// the new text, and where the clip's window starts in that.
func (m *markup) place(c clip, parent, before *element) (text string, at int) {
	var after *element
	for _, child := range parent.children {
		if child == before {
			break
		}
		after = child
	}
	s := m.insert(parent, after, false, c.text)
	return apply(m.text, s), s.from + strings.Index(s.text, c.text) + c.window
}

// move takes a window elsewhere, with its comments. The parent must not be within it.
func (m *markup) move(e, parent, before *element) (text string, at int) {
	if before == e || parent == e.parent && before == e.next() {
		return m.text, e.start
	}
	var taken map[string]bool
	if parent != e.parent && !m.old && !m.dialog {
		taken = m.namesAround(parent)
	}
	from, to := m.withComments(e)
	c := m.clipOf(e, from, to, m.childIndent(parent), taken)
	// The windows that stay are found again by their numbers, in the text without it.
	rest, err := parse(apply(m.text, m.cut(from, to)))
	if err != nil {
		return m.text, e.start
	}
	again := func(w *element) *element {
		if w == nil {
			return nil
		} else if w.start < e.start {
			return rest.windows[w.number]
		}
		return rest.windows[w.number-len(m.windows)+len(rest.windows)]
	}
	return rest.place(c, again(parent), again(before))
}

// next returns the window after it among its siblings, or nil.
func (e *element) next() *element {
	siblings := append(e.parent.windows(), nil)
	return siblings[slices.Index(siblings, e)+1]
}

// copyInto puts a copy of a window of one layout into this one.
func (m *markup) copyInto(source *markup, e, parent, before *element) (text string, at int) {
	return m.place(source.clipOf(e, e.start, e.end, m.childIndent(parent), m.namesAround(parent)), parent, before)
}

// add makes a window of a type, or in a dialog a control, with a name that is free.
func (m *markup) add(typ string, parent, before *element) (text string, at int) {
	taken := m.namesAround(parent)
	if m.dialog {
		return m.place(clip{text: m.tag(typ, "id", claim(taken, "1"))}, parent, before)
	}
	name := typ[strings.LastIndexByte(typ, '/')+1:]
	if name == "" || name == plainType {
		name = "widget"
	}
	name = claim(taken, strings.ToLower(name[:1])+name[1:])
	return m.place(clip{text: m.tag("Window", "type", typ, "name", name)}, parent, before)
}
