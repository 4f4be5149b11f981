package registry_test

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/registry"
)

func joined(fewest, most int, names ...string) *rapid.Generator[string] {
	return rapid.Map(rapid.SliceOfN(rapid.SampledFrom(names), fewest, most), func(s []string) string { return strings.Join(s, "/") })
}

func (f fixture) paths(entities []ecs.Entity) (paths []string) {
	for _, e := range entities {
		paths = append(paths, f.Path(e))
	}
	return paths
}

func TestRelativePathsAgreeWithPackagePath(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f, names := open(t), joined(1, 4, "a", "b", "hand slot.l")
		a, b := "/"+names.Draw(t, "a"), "/"+names.Draw(t, "b")
		from, to := f.create("Node", a, nil), f.create("Node", b, nil)
		relative := f.RelativePath(from, to)
		cursor := f.Cursor()
		cursor.MoveTo(from)
		found, _ := cursor.Find(relative)
		absolute, _ := cursor.Absolute("./" + relative)
		if path.Join(a, relative) != b || found != to || absolute != b {
			t.Fatalf("from %s, %q finds %s and means %s; want %s", a, relative, f.Path(found), absolute, b)
		}
		if f.must(f.Destroy(from)); cursor.Current() != f.Root() {
			t.Fatal("the cursor is on a destroyed object")
		}
		if _, err := cursor.Find("/.."); err == nil {
			t.Fatal("the root has a parent")
		}
	})
}

func TestSearchAgreesWithARegularExpression(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		f := open(t)
		top := f.create("Node", "/top", nil)
		for _, p := range rapid.SliceOfN(joined(1, 4, "a", "ab", "é"), 1, 8).Draw(t, "tree") {
			f.create("Node", "/top/"+p, nil)
		}
		pattern := joined(1, 4, "a", "*", "**", "?", "a*", "[aé]").Draw(t, "pattern")
		model := regexp.MustCompile("^/top" + strings.NewReplacer("/**$", "(/[^/]+)+$", "/**", "(/[^/]+)*", "*", "[^/]*", "?", "[^/]").Replace("/"+pattern+"$"))
		var want []string
		var walk func(ecs.Entity)
		walk = func(e ecs.Entity) {
			for child := range f.World().Children(e) {
				if model.MatchString(f.Path(child)) {
					want = append(want, f.Path(child))
				}
				walk(child)
			}
		}
		walk(top)
		got, err := f.Search(top, pattern)
		if f.must(err); !slices.Equal(f.paths(got), want) {
			t.Fatalf("found %v, want %v", f.paths(got), want)
		}
	})
}

func TestNamesFromAFileAreStableAndDistinct(t *testing.T) {
	got := registry.SafeNames([]string{"handslot.l", "Cube", "Cube", "Cube_2", "a/b", "", "..", "Cube", "left arm", "a_b"})
	if want := []string{"handslot.l", "Cube", "Cube_3", "Cube_2", "a_b", "_", "__", "Cube_4", "left arm", "a_b_2"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	rapid.Check(t, func(t *rapid.T) {
		f := open(t)
		for _, name := range registry.SafeNames(rapid.SliceOf(rapid.StringMatching(`[a_2./\n]{0,3}`)).Draw(t, "names")) {
			if e, err := f.Place("/top/"+name, Place{}); err != nil || f.Name(e) != name {
				t.Fatalf("%q: %v", name, err)
			}
		}
	})
}

func TestARefSurvivesItsTargetsReplacement(t *testing.T) {
	f := open(t)
	const ref = registry.Ref("../door")
	key := f.create("Node", "/room/key", nil)
	for range 2 {
		if _, ok := f.Deref(key, ref); ok {
			t.Fatal("it resolves to nothing")
		}
		door := f.create("Node", "/room/door", nil)
		if got, _ := f.Deref(key, ref); got != door {
			t.Fatalf("got %v, want %v", got, door)
		}
		f.must(f.Destroy(door))
	}
	if n := testing.AllocsPerRun(5, func() { f.Deref(key, "/room/./key") }); n > 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestRename(t *testing.T) {
	f := open(t)
	tail := f.create("Node", "/wolf/tail", nil)
	wolf := f.World().Parent(tail)
	f.create("Node", "/fox", nil)
	f.refuses(func() error { return f.Rename(wolf, "fox") }, "/fox is there")
	f.refuses(func() error { return f.Rename(wolf, "a/b") }, "no slash")
	f.refuses(func() error { return f.Rename(f.Root(), "top") }, "cannot rename /")
	f.must(f.Rename(wolf, "狼"))
	stray, _ := f.Spawn("Creature", nil)
	f.must(f.Rename(stray, "stray"))
	_, old := f.Lookup("/wolf")
	if found, _ := f.Lookup("/狼/tail"); found != tail || old || f.Path(stray) != "/stray" || f.ClassOf(stray).Name != "Creature" {
		t.Errorf("the tail is at %s, and the stray at %s", f.Path(tail), f.Path(stray))
	}
}

func TestCloneCopiesTheSubtreeAndItsLinks(t *testing.T) {
	f := open(t)
	outsider, cub := f.create("Node", "/outsider", nil), f.create("Creature", "/wolf/cub", props{"hp": 3.0})
	wolf := f.create("Creature", "/wolf", props{"target": cub})
	f.creatures.Get(cub).Target = outsider
	f.create("Widget", "/wolf/label", nil)
	f.must(f.Connect(cub, registry.Connection{Signal: "died", Target: wolf, Command: "hurt"}))

	copied, err := f.Clone(wolf, "/wolf/cub/den/twin")
	f.must(err)
	all, _ := f.Search(copied, "**")
	if got := f.paths(all); !slices.Equal(got, []string{"/wolf/cub/den/twin/cub", "/wolf/cub/den/twin/label"}) {
		t.Fatalf("the copy holds %v", got)
	}
	f.creatures.Get(copied).Route[0].X = 99
	f.must(f.Emit(all[0], "died", 4.0))
	if c := f.creatures.Read(copied); c.Target != all[0] || c.HP != 6 || f.creatures.Read(all[0]).Target != outsider || !all[1].IsLocal() {
		t.Errorf("the copy is %+v", c)
	}
	if c := f.creatures.Read(wolf); c.Route[0].X != 1 || c.HP != 10 || f.Path(cub) != "/wolf/cub" {
		t.Errorf("the original became %+v", c)
	}
	if unnamed, _ := f.Clone(cub, ""); f.Name(unnamed) != "" || f.World().Parent(unnamed) != wolf {
		t.Errorf("the unnamed copy is %s", f.Describe(unnamed))
	}
	f.refuses(func() error { return second(f.Clone(wolf, "/outsider")) }, "/outsider is there")
	f.refuses(func() error { return second(f.Clone(wolf, "/sys/wolf")) }, "local")
	f.refuses(func() error { return second(f.Clone(wolf, strings.Repeat("/a", ecs.MaxDepth-2))) }, "4096")
}

func TestClassesInheritAndHaveAliases(t *testing.T) {
	f := open(t)
	var journal []string
	for _, c := range [][2]string{{"Wolf", "Creature"}, {"Alpha", "Wolf"}} {
		f.AddClass(registry.Class{Name: c[0], Base: c[1], Init: func(e ecs.Entity) error {
			if journal = append(journal, c[0]); f.creatures.Read(e).HP == 0 {
				return errors.New("dead on arrival")
			}
			return nil
		}})
	}
	f.AliasClass("Alpha", "nAlphaNode")
	e := f.create("NALPHANODE", "/leader", props{"position": geom.V3(1, 0, 0)})
	for class, want := range map[string]bool{"Alpha": true, "wolf": true, "Node": true, "Object": true, "Widget": false} {
		if got, err := f.IsA(e, class); got != want || err != nil {
			t.Errorf("is a %s: %v, %v", class, got, err)
		}
	}
	if !slices.Equal(journal, []string{"Wolf", "Alpha"}) {
		t.Errorf("initialised as %v", journal)
	}
	f.refuses(func() error { return second(f.Create("Alpha", "/a/b", props{"hp": 0.0})) }, "/a/b: dead on arrival")
}

func TestAServiceThatCanRestart(t *testing.T) {
	f := open(t)
	var failure error
	running := true
	set := func(to bool) func() error {
		return func() error {
			running = to == (failure == nil)
			return failure
		}
	}
	registryx.SetRestart(f.Registry, "audio", set(true), set(false))
	const at = "/sys/servers/audio"
	first := f.create("settings", at, nil)
	f.must(f.Destroy(first))
	failure = errors.New("no device")
	f.refuses(func() error { return second(f.Create("settings", at, nil)) }, at, "no device")
	f.refuses(func() error { return second(f.Create("Node", at+"/x", nil)) }, "kept for the class settings")
	f.refuses(func() error { return second(f.Find(at)) }, "is closed", "class settings")
	f.refuses(func() error { return second(f.Create("settings", "/sys/other", nil)) }, "only one")
	if _, there := f.Lookup(at); there || running {
		t.Fatal("it is open")
	}
	failure = nil
	again := f.create("settings", at, nil)
	if volume, _ := f.member(again, "volume").Get(again); !running || volume != 1.0 {
		t.Errorf("running %v at volume %v", running, volume)
	}
}

// BenchmarkSiblings shows that the time for each stays level as their number grows.
func BenchmarkSiblings(b *testing.B) {
	for _, n := range []int{1000, 10_000, 100_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			f, paths := open(b), make([]string, n)
			for i := range paths {
				paths[i] = fmt.Sprintf("/crowd/n%d", i)
			}
			for b.Loop() {
				for _, p := range paths {
					f.create("Node", p, nil)
				}
				for _, p := range paths {
					e, _ := f.Lookup(p)
					f.must(f.Destroy(e))
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*n), "ns/sibling")
		})
	}
}
