package audio

import (
	"cmp"
	"math"

	"github.com/carina-engine/carina/audio/internal/mixer"
	"github.com/carina-engine/carina/geom"
)

// Falloff says how a spatial sound fades with distance.
type Falloff uint8

// The distance curves. Each is 1 within the sound's Radius.
const (
	FalloffInverse Falloff = iota // Radius / distance, as in open air
	FalloffSquare                 // the square of that
	FalloffLinear                 // straight to 0 at Range, or at ten times Radius without one
	FalloffNone                   // 1 at any distance
)

// Names lists the curves as scripts spell them.
func (Falloff) Names() []string { return []string{"inverse", "square", "linear", "none"} }

// speedOfSound is in metres a second.
const speedOfSound = 343

// A place is where a sound is, and whether it faces -Z as a camera does.
type place struct {
	*geom.Affine
	eye bool
}

func (p place) forward() geom.Vec3 {
	_, _, z := p.Axes()
	if p.eye {
		return z.Mul(-1).Normalize()
	}
	return z.Normalize()
}

// locate returns a spatial sound's gain, and how much of the unit vector towards
// it lies to the right and ahead. It also brings its Doppler shift up to date.
func (e *ear) locate(s *Sound, b *playback, where *place) (gain float32, towards geom.Vec2) {
	position := where.Translation()
	offset := position.Sub(e.position)
	distance := offset.Len()
	b.motion.follow(position, e.dt, e.patience)
	b.shift = cmp.Or(b.shift, 1)
	switch {
	case distance == 0:
		return 1, geom.Vec2{}
	case !(distance < math.MaxFloat32): // a place that is not finite is silent
		return 0, geom.Vec2{}
	}
	unit := offset.Mul(1 / distance)
	shift := doppler(s.Doppler*e.motion.velocity.Dot(unit), s.Doppler*b.motion.velocity.Dot(unit))
	if b.shift += float32((shift - b.shift) * e.ease); math.Abs(float64(shift-b.shift)) < 1e-6 {
		b.shift = shift
	}
	gain = s.attenuation(distance)
	if s.ConeInner > 0 || s.ConeOuter > 0 {
		gain *= s.cone(-unit.Dot(where.forward()))
	}
	return gain, geom.Vec2{X: unit.Dot(e.right), Y: unit.Dot(e.ahead)}
}

// doppler returns the factor on a pitch, given the listener's and the sound's
// speeds along the line from the first to the second.
func doppler(listener, sound float32) float32 {
	within := func(speed float32) float32 {
		const most = speedOfSound / 2
		switch {
		case speed > -most && speed < most:
			return speed
		case speed < 0:
			return -most
		case speed > 0:
			return most
		}
		return 0
	}
	return (speedOfSound + within(listener)) / (speedOfSound + within(sound))
}

func (s *Sound) attenuation(distance float32) float32 {
	radius, gain := cmp.Or(s.Radius, 1), float32(1)
	if s.Range > 0 && distance >= s.Range {
		return 0
	} else if distance <= radius {
		return 1
	}
	switch s.Falloff {
	case FalloffInverse:
		gain = radius / distance
	case FalloffSquare:
		gain = radius / distance * (radius / distance)
	case FalloffLinear:
		end := cmp.Or(s.Range, 10*radius)
		return max(0, (end-distance)/(end-radius))
	case FalloffNone:
	}
	if s.Range > 0 { // over the last tenth of the way, it fades to nothing
		gain *= min(1, 10*(s.Range-distance)/(s.Range-radius))
	}
	return gain
}

// cone returns the gain for a listener at an angle, given by its cosine, from
// where the sound faces.
func (s *Sound) cone(cos float32) float32 {
	switch width := 2 * geom.Atan2(geom.Sqrt(max(0, 1-float32(cos*cos))), cos); {
	case width <= s.ConeInner:
		return 1
	case width >= s.ConeOuter:
		return s.ConeVolume
	default:
		return geom.Lerp(1, s.ConeVolume, (width-s.ConeInner)/(s.ConeOuter-s.ConeInner))
	}
}

// ring lists the speakers of 5.1 clockwise, at their usual radians from ahead.
var ring = [...]struct {
	channel int
	angle   float32
}{
	{mixer.BackRight, -250 * math.Pi / 180}, {mixer.BackLeft, -110 * math.Pi / 180}, {mixer.FrontLeft, -30 * math.Pi / 180}, {mixer.Centre, 0},
	{mixer.FrontRight, 30 * math.Pi / 180}, {mixer.BackRight, 110 * math.Pi / 180}, {mixer.BackLeft, 250 * math.Pi / 180},
}

// pan shares a volume between the speakers at constant power.
func pan(gains *mixer.Gains, channels int, towards geom.Vec2, volume float32) {
	if channels == mixer.Stereo {
		sin, cos := geom.Sincos((towards.X + 1) * (math.Pi / 4))
		gains[mixer.FrontLeft], gains[mixer.FrontRight] = volume*cos, volume*sin
		return
	}
	// The level part of the direction goes to the two speakers beside it, and
	// what comes from above or below to all five.
	angle, level, i := geom.Atan2(towards.X, towards.Y), min(towards.Dot(towards), 1), 0
	for i < len(ring)-2 && angle > ring[i+1].angle {
		i++
	}
	sin, cos := geom.Sincos((angle - ring[i].angle) / (ring[i+1].angle - ring[i].angle) * (math.Pi / 2))
	spread := (1 - level) / 5
	all := volume * geom.Sqrt(spread)
	*gains = mixer.Gains{all, all, all, 0, all, all}
	gains[ring[i].channel] = volume * geom.Sqrt(spread+float32(level*cos*cos))
	gains[ring[i+1].channel] = volume * geom.Sqrt(spread+float32(level*sin*sin))
}

// A motion tells a velocity from a place in each frame.
type motion struct {
	position, velocity geom.Vec3
	doubt              float32 // seconds for which the places have belied the velocity
	doubted            uint8   // and frames
	known              bool
}

// follow believes a sudden change of velocity only once that has lasted for
// longer than patience. A teleport or a cut, which does not last, changes nothing.
func (m *motion) follow(position geom.Vec3, dt, patience float32) {
	last, known := m.position, m.known
	if m.position, m.known = position, true; !known || dt <= 0 {
		return
	}
	const sudden = 2 // metres a second, and a tenth of the speed
	now := position.Sub(last).Mul(1 / dt)
	if change := now.Sub(m.velocity); !(change.Dot(change) <= sudden*sudden+m.velocity.Dot(m.velocity)/100) {
		m.doubt, m.doubted = m.doubt+dt, min(m.doubted+1, 3)
		if m.doubt <= patience || m.doubted < 3 || !(now.Dot(now) < speedOfSound*speedOfSound*16) {
			return
		}
	}
	m.velocity, m.doubt, m.doubted = now, 0, 0
}
