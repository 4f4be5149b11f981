package nebula

import (
	"math"
	"slices"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/particles"
)

const (
	samples = 101 // a prime, so that few waves are in step with it
	huge    = 1e4
)

// envelope is a curve over a life from 0 to 1: straight between four keys, of
// which the inner two can move, plus a wave.
type envelope struct {
	values               [4]float32
	second, third        float32
	frequency, amplitude float32
	cosine               bool
}

func envelopeOf(v setting) envelope {
	return envelope{[4]float32{v.at(0), v.at(1), v.at(2), v.at(3)}, v.at(4), v.at(5), v.at(6), v.at(7), v.at(8) == 1}
}

// channelOf returns red, green or blue of setparticlergb's arguments.
func channelOf(v setting, c int) envelope {
	return envelope{values: [4]float32{v.at(c), v.at(3 + c), v.at(6 + c), v.at(9 + c)}, second: v.at(12), third: v.at(13)}
}

// ramp returns the arguments of an envelope that is a straight line.
func ramp(from, to float32) []float32 {
	return []float32{from, geom.Lerp(from, to, 0.2), geom.Lerp(from, to, 0.8), to, 0.2, 0.8, 0, 0, 0}
}

func (e envelope) at(t float32) float64 {
	from, to, lo, hi := e.values[2], e.values[3], e.third, float32(1)
	if t < e.second {
		from, to, lo, hi = e.values[0], e.values[1], 0, e.second
	} else if t < e.third {
		from, to, lo, hi = e.values[1], e.values[2], e.second, e.third
	}
	share := 1.0
	if hi != lo {
		share = (float64(t) - float64(lo)) / (float64(hi) - float64(lo))
	}
	value := float64(from) + float64((float64(to)-float64(from))*share)
	if e.amplitude == 0 {
		return value
	}
	wave, cos := geom.Sincos(float32(2 * math.Pi * math.Mod(float64(e.frequency)*float64(t), 1)))
	if e.cosine {
		wave = cos
	}
	return value + float64(e.amplitude*wave)
}

// through returns the arguments of an envelope through four points of a scaled curve.
func through(scale float32, c particles.Curve) []float32 {
	second, third := float32(0.2), float32(0.8)
	if len(c) > 2 && len(c) <= 4 {
		second, third = c[1].X, c[len(c)-2].X
	}
	return []float32{scale * c.At(0), scale * c.At(second), scale * c.At(third), scale * c.At(1), second, third, 0, 0, 0}
}

// curve returns the envelope's keys, and enough points between them for its wave,
// held within a range.
func (e envelope) curve(least, most float32) particles.Curve {
	e.second = geom.Clamp(e.second, 0, 1)
	e.third = geom.Clamp(e.third, e.second, 1)
	times := []float32{0, e.second, e.third, 1}
	if e.amplitude != 0 {
		for i := 1; i < samples; i++ {
			times = append(times, float32(i)/samples)
		}
		slices.Sort(times)
	}
	c := make(particles.Curve, len(times))
	for i, t := range times {
		value := e.at(t)
		if e.amplitude == 0 {
			value = float64(e.values[i]) // where two keys meet, each keeps its own
		}
		c[i] = geom.V2(t, float32(min(max(value, float64(least)), float64(most))))
	}
	return c
}

// shape returns the value that is furthest from zero, and the envelope in shares of
// that, which is nil if it is level.
func (e envelope) shape(least, most float32) (peak float32, c particles.Curve) {
	c = e.curve(least, most)
	if !slices.ContainsFunc(c, func(p geom.Vec2) bool { return p.Y != c[0].Y }) {
		return c[0].Y, nil
	}
	for _, p := range c {
		if abs(p.Y) > abs(peak) {
			peak = p.Y
		}
	}
	for i := range c {
		c[i].Y /= peak
	}
	return peak, c
}

func isStraight(c particles.Curve) bool {
	from, to := c[0].Y, c[len(c)-1].Y
	return !slices.ContainsFunc(c, func(p geom.Vec2) bool { return abs(p.Y-geom.Lerp(from, to, p.X)) > 1e-5*max(abs(from), abs(to), 1) })
}

// atBirths returns the even spread of values that has the mean and the variance of
// those that particles meet, if they are born at a rate.
func (e envelope) atBirths(rate envelope) (least, most float32) {
	if level, c := e.shape(-huge, huge); c == nil {
		return level, level
	}
	var sum, squares, births float64
	for i := range samples {
		t := (float32(i) + 0.5) / samples
		n, value := max(rate.at(t), 1e-9), min(max(e.at(t), -huge), huge)
		sum, squares, births = sum+float64(n*value), squares+float64(n*value*value), births+n
	}
	mean := sum / births
	half := math.Sqrt(3 * max(squares/births-float64(mean*mean), 0))
	return float32(max(mean-half, -huge)), float32(min(mean+half, huge))
}

// steadyPull takes e as an acceleration, whose velocity is multiplied by factor,
// and returns the steady one that ends a flight at the same place.
func (e envelope) steadyPull(factor envelope) float32 {
	var velocity, distance, unit float64
	for i := range samples {
		t := (float32(i) + 0.5) / samples
		gain, weight := e.at(t)/samples, math.Abs(factor.at(t))+1e-9
		distance, unit = distance+float64((velocity+gain/2)*weight), unit+float64(float64(t)*weight)
		velocity += gain
	}
	return float32(min(max(distance/unit, -huge), huge))
}
