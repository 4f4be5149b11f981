package skin

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/format/cegui"
)

// wall is many buttons, each with a label and one of several pictures.
type wall struct {
	*easel
	buttons []button
}

type button struct {
	*model
	drawing Drawing
	origin  geom.Vec2
	clip    Rect
	alpha   float32
}

func newWall(t testing.TB, count, pictures, side int) *wall {
	w := &wall{easel: newEasel(t)}
	w.library.SetDisplay(geom.V2(1920, 1080), 1)
	for i := range pictures {
		w.library.AddImage(&Image{Name: fmt.Sprint("icon", i), Texture: picture(side), NativeSize: geom.V2(16, 16)})
	}
	for i := range count {
		m := newModel(74, 24, "ShowsIcon", "true", "Icon", fmt.Sprint("icon", i%pictures), "Tint", "FF8090A0")
		m.text.String = fmt.Sprint("Item ", i)
		w.buttons = append(w.buttons, button{model: m, origin: geom.V2(float32(i%25*76), float32(i/25*26)), clip: Everywhere, alpha: 1})
	}
	w.assemble()
	return w
}

func (w *wall) repaint(b *button) {
	w.Paint(&b.drawing, b.model, w.library.Look("Base")).State("Normal")
}

func (w *wall) assemble() {
	w.Begin()
	for i := range w.buttons {
		b := &w.buttons[i]
		if w.Stale(&b.drawing) {
			w.repaint(b)
		}
		w.Add(&b.drawing, b.origin, b.clip, b.alpha)
	}
	w.End()
}

func TestAThousandWidgetsWithHundredsOfIconsTakeOneDrawCall(t *testing.T) {
	w := newWall(t, 1000, 300, 32)
	if got := len(w.Panels().Batches); got != 1 {
		t.Errorf("%d draw calls", got)
	}
	w.Panels().TakeTouched()
	if allocations := testing.AllocsPerRun(3, w.assemble); allocations > 0 {
		t.Errorf("putting them together again allocates %v times", allocations)
	}
	if first, end := w.Panels().TakeTouched(); first != end {
		t.Errorf("panels %d to %d were written again", first, end)
	}
	b := &w.buttons[500]
	for _, label := range []string{"Item 5", "Item 500"} {
		b.text.String = label
		if allocations := testing.AllocsPerRun(1, func() { w.repaint(b); w.assemble() }); allocations > 0 {
			t.Errorf("painting one again allocates %v times", allocations)
		}
		if first, end := w.Panels().TakeTouched(); end-first != 9+1+len("Item500") {
			t.Errorf("%q rewrote panels %d to %d", label, first, end)
		}
	}
}

func TestAPackedIconKeepsItsTexels(t *testing.T) {
	e := newEasel(t)
	for i := range 80 {
		icon := picture(100 + i%29)
		icon.Pixels[0], icon.Pixels[len(icon.Pixels)-1] = byte(i+1), byte(i+101)
		p := e.draw(newModel(0, 0), "", func(p *Painter) { p.Image(&Image{Texture: icon}, R(0, 0, 9, 9), White) })[0]
		sheet := e.Panels().Batches[0].Textures[p.Slot]
		if sheet == icon && i < 3 {
			continue
		}
		first, last := int(p.From[1])*sheet.Width+int(p.From[0]), int(p.From[3]-1)*sheet.Width+int(p.From[2]-1)
		if sheet == icon || sheet.Pixels[4*first] != byte(i+1) || sheet.Pixels[4*last+3] != byte(i+101) {
			t.Fatalf("icon %d is not at %v", i, p.From)
		}
	}
}

// seen is a panel with its texture in place of its slot.
type seen struct {
	drawlist.Panel
	texture *drawlist.Texture
}

func seenOn(list []drawlist.Panel, batches []drawlist.PanelBatch) (all []seen) {
	for i, p := range list {
		for len(batches) > 1 && batches[1].First <= i {
			batches = batches[1:]
		}
		if p != (drawlist.Panel{}) {
			texture := batches[0].Textures[p.Slot]
			p.Slot = 0
			all = append(all, seen{p, texture})
		}
	}
	return all
}

func TestAScreenThatIsPatchedEqualsOneMadeAfresh(t *testing.T) {
	w, random := newWall(t, 24, 20, 129), rand.New(rand.NewPCG(5, 6))
	var device []drawlist.Panel // which is told only of what is touched
	for round := range 150 {
		for range random.IntN(3) {
			switch b := &w.buttons[random.IntN(len(w.buttons))]; random.IntN(6) {
			case 0:
				b.text.String = "abcdefgh"[random.IntN(9):]
				w.repaint(b)
			case 1:
				b.origin = geom.V2(random.Float32()*200-50, random.Float32()*50)
			case 2:
				b.clip = At(b.origin, geom.V2(random.Float32()*90, 20))
			case 3:
				b.alpha = float32(random.IntN(3)) / 2
			case 4:
				*b, w.buttons[0] = w.buttons[0], *b
			case 5: // more textures than one call takes
				p := w.Paint(&b.drawing, b.model, nil)
				for i := range random.IntN(20) {
					p.Image(w.library.Image(fmt.Sprint("icon", i)), b.box, White)
				}
			}
		}
		w.assemble()
		panels := w.Panels()
		first, end := panels.TakeTouched()
		device = append(device, make([]drawlist.Panel, len(panels.List))...)[:len(panels.List)]
		copy(device[first:end], panels.List[first:end])

		fresh := NewScreen(w.library)
		fresh.Begin()
		for _, b := range w.buttons {
			b.drawing.parts = slices.Clone(b.drawing.parts)
			fresh.Add(&b.drawing, b.origin, b.clip, b.alpha)
		}
		fresh.End()
		if !slices.Equal(seenOn(device, panels.Batches), seenOn(fresh.panels.List, fresh.panels.Batches)) {
			t.Fatalf("they differ after round %d", round)
		}
	}
}

func TestGlyphsThatAreNoLongerShownAreFreed(t *testing.T) {
	e := newEasel(t)
	var d Drawing
	font := &Font{Font: cegui.Font{Name: "Huge", Size: 750}, Face: e.library.DefaultFont().Face}
	e.library.AddFont(font)
	for letter := 'A'; len(e.Panels().Free) == 0; letter++ {
		if letter > 'Z' {
			t.Fatal("no page was freed")
		}
		e.Paint(&d, newModel(0, 0), nil).Text(Text{String: string(letter)}, font, R(0, 0, 1, 1), cegui.Start, cegui.Start, White)
		e.Begin()
	}
	if !e.Stale(&d) {
		t.Error("a drawing still uses a page that was freed")
	}
}

func BenchmarkAThousandButtons(b *testing.B) {
	w := newWall(b, 1000, 10, 32)
	run := func(name string, change func(turn int)) {
		b.Run(name, func(b *testing.B) {
			b.ReportAllocs()
			for turn := 0; b.Loop(); turn++ {
				change(turn)
				w.assemble()
			}
		})
	}
	run("one repainted", func(int) { w.repaint(&w.buttons[500]) })
	run("all moved", func(turn int) {
		for i := range w.buttons {
			w.buttons[i].origin.X += float32(1 - turn&1*2)
		}
	})
	run("all repainted", func(int) { w.epoch++ })
}

func TestAClipSparesItsOwnBoxsBorder(t *testing.T) {
	e := newEasel(t)
	e.library.SetDisplay(geom.V2(100, 100), 0.7)
	// The corner, 0.7, and the size, 7.7, both round up: the box ends at pixel 9, not at 8.4.
	box := R(1, 1, 12, 12)
	if got := snapped(e.Screen.Spare(box, box), 0.7).Max; got != geom.V2(9, 9) {
		t.Errorf("the clip ends at %v", got)
	}
	if cut := R(1, 1, 10, 10); e.Spare(cut, box) != cut {
		t.Error("a clip through the box has moved")
	}
}
