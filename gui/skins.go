package gui

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/standard"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/internal/suggest"
)

// The range of [Plugin.SetScale].
const (
	MinScale = 0.25
	MaxScale = 8
)

// Dialect says which CEGUI a layout or a skin without a version was written for.
type Dialect uint8

// The dialects.
const (
	// Dialect06 places children in their parent's outer rectangle, title bar included.
	Dialect06 Dialect = iota
	// Dialect07 places them in its client rectangle, as 0.8 does.
	Dialect07
)

// Names lists the dialects as scripts spell them.
func (Dialect) Names() []string { return slices.Clone(dialectNames) }

var dialectNames = []string{"0.6", "0.7"}

// Dialect returns how files without a version are read.
func (p *Plugin) Dialect() Dialect {
	if p.ctx == nil {
		return Dialect06
	}
	return Dialect(p.ctx.Dialect)
}

// SetDialect says how files without a version are read from now on.
func (p *Plugin) SetDialect(d Dialect) { p.context().Dialect = ui.Dialect(min(d, Dialect07)) }

// locate finds a file that is named without an assign in gui:, or else in home:.
func (p *Plugin) locate(id asset.ID) asset.ID {
	if strings.Contains(string(id), ":") || p.app.Assets.Exists("gui:"+id) != nil && p.app.Assets.Exists(id) == nil {
		return id
	}
	return "gui:" + id
}

// LoadSkin loads a scheme with all that it lists, or one looknfeel, imageset or
// font, over what is loaded. A file without an assign is looked for in gui:, and
// then in home:. After an error nothing has changed.
func (p *Plugin) LoadSkin(id asset.ID) error {
	p.context()
	return p.loader.Load(p.locate(id))
}

// StandardSkin returns the files of the default skin, as a start for one of your own.
func StandardSkin() fs.FS { return standard.Files() }

func (p *Plugin) loadStandardSkin() error {
	p.library.SetDefaultFont(standard.Font)
	return standard.Load(p.app.Assets, p.loader)
}

// DefaultFont returns the name of the font of widgets that name none.
func (p *Plugin) DefaultFont() string { return cmp.Or(p.font, standard.Font) }

// SetDefaultFont names a font that a skin has loaded, or with "" the default skin's.
func (p *Plugin) SetDefaultFont(name string) error {
	if err := p.checkFont(name); err != nil {
		return err
	}
	p.font = name
	p.library.SetDefaultFont(p.DefaultFont())
	return nil
}

func (p *Plugin) checkFont(name string) error {
	if p.context(); name == "" || p.library.Font(name) != nil {
		return nil
	}
	return fmt.Errorf("there is no font %q%s", name, cmp.Or(suggest.Hint(name, p.library.FontNames()), "; load its .font file first"))
}

// Fonts lists the names of the loaded fonts.
func (p *Plugin) Fonts() []string { return p.context().Library().FontNames() }

// Types lists the types that widgets can have.
func (p *Plugin) Types() []string { return p.context().TypeNames() }

// Scale returns the factor of [Plugin.SetScale]. Without a design size, so many of the
// window's pixels make one of the interface's.
func (p *Plugin) Scale() float32 { return recorded(p, "scale", p.zoom) }

// SetScale makes the whole interface larger or smaller. Text stays sharp.
func (p *Plugin) SetScale(scale float32) error {
	if !(scale >= MinScale && scale <= MaxScale) {
		return fmt.Errorf("the scale must be from %v to %v, not %v", MinScale, MaxScale, scale)
	}
	if p.zoom = scale; p.ctx != nil {
		p.fit()
	}
	return nil
}

// DesignSize returns the size that the interface is scaled from, or zero.
func (p *Plugin) DesignSize() geom.Vec2 { return recorded(p, "designSize", p.design) }

// SetDesignSize scales the interface so that a rectangle of this size just fits the
// window, before [Plugin.SetScale] applies. A window of another shape has more room
// along one axis. Zero ends that.
func (p *Plugin) SetDesignSize(size geom.Vec2) error {
	if size != (geom.Vec2{}) && (!size.IsFinite() || size.X < 1 || size.Y < 1) {
		return fmt.Errorf("a design size is at least 1 by 1, or 0 by 0 for none, not %v by %v", size.X, size.Y)
	}
	if p.design = size; p.ctx != nil {
		p.fit()
	}
	return nil
}

// typeHint says how to make a widget whose type was given as a class.
func (p *Plugin) typeHint(typ string) string {
	if p.ctx == nil && !standard.HasType(typ) || p.context().ClassOf(typ) == nil {
		return ""
	}
	w, err := p.create(typ, "", p.Root(), p.classes[0])
	if err != nil {
		return ""
	}
	defer w.Destroy()
	class := p.classOf(w).Name
	if strings.EqualFold(class, typ) {
		return ""
	}
	return fmt.Sprintf("that is a type of the skin, so create a %s with { type: %q }", class, typ)
}

// Size returns the size of the window in the interface's pixels.
func (p *Plugin) Size() geom.Vec2 {
	p.fit()
	return recorded(p, "size", p.size)
}

// Stats counts the interface's work since it started.
type Stats struct {
	Widgets  int `doc:"How many there are now, with their parts."`
	Arranged int `doc:"How often a widget has placed its children."`
	Painted  int `doc:"How often a widget has been painted."`
}

// Stats returns the counts. Those of work stand still while nothing changes.
func (p *Plugin) Stats() Stats {
	if p.ctx == nil {
		return Stats{}
	}
	return Stats{Widgets: p.ctx.Count(), Arranged: p.ctx.Stats.Arranged, Painted: p.ctx.Stats.Painted}
}
