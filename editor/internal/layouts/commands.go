package layouts

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/internal/preview"
)

const newLayout = `<?xml version="1.0" encoding="UTF-8"?>
<GUILayout version="4">
  <Window type="DefaultWindow" name="root">
  </Window>
</GUILayout>
`

var selectionMenu = []string{
	"Interface/Add Widget", "Interface/Rename", "Interface/Duplicate", "Interface/Delete", "",
	"Interface/Place in Pixels", "Interface/Place in Shares", "Interface/Fill the Parent", "Interface/Fit the Content", "",
	"Interface/Edit as Text",
}

func (w *workspace) addCommands() {
	editing := func() bool { return w.markup != nil && w.pane.Showing() }
	selected := func() bool { return editing() && w.selected != nil }
	inner := func() bool { return selected() && w.selected.number > 0 }
	sized := func() bool { return selected() && w.selected.declared() && !w.markup.dialog }
	free := func() bool { box, _ := w.box(); return sized() && !box.Placed }
	reshape := func(to func(preview.Box) area) func() error { return func() error { return w.setArea(to) } }
	do := func(run func()) func() error { return func() error { run(); return nil } }
	for _, command := range []core.Command{
		{Path: "New Layout", Run: do(w.askNew)},
		{Path: "Open Layout", Run: do(func() {
			w.s.ChooseFile("Open a layout", []string{".layout", ".xml"}, func(file asset.ID) { _ = w.c.Open(file, 0) }) // it shows its error
		})},
		{
			Path: "Load in the Game", Doc: "Makes the game's entry script load this layout.",
			Enabled: func() bool { return editing() && w.c.Mode() == core.Editing }, Run: func() error { return w.c.LoadLayoutInGame(w.document.File()) },
		},
		{
			Path: "Edit as Text", Shortcut: "Ctrl+E", Doc: "Shows the selected widget in the layout's text.", Run: do(w.showText),
			Enabled: func() bool { return w.document != nil && w.pane.Showing() },
		},
		{Path: "Add Widget", Shortcut: "Ctrl+A", Separator: true, Enabled: editing, Run: do(w.palette.ask)},
		{Path: "Rename", Shortcut: "F2", Enabled: selected, Run: w.outline.editName},
		{Path: "Duplicate", Shortcut: "Ctrl+D", Enabled: inner, Run: w.duplicate},
		{Path: "Delete", Shortcut: "Delete", Enabled: inner, Run: w.remove},
		{Path: "Cut", Shortcut: "Ctrl+X", Enabled: inner, Run: func() error { return w.copy(true) }},
		{Path: "Copy", Shortcut: "Ctrl+C", Enabled: selected, Run: func() error { return w.copy(false) }},
		{Path: "Paste", Shortcut: "Ctrl+V", Enabled: editing, Run: func() error { return w.paste(w.c.Input.Clipboard()) }},
		{Path: "Place in Pixels", Doc: "Keeps the widget where it is, whatever size its parent takes.", Separator: true, Enabled: free, Run: reshape(inPixels)},
		{Path: "Place in Shares", Doc: "Makes the widget's place and size follow its parent's size.", Enabled: free, Run: reshape(inShares)},
		{Path: "Fill the Parent", Enabled: free, Run: reshape(func(preview.Box) area { return area{2: {Share: 1}, 3: {Share: 1}} })},
		{Path: "Fit the Content", Enabled: sized, Run: reshape(func(box preview.Box) area { return area{box.Area[0], box.Area[1]} })},
		{
			Path: "Snap", Doc: "Draws dragged edges to others and to a grid. Alt does the opposite.", Separator: true,
			Checked: func() bool { return w.canvas.snapping }, Run: do(func() { w.canvas.snapping = !w.canvas.snapping }),
		},
		{Path: "Fit the View", Enabled: editing, Run: do(func() { w.canvas.fitted = true })},
	} {
		command.Path = "Interface/" + command.Path
		w.c.AddCommand(command)
	}
}

func inPixels(box preview.Box) area {
	a := areaOf(box)
	for i := range a {
		a[i] = length{Pixels: round(a[i].Pixels + a[i].Share*axis(box.Base.Size(), i%2))}
	}
	return a
}

func inShares(box preview.Box) area {
	a := inPixels(box)
	for i := range a {
		if room := axis(box.Base.Size(), i%2); room > 0 {
			a[i] = length{Share: a[i].Pixels / room}
		}
	}
	return a
}

func (w *workspace) askNew() {
	w.s.NewFile("New Layout", "gui/screen.layout", ".layout", func(file asset.ID) error {
		if err := w.c.WriteFile(file, []byte(newLayout)); err != nil {
			return err
		}
		return w.c.Open(file, 0)
	})
}

func (w *workspace) showText() {
	line := 0
	if w.selected != nil {
		line = w.markup.line(w.selected)
	} else if w.err != nil {
		line = w.c.ProblemOf(w.err.Error()).Line
	}
	w.document.ShowText(line)
}

// copy puts the selected window's text on the clipboard.
func (w *workspace) copy(cut bool) error {
	e := w.selected
	if e.isPart() {
		return errors.New("a part cannot be copied without its widget")
	}
	if w.c.Input.SetClipboard(w.markup.clipOf(e, e.start, e.end, "", nil).text); cut {
		return w.remove()
	}
	return nil
}

func (w *workspace) addTools() {
	s := w.s
	tools := s.ToolRow(w.pane, "tools")
	w.files = gui.Add[gui.ComboBox](tools, "files")
	w.files.SetPlaceholder("No layout is open")
	w.files.SetTooltip("The layouts that are open")
	w.files.SetSize(geom.V2(1, 0))
	w.files.SetStretch(1)
	w.files.OnAccepted(func(i int) {
		if i >= 0 && i < len(w.layouts) {
			w.layouts[i].Show(0)
		}
	})
	for _, b := range [][2]string{{"open", "Open Layout"}, {"script", "Edit as Text"}, {}, {"add", "Add Widget"}, {"duplicate", "Duplicate"}, {"delete", "Delete"}, {"snap", "Snap"}} {
		if b[0] == "" {
			s.ToolSeparator(tools)
		} else {
			s.CommandButton(tools, b[0], "Interface/"+b[1])
		}
	}
	w.sizes = gui.Add[gui.ComboBox](tools, "display")
	w.sizes.SetEditable(true)
	w.sizes.SetSize(geom.V2(120, 0))
	w.sizes.SetTooltip("The size of the display that the layout is shown on. Any other can be typed.")
	w.c.Fail(w.sizes.SetTexts("640 x 360", "800 x 600", "1024 x 768", "1280 x 720", "1920 x 1080", "2560 x 1080", "720 x 1280"))
	w.sizes.SetText("1280 x 720")
	w.sizes.OnAccepted(func(int) { w.c.Fail(w.setDisplay(w.sizes.Text())) })
	w.zoomButton = gui.Add[gui.Button](tools, "zoom", "FlatButton")
	w.zoomButton.SetText("100%")
	w.zoomButton.SetSize(geom.V2(52, 0))
	w.zoomButton.SetTooltip("Switches between 100% and the whole display. The wheel zooms, and the middle button pans.")
	w.zoomButton.OnClicked(func() {
		cv := &w.canvas
		if cv.fitted = !cv.fitted; !cv.fitted {
			middle := cv.display.Mul(0.5)
			if box, ok := w.box(); ok {
				middle = box.Rect.Min.Lerp(box.Rect.Max, 0.5)
			}
			cv.zoom, cv.corner = 1, cv.widget.Size().Mul(0.5).Sub(middle)
		}
	})
}

// offerSizes starts with the game's design size, if it has one.
func (w *workspace) offerSizes() {
	size := w.c.GUI.DesignSize()
	text := fmt.Sprintf("%.0f x %.0f", size.X, size.Y)
	if w.setDisplay(text) != nil {
		return
	}
	if !slices.ContainsFunc(w.sizes.Items(), func(item gui.ListItem) bool { return item.Text == text }) {
		w.c.Fail(w.sizes.AddItem(gui.ListItem{Text: text}))
	}
	w.sizes.SetText(text)
}

var displaySize = regexp.MustCompile(`^\s*(\d+)\s*[x×X, ]\s*(\d+)\s*$`)

func (w *workspace) setDisplay(text string) error {
	const least, most = 16, 16384
	if found := displaySize.FindStringSubmatch(text); found != nil {
		width, _ := strconv.Atoi(found[1]) // one that is too large is refused below
		height, _ := strconv.Atoi(found[2])
		if min(width, height) >= least && max(width, height) <= most {
			w.canvas.display, w.canvas.fitted = geom.V2(float32(width), float32(height)), true
			return nil
		}
	}
	return fmt.Errorf("%q is not a size such as 1280 x 720, with sides from %d to %d", text, least, most)
}
