package solve

import "github.com/carina-engine/carina/geom"

// Solver holds the memory that steps reuse. The zero value is ready.
type Solver struct {
	Settings Settings
}

// Step advances the bodies by dt, and writes the results into its arguments.
// With a nil parallel it stays on this goroutine.
func (s *Solver) Step(dt float32, bodies []Body, contacts []Contact, joints []Joint, parallel Parallel) {
	for i := range bodies {
		b := &bodies[i]
		b.Velocity = b.Velocity.Add(b.Acceleration.Mul(dt))
		b.Move, b.Turn = b.Velocity.Mul(dt), geom.QuatIdentity()
	}
}
