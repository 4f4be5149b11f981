package network

import (
	"cmp"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/ecsx"
	"github.com/carina-engine/carina/internal/inside/physicsx"
	"github.com/carina-engine/carina/internal/inside/snapshotx"
	"github.com/carina-engine/carina/network/internal/wire"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/scene"
)

// rolledBack is a component that is part of a predicted entity's state.
type rolledBack struct {
	name  string
	id    ecs.ID
	typ   reflect.Type
	codec *wire.Codec
}

// Rollback makes the exported fields of component T part of the state of predicted
// entities, so that [Predict]'s step may read and write them: a speed, a cooldown,
// stamina. Owners get them exactly. Both ends call it before they connect. It panics
// if T cannot be sent; see [Define].
func Rollback[T any](p *Plugin) {
	p.mustBeOpen()
	if err := p.rollBack(ecs.IDOf[T](p.app.World)); err != nil {
		panic("network: " + err.Error())
	}
}

func (p *Plugin) rollBack(id ecs.ID) (err error) {
	pr := &p.prediction
	c := &rolledBack{name: snapshotx.NameOf(p.app.Snapshots, id), id: id, typ: p.app.World.Info(id).Type}
	if isAlwaysRolledBack(c.typ) {
		return nil
	} else if c.codec, err = wire.For(c.typ); err != nil {
		return fmt.Errorf("cannot roll back %s: %w", c.name, err)
	} else if err = p.agree(rollbackTerm+c.name, c.codec.Shape()); err != nil {
		return err
	}
	pr.setRolledBack(id, c)
	return nil
}

const rollbackTerm = "rollback of "

// setRolledBack makes a component part of the state, or with nil takes it out.
func (pr *prediction) setRolledBack(id ecs.ID, c *rolledBack) {
	if pr.rolledBack = slices.DeleteFunc(pr.rolledBack, func(old *rolledBack) bool { return old.id == id }); c != nil {
		pr.rolledBack = append(pr.rolledBack, c)
	}
	slices.SortFunc(pr.rolledBack, func(a, b *rolledBack) int { return cmp.Compare(a.name, b.name) })
}

func isAlwaysRolledBack(typ reflect.Type) bool {
	return typ == reflect.TypeFor[scene.Transform]() || typ == reflect.TypeFor[physics.Character]() || typ == reflect.TypeFor[Predicted]()
}

// predicts reports whether replication must leave a component of a replica alone.
func (p *Plugin) predicts(e ecs.Entity, id ecs.ID) bool {
	pr := &p.prediction
	return pr.client != nil && pr.marks.Has(e) &&
		(isAlwaysRolledBack(p.app.World.Info(id).Type) || slices.ContainsFunc(pr.rolledBack, func(c *rolledBack) bool { return c.id == id }))
}

// current makes sure that the component has the type that its codec is for, which
// it no longer does once an edited script has redefined it.
func (c *rolledBack) current(w *ecs.World) error {
	if w.Info(c.id).Type != c.typ {
		return fmt.Errorf("%s has changed since network.rollback was called; call that after defining it", c.name)
	}
	return nil
}

func numbersOf(t *scene.Transform, m *Predicted) [12]*float32 {
	return [...]*float32{
		&t.Position.X, &t.Position.Y, &t.Position.Z, &t.Rotation.X, &t.Rotation.Y, &t.Rotation.Z, &t.Rotation.W,
		&t.Scale.X, &t.Scale.Y, &t.Scale.Z, &m.Smoothing, &m.Snap,
	}
}

// appendStates appends each entity's id, the length of its state, and the state:
// its Transform and Predicted, the length and bytes of its Character, and for
// each rolled-back component whether it has one and then the value. Equal states
// give equal bytes at both ends.
func (p *Plugin) appendStates(dst []byte, list []steered) (_ []byte, err error) {
	for _, s := range list {
		if s.id == 0 || !p.prediction.marks.Has(s.entity) {
			continue
		}
		dst = append(binary.AppendUvarint(dst, s.id), 0, 0)
		start := len(dst)
		if dst, err = p.appendState(dst, s.entity); err == nil && len(dst)-start > math.MaxUint16 {
			err = fmt.Errorf("it has more than %d bytes", math.MaxUint16)
		}
		if err != nil {
			return dst, fmt.Errorf("%s: cannot send its predicted state: %w", p.app.Registry.Describe(s.entity), err)
		}
		binary.LittleEndian.PutUint16(dst[start-2:], uint16(len(dst)-start))
	}
	return dst, nil
}

func (p *Plugin) appendState(dst []byte, e ecs.Entity) (_ []byte, err error) {
	pr, w := &p.prediction, p.app.World
	for _, x := range numbersOf(pr.scene.Transforms.Read(e), pr.marks.Read(e)) {
		dst = binary.LittleEndian.AppendUint32(dst, math.Float32bits(*x))
	}
	if dst = append(dst, 0); pr.physics != nil {
		start := len(dst)
		dst = physicsx.AppendCharacter(pr.physics, dst, e)
		dst[start-1] = byte(len(dst) - start) // under 200
	}
	for _, c := range pr.rolledBack {
		if err = c.current(w); err != nil {
			return dst, err
		} else if !w.Has(e, c.id) {
			dst = append(dst, 0)
		} else if dst, err = c.codec.Append(append(dst, 1), reflect.NewAt(c.typ, w.ReadPointer(e, c.id)).Elem(), p.hooks.entities); err != nil {
			return dst, fmt.Errorf("%s: %w", c.name, err)
		}
	}
	return dst, nil
}

// nextState takes one entity's part off what appendStates wrote.
func nextState(r *wire.Reader) (id uint64, state []byte) {
	id = r.Uint()
	size := int(r.Byte())
	return id, r.Take(size | int(r.Byte())<<8)
}

// restore gives a replica a state, and makes it a predicted one.
func (p *Plugin) restore(e ecs.Entity, state []byte) error {
	pr, w, r := &p.prediction, p.app.World, wire.Reader{Data: state}
	var place scene.Transform
	var mark Predicted
	for _, x := range numbersOf(&place, &mark) {
		if b := r.Take(4); b != nil {
			*x = math.Float32frombits(binary.LittleEndian.Uint32(b))
		}
		if !(max(*x, -*x) <= math.MaxFloat32) {
			return errors.New("its Transform or Predicted is not finite")
		}
	}
	character := r.Take(int(r.Byte()))
	if r.Err != nil {
		return r.Err
	}
	pr.marks.Set(e, mark)
	pr.scene.Transforms.Set(e, place)
	switch {
	case len(character) > 0 && pr.physics == nil:
		return errors.New("it has a Character, but the physics plugin is not open")
	case len(character) > 0:
		r.Fail(physicsx.SetCharacter(pr.physics, e, character))
	case pr.physics != nil:
		pr.physics.Characters.Remove(e)
	}
	for _, c := range pr.rolledBack {
		if r.Fail(c.current(w)); r.Bool() {
			p.restoreComponent(e, c, &r)
		} else if _, needed := ecsx.Requirer(w, e, c.id); r.Err == nil && !needed {
			w.Remove(e, c.id)
		}
	}
	return r.End()
}

func (p *Plugin) restoreComponent(e ecs.Entity, c *rolledBack, r *wire.Reader) {
	w, value := p.app.World, reflect.New(c.typ).Elem()
	if w.Has(e, c.id) { // to keep the fields that are not sent
		value.Set(reflect.NewAt(c.typ, w.ReadPointer(e, c.id)).Elem())
	}
	if c.codec.Read(r, value, p.hooks.entities) != nil {
		return
	}
	if !w.Has(e, c.id) {
		w.Set(e, c.id)
	}
	reflect.NewAt(c.typ, w.Pointer(e, c.id)).Elem().Set(value)
}
