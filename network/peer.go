package network

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/network/internal/wire"
)

// kind is the byte that says what a frame or a datagram holds.
type kind = byte

// The kinds.
const (
	kindMessage kind = 1 + iota
	kindCall
	kindReply
	kindAck
	kindTerms

	kindReplica    kind = 16 // this and the next 15 are replication's
	kindInput      kind = 32
	kindCorrection kind = 33
	kinds               = 48

	// asLogin, added to a kind that is sent, picks the legacy layer's cipher for logins.
	asLogin kind = 0x80
)

// peer is the other end: a player on a server, and the server on a client. It
// outlives a reconnection, which looks like a delay of what is reliable and a
// loss of what is not.
type peer struct {
	id       PlayerID
	address  string
	identity string
	away     bool  // its connection broke, and may come back
	gone     bool  // it has left, though the down hooks may be yet to run
	pipe     *pipe // nil in a replay, and for the host
}

// hooks is how replication and prediction join in. All are called between ticks,
// also in a replay.
type hooks struct {
	receivers [kinds]func(*peer, []byte) error
	// up is called once for each remote peer before the game hears of it, and down
	// after the game has heard that it left. By then the plugin may be Offline.
	up, down []func(*peer)
	// entities translates those in messages and calls, and ownerOf says whose one is.
	entities wire.Entities
	ownerOf  func(ecs.Entity) PlayerID
}

// handle says what receives a kind, at either end. An error drops the peer.
func (p *Plugin) handle(k kind, receive func(from *peer, data []byte) error) {
	p.hooks.receivers[k] = receive
}

// send copies data, and never blocks. Goroutines may call it at once. What is
// unreliable but too large for a datagram goes reliably.
func (p *Plugin) send(to *peer, k kind, data []byte, reliable bool) {
	// Ticks that run again after a rewind have sent their messages already.
	if to.pipe != nil && (!p.journal.Held || k&^asLogin >= kindReplica) {
		to.pipe.send(k, data, reliable)
	}
}

// peerOf returns a remote peer or the host, or nil.
func (p *Plugin) peerOf(id PlayerID) *peer {
	if p.host != nil && p.host.id == id {
		return p.host
	}
	if i, ok := slices.BinarySearchFunc(p.peers, id, func(q *peer, id PlayerID) int { return cmp.Compare(q.id, id) }); ok {
		return p.peers[i]
	}
	return nil
}

// Player is what a server knows of one.
type Player struct {
	ID       PlayerID `carina:"id"`
	Address  string   `doc:"where it connected from; empty for the host"`
	Identity string   `doc:"what admission made of its ticket"`
	Away     bool     `doc:"its connection broke, and it may still come back"`
}

// Players lists a server's players in the order in which they joined. A client
// knows of none.
func (p *Plugin) Players() (ids []PlayerID) {
	if p.host != nil {
		ids = append(ids, p.host.id)
	}
	for _, q := range p.peers {
		if q.id != Server {
			ids = append(ids, q.id)
		}
	}
	return ids
}

// Player describes one of [Plugin.Players].
func (p *Plugin) Player(id PlayerID) (_ Player, ok bool) {
	if q := p.peerOf(id); q != nil && id != Server {
		return Player{q.id, q.address, q.identity, q.away}, true
	}
	return Player{}, false
}

// Kick removes a player, who gets what was sent before and then the text, and does
// not reconnect. No more of its messages are heard, and OnLeft is called before
// the next tick. It does nothing for the host, or a player who has left. On a client
// it is a mistake, which goes to [app.App.Fail].
func (p *Plugin) Kick(id PlayerID, text string) {
	p.mustBeOpen()
	p.app.Fail(p.kick(id, text))
}

func (p *Plugin) kick(id PlayerID, text string) error {
	if p.isClient() {
		return fmt.Errorf("cannot kick player %d: only a server can, and this is a client", id)
	} else if q := p.peerOf(id); q != nil && q != p.host {
		p.drop(q, Reason{Kicked, text})
	}
	return nil
}

func (p *Plugin) drop(q *peer, why Reason) {
	if q.id == Server || q == p.host {
		p.now(event{what: ended, reason: why})
	} else {
		p.now(event{what: left, player: q.id, reason: why})
	}
}

// Cause is the kind of a [Reason].
type Cause uint8

// The causes.
const (
	Closed      Cause = iota // the client disconnected
	Stopped                  // the server stopped listening
	Kicked                   // by [Plugin.Kick]
	Lost                     // the connection broke, and did not come back in time
	Unreachable              // no server answered
	Untrusted                // the server's certificate was not accepted
	Mismatch                 // the ends differ in game, version or definitions
	Refused                  // admission said no, or the server is full
	Violation                // a message was malformed, too large or one too many
)

// Names makes Cause an enumeration for scripts.
func (Cause) Names() []string {
	return []string{"closed", "stopped", "kicked", "lost", "unreachable", "untrusted", "mismatch", "refused", "violation"}
}

func (c Cause) String() string { return nameOf(c.Names(), int(c)) }

// Reason says why a session ended or never began.
type Reason struct {
	Cause Cause
	Text  string `doc:"details, which may be empty and may come from the other end"`
}

func (r Reason) String() string {
	if r.Text == "" {
		return r.Cause.String()
	}
	return r.Cause.String() + ": " + r.Text
}
