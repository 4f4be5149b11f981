package nebula

import (
	"cmp"
	"math"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/particles"
)

const (
	shortest  = 0.05 // of a loop, in seconds
	mostTiles = 64
)

// emitterOf returns the emitter that plays a particle node. An envelope that is
// level or straight becomes plain fields, and any other a curve.
func emitterOf(s settings, v view, birth birthplace) particles.Emitter {
	e := particles.Emitter{
		Additive: s.get(intParam, "AlphaDstBlend").at(0) == blendOne,
		Texture:  asset.ID(s.get(textureParam, diffuseMap).Text),
		Stopped:  s.get(invisible, "").flag(),
		Stretch:  s.number(stretch, 0, 3600),
		Prewarm:  s.number(precalcTime, 0, 3600),
	}
	if tiles := int(s.number(tileTexture, 0, mostTiles)); tiles > 1 {
		e.Rows, e.RandomFrame = tiles, true
	}
	setTiming(&e, s)
	setMotion(&e, s, v, birth)
	setTurning(&e, s, v)
	setLooks(&e, s, v)
	if s.get(stretchToStart, "").flag() && e.Stretch > 0 {
		e.Stretch = e.Lifetime / 2
	}
	return explicitFade(e)
}

func (s settings) number(f *field, least, most float32) float32 {
	return geom.Clamp(s.get(f, "").at(0), least, most)
}

func (s settings) envelope(f *field) envelope { return envelopeOf(s.get(f, "")) }

func setTiming(e *particles.Emitter, s settings) {
	least, most := s.envelope(lifetime).atBirths(s.envelope(frequency))
	e.Lifetime = geom.Clamp(most, 1e-3, 3600)
	e.LifetimeVariation = geom.Clamp((most-least)/e.Lifetime, 0, 1)
	e.Rate, e.RateOverTime = s.envelope(frequency).shape(0, huge)
	e.Rate = min(e.Rate, particles.MaxCapacity/2/e.Lifetime)

	seconds, delay, loops := s.number(duration, shortest, 1e6), s.number(startDelay, 0, 1e6), s.get(loop, "").flag()
	switch {
	case !loops:
		e.Duration, e.Delay = seconds, delay
	case delay > 0: // which comes again in each round
		start := delay / (delay + seconds)
		rate := particles.Curve{{X: start}, {X: start, Y: e.RateOverTime.At(0)}}
		for _, p := range e.RateOverTime {
			rate = append(rate, geom.V2(geom.Clamp(geom.Lerp(start, 1, p.X), rate[len(rate)-1].X, 1), p.Y))
		}
		e.Duration, e.Loop, e.RateOverTime = delay+seconds, true, rate
	case e.RateOverTime != nil:
		e.Duration, e.Loop = seconds, true
	}
}

func setMotion(e *particles.Emitter, s settings, v view, birth birthplace) {
	rate, factor := s.envelope(frequency), s.envelope(velocityFactor)
	var scale float32
	scale, e.SpeedOverLife = factor.shape(-huge, huge)

	slowest, speed := s.envelope(startVelocity).atBirths(rate)
	if -slowest > speed {
		slowest, speed = speed, slowest
	}
	if e.SpeedVariation = s.number(variation, 0, 1); slowest != speed {
		e.SpeedVariation = geom.Clamp(1-(1-e.SpeedVariation)*slowest/speed, 0, 1)
	}
	if birth.Found {
		e.Shape, e.Outward = particles.Mesh, speed*scale
		e.Surface, e.SurfacePart = asset.ID(s.text(mesh)), int(s.get(groupIndex, "").Numbers[0])+1
	} else {
		e.Velocity.Y = speed * scale
	}

	degrees, fall := s.get(spreadAngle, "").at(0), -s.envelope(weight).steadyPull(factor)
	if v == particle2View {
		least, most := s.envelope(spreadMax).atBirths(rate)
		degrees, fall = (least+most)/2, s.number(gravity, -huge, huge)*s.envelope(mass).steadyPull(factor)
	}
	e.Spread = geom.Clamp(geom.Radians(degrees), 0, math.Pi)
	e.Gravity.Y = geom.Clamp(fall*scale, -1e8, 1e8)
}

func setTurning(e *particles.Emitter, s settings, v view) {
	speed, overLife := s.envelope(spin).shape(-huge, huge)
	e.Spin, e.SpinOverLife = speed, overLife
	if v != particle2View {
		e.RollVariation = abs(s.number(startRotation, -huge, huge))
		return
	}
	least, most := s.number(leastRotation, -huge, huge), s.number(mostRotation, -huge, huge)
	e.Roll, e.RollVariation = (least+most)/2, abs(most-least)/2
	if lost := speed * s.number(spinRandomize, 0, 1) / 2; s.get(eitherWay, "").flag() {
		e.Spin, e.SpinVariation = 0, abs(speed)
	} else {
		e.Spin, e.SpinVariation = speed-lost, abs(lost)
	}
}

func setLooks(e *particles.Emitter, s settings, v view) {
	f, width := sizeField(v)
	if size := s.envelope(f).curve(0, huge); isStraight(size) {
		e.Size, e.EndSize = width*size.At(0), width*size.At(1)
	} else {
		e.Size, e.SizeOverLife = s.envelope(f).shape(0, huge)
		e.Size *= width
	}
	e.SizeVariation = s.number(sizeRandomize, 0, 1)

	colors := s.get(rgb, "")
	r, g, b, a := channelOf(colors, 0).curve(0, 1), channelOf(colors, 1).curve(0, 1), channelOf(colors, 2).curve(0, 1), s.envelope(alpha).curve(0, 1)
	e.Color, e.EndColor = geom.RGBA(r.At(0), g.At(0), b.At(0), a.At(0)), geom.RGBA(r.At(1), g.At(1), b.At(1), a.At(1))
	if !isStraight(r) || !isStraight(g) || !isStraight(b) {
		e.Color, e.EndColor = geom.RGB(1, 1, 1), geom.RGB(1, 1, 1)
		for i := range r {
			e.ColorOverLife = append(e.ColorOverLife, particles.Stop{At: r[i].X, Color: geom.RGB(r[i].Y, g[i].Y, b[i].Y)})
		}
	}
	if !isStraight(a) || e.ColorOverLife != nil {
		e.Color.A, e.EndColor.A, e.AlphaOverLife = 1, 1, a
	}
}

func abs(x float32) float32 { return max(x, -x) }

// sizeField returns the envelope of a particle's size, and what makes a width of
// it. The first system measures from the middle to an edge, the second to a corner.
func sizeField(v view) (*field, float32) {
	if v == particle2View {
		return particleSize, math.Sqrt2
	}
	return particleScale, 2
}

// explicitFade spells out what a zero EndColor means.
func explicitFade(e particles.Emitter) particles.Emitter {
	e.EndColor = cmp.Or(e.EndColor, geom.RGBA(e.Color.R, e.Color.G, e.Color.B, 0))
	return e
}
