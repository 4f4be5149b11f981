package edits

import (
	"regexp"
	"strings"
)

// openTag matches a line that leaves an XML element open.
var openTag = regexp.MustCompile(`^\s*<\pL([^<]*[^/<])?>$`)

// breakLine starts a line with the indentation of this one, or a deeper one after an
// opening bracket or tag. What closes that goes on a line of its own.
func (a *Area) breakLine() {
	start, end := a.selection()
	line, after := a.text[a.paragraphStart(start):start], a.text[end:a.paragraphEnd(end)]
	same, before := "\n"+indentation(line), strings.TrimRight(line, " \t")
	closer := "</"
	if i := strings.Index("{[(", before[max(len(before)-1, 0):]); before != "" && i >= 0 {
		closer = "}])"[i : i+1]
	} else if !openTag.MatchString(before) {
		a.enter(same, true)
		return
	}
	if deeper := same + a.indent; !strings.HasPrefix(after, closer) {
		a.enter(deeper, true)
	} else if a.enter(deeper+same, true); a.caret.offset == start+len(deeper+same) && !a.readOnly {
		a.selectBytes(start+len(deeper), start+len(deeper))
	}
}

// Type implements [ui.Typer]. In code, a closing bracket that starts a line takes the
// indentation of the line that has its partner.
func (a *Area) Type(s string) {
	at, end := a.selection()
	if a.code && !a.readOnly && at == end && len(s) == 1 && strings.ContainsAny(s, "}])") && a.length < a.limit() {
		start := a.paragraphStart(at)
		if blank := a.text[start:at]; blank == indentation(blank) {
			if open := partner(a.text[:start], s[0]); open >= 0 {
				if wanted := indentation(a.text[a.paragraphStart(open):open]); len(wanted) < len(blank) {
					a.edit(start, at, wanted+s, false)
					return
				}
			}
		}
	}
	a.enter(s, true)
}

// partner returns where the bracket is that a closer after a text would close, or -1.
func partner(text string, closer byte) int {
	opener, depth := "{[("[strings.IndexByte("}])", closer)], 0
	for i := len(text) - 1; i >= 0; i-- {
		switch text[i] {
		case closer:
			depth++
		case opener:
			if depth--; depth < 0 {
				return i
			}
		}
	}
	return -1
}
