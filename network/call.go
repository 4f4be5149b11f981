package network

import (
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/network/internal/wire"
	"github.com/carina-engine/carina/registry"
)

// CallOptions says who may make a remote call.
type CallOptions struct {
	Anyone bool `doc:"any player may call it, and not only the entity's owner"`
}

// AllowCall lets clients call one member on replicated entities that they own. name
// is "Component.member", for a method or for a field or property to set, or else
// the name of a signal to emit. Only the server needs to call it. A client that
// calls what was never allowed is dropped.
func (p *Plugin) AllowCall(name string, options CallOptions) error {
	p.mustBeOpen()
	if owner, member, ok := strings.Cut(name, "."); ok {
		m, err := p.member(owner, member)
		if err != nil {
			return err
		} else if m.ReadOnly {
			return fmt.Errorf("%s is read-only", name)
		}
	} else if name == "" {
		return errors.New(`name a member as "Component.member", or a signal`)
	}
	registryx.DeclareIn(p.app.Registry, "network.allowCall", p.calls, name, options)
	p.offered[name] = true
	return nil
}

func (p *Plugin) member(owner, name string) (*registry.Member, error) {
	t, err := p.app.Registry.Type(owner)
	if err != nil {
		return nil, err
	}
	return t.Member(name)
}

// Caller returns the player whose remote call is running, or else [Server].
func (p *Plugin) Caller() PlayerID { return p.caller }

// Call asks the server to call what it has allowed, under the same name, on a
// replicated entity. Calls keep their order among reliable messages. The result is
// the member's, in the forms that package registry returns, or else an error if it
// failed or was refused, or the session ended first.
func (p *Plugin) Call(e ecs.Entity, name string, args ...any) *registry.Future[any] {
	result := &registry.Future[any]{}
	var id uint64
	if p.hooks.entities != nil {
		id = p.hooks.entities.IDOf(e)
	}
	if p.me == Server {
		result.Settle(nil, fmt.Errorf("cannot call %s: there is no player here", name))
		return result
	} else if id == 0 {
		result.Settle(nil, fmt.Errorf("cannot call %s on %s: it is not replicated", name, p.app.Registry.Describe(e)))
		return result
	}
	data, err := wire.AppendAny(wire.AppendString(binary.AppendUvarint(nil, id), name), registry.Export(args), p.hooks.entities)
	if err == nil && len(data) > p.sendable()-binary.MaxVarintLen64 {
		err = fmt.Errorf("the arguments have more than %d bytes", p.sendable())
	}
	if err != nil {
		result.Settle(nil, fmt.Errorf("cannot call %s: %w", name, err))
		return result
	}
	number := p.await(forCall, func(e event) {
		defer p.survive("what waits for the call", name)
		switch {
		case e.what == ended:
			result.Settle(nil, fmt.Errorf("the call of %s has no answer, since the session ended (%v)", name, e.reason))
		case e.reason.Cause == Refused:
			result.Settle(nil, errors.New(e.reason.Text))
		default:
			result.Settle(e.result, nil)
		}
	})
	p.toServer(kindCall, append(binary.AppendUvarint(nil, number), data...), true)
	return result
}

func (p *Plugin) receiveCall(from *peer, data []byte) error {
	if from.id == Server || p.hooks.entities == nil {
		return errors.New("only a server takes calls")
	}
	r := wire.Reader{Data: data}
	number, e, name := r.Uint(), p.hooks.entities.EntityOf(r.Uint()), r.Text()
	args, isList := r.Any(p.hooks.entities).([]any)
	options, allowed := p.calls[name]
	switch err := r.End(); {
	case err != nil:
		return fmt.Errorf("a call: %w", err)
	case !isList:
		return errors.New("a call has no list of arguments")
	case !p.offered[name] && (p.host == nil || from.id != p.host.id):
		return fmt.Errorf("the server does not allow a call of %.64q", name)
	}
	answer := func(value any, err error) {
		reply := binary.AppendUvarint(nil, number)
		if err == nil {
			var whole []byte
			if whole, err = wire.AppendAny(append(reply, 1), value, p.hooks.entities); err == nil && len(whole) <= mostBytes {
				p.toPlayer(from, kindReply, whole, true)
				return
			}
			err = fmt.Errorf("the result of %s cannot be sent", name)
		}
		p.toPlayer(from, kindReply, wire.AppendString(append(reply, 0), brief(err.Error())), true)
	}
	// The entity may have gone or changed hands while the call was on its way.
	switch {
	case !allowed:
		answer(nil, fmt.Errorf("the server does not allow a call of %.64q", name))
	case e.IsZero() || e.IsLocal():
		answer(nil, fmt.Errorf("cannot call %s: the entity is gone", name))
	case !options.Anyone && p.hooks.ownerOf(e) != from.id:
		answer(nil, fmt.Errorf("cannot call %s: the entity is not yours", name))
	default:
		value, err := p.invoke(from.id, e, name, args)
		if later, ok := value.(registry.Awaitable); ok {
			later.Await(answer)
		} else {
			answer(value, err)
		}
	}
	return nil
}

func (p *Plugin) invoke(caller PlayerID, e ecs.Entity, name string, args []any) (value any, err error) {
	returned := false
	defer p.survive("the remote call", name)
	defer func() {
		if p.caller = Server; !returned {
			err = fmt.Errorf("%s failed on the server", name)
		}
	}()
	p.caller = caller
	value, err = p.callMember(e, name, args)
	returned = true
	return value, err
}

func (p *Plugin) callMember(e ecs.Entity, name string, args []any) (any, error) {
	owner, member, isMember := strings.Cut(name, ".")
	if !isMember {
		return nil, p.signal(e, name, args)
	}
	m, failure := p.member(owner, member)
	switch {
	case failure != nil:
		return nil, failure
	case hasPath(args) && takesEntity(m):
		// The registry would look it up, and so reach what is not replicated.
		return nil, fmt.Errorf("%s takes replicated entities from a client, not paths", name)
	case m.Kind == registry.Method:
		return m.Call(e, args...)
	case len(args) != 1:
		return nil, fmt.Errorf("%s is set by one value, not %d", name, len(args))
	}
	return nil, m.Set(e, args[0])
}

// signal keeps its handlers' errors, which name the server's files, from the client.
func (p *Plugin) signal(e ecs.Entity, name string, args []any) error {
	if !slices.ContainsFunc(p.app.Registry.Signals(e), func(s registry.Signal) bool { return s.Name == name && len(s.Params) == len(args) }) {
		return fmt.Errorf("the entity has no signal %s with %d arguments", name, len(args))
	}
	for _, c := range p.app.Registry.Connections(e) {
		if c.Signal == name && hasPath(args) {
			return fmt.Errorf("%s takes replicated entities from a client, not paths", name)
		}
	}
	if err := p.app.Registry.Emit(e, name, args...); err != nil {
		p.app.Fail(err)
		return fmt.Errorf("%s failed on the server", name)
	}
	return nil
}

func hasPath(value any) bool {
	switch v := value.(type) {
	case string:
		return strings.HasPrefix(v, "/")
	case []any:
		return slices.ContainsFunc(v, hasPath)
	case map[string]any:
		for _, item := range v {
			if hasPath(item) {
				return true
			}
		}
	}
	return false
}

func takesEntity(m *registry.Member) bool {
	if m.Kind != registry.Method {
		return holdsEntity(m.Type, nil)
	}
	return slices.ContainsFunc(m.Params, func(p registry.Param) bool { return holdsEntity(p.Type, nil) })
}

func holdsEntity(typ reflect.Type, outer []reflect.Type) bool {
	switch k := typ.Kind(); {
	case typ == reflect.TypeFor[ecs.Entity]():
		return true
	case slices.Contains(outer, typ):
	case k == reflect.Slice || k == reflect.Array || k == reflect.Pointer:
		return holdsEntity(typ.Elem(), append(outer, typ))
	case k == reflect.Struct:
		for f := range typ.Fields() {
			if holdsEntity(f.Type, append(outer, typ)) {
				return true
			}
		}
	}
	return false
}

func (p *Plugin) receiveReply(from *peer, data []byte) error {
	if from.id != Server || p.hooks.entities == nil {
		return errors.New("only a client takes the answer to a call")
	}
	r := wire.Reader{Data: data}
	number, answer := r.Uint(), event{}
	if r.Bool() {
		answer.result = r.Any(p.hooks.entities)
	} else {
		answer.reason = Reason{Refused, r.Text()}
	}
	if err := r.End(); err != nil {
		return fmt.Errorf("the answer to a call: %w", err)
	} else if number&forCall == 0 {
		return errors.New("an answer belongs to no call")
	}
	p.requests.settle(number, answer)
	return nil
}
