package level_test

import (
	"strings"
	"testing"
)

func TestADerivedMemberIsNoOverride(t *testing.T) {
	const prefab = `{"version": 1, "euler": [5, 0, 0], "children": [{"name": "k", "class": "Node", "euler": [0, 30, 0]}]}`
	for changes, turned := range map[string]bool{
		`"overrides": {"k": {}}`:                      false,
		`"overrides": {"k": {"position": [1, 0, 0]}}`: false,
		`"position": [1, 0, 0]`:                       false,
		`"overrides": {"k": {"euler": [0, 40, 0]}}`:   true,
	} {
		w := open(t, "p", prefab, "s", `{"version": 1, "children": [{"name": "i", "prefab": "p.scene.json", `+changes+`}]}`)
		w.make("s", "/s")
		before, err := w.Snapshots.Hash()
		w.ok(err)
		if text := w.text(w.at("/s")); strings.Contains(text, "rotation") != turned {
			t.Errorf("with %s:\n%s", changes, text)
		}
		after, err := w.Snapshots.Hash()
		w.ok(err)
		w.same(after, before)
	}
}
