package systems

import (
	"context"
	"errors"
	"runtime/pprof"
	"time"

	"github.com/carina-engine/carina/ecs"
)

// worthSharing is the least work that pays for waking another worker.
const worthSharing = 40 * time.Microsecond

// begin starts a step; end must be deferred.
func (s *Scheduler) begin() {
	if s.stepping {
		panic("systems: a system cannot step its own scheduler")
	}
	s.stepping, s.failures = true, nil
}

// end finishes a step, also one that a panic cut short, and puts the system's
// name on that panic.
func (s *Scheduler) end() {
	failed := s.current
	s.stepping, s.current = false, nil
	s.pace.owed = min(s.pace.owed, 0)
	pprof.SetGoroutineLabels(context.Background())
	for _, sys := range s.active {
		sys.dropCommands()
	}
	s.active = s.active[:0]
	if s.world.Frozen() {
		s.world.Freeze(nil) // drops the access check, which could panic again
		s.world.Thaw()
	}
	if failed != nil {
		if value := recover(); value != nil {
			panic(asPanic(value, failed))
		}
	}
}

// RunSystem runs one system by itself, whatever its conditions say, and applies
// its commands. A tick system gets a tick of its own. It is for measuring and
// testing a system.
func (s *Scheduler) RunSystem(name string) error {
	sys := s.byName[name]
	if sys == nil {
		return s.unknown(name)
	}
	s.begin()
	defer s.end()
	if sys.stage.IsTick() {
		s.startTick()
	} else {
		s.frames++
		s.startFrame(s.tickSeconds(), s.tickSeconds())
	}
	s.active = append(s.active[:0], sys)
	s.runWave(s.now())
	return s.failures
}

// runStages reports false if the systems cannot be ordered.
func (s *Scheduler) runStages(first, last Stage) bool {
	now := s.now()
	for stage := first; stage <= last; stage++ {
		if s.stale {
			if err := s.Plan(); err != nil {
				s.failures = errors.Join(s.failures, err)
				return false
			}
			now = s.now()
		}
		for _, w := range s.waves[stage] {
			for _, sys := range w.systems {
				if s.current = sys; sys.wanted() {
					s.active = append(s.active, sys)
				}
			}
			if s.current = nil; w.conditional {
				now = s.now() // a condition's time is no system's
			}
			if len(s.active) > 0 {
				now = s.runWave(now)
			}
		}
	}
	return true
}

// runWave runs the active systems and applies their commands. Reading the
// clock costs more than an empty system, so each starts when the last ended.
func (s *Scheduler) runWave(now time.Duration) time.Duration {
	if s.shouldShare() {
		s.world.Freeze(nil)
		s.pool.share(task{n: len(s.active), grain: 1, wave: s.active})
		s.world.Thaw()
		now = s.now()
	} else {
		for _, sys := range s.active {
			now = s.runAlone(sys, now)
		}
	}
	for _, sys := range s.active {
		if sys.hasCommands() {
			now = s.applyCommands(sys, now)
		}
		sys.spreader.used = 0
		sys.times.add(sys.last.Duration)
	}
	ran := s.active
	s.current, s.active = nil, s.active[:0]
	if s.observer.receive != nil {
		s.report(ran)
		now = s.now()
	}
	return now
}

// shouldShare judges by the systems' last runs. The clock decides only where
// they run, never what they compute.
func (s *Scheduler) shouldShare() bool {
	if len(s.active) < 2 || s.pool.size < 2 || checksAccess || s.observer.allocations {
		return false
	}
	var total, longest time.Duration
	for _, sys := range s.active {
		if sys.times.runs == 0 {
			return true
		}
		total, longest = total+sys.took, max(longest, sys.took)
	}
	return total-longest > worthSharing
}

func (s *Scheduler) runAlone(sys *system, now time.Duration) time.Duration {
	s.current = sys
	if s.observer.allocations {
		s.observer.startCounting()
		now = s.now()
	}
	if sys.declared {
		s.world.Freeze(&sys.access)
	}
	guest := s.play.Guest
	s.play.Guest = guest || sys.guest
	now = sys.call(0, now)
	s.play.Guest = guest
	if sys.declared {
		s.world.Thaw()
	}
	if s.observer.allocations {
		sys.last.Allocs, sys.last.Bytes = s.observer.count()
	}
	return now
}

// applyCommands counts the time it takes as the system's.
func (s *Scheduler) applyCommands(sys *system, start time.Duration) time.Duration {
	s.current = sys
	pprof.SetGoroutineLabels(sys.labels)
	if s.observer.allocations {
		s.observer.startCounting()
		start = s.now()
	}
	s.applyQueued(sys)
	end := s.now()
	sys.last.Duration += end - start
	sys.applied = start
	if s.observer.allocations {
		allocs, bytes := s.observer.count()
		sys.last.Allocs, sys.last.Bytes = sys.last.Allocs+allocs, sys.last.Bytes+bytes
	}
	return end
}

func (s *Scheduler) applyQueued(sys *system) {
	s.apply(sys, sys.own.commands)
	for _, piece := range sys.spreader.lanes[:sys.spreader.used] {
		s.apply(sys, piece.commands)
	}
}

func (s *Scheduler) apply(sys *system, commands *ecs.Commands) {
	if err := commands.Apply(); err != nil {
		s.failures = errors.Join(s.failures, &CommandError{System: sys.name, Err: err})
	}
}
