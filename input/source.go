package input

// A Source gives each tick its actions, and is the only way in which they
// reach the simulation. The default one reads the devices; a test,
// a replay or a network peer can stand in for it.
type Source interface {
	// AppendStates appends the actions that are active in a tick, in any
	// order, and returns the longer slice, which it must not keep. It is
	// called once, at the start of that tick.
	AppendStates(states []State, tick uint64) []State
}

// SourceFunc makes a [Source] of a function.
type SourceFunc func(states []State, tick uint64) []State

// AppendStates calls f.
func (f SourceFunc) AppendStates(states []State, tick uint64) []State { return f(states, tick) }
