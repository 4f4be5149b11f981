package render

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"image/png"
	"path"
	"strings"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/registry"
)

const servicePath = "/sys/servers/gfx"

// service is the component of /sys/servers/gfx. The settings are the plugin's.
type service struct{}

func (p *Plugin) registerService(r *registry.Registry) {
	b := registry.ServiceAs(r, "gfx", "GfxServer", service{}).
		Doc("The display, and the renderer's settings and counts. Destroying it closes the window, and creating it opens that again.")
	r.AliasClass("GfxServer", "nGfxServer", "nGfxServer2", "nD3D8Server", "nD3D9Server", "nGLServer", "nGLServer2")
	registryx.SetRestart(r, "gfx", p.reopenDisplay, p.closeDisplay)

	color := func(name, doc string, c *geom.Color, set *bool) {
		b.Property(name, doc, func(ecs.Entity) geom.Color { return *c }, func(_ ecs.Entity, v geom.Color) { *c, *set = v, true })
	}
	color("clearColor", "The background. Setting it replaces the default sky.", &p.clear, &p.surroundings.cleared)
	color("ambientSky", "The light that reaches every surface from above. Setting it replaces the sky's light.", &p.sky, &p.surroundings.ambient)
	color("ambientGround", "The light that reaches every surface from below. Setting it replaces the sky's light.", &p.ground, &p.surroundings.ambient)
	b.Method("resetSky()", "Undoes the clear colour and the ambient colours, which brings back the default sky and its light.", func(ecs.Entity) { p.ResetSky() })
	b.Method("setClearColor(r, g, b, a?)", "Sets the background, with each channel from 0 to 1.",
		func(_ ecs.Entity, red, green, blue float32, alpha *float32) {
			p.SetClearColor(geom.RGBA(red, green, blue, *cmp.Or(alpha, new(float32(1)))))
		})
	b.Property("renderer", "The name of the GPU and its driver; empty when headless.", func(ecs.Entity) string { return p.Renderer() }, nil)
	b.Property("drawCalls", "How many draw calls the last frame made.", func(ecs.Entity) int { return p.stats.DrawCalls }, nil)
	b.Property("instances", "How many copies of meshes the last frame drew.", func(ecs.Entity) int { return p.stats.Instances }, nil)

	b.Method("setPerspective(degrees, aspect, near, far)",
		"Projects the view of whichever camera is active by this vertical angle, width over height (0 follows the window) and range in metres.",
		func(_ ecs.Entity, degrees, aspect, near, far float32) error {
			return p.setPerspectiveInDegrees(degrees, aspect, near, far)
		})
	b.Method("getPerspective()", "Returns the degrees, aspect, near and far in use: those of setPerspective, or else the active camera's own.",
		func(ecs.Entity) []float32 { return p.perspectiveInDegrees() })
	b.Method("resetPerspective()", "Goes back to each camera's own perspective.", func(ecs.Entity) { p.cameras.forced = Perspective{} })
	b.Method("screenshot(file)", "Writes the last frame to a PNG file under user: or temp:.", p.screenshot).Alias("saveScreenshot", "screenshot")
	p.registerDetail(b)
	p.registerDisplay(b)
	p.registerPath(b)
	p.registerDebug(b)
}

func (p *Plugin) registerDisplay(b registry.Builder[service]) {
	b.Method("setDisplayMode(modeOrTitle, type?, x?, y?, width?, height?, vsync?)",
		`Changes the display. Give one string, such as "type(win)-w(800)-h(600)" or "type(full)", or all seven arguments.`, p.setDisplayMode)
	b.Method("getDisplayMode()", "Returns the title, type, x, y, width, height and vsync, as setDisplayMode takes them.", func(ecs.Entity) []any {
		m, kind := p.DisplayMode(), windowed
		if m.Fullscreen {
			kind = fullscreen
		} else if m.AlwaysOnTop {
			kind = alwaysOnTop
		}
		return []any{m.Title, kind.Names()[kind], float64(m.X), float64(m.Y), float64(m.Width), float64(m.Height), !m.NoVSync}
	})
	change := func(edit func(*DisplayMode)) error {
		m := p.DisplayMode()
		edit(&m)
		return p.SetDisplayMode(m)
	}
	b.Property("title", "The window's title.", func(ecs.Entity) string { return p.DisplayMode().Title },
		func(_ ecs.Entity, title string) error { return change(func(m *DisplayMode) { m.Title = title }) })
	b.Property("fullscreen", "Whether the window fills its monitor.", func(ecs.Entity) bool { return p.DisplayMode().Fullscreen },
		func(_ ecs.Entity, on bool) error { return change(func(m *DisplayMode) { m.Fullscreen = on }) })
	b.Property("minimized", "Whether the window is minimised.", func(ecs.Entity) bool { return p.DisplayMode().Minimized },
		func(_ ecs.Entity, on bool) error { return change(func(m *DisplayMode) { m.Minimized = on }) })
	pair := func(x, y int) geom.Vec2 { return geom.V2(float32(x), float32(y)) }
	b.Property("windowSize", "The window's width and height in pixels.",
		func(ecs.Entity) geom.Vec2 { m := p.DisplayMode(); return pair(m.Width, m.Height) },
		func(_ ecs.Entity, size geom.Vec2) error {
			if !(min(size.X, size.Y) >= 1) {
				return DisplayMode{Width: int(size.X), Height: int(size.Y)}.sizeError()
			}
			return change(func(m *DisplayMode) { m.Width, m.Height = int(size.X), int(size.Y) })
		})
	b.Property("windowPosition", "Where the window's top left corner is on the desktop.",
		func(ecs.Entity) geom.Vec2 { m := p.DisplayMode(); return pair(m.X, m.Y) },
		func(_ ecs.Entity, at geom.Vec2) error {
			return change(func(m *DisplayMode) { m.X, m.Y, m.Placed = int(at.X), int(at.Y), true })
		})
	b.Property("icon", "The picture that stands for the window; empty for the system's own.", func(ecs.Entity) asset.ID { return p.icon.id },
		func(_ ecs.Entity, id asset.ID) error { return p.SetIcon(id) })
	b.Property("vsync", "Whether each frame waits for the screen.", func(ecs.Entity) bool { return !p.DisplayMode().NoVSync },
		func(_ ecs.Entity, on bool) error { return change(func(m *DisplayMode) { m.NoVSync = !on }) })
}

// displayType is the second argument of Nebula2's setdisplaymode.
type displayType uint8

const (
	windowed displayType = iota
	fullscreen
	alwaysOnTop
)

// Names ends with one that counts as windowed, since there is no parent window.
func (displayType) Names() []string {
	return []string{"windowed", "fullscreen", "alwaysontop", "childwindow"}
}

func (p *Plugin) setDisplayMode(_ ecs.Entity, text string, kind *displayType, x, y, width, height *int, vsync *bool) (err error) {
	var m DisplayMode
	switch {
	case kind == nil && cmp.Or(x, y, width, height) == nil && vsync == nil:
		if m, err = p.DisplayMode().withTags(text); err != nil {
			return err
		}
	case kind == nil || x == nil || y == nil || width == nil || height == nil || vsync == nil:
		return errors.New(`expected one argument, such as "type(win)-w(800)-h(600)", or seven: title, type, x, y, width, height and vsync`)
	default:
		m = DisplayMode{
			Title: text, Width: *width, Height: *height, X: *x, Y: *y, Placed: true,
			Fullscreen: *kind == fullscreen, AlwaysOnTop: *kind == alwaysOnTop, NoVSync: !*vsync,
		}
	}
	if m.Width == 0 || m.Height == 0 {
		return m.sizeError()
	}
	return p.SetDisplayMode(m)
}

func (p *Plugin) screenshot(_ ecs.Entity, id asset.ID) error {
	if !strings.EqualFold(path.Ext(string(id)), ".png") {
		return fmt.Errorf("cannot write %s: a screenshot is a PNG file, so its name must end in .png", id)
	}
	picture, err := p.Picture()
	var file bytes.Buffer
	if err == nil {
		err = (&png.Encoder{CompressionLevel: png.BestSpeed}).Encode(&file, picture) // the game waits for this
	}
	if err != nil {
		return fmt.Errorf("cannot write %s: %w", id, err)
	}
	return p.app.Assets.Write(id, file.Bytes())
}
