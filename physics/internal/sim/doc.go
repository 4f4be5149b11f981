// Package sim steps a world of rigid bodies: it finds what touches, solves it,
// keeps fast bodies from passing through things, puts still ones to sleep, and
// answers questions about what is where. It knows nothing of entities. Units
// are metres, kilograms, seconds and radians.
//
// A [World] is a cache. What a step does depends only on the bodies, colliders
// and joints as they are when it starts, and on the bytes of
// [World.AppendContacts], which only a step changes. It does not depend on the
// order or the number of the calls that made them so, on handles, on queries or
// on the workers. A change that is undone before the next step, a removal
// included, never happened.
//
// Methods that only read, the queries among them, may run on many goroutines at
// once, each with a [Scratch] of its own.
package sim
