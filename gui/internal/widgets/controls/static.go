package controls

import (
	"fmt"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/internal/format/cegui"
)

// Static is a frame and a background, each of which may be off.
type Static struct {
	w                 *ui.Widget
	frame, background bool
}

// framed is Static and what embeds it.
type framed interface{ static() *Static }

func (s *Static) static() *Static { return s }

func staticClass() *ui.Class {
	return &ui.Class{
		Name: "Core/Static", Fills: true,
		New: func(w *ui.Widget) ui.Behaviour { return &Static{w: w} },
		Properties: []ui.Property{
			ui.BoolField("FrameEnabled", func(f framed) *bool { return &f.static().frame }),
			ui.BoolField("BackgroundEnabled", func(f framed) *bool { return &f.static().background }),
		},
	}
}

// Paint implements [ui.Painter].
func (s *Static) Paint(p *skin.Painter) {
	if s.frame {
		p.State(either(s.w, "EnabledFrame", "DisabledFrame"))
	}
	if s.background && s.frame {
		p.State(either(s.w, "WithFrameEnabledBackground", "WithFrameDisabledBackground"))
	} else if s.background {
		p.State(either(s.w, "NoFrameEnabledBackground", "NoFrameDisabledBackground"))
	}
	p.State(either(s.w, "Enabled", "Disabled"))
}

// StaticImage is a picture.
type StaticImage struct {
	Static
	image string
}

func staticImageClass(static *ui.Class) *ui.Class {
	return &ui.Class{
		Name: "Core/StaticImage", Base: static, Fills: true,
		New: func(w *ui.Widget) ui.Behaviour { return &StaticImage{Static: Static{w: w}} },
		Properties: []ui.Property{ui.String("Image",
			func(s *StaticImage) string { return s.image },
			func(s *StaticImage, name string) { s.image = cegui.ImageName(name) },
		)},
	}
}

// Measure implements [ui.Measurer].
func (s *StaticImage) Measure() geom.Vec2 { return imageSize(s.w, "Image").Add(s.w.Padding().Mul(2)) }

// HeightFor implements [ui.Folder]. A fitted picture's height follows a width that it is given or squeezed to.
func (s *StaticImage) HeightFor(width float32) float32 {
	size, around := imageSize(s.w, "Image"), s.w.Padding().Mul(2)
	if format, _ := s.w.Property("HorzFormatting"); format == "Fitted" && size.X > 0 && (s.w.Sized(0) || width-around.X < size.X) {
		size.Y *= max(width-around.X, 0) / size.X
	}
	return size.Y + around.Y
}

// Paint implements [ui.Painter].
func (s *StaticImage) Paint(p *skin.Painter) {
	s.Static.Paint(p)
	if s.image != "" && (s.frame || !p.State("NoFrameImage")) {
		p.State("WithFrameImage")
	}
}

// wrapEms is the widest that wrapped text asks to be, in ems.
const wrapEms = 24

// StaticText is text that may wrap, and scroll where its bars are allowed.
type StaticText struct {
	Static
	Scroller   Scroller
	horz, vert cegui.Format
	colours    skin.Corners
	extent     geom.Vec2 // of the text as last arranged
	scrolls    bool
	coloured   bool // colours has been set
}

var (
	horzNames = map[cegui.Format]string{
		cegui.Start: "LeftAligned", cegui.Centre: "CentreAligned", cegui.End: "RightAligned", cegui.Justified: "Justified",
		cegui.WrapStart: "WordWrapLeftAligned", cegui.WrapCentre: "WordWrapCentreAligned",
		cegui.WrapEnd: "WordWrapRightAligned", cegui.WrapJustified: "WordWrapJustified",
	}
	vertNames = map[cegui.Format]string{cegui.Start: "TopAligned", cegui.Centre: "CentreAligned", cegui.End: "BottomAligned"}
)

// HorzFormatName returns how a file spells a formatting of text across its box.
func HorzFormatName(f cegui.Format) string { return horzNames[f] }

func formatting(name string, names map[cegui.Format]string, field func(*StaticText) *cegui.Format) ui.Property {
	parse := func(text string) (cegui.Format, error) {
		if f, ok := cegui.ParseFormat(text); ok && names[f] != "" {
			return f, nil
		}
		return 0, fmt.Errorf("%q is not a formatting such as %s, %s or %s", text, names[cegui.Start], names[cegui.Centre], names[cegui.End])
	}
	return ui.Value(name, parse, func(f cegui.Format) string { return names[f] },
		func(s *StaticText) cegui.Format { return *field(s) }, func(s *StaticText, f cegui.Format) { *field(s) = f })
}

func formatCorners(c skin.Corners) string {
	return fmt.Sprintf("tl:%08X tr:%08X bl:%08X br:%08X", c[0], c[1], c[2], c[3])
}

func staticTextClass(static *ui.Class) *ui.Class {
	allowed := func(name string, axis func(*StaticText) *Axis) ui.Property {
		return ui.Bool(name, func(s *StaticText) bool { return !axis(s).Never }, func(s *StaticText, on bool) { axis(s).Never = !on })
	}
	extent := func(name string, axis direction) ui.Property {
		return ui.Number(name, func(s *StaticText) float32 { return axis.of(s.measure(s.Scroller.View.Width())) }, nil)
	}
	return &ui.Class{
		Name: "Core/StaticText", Base: static, Fills: true,
		New: func(w *ui.Widget) ui.Behaviour {
			s := &StaticText{Static: Static{w: w}, vert: cegui.Centre, colours: skin.White}
			s.Scroller.Horz.Never, s.Scroller.Vert.Never = true, true
			return s
		},
		Properties: []ui.Property{
			formatting("HorzFormatting", horzNames, func(s *StaticText) *cegui.Format { return &s.horz }),
			formatting("VertFormatting", vertNames, func(s *StaticText) *cegui.Format { return &s.vert }),
			ui.Value("TextColours", cegui.ParseCorners, formatCorners,
				(*StaticText).ink, func(s *StaticText, c skin.Corners) { s.colours, s.coloured = c, true }),
			allowed("HorzScrollbar", func(s *StaticText) *Axis { return &s.Scroller.Horz }),
			allowed("VertScrollbar", func(s *StaticText) *Axis { return &s.Scroller.Vert }),
			ui.Bool("EndLockEnabled", func(s *StaticText) bool { return s.Scroller.Vert.EndLock() },
				func(s *StaticText, on bool) { s.Scroller.Vert.SetEndLock(on) }),
			extent("HorzExtent", across), extent("VertExtent", down),
		},
	}
}

// Init implements [ui.Initer].
func (s *StaticText) Init() { s.Scroller.Init(s.w) }

// TextChanged implements [ui.TextWatcher].
func (s *StaticText) TextChanged() {
	if s.mayScroll() {
		s.w.Relayout()
	}
}

func (s *StaticText) mayScroll() bool { return !s.Scroller.Horz.Never || !s.Scroller.Vert.Never }

func (s *StaticText) area() string {
	if !s.frame && s.w.Look().HasArea("NoFrameTextRenderArea") {
		return "NoFrameTextRenderArea"
	}
	return "WithFrameTextRenderArea"
}

// measure returns the size of the text in a view of some width.
func (s *StaticText) measure(width float32) geom.Vec2 {
	if !skin.Wraps(s.horz) {
		return s.w.TextSize(s.w.Caption(), 0)
	}
	return s.w.TextSize(s.w.Caption(), max(width, 1))
}

// margins returns the room around the text: the look's, or the padding or the outline if that is more.
func (s *StaticText) margins() geom.Vec2 {
	return inset(s.w, s.area()).Max(s.w.Padding().Max(geom.V2(s.w.Outline(), s.w.Outline())).Mul(2))
}

// padding returns what the padding adds to the look's room, at each side.
func (s *StaticText) padding() geom.Vec2 {
	if s.w.Padding() == (geom.Vec2{}) && s.w.Outline() == 0 {
		return geom.Vec2{}
	}
	return s.margins().Sub(inset(s.w, s.area())).Mul(0.5)
}

// Measure implements [ui.Measurer].
func (s *StaticText) Measure() geom.Vec2 {
	size := s.w.TextSize(s.w.Caption(), 0)
	if skin.Wraps(s.horz) {
		size.X = min(size.X+overhang, wrapEms*s.w.Font().Em.X)
		size.Y = s.measure(size.X).Y
	}
	return size.Add(s.margins())
}

// HeightFor implements [ui.Folder].
func (s *StaticText) HeightFor(width float32) float32 {
	return s.measure(width-s.margins().X).Y + s.margins().Y
}

// Arrange implements [ui.Arranger].
func (s *StaticText) Arrange() {
	sc := &s.Scroller
	sc.Fit(s.area(), func(view geom.Vec2) geom.Vec2 {
		if !s.mayScroll() {
			return geom.Vec2{}
		}
		around := s.padding().Mul(2)
		s.extent = s.measure(view.X - around.X)
		size := s.extent.Add(around)
		if sc.Horz.Never {
			size.X = 0
		}
		if sc.Vert.Never {
			size.Y = 0
		}
		return size
	})
	// Keys and a gamepad must be able to read all of it.
	if scrolls := sc.Horz.End() > 0 || sc.Vert.End() > 0; scrolls != s.scrolls {
		if s.scrolls = scrolls; scrolls {
			s.w.SetFocusMode(ui.KeyFocus)
		} else {
			s.w.SetFocusMode(ui.NoFocus)
		}
	}
}

// ink returns the colours that have been set, or else the look's TextColour.
func (s *StaticText) ink() skin.Corners {
	if s.coloured {
		return s.colours
	}
	return s.w.ColourProperty("TextColour", skin.White[0])
}

// Paint implements [ui.Painter].
func (s *StaticText) Paint(p *skin.Painter) {
	s.Static.Paint(p)
	sc, colours := &s.Scroller, s.ink()
	pad := s.padding()
	box, vert := ui.Rect{Min: sc.View.Min.Add(pad), Max: sc.View.Max.Sub(pad)}.Move(s.w.Shift()), s.vert
	if sc.Horz.End() > 0 && !skin.Wraps(s.horz) {
		box.Max.X = box.Min.X + s.extent.X
	}
	if sc.Vert.End() > 0 {
		vert = cegui.Start
	}
	if s.w.Disabled() {
		if dim, _ := s.w.Property("DisabledTextColours"); dim != "" {
			colours = s.w.ColourProperty("DisabledTextColours", colours[0])
		}
	}
	clip := p.Clip(sc.View)
	p.Text(s.w.Caption(), s.w.Font(), box.Move(sc.Offset().Neg()), s.horz, vert, colours)
	p.Clip(clip)
}

// Wheel implements [ui.WheelHandler].
func (s *StaticText) Wheel(delta geom.Vec2) bool { return s.Scroller.Wheel(delta) }

// Key implements [ui.KeyHandler].
func (s *StaticText) Key(k ui.Key) bool { return s.Scroller.Key(k) }
