package edits

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/gui/internal/widgets/controls"
	"github.com/carina-engine/carina/internal/format/cegui"
)

// Classes returns the package's classes.
func Classes() []*ui.Class {
	return []*ui.Class{
		{
			Name: "CEGUI/Editbox", Focus: ui.ClickFocus, New: newBox,
			Properties: append(fieldProperties(), boxProperties()...),
		},
		{
			Name: "CEGUI/MultiLineEditbox", Focus: ui.ClickFocus, New: newArea,
			Properties: append(fieldProperties(), areaProperties()...), Ignored: []string{"SelectionBrushImage"},
		},
		{Name: "CEGUI/Spinner", New: newSpinner, Properties: spinnerProperties()},
	}
}

// shared makes a property of what a Box and an Area have in common.
func shared[T any](kind func(string, func(Editor) T, func(Editor, T)) ui.Property, name string, get func(*Field) T, set func(*Field, T)) ui.Property {
	return kind(name, func(e Editor) T { return get(e.Editing()) }, func(e Editor, v T) { set(e.Editing(), v) })
}

func fieldProperties() []ui.Property {
	start := func(f *Field) int { start, _ := f.Selection(); return start }
	length := func(f *Field) int { start, end := f.Selection(); return end - start }
	return []ui.Property{
		shared(ui.Bool[Editor], "ReadOnly", (*Field).ReadOnly, (*Field).SetReadOnly),
		shared(ui.String[Editor], "Placeholder", (*Field).Placeholder, (*Field).SetPlaceholder),
		shared(ui.Int[Editor], "MaxTextLength", (*Field).MaxLength, (*Field).SetMaxLength),
		shared(ui.Int[Editor], "CaretIndex", (*Field).Caret, (*Field).SetCaret),
		shared(ui.Int[Editor], "SelectionStart", start, func(f *Field, at int) { f.Select(at, at+length(f)) }),
		shared(ui.Int[Editor], "SelectionLength", length, func(f *Field, n int) { f.Select(start(f), start(f)+min(max(n, 0), f.length)) }),
		ui.Bool("BlinkCaret", func(e Editor) bool { return !e.Editing().blink.steady }, func(e Editor, on bool) { e.Editing().blink.steady = !on }),
		ui.NumberField("BlinkCaretTimeout", func(e Editor) *float32 { return &e.Editing().blink.period }),
	}
}

func boxProperties() []ui.Property {
	return []ui.Property{
		ui.Bool("MaskText", (*Box).Secret, (*Box).SetMasked),
		ui.Value("MaskCodepoint", parseMask, func(r rune) string { return strconv.Itoa(int(r)) }, func(b *Box) rune { return b.mask }, func(b *Box, r rune) {
			b.mask, b.stale = r, true
		}),
		{
			Name: "ValidationString",
			Get:  func(w *ui.Widget) string { return w.Behaviour.(*Box).Pattern() },
			Set:  func(w *ui.Widget, source string) error { return w.Behaviour.(*Box).SetPattern(source) },
		},
		ui.Choice("TextFormatting", []string{"LeftAligned", "CentreAligned", "RightAligned"},
			func(b *Box) uint8 { return uint8(b.format) }, func(b *Box, f uint8) { b.format = cegui.Format(f) }),
	}
}

func parseMask(text string) (rune, error) {
	n, err := strconv.ParseInt(strings.TrimSpace(text), 10, 32)
	if err != nil || !unicode.IsGraphic(rune(n)) || unicode.IsMark(rune(n)) {
		return 0, fmt.Errorf("%q is not the number of a visible character, such as 42 for *", text)
	}
	return rune(n), nil
}

func areaProperties() []ui.Property {
	return append(controls.ScrollerProperties(func(a *Area) *controls.Scroller { return &a.scroller }),
		ui.Bool("WordWrap", (*Area).Wrap, (*Area).SetWrap),
		ui.Bool("LineNumbers", (*Area).LineNumbers, (*Area).SetLineNumbers),
		ui.Bool("Code", (*Area).Code, (*Area).SetCode),
		ui.Int("MaxLines", (*Area).MaxLines, (*Area).SetMaxLines),
		ui.Int("LineGap", func(a *Area) int { return int(a.gap) }, func(a *Area, pixels int) {
			const most = 256
			a.gap = float32(min(max(pixels, 0), most))
			a.refresh()
		}),
		ui.Int("IndentSpaces", func(a *Area) int { return strings.Count(a.indent, " ") }, func(a *Area, n int) {
			const most = 16
			if a.indent = "\t"; n > 0 {
				a.indent = strings.Repeat(" ", min(n, most))
			}
		}),
	)
}

func spinnerProperties() []ui.Property {
	parse := func(text string) (float64, error) {
		v, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
		if err != nil || math.IsNaN(v) || math.IsInf(v, 0) {
			return 0, fmt.Errorf("%q is not a number", text)
		}
		return v, nil
	}
	format := func(v float64) string { return strconv.FormatFloat(v, 'f', -1, 64) }
	return []ui.Property{
		ui.Value("CurrentValue", parse, format, (*Spinner).Value, (*Spinner).SetValue),
		ui.Value("MinimumValue", parse, format, (*Spinner).Min, (*Spinner).SetMin),
		ui.Value("MaximumValue", parse, format, (*Spinner).Max, (*Spinner).SetMax),
		ui.Value("StepSize", parse, format, (*Spinner).Step, (*Spinner).SetStep),
		ui.Choice("TextInputMode", modeNames, (*Spinner).Mode, (*Spinner).SetMode),
	}
}
