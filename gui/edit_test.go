package gui

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/systems"
)

func TestEditBoxSignalsItsText(t *testing.T) {
	k := newKit(t, nil)
	k.make("EditBox", "/gui/name", map[string]any{"placeholder": "Name", "maxLength": 4})
	box, _ := As[EditBox](k.at("name"))
	var heard []string
	box.OnChanged(func(text string) { heard = append(heard, text) })
	box.OnAccepted(func(text string) { heard = append(heard, "accepted "+text) })
	k.click(box)
	k.write("用户abc")
	k.keys("enter")
	if want := []string{"用", "用户", "用户a", "用户ab", "accepted 用户ab"}; !slices.Equal(heard, want) {
		t.Errorf("heard %q, want %q", heard, want)
	}
	if got := k.get("/gui/name", "text"); got != "用户ab" {
		t.Errorf("text = %q", got)
	}
}

func TestSpinnerIsTypedAndStepped(t *testing.T) {
	k := newKit(t, nil)
	k.make("Spinner", "/gui/level", map[string]any{"value": 3, "max": 13})
	spinner, _ := As[Spinner](k.at("level"))
	var heard []float64
	spinner.OnChanged(func(v float64) { heard = append(heard, v) })
	k.click(spinner)
	k.keys("up", "leftctrl+a")
	k.write("1x2")
	k.keys("enter", "up", "up")
	if want := []float64{4, 12, 13}; !slices.Equal(heard, want) {
		t.Errorf("heard %v, want %v", heard, want)
	}
}

// plainTape keeps all that a recording would hold, uncompressed.
type plainTape struct{ bytes.Buffer }

func (*plainTape) Playing() bool                      { return false }
func (*plainTape) Ticked()                            {}
func (*plainTape) Due() (string, []byte, bool)        { return "", nil, false }
func (t *plainTape) Command(kind string, data []byte) { t.WriteString(kind + string(data)) }

func (t *plainTape) Sample(kind string, read func() ([]byte, error)) ([]byte, error) {
	data, err := read()
	t.Command(kind, data)
	return data, err
}

func TestNoMemberOfAPasswordBoxRecordsOrCopiesIt(t *testing.T) {
	for _, password := range []bool{false, true} {
		k, tape := newKit(t, nil), &plainTape{}
		k.journal.Tape = tape
		box := Add[EditBox](k.Root(), "box")
		box.SetPassword(password)
		var accepted string
		box.OnChanged(func(string) {})
		box.OnAccepted(func(text string) { accepted = text })
		k.OnTick("read", func(systems.Tick) {
			k.Input.Typed()
			k.Input.Clipboard()
			for _, member := range []string{"text", "markup", "selectedText", "caret", "selectionEnd", "valid"} {
				k.get("/gui/box", member)
			}
			for _, name := range box.PropertyNames() {
				_, _ = box.Property(name)
			}
		})
		k.click(box)
		k.write("秘密xyzzy")
		k.keys("leftctrl+a", "leftctrl+c", "enter")
		recorded := strings.Contains(tape.String(), "秘") || strings.Contains(tape.String(), "xyz")
		if copied := k.Input.Clipboard() != ""; accepted != "秘密xyzzy" || recorded == password || copied == password {
			t.Errorf("password: %v; the handler got %q; recorded: %v; copied: %v", password, accepted, recorded, copied)
		}
	}
}

func TestTheClipboardAndUndoWorkBetweenFields(t *testing.T) {
	k := newKit(t, nil)
	column := Add[Column](k.Root(), "form")
	area, box := Add[TextArea](column, "area"), Add[EditBox](column, "box")
	k.click(area)
	k.write("第一行")
	k.keys("enter")
	k.write("two")
	k.keys("leftctrl+a", "leftctrl+x", "tab", "leftctrl+v")
	if area.Text() != "" || box.Text() != "第一行 two" {
		t.Errorf("the area has %q, and the box %q", area.Text(), box.Text())
	}
	k.keys("leftshift+tab", "leftctrl+z")
	if area.SelectedText() != "第一行\ntwo" || area.Lines() != 2 || !area.FindText("行", false) || area.SelectionStart() != 2 || area.SelectionEnd() != 3 {
		t.Errorf("after undo the area has %q, selected from %d to %d", area.Text(), area.SelectionStart(), area.SelectionEnd())
	}
}

func TestAFieldShowsTagsAsTheyAreWritten(t *testing.T) {
	const tagged = "[colour='FFFF0000']red"
	k := newKit(t, map[string]string{"form.layout": layout(`<Window type="Column" name="form">
		<Window type="Editbox" name="box"><Property name="Text" value="` + tagged + `"/></Window>
		<Window type="MultiLineEditbox" name="area"><Property name="Text" value="` + tagged + `"/></Window></Window>`)})
	form, err := k.Load("form.layout")
	k.check(err)
	for _, field := range form.Children() {
		for _, set := range []func(string){func(string) {}, field.SetMarkup} {
			if set(tagged); field.Text() != tagged || field.Markup() != Escape(tagged) {
				t.Errorf("%s has the text %q and the markup %q", field.Name(), field.Text(), field.Markup())
			}
		}
	}
}

func TestAHighlighterMayTintAnything(t *testing.T) {
	k := newKit(t, nil)
	area := Add[TextArea](k.Root(), "code")
	area.SetText("é one\ntwo")
	var states []int
	area.SetHighlighter(func(_ string, state int, tint func(start, end int, c geom.Color)) int {
		states = append(states, state)
		for _, r := range [][2]int{{-5, 1}, {0, 3}, {9, 2}, {2, 99}} {
			tint(r[0], r[1], geom.RGBA(1, 0, 0, 1))
		}
		return state + 7
	})
	k.frames(1)
	k.ctx.Draw()
	if !slices.Equal(slices.Compact(states)[:2], []int{0, 7}) {
		t.Errorf("the states were %v", states)
	}
}
