package ui

import (
	"slices"

	"github.com/carina-engine/carina/gui/internal/skin"
)

func graphClass() *Class {
	return &Class{Name: "Graph", New: func(w *Widget) Behaviour { return &Graph{w: w} }}
}

// Graph is the behaviour of a row of bars.
type Graph struct {
	w      *Widget
	values []float32
	top    float32
}

// Values returns the bars' values. Do not change the slice.
func (g *Graph) Values() []float32 { return g.values }

// SetValues copies the bars' values.
func (g *Graph) SetValues(values []float32) {
	if !slices.Equal(values, g.values) {
		g.values = append(g.values[:0], values...)
		g.w.Repaint()
	}
}

// Max returns the value of a full bar, or 0 for the largest.
func (g *Graph) Max() float32 { return g.top }

// SetMax sets that.
func (g *Graph) SetMax(top float32) {
	if !(top > 0) {
		top = 0
	}
	if top != g.top {
		g.top = top
		g.w.Repaint()
	}
}

// Paint implements [Painter]. Values that share a pixel show the largest, so that no peak is lost.
func (g *Graph) Paint(p *skin.Painter) {
	p.State(g.w.EnabledState())
	size, top, colour := g.w.Size(), g.top, g.w.ColourProperty("BarColour", defaultFocusColour)
	for _, v := range g.values {
		if g.top == 0 && v > top {
			top = v
		}
	}
	n := len(g.values)
	bars := min(n, int(size.X))
	for i := range bars {
		var share float32
		for _, v := range g.values[i*n/bars : (i+1)*n/bars] {
			if v/top > share {
				share = min(v/top, 1)
			}
		}
		if step := size.X / float32(bars); share > 0 {
			p.Fill(skin.R(float32(i)*step, size.Y-max(share*size.Y, 1), float32(i+1)*step, size.Y), colour)
		}
	}
}
