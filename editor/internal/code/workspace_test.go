package code

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/editor/internal/core"
	"github.com/carina-engine/carina/editor/internal/edittest"
	"github.com/carina-engine/carina/editor/internal/shell"
)

type rig struct {
	*edittest.Editor
	w *Workspace
	t testing.TB
}

func openRig(t testing.TB, game edittest.Game) *rig {
	r := &rig{t: t}
	r.Editor = edittest.Open(t, game, func(c *core.Core, s *shell.Shell) (err error) {
		r.w, err = Open(c, s)
		return err
	})
	return r
}

func editing(t testing.TB, file asset.ID, text string) *rig {
	return openRig(t, edittest.Game{Files: map[string]string{string(file): text}, Start: file})
}

func (r *rig) expect(text string) {
	r.t.Helper()
	if got := r.w.current.Source(); got != text {
		r.t.Fatalf("the text is %q, want %q", got, text)
	}
}

// until runs frames until another goroutine or process has done something.
func (r *rig) until(what string, done func() bool) {
	r.t.Helper()
	for start := time.Now(); !done(); time.Sleep(time.Millisecond) {
		if r.Frames(5); time.Since(start) > time.Minute {
			r.t.Fatalf("%s never came", what)
		}
	}
}

func TestTypingSavingAndUndoing(t *testing.T) {
	r := editing(t, "a.js", "\ufeffif (a) {\r\n\tb();\r\n}\r\n")
	d := r.w.current
	r.Press("End")
	r.Type("\nc();")
	r.Press("Ctrl+Slash")
	if title := d.page.Text(); title != "a.js *" {
		t.Errorf("the tab says %q", title)
	}
	r.Press("Ctrl+S")
	if got := r.Read("a.js"); got != "\ufeffif (a) {\r\n\t// c();\r\n\tb();\r\n}\r\n" || d.page.Text() != "a.js" {
		t.Errorf("%q was saved, and the tab says %q", got, d.page.Text())
	}
	r.Press("Ctrl+Z")
	r.expect("if (a) {\n\tc();\n\tb();\n}\n")
	if !d.Dirty() {
		t.Error("an undo past the save leaves no mark")
	}
	if r.Press("Ctrl+Y"); d.Dirty() {
		t.Error("the saved text has a mark")
	}
	r.Press("Ctrl+G")
	r.Type("3:3\n")
	r.Type("é")
	r.expect("if (a) {\n\t// c();\n\tbé();\n}\n")
}

func TestFindAndReplace(t *testing.T) {
	const text = "é hp HP hpMax\nhp"
	r := editing(t, "a.txt", text)
	s := &r.w.search
	r.Press("Ctrl+H")
	r.Type("hp\n")
	if got := s.count.Text(); got != "2 of 4" {
		t.Errorf("the count is %q", got)
	}
	r.Press("Shift+Enter", "Shift+Enter")
	if got := s.count.Text(); got != "4 of 4" {
		t.Errorf("going back, the count is %q", got)
	}
	r.Click(s.exact)
	r.Click(s.words)
	r.Fill(s.with, "$1hp")
	r.expect("é hp HP hpMax\n$1hp")
	r.Click(s.pattern)
	r.Fill(s.what, `\b(H|h)[pP]`)
	r.Click(s.with)
	r.Press("Ctrl+A")
	r.Type("<$1>")
	r.Click(r.Widget("replace/all"))
	r.expect("é <h> <H> hpMax\n$1hp")
	r.Fill(s.what, "(")
	if r.Press("Escape"); s.bar.Showing() {
		t.Error("Escape leaves the bar")
	}
	r.Press("Ctrl+Z", "Ctrl+Z")
	r.expect(text)
}

func TestASyntaxErrorIsListedAndLeadsToItsPlace(t *testing.T) {
	r := openRig(t, edittest.Game{Files: map[string]string{"a.js": "let a;\nlet b;\n", "b.js": ""}, Start: "a.js"})
	d, p := r.w.current, &r.w.problems
	r.Press("Down", "End", "Left")
	r.Type(" = ")
	r.until("the problem", func() bool { return len(d.notes) == 1 })
	r.Must(r.Open("b.js", 0))
	p.pane.Show()
	r.DoubleClickAt(r.ListRow(p.list, 0))
	r.Type("1")
	r.expect("let a;\nlet b = 1;\n")
	r.until("the repair", func() bool { return len(p.rows)+len(d.notes) == 0 })
}

func TestSavingReloadsAndShowsWhatIsThrown(t *testing.T) {
	r := openRig(t, edittest.Game{Files: map[string]string{"main.ts": "import { create } from 'carina';\n"}, Entry: "main.ts", Start: "main.ts"})
	r.Press("Ctrl+End")
	r.Type("create('Node', '/game/made');\n")
	r.Press("Ctrl+S")
	if _, ok := r.Registry.Lookup("/game/made"); !ok {
		t.Fatal("the script was not reloaded")
	}
	r.Type("type A = 1;\nthrow new Error('no');")
	r.Press("Ctrl+S")
	d := r.w.current
	r.until("the exception", func() bool { return len(d.notes) > 0 })
	if n := d.notes[0]; n.Line != 4 || !strings.Contains(n.Text, "Error: no") {
		t.Errorf("the note is %+v", n)
	}
}

func TestAnExceptionInPlayIsMarked(t *testing.T) {
	const script = "import { onTick } from 'carina';\nonTick(() => {\n  missing();\n});\n"
	r := openRig(t, edittest.Game{Files: map[string]string{"main.js": script}, Entry: "main.js", Start: "main.js"})
	r.ExpectErrors = true
	r.SetMode(core.Playing)
	r.Frames(5)
	if notes := r.w.current.notes; len(notes) != 1 || notes[0].Line != 3 {
		t.Errorf("the notes are %+v", notes)
	}
}

func TestABinaryFileIsRefused(t *testing.T) {
	r := openRig(t, edittest.Game{Files: map[string]string{"a.bin": "\x00\x01"}})
	if err := r.Open("a.bin", 0); err == nil || len(r.w.documents) > 0 || !strings.Contains(r.Status().Text, "not a text file") {
		t.Errorf("%v; the status is %q", err, r.Status().Text)
	}
}

// TestMain makes the test's program a mock editor, which appends its first argument to the file in its second.
func TestMain(m *testing.M) {
	if os.Getenv("CARINA_MOCK_EDITOR") == "" {
		os.Exit(m.Run())
	}
	text, err := os.ReadFile(os.Args[2])
	if err != nil || os.WriteFile(os.Args[2], append(text, os.Args[1]...), 0o644) != nil {
		os.Exit(1)
	}
}

func TestAnotherEditorGetsTheLineAndItsChangeShows(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the mock is a symbolic link")
	}
	self, err := os.Executable()
	mock := filepath.Join(t.TempDir(), "gvim")
	r := editing(t, "a; b.txt", "one\ntwo\n")
	r.Must(err)
	r.Must(os.Symlink(self, mock))
	t.Setenv("CARINA_MOCK_EDITOR", "1")
	t.Setenv("VISUAL", `"`+mock+`"`)
	r.Press("Down", "Ctrl+Shift+E")
	d := r.w.current
	r.until("the change", func() bool {
		r.App.Assets.Refresh() // as the watcher of a real run does
		return d.Source() == "one\ntwo\n+2"
	})
	if d.Dirty() || d.area.Line() != 2 {
		t.Errorf("dirty: %v; line %d", d.Dirty(), d.area.Line())
	}
	r.Must(r.App.Assets.Write(preferenceFile, []byte(filepath.Join(r.Dir, "missing"))))
	if err := r.Run(outsideCommand); err == nil || !strings.Contains(err.Error(), "cannot start") {
		t.Errorf("a missing program: %v", err)
	}
}

func BenchmarkTypingInALongScript(b *testing.B) {
	r := editing(b, "a.js", strings.Repeat("export function step(dt) { return speed * dt + 1; } // moves\n", 20_000))
	r.w.current.area.SetLine(10_000)
	r.Frames(2)
	b.Run("idle", func(b *testing.B) {
		b.ReportAllocs()
		for b.Loop() {
			r.Frames(1)
		}
	})
	b.Run("key", func(b *testing.B) {
		for b.Loop() {
			r.Type("a\b")
		}
	})
}

func TestClosingATabTurnsToAnother(t *testing.T) {
	r := openRig(t, edittest.Game{Files: map[string]string{"a/x.js": "", "b/x.js": ""}, Start: "a/x.js"})
	r.Must(r.Open("b/x.js", 0))
	r.Type("b")
	if title := r.w.current.page.Text(); title != "b/x.js *" {
		t.Errorf("the tab says %q", title)
	}
	r.Press("Ctrl+Tab")
	r.Type("a")
	r.Press("Ctrl+S", "Ctrl+W")
	r.Type("c")
	if r.expect("bc"); r.Read("a/x.js") != "a" || r.Front().File() != "b/x.js" || !r.w.pane.Showing() {
		t.Errorf("%s is in front", r.Front().File())
	}
}

func TestAMistakeInASceneIsListedOnce(t *testing.T) {
	for _, text := range []string{"// A yard.\n{ \"version\": 1\n\"class\": \"Node\" }", "{\n\"version\": 1,\n"} {
		r := editing(t, "a.scene.json", text)
		r.w.current.check()
		r.until("the check's answer", func() bool { return r.w.current.results == nil })
		if p := r.Problems(); len(p) != 1 || p[0].Line != 3 {
			t.Errorf("%q has the problems %+v", text, p)
		}
	}
}
