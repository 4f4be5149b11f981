// Package suite holds the engine's own benchmarks. Each workload does one job
// twice: through the engine's public API, and as the best plain scalar Go with
// no engine, its floor. docs/performance.md describes them.
package suite

import (
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"
	"time"
)

// Workload is one row of the suite.
type Workload struct {
	Name   string
	N      int     // items in a pass
	Target float64 // the highest wanted ratio to the floor; 0 if there is none
	// Steps, if not 0, makes it a simulation with no floor: a pass is so many
	// steps from a fresh start, and the figures are for a step.
	Steps int
	// Make sets both sides up for n items. It returns an error that wraps
	// ErrUnavailable if this machine cannot run the workload.
	Make func(n int) (Pair, error)
}

// ErrUnavailable marks a workload that needs what this machine or build lacks.
var ErrUnavailable = errors.New("not available here")

// Pair is a job done by the engine and by its floor.
type Pair struct {
	Engine, Floor Side
	Close         func() // may be nil
}

// Side is one way to do a job. Both sides of a pair make as many passes.
type Side struct {
	Prepare func() // runs before each pass, untimed; may be nil
	Pass    func()
	// Sum digests the work done so far. The sides must agree after each round.
	Sum func() uint64
}

// Result is what measuring a workload found.
type Result struct {
	Name    string  `json:"name"`
	N       int     `json:"n"`
	Ns      float64 `json:"ns"` // per item
	FloorNs float64 `json:"floor_ns,omitempty"`
	Ratio   float64 `json:"ratio,omitempty"`
	Allocs  float64 `json:"allocs"` // per pass of the engine
	Target  float64 `json:"target,omitempty"`
}

// Workloads lists the suite in the order of its report.
func Workloads() []Workload {
	return slices.Concat(storageWorkloads(), sceneWorkloads(), systemsWorkloads(), renderWorkloads(), particleWorkloads(), animWorkloads(), audioWorkloads(), physicsWorkloads(), agentWorkloads(), gridWorkloads(), scriptSystemWorkloads(), behaviourWorkloads())
}

const (
	fewestRounds = 3
	// A side makes a few passes in a row, so that the later ones find their
	// own data in the cache rather than the other side's.
	passesPerRound = 4
)

// Measure alternates the two sides for about the given time, and keeps the
// fastest pass of each.
func Measure(w Workload, budget time.Duration) (Result, error) {
	// GL contexts belong to a thread.
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	pair, err := w.Make(w.N)
	if err != nil {
		return Result{}, fmt.Errorf("%s: %w", w.Name, err)
	}
	if pair.Close != nil {
		defer pair.Close()
	}
	runtime.GC()
	if w.Steps > 0 {
		return measureAlone(w, pair.Engine, budget)
	}
	engine, floor := time.Duration(math.MaxInt64), time.Duration(math.MaxInt64)
	for round, start := 0, time.Now(); round < fewestRounds || time.Since(start) < budget; round++ {
		engine, floor = min(engine, pair.Engine.round()), min(floor, pair.Floor.round())
		if a, b := pair.Engine.Sum(), pair.Floor.Sum(); a != b {
			return Result{}, fmt.Errorf("%s: engine and floor did different work: checksums %x and %x in round %d", w.Name, a, b, round+1)
		}
	}
	n := float64(w.N)
	return Result{
		Name: w.Name, N: w.N, Target: w.Target, Allocs: pair.Engine.allocations(),
		Ns: float64(engine) / n, FloorNs: float64(floor) / n, Ratio: float64(engine) / float64(max(floor, 1)),
	}, nil
}

// measureAlone keeps the fastest pass of a simulation. With no floor to agree
// with, each pass must end as the first did.
func measureAlone(w Workload, s Side, budget time.Duration) (Result, error) {
	best, allocs := time.Duration(math.MaxInt64), uint64(math.MaxUint64)
	var first uint64
	var before, after runtime.MemStats
	for round, start := 0, time.Now(); round < fewestRounds || time.Since(start) < budget; round++ {
		s.prepare()
		runtime.ReadMemStats(&before)
		began := time.Now()
		s.Pass()
		best = min(best, time.Since(began))
		runtime.ReadMemStats(&after)
		allocs = min(allocs, after.Mallocs-before.Mallocs)
		if sum := s.Sum(); round == 0 {
			first = sum
		} else if sum != first {
			return Result{}, fmt.Errorf("%s: passes did different work: checksums %x and %x in round %d", w.Name, first, sum, round+1)
		}
	}
	steps := float64(w.Steps)
	return Result{Name: w.Name, N: w.N, Ns: float64(best) / steps / float64(w.N), Allocs: math.Round(100*float64(allocs)/steps) / 100}, nil
}

func (s Side) prepare() {
	if s.Prepare != nil {
		s.Prepare()
	}
}

func (s Side) round() time.Duration {
	best := time.Duration(math.MaxInt64)
	for range passesPerRound {
		s.prepare()
		start := time.Now()
		s.Pass()
		best = min(best, time.Since(start))
	}
	return best
}

// allocations returns the median of a few passes, since the count covers the
// whole process, the runtime's own goroutines included.
func (s Side) allocations() float64 {
	var counts [5]uint64
	var before, after runtime.MemStats
	for i := range counts {
		s.prepare()
		runtime.ReadMemStats(&before)
		s.Pass()
		runtime.ReadMemStats(&after)
		counts[i] = after.Mallocs - before.Mallocs
	}
	slices.Sort(counts[:])
	return float64(counts[len(counts)/2])
}
