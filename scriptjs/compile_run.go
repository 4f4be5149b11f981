package scriptjs

import (
	"slices"
	"sync"
	"sync/atomic"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/simd"
	"github.com/carina-engine/carina/scriptjs/internal/compile"
)

// pieceRows is how many rows a worker takes at a time: some microseconds of work.
const pieceRows = 2048

// compiledSystem is a system's program, and what running it needs.
type compiledSystem struct {
	result *compile.Result // nil until it is first wanted
	used   []usedField
	detour string // why the last tick was interpreted in spite of a program

	pieces  []piece
	columns []compile.Column // for each piece, one for each component
	faulted atomic.Bool
	doomed  []ecs.Entity

	try, run func(lo, hi int) // made once, as making them allocates
}

type piece struct {
	rows    ecs.Chunk
	doomed  []int32
	written uint64 // a bit for each component
}

// machines lends each worker its registers.
type machines struct {
	mu   sync.Mutex
	free []*compile.Machine
}

func (m *machines) reserve(workers int, p *compile.Program, vector bool) {
	for len(m.free) < workers {
		m.free = append(m.free, &compile.Machine{})
	}
	for _, machine := range m.free {
		machine.Reserve(p)
		machine.Vector = vector
	}
}

func (m *machines) take() (machine *compile.Machine) {
	m.mu.Lock()
	defer m.mu.Unlock()
	machine, m.free = m.free[len(m.free)-1], m.free[:len(m.free)-1]
	return machine
}

func (m *machines) put(machine *compile.Machine) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.free = append(m.free, machine)
}

// runCompiled reports false, having changed nothing, if this tick is the interpreter's.
func (s *scriptSystem) runCompiled() bool {
	rt, c := s.rt, &s.compiled
	if rt.plugin.interpret || !s.prepare() {
		return false
	} else if s.scope.presenting {
		c.detour = "it was declared by a frame, so it cannot change the simulation"
		return false
	}
	if c.detour = ""; c.result.Program.Idle() {
		return true
	}
	scheduler, rows := rt.app.Systems, s.cut()
	grain := max(1, len(c.pieces)*pieceRows/rows)
	rt.systems.machines.reserve(scheduler.Workers(), c.result.Program, simd.Select(rt.app.SIMD()).Vector())
	if c.doomed = c.doomed[:0]; c.result.Program.NeedsTrial() {
		c.faulted.Store(false)
		if scheduler.For(len(c.pieces), grain, c.try); c.faulted.Load() {
			c.detour = "in the last tick some entity threw, or used a variable that had no value"
			return false
		}
		for _, p := range c.pieces {
			for _, row := range p.doomed {
				c.doomed = append(c.doomed, p.rows.Entities()[row])
			}
		}
		if slices.ContainsFunc(c.doomed, func(e ecs.Entity) bool { return !rt.diesQuietly(e) }) {
			c.detour = "in the last tick it destroyed a service, or an entity with children or a behaviour"
			return false
		}
	}
	scheduler.For(len(c.pieces), grain, c.run)
	s.mark()
	for _, e := range c.doomed {
		if rt.world.Alive(e) {
			rt.app.Fail(rt.registry.Destroy(e))
		}
	}
	return true
}

// cut divides the system's rows into pieces, and returns how many rows there are.
func (s *scriptSystem) cut() (rows int) {
	w, c, count := s.rt.world, &s.compiled, 0
	c.pieces, c.columns = c.pieces[:0], c.columns[:0]
	for table := range s.query.Chunks() {
		for lo := 0; lo < table.Len(); lo += pieceRows {
			c.pieces = slices.Grow(c.pieces, 1)[:count+1] // keeps each piece's list
			c.pieces[count].rows = table.Slice(lo, min(lo+pieceRows, table.Len()))
			for _, t := range s.types {
				c.columns = append(c.columns, compile.Column{First: w.ReadColumnPointer(c.pieces[count].rows, t.ID), Stride: w.Info(t.ID).Type.Size()})
			}
			count++
		}
		rows += table.Len()
	}
	return rows
}

func (s *scriptSystem) tryPieces(lo, hi int) {
	c, machine := &s.compiled, s.rt.systems.machines.take()
	defer s.rt.systems.machines.put(machine)
	for i := lo; i < hi && !c.faulted.Load(); i++ {
		p := &c.pieces[i]
		doomed, ok := c.result.Program.Try(machine, c.columns[i*len(s.types):], p.rows.Len(), p.doomed[:0])
		if p.doomed = doomed; !ok {
			c.faulted.Store(true)
		}
	}
}

func (s *scriptSystem) runPieces(lo, hi int) {
	c, machine := &s.compiled, s.rt.systems.machines.take()
	defer s.rt.systems.machines.put(machine)
	for i := lo; i < hi; i++ {
		p := &c.pieces[i]
		p.written = c.result.Program.Run(machine, c.columns[i*len(s.types):], p.rows.Len())
	}
}

// mark marks what was written as changed, by asking to write it. A whole table
// takes one mark, and a piece one for each row.
func (s *scriptSystem) mark() {
	rest := s.compiled.pieces
	for table := range s.query.Chunks() {
		pieces, everywhere := rest[:(table.Len()+pieceRows-1)/pieceRows], ^uint64(0)
		rest = rest[len(pieces):]
		for _, p := range pieces {
			everywhere &= p.written
		}
		for column, t := range s.types {
			if everywhere>>column&1 != 0 {
				s.rt.world.ColumnPointer(table, t.ID)
				continue
			}
			for _, p := range pieces {
				if p.written>>column&1 != 0 {
					s.rt.world.ColumnPointer(p.rows, t.ID)
				}
			}
		}
	}
}
