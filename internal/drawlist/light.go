package drawlist

import (
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/cluster"
)

// The limits of a frame. lights.glsl sizes its arrays by all but the first.
const (
	MaxLamps       = 4096 // point and spot lights
	MaxUnclustered = 8    // lights that every pixel looks at, besides the key light
	MaxCascades    = 4    // of one camera
	MaxFaces       = 96   // of lamps' shadows
)

// Lighting is a frame's lights.
type Lighting struct {
	// Key is the directional light whose shadows the cascades hold. It is black if there is none.
	Key Light
	// Lights are the others. The last Clustered of them are found through each view's Clusters, and at most
	// MaxUnclustered come before those.
	Lights    []Light
	Clustered int

	Cascades []Cascade // of all cameras
	Faces    []Face
	// The sizes of the two atlases, in texels.
	CascadeAtlas, FaceAtlas [2]int
	ShadowRadius            float32 // of the filter, in texels; at least 1
	ShadowBias              float32 // scales how far a point is lifted off its surface
}

func (l *Lighting) reset() {
	*l = Lighting{Lights: l.Lights[:0], Cascades: l.Cascades[:0], Faces: l.Faces[:0]}
}

// ViewLighting is what one view takes from the lights.
type ViewLighting struct {
	Clusters *cluster.Grid // nil if no clustered light is in view
	// The view is shaded by Lighting.Cascades[FirstCascade:EndCascade], the finest first.
	FirstCascade, EndCascade int
}

// Light is a directional, a point or a spot light.
type Light struct {
	Vector geom.Vec3  // a lamp's position, or the unit vector towards a directional light
	Color  [3]float32 // what a white matte surface facing it shows (for a lamp, from 1 m)
	Range  float32    // where a lamp has faded to nothing; 0 makes the light directional

	Axis               geom.Vec3 // the unit vector along which a spot shines; zero for other lights
	CosInner, CosOuter float32   // of the angles from the axis at which a spot starts to fade, and ends

	// Its shadow is in FaceCount of Lighting.Faces: none, one, or six that look along +X, -X, +Y, -Y, +Z and -Z.
	FirstFace, FaceCount int
}

// Cascade is a depth map of the key light, for the points in a sphere. Its view is a cube around that sphere,
// and its Viewport a tile of the atlas, with rows counted as OpenGL does.
type Cascade struct {
	View *View
	// Center is along the axes of the view's camera, from the world's origin.
	Center geom.Vec3
	Radius float32
}

// Face is a depth map of a lamp, in perspective.
type Face struct {
	View           *View // nil if nothing in sight needs it; the tile is then empty
	Right, Up      geom.Vec3
	Forward        geom.Vec3
	Tangent        float32 // of half its angle of view
	Near, Far      float32
	X, Y, Side     int     // its tile of the atlas
	ShadowStrength float32 // from 0 to 1, as the shadow fades in
}
