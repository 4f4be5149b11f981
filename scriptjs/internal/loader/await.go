package loader

import (
	"bytes"
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/evanw/esbuild/pkg/api"
)

// esbuild makes no CommonJS of a module with a top-level await. So each such
// await passes through it disguised as operators that bind alike, start no
// continuation of the line before, and take the same room.
const disguise = "~+~+~~"

// transform is [api.Transform] for a module that may await.
func (m *Module) transform(options api.TransformOptions) api.TransformResult {
	result := api.Transform(m.source, options)
	source, awaits := m.source, 0
	for _, message := range slices.Backward(result.Errors) {
		at := message.Location
		if at == nil || !strings.HasPrefix(message.Text, "Top-level await") {
			return result
		}
		i := lineStart(m.source, at.Line) + at.Column
		rest, ok := strings.CutPrefix(source[min(i, len(source)):], "await")
		if !ok || strings.HasSuffix(strings.TrimSpace(source[:i]), "for") || strings.HasPrefix(rest, " using ") {
			result.Errors = []api.Message{message}
			return result
		}
		source, awaits = source[:i]+disguise+strings.TrimPrefix(rest, " "), awaits+1
	}
	if awaits == 0 || strings.Contains(m.source, disguise) {
		return result
	}
	options.Banner = strings.Replace(options.Banner, "(function", "(async function", 1)
	result, m.Awaits = api.Transform(source, options), true
	result.Code = bytes.ReplaceAll(result.Code, []byte(disguise), []byte("await "))
	return result
}

// lineStart returns the offset of a line, counting from 1 as JavaScript does.
func lineStart(source string, line int) int {
	for i, c := range source {
		if line == 1 {
			return i
		}
		if c == '\n' || c == '\u2028' || c == '\u2029' || c == '\r' && !strings.HasPrefix(source[i:], "\r\n") {
			line--
		}
	}
	return len(source)
}

// orderImports lists the modules of m's import statements as its code requires them.
func (m *Module) orderImports(code []byte) {
	place := func(specifier string) int { return bytes.Index(code, []byte("require("+strconv.Quote(specifier))) }
	specifiers := slices.Sorted(maps.Keys(m.static))
	slices.SortStableFunc(specifiers, func(a, b string) int { return cmp.Compare(place(a), place(b)) })
	for _, specifier := range specifiers {
		m.Static = append(m.Static, m.Imports[specifier])
	}
}

// reaches reports whether m's import statements lead to a wanted module.
func (m *Module) reaches(wanted func(*Module) bool, seen map[*Module]bool) bool {
	return slices.ContainsFunc(m.Static, func(next *Module) bool {
		first := !seen[next]
		seen[next] = true
		return first && (wanted(next) || next.reaches(wanted, seen))
	})
}

// settleAwaits finds the new modules that may have to wait. In a cycle they
// would see one another's exports before those exist.
func (b *batch) settleAwaits() error {
	for _, id := range slices.Sorted(maps.Keys(b.fresh)) {
		m := b.fresh[id]
		m.Async = m.Awaits || m.reaches(func(other *Module) bool { return other.Awaits }, map[*Module]bool{})
		if m.Async && m.reaches(func(other *Module) bool { return other == m }, map[*Module]bool{}) {
			return fmt.Errorf("%s: a cycle of imports cannot wait for a top-level await; break the cycle, or await inside an async function", m.Name)
		}
	}
	return nil
}
