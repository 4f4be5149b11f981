package layouts

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/carina-engine/carina/editor/internal/look"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/registry"
)

// events lists the selected widget's signals, with the functions that its Event elements name.
type events struct {
	*workspace
	box   gui.Column
	list  gui.ListBox
	tools [3]gui.Button
	rows  []eventRow
}

type eventRow struct {
	signal   registry.Signal
	element  *element // nil if nothing handles it
	function string
}

func (v *events) build(w *workspace) error {
	v.workspace, v.box = w, gui.Add[gui.Column](w.properties.pane, "events")
	tools := w.s.ToolRow(v.box, "tools")
	title := gui.Add[gui.Label](tools, "title")
	title.SetText("Events")
	title.SetStretch(1)
	on := func(run func(eventRow)) func() {
		return func() {
			if i := v.list.Selected(); i >= 0 && i < len(v.rows) {
				run(v.rows[i])
			}
		}
	}
	v.tools = [...]gui.Button{
		w.s.ToolButton(tools, "link", "Name the function that handles this event", on(v.ask)),
		w.s.ToolButton(tools, "script", "Go to the function (double-click)", on(v.open)),
		w.s.ToolButton(tools, "remove", "Disconnect the function", on(func(r eventRow) { w.c.Fail(v.connect(r.signal.Name, r.function, "")) })),
	}
	v.list = gui.Add[gui.ListBox](v.box, "list")
	v.list.SetSize(geom.V2(0, 6*look.RowHeight))
	v.list.SetSortable(false)
	v.list.OnAccepted(func(int) { on(v.open)() })
	v.list.OnChanged(func(int) { v.enable() })
	return v.list.SetColumns([]gui.ListColumn{{Text: "Signal", Share: 0.42}, {Text: "Function"}})
}

func (v *events) enable() {
	i := v.list.Selected()
	chosen := i >= 0 && i < len(v.rows)
	for k, button := range v.tools {
		button.SetEnabled(chosen && (k == 0 || v.rows[i].element != nil))
	}
}

// signals lists the selected widget's, those of its own class first.
func (v *events) signals() (all []registry.Signal) {
	r := v.c.Registry
	for name := v.view.Class(v.selected.number); name != ""; {
		class, _ := r.Class(name) // the interface has registered it
		for _, component := range class.Components {
			all = append(all, registryx.TypeNamed(r, component).Signals()...)
		}
		name = class.Base
	}
	return all
}

// read lists the events that have a function, and then the other signals.
func (v *events) read() (rows []eventRow) {
	e := v.selected
	if e == nil || e.imports() || v.markup.dialog {
		return nil
	}
	signals := v.signals()
	for _, child := range e.children {
		if child.tag != "Event" {
			continue
		}
		r := eventRow{registry.Signal{Name: v.view.Signal(child.get("name")), Doc: "This widget has no such signal."}, child, child.get("function")}
		if i := slices.IndexFunc(signals, func(s registry.Signal) bool { return strings.EqualFold(s.Name, r.signal.Name) }); i >= 0 {
			r.signal = signals[i]
		}
		rows = append(rows, r)
	}
	for _, s := range signals {
		if !slices.ContainsFunc(rows, func(r eventRow) bool { return r.signal.Name == s.Name }) {
			rows = append(rows, eventRow{signal: s})
		}
	}
	return rows
}

func (v *events) refresh() {
	v.rows = v.read()
	items := make([]gui.ListItem, len(v.rows))
	for i, r := range v.rows {
		if items[i] = (gui.ListItem{Text: r.signal.Name, Cells: []string{r.function}, Tooltip: r.signal.Doc}); r.element != nil {
			items[i].Color = look.Good
		}
	}
	v.c.Fail(v.list.SetItems(items))
	v.box.SetVisible(len(items) > 0)
	v.enable()
}

// openFirst goes to the selected widget's first handler, if it has one.
func (v *events) openFirst() {
	if rows := v.read(); len(rows) > 0 && rows[0].element != nil {
		v.open(rows[0])
	}
}

func (v *events) open(r eventRow) {
	if r.element == nil {
		v.ask(r)
	} else {
		v.c.Fail(v.goToHandler(r.function, r.signal))
	}
}

var (
	functionName = regexp.MustCompile(`^([^#]+#)?[\pL_$][\pL\pN_$]*$`)
	nameWords    = regexp.MustCompile(`[\pL\pN]+`)
)

func (v *events) ask(r eventRow) {
	suggested := r.function
	if suggested == "" {
		suggested = "on"
		for _, word := range nameWords.FindAllString(v.markup.name(v.selected)+" "+r.signal.Name, -1) {
			letters := []rune(word)
			suggested += strings.ToUpper(string(letters[0])) + string(letters[1:])
		}
	}
	label := "A function that the entry script exports, or module.js#name"
	v.s.Prompt("Handle "+r.signal.Name, label, suggested, func(function string) error {
		if function = strings.TrimSpace(function); !functionName.MatchString(function) {
			return fmt.Errorf("%q is not the name of a function", function)
		}
		if err := v.connect(r.signal.Name, r.function, function); err != nil {
			return err
		}
		v.c.Fail(v.goToHandler(function, r.signal))
		return nil
	})
}

// connect gives a signal another function in the place of one. Either may be "" for none.
func (v *events) connect(signal, old, function string) error {
	return v.changeSelected(func(text *markup, e *element) error {
		rows := v.read()
		i := slices.IndexFunc(rows, func(r eventRow) bool { return r.signal.Name == signal && r.function == old })
		switch {
		case i < 0:
			return errors.New("the widget no longer has that event")
		case old == "":
			event := text.tag("Event", "name", signal, "function", function)
			return v.try(apply(text.text, text.insert(e, e.lastOf("Event", "Property"), true, event)), e.start)
		case function == "":
			return v.try(text.drop(rows[i].element), e.start)
		}
		return v.try(apply(text.text, text.setAttribute(rows[i].element, "function", function)), e.start)
	})
}
