// Package network joins clients to a server that has the last word, over QUIC.
//
//	To                                  use
//	be a server, or a host that plays   Plugin.Listen, Plugin.OnJoined, Plugin.OnLeft, Plugin.Kick
//	be a client                         Plugin.Connect, Plugin.OnConnected, Plugin.OnDisconnected
//	send and hear messages              Define
//	copy entities to clients            Replicated, Replicate, Plugin.SetInterest, Plugin.Owned
//	let clients call a method           Plugin.AllowCall, Plugin.Call
//	wait for a database                 Go
//	measure, or try a bad connection    Plugin.Stats, Plugin.Simulate
//	test                                package playtest
//
// Everything that arrives is handed to the game on the App's goroutine, between
// ticks, as recorded input. Use the plugin there too: between frames, in a
// handler, or in a system that runs alone.
package network

import (
	"context"
	"errors"
	"net"
	"reflect"
	"sync"
	"sync/atomic"
	"time"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/journal"
	"github.com/carina-engine/carina/internal/messages"
	"github.com/carina-engine/carina/internal/stage"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/snapshot"
	"github.com/carina-engine/carina/systems"
)

// PlayerID is a player's number, from 1. The server gives it, and never gives it
// again while its App lives.
type PlayerID uint32

// Server is the PlayerID of the server itself.
const Server PlayerID = 0

// State says what part the plugin plays.
type State uint8

// The states.
const (
	Offline      State = iota
	Connecting         // Connect was called, and the server has yet to answer
	Connected          // a client
	Reconnecting       // a client whose connection broke, within the grace time
	Listening          // a server
)

// Names makes State an enumeration for scripts.
func (State) Names() []string {
	return []string{"offline", "connecting", "connected", "reconnecting", "listening"}
}

func (s State) String() string { return nameOf(s.Names(), int(s)) }

func nameOf(names []string, i int) string {
	if i < len(names) {
		return names[i]
	}
	return "unknown"
}

// Plugin is the service /sys/servers/network. It opens no socket and starts no
// goroutine until Listen or Connect.
type Plugin struct {
	// Game and Version must be the same at both ends. Set them before Listen or Connect.
	Game, Version string
	// Sockets, if set, opens sockets in place of UDP's, as a nettest.Network does
	// in memory. No certificate or pin is then kept by default. Any goroutine may call it.
	Sockets func(address string) (net.PacketConn, error)

	app     *app.App
	journal *journal.Journal
	service registry.Builder[settings]
	self    ecs.Entity

	// What the game sees. Only events change it, so that a replay has it too.
	state    State
	epoch    uint64 // counts the starts and ends, to tell old connections' events
	me       PlayerID
	address  string
	peers    []*peer // a server's remote players by id, or a client's server
	host     *peer   // the player on a server that plays
	caller   PlayerID
	limit    int // of the bytes that a client's server takes in a message
	requests requests

	types    map[uint32]*messageType
	named    map[string]*messageType
	terms    terms
	lapsed   map[string]func() // what ends each term that scripts no longer declare
	calls    map[string]CallOptions
	offered  map[string]bool // the calls that have ever been allowed
	hooks    hooks
	handlers handlers
	scratch  []byte

	admitScript   registry.Callable
	scriptSession scriptSession
	replication   replication
	prediction    prediction

	// The outside, which a replay does without.
	server  *server
	client  *client
	inbox   inbox
	stopped <-chan struct{} // closed when the last server's socket is
	lastID  atomic.Uint32
	traffic traffic
	faults  faults
	ctx     context.Context
	cancel  context.CancelFunc
	// lingering ends when ends that leave may wait no longer for the other to hear.
	lingering context.Context
	cutOff    context.CancelFunc
	working   sync.WaitGroup // the game's work
	running   sync.WaitGroup // the connections' goroutines
}

// Open implements [app.Plugin].
func (p *Plugin) Open(a *app.App) error {
	if p.app != nil {
		return errors.New("this network.Plugin is open already; each App needs its own")
	}
	p.app, p.journal = a, journal.Of(a.World)
	p.types, p.named, p.terms, p.calls = map[uint32]*messageType{}, map[string]*messageType{}, terms{}, map[string]CallOptions{}
	p.lapsed, p.offered = map[string]func(){}, map[string]bool{}
	p.ctx, p.cancel = context.WithCancel(context.Background())
	p.lingering, p.cutOff = context.WithCancel(context.Background())
	snapshot.Local[messages.Types](a.Snapshots)
	ecs.Resource[messages.Types](a.World).ByName = map[string]reflect.Type{}
	p.journal.Handle(eventsCommand, p.applyBatch)
	p.handle(kindMessage, p.receiveMessage)
	p.handle(kindCall, p.receiveCall)
	p.handle(kindReply, p.receiveReply)
	p.register(a.Registry)
	a.Systems.Add(systems.FrameInput, "network.receive", func(systems.Tick) { p.pump() })
	a.Snapshots.OnRestore(p.restored)
	stage.Of(a.World).Keep(func() func() {
		epoch := p.epoch
		return func() {
			if p.epoch != epoch {
				p.Disconnect()
			}
		}
	})
	if err := p.openReplication(); err != nil {
		return err
	}
	p.openPrediction()
	p.export(a.Registry)
	return nil
}

// workGrace is how long Close lets the work of [Go] run before it cancels that.
const workGrace = 5 * time.Second

// Close tells the other end that this one has gone, and waits up to 2 s for it to hear
// that. It also waits for the work given to [Go]. It calls no handler: to have those of
// OnLeft run, call Disconnect and run one more frame first.
func (p *Plugin) Close() error {
	if p.app == nil {
		return nil
	}
	p.hangUp(Reason{Cause: p.farewell()})
	defer time.AfterFunc(closeLinger, p.cutOff).Stop()
	patience := time.AfterFunc(workGrace, p.cancel)
	p.working.Wait()
	patience.Stop()
	p.cancel()
	p.running.Wait()
	return nil
}

func (p *Plugin) mustBeOpen() {
	if p.app == nil {
		panic("network: the plugin is not open; pass it to App.Use first")
	}
}

// restored ends a client's session, since its world is no longer the server's.
func (p *Plugin) restored() {
	if p.isClient() && !p.journal.Playing() {
		p.inbox.add(event{what: ended, epoch: p.epoch, reason: Reason{Closed, "the game was loaded or rewound"}})
	}
}

// State returns what part the plugin plays now.
func (p *Plugin) State() State { return p.state }

// IsServer reports whether the plugin is listening.
func (p *Plugin) IsServer() bool { return p.state == Listening }

func (p *Plugin) isClient() bool { return p.state != Offline && p.state != Listening }

// Me returns the id of the player here. It is [Server] where there is none.
func (p *Plugin) Me() PlayerID { return p.me }

// Address returns where a server listens, with the port that it got, or what a
// client connects to.
func (p *Plugin) Address() string { return p.address }

// Disconnect leaves the server, gives up connecting, or stops listening. What was
// sent before still arrives. The state is Offline at once, so Connect may follow;
// OnLeft and OnDisconnected are called before the next tick.
func (p *Plugin) Disconnect() { p.Stop("") }

// Stop is Disconnect with a text, which a server's clients get in their [Reason].
func (p *Plugin) Stop(text string) {
	if p.state != Offline {
		p.now(event{what: ended, reason: Reason{p.farewell(), text}})
	}
}

func (p *Plugin) farewell() Cause {
	if p.IsServer() {
		return Stopped
	}
	return Closed
}

// hangUp closes the sockets, without waiting.
func (p *Plugin) hangUp(why Reason) {
	if p.server != nil {
		p.stopped = p.server.stop(why)
	} else if p.client != nil {
		p.client.stop(why)
	}
	p.server, p.client = nil, nil
}
