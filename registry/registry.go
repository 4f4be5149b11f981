package registry

import (
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/editing"
	"github.com/carina-engine/carina/internal/suggest"
	"github.com/carina-engine/carina/snapshot"
)

// Registry holds one world's path tree, and what is registered by name.
type Registry struct {
	world     *ecs.World
	snapshots *snapshot.Store

	types      []*Type // in the order of registration
	typeNamed  map[string]*Type
	typeOf     map[ecs.ID]*Type
	aliases    map[string][]*Member // every component's members, by name
	common     *Type
	classes    []*Class
	classOf    map[string]*Class
	classAka   map[string]*Class // by alias, in lower case
	classHints []func(name string) string
	functions  map[string]*Member
	spares     []reflect.Value // by component: room for a copy that is to be checked

	objects ecs.Map[object]
	tree    *tree
	index   map[edge]ecs.Entity
	changes uint64 // to index

	noteParts func(e, fresh ecs.Entity)

	wirings   ecs.Map[wiring]
	listeners map[ecs.Entity][]*listener
	sweepAt   int // how many entities may have listeners before the dead are dropped
	emission  emission
	mail      *mail
	localMail mail

	declarations declarations
	editor       *editing.Hooks
}

// Callable is a function of a script, as a registered function receives it.
type Callable interface {
	Call(args ...any) (any, error)
}

// Notify calls a function whose result is of no use, so that a script may return
// anything from it.
func Notify(fn Callable, args ...any) error {
	if script, ok := fn.(interface{ Notify(args ...any) error }); ok {
		return script.Notify(args...)
	}
	_, err := fn.Call(args...)
	return err
}

// New returns a registry with the objects "/", "/sys" and "/sys/servers".
func New(w *ecs.World, snapshots *snapshot.Store) *Registry {
	r := &Registry{
		world: w, snapshots: snapshots,
		typeNamed: map[string]*Type{}, typeOf: map[ecs.ID]*Type{}, aliases: map[string][]*Member{},
		classOf: map[string]*Class{}, classAka: map[string]*Class{}, functions: map[string]*Member{},
		wirings: ecs.NewMap[wiring](w), listeners: map[ecs.Entity][]*listener{}, mail: ecs.Resource[mail](w),
	}
	snapshot.Local[editing.Hooks](snapshots)
	r.editor = editing.Of(w)
	r.AddClass(Class{Name: objectClass, Doc: "A name in the tree, with no components of its own."})
	r.registerCommon()
	r.registerBatch()
	r.openTree()
	r.openSaving()
	snapshots.OnRestore(r.restoreListeners)
	return r
}

// World returns the world whose entities the registry names.
func (r *Registry) World() *ecs.World { return r.world }

// Types lists the registered components in the order of registration.
func (r *Registry) Types() []*Type { return slices.Clone(r.types) }

// Type returns the component registered under a name.
func (r *Registry) Type(name string) (*Type, error) {
	if t := r.typeNamed[name]; t != nil {
		return t, nil
	}
	return nil, fmt.Errorf("there is no component %q%s", name, hint(name, r.typeNamed))
}

// TypesOf lists the registered components that e has.
func (r *Registry) TypesOf(e ecs.Entity) (types []*Type) {
	for _, id := range r.world.ComponentsOf(e) {
		if t := r.typeOf[id]; t != nil {
			types = append(types, t)
		}
	}
	return types
}

// Member returns the field, property or method that a name means on e: that of
// its class, or else of the class's base, or else of the first registered
// component that e has, or else of [Registry.Common].
func (r *Registry) Member(e ecs.Entity, name string) (*Member, error) {
	if m := r.memberNamed(e, name); m != nil {
		return m, nil
	}
	if err := r.checkAlive(e); err != nil {
		return nil, err
	}
	return nil, fmt.Errorf("%s %w", r.Describe(e), r.noMember(name, append(r.TypesOf(e), r.common)))
}

// memberNamed is [Registry.Member] with nil in place of an error.
func (r *Registry) memberNamed(e ecs.Entity, name string) (found *Member) {
	for _, m := range r.aliases[name] {
		switch {
		case !r.world.Has(e, m.Owner.ID):
		case found == nil:
			found = m
		default:
			for _, t := range r.ClassOf(e).types {
				if own := t.named[name]; own != nil && r.world.Has(e, t.ID) {
					return own
				}
			}
		}
	}
	if found == nil && r.world.Alive(e) {
		return r.common.named[name]
	}
	return found
}

// noMember explains that none of some components has a member.
func (r *Registry) noMember(name string, types []*Type) error {
	var names []string
	for _, t := range types {
		if t != r.common {
			names = append(names, t.Name)
		}
		for _, m := range t.members {
			names = append(names, m.Name)
		}
	}
	if t := r.typeNamed[name]; t != nil {
		return fmt.Errorf("has no component %s", name)
	}
	var owner string
	if others := r.aliases[name]; len(others) > 0 {
		owner = fmt.Sprintf(" (that belongs to the component %s)", others[0].Owner.Name)
	}
	return fmt.Errorf("has no property %q%s%s", name, owner, suggest.Hint(name, names))
}

func (r *Registry) checkAlive(e ecs.Entity) error {
	switch {
	case e.IsZero():
		return fmt.Errorf("expected an entity, got %v", e)
	case !r.world.Alive(e):
		return fmt.Errorf("%v was destroyed", e)
	}
	return nil
}

// Function registers a function for scripts to import. The signature is its
// name and those of its parameters, such as "input.pressed(action)"; see
// [Builder.Method]. The part before a dot names the object that holds it.
func (r *Registry) Function(signature, doc string, fn any) {
	r.addFunction(newMethod(r, nil, signature, doc, fn))
}

// Value registers a value for scripts to import, such as "time.tick". get is a
// func() T. set is nil, or a func(T) that may return an error.
func (r *Registry) Value(name, doc string, get, set any) {
	r.addFunction(newProperty(r, nil, name, doc, get, set))
}

func (r *Registry) addFunction(m *Member) {
	if r.functions[m.Name] != nil {
		panic(fmt.Sprintf("registry: %s is registered already; choose another name", m.Name))
	}
	r.functions[m.Name] = m
}

// Functions lists what [Registry.Function] and [Registry.Value] registered, by
// name. Their members take the zero Entity.
func (r *Registry) Functions() []*Member {
	var list []*Member
	for _, name := range slices.Sorted(maps.Keys(r.functions)) {
		list = append(list, r.functions[name])
	}
	return list
}

func hint[V any](name string, known map[string]V) string {
	return suggest.Hint(name, slices.Collect(maps.Keys(known)))
}
