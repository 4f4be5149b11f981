// Package inspector edits values by their types. A [Sheet] does so for any labelled
// values, and [Open] adds the panel that shows the selected objects in one.
package inspector

import (
	"reflect"
	"strconv"

	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/look"
	"github.com/carina-engine/carina/editor/internal/shell"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/registry"
)

// Field is a labelled value. Values have the forms that package registry returns.
type Field struct {
	// Name shows in words: "turnSpeed" as "Turn Speed". Doc is its tooltip.
	Name, Doc string
	// Type decides the control. With nil, the value that it has does.
	Type reflect.Type
	// Min and Max limit a drag, unless both are 0. A number with both has a slider.
	Min, Max float64
	// Choices makes it one of these texts.
	Choices []string
	// Extensions narrows what is offered for an asset.ID, as in ".png".
	Extensions []string
	ReadOnly   bool

	Get func() any
	// Set takes a new value. Its error is shown below the field.
	Set func(value any) error
	// Default, unless it is nil, returns what the reset button gives to Set.
	// The button shows while the value is another.
	Default func() any
}

// Sheet is a column of sections. It remembers what is folded, by title and name.
type Sheet struct {
	gui.Column
	// Drag, unless it is nil, is told when a drag starts. The calls of Set until
	// end are one change, which is to be taken back unless keep is true.
	Drag func(label string) (end func(keep bool))

	core     *core.Core
	shell    *shell.Shell
	sections []*Section
	open     map[string]bool // what the user has unfolded or folded, and the vectors whose proportions are kept
	typed    func()          // stores the text that is being typed
	dragged  gui.Widget
	endDrag  func(keep bool)
}

// NewSheet adds a sheet named "sheet", as wide as its parent. Put it in a scroll pane.
func NewSheet(parent gui.Handle, c *core.Core, s *shell.Shell) *Sheet {
	sheet := &Sheet{Column: gui.Add[gui.Column](parent, "sheet"), core: c, shell: s, open: map[string]bool{}}
	sheet.SetSpacing(look.Gap)
	set(sheet.Widget, "Width", "100%")
	c.Finishing.On(sheet.finishTyping)
	return sheet
}

// Clear takes all sections away. What was being typed or dragged is kept first.
func (s *Sheet) Clear() {
	s.Finish()
	s.sections = nil
	s.ClearChildren()
}

// Finish stores what is being typed, and ends a drag.
func (s *Sheet) Finish() {
	s.finishTyping()
	s.release(true)
}

func (s *Sheet) finishTyping() {
	if typed := s.typed; typed != nil {
		typed()
	}
}

// Refresh reads the values that show again. It leaves a field that is being typed in.
func (s *Sheet) Refresh() {
	for _, section := range s.sections {
		section.refresh()
	}
	if s.endDrag != nil && !s.dragged.Alive() {
		s.release(true)
	}
}

func (s *Sheet) grab(w gui.Widget, label string) {
	s.Finish()
	if s.dragged, s.endDrag = w, func(bool) {}; s.Drag != nil {
		s.endDrag = s.Drag(label)
	}
}

func (s *Sheet) release(keep bool) {
	if end := s.endDrag; end != nil {
		s.dragged, s.endDrag = gui.Widget{}, nil
		end(keep)
		s.Refresh()
	}
}

// isOpen returns what the user has chosen for a fold, or else how it is at first.
func (s *Sheet) isOpen(key string, atFirst bool) bool {
	if open, chosen := s.open[key]; chosen {
		return open
	}
	return atFirst
}

// Section is a heading with fields below it, which a click folds away.
type Section struct {
	sheet  *Sheet
	key    string
	open   bool
	head   gui.Row
	button gui.Button
	body   gui.Column
	// waiting makes the content when it first shows.
	waiting []func()
	rows    []func() // each reads its value and shows it
}

// Section adds a section after the others. Its doc is its tooltip.
func (s *Sheet) Section(title, doc string) *Section {
	section := s.newSection(s.Column, title, title, doc, look.SectionType, true)
	s.sections = append(s.sections, section)
	return section
}

func (s *Sheet) newSection(parent gui.Column, key, title, doc, skinType string, atFirst bool) *Section {
	box := gui.Add[gui.Column](parent, s.freeName(parent, title))
	box.SetSpacing(look.Gap)
	section := &Section{sheet: s, key: key, head: gui.Add[gui.Row](box, "head"), body: gui.Add[gui.Column](box, "body")}
	section.body.SetSpacing(lineGap)
	section.button = gui.Add[gui.Button](section.head, "fold", skinType)
	section.button.SetText(title)
	section.button.SetTooltip(doc)
	section.button.OnClicked(func() {
		s.open[key] = !section.open
		section.fold(!section.open)
	})
	section.fold(s.isOpen(key, atFirst))
	if skinType == look.SectionType {
		section.button.SetStretch(1)
	}
	return section
}

func (s *Section) fold(open bool) {
	s.open = open
	s.body.SetVisible(open)
	setArrow(s.button, open)
	s.refresh()
}

// Fold makes it folded, unless the user has chosen otherwise before. Call it before Add.
func (s *Section) Fold() { s.fold(s.sheet.isOpen(s.key, false)) }

func (s *Section) refresh() {
	if !s.open {
		return
	}
	waiting := s.waiting
	s.waiting = nil
	for _, row := range s.rows {
		row()
	}
	for _, build := range waiting {
		build()
	}
}

func (s *Section) whenOpen(build func()) {
	if s.open {
		build()
	} else {
		s.waiting = append(s.waiting, build)
	}
}

// Add adds a field after the others.
func (s *Section) Add(f Field) {
	sp := spec{name: f.Name, doc: f.Doc, typ: f.Type, choices: f.Choices, extensions: f.Extensions, readOnly: f.ReadOnly || f.Set == nil}
	if f.Min != 0 || f.Max != 0 {
		sp.limits = &limits{f.Min, f.Max}
	}
	sp.standard = f.Default
	s.add(sp, func() []any { return []any{f.Get()} }, func(c change) error { return f.Set(c(f.Get())) })
}

// add is Add for a value that each of several objects has.
func (s *Section) add(sp spec, values func() []any, apply func(change) error) {
	s.whenOpen(func() {
		l := newLine(s.sheet, s.body, s.key, sp, apply)
		row := func() { l.show(values()) }
		s.rows = append(s.rows, row)
		row()
	})
}

// group adds a folded section within this one, which fill fills when it is needed.
func (s *Section) group(title, doc string, fill func(*Section)) {
	s.whenOpen(func() {
		inner := s.sheet.newSection(s.body, s.key+"/"+title, title, doc, "FlatButton", false)
		s.rows = append(s.rows, inner.refresh)
		fill(inner)
	})
}

// freeName returns a name like the given one that no child of a widget has.
func (s *Sheet) freeName(parent gui.Column, like string) string {
	stem := registry.SafeName(like)
	name := stem
	for n := 2; !s.core.Registry.Child(parent.Entity(), name).IsZero(); n++ {
		name = stem + "_" + strconv.Itoa(n)
	}
	return name
}

// set sets a property that the editor's skin is known to have.
func set(w gui.Widget, property, value string) { _ = w.SetProperty(property, value) }

func setArrow(b gui.Button, open bool) {
	if open {
		set(b.Widget, "Image", look.Icon("down"))
	} else {
		set(b.Widget, "Image", look.Icon("right"))
	}
}

// stretch makes a widget take its share of a row, whatever it would prefer.
func stretch(w gui.Widget, share float32) {
	set(w, "Width", "1")
	w.SetStretch(share)
}
