package gui

import (
	"fmt"
	"slices"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/internal/format/cegui"
	"github.com/carina-engine/carina/registry"
)

// Rect is a rectangle of the window, in pixels from the top left.
type Rect struct{ X, Y, Width, Height float32 }

// Center returns its middle.
func (r Rect) Center() geom.Vec2 { return geom.V2(r.X+r.Width/2, r.Y+r.Height/2) }

// Length is a share of the parent's width or height, plus pixels.
type Length struct{ Share, Pixels float32 }

// Px returns a length in pixels.
func Px(pixels float32) Length { return Length{Pixels: pixels} }

// Percent returns a share of the parent's width or height.
func Percent(percent float32) Length { return Length{Share: percent / 100} }

// Plus returns a length that is so many pixels greater.
func (l Length) Plus(pixels float32) Length { return Length{l.Share, l.Pixels + pixels} }

func (l Length) dim() ui.Dim { return ui.Dim{Scale: l.Share, Offset: l.Pixels} }

// Align is the side of its parent that a widget's position counts from.
type Align uint8

// The sides.
const (
	Start Align = iota // left or top
	Center
	End
)

var alignNames = []string{"start", "center", "end"}

// Names lists the sides as scripts spell them.
func (Align) Names() []string { return slices.Clone(alignNames) }

// Rect returns where it is in the window, in the interface's pixels, also where it is clipped or hidden.
func (w Widget) Rect() Rect {
	w.p.fit()
	r := w.w.Rect()
	return sampled(w, "rect", Rect{r.Min.X, r.Min.Y, r.Size().X, r.Size().Y})
}

// WindowRect is [Widget.Rect] in the window's pixels, as the pointer is. The two differ while the interface is scaled.
func (w Widget) WindowRect() Rect {
	w.p.fit()
	r := w.w.Rect()
	scale := w.p.scaleOn(w.w.Staged())
	at, size := r.Min.Mul(scale), r.Size().Mul(scale)
	return sampled(w, "windowRect", Rect{at.X, at.Y, size.X, size.Y})
}

// MinSize returns the pixels of the least size that it takes.
func (w Widget) MinSize() geom.Vec2 { return w.limit("MinSize") }

// SetMinSize sets that.
func (w Widget) SetMinSize(size geom.Vec2) { w.must("MinSize", propertyText(size)) }

// MaxSize returns the pixels of the greatest size that it takes. Zero on an axis is no limit.
func (w Widget) MaxSize() geom.Vec2 { return w.limit("MaxSize") }

// SetMaxSize sets that.
func (w Widget) SetMaxSize(size geom.Vec2) { w.must("MaxSize", propertyText(size)) }

func (w Widget) limit(property string) geom.Vec2 {
	w.p.fit()
	text, _ := w.w.Property(property)
	pair, _ := ui.ParsePair(text) // the toolkit wrote it
	return sampled(w, property, pair.Of(w.w.Display()))
}

// Position returns the pixels of its position, which counts from where its alignment says.
func (w Widget) Position() geom.Vec2 {
	at := w.w.Area().Position
	return sampled(w, "position", geom.V2(at.X.Offset, at.Y.Offset))
}

// SetPosition sets a position in pixels.
func (w Widget) SetPosition(at geom.Vec2) {
	if at.IsFinite() {
		w.w.SetPosition(ui.Pixels(at))
	}
}

// Size returns the size that it has now, in pixels.
func (w Widget) Size() geom.Vec2 {
	w.p.fit()
	return sampled(w, "size", w.w.Rect().Size())
}

// SetSize sets a size in pixels. In the default skin and in containers, zero on an
// axis means what suits its content.
func (w Widget) SetSize(size geom.Vec2) {
	if size.IsFinite() {
		w.w.SetSize(ui.Pixels(size))
	}
}

// SetArea sets a position and a size that may follow the parent's size.
func (w Widget) SetArea(x, y, width, height Length) {
	w.w.SetArea(ui.Area{Position: ui.Pair{X: x.dim(), Y: y.dim()}, Size: ui.Pair{X: width.dim(), Y: height.dim()}})
}

// SetAlign sets the sides that its position counts from, across and down.
func (w Widget) SetAlign(across, down Align) {
	w.w.SetAlignment(cegui.Format(min(across, End)), cegui.Format(min(down, End)))
}

// SetMargin sets the pixels that a container leaves round it.
func (w Widget) SetMargin(left, top, right, bottom float32) {
	w.must("Margin", fmt.Sprintf("%v %v %v %v", left, top, right, bottom))
}

// SetPadding sets the pixels at each side of its content, across and down.
func (w Widget) SetPadding(across, down float32) { w.SetPaddingSides(across, down, across, down) }

// SetPaddingSides sets the pixels at each of the four sides.
func (w Widget) SetPaddingSides(left, top, right, bottom float32) {
	w.must("Padding", fmt.Sprint(left, top, right, bottom))
}

// padding reads it for a script: across and down, or all four if they differ.
func (w Widget) padding() any {
	sides := w.numbers("Padding")
	if len(sides) == 2 {
		return geom.V2(sides[0], sides[1])
	}
	return sides
}

// Stretch returns its share of a container's spare room.
func (w Widget) Stretch() float32 { return sampled(w, "stretch", w.w.NumberProperty("Stretch", 0)) }

// SetStretch sets that share. With 0 it keeps its own size.
func (w Widget) SetStretch(share float32) { w.must("Stretch", ui.FormatNumber(share)) }

// lengthOf reads one dimension for a script: a number of pixels, or a text such as "50%-10".
func lengthOf(property string) func(Widget) any {
	return func(w Widget) any {
		d, _ := ui.ParseDim(w.text(property))
		if d.Scale == 0 {
			return d.Offset
		} else if d.Offset == 0 {
			return ui.FormatNumber(100*d.Scale) + "%"
		}
		return fmt.Sprintf("%s%%%+g", ui.FormatNumber(100*d.Scale), d.Offset)
	}
}

// sideOf is lengthOf for a width or a height. One that is left to the content reads as the pixels that it has.
func sideOf(property string, axis int) func(Widget) any {
	given := lengthOf(property)
	return func(w Widget) any {
		if sampled(w, "sized:"+property, w.w.Sized(axis)) {
			return given(w)
		}
		size := w.Size()
		return [2]float32{size.X, size.Y}[axis]
	}
}

// setter sets a property from a script's number, text or list of those.
func setter(property string) func(Widget, any) error {
	return func(w Widget, value any) error { return w.SetProperty(property, propertyText(value)) }
}

func propertyText(value any) string {
	switch v := value.(type) {
	case nil:
		return ""
	case float64:
		return ui.FormatNumber(float32(v))
	case geom.Color:
		return colorText(v)
	case geom.Vec3:
		return propertyText([]any{float64(v.X), float64(v.Y), float64(v.Z)})
	case geom.Vec2:
		return propertyText([]any{float64(v.X), float64(v.Y)})
	case []any:
		var text string
		for i, item := range v {
			if i > 0 {
				text += " "
			}
			text += propertyText(item)
		}
		return text
	}
	return fmt.Sprint(value)
}

func (d definition[H]) alignment(name, doc, property string, words ...string) {
	d.property(name, doc,
		func(w Widget) Align { return Align(max(slices.Index(words, w.text(property)), 0)) },
		func(w Widget, a Align) { w.must(property, words[a]) })
}

func registerArea(k definition[Widget]) {
	const length = `: pixels, or a text such as "50%" or "100%-20".`
	k.property("x", "Its position across"+length, lengthOf("XPosition"), setter("XPosition"))
	k.property("y", "Its position down"+length, lengthOf("YPosition"), setter("YPosition"))
	k.property("width", "Its width"+length, sideOf("Width", 0), setter("Width"))
	k.property("height", "Its height"+length, sideOf("Height", 1), setter("Height"))
	k.property("position", "Its position in pixels.", Widget.Position, Widget.SetPosition)
	k.property("size", "Its size in pixels. Zero on an axis means what suits its content.", Widget.Size, Widget.SetSize)
	k.property("area", `Its left, top, right and bottom edges, such as [10, 10, "100%-10", 40] or as a layout spells them.`,
		func(w Widget) any { return w.text("Area") }, setter("Area"))
	k.alignment("align", "The side of its parent that x counts from.", "HorizontalAlignment", "Left", "Centre", "Right")
	k.alignment("valign", "The side of its parent that y counts from.", "VerticalAlignment", "Top", "Centre", "Bottom")
	k.property("margin", "The room that a container leaves round it: one length, two for across and down, or left, top, right and bottom.",
		func(w Widget) any { return w.text("Margin") }, setter("Margin"))
	k.property("padding", "The pixels at each side of its content: one number, two for across and down, or left, top, right and bottom.",
		Widget.padding, setter("Padding"))
	k.property("stretch", "Its share of a container's spare room.", Widget.Stretch, Widget.SetStretch)
	k.property("span", "How many columns of a grid it takes.", Widget.Span, Widget.SetSpan)
	k.property("minSize", "The least size that it takes, in pixels.", Widget.MinSize, Widget.SetMinSize)
	k.property("maxSize", "The greatest size that it takes, in pixels. Zero on an axis is no limit.", Widget.MaxSize, Widget.SetMaxSize)
	k.property("rect", "Where it is in the window, in the interface's pixels.", Widget.Rect, nil)
	k.property("windowRect", "Where it is in the window's own pixels, as the pointer is.", Widget.WindowRect, nil)
	k.property("properties", "Sets any properties by the names that a layout uses. It reads as empty.",
		func(Widget) registry.Values { return registry.Values{} }, Widget.setProperties)
}
