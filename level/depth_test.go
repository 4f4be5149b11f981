package level_test

import (
	"strings"
	"testing"

	"github.com/carina-engine/carina/ecs"
)

// chain makes a node with so many levels below it, and returns its top and bottom.
func (w *world) chain(name string, levels int) (top, bottom ecs.Entity) {
	top = w.add(w.r.Root(), "Node", name, nil)
	for bottom = top; levels > 0; levels-- {
		bottom = w.add(bottom, "Node", "n", nil)
	}
	return top, bottom
}

func TestWhatIsEncodedIsShallowEnoughToLoad(t *testing.T) {
	// The root is an object, each level adds a list and an object, and a position two more.
	for levels, fits := range map[int]bool{126: true, 127: false, 128: false, 4000: false} {
		w := open(t)
		top, bottom := w.chain("top", levels)
		w.set(bottom, "position", []any{1, 2, 3})
		text, err := w.Encode(top)
		if fits {
			w.ok(err)
			w.put("deep", string(text))
			w.same(w.dump(w.make("deep", "/copy/top")), w.dump(top))
		} else if err == nil || !strings.Contains(err.Error(), "limit of 256") {
			t.Errorf("%d levels gave %d bytes and %v", levels, len(text), err)
		}
	}
}

func TestAReferenceCostsItsLengthAndNotItsDepth(t *testing.T) {
	allocations := func(levels int) float64 {
		w := open(t)
		top, bottom := w.chain("top", levels)
		for range 1000 {
			w.ok(w.r.Add(w.add(bottom, "Node", "", nil), "Route", props{"leader": bottom}))
		}
		return testing.AllocsPerRun(1, func() { w.text(top) })
	}
	if shallow, deep := allocations(1), allocations(100); deep > 1.15*shallow {
		t.Errorf("%v allocations under 1 level, and %v under 100", shallow, deep)
	}
}
