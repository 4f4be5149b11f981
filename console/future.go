package console

import (
	"cmp"
	"errors"
	"time"

	"github.com/carina-engine/carina/registry"
)

// Wait is for a command whose result comes later, which returns what Wait does.
// A session that owns its frames runs them until the result is there. Any other
// goes on at once, and its client gets the result from [Session.Then].
func (s *Session) Wait(future registry.Awaitable) (string, error) {
	// A recorded line that has nothing else to do can wait once it is over.
	if s.OwnsFrames && (!s.plugin.journal.Sampling() || s.depth > 1 || s.alone != s.word) {
		return s.runUntil(future)
	}
	s.abandon()
	s.awaited = future
	return "", nil
}

// Then reports whether the last command of the latest Eval has a result that
// comes later. If so, it calls show with that, at once if it is there. A
// failure that nobody asks for in this way goes to the log.
func (s *Session) Then(show func(result string, err error)) bool {
	future := s.takeAwaited()
	if future != nil {
		s.show(future, show)
	}
	return future != nil
}

func (s *Session) takeAwaited() (future registry.Awaitable) {
	future, s.awaited = s.awaited, nil
	return future
}

func (s *Session) show(future registry.Awaitable, show func(string, error)) {
	future.Await(func(value any, err error) {
		if err != nil || future.ResultType() == nil {
			show("", err)
		} else {
			show(s.plugin.format(value, future.ResultType()), nil)
		}
	})
}

// abandon leaves a result that is still to come to the log.
func (s *Session) abandon() { s.Then(s.logFailure) }

func (s *Session) logFailure(_ string, err error) {
	if err != nil {
		s.plugin.app.Log.Error(err.Error())
	}
}

// runUntil first tries frames in which no time passes, which are enough for a
// save or a load.
func (s *Session) runUntil(future registry.Awaitable) (result string, failure error) {
	const timeless = 4
	a, done, start := s.plugin.app, false, time.Now()
	s.show(future, func(text string, err error) { result, failure, done = text, err, true })
	defer func() { s.interp.Excuse(time.Since(start)) }()
	for n := 0; !done; n++ {
		if a.Quitting() || n > timeless && (a.Systems.Paused() || time.Since(start) > s.plugin.timeLimit()) {
			return "", errors.New("the result has not come, and the console has stopped waiting for it")
		}
		err := s.runFrames(func() error {
			if s.plugin.journal.Wait(); n < timeless {
				return a.Step(0)
			}
			return a.RunFrames(1)
		})
		if err = cmp.Or(err, s.interp.CheckInterrupt()); err != nil {
			return "", err
		}
	}
	return result, failure
}
