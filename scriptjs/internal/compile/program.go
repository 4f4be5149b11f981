package compile

import (
	"math"
	"slices"
	"unsafe"
)

// lanes is how many rows are worked at once. The registers of a usual system,
// and the rows themselves, then stay in the first cache.
const lanes = 128

// block is a register. Its padding spreads the registers over the cache's sets.
type block [lanes + group]float64

// step is a node whose operands are registers.
type step struct {
	node
	dst id
	// advance is how many bytes a kernel moves on in each operand, for a group. It
	// stays at the start of one that does not vary, which keeps the rest out of the cache.
	advance [3]uint8
}

// output is a field's last value, and the rows in which it was written.
type output struct {
	field       int
	value, mask id
}

// pass works out some values of a graph for each block of rows.
type pass struct {
	shared    [][2]id // registers, and the value that fills each for a whole run
	steps     []step
	register  []id // by value
	registers int
}

// plan drops what the roots do not need, and gives the rest as few registers
// as their lifetimes allow.
func (g *graph) plan(roots []id) (p pass) {
	lastUse := make([]int, len(g.nodes))
	for _, root := range roots {
		lastUse[root] = len(g.nodes)
	}
	for v, n := range slices.Backward(g.nodes) {
		if lastUse[v] > 0 && g.varying[v] {
			for _, operand := range [...]id{n.a, n.b, n.c} {
				lastUse[operand] = max(lastUse[operand], v)
			}
		}
	}
	p.register = make([]id, len(g.nodes))
	for v := range g.nodes {
		if lastUse[v] > 0 && !g.varying[v] {
			p.register[v], p.shared = id(p.registers), append(p.shared, [2]id{id(p.registers), id(v)})
			p.registers++
		}
	}
	var free []id
	for v, n := range g.nodes {
		if lastUse[v] == 0 || !g.varying[v] {
			continue
		}
		for _, operand := range [...]id{n.a, n.b, n.c} {
			if lastUse[operand] == v && g.varying[operand] && !slices.Contains(free, p.register[operand]) {
				free = append(free, p.register[operand])
			}
		}
		if len(free) == 0 {
			free = append(free, id(p.registers))
			p.registers++
		}
		p.register[v], free = free[len(free)-1], free[:len(free)-1]
		s := step{node: node{n.op, p.register[n.a], p.register[n.b], p.register[n.c], n.n}, dst: p.register[v]}
		for i, operand := range [...]id{n.a, n.b, n.c} {
			if g.varying[operand] {
				s.advance[i] = 8 * group
			}
		}
		p.steps = append(p.steps, s)
	}
	return p
}

// Program is a compiled system. After [Result.Refresh], several goroutines may
// run it on different rows, each with a Machine of its own.
type Program struct {
	graph
	fields       []Field
	outputs      []output
	fault, doom  id
	trial, whole pass
	scalars      []float64 // by value, for those that do not vary
	run          uint64
}

// Column is where some rows of a component lie.
type Column struct {
	First  unsafe.Pointer
	Stride uintptr
}

// Machine holds the registers of one goroutine. Its zero value is ready.
type Machine struct {
	Vector bool // use the vector kernels; only if the CPU has them

	registers []block
	filled    *pass
	run       uint64
}

// begin works out all that is the same for every entity.
func (p *Program) begin(inputs []float64) {
	p.run++
	for v, n := range p.nodes {
		switch {
		case p.varying[v]:
		case n.op == opConstant:
			p.scalars[v] = math.Float64frombits(n.n)
		case n.op == opInput:
			p.scalars[v] = inputs[n.n]
		default:
			p.scalars[v] = n.op.apply(n.n, p.scalars[n.a], p.scalars[n.b], p.scalars[n.c])
		}
	}
}

// Reserve gives m the registers that p needs.
func (m *Machine) Reserve(p *Program) {
	if need := max(p.trial.registers, p.whole.registers); len(m.registers) < need {
		m.registers, m.filled = make([]block, need), nil
	}
}

func (m *Machine) fill(p *Program, of *pass) {
	if m.Reserve(p); m.filled == of && m.run == p.run {
		return
	}
	m.filled, m.run = of, p.run
	for _, s := range of.shared {
		for i := range lanes {
			m.registers[s[0]][i] = p.scalars[s[1]]
		}
	}
}

func (p *Program) locate(field int, columns []Column, row int) (at unsafe.Pointer, stride uintptr) {
	f := &p.fields[field]
	c := columns[f.Column]
	return unsafe.Add(c.First, uintptr(row)*c.Stride+f.Offset), c.Stride
}

func (m *Machine) work(p *Program, steps []step, columns []Column, row, n int) {
	r := m.registers
	for i := range steps {
		switch s := &steps[i]; s.op {
		case opLoad:
			at, stride := p.locate(int(s.n), columns, row)
			m.load(p.fields[s.n].Kind, &r[s.dst], at, stride, n)
		case opCall:
			fn, dst, a, b := functions[s.n].fn, &r[s.dst], &r[s.a], &r[s.b]
			for i, wanted := range r[s.c][:n] {
				if wanted != 0 {
					dst[i] = fn(a[i], b[i])
				}
			}
		default:
			m.compute(s, &r[s.dst], &r[s.a], &r[s.b], &r[s.c], n)
		}
	}
}

// Idle reports whether the captured values alone keep this run from writing,
// throwing or destroying anything.
func (p *Program) Idle() bool {
	for _, out := range p.outputs {
		if !p.ruledOut(out.mask, 0) {
			return false
		}
	}
	return p.ruledOut(p.fault, 0) && p.ruledOut(p.doom, 0)
}

func (p *Program) ruledOut(mask id, depth int) bool {
	const deepest = 8 // the graph shares its values, so a full search could take for ever
	switch n := p.nodes[mask]; {
	case !p.varying[mask]:
		return p.scalars[mask] == 0
	case depth < deepest && n.op == opAnd:
		return p.ruledOut(n.a, depth+1) || p.ruledOut(n.b, depth+1)
	case depth < deepest && n.op == opOr:
		return p.ruledOut(n.a, depth+1) && p.ruledOut(n.b, depth+1)
	}
	return false
}

// NeedsTrial reports whether the system may throw or destroy an entity, so
// that [Program.Try] must pass on all rows before Run is called on any.
func (p *Program) NeedsTrial() bool { return p.fault != never || p.doom != never }

// Try writes nothing. It reports false if some row needs the interpreter, and
// otherwise appends the rows whose entities the system destroys.
func (p *Program) Try(m *Machine, columns []Column, rows int, doomed []int32) (_ []int32, ok bool) {
	m.fill(p, &p.trial)
	fault, doom := &m.registers[p.trial.register[p.fault]], &m.registers[p.trial.register[p.doom]]
	for row := 0; row < rows; row += lanes {
		n := min(lanes, rows-row)
		m.work(p, p.trial.steps, columns, row, n)
		if p.fault != never && slices.Contains(fault[:n], 1) {
			return doomed, false
		}
		for i := 0; i < n && p.doom != never; i++ {
			if doom[i] != 0 {
				doomed = append(doomed, int32(row+i))
			}
		}
	}
	return doomed, true
}

// Run runs the system on some rows, and returns a bit for each column in which
// it wrote.
func (p *Program) Run(m *Machine, columns []Column, rows int) (written uint64) {
	m.fill(p, &p.whole)
	for row := 0; row < rows; row += lanes {
		n := min(lanes, rows-row)
		m.work(p, p.whole.steps, columns, row, n)
		for _, out := range p.outputs {
			var mask *block
			if out.mask != always {
				if mask = &m.registers[p.whole.register[out.mask]]; !slices.Contains(mask[:n], 1) {
					continue
				} else if !slices.Contains(mask[:n], 0) {
					mask = nil
				}
			}
			f := &p.fields[out.field]
			at, stride := p.locate(out.field, columns, row)
			m.store(f.Kind, &m.registers[p.whole.register[out.value]], mask, at, stride, n)
			written |= 1 << f.Column
		}
	}
	return written
}
