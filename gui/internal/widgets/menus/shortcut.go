package menus

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/carina-engine/carina/gui/internal/ui"
	"github.com/carina-engine/carina/internal/suggest"
)

// A shortcut is a key with its modifiers. The zero value is none.
type shortcut struct {
	text string // as it was written, and is shown
	name string // as in a [ui.Key]
	mods ui.Mods
}

// spellings gives the names of the keys that have another spelling.
var spellings = map[string]string{
	"del": "delete", "ins": "insert", "esc": "escape", "return": "enter", "pgup": "pageup", "pgdn": "pagedown",
	"-": "minus", "=": "equal", "+": "equal", "plus": "equal", "[": "leftbracket", "]": "rightbracket", `\`: "backslash",
	";": "semicolon", "'": "apostrophe", "`": "grave", ",": "comma", ".": "period", "/": "slash",
}

// withCtrl gives what the keys that edit text are called while Ctrl is down.
var withCtrl = map[string]string{"a": "selectall", "c": "copy", "x": "cut", "v": "paste", "y": "redo", "z": "undo"}

var keyNames = func() []string {
	names := strings.Fields("space tab backspace home end left right up down pause")
	for _, name := range spellings {
		names = append(names, name)
	}
	for c := 'a'; c <= 'z'; c++ {
		names = append(names, string(c))
	}
	for i := range 10 {
		names = append(names, strconv.Itoa(i), "num"+strconv.Itoa(i))
	}
	for i := range 24 {
		names = append(names, "f"+strconv.Itoa(i+1))
	}
	slices.Sort(names)
	return slices.Compact(names)
}()

// parseShortcut reads a text such as "Ctrl+Shift+S", "F5" or "Ctrl++".
func parseShortcut(text string) (shortcut, error) {
	s := shortcut{text: strings.TrimSpace(text)}
	rest := strings.ToLower(strings.ReplaceAll(s.text, " ", ""))
	if rest == "" {
		return shortcut{}, nil
	}
	for {
		word, after, more := strings.Cut(rest, "+")
		if !more || rest == "+" {
			break
		}
		switch rest = after; word {
		case "ctrl", "control", "cmd", "command":
			s.mods.Ctrl = true
		case "shift":
			s.mods.Shift = true
		case "alt", "option":
			s.mods.Alt = true
		default:
			return shortcut{}, fmt.Errorf("the shortcut %q has %q where Ctrl, Shift or Alt belongs", text, word)
		}
	}
	if s.name = spellings[rest]; s.name == "" {
		s.name = rest
	}
	if !slices.Contains(keyNames, s.name) {
		return shortcut{}, fmt.Errorf("the shortcut %q does not end in a key%s", text, suggest.Hint(rest, keyNames))
	}
	switch edits := withCtrl[s.name]; {
	case s.name == "insert" && s.mods.Shift:
		s.name = "paste"
	case edits == "" || !s.mods.Ctrl || s.mods.Alt:
	case edits == "undo" && s.mods.Shift:
		s.name = "redo"
	default:
		s.name = edits
	}
	return s, nil
}

func (s shortcut) matches(k ui.Key) bool { return s.name != "" && s.name == k.Name && s.mods == k.Mods }

// types reports whether a key may be meant for an edit box. Ctrl with Alt is AltGr, which types.
func types(k ui.Key) bool {
	function := len(k.Name) > 1 && k.Name[0] == 'f' && k.Name[1] <= '9'
	return k.Ctrl == k.Alt && !function
}
