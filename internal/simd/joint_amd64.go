//go:build !purego

package simd

import "github.com/carina-engine/carina/geom"

//go:noescape
func lerpRowsAVX2(pose, a, b *Row, places *int32, blocks int, t float32)

//go:noescape
func slerpRowsAVX2(pose, a, b *Row, places *int32, blocks int, t float32)

//go:noescape
func blendJointsAVX2(pose, other *Row, shares *Shares, stride, blocks int, f float32)

//go:noescape
func normalizeJointsAVX2(pose *Row, blocks int)

//go:noescape
func addJointsAVX2(pose, other, reference *Row, shares *Shares, stride, blocks int, f float32)

//go:noescape
func composeJointsAVX2(dst *geom.Affine, pose *Row, blocks int)

//go:noescape
func chainAVX2(joints *geom.Affine, bonds *Bond, blocks int)

//go:noescape
func skinAVX2(dst, joints *geom.Affine, bones *Bone, blocks int)
