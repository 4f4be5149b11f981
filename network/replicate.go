package network

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/network/internal/replica"
	"github.com/carina-engine/carina/network/internal/replica/fields"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scene"
)

// ReplicateOption changes how a component is replicated. Fields go by the names
// that scripts use, such as "maxHP".
type ReplicateOption func(*replicateOptions)

type replicateOptions struct {
	Precision  registry.Values `doc:"For each field named, the step that its numbers are rounded to."`
	OwnerOnly  []string        `doc:"The fields that only the entity's owner gets." carina:",oneOrMore"`
	Private    bool            `doc:"Only the entity's owner gets the component at all."`
	Omit       []string        `doc:"The fields that are not sent." carina:",oneOrMore"`
	precisions map[string]float64
}

// Precision rounds a field's floating-point numbers to multiples of step, which
// makes their changes smaller and fewer. Otherwise they are exact.
func Precision(field string, step float64) ReplicateOption {
	return func(o *replicateOptions) { o.precisions[field] = step }
}

// OwnerOnly sends some fields only to the entity's owner; for others they are zero.
// Without fields, others do not get the component at all.
func OwnerOnly(fields ...string) ReplicateOption {
	return func(o *replicateOptions) {
		o.OwnerOnly, o.Private = append(o.OwnerOnly, fields...), o.Private || len(fields) == 0
	}
}

// Omit leaves fields out, as the tag net:"-" does. A replica has their defaults,
// and its client may use them as it likes.
func Omit(fields ...string) ReplicateOption {
	return func(o *replicateOptions) { o.Omit = append(o.Omit, fields...) }
}

// Replicate sends the component T of each [Replicated] entity to clients, and
// registers T if need be. Both ends call it alike before they connect. It panics
// if an option or a field does not suit.
//
// scene.Transform is replicated anyway; call this only to change its precision.
func Replicate[T any](p *Plugin, options ...ReplicateOption) {
	p.mustBeOpen()
	o := replicateOptions{precisions: map[string]float64{}}
	for _, option := range options {
		option(&o)
	}
	registry.Component[T](p.app.Registry)
	id, types := ecs.IDOf[T](p.app.World), p.app.Registry.Types()
	if err := p.mark(types[slices.IndexFunc(types, func(t *registry.Type) bool { return t.ID == id })], o); err != nil {
		panic("network: " + err.Error())
	}
}

func (p *Plugin) replicateForScript(component string, o replicateOptions) error {
	t, err := p.app.Registry.Type(component)
	if err != nil {
		return err
	}
	r := &p.replication
	pose, old := r.pose, (*marked)(nil)
	if i, found := r.search(t.Name); found {
		old = new(*r.marked[i])
	}
	return p.declare(replicatedTerm+t.Name, func() error { return p.replicateNamed(component, o) }, func() {
		if r.put(t.Name, old); r.scene != nil && t.ID == r.scene.Transforms.ID() {
			r.setPose(pose)
		}
	})
}

func (p *Plugin) replicateNamed(component string, o replicateOptions) error {
	t, err := p.app.Registry.Type(component)
	if err != nil {
		return err
	}
	steps := o.Precision.Map()
	o.precisions = map[string]float64{}
	for _, field := range slices.Sorted(maps.Keys(steps)) {
		if o.precisions[field], err = registry.Convert[float64](steps[field]); err != nil {
			return fmt.Errorf("the precision of %s.%s: %w", component, field, err)
		}
	}
	return p.mark(t, o)
}

// marked is a component that is replicated.
type marked struct {
	fields.Layout
	registered *registry.Type
	options    replicateOptions
	typ        reflect.Type // that the layout is for; a script's edit can change the component's
	tried      reflect.Type
}

// The parts of a state. The marked components follow these, by name.
const (
	posePart = iota
	identityPart
	firstMarked
)

// catalog is what both ends have agreed to replicate.
type catalog struct {
	pose   fields.Layout // of Transform
	marked []*marked
	schema *replica.Schema
}

func (p *Plugin) mark(t *registry.Type, o replicateOptions) error {
	r := &p.replication
	m := &marked{registered: t, options: o, typ: p.app.World.Info(t.ID).Type}
	isPose := m.typ == reflect.TypeFor[scene.Transform]()
	switch {
	case t.ID == r.marks.ID():
		return nil
	case isPose && (o.Private || len(o.Omit)+len(o.OwnerOnly) > 0):
		return errors.New("cannot replicate Transform so: only its precision can be changed")
	case isPose:
		m.options.precisions = map[string]float64{"position": defaultPrecision, "rotation": rotationPrecision}
		maps.Copy(m.options.precisions, o.precisions)
	}
	if err := m.layOut(); err != nil {
		return fmt.Errorf("cannot replicate %s: %w", t.Name, err)
	}
	if err := p.agree(replicatedTerm+t.Name, m.Shape); err != nil {
		return err
	} else if isPose {
		r.setPose(m.Layout)
	} else {
		r.put(t.Name, m)
	}
	return nil
}

const replicatedTerm = "replicated component "

func (c *catalog) setPose(layout fields.Layout) {
	if layout.Shape != c.pose.Shape {
		c.pose, c.schema = layout, nil
	}
}

func (c *catalog) search(name string) (i int, found bool) {
	return slices.BinarySearchFunc(c.marked, name, func(m *marked, name string) int { return cmp.Compare(m.registered.Name, name) })
}

// put says how a component is replicated, or with nil that it is not.
func (c *catalog) put(name string, m *marked) {
	switch i, found := c.search(name); {
	case m == nil && !found:
		return
	case m == nil:
		c.marked = slices.Delete(c.marked, i, i+1)
	case found && m.Shape == c.marked[i].Shape:
		*c.marked[i] = *m
		return
	case found:
		c.marked[i] = m
	default:
		c.marked = slices.Insert(c.marked, i, m)
	}
	c.schema = nil
}

func (m *marked) layOut() error {
	o, t := &m.options, m.registered
	names := slices.Concat(o.OwnerOnly, o.Omit, slices.Sorted(maps.Keys(o.precisions)))
	for _, name := range names {
		member, err := t.Member(name)
		if step, rounded := o.precisions[name]; err != nil {
			return err
		} else if member.Kind != registry.Field || member.Name != name {
			return fmt.Errorf("%s is not the name of a stored field", name)
		} else if rounded && !(step >= 1e-9 && step <= 1e9) {
			return fmt.Errorf("the precision of %s is %v, but must be from 1e-9 to 1e9", name, step)
		}
	}
	if m.typ.Kind() != reflect.Struct {
		return fmt.Errorf("it is a %v, not a struct", m.typ.Kind())
	}
	m.Shape, m.Part.Private = "fields", o.Private
	for _, member := range t.Members() {
		at, _ := registryx.Offset(member)
		if member.Kind != registry.Field || slices.Contains(o.Omit, member.Name) || isUnsent(m.typ, at, member.Type) {
			continue
		}
		if err := m.Add(member.Name, member.Type, at, o.precisions[member.Name], slices.Contains(o.OwnerOnly, member.Name)); err != nil {
			return err
		}
	}
	if o.Private {
		m.Shape += ", for the owner"
	}
	return nil
}

// isUnsent reports whether the field at an offset is tagged to stay at home.
func isUnsent(in reflect.Type, at uintptr, typ reflect.Type) bool {
	for f := range in.Fields() {
		inside := f.Anonymous && f.Type.Kind() == reflect.Struct && at >= f.Offset && at < f.Offset+f.Type.Size()
		if f.Offset == at && f.Type == typ {
			return fields.Unsent(f)
		} else if inside {
			return fields.Unsent(f) || isUnsent(f.Type, at-f.Offset, typ)
		}
	}
	return false
}

// fits reports whether the component still has the type that it was laid out for.
func (m *marked) fits(w *ecs.World) bool { return w.Info(m.registered.ID).Type == m.typ }

// followEdits lays out again the components that a script has redefined. While the
// other end holds to the old fields that fails, and the component is left out.
func (p *Plugin) followEdits() {
	w := p.app.World
	for _, m := range p.replication.marked {
		if typ := w.Info(m.registered.ID).Type; typ != m.typ && typ != m.tried {
			m.tried = typ
			p.app.Fail(p.mark(m.registered, m.options))
		}
	}
}

func (c *catalog) currentSchema() *replica.Schema {
	if c.schema == nil {
		parts := []replica.Part{
			posePart:     {Fields: append(slices.Clone(c.pose.Part.Fields), replica.Field{Words: motionWords})},
			identityPart: {Fields: []replica.Field{{Words: identityWords, Blobs: identityBlobs}}},
		}
		for _, m := range c.marked {
			parts = append(parts, m.Part)
		}
		c.schema = replica.NewSchema(parts)
	}
	return c.schema
}
