package anim

import (
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/rig"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
	"github.com/carina-engine/carina/systems"
)

// The plugin's systems, for ordering others against.
const (
	// AdvanceSystem runs the state machines and the clocks, and applies root
	// motion, in the TickAnimation stage.
	AdvanceSystem = "anim.advance"
	// SignalSystem follows it. It sends the signals and events, and ends waits.
	SignalSystem = "anim.signal"
	// InterpolateSystem picks the times and weights that a frame shows, in the
	// FrameInterpolate stage.
	InterpolateSystem = "anim.interpolate"
)

// Plugin runs the animators. It needs the scene plugin. Call its methods between
// ticks, or from a system that runs alone, also within a query's loop. One that
// returns an error has changed nothing.
type Plugin struct {
	// Animators reaches any entity's Animator.
	Animators ecs.Map[Animator]
	// Events has the signals of all simulated animators, in the order of their rows.
	Events *ecs.Events[Event]

	app     *app.App
	scene   *scene.Plugin
	library *library
	finder  *rig.Finder[ecs.Entity]
	states  ecs.Map[state]
	caches  ecs.Map[cache]
	heads   ecs.Map[rig.Playhead]

	outbox   *ecs.Events[notice]
	waits    []*wait
	reported map[string]bool // each mistake once, however large the crowd that makes it
	hasGoals atomic.Bool
	posed    rig.Mix
	edition  uint64 // of the library, when posed was last cleared
}

// notice is an Event on its way from a worker.
type notice Event

// Open implements [app.Plugin].
func (p *Plugin) Open(a *app.App) error {
	scenes, err := app.Find[*scene.Plugin](a)
	if err != nil {
		return fmt.Errorf("anim: %w", err)
	}
	w := a.World
	snapshot.Name[state](a.Snapshots, "AnimatorState")
	snapshot.Derived[cache](a.Snapshots)
	snapshot.Derived[rig.Playhead](a.Snapshots)
	snapshot.Local[rig.Finder[ecs.Entity]](a.Snapshots)
	w.Require(ecs.IDOf[Animator](w), ecs.IDOf[state](w), ecs.IDOf[cache](w), ecs.IDOf[rig.Playhead](w))
	*p = Plugin{
		Animators: ecs.NewMap[Animator](w), Events: ecs.NewEvents[Event](w), app: a, scene: scenes,
		finder: ecs.Resource[rig.Finder[ecs.Entity]](w), states: ecs.NewMap[state](w), caches: ecs.NewMap[cache](w),
		heads: ecs.NewMap[rig.Playhead](w), outbox: ecs.NewEvents[notice](w), reported: map[string]bool{},
	}
	p.library, p.finder.Now = newLibrary(a, p.finder), p.now
	ecs.OnAdd(w, p.added)
	ecs.OnRemove(w, func(e ecs.Entity, _ *Animator, _ *ecs.Commands) { *p.states.Get(e) = state{} })
	each := ecs.NewQuery1[Animator](w, ecs.ReadOnly[Animator](), ecs.IncludeLocal())
	a.Assets.AddHolder(func(keep func(asset.ID)) { p.holdLibraries(each, keep) })
	p.register(a.Registry)
	p.registerService(a.Registry)

	all := ecs.NewQuery(w, ecs.With[Animator](), ecs.IncludeLocal())
	fresh := func(system func(systems.Tick)) func(systems.Tick) {
		return func(t systems.Tick) {
			if p.library.refresh(); p.edition != p.library.edition {
				p.edition, p.posed = p.library.edition, rig.Mix{} // which may hold clips that are gone
			}
			system(t)
		}
	}
	inbox, locate := p.outbox.LocalReader(SignalSystem), systems.Spread(all, p.locateGoals)
	a.Systems.Add(systems.TickAnimation, AdvanceSystem, fresh(systems.Spread(all, p.advance)))
	a.Systems.Add(systems.TickAnimation, SignalSystem, func(systems.Tick) { p.signal(inbox.Read()) }, systems.After(AdvanceSystem))
	a.Systems.Add(systems.TickTransforms, "anim.goals", func(t systems.Tick) {
		if p.hasGoals.Swap(false) {
			locate(t)
		}
	})
	a.Systems.Add(systems.FrameInterpolate, InterpolateSystem, fresh(systems.Spread(all, p.interpolate)), systems.Before(scene.InterpolateSystem))
	return nil
}

// added also parts a clone from the memory of its original.
func (p *Plugin) added(e ecs.Entity, a *Animator, _ *ecs.Commands) {
	if a.Speed == 0 {
		a.Speed = 1
	}
	var own state
	own.set(p.states.Read(e))
	*p.states.Get(e), *p.caches.Get(e), *p.heads.Get(e) = own, cache{}, rig.Playhead{}
}

// holdLibraries keeps an unload from taking the files that graphs in use name.
func (p *Plugin) holdLibraries(animators *ecs.Query1[Animator], keep func(asset.ID)) {
	var last asset.ID
	for _, a := range animators.Each() {
		if a.Graph == last {
			continue
		}
		last = a.Graph
		if made, err := p.library.plan(last); err == nil {
			for _, id := range made.libraries {
				keep(id)
			}
		}
	}
}

func (p *Plugin) advance(t systems.Tick, rows ecs.Chunk) {
	animators, states, caches, heads := p.Animators.Column(rows), p.states.Column(rows), p.caches.Column(rows), p.heads.ReadColumn(rows)
	for i, e := range rows.Entities() {
		a, k, r := &animators[i], &caches[i], heads[i].Rig
		if r == nil {
			k.forget()
			continue
		} else if p.stale(a, k, r) {
			p.bind(t.Commands, e, a, k, r)
		}
		if !plain(a, &states[i]) {
			c := character{a, k.binding, &states[i], k, p, e, t.Commands}
			c.open()
			c.tick(t.Dt)
			c.close()
			if a.Clip != k.clip {
				k.clip, k.motion = a.Clip, k.binding.motion(a.Clip)
			}
		} else if k.motion != nil {
			clip := k.motion.clips[0]
			k.step = float64(a.Speed) * float64(t.Dt)
			a.Time = clip.Fit(clip.Fit(a.Time, false)+k.step, false)
			k.time = a.Time
		}
	}
}

func (p *Plugin) interpolate(t systems.Tick, rows ecs.Chunk) {
	animators, states, caches, heads := p.Animators.ReadColumn(rows), p.states.ReadColumn(rows), p.caches.Column(rows), p.heads.Column(rows)
	back := float64(1 - t.Alpha)
	for i, e := range rows.Entities() {
		a, k, h := &animators[i], &caches[i], &heads[i]
		if h.Frame.Reset(); h.Rig == nil {
			k.forget()
			continue
		} else if p.stale(a, k, h.Rig) {
			p.bind(t.Commands, e, a, k, h.Rig)
		}
		if !plain(a, &states[i]) {
			c := character{a, k.binding, &states[i], k, p, e, nil}
			c.look()
			c.mix(&h.Frame, back)
			c.mixGoals(&h.Frame, float32(back))
		} else if k.motion != nil {
			clip, time := k.motion.clips[0], a.Time
			if time == k.time {
				time -= back * k.step
			}
			h.Frame.Sample(clip, float32(clip.Fit(time, false)), 1)
		}
	}
}

// now is [rig.Finder.Now].
func (p *Plugin) now(e ecs.Entity, r *rig.Rig) *rig.Mix {
	if !p.Animators.Has(e) {
		return nil
	}
	c := p.characterWith(e, r)
	if p.posed.Reset(); !plain(c.Animator, c.state) {
		c.look()
		c.mix(&p.posed, 0)
		c.mixGoalsNow(&p.posed)
	} else if m := c.motion(c.Clip); m != nil {
		p.posed.Sample(m.clips[0], float32(m.clips[0].Fit(c.Time, false)), 1)
	}
	return &p.posed
}

func (p *Plugin) stale(a *Animator, k *cache, r *rig.Rig) bool {
	return k.edition != p.library.edition || k.binding.rig != r || k.binding.source != a.Graph || k.clip != a.Clip
}

// bind looks up what an Animator names, and reports what is missing.
func (p *Plugin) bind(cmd *ecs.Commands, e ecs.Entity, a *Animator, k *cache, r *rig.Rig) {
	// A clip that was playing is no mistake if the model has changed under it.
	carried := k.binding != nil && k.clip == a.Clip
	b := k.binding
	if k.edition != p.library.edition || b.rig != r || b.source != a.Graph {
		b = p.library.bind(r, a.Graph)
	}
	if k.clip != a.Clip {
		k.step = 0
	}
	k.binding, k.edition, k.clip, k.motion = b, p.library.edition, a.Clip, b.motion(a.Clip)
	if b.err != nil {
		p.report(cmd, e, b.err)
	} else if k.motion == nil && a.Clip != "" && !carried {
		_, err := b.find(a.Clip)
		p.report(cmd, e, err)
	}
}

func (p *Plugin) report(cmd *ecs.Commands, e ecs.Entity, err error) {
	cmd.Run(func() {
		if !p.reported[err.Error()] {
			p.reported[err.Error()] = true
			p.app.Fail(fmt.Errorf("%s: %w", p.app.Registry.Describe(e), err))
		}
	})
}

func (p *Plugin) signal(notices []notice) {
	// Waits come first: a listener that plays the next clip has not cut this one short.
	p.judgeWaits()
	for _, n := range notices {
		if !n.Entity.IsLocal() {
			p.Events.Send(Event(n))
		}
		if p.app.Registry.Heard(n.Entity) && p.Animators.Has(n.Entity) {
			p.app.Fail(p.app.Registry.Emit(n.Entity, n.Signal, n.Name))
		}
	}
	p.settleWaits()
}

var errNoModel = errors.New("there is no model to animate; give the object a Model with a source")

func (p *Plugin) rigOf(e ecs.Entity) (*rig.Rig, error) {
	if p.finder.Find == nil || !p.Animators.Has(e) {
		return nil, errNoModel
	}
	r, err := p.finder.Find(e)
	if r == nil && err == nil {
		err = errNoModel
	}
	return r, err
}

// character returns e's, which is yet to be opened or looked at.
func (p *Plugin) character(e ecs.Entity) (character, error) {
	r, err := p.rigOf(e)
	if err != nil {
		return character{}, err
	}
	c := p.characterWith(e, r)
	return c, c.err
}

func (p *Plugin) characterWith(e ecs.Entity, r *rig.Rig) character {
	p.library.refresh()
	a, k := p.Animators.Get(e), p.caches.Get(e)
	b := k.binding
	if k.edition != p.library.edition || b.rig != r || b.source != a.Graph {
		b = p.library.bind(r, a.Graph)
	}
	return character{a, b, p.states.Get(e), k, p, e, nil}
}
