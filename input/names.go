package input

import (
	"cmp"
	"strconv"
	"sync"
)

// A channel is what one name in a binding stands for.
type channel struct {
	either   [2]control // "shift" is either shift key
	axis     axis
	asButton bool   // the axis presses the action, and gives no travel or fraction
	device   device // for a pad's control: that pad alone, or keyboard for any pad
}

func (c channel) has(d device, x control) bool {
	return (c.either[0] == x || c.either[1] == x) && (c.device == keyboard || c.device == d)
}

// overlaps reports whether one thing that a player does can work both.
func (c channel) overlaps(o channel) bool {
	if c.axis != noAxis || o.axis != noAxis {
		return c.axis == o.axis
	}
	for _, x := range o.either {
		if x != 0 && c.has(cmp.Or(o.device, c.device), x) {
			return true
		}
	}
	return false
}

func only(c control) channel { return channel{either: [2]control{c}} }

func oneKey(k Key) channel { return only(control(k)) }

func twoKeys(a, b Key) channel { return channel{either: [2]control{control(a), control(b)}} }

// A vocabulary has every name that a binding may use, in lower case, and with
// no number after "pad" and "joy".
type vocabulary struct {
	channels map[string]channel
	names    [controlCount]string // the usual one of each control
	planes   map[string][4]string
}

// words is never changed, so games and loaders share it.
var words = sync.OnceValue(func() *vocabulary {
	v := &vocabulary{channels: map[string]channel{}}
	v.addKeys()
	v.addMouse()
	v.addPads()
	v.addJoysticks()
	v.addPlanes()
	return v
})

func (v *vocabulary) add(name string, c control) { v.channels[name], v.names[c] = only(c), name }

func (v *vocabulary) addKeys() {
	nebula := nebulaKeys()
	// Each spelling takes the other's key names too. Its own wins where they
	// disagree, which is on "minus" and "menu".
	for name, c := range nebula {
		if c != (channel{}) {
			v.channels[name] = c
		}
	}
	for name, c := range friendlyKeys() {
		if v.channels[name], v.channels["keyb0:"+name] = c, c; c.either[1] == 0 {
			v.names[c.either[0]] = name
		}
	}
	v.names[KeyEnter] = "enter"
	for name, c := range nebula {
		v.channels["keyb0:"+name] = c
	}
}

func (v *vocabulary) addMouse() {
	nebulaMice := []string{"relmouse0:", "joymouse0:", "padmouse0:"}
	for i, name := range [buttonCount]string{"left", "right", "middle", "back", "forward"} {
		c := firstButton + control(i)
		v.add("mouse:"+name, c)
		for _, mouse := range append(nebulaMice, "mouse0:") {
			v.channels[mouse+"btn"+strconv.Itoa(i)] = only(c)
		}
	}
	for name, a := range map[string]axis{"-x": mouseLeft, "+x": mouseRight, "-y": mouseUp, "+y": mouseDown, "+z": wheelUp, "-z": wheelDown} {
		for _, mouse := range nebulaMice {
			v.channels[mouse+name], v.channels[mouse+name+"btn"] = channel{axis: a}, channel{axis: a, asButton: true}
		}
	}
	for a := mouseLeft; a <= wheelDown; a++ {
		v.channels[a.name()] = channel{axis: a}
	}
}

func (v *vocabulary) addPads() {
	for i, name := range [padButtons]string{
		"a", "b", "x", "y", "leftbumper", "rightbumper", "back", "start", "guide", "leftthumb", "rightthumb", "up", "right", "down", "left",
	} {
		v.add("pad:"+name, firstPad+control(i))
	}
	v.add("pad:lefttrigger", firstTrigger)
	v.add("pad:righttrigger", firstTrigger+1)
	for i, name := range []string{"leftx", "lefty", "rightx", "righty"} {
		v.add("pad:-"+name, firstStick+control(2*i))
		v.add("pad:+"+name, firstStick+control(2*i+1))
	}
}

// addJoysticks uses Nebula's names, in which a hat is two more axes.
func (v *vocabulary) addJoysticks() {
	for i := range control(joyButtons) {
		v.add("joy:btn"+strconv.Itoa(int(i)), firstJoyButton+i)
	}
	for i, letter := range joyAxes {
		for half, sign := range "-+" {
			name, c := "joy:"+string(sign)+string(letter), firstJoyAxis+control(2*i+half)
			v.add(name, c)
			v.channels[name+"btn"] = channel{either: [2]control{c}, asButton: true}
		}
	}
}

// addPlanes names sets of controls for the four parts of a 2D action.
func (v *vocabulary) addPlanes() {
	v.planes = map[string][4]string{
		"wasd":           {"a", "d", "w", "s"},
		"arrows":         {"left", "right", "up", "down"},
		"mouse:motion":   {"mouse:-x", "mouse:+x", "mouse:-y", "mouse:+y"},
		"pad:dpad":       {"pad:left", "pad:right", "pad:up", "pad:down"},
		"pad:leftstick":  {"pad:-leftx", "pad:+leftx", "pad:-lefty", "pad:+lefty"},
		"pad:rightstick": {"pad:-rightx", "pad:+rightx", "pad:-righty", "pad:+righty"},
		"joy:stick":      {"joy:-x", "joy:+x", "joy:-y", "joy:+y"},
		"joy:hat":        {"joy:-a", "joy:+a", "joy:-b", "joy:+b"},
	}
}

func friendlyKeys() map[string]channel {
	names := map[string]channel{
		"shift": twoKeys(KeyLeftShift, KeyRightShift),
		"ctrl":  twoKeys(KeyLeftControl, KeyRightControl),
		"alt":   twoKeys(KeyLeftAlt, KeyRightAlt),
		"super": twoKeys(KeyLeftSuper, KeyRightSuper),
		"enter": twoKeys(KeyEnter, KeyNumEnter),
	}
	for name, k := range map[string]Key{
		"space": KeySpace, "escape": KeyEscape, "tab": KeyTab, "backspace": KeyBackspace,
		"insert": KeyInsert, "delete": KeyDelete, "home": KeyHome, "end": KeyEnd,
		"pageup": KeyPageUp, "pagedown": KeyPageDown,
		"left": KeyLeft, "right": KeyRight, "up": KeyUp, "down": KeyDown,
		"leftshift": KeyLeftShift, "rightshift": KeyRightShift,
		"leftctrl": KeyLeftControl, "rightctrl": KeyRightControl,
		"leftalt": KeyLeftAlt, "rightalt": KeyRightAlt,
		"leftsuper": KeyLeftSuper, "rightsuper": KeyRightSuper,
		"menu": KeyMenu, "capslock": KeyCapsLock, "numlock": KeyNumLock, "scrolllock": KeyScrollLock,
		"printscreen": KeyPrintScreen, "pause": KeyPause,
		"minus": KeyMinus, "equal": KeyEqual, "leftbracket": KeyLeftBracket, "rightbracket": KeyRightBracket,
		"backslash": KeyBackslash, "semicolon": KeySemicolon, "apostrophe": KeyApostrophe, "grave": KeyGrave,
		"comma": KeyComma, "period": KeyPeriod, "slash": KeySlash, "nonusbackslash": KeyNonUSBackslash,
		"numadd": KeyNumAdd, "numsubtract": KeyNumSubtract, "nummultiply": KeyNumMultiply,
		"numdivide": KeyNumDivide, "numdecimal": KeyNumDecimal, "numenter": KeyNumEnter, "numequal": KeyNumEqual,
	} {
		names[name] = oneKey(k)
	}
	for i := range Key(26) {
		names[string('a'+rune(i))] = oneKey(KeyA + i)
	}
	for i := range Key(10) {
		digit := strconv.Itoa(int(i))
		names[digit], names["num"+digit] = oneKey(Key0+i), oneKey(KeyNum0+i)
	}
	for i := range Key(24) {
		names["f"+strconv.Itoa(int(i)+1)] = oneKey(KeyF1 + i)
	}
	return names
}

// nebulaKeys returns the keys that Nebula names in its own way.
func nebulaKeys() map[string]channel {
	names := map[string]channel{
		"return": twoKeys(KeyEnter, KeyNumEnter),
		"menu":   twoKeys(KeyLeftAlt, KeyRightAlt),
	}
	for name, k := range map[string]Key{
		"bs": KeyBackspace, "capital": KeyCapsLock, "esc": KeyEscape, "prior": KeyPageUp, "next": KeyPageDown,
		"print": KeyPrintScreen, "snap": KeyPrintScreen, "scroll": KeyScrollLock,
		"lwin": KeyLeftSuper, "rwin": KeyRightSuper, "apps": KeyMenu,
		"mult": KeyNumMultiply, "plus": KeyNumAdd, "minus": KeyNumSubtract, "decimal": KeyNumDecimal, "divide": KeyNumDivide,
		"tilde": KeyGrave, "quote": KeyApostrophe, "underbar": KeyMinus, "equality": KeyEqual,
		// No window reports these, but a map that names them must still load.
		"select": KeyUnknown, "exec": KeyUnknown, "help": KeyUnknown, "sep": KeyUnknown,
	} {
		names[name] = oneKey(k)
	}
	return names
}
