package viewport

import (
	"testing"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/edittest"
	"github.com/carina-engine/carina/editor/internal/shell"
	"github.com/carina-engine/carina/editor/internal/viewport/gizmo"
	"github.com/carina-engine/carina/geom"
)

const yard = `{"version": 1, "children": [
	{"name": "floor", "class": "Shape", "size": [12, 0.2, 12], "position": [0, -0.1, 0]},
	{"name": "crate", "class": "Shape", "position": [0, 0.5, 0], "Collider": {}},
	{"name": "ball", "class": "Shape", "shape": "sphere", "size": 2, "position": [-3, 1, 0]},
	{"name": "sun", "class": "Light", "position": [0, 3.5, 0]},
	{"name": "lamp", "prefab": "lamp.scene.json", "Transform": {"position": [3, 0, 0]}},
	{"name": "odd", "position": [0, 0, 3], "euler": [0.3, 0.9, 0], "scale": [-2, 1, 0.5], "children": [
		{"name": "child", "class": "Shape", "size": 0.4, "position": [0.2, 0.6, 0], "euler": [0, 0.4, 0.2]}
	]}
]}`

const lamp = `{"version": 1, "children": [{"name": "post", "class": "Shape", "size": [0.4, 2, 0.4], "position": [0, 1, 0]}]}`

// twins has two nodes with the triangle (0, 0, 0), (1, 0, 0), (0, 1, 0).
const twins = `{"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0, 1]}],
	"nodes": [{"name": "left", "mesh": 0, "translation": [-2, 0, 0]}, {"name": "right", "mesh": 0, "translation": [2, 0, 0]}],
	"meshes": [{"primitives": [{"attributes": {"POSITION": 0}}]}],
	"accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 0]}],
	"bufferViews": [{"buffer": 0, "byteLength": 36}],
	"buffers": [{"byteLength": 36, "uri": "data:application/octet-stream;base64,AAAAAAAAAAAAAAAAAACAPwAAAAAAAAAAAAAAAAAAgD8AAAAA"}]}`

const flatland = `{"version": 1, "children": [
	{"name": "over", "class": "Sprite", "size": 40, "Sprite": {"order": 2}, "position": [100, 100, 7]},
	{"name": "under", "class": "Sprite", "size": 100, "position": [100, 100, 0]},
	{"name": "map", "class": "TileMap", "tileSize": 50, "columns": 3, "rows": 1, "cells": [1, 0, 1], "position": [200, 0, 0]}
]}`

type bench struct {
	*edittest.Editor
	t testing.TB
	v *viewport
}

func openGame(t testing.TB, game edittest.Game) *bench {
	t.Helper()
	b := &bench{t: t}
	b.Editor = edittest.Open(t, game, func(c *core.Core, s *shell.Shell) error {
		b.v = open(c, s)
		return nil
	})
	return b
}

func openScene(t testing.TB, text string) *bench {
	t.Helper()
	return openGame(t, edittest.Game{Start: "a.scene.json", Files: map[string]string{"a.scene.json": text, "lamp.scene.json": lamp, "twins.gltf": twins}})
}

func openYard(t testing.TB) *bench {
	t.Helper()
	b := openScene(t, yard)
	b.v.camera = camera{Target: geom.V3(0, 1, 0), Yaw: 0.4, Pitch: 0.5, Distance: 10}
	b.Frames(2)
	return b
}

func (b *bench) object(path string) ecs.Entity {
	b.t.Helper()
	e, err := b.Registry.FindFrom(b.Root(), path)
	b.Must(err)
	return e
}

func (b *bench) place(path string) geom.Vec3 { return b.Scene.WorldOf(b.object(path)).Translation() }

// pixel asks the renderer, and not the viewport, where in the window a point shows.
func (b *bench) pixel(p geom.Vec3) geom.Vec2 {
	b.t.Helper()
	at, ok := b.Render.ToScreen(p)
	if !ok {
		b.t.Fatalf("%v is behind the camera", p)
	}
	return at.Add(b.v.stage.Corner())
}

func (b *bench) choose(paths ...string) {
	var all []ecs.Entity
	for _, path := range paths {
		all = append(all, b.object(path))
	}
	b.Select(all...)
	b.Frames(1)
}

func (b *bench) grip(h gizmo.Handle) geom.Vec2 {
	b.t.Helper()
	g, ok := b.v.gizmo()
	if !ok || g.HandleAt(g.Grip(h)) != h {
		b.t.Fatalf("handle %d cannot be reached", h)
	}
	return g.Grip(h).Add(b.v.stage.Corner())
}

func (b *bench) dragWith(keys string, from, to geom.Vec2) {
	b.MoveTo(from)
	b.Down(keys)
	b.MoveTo(from.Lerp(to, 0.5))
	b.MoveTo(to)
	b.Up(keys)
}

func (b *bench) wantSelected(paths ...string) {
	b.t.Helper()
	same := len(paths) == len(b.Selection())
	for _, path := range paths {
		same = same && b.Selected(b.object(path))
	}
	if !same {
		var got []string
		for _, e := range b.Selection() {
			got = append(got, b.Registry.Describe(e))
		}
		b.t.Fatalf("selected %q; want %q", got, paths)
	}
}

func (b *bench) wantNear(got, want geom.Vec3, slack float32) {
	b.t.Helper()
	if !(got.Distance(want) <= slack) {
		b.t.Fatalf("got %v; want %v", got, want)
	}
}

// outlined returns the window's rectangle round the selection's outline.
func (b *bench) outlined() (low, high geom.Vec2) {
	low, high = geom.V2(1e9, 1e9), geom.V2(-1e9, -1e9)
	for i := range b.v.outline.mask.Loops() {
		for _, p := range b.v.outline.mask.Loop(i) {
			low, high = low.Min(p), high.Max(p)
		}
	}
	return low.Add(b.v.stage.Corner()), high.Add(b.v.stage.Corner())
}
