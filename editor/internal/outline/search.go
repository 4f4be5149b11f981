package outline

import (
	"slices"
	"strings"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/registry"
)

// mostFound is the number of rows after which further matches are only counted.
const mostFound = 2000

// search is the source of the objects that match some words, and of those that they are in.
type search struct {
	world
	words []word

	children     map[ecs.Entity][]ecs.Entity
	matched      map[ecs.Entity]bool // of those that show
	first        ecs.Entity
	shown, count int

	stack, path []ecs.Entity
	listed      int // how much of the path shows
}

// A word is found in a name, or is that of a component.
type word struct {
	text      string
	component *registry.Type
	only      bool // the component counts, and not the name
}

func (s *search) run(text string) {
	s.words = nil
	for text := range strings.FieldsSeq(strings.ToLower(text)) {
		var w word
		w.text, w.only = strings.CutPrefix(text, "t:")
		types := s.Registry.Types()
		if i := slices.IndexFunc(types, func(t *registry.Type) bool { return strings.EqualFold(t.Name, w.text) }); i >= 0 {
			w.component = types[i]
		}
		s.words = append(s.words, w)
	}
	s.children, s.matched = map[ecs.Entity][]ecs.Entity{}, map[ecs.Entity]bool{}
	s.first, s.shown, s.count, s.listed = ecs.Entity{}, 0, 0, 1
	s.visit(s.Registry.Root())
}

func (s *search) visit(e ecs.Entity) {
	if s.path = append(s.path, e); len(s.path) > 1 && !e.IsZero() && s.matches(e) {
		s.found(e)
	}
	base := len(s.stack)
	s.stack = s.world.appendChildren(s.stack, e)
	for _, child := range s.stack[base:] {
		s.visit(child)
	}
	s.stack, s.path = s.stack[:base], s.path[:len(s.path)-1]
	s.listed = min(s.listed, len(s.path))
}

func (s *search) matches(e ecs.Entity) bool {
	name := s.Registry.Name(e)
	for _, w := range s.words {
		if !(w.component != nil && s.World.Has(e, w.component.ID) || !w.only && containsFold(name, w.text)) {
			return false
		}
	}
	return true
}

// containsFold reports whether a name has a word that is in lower case. For ASCII it does not allocate.
func containsFold(name, word string) bool {
	var room [64]byte
	lower := room[:0]
	for i := range len(name) {
		c := name[i]
		if c >= 0x80 {
			return strings.Contains(strings.ToLower(name), word)
		} else if c >= 'A' && c <= 'Z' {
			c += 'a' - 'A'
		}
		lower = append(lower, c)
	}
	return strings.Contains(string(lower), word)
}

func (s *search) found(e ecs.Entity) {
	if s.count++; s.count == 1 {
		s.first = e
	}
	if len(s.matched) >= mostFound {
		return
	}
	for ; s.listed < len(s.path); s.listed++ {
		parent, child := s.path[s.listed-1], s.path[s.listed]
		s.children[parent], s.matched[child] = append(s.children[parent], child), child == e
	}
	s.shown++
}

func (s *search) appendChildren(to []ecs.Entity, of ecs.Entity) []ecs.Entity {
	return append(to, s.children[of]...)
}

func (s *search) hasChildren(e ecs.Entity) bool { return len(s.children[e]) > 0 }

func (s *search) dim(e ecs.Entity) bool { return !s.matched[e] }
