package systems

import (
	"context"
	"hash/fnv"
	"math/rand/v2"
	"runtime/pprof"
	"time"

	"github.com/carina-engine/carina/ecs"
	hosted "github.com/carina-engine/carina/internal/stage"
)

// Tick is what a system gets each time it runs, in a tick or in a frame.
type Tick struct {
	// Dt is the game time that this run covers, in seconds: the fixed step in
	// a tick; in a frame, the scaled time since the last one. It is 0 when
	// paused, and in FrameInput, which comes before time advances.
	Dt float32
	// RealDt is the unscaled time since the last frame. It is 0 in a tick,
	// which must not depend on it.
	RealDt float32
	// Alpha is how far the frame is from the tick before the last one (0) to
	// the last one (1). It is 1 in a tick.
	Alpha float32
	// Number counts ticks from 1. In a frame it is that of the last tick.
	Number uint64
	// Time is the game time in seconds at the end of the tick, or the
	// interpolated one in a frame.
	Time float64
	// Commands takes the system's structural changes. They are applied when
	// the system, and any that run beside it, have finished.
	Commands *ecs.Commands
	// Rand depends only on the seed, the system's name and the tick's number
	// (in a frame, the frame's), so no system disturbs another's numbers.
	Rand *rand.Rand

	system *system
	piece  bool // this is the Tick of one of a Spread's calls
}

// For is [Scheduler.For], with the work counted as this system's in profiles.
func (t Tick) For(n, grain int, fn func(lo, hi int)) {
	if t.system == nil { // a Tick that a test made
		runRanges(n, max(grain, 1), fn)
		return
	}
	t.system.owner.fork(t.system, t.Commands, n, grain, fn)
}

// Option says when and how a system runs.
type Option struct{ apply func(*system) }

// After runs the system after the named ones, whose commands it then sees.
func After(names ...string) Option {
	return Option{func(s *system) { s.after = append(s.after, names...) }}
}

// Before runs the system before the named ones.
func Before(names ...string) Option {
	return Option{func(s *system) { s.before = append(s.before, names...) }}
}

// If runs the system only while condition returns true. Conditions are asked
// on the scheduler's goroutine, before any system that runs beside this one.
func If(condition func() bool) Option {
	return Option{func(s *system) { s.conditions = append(s.conditions, condition) }}
}

// Uses declares everything that the system reads and writes: queries, maps,
// event queues and readers, [ecs.Reads] and [ecs.Writes]. It may then run on
// any goroutine, beside neighbours whose declarations do not conflict, and can
// change structure only through its Commands.
//
// A system without Uses runs alone, on the goroutine that steps the scheduler.
func Uses(accessors ...ecs.Accessor) Option {
	return Option{func(s *system) {
		s.declared = true
		for _, a := range accessors {
			s.access = s.access.Union(a.Access())
		}
	}}
}

type system struct {
	owner         *Scheduler
	name          string
	stage         Stage
	run           func(Tick)
	after, before []string
	conditions    []func() bool
	access        ecs.Access
	declared      bool
	removed       bool
	guest         bool // it is a frame system of the game's own

	own      lane
	spreader spreader
	labels   context.Context
	stream   uint64 // the name's hash
	last     Sample
	worker   int           // that made the last run
	took     time.Duration // the last run, without its commands
	applied  time.Duration // when its commands were last applied
	helped   []Span        // what other workers did for it, while observed
	times    history
}

// lane is what one goroutine needs to run a system, or a piece of one.
type lane struct {
	commands *ecs.Commands
	source   rand.PCG
	rand     *rand.Rand
	_        [64]byte // keeps two workers' generators off one cache line
}

func (l *lane) init(w *ecs.World) {
	l.commands, l.rand = ecs.NewCommands(w), rand.New(&l.source)
}

func newSystem(owner *Scheduler, stage Stage, name string, run func(Tick)) *system {
	s := &system{owner: owner, name: name, stage: stage, run: run, stream: hashName(name), guest: owner.play.Guest && !stage.IsTick()}
	s.labels = pprof.WithLabels(context.Background(), pprof.Labels("system", name))
	s.own.init(owner.world)
	s.last.System, s.last.Stage = name, stage
	return s
}

func hashName(name string) uint64 {
	h := fnv.New64a()
	_, _ = h.Write([]byte(name)) // never fails
	return h.Sum64()
}

// mix is the finaliser of SplitMix64: nearby inputs give unrelated outputs.
func mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

func seedStream(source *rand.PCG, seed, stream, step uint64) {
	a := mix(mix(seed+0x9e3779b97f4a7c15) ^ stream)
	source.Seed(mix(a+step), mix(a^mix(step)))
}

func (s *system) wanted() bool {
	for _, condition := range s.conditions {
		if s.removed || !condition() {
			return false
		}
	}
	return !s.removed && !(s.guest && s.owner.play.Mode == hosted.Editing)
}

// call runs the system once, from start, and returns when it ended.
func (s *system) call(worker int, start time.Duration) time.Duration {
	pprof.SetGoroutineLabels(s.labels)
	seedStream(&s.own.source, s.owner.clock.Seed, s.stream, s.owner.step(s.stage))
	t := s.owner.tick
	t.Commands, t.Rand, t.system = s.own.commands, s.own.rand, s
	s.run(t)
	end := s.owner.now()
	s.worker, s.took = worker, end-start
	s.last.Start, s.last.Duration = start, s.took
	return end
}

func (s *system) hasCommands() bool {
	for _, l := range s.spreader.lanes[:s.spreader.used] {
		if l.commands.Len() > 0 {
			return true
		}
	}
	return s.own.commands.Len() > 0
}

// dropCommands forgets what a run that was cut short had queued.
func (s *system) dropCommands() {
	s.own.init(s.owner.world)
	s.spreader.lanes, s.spreader.used, s.helped = nil, 0, nil
}
