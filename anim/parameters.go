package anim

import (
	"cmp"
	"slices"

	"github.com/carina-engine/carina/ecs"
)

// SetNumber sets a parameter of e's graph that is a number.
func (p *Plugin) SetNumber(e ecs.Entity, name string, value float32) error {
	return p.setParameter(e, name, numberKind, value)
}

// SetBoolean sets a parameter of e's graph that is a boolean.
func (p *Plugin) SetBoolean(e ecs.Entity, name string, value bool) error {
	return p.setParameter(e, name, booleanKind, numberOf(value))
}

// Trigger sets off a trigger of e's graph. All layers see it in the next run of
// [AdvanceSystem]. It then ends, unless a transition wants it and lacks only its
// exit time.
func (p *Plugin) Trigger(e ecs.Entity, name string) error {
	return p.setParameter(e, name, triggerKind, 1)
}

func (p *Plugin) setParameter(e ecs.Entity, name string, kind parameterKind, value float32) error {
	c, err := p.character(e)
	if err != nil {
		return err
	}
	i, err := c.plan.parameter(name, kind)
	if err = cmp.Or(err, checkFinite("the value", value)); err != nil {
		return err
	}
	c.open()
	defer c.close()
	c.state.Parameters[i].Value = value
	return nil
}

// Parameters returns the values of e's parameters, each a float64 or a bool.
func (p *Plugin) Parameters(e ecs.Entity) map[string]any {
	values := map[string]any{}
	c, err := p.character(e)
	if err != nil || c.Graph == "" {
		return values
	}
	c.look()
	for i, own := range c.state.Parameters {
		if values[own.Name] = float64(own.Value); c.plan.parameters[i].kind != numberKind {
			values[own.Name] = own.Value != 0
		}
	}
	return values
}

// Morphs lists the names of the morph targets of e's model.
func (p *Plugin) Morphs(e ecs.Entity) []string {
	if r, err := p.rigOf(e); err == nil {
		return r.MorphNames()
	}
	return nil
}

// SetMorph brings the weight of the morph targets with a name to a value, over some
// seconds from the last one set or else the file's. Clips no longer move it.
func (p *Plugin) SetMorph(e ecs.Entity, name string, weight, seconds float32) error {
	c, err := p.character(e)
	if err = cmp.Or(err, checkFinite("the weight", weight), checkSeconds("the fade", seconds)); err != nil {
		return err
	}
	target, err := c.morphs.get(name, c.rig.Morph)
	if err != nil {
		return err
	}
	c.open()
	defer c.close()
	s := c.state
	i := slices.IndexFunc(s.Morphs, func(m morph) bool { return m.Name == name })
	if i < 0 {
		i, s.Morphs = len(s.Morphs), append(s.Morphs, morph{name, steady(c.rig.Weights[target[0]])})
	}
	s.Morphs[i].Weight.aim(weight, seconds)
	return nil
}

// ClearMorph gives a morph target back to the clips.
func (p *Plugin) ClearMorph(e ecs.Entity, name string) error {
	c, err := p.character(e)
	if err == nil {
		_, err = c.morphs.get(name, c.rig.Morph)
	}
	if err == nil {
		c.state.Morphs = slices.DeleteFunc(c.state.Morphs, func(m morph) bool { return m.Name == name })
	}
	return err
}
