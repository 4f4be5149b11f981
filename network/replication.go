package network

import (
	"fmt"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

// The systems of replication, for ordering others against.
const (
	// ReplicateSystem sends a server's entities, in the TickNetwork stage.
	ReplicateSystem = "network.replicate"
	// ReplicasSystem makes, changes and moves a client's, in the TickInput stage.
	ReplicasSystem = "network.replicas"
)

const (
	kindStates = kindReplica + iota
	kindStatesAck
	kindTiming
)

const (
	defaultSendRate   = 20
	defaultPrecision  = 0.01
	rotationPrecision = 1.0 / 2048
)

// Replicated is the component of an entity that a server sends to clients, with its
// path, its Transform and the components given to [Replicate]. Its replicas have it too.
type Replicated struct {
	Owner  PlayerID `doc:"The player whose entity it is, and who always has it; 0 is the server."`
	Always bool     `doc:"Sends it to its zone at any distance, and from zone 0 to every zone."`
	Zone   uint32   `doc:"Only players whose interest is in this zone get it. With 0, a child is in its parent's."`
}

// NetID names a replicated entity at both ends, where its handles differ. 0 is no
// entity. A server never gives one twice while its App lives.
type NetID uint64

// replication is the plugin's part that keeps clients' entities like the server's.
type replication struct {
	catalog
	scene     *scene.Plugin // nil in a game without one
	marks     ecs.Map[Replicated]
	tags      ecs.Map[replicaTag]
	tagged    *ecs.Query
	all       *ecs.Query // of Replicated entities
	sendRate  int
	lastID    NetID
	interests map[PlayerID]Interest

	appeared, gone []func(ecs.Entity)

	sender   *sender   // on a server
	receiver *receiver // on a client
}

func (p *Plugin) openReplication() error {
	a, r := p.app, &p.replication
	r.scene, _ = app.Find[*scene.Plugin](a) // without it, nothing has a place
	r.marks, r.tags = ecs.NewMap[Replicated](a.World), ecs.NewMap[replicaTag](a.World)
	r.tagged = ecs.NewQuery(a.World, ecs.With[replicaTag]())
	r.all = ecs.NewQuery(a.World, ecs.With[Replicated]())
	r.sendRate, r.interests = defaultSendRate, map[PlayerID]Interest{}
	p.registerReplication()
	p.hooks.entities, p.hooks.ownerOf = netIDs{p}, p.ownerOf
	p.hooks.up, p.hooks.down = append(p.hooks.up, p.startReplicating), append(p.hooks.down, p.stopReplicating)
	p.handle(kindStates, p.receiveStates)
	p.handle(kindStatesAck, p.receiveStatesAck)
	p.handle(kindTiming, p.receiveTiming)
	p.OnLeft(func(id PlayerID, _ Reason) { p.journal.Later(func() { delete(r.interests, id) }) })
	a.Snapshots.OnRestore(p.restoreReplication)

	a.Systems.Add(systems.TickInput, ReplicasSystem, func(t systems.Tick) {
		if p.followEdits(); r.receiver != nil {
			r.receiver.advance(float64(t.Dt))
		}
	})
	a.Systems.Add(systems.TickNetwork, ReplicateSystem, func(t systems.Tick) {
		if s := p.sending(); s != nil && !p.journal.Held {
			s.tick(t)
		}
	})
	a.Systems.Add(systems.FrameUpdate, "network.acknowledge", func(systems.Tick) {
		if r.receiver != nil {
			r.receiver.acknowledge()
		}
	})
	if r.scene == nil {
		return nil
	}
	r.scene.OnTeleport(func(e ecs.Entity) {
		if s := r.sender.find(e); s != nil {
			s.jumped = true
		}
	})
	return p.replicateNamed("Transform", replicateOptions{})
}

func (p *Plugin) registerReplication() {
	b := p.service
	registry.Component[Replicated](p.app.Registry).
		Doc("Makes a server send the object to its clients, with its path, its place and the components given to network.replicate.").
		Property("netID", "The number that names it on the server and on every client; 0 while offline.", p.NetID, nil)
	b.Method("replicate(component, options?)", "Sends a component of Replicated objects to clients. Both ends call it alike, before they connect.",
		func(_ ecs.Entity, component string, o replicateOptions) error {
			return p.replicateForScript(component, o)
		})
	b.Method("setInterest(player, interest)", "Says which objects a player is sent.",
		func(_ ecs.Entity, id PlayerID, in Interest) error { return p.setInterest(id, in) })
	b.Method("owned(player?)", "Lists the Replicated objects here that a player owns; by default, the player here.",
		func(_ ecs.Entity, id *PlayerID) []ecs.Entity {
			if id == nil {
				return p.Owned()
			}
			return p.OwnedBy(*id)
		})
	b.Method("sees(player, object)", "Whether a server is sending a player an object.",
		func(_ ecs.Entity, id PlayerID, e ecs.Entity) bool { return p.Sees(id, e) })
	b.Method("entity(netID)", "Returns the object with a netID, or null.", func(_ ecs.Entity, id NetID) ecs.Entity { return p.Entity(id) })
	b.Property("sendRate", "How many times a second a server sends its objects.",
		func(ecs.Entity) int { return p.replication.sendRate }, func(_ ecs.Entity, rate int) error { return p.SetSendRate(rate) })
	b.Property("shownTick", "The server's tick that the objects here show.", func(ecs.Entity) float64 { return p.ShownTick() }, nil)
	b.Signal("appeared(object)", "A client has a new replica.")
	b.Signal("gone(object)", "A client is about to lose a replica.")
}

// SetSendRate sets how many times a second a server sends its entities, from 1 to
// 120. It starts as 20, and is rounded to a whole number of ticks.
func (p *Plugin) SetSendRate(perSecond int) error {
	if perSecond < 1 || perSecond > 120 {
		return fmt.Errorf("the send rate is %d, but must be from 1 to 120", perSecond)
	}
	p.mustBeOpen()
	p.replication.sendRate = perSecond
	return nil
}

// OnAppeared adds a client's handler for a new replica, which by then has its path
// and components. It may add more, and children.
func (p *Plugin) OnAppeared(f func(ecs.Entity)) {
	p.replication.appeared = append(p.replication.appeared, f)
}

// OnGone adds a client's handler for a replica that is about to be destroyed,
// because its original was, it left the player's interest, or the session ended.
func (p *Plugin) OnGone(f func(ecs.Entity)) { p.replication.gone = append(p.replication.gone, f) }

// NetID returns the id of a server's Replicated entity or a client's replica, or else 0.
func (p *Plugin) NetID(e ecs.Entity) NetID {
	if s := p.sending(); s != nil {
		return s.idOf(e)
	}
	if c := p.replication.receiver.find(e); c != nil {
		return c.id
	}
	return 0
}

// Entity returns the entity that has an id here, or else the zero Entity.
func (p *Plugin) Entity(id NetID) (e ecs.Entity) {
	r := &p.replication
	if s := p.sending(); s != nil {
		e = s.entityOf(id)
	} else if r.receiver != nil && r.receiver.byID[id] != nil {
		e = r.receiver.byID[id].entity
	}
	if e.IsZero() || !r.marks.Has(e) {
		return ecs.Entity{}
	}
	return e
}

// ShownTick returns the server's tick that a client's replicas show, which lies a
// little in the past. Sent with an attack, it tells the server what the player saw.
// On a server it is the present tick, and offline 0.
func (p *Plugin) ShownTick() float64 {
	if r := p.replication.receiver; r != nil {
		return r.timing.tickAt(r.clock.shown)
	} else if p.IsServer() {
		return float64(p.app.Systems.Clock().Tick)
	}
	return 0
}

// Owned lists the [Replicated] entities of the player here: a client's replicas, or a
// host's own. Offline, and on a server that does not play, they are those of owner 0.
func (p *Plugin) Owned() []ecs.Entity {
	if p.state == Connecting {
		return nil
	}
	return p.OwnedBy(p.me)
}

// OwnedBy lists the [Replicated] entities here that a player owns, also one who has
// left. It looks at every Replicated entity, and the list is the caller's.
func (p *Plugin) OwnedBy(id PlayerID) (owned []ecs.Entity) {
	p.mustBeOpen()
	for e := range p.replication.all.Entities() {
		if p.ownerOf(e) == id {
			owned = append(owned, e)
		}
	}
	return owned
}

func (p *Plugin) ownerOf(e ecs.Entity) PlayerID {
	if mark := p.replication.marks.Read(e); mark != nil {
		return mark.Owner
	}
	return Server
}

// netIDs translates the entities in messages and in replicas' fields.
type netIDs struct{ p *Plugin }

func (n netIDs) IDOf(e ecs.Entity) uint64      { return uint64(n.p.NetID(e)) }
func (n netIDs) EntityOf(id uint64) ecs.Entity { return n.p.Entity(NetID(id)) }

func (p *Plugin) startReplicating(q *peer) {
	if s := p.sending(); s != nil {
		s.join(q)
	} else if q.id == Server {
		p.replication.receiver = newReceiver(p, q)
	}
}

func (p *Plugin) stopReplicating(q *peer) {
	r := &p.replication
	if q.id != Server {
		r.sender.leave(q)
		return
	}
	if r.receiver != nil {
		r.receiver.close()
	}
	r.receiver = nil
	for _, m := range r.marked {
		m.tried = nil
	}
}

// restoreReplication follows a load or a rewind, after which a handle may mean
// another entity. A server's all get new ids, and a client's session ends.
func (p *Plugin) restoreReplication() {
	r := &p.replication
	if r.sender != nil {
		r.sender.forget()
	}
	r.receiver = nil
	if r.tagged.Count() > 0 {
		p.journal.Later(p.sweepReplicas)
	}
}
