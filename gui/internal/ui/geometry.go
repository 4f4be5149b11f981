package ui

import (
	"cmp"
	"math"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/internal/format/cegui"
)

// A Dim is Scale times a base length plus Offset pixels.
type Dim struct{ Scale, Offset float32 }

// Of returns the pixels for a base length.
func (d Dim) Of(base float32) float32 { return float32(d.Scale*base) + d.Offset }

// A Pair is a unified position or size.
type Pair struct{ X, Y Dim }

// Pixels returns the pair that is v whatever the base.
func Pixels(v geom.Vec2) Pair { return Pair{Dim{0, v.X}, Dim{0, v.Y}} }

// Of returns the pixels for a base size.
func (p Pair) Of(base geom.Vec2) geom.Vec2 { return geom.V2(p.X.Of(base.X), p.Y.Of(base.Y)) }

func (p Pair) finite() bool { return p.Of(geom.V2(1, 1)).IsFinite() }

// An Area is where a widget lies in its parent.
type Area struct{ Position, Size Pair }

// Margin is the room around a child of a container.
type Margin struct{ Left, Top, Right, Bottom Dim }

type aspectMode uint8

const (
	aspectIgnore aspectMode = iota
	aspectShrink
	aspectExpand
)

// sizer says where a widget's size came from.
type sizer uint8

const (
	sizedByNobody sizer = iota
	sizedByLook
	sizedByUser
)

type geometry struct {
	area             Area
	minSize, maxSize Pair
	horz, vert       cegui.Format
	aspect           aspectMode
	aspectRatio      float32
	margin           Margin
	padding          geom.Vec2 // the mean of the two sides
	shift            geom.Vec2 // what the left and the top have more than that
	stretch          float32
	span             float32
	sizedBy          sizer
	leftToLook       [2]bool // the user has sized only the other axis
	pixelAligned     bool
	nonClient        bool
	outer            bool // it has the geometry of 0.6
	natural          bool // a size that nobody gave is the preferred one
	placed           bool // placement overrides area
	arranging        bool
	measured         bool // preferred is up to date
	placement        Rect
	preferred        geom.Vec2
	folded           geom.Vec2 // the last width given to heightFor, and its answer
	aligned          [2]bool   // an alignment was asked for, across and down
	box              Rect      // in the parent's own coordinates
	laid             Rect      // box when the parent was last arranged
	client           Rect      // in its own
}

// Area returns the unified position and size.
func (w *Widget) Area() Area { return w.area }

// SetArea sets the unified position and size.
func (w *Widget) SetArea(a Area) {
	w.SetPosition(a.Position)
	w.SetSize(a.Size)
}

// SetPosition sets the unified position. Like SetSize, it ignores one that is not finite.
func (w *Widget) SetPosition(p Pair) {
	if p != w.area.Position && p.finite() {
		w.area.Position = p
		w.reshaped()
	}
}

// SetSize sets the unified size. In a container, and for a type of the default
// skin, zero on an axis stands for the preferred size.
func (w *Widget) SetSize(s Pair) {
	by := sizedByUser
	if w.ctx.styling > 0 {
		by = sizedByLook
	}
	if (s != w.area.Size || by != w.sizedBy || w.leftToLook != [2]bool{}) && s.finite() {
		w.area.Size, w.sizedBy, w.leftToLook = s, by, [2]bool{}
		w.reshaped()
	}
}

// SetAlignment sets the side of the parent that the position counts from: Start, Centre or End.
func (w *Widget) SetAlignment(horz, vert cegui.Format) {
	w.horz, w.vert, w.aligned = horz, vert, [2]bool{true, true}
	w.reshaped()
}

// SetNonClient places and clips w by its parent's outer rectangle.
func (w *Widget) SetNonClient(on bool) {
	if on != w.nonClient {
		w.nonClient = on
		w.reshaped()
	}
}

// Outer reports whether w has the geometry of CEGUI 0.6.
func (w *Widget) Outer() bool { return w.outer }

// Place gives w an exact rectangle in its parent's own coordinates, whatever its
// area, alignment and limits. An [Arranger] calls it on its children.
func (w *Widget) Place(r Rect) {
	if w == nil {
		return
	}
	if w.pixelAligned {
		r = skin.At(roundVec(r.Min), roundVec(r.Size()))
	}
	r.Max = r.Max.Max(r.Min)
	if w.placed && r == w.placement {
		return
	}
	w.placed, w.placement, w.box = true, r, r
	w.reshaped()
}

// Unplace undoes [Widget.Place].
func (w *Widget) Unplace() {
	if w.placed {
		w.placed = false
		w.reshaped()
	}
}

// Box returns the outer rectangle in the parent's own coordinates, as last laid
// out. In an [Arranger] the boxes of its children are current.
func (w *Widget) Box() Rect {
	if w == nil {
		return Rect{}
	}
	return w.box
}

// Size returns the size of [Widget.Box].
func (w *Widget) Size() geom.Vec2 { return w.Box().Size() }

// Bounds returns the outer rectangle in the widget's own coordinates.
func (w *Widget) Bounds() Rect { return Rect{Max: w.Size()} }

// Client returns where children go, in the widget's own coordinates, as last laid out.
func (w *Widget) Client() Rect { return w.client }

// Rect lays out what has changed, and returns the unclipped outer rectangle on the display.
func (w *Widget) Rect() Rect {
	w.ctx.Layout()
	return skin.At(w.origin(), w.Size())
}

func (w *Widget) origin() (at geom.Vec2) {
	for ; w != nil; w = w.parent {
		at = at.Add(w.box.Min)
	}
	return at
}

// base returns the rectangle that the area is resolved against.
func (w *Widget) base() Rect {
	switch {
	case w.parent == nil:
		return w.ctx.root.Bounds()
	case w.parent.parent == nil && w.Staged():
		return w.ctx.stage.bounds()
	case w.nonClient || w.outer:
		return w.parent.Bounds()
	}
	return w.parent.client
}

// NaturalBox returns the box that the area gives, as if w had not been placed.
func (w *Widget) NaturalBox() Rect { return w.BoxIn(w.base()) }

// BoxIn returns the box that the area would give within a rectangle.
func (w *Widget) BoxIn(base Rect) Rect {
	room := base.Size()
	size := w.resolve(w.area.Size, room)
	if w.natural {
		size = w.fillIn(size)
		if !w.hasHeight() {
			size.Y = cmp.Or(w.heightFor(w.Limit(size).X), size.Y)
		}
	}
	size = w.Limit(size)
	at := base.Min.Add(w.resolve(w.area.Position, room))
	spare := room.Sub(size)
	if _, titled := w.Behaviour.(*Window); titled {
		spare.Y = max(spare.Y, 0) // the title bar stays within reach
	}
	at = at.Add(geom.V2(aligned(w.horz, spare.X), aligned(w.vert, spare.Y)))
	if w.pixelAligned && !w.outer {
		at = roundVec(at)
	}
	return skin.At(at, size)
}

// fillIn puts the preferred size where none is given.
func (w *Widget) fillIn(size geom.Vec2) geom.Vec2 {
	unsized := w.sizedBy == sizedByNobody
	noX, noY := unsized || w.area.Size.X == Dim{}, unsized || w.area.Size.Y == Dim{}
	if !noX && !noY {
		return size
	}
	want := w.contentSize()
	if noX && want.X > 0 {
		size.X = want.X
	}
	if noY && want.Y > 0 {
		size.Y = want.Y
	}
	return size
}

func (w *Widget) resolve(p Pair, base geom.Vec2) geom.Vec2 {
	if w.outer {
		return geom.V2(skin.Round(p.X.Scale*base.X)+p.X.Offset, skin.Round(p.Y.Scale*base.Y)+p.Y.Offset)
	}
	return p.Of(base)
}

func aligned(how cegui.Format, spare float32) float32 {
	switch how {
	case cegui.Centre:
		return spare / 2
	case cegui.End:
		return spare
	}
	return 0
}

// farthest bounds sizes, which nested scales would otherwise take to infinity.
const farthest = 1 << 24

// limits returns the least and the greatest size.
func (w *Widget) limits() (least, most geom.Vec2) {
	display := w.Display()
	least, most = w.resolve(w.minSize, display), w.resolve(w.maxSize, display)
	if most.X <= 0 {
		most.X = farthest
	}
	if most.Y <= 0 {
		most.Y = farthest
	}
	return least.Min(most).Max(geom.Vec2{}), most
}

// Limit applies MinSize, MaxSize, the aspect ratio and rounding to a size.
func (w *Widget) Limit(size geom.Vec2) geom.Vec2 {
	least, most := w.limits()
	size = size.Max(least).Min(most)
	if w.aspect != aspectIgnore && w.aspectRatio > 0 && size != (geom.Vec2{}) {
		wide := size.Y * w.aspectRatio
		if (wide <= size.X) == (w.aspect == aspectShrink) {
			size.X = wide
		} else {
			size.Y = size.X / w.aspectRatio
		}
		switch {
		case !(size.X > 0 && size.Y > 0) || !size.IsFinite():
			size = geom.Vec2{}
		case w.aspect == aspectShrink:
			size = size.Mul(min(farthest, max(1, least.X/size.X, least.Y/size.Y)))
		default:
			size = size.Mul(min(1, most.X/size.X, most.Y/size.Y))
		}
	}
	if w.pixelAligned && !w.outer {
		size = roundVec(size)
	}
	return size
}

func roundVec(v geom.Vec2) geom.Vec2 { return geom.V2(skin.Round(v.X), skin.Round(v.Y)) }

func ceilVec(v geom.Vec2) geom.Vec2 {
	return geom.V2(float32(math.Ceil(float64(v.X))), float32(math.Ceil(float64(v.Y))))
}

// Padding returns the room at each side of the content, across and down. Where
// two sides differ it is their mean.
func (w *Widget) Padding() geom.Vec2 { return w.padding }

// Shift returns how far unequal padding moves the content from the middle.
func (w *Widget) Shift() geom.Vec2 { return w.shift }

func (w *Widget) sides() [4]float32 {
	before, after := w.padding.Add(w.shift), w.padding.Sub(w.shift)
	return [4]float32{before.X, before.Y, after.X, after.Y}
}

func (w *Widget) setSides(sides [4]float32) {
	before, after := geom.V2(sides[0], sides[1]).Mul(0.5), geom.V2(sides[2], sides[3]).Mul(0.5)
	w.padding, w.shift = before.Add(after), before.Sub(after)
	w.reshaped()
}

// Sized reports whether anything but its content decides the size of w on an axis.
func (w *Widget) Sized(axis int) bool {
	if w.sizedBy == sizedByNobody {
		return !w.natural
	}
	return [2]Dim{w.area.Size.X, w.area.Size.Y}[axis] != Dim{}
}

// byLook reports whether the size on an axis is still the look's.
func (w *Widget) byLook(axis int) bool { return w.sizedBy == sizedByLook || w.leftToLook[axis] }

// contentSize returns what a [Measurer] wants, or else the text with its padding.
func (w *Widget) contentSize() geom.Vec2 {
	if w.measured {
		return w.preferred
	}
	w.measured, w.preferred, w.folded = true, geom.Vec2{}, geom.Vec2{}
	if m, ok := w.Behaviour.(Measurer); ok {
		w.preferred = ceilVec(m.Measure())
	} else if w.look != nil && w.text.String != "" {
		w.preferred = ceilVec(w.TextSize(w.Caption(), 0).Add(w.padding.Mul(2)))
	}
	return w.preferred
}

func (w *Widget) hasHeight() bool { return w.sizedBy != sizedByNobody && w.area.Size.Y != Dim{} }

// heightFor returns the height of the content at a width, which matters where text wraps.
func (w *Widget) heightFor(width float32) float32 {
	height := w.contentSize().Y
	if width <= 0 {
		return height
	}
	if width == w.folded.X {
		return w.folded.Y
	}
	if f, ok := w.Behaviour.(Folder); ok {
		height = f.HeightFor(width)
	} else if w.wraps() {
		height = w.TextSize(w.Caption(), max(1, width-2*w.padding.X)).Y + 2*w.padding.Y
	}
	w.folded = geom.V2(width, float32(math.Ceil(float64(height))))
	return w.folded.Y
}

func (w *Widget) wraps() bool {
	text, _ := w.Property("HorzFormatting")
	format, _ := cegui.ParseFormat(text)
	return skin.Wraps(format) && w.text.String != ""
}

// Preferred returns the size that w asks of a container that has so much room:
// its own where it has one, and otherwise that of its content.
func (w *Widget) Preferred(room geom.Vec2) geom.Vec2 {
	var size geom.Vec2
	if w.sizedBy != sizedByNobody {
		size = w.resolve(w.area.Size, room)
	}
	if f, ok := w.Behaviour.(Facer); ok && (w.byLook(1) || w.sizedBy == sizedByNobody) {
		size.Y = cmp.Or(f.FaceHeight(), size.Y)
		return w.Limit(geom.V2(w.fillIn(size).X, cmp.Or(size.Y, w.contentSize().Y)))
	}
	return w.Limit(w.fillIn(size))
}
