package save_test

import (
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/save"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

func TestHalfARunASaveAndANewProcessGiveTheSameHash(t *testing.T) {
	for _, dir := range []string{"testdata/game", "../examples/script"} {
		hash := func(args ...string) string {
			out, err := child("game", append([]string{dir, "--headless", "--hash"}, args...)...).CombinedOutput()
			_, hash, found := strings.Cut(string(out), "hash ")
			if err != nil || !found {
				t.Fatalf("%s: %v: %s", dir, err, out)
			}
			return hash
		}
		file := filepath.Join(t.TempDir(), "half.save")
		whole, half := hash("--frames=600", "--seed=5"), hash("--frames=300", "--seed=5", "--save-as", file)
		if joined := hash("--frames=300", "--load", file); joined != whole || half == whole {
			t.Errorf("%s: 600 ticks give %s, 300 give %s, and 300 more %s", dir, whole, half, joined)
		}
	}
}

func TestGoStateJoinsTheSave(t *testing.T) {
	type phase string
	type hit struct{ Damage int }
	type total struct{ Sum int }
	user := t.TempDir()
	build := func() *game {
		g := newGame(t, user, carina.Config{Seed: 3})
		state, hits, sum := systems.NewState(g.Systems, phase("menu")), ecs.NewEvents[hit](g.World), ecs.Resource[total](g.World)
		unread, bell := hits.Reader("score"), g.Spawn("/game/bell")
		g.must(g.Registry.AddSignal(bell, "ring()", ""))
		state.OnEnter("play", func(systems.Tick) { sum.Sum += 1000 })
		g.OnTick("rules", func(t systems.Tick) {
			hits.Send(hit{g.Systems.Rand("hits").IntN(100)})
			if t.Number == 5 {
				state.Set("play")
				g.must(g.Registry.Post(bell, 0.05, "ring"))
			}
			if t.Number%4 == 0 {
				for _, h := range unread.Read() {
					sum.Sum += h.Damage
				}
			}
		})
		return g
	}
	a, b := build(), build()
	a.run(5)
	a.must(a.Saves.SaveNow("go", nil))
	b.run(9)
	b.must(b.Saves.LoadNow("go"))
	for range 10 {
		if a.hash() != b.hash() {
			t.Fatalf("the games differ at tick %d", a.Systems.Clock().Tick)
		}
		a.run(1)
		b.run(1)
	}
}

func TestSavesAndLoadsWaitForTheTicksEnd(t *testing.T) {
	out := scripted(t, t.TempDir(), `
		const box = create("Node", "/game/box");
		let loaded = false;
		onTick(() => {
			if (time.tick === 2) save("user:quick", { level: "cave", at: box.position }).then((info) => console.log("saved", info.tick));
			if (time.tick === 6 && !loaded) {
				loaded = true;
				load("quick").then((info) => console.log("loaded", info.meta.level, info.meta.at, box.position.x < 4));
				load("quikc").catch((e) => console.log(e.message));
				console.log("still", box.position.x);
			}
			box.position.x += 1;
		});
		wait(0.15).then(() => console.log(saves.exists("quick"), saves.list().map((s) => s.slot).join(), saves.exists("slow")));
	`).execute("--frames=20")
	wantText(t, out, "saved 2\n", "still 5\n", "loaded cave", "true\n", `cannot load "quikc"`, `did you mean "quick"`, "true quick false")
}

func TestSlotsAreListedKeptAndRemoved(t *testing.T) {
	g := sample(t)
	start := time.Now().UnixMilli()
	for i := range 3 {
		g.run(30)
		g.Saves.Save("Größe 1", map[string]any{"n": i})
		g.run(1)
	}
	g.must(g.Saves.SaveNow("cut", nil))
	g.must(os.Truncate(g.file("cut"), int64(len(g.read("cut"))-1)))
	list, err := g.Saves.List()
	g.must(err)
	slices.SortFunc(list, func(a, b save.Info) int { return strings.Compare(a.Slot, b.Slot) })
	if len(list) != 2 {
		t.Fatalf("got %+v", list)
	}
	if got := list[0]; got.Tick != 92 || got.Seconds != 92.0/60 || got.Meta["n"] != 2.0 || !got.Previous || got.Problem != "" ||
		got.Time < start || got.Size != int64(len(g.read("Größe 1"))) {
		t.Errorf("got %+v", got)
	}
	wantText(t, list[1].Problem, "cut short")
	result := g.Saves.Load("Größe 1.previous")
	g.run(1)
	if info, err := result.Result(); err != nil || info.Tick != 61 || g.Systems.Clock().Tick != 62 {
		t.Errorf("the previous save gave %+v, %v", info, err)
	}
	g.must(errors.Join(g.Saves.Remove("Größe 1"), g.Saves.Remove("cut"), g.Saves.Remove("never")))
	if left, _ := os.ReadDir(filepath.Dir(g.file("cut"))); len(left) > 0 {
		t.Errorf("%v are left", left)
	}
}

func TestBadArgumentsAreRefusedAtOnce(t *testing.T) {
	g := sample(t)
	for _, slot := range []string{"", "../up", "a/b", "home:x", "x.save", "x.previous", "NUL", " x", strings.Repeat("x", 49)} {
		if _, err := g.Saves.Save(slot, nil).Result(); err == nil {
			t.Errorf("the slot %q was accepted", slot)
		}
	}
	_, err := g.Saves.Save("x", map[string]any{"f": func() {}}).Result()
	wantText(t, err, "metadata")
	if err := g.Saves.LoadNow("none"); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing slot gave %v", err)
	}
}

// reformat gives a file another format's number, with a right checksum.
func reformat(file []byte, format uint32) []byte {
	file = slices.Clone(file)
	binary.LittleEndian.PutUint32(file[12:], format)
	end := 20 + binary.LittleEndian.Uint32(file[16:])
	binary.LittleEndian.PutUint32(file[end:], crc32.Checksum(file[:end], crc32.MakeTable(crc32.Castagnoli)))
	return file
}

func TestBadFilesAreRefusedWithTheirCause(t *testing.T) {
	g := sample(t)
	g.run(10)
	g.must(errors.Join(g.Saves.SaveNow("s", nil), g.Saves.SaveNow("s", nil)))
	good := g.read("s")
	g.Snapshots.SetVersion(4)
	g.must(g.Saves.SaveNow("later", nil))
	g.Snapshots.SetVersion(0)
	g.Saves.Game = "chess"
	g.must(g.Saves.SaveNow("chess", nil))
	g.Saves.Game = "test"
	g.run(10)
	before := g.hash()
	for _, c := range []struct {
		file []byte
		kind error
		text string
	}{
		{nil, save.ErrDamaged, "cut short, at 0 bytes"},
		{good[:len(good)-5], save.ErrDamaged, `the save before it is sound, and loads as "s.previous"`},
		{append(slices.Clone(good), 0), save.ErrDamaged, "1 bytes follow"},
		{[]byte("some other file"), save.ErrDamaged, "not a saved game"},
		{reformat(good, 2), save.ErrNewer, "its format is 2"},
		{g.read("later"), save.ErrNewer, "it has version 4, and this is version 0"},
		{g.read("chess"), save.ErrOtherGame, `saved by "chess"`},
	} {
		g.must(os.WriteFile(g.file("s"), c.file, 0o600))
		result := g.Saves.Load("s")
		g.Systems.SetPaused(true)
		g.run(1)
		_, err := result.Result()
		if wantText(t, err, `cannot load "s"`, c.text); !errors.Is(err, c.kind) {
			t.Errorf("%v is not %v", err, c.kind)
		}
	}
	for i := range good {
		changed := slices.Clone(good)
		changed[i] ^= 1 << (i % 8)
		if a, b := g.Saves.Apply(changed), g.Saves.Apply(good[:i]); !errors.Is(a, save.ErrDamaged) || !errors.Is(b, save.ErrDamaged) {
			t.Fatalf("a change at byte %d gave %v, and a cut there %v", i, a, b)
		}
	}
	if g.hash() != before {
		t.Error("the world has changed")
	}
	// Saving over a damaged file keeps the sound one before it.
	g.must(os.WriteFile(g.file("s"), good[:50], 0o600))
	g.must(errors.Join(g.Saves.SaveNow("s", nil), g.Saves.LoadNow("s.previous")))
}

func TestAFailingHookUndoesTheLoad(t *testing.T) {
	g := sample(t)
	g.run(10)
	g.must(g.Saves.SaveNow("s", nil))
	g.run(10)
	g.Spawn("/game/late")
	eye := g.Spawn("/game/late/eye", ecs.Local{}, render.Camera{})
	before := g.hash()
	g.Saves.OnLoad(func(save.Info) error {
		g.Spawn("/game/half")
		return errors.New("no way")
	})
	wantText(t, g.Saves.LoadNow("s"), "no way")
	if g.hash() != before || g.at("/game/late/eye") != eye {
		t.Error("the world has changed")
	}
	g.run(3)
}

func TestThePictureAfterALoad(t *testing.T) {
	user := t.TempDir()
	a := newGame(t, user, carina.Config{})
	box := a.Spawn("/game/box", scene.At(5, 0, 0))
	a.Spawn("/game/rig", scene.At(0, 7, 0))
	a.run(2)
	a.must(a.Saves.SaveNow("s", nil))

	// Here the same paths have other handles.
	b := newGame(t, user, carina.Config{})
	b.Spawn("/game/rig", scene.At(-100, 0, 0))
	b.Spawn("/game/gone")
	eye, lost := b.Spawn("/game/rig/eye", ecs.Local{}, render.Camera{}), b.Spawn("/game/gone/glow", ecs.Local{})
	b.run(2)
	b.must(b.Saves.LoadNow("s"))
	drawn := ecs.NewMap[scene.Drawn](b.World)
	for _, elapsed := range []time.Duration{0, 5 * time.Millisecond, 15 * time.Millisecond} {
		b.must(b.Step(elapsed))
		if at, from := drawn.Read(box).Translation(), drawn.Read(eye).Translation(); at != geom.V3(5, 0, 0) || from != geom.V3(0, 7, 0) {
			t.Errorf("the box is drawn at %v, from %v", at, from)
		}
	}
	if b.at("/game/rig/eye") != eye || b.World.Alive(lost) {
		t.Error("local entities did not follow their parents' paths")
	}
}

func TestSavesAtExitAreNotLost(t *testing.T) {
	user := t.TempDir()
	scripted(t, user, `onTick(() => { save("tick"); quit(); });`).execute()
	scripted(t, user, `onFrame(() => { save("frame"); quit(); });`).execute()
	g := scripted(t, user, "")
	g.OnClose(func() { g.Saves.Save("closing", nil) })
	g.execute("--frames=1", "--save-as=flag")
	for _, slot := range []string{"tick", "frame", "closing", "flag"} {
		scripted(t, user, "").execute("--frames=1", "--load", slot)
	}

	g = scripted(t, user, "")
	g.OnTick("crash", func(systems.Tick) {
		g.Saves.Save("torn", nil)
		panic("in the middle of a tick")
	})
	g.Execute([]string{"--headless", "--frames=1"}, io.Discard, io.Discard)
	if _, err := os.Stat(g.file("torn")); err == nil {
		t.Error("half a tick was saved")
	}

	g = scripted(t, user, "")
	g.must(errors.Join(g.Open(), os.Mkdir(g.file("taken"), 0o700)))
	g.Saves.Save("taken", nil)
	wantText(t, g.Close(), `cannot save "taken"`)
}

func TestAReplayLoadsWhatWasRecordedAndWritesNothing(t *testing.T) {
	const source = `
		const box = create("Node", "/game/box");
		let count = 0;
		onTick(() => {
			box.position.x += Math.random();
			if (++count === 3) save("quick").then(() => { box.position.y += 1; });
			if (count === 8) load("quick").then(() => { box.position.z += saves.list().length; saves.remove("start"); });
		});`
	user, recording := t.TempDir(), filepath.Join(t.TempDir(), "run.replay")
	scripted(t, user, "create('Node', '/game/box');").execute("--frames=40", "--save-as=start")
	first := scripted(t, user, source)
	want := first.execute("--frames=15", "--hash", "--load=start", "--record", recording)
	first.must(os.Rename(first.file("quick"), first.file("start")))
	wantText(t, scripted(t, user, source).execute("--hash", "--replay", recording), want)
	if left, _ := os.ReadDir(filepath.Join(user, "saves")); len(left) != 1 || left[0].Name() != "start.save" {
		t.Errorf("the replay left %v", left)
	}
}

func TestScriptsMigrateTheirComponents(t *testing.T) {
	user := t.TempDir()
	scripted(t, user, `
		component("Life", { points: 1, level: "low", lost: true });
		component("Cursed", {});
		create("Node", "/game/hero").add("Life", { points: 7, level: "high" }).add("Cursed");
	`).execute("--frames=1", "--save-as=old")
	const later = `
		component("Health", { armour: 5, level: 0, hp: 0 });
		saves.version = 2;
		saves.rename("Life", "Health");
		saves.rename("Health.points", "hp");
		saves.drop("Cursed");`
	out := scripted(t, user, later+`
		saves.migrate("Health", (old, version) => ({ level: old.level.length + version }));
		saves.onLoad((info) => {
			const h = lookup("/game/hero").Health;
			console.log(info.version, h.hp, h.level, h.armour);
			create("Node", "/game/added");
		});
		onTick(() => console.log(lookup("/game/added") !== null));
	`).execute("--frames=1", "--load=old")
	wantText(t, out, "0 7 4 5\ntrue\n")
	for source, want := range map[string]string{
		"": "Health.level of entity",
		`saves.migrate("Health", () => ({ levl: 1 }));`:               `did you mean "level"`,
		`saves.migrate("Health", () => { throw new Error("no!"); });`: "no!",
	} {
		g := scripted(t, user, later+source)
		g.must(g.Open())
		wantText(t, g.Saves.LoadNow("old"), want)
	}
}

func TestAMigrationFollowsReloads(t *testing.T) {
	user := t.TempDir()
	scripted(t, user, `component("Health", { hp: "full" }); create("Node", "/game/hero").add("Health");`).execute("--frames=1", "--save-as=old")
	const base = `import { component, lookup, saves } from "carina"; component("Health", { hp: 0 }); saves.version = 2;
		saves.onLoad(() => console.log(lookup("/game/hero").hp));`
	file := &fstest.MapFile{Data: []byte(base + `saves.migrate("Health", () => ({ hp: 7 }));`)}
	g := newGame(t, user, carina.Config{Entry: "main.js", Assets: fstest.MapFS{"main.js": file}})
	g.Stdout = &g.out
	g.must(g.Open())
	file.Data = []byte(base + `saves.migrate("Health", () => ({ hp: 8 })); oops();`)
	wantText(t, g.Scripts.Reload(), "oops")
	g.must(g.Saves.LoadNow("old"))
	wantText(t, g.out.String(), "7\n")
	file.Data = []byte(base)
	g.must(g.Scripts.Reload())
	wantText(t, g.Saves.LoadNow("old"), "Health.hp of entity")
}
