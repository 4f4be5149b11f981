// Package render decides what each frame shows: it culls, batches and lights
// the scene in pure Go, and hands the result to whichever device is open, a
// window or an offscreen context. With neither it draws nothing.
//
//	To                           use
//	show a box, a ball, a floor  [Shape]
//	show hills                   [Terrain], [Plugin.HeightAt]
//	choose the view              [Camera], [Plugin.SetPerspective]
//	resize, or go full screen    [Plugin.SetDisplayMode]
//	light the scene              [Light], [Plugin.SetAmbient], [Plugin.SetClearColor]
//	surround it                  [Sky], [Fog]
//	reflect it                   [ReflectionProbe], [Mirror], [Water]
//	draw lines in the world      [Plugin.Lines]
//	draw text and rectangles     [Plugin.Canvas]
//	see what was drawn           [Plugin.Picture], [Plugin.Stats]
//
// The plugin's methods are for the goroutine that steps the App, and so for
// systems that run alone.
package render

import (
	"errors"
	"image"
	"maps"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/debugdraw"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/materials"
	"github.com/carina-engine/carina/internal/overlay"
	"github.com/carina-engine/carina/internal/stage"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/snapshot"
	"github.com/carina-engine/carina/systems"
)

// The plugin's systems, for ordering others against.
const (
	// BeginSystem settles the frame's camera and lights, in the
	// FrameInterpolate stage.
	BeginSystem = "render.begin"
	// CullSystem finds the shapes in view, in the Frame3D stage.
	CullSystem = "render.cull"
	// BatchSystem sorts them into draw calls, just before PresentSystem.
	BatchSystem = "render.batch"
	// PresentSystem draws the frame on the device, in the FramePresent stage.
	PresentSystem = "render.present"
)

// Plugin draws the scene. It needs [scene.Plugin].
type Plugin struct {
	app     *app.App
	builder *drawlist.Builder
	stage   *stage.Stage
	list    *drawlist.List // of the open frame
	stats   Stats
	mode    DisplayMode // while no display is open
	closed  bool        // the service is deleted

	cameras cameras
	lights  lights
	shapes  *catalog
	paths   paths
	picker  picker
	debug   debugger
	icon    icon

	terrains           terrains
	surroundings       surroundings
	clear, sky, ground geom.Color

	// What a tick draws lasts until the next tick, so that it neither flickers
	// in fast frames nor piles up in slow ones.
	ticked, framed layer
	inTick         bool
	painter        overlay.Painter
}

// layer is what has been drawn by calls rather than by entities.
type layer struct {
	lines  debugdraw.Lines
	canvas Canvas
}

func (l *layer) reset() {
	l.lines.Reset()
	l.canvas.reset()
}

// Stats counts what a frame drew.
type Stats struct {
	DrawCalls  int
	Instances  int // copies of meshes, after culling
	Billboards int
	// InstanceBytes is how much of their matrices and colours was uploaded.
	InstanceBytes int
	// What is drawn into shadow maps is counted apart.
	ShadowCalls, ShadowInstances int
}

// Open implements [app.Plugin].
func (p *Plugin) Open(a *app.App) error {
	if _, err := app.Find[*scene.Plugin](a); err != nil {
		return err
	}
	snapshot.Local[drawlist.Builder](a.Snapshots)
	p.app, p.builder = a, ecs.Resource[drawlist.Builder](a.World)
	p.stage = stage.Of(a.World)
	p.ResetSky()
	p.ticked.canvas.plugin, p.framed.canvas.plugin = p, p
	p.cameras.open(a)
	p.lights.open(a)
	p.paths.open(a)
	openMaterials(a)
	p.surroundings.open(a, p.builder)
	p.shapes = newCatalog(a)
	p.openVisibility()
	p.picker.open(a, p.shapes)
	p.terrains.open(a, p.builder, p.picker.sources)
	p.register(a.Registry)
	p.stage.Keep(p.note)

	s := a.Systems
	s.Add(systems.TickInput, "render.tick", func(systems.Tick) {
		p.inTick = true
		p.ticked.reset()
	})
	s.Add(systems.FrameUpdate, "render.frame", func(systems.Tick) { p.inTick = false })
	s.Add(systems.FrameInterpolate, "render.looks", p.shapes.update, systems.After(materials.System), systems.Before(scene.InterpolateSystem))
	s.Add(systems.FrameInterpolate, BeginSystem, p.begin, systems.After(scene.InterpolateSystem))
	g := newGatherer(a, p.shapes, p.builder)
	s.Add(systems.Frame3D, CullSystem, g.cullShapes)
	s.Add(systems.Frame3D, "render.terrain", p.terrains.draw)
	s.Add(systems.FramePresent, BatchSystem, g.batchShapes, systems.Before(PresentSystem))
	s.Add(systems.FramePresent, PresentSystem, p.present)
	return nil
}

// note is for [stage.Play.Keep].
func (p *Plugin) note() (restore func()) {
	s, ps := &p.surroundings, &p.paths
	clear, sky, ground, cleared, ambient := p.clear, p.sky, p.ground, s.cleared, s.ambient
	forced, post, variables, path := p.cameras.forced, ps.post, maps.Clone(ps.variables), ps.name
	return func() {
		p.clear, p.sky, p.ground, s.cleared, s.ambient = clear, sky, ground, cleared, ambient
		if ps.name != path {
			p.app.Fail(p.SetRenderPath(path))
		}
		p.cameras.forced, ps.post, ps.variables = forced, post, maps.Clone(variables)
		p.ticked.reset()
		p.cameras.shots, p.cameras.settled = nil, false
	}
}

func (p *Plugin) begin(t systems.Tick) {
	l := p.builder.Begin()
	p.list = l
	p.paths.settle(l, t.Time)
	// Both run headless too, so that a bad value is reported there alike.
	l.Stage = p.stage.Pixels(l.Surface.Width, l.Surface.Height, l.Surface.Scale)
	p.cameras.settle(p.builder, l.Stage)
	if p.builder.Active() {
		l.Clear, l.Sky, l.Ground = drawlist.Linear(p.clear), radiance(p.sky, 1), radiance(p.ground, 1)
	}
	p.surroundings.settle(l, t)
	p.lights.settle(t, l)
}

func (p *Plugin) present(t systems.Tick) {
	p.showIcon()
	if l := p.list; p.builder.Active() {
		p.framed.canvas.Push(Placement{Space: WindowSpace}) // the game may have left another space or a clip
		p.drawDebug(t)
		l.Lines = append(append(l.Lines, p.ticked.lines.Segments()...), p.framed.lines.Segments()...)
		p.painter.Paint(l, p.ticked.canvas.items, p.framed.canvas.items)
		l.Alone = l.Alone || p.stage.Hidden
	}
	p.painter.EndFrame()
	p.framed.reset()
	stats, err := p.builder.End()
	p.stats = Stats{
		DrawCalls: stats.Calls, Instances: stats.Instances, Billboards: stats.Billboards, InstanceBytes: stats.InstanceBytes,
		ShadowCalls: stats.ShadowCalls, ShadowInstances: stats.ShadowInstances,
	}
	p.app.Fail(err)
	if p.list != nil {
		p.cameras.noteBlank(p.list.Blank)
	}
}

func (p *Plugin) layer() *layer {
	if p.inTick {
		return &p.ticked
	}
	return &p.framed
}

// Lines returns the buffer for lines in the world. Ask for it each time you
// draw: what a frame system draws is shown in that frame, and what a tick
// system draws is shown until the next tick.
func (p *Plugin) Lines() *debugdraw.Lines { return &p.layer().lines }

// Canvas returns the 2D surface that lies over the scene. What is drawn on it
// lasts as long as with [Plugin.Lines].
func (p *Plugin) Canvas() *Canvas { return &p.layer().canvas }

// SetClearColor sets a plain background, in place of the default sky. Its alpha
// is ignored.
func (p *Plugin) SetClearColor(c geom.Color) { p.clear, p.surroundings.cleared = c, true }

// SetAmbient sets the light that reaches every surface, from above and from
// below, in place of the sky's.
func (p *Plugin) SetAmbient(sky, ground geom.Color) {
	p.sky, p.ground, p.surroundings.ambient = sky, ground, true
}

// ActiveCamera returns the main camera, which has the largest viewport, or false
// if the scene has none. It works headless too.
func (p *Plugin) ActiveCamera() (ecs.Entity, bool) {
	e := p.cameras.choose()[0].entity
	return e, !e.IsZero()
}

// Stats returns the counts of the last frame. Headless they are zero.
func (p *Plugin) Stats() Stats { return p.stats }

// Size returns the size of the view in window pixels, the unit of the mouse and
// of [Canvas]; on a Retina screen a picture has twice as many each way. It is
// zero when headless or minimised, so keep it out of the simulation.
func (p *Plugin) Size() (width, height int) {
	sink := p.builder.Sink()
	if sink == nil {
		return 0, 0
	}
	s := sink.Surface()
	if s.Empty() {
		return 0, 0
	} else if p.stage.Framed() {
		return p.stage.Rect.Dx(), p.stage.Rect.Dy()
	}
	return int(float32(s.Width)/s.Scale + 0.5), int(float32(s.Height)/s.Scale + 0.5)
}

// Picture returns a copy of the last frame that was drawn.
func (p *Plugin) Picture() (*image.RGBA, error) {
	if p.closed {
		return nil, errors.New("there is no picture, because " + servicePath + " was deleted; create it again to go on drawing")
	}
	sink := p.builder.Sink()
	if sink == nil {
		return nil, errors.New("there is no picture, because nothing is drawn headless; run offscreen or in a window")
	}
	return sink.Picture()
}

// Renderer names the GPU and its driver, or returns "" when headless.
func (p *Plugin) Renderer() string {
	if sink := p.builder.Sink(); sink != nil {
		return sink.Name()
	}
	return ""
}
