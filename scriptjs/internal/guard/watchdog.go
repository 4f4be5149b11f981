// Package guard turns the accidents that would hang or kill a goja runtime into
// script errors. It is no defence against hostile code.
package guard

import (
	"fmt"
	"runtime"
	"runtime/metrics"
	"sync"
	"sync/atomic"
	"time"

	"github.com/dop251/goja"
)

const period = 20 * time.Millisecond

// Watchdog interrupts a call that runs too long or grows the heap too much. Its
// methods are for the goroutine that runs the scripts.
type Watchdog struct {
	vm        *goja.Runtime
	heapLimit uint64
	stop      chan struct{}

	call    atomic.Uint64 // changes with every call
	errand  atomic.Uint64 // names the engine's work in progress, or is 0
	errands uint64
	looked  atomic.Bool // the watch has woken since the last lap

	mu    sync.Mutex    // keeps an interrupt from outliving its call
	limit time.Duration // 0 between calls
}

// Watch starts a watchdog. Close it to end its goroutine.
func Watch(vm *goja.Runtime, heapLimit uint64) *Watchdog {
	w := &Watchdog{vm: vm, heapLimit: heapLimit, stop: make(chan struct{})}
	go w.watch()
	return w
}

// Close ends the watch.
func (w *Watchdog) Close() { close(w.stop) }

// Begin gives a call so much time.
func (w *Watchdog) Begin(limit time.Duration) {
	w.mu.Lock()
	w.limit = limit
	w.call.Add(1)
	w.mu.Unlock()
}

// Lap starts the time again, for the next call of a batch.
// An atomic write stalls a loop of short calls, so it makes only
// one for each time that the watch wakes.
func (w *Watchdog) Lap() {
	if w.looked.Load() {
		w.looked.Store(false)
		w.call.Add(1)
	}
}

// End follows each Begin.
func (w *Watchdog) End() {
	w.mu.Lock()
	w.limit = 0
	w.vm.ClearInterrupt()
	w.mu.Unlock()
}

// Excuse says that the engine now works for the script. However long that
// takes, as in loading a large model, it counts as a moment. Pass the result to
// Resume afterwards.
func (w *Watchdog) Excuse() (outer uint64) {
	w.errands++
	return w.errand.Swap(w.errands)
}

// Resume undoes Excuse. With 0 it says that a script runs again, and its result
// undoes that.
func (w *Watchdog) Resume(errand uint64) (outer uint64) { return w.errand.Swap(errand) }

// watch counts its own wake-ups rather than read a clock, so that a suspended
// process or a debugger's pause costs a script nothing.
func (w *Watchdog) watch() {
	ticker := time.NewTicker(period)
	defer ticker.Stop()
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	heap := func() uint64 {
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
	var seenCall, seenErrand, startHeap uint64
	var spent time.Duration
	for {
		select {
		case <-w.stop:
			return
		case <-ticker.C:
		}
		w.looked.Store(true)
		w.mu.Lock()
		call, errand, limit := w.call.Load(), w.errand.Load(), w.limit
		w.mu.Unlock()
		switch {
		case limit == 0:
		case call != seenCall:
			spent, startHeap = 0, heap()
		case errand != 0 && errand == seenErrand:
		case spent >= limit:
			w.interrupt(call, fmt.Errorf("the script ran for more than %v, the limit for one call; is this loop endless?", limit))
		default:
			if spent += period; heap() > startHeap+w.heapLimit {
				runtime.GC() // garbage does not count
				if heap() > startHeap+w.heapLimit {
					w.interrupt(call, fmt.Errorf("the script took more than %d MiB of memory, the limit for one call", w.heapLimit>>20))
				}
			}
		}
		seenCall, seenErrand = call, errand
	}
}

func (w *Watchdog) interrupt(call uint64, cause error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.limit != 0 && w.call.Load() == call {
		w.vm.Interrupt(cause)
	}
}
