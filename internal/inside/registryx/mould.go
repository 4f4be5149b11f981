package registryx

import (
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside"
	"github.com/carina-engine/carina/registry"
)

// Mould is an object whose fields are converted and checked once, so that making
// it many times is cheap. Package registry documents the methods, on its type mould.
type Mould interface {
	Add(t *registry.Type)
	Remove(t *registry.Type)
	Types() []*registry.Type
	Set(member *registry.Member, value any) error
	Get(member *registry.Member) any
	Check() (*registry.Type, error)
	Stale() bool
	Cast(parent ecs.Entity, name string, more ...any) (ecs.Entity, error)
	Initialise(e ecs.Entity) error
}

var newMould = inside.Borrow[func(r *registry.Registry, class string) (any, error)]("registry.newMould")

// NewMould returns a mould with the components of a class, at their defaults.
func NewMould(r *registry.Registry, class string) (Mould, error) {
	m, err := newMould(r, class)
	if err != nil {
		return nil, err
	}
	return m.(Mould), nil
}
