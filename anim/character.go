package anim

import (
	"math"
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/rig"
)

// cache is the derived part of an animator.
type cache struct {
	binding *binding
	edition uint64 // of the library that gave it
	clip    string // the Animator's, which is looked up, and can fail, once
	motion  *motion

	conformed *plan  // that the state is known to be in step with
	preview   *state // what readers see of a state that is not

	// A tick moved a plain loop by step, to time. Frames show a part of that step,
	// unless the clock has been set since.
	time, step float64
}

// forget lets go of a model that the entity no longer has.
func (k *cache) forget() {
	if k.binding != nil {
		*k = cache{}
	}
}

// character is one entity's animator while it is worked on.
type character struct {
	*Animator
	*binding
	state  *state
	cache  *cache
	plugin *Plugin
	entity ecs.Entity
	cmd    *ecs.Commands // in a tick
}

// plain reports whether an animator only loops a clip, and needs no state.
func plain(a *Animator, s *state) bool {
	return len(s.Layers) == 0 && a.Graph == "" && a.Mode == Loop && a.RootMotion == RootInPose
}

// motion is quick for the clip that most characters play.
func (c *character) motion(clip string) *motion {
	if c.cache.binding == c.binding && clip == c.cache.clip {
		return c.cache.motion
	}
	return c.binding.motion(clip)
}

// open brings the state up to date with the Animator and the graph, for a change
// that close then ends.
func (c *character) open() {
	c.pull()
	if c.cache.conformed != c.plan || c.state.Graph != c.source {
		c.conform()
		c.cache.conformed, c.cache.preview = c.plan, nil
	}
}

func (c *character) close() {
	now := &c.state.Layers[0].Main.Now
	c.Clip, c.Time, c.Mode = now.Clip, now.Time, now.Mode
}

// look is open for a reader, which must leave the simulation as it is. If that is
// not up to date, c gets a copy of the state.
func (c *character) look() {
	if s := c.state; c.cache.conformed == c.plan && s.Graph == c.source && len(s.Layers) > 0 {
		if now := &s.Layers[0].Main.Now; now.Clip == c.Clip && now.Time == c.Time && now.Mode == c.Mode {
			return
		}
	}
	if c.cache.preview == nil {
		c.cache.preview = &state{}
	}
	c.cache.preview.set(c.state)
	c.state = c.cache.preview
	c.pull()
	c.conform()
}

// pull takes in what the game has written to the Animator.
func (c *character) pull() {
	s := c.state
	fresh := len(s.Layers) == 0
	if fresh {
		s.Layers = append(s.Layers, layer{Name: BaseLayer, Weight: steady(1)})
	}
	l := &s.Layers[0]
	now := &l.Main.Now
	cut := fresh || now.Clip != c.Clip
	if cut {
		s.Starts++
		l.Main.start(track{Clip: c.Clip, Speed: 1, Serial: s.Starts}, 0, false)
		l.endShot(0)
		l.leave()
	}
	if now.Mode = c.Mode; cut || now.Time != c.Time {
		now.seek(c.Time, c.motion(c.Clip))
	}
}

func (c *character) send(signal, name, layer string) {
	c.plugin.outbox.SendLater(c.cmd, notice{c.entity, signal, name, layer})
}

// tick advances all of an open character.
func (c *character) tick(dt float32) {
	s := c.state
	var triggers triggerUse
	seconds := float64(float64(dt) * float64(c.Speed))
	if !finite(seconds) {
		seconds = 0
	}
	s.Travel = Travel{}
	for i := range s.Layers {
		l := &s.Layers[i]
		if l.State != "" {
			c.decide(l, &c.plan.layers[i], &triggers)
		}
		l.Weight.step(dt)
		c.tickLayer(l, seconds, i == 0 && c.pinned())
	}
	c.spendTriggers(triggers)
	c.settleTravel()
	for i := range s.Morphs {
		s.Morphs[i].Weight.step(dt)
	}
	if len(s.Goals) > 0 {
		s.Goals = slices.DeleteFunc(s.Goals, func(g goal) bool { return g.Released && g.Weight.Value == 0 })
		for i := range s.Goals {
			s.Goals[i].Weight.step(dt)
			s.Goals[i].Glide.step(dt)
		}
		c.plugin.hasGoals.Store(true)
	}
}

func (c *character) tickLayer(l *layer, seconds float64, travels bool) {
	var cover float32
	whole := l.Weight.Value
	if len(l.Shot) > 0 {
		shot := &l.Shot[0]
		if shot.Now.Done {
			shot.Now = track{Share: shot.Now.Share}
		}
		cover = c.tickFade(shot, l.Name, seconds, whole*numberOf(travels), whole > 0)
	}
	c.tickFade(&l.Main, l.Name, seconds, (1-cover)*whole*numberOf(travels), whole > 0 && cover <= 0.5)
}

// tickFade returns the weight that the tracks have together. Each travels by its
// weight in the middle of the tick, which is its mean.
func (c *character) tickFade(x *crossfade, layer string, seconds float64, travel float32, heard bool) (sum float32) {
	x.step(math.Abs(seconds))
	progress := x.progress(0.5)
	for i := range len(x.Fading) + 1 {
		t, weight := x.track(i, progress)
		if t.Clip == "" && t.Serial == 0 {
			continue
		}
		m := c.motion(t.Clip)
		weight *= t.presence(0, m, c.Speed)
		sum += weight
		c.advance(&stride{track: t, motion: m, layer: layer, heard: heard && i == 0, leads: i == 0, weight: weight * travel}, seconds)
	}
	return sum
}

// mix describes the pose of a part of a tick ago, all but its goals.
func (c *character) mix(into *rig.Mix, back float64) {
	if c.pinned() {
		into.Pin(c.pin)
	}
	for i := range c.state.Layers {
		l := &c.state.Layers[i]
		into.Layer(l.Weight.at(float32(back)), c.masks[i], c.plan.layers[i].additive)
		var cover float32
		if len(l.Shot) > 0 {
			cover = c.mixFade(into, &l.Shot[0], back, 1)
		}
		c.mixFade(into, &l.Main, back, 1-cover)
	}
	for i := range c.state.Morphs {
		own := &c.state.Morphs[i]
		if target, err := c.morphs.get(own.Name, c.rig.Morph); err == nil {
			into.Morph(target, own.Weight.at(float32(back)))
		}
	}
}

func (c *character) mixFade(into *rig.Mix, x *crossfade, back float64, scale float32) (sum float32) {
	progress := x.progress(back)
	for i := range len(x.Fading) + 1 {
		t, weight := x.track(i, progress)
		m := c.motion(t.Clip)
		if weight *= t.presence(back, m, c.Speed); !(weight > 0) {
			continue
		}
		sum += weight
		time := t.shown(back, m)
		if m.blend == nil {
			into.Sample(m.clips[0], float32(time), weight*scale)
			continue
		}
		at := t.At.Add(t.WasAt.Sub(t.At).Mul(float32(back)))
		if !t.Begun {
			at = c.placeIn(m.blend)
		}
		var shares shares
		m.share(at, &shares)
		for j, clip := range m.clips {
			into.Sample(clip, m.timeOf(j, time), weight*scale*shares[j])
		}
	}
	return sum
}
