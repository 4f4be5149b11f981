package code

import (
	"slices"
	"strings"
)

// commentSigns returns what goes before and after a line to make it a comment, or nothing.
func (l *language) commentSigns() (before, after string) {
	if l.markup {
		return "<!--", "-->"
	}
	return l.comment, ""
}

// toggleComment makes comments of some lines, or takes the signs away if all of them have those.
func (l *language) toggleComment(text string) string {
	before, after := l.commentSigns()
	all := strings.Split(text, "\n")
	filled := slices.DeleteFunc(slices.Clone(all), func(line string) bool { return strings.TrimSpace(line) == "" })
	margin, commented := len(text), true
	for _, line := range filled {
		margin = min(margin, len(line)-len(strings.TrimLeft(line, " \t")))
		inner, starts := strings.CutPrefix(strings.TrimSpace(line), before)
		commented = commented && starts && strings.HasSuffix(inner, after)
	}
	for i, line := range all {
		switch {
		case strings.TrimSpace(line) == "":
		case commented:
			indent, rest, _ := strings.Cut(line, before)
			if rest = strings.TrimPrefix(rest, " "); after != "" {
				rest = strings.TrimSuffix(rest[:strings.LastIndex(rest, after)], " ")
			}
			all[i] = indent + rest
		case after == "":
			all[i] = line[:margin] + before + " " + line[margin:]
		case !strings.Contains(line, "--"): // XML's comments do not nest
			all[i] = line[:margin] + before + " " + line[margin:] + " " + after
		}
	}
	return strings.Join(all, "\n")
}

// toggleComment works on the lines that the selection touches.
func (d *Document) toggleComment() {
	text := d.Source()
	from, to := d.selection()
	last := to
	if to > from && text[to-1] == '\n' {
		last--
	}
	start, end := strings.LastIndexByte(text[:from], '\n')+1, last+strings.IndexByte(text[last:]+"\n", '\n')
	toggled := d.language.toggleComment(text[start:end])
	d.Edit(text[:start] + toggled + text[end:])
	if grown := len(toggled) - (end - start); from == to {
		caret := min(max(to+grown, start), end+grown)
		d.selectBytes(caret, caret)
	} else {
		d.selectBytes(start, end+grown)
	}
}
