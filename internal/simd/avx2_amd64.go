//go:build !purego

package simd

import (
	"golang.org/x/sys/cpu"

	"github.com/carina-engine/carina/geom"
)

func hasVector() bool { return cpu.X86.HasAVX2 && cpu.X86.HasPOPCNT }

// Each kernel takes the first of its items and a count of blocks, at least 1.

//go:noescape
func composeAVX2(dst *geom.Affine, cur *geom.TRS, blocks int)

//go:noescape
func composeBlendedAVX2(dst *geom.Affine, cur *geom.TRS, past *Past, blocks int, back float32)

//go:noescape
func composeLinksAVX2(links *Link, blocks int)

//go:noescape
func composeBlendedLinksAVX2(links *BlendLink, blocks int, back float32)

//go:noescape
func rememberAVX2(past *Past, cur *geom.TRS, blocks int) uint32

//go:noescape
func transformSpheresAVX2(dst *geom.Sphere, m *geom.Affine, local *geom.Sphere, blocks int)

//go:noescape
func cullAVX2(visible *uint32, spheres *geom.Sphere, f *geom.Frustum, blocks int, first uint32) int

//go:noescape
func stepParticlesAVX2(p *ParticleBlock, dead *byte, step *ParticleStep, bounds *geom.Box, blocks int)

//go:noescape
func stirAVX2(p *ParticleBlock, s *stirring, blocks int)

//go:noescape
func spritesAVX2(dst *Sprite, p *ParticleBlock, start, change *Look, blocks int)
