package carina

import (
	"io"
	"strings"
	"testing"
	"testing/fstest"
)

func TestEditSaysWhatToImport(t *testing.T) {
	var log strings.Builder
	if status := New(Config{}).Execute([]string{"--edit", "--headless"}, io.Discard, &log); status != 2 || !strings.Contains(log.String(), `import _ "github.com/carina-engine/carina/editor"`) {
		t.Errorf("status %d: %s", status, &log)
	}
}

func TestEmbeddedFilesAreEditedInTheirFolder(t *testing.T) {
	for name, want := range map[string]string{"game.go": ".", "ruin.csv": "", "island.scene.json": "", "level.test.ts": "examples/level"} {
		if got := sourceFolder(fstest.MapFS{name: {}}, ".", 2); strings.ReplaceAll(got, `\`, "/") != want {
			t.Errorf("%s is found in %q, want %q", name, got, want)
		}
	}
}
