package endtoend_test

import (
	"bytes"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/carina-engine/carina"
)

func TestAMisspeltEventFunctionIsReportedBeforeAnyClick(t *testing.T) {
	dir := t.TempDir()
	for name, text := range map[string]string{
		"main.js":  `import { gui } from "carina"; gui.load("m.layout"); gui.handle("late", () => {}); export function logIn() {}`,
		"other.js": `console.log("other ran"); export function f() {}`,
		"m.layout": `<GUILayout version="4"><Window type="Button" name="m">
			<Event name="Clicked" function="logIn"/><Event name="Clicked" function="late"/><Event name="Clicked" function="other.js#f"/>
			<Event name="Clicked" function="login"/></Window></GUILayout>`,
	} {
		check(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	var out bytes.Buffer
	g := carina.New(carina.Config{Dir: dir, Entry: "main.js", Mode: carina.Headless})
	status := g.Execute([]string{"--frames", "2"}, &out, &out)
	if got := out.String(); status != 0 || strings.Count(got, "\n") != 1 || !strings.Contains(got, "m.layout:3") || !strings.Contains(got, `did you mean "logIn"`) {
		t.Errorf("it ended with %d, and printed %q", status, got)
	}
}
