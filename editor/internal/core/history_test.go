package core_test

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/edittest"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/inside/snapshotx"
	"github.com/carina-engine/carina/registry"
)

const triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n"

// operations has one of every kind, each on what chance gives it.
func operations(e *editor, random *rand.Rand) map[string]func() error {
	one := func() ecs.Entity {
		all := []ecs.Entity{e.Root()}
		for i := 0; i < len(all); i++ {
			all = slices.AppendSeq(all, e.World.Children(all[i]))
		}
		return all[random.IntN(len(all))]
	}
	some := func() []ecs.Entity { return []ecs.Entity{one(), one(), one()}[:1+random.IntN(3)] }
	point := func() geom.Vec3 { return geom.V3(random.Float32(), random.Float32(), random.Float32()) }
	second := func(_ any, err error) error { return err }
	classes := slices.DeleteFunc(e.Registry.Classes(), func(c registry.Class) bool { return c.Local })
	// Frames move a camera that has Maya or Follow, so its text is no function of the history.
	types := slices.DeleteFunc(slices.Clone(e.Registry.Types()), func(t *registry.Type) bool {
		return t.IsService() || !snapshotx.Saved(e.App.Snapshots, t.ID) || t.Name == "Maya" || t.Name == "Follow"
	})
	return map[string]func() error{
		"create": func() error { return second(e.Create(classes[random.IntN(len(classes))].Name, one())) },
		"camera": func() error { return second(e.Create("FlyCamera", one())) },
		"place": func() error {
			return second(e.Place([]asset.ID{"lamp.scene.json", "tri.obj", yardFile}[random.IntN(3)], one(), point()))
		},
		"rename": func() error { return e.Rename(one(), fmt.Sprint("n", random.IntN(5))) },
		"move": func() error {
			parent := one()
			return e.Move(some(), parent, e.World.NextChild(parent, ecs.Entity{}))
		},
		"duplicate": func() error { return second(e.Duplicate(some())) },
		"delete":    func() error { return e.Delete([]ecs.Entity{one()}) },
		"paste":     func() error { return errors.Join(e.Copy([]ecs.Entity{one()}), second(e.Paste(one()))) },
		"set": func() error {
			target := one()
			own := e.Registry.TypesOf(target)
			if len(own) == 0 {
				return errors.New("it has no components")
			}
			members := own[random.IntN(len(own))].Members()
			if len(members) == 0 {
				return errors.New("it has no members")
			}
			return e.Set([]ecs.Entity{target}, members[random.IntN(len(members))], []any{random.Float64(), point(), true, one()}[random.IntN(4)])
		},
		"add": func() error { return e.AddComponent(some(), types[random.IntN(len(types))].Name) },
		"remove": func() error {
			return e.RemoveComponent(some(), []string{"Shape", "Light", "Scene", "Script", "Transform"}[random.IntN(5)])
		},
		"attach": func() error { return e.Attach(one(), "spin.js") },
		"drag": func() error {
			g, target := e.Begin("Drag"), one()
			defer g.End()
			for range 3 {
				_ = e.Change("Drag", func() error { return e.Registry.Add(target, "Transform", map[string]any{"position": point()}) })
				e.Frames(1)
			}
			return nil
		},
		"revert": func() error { return e.Revert(e.SceneDocument()) },
	}
}

func TestRandomOperationsAreUndoneAndRedoneExactly(t *testing.T) {
	worked := map[string]int{}
	for seed := range uint64(4) {
		e := openYard(t, "tri.obj", triangle, "spin.js", `export default class { props = { speed: 1 }; }`,
			"main.js", `import { component, create } from "carina"; component("Drift", { speed: 1, to: null }); create("Shape", "/game/player");`)
		e.App.Log, e.ExpectErrors = app.NewLog(io.Discard), true
		random := rand.New(rand.NewPCG(seed, 14))
		kinds := operations(e, random)
		var names []string
		for name := range kinds {
			names = append(names, name)
			worked[name] += 0
		}
		slices.Sort(names)
		type moment struct {
			hash       uint64
			text, kind string
		}
		now := func(kind string) moment {
			text, _ := e.SceneDocument().Text() // chance may make what no file can hold
			return moment{e.Hash(), string(text), kind}
		}
		moments := []moment{now("start")}
		for range 70 {
			name := names[random.IntN(len(names))]
			if name == "revert" && random.IntN(4) > 0 {
				continue
			}
			err, last := kinds[name](), moments[len(moments)-1]
			e.Frames(1)
			if steps, _ := e.HistorySize(); steps == len(moments) {
				moments = append(moments, now(name))
				worked[name]++
			} else if steps != len(moments)-1 || now(last.kind) != last {
				t.Fatalf("seed %d: %s (%v) made %d steps, or changed the world without one:\n%s", seed, name, err, steps+1-len(moments), cmp.Diff(last.text, now("").text))
			}
		}
		expect := func(way string, want moment) {
			if e.Frames(1); now(want.kind) != want {
				t.Fatalf("seed %d: %s to the %s gives the hash %x for %x\n%s", seed, way, want.kind, e.Hash(), want.hash, cmp.Diff(want.text, now("").text))
			}
		}
		for _, m := range slices.Backward(moments[:len(moments)-1]) {
			e.undo()
			expect("undoing", m)
		}
		e.check(!e.SceneDocument().Undo(), "there is a step before the first")
		for _, m := range moments[1:] {
			e.redo()
			expect("redoing", m)
		}
		e.check(!e.SceneDocument().Redo(), "there is a step after the last")
	}
	for name, times := range worked {
		if times == 0 {
			t.Errorf("%s never made a step", name)
		}
	}
}

func TestUndoBringsBackTheSelectionAndTheMark(t *testing.T) {
	e := openYard(t)
	crate := e.at("crate")
	e.Select(crate)
	e.check(!e.dirty(), "selecting is a change")
	copies, err := e.Duplicate(e.Selection())
	e.Must(err)
	e.check(e.dirty() && strings.HasPrefix(e.Render.DisplayMode().Title, "yard.scene.json*"), "no mark in %q", e.Render.DisplayMode().Title)
	e.Select()
	e.undo()
	e.check(!e.dirty() && slices.Equal(e.Selection(), []ecs.Entity{crate}), "after an undo: %v", e.Selection())
	e.redo()
	e.check(e.dirty() && slices.Equal(e.Selection(), copies), "after a redo: %v", e.Selection())
	e.Must(e.Save(e.SceneDocument()))
	e.check(!e.dirty(), "it is dirty after a save")
	e.undo()
	e.check(e.dirty(), "an undo past the save is clean")
	e.place("crate", 3)
	e.check(e.dirty() && !e.SceneDocument().Redo(), "a new step has taken the saved one's place in the file too")
}

func TestAFailedChangeLeavesNothing(t *testing.T) {
	e := openYard(t)
	before := e.Hash()
	err := e.Change("Half", func() error {
		e.World.Destroy(e.at("shed"))
		return errors.New("no more")
	})
	e.check(err != nil && e.Status().Failed && e.Hash() == before && !e.dirty(), "after %v the world differs", err)
	e.check(e.Change("Root", func() error { return e.Registry.Destroy(e.at("/game")) }) != nil && e.Hash() == before, "the root was destroyed")
	func() {
		defer func() { _ = recover() }()
		_ = e.Change("Panic", func() error { e.World.Destroy(e.at("shed")); panic("a plugin's bug") })
	}()
	e.check(e.Hash() == before, "a panic left half a change")

	g := e.Begin("Drag")
	e.place("crate", 2)
	g.Cancel()
	e.place("crate", 1)
	e.check(e.Hash() == before && !e.SceneDocument().Undo(), "a cancelled gesture or an equal value is a step")
}

func TestAChangeFromOutsideIsAStep(t *testing.T) {
	e := openYard(t)
	_, err := e.Console.Eval("/game/scene/crate.setposition 7 0 0")
	e.Must(err)
	e.Frames(40)
	e.check(e.dirty(), "it was not noticed")
	e.undo()
	e.expectAt("crate", 1)
	e.redo()
	e.expectAt("crate", 7)
}

func TestStopRestoresAndPlayingIsNoStep(t *testing.T) {
	e := openYard(t)
	e.place("crate", 2)
	e.Select(e.at("shed"))
	before, text := e.Hash(), e.text()
	e.SetMode(core.Playing)
	e.Frames(5)
	e.place("crate", 9)
	e.Must(e.Delete(e.Selection()))
	e.Must(e.Save(e.SceneDocument()))
	e.check(e.Read(yardFile) == text, "saving while playing wrote\n%s", e.Read(yardFile))
	e.SetMode(core.Editing)
	e.check(e.Hash() == before && e.Selected(e.at("shed")) && !e.dirty(), "the stop did not restore")
	e.undo()
	e.expectAt("crate", 1)
}

func crowd(tb testing.TB, n int) *editor {
	var b strings.Builder
	for i := range n {
		fmt.Fprintf(&b, `{"name":"n%d","class":"Shape","position":[%d,0,%d]},`, i, i%300, i/300)
	}
	return open(tb, edittest.Game{Files: map[string]string{yardFile: `{"version":1,"children":[` + b.String() + `]}`}, Start: yardFile})
}

func TestStepsShareTheirBytesAndTheOldestGiveWay(t *testing.T) {
	e := crowd(t, 5000)
	_, first := e.HistorySize()
	for i := range 10 {
		e.place(fmt.Sprint("n", 400*i), -1)
		e.Must(e.Rename(e.at(fmt.Sprint("n", 400*i+1)), fmt.Sprint("a longer name ", i)))
	}
	_, size := e.HistorySize()
	e.check(size < 2*first, "20 steps take %d bytes, and one world %d", size, first)
	e.SetHistoryBudget(size)
	for i := range 30 {
		e.place(fmt.Sprint("n", 150*i+2), -1)
	}
	steps, now := e.HistorySize()
	e.check(now <= size && steps > 5 && steps < 50, "%d steps take %d bytes of %d", steps, now, size)
	for range steps {
		e.undo()
	}
	e.check(e.dirty(), "the oldest step that is left counts as saved")
}

func BenchmarkLargeScene(b *testing.B) {
	e := crowd(b, 100_000)
	x := float32(0)
	b.Run("change", func(b *testing.B) {
		steps, size := e.HistorySize()
		for b.Loop() {
			x++
			e.place(fmt.Sprint("n", int(x)*997%100_000), -x)
		}
		stepsNow, sizeNow := e.HistorySize()
		b.ReportMetric(float64(sizeNow-size)/float64(stepsNow-steps), "B/step")
	})
	b.Run("undo and redo", func(b *testing.B) {
		e.place("n1", 0.5)
		for b.Loop() {
			e.undo()
			e.redo()
		}
	})
	b.Run("drag", func(b *testing.B) {
		defer e.Begin("Drag").End()
		for b.Loop() {
			x++
			e.place("n0", x)
		}
	})
	b.Run("text", func(b *testing.B) {
		for b.Loop() {
			e.text()
		}
	})
	b.Run("save", func(b *testing.B) {
		for b.Loop() {
			x++
			e.place("n0", x)
			e.Must(e.Save(e.SceneDocument()))
		}
	})
}
