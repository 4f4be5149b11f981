package systems

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/ecsx"
	hosted "github.com/carina-engine/carina/internal/stage"
	"github.com/carina-engine/carina/internal/suggest"
)

// Scheduler owns a world's systems, its clock and a pool of workers. Its
// methods are for the goroutine that steps it, and for systems that run alone.
type Scheduler struct {
	world   *ecs.World
	pool    pool
	systems []*system // in the order they were added
	byName  map[string]*system
	waves   [stageCount][]*wave
	stale   bool // the waves need planning again

	clock  *Clock
	pace   pace
	play   *hosted.Play
	frames uint64
	epoch  time.Time

	tick     Tick      // of the stage that is running
	current  *system   // the one that a panic on this goroutine belongs to
	active   []*system // the wave that is running
	stepping bool
	failures error
	observer observer
	gaps     []func(afterTick bool)
	preludes []func()
}

// New returns a scheduler for w with one worker per CPU and 60 ticks a second.
// Close it to end the workers.
func New(w *ecs.World) *Scheduler {
	s := &Scheduler{
		world: w, byName: map[string]*system{}, epoch: time.Now(),
		clock: ecs.Resource[Clock](w), pace: pace{rate: 60, scale: 1}, play: &hosted.Of(w).Play,
	}
	s.pool.resize(0)
	return s
}

// Close ends the workers. A closed scheduler still runs, on one goroutine.
func (s *Scheduler) Close() { s.SetWorkers(1) }

// World returns the world that the systems run on.
func (s *Scheduler) World() *ecs.World { return s.world }

// SetWorkers sets how many goroutines run systems, counting the one that
// steps. Zero means one per CPU, and the most is 1,024. Results do not depend
// on it.
func (s *Scheduler) SetWorkers(n int) {
	s.checkAlone("change its workers")
	s.pool.resize(n)
}

// checkAlone goes by the world, not by where the caller happens to run, so
// that a mistake shows on every run and with any number of workers.
func (s *Scheduler) checkAlone(doing string) {
	if s.world.Frozen() {
		panic("systems: a scheduler cannot " + doing + " while systems may run in parallel; queue the call with Commands.Run")
	}
}

// Workers returns how many goroutines run systems.
func (s *Scheduler) Workers() int { return s.pool.size }

// Add adds a system, which runs after those added to its stage before unless
// options say otherwise. Its name must be new. Added while a frame runs, it
// takes effect from the next stage.
func (s *Scheduler) Add(stage Stage, name string, run func(Tick), options ...Option) {
	s.checkAlone("add a system")
	switch {
	case s.byName[name] != nil:
		panic(fmt.Sprintf("systems: there is a system named %q already; choose another name", name))
	case stage >= stageCount || run == nil || name == "":
		panic(fmt.Sprintf("systems: system %q needs a name, a function and one of the Stage constants", name))
	}
	sys := newSystem(s, stage, name, run)
	for _, option := range options {
		if option.apply != nil {
			option.apply(sys)
		}
	}
	s.systems, s.byName[name], s.stale = append(s.systems, sys), sys, true
}

// Has reports whether a system has this name.
func (s *Scheduler) Has(name string) bool { return s.byName[name] != nil }

// Lookup returns a system's stage and function, or an error that suggests the
// nearest name.
func (s *Scheduler) Lookup(name string) (Stage, func(Tick), error) {
	sys := s.byName[name]
	if sys == nil {
		return 0, nil, s.unknown(name)
	}
	return sys.stage, sys.run, nil
}

func (s *Scheduler) unknown(name string) error {
	return fmt.Errorf("no system is named %q%s", name, suggest.Hint(name, slices.Collect(maps.Keys(s.byName))))
}

// Remove takes a system out, with other systems' Before and After on it, and
// reports whether it existed.
func (s *Scheduler) Remove(name string) bool {
	s.checkAlone("remove a system")
	sys := s.byName[name]
	if sys == nil {
		return false
	}
	delete(s.byName, name)
	sys.removed, s.stale = true, true
	s.systems = slices.DeleteFunc(s.systems, func(other *system) bool { return other == sys })
	named := func(other string) bool { return other == name }
	for _, other := range s.systems {
		other.after, other.before = slices.DeleteFunc(other.after, named), slices.DeleteFunc(other.before, named)
	}
	return true
}

// For calls fn on ranges of at most grain items that together cover 0 to n,
// on all workers, and returns when all are done. The ranges depend only on n
// and grain. To avoid allocating, make fn once rather than at each call.
// In a system, fn must not change structure, send or read events, or use the
// system's Commands or Rand: each of those panics.
func (s *Scheduler) For(n, grain int, fn func(lo, hi int)) {
	if s.current == nil {
		s.pool.run(nil, n, grain, fn)
		return
	}
	s.fork(s.current, s.current.own.commands, n, grain, fn)
}

// fork runs a system's ranges. It guards them also where they stay on one
// goroutine, so that a mistake shows with any number of workers.
func (s *Scheduler) fork(sys *system, commands *ecs.Commands, n, grain int, fn func(lo, hi int)) {
	if !s.world.Frozen() {
		s.world.Freeze(nil)
		defer s.world.Thaw()
	}
	var access *ecs.Access
	if sys.declared {
		access = &sys.access
	}
	ecsx.Fork(s.world, access, commands)
	defer ecsx.Join(s.world, access, commands)
	source := sys.own.source
	s.pool.run(sys, n, grain, fn)
	if sys.own.source != source {
		panic("systems: the system's Rand was shared between workers; use Spread, and the Rand of the Tick that each of its calls gets")
	}
}

// Rand returns a new generator for use outside systems, such as in setting up
// a level. It depends only on the seed, the name and the tick's number.
func (s *Scheduler) Rand(name string) *rand.Rand {
	source := new(rand.PCG)
	seedStream(source, s.clock.Seed, ^hashName(name), s.clock.Tick)
	return rand.New(source)
}

func (s *Scheduler) now() time.Duration { return time.Since(s.epoch) }

// step is the number that varies a stage's random streams.
func (s *Scheduler) step(stage Stage) uint64 {
	if stage.IsTick() {
		return s.clock.Tick
	}
	return s.frames
}

// isStepping reports whether a frame is running.
func (s *Scheduler) isStepping() bool { return s.stepping }
