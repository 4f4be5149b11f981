package render

import (
	"cmp"
	"math"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
)

// Water is a level rectangle of water, centred on its entity. Its waves bend
// light, and do not move the surface. When one is added, each zero field takes
// its default: 100 by 100 m of blue-green water, clear to 4 m, with gentle waves.
type Water struct {
	Size       geom.Vec2  `doc:"The width and length in metres; one number sets both." carina:",uniform" min:"0"`
	Color      geom.Color `doc:"The colour of deep water."`
	Clarity    float32    `doc:"The depth in metres at which the bottom is hard to see." min:"0"`
	Waves      float32    `doc:"How steep the waves are: 0 is still, 1 a breeze and 3 a gale." min:"0"`
	WaveLength float32    `doc:"From crest to crest of the longest waves, in metres." min:"0"`
	Speed      float32    `doc:"Multiplies how fast the waves move." min:"0"`
	Foam       float32    `doc:"The depth in metres up to which shores have foam." min:"0"`
	Resolution float32    `doc:"The size of its reflection, as a share of the view's. At 0 it reflects only the sky and probes, which is much cheaper." min:"0" max:"1"`
	Layers     uint32     `doc:"It reflects the things that are on one of these layers, a bit for each."`
}

func (w Water) withDefaults() Water {
	return Water{
		Size: cmp.Or(w.Size, geom.V2(100, 100)), Color: cmp.Or(w.Color, geom.RGB(0.05, 0.27, 0.33)), Clarity: cmp.Or(w.Clarity, 4),
		Waves: cmp.Or(w.Waves, 1), WaveLength: cmp.Or(w.WaveLength, 4), Speed: cmp.Or(w.Speed, 1), Foam: cmp.Or(w.Foam, 0.15),
		Resolution: cmp.Or(w.Resolution, 0.5), Layers: cmp.Or(w.Layers, drawlist.AllLayers),
	}
}

func (w Water) check() error {
	return cmp.Or(amount("size", w.Size.X), amount("size", w.Size.Y), finiteColor("color", w.Color), amount("clarity", w.Clarity),
		amount("waves", w.Waves), amount("waveLength", w.WaveLength), amount("speed", w.Speed), amount("foam", w.Foam),
		share("resolution", w.Resolution))
}

// look says how the water is drawn at a time.
func (w *Water) look(out *drawlist.Water, matrix *geom.Affine, time float64) {
	color := linearRGB(w.Color)
	// The channels that deep water lacks are those that it absorbs first.
	hue := color.Mul(1 / max(color.X, color.Y, color.Z, 1e-6))
	absorption := geom.V3(1, 1, 1).Sub(hue.Mul(0.76)).Mul(4.5 / max(w.Clarity, 1e-3))
	*out = drawlist.Water{Matrix: *matrix, Color: color, Absorption: absorption, Foam: w.Foam}

	// Lengths and headings have no common measure, so the pattern does not repeat.
	const gravity, shorter, spread, steepest = 9.81, 1.31, 3.4, 0.036
	k := 2 * math.Pi / max(float64(w.WaveLength), 0.01)
	for i := range out.Waves {
		_, turn := math.Modf(float64(i)*math.Phi + 0.5)
		sin, cos := math.Sincos(0.6 + spread*(turn-0.5))
		phase := math.Mod(float64(i*i)-0.5*math.Sqrt(gravity*k)*float64(w.Speed)*time, 2*math.Pi)
		out.Waves[i] = [4]float32{float32(k * cos), float32(k * sin), float32(phase), steepest * w.Waves}
		k *= shorter
	}
}
