//go:build !purego

package compile

import "unsafe"

const hasKernels = true

// computeAVX2 rounds n, which is at least 1, up to a multiple of group.
//
//go:noescape
func computeAVX2(s *step, dst, a, b, c *block, n int)

// The others need a positive multiple of group.

//go:noescape
func load32AVX2(dst *block, p unsafe.Pointer, stride uintptr, n int)

//go:noescape
func load64AVX2(dst *block, p unsafe.Pointer, stride uintptr, n int)

//go:noescape
func store32AVX2(src *block, p unsafe.Pointer, stride uintptr, n int)

//go:noescape
func store64AVX2(src *block, p unsafe.Pointer, stride uintptr, n int)
