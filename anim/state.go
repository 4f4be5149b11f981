package anim

import (
	"slices"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/geom"
)

// state is the rest of an animator, apart so that an [Animator] stays a plain value
// that games may copy. It is empty while the entity only loops a clip. It holds names
// and no indices, so it outlasts changes to files.
type state struct {
	Layers     []layer     // in the graph's order, once conformed
	Parameters []parameter // likewise
	Morphs     []morph
	Goals      []goal
	Graph      asset.ID // that it was conformed to
	Travel     Travel
	Starts     uint32 // of tracks, which it numbers
}

type parameter struct {
	Name  string
	Value float32
}

type morph struct {
	Name   string
	Weight ramp
}

type layer struct {
	Name, State string
	Main        crossfade
	Shot        []crossfade // one, once there has been a one-shot; it covers Main
	Weight      ramp
	Manual      bool // the game has taken it from its state machine
	Entered     bool // State is yet to be signalled
}

// ramp is a number that goes to another at a steady rate, or with no rate at once.
type ramp struct{ Value, Was, To, Rate float32 }

func steady(x float32) ramp { return ramp{Value: x, Was: x, To: x} }

func (r *ramp) aim(to, seconds float32) {
	if seconds <= 0 {
		r.To, r.Rate = to, 0
	} else if to != r.To { // or asking in every tick would never arrive
		r.Value = r.at(0)
		r.To, r.Rate = to, max(to-r.Value, r.Value-to)/seconds
	}
}

func (r *ramp) step(dt float32) {
	r.Was = r.Value
	if most := float32(r.Rate * dt); most > 0 && max(r.To-r.Value, r.Value-r.To) > most {
		r.Value += geom.Clamp(r.To-r.Value, -most, most)
	} else {
		r.Value = r.To
	}
}

// at returns the number a part of a tick ago.
func (r *ramp) at(back float32) float32 {
	if r.Rate == 0 && r.Value != r.To {
		return r.To
	}
	return r.Value + float32((r.Was-r.Value)*back)
}

// set makes s a copy of another, in the memory that it has.
func (s *state) set(from *state) {
	own := *s
	*s = *from
	own.Parameters, own.Morphs, own.Goals = append(own.Parameters[:0], from.Parameters...), append(own.Morphs[:0], from.Morphs...), append(own.Goals[:0], from.Goals...)
	s.Parameters, s.Morphs, s.Goals = own.Parameters, own.Morphs, own.Goals
	s.Layers = resize(own.Layers, len(from.Layers))
	for i := range s.Layers {
		l, main, shot := &s.Layers[i], s.Layers[i].Main, s.Layers[i].Shot
		*l = from.Layers[i]
		main.set(&l.Main)
		shot = resize(shot, len(l.Shot))
		for j := range shot {
			shot[j].set(&l.Shot[j])
		}
		l.Main, l.Shot = main, shot
	}
}

// resize keeps what lies in a slice's spare room.
func resize[T any](s []T, n int) []T { return slices.Grow(s[:cap(s)], max(n-cap(s), 0))[:n] }

// conform puts the layers and parameters in the order of the graph, and starts its
// state machines. It runs again after each restore, so twice must be as once.
func (c *character) conform() {
	s, p := c.state, c.plan
	if !slices.EqualFunc(s.Parameters, p.parameterNames.list, func(own parameter, name string) bool { return own.Name == name }) {
		old := s.Parameters
		for s.Parameters = s.Parameters[len(old):]; len(s.Parameters) < len(p.parameters); {
			i := len(s.Parameters)
			s.Parameters = append(s.Parameters, parameter{p.parameterNames.list[i], p.parameters[i].first})
		}
		for _, own := range old {
			if i, ok := p.parameterNames.index[own.Name]; ok {
				s.Parameters[i] = own
			}
		}
	}
	for i, name := range p.layerNames.list {
		j := slices.IndexFunc(s.Layers[i:], func(l layer) bool { return l.Name == name })
		if j < 0 {
			j, s.Layers = len(s.Layers)-i, append(s.Layers, layer{Name: name, Weight: steady(p.layers[i].weight)})
		}
		s.Layers[i], s.Layers[i+j] = s.Layers[i+j], s.Layers[i]
		c.conformLayer(&s.Layers[i], &p.layers[i])
	}
	s.Layers, s.Graph = s.Layers[:len(p.layers)], c.source
}

func (c *character) conformLayer(l *layer, p *layerPlan) {
	if _, ok := p.stateNames.index[l.State]; !ok {
		l.State, l.Entered = "", false
	}
	l.Manual = l.Manual && c.state.Graph == c.source
	if l.State != "" || l.Manual || len(p.states) == 0 {
		return
	}
	// A crowd keeps the times that put it out of step.
	was := l.Main.Now
	first := p.stateNames.index[was.Clip]
	c.enter(l, p, first, start{restart: true})
	if now := &l.Main.Now; was.Time != 0 && (was.Clip == "" || was.Clip == now.Clip) {
		now.seek(was.Time, c.motion(now.Clip))
	}
}
