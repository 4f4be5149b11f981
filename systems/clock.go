package systems

import (
	"fmt"
	"math"
	"time"

	hosted "github.com/carina-engine/carina/internal/stage"
)

// MaxTicksPerFrame bounds the catching up in one frame. Beyond it game time
// slows, so that neither a suspend nor slow ticks can pile ticks up.
const MaxTicksPerFrame = 8

// Clock is the resource that holds the simulation's time and seed.
type Clock struct {
	Tick uint64 // the number of the tick that is running, or ran last
	Seed uint64
}

// wholeTick is one tick in the unit of pace.owed: nanoseconds times the tick
// rate. Counting in integers keeps frame rates from drifting apart.
const wholeTick = int64(time.Second)

// pace turns real time into ticks. The simulation runs just ahead of the time
// that frames show, which lies between its last two ticks.
type pace struct {
	rate   int
	scale  float64
	paused bool
	forced int   // ticks to run whatever the time and the pause say
	owed   int64 // game time not yet simulated; at most 0 after a frame's ticks
}

// Clock returns the simulation's clock. Set its Seed before the first tick.
func (s *Scheduler) Clock() *Clock { return s.clock }

// SetTickRate sets the number of ticks in a second of game time, from 1 to
// 1,000. Set it before the first tick.
func (s *Scheduler) SetTickRate(perSecond int) {
	if perSecond < 1 || perSecond > 1000 {
		panic(fmt.Sprintf("systems: a tick rate of %d is not between 1 and 1000", perSecond))
	}
	s.pace.rate = perSecond
}

// TickRate returns the number of ticks in a second of game time.
func (s *Scheduler) TickRate() int { return s.pace.rate }

// SetPaused stops or resumes ticks. Frames go on, so resume from one.
func (s *Scheduler) SetPaused(paused bool) { s.pace.paused = paused }

// Paused reports whether ticks are stopped.
func (s *Scheduler) Paused() bool { return s.pace.paused }

// SetTimeScale sets how many seconds of game time pass in a real one. Ticks
// keep their length and come more or less often, so the simulation's results
// do not change.
func (s *Scheduler) SetTimeScale(scale float64) error {
	if !(scale >= 0) || math.IsInf(scale, 0) {
		return fmt.Errorf("the time scale must be a finite number, zero or more, not %v", scale)
	}
	s.pace.scale = scale
	return nil
}

// TimeScale returns how many seconds of game time pass in a real one.
func (s *Scheduler) TimeScale() float64 { return s.pace.scale }

// Step runs one frame, elapsed after the last, with the ticks that fall due.
// It returns a [CommandError] for commands that were refused, and any other
// error if the systems cannot be ordered. A system's panic passes through it
// as a [Panic].
func (s *Scheduler) Step(elapsed time.Duration) error {
	elapsed = max(elapsed, 0)
	return s.frame(float64(elapsed)*float64(s.pace.rate), elapsed.Seconds())
}

// StepTick is Step with exactly one tick's time: at normal speed it runs one
// tick, and a frame that shows it.
func (s *Scheduler) StepTick() error { return s.frame(float64(wholeTick), s.tickSeconds()) }

func (s *Scheduler) running() bool { return !s.pace.paused && s.play.Mode == hosted.Running }

func (s *Scheduler) tickSeconds() float64 { return 1 / float64(s.pace.rate) }

func (s *Scheduler) frame(units, realSeconds float64) error {
	s.begin()
	defer s.end()
	s.frames++
	s.startFrame(0, realSeconds)
	if !s.runStages(FrameInput, FrameInput) {
		return s.failures
	}
	s.runGap(false)
	p := &s.pace
	shown := p.owed // the time that frames show, from the last tick's end
	if s.running() {
		p.owed = min(p.owed+int64(min(units*p.scale, float64(2*MaxTicksPerFrame*wholeTick))), MaxTicksPerFrame*wholeTick)
	} else if s.play.Mode != hosted.Running {
		p.owed = 0 // an editor shows the last tick itself
	}
	for p.forced > 0 && s.play.Mode != hosted.Editing || p.owed > 0 && s.running() {
		if p.forced > 0 {
			p.forced--
		} else {
			p.owed -= wholeTick
		}
		shown -= wholeTick
		for _, run := range s.preludes {
			run()
		}
		s.startTick()
		if !s.runStages(TickInput, TickNetwork) {
			return s.failures
		}
		s.runGap(true)
	}
	p.owed = min(p.owed, 0)
	s.startFrame(float64(p.owed-shown)/float64(wholeTick)*s.tickSeconds(), realSeconds)
	s.runStages(FrameUpdate, FrameEnd)
	return s.failures
}

// BetweenTicks adds a function that runs where the simulation is at rest, and
// may be saved or replaced: after each tick, and once a frame before its ticks,
// even if there are none.
func (s *Scheduler) BetweenTicks(run func(afterTick bool)) { s.gaps = append(s.gaps, run) }

// beforeTick adds a function that runs just before each tick, when the clock
// still has the last one's number.
func (s *Scheduler) beforeTick(run func()) { s.preludes = append(s.preludes, run) }

// force makes the next n ticks run at once, in this frame or the next, even in
// a pause. They take none of the time that is due. It replaces an earlier count.
func (s *Scheduler) force(n int) { s.pace.forced = max(n, 0) }

func (s *Scheduler) runGap(afterTick bool) {
	for _, run := range s.gaps {
		run(afterTick)
	}
}

func (s *Scheduler) startTick() {
	s.clock.Tick++
	s.tick = Tick{
		Dt: float32(s.tickSeconds()), Alpha: 1,
		Number: s.clock.Tick, Time: float64(s.clock.Tick) / float64(s.pace.rate),
	}
}

func (s *Scheduler) startFrame(gameSeconds, realSeconds float64) {
	behind := float64(s.pace.owed) / float64(wholeTick)
	s.tick = Tick{
		Dt: float32(gameSeconds), RealDt: float32(realSeconds), Alpha: float32(1 + behind),
		Number: s.clock.Tick, Time: max(0, float64(s.clock.Tick)+behind) / float64(s.pace.rate),
	}
}
