// Package sprite draws 2D games: sprites, flip-books and tile maps, seen through
// a 2D camera.
//
//	To                               use
//	show an image, or part of one    [Sprite]
//	animate it                       [Flipbook]
//	show a grid of tiles             [TileMap], [Plugin.LoadTiled]
//	scroll, zoom and letterbox       [Camera2D]
//	find what the pointer is over    [Plugin.ScreenToWorld], [Plugin.WorldToCell]
//
// Things are placed by their [scene.Transform]. A unit is one texel of the art,
// X points right, Y points down, and a turn about Z is clockwise. Z is ignored.
package sprite

import (
	"fmt"
	"slices"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/overlay"
	"github.com/carina-engine/carina/internal/stage"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
	"github.com/carina-engine/carina/systems"
)

// Plugin animates and draws sprites and tile maps. It needs the render plugin.
// Call its methods between frames, or from systems that run alone.
type Plugin struct {
	// These reach any entity's component.
	Sprites   ecs.Map[Sprite]
	Flipbooks ecs.Map[Flipbook]
	TileMaps  ecs.Map[TileMap]
	Cameras   ecs.Map[Camera2D]

	app     *app.App
	scene   *scene.Plugin
	render  *render.Plugin
	builder *drawlist.Builder
	files   *overlay.Files

	cameras  *ecs.Query2[Camera2D, scene.Drawn]
	books    *ecs.Query1[Flipbook]
	finished []ecs.Entity
	looks    looks
	batcher  batcher
	tiler    tiler
}

// Open implements [app.Plugin].
func (p *Plugin) Open(a *app.App) (err error) {
	if p.render, err = app.Find[*render.Plugin](a); err == nil {
		p.scene, err = app.Find[*scene.Plugin](a)
	}
	if err != nil {
		return fmt.Errorf("sprite: %w", err)
	}
	w := a.World
	p.app, p.builder, p.files = a, ecs.Resource[drawlist.Builder](w), ecs.Resource[overlay.Files](w)
	p.Sprites, p.Flipbooks, p.TileMaps, p.Cameras = ecs.NewMap[Sprite](w), ecs.NewMap[Flipbook](w), ecs.NewMap[TileMap](w), ecs.NewMap[Camera2D](w)
	transform := ecs.IDOf[scene.Transform](w)
	w.Require(p.Sprites.ID(), transform, ecs.IDOf[look](w))
	w.Require(p.Flipbooks.ID(), p.Sprites.ID())
	w.Require(p.TileMaps.ID(), transform)
	w.Require(p.Cameras.ID(), transform)
	snapshot.Derived[look](a.Snapshots)
	ecs.OnAdd(w, func(_ ecs.Entity, s *Sprite, _ *ecs.Commands) { s.Color = orWhite(s.Color) })
	ecs.OnAdd(w, func(e ecs.Entity, f *Flipbook, _ *ecs.Commands) { p.show(e, f.setDefaults()) })
	ecs.OnAdd(w, func(_ ecs.Entity, c *Camera2D, _ *ecs.Commands) { *c = c.withDefaults() })
	ecs.OnAdd(w, func(_ ecs.Entity, m *TileMap, _ *ecs.Commands) {
		*m = m.withDefaults()
		m.Cells = slices.Clone(m.Cells) // maps made from one value must not share them
	})
	p.cameras = ecs.NewQuery2[Camera2D, scene.Drawn](w, ecs.ReadOnly[Camera2D](), ecs.ReadOnly[scene.Drawn](), ecs.IncludeLocal())
	p.books = ecs.NewQuery1[Flipbook](w, ecs.IncludeLocal())
	p.looks.open(w)
	p.batcher.open(w)
	p.tiler.open(w)
	p.openPicking()
	p.register(a.Registry)
	a.Systems.Add(systems.TickAnimation, "sprite.flip", p.flip)
	a.Systems.Add(systems.Frame2D, "sprite.draw", p.draw)
	return nil
}

func (p *Plugin) draw(t systems.Tick) {
	// These run headless too, so that a bad value is reported there alike.
	p.updateLooks()
	p.updateMaps()
	camera, drawn := p.camera()
	st := stage.Of(p.app.World)
	// A tool's camera shows one of the two worlds.
	tool2D := p.Cameras.Has(st.Camera)
	if !p.builder.Active() || st.No2D || !st.Camera.IsZero() && !tool2D {
		return
	}
	flat, surface := p.builder.Flat()
	part := st.Pixels(surface.Width, surface.Height, surface.Scale)
	surface.Width, surface.Height = part.Dx(), part.Dy()
	v := windowView(surface)
	if camera != nil {
		v = camera.view(drawn, surface)
	}
	if v.move(part.Min); camera != nil {
		_, has3D := p.render.ActiveCamera()
		flat.Alone, flat.Background = !has3D || tool2D, drawlist.Premultiplied(geom.RGB(camera.Background.R, camera.Background.G, camera.Background.B), false)
	}
	if camera != nil || st.Framed() {
		flat.Bounds, flat.Design, flat.World = v.bounds, v.design, v.world
	}
	quads, entries := p.batcher.gather(t, &v)
	flat.Sprites = quads
	next := 0
	for _, m := range p.tiler.maps {
		next = p.addSprites(flat, entries, next, orderBits(m.order))
		p.addTiles(flat, m, &v)
	}
	p.addSprites(flat, entries, next, 1<<16)
}

// addSprites makes layers of the sprites from next on that lie below an order, and returns the first that is left.
func (p *Plugin) addSprites(flat *drawlist.Flat, entries []entry, next int, below uint64) int {
	for next < len(entries) && entries[next].key>>48 < below {
		first, sheet := next, entries[next].sheet
		for next < len(entries) && entries[next].sheet == sheet && entries[next].key>>48 < below {
			next++
		}
		flat.Layers = append(flat.Layers, drawlist.Layer{Texture: p.looks.sheets[sheet], First: first, Count: next - first})
	}
	return next
}

func (p *Plugin) fail(e ecs.Entity, component string, err error) {
	p.app.Fail(fmt.Errorf("%s: %s: %w", p.app.Registry.Describe(e), component, err))
}

func (p *Plugin) lacks(e ecs.Entity, component string) string {
	return fmt.Sprintf("sprite: %s has no %s; add one first", p.app.Registry.Describe(e), component)
}

func (p *Plugin) register(r *registry.Registry) {
	const angleDoc = "The turn relative to the parent, clockwise, in radians."
	registry.Component[Sprite](r).Doc("An image, or a part of one, in the 2D world. A unit is a texel, and Y points down.").
		Default(Sprite{Color: orWhite(geom.Color{})}).
		Check(func(s *Sprite) error {
			_, err := p.sheet(s.Texture)
			return err
		}).
		Property("angle", angleDoc, p.angle, p.setAngle).
		Class("Node")
	registry.Component[Flipbook](r).Doc("A sprite that steps through its frames.").Default(*new(Flipbook).setDefaults()).
		Method("play(first, count, fps?, mode?)", "Plays a run of frames from its start, unless it is playing already. The mode is loop by default.",
			func(e ecs.Entity, first, count int32, fps float32, mode Mode) error {
				return p.Play(e, Flipbook{First: first, Count: count, FPS: fps, Mode: mode})
			}).
		Signal(FinishedSignal+"()", "The last frame of a run that plays once has had its time.").
		Class("Sprite")
	registry.Component[Camera2D](r).Doc("A view of the 2D world, centred on its position.").Default(Camera2D{}.withDefaults()).
		Check((*Camera2D).check).
		Property("angle", angleDoc, p.angle, p.setAngle).
		Property("viewSize", "The width and height of the view in design units, which the window's shape may widen.", p.ViewSize, nil).
		Method("screenToWorld(point)", "The place in the 2D world that a point of the window shows, such as input.pointer.", p.ScreenToWorld).
		Method("worldToScreen(point)", "Where in the window a place in the 2D world is shown.", p.WorldToScreen).
		Method("screenToView(point)", "A point of the window in design units from the view's top left.", p.ScreenToView).
		Class("Node")
	registry.Component[TileMap](r).Doc("A grid of tiles in the 2D world, with its top left corner at its position.").Default(TileMap{}.withDefaults()).
		Check(func(m *TileMap) error {
			if err := m.check(); err != nil {
				return err
			}
			_, err := p.sheet(m.Texture)
			return err
		}).
		Method("cell(column, row)", "What a cell holds: 0 if it is empty or outside the map, else a tile's number from 1, with any flip bits.",
			func(e ecs.Entity, column, row int) uint32 { return p.TileMaps.Read(e).Cell(column, row) }).
		Method("setCell(column, row, tile)", "Puts a tile in a cell; 0 empties it.",
			func(e ecs.Entity, column, row int, tile uint32) error {
				return p.TileMaps.Get(e).SetCell(column, row, tile)
			}).
		Method("cellToWorld(column, row)", "The centre of a cell in the 2D world.", p.CellToWorld).
		Method("worldToCell(point)", "The column and row, as x and y, at a place in the 2D world. They may lie outside the map.",
			func(e ecs.Entity, point geom.Vec2) geom.Vec2 {
				column, row := p.WorldToCell(e, point)
				return geom.V2(float32(column), float32(row))
			}).
		Method("loadTiled(file, layer?)", "Takes the cells and tile set of a layer, by default the first, from a JSON map of the Tiled editor.", p.LoadTiled).
		Class("Node")
}

func (p *Plugin) angle(e ecs.Entity) float32 {
	q := p.scene.Transforms.Read(e).Rotation
	return geom.Atan2(2*(float32(q.W*q.Z)+float32(q.X*q.Y)), 1-2*(float32(q.Y*q.Y)+float32(q.Z*q.Z)))
}

func (p *Plugin) setAngle(e ecs.Entity, radians float32) {
	p.scene.Transforms.Get(e).Rotation = geom.AxisAngle(geom.V3(0, 0, 1), radians)
}
