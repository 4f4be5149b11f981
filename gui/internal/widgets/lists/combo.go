package lists

import (
	"strconv"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/gui/internal/ui"
)

// Edited is emitted when the user has changed the text of a combo box.
const Edited ui.Signal = "edited"

const (
	boxPart    = "__auto_editbox__"
	buttonPart = "__auto_button__"
	dropPart   = "__auto_droplist__"
	coverPart  = "__auto_cover__"
	// itemArea is where a look has a read-only combo box draw its item, in place of the edit box.
	itemArea = "ItemArea"

	measuredItems = 200 // the first so many decide the width
	defaultRows   = 8
)

// A Combo shows one of a model's items, or a typed text, and drops a list of them all.
// It emits [ui.Accepted], with the index, when the user has chosen.
type Combo struct {
	w, box, button *ui.Widget // a look may lack any part
	drop           *List
	m              *Model
	search         typeAhead

	readOnly bool
	rows     int  // the most that the list shows, or 0 to go by the look
	item     Item // the selected one
	showing  bool // the text is an item's
	writing  bool // the text is being copied
	borrowed bool // it has the focus only while it is open
}

func newCombo(w *ui.Widget) ui.Behaviour {
	c := &Combo{w: w}
	c.m = newModel(w, c.changed)
	return c
}

// Model implements [Lister].
func (c *Combo) Model() *Model { return c.m }

// Init implements [ui.Initer].
func (c *Combo) Init() {
	c.box, c.button, c.drop = c.w.Part(boxPart), c.w.Part(buttonPart), nil
	if part := c.w.Part(dropPart); part != nil {
		if c.drop, _ = part.Behaviour.(*List); c.drop != nil {
			c.drop.combo, c.drop.m, c.drop.version = c, c.m, -1
		}
		part.SetVisible(false)
	}
	c.SetReadOnly(c.readOnly)
	c.write(c.w.Text())
}

// ReadOnly reports whether the user can only choose among the items.
func (c *Combo) ReadOnly() bool { return c.readOnly }

// SetReadOnly says whether the user can only choose among the items.
func (c *Combo) SetReadOnly(on bool) {
	c.readOnly = on
	w, draws := c.w, c.drawsItem()
	own, boxes := ui.NoFocus, ui.ClickFocus
	if on || c.box == nil {
		own, boxes = ui.KeyFocus, ui.NoFocus
	}
	focused := w.FocusedWithin()
	w.SetFocusMode(own)
	// In CEGUI's skins the rectangle holds the list too, and is empty while that is closed.
	w.SetPassThrough(c.box != nil && !w.Look().HasArea(itemArea))
	if c.button != nil {
		c.button.SetPassThrough(draws)
	}
	if c.box != nil {
		c.box.SetFocusMode(boxes)
		c.box.SetVisible(!draws)
		_ = c.box.SetProperty("ReadOnly", strconv.FormatBool(on)) // it may be no edit box
	}
	// The cover keeps the mouse from the edit box, and passes it up to here.
	cover, covered := w.Part(coverPart), on && !draws && c.box != nil
	if cover == nil && covered {
		cover = w.AddPart("DefaultWindow", coverPart)
	}
	if cover.SetVisible(covered); cover != nil {
		cover.SetPassThrough(false)
		cover.Raise()
	}
	if focused {
		w.Context().SetFocus(c.keyTaker())
	}
	w.Relayout()
	w.Repaint()
}

func (c *Combo) drawsItem() bool { return c.readOnly && c.w.Look().HasArea(itemArea) }

func (c *Combo) keyTaker() *ui.Widget {
	if c.readOnly || c.box == nil {
		return c.w
	}
	return c.box
}

// changed brings the text into line with the model.
func (c *Combo) changed(what change) {
	m, had := c.m, c.showing
	if c.showing, c.item = m.Selected() >= 0, m.Item(m.Selected()); !c.writing {
		switch {
		case c.showing:
			c.write(c.item.Text)
		case had && (c.readOnly || what == chosen):
			c.write("")
		case what == replaced:
			c.match()
		}
	}
	if c.drop != nil {
		c.drop.changed(what)
	}
	if what != chosen {
		c.w.Remeasure()
	}
	c.w.Relayout()
	c.w.Repaint()
}

// write sets the text, here and in the edit box, without looking for its item.
func (c *Combo) write(text string) {
	c.writing = true
	c.w.SetText(text)
	c.box.SetText(text)
	c.writing = false
}

// match selects the item that has the text, or none, and leaves the text as it is.
func (c *Combo) match() {
	m, text, index := c.m, c.w.Text(), c.m.Selected()
	if index < 0 || m.Item(index).Text != text {
		if index = -1; text != "" {
			typed := c.w.Context().Handling()
			index = m.find(func(it Item) bool { return it.Text == text && (!typed || !it.Disabled) })
		}
	}
	if index != m.Selected() {
		c.writing = true
		_ = m.Select(index) // it was just found
		c.writing = false
	}
}

// TextChanged implements [ui.TextWatcher].
func (c *Combo) TextChanged() {
	if !c.writing {
		c.write(c.w.Text())
		c.match()
	}
}

// Heard implements [ui.Listener].
func (c *Combo) Heard(part *ui.Widget, s ui.Signal) {
	switch {
	case part == c.button && s == ui.Clicked:
		c.SetOpen(!c.IsOpen())
	case part == c.box && s == ui.Changed && !c.writing:
		text := part.Text()
		c.write(text)
		if c.match(); c.IsOpen() && c.m.Selected() < 0 {
			c.drop.goTo(-1)
			c.drop.ScrollTo(c.m.search(0, text))
		}
		c.w.Emit(Edited, text)
	case part == c.box && s == ui.Accepted && (!c.IsOpen() || c.m.cursor < 0):
		c.SetOpen(false)
		c.w.Emit(ui.Accepted, c.m.Selected())
	}
}

// IsOpen reports whether the list shows.
func (c *Combo) IsOpen() bool { return c.drop != nil && c.drop.w.IsPopup() }

// SetOpen shows or hides the list. Without items there is none to show.
func (c *Combo) SetOpen(on bool) {
	switch {
	case c.drop == nil || on == c.IsOpen():
	case !on:
		c.drop.w.ClosePopup()
	case c.m.count > 0 && c.w.Showing() && !c.w.Disabled():
		c.borrowed = c.readOnly && !c.w.FocusedWithin()
		c.w.Context().SetFocus(c.keyTaker())
		c.drop.w.OpenPopup(c.w)
		c.drop.goTo(c.m.Selected())
		c.drop.centres = true
	}
}

// PopupClosed implements [ui.PopupWatcher].
func (c *Combo) PopupClosed(*ui.Widget) {
	// What the mouse has opened on a HUD gives the arrows back to the game.
	if c.borrowed && c.w.Focused() {
		c.w.Context().SetFocus(nil)
	}
	c.borrowed = false
	c.w.Repaint()
}

// face returns the part of the widget that shows while it is closed.
func (c *Combo) face() ui.Rect {
	face := c.w.Bounds()
	if c.box != nil && !c.w.Look().HasArea(itemArea) {
		face.Max.Y = c.box.Box().Max.Y
	}
	return face
}

// FaceHeight implements [ui.Facer].
func (c *Combo) FaceHeight() float32 {
	if c.box == nil || c.w.Look().HasArea(itemArea) {
		return 0
	}
	return c.w.PartArea(c.box).Max.Y
}

// Arrange implements [ui.Arranger].
func (c *Combo) Arrange() {
	c.w.Part(coverPart).Place(c.box.Box())
	switch {
	case !c.IsOpen():
	case c.m.count == 0:
		c.SetOpen(false)
	default:
		c.placeList()
	}
}

// placeList makes the list as large as its items need, and puts it where there is room.
func (c *Combo) placeList() {
	const roomy = 1000
	l, face, display := c.drop, c.face(), c.w.Display()
	l.measure()
	given := l.w.NaturalBox()
	border := func(area string) geom.Vec2 {
		inner, _ := l.w.Look().AreaIn(area, l.w, skin.R(0, 0, roomy, roomy))
		return geom.V2(roomy, roomy).Sub(inner.Size())
	}
	plain, barred := border(l.areaName()), border(l.areaName()+"VScroll")
	if l.scroller.Horz.Force {
		plain = plain.Max(border(l.areaName() + "HScroll"))
	}
	rows := c.rows
	if rows <= 0 {
		if rows = int((given.Height() - plain.Y) / l.height); rows < 2 {
			rows = defaultRows
		}
	}
	gap := geom.V2(0, max(given.Min.Y-face.Max.Y, 0))
	anchor := ui.Rect{Min: face.Min.Sub(gap), Max: face.Max.Add(gap)}.Move(c.w.Rect().Min)
	room := max(anchor.Min.Y, display.Y-anchor.Max.Y)
	if rows = max(1, min(rows, c.m.count, int((room-plain.Y)/l.height))); rows < c.m.count || l.scroller.Vert.Force {
		plain.X = max(plain.X, barred.X)
	}
	width := min(max(given.Width(), c.widest(&l.style)+plain.X), display.X)
	l.w.PlaceBeside(anchor, geom.V2(width, float32(rows)*l.height+plain.Y), true)
}

// widest returns the room that the first items need.
func (c *Combo) widest(s *style) (width float32) {
	for index := 0; index < min(c.m.count, measuredItems); index++ {
		item := c.m.Item(index)
		width = max(width, s.width(&item))
	}
	return width
}

// Measure implements [ui.Measurer].
func (c *Combo) Measure() geom.Vec2 {
	const leastEms, mostEms = 5, 24
	s, padding := c.style(), c.w.Padding()
	width := c.widest(&s)
	if placeholder := c.placeholder(); placeholder != "" {
		width = max(width, s.width(&Item{Text: placeholder}))
	}
	height := s.font.Height + 2*padding.Y
	return geom.V2(geom.Clamp(width, leastEms*s.font.Height, mostEms*s.font.Height)+2*padding.X+height, height)
}

// style returns how the closed box draws its item.
func (c *Combo) style() style {
	s := styleOf(c.w, 0)
	s.padding = geom.Vec2{}
	return s
}

func (c *Combo) placeholder() (text string) {
	if c.box != nil {
		text, _ = c.box.Property("Placeholder")
	}
	return text
}

// Paint implements [ui.Painter].
func (c *Combo) Paint(p *skin.Painter) {
	if frame(p, c.w, c.w.FocusedWithin()); !c.drawsItem() {
		return
	}
	s, item := c.style(), c.item
	item.Text = c.w.Text()
	ink := s.ink(&item, false)
	if item.Text == "" && !c.showing {
		item.Text, ink = c.placeholder(), c.w.ColourProperty("MutedTextColour", s.disabled[0])
	}
	s.cell(p, &item, 0, c.w.NamedArea(itemArea), 0, ink)
}
