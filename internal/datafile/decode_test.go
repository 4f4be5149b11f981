package datafile_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/carina-engine/carina/internal/datafile"
)

func TestDecodeNamesTheCharacterThatIsThere(t *testing.T) {
	for text, want := range map[string]string{"a = 1\r\nb = “c”": "line 2: unexpected character U+201C", "a =\u00a01": "line 1: unexpected character U+00A0"} {
		if _, _, err := datafile.Decode([]byte(text)); !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestDecodeTakes256LevelsOfAnyKind(t *testing.T) {
	r := strings.Repeat
	for kind, nested := range map[string]func(int) string{
		"lists":         func(n int) string { return "a = " + r("[", n-1) + r("]", n-1) },
		"inline tables": func(n int) string { return r("a = {", n-1) + "a = 1" + r("}", n-1) },
		"names":         func(n int) string { return "[[" + r("a.", 99) + "a]]\n" + r("a.", n-101) + "a = 1" },
	} {
		if _, _, err := datafile.Decode([]byte(nested(256))); err != nil {
			t.Errorf("%s: %v", kind, err)
		}
		if _, _, err := datafile.Decode([]byte(nested(257))); !strings.Contains(fmt.Sprint(err), "more than 256 deep") {
			t.Errorf("%s: 257 levels gave %v", kind, err)
		}
	}
}
