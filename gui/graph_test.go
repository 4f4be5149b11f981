package gui

import (
	"math"
	"slices"
	"testing"

	"github.com/carina-engine/carina/geom"
)

func TestAGraphHasABarForEachValueOrPixel(t *testing.T) {
	k := newKit(t, nil)
	g := Add[Graph](k.Root(), "graph")
	k.check(g.SetColor(geom.RGB(1, 0, 0)))
	bars := func(width, top float32, values ...float32) (boxes [][4]float32) {
		g.SetSize(geom.V2(width, 100))
		g.SetMax(top)
		g.SetValues(values)
		for _, p := range k.drawn() {
			if p.Colors[0] == 0xff0000ff {
				boxes = append(boxes, p.Box)
			}
		}
		return boxes
	}
	if got, want := bars(40, 0, 1, float32(math.NaN()), 4, -1), [][4]float32{{0, 75, 10, 100}, {20, 0, 30, 100}}; !slices.Equal(got, want) {
		t.Errorf("the bars are %v, want %v", got, want)
	}
	if got, want := bars(2, 10, 1, 5, 2, 30), [][4]float32{{0, 50, 1, 100}, {1, 0, 2, 100}}; !slices.Equal(got, want) {
		t.Errorf("with two values to a pixel the bars are %v, want %v", got, want)
	}
}
