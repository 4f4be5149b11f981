package ui

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/carina-engine/carina/internal/format/cegui"
)

const (
	maxName = 1024 // bytes
	// maxMistakes is how many properties and automatic windows of one layout are warned of.
	maxMistakes = 100
)

type builder struct {
	ctx      *Context
	imports  map[*cegui.Window]*cegui.Layout
	layout   *cegui.Layout
	prefix   string // of the names of an old import
	unnamed  int
	mistakes int
}

// Build makes the widgets of a layout under parent, and returns the outermost.
// Unknown types and properties are warnings. After an error nothing is left of it.
// importer may be nil.
func (c *Context) Build(layout *cegui.Layout, parent *Widget, importer Importer) (*Widget, error) {
	s := survey{importer: importer, imports: map[*cegui.Window]*cegui.Layout{}, done: map[string]surveyed{}}
	if _, err := s.file(layout); err != nil {
		return nil, err
	}
	for _, warning := range s.warnings {
		c.Warn("%s", warning)
	}
	b := builder{ctx: c, imports: s.imports, unnamed: c.unnamed}
	c.building++
	w, err := b.file(layout, "", parent)
	if err != nil && w != nil {
		w.Destroy()
	}
	c.building--
	if err != nil {
		return nil, err
	}
	c.unnamed = b.unnamed
	if c.Hooks.Added != nil && c.building == 0 {
		var made []*Widget
		w.Walk(func(w *Widget) { made = append(made, w) })
		for _, w := range made {
			if !w.auto && !w.destroyed {
				c.Hooks.Added(w)
			}
		}
	}
	return w, nil
}

// file builds a layout. Like the other steps, it returns what it has made even with an error.
func (b *builder) file(layout *cegui.Layout, prefix string, parent *Widget) (*Widget, error) {
	outer, outerPrefix := b.layout, b.prefix
	b.layout, b.prefix = layout, b.prefix+prefix[:min(len(prefix), maxName)]
	defer func() { b.layout, b.prefix = outer, outerPrefix }()
	return b.element(layout.Root, parent)
}

// minds counts a mistake, and reports whether it is still worth a warning.
func (b *builder) minds(at cegui.Pos) bool {
	if b.mistakes++; b.mistakes == maxMistakes+1 {
		b.ctx.warnAt(at, "the layout has more than %d mistakes, and the rest are not listed", maxMistakes)
	}
	return b.mistakes <= maxMistakes
}

func (b *builder) element(e *cegui.Window, parent *Widget) (w *Widget, err error) {
	if hook := b.ctx.Hooks.Built; hook != nil {
		defer func() {
			if e.Kind == cegui.Auto {
				hook(e, parent.Part(e.Name))
			} else {
				hook(e, w)
			}
		}()
	}
	switch e.Kind {
	case cegui.Import:
		return b.file(b.imports[e], e.Prefix, parent)
	case cegui.Auto:
		part := parent.Part(e.Name)
		if part == nil {
			if !parent.unknown && b.minds(e.Pos) {
				b.ctx.warnAt(e.Pos, "%s has no automatic window %q", parent.typ, e.Name)
			}
			// What is declared in it is not lost.
			return nil, b.children(e, parent)
		}
		b.fill(e, part)
		return nil, b.children(e, part)
	}
	return b.declared(e, parent)
}

func (b *builder) declared(e *cegui.Window, parent *Widget) (*Widget, error) {
	c, name := b.ctx, b.prefix+e.Name
	if e.Name == "" {
		name = fmt.Sprintf("__cewin_uid_%d", b.unnamed)
		b.unnamed++
	}
	if len(name) > maxName {
		return nil, fmt.Errorf("%s: the window's name is longer than %d bytes", e.Where(), maxName)
	}
	if parent.destroyed {
		return nil, fmt.Errorf("%s: the parent has been destroyed", e.Where())
	}
	if parent.depth() >= MaxDepth {
		return nil, fmt.Errorf("%s: widgets nest more than %d deep", e.Where(), MaxDepth)
	}
	// Nobody wrote a layout for 0.6 with the types of our own skin.
	outer := b.layout.Old && c.Dialect == Dialect06 && (strings.Contains(e.Type, "/") || e.Type == plainType)
	w, err := c.make(recipe{typ: e.Type, name: name, at: e.Pos, outer: outer, family: parent.lends})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", e.Where(), err)
	}
	if w.class.Fills && !w.natural && !w.unknown && !slices.Contains(w.assigned, "MaxSize") && w.maxSize == (Pair{}) {
		w.maxSize = Pair{Dim{Scale: 1}, Dim{Scale: 1}} // as CEGUI's DefaultWindow has
	}
	parent.paneFor(w).attach(w)
	b.fill(e, w)
	w.announce()
	if err := b.children(e, w); err != nil {
		return w, err
	}
	if b.layout.Dialog {
		w.stackBySize()
	}
	if done, ok := w.Behaviour.(Finisher); ok {
		done.Built()
	}
	return w, nil
}

// stackBySize puts smaller children in front of larger ones, so that none is buried.
func (w *Widget) stackBySize() {
	covers := func(c *Widget) float32 { return c.area.Size.X.Offset * c.area.Size.Y.Offset }
	slices.SortStableFunc(w.stack, func(a, b *Widget) int {
		return cmp.Or(cmp.Compare(a.stackRank(), b.stackRank()), cmp.Compare(covers(b), covers(a)))
	})
}

// stackRank is 0 for parts, 1 for other children, and 2 for those that are always on top.
func (w *Widget) stackRank() int {
	switch {
	case w.onTop:
		return 2
	case w.auto:
		return 0
	}
	return 1
}

// A Binding is a property of a layout whose value the owner of the context supplies.
type Binding struct {
	cegui.Property
	Markup bool // it is a text that may have tags
}

// A Finisher is told when a layout has given it all its properties and children.
type Finisher interface{ Built() }

func (b *builder) fill(e *cegui.Window, w *Widget) {
	c := b.ctx
	w.Events = append(w.Events, e.Events...)
	for _, s := range e.UserStrings {
		w.SetUserString(s.Name, s.Value)
	}
	// Whether the text is markup has to be known before the text is.
	if i := slices.IndexFunc(e.Properties, func(p cegui.Property) bool { return p.Name == "TextParsingEnabled" }); i >= 0 {
		w.keep(e.Properties[i].Name, e.Properties[i].Value)
	}
	for _, p := range e.Properties {
		markup := !b.layout.Dialog && !w.outer // 0.6 had none
		if c.Hooks.Binds != nil && c.Hooks.Binds(p.Value) {
			w.Bindings = append(w.Bindings, Binding{p, markup && p.Name == "Text" && w.readsMarkup()})
			continue
		}
		err := w.setFromFile(p, markup)
		switch {
		case err == nil && w.namesImage(p):
			c.lib.CheckImage(p.Pos, p.Value)
		case err != nil && !w.whole().unknown && b.minds(p.Pos):
			c.warnAt(p.Pos, "%v", err)
		}
	}
}

// namesImage reports whether a property names an image that w may draw. Old looks give their properties no type.
func (w *Widget) namesImage(p cegui.Property) bool {
	def := w.definition(p.Name)
	if def != nil && def.Type == "Image" {
		return true
	}
	if !strings.HasSuffix(p.Name, "Image") {
		return false
	}
	_, err := cegui.ParseBool(p.Value)
	own := w.builtIn(p.Name)
	return err != nil && (def != nil || own != nil && own.Set != nil)
}

func (b *builder) children(e *cegui.Window, w *Widget) error {
	for _, child := range e.Children {
		if _, err := b.element(child, w); err != nil {
			return err
		}
	}
	return nil
}
