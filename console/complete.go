package console

import (
	"maps"
	"slices"
	"strings"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/internal/tcl"
	"github.com/carina-engine/carina/registry"
)

const mostCandidates = 1000

// Complete returns the words, at most 1,000, that the last one of a line may
// become. head is the line before that word.
func (s *Session) Complete(line string) (head string, candidates []string) {
	if javaScriptStart.MatchString(strings.TrimSpace(line)) {
		return line, nil
	}
	words, start := lastCommand(line)
	head, word := line[:start], words[len(words)-1]
	if name, ok := strings.CutPrefix(line[start:], "$"); ok {
		return head + "$", matching(s.interp.Variables(), name)
	}
	for _, candidate := range matching(s.candidates(words[:len(words)-1], word), word) {
		if strings.HasPrefix(line[start:], `"`) {
			candidate = `"` + strings.ReplaceAll(tcl.Escape(candidate), `\ `, " ")
			if !strings.HasSuffix(candidate, "/") && len(words) > 1 {
				candidate += `"`
			}
		} else {
			candidate = tcl.Escape(candidate)
		}
		candidates = append(candidates, candidate)
	}
	return head, candidates
}

func matching(names []string, prefix string) []string {
	names = slices.DeleteFunc(names, func(name string) bool {
		return len(name) < len(prefix) || !strings.EqualFold(name[:len(prefix)], prefix)
	})
	slices.Sort(names)
	names = slices.Compact(names)
	return names[:min(len(names), mostCandidates)]
}

// lastCommand returns the words of the command that is being typed, without
// quotes, and where the last begins.
func lastCommand(line string) (words []string, start int) {
	var word strings.Builder
	quoted, escaped := false, false
	for i, r := range line {
		switch {
		case escaped:
			escaped = false
			word.WriteRune(r)
		case r == '\\':
			escaped = true
		case r == '"':
			quoted = !quoted
		case r == '[' || !quoted && strings.ContainsRune(";\n{", r):
			words, start, quoted = nil, i+1, false
			word.Reset()
		case !quoted && strings.ContainsRune(" \t\u3000", r):
			if i > start {
				words = append(words, word.String())
			}
			start = i + len(string(r))
			word.Reset()
		default:
			word.WriteRune(r)
		}
	}
	return append(words, word.String()), start
}

func (s *Session) candidates(before []string, word string) []string {
	p := s.plugin
	if len(before) == 0 {
		return s.callCandidates(word)
	}
	switch name := before[0]; {
	case name == "new" && len(before) == 1:
		return p.classNames()
	case name == "help":
		return slices.Concat(slices.Collect(maps.Keys(topics)), p.classNames(), p.componentNames(), s.callCandidates(word))
	case name == "emit" && len(before) == 1, name == "post" && len(before) == 2:
		return append(s.paths(word), s.members(word, func(e ecs.Entity) (names []string) {
			for _, signal := range p.registry.Signals(e) {
				names = append(names, signal.Name)
			}
			return names
		})...)
	case len(before) == 1 && (strings.HasSuffix(name, "addcomponent") || strings.HasSuffix(name, "removecomponent")):
		return slices.DeleteFunc(p.componentNames(), func(name string) bool { return registryx.TypeNamed(p.registry, name).IsService() })
	}
	if e, name, err := s.target(before[0]); err == nil && len(name) <= longestName && p.componentHas(e, strings.ToLower(name)) {
		if c, err := p.registry.Command(e, name); err == nil && c.Member.Kind != registry.Method && len(c.Params) > 0 {
			if letters(c.Member.Type) == "b" {
				return []string{"true", "false"}
			} else if letters(c.Member.Type) != "o" {
				return slices.Clone(c.Member.Choices())
			}
		}
	}
	return s.paths(word)
}

func (s *Session) callCandidates(word string) []string {
	names := append(s.paths(word), s.members(word, s.plugin.commandsOf)...)
	if word != "" {
		names = append(names, s.plugin.commandsOf(s.cursor.Current())...)
	}
	return append(names, s.commandNames()...)
}

// members lists what may follow the last dot of a word.
func (s *Session) members(word string, list func(ecs.Entity) []string) (names []string) {
	i := strings.LastIndexByte(word, '.')
	if i < 0 {
		return nil
	}
	e, _, err := s.target(word[:i] + ".x")
	if err != nil {
		return nil
	}
	for _, name := range list(e) {
		names = append(names, word[:i+1]+name)
	}
	return names
}

// paths lists the children of the object before a word's last slash.
func (s *Session) paths(word string) (paths []string) {
	folder := word[:strings.LastIndexByte(word, '/')+1]
	if e, err := s.cursor.Find(folder + "."); err == nil {
		for _, child := range s.plugin.children(e) {
			paths = append(paths, folder+s.plugin.registry.Name(child))
		}
	}
	return paths
}

func (p *Plugin) classNames() (names []string) {
	for _, c := range p.registry.Classes() {
		names = append(names, c.Name)
	}
	return append(names, rootAlias, "nenv")
}

func (p *Plugin) componentNames() (names []string) {
	for _, t := range p.registry.Types() {
		names = append(names, t.Name)
	}
	return names
}
