package gltf

import "encoding/json"

// This file mirrors the JSON. Integers are held as float64, because glTF lets a
// writer spell them 3.0 or 3e0, and an optional one is a pointer.

type document struct {
	Asset struct {
		Version    string `json:"version"`
		MinVersion string `json:"minVersion,omitempty"`
		Generator  string `json:"generator,omitempty"`
	} `json:"asset"`
	ExtensionsUsed     []string `json:"extensionsUsed,omitempty"`
	ExtensionsRequired []string `json:"extensionsRequired,omitempty"`

	Scene       *float64         `json:"scene,omitempty"`
	Scenes      []jsonScene      `json:"scenes,omitempty"`
	Nodes       []jsonNode       `json:"nodes,omitempty"`
	Meshes      []jsonMesh       `json:"meshes,omitempty"`
	Skins       []jsonSkin       `json:"skins,omitempty"`
	Materials   []jsonMaterial   `json:"materials,omitempty"`
	Textures    []jsonTexture    `json:"textures,omitempty"`
	Samplers    []jsonSampler    `json:"samplers,omitempty"`
	Images      []jsonImage      `json:"images,omitempty"`
	Animations  []jsonAnimation  `json:"animations,omitempty"`
	Accessors   []jsonAccessor   `json:"accessors,omitempty"`
	BufferViews []jsonBufferView `json:"bufferViews,omitempty"`
	Buffers     []jsonBuffer     `json:"buffers,omitempty"`
	Cameras     []jsonCamera     `json:"cameras,omitempty"`
	Extensions  struct {
		Punctual struct {
			Lights []jsonLight `json:"lights,omitempty"`
		} `json:"KHR_lights_punctual,omitzero"`
	} `json:"extensions,omitzero"`
}

type jsonCamera struct {
	Type         string    `json:"type"`
	Perspective  *jsonLens `json:"perspective,omitempty"`
	Orthographic *jsonLens `json:"orthographic,omitempty"`
}

type jsonLens struct {
	YFOV  float32 `json:"yfov,omitempty"`
	YMag  float32 `json:"ymag,omitempty"`
	ZNear float32 `json:"znear"`
	ZFar  float32 `json:"zfar,omitempty"`
}

type jsonLight struct {
	Type      string    `json:"type"`
	Color     []float32 `json:"color,omitempty"`
	Intensity *float32  `json:"intensity,omitempty"`
	Range     float32   `json:"range,omitempty"`
	Spot      struct {
		Inner float32  `json:"innerConeAngle,omitempty"`
		Outer *float32 `json:"outerConeAngle,omitempty"`
	} `json:"spot,omitzero"`
}

type jsonScene struct {
	Nodes []float64 `json:"nodes,omitempty"`
}

type jsonNode struct {
	Name        string          `json:"name,omitempty"`
	Children    []float64       `json:"children,omitempty"`
	Translation []float32       `json:"translation,omitempty"`
	Rotation    []float32       `json:"rotation,omitempty"`
	Scale       []float32       `json:"scale,omitempty"`
	Matrix      []float32       `json:"matrix,omitempty"`
	Mesh        *float64        `json:"mesh,omitempty"`
	Skin        *float64        `json:"skin,omitempty"`
	Weights     []float32       `json:"weights,omitempty"`
	Camera      *float64        `json:"camera,omitempty"`
	Extras      json.RawMessage `json:"extras,omitempty"`
	Extensions  struct {
		Punctual struct {
			Light *float64 `json:"light,omitempty"`
		} `json:"KHR_lights_punctual,omitzero"`
	} `json:"extensions,omitzero"`
}

type jsonMesh struct {
	Name       string          `json:"name,omitempty"`
	Primitives []jsonPrimitive `json:"primitives"`
	Weights    []float32       `json:"weights,omitempty"`
	Extras     json.RawMessage `json:"extras,omitempty"`
}

// meshExtras is what exporters have agreed to put in a mesh's extras.
type meshExtras struct {
	TargetNames []string `json:"targetNames"`
}

type jsonPrimitive struct {
	Attributes map[string]*float64   `json:"attributes"`
	Indices    *float64              `json:"indices,omitempty"`
	Material   *float64              `json:"material,omitempty"`
	Mode       *float64              `json:"mode,omitempty"`
	Targets    []map[string]*float64 `json:"targets,omitempty"`
}

type jsonSkin struct {
	Joints              []float64 `json:"joints"`
	InverseBindMatrices *float64  `json:"inverseBindMatrices,omitempty"`
}

type jsonMaterial struct {
	Name string `json:"name,omitempty"`
	PBR  struct {
		BaseColorFactor   []float32        `json:"baseColorFactor,omitempty"`
		BaseColorTexture  *jsonTextureInfo `json:"baseColorTexture,omitempty"`
		MetallicFactor    *float32         `json:"metallicFactor,omitempty"`
		RoughnessFactor   *float32         `json:"roughnessFactor,omitempty"`
		MetalRoughTexture *jsonTextureInfo `json:"metallicRoughnessTexture,omitempty"`
	} `json:"pbrMetallicRoughness"`
	NormalTexture    *jsonTextureInfo `json:"normalTexture,omitempty"`
	OcclusionTexture *jsonTextureInfo `json:"occlusionTexture,omitempty"`
	EmissiveFactor   []float32        `json:"emissiveFactor,omitempty"`
	EmissiveTexture  *jsonTextureInfo `json:"emissiveTexture,omitempty"`
	AlphaMode        string           `json:"alphaMode,omitempty"`
	AlphaCutoff      *float32         `json:"alphaCutoff,omitempty"`
	DoubleSided      bool             `json:"doubleSided,omitempty"`
	Extensions       struct {
		Unlit    *struct{} `json:"KHR_materials_unlit,omitempty"`
		Emissive struct {
			Strength *float32 `json:"emissiveStrength,omitempty"`
		} `json:"KHR_materials_emissive_strength,omitzero"`
		Transmission struct {
			Factor  float32          `json:"transmissionFactor,omitempty"`
			Texture *jsonTextureInfo `json:"transmissionTexture,omitempty"`
		} `json:"KHR_materials_transmission,omitzero"`
		IOR struct {
			IOR *float32 `json:"ior,omitempty"`
		} `json:"KHR_materials_ior,omitzero"`
		Volume struct {
			Thickness float32          `json:"thicknessFactor,omitempty"`
			Texture   *jsonTextureInfo `json:"thicknessTexture,omitempty"`
			Distance  float32          `json:"attenuationDistance,omitempty"`
			Color     []float32        `json:"attenuationColor,omitempty"`
		} `json:"KHR_materials_volume,omitzero"`
		SpecGloss *jsonSpecGloss `json:"KHR_materials_pbrSpecularGlossiness,omitempty"`
	} `json:"extensions,omitzero"`
}

type jsonSpecGloss struct {
	Diffuse        []float32        `json:"diffuseFactor"`
	DiffuseTexture *jsonTextureInfo `json:"diffuseTexture"`
	Specular       []float32        `json:"specularFactor"`
	Glossiness     *float32         `json:"glossinessFactor"`
	Texture        *jsonTextureInfo `json:"specularGlossinessTexture"`
}

type jsonTextureInfo struct {
	Index      *float64 `json:"index"`
	TexCoord   float64  `json:"texCoord,omitempty"`
	Scale      *float32 `json:"scale,omitempty"`    // of a normal map
	Strength   *float32 `json:"strength,omitempty"` // of an occlusion map
	Extensions struct {
		Transform *jsonTransform `json:"KHR_texture_transform,omitempty"`
	} `json:"extensions,omitzero"`
}

type jsonTransform struct {
	Offset   []float32 `json:"offset,omitempty"`
	Rotation float32   `json:"rotation,omitempty"`
	Scale    []float32 `json:"scale,omitempty"`
	TexCoord *float64  `json:"texCoord,omitempty"`
}

type jsonTexture struct {
	Source  *float64 `json:"source,omitempty"`
	Sampler *float64 `json:"sampler,omitempty"`
}

type jsonSampler struct {
	MagFilter float64 `json:"magFilter,omitempty"`
	MinFilter float64 `json:"minFilter,omitempty"`
	WrapS     float64 `json:"wrapS,omitempty"`
	WrapT     float64 `json:"wrapT,omitempty"`
}

type jsonImage struct {
	URI        string   `json:"uri,omitempty"`
	MimeType   string   `json:"mimeType,omitempty"`
	BufferView *float64 `json:"bufferView,omitempty"`
}

type jsonAnimation struct {
	Name     string        `json:"name,omitempty"`
	Channels []jsonChannel `json:"channels"`
	Samplers []jsonKeys    `json:"samplers"`
}

type jsonChannel struct {
	Sampler *float64 `json:"sampler"`
	Target  struct {
		Node *float64 `json:"node"`
		Path string   `json:"path"`
	} `json:"target"`
}

type jsonKeys struct {
	Input         *float64 `json:"input"`
	Output        *float64 `json:"output"`
	Interpolation string   `json:"interpolation,omitempty"`
}

type jsonAccessor struct {
	BufferView    *float64    `json:"bufferView,omitempty"`
	ByteOffset    float64     `json:"byteOffset,omitempty"`
	ComponentType float64     `json:"componentType"`
	Normalized    bool        `json:"normalized,omitempty"`
	Count         float64     `json:"count"`
	Type          string      `json:"type"`
	Min           []float64   `json:"min,omitempty"`
	Max           []float64   `json:"max,omitempty"`
	Sparse        *jsonSparse `json:"sparse,omitempty"`
}

type jsonSparse struct {
	Count   float64 `json:"count"`
	Indices struct {
		BufferView    *float64 `json:"bufferView"`
		ByteOffset    float64  `json:"byteOffset"`
		ComponentType float64  `json:"componentType"`
	} `json:"indices"`
	Values struct {
		BufferView *float64 `json:"bufferView"`
		ByteOffset float64  `json:"byteOffset"`
	} `json:"values"`
}

type jsonBufferView struct {
	Buffer     *float64 `json:"buffer"`
	ByteOffset float64  `json:"byteOffset,omitempty"`
	ByteLength float64  `json:"byteLength"`
	ByteStride float64  `json:"byteStride,omitempty"`
	Target     float64  `json:"target,omitempty"`
}

type jsonBuffer struct {
	URI        string  `json:"uri,omitempty"`
	ByteLength float64 `json:"byteLength"`
}

// OpenGL's numbers, which glTF borrows.
const (
	glPoints        = 0
	glLines         = 1
	glLineLoop      = 2
	glLineStrip     = 3
	glTriangles     = 4
	glTriangleStrip = 5
	glTriangleFan   = 6

	glByte          = 5120
	glUnsignedByte  = 5121
	glShort         = 5122
	glUnsignedShort = 5123
	glUnsignedInt   = 5125
	glFloat         = 5126

	glNearest        = 9728
	glLinear         = 9729
	glClampToEdge    = 33071
	glMirroredRepeat = 33648

	glArrayBuffer        = 34962
	glElementArrayBuffer = 34963
)
