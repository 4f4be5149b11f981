package datafile

import (
	"errors"
	"strings"
	"testing"
)

const sample = `version = 1
[[tracks]]
member = "a"
[[tracks]]
member = "b"
keys = [
  [0, 1],
  [1, true],
  { time = 2,  value = 3 },
]
[[tracks.marks]]
[[tracks.marks]]
x.y = 1
`

func TestAMistakeGetsItsLineAndPlace(t *testing.T) {
	f, err := Parse([]byte("\xef\xbb\xbf"+strings.ReplaceAll(sample, "\n", "\r\n")), 1)
	if err != nil {
		t.Fatal(err)
	}
	for want, path := range map[string][]any{
		"line 3: tracks[0].member: no":        {0, "member"},
		"line 4: tracks[1].absent: no":        {1, "absent"},
		"line 7: tracks[1].keys[0]: no":       {1, "keys", 0},
		"line 8: tracks[1].keys[1][1]: no":    {1, "keys", 1, 1},
		"line 9: tracks[1].keys[2].value: no": {1, "keys", 2, "value"},
		"line 13: tracks[1].marks[1].x.y: no": {1, "marks", 1, "x", "y"},
	} {
		if got := f.Locate(At(At(errors.New("no"), path...), "tracks")).Error(); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestBadFilesAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"\nversion = 2":              "line 2: version: this carina reads version 1, not 2",
		"a = 1\nb = [":               "line 2: ",
		strings.Repeat(" ", 1<<20+1): "limit of 1 MiB",
	} {
		if _, err := Parse([]byte(text), 1); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}
