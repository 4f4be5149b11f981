package level_test

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"testing/fstest"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/journal"
	"github.com/carina-engine/carina/level"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scene"
)

type Health struct {
	HP    int32 `min:"0"`
	Regen float32
	Exact float64
	Label string
}

type Stop struct {
	At   ecs.Entity
	Wait float32
}

type Route struct {
	Leader ecs.Entity
	Home   Stop
	Stops  []Stop
	Props  registry.Values
}

type Gears struct{}

type Skin struct {
	Picture asset.ID
	Pose    string `carina:"-"`
}

// failer is what testing.T and rapid.T share.
type failer interface {
	Helper()
	Fatalf(format string, args ...any)
}

type world struct {
	*app.App
	*level.Plugin
	t     failer
	r     *registry.Registry
	files fstest.MapFS
	log   bytes.Buffer
}

// open returns an engine with files, given as names and texts in turn.
func open(t failer, files ...string) *world {
	w := &world{App: app.New(), Plugin: &level.Plugin{}, t: t, files: fstest.MapFS{}}
	w.r, w.Log = w.Registry, app.NewLog(&w.log)
	for i := 0; i < len(files); i += 2 {
		w.put(files[i], files[i+1])
	}
	w.ok(errors.Join(w.Assets.AssignFS("home", w.files), w.Use(&scene.Plugin{}, w.Plugin)))
	registry.Component[Health](w.r).Default(Health{HP: 10}).Signal("died()", "").
		Method("heal()", "", func(e ecs.Entity) { ecs.NewMap[Health](w.World).Get(e).HP++ }).
		Method("hurt()", "", func(ecs.Entity) {}).Class("Node")
	registry.Component[Route](w.r)
	registry.Component[Gears](w.r)
	skins := ecs.NewMap[Skin](w.World)
	registry.Component[Skin](w.r).
		Check(func(s *Skin) error {
			if s.Picture == "" {
				return nil
			}
			return w.Assets.Exists(s.Picture)
		}).
		Property("pose", "", func(e ecs.Entity) string { return skins.Read(e).Pose }, func(e ecs.Entity, pose string) error {
			if pose == "bad" {
				return errors.New("no such pose")
			}
			skins.Get(e).Pose = pose
			return nil
		})
	// A robot makes its own children, as a model does its nodes.
	w.r.AddClass(registry.Class{Name: "Robot", Base: "Node", Components: []string{"Skin", "Gears"}, Init: func(e ecs.Entity) error {
		arm := w.add(e, "Node", "arm", props{"position": []any{1, 0, 0}})
		w.add(arm, "Health", "hand", props{"hp": 3})
		w.add(e, "Health", "", nil)
		return nil
	}})
	journal.Of(w.World).Exact = true
	w.ok(w.App.Open())
	return w
}

type props = map[string]any

func (w *world) ok(err error) {
	w.t.Helper()
	if err != nil {
		w.t.Fatalf("%v", err)
	}
}

func (w *world) put(name, text string) {
	w.files[name+level.Extension] = &fstest.MapFile{Data: []byte(text), Mode: 0o644}
}

// edit changes a file as an editor would while the game runs.
func (w *world) edit(name, text string) {
	old := w.files[name+level.Extension]
	w.put(name, text)
	w.files[name+level.Extension].ModTime = old.ModTime.Add(1e9)
	w.Assets.Refresh()
	w.Assets.Update()
	w.ok(w.RunFrames(2))
}

func id(name string) asset.ID { return asset.ID(name + level.Extension) }

func (w *world) make(name, path string) ecs.Entity {
	w.t.Helper()
	e, err := w.Instantiate(id(name), path)
	w.ok(err)
	return e
}

func (w *world) add(parent ecs.Entity, class, name string, values props) (e ecs.Entity) {
	e, err := w.r.Spawn(class, values)
	w.ok(err)
	if w.ok(w.r.SetParent(e, parent)); name != "" {
		w.ok(w.r.Rename(e, name))
	}
	return e
}

func (w *world) at(path string) ecs.Entity {
	w.t.Helper()
	e, err := w.r.Find(path)
	w.ok(err)
	return e
}

func (w *world) get(e ecs.Entity, member string) any {
	w.t.Helper()
	m, err := w.r.Member(e, member)
	w.ok(err)
	value, err := m.Get(e)
	w.ok(err)
	return value
}

func (w *world) set(e ecs.Entity, member string, value any) {
	w.t.Helper()
	m, err := w.r.Member(e, member)
	w.ok(err)
	w.ok(m.Set(e, value))
}

func (w *world) text(e ecs.Entity) string {
	w.t.Helper()
	text, err := w.Encode(e)
	w.ok(err)
	return string(text)
}

func (w *world) same(got, want any) {
	w.t.Helper()
	if fmt.Sprint(got) != fmt.Sprint(want) {
		w.t.Fatalf("got\n%v\nwant\n%v", got, want)
	}
}

func (w *world) tree(root ecs.Entity) []ecs.Entity {
	all := []ecs.Entity{root}
	for child := range w.World.Children(root) {
		all = append(all, w.tree(child)...)
	}
	return all
}

// dump describes a tree without the package's help. Entities are their places in it.
func (w *world) dump(root ecs.Entity) string {
	all, places := w.tree(root), map[ecs.Entity]int{}
	for i, e := range all {
		places[e] = i + 1
	}
	var plain func(any) any
	plain = func(value any) any {
		switch v := value.(type) {
		case ecs.Entity:
			if places[v] == 0 {
				return nil
			}
			return places[v]
		case []any:
			for i := range v {
				v[i] = plain(v[i])
			}
		case props:
			for name := range v {
				v[name] = plain(v[name])
			}
		}
		return value
	}
	var b strings.Builder
	for _, e := range all {
		if e != root {
			fmt.Fprintf(&b, "\n%q under %d %s", w.r.Name(e), places[w.World.Parent(e)], w.Source(e))
		}
		for _, t := range w.r.Types() {
			for _, m := range t.Members() {
				if value, err := m.Get(e); err == nil && (m.Kind == registry.Field || m.Name == "pose") {
					fmt.Fprintf(&b, " %s=%v", m.Name, plain(value))
				}
			}
		}
		fmt.Fprint(&b, w.r.Signals(e))
		for _, c := range w.r.Connections(e) {
			fmt.Fprint(&b, c.Signal, places[c.Target], c.Command, c.Priority, " ")
		}
	}
	return b.String()
}
