// Package gltf turns glTF 2.0 files, as .gltf or .glb, into plain structs, and
// those structs back into .glb.
//
// What Decode returns is safe to use without further checks: every index is in
// range, arrays that belong together have matching lengths, every number is
// finite, and the nodes form a forest. Slices may be shared between parts of
// the result, so treat them as read-only.
package gltf

import "image"

// Limits past which a file is refused.
const (
	// MaxBytes bounds a file, and all that it refers to and decodes to.
	MaxBytes = 1 << 30
	// MaxNesting bounds the nesting of the JSON.
	MaxNesting = 256
	// MaxDepth bounds the depth of the node tree.
	MaxDepth = 4096
)

// None stands in an index field for no object.
const None = -1

// File is a decoded model. Its lists keep the order of the file.
type File struct {
	Nodes      []Node
	Meshes     []Mesh
	Skins      []Skin
	Materials  []Material
	Images     []Image
	Animations []Animation
	Generator  string // the program that wrote it
}

// Node is a place in the model's tree.
type Node struct {
	Name    string
	Parent  int  // index in Nodes, or None
	InScene bool // whether the default scene holds it

	Translation [3]float32
	Rotation    [4]float32 // x, y, z, w
	Scale       [3]float32
	Matrix      *[16]float32 // column-major; when set, it replaces the three above

	Mesh    int       // index in Meshes, or None
	Skin    int       // index in Skins, or None
	Weights []float32 // default weight of each of the mesh's morph targets

	Camera *Camera // or nil
	Light  *Light  // or nil
	Extras string  // the text of a JSON object, or empty
}

// Camera looks along its node's -Z.
type Camera struct {
	FOV       float32 // vertical, in radians; 0 for an orthographic camera
	Height    float32 // of an orthographic camera's view
	Near, Far float32 // Far is 0 for no end
}

// LightKind says how a light spreads.
type LightKind uint8

// The kinds of light.
const (
	Directional LightKind = iota
	Point
	Spot
)

// Light shines along its node's -Z.
type Light struct {
	Kind         LightKind
	Color        [3]float32 // linear
	Intensity    float32    // lux for a directional light, and else candela
	Range        float32    // 0 for no end
	Inner, Outer float32    // a spot's angles from its axis, in radians
}

// Mesh is a list of primitives that move together.
type Mesh struct {
	Name       string
	Primitives []Primitive
	// TargetNames is nil, or has a name for each morph target.
	TargetNames []string
}

// Mode says what a primitive's indices describe. Strips, fans and loops are
// converted to these lists.
type Mode uint8

// The kinds of primitive.
const (
	Triangles Mode = iota // three indices each, counter-clockwise
	Lines                 // two indices each
	Points                // one index each
)

// Primitive is geometry with one material. The attributes are flat arrays, and
// all but Positions may be nil.
type Primitive struct {
	Mode     Mode
	Material int // index in Materials, or None
	Indices  []uint32

	Positions []float32    // 3 a vertex
	Normals   []float32    // 3 a vertex
	Tangents  []float32    // 4 a vertex
	TexCoords [2][]float32 // 2 a vertex, in each set
	Colors    []float32    // 4 a vertex, linear
	Joints    []uint16     // 4 a vertex: indices in the skin's Joints
	Weights   []float32    // 4 a vertex, summing to 1

	Targets []Target
}

// Target is a morph target: offsets to add to the vertices, scaled by a weight.
// Any list may be nil.
type Target struct {
	Positions, Normals, Tangents []float32
}

// Skin binds vertices to nodes.
type Skin struct {
	Joints      []int         // indices in Nodes
	InverseBind [][16]float32 // one a joint, column-major
}

// AlphaMode says what a material does with alpha.
type AlphaMode uint8

// The alpha modes.
const (
	Opaque AlphaMode = iota // alpha is ignored
	Mask                    // what is below the cutoff is not drawn
	Blend                   // mixed with what lies behind
)

// Material describes a surface. Its colours are linear.
type Material struct {
	Name                string
	BaseColor           [4]float32
	BaseColorTexture    *Texture
	Metallic, Roughness float32
	Emissive            [3]float32 // includes the emissive strength
	EmissiveTexture     *Texture
	AlphaMode           AlphaMode
	AlphaCutoff         float32
	DoubleSided         bool
	Unlit               bool

	MetalRoughTexture *Texture // roughness in green, metalness in blue
	NormalTexture     *Texture
	NormalScale       float32
	OcclusionTexture  *Texture // in red
	OcclusionStrength float32

	Transmission        float32
	TransmissionTexture *Texture // in red
	IOR                 float32
	Thickness           float32
	ThicknessTexture    *Texture // in green
	AttenuationColor    [3]float32
	AttenuationDistance float32 // 0 for no absorption

	// GlossTexture comes from the specular-glossiness extension. Its alpha, times
	// 1 - Roughness, is 1 - the roughness.
	GlossTexture *Texture
}

// DefaultMaterial returns the material of a primitive that names none.
func DefaultMaterial() Material {
	return Material{
		BaseColor: [4]float32{1, 1, 1, 1}, Metallic: 1, Roughness: 1, AlphaCutoff: 0.5,
		NormalScale: 1, OcclusionStrength: 1, IOR: 1.5, AttenuationColor: [3]float32{1, 1, 1},
	}
}

// Wrap says what a texture shows outside the unit square.
type Wrap uint8

// The wrap modes.
const (
	Repeat Wrap = iota
	Clamp
	Mirror
)

// Sampler says how a texture is filtered and wrapped.
type Sampler struct {
	WrapS, WrapT Wrap
	Nearest      bool // magnified without smoothing
	NoMipmaps    bool
}

// Texture is a material's use of an image.
type Texture struct {
	Image     int // index in Images
	Sampler   Sampler
	TexCoord  int          // 0 or 1
	Transform *UVTransform // nil for none
}

// UVTransform moves texture coordinates: scale, then rotation, then offset.
type UVTransform struct {
	Offset   [2]float32
	Rotation float32 // radians, counter-clockwise in UV space
	Scale    [2]float32
}

// Image is an image file's bytes. Only images that a Texture uses are read. One
// that cannot be read does not fail the model: it carries the cause in Err.
type Image struct {
	Name    string // its file's name, or else its place in the JSON
	Data    []byte
	Picture *image.NRGBA // in place of Data, from a format that must decode its images
	Err     error
}

// Animation is a clip.
type Animation struct {
	Name     string
	Channels []Channel
}

// Path is the property of a node that a channel drives.
type Path uint8

// The animated properties.
const (
	Translation Path = iota // 3 values a key
	Rotation                // 4 values a key
	Scale                   // 3 values a key
	Weights                 // a value for each of the node's Weights a key
)

// Interpolation says how a channel gets from key to key.
type Interpolation uint8

// The kinds of interpolation.
const (
	Linear Interpolation = iota
	Step
	Cubic // each key is an in-tangent, a value and an out-tangent
)

// Channel drives one property of one node.
type Channel struct {
	Node          int // index in Nodes
	Path          Path
	Interpolation Interpolation
	Times         []float32 // seconds; at least one, never decreasing
	Values        []float32
}
