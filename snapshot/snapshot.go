// Package snapshot copies, restores and hashes a simulation.
//
// A snapshot holds the simulated entities with their ids, rows and links, the
// values of their saved components, the saved resources, and whatever hooks
// add. Every component and resource is saved unless it is declared [Derived]
// or [Local]. Saved data is plain: numbers, booleans, strings, entity handles,
// and arrays, slices and structs of those. Any other type needs a codec, that
// is, a pointer to it implements [encoding.BinaryMarshaler] and
// [encoding.BinaryUnmarshaler]. Slices are saved by value: those that shared
// memory come back apart, and an empty one comes back nil.
//
// [Store.Marshal] gives a snapshot a portable form, which [Store.Unmarshal] fits
// to the types of a later release. Package save puts that in files.
package snapshot

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/ecsx"
	"github.com/carina-engine/carina/internal/stage"
)

type policy uint8

const (
	saved policy = iota
	derived
	local
)

func (p policy) String() string { return [...]string{"saved", "derived", "local"}[p] }

// Store takes and restores the snapshots of one world. Use it between ticks.
type Store struct {
	world    *ecs.World
	all      *ecs.Query
	policies map[ecs.ID]policy
	codecs   map[reflect.Type]*codec
	hooks    []Hooks // by name
	rebuilds []func()
	hashed   Snapshot
	infos    []ecs.Info
	shapes   map[reflect.Type]*shape
	evolution
}

// Hooks put state that lives outside the world into snapshots.
type Hooks struct {
	// Name tells this state from other hooks'.
	Name string
	// Save appends the state to b. Equal states must give equal bytes.
	Save func(b []byte) []byte
	// Restore is given what Save appended, after the world is restored. It
	// must not keep the slice. That is empty for a portable snapshot from before
	// the game had these hooks.
	Restore func(b []byte) error
	// Check, if not nil, tests the bytes of a portable snapshot before anything
	// is restored.
	Check func(b []byte) error
}

// Snapshot is a copy of a simulation. The zero value is ready to be filled,
// and filling one again reuses its memory.
type Snapshot struct {
	layout, columns, resources, hooks []byte
	// What the bytes were made from, for the restoring world to be checked against.
	componentKinds, resourceKinds []kind

	prerequisites []string
	foreign       bool // it was unmarshalled, so its prerequisites may not be met
}

// kind is a type, and how snapshots treat it.
type kind struct {
	ecs.Info
	policy policy
}

// Size returns the bytes that the snapshot holds.
func (s *Snapshot) Size() int {
	return len(s.layout) + len(s.columns) + len(s.resources) + len(s.hooks)
}

// Hash returns a digest of the whole snapshot.
func (s *Snapshot) Hash() uint64 {
	var sums [32]byte
	for i, part := range [...][]byte{s.layout, s.columns, s.resources, s.hooks} {
		binary.LittleEndian.PutUint64(sums[8*i:], xxhash.Sum64(part))
	}
	return xxhash.Sum64(sums[:])
}

// New returns the store of a world.
func New(w *ecs.World) *Store {
	s := &Store{
		world: w, all: ecs.NewQuery(w), policies: map[ecs.ID]policy{}, codecs: map[reflect.Type]*codec{},
		shapes: map[reflect.Type]*shape{}, evolution: newEvolution(),
	}
	Local[stage.Stage](s) // a scheduler makes it, also without an App
	return s
}

// Derived declares that T is worked out from saved data. A restore zeroes
// such a component and leaves such a resource alone; a changed-rows query or
// [Store.OnRestore] brings them up to date.
func Derived[T any](s *Store) { s.policies[ecs.IDOf[T](s.world)] = derived }

// Local declares that T is no part of the simulation: a resource that
// snapshots pass over, or a component that only local entities have.
func Local[T any](s *Store) { s.policies[ecs.IDOf[T](s.world)] = local }

// saved reports whether a type is neither derived nor local.
func (s *Store) saved(id ecs.ID) bool { return s.policies[id] == saved }

// Check returns an error if a type is saved, but neither plain nor has a codec.
func (s *Store) Check(id ecs.ID) error {
	if s.policies[id] != saved {
		return nil
	}
	_, err := s.codecOf(id)
	return err
}

// Add adds a plugin's hooks.
func (s *Store) Add(h Hooks) {
	i, found := slices.BinarySearchFunc(s.hooks, h.Name, func(h Hooks, name string) int { return cmp.Compare(h.Name, name) })
	if found || h.Save == nil || h.Restore == nil {
		panic(fmt.Sprintf("snapshot: hooks %q need a name of their own, Save and Restore", h.Name))
	}
	s.hooks = slices.Insert(s.hooks, i, h)
}

// OnRestore adds a function that rebuilds derived data after each restore.
// Such functions run in the order they were added.
func (s *Store) OnRestore(rebuild func()) { s.rebuilds = append(s.rebuilds, rebuild) }

// Hash returns the digest of a snapshot taken now. Two simulations with the
// same hash go on alike when given the same input.
func (s *Store) Hash() (uint64, error) {
	err := s.Take(&s.hashed)
	return s.hashed.Hash(), err
}

// Take copies the simulation into a snapshot. After an error, that is empty.
func (s *Store) Take(into *Snapshot) (err error) {
	into.layout = ecsx.AppendLayout(s.world, into.layout[:0])
	if err = s.takeColumns(into); err == nil {
		err = s.takeResources(into)
	}
	if err != nil {
		*into = Snapshot{}
		if _, ok := errors.AsType[explained](err); ok {
			return err
		}
		return fmt.Errorf("snapshot: %w", err)
	}
	into.hooks, into.prerequisites, into.foreign = into.hooks[:0], nil, false
	if s.prerequisites != nil {
		into.prerequisites = s.prerequisites()
	}
	for _, h := range s.hooks {
		b := appendBlock(into.hooks, h.Name)
		into.hooks = endBlock(h.Save(beginBlock(b)), len(b))
	}
	return nil
}

func (s *Store) takeColumns(into *Snapshot) error {
	into.columns, into.componentKinds = into.columns[:0], into.componentKinds[:0]
	var listed [ecs.MaxComponents]bool
	for c := range s.all.Chunks() {
		for _, id := range c.Components() {
			policy := s.policies[id]
			if !listed[id] {
				listed[id] = true
				into.componentKinds = append(into.componentKinds, kind{s.world.Info(id), policy})
			}
			switch policy {
			case local:
				return fmt.Errorf("%s is declared local, but simulated %v has it; spawn that with ecs.Local, or declare the component derived",
					s.world.Info(id).Name, c.Entities()[0])
			case saved:
				codec, err := s.codecOf(id)
				if err == nil {
					into.columns, err = codec.encode(into.columns, s.world.ReadColumnPointer(c, id), c.Len(), 0)
				}
				if err != nil {
					return err
				}
			case derived:
			}
		}
	}
	return nil
}

// savedResources lists them by name. The slice is reused.
func (s *Store) savedResources() []ecs.Info {
	s.infos = s.infos[:0]
	for id := range ecs.ID(s.world.Components()) {
		if info := s.world.Info(id); info.Resource && !info.Local && s.policies[id] == saved {
			s.infos = append(s.infos, info)
		}
	}
	slices.SortFunc(s.infos, func(a, b ecs.Info) int { return cmp.Compare(a.Name, b.Name) })
	return s.infos
}

// takeResources leaves out those that are zero: a resource comes into being on
// first use, and when that happens must not show in the hash.
func (s *Store) takeResources(into *Snapshot) error {
	b := into.resources[:0]
	into.resourceKinds = into.resourceKinds[:0]
	for _, info := range s.savedResources() {
		codec, err := s.codecOf(info.ID)
		if err != nil {
			return err
		}
		start := len(b)
		b = appendBlock(b, info.Name)
		named := len(b)
		if b, err = codec.encode(beginBlock(b), s.world.ResourcePointer(info.ID), 1, 0); err != nil {
			return err
		}
		if b = endBlock(b, named); codec.isZero(b[named+lengthSize:]) {
			b = b[:start]
		} else {
			into.resourceKinds = append(into.resourceKinds, kind{info, saved})
		}
	}
	into.resources = b
	return nil
}
