package nebula

import (
	"cmp"
	"math"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/particles"
)

// emitterOf approximates a particle node. What changes over the emitter's life
// becomes its mean, and what changes over a particle's the nearest straight line.
func emitterOf(s settings, v view, birth birthplace) particles.Emitter {
	mean := func(f *field) float32 { return envelopeOf(s.get(f, "")).mean() }
	atBirth := func(f *field) float32 { return envelopeOf(s.get(f, "")).meanAtBirths(envelopeOf(s.get(frequency, ""))) }
	pull := func(f *field) float32 {
		return envelopeOf(s.get(f, "")).steadyPull(envelopeOf(s.get(velocityFactor, "")))
	}
	e := particles.Emitter{
		Offset:   birth.Center,
		Extent:   birth.Extent,
		Lifetime: geom.Clamp(atBirth(lifetime), 1e-3, 3600),
		Velocity: cmp.Or(birth.Direction, geom.V3(0, 1, 0)).Mul(atBirth(startVelocity) * mean(velocityFactor)),
		Additive: s.get(intParam, "AlphaDstBlend").at(0) == blendOne,
		Texture:  asset.ID(s.get(textureParam, diffuseMap).Text),
	}
	e.Rate = geom.Clamp(mean(frequency), 0, particles.MaxCapacity/2/e.Lifetime)
	degrees, fall := s.get(spreadAngle, "").at(0), -pull(weight)
	if v == particle2View {
		degrees, fall = atBirth(spreadMax), geom.Clamp(s.get(gravity, "").at(0), -1e4, 1e4)*pull(mass)
		e.SpeedVariation = geom.Clamp(s.get(variation, "").at(0), 0, 1)
	}
	e.Spread = geom.Clamp(geom.Radians(degrees)+birth.Spread, 0, math.Pi)
	e.Gravity.Y = geom.Clamp(fall, -1e8, 1e8)

	from, to := envelopeOf(s.get(sizeField(v), "")).line()
	e.Size, e.EndSize = 2*max(from, 0), 2*max(to, 0)
	colors := s.get(rgb, "")
	e.Color.R, e.EndColor.R = shares(channelOf(colors, 0))
	e.Color.G, e.EndColor.G = shares(channelOf(colors, 1))
	e.Color.B, e.EndColor.B = shares(channelOf(colors, 2))
	e.Color.A, e.EndColor.A = shares(envelopeOf(s.get(alpha, "")))
	return explicitFade(e)
}

func shares(e envelope) (from, to float32) {
	from, to = e.line()
	return geom.Clamp(from, 0, 1), geom.Clamp(to, 0, 1)
}

func sizeField(v view) *field {
	if v == particle2View {
		return particleSize
	}
	return particleScale
}

// explicitFade spells out what a zero EndColor means.
func explicitFade(e particles.Emitter) particles.Emitter {
	if e.EndColor == (geom.Color{}) {
		e.EndColor = geom.RGBA(e.Color.R, e.Color.G, e.Color.B, 0)
	}
	return e
}

// followEmitter returns settings that stand for e as nearly as they can. An
// envelope keeps its shape unless the fields made from it were changed.
func followEmitter(s settings, v view, birth birthplace, e particles.Emitter) settings {
	was := emitterOf(s, v, birth)
	straighten := func(f *field, from, to float32) { s = s.withNumbers(f, "", ramp(from, to)...) }
	level := func(f *field, x float32) { straighten(f, x, x) }
	if !alike(e.Rate, was.Rate) {
		level(frequency, e.Rate)
		was = emitterOf(s, v, birth) // the rate weighs other means
	}
	if !alike(e.Lifetime, was.Lifetime) {
		level(lifetime, e.Lifetime)
	}
	if speed := e.Velocity.Len(); !alike(speed, was.Velocity.Len()) || !alike(e.Gravity.Y, was.Gravity.Y) {
		if e.Velocity.Dot(cmp.Or(birth.Direction, geom.V3(0, 1, 0))) < 0 {
			speed = -speed
		}
		level(velocityFactor, 1)
		level(startVelocity, speed)
		if v == particle2View {
			level(mass, 1)
			s = s.withNumbers(gravity, "", e.Gravity.Y)
		} else {
			level(weight, -e.Gravity.Y)
		}
	}
	if degrees := geom.Degrees(max(e.Spread-birth.Spread, 0)); !alike(e.Spread, was.Spread) {
		if v == particle2View {
			level(spreadMax, degrees)
		} else {
			s = s.withNumbers(spreadAngle, "", degrees)
		}
	}
	if e.SpeedVariation != was.SpeedVariation && v == particle2View {
		s = s.withNumbers(variation, "", e.SpeedVariation)
	}
	if !alike(e.Size, was.Size) || !alike(e.EndSize, was.EndSize) {
		straighten(sizeField(v), e.Size/2, e.EndSize/2)
	}
	a, b := e.Color, e.EndColor
	if !alike(a.A, was.Color.A) || !alike(b.A, was.EndColor.A) {
		straighten(alpha, a.A, b.A)
	}
	if a.A, b.A = was.Color.A, was.EndColor.A; !alike(a, was.Color) || !alike(b, was.EndColor) {
		c, d := a.Lerp(b, 0.2), a.Lerp(b, 0.8)
		s = s.withNumbers(rgb, "", a.R, a.G, a.B, c.R, c.G, c.B, d.R, d.G, d.B, b.R, b.G, b.B, 0.2, 0.8)
	}
	if e.Texture != was.Texture {
		s = s.withText(textureParam, diffuseMap, string(e.Texture))
	}
	switch {
	case e.Additive == was.Additive:
	case e.Additive:
		s = s.withBlending(blendOne)
	default:
		s = s.withBlending(blendOneMinusAlpha)
	}
	return s
}
