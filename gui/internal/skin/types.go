package skin

import (
	"maps"
	"slices"

	"github.com/carina-engine/carina/internal/format/cegui"
)

// AddTypes adds a scheme's window types and aliases, in place of any of the same names.
func (l *Library) AddTypes(scheme *cegui.Scheme) {
	if l.types == nil {
		l.types, l.aliases = map[string]cegui.Mapping{}, map[string]cegui.Alias{}
	}
	for _, m := range scheme.Mappings {
		l.types[m.Type] = m
		delete(l.aliases, m.Type)
	}
	for _, a := range scheme.Aliases {
		l.aliases[a.Alias] = a
	}
	l.changed()
}

// Unalias returns the name that a window type's aliases lead to, which may be
// that of a class and not of a scheme's type.
func (l *Library) Unalias(name string) string {
	target := name
	for range len(l.aliases) + 1 {
		alias, ok := l.aliases[target]
		if !ok {
			return target
		}
		target = alias.Target
	}
	if l.firstMiss("alias", name) {
		l.Warnf("%s: the alias %q leads round in a circle", l.aliases[name].Where(), name)
	}
	return name
}

// Type returns what a scheme defines a window type as, after following aliases.
func (l *Library) Type(name string) (cegui.Mapping, bool) {
	m, ok := l.types[l.Unalias(name)]
	return m, ok
}

// TypeNames returns the names of all window types and aliases, sorted.
func (l *Library) TypeNames() []string {
	names := slices.AppendSeq(slices.Collect(maps.Keys(l.types)), maps.Keys(l.aliases))
	slices.Sort(names)
	return slices.Compact(names)
}
