package network

import (
	"fmt"
	"runtime/debug"
)

// handlers are the game's.
type handlers struct {
	joined, returned, away []func(PlayerID)
	left                   []func(PlayerID, Reason)
	connected              []func()
	disconnected           []func(Reason)
	reconnecting           []func()
	reconnected            []func()
}

// OnJoined adds a server's handler for a new player, the host included. It comes
// before any of that player's messages.
func (p *Plugin) OnJoined(f func(PlayerID)) { p.handlers.joined = append(p.handlers.joined, f) }

// OnLeft adds a server's handler for a player who has gone for good. Each
// OnJoined is followed by one, unless the App closes first.
func (p *Plugin) OnLeft(f func(PlayerID, Reason)) { p.handlers.left = append(p.handlers.left, f) }

// OnAway adds a server's handler for a player whose connection broke. OnReturned
// or OnLeft follows.
func (p *Plugin) OnAway(f func(PlayerID)) { p.handlers.away = append(p.handlers.away, f) }

// OnReturned adds a server's handler for a player who has reconnected.
func (p *Plugin) OnReturned(f func(PlayerID)) { p.handlers.returned = append(p.handlers.returned, f) }

// OnConnected adds a client's or a host's handler for the start of its session.
func (p *Plugin) OnConnected(f func()) { p.handlers.connected = append(p.handlers.connected, f) }

// OnDisconnected adds a client's or a host's handler for the end of its session.
// Each Connect is followed by one, also if it failed or was given up, unless the
// App closes first.
func (p *Plugin) OnDisconnected(f func(Reason)) {
	p.handlers.disconnected = append(p.handlers.disconnected, f)
}

// OnReconnecting adds a client's handler for a broken connection. OnReconnected or
// OnDisconnected follows.
func (p *Plugin) OnReconnecting(f func()) {
	p.handlers.reconnecting = append(p.handlers.reconnecting, f)
}

// OnReconnected adds a client's handler for a session that goes on.
func (p *Plugin) OnReconnected(f func()) { p.handlers.reconnected = append(p.handlers.reconnected, f) }

// survive, when deferred, reports a panic in the game's code in place of ending
// the game.
func (p *Plugin) survive(what, name string) {
	if value := recover(); value != nil {
		p.app.Fail(fmt.Errorf("%s %s panicked: %v\n\n%s", what, name, value, debug.Stack()))
	}
}

// announce calls the Go handlers of one of the service's signals, and emits it.
func announce[F any](p *Plugin, signal string, all []F, call func(F), args ...any) {
	for _, f := range all {
		func() {
			defer p.survive("a handler of the network's signal", signal)
			call(f)
		}()
	}
	defer p.survive("a handler of the network's signal", signal)
	p.app.Fail(p.app.Registry.Emit(p.self, signal, args...))
}

func (p *Plugin) announcePlayer(signal string, all []func(PlayerID), id PlayerID) {
	announce(p, signal, all, func(f func(PlayerID)) { f(id) }, float64(id))
}

func (p *Plugin) announceSession(signal string, all []func()) {
	announce(p, signal, all, func(f func()) { f() })
}
