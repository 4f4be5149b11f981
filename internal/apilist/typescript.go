package apilist

import (
	"regexp"
	"strings"
)

var (
	comment = regexp.MustCompile(`(?ms)/\*\*.*?\*/ ?|^\s*//[^\n]*`)
	block   = regexp.MustCompile(`^(?:declare module "(.*)"|(global)|(?:export )?(?:interface|class|const) (\w+)(.*?):?) \{(\}?)$`)
	// The last "extends" that is not within the type parameters.
	heritage = regexp.MustCompile(`^(<.*>)? extends (.*)$`)
)

// TypeScript lists the declarations that package typings writes: a line for
// each member and each base, after the names of what it is in. It relies on
// their layout, where a line that ends in a brace opens a block.
func TypeScript(declarations string) (lines []string) {
	var within []string
	add := func(text string) { lines = append(lines, strings.Join(within, ".")+": "+text) }
	statement, depth := "", 0
	for line := range strings.Lines(comment.ReplaceAllString(declarations, "")) {
		line = strings.TrimSpace(line)
		opened := block.FindStringSubmatch(line)
		switch {
		case line == "":
		case statement == "" && opened != nil:
			within = append(within, opened[1]+opened[2]+opened[3])
			params, bases := opened[4], ""
			if parts := heritage.FindStringSubmatch(params); parts != nil {
				params, bases = parts[1], parts[2]
			}
			add("exists" + params)
			for base := range strings.SplitSeq(bases, ", ") {
				if base != "" {
					add("extends " + base)
				}
			}
			if opened[5] != "" {
				within = within[:len(within)-1]
			}
		case statement == "" && line[0] == '}':
			within = within[:len(within)-1]
		default:
			statement += " " + line
			depth += strings.Count(line, "{") - strings.Count(line, "}")
			if depth == 0 && strings.HasSuffix(line, ";") {
				add(strings.TrimPrefix(statement[1:len(statement)-1], "export "))
				statement = ""
			}
		}
	}
	return lines
}
