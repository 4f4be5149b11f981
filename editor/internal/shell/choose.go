package shell

import (
	"slices"
	"strings"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/editor/internal/folders"
	"github.com/carina-engine/carina/editor/internal/look"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui"
)

// A Choice is a row of [Shell.Choose].
type Choice struct {
	Text   string
	Detail string // at the right: a shortcut, a folder or a base class
	Doc    string // below the list while the row is selected
	Icon   string // an image, as package look returns them
	Last   bool   // it comes after all others that match, unless the query is its whole text
}

// listKeys gives the rows that a key moves by, while the search field has the focus.
var listKeys = map[string]int{"up": -1, "down": 1, "pageup": -10, "pagedown": 10}

// Choose shows a list that typing narrows, and calls chosen with an index unless it is cancelled.
func (s *Shell) Choose(title string, choices []Choice, chosen func(index int)) {
	s.choose(title, "Choose", choices, chosen)
}

// ChooseFile offers the game's files that end in one of the extensions, such as ".glb"
// or ".scene.json", or all if none is given.
func (s *Shell) ChooseFile(title string, extensions []string, chosen func(file asset.ID)) {
	s.chooseAmong(title, "Choose", folders.All(s.core.App.Assets, extensions...), chosen)
}

func (s *Shell) chooseAmong(title, verb string, files []asset.ID, chosen func(asset.ID)) {
	choices := make([]Choice, len(files))
	for i, file := range files {
		_, name := folders.Split(file)
		choices[i] = Choice{Text: name, Detail: strings.TrimSuffix(string(file), name), Icon: look.FileIcon(file)}
	}
	s.choose(title, verb, choices, func(i int) { chosen(files[i]) })
}

func (s *Shell) choose(title, verb string, choices []Choice, chosen func(index int)) {
	s.showDialog(title, geom.V2(560, 480), func(d *dialog) {
		var shown []int
		box, list, doc := gui.Add[gui.EditBox](d.body, "search"), gui.Add[gui.ListBox](d.body, "list"), d.label("doc", "")
		accept := func() {
			if row := list.Selected(); row >= 0 {
				d.finish(func() { chosen(shown[row]) })
			}
		}
		ok := d.button(verb, accept)
		d.button("Cancel", d.window.Close)
		hasDocs := slices.ContainsFunc(choices, func(c Choice) bool { return c.Doc != "" })
		describe := func() {
			row, text := list.Selected(), "Nothing matches."
			if row >= 0 {
				text = choices[shown[row]].Doc
			} else if len(choices) == 0 {
				text = "There is nothing to choose from."
			}
			doc.SetText(text)
			doc.SetVisible(hasDocs || row < 0)
			ok.SetEnabled(row >= 0)
		}
		narrow := func(query string) {
			shown = search(query, choices)
			s.core.Fail(list.SetSource(len(shown), func(row int) gui.ListItem {
				c := choices[shown[row]]
				return gui.ListItem{Text: c.Text, Cells: []string{c.Detail}, Icon: c.Icon}
			}))
			s.core.Fail(list.SetSelected(min(0, len(shown)-1)))
			describe()
		}
		d.key = func(control string) bool {
			by := listKeys[control]
			if by == 0 || !box.Focused() {
				return false
			}
			s.core.Fail(list.SetSelected(min(max(list.Selected()+by, 0), len(shown)-1)))
			return true
		}
		d.window.SetMinSize(geom.V2(320, 260))
		s.set(list.Widget, "Columns", `[{"text": ""}, {"text": "", "width": "36%", "align": "right"}]`)
		list.SetStretch(1)
		list.SetIconSize(look.IconSize)
		list.OnChanged(func(int) { describe() })
		list.OnAccepted(func(int) { accept() })
		doc.SetSize(geom.V2(0, 48))
		s.set(doc.Widget, "VertFormatting", "TopAligned")
		s.core.Fail(doc.SetColor(look.Muted))
		box.SetPlaceholder("Search")
		box.OnChanged(narrow)
		box.OnAccepted(func(string) { accept() })
		box.Focus()
		narrow("")
	})
}
