package keyframes

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
	"github.com/carina-engine/carina/systems"
)

// AdvanceSystem plays the timelines, in the TickAnimation stage.
const AdvanceSystem = "keyframes.advance"

// Plugin runs the timelines. It needs the scene plugin. Call its methods between
// ticks, or from a system that runs alone.
type Plugin struct {
	// Timelines reaches any entity's Timeline.
	Timelines ecs.Map[Timeline]

	app      *app.App
	scene    *scene.Plugin
	bindings ecs.Map[binding]
	all      *ecs.Query
	list     []ecs.Entity
	notices  []notice
	values   map[uint64]*clip
	newest   binding // the last clip that was given as a value
	warned   uint64  // the generation of the last bad reload
	failed   struct {
		tick uint64
		clip *clip
	}

	waiting map[ecs.Entity]*outcome
	due     []*outcome
	started uint64
}

// outcome is the result of playing.
type outcome struct {
	registry.Future[bool]
	number  uint64
	arrived bool
}

// Open implements [app.Plugin].
func (p *Plugin) Open(a *app.App) error {
	s, err := app.Find[*scene.Plugin](a)
	if err != nil {
		return fmt.Errorf("keyframes: %w", err)
	}
	w := a.World
	snapshot.Derived[binding](a.Snapshots)
	w.Require(ecs.IDOf[Timeline](w), ecs.IDOf[binding](w))
	*p = Plugin{
		Timelines: ecs.NewMap[Timeline](w), app: a, scene: s, bindings: ecs.NewMap[binding](w),
		all: ecs.NewQuery(w, ecs.With[Timeline](), ecs.IncludeLocal()), values: map[uint64]*clip{}, waiting: map[ecs.Entity]*outcome{},
	}
	ecs.OnAdd(w, func(e ecs.Entity, t *Timeline, _ *ecs.Commands) {
		// A clone must find targets of its own.
		t.Speed, t.State, *p.bindings.Get(e) = cmp.Or(t.Speed, 1), state{Returning: t.State.Returning}, binding{}
	})
	ecs.OnRemove(w, func(e ecs.Entity, _ *Timeline, _ *ecs.Commands) { p.release(e, false) })
	a.Snapshots.OnRestore(func() {
		for e := range p.waiting {
			if t := p.Timelines.Read(e); t == nil || t.State.Finished {
				p.release(e, t != nil)
			}
		}
	})
	a.Assets.AddKind(func(id asset.ID) error {
		_, err := asset.Load(a.Assets, id, decode)
		return err
	}, extension)
	a.Systems.Add(systems.TickAnimation, AdvanceSystem, p.advance)
	p.register(a.Registry)
	return nil
}

// Animate gives e a timeline, in place of any that it has, and plays it. With a
// Speed below zero and no Time, it starts at the end. The result is as for
// [Plugin.Play]. If a track does not suit its target, that is an error, and nothing
// has changed.
func (p *Plugin) Animate(e ecs.Entity, t Timeline) (*registry.Future[bool], error) {
	c, err := p.load(&t)
	if c == nil {
		return nil, cmp.Or(err, errNoClip)
	} else if !p.app.World.Alive(e) {
		return nil, errors.New("the object has been destroyed")
	}
	if _, err := p.linkAll(e, &t, c, false); err != nil {
		return nil, err
	}
	if t.State = (state{}); t.Speed < 0 && t.Time == 0 {
		t.Time = c.duration
	}
	p.release(e, false)
	p.Timelines.Set(e, t)
	*p.Timelines.Get(e), *p.bindings.Get(e) = t, binding{} // a zero speed stays
	return p.result(e), nil
}

var errNoClip = errors.New("there are no keys to play; give the timeline a source or a clip")

// bound returns e's timeline, ready to play.
func (p *Plugin) bound(e ecs.Entity) (*Timeline, *binding, error) {
	t := p.Timelines.Get(e)
	if t == nil {
		return nil, nil, fmt.Errorf("%s has no Timeline", p.app.Registry.Describe(e))
	}
	b := p.bindings.Get(e)
	err := p.bind(e, t, b)
	if b.clip == nil {
		err = cmp.Or(err, errNoClip)
	}
	return t, b, err
}

// Play lets e's timeline go on at its speed, or starts it again if it is at the
// end that it plays towards. The result is true once it has played to its end in
// the mode [Once], and false if it is stopped or replaced, or loses its entity.
func (p *Plugin) Play(e ecs.Entity) (*registry.Future[bool], error) {
	t, b, err := p.bound(e)
	if err != nil {
		return nil, err
	}
	if b.clip.isOver(t) {
		if t.Time, t.State.Moved = 0, false; t.Speed < 0 {
			t.Time = b.clip.duration
		}
	}
	t.Paused, t.State.Finished = false, false
	return p.result(e), nil
}

// Stop takes e's timeline back to its start and holds it there, and gives false to
// those who wait for it. To hold it where it is, set Paused.
func (p *Plugin) Stop(e ecs.Entity) {
	if t := p.Timelines.Get(e); t != nil {
		t.Time, t.Paused, t.State.Returning, t.State.Finished = 0, true, false, false
		p.release(e, false)
		if err := p.Seek(e, 0); err != nil && !errors.Is(err, errNoClip) {
			p.fail(e, err)
		}
	}
}

// Seek goes to a time, and sets the members to their values there at once. It
// passes over the events on the way.
func (p *Plugin) Seek(e ecs.Entity, seconds float64) error {
	if !(seconds >= 0) || math.IsInf(seconds, 0) {
		return fmt.Errorf("the time must be zero or more seconds, not %v", seconds)
	}
	t, b, err := p.bound(e)
	if err == nil {
		t.Time, t.State.Written, t.State.Moved = b.clip.fit(seconds, t.Mode), false, false
		p.show(e, t, b, false)
	}
	return err
}

// Duration returns the seconds of e's clip, or 0 if it has none.
func (p *Plugin) Duration(e ecs.Entity) float64 {
	if t := p.Timelines.Read(e); t != nil {
		if c, _ := p.load(t); c != nil {
			return c.duration
		}
	}
	return 0
}

// Finished reports whether e's timeline has played to its end in the mode [Once].
func (p *Plugin) Finished(e ecs.Entity) bool {
	t := p.Timelines.Read(e)
	return t != nil && t.State.Finished
}

func (p *Plugin) result(e ecs.Entity) *registry.Future[bool] {
	if p.waiting[e] == nil {
		p.started++
		p.waiting[e] = &outcome{number: p.started}
	}
	return &p.waiting[e].Future
}

// release leaves e's result for the end of the next advance, so that two loops
// that await one object cannot answer each other for ever.
func (p *Plugin) release(e ecs.Entity, arrived bool) {
	if o := p.waiting[e]; o != nil {
		o.arrived, p.due = arrived, append(p.due, o)
		delete(p.waiting, e)
	}
}

func (p *Plugin) settle() {
	due := p.due
	p.due = nil
	slices.SortFunc(due, func(a, b *outcome) int { return cmp.Compare(a.number, b.number) })
	for _, o := range due {
		o.Settle(o.arrived, nil)
	}
}
