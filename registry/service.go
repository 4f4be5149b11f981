package registry

import (
	"errors"
	"fmt"
	"reflect"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/snapshot"
)

const servers = "/sys/servers"

// service is what makes a component one of the engine's services.
type service struct {
	path        string
	open, close func() error // nil unless it can be closed
}

// Service makes a plugin's settings and commands the local object
// /sys/servers/name, whose one component starts as value. Its class has the
// component's name. It refuses to be destroyed.
func Service[T any](r *Registry, name string, value T) Builder[T] {
	return ServiceAs(r, name, reflect.TypeFor[T]().Name(), value)
}

// ServiceAs is [Service] with another name for the class and the component.
func ServiceAs[T any](r *Registry, name, class string, value T) Builder[T] {
	snapshot.Local[T](r.snapshots)
	b := ComponentAs[T](r, class).Default(value)
	b.t.service = &service{path: servers + "/" + name}
	r.AddClass(Class{Name: b.t.Name, Components: []string{b.t.Name}, Local: true})
	if _, err := r.Place(b.t.service.path, value); err != nil {
		panic("registry: " + err.Error())
	}
	return b
}

// Module also gives scripts a service's methods and properties so far as an
// object to import. Their functions get the zero Entity from there.
func (b Builder[T]) Module(name string) Builder[T] {
	for _, m := range b.t.members {
		if m.Kind != Field {
			exported := *m
			exported.Name, exported.Owner, exported.Aliases = name+"."+m.Name, nil, nil
			b.t.r.addFunction(&exported)
		}
	}
	return b
}

// setRestart lets the service /sys/servers/name be destroyed, which calls close
// first, and created again from its class, which calls open first. If either
// fails, the service stays as it was.
func (r *Registry) setRestart(name string, open, close func() error) {
	for _, t := range r.types {
		if t.service != nil && t.service.path == servers+"/"+name {
			t.service.open, t.service.close = open, close
			return
		}
	}
	panic(fmt.Sprintf("registry: there is no service %q; register it with Service first", name))
}

// serviceOf returns the service that e is, or nil.
func (r *Registry) serviceOf(e ecs.Entity) *service {
	if e.IsLocal() {
		for _, t := range r.TypesOf(e) {
			if t.service != nil {
				return t.service
			}
		}
	}
	return nil
}

// checkUnreserved keeps the path of a closed service free for it.
func (r *Registry) checkUnreserved(parent ecs.Entity, name string) error {
	if parent.IsLocal() && r.Name(parent) == "servers" {
		for _, t := range r.types {
			if t.service != nil && t.service.open != nil && t.service.path == r.Path(parent)+"/"+name {
				return fmt.Errorf("%s is kept for the class %s", t.service.path, t.Name)
			}
		}
	}
	return nil
}

// createService returns a service, after opening it again if it was closed.
func (r *Registry) createService(t *Type, path string, props map[string]any) (ecs.Entity, error) {
	own, _ := split(t.service.path)
	if given, err := split(path); err != nil || fmt.Sprint(given) != fmt.Sprint(own) {
		return ecs.Entity{}, fmt.Errorf("cannot create a %s at %s: there is only one, at %s", t.Name, path, t.service.path)
	}
	if len(props) > 0 {
		return ecs.Entity{}, fmt.Errorf("%s: a service takes no properties when it is created; set them afterwards", path)
	}
	last, rest := r.walk(own)
	if len(rest) == 0 {
		return last, nil
	}
	err := errors.New("it was destroyed without being closed")
	if t.service.open != nil {
		err = t.service.open()
	}
	if err != nil {
		return ecs.Entity{}, fmt.Errorf("cannot open %s: %w", t.service.path, err)
	}
	_, e := r.build(site{last, rest}, t.Name, true, []any{ecs.Value{ID: t.ID, Data: t.copyOf(nil).Interface()}})
	return e, nil
}
