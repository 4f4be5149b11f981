package input

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/carina-engine/carina/internal/suggest"
)

// hint returns a clause for an error about an unknown control, or "".
func (v *vocabulary) hint(name string) string {
	if meant := v.meant(name); meant != "" {
		return fmt.Sprintf("; did you mean %q?", meant)
	}
	if list := strings.Fields(name); len(list) > 1 && !slices.ContainsFunc(list, func(one string) bool { return v.translate(one) != one }) {
		return fmt.Sprintf(`; give several as a list, ["%s"]`, strings.Join(list, `", "`))
	}
	plain, _ := cutNumber(name)
	return suggest.Hint(plain, slices.AppendSeq(slices.Collect(maps.Keys(v.channels)), maps.Keys(v.planes)))
}

// meant translates a control or a chord from another engine's or a browser's spelling.
func (v *vocabulary) meant(name string) string {
	if one := v.translate(name); one != "" {
		return one
	}
	for _, joint := range []string{"+", "-"} {
		chord := strings.Split(name, joint)
		for i, part := range chord {
			chord[i] = v.translate(part)
		}
		if !slices.Contains(chord, "") {
			return strings.Join(chord, "&")
		}
	}
	return ""
}

func (v *vocabulary) translate(name string) string {
	name = strings.NewReplacer(" ", "", "_", "", "gamepad", "pad", "controller", "pad", "control", "ctrl", "numpad", "num").Replace(name)
	name, number := cutNumber(name)
	tries := []string{name}
	for _, prefix := range []string{"key:", "keyboard:", "key", "digit", "arrow"} {
		tries = append(tries, strings.TrimPrefix(name, prefix))
	}
	tries = append(tries, strings.TrimSuffix(name, "arrow"), strings.Replace(name, "dpad", "", 1), strings.Replace(name, "dpad", "pad:", 1))
	for _, device := range []string{"mouse", "wheel", "pad"} {
		tries = append(tries, strings.Replace(name, device, device+":", 1))
	}
	if strings.HasPrefix(name, "dpad") {
		tries = tries[len(tries)-4:] // not the arrow of that name
	}
	for _, side := range []string{"left", "right"} {
		if key, ok := strings.CutSuffix(name, side); ok { // ShiftLeft
			tries = append(tries, side+key, side+otherName(key))
		}
		tries = append(tries, strings.Replace(name, side[:1], side, 1)) // lshift
	}
	for _, try := range tries {
		for _, try := range [...]string{try, otherName(try)} {
			_, known := v.channels[try]
			if _, is2D := v.planes[try]; known || is2D {
				return strings.Replace(try, ":", number+":", 1)
			}
		}
	}
	return ""
}

// otherName returns the control that commonly goes by a name, or "".
func otherName(name string) string {
	for line := range strings.Lines(otherNames) {
		if words := strings.Fields(line); slices.Contains(words[1:], name) {
			return words[0]
		}
	}
	return ""
}

// Each line has a control, and then what else it is called.
const otherNames = `pad:lefttrigger pad:lt pad:l2 pad:zl
pad:righttrigger pad:rt pad:r2 pad:zr
pad:leftbumper pad:lb pad:l1 pad:leftshoulder
pad:rightbumper pad:rb pad:r1 pad:rightshoulder
pad:leftthumb pad:l3 pad:ls
pad:rightthumb pad:r3 pad:rs
pad:a pad:cross pad:south
pad:b pad:circle pad:east
pad:x pad:square pad:west
pad:y pad:triangle pad:north
pad:back pad:select pad:share pad:view
pad:start pad:options pad:menu
pad:guide pad:home
mouse:left lmb click leftclick leftmouse
mouse:right rmb rightclick rightmouse
mouse:middle mmb middleclick middlemouse
wheel:up scrollup mousewheelup mouse:wheelup
wheel:down scrolldown mousewheeldown mouse:wheeldown
super meta cmd command win windows
alt option
space spacebar
delete del
insert ins
pageup pgup
pagedown pgdn pgdown
menu contextmenu
grave backquote backtick ~ ` + "`" + `
minus -
equal = equals
comma ,
slash /
backslash \
semicolon ;
apostrophe '
leftbracket [
rightbracket ]`
