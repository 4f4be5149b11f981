package core

// Event calls its listeners, in the order they were added.
type Event struct{ listeners []func() }

// On adds a listener, for as long as the editor runs. A pane usually only notes
// that it is out of date, and redraws in its next frame.
func (e *Event) On(listener func()) { e.listeners = append(e.listeners, listener) }

// Emit calls the listeners.
func (e *Event) Emit() {
	for _, listener := range e.listeners {
		listener()
	}
}
