//go:build !amd64 || purego

package dsp

// Select never turns the vector kernels on here. These let their callers compile.

const noVector = "dsp: no vector kernels in this build"

func shortAVX2(_, _, _ *float32, _, _ uint64, _ int) { panic(noVector) }

func longAVX2(_, _, _ *float32, _, _ uint64, _, _, _ int) { panic(noVector) }

func addRampAVX2(_, _ *float32, _ int, _, _ float32) { panic(noVector) }
