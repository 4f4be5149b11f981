package registry_test

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/registry"
)

type list = []any

func TestValuesReadBackAsTheyWereMeant(t *testing.T) {
	f := open(t)
	e := f.create("Creature", "/wolf", nil)
	for _, c := range []struct {
		name        string
		given, want any
	}{
		{"hp", 2.5, 2.5}, {"hp", 3, 3.0}, {"maxHP", -7.0, -7.0}, {"size", 0.1, 0.1}, {"awake", true, true},
		{"mood", "angry", "angry"}, {"mood", Mood(0), "calm"}, {"source", "a.glb", "a.glb"},
		{"position", list{1.0, 2.0, 3.0}, geom.V3(1, 2, 3)}, {"position", props{"x": 4.0, "y": 5.0, "z": 6.0}, geom.V3(4, 5, 6)},
		{"position", geom.V3(7, 8, 9), geom.V3(7, 8, 9)}, {"position", []float32{1, 0, 1}, geom.V3(1, 0, 1)},
		{"color", list{1.0, 0.0, 0.5}, geom.RGBA(1, 0, 0.5, 1)}, {"color", "#ff003300", geom.RGBA(1, 0, 0.2, 0)},
		{"color", props{"r": 0.0, "g": 1.0, "b": 0.0}, geom.RGB(0, 1, 0)},
		{"target", e, e}, {"target", nil, nil}, {"percent", 40.0, 40.0},
		{"route", list{list{1.0, 2.0}}, list{geom.V2(1, 2)}}, {"bag", props{"gold": 3.0}, props{"gold": 3.0}},
	} {
		m := f.member(e, c.name)
		f.must(m.Set(e, c.given))
		got, err := m.Get(e)
		if f.must(err); !cmp.Equal(got, c.want, cmp.Comparer(func(a, b ecs.Entity) bool { return a == b })) {
			t.Errorf("%s = %v reads as %#v, want %#v", c.name, c.given, got, c.want)
		}
	}
}

func TestBadValuesAreRefused(t *testing.T) {
	f := open(t)
	e, widget := f.create("Creature", "/wolf", nil), f.create("Widget", "/hud", nil)
	for _, c := range []struct {
		name  string
		given any
		want  string
	}{
		{"hp", math.NaN(), "finite number, got NaN"}, {"hp", 101.0, "above the greatest value, 100"}, {"hp", -1.0, "below"},
		{"hp", "5", `expected a number, got "5"`}, {"hp", nil, "got nothing"}, {"maxHP", 1.5, "whole number"}, {"maxHP", 128.0, "does not fit"},
		{"mood", "angy", `did you mean "angry"`}, {"mood", 1.0, `one of "calm", "angry"`}, {"mood", Mood(2), "one of"},
		{"position", list{1.0, math.Inf(-1), 0.0}, "y: expected a finite number, got -Infinity"}, {"position", list{1e39, 0.0, 0.0}, "too large"},
		{"position", list{1.0, 2.0}, "expected [x, y, z], got a list of 2"}, {"position", 1.0, "expected [x, y, z]"},
		{"position", props{"x": 1.0, "y": 1.0}, "z: expected a number"}, {"position", geom.V3(float32(math.NaN()), 0, 0), "NaN"},
		{"rotation", list{0.0, 0.0, 0.0, 0.0}, "not a rotation"}, {"color", list{255.0, 128.0, 0.0}, "from 0 to 1"}, {"color", "red", "#rrggbb"}, {"color", "#12", "#rrggbb"},
		{"awake", 1.0, "true or false"}, {"source", 1.0, "a string"}, {"source", "missing.glb", "no such file"},
		{"target", "wolf", "an entity"}, {"target", widget, "/hud is local"}, {"born", 1.0, "read-only"},
		{"route", list{list{1.0, 2.0}, true}, "item 1"}, {"bag", props{"gld": 1.0}, `did you mean "gold"`}, {"hurt", 1.0, "is a method"},
	} {
		f.refuses(func() error { return f.member(e, c.name).Set(e, c.given) }, "/wolf."+c.name, c.want)
	}
	f.refuses(func() error { return second(f.Member(e, "private")) }, "/wolf has no property")
	hp := f.member(e, "hp")
	f.refuses(func() error { return second(hp.Get(widget)) }, "/hud has no component Creature")
	f.must(f.Destroy(e))
	f.refuses(func() error { return registryx.SetNumber(hp, e, 0, 1) }, "destroyed")
	f.refuses(func() error { return second(f.Member(e, "hp")) }, "destroyed")
}

func TestNoValuePanics(t *testing.T) {
	var values *rapid.Generator[any]
	values = rapid.OneOf(
		rapid.SampledFrom(list{nil, true, "calm", "#ff0000", math.NaN(), 1e300, -1.0, 0.0, 2.0, ecs.Entity{}, geom.Vec2{}, geom.Quat{}, struct{}{}, 7}),
		rapid.Deferred(func() *rapid.Generator[any] { return rapid.SliceOfN(values, 0, 3).AsAny() }),
		rapid.Deferred(func() *rapid.Generator[any] {
			return rapid.MapOfN(rapid.SampledFrom([]string{"x", "y", "a", "gold"}), values, 0, 2).AsAny()
		}),
		rapid.Float64().AsAny(),
	)
	rapid.Check(t, func(t *rapid.T) {
		f := open(t)
		e, value := f.create("Creature", "/wolf", nil), values.Draw(t, "value")
		for _, typ := range f.TypesOf(e) {
			for _, m := range typ.Members() {
				before := f.dump()
				if m.Set(e, value) != nil && second(m.Call(e, value)) != nil && f.dump() != before {
					t.Fatalf("a refused %s changed the world", m.Name)
				}
			}
		}
	})
}

func TestAnAliasPrefersTheClass(t *testing.T) {
	f := open(t)
	node := f.create("Node", "/node", props{"size": 2.0, "Creature": props{"size": 3.0}})
	if got, _ := f.member(node, "size").Get(node); got != geom.V3(2, 2, 2) || f.creatures.Read(node).Size != 3 {
		t.Errorf("size is %v and the creature's %v", got, f.creatures.Read(node).Size)
	}
}

func TestDefaultsAreNotShared(t *testing.T) {
	f := open(t)
	f.creatures.Get(f.create("Creature", "/a", nil)).Route[0].X = 99
	if got := f.creatures.Read(f.create("Creature", "/b", nil)).Route[0].X; got != 1 {
		t.Errorf("the second route starts at %v", got)
	}
}

func TestMethods(t *testing.T) {
	f := open(t)
	e := f.create("Creature", "/wolf", nil)
	hurt := f.member(e, "hurt")
	for _, c := range []struct {
		args list
		want float64
	}{{list{1.0}, 9}, {list{2.0, 3.0}, 3}, {list{5.0, 0.0}, 3}, {list{1.0, nil}, 2}} {
		if got, err := hurt.Call(e, c.args...); err != nil || got != c.want {
			t.Errorf("hurt%v = %v, %v; want %v", c.args, got, err, c.want)
		}
	}
	f.refuses(func() error { return second(hurt.Call(e)) }, "/wolf.hurt", `"amount" of hurt(amount, times?)`)
	f.refuses(func() error { return second(hurt.Call(e, 1.0, 1.0, 1.0)) }, "too many")
	f.Function("maths.twice(x)", "", func(x int) int { return 2 * x })
	if got, err := f.Functions()[0].Call(ecs.Entity{}, 21.0); got != 42.0 {
		t.Errorf("twice(21) = %v, %v", got, err)
	}
}

func TestNumbersAgreeWithGetAndSet(t *testing.T) {
	f := open(t)
	e := f.create("Creature", "/wolf", nil)
	for name, lane := range map[string]int{"position": 2, "rotation": 3, "hp": 0, "size": 0, "maxHP": 0, "percent": 0} {
		m := f.member(e, name)
		f.must(registryx.SetNumber(m, e, lane, 6))
		whole, _ := m.Get(e)
		if got, err := registryx.Number(m, e, lane); got != 6 || !strings.HasSuffix(strings.TrimSuffix(fmt.Sprint(whole), "}"), "6") {
			t.Errorf("%s: number %v, %v in %v", name, got, err, whole)
		}
		f.refuses(func() error { return registryx.SetNumber(m, e, lane, math.NaN()) }, "/wolf."+name, "NaN")
		f.refuses(func() error { return registryx.SetNumber(m, e, lane+1, 1) }, "has no number")
	}
	position := f.member(e, "position")
	if n := testing.AllocsPerRun(10, func() { _ = registryx.SetNumber(position, e, 0, 1) }); n > 0 {
		t.Errorf("SetNumber allocates %v times", n)
	}
}

func TestDefinedComponentsAreSavedColumns(t *testing.T) {
	f := open(t)
	drift, err := f.Define("Drift", registry.Prop{Name: "speed", Value: 1.0}, registry.Prop{Name: "way", Value: list{0.0, 1.0, 0.0}}, registry.Prop{Name: "goal"})
	f.must(err)
	e := f.create("Node", "/a", nil)
	f.must(f.Add(e, "Drift", props{"speed": 2.0}))
	before, _ := f.snapshots.Hash()
	f.must(f.Add(e, "Drift", props{"goal": e}))
	speed, _ := f.member(e, "speed").Get(e)
	way, _ := f.member(e, "way").Get(e)
	after, _ := f.snapshots.Hash()
	if speed != 2.0 || way != geom.V3(0, 1, 0) || before == after || ecs.NewQuery(f.World(), ecs.WithID(drift.ID)).Count() != 1 {
		t.Errorf("speed %v, way %v, hashes %x and %x", speed, way, before, after)
	}
	f.refuses(func() error { return second(f.Define("Drift")) }, "taken")
	f.refuses(func() error { return second(f.Define("Bad", registry.Prop{Name: "a b", Value: 1.0})) }, "cannot name a field")
	f.refuses(func() error { return second(f.Define("Bad", registry.Prop{Name: "a", Value: props{}})) }, "Bad.a", "an object")
}

func TestMisuseInGoPanicsWithTheFix(t *testing.T) {
	type Unsaveable struct{ Callback func() }
	for want, misuse := range map[string]func(*registry.Registry){
		"declare it derived or local": func(r *registry.Registry) { registry.Component[Unsaveable](r) },
		"ComponentAs":                 func(r *registry.Registry) { registry.ComponentAs[Stats](r, "Place") },
		"take an ecs.Entity first":    func(r *registry.Registry) { registry.Component[Place](r).Method("go()", "", func() {}) },
		"name each parameter":         func(r *registry.Registry) { r.Function("f()", "", func(int) {}) },
	} {
		func() {
			defer func() {
				if got := fmt.Sprint(recover()); !strings.Contains(got, want) {
					t.Errorf("got %q, want %q", got, want)
				}
			}()
			misuse(open(t).Registry)
		}()
	}
}
