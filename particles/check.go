package particles

import (
	"cmp"
	"fmt"
	"math"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
)

const (
	huge        = 1e9 // far from overflow even after an hour's fall
	maxLifetime = 3600
	maxPoints   = 256 // of a curve or gradient
	maxItems    = 16  // bursts, attractors or planes
	maxRepeat   = 1000
	minLoop     = 0.01 // seconds
)

// fault is a setting that particles cannot be made from.
type fault struct {
	key  string // the member, as files spell it
	text string
}

func (f *fault) Error() string { return f.text }

func faultf(key, format string, args ...any) error { return &fault{key, fmt.Sprintf(format, args...)} }

func within(key string, value, least, most float32) error {
	if value >= least && value <= most {
		return nil
	}
	return faultf(key, "the %s is %v, but must be from %v to %v", key, value, least, most)
}

func short(key string, v geom.Vec3) error {
	if n := v.Len(); !(n <= huge) {
		return faultf(key, "the length of %s is %v, but must be from 0 to %v", key, n, huge)
	}
	return nil
}

func few(key string, n, most int) error {
	if n > most {
		return faultf(key, "%s: %d items are over the limit of %d", key, n, most)
	}
	return nil
}

// check reports the first setting that particles cannot be made from.
func (e *Emitter) check() error {
	if err := cmp.Or(e.checkNumbers(), e.checkLists(), e.checkBursts()); err != nil {
		return err
	}
	switch alive := float64(e.Rate) * float64(e.RateOverTime.peak()) * float64(min(e.Lifetime, e.span())); {
	case e.Lifetime == 0:
		return faultf("lifetime", "the lifetime must be more than 0")
	case !(e.Spread >= 0 && e.Spread <= 2*math.Pi):
		return faultf("spread", "the spread is %v, but must be in radians, from 0 to pi for all round", e.Spread)
	case !e.Color.IsFinite() || !e.EndColor.IsFinite():
		return faultf("color", "the colours are %v and %v, but must be finite", e.Color, e.EndColor)
	case e.Shape > Mesh || e.Facing > Level:
		return faultf("shape", "there is no shape %d, or no facing %d", e.Shape, e.Facing)
	case e.Loop && e.Duration > 0 && e.Duration < minLoop:
		return faultf("duration", "the duration is %v, but a loop takes %v seconds at least", e.Duration, minLoop)
	case min(e.Columns, e.Rows) < 0 || max(e.Columns, e.Rows) > drawlist.MaxFrames || e.frames() > drawlist.MaxFrames:
		return faultf("columns", "%d columns and %d rows: a texture has from 1 to %d frames", e.Columns, e.Rows, drawlist.MaxFrames)
	case e.Capacity < 0 || e.Capacity > MaxCapacity:
		return faultf("capacity", "the capacity is %d, but must be from 0 to the limit of %d particles for an emitter", e.Capacity, MaxCapacity)
	case e.Capacity == 0 && alive > MaxCapacity:
		return faultf("rate", "the rate and lifetime make %.0f particles at a time, over the limit of %d for an emitter", alive, MaxCapacity)
	}
	return nil
}

// span returns the seconds for which e's rate applies.
func (e *Emitter) span() float32 {
	if e.Duration == 0 || e.Loop {
		return math.MaxFloat32
	}
	return e.Duration
}

func (e *Emitter) checkNumbers() error {
	const large = 1e6
	return cmp.Or(
		within("rate", e.Rate, 0, huge), within("ratePerMetre", e.RatePerMetre, 0, large), within("lifetime", e.Lifetime, 0, maxLifetime),
		within("delay", e.Delay, 0, huge), within("duration", e.Duration, 0, huge), within("prewarm", e.Prewarm, 0, maxLifetime),
		within("lifetimeVariation", e.LifetimeVariation, 0, 1), within("speedVariation", e.SpeedVariation, 0, 1),
		within("sizeVariation", e.SizeVariation, 0, 1), within("colorVariation", e.ColorVariation, 0, 1),
		short("offset", e.Offset), short("extent", e.Extent), short("velocity", e.Velocity), short("gravity", e.Gravity), short("wind", e.Wind),
		within("radius", e.Radius, 0, huge), within("outward", e.Outward, -huge, huge), within("inherit", e.Inherit, -large, large),
		within("drag", e.Drag, 0, huge), within("turbulence", e.Turbulence, 0, huge), within("turbulenceSize", e.TurbulenceSize, 0, huge),
		within("size", e.Size, 0, huge), within("endSize", e.EndSize, 0, huge), within("brightness", e.Brightness, 0, large),
		within("roll", e.Roll, -large, large), within("rollVariation", e.RollVariation, 0, large),
		within("spin", e.Spin, -large, large), within("spinVariation", e.SpinVariation, 0, large),
		within("frameRate", e.FrameRate, 0, 1000), within("stretch", e.Stretch, 0, maxLifetime), within("softness", e.Softness, 0, huge),
	)
}

func (c Curve) check(key string, least float32) error {
	const most = 1e6
	var before float32
	for i, p := range c {
		if !(p.X >= before && p.X <= 1) {
			return faultf(key, "%s: point %d is at %v, but the times must rise from 0 to 1", key, i, p.X)
		}
		if before = p.X; !(p.Y >= least && p.Y <= most) {
			return faultf(key, "%s: point %d has the value %v, but must be from %v to %v", key, i, p.Y, least, most)
		}
	}
	return few(key, len(c), maxPoints)
}

func (e *Emitter) checkLists() error {
	err := cmp.Or(
		e.RateOverTime.check("rateOverTime", 0), e.SpeedOverLife.check("speedOverLife", -1e6), e.SizeOverLife.check("sizeOverLife", 0),
		e.AlphaOverLife.check("alphaOverLife", 0), e.SpinOverLife.check("spinOverLife", -1e6),
		few("colorOverLife", len(e.ColorOverLife), maxPoints),
		few("attractors", len(e.Attractors), maxItems), few("planes", len(e.Planes), maxItems),
	)
	var before float32
	for i, s := range e.ColorOverLife {
		if err == nil && !(s.At >= before && s.At <= 1 && s.Color.IsFinite()) {
			err = faultf("colorOverLife", "colorOverLife: stop %d is %v at %v, but the colours must be finite and the times rise from 0 to 1", i, s.Color, s.At)
		}
		before = s.At
	}
	for i, a := range e.Attractors {
		err = cmp.Or(err, inItem("attractors", i, short("position", a.Position), within("strength", a.Strength, -huge, huge),
			within("swirl", a.Swirl, -huge, huge), within("range", a.Range, 0, huge), within("absorb", a.Absorb, 0, huge)))
	}
	for i, p := range e.Planes {
		err = cmp.Or(err, inItem("planes", i, short("position", p.Position), short("normal", p.Normal),
			within("bounce", p.Bounce, 0, 1), within("friction", p.Friction, 0, huge)))
	}
	return err
}

func (e *Emitter) checkBursts() error {
	err := few("bursts", len(e.Bursts), maxItems)
	for i, b := range e.Bursts {
		err = cmp.Or(err, inItem("bursts", i, within("time", b.At, 0, huge), within("count", float32(b.Count), 0, MaxCapacity),
			within("repeat", float32(b.Repeat), 0, maxRepeat), within("time between repeats", b.Every, 0, huge)))
	}
	return err
}

// inItem returns the first of the faults of a list's item, if there is any.
func inItem(key string, i int, faults ...error) error {
	if err := cmp.Or(faults...); err != nil {
		return faultf(key, "%s: item %d: %v", key, i, err)
	}
	return nil
}
