// Package hurry lets a load bring forward the results that a game's start-up
// waits for.
package hurry

import (
	"errors"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/snapshot"
)

// ErrUndone is the result of work that a restore has called off.
var ErrUndone = errors.New("a load or a rewind has replaced the world that asked for it")

// Results is a local resource. It knows how to settle some futures at once.
type Results struct{ finish map[any]func() }

// Of returns a world's.
func Of(w *ecs.World, snapshots *snapshot.Store) *Results {
	snapshot.Local[Results](snapshots)
	return ecs.Resource[Results](w)
}

// Offer says how a future is settled at once. If finish does not settle it, whoever
// waits must go on waiting.
func (r *Results) Offer(future any, finish func()) {
	if r.finish == nil {
		r.finish = map[any]func(){}
	}
	r.finish[future] = finish
}

// Withdraw forgets a future that is settled.
func (r *Results) Withdraw(future any) { delete(r.finish, future) }

// Finish does what was offered for a future, and reports whether anything was.
func (r *Results) Finish(future any) bool {
	finish := r.finish[future]
	if finish != nil {
		finish()
	}
	return finish != nil
}
