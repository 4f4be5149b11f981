// Package layouts is the editor's Interface workspace. A layout is a text document of
// package code, which every change here edits as little as it can.
package layouts

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/carina-engine/carina/editor/internal/code"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/shell"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/internal/preview"
	"github.com/carina-engine/carina/systems"
)

// followDelay is how many seconds a text that is edited out of view waits to be built for its warnings.
const followDelay = 0.5

type workspace struct {
	model
	c    *core.Core
	s    *shell.Shell
	pane *shell.Pane

	files, sizes gui.ComboBox
	zoomButton   gui.Button
	notice       gui.Label
	canvas       canvas
	outline      outline
	palette      palette
	properties   properties
	events       events

	layouts []*code.Document // those that are open
	percent int              // that the zoom button shows
	wait    float32
	assets  uint64   // their generation when the layout was last built for them
	covered []func() // each shows again a panel that one of ours has covered
}

// Open adds the workspace and its panels, and then opens the Script workspace, which holds its texts.
func Open(c *core.Core, s *shell.Shell) error {
	_, err := open(c, s)
	return err
}

func open(c *core.Core, s *shell.Shell) (*workspace, error) {
	w := &workspace{c: c, s: s, pane: s.Workspace("Interface", "layout")}
	texts, err := code.Open(c, s)
	if err != nil {
		return nil, err
	}
	texts.Elsewhere, w.stale = w.take, true
	w.addCommands()
	w.addTools()
	w.notice = hint(w.pane, "")
	cv := &w.canvas
	*cv = canvas{workspace: w, widget: gui.Add[gui.Widget](w.pane, "canvas"), display: geom.V2(1280, 720), zoom: 1, fitted: true, snapping: true, hovered: -1}
	cv.widget.SetStretch(1)
	w.view = preview.New(cv.widget, preview.Handlers{Pointer: cv.point, Wheel: cv.wheel, Key: cv.key, Grip: cv.grip})
	s.ContextMenu(cv.widget, selectionMenu...)
	w.outline.build(w)
	w.palette.build(w)
	w.properties.build(w)

	w.pane.OnShown(w.arrive)
	w.pane.On("hidden", func([]any) { w.leave() })
	c.DocumentsChanged.On(w.listFiles)
	c.App.Systems.Add(systems.FrameUpdate, "editor.layouts", w.update, systems.After(gui.UpdateSystem))
	return w, w.events.build(w)
}

// hint adds the text that fills a pane while it has nothing to show.
func hint(pane *shell.Pane, text string) gui.Label {
	label := gui.Add[gui.Label](pane, "empty", "Hint")
	label.SetText(text)
	label.SetWrap(true)
	label.SetTextAlign(gui.TextCenter)
	label.SetStretch(1)
	return label
}

// layoutStart matches a text whose first element is a layout's or a dialog's.
var layoutStart = regexp.MustCompile(`^(?s:\s|<\?.*?\?>|<!--.*?-->|<!DOCTYPE[^>]*>)*<(dialog|GUILayout)[\s/>]`)

func isLayout(d *code.Document) bool {
	extension := strings.ToLower(path.Ext(string(d.File())))
	return extension == ".layout" || extension == ".xml" && layoutStart.MatchString(d.Source())
}

// take shows a document here, if it is a layout without an error.
func (w *workspace) take(d *code.Document) bool {
	if !isLayout(d) {
		return false
	}
	if w.turnTo(d); w.err != nil {
		return false
	}
	w.pane.Show()
	w.c.SetFront(d)
	w.listFiles()
	w.refresh()
	w.canvas.widget.Focus()
	return true
}

func (w *workspace) turnTo(d *code.Document) {
	if d == w.document {
		w.sync()
		return
	}
	w.properties.sheet.Finish()
	w.canvas.release(false)
	if w.document == nil {
		w.offerSizes()
	}
	if w.model = (model{view: w.view, document: d, stale: true}); d != nil {
		w.assets = w.c.App.Assets.Generation()
		w.show(d.Source())
	}
}

// listFiles follows the documents that are open.
func (w *workspace) listFiles() {
	was := w.layouts
	w.layouts = nil
	var names []string
	for _, open := range w.c.Documents() {
		if d, ok := open.(*code.Document); ok && (d == w.document || isLayout(d)) {
			name := string(d.File())
			if d.Dirty() {
				name += " *"
			}
			w.layouts, names = append(w.layouts, d), append(names, name)
		}
	}
	for _, d := range was {
		if !slices.Contains(w.layouts, d) {
			w.c.SetProblems(problemSource(d))
		}
	}
	if front, _ := w.c.Front().(*code.Document); slices.Contains(w.layouts, front) {
		w.turnTo(front)
	} else if !slices.Contains(w.layouts, w.document) {
		w.turnTo(append(w.layouts, nil)[0])
		if w.pane.Showing() && w.document != nil && len(was) > len(w.layouts) {
			defer w.document.Show(0)
		}
	}
	w.c.Fail(w.files.SetTexts(names...))
	w.c.Fail(w.files.SetSelected(slices.Index(w.layouts, w.document)))
}

func problemSource(d *code.Document) string { return "layout " + string(d.File()) }

// arrive brings up the panels that go with the workspace.
func (w *workspace) arrive() {
	w.covered = append(w.covered, w.outline.pane.Cover(), w.properties.pane.Cover())
	if w.document != nil {
		w.c.SetFront(w.document)
	}
}

func (w *workspace) leave() {
	w.properties.sheet.Finish()
	for _, uncover := range w.covered {
		uncover()
	}
	w.covered = nil
}

func (w *workspace) update(t systems.Tick) {
	showing := w.pane.Showing()
	if w.document != nil && !showing && w.document.Source() != w.text {
		if w.wait += t.RealDt; w.wait < followDelay {
			return
		}
	}
	w.wait = 0
	w.sync()
	if now := w.c.App.Assets.Generation(); now != w.assets && w.document != nil && !w.canvas.drag.held {
		w.assets = now // a skin, a text or an import may have changed
		w.show(w.text)
	}
	if w.stale {
		w.refresh()
	}
	if !showing || w.markup == nil {
		return
	}
	w.canvas.draw()
	if percent := int(round(100 * w.canvas.zoom)); percent != w.percent {
		w.percent = percent
		w.zoomButton.SetText(strconv.Itoa(percent) + "%")
	}
}

// refresh brings the panes up to date with the model.
func (w *workspace) refresh() {
	w.stale = false
	w.canvas.widget.SetVisible(w.markup != nil)
	w.notice.SetVisible(w.markup == nil)
	w.notice.SetText("Double-click a layout among the assets, or choose Interface > New Layout.")
	w.outline.refresh()
	w.palette.refresh()
	w.properties.refresh()
	w.events.refresh()
	if w.document == nil || w.gesture {
		return
	}
	var problems []core.Problem
	for _, warning := range w.warnings {
		p := w.c.ProblemOf(warning)
		p.Warning = true
		problems = append(problems, p)
	}
	if w.err != nil {
		p := w.c.ProblemOf(w.err.Error())
		problems = append(problems, p)
		w.notice.SetText(fmt.Sprintf("%s, line %d: %s\nRepair it with Interface > Edit as Text.", p.File, p.Line, p.Text))
	}
	w.c.SetProblems(problemSource(w.document), problems...)
}
