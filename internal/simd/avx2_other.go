//go:build !amd64 || purego

package simd

import "github.com/carina-engine/carina/geom"

func hasVector() bool { return false }

// Select never turns the vector kernels on here. These let their callers compile.

const noVector = "simd: no vector kernels in this build"

func composeAVX2(*geom.Affine, *geom.TRS, int) { panic(noVector) }

func composeBlendedAVX2(*geom.Affine, *geom.TRS, *Past, int, float32) { panic(noVector) }

func composeLinksAVX2(*Link, int) { panic(noVector) }

func composeBlendedLinksAVX2(*BlendLink, int, float32) { panic(noVector) }

func rememberAVX2(*Past, *geom.TRS, int) uint32 { panic(noVector) }

func transformSpheresAVX2(*geom.Sphere, *geom.Affine, *geom.Sphere, int) { panic(noVector) }

func cullAVX2(*uint32, *geom.Sphere, *geom.Frustum, int, uint32) int { panic(noVector) }

func stepParticlesAVX2(*ParticleBlock, *byte, *ParticleStep, *geom.Box, int) { panic(noVector) }

func stirAVX2(*ParticleBlock, *stirring, int) { panic(noVector) }

func spritesAVX2(*Sprite, *ParticleBlock, *Look, *Look, int) { panic(noVector) }
