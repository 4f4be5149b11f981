package remote

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/suggest"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/remote/internal/jsonrpc"
)

// methods is the protocol after hello. Clients depend on each name, and on the
// order of the parameters.
var methods = map[string]method{
	"eval":     {[]string{"script"}, (*client).eval},
	"complete": {[]string{"line"}, (*client).complete},
	"lookup":   {[]string{"path"}, (*client).lookup},
	"select":   {[]string{"path"}, onObject((*client).choose)},
	"children": {[]string{"path", "offset?", "limit?"}, onObject((*client).children)},
	"search":   {[]string{"pattern", "offset?", "limit?"}, (*client).search},
	"describe": {[]string{"path?"}, (*client).describe},
	"get":      {[]string{"path?", "member"}, onMember((*client).get)},
	"set":      {[]string{"path?", "member", "value"}, onMember((*client).set)},
	"call":     {[]string{"path?", "member", "args?"}, onMember((*client).call)},
	"create":   {[]string{"class", "path?", "props?"}, (*client).create},
	"destroy":  {[]string{"path"}, onObject((*client).destroy)},
	"add":      {[]string{"path", "component", "props?"}, onObject((*client).add)},
	"remove":   {[]string{"path", "component"}, onObject((*client).remove)},
	"emit":     {[]string{"path", "signal", "args?"}, onObject((*client).emit)},
}

// usualPage is how many objects a list holds unless the client says.
const usualPage = 1000

func (c *client) registry() *registry.Registry { return c.plugin.app.Registry }

func onObject(run func(*client, ecs.Entity, arguments) (any, error)) func(*client, arguments) (any, error) {
	return func(c *client, a arguments) (any, error) {
		e, err := c.find(a.text("path"))
		if err != nil {
			return nil, err
		}
		return run(c, e, a)
	}
}

// onMember finds a member of an object or, without a path, a function or value.
func onMember(run func(*client, ecs.Entity, *registry.Member, arguments) (any, error)) func(*client, arguments) (any, error) {
	return func(c *client, a arguments) (_ any, err error) {
		var e ecs.Entity
		var m *registry.Member
		if a["path"] == nil {
			m, err = c.function(a.text("member"))
		} else if e, err = c.find(a.text("path")); err == nil {
			m, err = c.member(e, a.text("member"))
		}
		if err != nil {
			return nil, err
		}
		return run(c, e, m, a)
	}
}

func (c *client) function(name string) (*registry.Member, error) {
	var names []string
	for _, m := range c.registry().Functions() {
		if m.Name == name {
			return m, nil
		}
		names = append(names, m.Name)
	}
	return nil, fmt.Errorf("no path was given, and there is no function or value %.80q%s", name, suggest.Hint(name, names))
}

// member takes "Shape.size" for one that another component's hides.
func (c *client) member(e ecs.Entity, name string) (m *registry.Member, err error) {
	r := c.registry()
	component, plain, qualified := strings.Cut(name, ".")
	if !qualified {
		return r.Member(e, name)
	}
	t := r.Common()
	if component != t.Name {
		t, err = r.Type(component)
	}
	if err == nil {
		m, err = t.Member(plain)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", r.Describe(e), err)
	}
	return m, nil
}

func (c *client) eval(a arguments) (any, error) {
	result, err := c.session.Eval(a.text("script"))
	return later(func(answer func(any, error)) {
		if err != nil || !c.session.Then(func(result string, err error) { answer(c.evaluated(result, err)) }) {
			answer(c.evaluated(result, err))
		}
	}), nil
}

func (c *client) evaluated(result string, err error) (any, error) {
	if err != nil {
		failure := jsonrpc.Errorf(jsonrpc.Failed, "%v", err)
		failure.Data = map[string]string{"printed": c.printed.take()}
		return nil, failure
	}
	return evaluation{c.printed.take(), result}, nil
}

func (c *client) complete(a arguments) (any, error) {
	head, candidates := c.session.Complete(a.text("line"))
	return completion{head, append([]string{}, candidates[:min(len(candidates), usualPage)]...)}, nil
}

func (c *client) lookup(a arguments) (any, error) {
	// Unlike find, this spends no time on what a missing name may have meant.
	e, isHandle := parseHandle(a.text("path"))
	if !isHandle {
		e, _ = c.registry().Deref(c.session.Cursor().Current(), registry.Ref(a.text("path")))
	}
	return c.encode(e, nil), nil
}

func (c *client) choose(e ecs.Entity, _ arguments) (any, error) {
	c.session.Cursor().MoveTo(e)
	return c.encode(e, nil), nil
}

func (c *client) children(e ecs.Entity, a arguments) (any, error) {
	return c.page(c.plugin.app.World.Children(e), a), nil
}

func (c *client) search(a arguments) (any, error) {
	found, err := c.registry().Search(c.session.Cursor().Current(), a.text("pattern"))
	return c.page(slices.Values(found), a), err
}

type page struct {
	Objects []reference `json:"objects"`
	Total   int         `json:"total"`
}

// page ends early rather than outgrow a message, whatever limit was asked for.
func (c *client) page(all iter.Seq[ecs.Entity], a arguments) page {
	const punctuation = len(`{"$object":"","class":""},`)
	p, offset, limit, room := page{Objects: []reference{}}, a.count("offset", 0), a.count("limit", usualPage), jsonrpc.MaxMessage/4
	for e := range all {
		if p.Total++; p.Total > offset && len(p.Objects) < limit && room > 0 {
			ref := c.reference(e)
			p.Objects, room = append(p.Objects, ref), room-len(ref.Path)-len(ref.Class)-punctuation
		}
	}
	return p
}

func (c *client) get(e ecs.Entity, m *registry.Member, _ arguments) (any, error) {
	value, err := m.Get(e)
	return c.encode(value, m.Type), err
}

func (c *client) set(e ecs.Entity, m *registry.Member, a arguments) (any, error) {
	value, err := c.decode(a["value"], m.Type)
	if err != nil {
		return nil, err
	}
	return nil, m.Set(e, value)
}

func (c *client) call(e ecs.Entity, m *registry.Member, a arguments) (_ any, err error) {
	args, _ := a["args"].([]any)
	for i, arg := range args {
		var wanted registry.Param
		if len(m.Params) > 0 {
			wanted = m.Params[min(i, len(m.Params)-1)] // only a variadic one takes more
		}
		if args[i], err = c.decode(arg, wanted.Type); err != nil {
			return nil, err
		}
	}
	result, err := m.Call(e, args...)
	if future, ok := result.(registry.Awaitable); ok && err == nil {
		return c.awaiting(future), nil
	}
	return c.encode(result, m.Type), err
}

func (c *client) props(a arguments) (map[string]any, error) {
	decoded, err := c.decode(a["props"], nil)
	props, ok := decoded.(map[string]any)
	if err == nil && decoded != nil && !ok {
		err = jsonrpc.Errorf(jsonrpc.InvalidParams, `"props" must hold members, not a reference`)
	}
	return props, err
}

func (c *client) create(a arguments) (any, error) {
	props, err := c.props(a)
	if err != nil {
		return nil, err
	}
	var e ecs.Entity
	var path string
	if a["path"] == nil {
		e, err = c.registry().Spawn(a.text("class"), props)
	} else if path, err = c.session.Cursor().Absolute(a.text("path")); err == nil {
		e, err = c.registry().Create(a.text("class"), path, props)
	}
	return c.encode(e, nil), err
}

func (c *client) destroy(e ecs.Entity, _ arguments) (any, error) {
	return nil, c.registry().Destroy(e)
}

func (c *client) add(e ecs.Entity, a arguments) (any, error) {
	props, err := c.props(a)
	if err != nil {
		return nil, err
	}
	return nil, c.registry().Add(e, a.text("component"), props)
}

func (c *client) remove(e ecs.Entity, a arguments) (any, error) {
	return c.registry().Remove(e, a.text("component"))
}

func (c *client) emit(e ecs.Entity, a arguments) (any, error) {
	decoded, err := c.decode(a["args"], nil)
	if err != nil {
		return nil, err
	}
	args, _ := decoded.([]any)
	return nil, c.registry().Emit(e, a.text("signal"), args...)
}
