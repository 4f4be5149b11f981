package core

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"unicode/utf8"

	"github.com/carina-engine/carina/asset"
)

const newEntry = "main.ts"

var (
	engineImport = regexp.MustCompile(`(?m)^import\s*\{([^}]*)\}\s*from\s*["']carina["']`)
	importedName = regexp.MustCompile(`(?:type\s+)?([\w$]+)(?:\s+as\s+[\w$]+)?`)
	sceneSwitch  = regexp.MustCompile("\\bscenes\\s*\\.\\s*switch\\(\\s*([\"'`]([^\"'`\\n]+)[\"'`])")
)

// startHere makes the entry switch to the edited scene, in place of the one that it names.
func (c *Core) startHere() error {
	return c.save(c.open[0], func() {
		file := c.scene.file
		err := c.editEntry(file, func(text []byte) ([]byte, error) {
			if c.asked == "" {
				return withCall(text, "scenes", "switch", file), nil
			}
			for _, m := range slices.Backward(sceneSwitch.FindAllSubmatchIndex(text, -1)) {
				named := c.FileID(string(text[m[4]:m[5]]))
				if named == c.FileID(string(c.asked)) && !isCommentedOut(text, m[0]) {
					return slices.Concat(text[:m[2]], []byte(strconv.Quote(string(file))), text[m[3]:]), nil
				}
			}
			return nil, fmt.Errorf("the game starts in %s, which %s does not name in a call of scenes.switch; change that in the code", c.asked, c.Entry)
		}, func() {
			c.asked = file
			c.Say(fmt.Sprintf("%s starts the game in %s", c.Entry, file))
		})
		c.Fail(err)
	})
}

// hintAtStart tells how to use the scene in a game that loads none.
func (c *Core) hintAtStart() {
	if c.asked == "" && c.canEditEntry() {
		c.Say(fmt.Sprintf("Saved %s. The game does not load it yet: choose Scene > Start the Game Here.", c.scene.file))
	}
}

// LoadLayoutInGame makes the entry load a layout.
func (c *Core) LoadLayoutInGame(file asset.ID) error {
	return c.shown(c.editEntry(file, func(text []byte) ([]byte, error) {
		if bytes.Contains(text, []byte(strconv.Quote(string(file)))) {
			return nil, fmt.Errorf("%s names %s already", c.Entry, file)
		}
		return withCall(text, "gui", "load", file), nil
	}, func() { c.Say(fmt.Sprintf("%s loads %s", c.Entry, file)) }))
}

func (c *Core) canEditEntry() bool { return isScript(c.Entry) || c.Entry == "" && c.hooks.OfScripts }

// editEntry changes the entry's text, as an edit that its tab can undo, shows the line that
// names a file, and saves it.
func (c *Core) editEntry(file asset.ID, edit func(text []byte) ([]byte, error), saved func()) error {
	if !c.canEditEntry() {
		return errors.New("the game does not start with a script, so its Go code or its game.toml has to load the file")
	}
	if err := c.EnsureEntry(); err != nil {
		return err
	}
	if err := c.OpenText(c.Entry, 0); err != nil {
		return err
	}
	o := c.entry(c.front)
	text, err := o.Text()
	if err != nil {
		return err
	} else if !utf8.Valid(text) {
		return fmt.Errorf("%s is not in UTF-8; add the line to it yourself", c.Entry)
	}
	edited, err := edit(text)
	if err != nil {
		return err
	} else if err = o.Restore(edited); err != nil {
		return err
	}
	named := max(0, bytes.LastIndex(edited, []byte(strconv.Quote(string(file)))))
	o.Show(1 + bytes.Count(edited[:named], []byte("\n")))
	return c.save(o, saved)
}

// EnsureEntry gives a game of scripts that has no entry an empty one.
func (c *Core) EnsureEntry() (err error) {
	if c.adoptEntry(); c.Entry == "" && c.hooks.OfScripts {
		err = c.WriteFile(newEntry, nil)
		c.adoptEntry()
	}
	return err
}

// adoptEntry takes up the main script of a game that had none when the editor opened.
func (c *Core) adoptEntry() {
	for _, name := range []asset.ID{"main.js", newEntry} {
		if c.Entry == "" && c.hooks.OfScripts && c.App.Assets.Exists(name) == nil {
			c.Entry = name
			c.EntryChanged.Emit()
		}
	}
}

func isCommentedOut(text []byte, at int) bool {
	return bytes.Contains(text[bytes.LastIndexByte(text[:at], '\n')+1:at], []byte("//"))
}

// withCall adds a last line to a script, which calls one of the engine's services with a file.
func withCall(text []byte, service, method string, file asset.ID) []byte {
	const mark = "\ufeff"
	end := "\n"
	if bytes.Contains(text, []byte("\r\n")) {
		end = "\r\n"
	}
	body, marked := bytes.CutPrefix(text, []byte(mark))
	if body = withImport(body, service, end); !bytes.HasSuffix(body, []byte("\n")) {
		body = slices.Concat(body, []byte(end))
	}
	if marked {
		body = slices.Concat([]byte(mark), body)
	}
	return fmt.Appendf(slices.Clip(body), "%s%s.%s(%q);%s", end, service, method, file, end)
}

// withImport makes a script import a name from the engine, at its place in the alphabet.
func withImport(text []byte, name, end string) []byte {
	at, insert := 0, fmt.Sprintf(`import { %s } from "carina";%s`, name, end)
	for _, list := range engineImport.FindAllSubmatchIndex(text, -1) {
		placed := false
		for _, m := range importedName.FindAllSubmatchIndex(text[list[2]:list[3]], -1) {
			whole, own := text[list[2]:][m[0]:m[1]], text[list[2]:][m[2]:m[3]]
			switch {
			case string(whole) == name:
				return text
			case placed || bytes.ContainsRune(text[list[2]:list[3]], '/'): // a comment's words are no names
			case string(bytes.ToLower(own)) > name:
				at, insert, placed = list[2]+m[0], name+", ", true
			default:
				at, insert = list[2]+m[1], ", "+name
			}
		}
	}
	return slices.Concat(text[:at], []byte(insert), text[at:])
}
