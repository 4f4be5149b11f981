package scriptjs_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// author writes random programs of the subset.
type author struct {
	t              *rapid.T
	numbers, flags []string // the variables in scope
	helpers        []string
	names          int
	inLoop         bool
	result         func() string // what a return gives
}

func (a *author) pick(words string) string {
	return rapid.SampledFrom(strings.Fields(words)).Draw(a.t, "word")
}

func (a *author) roll(n int) int { return rapid.IntRange(0, n-1).Draw(a.t, "choice") }

func (a *author) name() string {
	a.names++
	return fmt.Sprint("x", a.names)
}

func (a *author) float() string {
	return a.pick("s.a s.b s.f s.v.x s.v.y s.v.z " + strings.Join(a.numbers, " "))
}

// operand is a number or a boolean.
func (a *author) operand(depth int) string {
	switch a.roll(8) {
	case 6:
		return a.flag(depth)
	case 7:
		return fmt.Sprintf("(%s %s %s)", a.flag(depth-1), a.pick("&& ||"), a.number(depth-1))
	}
	return a.number(depth)
}

func (a *author) number(depth int) string {
	choice, d := a.roll(16), depth-1
	if depth <= 0 {
		choice %= 4
	}
	switch choice {
	case 0, 1:
		return a.float()
	case 2:
		return a.pick("s.i8 s.u8 s.i16 s.u16 s.i32 s.u32 s.i64 s.u64 s.ranged")
	case 3:
		return a.pick("0 (-0) 1 (-1) 2 3 0.5 0.1 31 1e300 9007199254740991 NaN Infinity (-Infinity) dt k config.gain Math.PI time.tick")
	case 4, 5, 6:
		return fmt.Sprintf("(%s %s %s)", a.operand(d), a.pick("+ - * /"), a.operand(d))
	case 7:
		return fmt.Sprintf("(%s %s %s)", a.operand(d), a.pick("% ** & | ^ << >> >>>"), a.operand(d))
	case 8:
		return fmt.Sprintf("(%s%s)", a.pick("- + ~"), a.operand(d))
	case 9:
		return fmt.Sprintf("(%s ? %s : %s)", a.operand(d), a.number(d), a.number(d))
	case 10:
		return fmt.Sprintf("(%s %s %s)", a.number(d), a.pick("&& || ,"), a.number(d))
	case 11:
		return fmt.Sprintf("Math.%s(%s)", a.pick(`abs acos acosh asin asinh atan atanh cbrt ceil clz32 cos cosh exp expm1 floor fround
			log log1p log10 log2 round sign sin sinh sqrt tan tanh trunc`), a.operand(d))
	case 12:
		args := make([]string, a.roll(4))
		for i := range args {
			args[i] = a.operand(d)
		}
		return fmt.Sprintf("Math.%s(%s)", a.pick("min max hypot atan2 pow imul"), strings.Join(args, ", "))
	case 13:
		return fmt.Sprintf("%s(%s, %s, %s, %s, %s)", a.pick("clamp lerp inverseLerp remap smoothstep moveToward wrap radians degrees"),
			a.number(d), a.number(0), a.number(0), a.number(0), a.number(0))
	case 14:
		if len(a.helpers) > 0 {
			return fmt.Sprintf("%s(s, dt, %s)", a.pick(strings.Join(a.helpers, " ")), a.number(d))
		}
	}
	if a.roll(3) == 0 {
		return fmt.Sprintf(a.pick("(%s++) (--%s)"), a.float())
	}
	return fmt.Sprintf("(%s %s %s)", a.float(), a.pick("= += -= *= /= %= **= |= &&= ||="), a.number(d))
}

func (a *author) flag(depth int) string {
	choice, d := a.roll(7), depth-1
	if depth <= 0 {
		choice %= 3
	}
	switch choice {
	case 0:
		return a.pick("s.on config.on true false " + strings.Join(a.flags, " "))
	case 1, 2:
		return fmt.Sprintf("(%s %s %s)", a.number(d), a.pick("< <= > >= == != === !=="), a.number(d))
	case 3:
		return fmt.Sprintf("(%s(%s))", a.pick("! isNaN isFinite Number.isNaN"), a.operand(d))
	case 4:
		return fmt.Sprintf("(%s %s %s)", a.flag(d), a.pick("== === !== <"), a.number(d))
	}
	return fmt.Sprintf("(%s %s %s)", a.flag(d), a.pick("&& || ==="), a.flag(d))
}

func (a *author) block(depth int) string {
	numbers, flags := a.numbers, a.flags
	defer func() { a.numbers, a.flags = numbers, flags }()
	var b strings.Builder
	for range 1 + a.roll(4) {
		b.WriteString(a.statement(depth) + "\n")
	}
	return "{\n" + b.String() + "}"
}

func (a *author) statement(depth int) string {
	choice := a.roll(14)
	if depth <= 0 {
		choice %= 9
	}
	switch choice {
	case 0, 1, 2:
		return fmt.Sprintf("%s %s %s;", a.float(), a.pick("= += *="), a.number(3))
	case 3:
		name, value := a.name(), a.number(2)
		a.numbers = append(slices.Clip(a.numbers), name)
		return fmt.Sprintf("let %s = %s;", name, value)
	case 4:
		name, value := a.name(), a.flag(2)
		a.flags = append(slices.Clip(a.flags), name)
		return fmt.Sprintf("let %s = %s;", name, value)
	case 5:
		return fmt.Sprintf("%s = %s;", a.pick("s.on "+strings.Join(a.flags, " ")), a.flag(2))
	case 6: // most of these fit, since one that throws leaves the tick to the interpreter
		return fmt.Sprintf(a.pick(`s.i8=%s<<24>>24; s.u8=%s&255; s.i16=%s>>16; s.u16=%s>>>16; s.i32=%s|0; s.u32=%s>>>0; s.i64=-(%s>>>0);
			s.u64=(%s>>>0)*4096; s.ranged=clamp(%s,-100,100); s.i64=Math.trunc(%s); s.u8=%s;`), a.number(2))
	case 7:
		return fmt.Sprintf("s.v = [%s, %s, %s];", a.number(1), a.number(1), a.number(1))
	case 8:
		exit := "return " + a.result()
		if a.inLoop && a.roll(4) > 0 {
			exit = a.pick("break continue")
		}
		return fmt.Sprintf("if (%s) %s;", a.operand(1), exit)
	case 9, 10:
		return fmt.Sprintf("if (%s) %s else %s", a.operand(2), a.block(depth-1), a.block(depth-1))
	case 11:
		return fmt.Sprintf("if (%s) %s", a.operand(2), a.block(depth-1))
	case 12:
		return fmt.Sprintf("switch (%s) { case 0: %s %s default: %s %s case %s: %s }",
			a.number(1), a.block(0), a.pick("break; ;"), a.block(0), a.pick("break; ;"), a.number(0), a.block(0))
	}
	outer, counter := a.inLoop, a.name()
	defer func() { a.inLoop = outer }()
	a.inLoop = true
	return fmt.Sprintf("for (let %s = 0; %[1]s < %s; %[1]s++) { s.b += %[1]s; %[3]s }", counter, a.pick("0 2 3 config.turns"), a.block(depth-1))
}

func (a *author) program() string {
	code := `let k = 0.25; const config = { gain: -3, on: true, turns: 1 };
		onTick(() => { k *= -3; config.gain /= 0; config.on = !config.on; config.turns++ });` + "\n"
	a.result = func() string { return a.number(1) }
	for range a.roll(3) {
		name := a.name()
		a.numbers = []string{"given"}
		code += fmt.Sprintf("function %s(s, dt, given) { %s return %s }\n", name, a.block(1), a.number(2))
		a.helpers = []string{name}
	}
	a.numbers, a.result = nil, func() string { return a.pick("void(0) void(0) node.destroy()") }
	return code + `system("random", ["Sample"], (s, dt, node) => ` + a.block(2) + ")"
}

func TestRandomProgramsGiveTheSameBitsCompiledAndInterpreted(t *testing.T) {
	programs, ranCompiled := 0, 0
	rapid.Check(t, func(t *rapid.T) {
		code := (&author{t: t}).program()
		entities, workers := rapid.SampledFrom([]int{5, 28, 28, 160}).Draw(t, "entities"), rapid.IntRange(1, 3).Draw(t, "workers")
		first, last := agree(t, nil, code, entities, workers, 2, rapid.Uint64().Draw(t, "seed"))
		if !first.Compiled && !strings.Contains(first.Reason, "too long") {
			t.Fatalf("%s\nis not compiled: %+v", code, first)
		}
		if programs++; last.Compiled {
			ranCompiled++
		}
	})
	if ranCompiled < programs/2 {
		t.Errorf("only %d of %d programs ran compiled", ranCompiled, programs)
	}
}
