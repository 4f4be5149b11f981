package inspector

import (
	"fmt"
	"image"
	"image/png"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/registry"
)

// A tour works the control of each member as its type calls for, and knows what must come of that.
type tour struct {
	kit
	sheet          gui.Widget
	taken, refused int
}

func (t *tour) part(line, part string) gui.Widget {
	t.t.Helper()
	w, err := gui.Find[gui.Widget](t.sheet, strings.ReplaceAll(line, ".", "/body/")+"/"+part)
	t.Must(err)
	return w
}

func (t *tour) enter(box gui.Widget, text string) {
	box.Focus()
	field, _ := gui.As[gui.TextField](box)
	field.SelectAll()
	t.Type(text + "\n")
}

func (t *tour) click(w gui.Widget) {
	b, _ := gui.As[gui.Button](w)
	b.Click()
	t.Frames(2)
}

// number types one that is in range, and checks that the value is that, in degrees if the box says so.
func (t *tour) number(box gui.Widget, m *registry.Member, whole bool, get func() float64) bool {
	unit := 1.0
	if strings.HasSuffix(box.Text(), "°") {
		unit = 180 / math.Pi
	}
	x := min(max(get()+0.25, m.Min), m.Max)
	if whole {
		x = min(get()+1, m.Max, math.MaxUint32)
	}
	if x == get() {
		x--
	}
	x = max(x, m.Min)
	t.enter(box, strconv.FormatFloat(x*unit, 'f', -1, 64))
	shown, _ := strconv.ParseFloat(strings.TrimSuffix(box.Text(), "°"), 64)
	return math.Abs(get()-x) <= 1e-5*max(1, math.Abs(x)) && math.Abs(shown/unit-x) <= 1e-3*max(1, math.Abs(x))
}

// work changes a value of a type, and reports whether it has become what was entered. An inner
// line may have refused, and is checked in its turn.
func (t *tour) work(line string, m *registry.Member, typ reflect.Type, get func() any) bool {
	box := func() gui.Widget { return t.part(line, "head/cell/value") }
	typed := func(text string, want any) bool {
		t.enter(box(), text)
		return get() == want && box().Text() == text
	}
	switch old := get().(type) {
	case nil, ecs.Entity:
		return typed("bob", t.at("bob"))
	case bool:
		t.click(box())
		return get() == !old
	case float64:
		return t.number(box(), m, typ.Kind() < reflect.Float32, func() float64 { return as[float64](get()) })
	case string:
		if named, ok := reflect.Zero(typ).Interface().(interface{ Names() []string }); ok {
			box().Focus()
			key, by := "Down", 1
			if i := slices.Index(named.Names(), old); i > 0 {
				key, by = "Up", -1
			}
			t.Press(key)
			return get() == named.Names()[slices.Index(named.Names(), old)+by] && get() == box().Text()
		} else if typ == reflect.TypeFor[asset.ID]() {
			t.part(line, "head/cell/folder")
			if old == "mine.js" {
				return typed("./mine.js", "./mine.js")
			} else if doc := strings.ToLower(m.Doc); strings.Contains(doc, "model") || strings.Contains(doc, ".obj") {
				return typed("fin.obj", "fin.obj")
			}
			return typed("face.png", "face.png")
		}
		return typed("word", "word")
	case geom.Vec2:
		return t.number(t.part(line, "head/cell/y"), m, false, func() float64 { return float64(as[geom.Vec2](get()).Y) }) &&
			(as[geom.Vec2](get()).X == old.X || registryx.Uniform(m) && old == geom.Vec2{})
	case geom.Vec3:
		return t.number(t.part(line, "body/lanes/z"), m, false, func() float64 { return float64(as[geom.Vec3](get()).Z) }) &&
			(as[geom.Vec3](get()).X == old.X || registryx.Uniform(m) && old == geom.Vec3{})
	case geom.Quat:
		t.enter(t.part(line, "body/lanes/y"), "90")
		return math.Abs(float64(as[geom.Quat](get()).Y)-math.Sqrt(0.5)) < 1e-6
	case geom.Color:
		return typed("#3366cc", geom.RGB(0.2, 0.4, 0.8))
	case []any:
		last := len(old)
		if typ.Kind() == reflect.Array {
			t.click(t.part(line, "head/cell/fold"))
			last--
		} else if t.click(t.part(line, "head/cell/add")); len(items(get())) != last+1 {
			return false
		}
		t.check(fmt.Sprint(line, ".", last), m, typ.Elem(), func() any { return items(get())[last] })
	case map[string]any:
		if typ == reflect.TypeFor[registry.Values]() {
			return t.part(line, "head/cell/fold").Alive()
		}
		t.click(t.part(line, "head/cell/fold"))
		for _, f := range registryx.FieldsOf(typ) {
			if !f.ReadOnly {
				t.check(line+"."+f.Name, f, f.Type, func() any { return fields(get())[f.Name] })
			}
		}
	default:
		t.t.Errorf("%s is a %T", line, old)
	}
	return true
}

// check wants a value to be taken, or else to be refused by its component with a reason, and to stay.
func (t *tour) check(line string, m *registry.Member, typ reflect.Type, get func() any) {
	old := get()
	if t.work(line, m, typ, get) {
		t.taken++
	} else if why := t.find(line, "error"); why.Alive() && reflect.DeepEqual(get(), old) && !strings.HasPrefix(why.Text(), "expected") {
		t.refused++
		t.t.Logf("%s: %s", line, why.Text())
	} else {
		t.t.Errorf("%s went from %v to %v", line, old, get())
	}
}

func TestEveryRegisteredTypeHasControlsThatRoundTrip(t *testing.T) {
	k := newKit(t)
	k.ExpectErrors = true // of the files that are named
	var picture strings.Builder
	k.Must(png.Encode(&picture, image.NewGray(image.Rect(0, 0, 4, 4))))
	k.Write("face.png", picture.String())
	k.Write("fin.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n")
	tour := tour{kit: k, sheet: k.Widget("sheet")}
	var seen []string
	for _, typ := range k.Registry.Types() {
		if !addable(k.Registry, typ) {
			continue
		}
		seen = append(seen, typ.Name)
		e, err := k.Create("Node", ecs.Entity{})
		k.Must(err)
		if neededFile(k.Registry, typ) != nil {
			k.Must(k.Attach(e, "mine.js"))
		}
		k.Must(k.AddComponent([]ecs.Entity{e}, typ.Name))
		k.Frames(1)
		if more := k.find(typ.Name+".More", "head/fold"); more.Alive() {
			tour.click(more)
		}
		for _, m := range typ.Members() {
			line := typ.Name + "." + m.Name
			switch {
			case registryx.Stored(m):
				tour.check(line, m, m.Type, func() any {
					value, _ := m.Get(e)
					return value
				})
			case m.Kind != registry.Method && m.Type != reflect.TypeFor[registry.Callable]():
				if !k.find(line, "head").Alive() && !k.find(typ.Name+".More."+m.Name, "head").Alive() {
					t.Errorf("%s does not show", line)
				}
			}
		}
		k.Must(k.Delete([]ecs.Entity{e}))
	}
	t.Logf("%d components: %d values were taken, and %d refused", len(seen), tour.taken, tour.refused)
	if !slices.Contains(seen, "Guard") || !slices.Contains(seen, "Drift") || !slices.Contains(seen, "Emitter") || tour.refused > tour.taken/10 {
		t.Errorf("of %v, %d values were taken and %d refused", seen, tour.taken, tour.refused)
	}
}

func TestServicesAndWidgetsCanBeLookedAt(t *testing.T) {
	k := newKit(t)
	hash := k.Hash()
	objects, err := k.Registry.Search(k.Registry.Root(), "/sys/servers/*")
	k.Must(err)
	for _, e := range append(objects, k.Shell.Root().Entity()) {
		k.Select(e)
		k.Frames(1)
		for _, typ := range k.Registry.TypesOf(e) {
			if more := k.find(typ.Name+".More", "head/fold"); more.Alive() {
				k.Click(more)
			}
			k.part(typ.Name, "head")
		}
	}
	if k.Hash() != hash {
		t.Error("looking has changed the world")
	}
}
