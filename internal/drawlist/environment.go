package drawlist

import "github.com/carina-engine/carina/geom"

// The most reflections that a frame has.
const (
	MaxMirrors = 4 // pictures, each of one mirror for one camera
	MaxProbes  = 8
)

// ProbeSide is the size in pixels of a probe's faces.
const ProbeSide = 128

// Environment is what surrounds the scene. It lasts from one frame to the next.
type Environment struct {
	Clear [4]float32
	// Sky and Ground are the ambient light on surfaces that face up and down. They are used if there is no
	// Dome, or if Ambient is set.
	Sky, Ground [3]float32
	Ambient     bool

	// Sun is the scene's brightest directional light if HasSun, and otherwise the one that stands in for it,
	// which may be black.
	Sun    Light
	HasSun bool
	// Unaimed is the way to a directional light that has not been aimed.
	Unaimed geom.Vec3

	Dome   *Dome
	Fog    Fog
	Probes []Probe // the one that counts most comes first
}

// Dome is a sky: a panorama, or else an atmosphere.
type Dome struct {
	Atmosphere Atmosphere
	Panorama   *Panorama
	Rotation   float32 // of the panorama, about +Y
	Energy     float32
	Irradiance Irradiance // with rotation and energy applied
	Hidden     bool       // it lights the scene, but the background is the clear colour
}

// Atmosphere holds the colours of a procedural sky, in linear light.
type Atmosphere struct {
	Sun          geom.Vec3 // the unit vector towards it; the moon is opposite
	Zenith, Haze geom.Vec3 // overhead, and low down
	Away, Toward geom.Vec3 // the horizon, seen from the sun and towards it
	Glow, Disc   geom.Vec3 // around the sun, and the sun itself
	Ground       geom.Vec3
	Night        float32 // from 0 to 1, how much the moon and the stars show

	Clouds      float32   // the share of the sky that they cover
	Cloud, Rim  geom.Vec3 // their shaded and their lit parts
	CloudOffset float32   // how far they have drifted, from 0 to 1
}

// Panorama is a picture of all directions. Its middle is -Z, and its top +Y.
type Panorama struct {
	Full       Texture // its pixels are RGB9_E5, whatever its Format says
	Small      Texture // the same, at a size fit for reflections
	Irradiance Irradiance
	Horizon    geom.Vec3 // its mean colour there
}

// Irradiance is three bands of spherical harmonics, multiplied out. A white matte surface with the normal
// (x, y, z) shows the sum of these colours times 1, x, y, z, xy, yz, xz, xx-zz and yy.
type Irradiance [9]geom.Vec3

// Fog dims what is far.
type Fog struct {
	Density      float32 // for each metre, at Height; 0 is no fog
	Start        float32 // the distance within which there is none
	Height       float32
	Falloff      float32   // the density is e times less for each 1/Falloff metres up
	Away, Toward geom.Vec3 // its colour, seen from the sun and towards it
}

// Probe is a box in which reflections come from a picture taken at its centre.
type Probe struct {
	Slot      int         // which of the sink's pictures it has
	ToBox     geom.Affine // from the world to the box's centre and axes, without scale
	Half      geom.Vec3   // of its size
	Blend     float32     // how far outside the box it fades away
	Intensity float32
	Interior  bool // it gives the diffuse light too
}

// Surroundings says what a Reflection view is drawn for.
type Surroundings struct {
	OfProbe bool
	Slot    int  // the probe's, or else the mirror picture's
	Face    int  // of a probe, in the order +X, -X, +Y, -Y, +Z, -Z; the probe changes once -Z is drawn
	Blurred bool // the mirror is rough, so its picture needs mipmaps
}

// CubeFace returns the axes of the camera that draws a face of a cube map.
func CubeFace(face int) (right, up, back geom.Vec3) {
	back = [...]geom.Vec3{{X: -1}, {X: 1}, {Y: -1}, {Y: 1}, {Z: -1}, {Z: 1}}[face]
	up = [...]geom.Vec3{{Y: -1}, {Y: -1}, {Z: 1}, {Z: -1}, {Y: -1}, {Y: -1}}[face]
	return up.Cross(back), up, back
}

// Planar is the part of a material that makes a flat surface reflect the scene.
type Planar struct {
	Views []*View // this frame's pictures, one for each Viewer that has one
	Water *Water  // nil for a mirror
}

// Water is how a body of water looks.
type Water struct {
	Matrix     geom.Affine // places a square of side 1 that faces +Z
	Color      geom.Vec3   // of deep water under white light
	Absorption geom.Vec3   // for each metre
	Foam       float32     // the depth in metres up to which there is some
	// Waves has, for each, the radians per metre along X and Z, the phase, and the steepest slope.
	Waves [12][4]float32
}
