package render

import (
	"cmp"
	"fmt"
	"math"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/internal/sky"
)

// Sky is the background, the light that comes from all around, and what shiny
// surfaces reflect. A scene without one has Sky{}, until a clear colour is set.
// When one is added, a zero Hour becomes 10.5 (midnight is 24), a zero Energy 1
// and a zero Ground a blue-grey.
//
// A procedural sky brings its own sunlight, and moonlight at night. If the scene
// has a directional [Light], that is the sun. A sky whose Hour is the default
// follows it, and dims with it.
type Sky struct {
	Hour        float32    `doc:"The time of day. The sun rises in +X at 6, is highest at 12 and sets in -X at 18; 24 is midnight, and it wraps. Only at its default does the sky follow a directional light."`
	Clouds      float32    `doc:"From 0, clear, to 1, overcast." min:"0" max:"1"`
	Ground      geom.Color `doc:"The colour of the land below the horizon."`
	Panorama    asset.ID   `doc:"A Radiance .hdr file or an ordinary image of all directions, shown in place of the procedural sky." file:".hdr picture"`
	Heading     float32    `doc:"Turns the sky about the vertical, in radians."`
	Energy      float32    `doc:"Multiplies the sky's brightness, and the light that it gives." min:"0"`
	IgnoreLight bool       `doc:"Neither follow a directional light nor dim with it, even at the default hour."`
	Hidden      bool       `doc:"Light the scene, but show the clear colour behind it."`
}

const defaultHour = 10.5

func (s Sky) withDefaults() Sky {
	s.Hour, s.Energy, s.Ground = cmp.Or(s.Hour, defaultHour), cmp.Or(s.Energy, 1), cmp.Or(s.Ground, geom.RGB(0.44, 0.51, 0.56))
	return s
}

func (s Sky) check() error {
	return cmp.Or(finite("hour", s.Hour), share("clouds", s.Clouds), finiteColor("ground", s.Ground),
		finite("heading", s.Heading), amount("energy", s.Energy))
}

// Fog hides what is far away, and the sky near the horizon. When one is added,
// a zero Density becomes 0.01. A zero Color follows the sky.
type Fog struct {
	Density float32    `doc:"How thick it is: after 1/density metres, 63% of what is seen is fog." min:"0"`
	Start   float32    `doc:"The distance in metres within which there is none." min:"0"`
	Height  float32    `doc:"The height in the world at which it has that density, if it has a falloff."`
	Falloff float32    `doc:"How fast it thins out upwards: by 63% in each 1/falloff metres. At 0 it is the same everywhere." min:"0"`
	Color   geom.Color `doc:"Its colour. As the alpha goes to 0, the colour of the horizon takes its place."`
}

func (f Fog) withDefaults() Fog {
	f.Density = cmp.Or(f.Density, 0.01)
	return f
}

func (f Fog) check() error {
	return cmp.Or(amount("density", f.Density), amount("start", f.Start), finite("height", f.Height),
		amount("falloff", f.Falloff), finiteColor("color", f.Color))
}

func finite(name string, x float32) error {
	if !isAmount(max(x, -x)) {
		return fmt.Errorf("%s is %v, but must be finite", name, x)
	}
	return nil
}

func amount(name string, x float32) error {
	if !isAmount(x) {
		return fmt.Errorf("%s is %v, but must be finite and not negative", name, x)
	}
	return nil
}

func share(name string, x float32) error {
	if !(x >= 0 && x <= 1) {
		return fmt.Errorf("%s is %v, but must be from 0 to 1", name, x)
	}
	return nil
}

func finiteColor(name string, c geom.Color) error {
	if !c.IsFinite() {
		return fmt.Errorf("%s is %v, but must be finite", name, c)
	}
	return nil
}

func linearRGB(c geom.Color) geom.Vec3 { return geom.Vec3Of(radiance(c, 1)) }

// ResetSky undoes [Plugin.SetClearColor] and [Plugin.SetAmbient], which brings
// back the default sky and its light.
func (p *Plugin) ResetSky() {
	p.clear, p.sky, p.ground = geom.RGB(0.16, 0.18, 0.22), geom.RGB(0.55, 0.58, 0.64), geom.RGB(0.38, 0.36, 0.34)
	p.surroundings.cleared, p.surroundings.ambient = false, false
}

// dome keeps what is costly to work out from one frame to the next.
type dome struct {
	drawlist.Dome
	weather    sky.Weather
	atmosphere drawlist.Atmosphere
	irradiance drawlist.Irradiance
}

// cloudPeriod is the seconds after which the clouds repeat.
const cloudPeriod = 1500

// settle gives a frame its sky, and its sun unless it has one.
func (d *dome) settle(l *drawlist.List, s *Sky, panorama *drawlist.Panorama, time float64) {
	d.Dome = drawlist.Dome{Panorama: panorama, Energy: s.Energy, Hidden: s.Hidden}
	l.Dome = &d.Dome
	if panorama != nil {
		d.Rotation, d.Irradiance = s.Heading, sky.Turned(panorama.Irradiance, s.Heading, s.Energy)
		if !l.HasSun {
			l.Sun.Color = [3]float32{} // its sun is in the picture
		}
		return
	}
	w := sky.Weather{Sun: sky.SunAt(s.Hour, s.Heading), Ground: linearRGB(s.Ground), Clouds: s.Clouds}
	l.Unaimed, _ = w.Light()
	if l.HasSun && !s.IgnoreLight && s.Hour == defaultHour {
		if d.Energy *= daylight(l.Sun.Color); l.Sun.Vector.LenSq() > 0.5 {
			w.Sun = l.Sun.Vector
		}
	}
	if w != d.weather {
		d.weather, d.atmosphere = w, w.Atmosphere()
		d.irradiance = sky.IrradianceOf(&d.atmosphere)
	}
	d.Atmosphere, d.Irradiance = d.atmosphere, sky.Turned(d.irradiance, 0, d.Energy)
	if s.Clouds > 0 {
		d.Atmosphere.CloudOffset = float32(math.Mod(time/cloudPeriod, 1))
	}
	if !l.HasSun {
		toward, color := w.Light()
		l.Sun.Vector, l.Sun.Color = toward, color.Mul(s.Energy).Mgl()
	}
}

// daylight returns the share of its brightness that a sky keeps under a sun of some radiance.
func daylight(sun [3]float32) float32 {
	const fullAt, night = 0.5, 0.15
	return min(night+(1-night)*max(sun[0], sun[1], sun[2])/fullAt, 1)
}

// settle gives a frame, which has its sky, its fog.
func (f *Fog) settle(l *drawlist.List) {
	away := geom.V3(l.Clear[0], l.Clear[1], l.Clear[2])
	toward := away
	switch d := l.Dome; {
	case d == nil || d.Hidden:
	case d.Panorama != nil:
		away, toward = d.Panorama.Horizon.Mul(d.Energy), d.Panorama.Horizon.Mul(d.Energy)
	default:
		away, toward = d.Atmosphere.Away.Mul(d.Energy), d.Atmosphere.Toward.Mul(d.Energy)
	}
	own, t := linearRGB(f.Color), geom.Clamp(f.Color.A, 0, 1)
	l.Fog = drawlist.Fog{
		Density: f.Density, Start: f.Start, Height: f.Height, Falloff: f.Falloff, Away: away.Lerp(own, t), Toward: toward.Lerp(own, t),
	}
}
