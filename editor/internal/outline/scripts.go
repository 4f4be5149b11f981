package outline

import (
	"cmp"
	"fmt"
	"path"
	"strings"
	"unicode"

	"github.com/carina-engine/carina/asset"
)

var scriptExtensions = []string{".ts", ".js"}

// attach offers a new script, or the choice of one.
func (p *pane) attach() {
	c, targets := p.core, p.core.Selection()
	use := func(file asset.ID) error {
		return c.Change("Attach "+path.Base(string(file)), func() (err error) {
			for i := 0; i < len(targets) && err == nil; i++ {
				err = c.Attach(targets[i], file)
			}
			return err
		})
	}
	name := cmp.Or(c.Registry.Name(p.current()), "behaviour")
	p.shell.Ask("Attach Script", "A script's class is the object's behaviour.", []string{"New Script", "Choose a File", "Cancel"}, func(answer int) {
		switch answer {
		case 0:
			p.newScript(name, use)
		case 1:
			p.shell.ChooseFile("Attach Script", scriptExtensions, func(file asset.ID) { c.Fail(use(file)) })
		}
	})
}

// newScript asks for a file's name, writes the template, and opens it. use may be nil.
func (p *pane) newScript(name string, use func(asset.ID) error) {
	c, extension := p.core, ".ts"
	if c.App.Assets.Exists("main.js") == nil {
		extension = ".js"
	}
	p.shell.NewFile("New Script", asset.ID("scripts/"+name+extension), extension, func(file asset.ID) error {
		if err := c.WriteFile(file, template(file)); err != nil {
			return err
		} else if use != nil {
			c.Fail(use(file))
		}
		c.Fail(c.Open(file, 0))
		return nil
	})
}

// template returns a behaviour whose class is named after its file.
func template(file asset.ID) []byte {
	name := path.Base(strings.ReplaceAll(string(file), ":", "/"))
	var class string
	for word := range strings.FieldsFuncSeq(strings.TrimSuffix(name, path.Ext(name)), func(c rune) bool { return !unicode.IsLetter(c) && !unicode.IsDigit(c) }) {
		letters := []rune(word)
		class += string(unicode.ToUpper(letters[0])) + string(letters[1:])
	}
	if class == "" || class == "Behaviour" || unicode.IsDigit([]rune(class)[0]) {
		class = "My" + class
	}
	tick := "tick(dt: number) {"
	if path.Ext(name) == ".js" {
		tick = "/** @param {number} dt */\n  tick(dt) {"
	}
	return fmt.Appendf(nil, `import { Behaviour } from "carina";

export default class %s extends Behaviour {
  // The inspector sets these for each object.
  props = { spin: 0 };

  start() {}

  %s
    this.node.rotate([0, 1, 0], this.props.spin * dt);
  }
}
`, class, tick)
}
