package layouts

import (
	"math"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/internal/preview"
)

const (
	minZoom, maxZoom = 0.1, 8
	handleSize       = 7  // pixels of the editor
	dragSlop         = 4  // that a press may move and still be a click
	fitMargin        = 12 // round the display
)

// canvas shows the display, and turns the mouse and the keys into changes.
type canvas struct {
	*workspace
	widget gui.Widget

	display  geom.Vec2
	zoom     float32
	corner   geom.Vec2 // of the display, in the widget
	fitted   bool      // those two follow the widget's size
	snapping bool

	pointer geom.Vec2 // in the widget
	hovered int       // the element under it, or -1
	drag    drag

	under, over []preview.Mark
}

// drag is a press that is held.
type drag struct {
	held, moving, panning bool
	from                  geom.Vec2
	grip                  geom.Vec2
	clicked               int // what to select if it turns out to be a click, or -1
	start                 *markup
	number                int
	box                   preview.Box
	snapper               snapper
	guides                []guide
	// In a container a drag changes the order.
	ordering bool
	before   *element
	gap      rect
}

func (c *canvas) toDisplay(at geom.Vec2) geom.Vec2 { return at.Sub(c.corner).Mul(1 / c.zoom) }

func (c *canvas) toWidget(r rect) rect {
	return rect{Min: r.Min.Mul(c.zoom).Add(c.corner), Max: r.Max.Mul(c.zoom).Add(c.corner)}
}

func contains(r rect, at geom.Vec2) bool {
	return at.X >= r.Min.X && at.Y >= r.Min.Y && at.X < r.Max.X && at.Y < r.Max.Y
}

// zoomAt magnifies the display about a point of the widget.
func (c *canvas) zoomAt(zoom float32, at geom.Vec2) {
	held := c.toDisplay(at)
	c.zoom, c.fitted = geom.Clamp(zoom, minZoom, maxZoom), false
	c.corner = at.Sub(held.Mul(c.zoom))
}

func (c *canvas) wheel(notches float32, at geom.Vec2) {
	if !c.drag.held {
		c.zoomAt(c.zoom*float32(math.Exp2(float64(notches)/4)), at)
	}
}

// element returns a window by its number, or nil.
func (c *canvas) element(number int) *element {
	if c.markup == nil || number < 0 || number >= len(c.markup.windows) {
		return nil
	}
	return c.markup.windows[number]
}

// handles are the grips. The whole of an edge works as its handle does.
var handles = [...]geom.Vec2{{X: 1, Y: 1}, {X: -1, Y: 1}, {X: 1, Y: -1}, {X: -1, Y: -1}, {X: 1}, {Y: 1}, {X: -1}, {Y: -1}}

// handle returns a grip's square, on the edge of a rectangle.
func handle(r rect, grip geom.Vec2) rect {
	half := geom.V2(handleSize, handleSize).Mul(0.5)
	middle := r.Min.Lerp(r.Max, 0.5).Add(r.Size().Mul(0.5).Add(geom.V2(1, 1)).Scale(grip))
	return rect{Min: middle.Sub(half), Max: middle.Add(half)}
}

func grown(r rect, by float32) rect {
	return rect{Min: r.Min.Sub(geom.V2(by, by)), Max: r.Max.Add(geom.V2(by, by))}
}

// grip returns the edges that a drag from a point moves.
func (c *canvas) grip(at geom.Vec2) geom.Vec2 {
	if c.drag.held {
		return c.drag.grip
	}
	box, ok := c.box()
	r := c.toWidget(box.Rect)
	if !ok || !c.selected.declared() || !contains(grown(r, handleSize), at) {
		return geom.Vec2{}
	}
	side := func(i int) float32 {
		edges := lines(r, i)
		inside := min(handleSize/2, (edges[1]-edges[0])/4) // so that a small one can still be moved
		if axis(at, i) > edges[1]-inside {
			return 1
		} else if axis(at, i) < edges[0]+inside {
			return -1
		}
		return 0
	}
	return geom.V2(side(0), side(1))
}

func (c *canvas) point(p preview.Pointer) {
	c.sync()
	last := c.pointer
	c.pointer, c.hovered = p.At, -1
	switch d := &c.drag; {
	case p.Action == preview.Pressed:
		c.press(p)
	case p.Action == preview.Released || p.Action == preview.Cancelled:
		c.release(p.Action == preview.Released)
	case p.Action == preview.Left:
	case d.panning:
		c.corner, c.fitted = c.corner.Add(p.At.Sub(last)), false
	case d.held && (d.moving || p.At.Distance(d.from) > dragSlop):
		if err := c.pull(p); err != nil {
			c.release(false)
			c.c.Fail(err)
		}
	case !d.held:
		c.hovered = c.view.At(c.toDisplay(p.At))
	}
}

func (c *canvas) press(p preview.Pointer) {
	c.properties.sheet.Finish() // what is being typed belongs to the old selection
	d := drag{from: p.At, grip: c.grip(p.At), clicked: -1, panning: p.Middle}
	if c.drag = d; p.Middle || c.markup == nil {
		return
	}
	hit := c.element(c.view.At(c.toDisplay(p.At)))
	switch {
	case d.grip != geom.Vec2{} && !p.Right:
	case hit != nil && !p.Right && c.carries(hit):
		d.clicked = hit.number
	default:
		c.choose(hit)
	}
	box, ok := c.box()
	if ok && !p.Right {
		d.held, d.start, d.number, d.box = true, c.markup, c.selected.number, box
		c.drag = d
	}
	if p.Clicks == 2 && ok && !p.Right && d.grip == (geom.Vec2{}) {
		c.events.openFirst()
	}
}

// carries reports whether the selected window places another, so that a drag of that one means the whole.
func (c *canvas) carries(hit *element) bool {
	for e := hit; c.selected != nil && e.number > 0; e = e.parent {
		if box, _ := c.view.Box(e.number); !box.Placed {
			break
		} else if e.parent == c.selected {
			own, _ := c.box()
			return !own.Placed
		}
	}
	return false
}

// pull follows a drag. Each step starts from the text at the press, so that nothing drifts.
func (c *canvas) pull(p preview.Pointer) error {
	d := &c.drag
	if !d.moving && d.start == c.markup {
		c.begin()
		d.moving, d.ordering, d.snapper = true, d.box.Placed && d.grip == geom.Vec2{}, c.snapper()
	}
	if !c.gesture { // an edit has come between
		c.drag = drag{}
		return nil
	}
	e := d.start.windows[d.number]
	if d.ordering {
		d.before, d.gap = c.gapAt(e, c.toDisplay(p.At))
		return nil
	} else if !e.declared() {
		return c.reshape(areaOf) // which says why not
	}
	by, s := p.At.Sub(d.from).Mul(1/c.zoom), &d.snapper
	if p.Shift && abs(by.X) > abs(by.Y) {
		by.Y = 0
	} else if p.Shift {
		by.X = 0
	}
	if c.snapping == p.Alt {
		s = nil
	}
	var to rect
	to, d.guides = dragged(d.box.Rect, d.grip, by, s)
	text, err := d.start.setArea(e, areaOf(d.box), areaFor(d.box, to))
	if err != nil || text == c.text {
		return err
	}
	return c.try(text, e.start)
}

func (c *canvas) snapper() snapper {
	base := c.drag.box.Base
	s := snapper{others: []rect{base}, origin: base.Min, reach: snapReach / c.zoom}
	for _, sibling := range c.selected.parent.windows() {
		if box, ok := c.view.Box(sibling.number); ok && box.Showing && sibling != c.selected {
			s.others = append(s.others, box.Rect)
		}
	}
	return s
}

// gapAt returns the sibling that a window would go before at a point, or nil for the end, and the edge that shows it.
func (c *canvas) gapAt(e *element, at geom.Vec2) (before *element, gap rect) {
	before, nearest, along := e, float32(math.Inf(1)), 0
	if c.view.Class(e.parent.number) == "Column" || c.view.Class(e.parent.number) == "Menu" {
		along = 1
	}
	for _, sibling := range e.parent.windows() {
		box, ok := c.view.Box(sibling.number)
		r := box.Rect
		distance := at.Distance(at.Max(r.Min).Min(r.Max))
		if !ok || !box.Showing || distance >= nearest {
			continue
		}
		across := [2]geom.Vec2{{Y: r.Size().Y}, {X: r.Size().X}}[along]
		nearest, before, gap = distance, sibling, rect{Min: r.Min, Max: r.Min.Add(across)}
		if axis(at, along) > lines(r, along)[2] {
			before, gap = sibling.next(), rect{Min: r.Max.Sub(across), Max: r.Max}
		}
	}
	return before, gap
}

func (c *canvas) release(keep bool) {
	d := c.drag
	if c.drag = (drag{}); !d.held {
		return
	}
	if d.moving {
		c.end(keep)
	}
	switch {
	case !keep || d.start != c.markup:
	case d.ordering:
		c.c.Fail(c.move(c.selected.parent, d.before))
	case !d.moving && d.clicked >= 0:
		c.choose(c.element(d.clicked))
	}
}

var arrows = map[string]geom.Vec2{"left": {X: -1}, "right": {X: 1}, "up": {Y: -1}, "down": {Y: 1}}

func (c *canvas) key(name, pasted string, shift bool) bool {
	c.sync()
	box, selected := c.box()
	by, arrow := arrows[name]
	switch {
	case c.drag.held:
		if name == "escape" {
			c.release(false)
		}
	case name == "paste":
		c.c.Fail(c.paste(pasted))
	case !selected:
		return false
	case arrow && box.Placed:
		c.c.Fail(c.step(int(by.X + by.Y)))
	case arrow:
		if shift {
			by = by.Mul(gridStep)
		}
		c.c.Fail(c.setArea(func(box preview.Box) area { return areaFor(box, moved(box.Rect, by)) }))
	case name == "escape":
		c.choose(c.element(c.selected.parent.number))
	case name == "copy" || name == "cut":
		c.c.Fail(c.copy(name == "cut"))
	default:
		return false
	}
	return true
}
