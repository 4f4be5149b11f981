package layouts

import (
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/editor/internal/edittest"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/preview"
)

const oldSample = "\ufeff<GUILayout>\r\n\t<Window Type='DefaultGUISheet' Name='Root' >\r\n" +
	"\t\t<Window Type='FrameWindow' Name='Root/Frame'> <!-- frame -->\r\n" +
	"\t\t\t<Property Name='UnifiedPosition' Value='{{0.1,0},{0.25,0}}' />\r\n" +
	"\t\t\t<Property Name='UnifiedSize' Value='{{0.5,0},{0,200}}' />\r\n" +
	"\t\t\t<AutoWindow NameSuffix='__auto_titlebar__' />\r\n" +
	"\t\t\t<Window Type='Label' Name='Root/Frame/Text'><Property Name='Text'><![CDATA[a\r\n\t\t\t<b>]]></Property></Window>\r\n" +
	"\t\t</Window>\r\n\t</Window>\r\n</GUILayout>"

var commentPattern = regexp.MustCompile(`<!--.*?-->`)

// editRandomly makes one edit, and checks what it promises.
func (r *rig) editRandomly(random *rand.Rand) {
	m := &r.w.model
	windows := m.markup.windows
	pick := func(words ...string) string { return words[random.IntN(len(words))] }
	e, other := windows[random.IntN(len(windows))], windows[random.IntN(len(windows))]
	m.choose(e)
	comments := commentPattern.FindAllString(m.text, -1)
	count, within := len(windows), len(slices.DeleteFunc(slices.Clone(windows), func(w *element) bool { return !e.holds(w) }))
	before := m.text
	var err error
	switch op := random.IntN(8); op {
	case 0, 1:
		box, _ := m.box()
		to, _ := dragged(box.Rect, append(handles[:], geom.Vec2{})[random.IntN(9)], geom.V2(random.Float32()*60-20, random.Float32()*60-20), nil)
		free := !box.Placed && !strings.Contains(m.text, `"FrameWindow"`) && len(e.settings("MaxSize")) == 0 && box.Sized == [2]bool{true, true} && m.markup.typeOf(e) == "Button"
		err = m.setArea(func(box preview.Box) area { return areaFor(box, to) })
		if now, _ := m.box(); err == nil && free && now.Rect.Size().Distance(to.Size()) > 1.5 {
			r.t.Fatalf("%v went to %v, not %v:\n%s", box.Rect, now.Rect, to, m.text)
		}
	case 2:
		value := pick("", "a & b", `"it's"`, "two\n\tlines ]]>", "密")
		if err = m.setProperty("Text", value); err == nil {
			if got, _ := m.markup.property(m.selected, "Text"); got != value {
				r.t.Fatalf("the text %q reads as %q:\n%s", value, got, m.text)
			}
		}
	case 3:
		if err = m.add(pick(r.w.palette.types...), other, nil); err == nil {
			count++
		}
	case 4:
		var first *element
		if children := other.windows(); len(children) > 0 && random.IntN(2) == 0 {
			first = children[random.IntN(len(children))]
		}
		value, _ := m.markup.property(e, "Text")
		if err = m.move(other, first); err == nil {
			if got, _ := m.markup.property(m.selected, "Text"); got != value || m.markup.typeOf(m.selected.parent) != m.markup.typeOf(other) {
				r.t.Fatalf("the move of window %d into %d made\n%s\nof\n%s", e.number, other.number, m.text, before)
			}
		}
	case 5:
		if comments = nil; count < 20 {
			if err = m.duplicate(); err == nil {
				count += within
			}
		}
	case 6:
		if err = m.remove(); err == nil {
			count, comments = count-within, commentPattern.FindAllString(before[:e.start]+before[e.end:], -1)
		}
	case 7:
		err = m.rename(pick("7", "8", "a", "x<'\""))
	}
	now := commentPattern.FindAllString(m.text, -1)
	slices.Sort(now)
	slices.Sort(comments)
	switch {
	case err != nil && (m.text != before || strings.Contains(err.Error(), "malformed")):
		r.t.Fatalf("%v, in\n%s", err, m.text)
	case m.text != m.document.Source() || len(m.markup.windows) != count || comments != nil && !slices.Equal(now, comments):
		r.t.Fatalf("%d windows and the comments %q were expected in\n%s\nafter\n%s", count, comments, m.text, before)
	}
}

// checkEdits edits a file at random, compares the preview with what a game loads, and undoes everything.
func checkEdits(t *testing.T, r *rig, file asset.ID, seed uint64, edits int) {
	t.Helper()
	original := r.Read(string(file))
	r.Must(r.Open(file, 0))
	random, d := rand.New(rand.NewPCG(seed, 0)), r.w.document
	for range edits {
		r.editRandomly(random)
	}
	r.Frames(1)
	edited, err := d.Text()
	r.Must(err)
	r.Write("edited-"+string(file), string(edited))
	r.App.Assets.Refresh()
	r.App.Assets.Update()
	live, err := r.GUI.Load("edited-" + file)
	r.Must(err)
	live.SetVisible(true)
	loaded := map[rect]bool{}
	for _, p := range live.Inspect() {
		loaded[rect{Min: geom.V2(p.Rect.X, p.Rect.Y), Max: geom.V2(p.Rect.X+p.Rect.Width, p.Rect.Y+p.Rect.Height)}] = true
	}
	live.Destroy()
	r.w.choose(nil)
	r.w.show(r.w.text) // without what selecting has revealed
	for _, e := range r.w.markup.windows {
		if box, ok := r.w.view.Box(e.number); ok && box.Showing && !loaded[box.Rect] {
			t.Fatalf("seed %d: the game has nothing at %v, where line %d is shown:\n%s", seed, box.Rect, r.w.markup.line(e), r.w.text)
		}
	}
	for steps := 0; d.Undo(); steps++ {
		if steps == edits {
			t.Fatalf("seed %d: %d edits are more steps", seed, edits)
		}
	}
	if undone, _ := d.Text(); string(undone) != original || d.Dirty() {
		t.Fatalf("seed %d: undone, the file is %q", seed, undone)
	}
	r.Close(d)
}

func TestRandomEditsLoadAsShownAndAreUndoneExactly(t *testing.T) {
	files := map[string]string{
		"new.layout": sample, "old.layout": oldSample, "dialog.xml": dialog,
		"line.layout": regexp.MustCompile(`>\s+<`).ReplaceAllString(sample, "><"),
	}
	r := openRig(t, edittest.Game{Files: files})
	for file := range files {
		for seed := range uint64(6) {
			checkEdits(t, r, asset.ID(file), seed, 25)
		}
	}
}

func TestRealLayoutsSurviveEdits(t *testing.T) {
	folder := filepath.Join("..", "..", "..", "..", "shared", "data", "cegui")
	r, found := openRig(t, edittest.Game{}), 0
	_ = filepath.WalkDir(folder, func(name string, _ os.DirEntry, _ error) error {
		data, _ := os.ReadFile(name)
		if extension := filepath.Ext(name); extension == ".layout" && len(data) < 8000 && !strings.Contains(string(data), "LayoutImport") {
			found++
			r.Write(filepath.Base(name), string(data))
			checkEdits(t, r, asset.ID(filepath.Base(name)), 1, 6)
		}
		return nil
	})
	if found == 0 {
		t.Skipf("%s is absent", folder)
	}
}

func TestLengthsKeepTheirSpelling(t *testing.T) {
	for _, c := range [][2]string{
		{`<Property name="Area" value="10, 20, 100%-10, 60"/>`, `<Property name="Area" value="15, 20, 100%-3, 60"/>`},
		{
			`<Property name="Area" value="10 20 100%-10 60"/><Property name="XPosition" value="{0.000,10}"/>`,
			`<Property name="Area" value="10 20 100%-8 60"/><Property name="XPosition" value="{0.000,15}"/>`,
		},
		{``, `<Property name="Position" value="15 20"/><Property name="Width" value="100%-18"/>`},
		{`<Property name="Position" value="{/game/a.x}"/>`, ``},
	} {
		const start, end = `<GUILayout version="4"><Window type="Button">`, `</Window></GUILayout>`
		m, err := parse(start + c[0] + end)
		if err != nil {
			t.Fatal(err)
		}
		old := area{{Pixels: 10}, {Pixels: 20}, {Share: 1, Pixels: -20}, {Pixels: 40}}
		got, err := m.setArea(m.windows[0], old, area{{Pixels: 15}, old[1], {Share: 1, Pixels: -18}, old[3]})
		if c[1] == "" && err == nil || c[1] != "" && got != start+c[1]+end {
			t.Errorf("%s became %s, %v", c[0], got, err)
		}
	}
}

func FuzzMarkup(f *testing.F) {
	for _, seed := range []string{sample, dialog, strings.ReplaceAll(oldSample, "\r", "")} {
		f.Add(seed, uint8(1), uint8(2))
	}
	f.Fuzz(func(t *testing.T, text string, a, b uint8) {
		m, err := parse(text)
		if err != nil {
			return
		}
		e, other := m.windows[int(a)%len(m.windows)], m.windows[int(b)%len(m.windows)]
		added, _ := m.add("Button", other, nil)
		copied, _ := m.copyInto(m, e, other, nil)
		results := []string{added, copied, m.setProperty(e, "Text", "'\"<"), m.dropProperty(e, "Text")}
		if !e.holds(other) {
			moved, _ := m.move(e, other, nil)
			results = append(results, moved, m.drop(e))
		}
		for i, result := range results {
			if _, err := parse(result); err != nil {
				t.Fatalf("edit %d: %v in %q", i, err, result)
			}
		}
	})
}
