package layouts

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/editor/internal/code"
	"github.com/carina-engine/carina/registry"
)

// mostFolders bounds the search for a handler.
const mostFolders = 2000

func isScript(file asset.ID) bool {
	return slices.Contains([]string{".js", ".ts"}, strings.ToLower(path.Ext(string(file)))) && !strings.HasSuffix(string(file), ".d.ts")
}

// goToHandler shows the function that an Event element names, or offers to write it. As in
// the game, one that was given the name comes before one that is exported.
func (w *workspace) goToHandler(function string, signal registry.Signal) error {
	file, name, named := strings.Cut(function, "#")
	module := asset.ID(file)
	if !named {
		if err := w.c.EnsureEntry(); err != nil {
			return err
		}
		module, name = w.c.Entry, function
	}
	name = strings.TrimSpace(name)
	quoted, sources := regexp.QuoteMeta(name), w.sources()
	declared := `(async\s+)?(function\s*\*?\s*|(const|let|var)\s+)` + quoted + `[\s(<:=]`
	if w.goToMatch(`\.[hH]andle\(\s*["'`+"`"+`]`+regexp.QuoteMeta(function)+`["'`+"`]", sources...) {
		return nil
	} else if !isScript(module) {
		return fmt.Errorf("nothing is called %q, and the game has no entry script; in Go, give it a function with GUI.Handle(%[1]q, ...)", function)
	}
	module = w.c.FileID(string(module))
	text := w.source(module)
	listed := regexp.MustCompile(`export\s*(\*|\{([^}]*[\s,])?` + quoted + `[\s,}])`).MatchString(text)
	if w.goToMatch(`(?m)^[ \t]*(export\s+)?`+declared, module) || listed && w.goToMatch(`(?m)^export\s+`+declared, sources...) {
		return nil
	}
	question := fmt.Sprintf("%s has no function %s. Write one?", module, name)
	w.s.Ask("No such function", question, []string{"Write", "Not Now"}, func(button int) {
		if button == 0 {
			w.c.Fail(w.writeHandler(module, name, signal))
		}
	})
	return nil
}

// sources lists the game's scripts and Go files.
func (w *workspace) sources() (files []asset.ID) {
	folders := []string{""}
	for i := 0; i < min(len(folders), mostFolders); i++ {
		names, _ := w.c.App.Assets.List(asset.ID("home:" + folders[i])) // one that cannot be read has no handler
		for _, name := range names {
			switch file := asset.ID(folders[i] + name); {
			case name[0] == '.' || name == "node_modules/" || name == "vendor/" || strings.Contains(name, "test."):
			case strings.HasSuffix(name, "/"):
				folders = append(folders, string(file))
			case isScript(file) || path.Ext(name) == ".go":
				files = append(files, file)
			}
		}
	}
	return files
}

// source returns a file's text, with its unsaved edits.
func (w *workspace) source(file asset.ID) string {
	if d, ok := w.c.Document(file).(*code.Document); ok {
		return d.Source()
	}
	data, _ := w.c.App.Assets.Read(file) // a missing one has nothing
	return string(data)
}

// goToMatch opens the first of some files that has a pattern, at its line.
func (w *workspace) goToMatch(pattern string, files ...asset.ID) bool {
	expression := regexp.MustCompile(pattern)
	for _, file := range files {
		text := w.source(file)
		if at := expression.FindStringIndex(text); at != nil {
			_ = w.c.OpenText(file, 1+strings.Count(text[:at[0]], "\n")) // it shows its error
			return true
		}
	}
	return false
}

// writeHandler adds an empty function to the end of a module, as an edit that is not yet saved.
func (w *workspace) writeHandler(module asset.ID, name string, signal registry.Signal) error {
	if w.c.App.Assets.Exists(module) != nil {
		if err := w.c.WriteFile(module, nil); err != nil {
			return err
		}
	}
	if err := w.c.OpenText(module, 1); err != nil {
		return err
	}
	d, ok := w.c.Document(module).(*code.Document)
	if !ok {
		return fmt.Errorf("%s is not open as a text", module)
	}
	text := d.Source()
	for text != "" && !strings.HasSuffix(text, "\n\n") {
		text += "\n"
	}
	given := strings.Join(append([]string{"the widget"}, signal.Params...), ", ")
	text += fmt.Sprintf("/** Handles %q. It is given %s. */\nexport function %s() {\n", signal.Name, given, name)
	d.Edit(text + "\n}\n")
	d.ShowText(1 + strings.Count(text, "\n"))
	return nil
}
