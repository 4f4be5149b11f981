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
	claims  claims

	mu    sync.Mutex    // keeps an interrupt from outliving its call
	limit time.Duration // 0 between calls
}

// claims is what claim knows of one call.
type claims struct{ call, unchecked, startHeap uint64 }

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
	heap := heapMeter()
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
			spent += period
			w.checkHeap(call, heap, startHeap+w.heapLimit)
		}
		seenCall, seenErrand = call, errand
	}
}

func heapMeter() func() uint64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	return func() uint64 {
		metrics.Read(sample)
		return sample[0].Value.Uint64()
	}
}

// checkHeap interrupts the call, and returns false, if the heap holds more than most.
func (w *Watchdog) checkHeap(call uint64, heap func() uint64, most uint64) bool {
	if heap() <= most {
		return true
	}
	if runtime.GC(); heap() <= most { // garbage does not count
		return true
	}
	w.interrupt(call, fmt.Errorf("the script took more than %d MiB of memory, the limit for one call", w.heapLimit>>20))
	return false
}

// claim comes before an allocation, since a few large ones can use up all memory
// between two wake-ups. If it returns false, the call has been interrupted.
func (w *Watchdog) claim(bytes uint64) bool {
	c := &w.claims
	if call := w.call.Load(); call != c.call {
		*c = claims{call: call}
	}
	if c.unchecked += bytes; c.unchecked < w.heapLimit/32 {
		return true
	}
	c.unchecked = 0
	heap := heapMeter()
	if c.startHeap == 0 {
		c.startHeap = heap()
		if bytes <= w.heapLimit {
			return true
		}
	}
	return w.checkHeap(c.call, func() uint64 { return heap() + bytes }, c.startHeap+w.heapLimit)
}

func (w *Watchdog) interrupt(call uint64, cause error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.limit != 0 && w.call.Load() == call {
		w.vm.Interrupt(cause)
	}
}
