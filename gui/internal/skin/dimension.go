package skin

import (
	"maps"
	"slices"
	"strings"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/format/cegui"
	"github.com/carina-engine/carina/internal/suggest"
)

// maxAreaHops bounds a chain of named areas that stand for each other.
const maxAreaHops = 16

// Subject is the widget that a look is read for.
type Subject interface {
	// Size returns the widget's size.
	Size() geom.Vec2
	// Box returns where the widget is within its parent.
	Box() Rect
	// Property returns a property's value as a file would spell it, and whether there is such a property.
	Property(name string) (string, bool)
	// Caption returns the widget's text.
	Caption() Text
	// Font returns the widget's font, or nil for the default.
	Font() *Font
	// Relative returns the child at a path, or the parent for [cegui.ParentWidget], or nil.
	Relative(path string) Subject
	// OwnArea returns a named area that the widget works out itself, and whether it has one.
	OwnArea(name string) (Rect, bool)
	// Where names the widget for a message.
	Where() string
}

// reader works out the values of a look for one widget.
type reader struct {
	look    *Look
	subject Subject
}

// area works out an area within a box.
func (r reader) area(a *cegui.Area, box Rect) Rect {
	for hops := 0; a.Named != ""; hops++ {
		var named *cegui.NamedArea
		if look := r.otherLook(r.look.Pos, a.NamedLook); look != nil {
			if named = look.areas[a.Named]; named == nil {
				if own, ok := r.subject.OwnArea(a.Named); ok {
					return own
				}
				warnMissing(look.library, r.look.Pos, "named area", a.Named, look.areas)
			}
		}
		if named == nil {
			return box
		}
		if hops == maxAreaHops {
			r.look.library.Warnf("%s: the named area %q stands for itself", named.Where(), named.Name)
			return box
		}
		a = &named.Area
	}
	if a.Property != "" {
		return r.areaProperty(a.Property, box)
	}
	size := box.Size()
	out := R(r.dim(a.Left, size), r.dim(a.Top, size), r.dim(a.Right, size), r.dim(a.Bottom, size))
	if a.IsWidth {
		out.Max.X += out.Min.X
	}
	if a.IsHeight {
		out.Max.Y += out.Min.Y
	}
	return out.Move(box.Min)
}

func (r reader) areaProperty(name string, box Rect) Rect {
	var v [8]float32
	value := r.property(r.look.Pos, r.subject, name)
	if value == "" || !r.check(r.look.Pos, name, cegui.ParseUnified(value, v[:])) {
		return box
	}
	size := r.subject.Size()
	return R(r.unified(v[0], v[1], size.X), r.unified(v[2], v[3], size.Y), r.unified(v[4], v[5], size.X), r.unified(v[6], v[7], size.Y))
}

// otherLook returns the look that an element names, which is the reader's own for no name.
func (r reader) otherLook(at cegui.Pos, name string) *Look {
	if name == "" || name == r.look.Name {
		return r.look
	}
	look := r.look.library.Look(name)
	if look == nil {
		warnMissing(r.look.library, at, "look", name, r.look.library.sources)
	}
	return look
}

// unified resolves a scale and an offset. The old files were written for a library that left the offset unrounded.
func (r reader) unified(scale, offset, base float32) float32 {
	if r.look.Old {
		return Round(scale*base) + offset
	}
	return Round(float32(scale*base) + offset)
}

func along(m cegui.Measure, v geom.Vec2) float32 {
	if m.Horizontal() {
		return v.X
	}
	return v.Y
}

func (r reader) dim(d *cegui.Dim, base geom.Vec2) float32 {
	switch d.Kind {
	case cegui.AbsoluteDim:
		return d.Value
	case cegui.UnifiedDim:
		return r.unified(d.Scale, d.Value, along(d.Of, base))
	case cegui.OperatorDim:
		return operate(d.Op, r.dim(d.A, base), r.dim(d.B, base))
	case cegui.ImageDim:
		return r.imageDim(d.Of, r.image(d.Pos, cegui.ImageRef{Name: d.Name}))
	case cegui.ImagePropertyDim:
		return r.imageDim(d.Of, r.image(d.Pos, cegui.ImageRef{Property: d.Name}))
	}
	s := r.widget(d.Widget)
	switch {
	case s == nil:
		return 0
	case d.Kind == cegui.WidgetDim:
		return widgetDim(d.Of, s)
	case d.Kind == cegui.FontDim:
		return r.fontDim(d, s) + d.Value
	}
	return r.propertyDim(d, s)
}

// maxDim keeps a long product finite.
const maxDim = 1e9

func operate(op cegui.Op, a, b float32) (v float32) {
	switch op {
	case cegui.Add:
		v = a + b
	case cegui.Subtract:
		v = a - b
	case cegui.Multiply:
		v = a * b
	case cegui.Divide:
		if b != 0 {
			v = a / b
		}
	case cegui.Max:
		v = max(a, b)
	case cegui.Min:
		v = min(a, b)
	}
	return geom.Clamp(v, -maxDim, maxDim)
}

func (r reader) imageDim(m cegui.Measure, img *Image) float32 {
	switch {
	case img == nil:
		return 0
	case m == cegui.Width || m == cegui.Height:
		return along(m, img.Size)
	case m == cegui.XOffset || m == cegui.YOffset:
		return along(m, img.Offset)
	}
	return 0
}

func widgetDim(m cegui.Measure, s Subject) float32 {
	switch m {
	case cegui.Width, cegui.Height:
		return along(m, s.Size())
	case cegui.LeftEdge, cegui.TopEdge:
		return along(m, s.Box().Min)
	case cegui.RightEdge, cegui.BottomEdge:
		return along(m, s.Box().Max)
	}
	return 0
}

func (r reader) fontDim(d *cegui.Dim, s Subject) float32 {
	font := r.look.library.fontAt(d.Pos, d.Name, s.Font())
	switch {
	case d.Metric == cegui.LineSpacing:
		return font.Spacing
	case d.Metric == cegui.Baseline:
		return font.Baseline
	case d.Text != "":
		return font.Extent(d.Text)
	}
	return font.Measure(s.Caption(), 0).X
}

// propertyDim reads a number, a truth as 1 or 0, or a unified dimension of the widget's own size.
func (r reader) propertyDim(d *cegui.Dim, s Subject) float32 {
	value := r.property(d.Pos, s, d.Name)
	switch {
	case value == "" || strings.EqualFold(value, "false"):
		return 0
	case strings.EqualFold(value, "true"):
		return 1
	case strings.Contains(value, ","):
		var v [2]float32
		if !r.check(d.Pos, d.Name, cegui.ParseUnified(value, v[:])) {
			return 0
		}
		return r.unified(v[0], v[1], along(d.Of, s.Size()))
	}
	v, err := cegui.ParseNumber(value)
	r.check(d.Pos, d.Name, err)
	return v
}

// widget returns the subject or a relative. A child may be missing while its widget is being built.
func (r reader) widget(path string) Subject {
	if path == "" {
		return r.subject
	}
	return r.subject.Relative(path)
}

func (r reader) property(at cegui.Pos, s Subject, name string) string {
	value, ok := s.Property(name)
	if l := r.look.library; !ok && l.firstMiss(r.look.Name, name) {
		l.Warnf("%s: the look %q reads the property %q, which its widget does not have", at.Where(), r.look.Name, name)
	}
	return value
}

// check warns of a property's value that could not be read, and reports whether it could.
func (r reader) check(at cegui.Pos, property string, err error) bool {
	if err != nil {
		r.look.library.Warnf("%s: the property %s: %v", at.Where(), property, err)
	}
	return err == nil
}

func (r reader) image(at cegui.Pos, ref cegui.ImageRef) *Image {
	l := r.look.library
	if ref.Property == "" {
		return l.imageAt(at, ref.Name)
	}
	name := r.property(at, r.subject, ref.Property)
	img := l.Image(name)
	if img == nil && name != "" && l.firstMiss("image", name) { // the look is not to blame
		l.Warnf("%s: there is no image %q%s", r.subject.Where(), name, suggest.Hint(name, slices.Sorted(maps.Keys(l.images))))
	}
	return img
}

func (r reader) colours(at cegui.Pos, c *cegui.Colours) Corners {
	if c.Property == "" {
		return c.Corners
	}
	value := r.property(at, r.subject, c.Property)
	if value == "" {
		return cegui.White
	}
	corners, err := cegui.ParseCorners(value)
	if !r.check(at, c.Property, err) {
		return cegui.White
	}
	return corners
}

func (r reader) format(at cegui.Pos, f cegui.Formatting) cegui.Format {
	if f.Property == "" {
		return f.Format
	}
	value := r.property(at, r.subject, f.Property)
	format, ok := cegui.ParseFormat(value)
	if ok {
		return format
	}
	if value != "" {
		r.look.library.Warnf("%s: the property %s: %q is not a formatting, such as CentreAligned", at.Where(), f.Property, value)
	}
	return f.Format
}

// shows reports whether a layer's section is switched on.
func (r reader) shows(ref *cegui.SectionRef) bool {
	if ref.ControlProperty == "" {
		return true
	}
	s := r.widget(ref.ControlWidget)
	if s == nil {
		return false
	}
	value, want := r.property(ref.Pos, s, ref.ControlProperty), ref.ControlValue
	if want == "" {
		return value == "1" || strings.EqualFold(value, "true")
	}
	return value == want || (want == "True" || want == "False" || want == "true" || want == "false") && strings.EqualFold(value, want)
}
