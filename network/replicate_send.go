package network

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/network/internal/replica"
	"github.com/carina-engine/carina/network/internal/wire"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

// sender is a server's side of replication.
type sender struct {
	p        *Plugin
	epoch    uint64
	schema   *replica.Schema
	protocol *replica.Server
	worlds   ecs.Map[scene.World]
	query    *ecs.Query
	revision uint64 // of the query, when its entities were last tracked

	sources []*source // by id
	byIndex []*source // by the entity's index
	viewers []*viewer
	viewOf  map[PlayerID]*viewer
	wait    uint64 // ticks since the last frame

	partOf  []uint16 // by component; 0 if it is not marked
	readers []*stateReader
	capture func(lo, hi int)
}

// source is an entity that is sent.
type source struct {
	*replica.Entity
	entity ecs.Entity
	table  *ecs.ID  // tells when parts are out of date
	parts  []uint16 // of its marked components
	jumped bool
	failed bool
}

type viewer struct {
	*replica.View
	peer *peer
	told timing
	rate float64 // bytes a second that its connection seems to carry
	sent int     // bytes in the last frame's datagrams
}

// sending returns the sender of a server, or nil.
func (p *Plugin) sending() *sender {
	r := &p.replication
	if !p.IsServer() {
		r.sender = nil
		return nil
	}
	// The schema changes only while there are no players.
	if s := r.sender; s == nil || s.epoch != p.epoch || s.schema != r.currentSchema() {
		r.sender = newSender(p)
		if s != nil && s.epoch == p.epoch {
			for _, old := range s.sources {
				r.sender.track(old.entity, NetID(old.ID()))
			}
		}
	}
	return r.sender
}

func newSender(p *Plugin) *sender {
	w, r := p.app.World, &p.replication
	s := &sender{
		p: p, epoch: p.epoch, schema: r.currentSchema(), viewOf: map[PlayerID]*viewer{},
		worlds: ecs.NewMap[scene.World](w), query: ecs.NewQuery(w, ecs.With[Replicated]()), revision: math.MaxUint64,
	}
	s.protocol, s.capture, s.partOf = replica.NewServer(s.schema), s.captureRange, make([]uint16, ecs.MaxComponents)
	for i, m := range r.marked {
		s.partOf[m.registered.ID] = uint16(firstMarked + i)
	}
	return s
}

// find returns e's source, or nil. s may be nil.
func (s *sender) find(e ecs.Entity) *source {
	if s != nil && e.Index() < len(s.byIndex) {
		if found := s.byIndex[e.Index()]; found != nil && found.entity == e {
			return found
		}
	}
	return nil
}

func (s *sender) idOf(e ecs.Entity) NetID {
	r := &s.p.replication
	if e.IsLocal() || !r.marks.Has(e) {
		return 0
	} else if found := s.find(e); found != nil {
		return NetID(found.ID())
	}
	r.lastID++
	s.track(e, r.lastID)
	return r.lastID
}

func (s *sender) track(e ecs.Entity, id NetID) {
	if missing := e.Index() + 1 - len(s.byIndex); missing > 0 {
		s.byIndex = append(s.byIndex, make([]*source, missing)...)
	}
	added := &source{Entity: s.protocol.Add(uint64(id)), entity: e}
	s.sources, s.byIndex[e.Index()], s.revision = append(s.sources, added), added, math.MaxUint64
}

func (s *sender) entityOf(id NetID) ecs.Entity {
	if i, ok := slices.BinarySearchFunc(s.sources, uint64(id), func(x *source, id uint64) int { return cmp.Compare(x.ID(), id) }); ok {
		return s.sources[i].entity
	}
	return ecs.Entity{}
}

// follow makes the sources those entities that are Replicated now.
func (s *sender) follow() {
	if s.revision == s.query.Revision() {
		return
	}
	s.sources = slices.DeleteFunc(s.sources, func(x *source) bool {
		if s.p.replication.marks.Has(x.entity) {
			return false
		}
		if x.Remove(); s.find(x.entity) == x {
			s.byIndex[x.entity.Index()] = nil
		}
		return true
	})
	for e := range s.query.Entities() {
		s.idOf(e)
	}
	s.revision = s.query.Revision()
}

// forget ends every source.
func (s *sender) forget() {
	for _, x := range s.sources {
		x.Remove()
	}
	s.sources, s.byIndex, s.revision = nil, nil, math.MaxUint64
}

func (s *sender) join(q *peer) {
	v := &viewer{View: s.protocol.Join(uint64(q.id)), peer: q, rate: mostBudget}
	v.MaxDatagram, s.viewers, s.viewOf[q.id] = q.maxDatagram(), append(s.viewers, v), v
}

// leave drops a player's view. s may be nil.
func (s *sender) leave(q *peer) {
	if s != nil && s.viewOf[q.id] != nil {
		s.viewOf[q.id].Leave()
		delete(s.viewOf, q.id)
		s.viewers = slices.DeleteFunc(s.viewers, func(v *viewer) bool { return v.peer == q })
	}
}

func (s *sender) tick(t systems.Tick) {
	p, rate := s.p, s.p.app.Systems.TickRate()
	period := uint64(max(1, (rate+p.replication.sendRate/2)/p.replication.sendRate))
	if s.wait++; s.wait < period {
		return
	}
	s.wait = 0
	now := timing{frame: s.protocol.Frame(), tick: t.Number, period: period, rate: uint64(rate)}
	if s.follow(); p.replication.lastID == 0 {
		return // a game that replicates nothing sends nothing
	}
	if len(s.viewers) > 0 {
		s.captureAll(t)
	}
	for _, v := range s.viewers {
		s.aim(v, now.seconds())
	}
	s.protocol.Send(t.For)
	for _, v := range s.viewers {
		if v.told.period != period || v.told.rate != now.rate || v.told.tickAt(float64(now.frame)) != float64(now.tick) {
			v.told = now
			p.send(v.peer, kindTiming, now.encode(), true)
		}
		for _, packet := range v.Reliable {
			p.send(v.peer, kindStates, packet, true)
		}
		v.sent = 0
		for _, packet := range v.Datagrams {
			v.sent += len(packet)
			p.send(v.peer, kindStates, packet, false)
		}
	}
}

func (p *Plugin) receiveStatesAck(from *peer, data []byte) error {
	s := p.sending()
	if s == nil || s.viewOf[from.id] == nil {
		return errors.New("only a client acknowledges entities")
	}
	// A replay that was rewound has sent other packets than the recorded run.
	if err := s.viewOf[from.id].Ack(data); err != nil && !p.journal.Playing() {
		return err
	}
	return nil
}

// timing ties frames to the server's ticks.
type timing struct {
	frame, tick  uint64 // of one moment
	period, rate uint64 // ticks in a frame, and in a second
}

func (t timing) seconds() float64 { return float64(t.period) / float64(t.rate) }

func (t timing) tickAt(frame float64) float64 {
	return float64(t.tick) + float64((frame-float64(t.frame))*float64(t.period))
}

func (t timing) encode() (out []byte) {
	for _, n := range [...]uint64{t.frame, t.tick, t.period, t.rate} {
		out = binary.AppendUvarint(out, n)
	}
	return out
}

func decodeTiming(data []byte) (timing, error) {
	const fastest = 1000
	r := wire.Reader{Data: data}
	t := timing{r.Uint(), r.Uint(), r.Uint(), r.Uint()}
	if err := r.End(); err != nil {
		return timing{}, err
	} else if t.period < 1 || t.period > t.rate || t.rate > fastest {
		return timing{}, fmt.Errorf("a server cannot send every %d of %d ticks a second", t.period, t.rate)
	}
	return t, nil
}
