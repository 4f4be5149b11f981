// Package geom is the value maths that components are made of: vectors,
// rotations, transforms, bounds and colours, all in float32.
//
// Space is right-handed with Y up, lengths are metres and angles are radians.
// Methods return their result and never change their receiver.
//
// To do this, use:
//
//   - move something: [Vec3.Add], [Vec3.Mul], [Vec3.MoveToward]
//   - turn something: [AxisAngle], [Euler], [LookRotation], [Quat.Slerp]
//   - change space: [TRS.Affine], [Affine.Mul], [Affine.Point], [Affine.Inverse]
//   - bound and cull: [Box], [Sphere], [Frustum]
//   - talk to GL or mathgl: the Mgl methods, and [AffineOf] and its like
//
// # Determinism
//
// Every product in this package is written float32(a*b). The conversion stops
// the compiler from fusing the product into a following addition, which it
// does on some targets and which rounds differently. Use [Exp] and [Pow] in a
// tick in place of those of package math, whose results depend on the CPU.
package geom
