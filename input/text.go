package input

import (
	"encoding/json"
	"runtime"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	typedKind  = "input.typed" // nothing, or a JSON list of strokes
	maxStrokes = 4096          // that wait for one tick or frame
	maxPaste   = 1 << 20       // bytes
)

// A Stroke is one step of typing: a character, or a key that edits. A held key repeats.
type Stroke struct {
	Text  string `json:"text,omitempty" doc:"What is to be inserted: one character, or the clipboard for \"paste\". Otherwise it is empty."`
	Key   string `json:"key,omitempty" doc:"Empty for a character. Else backspace, delete, enter, tab, escape, left, right, up, down, home, end, pageup, pagedown, copy, cut, paste, selectall, undo or redo."`
	Shift bool   `json:"shift,omitempty" doc:"Whether Shift is down with the key, as it is to select."`
	Word  bool   `json:"word,omitempty" doc:"Whether the key goes by words: with Ctrl, or Option on macOS."`
}

// typing holds the strokes of ticks or of frames.
type typing struct {
	waiting, now []Stroke
	read         func() ([]byte, error)
}

func (t *typing) advance() { t.now, t.waiting = t.waiting, t.now[:0] }

func (t *typing) reset() { t.now, t.waiting = nil, t.waiting[:0] }

func (p *Plugin) openText() {
	p.tickText.read = func() ([]byte, error) {
		if len(p.tickText.now) == 0 {
			return nil, nil
		}
		return json.Marshal(p.tickText.now)
	}
}

func (p *Plugin) note(s Stroke) {
	for _, t := range [...]*typing{&p.tickText, &p.frameText} {
		if len(t.waiting) < maxStrokes {
			t.waiting = append(t.waiting, s)
		}
	}
}

// strokeOf returns what a key means to a text field, with the modifiers that are down.
func (p *Plugin) strokeOf(c control) Stroke {
	if !c.isKey() {
		return Stroke{}
	}
	r, k := &p.router, Key(c)
	shift, command, word := r.modifier(KeyLeftShift), r.modifier(KeyLeftControl), r.modifier(KeyLeftControl)
	if runtime.GOOS == "darwin" {
		command, word = command || r.modifier(KeyLeftSuper), r.modifier(KeyLeftAlt)
	}
	var name string
	switch {
	case k == KeyInsert && shift:
		name = "paste"
	case k == KeyInsert:
	case k == KeyNumEnter:
		return Stroke{Key: "enter", Shift: shift, Word: word}
	case k >= KeyEnter && k <= KeyDown:
		return Stroke{Key: words().names[k], Shift: shift, Word: word}
	case command && !r.modifier(KeyLeftAlt): // Ctrl with Alt is AltGr, which types
		name = shortcut(p.letterOn(k), shift)
	}
	if name == "paste" {
		return Stroke{Key: name, Text: p.host.clipboard()}
	}
	return Stroke{Key: name}
}

// letterOn goes by the layout, so that Ctrl+V follows the V. On one without Latin
// letters it goes by the place, as other programs do.
func (p *Plugin) letterOn(k Key) string {
	if label := p.host.keyLabel(k); len(label) == 1 {
		return strings.ToLower(label)
	}
	return words().names[k]
}

func shortcut(letter string, shift bool) string {
	switch letter {
	case "a":
		return "selectall"
	case "c":
		return "copy"
	case "x":
		return "cut"
	case "v":
		return "paste"
	case "y":
		return "redo"
	case "z":
		if shift {
			return "redo"
		}
		return "undo"
	}
	return ""
}

// Typed returns the strokes of this tick or frame, in order. Do not keep or change
// the slice. A recording holds them only for the ticks that ask.
func (p *Plugin) Typed() []Stroke {
	if p.inFrame() {
		return p.frameText.now
	} else if !p.sampling() {
		return p.tickText.now
	}
	if data, _ := p.journal.Sample(typedKind, p.tickText.read); len(data) > 0 {
		var strokes []Stroke
		_ = json.Unmarshal(data, &strokes) // a damaged recording gives none, and then diverges
		return strokes
	}
	return nil
}

// Edit returns a line of text as this tick's or frame's typing leaves it, with the
// caret at its end: characters and pasted text are added, and Backspace removes.
func (p *Plugin) Edit(line string) string {
	for _, s := range p.Typed() {
		switch {
		case s.Key == "backspace" && s.Word:
			line = strings.TrimRightFunc(strings.TrimRightFunc(line, unicode.IsSpace), func(r rune) bool { return !unicode.IsSpace(r) })
		case s.Key == "backspace":
			_, size := utf8.DecodeLastRuneInString(line)
			line = line[:len(line)-size]
		case s.Text != "":
			line += strings.Join(strings.FieldsFunc(s.Text, unicode.IsControl), " ")
		}
	}
	return line
}

// Clipboard returns the system's clipboard as text, up to 1 MiB. Without a
// window, the game has a clipboard of its own.
func (p *Plugin) Clipboard() string { return recorded(p, "input.clipboard", p.host.clipboard) }

// SetClipboard puts text on the clipboard. A game that is being replayed does not.
func (p *Plugin) SetClipboard(text string) {
	if h := &p.host; !p.replaying() {
		if h.copied = text; h.host != nil {
			h.SetClipboard(text)
		}
	}
}
