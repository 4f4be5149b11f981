package anim

import (
	"fmt"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/rig"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
	"github.com/carina-engine/carina/systems"
)

// The plugin's systems, for ordering others against.
const (
	// AdvanceSystem moves the clocks on, in the TickAnimation stage.
	AdvanceSystem = "anim.advance"
	// InterpolateSystem picks the times that a frame shows, in the
	// FrameInterpolate stage.
	InterpolateSystem = "anim.interpolate"
)

// Plugin runs the animators. It needs the scene plugin.
type Plugin struct {
	// Animators reaches any entity's Animator.
	Animators ecs.Map[Animator]

	app      *app.App
	heads    ecs.Map[rig.Playhead]
	finder   *rig.Finder[ecs.Entity]
	reported map[missingClip]bool
}

// missingClip is reported once, however large the crowd that asks for it.
type missingClip struct {
	rig  *rig.Rig
	name string
}

// Open implements [app.Plugin].
func (p *Plugin) Open(a *app.App) error {
	if _, err := app.Find[*scene.Plugin](a); err != nil {
		return fmt.Errorf("anim: %w", err)
	}
	w := a.World
	snapshot.Derived[rig.Playhead](a.Snapshots)
	snapshot.Local[rig.Finder[ecs.Entity]](a.Snapshots)
	w.Require(ecs.IDOf[Animator](w), ecs.IDOf[rig.Playhead](w))
	*p = Plugin{
		Animators: ecs.NewMap[Animator](w), app: a, heads: ecs.NewMap[rig.Playhead](w),
		finder: ecs.Resource[rig.Finder[ecs.Entity]](w), reported: map[missingClip]bool{},
	}
	ecs.OnAdd(w, func(e ecs.Entity, animator *Animator, _ *ecs.Commands) {
		if animator.Speed == 0 {
			animator.Speed = 1
		}
		*p.heads.Get(e) = rig.Playhead{} // a clone brings its original's
	})
	p.finder.Now = p.now
	p.register(a.Registry)
	p.registerService(a.Registry)

	all := ecs.NewQuery(w, ecs.With[Animator](), ecs.IncludeLocal())
	a.Systems.Add(systems.TickAnimation, AdvanceSystem, systems.Spread(all, p.advance))
	a.Systems.Add(systems.FrameInterpolate, InterpolateSystem, systems.Spread(all, p.interpolate), systems.Before(scene.InterpolateSystem))
	return nil
}

func (p *Plugin) advance(t systems.Tick, c ecs.Chunk) {
	animators, heads := p.Animators.Column(c), p.heads.Column(c)
	for i := range animators {
		a, h := &animators[i], &heads[i]
		if h.FoundIn != h.Rig || h.Key != a.Clip {
			p.bind(t.Commands, c.Entities()[i], a, h)
		}
		if h.Clip == nil {
			continue
		}
		from, step := h.Clip.Fit(a.Time, a.Mode == Once), float64(float64(a.Speed)*float64(t.Dt))
		if a.Time = h.Clip.Fit(from+step, a.Mode == Once); a.Mode == Once {
			step = a.Time - from
		}
		h.Time, h.Step = a.Time, step
	}
}

func (p *Plugin) interpolate(t systems.Tick, c ecs.Chunk) {
	animators, heads, back := p.Animators.ReadColumn(c), p.heads.Column(c), float64(1-t.Alpha)
	for i := range animators {
		a, h := &animators[i], &heads[i]
		if h.FoundIn != h.Rig || h.Key != a.Clip {
			p.bind(t.Commands, c.Entities()[i], a, h)
		}
		if h.Frame.Reset(); h.Clip == nil {
			continue
		}
		time := a.Time
		if time == h.Time {
			time -= back * h.Step
		}
		h.Frame.Sample(h.Clip, float32(h.Clip.Fit(time, a.Mode == Once)), 1)
	}
}

// bind looks a's clip up in the entity's rig.
func (p *Plugin) bind(cmd *ecs.Commands, e ecs.Entity, a *Animator, h *rig.Playhead) {
	r, name := h.Rig, a.Clip
	// A clip that was playing is no mistake if the model has changed under it.
	carried := h.Key == name && h.FoundIn != nil
	*h = rig.Playhead{Rig: r, FoundIn: r, Key: name}
	if r == nil {
		return
	}
	if name != "" {
		clip, err := r.Find(name)
		if h.Clip = clip; err != nil && !carried {
			cmd.Run(func() { p.report(e, missingClip{r, name}, err) })
		}
	}
}

// now is [rig.Finder.Now].
func (p *Plugin) now(e ecs.Entity, r *rig.Rig) *rig.Mix {
	a := p.Animators.Read(e)
	if a == nil || a.Clip == "" {
		return nil
	}
	clip, err := r.Find(a.Clip)
	if err != nil {
		return nil
	}
	m := &p.heads.Get(e).Tick
	m.Reset()
	m.Sample(clip, float32(clip.Fit(a.Time, a.Mode == Once)), 1)
	return m
}

func (p *Plugin) report(e ecs.Entity, clip missingClip, err error) {
	if !p.reported[clip] {
		p.reported[clip] = true
		p.app.Fail(fmt.Errorf("%s: %w", p.app.Registry.Describe(e), err))
	}
}
