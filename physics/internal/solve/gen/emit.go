package main

import (
	"bytes"
	"fmt"
	"math"
	"slices"
	"strings"
)

// writeGo writes a kernel as a loop over the lanes in use.
func writeGo(out *bytes.Buffer, name string, values []*value) {
	fmt.Fprintf(out, "\nfunc %sScalar(b *block, states []state, contacts []Contact, t *tuning) {\nfor l := range min(b.used, lanes) {\n", name)
	names := map[*value]string{}
	for _, v := range values {
		var args []any
		for _, arg := range v.args {
			args = append(args, names[arg])
		}
		switch text := fmt.Sprintf(v.goText, args...); v.kind {
		case stored:
			fmt.Fprintln(out, text)
		case constant, inMemory:
			names[v] = text
		default:
			names[v] = fmt.Sprint("v", len(names))
			fmt.Fprintln(out, names[v], ":=", text)
		}
	}
	out.WriteString("}\n}\n")
}

// assembler writes kernels as AVX2. DI points to the block, SI to the states,
// DX to the contacts, CX to the tuning and R14 to the spilled values.
type assembler struct {
	bytes.Buffer
	constants []float32

	body      bytes.Buffer
	uses      map[*value][]int  // the places still to come
	homes     map[*value]string // addresses of the values that are in memory
	registers [16]*value
	slots     []*value
	indexed   items // whose offsets are in laneRegisters
}

var laneRegisters = [8]string{"AX", "BX", "R8", "R9", "R10", "R11", "R12", "R13"}

func (a *assembler) line(format string, args ...any) { fmt.Fprintf(&a.body, "\t"+format+"\n", args...) }

func (a *assembler) function(name string, values []*value) {
	a.body.Reset()
	a.uses, a.homes = map[*value][]int{}, map[*value]string{}
	a.registers, a.slots, a.indexed = [16]*value{}, nil, items{}
	for i, v := range values {
		for _, arg := range v.args {
			a.uses[arg] = append(a.uses[arg], i)
		}
	}
	for _, v := range values {
		a.operation(v)
	}
	fmt.Fprintf(a, `
TEXT ·%sAVX2(SB), 0, $%d-40
	MOVQ b+0(FP), DI
	MOVQ states+16(FP), SI
	MOVQ contacts+24(FP), DX
	MOVQ t+32(FP), CX
	LEAQ 31(SP), R14
	ANDQ $-32, R14

next:
%s	ADDQ $block__size, DI
	DECQ n+8(FP)
	JNZ next
	VZEROUPPER
	RET
`, name, 32*len(a.slots)+32, &a.body)
}

func (a *assembler) operation(v *value) {
	switch v.kind {
	case inMemory:
		a.homes[v] = v.asm
	case constant:
		if !slices.Contains(a.constants, v.number) {
			a.constants = append(a.constants, v.number)
		}
		a.homes[v] = fmt.Sprintf("constants<>+%d(SB)", 32*slices.Index(a.constants, v.number))
	case gathered:
		low, high := a.addresses(v)
		r := a.take(v, nil)
		a.line("VMOVUPS %s, X%d", low, r)
		a.line("VINSERTF128 $1, %s, Y%d, Y%[2]d", high, r)
	case scattered:
		low, high := a.addresses(v)
		r := a.load(v.args[0], nil)
		a.line("VMOVUPS X%d, %s", r, low)
		a.line("VEXTRACTF128 $1, Y%d, %s", r, high)
		a.release(v.args)
	case stored:
		for old, home := range a.homes {
			if home == v.asm && len(a.uses[old]) > 0 {
				panic(v.asm + " is overwritten while its old value is needed")
			}
		}
		a.line("VMOVUPS Y%d, %s", a.load(v.args[0], nil), v.asm)
		a.release(v.args)
	case computed:
		a.compute(v)
	}
}

func (a *assembler) compute(v *value) {
	args := slices.Clone(v.args)
	if (v.asm == "VADDPS" || v.asm == "VMULPS") && !slices.Contains(a.registers[:], args[0]) {
		slices.Reverse(args)
	}
	var operands []string
	for i, arg := range args {
		if i == 1 && !slices.Contains(a.registers[:], arg) { // only this one may be in memory
			operands = append(operands, a.homes[arg])
		} else {
			operands = append(operands, fmt.Sprint("Y", a.load(arg, args)))
		}
	}
	slices.Reverse(operands)
	// The result may take an operand's register. An operand's slot is freed only
	// afterwards, or making room for the result could spill over it.
	a.release(args)
	a.line("%s %s, Y%d", v.asm, strings.Join(operands, ", "), a.take(v, args))
	a.freeSlots()
}

// addresses returns where the two halves of a gathered or scattered row lie.
func (a *assembler) addresses(v *value) (low, high string) {
	base, size := "SI", "state__size"
	if v.items.array == "contacts" {
		base, size = "DX", "Contact__size"
	}
	if a.indexed != v.items {
		a.indexed = v.items
		for i, r := range laneRegisters {
			a.line("IMUL3L $%s, block_%s+%d(DI), %s", size, v.items.index, 4*i, r)
		}
	}
	at := func(lane int) string { return fmt.Sprintf("%s(%s)(%s*1)", v.asm, base, laneRegisters[lane]) }
	return at(v.lane), at(v.lane + 4)
}

// load returns a register that holds v, without evicting those to keep.
func (a *assembler) load(v *value, keep []*value) int {
	r := slices.Index(a.registers[:], v)
	if r < 0 {
		r = a.take(v, keep)
		a.line("VMOVUPS %s, Y%d", a.homes[v], r)
	}
	return r
}

// take gives v a free register, or that of the value needed last.
func (a *assembler) take(v *value, keep []*value) int {
	r := slices.Index(a.registers[:], nil)
	if r < 0 {
		for i, held := range a.registers {
			if !slices.Contains(keep, held) && (r < 0 || a.uses[held][0] > a.uses[a.registers[r]][0]) {
				r = i
			}
		}
		a.spill(r)
	}
	a.registers[r] = v
	return r
}

func (a *assembler) spill(r int) {
	v := a.registers[r]
	if a.homes[v] != "" {
		return
	}
	slot := slices.Index(a.slots, nil)
	if slot < 0 {
		slot, a.slots = len(a.slots), append(a.slots, nil)
	}
	a.slots[slot], a.homes[v] = v, fmt.Sprintf("%d(R14)", 32*slot)
	a.line("VMOVUPS Y%d, %s", r, a.homes[v])
}

// release counts a use of each value, and frees its register after the last.
func (a *assembler) release(values []*value) {
	for _, v := range values {
		a.uses[v] = a.uses[v][1:]
		if r := slices.Index(a.registers[:], v); r >= 0 && len(a.uses[v]) == 0 {
			a.registers[r] = nil
		}
	}
}

func (a *assembler) freeSlots() {
	for i, v := range a.slots {
		if len(a.uses[v]) == 0 {
			a.slots[i] = nil
		}
	}
}

func (a *assembler) writeConstants() {
	a.WriteString("\n")
	for i, x := range a.constants {
		for pair := range 4 {
			fmt.Fprintf(a, "DATA constants<>+%d(SB)/8, $0x%08x%08[2]x\n", 32*i+8*pair, math.Float32bits(x))
		}
	}
	fmt.Fprintf(a, "GLOBL constants<>(SB), RODATA|NOPTR, $%d\n", 32*len(a.constants))
}
