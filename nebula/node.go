package nebula

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/model"
	"github.com/carina-engine/carina/particles"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
)

// maxSettings keeps a command's cost bounded, since settings are searched one by one.
const maxSettings = 512

// parts are the engine's components that a node can stand for. Those that it
// does not stand for are zero.
type parts struct {
	Transform scene.Transform
	Model     model.Model
	Light     render.Light
	Emitter   particles.Emitter
}

// view says which of the parts a class draws with.
type view uint8

const (
	_ view = iota
	modelView
	lightView
	particleView
	particle2View
)

func (v view) emits() bool { return v == particleView || v == particle2View }

// derive returns the components that settings stand for.
func (c *class) derive(s settings, birth birthplace) (out parts) {
	if c.placed {
		out.Transform = transformOf(s)
	}
	switch {
	case c.view == modelView:
		out.Model = modelOf(s)
	case c.view == lightView:
		out.Light = lightOf(s)
	case c.view.emits():
		out.Emitter = emitterOf(s, c.view, birth)
	}
	return out
}

// partsOf returns e's components, as they would be if nothing hid them.
func (p *Plugin) partsOf(e ecs.Entity, c *class) (out parts) {
	out.Transform = scene.At(0, 0, 0)
	if t := p.transforms.Read(e); t != nil {
		out.Transform = *t
	}
	if !c.placed {
		return parts{}
	}
	shown := p.veil.shown(e)
	switch {
	case c.view == modelView:
		out.Model = *p.veil.models.Read(e)
		out.Model.Hidden, out.Model.Optional = shown.ModelHidden, true
	case c.view == lightView:
		out.Light = *p.veil.lights.Read(e)
		out.Light.Intensity = shown.Intensity
	case c.view.emits():
		out.Emitter = explicitFade(*p.veil.emitters.Read(e))
		out.Emitter.Rate = shown.Rate
		if st := p.states.Read(e); st != nil && out.Emitter.Texture == "" {
			out.Emitter.Texture = st.Missing
		}
	}
	return out
}

// current returns e's state, brought up to date with whatever was done to its
// components directly. An entity that is no Nebula node starts from defaults.
func (p *Plugin) current(e ecs.Entity, c *class) (st state) {
	if stored := p.states.Read(e); stored != nil {
		st = *stored
	}
	actual := p.partsOf(e, c)
	if c.placed {
		st.Settings = followTransform(st.Settings, actual.Transform)
	}
	switch {
	case c.view == modelView:
		st.Settings = followModel(st.Settings, actual.Model)
	case c.view == lightView:
		st.Settings = followLight(st.Settings, actual.Light)
	case c.view.emits():
		st.Settings = followEmitter(st.Settings, c.view, st.Birth, actual.Emitter)
	}
	return st
}

func (p *Plugin) get(e ecs.Entity, f *field, key string) setting {
	s := p.current(e, p.classOf(e)).Settings
	switch {
	case f == euler && s.has(quat, ""):
		s = s.withVector(euler, eulerOf(rotationOf(s)))
	case f == quat && !s.has(quat, ""):
		q := rotationOf(s)
		s = s.withNumbers(quat, "", q.X, q.Y, q.Z, q.W)
	}
	return p.player.overlay(e, f, s.get(f, key))
}

// set carries out a command. Of the components it changes only the fields that
// the command bears on, so that those which Nebula has no word for stay.
func (p *Plugin) set(e ecs.Entity, f *field, v setting) error {
	if err := p.prepare(e); err != nil {
		return err
	}
	c := p.classOf(e)
	st := p.current(e, c)
	before := c.derive(st.Settings, st.Birth)
	if st.Settings = st.Settings.with(f, v); len(st.Settings) > maxSettings {
		return fmt.Errorf("the node has reached the limit of %d parameters and attributes", maxSettings)
	}
	if c.view.emits() && (f == mesh || f == groupIndex) {
		st.Birth = p.birthplaceOf(e, st.Settings, f == mesh)
	}
	after := c.derive(st.Settings, st.Birth)
	if !after.Transform.Position.IsFinite() {
		return errors.New("with the pivots, the position would be infinite")
	}
	p.states.Set(e, st)
	p.store(e, c, before, after)
	if f == active {
		p.veil.setActive(e, v.flag())
	} else if (f == uvPos || f == uvScale) && v.Key == firstLayer {
		p.player.setMapping(e, f, v.Numbers)
	}
	return nil
}

func (p *Plugin) store(e ecs.Entity, c *class, before, after parts) {
	if reflect.DeepEqual(before, after) {
		return
	}
	if p.veil.lift(e) {
		defer p.veil.cover(e)
	}
	if before.Transform != after.Transform {
		copyChanges(p.transforms.Get(e), before.Transform, after.Transform)
	}
	switch {
	case c.view == modelView:
		copyChanges(p.veil.models.Get(e), before.Model, after.Model)
	case c.view == lightView:
		copyChanges(p.veil.lights.Get(e), before.Light, after.Light)
	case c.view.emits():
		emitter := p.veil.emitters.Get(e)
		*emitter = explicitFade(*emitter) // or a new first colour would change the last too
		copyChanges(emitter, before.Emitter, after.Emitter)
		if before.Emitter.Texture != after.Emitter.Texture {
			p.checkTexture(e, emitter)
		}
	}
}

func copyChanges[T any](dst *T, before, after T) {
	d, b, a := reflect.ValueOf(dst).Elem(), reflect.ValueOf(before), reflect.ValueOf(after)
	for i := range d.NumField() {
		if !reflect.DeepEqual(b.Field(i).Interface(), a.Field(i).Interface()) {
			d.Field(i).Set(a.Field(i))
		}
	}
}

// prepare gives a new node Nebula's defaults where ours differ. The members
// given at its creation are set before its class's Init, so either may be first.
func (p *Plugin) prepare(e ecs.Entity) error {
	if p.states.Read(e).Ready {
		return nil
	}
	p.states.Get(e).Ready = true
	switch p.classOf(e).view {
	case modelView:
		m := p.veil.models.Get(e)
		if m.Optional = true; m.Source == "" {
			m.Part = max(m.Part, 1)
		}
	case lightView:
		if *p.veil.lights.Read(e) == lightOf(nil) {
			return p.set(e, lightType, setting{Text: "Point"})
		}
	}
	return nil
}
