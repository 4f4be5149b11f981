package level_test

import (
	"flag"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/registry"
)

// TestMain makes the properties repeatable and quick, unless flags say otherwise.
func TestMain(m *testing.M) {
	flag.Parse()
	defaults := map[string]string{"rapid.seed": "1", "rapid.checks": "100"}
	if testing.Short() {
		defaults["rapid.checks"] = "20"
	}
	flag.Visit(func(f *flag.Flag) { delete(defaults, f.Name) })
	for name, value := range defaults {
		if err := flag.Set(name, value); err != nil {
			panic(err)
		}
	}
	os.Exit(m.Run())
}

// shuffle makes random edits at any depth of a tree.
func shuffle(t *rapid.T, w *world, root ecs.Entity, prefabs []string) {
	pick := func(options ...string) string { return rapid.SampledFrom(options).Draw(t, "option") }
	number := rapid.Float32Range(-math.MaxFloat32, math.MaxFloat32)
	for range rapid.IntRange(0, 14).Draw(t, "edits") {
		all := w.tree(root)
		e, other := all[rapid.IntRange(0, len(all)-1).Draw(t, "e")], all[rapid.IntRange(0, len(all)-1).Draw(t, "other")]
		name := pick("", "", "a", "b", "#1", "é \"q\"", "arm")
		vacant := name == "" || w.r.Child(e, name).IsZero()
		switch edit := pick("add", "add", "prefab", "prefab", "move", "destroy", "rename", "health", "place", "route", "remove", "connect", "cut", "pose"); {
		case edit == "add" && vacant:
			w.add(e, pick("Node", "Health", "Object", "Robot"), name, nil)
		case edit == "prefab" && vacant && len(prefabs) > 0:
			_, err := w.InstantiateUnder(id(pick(prefabs...)), e, name)
			w.ok(err)
		case edit == "move" && e != root:
			_ = w.r.SetParent(e, other) // a cycle or a namesake is no edit
		case edit == "rename" && e != root:
			_ = w.r.Rename(e, name) // nor is a name that is taken
		case edit == "destroy" && e != root:
			w.World.Destroy(e)
		case edit == "health":
			w.ok(w.r.Add(e, "Health", props{
				"hp": rapid.Int32Min(0).Draw(t, "hp"), "regen": number.Draw(t, "regen"),
				"exact": rapid.Float64Range(-1e300, 1e300).Draw(t, "exact"), "label": rapid.String().Draw(t, "label"),
			}))
		case edit == "place":
			w.ok(w.r.Add(e, "Transform", props{"position": []any{number.Draw(t, "x"), 0.1, 0}, "scale": rapid.IntRange(0, 2).Draw(t, "scale")}))
		case edit == "route":
			w.ok(w.r.Add(e, "Route", props{
				"leader": other, "home": props{"wait": number.Draw(t, "wait")}, "stops": []any{props{"at": e}, props{"at": other, "wait": 0.3}},
				"props": props{pick("x", "$ref", "$unset"): []any{other, 1.5}},
			}))
		case edit == "remove":
			_, _ = w.r.Remove(e, pick("Health", "Route", "Skin")) // none of them is required
		case edit == "pose":
			w.ok(w.r.Add(e, "Skin", props{"pose": pick("", "sit")}))
		case edit == "connect":
			w.ok(w.r.Add(other, "Health", nil))
			w.ok(w.r.AddSignal(e, "rang()", ""))
			w.ok(w.r.Connect(e, registry.Connection{Signal: "rang", Target: other, Command: pick("heal", "hurt"), Priority: rapid.IntRange(0, 1).Draw(t, "priority")}))
		case edit == "cut":
			w.r.Disconnect(e, registry.Connection{Target: other})
		}
	}
	// A connection to a component that has gone cannot be made again.
	for _, e := range w.tree(root) {
		for _, c := range w.r.Connections(e) {
			w.ok(w.r.Add(c.Target, "Health", nil))
		}
	}
}

func TestRandomTreesComeBackWhole(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := open(t)
		defer w.Close()
		var prefabs, files []string
		for _, name := range []string{"inner", "middle", "outer"} {
			root := w.add(w.r.Root(), "Node", name, nil)
			shuffle(t, w, root, prefabs)
			text := w.text(root)
			w.put(name, text)
			prefabs, files = append(prefabs, name), append(files, name, text)
			t.Log(text)

			fresh := open(t, files...)
			again := fresh.make(name, "/again")
			w.same(fresh.dump(again), w.dump(root))
			w.same(fresh.text(again), text)
			w.same(fresh.log.String(), "")
			w.ok(fresh.Close())
		}
	})
}

// A file that is reloaded without a change of meaning leaves every edit in place.
func TestAReloadKeepsRandomEdits(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := open(t)
		defer w.Close()
		var prefabs []string
		for _, name := range []string{"inner", "outer"} {
			root := w.add(w.r.Root(), "Node", name, nil)
			shuffle(t, w, root, prefabs)
			w.put(name, w.text(root))
			prefabs = append(prefabs, name)
		}
		live := w.make("outer", "/live")
		shuffle(t, w, live, prefabs)
		before, handles := w.dump(live), w.tree(live)
		w.edit("inner", "// again\n"+string(w.files[string(id("inner"))].Data))
		w.same(w.log.String(), "")
		w.same(w.dump(live), before)
		w.same(w.tree(live), handles)
	})
}

// The model: an instance has each of the prefab's children that it did not
// remove, with its own value where it set one and else the prefab's.
func TestOverridesAgreeWithAModel(t *testing.T) {
	type table = map[string]int
	names := []string{"a", "b", "c", "d"}
	tables := rapid.MapOf(rapid.SampledFrom(names), rapid.IntRange(1, 5))
	prefab := func(hp table) string {
		var children []string
		for _, name := range names {
			if hp[name] > 0 {
				children = append(children, fmt.Sprintf(`{"name": %q, "class": "Health", "hp": %d, "regen": %[2]d}`, name, hp[name]))
			}
		}
		return `{"version": 1, "children": [` + strings.Join(children, ",") + `]}`
	}
	rapid.Check(t, func(t *rapid.T) {
		before, after, edits := tables.Draw(t, "before"), tables.Draw(t, "after"), tables.Draw(t, "edits")
		const middle = `{"version": 1, "children": [{"name": "in", "prefab": "inner.scene.json"}]}`
		w := open(t, "inner", prefab(before), "middle", middle)
		defer w.Close()
		root := w.add(w.r.Root(), "Node", "top", nil)
		w.make("middle", "/top/mid")
		var want []string
		for _, name := range names {
			hp, e := after[name], w.r.Child(w.at("/top/mid/in"), name)
			if edit := edits[name]; edit == 5 && !e.IsZero() {
				hp = 0
				w.World.Destroy(e)
			} else if edit > 0 && !e.IsZero() && edit != before[name] {
				hp = edit
				w.set(e, "hp", edit)
			}
			if hp > 0 && after[name] > 0 {
				want = append(want, fmt.Sprint(name, hp, after[name]))
			}
		}
		fresh := open(t, "inner", prefab(after), "middle", middle, "top", w.text(root))
		defer fresh.Close()
		fresh.make("top", "/top")
		w.edit("inner", prefab(after))
		for _, w := range []*world{fresh, w} {
			var got []string
			for e := range w.World.Children(w.at("/top/mid/in")) {
				got = append(got, fmt.Sprint(w.r.Name(e), w.get(e, "hp"), w.get(e, "regen")))
			}
			w.same(got, want)
		}
	})
}
