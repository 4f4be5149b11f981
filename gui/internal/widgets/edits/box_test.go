package edits

import (
	"strings"
	"testing"

	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/gui/internal/ui/uitest"
	"github.com/carina-engine/carina/gui/internal/widgets/controls"
)

// newKit defines the types Box, Area and Spinner, whose text reaches to their edges.
func newKit(t testing.TB) *uitest.Kit {
	k := uitest.New(t, controls.Classes(), Classes())
	k.Define("Button", "CEGUI/PushButton", "")
	k.Define("Bar", "CEGUI/Scrollbar", "")
	k.Define("Box", "CEGUI/Editbox", uitest.Area("TextArea", "0 0 100% 100%"))
	k.Define("Area", "CEGUI/MultiLineEditbox", uitest.Area("TextArea", "0 0 100% 100%")+uitest.Area("TextAreaVScroll", "0 0 100%-10 100%")+
		uitest.Child("__auto_vscrollbar__", "Bar", "100%-10 0 100% 100%", "VerticalScrollbar", "true"))
	k.Define("Spinner", "CEGUI/Spinner", uitest.Child("__auto_editbox__", "Box", "0 0 100%-20 100%")+
		uitest.Child("__auto_incbtn__", "Button", "100%-20 0 100% 50%")+uitest.Child("__auto_decbtn__", "Button", "100%-20 50% 100% 100%"))
	return k
}

func focusedBox(t *testing.T, properties ...string) (*uitest.Kit, *Box) {
	k := newKit(t)
	w := k.Add(nil, "Box", "box", append([]string{"Area", "0 0 200 20"}, properties...)...)
	w.Focus()
	k.Step()
	return k, w.Behaviour.(*Box)
}

// marked writes a field's text with | for the caret and ^ for the other end of the selection.
func marked(f *Field) string {
	start, end := f.selection()
	switch s := f.w.Text(); {
	case start == end:
		return s[:start] + "|" + s[start:]
	case f.caret.offset == end:
		return s[:start] + "^" + s[start:end] + "|" + s[end:]
	default:
		return s[:start] + "|" + s[start:end] + "^" + s[end:]
	}
}

// play runs steps of "keys => marked text", where a key that starts with ' is typed.
func play(k *uitest.Kit, f *Field, steps ...string) {
	k.T.Helper()
	for _, step := range steps {
		keys, want, _ := strings.Cut(step, " => ")
		for key := range strings.SplitSeq(keys, ",") {
			if typed, ok := strings.CutPrefix(key, "'"); ok {
				k.Write(typed)
			} else {
				k.Keys(key)
			}
		}
		if got := marked(f); got != want {
			k.T.Fatalf("after %q: %q, want %q", keys, got, want)
		}
	}
}

func TestKeysEditALine(t *testing.T) {
	k, b := focusedBox(t)
	play(k, &b.Field,
		"'one two three => one two three|",
		"ctrl+left,ctrl+shift+left => one |two ^three",
		"cut,end,' ,paste => one three two |",
		"ctrl+backspace => one three |",
		"undo,undo,undo,undo => one |two ^three",
		"right => one two |three",
		"undo => one two |",
		"redo,home,delete,delete,shift+right => ^e| two three",
		"'X,redo => X| two three",
		"selectall,backspace,backspace => |",
	)
}

func TestACharacterIsWhatAReaderSees(t *testing.T) {
	k, b := focusedBox(t)
	k.Type("用户名") // as an input method commits
	play(k, &b.Field,
		"left,backspace => 用|名",
		"'e\u0301🇫🇷,left,left => 用|e\u0301🇫🇷名",
		"right,backspace,delete => 用e|名",
		"selectall,'אב,left => אב|",
		"right => א|ב",
	)
}

func TestOnlyTheUsersEditsAreSignalled(t *testing.T) {
	k, b := focusedBox(t)
	b.w.SetText("a\r\nb\xff\n")
	k.Write("c")
	k.Keys("left", "enter")
	if got := k.Heard(ui.Changed, ui.Accepted); got != "box.changed a b\ufffdc, box.accepted a b\ufffdc" || b.w.Text() != "a b\ufffdc" {
		t.Errorf("heard %q with the text %q", got, b.w.Text())
	}
}

func TestAPasswordDoesNotLeak(t *testing.T) {
	k, b := focusedBox(t, "MaskText", "true", "MaskCodepoint", "8226")
	play(k, &b.Field, "'密 ab,ctrl+shift+left,copy,cut => |密 ab^")
	if k.Clipboard != "" || b.Caption().String != "••••" {
		t.Errorf("the clipboard has %q, and the box shows %q", k.Clipboard, b.Caption().String)
	}
	k.ClickAt(b.w.Font().Extent("••"), 10)
	if b.Caret() != 2 {
		t.Errorf("a click after two dots put the caret at %d", b.Caret())
	}
}

func TestLimitsOnTyping(t *testing.T) {
	k, b := focusedBox(t, "MaxTextLength", "4")
	k.Clipboard = "一二三四五"
	play(k, &b.Field, "'ab,paste,'c => ab一二|", "shift+left,'xy => ab一x|")
	b.SetReadOnly(true)
	play(k, &b.Field, "backspace,undo,selectall,'z,paste,cut => ^ab一x|")
	b.w.SetText(strings.Repeat("é", MaxBoxLength+5))
	if b.Length() != MaxBoxLength || len(k.Warnings) != 1 || k.Clipboard != "ab一x" {
		t.Errorf("%d characters, warnings %q, clipboard %q", b.Length(), k.Warnings, k.Clipboard)
	}
}

func TestAPatternAllowsWhatCanStillMatch(t *testing.T) {
	k, b := focusedBox(t, "ValidationString", `\d{3}-\d{2}`)
	play(k, &b.Field, "'1x2-3-4,enter => 123-4|")
	if b.Valid() || k.Heard(ui.Accepted) != "" {
		t.Error("half a number was accepted")
	}
	play(k, &b.Field, "'56,home,'9 => |123-45", "delete,delete,'7x89,enter => 78|3-45")
	if !b.Valid() || k.Heard(ui.Accepted) == "" {
		t.Error("a whole number was not accepted")
	}
	if err := b.SetPattern("(a"); err == nil || b.Pattern() == "" {
		t.Errorf("a bad pattern gave %v", err)
	}
	if err := b.SetPattern("a.(?s:.)"); err != nil || !b.pattern.begins("a中b") || b.pattern.begins("abcd") {
		t.Errorf("a dot is misread (%v)", err)
	}
}

func TestTheMouseSelectsLettersWordsAndAll(t *testing.T) {
	k, b := focusedBox(t, "Text", "one two three")
	x := b.w.Font().Extent
	k.Drag(x("o"), 10, x("one tw"), 10)
	play(k, &b.Field, "f1 => o^ne tw|o three")
	k.Mods.Shift = true
	k.ClickAt(190, 10)
	play(k, &b.Field, "f1 => o^ne two three|")
	k.Mods.Shift = false
	k.ClickAt(x("one t"), 10)
	k.Drag(x("one t"), 10, x("o"), 10)
	play(k, &b.Field, "f1 => |one two^ three")
	k.ClickAt(x("one t"), 10)
	play(k, &b.Field, "f1 => ^one two three|")
}

func TestALongLineScrollsToTheCaret(t *testing.T) {
	k, b := focusedBox(t, "Text", strings.Repeat("m", 100))
	k.ClickAt(198, 10)
	if b.Caret() != 100 {
		t.Fatalf("the right edge shows letter %d", b.Caret())
	}
	k.Down(100, 10)
	k.Move(-30, 10)
	k.Wait(2)
	if start, _ := b.Selection(); start != 0 {
		t.Errorf("a drag past the edge stopped at %d", start)
	}
}

func TestSpinner(t *testing.T) {
	k := newKit(t)
	w := k.Add(nil, "Spinner", "n", "Area", "0 0 100 20", "CurrentValue", "0.3", "StepSize", "0.1", "MaximumValue", "50")
	s, box := w.Behaviour.(*Spinner), w.Part("__auto_editbox__")
	expect := func(text, signals string) {
		t.Helper()
		var heard []string
		for _, line := range k.Signals {
			if rest, ok := strings.CutPrefix(line, "n.changed "); ok {
				heard = append(heard, rest)
			}
		}
		if k.Signals = nil; box.Text() != text || strings.Join(heard, " ") != signals {
			t.Fatalf("shows %q after %q, want %q after %q", box.Text(), heard, text, signals)
		}
	}
	expect("0.3", "")
	k.Click(w.Part("__auto_decbtn__"))
	k.Click(box)
	k.Keys("down", "down", "pageup", "pad+right")
	expect("1.1", "0.2 0.1 0 1 1.1")
	k.Keys("selectall")
	k.Write("9x9")
	expect("99", "")
	k.ClickAt(500, 500)
	expect("50", "50")
	k.Click(box)
	k.Keys("selectall", "delete", "enter")
	expect("50", "")
	s.SetMode(Hexadecimal)
	k.Keys("selectall")
	k.Write("1f")
	k.Keys("enter")
	expect("1F", "31")
}
