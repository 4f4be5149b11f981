// Package gui is a retained interface whose widgets are objects under /gui. Its
// skins and layouts are CEGUI's XML files, and a default skin is built in.
//
//	login, err := g.GUI.Load("login.layout")
//	ok, err := gui.Find[gui.Button](login, "ok")
//	ok.OnClicked(func() { ... })
//
//	score := gui.Add[gui.Label](g.GUI.Root(), "hud/score")
//	err = score.Bind("text", "Score: {/game/player.score}")
//
// Widgets are no part of the simulation, and frames drive them. Their handlers run
// between two ticks and may change it: signals, and what the simulation reads from
// widgets, are recorded input. Use the package from systems that run alone.
package gui

import (
	"cmp"
	"reflect"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/format/cegui"
	"github.com/carina-engine/carina/internal/inside/inputx"
	"github.com/carina-engine/carina/internal/journal"
	"github.com/carina-engine/carina/internal/overlay"
	"github.com/carina-engine/carina/internal/stage"
	"github.com/carina-engine/carina/render"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

// The plugin's systems, for ordering others against.
const (
	// UpdateSystem advances the widgets and sends their signals, in the FrameUpdate stage.
	UpdateSystem = "gui.update"
	// DrawSystem applies bindings and paints what has changed, in the FramePresent stage.
	DrawSystem = "gui.draw"
)

// Plugin is the interface. It needs [input.Plugin] and [render.Plugin], and costs
// nothing until the first widget or skin is asked for.
type Plugin struct {
	app     *app.App
	input   *input.Plugin
	render  *render.Plugin
	builder *drawlist.Builder
	journal *journal.Journal
	stage   *stage.Stage

	classes       []*class // in the order of registration; the first is Widget
	classNamed    map[string]*class
	classOfHandle map[reflect.Type]*class

	// These are nil until first use.
	ctx     *ui.Context
	library *skin.Library
	loader  *skin.Loader

	root   ecs.Entity
	tree   tree
	scale  float32   // the window's pixels to one of the interface's
	size   geom.Vec2 // of the game's window, in the interface's pixels
	zoom   float32   // the game's own factor in that
	design geom.Vec2 // the size that is scaled to fit the window, or zero
	font   string    // the default, if the game has chosen one

	pointer geom.Vec2 // in window pixels
	pointed bool      // the pointer has been somewhere
	lent    bool      // a captured pointer is free for now

	outbox []raised
	silent bool // the changes that are being made signal nothing

	bindings  bindings
	followers followers
	screens   []screen
	messages  messages

	layouts     layouts
	handlers    map[string]func(Widget, []any) error
	script      func(module asset.ID, function string, args []any) error
	checkScript func(module asset.ID, function string) error
	unchecked   []cegui.Event
}

// Open implements [app.Plugin].
func (p *Plugin) Open(a *app.App) (err error) {
	*p = Plugin{
		app: a, journal: journal.Of(a.World), stage: stage.Of(a.World), scale: 1, zoom: 1, handlers: map[string]func(Widget, []any) error{},
		classNamed: map[string]*class{}, classOfHandle: map[reflect.Type]*class{},
	}
	if p.input, err = app.Find[*input.Plugin](a); err != nil {
		return err
	}
	if p.render, err = app.Find[*render.Plugin](a); err != nil {
		return err
	}
	p.builder = ecs.Resource[drawlist.Builder](a.World)
	p.registerClasses()
	p.tree = tree{nodes: map[ecs.Entity]*node{}, components: ecs.NewMap[widget](a.World)}
	if err := p.registerService(); err != nil {
		return err
	}
	p.journal.Handle(signalKind, p.deliver)
	p.journal.Handle(answerKind, p.settleMessage)
	p.journal.Handle(orphanKind, p.destroyOrphan)
	p.input.Intercept(p.intercept)
	p.stage.Keep(p.keep)
	a.Systems.Add(systems.FrameUpdate, UpdateSystem, p.update)
	a.Systems.Add(systems.FramePresent, DrawSystem, p.draw, systems.Before(render.PresentSystem))
	return nil
}

// context returns the toolkit, and starts it the first time.
func (p *Plugin) context() *ui.Context {
	if p.ctx != nil {
		return p.ctx
	}
	warn := func(message string) { p.app.Log.Warn(message) }
	p.library = skin.NewLibrary()
	p.library.Warn = warn
	p.loader = skin.NewLoader(p.library, p.app.Assets, ecs.Resource[overlay.Files](p.app.World))
	p.ctx = ui.New(p.library, toolkitClasses()...)
	p.ctx.Hooks = ui.Hooks{Added: p.added, Destroyed: p.destroyed, Signal: p.signalled, Warn: warn, SetClipboard: p.input.SetClipboard}
	p.ctx.Hooks.IsTool = func(w *ui.Widget) bool { n := nodeIn(w); return n != nil && n.tool }
	p.ctx.Hooks.Binds = holeStart.MatchString
	p.ctx.AddProperties(p.followProperties()...)
	p.followers = followers{of: map[*ui.Widget]*follower{}, drawn: ecs.NewMap[scene.Drawn](p.app.World)}
	p.messages.waiting = map[int]func(int){}
	p.followLocale()
	root := &node{p: p, e: p.root, w: p.ctx.Root(), class: p.classes[0]}
	p.tree.nodes[p.root], root.w.Data = root, root
	p.observe()
	p.fit()
	p.app.Fail(p.loadStandardSkin())
	return p.ctx
}

// fit gives the toolkit the window's size. Headless, that is the display mode's.
func (p *Plugin) fit() {
	p.context()
	p.settle()
	var size geom.Vec2
	density := float32(1)
	if sink := p.builder.Sink(); sink != nil {
		s := sink.Surface()
		size, density = geom.V2(float32(s.Width)/s.Scale, float32(s.Height)/s.Scale), s.Scale
	} else {
		mode := p.render.DisplayMode()
		size = geom.V2(float32(cmp.Or(mode.Width, 1280)), float32(cmp.Or(mode.Height, 720)))
	}
	window := size
	if p.stage.Framed() {
		size = p.stage.Size()
	}
	if p.scale = p.zoom; p.design.X > 0 && size.X > 0 && size.Y > 0 {
		p.scale = geom.Clamp(p.zoom*min(size.X/p.design.X, size.Y/p.design.Y), MinScale, MaxScale)
	}
	p.size = size.Mul(1 / p.scale)
	var staged ui.Stage
	if s := p.stage; p.staging() {
		hidden := s.NoWidgets || s.Hidden
		staged = ui.Stage{Rect: skin.At(s.Corner(), size), Zoom: p.scale, Hidden: hidden, Deaf: s.Deaf || hidden}
	}
	scale := p.scaleOn(false)
	p.library.SetDisplay(window.Mul(1/scale), density*scale)
	p.ctx.SetStage(staged)
}

// staging reports whether the game's widgets are kept apart from those of tools.
func (p *Plugin) staging() bool { return p.stage.Framed() || p.stage.NoWidgets }

// scaleOn returns the window's pixels to one of a widget's. Beside a stage, tools are not scaled.
func (p *Plugin) scaleOn(staged bool) float32 {
	if p.staging() && !staged {
		return 1
	}
	return p.scale
}

func (p *Plugin) update(t systems.Tick) {
	if p.ctx == nil {
		return
	}
	p.fit()
	p.refresh()
	p.checkEvents()
	p.pruneScreens()
	p.point(p.ctx.Mods())
	p.ctx.Update(t.RealDt)
	p.dispatch()
	p.shapePointer()
	p.lent = p.ctx.WantsKeys()
	inputx.LendPointer(p.input, p.lent)
}

func (p *Plugin) draw(systems.Tick) {
	if p.ctx == nil {
		return
	}
	p.fit()
	p.presently(p.updateBindings)
	p.presently(p.placeFollowers)
	if p.builder.Active() {
		p.builder.ShowPanels(p.ctx.Draw())
	}
}
