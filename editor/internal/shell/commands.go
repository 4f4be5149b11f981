package shell

import (
	"strings"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/folders"
)

const (
	paletteCommand   = "Tools/Command Palette"
	quickOpenCommand = "File/Quick Open"
)

func (s *Shell) addCommands() {
	do := func(f func()) func() error { return func() error { f(); return nil } }
	for _, c := range []core.Command{
		{Path: quickOpenCommand, Shortcut: "Ctrl+P", Doc: "Opens a file by a part of its name.", Separator: true, Run: do(s.quickOpen)},
		{Path: paletteCommand, Shortcut: "Ctrl+Shift+P", Doc: "Runs a command by a part of its name.", Run: do(s.palette)},
		{
			Path: "View/Docks/Bottom", Shortcut: "Ctrl+J", Doc: "Folds and unfolds the bottom dock.", Run: do(s.toggleBottom),
			Checked: func() bool { return s.docks[Bottom].current != nil },
		},
		{
			Path: "View/Docks/Sides", Shortcut: "Ctrl+B", Doc: "Hides and shows the docks at the sides.", Run: do(func() { s.setBare(!s.bare) }),
			Checked: func() bool { return !s.bare },
		},
		{Path: "View/Docks/Reset", Doc: "Gives the docks their first sizes and tabs.", Separator: true, Run: do(s.resetLayout)},
		{Path: "Help/Shortcuts", Shortcut: "F1", Doc: "Lists the commands that have keys.", Run: do(s.shortcuts)},
	} {
		s.core.AddCommand(c)
	}
}

func (s *Shell) palette() {
	s.chooseCommand("Command Palette", func(c core.Command) bool { return c.Path != paletteCommand && enabled(c) })
}

func (s *Shell) shortcuts() {
	s.chooseCommand("Shortcuts", func(c core.Command) bool { return c.Shortcut != "" })
}

func (s *Shell) chooseCommand(title string, offered func(core.Command) bool) {
	var choices []Choice
	var paths []string
	for _, c := range s.sortedCommands() {
		if offered(c) {
			choices = append(choices, Choice{Text: strings.ReplaceAll(c.Path, "/", " › "), Detail: c.Shortcut, Doc: c.Doc})
			paths = append(paths, c.Path)
		}
	}
	s.choose(title, "Run", choices, func(i int) { s.run(paths[i]) })
}

func (s *Shell) quickOpen() {
	var files []asset.ID
	for _, file := range folders.All(s.core.App.Assets) {
		if folders.IsText(file) {
			files = append(files, file)
		}
	}
	s.chooseAmong("Quick Open", "Open", files, func(file asset.ID) {
		_ = s.core.Open(file, 0) // it shows the error
	})
}
