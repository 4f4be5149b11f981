package solve

// Joint ties two bodies together.
type Joint struct {
	A, B int32 // indices of bodies, or Static
}

// prepare is called once a step. A Static body is given as a zero Body.
func (j *Joint) prepare(a, b *Body, t timing) {}

// warmStart applies the impulses so far, at the start of each substep.
func (j *Joint) warmStart(a, b *state) {}

// solve is called twice a substep: with bias before the bodies move, and
// without it after.
func (j *Joint) solve(a, b *state, t timing, bias bool) {}
