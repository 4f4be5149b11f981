package main

import (
	"fmt"
	"slices"
)

// program is a kernel as a straight line of operations.
type program struct {
	vector bool // it is for the assembler, which needs transposes spelt out
	values []*value
}

type kind int

const (
	computed kind = iota // by an instruction from args
	inMemory             // a field of the block or of the tuning
	constant
	gathered  // from the items of lanes lane and lane+4
	stored    // into the block
	scattered // to the items of lanes lane and lane+4
)

// value is an operation and its result.
type value struct {
	p      *program
	kind   kind
	args   []*value
	goText string // a format for args
	asm    string // an instruction, or an address
	number float32
	items  items
	lane   int
}

// items are the elements of an array that a block's lanes refer to.
type items struct {
	array string // states or contacts
	index string // the block's field
}

func (it items) goText(field string) string {
	return fmt.Sprintf("%s[b.%s[l]].%s", it.array, it.index, field)
}

func (p *program) add(v value) *value {
	v.p = p
	p.values = append(p.values, &v)
	return &v
}

// live returns the operations that lead to a store.
func (p *program) live() []*value {
	needed := map[*value]bool{}
	for _, v := range slices.Backward(p.values) {
		if needed[v] || v.kind == stored || v.kind == scattered {
			needed[v] = true
			for _, arg := range v.args {
				needed[arg] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(p.values), func(v *value) bool { return !needed[v] })
}

func (p *program) op(asm, goText string, args ...*value) *value {
	return p.add(value{asm: asm, goText: goText, args: args})
}

func (p *program) number(x float32) *value {
	return p.add(value{kind: constant, number: x, goText: fmt.Sprintf("float32(%v)", x)})
}

// tuning reads a field that is the same for all blocks.
func (p *program) tuning(name string) *value {
	return p.add(value{kind: inMemory, goText: "t." + name + "[l]", asm: "tuning_" + name + "(CX)"})
}

// blockField names a wide field of the block, or element i of an array of them.
func blockField(name string, i []int) (goText, asm string) {
	if len(i) == 0 {
		return "b." + name + "[l]", "block_" + name + "(DI)"
	}
	return fmt.Sprintf("b.%s[%d][l]", name, i[0]), fmt.Sprintf("block_%s+%d(DI)", name, 32*i[0])
}

func (p *program) get(name string, i ...int) *value {
	goText, asm := blockField(name, i)
	return p.add(value{kind: inMemory, goText: goText, asm: asm})
}

func (v *value) put(name string, i ...int) {
	goText, asm := blockField(name, i)
	v.p.add(value{kind: stored, goText: goText + " = %s", asm: asm, args: []*value{v}})
}

// gather reads up to four neighbouring fields of each lane's item. The item
// must have 16 bytes from the offset on.
func (p *program) gather(it items, offset string, fields ...string) []*value {
	var rows [4]*value
	if !p.vector {
		for i, field := range fields {
			rows[i] = p.op("", it.goText(field))
		}
		return rows[:len(fields)]
	}
	for i := range rows {
		rows[i] = p.add(value{kind: gathered, asm: offset, items: it, lane: i})
	}
	return p.transpose(rows)[:len(fields)]
}

// scatter writes a vector of each lane's item, and spoils the 4 bytes after it.
func (p *program) scatter(it items, offset, field string, v vec) {
	if !p.vector {
		for i, name := range xyz(field) {
			p.add(value{kind: stored, goText: it.goText(name) + " = %s", args: v[i : i+1]})
		}
		return
	}
	for i, row := range p.transpose([4]*value{v[0], v[1], v[2], v[2]}) {
		p.add(value{kind: scattered, asm: offset, items: it, lane: i, args: []*value{row}})
	}
}

// transpose turns the 4x4 matrix in each half of four registers.
func (p *program) transpose(r [4]*value) []*value {
	a, b := p.op("VUNPCKLPS", "", r[0], r[1]), p.op("VUNPCKHPS", "", r[0], r[1])
	c, d := p.op("VUNPCKLPS", "", r[2], r[3]), p.op("VUNPCKHPS", "", r[2], r[3])
	const low, high = "VSHUFPS $0x44,", "VSHUFPS $0xee,"
	return []*value{p.op(low, "", a, c), p.op(high, "", a, c), p.op(low, "", b, d), p.op(high, "", b, d)}
}

func xyz(field string) []string { return []string{field + ".X", field + ".Y", field + ".Z"} }

func (v *value) add(w *value) *value { return v.p.op("VADDPS", "%s + %s", v, w) }
func (v *value) sub(w *value) *value { return v.p.op("VSUBPS", "%s - %s", v, w) }
func (v *value) div(w *value) *value { return v.p.op("VDIVPS", "%s / %s", v, w) }
func (v *value) min(w *value) *value { return v.p.op("VMINPS", "lesser(%s, %s)", v, w) }
func (v *value) max(w *value) *value { return v.p.op("VMAXPS", "greater(%s, %s)", v, w) }
func (v *value) sqrt() *value        { return v.p.op("VSQRTPS", "geom.Sqrt(%s)", v) }
func (v *value) neg() *value         { return v.p.number(0).sub(v) }

// mul converts its product, which keeps the compiler from fusing it with a sum.
func (v *value) mul(w *value) *value { return v.p.op("VMULPS", "float32(%s * %s)", v, w) }

// less returns a condition, for pick and orZero.
func (v *value) less(w *value) *value { return v.p.op("VCMPPS $0x11,", "%s < %s", v, w) }

func (v *value) pick(yes, no *value) *value {
	return v.p.op("VBLENDVPS", "pick(%[3]s, %[2]s, %[1]s)", no, yes, v)
}

func (v *value) orZero(yes *value) *value { return v.p.op("VANDPS", "pick(%s, %s, 0)", v, yes) }

// vec is three values.
type vec [3]*value

func each(f func(i int) *value) vec { return vec{f(0), f(1), f(2)} }

func (p *program) getVec(name string, first int) vec {
	return each(func(i int) *value { return p.get(name, first+i) })
}

func (v vec) put(name string, first int) {
	for i, x := range v {
		x.put(name, first+i)
	}
}

func (v vec) add(w vec) vec    { return each(func(i int) *value { return v[i].add(w[i]) }) }
func (v vec) sub(w vec) vec    { return each(func(i int) *value { return v[i].sub(w[i]) }) }
func (v vec) scale(w vec) vec  { return each(func(i int) *value { return v[i].mul(w[i]) }) }
func (v vec) mul(s *value) vec { return v.scale(vec{s, s, s}) }
func (v vec) dot(w vec) *value { return v[0].mul(w[0]).add(v[1].mul(w[1])).add(v[2].mul(w[2])) }

func (v vec) cross(w vec) vec {
	return each(func(i int) *value {
		j, k := (i+1)%3, (i+2)%3
		return v[j].mul(w[k]).sub(v[k].mul(w[j]))
	})
}

// matrix is three rows.
type matrix [3]vec

func (m matrix) apply(v vec) vec { return each(func(i int) *value { return m[i].dot(v) }) }

// combine applies the transpose to a vector in which nil stands for zero.
func (m matrix) combine(v vec) vec {
	return each(func(i int) (sum *value) {
		for j, weight := range v {
			if weight != nil {
				sum = plus(sum, m[j][i].mul(weight))
			}
		}
		return sum
	})
}
