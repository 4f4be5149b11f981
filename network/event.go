package network

import (
	"encoding/binary"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/carina-engine/carina/network/internal/wire"
	"github.com/carina-engine/carina/registry"
)

// eventsCommand is the journal's command that holds events.
const eventsCommand = "network"

// happening is the kind of an event. Recordings hold these numbers.
type happening uint8

const (
	received  happening = iota // kind and data came from player
	listening                  // at address
	dialing                    // address
	joined                     // player, from address; identity is in data
	hosted                     // player is the host
	connected                  // data is the player's id, and the server's limit on a message
	away                       // player's connection broke
	returned                   // and is back
	left                       // player, for a reason
	ended                      // this end is offline, for a reason
	finished                   // the work with the number epoch; data is its result
	looped                     // as received, from the host to its server or back
	happenings
)

// event is all that the game ever learns of the network.
type event struct {
	what    happening
	epoch   uint64
	player  PlayerID
	kind    kind
	reason  Reason
	address string
	data    []byte

	// These are not recorded.
	pipe   *pipe
	result any
}

// inbox is where goroutines leave things for the App's.
type inbox struct {
	mu      sync.Mutex
	events  []event
	errands []func()

	batch  []event // posted to the journal
	posted bool
}

func (in *inbox) add(e event) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.events = append(in.events, e)
}

// ask has a function run at the start of the next frame. It is not recorded.
func (in *inbox) ask(errand func()) {
	in.mu.Lock()
	defer in.mu.Unlock()
	in.errands = append(in.errands, errand)
}

// pump hands what has arrived to the journal, as one command.
func (p *Plugin) pump() {
	in := &p.inbox
	in.mu.Lock()
	errands := in.errands
	in.errands = nil
	in.mu.Unlock()
	if p.journal.Playing() {
		return
	}
	p.dropLapsed()
	for _, errand := range errands {
		errand()
	}
	if in.posted {
		return
	}
	in.mu.Lock()
	in.batch, in.events = in.events, in.batch[:0]
	in.mu.Unlock()
	if in.posted = len(in.batch) > 0; in.posted {
		p.journal.Post(eventsCommand, p.record(in.batch...))
	}
}

// record returns events as a recording holds them, if one is being made.
func (p *Plugin) record(events ...event) (data []byte) {
	if p.journal.Tape == nil {
		return nil
	}
	for _, e := range events {
		switch {
		case e.what == finished:
			e.data = p.recordResult(e.result)
		case e.kind == kindMessage:
			e.data = p.redact(e.data)
		}
		data = binary.AppendUvarint(append(data, byte(e.what), e.kind, byte(e.reason.Cause)), e.epoch)
		data = binary.AppendUvarint(data, uint64(e.player))
		data = wire.AppendString(wire.AppendString(wire.AppendString(data, e.reason.Text), e.address), e.data)
	}
	return data
}

func (p *Plugin) applyBatch(recorded []byte) {
	if in := &p.inbox; !p.journal.Playing() {
		for _, e := range in.batch {
			if e.what == received {
				e.pipe.unread.Add(-cost(e.data))
			}
			p.apply(e, false)
		}
		clear(in.batch)
		in.posted = false
	} else {
		p.app.Fail(p.replay(recorded))
	}
	p.journal.Resume()
}

// immediate marks, in a recording, an event that a frame caused.
const immediate happening = 0x80

func (p *Plugin) replay(recorded []byte) error {
	for r := (wire.Reader{Data: recorded}); len(r.Data) > 0; {
		e := event{what: happening(r.Byte()), kind: r.Byte(), reason: Reason{Cause: Cause(r.Byte())}, epoch: r.Uint(), player: PlayerID(r.Uint())}
		e.reason.Text, e.address, e.data = string(r.Bytes()), string(r.Bytes()), r.Bytes()
		asked := e.what&immediate != 0
		if e.what &^= immediate; r.Err != nil || e.what >= happenings {
			return errors.New("the record of the network's events is damaged")
		}
		p.apply(e, asked)
	}
	return nil
}

// ignored reports that the caller is a frame of a replay. What the recorded run's
// frames did to the session is in the recording.
func (p *Plugin) ignored() bool { return p.journal.Playing() && !p.journal.Simulating() }

// now applies an event that the game itself causes.
func (p *Plugin) now(e event) {
	if e.epoch = p.epoch; p.ignored() {
		return
	} else if !p.journal.Simulating() {
		marked := e
		marked.what |= immediate
		p.journal.Note(eventsCommand, p.record(marked))
		defer p.journal.SetSimulating(p.journal.SetSimulating(true))
	}
	p.apply(e, true)
}

// apply changes the session. If the game asked for that, it may be in a loop over
// entities, so its handlers wait for the gap between ticks.
func (p *Plugin) apply(e event, asked bool) {
	switch {
	case e.what == finished:
		p.requests.settle(e.epoch, e)
	case e.epoch != p.epoch:
	case e.what == received:
		if q := p.peerOf(e.player); q != nil && q != p.host && p.state != Connecting {
			p.deliver(q, e)
		}
	default:
		p.change(e, asked)
	}
}

func (p *Plugin) change(e event, asked bool) {
	tell := func(handlers func()) { handlers() }
	if asked {
		tell = p.journal.Later
	}
	switch q := p.peerOf(e.player); {
	case e.what == listening && p.state == Offline:
		p.state, p.address, p.epoch = Listening, e.address, p.epoch+1
	case e.what == dialing && p.state == Offline:
		p.state, p.address, p.limit, p.epoch = Connecting, e.address, mostBytes, p.epoch+1
		p.peers = []*peer{{address: e.address, pipe: e.pipe, away: true}}
	case e.what == ended && p.state != Offline:
		tell(p.end(e.reason))
	case e.what == looped && p.host != nil:
		p.deliver(&peer{id: e.player}, e)
	case q == nil && p.IsServer():
		p.admit(e, tell)
	case q == nil || q == p.host:
	case e.what == left && p.IsServer():
		p.remove(q, e.reason)
		tell(func() { p.tellLeft(q, e.reason) })
	case e.what == connected && p.state == Connecting:
		r := wire.Reader{Data: e.data}
		p.state, p.me, p.limit, q.away = Connected, PlayerID(r.Uint()), int(r.Uint()), false
		p.tellUp(q)
		p.announceSession("connected", p.handlers.connected)
	case (e.what == away || e.what == returned) && q.away != (e.what == away) && p.state != Connecting:
		p.setAway(q, e.what == away)
	}
}

func (p *Plugin) admit(e event, tell func(func())) {
	q := &peer{id: e.player, address: e.address, identity: string(e.data), pipe: e.pipe}
	switch {
	case e.player == Server:
	case e.what == hosted && p.host == nil:
		p.host, p.me = q, q.id
		tell(func() {
			p.announcePlayer("joined", p.handlers.joined, q.id)
			p.announceSession("connected", p.handlers.connected)
		})
	case e.what == joined:
		// Handshakes may end in another order than they were given ids.
		i := len(p.peers)
		for i > 0 && p.peers[i-1].id > q.id {
			i--
		}
		p.peers = slices.Insert(slices.Clip(p.peers), i, q)
		p.tellUp(q)
		p.announcePlayer("joined", p.handlers.joined, q.id)
	}
}

func (p *Plugin) deliver(from *peer, e event) {
	var err error
	if int(e.kind) < kinds && p.hooks.receivers[e.kind] != nil && (e.what == received || e.kind < kindAck) {
		err = p.hooks.receivers[e.kind](from, e.data)
	} else {
		err = fmt.Errorf("%d is no kind of message", e.kind)
	}
	if err != nil && e.what == looped {
		p.app.Fail(err)
	} else if err != nil && !from.gone {
		p.drop(from, Reason{Violation, err.Error()})
	}
}

func (p *Plugin) setAway(q *peer, isAway bool) {
	switch q.away = isAway; {
	case p.IsServer() && isAway:
		p.announcePlayer("away", p.handlers.away, q.id)
	case p.IsServer():
		p.announcePlayer("returned", p.handlers.returned, q.id)
	case isAway:
		p.state = Reconnecting
		p.announceSession("reconnecting", p.handlers.reconnecting)
	default:
		p.state = Connected
		p.announceSession("reconnected", p.handlers.reconnected)
	}
}

func (p *Plugin) tellUp(q *peer) {
	for _, up := range p.hooks.up {
		up(q)
	}
}

func (p *Plugin) tellDown(q *peer) {
	for _, down := range p.hooks.down {
		down(q)
	}
}

// remove replaces the list of peers, since a loop over it may be running.
func (p *Plugin) remove(q *peer, why Reason) {
	q.gone, p.peers = true, slices.DeleteFunc(slices.Clone(p.peers), func(other *peer) bool { return other == q })
	if p.server != nil {
		p.server.release(q.id, why)
	}
	if why.Cause == Violation {
		p.traffic.dropped++
		p.app.Log.Warn("dropped a player", "player", q.id, "address", q.address, "reason", why.Text)
	}
}

func (p *Plugin) tellLeft(q *peer, why Reason) {
	announce(p, "left", p.handlers.left, func(f func(PlayerID, Reason)) { f(q.id, why) }, float64(q.id), registry.Export(why))
	if q.address != "" {
		p.tellDown(q)
	}
}

// end goes offline, and returns what tells the game.
func (p *Plugin) end(why Reason) (tell func()) {
	was, peers, host, calls := p.state, p.peers, p.host, p.requests.takeCalls()
	p.hangUp(why)
	p.state, p.me, p.address, p.peers, p.host, p.epoch = Offline, Server, "", nil, nil, p.epoch+1
	for _, q := range peers {
		q.gone = true
	}
	return func() {
		for _, settle := range calls {
			settle(event{what: ended, reason: why})
		}
		if was == Listening {
			for _, q := range peers {
				p.tellLeft(q, why)
			}
			if host == nil {
				return
			}
			p.tellLeft(host, why)
		}
		announce(p, "disconnected", p.handlers.disconnected, func(f func(Reason)) { f(why) }, registry.Export(why))
		if was == Connected || was == Reconnecting {
			p.tellDown(peers[0])
		}
	}
}
