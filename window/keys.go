//go:build cgo

package window

import (
	"github.com/go-gl/glfw/v3.3/glfw"

	"github.com/carina-engine/carina/input"
)

// keyTable maps GLFW's keys, which also name places on a US keyboard, to the engine's.
func keyTable() map[glfw.Key]input.Key {
	keys := map[glfw.Key]input.Key{
		glfw.KeyKPAdd:        input.KeyNumAdd,
		glfw.KeyKPSubtract:   input.KeyNumSubtract,
		glfw.KeyKPMultiply:   input.KeyNumMultiply,
		glfw.KeyKPDivide:     input.KeyNumDivide,
		glfw.KeyKPDecimal:    input.KeyNumDecimal,
		glfw.KeyKPEnter:      input.KeyNumEnter,
		glfw.KeyKPEqual:      input.KeyNumEqual,
		glfw.KeySpace:        input.KeySpace,
		glfw.KeyEnter:        input.KeyEnter,
		glfw.KeyEscape:       input.KeyEscape,
		glfw.KeyTab:          input.KeyTab,
		glfw.KeyBackspace:    input.KeyBackspace,
		glfw.KeyInsert:       input.KeyInsert,
		glfw.KeyDelete:       input.KeyDelete,
		glfw.KeyHome:         input.KeyHome,
		glfw.KeyEnd:          input.KeyEnd,
		glfw.KeyPageUp:       input.KeyPageUp,
		glfw.KeyPageDown:     input.KeyPageDown,
		glfw.KeyLeft:         input.KeyLeft,
		glfw.KeyRight:        input.KeyRight,
		glfw.KeyUp:           input.KeyUp,
		glfw.KeyDown:         input.KeyDown,
		glfw.KeyLeftShift:    input.KeyLeftShift,
		glfw.KeyRightShift:   input.KeyRightShift,
		glfw.KeyLeftControl:  input.KeyLeftControl,
		glfw.KeyRightControl: input.KeyRightControl,
		glfw.KeyLeftAlt:      input.KeyLeftAlt,
		glfw.KeyRightAlt:     input.KeyRightAlt,
		glfw.KeyLeftSuper:    input.KeyLeftSuper,
		glfw.KeyRightSuper:   input.KeyRightSuper,
		glfw.KeyMenu:         input.KeyMenu,
		glfw.KeyCapsLock:     input.KeyCapsLock,
		glfw.KeyNumLock:      input.KeyNumLock,
		glfw.KeyScrollLock:   input.KeyScrollLock,
		glfw.KeyPrintScreen:  input.KeyPrintScreen,
		glfw.KeyPause:        input.KeyPause,
		glfw.KeyMinus:        input.KeyMinus,
		glfw.KeyEqual:        input.KeyEqual,
		glfw.KeyLeftBracket:  input.KeyLeftBracket,
		glfw.KeyRightBracket: input.KeyRightBracket,
		glfw.KeyBackslash:    input.KeyBackslash,
		glfw.KeySemicolon:    input.KeySemicolon,
		glfw.KeyApostrophe:   input.KeyApostrophe,
		glfw.KeyComma:        input.KeyComma,
		glfw.KeyPeriod:       input.KeyPeriod,
		glfw.KeySlash:        input.KeySlash,
		glfw.KeyGraveAccent:  input.KeyGrave,
		glfw.KeyWorld1:       input.KeyNonUSBackslash, // on X11 and macOS
		glfw.KeyWorld2:       input.KeyNonUSBackslash, // on Windows
	}
	run := func(from glfw.Key, first, last input.Key) {
		for key := first; key <= last; key++ {
			keys[from+glfw.Key(key-first)] = key
		}
	}
	run(glfw.KeyA, input.KeyA, input.KeyZ)
	run(glfw.Key0, input.Key0, input.Key9)
	run(glfw.KeyF1, input.KeyF1, input.KeyF24)
	run(glfw.KeyKP0, input.KeyNum0, input.KeyNum9)
	return keys
}
