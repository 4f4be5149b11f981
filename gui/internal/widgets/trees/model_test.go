package trees

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/ui"
)

// plain is a tree of slices, to compare with.
type plain map[*Item][]*Item

func (p plain) list(parent *Item, into func(*Item) bool) (items []*Item) {
	for _, child := range p[parent] {
		if items = append(items, child); into(child) {
			items = append(items, p.list(child, into)...)
		}
	}
	return items
}

func (p plain) drop(it *Item) {
	for parent, children := range p {
		p[parent] = slices.DeleteFunc(children, func(other *Item) bool { return other == it })
	}
}

func always(*Item) bool { return true }

func TestRandomChangesAndInputAgreeWithAPlainTree(t *testing.T) {
	k := newKit(t, "", "MultiSelect", "true", "Draggable", "true", "Renamable", "true")
	tree, root, want := k.tree, &k.tree.root, plain{}
	random := rand.New(rand.NewPCG(1, 2))
	keys := []string{"up", "shift+down", "left", "right", "ctrl+space", "shift+end", "pageup", "f2", "escape", "enter", "selectall"}
	for step := range 3000 {
		all := append(want.list(root, always), root)
		it, other := all[random.IntN(len(all))], all[random.IntN(len(all))]
		switch op := random.IntN(20); {
		case op < 6 && len(all) < 80:
			want[it] = append(want[it], k.add(it, strconv.Itoa(step)))
		case op < 9:
			tree.SetExpanded(it, random.IntN(4) > 0)
		case op < 12:
			at, before := len(want[other]), (*Item)(nil)
			if at > 0 && step%2 == 0 {
				before = want[other][random.IntN(at)]
			}
			circle := it == other || slices.Contains(want.list(it, always), other)
			if err := tree.Move(it, other, before); (err != nil) != circle {
				t.Fatalf("step %d: moving gave %v", step, err)
			}
			if !circle && before != it {
				want.drop(it)
				if at = slices.Index(want[other], before); at < 0 {
					at = len(want[other])
				}
				want[other] = slices.Insert(want[other], at, it)
			}
		case op == 12:
			want.drop(it)
			delete(want, it)
			tree.Remove(it)
		case op == 13:
			tree.Select(it, other)
		case op == 14:
			tree.Reveal(it)
		case op == 15:
			k.Down(random.Float32()*280, random.Float32()*280)
		case op == 16:
			k.Up(random.Float32()*320, random.Float32()*320)
		default:
			k.Keys(keys[random.IntN(len(keys))])
		}
		all, rows := want.list(root, always), want.list(root, (*Item).Expanded)
		selected := slices.DeleteFunc(slices.Clone(all), func(it *Item) bool { return !it.selected })
		if tree.Count() != len(all) || tree.rows() != len(rows) || !slices.Equal(tree.Selection(), selected) {
			t.Fatalf("step %d: %d items in %d rows, want %d in %d; or the selection differs", step, tree.Count(), tree.rows(), len(all), len(rows))
		}
		for row, it := range rows {
			if tree.atRow(row) != it || tree.row(it) != row || tree.below(it) != tree.atRow(row+1) {
				t.Fatalf("step %d: row %d is wrong", step, row)
			}
		}
	}
}

func TestItemsNestOnlySoDeep(t *testing.T) {
	k := newKit(t, "a a/b")
	last := &k.tree.root
	for range MaxDepth - 1 {
		last = k.add(last, "")
	}
	if _, err := k.tree.Add(k.add(last, ""), ""); err == nil {
		t.Error("an item was added below the limit")
	}
	if err := k.tree.Move(k.named["a"], last, nil); err == nil || k.named["a/b"].depth != 2 {
		t.Errorf("moving a branch below the limit gave %v", err)
	}
}

// large has one expanded item with so many children, each of which has one of its own.
func large(t testing.TB, items int) (k kit, children []*Item) {
	k = newKit(t, "top", "MultiSelect", "true")
	k.Hooks.Signal = nil
	for i := range items / 2 {
		children = append(children, k.add(k.named["top"], "node "+strconv.Itoa(i%100)))
		k.add(children[i], "leaf")
	}
	k.tree.Reveal(children[len(children)/2])
	k.tree.w.Focus()
	k.Step()
	return k, children
}

// work is what a user does to a large tree, each followed by a frame.
var work = []struct {
	name string
	do   func(k kit, middle *Item, turn int)
}{
	{"scroll", func(k kit, _ *Item, turn int) { k.tree.Wheel(geom.V2(0, float32(turn%2*2-1))) }},
	{"expand one", func(k kit, middle *Item, turn int) { k.tree.SetExpanded(middle, turn%2 == 0) }},
	{"expand all", func(k kit, _ *Item, turn int) { k.tree.SetExpanded(k.named["top"], turn%2 == 1) }},
	{"home and end", func(k kit, _ *Item, turn int) { k.KeyDown(ui.Key{Name: [...]string{"home", "end"}[turn%2]}) }},
	{"move", func(k kit, middle *Item, turn int) {
		k.check(k.tree.Move(middle, middle.parent, [...]*Item{firstOf(middle.parent.children), nil}[turn%2]))
	}},
}

func TestAHundredThousandItemsCostAboutAsMuchAsTwoHundred(t *testing.T) {
	cost := func(items int) (steps, quads []int) {
		k, children := large(t, items)
		for _, w := range work {
			before := k.tree.steps
			for turn := range 10 {
				w.do(k, children[len(children)/2], turn)
				k.Step()
			}
			steps, quads = append(steps, (k.tree.steps-before)/10), append(quads, len(k.Draw().List))
		}
		turn := 0
		if n := testing.AllocsPerRun(10, func() { turn++; work[0].do(k, nil, turn); k.Step() }); n != 0 {
			t.Errorf("scrolling over rows that it has shown allocates %v times", n)
		}
		if before, stats := k.tree.steps, k.Stats; testing.AllocsPerRun(5, k.Step) != 0 || k.tree.steps != before || k.Stats != stats {
			t.Error("an unchanged frame does work")
		}
		return steps, quads
	}
	few, fewQuads := cost(200)
	many, manyQuads := cost(100_000)
	for i, w := range work {
		t.Logf("%s visits %d items of 200, and %d of 100,000", w.name, few[i], many[i])
		if many[i] > 3*few[i] || manyQuads[i] > 2*fewQuads[i] {
			t.Errorf("%s visits %d items and draws %d rectangles, against %d and %d", w.name, many[i], manyQuads[i], few[i], fewQuads[i])
		}
	}
}

func TestRemovingASelectionOneByOneIsNotQuadratic(t *testing.T) {
	const items = 10_000
	k, _ := large(t, items)
	k.Keys("selectall")
	k.tree.Select(k.tree.Selection()[1:]...)
	before := k.tree.steps
	for it := k.tree.Selected(); it != nil; it = k.tree.Selected() {
		k.tree.Remove(it)
	}
	if steps := k.tree.steps - before; k.tree.Count() != 1 || steps > 100*items {
		t.Errorf("%d items are left, after %d visits", k.tree.Count(), steps)
	}
}

func BenchmarkTree(b *testing.B) {
	for _, items := range []int{200, 100_000} {
		for _, w := range work {
			b.Run(strconv.Itoa(items)+"/"+w.name, func(b *testing.B) {
				k, children := large(b, items)
				b.ReportAllocs()
				for turn := 0; b.Loop(); turn++ {
					w.do(k, children[len(children)/2], turn)
					k.Step()
				}
			})
		}
	}
	b.Run("100000/fill", func(b *testing.B) {
		k := newKit(b, "")
		b.ReportAllocs()
		for b.Loop() {
			k.tree.Remove(&k.tree.root)
			for range 100_000 {
				_, _ = k.tree.Add(&k.tree.root, "node") // there is room
			}
		}
	})
}
