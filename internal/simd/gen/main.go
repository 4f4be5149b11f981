// Command gen writes the AVX2 kernels of package simd. It is a module of its
// own so that games do not depend on avo. Run it with go generate in the
// folder above.
//
// A kernel works on blocks of eight items, one to a lane. The Go declarations
// are in ../avx2_amd64.go, and go vet checks them against the assembly.
package main

import asm "github.com/mmcloughlin/avo/build"

func main() {
	asm.ConstraintExpr("!purego")
	k := newConstants()
	compose(k, false)
	compose(k, true)
	composeLinks(k, false)
	composeLinks(k, true)
	remember(k)
	transformSpheres(k)
	cull(k)
	joints(k)
	stepParticles()
	sprites()
	stir(k)
	asm.Generate()
}
