package level_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/journal"
	"github.com/carina-engine/carina/level"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/snapshot"
)

func fixture(t failer, name string) string {
	text, err := os.ReadFile("testdata/" + name + level.Extension)
	if err != nil {
		t.Fatalf("%v", err)
	}
	return string(text)
}

func start(t testing.TB, files ...string) *world {
	w := open(t, files...)
	t.Cleanup(func() { w.ok(w.Close()) })
	return w
}

func v1(members string) string { return `{"version": 1, ` + members + `}` }

func (w *world) names(parent string) (names []string) {
	for e := range w.World.Children(w.at(parent)) {
		names = append(names, w.r.Name(e)+".")
	}
	return names
}

func TestVersion1OpensWhole(t *testing.T) {
	w := start(t, "door", fixture(t, "door"), "v1", fixture(t, "v1"))
	root := w.make("v1", "/v")
	w.same(w.names("/v/front"), "[bell. hinge. .]")
	w.same(w.names("/v/guard"), "[arm.]")
	w.same(w.names("/v/guard/arm/hand"), "[sword.]")
	w.same(w.get(w.at("/v/front"), "hp"), 40)
	w.same(w.get(w.at("/v/front"), "label"), `Tür "A"`)
	w.same(w.get(w.at("/v/front/hinge"), "position"), geom.V3(0.1, 0, -0.5))
	w.same(w.get(w.at("/v/front/hinge/handle"), "props"), props{"turns": 3})
	w.same(w.get(w.at("/v/guard"), "pose"), "sit")
	w.same(w.get(root, "leader"), w.World.NextChild(w.at("/v/front"), w.at("/v/front/hinge")))
	w.same(ecs.NewMap[Route](w.World).Read(root).Stops, []Stop{{w.at("/v/guard/arm"), 0.3}})
	w.same(w.text(root), fixture(t, "v1"))
	w.same(w.text(w.make("door", "")), fixture(t, "door"))
	w.ok(w.r.Emit(w.at("/v/front"), "died"))
	w.same(w.get(w.at("/v/guard/arm/hand"), "hp"), 11)
	w.same(w.log.String(), "")
}

func TestOtherSpellingsMeanTheSame(t *testing.T) {
	door := fixture(t, "door")
	wide := "\xff\xfe" + strings.Join(strings.Split(door, ""), "\x00") + "\x00"
	for _, text := range []string{
		"\ufeff" + door, wide, strings.ReplaceAll(door, "\n", "\r\n"), "/* a\n */" + strings.ReplaceAll(door, "{\n", "{ // b\n"),
		strings.ReplaceAll(door, "\n    }\n", ",\n    },\n"), strings.Replace(door, `"Health": { "hp": 40 }`, `"hp": 4e1`, 1),
	} {
		w := start(t, "a", text)
		w.same(w.text(w.make("a", "")), door)
	}
}

func TestMistakesNameTheirLineAndMakeNothing(t *testing.T) {
	for _, c := range [][2]string{
		{"", "a.scene.json:1: expected an object, but the file ends"},
		{`{"class": "Node"}`, `:1: this is not a scene`},
		{"{\"children\": 7,\n\"version\": 2}", ":2: this scene has version 2"},
		{v1("\n\"class\": \"Node\"\n\"a\": 1"), ":3: expected a comma"},
		{v1("\"a\": 1,\r\n\"a\": 2"), `:2: "a" is given twice`},
		{v1("\"Health\": {\n\"hp\": -1}"), ":2: Health.hp: -1 is below"},
		{v1("\"Health\": 3"), "Health is a component"},
		{v1("\"Skin\": {\n\n\"picture\": \"gone.png\"}"), ":3: Skin: "},
		{v1("\"children\": [{\"name\": \"x\"},\n{\"name\": \"x\"}]"), `:2: the name "x" is taken by the sibling at line 1`},
		{v1("\"children\": [{}, {\n\"Skin\": {\"pose\": \"bad\"}}]"), "no such pose"},
		{v1("\"children\": [\n{\"prefab\": \"gone.scene.json\"}]"), "a.scene.json:2: "},
		{v1(`"prefab": "b.scene.json"`), "cannot contain itself"},
		{v1(`"class": "Scene"`), `"prefab"`},
		{v1(`"x": ` + strings.Repeat("[", 300)), "limit of 256"},
	} {
		w := start(t, "a", c[0], "b", v1(`"children": [{"prefab": "home:./a.scene.json"}]`))
		before := len(w.tree(w.r.Root()))
		if _, err := w.Instantiate(id("a"), "/deep/down/a"); err == nil || !strings.Contains(err.Error(), c[1]) {
			t.Errorf("%s: got %v, want %s", c[0], err, c[1])
		}
		w.same(len(w.tree(w.r.Root())), before)
	}
}

func TestBombsAreRefused(t *testing.T) {
	w := start(t, "wide0", v1(""), "deep0", v1(""))
	for i := range 300 {
		child := fmt.Sprintf(`{"prefab": "wide%d.scene.json"},`, i)
		w.put(fmt.Sprint("wide", i+1), v1(`"children": [`+strings.Repeat(child, 10)+`]`))
		w.put(fmt.Sprint("deep", i+1), v1(fmt.Sprintf(`"prefab": "deep%d.scene.json"`, i)))
	}
	w.make("deep200", "")
	for name, want := range map[string]string{"wide30": "limit of 1048576 objects", "deep300": "nesting limit of 256"} {
		if _, err := w.Instantiate(id(name), ""); err == nil || !strings.Contains(err.Error(), want) || len(err.Error()) > 200 {
			t.Errorf("%s: got %v, want %s", name, err, want)
		}
	}
}

func TestWhatIsUnknownSurvives(t *testing.T) {
	const text = `{
  "version": 1,
  "class": "Robott",
  "Health": { "hpp": 3 },
  "Helth": {
    "id": 18446744073709551615,
    "of": { "$ref": "x" }
  },
  "Route": { "leader": { "$ref": "/elsewhere" } },
  "note": null,
  "connections": [
    { "signal": "wept", "target": ".", "command": "heal" }
  ],
  "overrides": {
    "gone/too": null
  }
}
`
	w := start(t, "a", text, "b", v1(`"children": [{"prefab": "a.scene.json"}]`))
	w.same(w.text(w.make("a", "/a")), text)
	copied, err := w.r.Clone(w.make("a", "/b"), "/c")
	w.ok(err)
	w.same(w.text(copied), text)
	w.same(strings.Count(w.text(w.make("b", "")), "\n"), 9) // an instance repeats none of it
	for _, hint := range []string{`"Robot"?`, `"hp"?`, `"Health"?`, "/elsewhere", "a.scene.json:5"} {
		w.same(hint+fmt.Sprint(strings.Count(w.log.String(), hint)), hint+"1")
	}
	_, err = w.r.Define("Helth", registry.Prop{Name: "id", Value: 0.0}, registry.Prop{Name: "of"})
	w.ok(err)
	w.same(w.text(w.at("/a")), text)
	w.same(w.get(w.make("a", ""), "id"), 18446744073709551615.0)
}

func TestAPropertyInAPrefabIsNoOverride(t *testing.T) {
	w := start(t, "a", v1(`"euler": [0, 1, 0]`), "b", v1(`"prefab": "a.scene.json", "rotation": [1, 0, 0, 0]`))
	top := w.add(w.r.Root(), "Node", "top", nil)
	w.same(w.get(w.make("a", "/top/a"), "rotation"), geom.Euler(0, 1, 0))
	w.same(w.get(w.make("b", "/top/b"), "rotation"), geom.Quat{X: 1})
	w.same(strings.Contains(w.text(top), "rotation"), false)
}

func TestSceneIsAClass(t *testing.T) {
	w := start(t, "door", fixture(t, "door"), "robot", v1(`"class": "Robot", "children": [{"name": "arm", "scale": 2}]`))
	e, err := w.r.Create("Scene", "/top/it", props{"source": "door.scene.json", "position": []any{1, 2, 3}})
	w.ok(err)
	w.same(w.names("/top/it"), "[hinge. . mat.]")
	w.same([]any{w.get(e, "hp"), w.get(e, "position")}, []any{40, geom.V3(1, 2, 3)})
	w.same(strings.Contains(w.text(w.at("/top")), "hinge"), false)
	_, err = w.r.Create("Scene", "/r", props{"source": "robot.scene.json"})
	w.ok(err)
	w.same(w.names("/r"), "[arm. .]")
	w.same([]any{w.get(w.at("/r/arm"), "position"), w.get(w.at("/r/arm"), "scale")}, []any{geom.V3(1, 0, 0), geom.V3(2, 2, 2)})
	_, err = w.r.Create("Scene", "/none", props{"source": "gone.scene.json"})
	_, made := w.r.Lookup("/none")
	w.same([]bool{err != nil, made}, []bool{true, false})
}

func TestSaving(t *testing.T) {
	w, dir := start(t), t.TempDir()
	w.ok(w.Assets.AssignDir("home", dir))
	byHand := "// mine\n" + v1(`"euler": [0, 1, 0], "children": [{"class": "Health"}]`)
	name := filepath.Join(dir, "a.scene.json")
	w.ok(os.WriteFile(name, []byte(byHand), 0o600))
	onDisk := func() string {
		text, err := os.ReadFile(name)
		w.ok(err)
		return string(text)
	}
	a, other := w.make("a", "/a"), w.make("a", "/other")
	w.ok(w.Save(a, id("a")))
	w.same(onDisk(), byHand)

	w.add(a, "Node", "", nil)
	w.ok(w.Save(a, id("a")))
	saved := onDisk()
	w.same(saved, w.text(a))
	w.same([]int{len(w.tree(a)), len(w.tree(other))}, []int{3, 3})

	inner := w.make("a", "/a/again")
	w.same(strings.Contains(fmt.Sprint(w.Save(a, id("a"))), "cannot contain itself"), true)
	w.World.Destroy(inner)
	w.ok(w.r.Add(a, "Route", props{"leader": w.World.Spawn(Health{})}))
	w.same(strings.Contains(fmt.Sprint(w.Save(a, id("a"))), "outside the scene"), true)
	w.same(onDisk(), saved)

	w.ok(w.SavePrefab(w.add(other, "Robot", "robot", nil), id("sub/robot")))
	w.same(strings.Contains(w.text(other), `"prefab": "sub/robot.scene.json"`), true)
}

func TestSwitchingKeepsTheOldSceneUntilTheNewIsReady(t *testing.T) {
	w := start(t, "a", v1(`"Health": {"hp": 1}`), "b", v1(`"Skin": {"picture": "p.png"}`), "bad", v1(`"Skin": {"pose": "bad"}`))
	j, release := journal.Of(w.World), make(chan bool)
	w.files["p.png"] = w.files["a.scene.json"]
	w.Assets.AddKind(func(asset.ID) error {
		<-release
		return nil
	}, ".png")
	w.Switch(id("a"))
	bad, missing := w.Switch(id("bad")), w.Load(id("gone"))
	w.ok(w.RunFrames(1))
	old := w.Current()
	_, errBad := bad.Result()
	_, errMissing := missing.Result()
	w.same([]any{errBad != nil, errMissing != nil, w.r.Path(old), w.get(old, "hp"), w.names("/game")}, "[true true /game/scene 1 [scene.]]")

	j.Exact = false
	next := w.Switch(id("b"))
	w.ok(w.RunFrames(3))
	w.same([]any{next.Done(), w.Current(), w.Progress() < 1}, []any{false, old, true})
	close(release)
	j.Wait()
	w.ok(w.RunFrames(1))
	root, err := next.Result()
	w.same([]any{err, root, w.Source(root), w.World.Alive(old), w.Progress()}, []any{nil, w.Current(), id("b"), false, 1})
}

func TestALoadIsPendingAcrossARestore(t *testing.T) {
	w := start(t, "a", v1(""))
	var before, during snapshot.Snapshot
	w.ok(w.Snapshots.Take(&before))
	ask := func() {
		j := journal.Of(w.World)
		defer j.SetSimulating(j.SetSimulating(true))
		w.Switch(id("a"))
	}
	ask()
	w.ok(w.Snapshots.Take(&during))
	w.ok(w.Snapshots.Restore(&before))
	w.ok(w.RunFrames(2))
	w.same(w.Current().IsZero(), true)

	data, err := w.Snapshots.Marshal(&during)
	w.ok(err)
	fresh := start(t, "a", v1(""))
	loaded, err := fresh.Snapshots.Unmarshal(data)
	w.ok(err)
	w.ok(fresh.Snapshots.Restore(loaded))
	w.ok(fresh.RunFrames(1))
	w.same(fresh.Source(fresh.Current()), id("a"))
}

func TestABrokenEditChangesNothing(t *testing.T) {
	w := start(t, "a", v1(`"Health": {"hp": 1}`))
	e := w.make("a", "")
	w.edit("a", v1(`"Health": {"hp": -1}`))
	w.same([]any{w.get(e, "hp"), w.get(w.make("a", ""), "hp"), strings.Contains(w.log.String(), "a.scene.json:1")}, "[1 1 true]")
	w.edit("a", v1(`"Health": {"hp": 2}`))
	w.same(w.get(e, "hp"), 2)
}

func TestInstancesShareNoMemory(t *testing.T) {
	w := start(t, "a", v1(`"Route": {"stops": [{"wait": 1}]}`))
	routes := ecs.NewMap[Route](w.World)
	routes.Get(w.make("a", "")).Stops[0].Wait = 2
	w.same(routes.Read(w.make("a", "")).Stops[0].Wait, 1)
}

func FuzzScene(f *testing.F) {
	door := fixture(f, "door")
	f.Add(door)
	f.Add(fixture(f, "v1"))
	f.Add(v1(`"prefab": "door.scene.json", "euler": [1,2,3], "X": {"y": [1]}, "overrides": {"no/#1": {"hp": 1}}, "children": [{"class": "Q"}] // c` + "\n"))
	f.Fuzz(func(t *testing.T, text string) {
		w := start(t, "door", door, "a", text)
		e, err := w.Instantiate(id("a"), "/a")
		if err != nil {
			w.same(w.names("/"), "[sys.]")
			return
		}
		saved, err := w.Encode(e)
		if err != nil {
			return // a reference to something without a path
		}
		fresh := start(t, "door", door, "a", string(saved))
		w.same(fresh.dump(fresh.make("a", "/a")), w.dump(e))
	})
}

func crowd(n int) string {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, `{"name": "n%d", "class": "Health", "Transform": {"position": [%[1]d, 0.5, 0]}, "Health": {"hp": 3}},`+"\n", i)
	}
	return v1(`"children": [` + b.String() + `]`)
}

func BenchmarkScene(b *testing.B) {
	for _, n := range []int{10, 1000, 100_000} {
		text := crowd(n - 1)
		run := func(name string, work func(*world, ecs.Entity)) {
			b.Run(fmt.Sprint(name, "/", n), func(b *testing.B) {
				w := start(b, "a", text)
				e := w.make("a", "")
				for b.Loop() {
					work(w, e)
				}
				b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/object")
			})
		}
		run("instantiate and destroy", func(w *world, _ ecs.Entity) { w.World.Destroy(w.make("a", "")) })
		run("encode", func(w *world, e ecs.Entity) { w.text(e) })
		run("start and first instantiate", func(*world, ecs.Entity) {
			w := open(b, "a", text)
			w.make("a", "")
			w.ok(w.Close())
		})
	}
}

func TestOldVersionsOfAnEditedFileAreForgotten(t *testing.T) {
	w := start(t, "a", v1(`"Health": {"hp": 0}`), "b", v1(`"children": [{"name": "a", "prefab": "a.scene.json"}]`))
	w.make("b", "/b")
	for hp := 1; hp <= 20; hp++ {
		w.edit("a", v1(fmt.Sprintf(`"Health": {"hp": %d}`, hp)))
		w.same(w.get(w.at("/b/a"), "hp"), hp)
	}
	w.same(w.Versions(), 2*2)
}
