// Package sky works out, without a device, what skies look like and what light they give.
package sky

import (
	"math"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
)

// SunAt returns the direction of the sun. It rises in +X at 6, stands 60 degrees above +Z at 12 and sets in
// -X at 18, all turned about +Y by rotation.
func SunAt(hour, rotation float32) geom.Vec3 {
	sin, cos := math.Sincos(math.Mod(float64(hour)-12, 24) * math.Pi / 12)
	unturned := geom.V3(float32(-sin), float32(cos*math.Sqrt(3)/2), float32(cos/2))
	return geom.AxisAngle(geom.V3(0, 1, 0), rotation).Rotate(unturned)
}

// mood is the sky's colours when the sun is at one height, the sine of its elevation.
type mood struct {
	height                                        float32
	zenith, haze, away, toward, glow, sun, clouds geom.Vec3
}

func moodAt(height float32) mood {
	c := geom.V3
	moods := [...]mood{
		{-0.3, c(.024, .03, .052), c(.036, .046, .076), c(.055, .067, .1), c(.055, .067, .1), c(0, 0, 0), c(0, 0, 0), c(.06, .07, .1)},
		{-0.12, c(.035, .05, .11), c(.07, .085, .19), c(.1, .1, .18), c(.5, .2, .12), c(.1, .04, .03), c(0, 0, 0), c(.2, .12, .17)},
		{-0.02, c(.07, .12, .26), c(.23, .24, .36), c(.33, .25, .33), c(1.1, .36, .12), c(.7, .25, .08), c(0, 0, 0), c(.9, .36, .26)},
		{0.04, c(.1, .18, .36), c(.33, .34, .44), c(.48, .36, .38), c(1.3, .52, .16), c(1, .45, .14), c(.95, .42, .16), c(1.1, .56, .32)},
		{0.18, c(.12, .23, .52), c(.35, .44, .62), c(.62, .59, .6), c(1.05, .76, .46), c(.7, .5, .26), c(1, .72, .44), c(1, .82, .64)},
		{0.45, c(.14, .29, .64), c(.31, .49, .78), c(.64, .72, .82), c(.75, .79, .84), c(.42, .38, .3), c(.96, .91, .82), c(.98, .97, .95)},
	}
	i := 1
	for i < len(moods)-1 && moods[i].height < height {
		i++
	}
	a, b := &moods[i-1], &moods[i]
	t := geom.Clamp((height-a.height)/(b.height-a.height), 0, 1)
	return mood{
		height, a.zenith.Lerp(b.zenith, t), a.haze.Lerp(b.haze, t), a.away.Lerp(b.away, t), a.toward.Lerp(b.toward, t),
		a.glow.Lerp(b.glow, t), a.sun.Lerp(b.sun, t), a.clouds.Lerp(b.clouds, t),
	}
}

// Weather is what decides an atmosphere.
type Weather struct {
	Sun    geom.Vec3 // the unit vector towards it
	Ground geom.Vec3 // the share of light that the ground scatters
	Clouds float32
}

func (w Weather) night() float32 { return geom.Clamp((-0.05-w.Sun.Y)/0.2, 0, 1) }

// Light returns the direction and the colour of the sun's light, or of the moon's at night. Both are dark at
// the moment when one takes over from the other.
func (w Weather) Light() (toward, color geom.Vec3) {
	through := 1 - 0.9*w.Clouds*w.Clouds*w.Clouds
	if night := w.night(); night > 0 {
		return w.Sun.Neg(), geom.V3(.17, .2, .29).Mul(night * through)
	}
	return w.Sun, moodAt(w.Sun.Y).sun.Mul(through)
}

// Atmosphere returns the sky's colours.
func (w Weather) Atmosphere() drawlist.Atmosphere {
	m := moodAt(w.Sun.Y)
	toward, light := w.Light()
	onGround := light.Mul(max(toward.Y, 0)).Add(faded(m.zenith.Lerp(m.haze, 0.5), 0.5))
	overcast := w.Clouds * w.Clouds
	return drawlist.Atmosphere{
		Sun: w.Sun, Zenith: m.zenith, Haze: m.haze, Away: m.away, Toward: m.toward, Glow: m.glow,
		Disc: m.sun.Add(m.glow).Mul(12), Ground: w.Ground.Scale(onGround), Night: w.night(),
		Clouds: w.Clouds, Cloud: faded(m.haze, 0.5).Lerp(m.clouds, 0.2).Mul(1 - 0.3*overcast), Rim: m.clouds.Mul(1 - 0.3*overcast),
	}
}

// faded moves a colour towards the grey of the same luminance.
func faded(c geom.Vec3, t float32) geom.Vec3 {
	grey := c.Dot(geom.V3(0.2126, 0.7152, 0.0722))
	return c.Lerp(geom.V3(grey, grey, grey), t)
}

// Radiance returns the colour in the direction d, without the sun's disc, the night's lights or the clouds.
// It is clearSky of sky.frag.
func Radiance(a *drawlist.Atmosphere, d geom.Vec3) geom.Vec3 {
	cos := d.Dot(a.Sun)
	side := 0.5 + 0.5*cos
	horizon := a.Away.Lerp(a.Toward, side*side*side*side)
	low := 1 - max(d.Y, 0)
	low3 := low * low * low
	above := a.Zenith.Lerp(a.Haze, low3).Lerp(horizon, low3*low3*low3).Add(a.Glow.Mul(0.012 / (1.012 - cos)))
	down := max(-d.Y, 0)
	return above.Lerp(a.Ground, 1.12*down/(down+0.12))
}

// IrradianceOf returns an atmosphere's diffuse light. It is paler than the sky, as if walls and clouds had
// scattered some of it, or shade would be a deep blue.
func IrradianceOf(a *drawlist.Atmosphere) drawlist.Irradiance {
	cloud := a.Cloud.Lerp(a.Rim, 0.5)
	return integrate(32, 16, func(_, _ int, d geom.Vec3) geom.Vec3 {
		c := Radiance(a, d)
		if d.Y > 0 {
			c = faded(c.Lerp(cloud, a.Clouds*a.Clouds), 0.55)
		}
		return c
	})
}
