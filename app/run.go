package app

import (
	"context"
	"errors"
	"time"

	"github.com/carina-engine/carina/internal/inside/systemsx"
	"github.com/carina-engine/carina/internal/journal"
	"github.com/carina-engine/carina/internal/stage"
	"github.com/carina-engine/carina/systems"
)

// Quit ends a run after the present frame, and lets no other tick begin. Call
// it between frames, or from a system that runs alone; another goroutine
// cancels Run's context instead.
func (a *App) Quit() {
	if s := stage.Of(a.World); s.Quit != nil && (s.Guest || journal.Of(a.World).Simulating()) {
		s.Quit() // an editor outlives its game
		return
	}
	a.quitting.Store(true)
	a.Systems.SetPaused(true)
	systemsx.Force(a.Systems, 0)
}

// Quitting reports whether Quit was called.
func (a *App) Quitting() bool { return a.quitting.Load() }

// Step runs one frame, elapsed after the last, with the ticks that fall due. An
// error means that the App cannot go on; lesser ones go to [App.Fail].
func (a *App) Step(elapsed time.Duration) error {
	if err := a.Open(); err != nil {
		return err
	}
	return a.sift(a.Systems.Step(elapsed))
}

// RunFrames runs n frames of exactly one tick's time, as fast as it can, or
// fewer if the game quits.
func (a *App) RunFrames(n int) error {
	err := a.Open()
	for ; n > 0 && err == nil && !a.Quitting(); n-- {
		if err = a.Open(); err == nil {
			err = a.sift(a.Systems.StepTick())
		}
	}
	return err
}

// Run runs frames in real time, at most maxRate a second if that is positive,
// until the game quits or ctx ends.
func (a *App) Run(ctx context.Context, maxRate int) error {
	if err := a.Open(); err != nil {
		return err
	}
	var period time.Duration
	if maxRate > 0 {
		period = time.Second / time.Duration(maxRate)
	}
	// The first frame shows the first tick.
	last := time.Now().Add(-time.Nanosecond)
	for due := last; !a.Quitting() && ctx.Err() == nil; {
		now := time.Now()
		if err := a.Step(now.Sub(last)); err != nil {
			return err
		}
		// Sleeping overshoots, so frames are due on a grid, unless they run late.
		if last, due = now, due.Add(period); due.Before(now) {
			due = now
		}
		time.Sleep(time.Until(due))
	}
	return nil
}

// sift reports refused commands, and returns the errors that stop a game.
func (a *App) sift(err error) (fatal error) {
	if err == nil {
		return nil
	}
	if joined, ok := err.(interface{ Unwrap() []error }); ok {
		for _, part := range joined.Unwrap() {
			fatal = errors.Join(fatal, a.sift(part))
		}
		return fatal
	}
	if _, refused := errors.AsType[*systems.CommandError](err); refused {
		a.Fail(err)
		return nil
	}
	return err
}
