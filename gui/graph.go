package gui

import (
	"slices"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/gui/internal/ui"
)

// Graph shows numbers as bars that share its width, such as the times of the last frames.
type Graph struct{ Widget }

func (g Graph) graph() *ui.Graph { return g.w.Behaviour.(*ui.Graph) }

// Values returns the numbers, from the left.
func (g Graph) Values() []float32 {
	return sampled(g.Widget, "values", slices.Clone(g.graph().Values()))
}

// SetValues copies the numbers. One that is not above 0 has no bar.
func (g Graph) SetValues(values []float32) { g.graph().SetValues(values) }

// Max returns the value of a full bar, or 0 if that is the largest of them.
func (g Graph) Max() float32 { return sampled(g.Widget, "max", g.graph().Max()) }

// SetMax sets that.
func (g Graph) SetMax(top float32) { g.graph().SetMax(top) }

// Color returns the colour of the bars.
func (g Graph) Color() geom.Color { return g.colorOf("BarColour") }

// SetColor sets that.
func (g Graph) SetColor(c geom.Color) error { return g.setColorOf(c, "BarColour") }

func (p *Plugin) registerGraph() {
	k := define[Graph](p, class{
		Name: "Graph", Base: baseClass, Type: "Graph", Is: behaves[*ui.Graph], Doc: "Shows numbers as bars that share its width.",
	})
	k.property("values", "The numbers, from the left.", Graph.Values, Graph.SetValues)
	k.property("max", "The value of a full bar, or 0 for the largest of them.", Graph.Max, Graph.SetMax)
	k.property("color", "The colour of the bars.", Graph.Color, Graph.SetColor)
}
