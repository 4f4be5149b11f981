package gui

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/replay"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

// opener runs a function once the plugins before it are open.
type opener func() error

func (o opener) Open(*app.App) error { return o() }

// choosers makes a list, a combo box, a tree, a menu and a plate, and notes all that the simulation learns from them.
func choosers(k *kit) *heard {
	h := new(heard)
	say := func(what ...any) { *h = append(*h, fmt.Sprintln(k.Systems.Clock().Tick, what)) }
	column := Add[Column](k.Root(), "c")
	bar, list, combo, tree := Add[MenuBar](column, "bar"), Add[ListBox](column, "list"), Add[ComboBox](column, "combo"), Add[Tree](column, "tree")
	k.check(list.SetTexts("a", "b", "c"))
	k.check(combo.SetTexts("x", "y"))
	k.check(tree.SetItems([]TreeItem{{Text: "oak", Children: []TreeItem{{Text: "leaf", Value: 7.0}}}, {Text: "elm", Lazy: true}}))
	list.SetMultiple(true)
	tree.SetRenamable(true)
	list.OnChanged(func(i int) { say("list", i, list.Value(), list.Selection()) })
	list.OnAccepted(func(i int) {
		say("took", list.Item(i).Text)
		k.check(list.RemoveItem(i))
	})
	combo.OnChanged(func(i int) { say("combo", i, combo.Text()) })
	tree.OnChanged(func(id TreeID) { say("tree", tree.Item(id).Text, tree.Item(id).Value, tree.Selection()) })
	tree.OnChildrenNeeded(func(id TreeID) { say("needs", must(tree.AddItem(TreeItem{Text: "twig"}, id))) })
	tree.OnRenamed(func(id TreeID, text, before string) { say("renamed", text, before, outlineOf(tree.Items())) })
	snap := bar.AddMenu("Edit").AddItem("Snap", "Ctrl+G")
	snap.SetCheckable(true)
	bar.OnAccepted(func(item MenuItem) { say("menu", item.Name(), snap.Checked()) })
	plate, enemy := Add[Label](k.Root(), "plate"), must(k.Registry.Place("/game/enemy", scene.At(0, 0, -5)))
	plate.FollowEntity(enemy, geom.Vec3{})
	plate.SetDestroyWithNode(true)
	snap.OnClicked(func() { k.World.Destroy(enemy) })
	k.OnTick("read", func(systems.Tick) { say(list.Count(), list.Selected(), tree.Selected(), snap.Checked(), plate.Alive()) })
	return h
}

func TestListsTreesAndMenusReplay(t *testing.T) {
	file, recorder, player := filepath.Join(t.TempDir(), "run.replay"), &replay.Plugin{}, &replay.Plugin{}
	k := newKit(t, nil, recorder, opener(func() error { return recorder.Record(file) }))
	live := choosers(k)
	row := func(path string) geom.Vec2 { return geom.V2(60, k.at(path).Rect().Y+12) }
	simulating := k.journal.SetSimulating(false) // the test's own reads are not the game's
	list, combo, tree, bar := row("c/list"), row("c/combo"), row("c/tree"), row("c/bar").Sub(geom.V2(40, 0))
	k.journal.SetSimulating(simulating)
	k.clickAt(list)
	k.keys("leftshift+down", "down", "enter")
	k.clickAt(combo)
	k.keys("down", "down", "enter")
	k.clickAt(tree)
	k.keys("right", "down", "down", "right", "down", "f2")
	k.write("bud")
	k.keys("enter", "leftctrl+g")
	k.clickAt(bar)
	k.keys("down", "enter")
	k.push(input.PointerEvent(900, 600))
	k.check(recorder.Stop())
	for _, want := range []string{"took c", "combo 1 y", "tree leaf 7", "needs", "renamed bud twig", "menu Snap true", "menu Snap false", "false false"} {
		if !slices.ContainsFunc(*live, func(line string) bool { return strings.Contains(line, want) }) {
			t.Errorf("the run never came to %q", want)
		}
	}

	again := newKit(t, nil, player, opener(func() error { _, err := player.Play(file); return err }))
	replayed := choosers(again)
	_, ticks := player.Progress()
	again.frames(ticks)
	if !slices.Equal(*live, *replayed) {
		t.Errorf("the run heard\n%v\nand its replay\n%v", *live, *replayed)
	}
}
