package gui

import (
	"slices"
	"strings"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/gui/internal/widgets/controls"
	"github.com/carina-engine/carina/internal/format/cegui"
)

// Label shows a text.
type Label struct{ Widget }

// TextAlign says where the lines of a text lie across its box.
type TextAlign uint8

// The alignments.
const (
	TextLeft TextAlign = iota
	TextCenter
	TextRight
	TextJustify
)

// Names returns what scripts call the alignments.
func (TextAlign) Names() []string { return []string{"left", "center", "right", "justify"} }

// The formattings by TextAlign.
var (
	plainFormats   = []cegui.Format{cegui.Start, cegui.Centre, cegui.End, cegui.Justified}
	wrappedFormats = []cegui.Format{cegui.WrapStart, cegui.WrapCentre, cegui.WrapEnd, cegui.WrapJustified}
)

func (l Label) formatting() (align TextAlign, wrap bool) {
	text, _ := l.w.Property("HorzFormatting")
	f, _ := cegui.ParseFormat(text)
	return TextAlign(max(slices.Index(plainFormats, f), slices.Index(wrappedFormats, f), 0)), skin.Wraps(f)
}

func (l Label) setFormatting(align TextAlign, wrap bool) {
	formats := plainFormats
	if wrap {
		formats = wrappedFormats
	}
	l.must("HorzFormatting", controls.HorzFormatName(formats[min(align, TextJustify)]))
}

// TextAlign returns where its lines lie.
func (l Label) TextAlign() TextAlign {
	align, _ := l.formatting()
	return sampled(l.Widget, "textAlign", align)
}

// SetTextAlign sets where its lines lie.
func (l Label) SetTextAlign(align TextAlign) {
	_, wrap := l.formatting()
	l.setFormatting(align, wrap)
}

// Wrap reports whether its lines break at its width.
func (l Label) Wrap() bool {
	_, wrap := l.formatting()
	return sampled(l.Widget, "wrap", wrap)
}

// SetWrap breaks its lines at its width. Unless it is given a height, it grows to hold them.
func (l Label) SetWrap(on bool) {
	align, _ := l.formatting()
	l.setFormatting(align, on)
}

// Color returns the colour of its text.
func (l Label) Color() geom.Color { return l.colorOf("TextColours", "NormalTextColour") }

// SetColor sets the colour of its text. It fails if the look has no property for that.
func (l Label) SetColor(c geom.Color) error {
	return l.setColorOf(c, "TextColours", "NormalTextColour")
}

// Image shows a picture.
type Image struct{ Widget }

// Image returns the name of its picture, or "".
func (i Image) Image() string { return i.text("Image") }

// SetImage names an image of an imageset, such as "Icons/Sword", or a picture file,
// such as "textures:logo.png". One that is missing is a warning when it is drawn.
func (i Image) SetImage(name string) error { return i.SetProperty("Image", name) }

// Color returns what its picture is multiplied by.
func (i Image) Color() geom.Color { return i.colorOf("ImageColours", "ImageColour") }

// SetColor tints its picture. It fails if the look has no property for that.
func (i Image) SetColor(c geom.Color) error { return i.setColorOf(c, "ImageColours", "ImageColour") }

// KeepAspect reports whether its picture keeps its proportions, as it does in the default skin.
func (i Image) KeepAspect() bool { return i.text("HorzFormatting") == "Fitted" }

// SetKeepAspect fits its picture within it, or with false stretches that over all of it.
func (i Image) SetKeepAspect(on bool) error {
	if on {
		return i.SetProperty("HorzFormatting", "Fitted")
	}
	return i.SetProperty("HorzFormatting", "Stretched")
}

// firstProperty returns the first of the names that skins have for something that
// the widget has a property for, or else the first of all.
func (w Widget) firstProperty(names ...string) string {
	for _, name := range names {
		if _, ok := w.w.Property(name); ok {
			return name
		}
	}
	return names[0]
}

func (w Widget) colorOf(names ...string) geom.Color {
	return sampled(w, names[0], colorOfARGB(w.w.ColourProperty(w.firstProperty(names...), 0xFFFFFFFF)[0]))
}

func colorOfARGB(argb uint32) geom.Color {
	channel := func(shift int) float32 { return float32(argb>>shift&0xFF) / 0xFF }
	return geom.RGBA(channel(16), channel(8), channel(0), channel(24))
}

func (w Widget) setColorOf(c geom.Color, names ...string) error {
	return w.SetProperty(w.firstProperty(names...), colorText(c))
}

// drawnAs reports whether w is a plain window whose look alone makes it a kind of
// widget, as CEGUI's "Generic/Label" is.
func drawnAs(w *ui.Widget, kind string) bool {
	typ := w.Type()
	return w.Behaviour == nil && w.Look() != nil && strings.HasPrefix(typ[strings.LastIndex(typ, "/")+1:], kind)
}

func (p *Plugin) registerLabels() {
	label := define[Label](p, class{
		Name: "Label", Base: baseClass, Type: "Label", Doc: "A text.",
		Is: func(w *ui.Widget) bool { return behaves[*controls.StaticText](w) || drawnAs(w, "Label") },
	})
	label.property("textAlign", "Where its lines lie across it.", Label.TextAlign, Label.SetTextAlign)
	label.property("wrap", "Whether its lines break at its width.", Label.Wrap, Label.SetWrap)
	label.property("color", "The colour of its text.", Label.Color, Label.SetColor)

	image := define[Image](p, class{
		Name: "Image", Base: baseClass, Type: "Image", Doc: "A picture.",
		Is: func(w *ui.Widget) bool { return behaves[*controls.StaticImage](w) || drawnAs(w, "Image") },
	})
	image.property("image", `An image of an imageset, such as "Icons/Sword", or a file, such as "textures:logo.png".`, Image.Image, Image.SetImage)
	image.property("keepAspect", "Whether its picture keeps its proportions, and is not stretched over all of it.", Image.KeepAspect, Image.SetKeepAspect)
	image.property("color", "What its picture is multiplied by.", Image.Color, Image.SetColor)
}
