package soak

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/pprof"
)

const (
	samples  = 30
	megabyte = 1e6

	// What counts as flat, from the second third of a soak to the last.
	slackShare      = 0.05
	slackBytes      = 0.5 * megabyte
	slackGoroutines = 2
)

type sample struct{ bytes, goroutines float64 }

func measure() sample {
	runtime.GC()
	runtime.GC() // the first only moves what is in pools aside
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return sample{float64(stats.HeapAlloc), float64(runtime.NumGoroutine())}
}

// keepProfile writes what holds the heap to a temporary file.
func keepProfile(out io.Writer) error {
	file, err := os.CreateTemp("", "carina-heap-*.prof")
	if err != nil {
		return err
	}
	fmt.Fprintln(out, "to see what holds the memory: go tool pprof -top", file.Name())
	return errors.Join(pprof.WriteHeapProfile(file), file.Close())
}

type usage []sample

// check compares the least use in the last two thirds. The first warms caches
// up, and a leak raises the least where a busy moment does not.
func (u usage) check() error {
	least := func(part usage) sample {
		low := part[0]
		for _, s := range part {
			low = sample{min(low.bytes, s.bytes), min(low.goroutines, s.goroutines)}
		}
		return low
	}
	before, after := least(u[len(u)/3:len(u)*2/3]), least(u[len(u)*2/3:])
	switch {
	case after.bytes > before.bytes+max(before.bytes*slackShare, slackBytes):
		return fmt.Errorf("memory grew from %.1f MB in the soak's second third to %.1f MB in its last", before.bytes/megabyte, after.bytes/megabyte)
	case after.goroutines > before.goroutines+slackGoroutines:
		return fmt.Errorf("goroutines grew from %.0f in the soak's second third to %.0f in its last", before.goroutines, after.goroutines)
	}
	return nil
}
