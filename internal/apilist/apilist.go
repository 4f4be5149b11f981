// Package apilist holds the public interfaces to their listings in the folder
// api. A listing has one line for each thing that a program can depend on, so a
// line that is no longer true is a break.
package apilist

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/carina-engine/carina/internal/testenv"
)

// UpdateVariable names the environment variable that makes [Check] add what is new to a listing.
const UpdateVariable = "CARINA_LIST_API"

// Check fails if a line of the listing api/NAME.txt is not among those that are
// true now, or the other way round. It never takes a line out of the file.
func Check(t *testing.T, name string, now []string) {
	t.Helper()
	file := filepath.Join(testenv.Root(t), "api", name+".txt")
	text, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	listed := strings.FieldsFunc(string(text), func(r rune) bool { return r == '\n' || r == '\r' })
	gone, added := Compare(listed, now)
	if len(gone) > 0 {
		t.Errorf("api/%s.txt promises what is gone or changed; see docs/compatibility.md:\n%s", name, strings.Join(gone, "\n"))
	}
	if len(added) == 0 {
		return
	}
	if os.Getenv(UpdateVariable) == "" {
		t.Errorf("api/%s.txt lacks these; if they are to be kept for good, run make api:\n%s", name, strings.Join(added, "\n"))
	} else if err := os.WriteFile(file, []byte(strings.Join(sorted(append(listed, added...)), "\n")+"\n"), 0o666); err != nil {
		t.Fatal(err)
	}
}

// Compare returns the lines that only listed has, and those that only now has.
func Compare(listed, now []string) (gone, added []string) {
	listed, now = sorted(listed), sorted(now)
	return without(listed, now), without(now, listed)
}

func sorted(lines []string) []string { return slices.Compact(slices.Sorted(slices.Values(lines))) }

func without(lines, others []string) []string {
	return slices.DeleteFunc(slices.Clone(lines), func(line string) bool {
		_, found := slices.BinarySearch(others, line)
		return found
	})
}
