//go:build cgo

package glbackend

import (
	"math/bits"
	"strings"
)

// feature is a set of the switches that shaders are compiled with, so that a draw pays only for what it uses.
type feature uint64

const (
	depthOnly feature = 1 << iota
	lit
	normals
	specular
	moreLights
	clustered
	sunShadow
	lampShadows
	showCascades
	skyLight
	foggy
	probeLight
	mirrorLight
	skyCapture
	skyPanorama
	skyNight
	skyClouds
	twoSided
	vertexColor
	colorMap
	emissive
	emissiveMap
	bumpMap
	tangents
	metalRoughMap
	occlusionMap
	mapped
	transmissive
	glassMaps
	overScene
	showNormals
	packedSpray
	flipBook
	mask
	skinned
	morphed
)

// The switches of output.glsl and of full-screen shaders count down from the top.
const (
	outDisplay feature = 1 << (63 - iota)
	outBlended
	toneNeutral
	toneACES
	toneAgX
	postGlow
	postAligned
	postEncoded
)

// defines returns the preprocessor's view of f.
func (f feature) defines() string {
	names := map[feature]string{
		depthOnly:    "DEPTH_ONLY",
		lit:          "LIT",
		normals:      "NORMALS",
		specular:     "GLOSSY",
		moreLights:   "MORE_LIGHTS",
		clustered:    "CLUSTERED",
		sunShadow:    "SUN_SHADOW",
		lampShadows:  "LAMP_SHADOWS",
		showCascades: "SHOW_CASCADES",
		skyLight:     "SKY",
		foggy:        "FOG",
		probeLight:   "PROBES",
		mirrorLight:  "MIRROR",
		skyCapture:   "CAPTURE",
		skyPanorama:  "PANORAMA",
		skyNight:     "NIGHT",
		skyClouds:    "CLOUDS",
		twoSided:     "TWO_SIDED",
		vertexColor:  "VERTEX_COLOR",
		colorMap:     "COLOR_MAP",
		emissive:     "EMISSIVE",
		emissiveMap:  "EMISSIVE_MAP",
		mask:         "MASK",
		skinned:      "SKINNED",
		morphed:      "MORPHED",

		bumpMap: "BUMP_MAP", tangents: "TANGENTS", metalRoughMap: "METAL_ROUGH_MAP", occlusionMap: "OCCLUSION_MAP", mapped: "MAPPED",
		transmissive: "TRANSMISSIVE", glassMaps: "GLASS_MAPS", overScene: "OVER_SCENE", showNormals: "SHOW_NORMALS",
		packedSpray: "PACKED", flipBook: "FLIP_BOOK",

		outDisplay: "OUT_DISPLAY", outBlended: "OUT_BLENDED", toneNeutral: "TONE_NEUTRAL", toneACES: "TONE_ACES", toneAgX: "TONE_AGX",
		postGlow: "GLOW", postAligned: "ALIGNED", postEncoded: "ENCODED",
	}
	var b strings.Builder
	for ; f != 0; f &= f - 1 {
		b.WriteString("#define " + names[1<<bits.TrailingZeros64(uint64(f))] + "\n")
	}
	return b.String()
}

// The texture units. A fragment shader may read only the first 16, and samplers of different types may not
// share one.
const (
	colorUnit = iota // a material's maps follow in the order of drawlist.Material.Textures
	emissiveUnit
	normalUnit
	metalRoughUnit
	occlusionUnit
	transmissionUnit
	thicknessUnit
	cascadeUnit
	shadowUnit
	lightUnit
	clusterUnit
	environmentUnit
	probeUnit
	mirrorUnit
	sceneColorUnit
	sceneDepthUnit
	bufferUnit // skins and billboards
	instanceUnit
	lookUnit
	morphUnit
	panelUnit // the first of drawlist.PanelTextures
)

// samplerUnits gives the unit of every sampler that the engine binds.
func samplerUnits() map[string]int32 {
	return map[string]int32{
		"colorMap": colorUnit, "emissiveMap": emissiveUnit, "normalMap": normalUnit, "metalRoughMap": metalRoughUnit,
		"occlusionMap": occlusionUnit, "transmissionMap": transmissionUnit, "thicknessMap": thicknessUnit,
		"cascadeMap": cascadeUnit, "shadowMap": shadowUnit, "lightData": lightUnit, "clusterData": clusterUnit,
		"environmentMap": environmentUnit, "probeMap": probeUnit, "mirrorMap": mirrorUnit,
		"sceneColor": sceneColorUnit, "sceneDepth": sceneDepthUnit,
		"skins": bufferUnit, "billboards": bufferUnit, "instanceData": instanceUnit, "instanceLooks": lookUnit, "morphData": morphUnit,
	}
}

// The binding points of uniform blocks.
const (
	frameBinding = iota
	lightsBinding
	environmentBinding
	materialBinding
	outputBinding
)

func blockBindings() map[string]uint32 {
	return map[string]uint32{"Frame": frameBinding, "Lights": lightsBinding, "Environment": environmentBinding, "Material": materialBinding, "Output": outputBinding}
}
