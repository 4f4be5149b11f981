package anim

import (
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/registry"
)

// wait is someone's interest in a track. It is in no snapshot, and goes on after a
// restore if that has the track.
type wait struct {
	registry.Future[bool]
	entity       ecs.Entity
	layer, clip  string
	serial, laps uint32
	over, whole  bool
}

// UntilFinished waits for what a layer is playing: its one-shot if it has one, and else its
// clip, or the present cycle of a loop. The result is true in the tick in which that
// reaches its end. It is false if something takes its place first, if e is destroyed,
// or if nothing plays. It never comes before the next run of [SignalSystem].
func (p *Plugin) UntilFinished(e ecs.Entity, layer string) (*registry.Future[bool], error) {
	c, i, err := p.layer(e, layer)
	if err != nil {
		return nil, err
	}
	c.open()
	defer c.close()
	l := &c.state.Layers[i]
	t := &l.Main.Now
	if len(l.Shot) > 0 && l.Shot[0].Now.Clip != "" && !l.Shot[0].Now.Done {
		t = &l.Shot[0].Now
	}
	return c.await(l.Name, t), nil
}

func (c *character) await(layer string, t *track) *registry.Future[bool] {
	w := &wait{entity: c.entity, layer: layer, clip: t.Clip, serial: t.Serial, laps: t.Laps, whole: c.finished(t)}
	w.over, t.Done = w.whole || c.motion(t.Clip) == nil, t.Done && w.whole // it may have been turned round
	c.plugin.waits = append(c.plugin.waits, w)
	return &w.Future
}

func (p *Plugin) judgeWaits() {
	for _, w := range p.waits {
		if !w.over {
			t := p.trackOf(w)
			w.whole = t != nil && (t.Done || t.Laps > w.laps)
			w.over = t == nil || w.whole
		}
	}
}

func (p *Plugin) trackOf(w *wait) *track {
	s := p.states.Read(w.entity)
	if s == nil || p.heads.Read(w.entity).Rig == nil {
		return nil
	}
	is := func(t *track) bool { return t.Serial == w.serial && t.Clip == w.clip }
	for i := range s.Layers {
		if l := &s.Layers[i]; l.Name == w.layer && is(&l.Main.Now) {
			return &l.Main.Now
		} else if l.Name == w.layer && len(l.Shot) > 0 && is(&l.Shot[0].Now) {
			return &l.Shot[0].Now
		}
	}
	return nil
}

// settleWaits gives results in the order of the asking. Waits that those add are
// left for the next tick, so that a loop of them cannot run for ever.
func (p *Plugin) settleWaits() {
	for i := range len(p.waits) {
		if w := p.waits[i]; w.over {
			w.Settle(w.whole, nil)
		}
	}
	p.waits = slices.DeleteFunc(p.waits, (*wait).Done)
}
