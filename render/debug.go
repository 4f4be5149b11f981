package render

import (
	"github.com/carina-engine/carina/debugdraw"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

// DebugView is a way to see how a scene is drawn.
type DebugView uint8

// The debug views.
const (
	DebugOff       DebugView = iota
	DebugBounds              // the spheres by which things are culled
	DebugWireframe           // the edges of triangles
	DebugNormals             // the way that each surface faces, as a colour
	DebugCascades            // which of the sun's shadow maps covers it
)

// Names lists the views as scripts spell them.
func (DebugView) Names() []string {
	return []string{"off", "bounds", "wireframe", "normals", "cascades"}
}

// mostBounds keeps the spheres of a crowd from filling the buffer of lines.
const mostBounds = 2000

type debugger struct {
	view   DebugView
	bounds *ecs.Query1[scene.WorldBounds]
	meter  meter
}

// SetDebugView changes how the scene is shown. A value that is no DebugView
// turns it off, so adding 1 goes round them all.
func (p *Plugin) SetDebugView(view DebugView) {
	if p.debug.view = view; view > DebugCascades {
		p.debug.view = DebugOff
	}
}

// DebugView returns what [Plugin.SetDebugView] set.
func (p *Plugin) DebugView() DebugView { return p.debug.view }

// ShowStats turns on or off an overlay of frame times and counts.
func (p *Plugin) ShowStats(on bool) { p.debug.meter = meter{on: on} }

// ShowsStats reports whether that overlay is on.
func (p *Plugin) ShowsStats() bool { return p.debug.meter.on }

func (p *Plugin) registerDebug(b registry.Builder[service]) {
	p.debug.bounds = ecs.NewQuery1[scene.WorldBounds](p.app.World, ecs.ReadOnly[scene.WorldBounds](), ecs.IncludeLocal())
	b.Property("debugView", "Shows how the scene is drawn: bounding spheres, triangles, normals or the sun's shadow maps.",
		func(ecs.Entity) DebugView { return p.debug.view }, func(_ ecs.Entity, view DebugView) { p.SetDebugView(view) })
	b.Method("nextDebugView()", "Goes on to the next debug view, and from the last back to none.", func(ecs.Entity) { p.SetDebugView(p.debug.view + 1) })
	b.Property("showStats", "Whether an overlay shows frame times and counts.",
		func(ecs.Entity) bool { return p.debug.meter.on }, func(_ ecs.Entity, on bool) { p.ShowStats(on) })
}

// drawDebug comes after all that the game draws.
func (p *Plugin) drawDebug(t systems.Tick) {
	p.list.Debug = [...]drawlist.DebugShading{
		DebugWireframe: drawlist.ShowWireframe, DebugNormals: drawlist.ShowNormals, DebugCascades: drawlist.ShowCascades,
	}[p.debug.view]
	if p.debug.view == DebugBounds {
		p.drawBounds()
	}
	p.drawLabels(p.ticked.lines.Labels())
	p.drawLabels(p.framed.lines.Labels())
	if m := &p.debug.meter; m.on {
		m.note(t.RealDt, p.stats)
		m.draw(&p.framed.canvas)
	}
}

func (p *Plugin) drawBounds() {
	drawn := 0
	for _, b := range p.debug.bounds.Each() {
		if b.Radius > 0 && p.list.Frustum.Touches(b.Sphere) {
			p.framed.lines.Sphere(b.Center, b.Radius, geom.RGB(1, 0.85, 0.1))
			if drawn++; drawn == mostBounds {
				return
			}
		}
	}
}

func (p *Plugin) drawLabels(labels []debugdraw.Label) {
	const size, margin = 14, 3
	canvas := &p.framed.canvas
	for i := 0; i < len(p.cameras.shots) && len(labels) > 0; i++ {
		pane, ok := p.pane(i)
		for _, label := range labels {
			if at, seen := pane.project(label.Position); ok && seen && pane.holds(at) {
				extent := canvas.Measure(label.Text, size)
				x, y := at.X-extent.X/2, at.Y-extent.Y-margin
				canvas.Rect(x-margin, y-margin/2, extent.X+2*margin, extent.Y+margin, geom.RGBA(0, 0, 0, 0.55*label.Color.A))
				canvas.Text(label.Text, x, y, size, label.Color)
			}
		}
	}
}
