//go:build !amd64 || purego

package solve

// simd.Select never chooses vector kernels here.
var prepareAVX2, warmAVX2, landAVX2, pushAVX2, relaxAVX2, rollAVX2, aimAVX2, bounceAVX2 vectorKernel
