package network

import (
	"fmt"
	"reflect"
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/internal/inside/snapshotx"
	"github.com/carina-engine/carina/registry"
)

func (p *Plugin) registerPrediction() {
	registry.Component[Predicted](p.app.Registry).Doc("Has its object moved by the inputs of the player who owns it; see network.predict.")
	p.service.
		Method("predict(fields, read, step)", "Has players steer their Predicted objects. fields declares an input, as for a message; read() returns this tick's, and step(object, input, dt) applies one.",
			p.predictForScript).
		Method("rollback(component)", "Makes a component part of the state of predicted objects, so that step may read and write it.",
			func(_ ecs.Entity, component string) error {
				t, err := p.app.Registry.Type(component)
				if err != nil {
					return err
				}
				return p.rollBackForScript(t.ID)
			}).
		Property("replaying", "Whether the running step is repeated after a correction, and so should have no effects.", func(ecs.Entity) bool { return p.Replaying() }, nil).
		Property("corrections", "How often the server's state of this client's objects was not the predicted one.", func(ecs.Entity) int { return p.Corrections() }, nil)
}

// predictForScript may be called again, as it is when a script has been edited.
func (p *Plugin) predictForScript(_ ecs.Entity, fields any, read, step registry.Callable) error {
	old := p.prediction.rules
	if old != nil && !old.scripted {
		return errPredicting
	}
	typ, err := structOf(fields)
	if err != nil {
		return fmt.Errorf("the input: %w", err)
	}
	input := reflect.New(typ).Elem()
	r := &rules{
		scripted: true, input: input, blank: input.SetZero,
		read: func() {
			value, err := read.Call()
			if input.SetZero(); err == nil && value != nil {
				if err = registryx.ConvertInto(input.Addr().Interface(), value); err != nil {
					err = fmt.Errorf("cannot send the input: %w", err)
					input.SetZero()
				}
			}
			p.app.Fail(err)
		},
		step: func(e ecs.Entity, dt float32) {
			p.app.Fail(registry.Notify(step, e, registry.Export(input.Interface()), float64(dt)))
		},
	}
	return p.declare(inputTerm, func() error { return p.setRules(r) }, func() {
		if p.prediction.rules = old; old == nil {
			for _, e := range slices.Collect(p.prediction.marked.Entities()) {
				p.prediction.freeCharacter(e)
			}
		}
	})
}

func (p *Plugin) rollBackForScript(id ecs.ID) error {
	pr := &p.prediction
	var old *rolledBack
	if i := slices.IndexFunc(pr.rolledBack, func(c *rolledBack) bool { return c.id == id }); i >= 0 {
		old = pr.rolledBack[i]
	}
	return p.declare(rollbackTerm+snapshotx.NameOf(p.app.Snapshots, id), func() error { return p.rollBack(id) }, func() { pr.setRolledBack(id, old) })
}
