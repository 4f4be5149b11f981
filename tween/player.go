package tween

import (
	"cmp"
	"maps"
	"reflect"
	"slices"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/drive"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/registry"
)

// tweens is the saved part of a player.
type tweens struct {
	Started uint64
	Tracks  []track
}

// player runs the tweens of the simulation, or those of local entities.
type player struct {
	app *app.App
	*tweens
	bindings  []binding // one for each track
	index     map[slot]int
	waiting   map[uint64]*outcome // by the tween's number
	due       []*outcome
	advancing bool
	dry       bool // it keeps time, and moves nothing
}

// slot has at most one track. It holds names, which outlast a Member.
type slot struct {
	e                       ecs.Entity
	component, member, lane string
}

// outcome is the result of a call of Start.
type outcome struct {
	registry.Future[bool]
	number  uint64
	e       ecs.Entity
	running int // tracks
	cut     bool
}

func newPlayer(a *app.App, saved *tweens) *player {
	return &player{app: a, tweens: saved, index: map[slot]int{}, waiting: map[uint64]*outcome{}}
}

func (p *player) start(e ecs.Entity, goals []goal, seconds float64, options Options) *registry.Future[bool] {
	p.Started++
	o := &outcome{number: p.Started, e: e}
	p.waiting[o.number] = o
	for _, g := range goals {
		t := track{
			Tween: o.number, Entity: e, Component: g.Member.Owner.Name, Member: g.Member.Name, Lane: g.lane, To: g.to, Ease: easeNames[options.Ease],
			Time: -options.Delay, Seconds: seconds, Plays: float64(options.Repeat) + 1, Loop: options.Loop, PingPong: options.PingPong,
		}
		o.running++
		for _, i := range p.overlapping(e, g.Member, g.lane) {
			p.end(i, p.Tracks[i].Tween == o.number) // the member may be named twice
		}
		p.index[t.slot()] = len(p.Tracks)
		p.Tracks, p.bindings = append(p.Tracks, t), append(p.bindings, binding{g.Target, options.Ease})
	}
	// A paused game may replace tweens without ever advancing them.
	if len(p.Tracks) > 2*len(p.index)+64 && !p.advancing {
		p.sweep()
	}
	return &o.Future
}

// overlapping returns the tracks that move a lane of a member, or with "" any of it.
func (p *player) overlapping(e ecs.Entity, m *registry.Member, lane string) (found []int) {
	lanes := []string{lane}
	if lane == "" {
		lanes = registryx.Lanes(m)
	}
	for _, lane := range append([]string{""}, lanes...) {
		if i, ok := p.index[slot{e, m.Owner.Name, m.Name, lane}]; ok {
			found = append(found, i)
		}
	}
	return found
}

// find returns the tracks of some members or components of e, or of all.
func (p *player) find(e ecs.Entity, names []string) (found []int, err error) {
	r := p.app.Registry
	add := func(m *registry.Member, lane string) {
		for _, i := range p.overlapping(e, m, lane) {
			if !slices.Contains(found, i) {
				found = append(found, i)
			}
		}
	}
	types := r.TypesOf(e)
	for _, t := range types {
		if len(names) == 0 || slices.Contains(names, t.Name) {
			for _, m := range t.Members() {
				add(m, "")
			}
		}
	}
	for _, name := range names {
		if !slices.ContainsFunc(types, func(t *registry.Type) bool { return t.Name == name }) {
			m, lane, err := drive.Find(r, e, name)
			if err == nil {
				_, err = drive.New(p.app.World, m, lane)
			}
			if err != nil {
				return nil, err
			}
			add(m, lane)
		}
	}
	return found, nil
}

// end leaves a track for sweep to remove, since a property's setter may end one
// while they advance. Results wait for the next advance too, so that two loops
// that await tweens of one member cannot answer each other for ever.
func (p *player) end(i int, arrived bool) {
	t := &p.Tracks[i]
	if o := p.waiting[t.Tween]; o != nil {
		o.cut = o.cut || !arrived
		if o.running--; o.running == 0 {
			delete(p.waiting, o.number)
			p.due = append(p.due, o)
		}
	}
	delete(p.index, t.slot())
	t.Tween = 0
}

// sweep fills the places of ended tracks from the end of the list.
func (p *player) sweep() {
	for i := len(p.Tracks) - 1; i >= 0 && len(p.Tracks) > len(p.index); i-- {
		if last := len(p.Tracks) - 1; p.Tracks[i].Tween == 0 {
			if i < last {
				p.Tracks[i], p.bindings[i] = p.Tracks[last], p.bindings[last]
				p.index[p.Tracks[i].slot()] = i
			}
			p.Tracks, p.bindings = p.Tracks[:last], p.bindings[:last]
		}
	}
}

func (p *player) advance(dt float64) {
	p.advancing = true
	for i := range len(p.Tracks) {
		if p.Tracks[i].Tween != 0 {
			p.step(i, dt)
		}
	}
	p.advancing = false
	p.sweep()
	if due := p.due; len(due) > 0 {
		p.due = nil
		slices.SortFunc(due, func(a, b *outcome) int { return cmp.Compare(a.number, b.number) })
		for _, o := range due {
			o.Settle(!o.cut, nil)
		}
	}
}

func (p *player) step(i int, dt float64) {
	t, b := &p.Tracks[i], &p.bindings[i]
	e, m := t.Entity, b.Member
	if m == nil || !p.app.World.Has(e, m.Owner.ID) {
		p.end(i, false)
		return
	}
	if t.Time += dt; t.Time <= slack && t.Seconds > 0 || t.Time < -slack {
		return
	}
	if p.dry {
		if _, over := t.progress(); over {
			p.end(i, true)
		}
		return
	}
	if !t.Begun {
		from, err := b.Read(e)
		if t, b = &p.Tracks[i], &p.bindings[i]; err != nil {
			p.app.Fail(err)
			p.end(i, false)
			return
		}
		t.From, t.Begun = from, true
	}
	progress, over := t.progress()
	// A value on the way that is refused, as an overshoot may be, is left out.
	err := b.Write(e, b.between(&t.From, &t.To, progress))
	if over && p.Tracks[i].Tween != 0 {
		p.app.Fail(err)
		p.end(i, err == nil)
	}
}

// restored works out all that is not saved. Those who wait for a tween go on
// waiting if the snapshot has it.
func (p *player) restored() {
	clear(p.index)
	p.bindings = p.bindings[:0]
	for _, o := range p.waiting {
		o.running = 0
	}
	for i := range p.Tracks {
		t := &p.Tracks[i]
		var b binding
		if typ, err := p.app.Registry.Type(t.Component); err == nil && typ.Has(t.Member) {
			m, _ := typ.Member(t.Member)
			if target, err := drive.New(p.app.World, m, t.Lane); err == nil && (target.Kind != drive.Other || m.Kind == registry.Property && m.Type.Kind() == reflect.Interface) {
				b = binding{target, Ease(max(slices.Index(easeNames, t.Ease), 0))} //nolint:gosec // there are few names
			}
		}
		p.bindings = append(p.bindings, b)
		if _, twice := p.index[t.slot()]; twice || t.Tween == 0 {
			t.Tween = 0
			continue
		}
		p.index[t.slot()] = i
		if o := p.waiting[t.Tween]; o != nil && o.e == t.Entity {
			o.running++
		}
	}
	maps.DeleteFunc(p.waiting, func(_ uint64, o *outcome) bool {
		if o.running == 0 {
			o.cut, p.due = true, append(p.due, o)
		}
		return o.running == 0
	})
}
