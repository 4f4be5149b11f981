package scriptjs_test

import (
	"testing"
)

func TestAssertAndTraceNameTheirLine(t *testing.T) {
	g := started(t, files{"main.ts": "console.assert(true, 'no');\nconsole.assert(false, 'hp', 0);\nconsole.trace('here')"})
	mentions(t, g.out.String(), "main.ts:2:", "assertion failed: hp 0", "main.ts:3:", ": here")
}

func TestAComponentListedTwiceIsRefused(t *testing.T) {
	mentions(t, newGame(t, nil).try(`system("s", ["Transform", "Transform"], () => {})`), "Transform is listed twice")
}
