package ai

import (
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/registry"
)

// newsKind has a bit for each thing that happened to an agent in a tick.
type newsKind uint8

const (
	newsReach newsKind = 1 << iota
	newsArrive
	newsGiveUp
)

// reason says why an agent gave up.
type reason uint8

const (
	noReason reason = iota
	reasonUnreachable
	reasonStuck
	reasonGone
	reasonFault
)

func (r reason) String() string { return [...]string{"", "unreachable", "stuck", "gone", "error"}[r] }

// agentNews is what to signal for one agent.
type agentNews struct {
	entity, link ecs.Entity
	kind         newsKind
	detail       int32
}

// awaited is an order whose end a script waits for.
type awaited struct {
	entity  ecs.Entity
	number  uint32
	arrived bool
	result  *registry.Future[bool]
}

func (c *crowd) note(w *walker) {
	if w.news != 0 || !w.link.IsZero() {
		c.news = append(c.news, agentNews{w.entity, w.link, w.news, w.detail})
	}
}

// await returns the result of the order that an agent has now.
func (p *Plugin) await(e ecs.Entity) *registry.Future[bool] {
	result := new(registry.Future[bool])
	p.crowd.waiting = append(p.crowd.waiting, awaited{entity: e, number: p.Agents.Read(e).order.number, result: result})
	return result
}

// announceAgents comes last, since those who hear may change anything.
func (p *Plugin) announceAgents() {
	c := &p.crowd
	waiting := c.waiting[:0]
	for _, w := range c.waiting {
		a := p.Agents.Read(w.entity)
		if current := a != nil && a.order.number == w.number; current && a.order.progress == Underway {
			waiting = append(waiting, w)
		} else {
			w.arrived = current && a.order.progress == Arrived
			c.settling = append(c.settling, w)
		}
	}
	clear(c.waiting[len(waiting):])
	c.waiting = waiting

	heard := func(e ecs.Entity) bool { return p.app.Registry.Heard(e) && p.Agents.Has(e) }
	emit := func(e ecs.Entity, signal string, args ...any) { p.app.Fail(p.app.Registry.Emit(e, signal, args...)) }
	for _, n := range c.news {
		if !n.link.IsZero() && heard(n.entity) {
			emit(n.entity, "cross", n.link)
		}
		if n.kind&newsReach != 0 && heard(n.entity) {
			emit(n.entity, "reach", int(n.detail))
		}
		if n.kind&newsArrive != 0 && heard(n.entity) {
			emit(n.entity, "arrive")
		}
		if n.kind&newsGiveUp != 0 && heard(n.entity) {
			emit(n.entity, "giveUp", reason(n.detail).String())
		}
	}
	for _, w := range c.settling {
		w.result.Settle(w.arrived, nil)
	}
	clear(c.settling)
	c.settling = c.settling[:0]
}
