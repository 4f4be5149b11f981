//go:build !amd64 || purego

package compile

import "unsafe"

const hasKernels = false

func computeAVX2(*step, *block, *block, *block, *block, int) {}
func load32AVX2(*block, unsafe.Pointer, uintptr, int)        {}
func load64AVX2(*block, unsafe.Pointer, uintptr, int)        {}
func store32AVX2(*block, unsafe.Pointer, uintptr, int)       {}
func store64AVX2(*block, unsafe.Pointer, uintptr, int)       {}
