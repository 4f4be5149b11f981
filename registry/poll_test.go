package registry_test

import (
	"testing"

	"github.com/carina-engine/carina/internal/inside/registryx"
)

func TestPollSeesEachChangeAndOtherwiseAllocatesNothing(t *testing.T) {
	f := open(t)
	e := f.create("Creature", "/wolf", nil)
	for name, next := range (props{
		"hp": 2.5, "maxHP": -7.0, "size": 0.1, "awake": true, "mood": "angry", "source": "a.glb", "position": list{1.0, 2.0, 3.0},
		"color": "#ff0033", "target": e, "percent": 40.0,
	}) {
		m := f.member(e, name)
		before, _, err := registryx.Poll(m, e, nil)
		f.must(err)
		f.must(m.Set(e, next))
		got, changed, err := registryx.Poll(m, e, before)
		if want, _ := m.Get(e); err != nil || got != want || !changed {
			t.Errorf("%s went from %v to %v, and polls as %v, %v, %v", name, before, want, got, changed, err)
		}
		if n := testing.AllocsPerRun(5, func() { _, changed, _ = registryx.Poll(m, e, got) }); n > 0 || changed {
			t.Errorf("%s at rest: %v allocations, changed %v", name, n, changed)
		}
	}
}
