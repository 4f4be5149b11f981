package sim

import "github.com/carina-engine/carina/physics/internal/solve"

type island struct{}
type jobs struct{}

func (w *World) bindJobs() {}

// Step advances the world by dt seconds. A nil parallel keeps it on this goroutine.
func (w *World) Step(dt float32, parallel solve.Parallel) {}

// AppendContacts appends what the last step left that no body's State holds.
func (w *World) AppendContacts(dst []byte) []byte { return dst }

// CheckContacts returns the error that [World.SetContacts] would.
func CheckContacts(data []byte) error { return nil }

// SetContacts replaces the world's contacts with those of [World.AppendContacts].
func (w *World) SetContacts(data []byte) error { return nil }
