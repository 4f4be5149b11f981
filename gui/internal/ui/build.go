package ui

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/carina-engine/carina/internal/format/cegui"
)

// An Importer returns the layout that a LayoutImport element names.
type Importer func(element *cegui.Window) (*cegui.Layout, error)

type builder struct {
	ctx      *Context
	importer Importer
	files    []string // the chain of imports
	layout   *cegui.Layout
	prefix   string // of the names of an old import
	unnamed  int
	steps    int
}

// Build makes the widgets of a layout under parent, and returns the outermost.
// Unknown types and properties are warnings. After an error nothing is left of it.
// importer may be nil.
func (c *Context) Build(layout *cegui.Layout, parent *Widget, importer Importer) (*Widget, error) {
	b := builder{ctx: c, importer: importer, unnamed: c.unnamed}
	c.building++
	w, err := b.file(layout, parent)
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
func (b *builder) file(layout *cegui.Layout, parent *Widget) (*Widget, error) {
	root := layout.Root
	if root == nil || root.Kind == cegui.Auto {
		return nil, errors.New("the layout has no window")
	}
	for _, warning := range layout.Warnings {
		b.ctx.Warn("%s", warning)
	}
	outer := b.layout
	b.layout, b.files = layout, append(b.files, root.File)
	defer func() { b.layout, b.files = outer, b.files[:len(b.files)-1] }()
	return b.element(root, parent)
}

func (b *builder) element(e *cegui.Window, parent *Widget) (*Widget, error) {
	if b.steps++; b.steps > MaxWidgets {
		return nil, fmt.Errorf("%s: the layout has more than %d windows", e.Where(), MaxWidgets)
	}
	switch e.Kind {
	case cegui.Import:
		return b.imported(e, parent)
	case cegui.Auto:
		part := parent.Part(e.Name)
		if part == nil {
			if !parent.unknown {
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

func (b *builder) imported(e *cegui.Window, parent *Widget) (*Widget, error) {
	if b.importer == nil {
		return nil, fmt.Errorf("%s: %s cannot be imported by a layout that is not a file", e.Where(), e.Filename)
	}
	layout, err := b.importer(e)
	if err != nil {
		if !strings.HasPrefix(err.Error(), e.Where()) {
			err = fmt.Errorf("%s: %w", e.Where(), err)
		}
		return nil, err
	}
	if layout.Root != nil && slices.Contains(b.files, layout.Root.File) {
		return nil, fmt.Errorf("%s: layouts import each other in a cycle: %s -> %s", e.Where(), strings.Join(b.files, " -> "), layout.Root.File)
	}
	if len(b.files) >= cegui.MaxNesting {
		return nil, fmt.Errorf("%s: imports nest more than %d deep", e.Where(), cegui.MaxNesting)
	}
	prefix := b.prefix
	b.prefix += e.Prefix
	defer func() { b.prefix = prefix }()
	return b.file(layout, parent)
}

func (b *builder) declared(e *cegui.Window, parent *Widget) (*Widget, error) {
	c, name := b.ctx, b.prefix+e.Name
	if e.Name == "" {
		name = fmt.Sprintf("__cewin_uid_%d", b.unnamed)
		b.unnamed++
	}
	if parent.destroyed {
		return nil, fmt.Errorf("%s: the parent has been destroyed", e.Where())
	}
	if parent.depth() >= MaxDepth {
		return nil, fmt.Errorf("%s: widgets nest more than %d deep", e.Where(), MaxDepth)
	}
	// Nobody wrote a layout for 0.6 with the types of our own skin.
	outer := b.layout.Old && c.Dialect == Dialect06 && (strings.Contains(e.Type, "/") || e.Type == plainType)
	w, err := c.make(recipe{typ: e.Type, name: name, at: e.Pos, outer: outer})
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
	if done, ok := w.Behaviour.(Finisher); ok {
		done.Built()
	}
	return w, nil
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
		err := w.setFromFile(p, !b.layout.Dialog && !w.outer) // 0.6 had no markup
		if err != nil && !w.whole().unknown {
			c.warnAt(p.Pos, "%v", err)
		}
	}
}

func (b *builder) children(e *cegui.Window, w *Widget) error {
	for _, child := range e.Children {
		if _, err := b.element(child, w); err != nil {
			return err
		}
	}
	return nil
}
