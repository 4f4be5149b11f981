package scriptjs

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/dop251/goja"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scriptjs/internal/compile"
)

// SystemInfo says how a script's system runs.
type SystemInfo struct {
	Name     string `doc:"The name in profiles, such as script.drift."`
	Compiled bool   `doc:"Whether it runs as a program over whole columns, on the workers."`
	Place    string `doc:"The file and line that keep it from being compiled, or else declare it."`
	Reason   string `doc:"Why it is interpreted; empty if it is not."`
}

// SetInterpret makes all systems run in the interpreter, which changes nothing
// but their speed. Call it at any time after Open.
func (p *Plugin) SetInterpret(interpret bool) { p.interpret = interpret }

// Systems lists the scripts' systems in the order in which they run. Call it
// between frames, or from a system that runs alone.
func (p *Plugin) Systems() (list []SystemInfo) {
	if p.rt == nil || p.closed {
		return nil
	}
	for _, s := range p.rt.systems.all {
		info := SystemInfo{Name: "script." + s.name, Place: s.origin}
		switch {
		case p.interpret:
			info.Reason = "compiling is turned off"
		case s.prepare() && s.compiled.detour == "":
			info.Compiled = true
		case s.compiled.result == nil:
			info.Reason = "the values that it captures cannot be read"
		default:
			info.Place, info.Reason = cmp.Or(s.compiled.result.Place, s.origin), cmp.Or(s.compiled.result.Reason, s.compiled.detour)
		}
		list = append(list, info)
	}
	return list
}

func (p *Plugin) registerSystems() {
	p.app.Registry.Function("scriptSystems()",
		"Lists the scripts' systems, whether each is compiled, and if not, which line prevents it.", p.Systems)
}

func (rt *runtime) installCompiler() { rt.systems.compiler = compile.New(rt.vm, rt.engine) }

// usedField is a field as a program knows it.
type usedField struct {
	member *registry.Member
	typ    reflect.Type
	offset uintptr
}

// moved reports whether the component has been redefined under the program.
func (u usedField) moved() bool {
	offset, _ := registryx.Offset(u.member)
	return u.member.Kind != registry.Field || u.member.Type != u.typ || offset != u.offset
}

// prepare makes the program current, and reports whether there is one.
func (s *scriptSystem) prepare() bool {
	c := &s.compiled
	if !s.current() && s.rt.do(s.scope, s.rt.plugin.limits.call, s.compile) != nil {
		c.result = nil
	}
	return c.result != nil && c.result.Program != nil
}

// current reads the captured values, and reports whether the program still
// holds. That runs none of the game's code, so it does without a guarded call,
// after which goja would have to allocate its stack again.
func (s *scriptSystem) current() bool {
	rt, c := s.rt, &s.compiled
	defer func(scope *scope, framing bool) { rt.scope, rt.framing = scope, framing }(rt.scope, rt.framing)
	rt.scope, rt.framing = s.scope, rt.framing && rt.depth > 0
	return c.result != nil && !slices.ContainsFunc(c.used, usedField.moved) && c.result.Refresh(rt.tickLength())
}

func (s *scriptSystem) compile() {
	c, dt := &s.compiled, s.rt.tickLength()
	c.try, c.run = s.tryPieces, s.runPieces
	system := compile.System{Function: s.function, Node: s.wantsNode, Field: s.field, Steady: s.steady}
	for _, t := range s.types {
		system.Views = append(system.Views, slices.Index(s.types, t))
	}
	c.used = nil
	if c.result = s.rt.systems.compiler.Compile(system); !c.result.Refresh(dt) {
		c.result = nil
	}
}

func (s *scriptSystem) field(column int, name string) (f compile.Field, err error) {
	t := s.types[column]
	m, err := t.Member(name)
	if err != nil {
		return f, err
	}
	name = t.Name + "." + name
	if m.Kind != registry.Field || inherited(m.Name) {
		return f, fmt.Errorf("%s is a method or is worked out, not a stored field", name)
	}
	offset, direct := registryx.Offset(m)
	s.compiled.used = append(s.compiled.used, usedField{m, m.Type, offset})
	f = compile.Field{Column: column, Offset: offset, Kind: m.Type.Kind(), Lanes: registryx.Lanes(m), Uniform: registryx.Uniform(m), Min: m.Min, Max: m.Max}
	if f.Lanes != nil {
		f.Kind = reflect.Float32
	} else if f.Kind > reflect.Float64 || m.Choices() != nil {
		return f, fmt.Errorf("%s is not a number, a boolean or a vector", name)
	}
	if m.ReadOnly {
		f.Locked = name + " is read-only"
	} else if !direct {
		f.Locked = "each change to a " + t.Name + " is checked by Go code"
	}
	return f, nil
}

// steady lets a system read the engine's values, and the fields of entities
// that it does not itself visit.
func (s *scriptSystem) steady(o *goja.Object, key string) func() bool {
	apart := func(e ecs.Entity) bool { return e.IsLocal() || !s.matches(e) }
	if o == s.rt.engine || o.ExportType() == reflect.TypeFor[*namespace]() {
		return func() bool { return true }
	}
	switch h := handlerOf(o).(type) {
	case nil:
		return nil
	case *vector:
		return func() bool { return h.member == nil || h.member.Kind == registry.Field && apart(h.of.e) }
	case *view:
		return func() bool { return h.member(key).Kind == registry.Field && apart(h.e) }
	case *node:
		return func() bool {
			m, _ := h.resolve(key)
			return (m == nil || m.Kind == registry.Field) && apart(h.e)
		}
	}
	return func() bool { return false }
}

func (s *scriptSystem) matches(e ecs.Entity) bool {
	for _, t := range s.types {
		if !s.rt.world.Has(e, t.ID) {
			return false
		}
	}
	return true
}

// diesQuietly reports whether destroying e after the run is the same as doing
// so in its midst: no hook runs, nothing goes with it, and nothing refuses.
func (rt *runtime) diesQuietly(e ecs.Entity) bool {
	at := rt.registry.Path(e)
	return at != "/" && !strings.HasPrefix(at+"/", "/sys/") &&
		rt.world.NextChild(e, ecs.Entity{}).IsZero() && !rt.world.Has(e, ecs.IDOf[Behaviour](rt.world))
}
