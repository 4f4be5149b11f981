package systems

import (
	"context"
	"runtime"
	"runtime/pprof"
	"slices"
	"sync"
	"sync/atomic"
	"time"
)

const (
	// linger is how long an idle goroutine looks for work before it sleeps. A
	// frame's jobs come in bursts, and waking a sleeper takes about as long as
	// a small job.
	linger      = 200 * time.Microsecond
	mostWorkers = 1024
)

// pool shares ranges of work between goroutines. Whoever posts a job works on
// it too, so a job may post others and a pool without workers still finishes.
type pool struct {
	size    int // counts the goroutine that steps, which is worker 0
	mu      sync.Mutex
	posted  sync.Cond    // wakes workers
	changed sync.Cond    // wakes those who wait for their helpers
	open    []*job       // jobs with ranges left
	waiting atomic.Int32 // len(open), for reading without the lock
	spare   []*job
	crowded bool // there are more workers than CPUs
	started bool
	closing bool
	workers sync.WaitGroup
}

// task is either ranges for fn, or the systems of a wave.
type task struct {
	n, grain int
	fn       func(lo, hi int)
	owner    *system // whose ranges they are; may be nil
	wave     []*system
}

type job struct {
	task
	next    atomic.Int64
	helpers atomic.Int32
	failure atomic.Pointer[Panic]
}

// resize ends the workers; the next shared job starts n-1 new ones.
func (p *pool) resize(n int) {
	if n <= 0 {
		n = runtime.GOMAXPROCS(0)
	}
	p.mu.Lock()
	p.closing = true
	p.posted.Broadcast()
	p.mu.Unlock()
	p.workers.Wait()
	p.posted.L, p.changed.L = &p.mu, &p.mu
	p.size, p.started, p.closing = min(n, mostWorkers), false, false
	p.crowded = p.size > runtime.GOMAXPROCS(0)
}

func (p *pool) run(owner *system, n, grain int, fn func(lo, hi int)) {
	if grain = max(grain, 1); p.size == 1 || n <= grain {
		runRanges(n, grain, fn)
		return
	}
	p.share(task{n: n, grain: grain, fn: fn, owner: owner})
}

func runRanges(n, grain int, fn func(lo, hi int)) {
	for lo := 0; lo < n; {
		hi := lo + min(grain, n-lo)
		fn(lo, hi)
		lo = hi
	}
}

func (p *pool) share(t task) {
	j := p.post(t)
	defer p.finish(j)
	p.work(j, 0)
}

func (p *pool) post(t task) (j *job) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.started {
		p.started = true
		for worker := 1; worker < p.size; worker++ {
			p.start(worker)
		}
	}
	if last := len(p.spare) - 1; last >= 0 {
		j, p.spare = p.spare[last], p.spare[:last]
	} else {
		j = new(job)
	}
	j.task = t
	j.next.Store(0)
	p.open = append(p.open, j)
	p.waiting.Add(1)
	for range min(p.size-1, (t.n-1)/t.grain) {
		p.posted.Signal()
	}
	p.changed.Broadcast()
	return j
}

// finish waits for a job's helpers, and passes on its first panic.
func (p *pool) finish(j *job) {
	// Only the end of a wave is spent on other jobs. Inside a system, that
	// would hold the system up and count as its time.
	idle := j.wave != nil
	if idle {
		pprof.SetGoroutineLabels(context.Background())
	}
	for j.helpers.Load() > 0 {
		p.await(func() bool { return j.helpers.Load() == 0 || idle && p.waiting.Load() > 0 })
		if idle {
			p.help(0)
		}
	}
	failure := j.failure.Swap(nil)
	j.task = task{}
	p.mu.Lock()
	p.spare = append(p.spare, j)
	p.mu.Unlock()
	if failure != nil {
		panic(failure)
	}
}

// lingers reports whether to spin once more. In a testing/synctest bubble the
// clock stands still meanwhile, so a count ends the spin there.
func lingers(start time.Time, spins int) bool {
	const mostUntimed = 64
	spent := time.Since(start)
	return spent < linger && (spent > 0 || spins < mostUntimed)
}

// await waits for helpers. While each has a CPU it spins without yielding: a
// game steps on a goroutine that is locked to its thread, and for such a one
// every yield is a switch of threads.
func (p *pool) await(ready func() bool) {
	for start, spins := time.Now(), 0; lingers(start, spins); spins++ {
		if ready() {
			return
		}
		if p.crowded {
			runtime.Gosched()
		}
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	for !ready() {
		p.changed.Wait()
	}
}

// awaitJob returns true when there may be a job, and false if the pool closes.
func (p *pool) awaitJob() bool {
	for start, spins := time.Now(), 0; lingers(start, spins); spins++ {
		if p.waiting.Load() > 0 {
			return true
		}
		runtime.Gosched()
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if len(p.open) == 0 && !p.closing {
		p.posted.Wait()
	}
	return !p.closing
}

// work takes ranges until none is left, then withdraws the job.
func (p *pool) work(j *job, worker int) (worked bool) {
	var running *system
	finished := false
	defer func() {
		if !finished {
			j.failure.CompareAndSwap(nil, asPanic(recover(), running))
			j.next.Store(int64(j.n))
		}
		p.mu.Lock()
		if i := slices.Index(p.open, j); i >= 0 {
			p.open = slices.Delete(p.open, i, i+1)
			p.waiting.Add(-1)
		}
		p.mu.Unlock()
	}()
	for ; ; worked = true {
		lo := int(j.next.Add(int64(j.grain))) - j.grain
		switch {
		case lo >= j.n:
			finished = true
			return worked
		case j.wave != nil:
			running = j.wave[lo]
			running.call(worker, running.owner.now())
		default:
			j.fn(lo, min(lo+j.grain, j.n))
		}
	}
}

// help works on the newest open job, if there is one.
func (p *pool) help(worker int) {
	p.mu.Lock()
	if len(p.open) == 0 {
		p.mu.Unlock()
		return
	}
	j := p.open[len(p.open)-1]
	j.helpers.Add(1)
	p.mu.Unlock()

	start, worked := time.Now(), false
	defer func() {
		pprof.SetGoroutineLabels(context.Background())
		p.mu.Lock()
		defer p.mu.Unlock()
		if sys := j.owner; worked && sys != nil && sys.owner.observer.receive != nil {
			sys.helped = append(sys.helped, Span{Worker: worker, Start: start, Duration: time.Since(start)})
		}
		j.helpers.Add(-1)
		p.changed.Broadcast()
	}()
	if j.owner != nil {
		pprof.SetGoroutineLabels(j.owner.labels)
	}
	worked = p.work(j, worker)
}

func (p *pool) start(worker int) {
	p.workers.Go(func() {
		closed := false
		defer func() {
			if !closed { // a job ended this goroutine with runtime.Goexit
				p.start(worker)
			}
		}()
		pprof.SetGoroutineLabels(context.Background())
		for p.awaitJob() {
			p.help(worker)
		}
		closed = true
	})
}
