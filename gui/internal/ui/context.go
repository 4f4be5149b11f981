package ui

import (
	"fmt"
	"slices"

	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/internal/format/cegui"
)

// Limits of one context.
const (
	MaxWidgets = 200_000 // parts included
	MaxDepth   = 256
	maxParts   = 1000 // that the looks of one widget may bring
	maxWarned  = 10_000
)

// Dialect says which geometry files without a version were written for.
type Dialect uint8

// The dialects.
const (
	Dialect06 Dialect = iota // children lie in their parent's outer rectangle
	Dialect07                // in its client rectangle, as in 0.8
)

// Hooks is how the owner of a context follows it. Any may be nil.
type Hooks struct {
	// Added is called when a widget that is not a part joins a parent, again when
	// it moves to another, and for a layout once all of it is built, parents first.
	Added func(w *Widget)
	// Built is called for each element of a layout, with its widget or nil.
	Built func(e *cegui.Window, w *Widget)
	// Destroyed is called for every widget, parts too, children first.
	Destroyed func(w *Widget)
	// Signal is called by [Widget.Emit], except while a widget is being built.
	Signal func(w *Widget, s Signal, args []any)
	// Binds reports whether the value of a layout's property is a [Binding], and is not to be set.
	Binds func(value string) bool
	// IsTool reports whether a child of the root is a tool's. A context with a [Stage] needs it.
	IsTool func(w *Widget) bool
	// Warn is called once for each different message.
	Warn func(message string)
	// SetClipboard is for behaviours. A paste brings its text in its [Key].
	SetClipboard func(text string)
}

// Stats counts work done since the context was made.
type Stats struct {
	Arranged int // widgets whose children were placed
	Painted  int // widgets painted
	Composed int // frames whose vertices were gathered
}

// A Context is one screenful of widgets.
type Context struct {
	Hooks   Hooks
	Dialect Dialect // of layouts built from now on
	Stats   Stats
	// TooltipType is the type that shows tooltips, unless a widget names its own.
	TooltipType string
	// TooltipDelay is how many seconds the pointer rests before a tooltip shows.
	TooltipDelay float32

	lib     *skin.Library
	screen  *skin.Screen
	version uint64 // of the library, when widgets were last styled
	root    *Widget
	classes map[string]*Class
	common  *Class
	warned  map[string]bool
	count   int // of live widgets
	unnamed int
	// building counts the widgets and layouts being made, and partsLeft is what
	// the outermost may still add.
	building, partsLeft int
	styling             int // above 0 while values come from a look
	linkDepth           int
	trusted             bool // values come from a file, whose texts may be markup
	stale               bool // the composed frame is out of date
	shifted             bool // what is under the pointer may have changed
	laying              bool
	now                 float64
	ticking, tickBuffer []*Widget
	lifted              []*Widget // drawn over the tree, from back to front
	commanders          []*Widget
	handling            int
	mouse               mouse
	keys                keys
	tip                 tip
	drag                drag
	stage               staging
	unsorted, standing  []*Widget // see StackByDistance
	backdrop, dropRing  skin.Drawing
}

// New returns a context that has the core's classes and the given ones. It keeps them.
func New(lib *skin.Library, classes ...[]*Class) *Context {
	c := &Context{
		lib: lib, screen: skin.NewScreen(lib), classes: map[string]*Class{}, warned: map[string]bool{},
		TooltipType: "Tooltip", TooltipDelay: 0.5, common: commonClass(),
	}
	c.AddClasses(coreClasses()...)
	for _, list := range classes {
		c.AddClasses(list...)
	}
	c.root = c.newWidget(plainType, "")
	c.root.setClass(c.classes[plainType])
	c.root.box = Rect{Max: lib.Display()}
	return c
}

// AddClasses makes classes known. A later one replaces an earlier of its name.
func (c *Context) AddClasses(classes ...*Class) {
	for _, class := range classes {
		c.classes[class.Name] = class
		for _, name := range class.Also {
			c.classes[name] = class
		}
	}
}

// AddProperties gives every widget more properties. Call it before making any.
func (c *Context) AddProperties(properties ...Property) {
	c.common.Properties = append(c.common.Properties, properties...)
	c.common.table = nil
}

// Library returns the skins.
func (c *Context) Library() *skin.Library { return c.lib }

// Root returns the invisible widget that covers the display.
func (c *Context) Root() *Widget { return c.root }

// Count returns how many widgets there are, with parts and without the root.
func (c *Context) Count() int { return c.count - 1 }

// Now returns the seconds that [Context.Update] has been given.
func (c *Context) Now() float64 { return c.now }

// Handling reports whether the user's input is being handled, as opposed to a
// call from the program.
func (c *Context) Handling() bool { return c.handling > 0 }

// Warn reports a mistake that the interface lives with, once.
func (c *Context) Warn(format string, args ...any) {
	message := fmt.Sprintf(format, args...)
	if c.firstTime(message) && c.Hooks.Warn != nil {
		c.Hooks.Warn(message)
	}
}

func (c *Context) firstTime(key string) bool {
	if c.warned[key] || len(c.warned) >= maxWarned {
		return false
	}
	c.warned[key] = true
	return true
}

// Update advances time by dt seconds and brings geometry, hover and focus up to
// date. Call it once a frame, before [Context.Draw].
func (c *Context) Update(dt float32) {
	c.now += float64(dt)
	c.tickBuffer = append(c.tickBuffer[:0], c.ticking...)
	for _, w := range c.tickBuffer {
		if t, ok := w.Behaviour.(Ticker); ok && w.ticks {
			t.Tick(dt)
		}
	}
	clear(c.tickBuffer)
	c.settle()
	c.repeatPress()
	c.repeatPad()
	c.updateTip()
	c.Layout()
}

// settle lets go of what has been hidden, disabled or destroyed, and looks again
// at what is under the pointer.
func (c *Context) settle() {
	c.Layout()
	if !c.shifted {
		return
	}
	c.shifted = false
	c.closeOrphans()
	c.settleFocus()
	if held := c.mouse.captor; held != nil && !held.usable() {
		c.cancelPress()
	}
	if source := c.drag.source; source != nil && (!source.usable() || c.blocked(source)) {
		c.cancelDrag()
	}
	c.Layout()
	c.hover()
}

// SetTicking starts or stops the calls of a [Ticker].
func (w *Widget) SetTicking(on bool) {
	if on = on && !w.destroyed; on == w.ticks {
		return
	}
	if w.ticks = on; on {
		w.ctx.ticking = append(w.ctx.ticking, w)
	} else {
		w.ctx.ticking = without(w.ctx.ticking, w)
	}
}

// without removes w in place. It searches from the end, where removals are commonest.
func without(list []*Widget, w *Widget) []*Widget {
	for i, other := range slices.Backward(list) {
		if other == w {
			return slices.Delete(list, i, i+1)
		}
	}
	return list
}
