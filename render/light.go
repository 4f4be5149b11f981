package render

import (
	"cmp"
	"fmt"
	"math"

	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/drawlist"
)

// LightKind says how a light spreads.
type LightKind uint8

// The kinds of light.
const (
	Directional LightKind = iota // shines along its -Z everywhere alike, as the sun does
	Point                        // shines all around, and fades with the square of the distance
	Spot                         // a point light that keeps to a cone around its -Z
)

// Names lists the kinds as scripts spell them.
func (LightKind) Names() []string { return []string{"directional", "point", "spot"} }

// LightShadows says whether a light casts shadows.
type LightShadows uint8

// The choices.
const (
	ShadowsAuto LightShadows = iota // only if it is directional
	ShadowsOn
	ShadowsOff
)

// Names lists the choices as scripts spell them.
func (LightShadows) Names() []string { return []string{"auto", "on", "off"} }

// Light lights the scene. When one is added, a zero Color becomes white, a zero
// Intensity 1 and a zero Range 10 m. A zero Angle stands for 45 degrees.
//
// A frame has up to 8 directional lights, of which one casts shadows, and 4,096
// point and spot lights in view. Without a directional light, the sky's sun
// shines. A directional light that has never been turned shines from where the
// sky's sun is.
type Light struct {
	Kind       LightKind    `doc:"A directional light shines along its forward direction, or from the sky's sun until it is aimed; a point light all around, and a spot light in a cone."`
	Color      geom.Color   `doc:"The light's colour."`
	Intensity  float32      `doc:"At 1, a white surface that faces the light shows its colour; for a point or spot light, from 1 m away." min:"0"`
	Range      float32      `doc:"The distance in metres at which a point or spot light has faded to nothing." min:"0"`
	Angle      float32      `doc:"The angle in radians from a spot light's axis to its edge, up to pi/2; 0 stands for pi/4." min:"0"`
	InnerAngle float32      `doc:"The angle in radians from a spot light's axis at which it starts to fade." min:"0"`
	Shadows    LightShadows `doc:"Whether it casts shadows; with auto, only a directional light does."`
}

func (l Light) withDefaults() Light {
	l.Color, l.Intensity, l.Range = cmp.Or(l.Color, white()), cmp.Or(l.Intensity, 1), cmp.Or(l.Range, 10)
	return l
}

func (l Light) check() error {
	const widest = math.Pi/2 + 1e-3 // so that 1.571 passes
	switch {
	case l.Kind > Spot:
		return fmt.Errorf("there is no kind %d", l.Kind)
	case l.Shadows > ShadowsOff:
		return fmt.Errorf("shadows is %d, but must be auto, on or off", l.Shadows)
	case !l.Color.IsFinite():
		return fmt.Errorf("color is %v, but must be finite", l.Color)
	case !isAmount(l.Intensity) || !isAmount(l.Range):
		return fmt.Errorf("intensity is %v and range is %v, but both must be finite and not negative", l.Intensity, l.Range)
	case !(min(l.Angle, l.InnerAngle) >= 0 && max(l.Angle, l.InnerAngle) <= widest):
		return fmt.Errorf("angle is %v and innerAngle is %v, but both must be from 0 to pi/2: they are in radians, and 30 degrees is 0.52",
			l.Angle, l.InnerAngle)
	}
	return nil
}

func (l *Light) casts() bool {
	return l.Shadows == ShadowsOn || l.Shadows == ShadowsAuto && l.Kind == Directional
}

// radiance reads a lamp's colour from a table where it can, since a power for each channel would be most of the
// cost of a lamp.
func (l *Light) radiance() [3]float32 {
	if l.Kind == Directional || max(l.Color.R, l.Color.G, l.Color.B) > 1 {
		return radiance(l.Color, l.Intensity)
	}
	t := drawlist.TintOf(l.Color)
	return geom.V3(float32(t[0])/0xffff, float32(t[1])/0xffff, float32(t[2])/0xffff).Mul(l.Intensity).Mgl()
}

// placed returns the light as shaders take it, but for its colour, and a sphere around all that a lamp reaches.
func (l *Light) placed(place *geom.Affine) (drawlist.Light, geom.Sphere) {
	const farthest = 1e9 // whose square a float32 still holds
	_, _, back := place.Axes()
	if l.Kind == Directional {
		return drawlist.Light{Vector: back.Normalize()}, geom.Sphere{}
	}
	out := drawlist.Light{Vector: place.Translation(), Range: min(l.Range, farthest)}
	reach := geom.Sphere{Center: out.Vector, Radius: out.Range}
	if l.Kind == Spot {
		angle := cmp.Or(l.Angle, math.Pi/4)
		sin, cos := geom.Sincos(angle)
		out.Axis, out.CosOuter = back.Normalize().Neg(), cos
		_, out.CosInner = geom.Sincos(min(l.InnerAngle, angle))
		// The least sphere of a wide cone is around its rim. That of a narrow one goes through the tip too.
		along := max(cos, 0) * out.Range
		if reach.Radius = sin * out.Range; cos > sin {
			along = out.Range / (2 * cos)
			reach.Radius = along
		}
		reach.Center = reach.Center.Add(out.Axis.Mul(along))
	}
	return out, reach
}

// aimed reports whether a directional light has been given a direction. One on the +Z axis counts, since looking at
// the origin leaves it unturned.
func aimed(place *geom.Affine) bool {
	right, up, back := place.Axes()
	at := place.Translation()
	turned := back.X != 0 || back.Y != 0 || back.Z <= 0 || right.Y != 0 || up.Y < 0
	return turned || at.X == 0 && at.Y == 0 && at.Z > 0
}

func white() geom.Color { return geom.RGB(1, 1, 1) }

func isAmount(x float32) bool { return x >= 0 && x <= math.MaxFloat32 }

func radiance(c geom.Color, intensity float32) [3]float32 {
	c = c.Linear()
	return [3]float32{max(c.R, 0) * intensity, max(c.G, 0) * intensity, max(c.B, 0) * intensity}
}
