// Package registryx is what package registry offers to the engine alone.
package registryx

import (
	"reflect"
	"unsafe"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside"
	"github.com/carina-engine/carina/registry"
)

// Package registry documents each under the name in quotes.
var (
	TrackAuthors    = inside.Borrow[func(r *registry.Registry, running func() inside.Author) (settle func())]("registry.trackAuthors")
	ConvertWords    = inside.Borrow[func(r *registry.Registry, pointer any, words ...any) error]("registry.convertWords")
	ConvertInto     = inside.Borrow[func(pointer any, value any) error]("registry.convertInto")
	TreeVersion     = inside.Borrow[func(r *registry.Registry) uint64]("registry.treeVersion")
	IsImplicit      = inside.Borrow[func(r *registry.Registry, e ecs.Entity) bool]("registry.isImplicit")
	MemberNamed     = inside.Borrow[func(r *registry.Registry, e ecs.Entity, name string) (found *registry.Member)]("registry.memberNamed")
	TypeNamed       = inside.Borrow[func(r *registry.Registry, name string) *registry.Type]("registry.namedType")
	OnParts         = inside.Borrow[func(r *registry.Registry, note func(e ecs.Entity, fresh ecs.Entity))]("registry.onParts")
	SetParts        = inside.Borrow[func(r *registry.Registry, e ecs.Entity, fresh ecs.Entity)]("registry.setParts")
	SetRestart      = inside.Borrow[func(r *registry.Registry, name string, open func() error, close func() error)]("registry.setRestart")
	Tap             = inside.Borrow[func(r *registry.Registry, hears func(ecs.Entity) bool, call func(e ecs.Entity, signal string, args []any) error)]("registry.addTap")
	Hears           = inside.Borrow[func(r *registry.Registry, e ecs.Entity, signal string) bool]("registry.hears")
	Advance         = inside.Borrow[func(r *registry.Registry, seconds float64) (err error)]("registry.advance")
	FunctionCommand = inside.Borrow[func(m *registry.Member, set bool) registry.Command]("registry.functionCommand")
	FieldsOf        = inside.Borrow[func(structure reflect.Type) (members []*registry.Member)]("registry.describeFields")
	Edit            = inside.Borrow[func(t *registry.Type, e ecs.Entity, edit func(value unsafe.Pointer) error) error]("registry.edit")
	Poll            = inside.Borrow[func(m *registry.Member, e ecs.Entity, last any) (value any, changed bool, err error)]("registry.poll")
	Bits            = inside.Borrow[func(m *registry.Member) bool]("registry.bits")
	Files           = inside.Borrow[func(m *registry.Member) []string]("registry.files")
	Uniform         = inside.Borrow[func(m *registry.Member) bool]("registry.uniform")
	Stored          = inside.Borrow[func(m *registry.Member) bool]("registry.stored")
	Offset          = inside.Borrow[func(m *registry.Member) (offset uintptr, direct bool)]("registry.offset")
	Lanes           = inside.Borrow[func(m *registry.Member) []string]("registry.lanes")
	Number          = inside.Borrow[func(m *registry.Member, e ecs.Entity, lane int) (float64, error)]("registry.number")
	SetNumber       = inside.Borrow[func(m *registry.Member, e ecs.Entity, lane int, x float64) error]("registry.setNumber")
	Numbers         = inside.Borrow[func(m *registry.Member, e ecs.Entity) (values [4]float64, err error)]("registry.getNumbers")
	SetNumbers      = inside.Borrow[func(m *registry.Member, e ecs.Entity, values [4]float64) error]("registry.setNumbers")
	NumbersOf       = inside.Borrow[func(m *registry.Member, e ecs.Entity, value any) (values [4]float64, err error)]("registry.numbersOf")
	AddClassHint    = inside.Borrow[func(r *registry.Registry, hint func(name string) string)]("registry.addClassHint")
)

// DeclareIn sets an entry of a map, as a rule for [registry.Registry.Declare]. topic tells the
// map from all others.
func DeclareIn[K comparable, V any](r *registry.Registry, topic string, rules map[K]V, key K, rule V) {
	old, had := rules[key]
	rules[key] = rule
	r.Declare([2]any{topic, key}, func() {
		if rules[key] = old; !had {
			delete(rules, key)
		}
	})
}
