package suite

import (
	"errors"
	"runtime"
	"strings"
	"testing"
)

func TestEngineAndFloorDoTheSameWork(t *testing.T) {
	for _, w := range Workloads() {
		t.Run(w.Name, func(t *testing.T) {
			w.N = min(w.N, 2000)
			if w.Steps > 0 {
				w.N = 10
			} else if w.Name == "ai/grid" { // an item is a search of a whole map
				w.N = 2
			}
			if _, err := Measure(w, 0); errors.Is(err, ErrUnavailable) {
				t.Skip(err)
			} else if err != nil {
				t.Fatal(err)
			}
		})
	}
}

func TestASideThatSkipsWorkIsRefused(t *testing.T) {
	counting := func(step uint64) Side {
		var sum uint64
		return Side{Pass: func() { sum += step }, Sum: func() uint64 { return sum }}
	}
	_, err := Measure(Workload{Name: "lazy", N: 1, Make: func(int) (Pair, error) {
		return Pair{Engine: counting(0), Floor: counting(1)}, nil
	}}, 0)
	if err == nil || !strings.Contains(err.Error(), "different work") {
		t.Fatalf("got %v", err)
	}
	_, err = Measure(Workload{Name: "fickle", N: 1, Steps: 1, Make: func(int) (Pair, error) {
		return Pair{Engine: counting(1)}, nil
	}}, 0)
	if err == nil || !strings.Contains(err.Error(), "different work") {
		t.Fatalf("without a floor, got %v", err)
	}
}

// BenchmarkSuite times each side apart, for profiling. Ratios come from Measure.
func BenchmarkSuite(b *testing.B) {
	for _, w := range Workloads() {
		b.Run(w.Name+"/engine", func(b *testing.B) { benchmarkSide(b, w, func(p Pair) Side { return p.Engine }) })
		if w.Steps == 0 {
			b.Run(w.Name+"/floor", func(b *testing.B) { benchmarkSide(b, w, func(p Pair) Side { return p.Floor }) })
		}
	}
}

func benchmarkSide(b *testing.B, w Workload, pick func(Pair) Side) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	pair, err := w.Make(w.N)
	if errors.Is(err, ErrUnavailable) {
		b.Skip(err)
	} else if err != nil {
		b.Fatal(err)
	}
	if pair.Close != nil {
		defer pair.Close()
	}
	side := pick(pair)
	b.ReportAllocs()
	for b.Loop() {
		if side.Prepare != nil {
			b.StopTimer()
			side.Prepare()
			b.StartTimer()
		}
		side.Pass()
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N*w.N*max(w.Steps, 1)), "ns/item")
}
