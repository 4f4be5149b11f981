package anim

import (
	"cmp"
	"errors"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/registry"
)

// Option changes how a clip starts. It is a [Mode], [Fade], [Speed], [OnLayer] or [Start].
type Option interface{ option() }

type (
	// Fade is the seconds that a cross-fade takes.
	Fade float32
	// Speed is how fast one clip plays. The Animator's multiplies it.
	Speed float32
	// OnLayer names the layer, in place of the base.
	OnLayer string
	// Start says from where a clip plays.
	Start uint8
)

// The places to start from.
const (
	Resume  Start = iota // where it is, if it is playing or fading out, and else its beginning
	Restart              // its beginning
	Sync                 // the phase of the clip that it replaces
)

// Names returns the names by which scripts know the places.
func (Start) Names() []string { return []string{"resume", "restart", "sync"} }

func (Mode) option()    {}
func (Fade) option()    {}
func (Speed) option()   {}
func (OnLayer) option() {}
func (Start) option()   {}

// oneShotFade is the seconds of a one-shot's fades, unless it is given others.
const oneShotFade = 0.1

// request returns e's character with the layer that some options name, and the rest of them.
func (p *Plugin) request(e ecs.Entity, fade float32, options []Option) (c character, layer int, how start, err error) {
	how = start{speed: 1, fade: fade}
	var name string
	for _, o := range options {
		switch o := o.(type) {
		case Mode:
			how.mode = o
		case Fade:
			how.fade = float32(o)
		case Speed:
			how.speed = float32(o)
		case OnLayer:
			name = string(o)
		case Start:
			how.restart, how.sync = o == Restart, o == Sync
		}
	}
	c, layer, err = p.layer(e, name)
	return c, layer, how, cmp.Or(err, checkMode(how.mode), checkSeconds("the fade", how.fade), checkFinite("the speed", how.speed))
}

func (p *Plugin) layer(e ecs.Entity, name string) (c character, layer int, err error) {
	if c, err = p.character(e); err == nil && name != "" {
		layer, err = c.plan.layerNames.find(name)
	}
	return c, layer, err
}

// Play starts a clip or a blend space, by default at once and looping. One that is
// playing already goes on, so a game may call Play in every tick, and one that has
// played [Once] holds its last pose unless there is a [Restart]. Any other clip also
// ends the layer's one-shot, over the same fade.
//
// On a layer with a state machine, the name of a state enters it, with its own mode
// and speed. Any other name holds the machine up until a state is played.
func (p *Plugin) Play(e ecs.Entity, clip string, options ...Option) error {
	c, i, how, err := p.request(e, 0, options)
	if err != nil {
		return err
	}
	machine := &c.plan.layers[i]
	state, isState := machine.stateNames.index[clip]
	if !isState {
		if _, err := c.find(clip); err != nil {
			return machine.orStates(err)
		}
	}
	if plain(c.Animator, c.state) && (how == start{speed: 1} || how == start{speed: 1, fade: how.fade} && clip == c.Clip) {
		if c.Clip != clip {
			c.Clip, c.Time = clip, 0
		}
		return nil
	}
	c.open()
	defer c.close()
	l := &c.state.Layers[i]
	now := &l.Main.Now
	goesOn := !how.restart && (isState || how.mode == Once || !c.finished(now))
	if isState && l.State != clip || !isState && now.Clip != clip {
		l.endShot(how.fade)
	}
	switch {
	case isState && l.State == clip && goesOn:
	case isState:
		c.enter(l, machine, state, how)
	case now.Clip == clip && goesOn:
		now.Mode, now.Speed = how.mode, how.speed
		l.leave()
	default:
		c.begin(l, clip, how)
		l.leave()
	}
	return nil
}

// endShot fades out the layer's one-shot, if it has one.
func (l *layer) endShot(seconds float32) {
	if len(l.Shot) > 0 && (l.Shot[0].Now.Clip != "" || seconds == 0) {
		l.Shot[0].start(track{Speed: 1}, seconds, false)
	}
}

func (c *character) finished(t *track) bool {
	m := c.motion(t.Clip)
	return t.Mode == Once && m != nil && t.remaining(t.Time, m, c.Speed) <= 0
}

// OneShot plays a clip once over what a layer is playing, which goes on beneath it.
// It fades in and out, over 0.1 s unless there is a [Fade], and takes the place of an
// earlier one-shot. The result is as that of [Plugin.UntilFinished].
func (p *Plugin) OneShot(e ecs.Entity, clip string, options ...Option) (*registry.Future[bool], error) {
	c, i, how, err := p.request(e, oneShotFade, options)
	if err != nil {
		return nil, err
	}
	m, err := c.find(clip)
	if err != nil {
		return nil, err
	} else if how.speed == 0 {
		return nil, errors.New("a one-shot with a speed of 0 would never end")
	}
	c.open()
	defer c.close()
	l := &c.state.Layers[i]
	if len(l.Shot) == 0 {
		l.Shot = []crossfade{{}}
	}
	how.mode = Once
	t, speed := c.newTrack(clip, how), max(how.speed, -how.speed)
	t.FadeOut = min(how.fade*speed, float32(m.length/2))
	l.Shot[0].start(t, t.FadeOut/speed, false)
	return c.await(l.Name, &t), nil
}

// Stop ends all that a layer plays, by default the base layer and at once, and holds
// up its state machine. What is beneath shows: for the base, the rest pose. To hold
// a pose, set Speed to 0.
func (p *Plugin) Stop(e ecs.Entity, options ...Option) error {
	if a := p.Animators.Get(e); a != nil && len(options) == 0 && len(p.states.Read(e).Layers) == 0 && a.Graph == "" {
		a.Clip, a.Time = "", 0
		return nil
	}
	c, i, how, err := p.request(e, 0, options)
	if err != nil {
		return err
	}
	c.open()
	defer c.close()
	l := &c.state.Layers[i]
	if l.Main.Now.Clip != "" || how.fade == 0 {
		l.Main.start(track{Speed: 1}, how.fade, false)
	}
	l.endShot(how.fade)
	l.leave()
	return nil
}

// Finished reports whether e's base layer has played a clip to its end in the mode [Once].
func (p *Plugin) Finished(e ecs.Entity) bool {
	c, err := p.character(e)
	if err != nil || plain(c.Animator, c.state) {
		return false
	}
	c.look()
	return c.finished(&c.state.Layers[0].Main.Now)
}

// Clips lists the clips of e's model in the order of its file, and then those of
// its graph's libraries. It is empty if e has no model.
func (p *Plugin) Clips(e ecs.Entity) ([]Clip, error) {
	r, err := p.rigOf(e)
	if errors.Is(err, errNoModel) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	b, clips := p.characterWith(e, r).binding, []Clip{}
	for i, m := range b.motions {
		if m.blend == nil {
			clips = append(clips, Clip{b.names.list[i], m.clips[0].Duration})
		}
	}
	return clips, nil
}

// SetGraph sets e's [Animator.Graph], if that fits its model. Layers, states and
// parameters whose names the new graph has too go on as they are.
func (p *Plugin) SetGraph(e ecs.Entity, graph asset.ID) error {
	p.library.refresh()
	r, err := p.rigOf(e)
	if err == nil {
		err = p.library.bind(r, graph).err
	} else if errors.Is(err, errNoModel) && p.Animators.Has(e) {
		_, err = p.library.plan(graph)
	}
	if err == nil {
		p.Animators.Get(e).Graph = graph
	}
	return err
}

// State returns the state that a layer's machine is in, or "" if it has none or is
// held up.
func (p *Plugin) State(e ecs.Entity, layer string) (string, error) {
	c, i, err := p.layer(e, layer)
	if err != nil || c.Graph == "" {
		return "", err
	}
	c.look()
	return c.state.Layers[i].State, nil
}

// SetLayerWeight brings a layer's weight to a value from 0 to 1, over some seconds.
func (p *Plugin) SetLayerWeight(e ecs.Entity, layer string, weight, seconds float32) error {
	c, i, err := p.layer(e, layer)
	if err = cmp.Or(err, checkWeight(weight), checkSeconds("the fade", seconds)); err != nil {
		return err
	}
	c.open()
	defer c.close()
	c.state.Layers[i].Weight.aim(weight, seconds)
	return nil
}

// LayerStatus describes what a layer is doing.
type LayerStatus struct {
	Name    string
	State   string  `doc:"That of its state machine, or \"\"."`
	Clip    string  `doc:"The clip or blend space that it plays or fades to, or \"\"."`
	Time    float64 `doc:"The clip's clock."`
	OneShot string  `doc:"The clip of its one-shot, or \"\"."`
	Weight  float32
}

// LayerStatus describes e's layers, from the base up. It is empty if e has no model.
func (p *Plugin) LayerStatus(e ecs.Entity) (all []LayerStatus) {
	c, err := p.character(e)
	if err != nil {
		return nil
	}
	c.look()
	for _, l := range c.state.Layers {
		status := LayerStatus{Name: l.Name, State: l.State, Clip: l.Main.Now.Clip, Time: l.Main.Now.Time, Weight: l.Weight.at(0)}
		if len(l.Shot) > 0 && !l.Shot[0].Now.Done {
			status.OneShot = l.Shot[0].Now.Clip
		}
		all = append(all, status)
	}
	return all
}
