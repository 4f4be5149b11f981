// Package collide is the geometry of collision: shapes, their mass, and what
// happens when two of them, or a shape and a ray, meet. It knows nothing of
// bodies or entities.
//
// A [Shape] never changes, so colliders and workers share it. Questions are
// methods of a [Scratch], of which each worker has its own:
//
//   - contact points for a solver: [Scratch.Collide]
//   - distance or depth: [Scratch.Closest], [Scratch.Overlap]
//   - along a line: [Scratch.Ray], [Scratch.Cast]
//   - along a motion that also turns: [Scratch.Impact]
//
// Arguments and results are float32. The work is done in float64 in the frame
// of one of the shapes, so a pebble on a kilometre of floor is as exact as its
// pose. Products are rounded before they are summed, which forbids fused
// multiply-adds and gives the same bits on every processor.
package collide
