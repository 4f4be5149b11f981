package network

import (
	"encoding/binary"
	"errors"
	"fmt"
	"hash/fnv"
	"maps"
	"math"
	"reflect"
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/messages"
	"github.com/carina-engine/carina/internal/suggest"
	"github.com/carina-engine/carina/network/internal/wire"
)

// Direction says who may send a type of message. Clients never reach one another.
type Direction uint8

// The directions.
const (
	ToServer Direction = iota
	ToClient
	BothWays
)

// Names makes Direction an enumeration for scripts.
func (Direction) Names() []string { return []string{"server", "client", "both"} }

// Option changes a type of message.
type Option func(*messageType)

// Unreliable sends each message in a datagram, which may be lost or overtaken, but
// is never held up by an earlier loss. One of over about 1,000 bytes goes reliably.
func Unreliable(t *messageType) { t.unreliable = true }

// Login marks a message of logging in, which the legacy layer, if it is on, encrypts
// with RC6 in place of triple DES. One with a secret field is marked already.
func Login(t *messageType) { t.login = true }

// Named gives the name that scripts and errors use, in place of the Go type's.
func Named(name string) Option { return func(t *messageType) { t.name = name } }

type messageType struct {
	number     uint32
	name       string
	direction  Direction
	unreliable bool
	login      bool
	typ        reflect.Type
	codec      *wire.Codec
	scripted   bool
	listeners  []*listener
}

// listener hears one type of message.
type listener struct {
	hear  func(from PlayerID, message reflect.Value)
	ended func() bool // may be nil
}

func (t *messageType) kind() kind {
	if t.login || t.codec.HasSecrets() {
		return kindMessage | asLogin
	}
	return kindMessage
}

func (t *messageType) shape() string {
	delivery := "reliable"
	if t.unreliable {
		delivery = "unreliable"
	}
	return fmt.Sprintf("number %d, to %s, %s, %s", t.number, nameOf(t.direction.Names(), int(t.direction)), delivery, t.codec.Shape())
}

// Message is a type of message, whose content is the struct T.
type Message[T any] struct {
	p *Plugin
	t *messageType
}

// Define registers a type of message, for Go and for scripts. Both ends define the
// same ones before they connect. A number of 0 is made from the name. It panics if
// the name or number is taken, or T cannot be sent.
//
// T's exported fields are booleans, numbers, strings, replicated entities, and
// arrays, slices and structs of those. Tags set bounds, which both ends check:
//
//	net:"max=16"      the most characters of a string or items of a slice; else 1,024
//	net:"each=16"     the same for each item of a slice
//	min:"0" max:"9"   the range of its numbers
//	net:"secret"      a recording has it empty
//	net:"-"           it is not sent
func Define[T any](p *Plugin, number uint32, direction Direction, options ...Option) *Message[T] {
	p.mustBeOpen()
	t := &messageType{number: number, name: reflect.TypeFor[T]().Name(), direction: direction, typ: reflect.TypeFor[T]()}
	for _, option := range options {
		option(t)
	}
	if err := p.define(t); err != nil {
		panic("network: " + err.Error())
	}
	return &Message[T]{p, t}
}

func (p *Plugin) define(t *messageType) (err error) {
	if t.number == 0 {
		sum := fnv.New32a()
		_, _ = sum.Write([]byte(t.name)) // a hash takes anything
		t.number = sum.Sum32()>>12 | 1<<20
	}
	if t.name == "" || t.typ.Kind() != reflect.Struct || t.direction > BothWays {
		return fmt.Errorf("a message needs a name, a direction and a struct, not %q and %v", t.name, t.typ)
	} else if t.codec, err = wire.For(t.typ); err != nil {
		return fmt.Errorf("the message %s: %w", t.name, err)
	}
	if p.isSignal(t.name) {
		return fmt.Errorf("%s is one of the network's signals; give the message another name", t.name)
	}
	old := p.named[t.name]
	if other := p.types[t.number]; other != nil && other != old {
		return fmt.Errorf("the messages %s and %s both have the number %d; give one another", other.name, t.name, t.number)
	}
	switch {
	case old == nil:
	case t.scripted && old.shape() == t.shape():
		return nil
	case !t.scripted || !old.scripted:
		return fmt.Errorf("the message %s is defined already, as %s", t.name, old.shape())
	}
	if err := p.agree(messageTerm+t.name, t.shape()); err != nil {
		return err
	}
	p.setType(t.name, t)
	return nil
}

const messageTerm = "message "

// setType gives a name a type, or with nil none. An edited type keeps its listeners.
func (p *Plugin) setType(name string, t *messageType) {
	old, byName := p.named[name], ecs.Resource[messages.Types](p.app.World).ByName
	if old != nil {
		delete(p.types, old.number)
		delete(p.named, name)
		delete(byName, name)
	}
	if t == nil {
		return
	} else if old != nil {
		t.listeners = old.listeners
	}
	p.types[t.number], p.named[name], byName[name] = t, t, t.typ
}

func (p *Plugin) typeNamed(name string) (*messageType, error) {
	if t := p.named[name]; t != nil {
		return t, nil
	}
	return nil, fmt.Errorf("there is no message %q%s", name, suggest.HintOrList(name, slices.Sorted(maps.Keys(p.named))))
}

// On adds a handler. from is the player who sent the message, as the server knows,
// or else [Server]. A handler's panic is reported, and the game goes on.
func (m *Message[T]) On(handler func(from PlayerID, message T)) {
	m.t.listeners = append(m.t.listeners, &listener{hear: func(from PlayerID, v reflect.Value) {
		message, _ := reflect.TypeAssert[*T](v.Addr())
		handler(from, *message)
	}})
}

// Check returns the error that sending a message would report, if it is out of its
// bounds. It is for what a player has typed.
func (m *Message[T]) Check(message T) error {
	_, err := m.p.encode(m.t, reflect.ValueOf(&message).Elem())
	return err
}

// Send sends from a client or a host to the server. While connecting or
// reconnecting, a reliable message waits; offline, any is dropped. A message that
// is out of its bounds or direction goes to [app.App.Fail], here and below.
func (m *Message[T]) Send(message T) {
	m.p.app.Fail(m.p.sendToServer(m.t, reflect.ValueOf(&message).Elem()))
}

// SendTo sends from the server to one player, unless that one has left.
func (m *Message[T]) SendTo(to PlayerID, message T) {
	m.p.app.Fail(m.p.sendToPlayers(m.t, reflect.ValueOf(&message).Elem(), []PlayerID{to}, false))
}

// Multicast sends from the server to some players, and encodes only once.
func (m *Message[T]) Multicast(to []PlayerID, message T) {
	m.p.app.Fail(m.p.sendToPlayers(m.t, reflect.ValueOf(&message).Elem(), to, false))
}

// Broadcast sends from the server to every player, the host included, but those given.
func (m *Message[T]) Broadcast(message T, except ...PlayerID) {
	m.p.app.Fail(m.p.sendToPlayers(m.t, reflect.ValueOf(&message).Elem(), except, true))
}

// sendable returns the most bytes that the other end takes in a message.
func (p *Plugin) sendable() int {
	if p.isClient() {
		return p.limit
	}
	return mostBytes
}

// encode returns bytes that last until its next call.
func (p *Plugin) encode(t *messageType, v reflect.Value) (_ []byte, err error) {
	p.scratch, err = t.codec.Append(binary.AppendUvarint(p.scratch[:0], uint64(t.number)), v, p.hooks.entities)
	if err == nil && len(p.scratch) > p.sendable() {
		err = fmt.Errorf("it has %d bytes, and the limit is %d", len(p.scratch), p.sendable())
	}
	if err != nil {
		return nil, fmt.Errorf("cannot send %s: %w", t.name, err)
	}
	return p.scratch, nil
}

func (p *Plugin) sendToServer(t *messageType, v reflect.Value) error {
	data, err := p.encode(t, v)
	switch {
	case err != nil:
		return err
	case t.direction == ToClient:
		return fmt.Errorf("%s goes from the server to clients; use sendTo or broadcast", t.name)
	case p.IsServer() && p.host == nil:
		return fmt.Errorf("cannot send %s to the server: this is the server, and it does not play", t.name)
	}
	p.toServer(t.kind(), data, !t.unreliable)
	return nil
}

func (p *Plugin) toServer(k kind, data []byte, reliable bool) {
	if p.host != nil {
		p.loop(p.host.id, k, data)
	} else if p.isClient() {
		p.send(p.peers[0], k, data, reliable)
	}
}

func (p *Plugin) toPlayer(to *peer, k kind, data []byte, reliable bool) {
	if p.host != nil && to.id == p.host.id {
		p.loop(Server, k, data)
	} else {
		p.send(to, k, data, reliable)
	}
}

// loop carries data between a host and its own server.
func (p *Plugin) loop(from PlayerID, k kind, data []byte) {
	if !p.journal.Playing() && !p.journal.Held {
		p.inbox.add(event{what: looped, epoch: p.epoch, player: from, kind: k &^ asLogin, data: slices.Clone(data)})
	}
}

// sendToPlayers sends to those listed, or else to all others.
func (p *Plugin) sendToPlayers(t *messageType, v reflect.Value, listed []PlayerID, others bool) error {
	data, err := p.encode(t, v)
	switch {
	case err != nil:
		return err
	case t.direction == ToServer:
		return fmt.Errorf("%s goes from clients to the server; use send", t.name)
	case p.isClient():
		return fmt.Errorf("cannot send %s to players: a client reaches only the server", t.name)
	case !others:
		for _, id := range listed {
			if q := p.peerOf(id); q != nil {
				p.toPlayer(q, t.kind(), data, !t.unreliable)
			}
		}
		return nil
	case p.host != nil && !slices.Contains(listed, p.host.id):
		p.loop(Server, kindMessage, data)
	}
	for _, q := range p.peers {
		if !slices.Contains(listed, q.id) {
			p.send(q, t.kind(), data, !t.unreliable)
		}
	}
	return nil
}

// typeOf takes the number off a message.
func (p *Plugin) typeOf(data []byte) (t *messageType, content []byte, err error) {
	r := wire.Reader{Data: data}
	number := r.Uint()
	if r.Err != nil {
		return nil, nil, errors.New("a message has no type")
	} else if t = p.types[uint32(number)]; t == nil || number > math.MaxUint32 {
		return nil, nil, fmt.Errorf("there is no message with the number %d", number)
	}
	return t, r.Data, nil
}

func (p *Plugin) receiveMessage(from *peer, data []byte) error {
	t, content, err := p.typeOf(data)
	if err != nil {
		return err
	} else if t.direction != BothWays && (t.direction == ToClient) != (from.id == Server) {
		return fmt.Errorf("the message %s does not go that way", t.name)
	}
	v := reflect.New(t.typ).Elem()
	if err := t.codec.Decode(content, v, p.hooks.entities); err != nil {
		return fmt.Errorf("the message %s: %w", t.name, err)
	}
	for _, l := range t.listeners {
		p.hear(t, l, from.id, v)
	}
	return nil
}

func (p *Plugin) hear(t *messageType, l *listener, from PlayerID, v reflect.Value) {
	defer p.survive("a handler of the message", t.name)
	if l.ended == nil || !l.ended() {
		l.hear(from, v)
	}
}

// redact returns a message as it may be recorded. Of a malformed one, which may
// hold a secret anywhere, only the number is kept.
func (p *Plugin) redact(data []byte) []byte {
	t, content, err := p.typeOf(data)
	if err != nil || !t.codec.HasSecrets() {
		return data
	}
	number := slices.Clip(data[:len(data)-len(content)])
	if clean, err := t.codec.Redact(content); err == nil {
		return append(number, clean...)
	}
	return number
}
