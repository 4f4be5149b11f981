package typings

import (
	"embed"
	"io/fs"
	"regexp"
	"strings"
)

// The declarations of what scripts have beside the registry, and of registered
// members whose types say more than their Go signatures.
//
//go:embed core/*.d.ts test.d.ts
var files embed.FS

func read(name string) string {
	data, _ := files.ReadFile(name) // it is embedded
	return strings.ReplaceAll(string(data), "\r", "")
}

// declaration is one overload of a written function, type or member.
type declaration struct {
	owner     string // the interface or class; empty at the top level
	kind      string // function, const, class, interface or type; empty for a member
	name, doc string
	line      int
}

// core is the written part of the module.
type core struct {
	lines        []string
	declarations []declaration
}

var (
	topLevel = regexp.MustCompile(`^(?:export )?(?:declare )?(?:abstract )?(function|const|class|interface|type|global) ?(\w*)`)
	inBlock  = regexp.MustCompile(`^  (?:(?:static|readonly|get|set|function|const) )*(\w+)\??[<(:]`)
)

func readCore() *core {
	names, _ := fs.Glob(files, "core/*.d.ts") // the pattern is well-formed
	var text []string
	for _, name := range names {
		text = append(text, read(name))
	}
	return parseCore(strings.Join(text, "\n"))
}

func parseCore(text string) *core {
	c := &core{lines: strings.Split(text, "\n")}
	var owner, doc string
	inComment := false
	for i, line := range c.lines {
		trimmed := strings.TrimSpace(line)
		if inComment || strings.HasPrefix(trimmed, "/**") {
			inComment = !strings.HasSuffix(trimmed, "*/")
			doc += " " + strings.TrimSpace(strings.TrimLeft(strings.TrimSuffix(trimmed, "*/"), "/*"))
			continue
		} else if strings.HasPrefix(trimmed, "//") {
			continue
		}
		doc = strings.Join(strings.Fields(doc), " ")
		if match := topLevel.FindStringSubmatch(line); match != nil {
			c.declarations = append(c.declarations, declaration{"", match[1], match[2], doc, i})
			if owner = ""; strings.HasSuffix(line, "{") && match[1] != "function" && match[1] != "type" {
				owner = match[2]
				if match[1] == "global" {
					owner = "global"
				}
			}
		} else if match := inBlock.FindStringSubmatch(line); match != nil && owner != "" {
			c.declarations = append(c.declarations, declaration{owner, "", match[1], doc, i})
		} else if strings.HasPrefix(line, "}") {
			owner = ""
		}
		doc = ""
	}
	return c
}

// takes reports whether a registered name is declared here. If so, its overloads
// that have no comment get the registry's.
func (c *core) takes(owner, name, doc string) (found bool) {
	for _, d := range c.declarations {
		if d.owner != owner || d.name != name || d.kind == "interface" || d.kind == "type" {
			continue
		}
		if found = true; d.doc == "" && doc != "" {
			line := c.lines[d.line]
			c.lines[d.line] = line[:len(line)-len(strings.TrimLeft(line, " "))] + comment(doc) + "\n" + line
		}
	}
	return found
}

// hasType reports whether a name is taken by a written type.
func (c *core) hasType(name string) bool {
	for _, d := range c.declarations {
		if d.owner == "" && d.name == name && d.kind != "function" && d.kind != "const" {
			return true
		}
	}
	return false
}

// signature returns a declaration's own text, on one line and without comments.
func (c *core) signature(d declaration) string {
	var text string
	depth := 0
	for _, line := range c.lines[d.line:] {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "/") || strings.HasPrefix(line, "*") {
			continue
		}
		text += line + " "
		depth += strings.Count(line, "(") + strings.Count(line, "{") - strings.Count(line, ")") - strings.Count(line, "}")
		if depth <= 0 {
			break
		}
	}
	text = strings.NewReplacer("export ", "", "function ", "", "const ", "", "( ", "(", ", )", ")").Replace(text)
	return strings.TrimRight(text, "; ")
}

// Written lists the values that the written part of the module exports, or else
// the members that it gives a type.
func Written(owner string) (names []string) {
	c := readCore()
	for _, d := range c.declarations {
		exported := (d.kind == "function" || d.kind == "const" || d.kind == "class") && strings.HasPrefix(c.lines[d.line], "export")
		if d.owner == owner && (owner != "" || exported) {
			names = append(names, d.name)
		}
	}
	return names
}

func comment(doc string) string {
	return "/** " + strings.ReplaceAll(strings.Join(strings.Fields(doc), " "), "*/", `*\/`) + " */"
}

func (c *core) opensBlock(d declaration) bool { return strings.HasSuffix(c.lines[d.line], "{") }
