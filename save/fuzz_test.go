package save_test

import (
	"os"
	"strings"
	"testing"

	"github.com/carina-engine/carina/save"
)

func fixture(t testing.TB) (file, body []byte) {
	t.Helper()
	file, err := os.ReadFile("testdata/format1.save")
	if err == nil {
		body, err = save.Body(file)
	}
	if err != nil {
		t.Fatal(err)
	}
	return file, body
}

// survive loads any file. Either nothing changes, or the game goes on, and can be
// saved and loaded again.
func (g *game) survive(t *testing.T, sound, file []byte) {
	if err := g.Saves.Apply(sound); err != nil {
		t.Fatal(err)
	}
	before, _ := g.Snapshots.Hash()
	if err := g.Saves.Apply(file); err != nil {
		if after, _ := g.Snapshots.Hash(); after != before || strings.Contains(err.Error(), "panic:") {
			t.Fatalf("a bad refusal: %v", err)
		}
		return
	}
	if err := g.RunFrames(4); err != nil {
		t.Fatal(err)
	}
	if _, err := g.Registry.Find("/sys/servers/saves"); err != nil {
		t.Fatal(err)
	}
}

func (g *game) surviveBody(t *testing.T, sound, body []byte) {
	file, err := g.Saves.Wrap(body)
	if err != nil {
		t.Fatal(err)
	}
	g.survive(t, sound, file)
}

func TestChangesBehindTheChecksumAreSurvived(t *testing.T) {
	g, step := sample(t), 7
	if testing.Short() {
		step = 61
	}
	file, body := fixture(t)
	for i := 0; i < len(body); i += step {
		was := body[i]
		body[i] = [...]byte{0xff, 0x7f, was + 1}[i%3]
		g.surviveBody(t, file, body)
		body[i] = was
	}
}

func FuzzFile(f *testing.F) {
	g := sample(f)
	sound, _ := fixture(f)
	f.Add(sound)
	f.Fuzz(func(t *testing.T, file []byte) { g.survive(t, sound, file) })
}

// FuzzBody overwrites a few bytes, which unlike most changes keeps the structure,
// and so reaches the systems.
func FuzzBody(f *testing.F) {
	g := sample(f)
	sound, body := fixture(f)
	f.Add([]byte{0, 5, 0xff, 0x7f})
	f.Fuzz(func(t *testing.T, edits []byte) {
		changed := append([]byte(nil), body...)
		for ; len(edits) >= 4; edits = edits[4:] {
			copy(changed[(int(edits[0])|int(edits[1])<<8)%len(body):], edits[2:3+edits[3]%2])
		}
		g.surviveBody(t, sound, changed)
	})
}
