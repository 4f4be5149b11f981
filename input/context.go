package input

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/suggest"
)

const (
	baseContext   = "game"   // under every stack
	globalContext = "global" // beside it: nothing blocks it, and it blocks nothing
	everyone      = -1
	// popKind is the command by which a frame ends a context that a tick began.
	// It has the player's number plus 1 in a byte, then the name.
	popKind = "input.pop"
)

// A layer is a context on the stack.
type layer struct {
	Context string
	Player  int8 // or everyone
}

// contexts is the part of the stack that the simulation pushed, which is saved
// with it. The whole stack is outside, like the bindings.
type contexts struct{ Layers []layer }

type stack struct {
	passing map[string]bool // by name, for all that maps have declared
	layers  []layer         // from the bottom
	framed  map[layer]bool  // a frame pushed it
	saved   *contexts
}

func (p *Plugin) openContexts() {
	s := &p.stack
	s.saved, s.framed = ecs.Resource[contexts](p.app.World), map[layer]bool{}
	p.journal.Handle(popKind, func(data []byte) {
		if len(data) == 0 {
			return
		}
		l := layer{string(data[1:]), int8(data[0]) - 1}
		if s.saved.Layers = without(s.saved.Layers, l); p.journal.Playing() { // which lacks the frame that popped it
			s.layers, p.dirty = without(s.layers, l), true
		}
	})
	p.app.Snapshots.OnRestore(func() {
		framed := slices.DeleteFunc(s.layers, func(l layer) bool { return !s.framed[l] })
		s.layers, p.dirty = slices.Clone(s.saved.Layers), true
		for _, l := range framed {
			s.layers = append(without(s.layers, l), l)
		}
	})
}

func without(layers []layer, gone layer) []layer {
	if layers = slices.DeleteFunc(layers, func(l layer) bool { return l == gone }); len(layers) == 0 {
		return nil
	}
	return layers
}

// PushContext puts a context of a map on top of every player's stack, or moves it
// there. Its actions begin to work. Those beneath it stop, or if it is passing,
// lose the controls that it uses. What is down at the switch presses nothing.
//
// A context that the simulation pushes is saved and restored with it, and one that
// a frame pushes is not.
func (p *Plugin) PushContext(name string) error { return p.push(layer{name, everyone}) }

// PopContext takes a context off the stack, wherever it is. An empty name means
// the top one. It does nothing if the context is not there.
func (p *Plugin) PopContext(name string) error { return p.pop(layer{name, everyone}) }

// Context returns the name of the first player's top context, or "game".
func (p *Plugin) Context() string { return p.Player(0).Context() }

func (p *Plugin) checkContext(name string) error {
	p.mustBeOpen("a context")
	return p.decide("input.switch", func() error {
		if _, declared := p.stack.passing[name]; declared {
			return nil
		} else if name == baseContext || name == globalContext {
			return fmt.Errorf("input: the context %q is always there", name)
		}
		names, help := slices.Sorted(maps.Keys(p.stack.passing)), "; declare it in a map's contexts"
		if len(names) > 0 {
			help = suggest.Then(suggest.Hint(name, names), "the maps declare "+strings.Join(names, ", "))
		}
		return fmt.Errorf("input: no context is named %.80q%s", name, help)
	})
}

func (p *Plugin) push(l layer) error {
	if err := p.checkContext(l.Context); err != nil {
		return err
	}
	s := &p.stack
	if n := len(s.layers); n == 0 || s.layers[n-1] != l {
		// The key that opened a chat is not its first letter.
		p.tickText.reset()
		p.frameText.reset()
		s.framed[l] = !slices.Contains(s.saved.Layers, l)
		s.layers, p.dirty = append(without(s.layers, l), l), true
	}
	if p.journal.Simulating() {
		s.saved.Layers, s.framed[l] = append(without(s.saved.Layers, l), l), false
	}
	return nil
}

func (p *Plugin) pop(l layer) error {
	s := &p.stack
	if l.Context == "" {
		if l.Context = p.recordedWord("input.top", s.top(func(o layer) bool { return o.Player == l.Player })); l.Context == baseContext {
			return nil
		}
	} else if err := p.checkContext(l.Context); err != nil {
		return err
	}
	if slices.Contains(s.layers, l) {
		s.layers, p.dirty = without(s.layers, l), true
	}
	if p.journal.Simulating() {
		s.saved.Layers = without(s.saved.Layers, l)
	} else if slices.Contains(s.saved.Layers, l) {
		p.journal.Post(popKind, append([]byte{byte(l.Player + 1)}, l.Context...))
	}
	return nil
}

func (s *stack) top(counts func(layer) bool) string {
	for _, l := range slices.Backward(s.layers) {
		if counts(l) {
			return l.Context
		}
	}
	return baseContext
}

func (l layer) covers(player uint8) bool { return l.Player == everyone || l.Player == int8(player) }

// A gate has, for each context that works, the bindings of those above it.
type gate map[string][]binding

func (p *Plugin) gateOf(player uint8) gate {
	g := gate{globalContext: nil}
	var taken []binding
	for _, l := range slices.Backward(p.stack.layers) {
		if _, seen := g[l.Context]; seen || !l.covers(player) {
			continue
		}
		// One that a save names and the game no longer has must not lock the player out.
		passing, declared := p.stack.passing[l.Context]
		if g[l.Context] = slices.Clip(taken); declared && !passing {
			return g
		}
		for name, a := range p.table {
			if a.context == l.Context {
				taken = append(taken, p.controlsOf(name, player)...)
			}
		}
	}
	g[baseContext] = taken
	return g
}

// pass returns those of a context's bindings that count. It changes the slice.
func (g gate) pass(context string, bindings []binding) []binding {
	taken, works := g[context]
	return slices.DeleteFunc(bindings, func(b binding) bool {
		return !works || slices.ContainsFunc(taken, func(above binding) bool {
			return above.overlaps(b.channel) && (len(above.qualifiers) == 0 || above.clashes(b))
		})
	})
}
