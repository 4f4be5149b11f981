package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/carina-engine/carina"
)

func TestASavedGameGoesOnAlike(t *testing.T) {
	hash := func(args ...string) string {
		var out strings.Builder
		if newGame(carina.Config{}).Execute(slices.Concat(small, args, []string{"--headless", "--hash"}), &out, &out) != 0 {
			t.Fatal(&out)
		}
		_, hash, _ := strings.Cut(out.String(), "hash ")
		return hash
	}
	file := filepath.Join(t.TempDir(), "half.save")
	whole, half := hash("--frames=120"), hash("--frames=60", "--save-as", file)
	if joined := hash("--frames=60", "--load", file); joined != whole || half == whole {
		t.Errorf("the whole run gives %s, half of it %s, and the rest %s", whole, half, joined)
	}
}
