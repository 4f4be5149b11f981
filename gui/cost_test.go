package gui

import (
	"fmt"
	"slices"
	"strconv"
	"testing"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/systems"
)

// crowd is a screen of 1,000 widgets of mixed kinds, all of which show.
type crowd struct {
	*kit
	grid  Grid
	label Widget
}

const crowdSize = 1000

func newCrowd(t testing.TB) crowd {
	c := crowd{kit: newKit(t, nil)}
	c.check(c.SetScale(0.5))
	c.grid = Add[Grid](c.Root(), "crowd")
	c.check(c.grid.SetColumns(25))
	c.grid.SetSpacing(2, 2)
	c.grid.SetArea(Px(0), Px(0), Percent(100), Percent(100))
	kinds := []string{"Label", "Button", "Checkbox", "Editbox", "Slider", "ProgressBar", "RadioButton", "Image", "Spinner", "Combobox", "Switch", "Heading"}
	for i := range crowdSize {
		w := Add[Widget](c.grid, fmt.Sprint("w", i), kinds[i%len(kinds)])
		w.SetSize(geom.V2(90, 30))
		w.SetStretch(1)
		w.SetText(strconv.Itoa(i))
		if w.Type() == "Image" {
			c.check(w.SetProperty("Image", "Carina/Disc"))
		}
	}
	c.label = c.at("crowd/w12")
	c.frames(2)
	c.frame().TakeTouched()
	return c
}

// frame does the interface's part of a frame that is drawn.
func (c crowd) frame() *drawlist.Panels {
	c.update(systems.Tick{RealDt: 1.0 / 60})
	c.draw(systems.Tick{})
	return c.ctx.Draw()
}

func textureVersions(p *drawlist.Panels) (versions []uint32) {
	for _, b := range p.Batches {
		for _, t := range b.Textures[:b.Count] {
			versions = append(versions, t.Version)
		}
	}
	return versions
}

func TestAThousandWidgetsTakeOneDrawCallAndNoWorkWhileUnchanged(t *testing.T) {
	c := newCrowd(t)
	panels := c.frame()
	if last := c.at(fmt.Sprint("crowd/w", crowdSize-1)).Rect(); last.X+last.Width > c.Size().X || last.Y+last.Height > c.Size().Y {
		t.Fatalf("the last widget is at %v, beyond the screen", last)
	}
	if c.Stats().Painted < crowdSize || len(panels.List) < 5*crowdSize || len(panels.Batches) != 1 {
		t.Fatalf("%+v gave %d rectangles in %d draw calls", c.Stats(), len(panels.List), len(panels.Batches))
	}
	c.push(input.PointerEvent(70, 8)) // it rests on a button
	c.frame().TakeTouched()
	before, versions := c.ctx.Stats, textureVersions(panels)
	if n := testing.AllocsPerRun(20, func() { c.frame() }); n != 0 {
		t.Errorf("an unchanged frame allocates %v times", n)
	}
	if first, end := panels.TakeTouched(); c.ctx.Stats != before || first != end || !slices.Equal(versions, textureVersions(panels)) {
		t.Errorf("unchanged frames took the counts from %+v to %+v, and uploaded rectangles %d to %d or a texture", before, c.ctx.Stats, first, end)
	}
}

func TestAChangedLabelAloneIsPaintedAndUploaded(t *testing.T) {
	c := newCrowd(t)
	c.label.SetText("123") // the first growth moves all later rectangles, and leaves room for more
	c.frame().TakeTouched()
	for _, text := range []string{"1234", "7", "88888", "", "12"} {
		before := c.Stats()
		c.label.SetText(text)
		first, end := c.frame().TakeTouched()
		if painted := c.Stats().Painted - before.Painted; painted != 1 || end <= first || end-first > 32 {
			t.Errorf("the text %q painted %d widgets, and uploaded %d rectangles", text, painted, end-first)
		}
	}
	i := 0
	if n := testing.AllocsPerRun(10, func() { i++; c.label.SetText([]string{"7", "1234"}[i%2]); c.frame() }); n != 0 {
		t.Errorf("a text that it has shown before allocates %v times", n)
	}
}

func BenchmarkThousandWidgets(b *testing.B) {
	c := newCrowd(b)
	texts, fonts := []string{"7", "1234"}, []string{"Sans", "Bold"}
	for _, run := range []struct {
		name   string
		change func(turn int)
	}{
		{"unchanged", func(int) {}},
		{"label", func(turn int) { c.label.SetText(texts[turn]) }},
		{"moved", func(turn int) { c.grid.SetPosition(geom.V2(float32(2*turn), 0)) }},
		{"resized", func(turn int) { c.grid.SetSize(geom.V2(2400+float32(100*turn), 1440)) }},
		{"restyled", func(turn int) { c.check(c.SetDefaultFont(fonts[turn])) }},
	} {
		b.Run(run.name, func(b *testing.B) {
			for turn := range 2 { // so that the texts have been shaped
				run.change(turn)
				c.frame()
			}
			b.ReportAllocs()
			for i := 0; b.Loop(); i++ {
				run.change(i % 2)
				c.frame().TakeTouched()
			}
		})
	}
}
