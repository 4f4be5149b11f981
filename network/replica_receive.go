package network

import (
	"errors"
	"fmt"
	"slices"
	"unsafe"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/network/internal/replica"
	"github.com/carina-engine/carina/scene"
)

// What a client holds for a server, besides [replica.MaxMemory].
const (
	maxReplicas = 1 << 18
	// Past these, a new state replaces the last that waits.
	maxWaiting      = 64
	maxWaitingBytes = 64 << 20
	// maxFaults is how many of a session's refused values are reported.
	maxFaults = 16
)

// receiver is a client's side of replication. States wait until the clock reaches
// their frame, so that all of an entity, and all entities, show one moment.
type receiver struct {
	p        *Plugin
	server   *peer
	schema   *replica.Schema
	protocol *replica.Client
	timing   timing
	clock    showClock
	ack      []byte
	ackDue   bool
	writing  writing

	copies  []*copyOf
	byID    map[NetID]*copyOf
	spare   []replica.State
	waiting int // bytes
	faults  int
	folders int

	round           uint64
	fresh, finished []*copyOf
	relink          bool // an id has gained or lost its entity
	decoded         scene.Transform
}

// copyOf is what a client knows of one of the server's entities.
type copyOf struct {
	id     NetID
	entity ecs.Entity // zero until it has appeared
	queue  []arrival
	state  replica.State // the last whose time has come
	stored replica.State // what the entity has been given
	track  track

	present   bool   // in the frame that is shown
	changed   bool   // state is news
	jumped    bool   // the pose is no sequel of the one shown before
	placed    bool   // it has its parent and name
	yields    bool   // a later claim has taken its name
	lostName  string // which that was, while it goes by another
	announced bool   // the game has heard that it appeared
	round     uint64 // in which it was last settled
}

type arrival struct {
	state replica.State
	pose  pose // has the frame
	gone  bool
	size  int
}

func newReceiver(p *Plugin, server *peer) *receiver {
	schema := p.replication.currentSchema()
	return &receiver{p: p, server: server, schema: schema, protocol: replica.NewClient(schema), byID: map[NetID]*copyOf{}}
}

var errNotServer = errors.New("only a server sends entities")

func (p *Plugin) receiveTiming(from *peer, data []byte) (err error) {
	if r := p.replication.receiver; from.id != Server {
		return errNotServer
	} else if r != nil {
		r.timing, err = decodeTiming(data)
	}
	return err
}

func (p *Plugin) receiveStates(from *peer, data []byte) error {
	r := p.replication.receiver
	if from.id != Server {
		return errNotServer
	} else if r == nil {
		return nil
	}
	r.ackDue = true
	return r.protocol.Receive(data, r.enqueue)
}

func (r *receiver) acknowledge() {
	if r.ackDue && !r.server.gone {
		r.ack, r.ackDue = r.protocol.Ack(r.ack[:0]), false
		r.p.send(r.server, kindStatesAck, r.ack, false)
	}
}

func (r *receiver) enqueue(id, frame uint64, state *replica.State) error {
	c := r.byID[NetID(id)]
	switch {
	case c != nil:
	case state == nil:
		return nil
	case len(r.copies) == maxReplicas:
		return fmt.Errorf("the server sends more than %d entities", maxReplicas)
	default:
		c = &copyOf{id: NetID(id)}
		r.copies, r.byID[c.id] = append(r.copies, c), c
	}
	if n := len(c.queue); n == maxWaiting || n > 0 && r.waiting > maxWaitingBytes {
		r.recycle(&c.queue[n-1])
		c.queue = c.queue[:n-1]
	}
	a, before := arrival{gone: state == nil, pose: pose{frame: float64(frame)}, size: int(unsafe.Sizeof(arrival{}))}, &c.track.last
	if n := len(c.queue); n > 0 {
		before = &c.queue[n-1].pose
	}
	if state != nil {
		if last := len(r.spare) - 1; last >= 0 {
			a.state, r.spare = r.spare[last], r.spare[:last]
		}
		a.state.Copy(state)
		if err := r.readPose(state, &a.pose, before); err != nil {
			return err
		}
		a.size += state.Size(&c.state)
	}
	c.queue, r.waiting = append(c.queue, a), r.waiting+a.size
	return nil
}

func (r *receiver) recycle(a *arrival) {
	if r.waiting -= a.size; !a.gone {
		a.state.Reset()
		r.spare = append(r.spare, a.state)
	}
}

func (r *receiver) readPose(state *replica.State, p, before *pose) error {
	all, in := &r.p.replication, r.schema.In(state)
	words, _, found := in.Find(posePart)
	if !found || all.scene == nil {
		return nil
	}
	if err := all.pose.Write(unsafe.Pointer(&r.decoded), words, nil, nil); err != nil {
		return err
	}
	motion := words[len(words)-motionWords:]
	p.lanes, p.known, p.jumped = lanesOf(&r.decoded), true, motion[jumpedWord]
	p.since, p.moving = float64(motion[sinceWord]>>1), motion[sinceWord]&1 == 1
	if p.rotation().Dot(before.rotation()) < 0 { // the same turn, the short way round
		p.lanes[3], p.lanes[4], p.lanes[5], p.lanes[6] = -p.lanes[3], -p.lanes[4], -p.lanes[5], -p.lanes[6]
	}
	return nil
}

func (c *copyOf) next() *pose {
	if len(c.queue) == 0 {
		return nil
	}
	return &c.queue[0].pose
}

// advance moves the clock on by a tick, and makes the world show its frame.
func (r *receiver) advance(dt float64) {
	if r.timing.period == 0 || r.protocol.Frame() == 0 {
		return
	}
	r.clock.advance(dt, r.timing.seconds(), float64(r.protocol.Frame()))
	r.round++
	w, mostAhead := r.p.app.World, mostGuessed/r.timing.seconds()
	for _, c := range r.copies {
		if len(c.queue) > 0 {
			r.dequeue(c, mostAhead)
		}
		if !c.entity.IsZero() && !w.Alive(c.entity) {
			r.release(c) // the game destroyed it, so it is made again
		}
	}
	// What moves out from under an entity that is going does so first.
	for _, c := range r.copies {
		if c.present && (c.changed || !c.placed) {
			r.settle(c, 0)
		}
	}
	r.dropAbsent()
	refers := func(m *marked) bool { return m.Refers }
	relink := r.relink && slices.ContainsFunc(r.p.replication.marked, refers)
	for _, c := range r.copies {
		if relink && !c.entity.IsZero() {
			r.store(c, refers)
		}
		r.show(c, dt, mostAhead)
	}
	r.relink = false
	for i, c := range r.fresh {
		if r.fresh[i] = nil; w.Alive(c.entity) && !c.announced {
			c.announced = true
			r.announce("appeared", r.p.replication.appeared, c.entity)
		}
	}
	r.fresh = r.fresh[:0]
}

// dequeue takes the states whose time has come. If the entity was shown by a guess,
// its error is kept, to fade.
func (r *receiver) dequeue(c *copyOf, mostAhead float64) {
	t, now := &c.track, r.clock.shown
	var guess lanes
	if t.guessing {
		guess = t.at(now, nil, mostAhead)
	}
	n := 0
	for ; n < len(c.queue) && c.queue[n].pose.frame <= now; n++ {
		a := &c.queue[n]
		if c.present, c.changed = !a.gone, true; !a.gone {
			c.state, a.state = a.state, c.state
		}
		c.jumped = t.reach(&a.pose) || c.jumped
		r.recycle(a)
	}
	c.queue = slices.Delete(c.queue, 0, n)
	if t.guessing && !c.jumped {
		for i, truth := range t.at(now, c.next(), mostAhead) {
			t.error[i] += guess[i] - truth
		}
	}
	t.shown = false
}

func (r *receiver) show(c *copyOf, dt, mostAhead float64) {
	t, places := &c.track, r.p.replication.scene
	if t.shown || !t.last.known || c.entity.IsZero() {
		return
	}
	at := t.at(r.clock.shown, c.next(), mostAhead)
	t.guessing = len(c.queue) == 0
	t.shown = !t.mend(&at, dt) && t.guessing && !t.last.moving
	if now := at.transform(); !r.p.predicts(c.entity, places.Transforms.ID()) && geom.TRS(now).IsFinite() {
		if old := places.Transforms.Read(c.entity); old != nil && *old != now {
			*places.Transforms.Get(c.entity) = now
		}
		if c.jumped {
			places.Teleport(c.entity)
		}
	}
	c.jumped = false
}

// dropAbsent removes the entities that are gone, and forgets those with no future.
func (r *receiver) dropAbsent() {
	kept := 0
	for _, c := range r.copies {
		if !c.present && !c.entity.IsZero() {
			r.finished = append(r.finished, c)
		} else if !c.present && len(c.queue) == 0 {
			delete(r.byID, c.id)
			continue
		}
		r.copies[kept] = c
		kept++
	}
	r.copies = slices.Delete(r.copies, kept, len(r.copies))
	for _, c := range r.finished {
		r.release(c)
	}
	r.finished = slices.Delete(r.finished, 0, len(r.finished))
}

func (r *receiver) announce(signal string, handlers []func(ecs.Entity), e ecs.Entity) {
	announce(r.p, signal, handlers, func(f func(ecs.Entity)) { f(e) }, e)
}

// fault reports something of the server's that this client cannot take.
func (r *receiver) fault(err error) {
	if err != nil && r.faults < maxFaults {
		r.faults++
		r.p.app.Fail(fmt.Errorf("cannot take what the server sent: %w", err))
	}
}

// reapply gives a replica the server's values again, once prediction has let it go.
func (p *Plugin) reapply(e ecs.Entity) {
	r := p.replication.receiver
	if c := r.find(e); c != nil {
		c.track.shown, c.jumped = false, true
		r.store(c, func(*marked) bool { return true })
	}
}
