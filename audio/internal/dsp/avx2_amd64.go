//go:build !purego

package dsp

//go:noescape
func shortAVX2(dst, src, table *float32, pos, step uint64, n int)

//go:noescape
func longAVX2(dst, src, table *float32, pos, step uint64, n, taps, phases int)

//go:noescape
func addRampAVX2(dst, src *float32, n int, gain, slope float32)
