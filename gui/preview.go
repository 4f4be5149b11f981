package gui

import (
	"slices"
	"strings"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/gui/internal/widgets/controls"
	"github.com/carina-engine/carina/internal/format/cegui"
	"github.com/carina-engine/carina/internal/preview"
)

func init() { preview.New = newView }

// view is a [preview.View]. Its widgets live in a context and a library of their own.
type view struct {
	Widget
	host        *ui.Host
	library     *skin.Library
	mirrored    uint64 // the version of the interface's library that was copied
	size        geom.Vec2
	zoom        float32
	under, over []preview.Mark

	ctx      *ui.Context // nil while nothing shows
	elements []*ui.Widget
	numbers  map[*ui.Widget]int
}

func newView(widget any, handlers preview.Handlers) preview.View {
	w := widget.(Handle).base()
	v := &view{Widget: w, host: ui.NewHost(w.w, handlers), library: skin.NewLibrary(), size: geom.V2(1280, 720), zoom: 1}
	v.host.Guest = v.current
	v.host.Under = func(p *skin.Painter) { paintMarks(p, v.under) }
	v.host.Over = func(p *skin.Painter) { paintMarks(p, v.over) }
	return v
}

func paintMarks(p *skin.Painter, marks []preview.Mark) {
	for _, m := range marks {
		if colour := skin.Solid(argbOf(m.Color)); m.Line > 0 {
			p.Border(skin.Rect(m.Rect), m.Line, colour)
		} else {
			p.Fill(skin.Rect(m.Rect), colour)
		}
	}
}

// current follows the interface's skins and density, and returns the context or nil.
func (v *view) current() *ui.Context {
	if from := v.p.library; v.mirrored != from.Version() {
		v.mirrored = from.Version()
		v.library.Mirror(from)
	}
	v.library.SetDisplay(v.size, v.zoom*v.p.library.Density())
	if v.ctx != nil {
		v.ctx.Layout()
	}
	return v.ctx
}

func (v *view) Show(file asset.ID, text []byte) (warnings []string, err error) {
	v.ctx, v.elements, v.numbers = nil, nil, map[*ui.Widget]int{}
	v.w.Repaint()
	layout, err := v.p.loader.Draft(file, text)
	if err != nil {
		return nil, err
	}
	v.current()
	v.library.ForgetWarnings()
	ctx, built := ui.New(v.library, toolkitClasses()...), map[*cegui.Window]*ui.Widget{}
	v.library.Warn = func(message string) { warnings = append(warnings, message) }
	ctx.Dialect = v.p.ctx.Dialect
	ctx.Hooks = ui.Hooks{Warn: v.library.Warn, Binds: holeStart.MatchString, Built: func(e *cegui.Window, w *ui.Widget) { built[e] = w }}
	defer func() { v.library.Warn, ctx.Hooks = nil, ui.Hooks{} }()
	for _, property := range v.p.followProperties() {
		ctx.AddProperties(idle(property))
	}
	root, err := ctx.Build(layout, ctx.Root(), v.p.loader.Import)
	if err != nil {
		return nil, err
	}
	var number func(e *cegui.Window)
	number = func(e *cegui.Window) {
		v.numbers[built[e]], v.elements = len(v.elements), append(v.elements, built[e])
		for _, child := range e.Children {
			number(child)
		}
	}
	number(layout.Root)
	var all []*ui.Widget
	root.Walk(func(w *ui.Widget) { all = append(all, w) })
	for _, w := range all {
		v.fillBindings(w)
		w.Font() // which warns if there is none of its name
	}
	root.SetVisible(true)
	v.ctx = ctx
	ctx.Update(0)
	return warnings, nil
}

// idle returns a property of the same name and type that only keeps its value.
func idle(p ui.Property) ui.Property {
	p.Get = func(w *ui.Widget) string {
		value, _ := w.UserString(p.Name)
		return value
	}
	p.Set = func(w *ui.Widget, value string) error {
		w.SetUserString(p.Name, value)
		return nil
	}
	return p
}

// fillBindings shows the locale's texts, and in a Text the last word of each other hole.
func (v *view) fillBindings(w *ui.Widget) {
	for _, declared := range w.Bindings {
		pieces, err := parseSource(declared.Value)
		if err != nil {
			w.Context().Warn("%s: %v", declared.Where(), err)
			continue
		}
		var text strings.Builder
		b, known := binding{n: v.node}, true
		for _, piece := range pieces {
			switch text.WriteString(piece.literal); {
			case piece.id != "":
				v.p.presently(func() { text.WriteString(b.fill(piece)) })
			case piece.references != nil:
				reading := piece.references[0].readings[0]
				source := strings.Join(append([]string{reading.path}, reading.members...), ".")
				known = false
				text.WriteString("{" + source[strings.LastIndexAny(source, "./")+1:] + "}")
			}
		}
		if declared.Name == "Text" {
			w.SetRichText(skin.Text{String: text.String(), Markup: declared.Markup})
		} else if known {
			_ = w.SetProperty(declared.Name, text.String()) // it may be a member's name, which only objects have
		}
	}
}

func (v *view) SetDisplay(size geom.Vec2, zoom float32, corner geom.Vec2) {
	if size != v.size || zoom != v.zoom || corner != v.host.Corner {
		v.size, v.zoom, v.host.Corner = size, zoom, corner
		v.w.Repaint()
	}
}

func (v *view) SetMarks(under, over []preview.Mark) {
	if !slices.Equal(under, v.under) || !slices.Equal(over, v.over) {
		v.under, v.over = append(v.under[:0], under...), append(v.over[:0], over...)
		v.w.Repaint()
	}
}

// element returns an element's widget, or nil.
func (v *view) element(number int) *ui.Widget {
	if v.current() == nil || number < 0 || number >= len(v.elements) || v.elements[number] == nil || v.elements[number].Destroyed() {
		return nil
	}
	return v.elements[number]
}

func (v *view) Box(element int) (preview.Box, bool) {
	if w := v.element(element); w != nil {
		return w.Geometry(), true
	}
	return preview.Box{}, false
}

func (v *view) At(point geom.Vec2) int {
	if v.current() != nil {
		for w := v.ctx.Front(point); w != nil; w = w.Parent() {
			if number, ok := v.numbers[w]; ok && !w.IsPart() {
				return number
			}
		}
	}
	return -1
}

func (v *view) Reveal(element int) {
	target := v.element(element)
	if target == nil || target.Showing() {
		return
	}
	for w := target; w.Owner() != nil; w = w.Owner() {
		if tabs, ok := w.Owner().Behaviour.(*controls.Tabs); !ok || !tabs.SelectPage(w) {
			w.SetVisible(true)
		}
	}
	v.w.Repaint()
}

func (v *view) Class(element int) string {
	if w := v.element(element); w != nil {
		return v.p.classOf(w).Name
	}
	return baseClass
}

func (v *view) ClassOfType(typ string) string {
	if v.current() != nil {
		if w, err := v.ctx.Create(typ, "", v.ctx.Root()); err == nil {
			defer w.Destroy()
			return v.p.classOf(w).Name
		}
	}
	return baseClass
}

func (v *view) Properties(element int) (all []preview.Property) {
	w := v.element(element)
	if w == nil {
		return nil
	}
	blank, err := v.ctx.Create(w.Type(), "", v.ctx.Root())
	if err != nil {
		blank = w // of an unknown type
	} else {
		defer blank.Destroy()
	}
	for _, name := range w.PropertyNames() {
		if p, ok := w.Describe(name); ok {
			p.Default, _ = blank.Property(name)
			all = append(all, p)
		}
	}
	return all
}

func (*view) Signal(event string) string {
	if signal, renamed := eventSignals[event]; renamed {
		return signal
	}
	return event
}

// partTypes are those that only looks make.
var partTypes = []string{"Thumb", "Titlebar", "Tooltip", "TabButton", "ListHeader", "ListHeaderSegment", "ComboDropList"}

func (v *view) Types() []string {
	types := []string{plainType}
	for _, name := range v.p.library.TypeNames() {
		bare := name[strings.LastIndexByte(name, '/')+1:]
		if v.p.library.Unalias(name) == name && !strings.HasPrefix(name, "Editor/") && !slices.Contains(partTypes, bare) {
			types = append(types, name)
		}
	}
	slices.Sort(types)
	return types
}
