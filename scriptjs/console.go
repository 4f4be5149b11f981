package scriptjs

import (
	"fmt"
	"io"
	"math"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/dop251/goja"
)

func (rt *runtime) installConsole() {
	console := rt.vm.NewObject()
	write := func(prefix string, args []goja.Value) goja.Value {
		// A game goes on when its output is closed.
		_, _ = io.WriteString(rt.app.Stdout, prefix+rt.line(args)+"\n")
		return nil
	}
	for _, level := range [][2]string{{"log"}, {"info"}, {"debug"}, {"warn", "warning: "}, {"error", "error: "}} {
		rt.define(console, level[0], func(call goja.FunctionCall) goja.Value { return write(level[1], call.Arguments) })
	}
	rt.define(console, "trace", func(call goja.FunctionCall) goja.Value { return write(rt.here()+": ", call.Arguments) })
	rt.define(console, "assert", func(call goja.FunctionCall) goja.Value {
		if call.Argument(0).ToBoolean() {
			return nil
		}
		return write("error: "+rt.here()+": assertion failed: ", call.Arguments[min(1, len(call.Arguments)):])
	})
	put(rt.vm.GlobalObject(), "console", console)
}

var placeholder = regexp.MustCompile(`%[sdifoO%]`)

// line joins values with spaces, after filling a first string's placeholders.
func (rt *runtime) line(args []goja.Value) string {
	show := func(v goja.Value) string {
		if s, ok := v.(goja.String); ok {
			return rt.textOf(s)
		}
		return rt.inspect(v)
	}
	var parts []string
	if len(args) > 1 && goja.IsString(args[0]) {
		format := show(args[0])
		args = args[1:]
		parts = append(parts, placeholder.ReplaceAllStringFunc(format, func(verb string) string {
			if verb == "%%" {
				return "%"
			} else if len(args) == 0 {
				return verb
			}
			v := args[0]
			if args = args[1:]; verb == "%i" && goja.IsNumber(v) {
				v = rt.vm.ToValue(math.Trunc(v.ToFloat()))
			}
			return show(v)
		}))
	}
	for _, v := range args {
		parts = append(parts, show(v))
	}
	return strings.Join(parts, " ")
}

// How much of a value is shown.
const (
	shownDepth = 5
	shownItems = 100
	shownBytes = 1 << 16
)

type printer struct {
	strings.Builder
	rt    *runtime
	above []*goja.Object
}

// inspect shows any value on one line.
func (rt *runtime) inspect(v goja.Value) string {
	p := printer{rt: rt}
	p.value(v)
	return p.String()
}

// brief shows a value within a message.
func (rt *runtime) brief(v goja.Value) string {
	const longest = 60
	text := []rune(rt.inspect(v))
	if len(text) > longest {
		return string(text[:longest]) + "…"
	}
	return string(text)
}

func (p *printer) value(v goja.Value) {
	switch v := v.(type) {
	case nil:
		p.WriteString("undefined")
	case goja.String:
		p.WriteString(strconv.Quote(p.rt.textOf(v)))
	case *goja.Symbol:
		p.WriteString("Symbol(" + v.String() + ")")
	case *goja.Object:
		if slices.Contains(p.above, v) {
			p.WriteString("[Circular]")
		} else if thrown := p.rt.vm.Try(func() { p.object(v) }); thrown != nil {
			p.WriteString("[unreadable]") // a getter threw, or a view's entity is gone
		}
	default:
		if p.WriteString(v.String()); goja.IsBigInt(v) {
			p.WriteString("n")
		}
	}
}

func (p *printer) object(o *goja.Object) {
	p.above = append(p.above, o)
	defer func() { p.above = p.above[:len(p.above)-1] }()
	class := ""
	switch h := handlerOf(o).(type) {
	case *node:
		p.node(h)
		return
	case *vector:
		p.WriteString(h.String())
		return
	case *view:
		class = h.typ.Name
	case nil:
		class = className(o)
	}
	_, callable := goja.AssertFunction(o)
	switch kind := o.ClassName(); {
	case callable:
		p.WriteString(strings.TrimSpace("[function "+o.Get("name").String()) + "]")
	case kind == "Error" || kind == "RegExp":
		p.WriteString(o.String())
	case kind == "Date":
		p.WriteString("Date(" + o.ToNumber().String() + ")")
	case o.ExportType() == reflect.TypeFor[*goja.Promise]():
		p.WriteString("Promise { " + [...]string{"pending", "fulfilled", "rejected"}[o.Export().(*goja.Promise).State()] + " }")
	case isList(o):
		p.list(strings.TrimPrefix(class+" ", "Array ")+"[", "]", int(o.Get("length").ToInteger()), func(i int) { p.value(o.GetIdx(int64(i))) })
	case class == "Map" || class == "Set":
		p.collection(class, o)
	default:
		keys := o.Keys()
		p.list(strings.TrimLeft(strings.TrimPrefix(class+" ", "Object "), " ")+"{ ", " }", len(keys), func(i int) {
			p.WriteString(keyText(keys[i]) + ": ")
			p.value(o.Get(keys[i]))
		})
	}
}

func (p *printer) node(n *node) {
	switch r := p.rt.registry; {
	case !n.alive():
		fmt.Fprintf(p, "<destroyed %v>", n)
	case r.Path(n.e) == "":
		fmt.Fprintf(p, "<%s %v>", r.ClassOf(n.e).Name, n.e)
	default:
		fmt.Fprintf(p, "<%s %v>", r.ClassOf(n.e).Name, n)
	}
}

func (p *printer) collection(class string, o *goja.Object) {
	var entries []goja.Value
	p.rt.vm.ForOf(o, func(entry goja.Value) bool {
		entries = append(entries, entry)
		return len(entries) < shownItems
	})
	p.list(class+" { ", " }", max(len(entries), int(o.Get("size").ToInteger())), func(i int) {
		item := entries[i]
		if pair, ok := item.(*goja.Object); ok && class == "Map" {
			p.value(pair.GetIdx(0))
			p.WriteString(" => ")
			item = pair.GetIdx(1)
		}
		p.value(item)
	})
}

func (p *printer) list(opening, closing string, n int, item func(i int)) {
	if n == 0 {
		p.WriteString(strings.TrimSpace(opening) + strings.TrimSpace(closing))
		return
	}
	p.WriteString(opening)
	for i := range n {
		if i > 0 {
			p.WriteString(", ")
		}
		if i == shownItems || len(p.above) > shownDepth || p.Len() > shownBytes {
			fmt.Fprintf(p, "… %d more", n-i)
			break
		}
		item(i)
	}
	p.WriteString(closing)
}

func className(o *goja.Object) string {
	if prototype := o.Prototype(); prototype != nil {
		if constructor, ok := prototype.Get("constructor").(*goja.Object); ok && goja.IsString(constructor.Get("name")) {
			return constructor.Get("name").String()
		}
	}
	return ""
}

var identifier = regexp.MustCompile(`^[\pL_$][\pL\d_$]*$`)

func keyText(key string) string {
	if identifier.MatchString(key) {
		return key
	}
	return strconv.Quote(key)
}
