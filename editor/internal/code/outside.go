package code

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/term"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/shell"
)

const (
	outsideCommand = "Script/Open in My Own Editor"
	// preferenceFile holds the command line that the user has chosen.
	preferenceFile asset.ID = "user:editor/own-editor.txt"
)

func (w *Workspace) addOutsideCommands() {
	c := w.c
	c.AddCommand(core.Command{
		Path: outsideCommand, Shortcut: "Ctrl+Shift+E", Separator: true,
		Doc:     "Opens the file in front in another program. What is saved there shows here.",
		Enabled: func() bool { return c.Front().File() != "" },
		Run:     func() error { return w.saveAndOpenOutside(c.Front().File()) },
	})
	w.s.AddFileAction(shell.FileAction{
		Title: path.Base(outsideCommand), Run: w.saveAndOpenOutside,
		Takes: func(file asset.ID) bool { return slices.Contains(textExtensions, extensionOf(file)) },
	})
	c.AddCommand(core.Command{Path: "Script/Choose My Own Editor", Run: func() error {
		const label = "A command, which may have {file} and {line}. Without one, VISUAL or EDITOR is used."
		w.s.Prompt("My own editor", label, w.preference(), func(text string) error {
			if words := splitWords(text); len(words) > 0 {
				if _, err := exec.LookPath(words[0]); err != nil {
					return fmt.Errorf("there is no program %q; put a path with spaces in quotes", words[0])
				}
			}
			return c.App.Assets.Write(preferenceFile, []byte(text))
		})
		return nil
	}})
}

func (w *Workspace) preference() string {
	data, _ := w.c.App.Assets.Read(preferenceFile) // there may be none
	return strings.TrimSpace(string(data))
}

func (w *Workspace) saveAndOpenOutside(id asset.ID) error {
	d := w.c.Document(id)
	if d == nil || !d.Dirty() {
		return w.openOutside(id)
	}
	w.s.Ask("Unsaved changes", fmt.Sprintf("Save %s before it opens in your editor?", id), []string{"Save", "Cancel"}, func(button int) {
		if button == 0 && w.c.Save(d) == nil {
			w.c.Fail(w.openOutside(id))
		}
	})
	return nil
}

func (w *Workspace) openOutside(id asset.ID) error {
	file, err := w.c.App.Assets.Path(id)
	if err != nil {
		return err
	} else if _, err := os.Stat(file); err != nil || !filepath.IsAbs(file) {
		return fmt.Errorf("%s is not a file on disk", id)
	}
	line := 1
	if d, ok := w.c.Document(id).(*Document); ok {
		line = d.area.Line()
	}
	choices := []string{w.preference(), os.Getenv("VISUAL"), os.Getenv("EDITOR")}
	words, inTerminal := commandFor(choices, term.IsTerminal(int(os.Stdin.Fd())), file, line)
	program := exec.Command(words[0], words[1:]...)
	if inTerminal {
		program.Stdin, program.Stdout, program.Stderr = os.Stdin, os.Stdout, os.Stderr
	}
	if err := program.Start(); err != nil {
		return fmt.Errorf("cannot start %s: %w; see Script > Choose My Own Editor", words[0], errors.Unwrap(err))
	}
	log := w.c.App.Log
	go func() {
		if err := program.Wait(); err != nil {
			log.Warn(fmt.Sprintf("%s ended with %v; see Script > Choose My Own Editor", words[0], err))
		}
	}()
	w.c.Say(fmt.Sprintf("Opened %s in %s", id, filepath.Base(words[0])))
	return nil
}

// lineArguments gives the programs that take a line, by the way in which they do.
var lineArguments = map[string]string{
	"--goto {file}:{line}": "code code-insiders codium cursor",
	"{file}:{line}":        "subl sublime_text zed zeditor hx helix",
	"--line {line} {file}": "goland idea webstorm kate kwrite mate",
	"+{line} {file}":       "vi vim nvim gvim mvim nano pico micro joe kak emacs emacsclient gedit geany bbedit",
	"-n{line} {file}":      "notepad++",
}

const terminalEditors = "vi vim nvim nano pico micro joe kak hx helix ed"

func listed(list, word string) bool { return slices.Contains(strings.Fields(list), word) }

// commandFor returns the first command line that can be used, or else the system's, as words.
// One that needs a terminal is passed over if there is none.
func commandFor(choices []string, terminal bool, file string, line int) (words []string, inTerminal bool) {
	for _, choice := range choices {
		if words = splitWords(choice); len(words) == 0 {
			continue
		}
		name := strings.ToLower(filepath.Base(words[0]))
		name = strings.TrimSuffix(name, filepath.Ext(name))
		if inTerminal = listed(terminalEditors, name); inTerminal && !terminal {
			continue
		}
		if !strings.Contains(choice, "{file}") {
			arguments := "{file}"
			for way, programs := range lineArguments {
				if listed(programs, name) {
					arguments = way
				}
			}
			words = append(words, strings.Fields(arguments)...)
		}
		fill := strings.NewReplacer("{file}", file, "{line}", strconv.Itoa(line))
		for i := range words[1:] {
			words[i+1] = fill.Replace(words[i+1])
		}
		return words, inTerminal
	}
	switch runtime.GOOS {
	case "windows":
		return []string{"notepad", file}, false // its opener would run a script
	case "darwin":
		return []string{"open", "-t", file}, false
	}
	return []string{"xdg-open", file}, false
}

// splitWords cuts a command line at the spaces outside quotes. Nothing else is special, so a path keeps its backslashes.
func splitWords(line string) (words []string) {
	var word strings.Builder
	var quote rune
	for _, r := range line {
		switch {
		case r == quote:
			quote = 0
		case quote == 0 && (r == '"' || r == '\''):
			quote = r
		case quote != 0 || r > ' ':
			word.WriteRune(r)
		case word.Len() > 0:
			words = append(words, word.String())
			word.Reset()
		}
	}
	if word.Len() > 0 {
		words = append(words, word.String())
	}
	return words
}
