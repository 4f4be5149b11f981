//go:build !amd64 || purego

package simd

import "github.com/carina-engine/carina/geom"

func lerpRowsAVX2(*Row, *Row, *Row, *int32, int, float32) { panic(noVector) }

func slerpRowsAVX2(*Row, *Row, *Row, *int32, int, float32) { panic(noVector) }

func blendJointsAVX2(*Row, *Row, *Shares, int, int, float32) { panic(noVector) }

func normalizeJointsAVX2(*Row, int) { panic(noVector) }

func addJointsAVX2(*Row, *Row, *Row, *Shares, int, int, float32) { panic(noVector) }

func composeJointsAVX2(*geom.Affine, *Row, int) { panic(noVector) }

func chainAVX2(*geom.Affine, *Bond, int) { panic(noVector) }

func skinAVX2(*geom.Affine, *geom.Affine, *Bone, int) { panic(noVector) }
