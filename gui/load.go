package gui

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/internal/format/cegui"
)

// layouts is the files whose widgets are alive.
type layouts struct {
	all        []*loaded
	generation uint64 // of the assets, when they were last compared with their files
}

// loaded is a layout with its widgets.
type loaded struct {
	id      asset.ID
	root    *node
	dialect ui.Dialect
	version
}

// version is a layout's files as they were at one time.
type version struct {
	layout  *cegui.Layout
	imports map[*cegui.Window]*cegui.Layout
}

// Load builds a layout or a dialog under /gui, and returns its outermost widget. That
// is named after the file, so "menus/login.layout" becomes /gui/login. A file without
// an assign is looked for in gui:, and then in home:. If the file is there already,
// its widgets are returned as they are. They follow later changes to it.
func (p *Plugin) Load(id asset.ID) (Widget, error) { return p.LoadAt(id, "") }

// LoadAt is [Plugin.Load] with a path for the outermost widget, which is absolute or
// relative to /gui. Missing parents are made.
func (p *Plugin) LoadAt(id asset.ID, at string) (Widget, error) {
	p.fit()
	if id = p.locate(id); at == "" {
		file := path.Base(strings.Replace(string(id), ":", "/", 1))
		at = strings.TrimSuffix(file, path.Ext(file))
	}
	if !path.IsAbs(at) {
		at = rootPath + "/" + at
	}
	if at = path.Clean(at); !strings.HasPrefix(at, rootPath+"/") {
		return Widget{}, fmt.Errorf("cannot load %s at %s: a widget needs a path under %s", id, at, rootPath)
	}
	p.layouts.all = slices.DeleteFunc(p.layouts.all, func(l *loaded) bool { return l.root.w.Destroyed() })
	if e, taken := p.app.Registry.Lookup(at); taken {
		for _, l := range p.layouts.all {
			if l.root.e == e && l.id == id {
				return Widget{l.root}, nil
			}
		}
		return Widget{}, fmt.Errorf("cannot load %s at %s: a %s is there; give another path", id, at, p.app.Registry.ClassOf(e).Name)
	}
	layout, err := p.loader.Layout(id)
	if err != nil {
		return Widget{}, err
	}
	parent, err := p.container(path.Dir(at))
	if err != nil {
		return Widget{}, err
	}
	l := &loaded{id: id, dialect: p.ctx.Dialect, version: version{layout, map[*cegui.Window]*cegui.Layout{}}}
	w, err := p.build(l.version, l.dialect, parent.w)
	if err != nil {
		return Widget{}, err
	}
	root := p.name(w, parent, path.Base(at))
	p.adopt(w)
	l.root, p.layouts.all = root.node, append(p.layouts.all, l)
	return root, nil
}

// container returns the widget at a path, or makes a plain one there.
func (p *Plugin) container(at string) (w Widget, err error) {
	e, ok := p.app.Registry.Lookup(at)
	if !ok {
		if e, err = p.app.Registry.Create(baseClass, at, nil); err != nil {
			return Widget{}, err
		}
	}
	return p.Widget(e)
}

// build makes a version's widgets, without entities. It notes the imports that it lacks.
func (p *Plugin) build(v version, dialect ui.Dialect, parent *ui.Widget) (w *ui.Widget, err error) {
	was := p.ctx.Dialect
	p.ctx.Dialect = dialect
	defer func() { p.ctx.Dialect = was }()
	err = p.mutedly(func() error {
		w, err = p.ctx.Build(v.layout, parent, func(element *cegui.Window) (imported *cegui.Layout, err error) {
			if imported = v.imports[element]; imported == nil {
				if imported, err = p.loader.Import(element); err == nil {
					v.imports[element] = imported
				}
			}
			return imported, err
		})
		return err
	})
	return w, err
}

// adopt gives entities to a widget and those in it, and connects their Event elements and bindings.
func (p *Plugin) adopt(root *ui.Widget) {
	var all []Widget
	root.Walk(func(w *ui.Widget) {
		if !w.IsPart() || len(w.Events)+len(w.Bindings) > 0 {
			if h := p.handle(w); h.node != nil {
				all = append(all, h)
			}
		}
	})
	for _, h := range all { // a binding may name any of them
		h.connectEvents()
		h.bindDeclared(nil)
	}
}

// refresh follows changes to the files of skins and layouts.
func (p *Plugin) refresh() {
	now := p.app.Assets.Generation()
	if now == p.layouts.generation {
		return
	}
	p.layouts.generation = now
	p.loader.Refresh()
	for _, l := range slices.Clone(p.layouts.all) {
		if l.root.w.Destroyed() || !p.outdated(l) {
			continue
		}
		if err := p.reload(l); err != nil {
			p.library.Warnf("%v; %s stays as it was", err, Widget{l.root}.Path())
		}
	}
}

func (p *Plugin) outdated(l *loaded) bool {
	if now, _ := p.loader.Layout(l.id); now != l.layout {
		return true
	}
	return slices.ContainsFunc(slices.Collect(maps.Keys(l.imports)), func(element *cegui.Window) bool {
		now, _ := p.loader.Import(element)
		return now != l.imports[element]
	})
}
