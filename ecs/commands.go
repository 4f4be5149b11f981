package ecs

import (
	"errors"
	"fmt"
	"math"
	"reflect"
	"sync/atomic"
	"unsafe"
)

// Commands queues structural changes for later, in order. Each goroutine needs
// its own. A command for an entity that has died by then is dropped.
//
// A queued spawn returns a pending handle. Later commands in the same buffer
// accept it, also as a field of a component that they set; anywhere else it is
// a dead handle, and Apply reports a command that has one.
type Commands struct {
	w        *World
	list     []command
	values   []queuedValue
	stashes  []*stash // by component id
	used     []*stash
	spawned  []Entity // the real handles, by the order of the spawns
	pending  uint32
	number   uint32 // tells this buffer's pending handles from all others
	scratch  []given
	applying bool
	stray    Entity       // a pending handle of another buffer, met in the present command
	forks    atomic.Int32 // see World.fork
}

type operation uint8

const (
	opSpawn operation = iota
	opSet
	opRemove
	opDestroy
	opRelate
	opSend
	opRun
)

type command struct {
	op             operation
	id             ID
	entity, target Entity
	first, end     int // its part of values
	spawner        *spawner
	run            func()
}

// queuedValue is a row of a stash, or an argument of Spawn or Set. Those are
// looked at only when applied, since that may register their types.
type queuedValue struct {
	stash *stash
	row   int
	boxed any
}

// stash holds the queued values of one component.
type stash struct {
	comp     *component
	data     unsafe.Pointer
	len, cap int
}

func (s *stash) at(row int) unsafe.Pointer { return unsafe.Add(s.data, uintptr(row)*s.comp.size) }

// NewCommands returns an empty buffer. It keeps its memory between uses.
func NewCommands(w *World) *Commands { return &Commands{w: w} }

// Len returns the number of queued commands.
func (c *Commands) Len() int { return len(c.list) }

// Spawn queues [World.Spawn], and returns a pending handle.
func (c *Commands) Spawn(components ...any) Entity { return c.pushSpawn(nil, c.box(components)) }

// Set queues [World.Set].
func (c *Commands) Set(e Entity, components ...any) {
	c.push(command{op: opSet, entity: e, first: c.box(components)})
}

// Remove queues [World.Remove].
func (c *Commands) Remove(e Entity, id ID) {
	c.push(command{op: opRemove, entity: e, id: id, first: len(c.values)})
}

// Destroy queues [World.Destroy].
func (c *Commands) Destroy(e Entity) {
	c.push(command{op: opDestroy, entity: e, first: len(c.values)})
}

// SetParent queues [World.SetParent]. If the parent has died by then, the
// child dies too, as it would have in the other order.
func (c *Commands) SetParent(child, parent Entity) {
	c.push(command{op: opRelate, entity: child, target: parent, id: childOfID, first: len(c.values)})
}

// Run queues a call, which may change the world in any way.
func (c *Commands) Run(fn func()) { c.push(command{op: opRun, run: fn, first: len(c.values)}) }

func (c *Commands) box(components []any) (first int) {
	c.checkUnforked()
	first = len(c.values)
	for _, component := range components {
		c.values = append(c.values, queuedValue{boxed: c.w.detach(component)})
	}
	return first
}

// stash queues a value of comp, and returns where to write it.
func (c *Commands) stash(comp *component) unsafe.Pointer {
	c.checkUnforked()
	if int(comp.ID) >= len(c.w.components) || c.w.components[comp.ID] != comp {
		panic("ecs: these Commands belong to another world")
	}
	if int(comp.ID) >= len(c.stashes) || c.stashes[comp.ID] == nil {
		setAt(&c.stashes, uint32(comp.ID), &stash{comp: comp, data: comp.allocate(0)})
	}
	s := c.stashes[comp.ID]
	if s.len == 0 {
		c.used = append(c.used, s)
	}
	if s.len == s.cap {
		s.cap = grownCapacity(s.cap, s.len+1)
		data := comp.allocate(s.cap)
		comp.copyRows(data, s.data, s.len)
		s.data = data
	}
	c.values = append(c.values, queuedValue{stash: s, row: s.len})
	s.len++
	return s.at(s.len - 1)
}

func (c *Commands) push(cmd command) {
	c.checkUnforked()
	cmd.end = len(c.values)
	c.list = append(c.list, cmd)
}

func (c *Commands) pushSpawn(s *spawner, first int) Entity {
	c.push(command{op: opSpawn, spawner: s, first: first})
	if c.pending == 0 {
		c.number = c.w.buffers.Add(2) | 1 // odd, like every handle's generation
	}
	c.pending++
	return Entity{pendingBit | (c.pending - 1), c.number}
}

// real turns one of this buffer's pending handles into the entity it became.
// Any other pending handle becomes the same dead one, because its number
// depends on which goroutine was first.
func (c *Commands) real(e Entity) Entity {
	if e.id&pendingBit == 0 {
		return e
	}
	if i := int(e.id &^ pendingBit); e.gen == c.number && i < len(c.spawned) {
		return c.spawned[i]
	}
	if e.isPending() {
		c.stray = e
	}
	return Entity{id: pendingBit}
}

// Apply carries out the commands and empties the buffer. The error reports
// those that were refused, such as a parent that would close a cycle; the rest
// take effect all the same. On a buffer that is being applied, or the one given
// to an observer, it does nothing: their commands are carried out in turn.
func (c *Commands) Apply() error {
	if len(c.list) == 0 || c.applying || c == &c.w.aftermath {
		return nil
	}
	c.w.checkUnblocked()
	return c.apply(math.MaxInt)
}

// apply takes commands that are queued meanwhile too, for so many rounds.
func (c *Commands) apply(rounds int) error {
	var refused []error
	c.applying = true
	defer c.reset()
	for done := 0; done < len(c.list); rounds-- {
		if rounds == 0 {
			return errors.New("observers keep answering each other without end")
		}
		for end := len(c.list); done < end; done++ {
			if failed := c.carryOut(c.list[done]); failed != nil {
				refused = append(refused, failed)
			}
			if !c.stray.IsZero() {
				refused = append(refused, fmt.Errorf("ecs: a command names %v of another buffer, or of an earlier Apply: %s", c.stray, pendingAdvice))
				c.stray = Entity{}
			}
		}
	}
	return errors.Join(refused...)
}

func (c *Commands) carryOut(cmd command) error {
	w, e := c.w, c.real(cmd.entity)
	switch cmd.op {
	case opSpawn:
		if values := c.given(cmd); cmd.spawner != nil {
			e = cmd.spawner.spawnGiven(values)
		} else {
			e = w.spawnGiven(values)
		}
		c.spawned = append(c.spawned, e)
	case opSet:
		if r := w.slot(e); r.gen == e.gen {
			w.setGiven(r, c.given(cmd), nil)
		}
	case opRemove:
		return w.tryRemove(e, w.component(cmd.id))
	case opDestroy:
		w.Destroy(e)
	case opRelate:
		return c.relate(cmd, e)
	case opSend:
		w.components[cmd.id].events.sendFrom(c.given(cmd)[0].pointer)
	case opRun:
		cmd.run()
	}
	w.settle()
	return nil
}

func (c *Commands) relate(cmd command, source Entity) error {
	w, target := c.w, c.real(cmd.target)
	rel := w.components[cmd.id].relation
	switch {
	case !w.Alive(source), !c.stray.IsZero():
	case target.id&pendingBit != 0:
		return fmt.Errorf("ecs: the target of %v for %v was a pending handle of another buffer", rel.comp, source)
	case w.Alive(target):
		return rel.set(source, target, func(dst unsafe.Pointer) {
			for _, value := range c.given(cmd) {
				value.store(dst)
			}
		})
	case target.IsZero():
		return w.tryRemove(source, rel.comp)
	default:
		rel.cleanUp(source)
	}
	return nil
}

// given returns a command's values, with their pending handles made real.
func (c *Commands) given(cmd command) []given {
	c.scratch = c.scratch[:0]
	for _, v := range c.values[cmd.first:cmd.end] {
		var g given
		if v.stash != nil {
			g = given{comp: v.stash.comp, pointer: v.stash.at(v.row)}
		} else if g = c.w.resolveOne(v.boxed); len(g.comp.handles) > 0 && g.value.IsValid() {
			writable := reflect.New(g.comp.Type)
			writable.Elem().Set(g.value)
			g.pointer = writable.UnsafePointer()
		}
		if g.pointer != nil {
			for _, offset := range g.comp.handles {
				handle := (*Entity)(unsafe.Add(g.pointer, offset))
				*handle = c.real(*handle)
			}
		}
		c.scratch = append(c.scratch, g)
	}
	return c.scratch
}

// reset empties the buffer, keeping nothing alive.
func (c *Commands) reset() {
	for _, s := range c.used {
		if !s.comp.raw {
			s.comp.clearTyped(s.data, s.len)
		}
		s.len = 0
	}
	c.applying, c.stray = false, Entity{}
	clear(c.list)
	clear(c.values)
	clear(c.scratch[:cap(c.scratch)])
	c.list, c.values, c.used, c.spawned, c.pending = c.list[:0], c.values[:0], c.used[:0], c.spawned[:0], 0
}
