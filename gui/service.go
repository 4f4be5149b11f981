package gui

import (
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/registry"
)

type server struct{}

// registerService makes /sys/servers/gui and the module gui. /gui has the same
// component, which gives it the same commands and keeps it from being destroyed.
func (p *Plugin) registerService() (err error) {
	type self = ecs.Entity
	r := p.app.Registry
	b := registry.ServiceAs(r, "gui", "GUIServer", server{}).Doc("The interface: its skins, layouts and screens.")
	b.Method("load(file, path?)", "Builds a layout or a dialog at a path, by default /gui/NAME for NAME.layout, and returns its outermost widget.",
		p.byEntity(func(_ self, id asset.ID, path string) (Widget, error) { return p.LoadAt(id, path) }))
	b.Method("widget(path)", "Returns the widget at a path, which may be relative to /gui. It is an error if there is none.",
		p.byEntity(func(_ self, path string) (Widget, error) { return Find[Widget](p.Root(), path) }))
	b.Method("loadSkin(file)", "Loads a scheme with all that it lists, or one looknfeel, imageset or font.",
		func(_ self, id asset.ID) error { return p.LoadSkin(id) })
	b.Method("handle(name, handler)", "Gives a name, which layouts' Event elements use, a function. It gets the widget and the signal's arguments.",
		func(_ self, name string, handler registry.Callable) {
			registryx.DeclareIn(r, "gui.handle", p.handlers, name, func(w Widget, args []any) error {
				return registry.Notify(handler, append([]any{w.e}, args...)...)
			})
		})
	b.Method("escape(text)", "Returns markup that shows a text as it is.", func(_ self, text string) string { return Escape(text) })
	b.Method("widgetAt(point)", "Returns what a click at a point of the window would hit, or null.",
		p.byEntity(func(_ self, at geom.Vec2) Widget { return p.WidgetAt(at) }))
	b.Method("blur()", "Takes the keyboard from the interface.", func(self) { p.Blur() })
	b.Property("focus", "The widget that has the keyboard, or null.", p.byEntity(func(self) Widget { return p.Focus() }), nil)
	b.Property("wantsPointer", "Whether the mouse is the interface's for now.", func(self) bool { return p.WantsPointer() }, nil)
	b.Property("wantsKeys", "Whether an edit box has the focus, or a modal widget shows.", func(self) bool { return p.WantsKeys() }, nil)
	b.Property("dialect", "Which CEGUI the files without a version were written for.",
		func(self) Dialect { return p.Dialect() }, func(_ self, d Dialect) { p.SetDialect(d) })
	b.Property("defaultFont", "The name of the font of widgets that name none.",
		func(self) string { return p.DefaultFont() }, func(_ self, name string) error { return p.SetDefaultFont(name) })
	b.Property("theme", `The look that colours the default skin: "Carina/Dark", "Carina/Light" or one that inherits from them.`,
		func(self) string { return p.Theme() }, func(_ self, look string) error { return p.SetTheme(look) })
	b.Property("scale", "The factor by which everything is larger.",
		func(self) float32 { return p.Scale() }, func(_ self, scale float32) error { return p.SetScale(scale) })
	b.Property("designSize", "The size that is scaled to fit the window, such as [1280, 720], or [0, 0] for none.",
		func(self) geom.Vec2 { return p.DesignSize() }, func(_ self, size geom.Vec2) error { return p.SetDesignSize(size) })
	b.Property("tooltipDelay", "The seconds that the pointer rests on a widget before its tooltip shows.",
		func(self) float32 { return p.TooltipDelay() }, func(_ self, seconds float32) error { return p.SetTooltipDelay(seconds) })
	b.Property("size", "The size of the window in the interface's pixels.", func(self) geom.Vec2 { return p.Size() }, nil)
	b.Property("fonts", "The names of the loaded fonts.", func(self) []string { return p.Fonts() }, nil)
	b.Property("types", "The types that widgets can have.", func(self) []string { return p.Types() }, nil)
	b.Property("stats", "Counts of widgets and of the work done for them.", func(self) Stats { return p.Stats() }, nil)
	b.Method("message(text, options?)", "Shows a text in a modal window, and gives the index of the button that is pressed, or -1.",
		func(_ self, text string, options MessageOptions) *registry.Future[int] {
			return p.Message(text, options)
		}).Lasting("message")
	p.registerScreens(b)
	b.Module("gui")
	p.root, err = r.Place(rootPath, server{})
	return err
}
