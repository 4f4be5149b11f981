package main

import (
	"bytes"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"text/template"

	"github.com/spf13/cobra"

	"github.com/carina-engine/carina/internal/cli"
)

// A file's name in a new game lacks the ending .tmpl, which marks it as a
// text/template. "gitignore" gains its dot there, so that it has no effect here.
//
//go:embed templates
var templates embed.FS

// project is what the templates are given.
type project struct {
	ID, Title string
	Go        bool
}

func newCommand() *cobra.Command {
	var inGo bool
	var source string
	c := &cobra.Command{
		Use:   "new DIR",
		Short: "Start a game from a template",
		Long: `Make a small game in a folder, to play and to change. It is written in TypeScript
and needs only this command, or with --go in Go. No file is overwritten.`,
		Example: "  carina new keep\n  carina new keep --go --engine ~/src/carina",
		RunE: func(c *cobra.Command, args []string) error {
			switch {
			case len(args) == 0 || args[0] == "":
				return hintMissing(c, "a folder for the new game")
			case len(args) > 1:
				return cli.Usagef("new takes one folder, not %d; put a name with spaces in quotes", len(args))
			case source != "" && !inGo:
				return cli.Usagef("--engine is for a Go game; add --go")
			}
			return newGame(c, args[0], inGo, source)
		},
	}
	c.Flags().BoolVar(&inGo, "go", false, "write the game in Go")
	c.Flags().StringVar(&source, "engine", "", "with --go, build on this `CHECKOUT` or version of the engine; by default that of this command")
	return c
}

func newGame(c *cobra.Command, dir string, inGo bool, source string) error {
	p, err := projectIn(dir, inGo)
	if err != nil {
		return err
	}
	files, err := p.files()
	if err != nil {
		return err
	}
	var e engineSource
	if inGo {
		if e, err = findEngine(source); err == nil {
			files["go.mod"], files["go.sum"], err = e.moduleFiles("example.com/" + p.ID)
		}
		if err != nil {
			return err
		}
	}
	files[typingsName] = nil
	if err := writeNew(dir, files); err != nil {
		return err
	}
	// A Go game's own typings would take a build, so it starts with the engine's.
	described := dir
	if inGo {
		described = ""
	}
	err = writeTypes(c, described, filepath.Join(dir, typingsName), nil)
	if err == nil && inGo && e.dir == "" {
		err = e.download(dir)
	}
	if err == nil {
		if strings.ContainsAny(dir, " '&();") {
			dir = `"` + dir + `"`
		}
		_, err = fmt.Fprintf(c.OutOrStdout(), "Made %s. Next:\n  carina run %s\n  carina edit %[2]s\n  carina test %[2]s\n", p.Title, dir)
	}
	return err
}

var notInID = regexp.MustCompile(`[^a-z0-9]+`)

func projectIn(dir string, inGo bool) (project, error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return project{}, err
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return project{}, fmt.Errorf("%s is a file; name a folder", dir)
	} else if _, none := scriptGame(dir); err == nil && (none == nil || isGoGame(dir)) {
		return project{}, fmt.Errorf("%s holds a game already; name another folder", dir)
	}
	name := strings.Join(strings.Fields(filepath.Base(absolute)), " ")
	p := project{ID: strings.Trim(notInID.ReplaceAllString(strings.ToLower(name), "-"), "-"), Title: name, Go: inGo}
	if p.ID == "" {
		p.ID = "game"
	}
	return p, nil
}

// files returns the game's files by their slashed names.
func (p project) files() (map[string][]byte, error) {
	files, own := map[string][]byte{}, "templates/script"
	if p.Go {
		own = "templates/go"
	}
	for _, folder := range []string{"templates/common", own} {
		err := fs.WalkDir(templates, folder, func(at string, entry fs.DirEntry, err error) error {
			if err != nil || entry.IsDir() {
				return err
			}
			data, err := templates.ReadFile(at)
			name, isTemplate := strings.CutSuffix(strings.TrimPrefix(at, folder+"/"), ".tmpl")
			if isTemplate && err == nil {
				var b bytes.Buffer
				err = template.Must(template.New(name).Parse(string(data))).Execute(&b, p)
				data = b.Bytes()
			}
			files[strings.Replace(name, "gitignore", ".gitignore", 1)] = data
			return err
		})
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

// writeNew writes all the files or none, and replaces nothing.
func writeNew(dir string, files map[string][]byte) (err error) {
	names := slices.Sorted(maps.Keys(files))
	taken := slices.DeleteFunc(slices.Clone(names), func(name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err != nil
	})
	if len(taken) > 0 {
		return fmt.Errorf("%s has %s already, so nothing was written; name another folder, or move that away", dir, strings.Join(taken, ", "))
	}
	var written []string
	for _, name := range names {
		at := filepath.Join(dir, name)
		var f *os.File
		if err = os.MkdirAll(filepath.Dir(at), 0o777); err == nil {
			f, err = os.OpenFile(at, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		}
		if err == nil {
			_, err = f.Write(files[name])
			err, written = errors.Join(err, f.Close()), append(written, at)
		}
		if err != nil {
			for _, at := range written {
				_ = os.Remove(at) // the first error is the one to tell
			}
			return err
		}
	}
	return nil
}
