package scenefile

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"testing"
)

// Whatever is read is written as standard JSON, which then stays as it is.
func FuzzText(f *testing.F) {
	for _, name := range []string{"door", "v1"} {
		text, err := os.ReadFile("../../testdata/" + name + ".scene.json")
		if err != nil {
			f.Fatal(err)
		}
		f.Add(text)
	}
	f.Add([]byte("\ufeff{/* a */\"+name\": {\"$$b\": [1e-9, \"\\u0001\",], \"$c\": 18446744073709551615}, // d\r\n\"version\": 1}"))
	f.Add([]byte(`{"version": 1, "a": 0018446744073709551615}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		n, err := Parse(text)
		if err != nil {
			if mistake, ok := errors.AsType[*Error](err); !ok || mistake.Line < 1 || mistake.Cause == "" {
				t.Fatalf("%v lacks a line or a cause", err)
			}
			return
		}
		first := Format(n)
		if n, err = Parse(first); err != nil || !json.Valid(first) {
			t.Fatalf("cannot read back (%v):\n%s", err, first)
		} else if second := Format(n); !bytes.Equal(first, second) {
			t.Fatalf("%s\nbecame\n%s", first, second)
		}
	})
}
