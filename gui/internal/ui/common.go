package ui

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/carina-engine/carina/gui/internal/skin"
	"github.com/carina-engine/carina/internal/format/cegui"
)

// commonClass holds the properties of every widget.
func commonClass() *Class {
	return &Class{
		Properties: append(geometryProperties(), stateProperties()...),
		Ignored: []string{
			"AutoRenderingSurface", "AutoWindow", "DestroyedByParent", "DistributeCapturedInputs", "DragDropTarget",
			"MouseCursorImage", "MouseInputPropagationEnabled", "RestoreOldCapture", "Rotation", "TextParsingEnabled",
			"ModalColour", "UpdateMode", "WantsMultiClickEvents", "WindowRenderer", "LookNFeel",
		},
	}
}

// shape makes a property of a field on which the widget's box depends.
func shape[T any](name string, parse func(string) (T, error), format func(T) string, field func(*Widget) *T) Property {
	return Value(name, parse, format, func(w *Widget) T { return *field(w) }, func(w *Widget, v T) {
		*field(w) = v
		w.reshaped()
	})
}

// only makes a property of one dimension of the area.
func only(name string, dim func(*Area) *Dim, apply func(*Widget, Area)) Property {
	return Value(name, ParseDim, Dim.String, func(w *Widget) Dim { return *dim(&w.area) }, func(w *Widget, d Dim) {
		a := w.area
		if w.natural && w.sizedBy == sizedByNobody {
			a.Size = Pair{}
		}
		*dim(&a) = d
		apply(w, a)
	})
}

func geometryProperties() []Property {
	move := func(w *Widget, a Area) { w.SetPosition(a.Position) }
	sizeBut := func(other int) func(*Widget, Area) {
		return func(w *Widget, a Area) {
			left := w.sizedBy == sizedByLook || w.leftToLook[other]
			w.SetSize(a.Size)
			w.leftToLook[other] = left
		}
	}
	return []Property{
		Value("Area", ParseArea, Area.String, (*Widget).Area, (*Widget).SetArea),
		Value("Position", ParsePair, Pair.String, func(w *Widget) Pair { return w.area.Position }, (*Widget).SetPosition),
		Value("Size", ParsePair, Pair.String, func(w *Widget) Pair { return w.area.Size }, (*Widget).SetSize),
		only("XPosition", func(a *Area) *Dim { return &a.Position.X }, move),
		only("YPosition", func(a *Area) *Dim { return &a.Position.Y }, move),
		only("Width", func(a *Area) *Dim { return &a.Size.X }, sizeBut(1)),
		only("Height", func(a *Area) *Dim { return &a.Size.Y }, sizeBut(0)),
		shape("MinSize", ParsePair, Pair.String, func(w *Widget) *Pair { return &w.minSize }),
		shape("MaxSize", ParsePair, Pair.String, func(w *Widget) *Pair { return &w.maxSize }),
		alignment("HorizontalAlignment", 0, [...]string{"Left", "Centre", "Right"}, func(w *Widget) *cegui.Format { return &w.horz }),
		alignment("VerticalAlignment", 1, [...]string{"Top", "Centre", "Bottom"}, func(w *Widget) *cegui.Format { return &w.vert }),
		Choice("AspectMode", []string{"Ignore", "Shrink", "Expand"}, func(w *Widget) aspectMode { return w.aspect }, func(w *Widget, m aspectMode) {
			w.aspect = m
			w.reshaped()
		}),
		shape("AspectRatio", cegui.ParseNumber, FormatNumber, func(w *Widget) *float32 { return &w.aspectRatio }),
		shape("PixelAligned", cegui.ParseBool, strconv.FormatBool, func(w *Widget) *bool { return &w.pixelAligned }),
		shape("NonClient", cegui.ParseBool, strconv.FormatBool, func(w *Widget) *bool { return &w.nonClient }),
		shape("Margin", parseMargin, Margin.String, func(w *Widget) *Margin { return &w.margin }),
		shape("MarginProperty", parseMargin, Margin.String, func(w *Widget) *Margin { return &w.margin }),
		Value("Padding", parseSides, formatSides, (*Widget).sides, (*Widget).setSides),
		shape("Stretch", cegui.ParseNumber, FormatNumber, func(w *Widget) *float32 { return &w.stretch }),
		shape("ColumnSpan", cegui.ParseNumber, FormatNumber, func(w *Widget) *float32 { return &w.span }),
	}
}

func alignment(name string, axis int, words [3]string, field func(*Widget) *cegui.Format) Property {
	parse := func(text string) (cegui.Format, error) {
		if strings.EqualFold(text, "Center") {
			return cegui.Centre, nil
		}
		for i, word := range words {
			if strings.EqualFold(word, strings.TrimSpace(text)) {
				return cegui.Format(i), nil
			}
		}
		if f, ok := cegui.ParseFormat(text); ok && f <= cegui.End {
			return f, nil
		}
		return 0, fmt.Errorf("%q is not one of %s", text, strings.Join(words[:], ", "))
	}
	format := func(f cegui.Format) string { return words[f] }
	p := Value(name, parse, format, func(w *Widget) cegui.Format { return *field(w) }, func(w *Widget, f cegui.Format) {
		*field(w), w.aligned[axis] = f, true
		w.reshaped()
	})
	p.Words = words[:]
	return p
}

func stateProperties() []Property {
	return []Property{
		String("Name", (*Widget).Name, nil),
		Int("ID", func(w *Widget) int { return int(w.id) }, func(w *Widget, id int) { w.id = uint32(id) }),
		String("Text", (*Widget).Text, func(w *Widget, text string) {
			markup := w.ctx.trusted && w.readsMarkup()
			trusted := w.ctx.trusted
			w.ctx.trusted = false // for whatever a behaviour does in answer
			w.SetRichText(skin.Text{String: text, Markup: markup})
			w.ctx.trusted = trusted
		}),
		String("Font", func(w *Widget) string { return w.font }, (*Widget).SetFont),
		String("Skin", (*Widget).Skin, (*Widget).SetSkin),
		Number("FontSize", func(w *Widget) float32 { return w.fontSize }, (*Widget).SetFontSize),
		Number("Outline", func(w *Widget) float32 { return w.outline }, (*Widget).setOutline),
		Value("OutlineColour", cegui.ParseColour, func(argb uint32) string { return fmt.Sprintf("%08X", argb) },
			func(w *Widget) uint32 { return w.outlineColour }, func(w *Widget, argb uint32) { w.outlineColour = argb }),
		BoolField("Ellipsis", func(w *Widget) *bool { return &w.ellipsis }),
		Bool("Closable", (*Widget).Closable, (*Widget).SetClosable),
		BoolField("DragSource", func(w *Widget) *bool { return &w.dragSource }),
		Bool("DragCopy", func(w *Widget) bool { return !w.ghostless }, func(w *Widget, on bool) { w.ghostless = !on }),
		BoolField("DropTarget", func(w *Widget) *bool { return &w.dropTarget }),
		BoolField("Grabbable", func(w *Widget) *bool { return &w.grabbable }),
		Bool("Visible", (*Widget).Visible, (*Widget).SetVisible),
		Bool("Disabled", func(w *Widget) bool { return w.disabled }, func(w *Widget, on bool) { w.SetEnabled(!on) }),
		Number("Alpha", (*Widget).Alpha, (*Widget).SetAlpha),
		BoolField("InheritsAlpha", func(w *Widget) *bool { return &w.inheritsAlpha }),
		Bool("ClippedByParent", func(w *Widget) bool { return w.clipped }, (*Widget).SetClipped),
		Bool("ClipsChildren", func(w *Widget) bool { return !w.noClip }, (*Widget).SetClipsChildren),
		Bool("AlwaysOnTop", (*Widget).AlwaysOnTop, (*Widget).SetAlwaysOnTop),
		BoolField("RiseOnClickEnabled", func(w *Widget) *bool { return &w.rises }),
		BoolField("ZOrderingEnabled", func(w *Widget) *bool { return &w.reorders }),
		Bool("MousePassThroughEnabled", (*Widget).PassThrough, (*Widget).SetPassThrough),
		BoolField("MouseAutoRepeatEnabled", func(w *Widget) *bool { return &w.repeats }),
		NumberField("AutoRepeatDelay", func(w *Widget) *float32 { return &w.repeatDelay }),
		NumberField("AutoRepeatRate", func(w *Widget) *float32 { return &w.repeatRate }),
		String("TooltipText", (*Widget).Tooltip, func(w *Widget, text string) { w.tooltip, w.tipMarkup = text, w.ctx.trusted }),
		StringField("TooltipType", func(w *Widget) *string { return &w.tooltipType }),
		BoolField("InheritsTooltipText", func(w *Widget) *bool { return &w.inheritsTip }),
		Bool("Modal", (*Widget).Modal, (*Widget).SetModal),
		Bool("Topmost", func(w *Widget) bool { return w.topmost }, (*Widget).SetTopmost),
		Bool("Navigable", func(w *Widget) bool { return w.navigable }, (*Widget).SetNavigable),
		NumberField("TabIndex", func(w *Widget) *float32 { return &w.tabIndex }),
		Bool("Focusable", func(w *Widget) bool { return w.focusMode != NoFocus }, func(w *Widget, on bool) {
			if on {
				w.SetFocusMode(max(w.class.Focus, KeyFocus))
			} else {
				w.SetFocusMode(NoFocus)
			}
		}),
	}
}

// readsMarkup reports whether a file's text may be markup: never in what is typed into.
func (w *Widget) readsMarkup() bool {
	_, typed := w.Behaviour.(Typer)
	return !typed && w.BoolProperty("TextParsingEnabled", true)
}
