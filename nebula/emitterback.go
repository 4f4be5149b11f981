package nebula

import (
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/particles"
)

// followEmitter returns settings that stand for e as nearly as they can. An
// envelope keeps its shape unless the fields made from it were changed.
func followEmitter(s settings, v view, birth birthplace, e particles.Emitter) settings {
	was := emitterOf(s, v, birth)
	if alike(e, was) {
		return s
	}
	f := follower{s, v == particle2View}
	f.timing(&e, &was)
	was = emitterOf(f.settings, v, birth) // the rate weighs other means
	f.motion(&e, &was)
	f.looks(&e, &was, v)
	return f.settings
}

type follower struct {
	settings
	second bool // it is of the second system
}

func (f *follower) set(field *field, numbers ...float32) {
	f.settings = f.withNumbers(field, "", numbers...)
}

// extra sets what only the second system has, if it has changed.
func (f *follower) extra(field *field, now, was float32) {
	if f.second && !alike(now, was) {
		f.set(field, now)
	}
}

func (f *follower) level(field *field, x float32) { f.set(field, ramp(x, x)...) }

func bit(on bool) float32 {
	if on {
		return 1
	}
	return 0
}

func (f *follower) timing(e, was *particles.Emitter) {
	if !alike(e.Rate, was.Rate) || !alike(e.RateOverTime, was.RateOverTime) || e.Duration != was.Duration || e.Loop != was.Loop || e.Delay != was.Delay {
		f.set(frequency, through(e.Rate, e.RateOverTime)...)
		f.set(loop, bit(e.Loop || e.Duration == 0))
		if e.Duration > 0 {
			f.set(duration, e.Duration)
		}
		if f.second {
			f.set(startDelay, e.Delay*bit(e.Duration > 0 && !e.Loop))
		}
	}
	f.extra(precalcTime, e.Prewarm, was.Prewarm)
	f.extra(invisible, bit(e.Stopped), bit(was.Stopped))
}

func (f *follower) motion(e, was *particles.Emitter) {
	if !alike(e.Lifetime, was.Lifetime) {
		f.level(lifetime, e.Lifetime)
	}
	speed := e.Velocity.Len()
	if e.Velocity.Y < 0 {
		speed = -speed
	}
	if speed += e.Outward; !alike(speed, was.Velocity.Y+was.Outward) || !alike(e.Gravity.Y, was.Gravity.Y) ||
		!alike(e.SpeedOverLife, was.SpeedOverLife) || !alike(e.SpeedVariation, was.SpeedVariation) {
		f.set(velocityFactor, through(1, e.SpeedOverLife)...)
		if f.level(startVelocity, speed); f.second {
			f.level(mass, 1)
			f.set(gravity, e.Gravity.Y)
			f.set(variation, e.SpeedVariation)
		} else {
			f.level(weight, -e.Gravity.Y)
		}
	}
	if !alike(e.Spread, was.Spread) && f.second {
		f.level(spreadMax, geom.Degrees(e.Spread))
	} else if !alike(e.Spread, was.Spread) {
		f.set(spreadAngle, geom.Degrees(e.Spread))
	}
	if !alike(e.Spin, was.Spin) || !alike(e.SpinOverLife, was.SpinOverLife) {
		f.set(spin, through(e.Spin, e.SpinOverLife)...)
	}
	f.extra(leastRotation, e.Roll-e.RollVariation, was.Roll-was.RollVariation)
	f.extra(mostRotation, e.Roll+e.RollVariation, was.Roll+was.RollVariation)
}

func (f *follower) looks(e, was *particles.Emitter, v view) {
	if size, width := sizeField(v); !alike(e.Size, was.Size) || !alike(e.EndSize, was.EndSize) || !alike(e.SizeOverLife, was.SizeOverLife) {
		if f.set(size, ramp(e.Size/width, e.EndSize/width)...); len(e.SizeOverLife) > 0 {
			f.set(size, through(e.Size/width, e.SizeOverLife)...)
		}
	}
	a, b := e.Color, e.EndColor
	if !alike(a.A, was.Color.A) || !alike(b.A, was.EndColor.A) || !alike(e.AlphaOverLife, was.AlphaOverLife) {
		if f.set(alpha, ramp(a.A, b.A)...); len(e.AlphaOverLife) > 0 {
			f.set(alpha, through(a.A, e.AlphaOverLife)...)
		}
	}
	if a.A, b.A = was.Color.A, was.EndColor.A; !alike(a, was.Color) || !alike(b, was.EndColor) || !alike(e.ColorOverLife, was.ColorOverLife) {
		f.set(rgb, colorsOf(a, b, e.ColorOverLife)...)
	}
	f.extra(sizeRandomize, e.SizeVariation, was.SizeVariation)
	f.extra(stretch, e.Stretch, was.Stretch)
	f.extra(tileTexture, float32(e.Rows), float32(was.Rows))
	if e.Texture != was.Texture {
		f.settings = f.withText(textureParam, diffuseMap, string(e.Texture))
	}
	switch {
	case e.Additive == was.Additive:
	case e.Additive:
		f.settings = f.withBlending(blendOne)
	default:
		f.settings = f.withBlending(blendOneMinusAlpha)
	}
}

// colorsOf returns the arguments of setparticlergb.
func colorsOf(from, to geom.Color, stops particles.Gradient) []float32 {
	var channels [3]particles.Curve
	for _, s := range stops {
		for i, x := range [...]float32{s.Color.R, s.Color.G, s.Color.B} {
			channels[i] = append(channels[i], geom.V2(s.At, x))
		}
	}
	args, ends := make([]float32, 14), [...]float32{to.R, to.G, to.B}
	for i, x := range [...]float32{from.R, from.G, from.B} {
		keys := ramp(x, ends[i])
		if len(stops) > 0 {
			keys = through(x, channels[i])
		}
		args[i], args[3+i], args[6+i], args[9+i], args[12], args[13] = keys[0], keys[1], keys[2], keys[3], keys[4], keys[5]
	}
	return args
}
