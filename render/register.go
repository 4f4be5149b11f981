package render

import (
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/registry"
)

func (p *Plugin) register(r *registry.Registry) {
	var shape Shape
	shape.setDefaults()
	registry.Component[Shape](r).Doc("A built-in mesh, such as a box or a sphere.").Default(shape).
		Check(func(s *Shape) error {
			_, err := p.shapes.texture(s.Texture)
			if !s.valid() {
				return s.fault()
			}
			return err
		}).Class("Node")
	registry.Component[Camera](r).Doc("A point of view, which looks along -Z.").Default(Camera{}.withDefaults()).
		Check(func(c *Camera) error { return c.check() }).Class("Node")
	registry.Component[Light](r).Doc("A directional, point or spot light.").Default(Light{}.withDefaults()).
		Check(func(l *Light) error { return l.check() }).Class("Node")
	p.surroundings.register(r)
	p.registerTerrain(r)
	p.registerService(r)
	p.registerShadows(r)
	p.registerScreen(r)
	p.registerLines(r)
	p.registerCanvas(r)
}

func (p *Plugin) registerLines(r *registry.Registry) {
	r.Function("draw.line(from, to, color?)", "Draws a line in the world, for this tick or frame.",
		func(from, to geom.Vec3, c geom.Color) { p.Lines().Line(from, to, c) })
	r.Function("draw.box(center, size, color?)", "Draws the edges of a box in the world, for this tick or frame.",
		func(center, size geom.Vec3, c geom.Color) { p.Lines().Box(center, size, c) })
	r.Function("draw.sphere(center, radius, color?)", "Draws a sphere as three circles, for this tick or frame.",
		func(center geom.Vec3, radius float32, c geom.Color) { p.Lines().Sphere(center, radius, c) })
	r.Function("draw.arrow(from, to, color?)", "Draws an arrow in the world, for this tick or frame.",
		func(from, to geom.Vec3, c geom.Color) { p.Lines().Arrow(from, to, c) })
	r.Function("draw.label(text, position, color?)", "Writes text above a point in the world, for this tick or frame.",
		func(text string, at geom.Vec3, c geom.Color) { p.Lines().Label(text, at, c) })
	r.Function("draw.grid(center, cells, spacing, color?)", "Draws a level grid of cells by cells, for this tick or frame.",
		func(center geom.Vec3, cells int, spacing float32, c geom.Color) {
			p.Lines().Grid(center, cells, spacing, c)
		})
}
