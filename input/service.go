package input

import (
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/snapshot"
)

const servicePath, stateClass = "/sys/servers/input", "InputState"

type (
	service     struct{} // the component of /sys/servers/input
	stateObject struct{} // shows the action that has its object's name
)

func (p *Plugin) registerService(r *registry.Registry) {
	registry.ServiceAs(r, "input", "InputServer", service{}).
		Doc("Input maps. Destroying it releases every key and ignores the devices, until it is created again.").
		Signal("plugged(device, name)", `A gamepad or joystick, such as "pad0", was plugged in, or was there at the start.`).
		Signal("unplugged(device)", "A gamepad or joystick is gone.").
		Signal("joined(player, device)", "A device was given to a player by a control of input.joinWith.").
		Method("beginMap()", "Starts a new input map.", func(ecs.Entity) { p.beginMap() }).
		Method("map(control, action)",
			`Adds a control, such as "keyb0:space.down", to an action, or to "script:" and console code. A bad one gives false and a warning.`,
			func(_ ecs.Entity, control, action string) bool {
				err := p.mapControl(control, action)
				if err != nil {
					p.app.Log.Warn(err.Error())
				}
				return err == nil
			}).
		Method("endMap()", "Drops the mappings that were not repeated since beginMap.", func(ecs.Entity) error { return p.endMap() }).
		Method("getButton(action)", "Whether the action is active. An unknown one gives false and a warning.",
			func(_ ecs.Entity, action string) bool { return p.button(action) }).
		Method("getSlider(action)", "The action's travel, plus 1 for each mapping that holds it. An unknown one gives 0 and a warning.",
			func(_ ecs.Entity, action string) float32 { return p.slider(action) })
	r.AliasClass("InputServer", "nInputServer", "nDI8Server")
	registryx.SetRestart(r, "input", func() error { return p.setClosed(false) }, func() error { return p.setClosed(true) })

	const doc = "Shows the input action that has this object's name."
	snapshot.Local[stateObject](p.app.Snapshots)
	registry.ComponentAs[stateObject](r, stateClass).Doc(doc).
		Property("button", "Whether the action is active.", func(e ecs.Entity) bool { return p.button(r.Name(e)) }, nil).
		Property("slider", "The action's travel, plus 1 for each mapping that holds it.", func(e ecs.Entity) float32 { return p.slider(r.Name(e)) }, nil)
	r.AddClass(registry.Class{Name: stateClass, Doc: doc, Components: []string{stateClass}, Local: true})
	r.AliasClass(stateClass, "nInputState")
}

func (p *Plugin) setClosed(closed bool) error {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.closed = closed; closed {
		p.waiting = append(slices.DeleteFunc(p.waiting, func(e Event) bool { return !e.isPlug() }), Event{kind: eventClosed})
	}
	return nil
}

func (p *Plugin) button(action string) bool { return p.leniently(action).held(0, action) }

func (p *Plugin) slider(action string) float32 {
	s := p.leniently(action).state(0, action)
	return s.Level + float32(s.Extra) + s.Travel
}

// leniently is about for Nebula's commands, to which an unknown action is idle.
func (p *Plugin) leniently(action string) *actions {
	if !p.known(action) && !p.warned[action] {
		p.warned[action] = true
		p.app.Log.Warn("input: " + p.check(action).Error())
	}
	return p.current
}
