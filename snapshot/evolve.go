package snapshot

import (
	"fmt"
	"reflect"
	"regexp"
	"strings"
	"unsafe"

	"github.com/carina-engine/carina/ecs"
)

// evolution is what a game has said about its types, for portable snapshots.
type evolution struct {
	version    int
	catalog    catalog
	names      map[ecs.ID]string
	defaults   map[ecs.ID]reflect.Value
	verifiers  map[ecs.ID][]func(*View, ecs.Entity, unsafe.Pointer) error
	renamed    map[string]string
	fields     map[string]map[string]string // renamed ones, by today's name of their type
	dropped    map[string]bool
	migrations map[string]func(Old, any) error
	typed      map[ecs.ID]func(Old, any) error

	prerequisites func() []string
	meet          func(names []string, portable bool) error
}

func newEvolution() evolution {
	return evolution{
		names: map[ecs.ID]string{}, defaults: map[ecs.ID]reflect.Value{}, renamed: map[string]string{},
		verifiers: map[ecs.ID][]func(*View, ecs.Entity, unsafe.Pointer) error{}, fields: map[string]map[string]string{},
		dropped: map[string]bool{}, migrations: map[string]func(Old, any) error{}, typed: map[ecs.ID]func(Old, any) error{},
	}
}

// catalog returns the name that a type is registered under and its default
// value, or "" and nil. Package registry provides it.
type catalog = func(id ecs.ID) (name string, initial any)

// setCatalog says where types get their names and defaults.
func (s *Store) setCatalog(c catalog) { s.catalog = c }

// setPrerequisites is for code that is run once, on demand, and may declare
// components, as a script's module is. list names what has run so far, and must
// not change a slice that it has returned. The list is in no hash. Before each
// restore, meet is called with the snapshot's, and with whether that came from
// [Store.Unmarshal], in which case this process may not have run the same.
func (s *Store) setPrerequisites(list func() []string, meet func(names []string, portable bool) error) {
	s.prerequisites, s.meet = list, meet
}

// MaxVersion is the highest version that a game can give its data.
const MaxVersion = 1<<31 - 2

// SetVersion numbers the game's data, from 0, as at first, to [MaxVersion].
// Snapshots of a lower version are migrated, and those of a higher one refused.
func (s *Store) SetVersion(version int) {
	if version < 0 || version > MaxVersion {
		panic(fmt.Sprintf("snapshot: a version is from 0 to %d, not %d", MaxVersion, version))
	}
	s.version = version
}

// Version returns what SetVersion was given.
func (s *Store) Version() int { return s.version }

// Name sets the name that T is saved under, and makes T known to the world.
// Without it, that is T's registered name, or else its package's and its own, as
// in "main.Score".
func Name[T any](s *Store, name string) { s.names[ecs.IDOf[T](s.world)] = name }

// Default sets what T holds where an older snapshot lacks it, or lacks some of
// its fields. Without it, that is T's registered default, or else zero.
func Default[T any](s *Store, value T) { s.defaults[ecs.IDOf[T](s.world)] = reflect.ValueOf(value) }

// Rename says that the component, resource or hooks once saved as old now go by
// another name.
func (s *Store) Rename(old, now string) { s.renamed[old] = now }

// RenameField says that a field of the type now saved as typeName has a new
// name. On a Go struct, the tag `was:"old"` does the same, at any depth.
func (s *Store) RenameField(typeName, old, now string) {
	if s.fields[typeName] == nil {
		s.fields[typeName] = map[string]string{}
	}
	s.fields[typeName][old] = now
}

// Drop says that the game no longer has the component, resource or hooks once
// saved under a name. Otherwise a snapshot that holds them is refused.
func (s *Store) Drop(name string) { s.dropped[name] = true }

// follow returns the end of a chain of new names.
func follow(renamed map[string]string, name string) string {
	for range len(renamed) {
		now, ok := renamed[name]
		if !ok {
			break
		}
		name = now
	}
	return name
}

// Old is a value as an earlier version of the game saved it.
type Old struct {
	Version int
	Entity  ecs.Entity // zero for a resource
	// Fields holds the fields by their names then, spelt as scripts spell them.
	// Each is a float64, bool, string, [ecs.Entity], []any, map[string]any, or a
	// codec's []byte. An enumeration is its name. A type that is no struct has the
	// one field "value".
	Fields map[string]any
}

// Migrate sets the function that finishes each T of a snapshot with a lower
// version. now has the fields that could be carried over, and defaults in the
// rest. The function must leave the world alone. Its error refuses the snapshot.
func Migrate[T any](s *Store, migrate func(old Old, now *T) error) {
	s.typed[ecs.IDOf[T](s.world)] = func(old Old, now any) error {
		value, _ := now.(*T)
		return migrate(old, value)
	}
}

// migrateNamed is [Migrate] for a type known by its saved name, which need not
// exist yet. now points to the value. It returns the function that it replaces,
// or nil.
func (s *Store) migrateNamed(name string, migrate func(old Old, now any) error) (replaced func(Old, any) error) {
	replaced, s.migrations[name] = s.migrations[name], migrate
	return replaced
}

// Verify adds a test that each T of a portable snapshot must pass before anything
// is restored. It is for the rules that code relies on, such as an index being in
// range. e is zero for a resource.
func Verify[T any](s *Store, verify func(in *View, e ecs.Entity, value *T) error) {
	id := ecs.IDOf[T](s.world)
	s.verifiers[id] = append(s.verifiers[id], func(in *View, e ecs.Entity, p unsafe.Pointer) error { return verify(in, e, (*T)(p)) })
}

// qualifier matches a package's path before a type's name.
var qualifier = regexp.MustCompile(`[^\s\[\],*(){};]+\.`)

// goName is a type's name without any package path, which differs between a
// program and its tests.
func goName(info ecs.Info) string {
	if event, ok := strings.CutPrefix(info.Name, "events of "); ok {
		if _, reader, isInbox := strings.Cut(event, " for "); isInbox {
			return "events of " + shortName(info.Type.Elem()) + " for " + reader
		}
		return "events of " + shortName(info.Type)
	}
	if path := info.Type.PkgPath(); path == "" || !strings.HasPrefix(info.Name, path+".") {
		return info.Name
	}
	return shortName(info.Type)
}

// shortName is a type's name after its package's, as in "anim.Event".
func shortName(typ reflect.Type) string {
	name, arguments, generic := strings.Cut(typ.String(), "[")
	if generic && typ.Name() != "" {
		return name + "[" + qualifier.ReplaceAllString(arguments, "")
	}
	return typ.String()
}

// nameOf returns the name that a type is saved under.
func (s *Store) nameOf(id ecs.ID) string {
	if name := s.names[id]; name != "" {
		return name
	}
	if s.catalog != nil {
		if name, _ := s.catalog(id); name != "" {
			return name
		}
	}
	return goName(s.world.Info(id))
}

// defaultOf returns an invalid value if the default is zero.
func (s *Store) defaultOf(id ecs.ID) reflect.Value {
	if v, ok := s.defaults[id]; ok || s.catalog == nil {
		return v
	}
	_, initial := s.catalog(id)
	return reflect.ValueOf(initial)
}

// directory lists today's types by saved name. A type that has been named or
// registered is still found by its Go name, unless another has that.
func (s *Store) directory() map[string][]ecs.ID {
	ids := map[string][]ecs.ID{}
	for id := range ecs.ID(s.world.Components()) {
		name := s.nameOf(id)
		ids[name] = append(ids[name], id)
	}
	for id := range ecs.ID(s.world.Components()) {
		if name := goName(s.world.Info(id)); ids[name] == nil {
			ids[name] = []ecs.ID{id}
		}
	}
	return ids
}

func (s *Store) checkUnique(name string, ids []ecs.ID) {
	if len(ids) > 1 {
		refuse("%s and %s are both saved as %s; give one another name with snapshot.Name",
			s.world.Info(ids[0]).Name, s.world.Info(ids[1]).Name, name)
	}
}
