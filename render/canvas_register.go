package render

import (
	"errors"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/overlay"
	"github.com/carina-engine/carina/internal/textures"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/snapshot"
)

func orWhite(c *geom.Color) geom.Color {
	if c == nil {
		return white()
	}
	return *c
}

func (p *Plugin) registerCanvas(r *registry.Registry) {
	snapshot.Local[overlay.Files](p.app.Snapshots)
	textures.Register(p.app.Assets, p.builder)
	p.painter.Files = ecs.Resource[overlay.Files](p.app.World)
	p.painter.Files.Open(p.app.Assets, p.builder)

	r.Function("draw.rect(x, y, width, height, color?)", "Fills a rectangle over the scene, in pixels from the top left, for this tick or frame.",
		func(x, y, width, height float32, c *geom.Color) { p.Canvas().Rect(x, y, width, height, orWhite(c)) })
	r.Function("draw.roundRect(x, y, width, height, radius, color?, outline?)",
		"Fills a rectangle with round corners over the scene. With an outline it draws only a rim of that thickness, inside the edge.",
		func(x, y, width, height, radius float32, c *geom.Color, outline float32) {
			p.Canvas().RoundRect(x, y, width, height, radius, orWhite(c), outline)
		})
	r.Function("draw.circle(center, radius, color?, outline?)", "Fills a circle over the scene. With an outline it draws only a rim of that thickness.",
		func(center geom.Vec2, radius float32, c *geom.Color, outline float32) {
			p.Canvas().Circle(center, radius, orWhite(c), outline)
		})
	r.Function("draw.line2D(from, to, thickness?, color?)", "Draws a line over the scene, for this tick or frame.",
		func(from, to geom.Vec2, thickness float32, c *geom.Color) {
			p.Canvas().Line(from, to, thickness, orWhite(c))
		})
	r.Function("draw.polyline(points, thickness?, color?)", "Draws a line through points over the scene.",
		func(points []geom.Vec2, thickness float32, c *geom.Color) {
			p.Canvas().Polyline(points, thickness, orWhite(c))
		})
	r.Function("draw.polygon(points, color?, outline?)",
		"Fills a shape that does not cross itself, over the scene. With an outline it draws only a line of that thickness along the edge.",
		func(points []geom.Vec2, c *geom.Color, outline float32) error {
			return p.Canvas().polygon(points, orWhite(c), outline)
		})
	r.Function("draw.image(file, x, y, style?)", "Draws an image, a region of one or a nine-slice over the scene, with its top left at x, y.",
		func(file asset.ID, x, y float32, style ImageStyle) error { return p.Canvas().image(file, x, y, style) })
	r.Function("draw.text(text, x, y, size?, color?, style?)", "Draws text over the scene with its top left at x, y, for this tick or frame.",
		func(text string, x, y, size float32, c *geom.Color, style TextStyle) error {
			return p.Canvas().text(text, x, y, size, orWhite(c), style)
		})
	r.Function("draw.measure(text, size?, style?)", "Returns the width and height of text in pixels.",
		func(text string, size float32, style TextStyle) (geom.Vec2, error) {
			return p.Canvas().measure(text, size, style)
		})
	r.Function("draw.push(placement?)", "Moves, turns and scales the 2D drawing until the matching draw.pop, or enters a 2D camera's view or world.",
		func(placement Placement) { p.Canvas().Push(placement) })
	r.Function("draw.pop()", "Undoes the last draw.push, and any draw.clip since.", func() error {
		if p.Canvas().pushed == 0 {
			return errors.New("there is no draw.push to undo in this tick or frame")
		}
		p.Canvas().Pop()
		return nil
	})
	r.Function("draw.clip(x, y, width, height)", "Hides the 2D drawing outside a rectangle, until the next draw.pop.",
		func(x, y, width, height float32) { p.Canvas().Clip(x, y, width, height) })
	r.Value("draw.size", "The width and height of the view in pixels; zero when headless or minimised.",
		func() geom.Vec2 { return p.Canvas().Size() }, nil)
}
