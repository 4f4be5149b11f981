package gui

import (
	"math/rand/v2"
	"testing"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/input"
)

func TestASplitterFollowsTheMouseWithinTheLimits(t *testing.T) {
	for _, stretches := range [][3]float32{{0, 1, 0}, {1, 0, 0}, {1, 2, 1}, {0, 0, 1}, {0, 0, 0}} {
		k := newKit(t, nil)
		row := Add[Row](k.Root(), "row")
		row.SetSize(geom.V2(905, 100))
		row.SetSpacing(0)
		left, bar, middle, right := Add[ListBox](row, "left"), Add[Splitter](row, "bar"), Add[ListBox](row, "middle"), Add[ListBox](row, "right")
		for i, w := range []ListBox{left, middle, right} {
			w.SetSize(geom.V2(300, 0))
			w.SetMinSize(geom.V2(50, 0))
			w.SetStretch(stretches[i])
		}
		left.SetMaxSize(geom.V2(500, 0))
		moves := 0
		bar.OnMoved(func() { moves++ })
		random, width, wanted := rand.New(rand.NewPCG(1, 2)), float32(300), 0
		for range 12 {
			by, from := float32(random.IntN(700)-350), bar.Rect().Center()
			k.push(input.PointerEvent(from.X, from.Y), input.ButtonEvent(input.ButtonLeft, true))
			k.push(input.PointerEvent(from.X+by, from.Y+20))
			k.push(input.ButtonEvent(input.ButtonLeft, false))
			k.frames(1)
			if next := geom.Clamp(width+by, 50, 500); next != width {
				width, wanted = next, wanted+1
			}
			if got := [3]float32{left.Rect().Width, middle.Rect().Width, right.Rect().Width}; got != [3]float32{width, 600 - width, 300} || moves != wanted {
				t.Fatalf("stretches %v: widths %v after %d moves, want the first %v after %d", stretches, got, moves, width, wanted)
			}
		}
		if left.Rect().Height != 100 {
			t.Errorf("a neighbour no longer fills the row: %v", left.Rect())
		}
	}
}

func TestASplitterMovesByKeysAndRestsWithoutNeighbours(t *testing.T) {
	k := newKit(t, nil)
	column := Add[Column](k.Root(), "column")
	column.SetSize(geom.V2(200, 400))
	top, bar, low := Add[ListBox](column, "top"), Add[Splitter](column, "bar"), Add[ListBox](column, "low")
	low.SetStretch(1)
	was := top.Rect().Height
	bar.Focus()
	k.keys("down", "down", "up")
	if got := top.Rect().Height; got != was+16 {
		t.Errorf("the height went from %v to %v", was, got)
	}
	low.SetVisible(false)
	bar.Focus()
	k.keys("down")
	k.click(Add[Splitter](k.Root(), "alone"))
	if got := top.Rect().Height; got != was+16 {
		t.Errorf("with one neighbour the height became %v", got)
	}
}

func TestASkinHoldsForWhatIsMadeInAWidget(t *testing.T) {
	k := newKit(t, map[string]string{
		"gui/s.scheme": `<GUIScheme version="5" name="S"><Font filename="s.font"/><LookNFeel filename="s.looknfeel"/>
			<FalagardMapping windowType="S/Button" targetType="CEGUI/PushButton" renderer="Core/Button" lookNFeel="S/Button"/></GUIScheme>`,
		"gui/s.font":      `<Font version="3" name="S/Sans" filename="builtin:regular" type="FreeType" size="30"/>`,
		"gui/s.looknfeel": `<Falagard version="7"><WidgetLook name="S/Button"><PropertyDefinition name="Own" initialValue="1"/></WidgetLook></Falagard>`,
		"gui/a.layout":    layout(`<Window type="Row" name="a"><Property name="Skin" value="S"/><Window type="Button" name="b"/></Window>`),
	})
	k.check(k.LoadSkin("s.scheme"))
	_, err := k.Load("a.layout")
	k.check(err)
	Add[Button](k.at("/gui/a"), "deep/b")
	Add[Row](k.at("/gui/a"), "plain").SetSkin("")
	Add[Button](k.at("/gui/a"), "plain/b")
	Add[Button](k.Root(), "b")
	for path, skinned := range map[string]bool{"/gui/a/b": true, "/gui/a/deep/b": true, "/gui/a/plain/b": false, "/gui/b": false} {
		w := k.at(path)
		if _, err := w.Property("Own"); (err == nil) != skinned || (w.FontSize() == 40) != skinned || w.Type() != "Button" {
			t.Errorf("%s is a %s with a font of %v, and of its look: %v", path, w.Type(), w.FontSize(), err)
		}
	}
}
