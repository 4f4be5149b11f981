package core_test

import (
	"strings"
	"testing"

	"github.com/carina-engine/carina/editor/internal/edittest"
)

func TestStartingTheGameInTheEditedScene(t *testing.T) {
	const call = `scenes.switch("` + yardFile + `");`
	for before, after := range map[string]string{
		"":                             "import { scenes } from \"carina\";\n\n" + call + "\n",
		"import { gui } from 'carina'": "import { gui, scenes } from 'carina'\n\n" + call + "\n",
		"\ufeffimport {\r\n  gui,\r\n  time,\r\n} from \"carina\";\r\n":                                            "\ufeffimport {\r\n  gui,\r\n  scenes, time,\r\n} from \"carina\";\r\n\r\n" + call + "\r\n",
		"import { scenes as s } from 'carina';\n":                                                                  "import { scenes as s, scenes } from 'carina';\n\n" + call + "\n",
		"import { gui /* time */ } from 'carina';\n":                                                               "import { scenes } from \"carina\";\nimport { gui /* time */ } from 'carina';\n\n" + call + "\n",
		"import { scenes } from 'carina';\nscenes.switch('lamp.scene.json');\n// scenes.switch('lamp.scene.json')": "import { scenes } from 'carina';\n" + call + "\n// scenes.switch('lamp.scene.json')",
	} {
		e := openYard(t, "main.js", before)
		for range 2 {
			e.Must(e.Run("Scene/Start the Game Here"))
			e.Frames(3)
			e.check(e.Read("main.js") == after && len(e.Problems()) == 0, "%q became %q, with %v", before, e.Read("main.js"), e.Problems())
		}
		e.check(strings.HasPrefix(strings.Split(after, "\n")[e.frontText().line-1], call) && !e.dirty(), "line %d shows", e.frontText().line)
	}
}

func TestAStartThatIsWorkedOutIsLeftAlone(t *testing.T) {
	const script = `import { scenes } from "carina"; scenes.switch("lamp" + ".scene.json");`
	e := openYard(t, "main.js", script)
	_ = e.Run("Scene/Start the Game Here")
	e.check(e.Read("main.js") == script && e.Status().Failed && strings.Contains(e.Status().Text, "lamp.scene.json"), "the status is %v", e.Status())

	e = openYard(t) // a Go game
	_ = e.Run("Scene/Start the Game Here")
	e.check(e.App.Assets.Exists("main.ts") != nil && e.Status().Failed, "the status is %v", e.Status())
}

const behaviour = `import { Behaviour } from "carina"; export default class extends Behaviour {}`

func TestASceneOpensOnceItsPrefabIsRepaired(t *testing.T) {
	e := openYard(t, "lamp.scene.json", "{\n(")
	d := e.frontText()
	e.check(d.file == "lamp.scene.json" && d.line == 2, "line %d of %s shows", d.line, d.file)
	e.outside("lamp.scene.json", lamp)
	e.check(e.has("lamp") && e.SceneDocument().File() == yardFile && e.Front() == d && len(e.Problems()) == 0, "the problems are %v", e.Problems())
}

func TestKeptWorkIsOfferedAgainOnceItsPrefabIsRepaired(t *testing.T) {
	e := openYard(t)
	e.place("crate", 2)
	e.Frames(130)
	e.Write("lamp.scene.json", "{\n(")

	next := open(t, e.killed())
	next.press(yardFile, "Restore")
	next.Frames(3)
	p := next.Problems()
	next.check(len(p) == 1 && p[0].File == "lamp.scene.json" && p[0].Line == 2 && len(next.questions) == 0, "the problems are %v", p)
	next.outside("lamp.scene.json", lamp)
	next.press(yardFile, "Restore")
	next.expectAt("crate", 2)
	next.check(len(next.Problems()) == 0, "the problems are %v", next.Problems())
}

func TestAPrefabLeavesThePlaceToItsInstance(t *testing.T) {
	e := openYard(t)
	e.Must(e.SavePrefab(e.at("crate"), "crate.scene.json"))
	e.Must(e.SaveAll())
	e.check(!strings.Contains(e.Read("crate.scene.json"), "position"), "the prefab is\n%s", e.Read("crate.scene.json"))
	e.expectAt("crate", 1)
	open(t, edittest.Game{Dir: e.Dir, Start: yardFile}).expectAt("crate", 1)
}
