package profile

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"runtime/pprof"
	"slices"
	"time"

	"github.com/carina-engine/carina/systems"
)

// Subject is a game that is ready to run.
type Subject struct {
	Name    string
	Systems *systems.Scheduler
	// Step runs one frame with one tick. It returns ErrStopped if the game quit,
	// and [context.Canceled] if the user interrupted it.
	Step      func() error
	DrawCalls func() int // of the last frame; may be nil
	Entities  func() int // may be nil
	Renderer  string     // empty if nothing is drawn
	SIMD      bool
	// Replayed says that the game is meant to quit, where its recording ends.
	Replayed bool
	// Scripts says how the script systems run. It may be nil.
	Scripts func() []ScriptSystem
	// Err returns a failure that the game logged and ran on from. It may be nil.
	Err func() error
}

// Run measures so many frames, or a default number for 0, and then prints,
// saves and compares as the options say.
func Run(s Subject, frames int, o *Options, stdout, stderr io.Writer) error {
	if frames < 0 {
		return usagef("--frames must be 1 or more, not %d", frames)
	}
	if frames == 0 {
		frames = defaultFrames
	}
	err := o.check()
	if err != nil {
		return err
	}
	var baseline *report
	if o.baseline != "" {
		if baseline, err = loadReport(o.baseline); err != nil {
			return fmt.Errorf("--baseline: %w", err)
		}
	}
	m := &measurement{Subject: s, options: o, progress: o.newProgress(stderr, o.warmup+frames+min(frames, countedFrames))}
	r, err := m.measure(frames)
	m.progress.Clear()
	switch {
	case m.interrupted:
		// Part of a run is worth a look, but must not replace a saved one or pass for a result.
		if r != nil {
			_ = o.print(r, stdout, stderr)
		}
		return errors.New("the benchmark was interrupted, so nothing was saved or compared")
	case err != nil:
		return err
	case s.Err != nil && s.Err() != nil:
		// A script that has failed does less work, and would pass for faster.
		return errors.Join(o.print(r, stdout, stderr), errors.New("the game logged an error, so nothing was saved or compared"))
	case r.Frames < frames && !s.Replayed:
		fmt.Fprintf(stderr, "The game quit after %d of the %d frames to measure.\n", r.Frames, frames)
	}
	if m.timeline != nil && m.timeline.full {
		fmt.Fprintf(stderr, "The trace holds the first %s: it is limited to %s events.\n", counted(len(m.timeline.frames), "frame"), grouped(mostEvents))
	}
	if baseline != nil {
		r.Baseline = compare(baseline, r, o.baseline, o.threshold.value)
	}
	return errors.Join(o.print(r, stdout, stderr), m.writeFiles(r), r.Baseline.verdict())
}

func (o *Options) print(r *report, stdout, stderr io.Writer) error {
	var out bytes.Buffer
	switch {
	case o.JSON:
		return r.writeJSON(stdout)
	case o.Benchstat:
		writeBenchstat(&out, r)
		r.Baseline.writeTable(stderr)
	default:
		r.writeTable(&out, o.allSystems)
		r.Baseline.writeTable(&out)
	}
	_, err := out.WriteTo(stdout)
	return err
}

// measurement is a run in progress.
type measurement struct {
	Subject
	options     *Options
	progress    *Progress
	stepped     int
	stopped     bool
	interrupted bool
	shared      bool // some work was done off the goroutine that steps

	capacity   int // of each list of times
	series     map[string]*series
	order      []*series
	frameTimes []time.Duration
	drawCalls  []int
	timed      allocated // by the timed frames
	probe      *probe
	timeline   *timeline // nil without --trace
	cpuProfile bytes.Buffer
}

// series is what is known of one system.
type series struct {
	name          string
	stage         systems.Stage
	times         []time.Duration
	allocs, bytes uint64
	counted       int // runs in which allocations were counted
	allocating    int // of those, the runs that had any
	shared        bool
}

func (m *measurement) measure(frames int) (*report, error) {
	defer m.Systems.Observe(nil, false)
	m.series, m.capacity = map[string]*series{}, min(frames, 1<<16)
	// Observing the warm-up too makes the lists before any frame is timed.
	spans := 0
	m.Systems.Observe(func(s systems.Sample) { m.seriesOf(s); spans += len(s.Spans) }, false)
	if err := m.pass(m.options.warmup, "warming up", nil); err != nil {
		return nil, err
	}
	if m.options.trace != "" {
		m.timeline = newTimeline(m.capacity, 2*spans/max(m.stepped, 1)+1)
	}
	r := &report{
		Format: formatName, Version: formatVersion, Game: m.Name, Machine: ThisMachine(),
		Workers: m.Systems.Workers(), SIMD: m.SIMD, Renderer: m.Renderer, Warmup: m.options.warmup,
	}
	if err := m.timeFrames(frames, r); err != nil {
		return nil, err
	}
	if err := m.countAllocations(); err != nil {
		return nil, err
	}
	r.Systems, r.Frame.Shared = m.summarizeSystems(), m.shared
	if m.Scripts != nil {
		r.Scripts = m.Scripts()
	}
	return r, nil
}

func (m *measurement) seriesOf(s systems.Sample) *series {
	one := m.series[s.System]
	if one == nil {
		one = &series{name: s.System, stage: s.Stage, times: make([]time.Duration, 0, m.capacity)}
		m.series[s.System], m.order = one, append(m.order, one)
	}
	return one
}

// pass steps the game until it has run so many frames, or quit.
func (m *measurement) pass(frames int, doing string, record func(start time.Time, took time.Duration)) error {
	for i := 0; i < frames && !m.stopped; i++ {
		m.progress.Update(m.stepped, doing)
		tick, start := m.Systems.Clock().Tick, time.Now()
		err := m.Step()
		took := time.Since(start)
		m.interrupted = errors.Is(err, context.Canceled)
		if m.stopped = m.interrupted || errors.Is(err, ErrStopped); err != nil && !m.stopped {
			return err
		}
		if m.stopped && tick == m.Systems.Clock().Tick {
			break // the game had quit before this frame
		}
		if m.stepped++; record != nil {
			record(start, took)
		}
	}
	return nil
}

func (m *measurement) timeFrames(frames int, r *report) error {
	m.frameTimes, m.drawCalls = make([]time.Duration, 0, m.capacity), make([]int, 0, m.capacity)
	m.probe = newProbe(m.Systems, m.capacity)
	m.Systems.Observe(m.recordSystem, false)
	if m.options.cpuProfile != "" {
		if err := pprof.StartCPUProfile(&m.cpuProfile); err != nil {
			return fmt.Errorf("--cpuprofile: %w", err)
		}
		defer pprof.StopCPUProfile()
	}
	var before, after runtime.MemStats
	runtime.GC() // what loading left behind is not the frames' garbage
	runtime.ReadMemStats(&before)
	if err := m.pass(frames, "measuring", m.recordFrame); err != nil {
		return err
	}
	runtime.ReadMemStats(&after)
	if len(m.frameTimes) == 0 {
		return fmt.Errorf("the game quit after %s, and none was measured; lower --warmup, which is %d, or keep the game running",
			counted(m.stepped, "frame"), m.options.warmup)
	}
	r.Frames, r.Frame, r.Entities = len(m.frameTimes), summarize(m.frameTimes), call(m.Entities)
	m.timed = allocated{after.Mallocs - before.Mallocs, after.TotalAlloc - before.TotalAlloc}
	r.Frame.setAllocations(m.timed.objects, m.timed.bytes, r.Frames)
	r.DrawCalls, r.Probe = percentile(slices.Sorted(slices.Values(m.drawCalls)), 50), m.probe.speed()
	r.GC = collections{Cycles: int(after.NumGC - before.NumGC), PauseTotal: time.Duration(after.PauseTotalNs - before.PauseTotalNs)}
	// The runtime keeps the details of its last 256 cycles.
	const kept = uint32(len(after.PauseNs))
	for cycle := after.NumGC - min(after.NumGC-before.NumGC, kept); cycle < after.NumGC; cycle++ {
		pause := time.Duration(after.PauseNs[cycle%kept])
		r.GC.PauseWorst = max(r.GC.PauseWorst, pause)
		m.timeline.addCollection(time.Unix(0, int64(after.PauseEnd[cycle%kept])), pause)
	}
	return nil
}

func (m *measurement) recordSystem(s systems.Sample) {
	one := m.seriesOf(s)
	one.times = append(one.times, s.Duration)
	one.shared = one.shared || len(s.Spans) > 1 && !s.Spans[1].Commands
	m.shared = m.shared || one.shared || s.Spans[0].Worker > 0
	m.timeline.addSpans(one, s.Spans)
}

func (m *measurement) recordFrame(start time.Time, took time.Duration) {
	m.probe.afterFrame(m.shared)
	drawCalls := call(m.DrawCalls)
	m.frameTimes, m.drawCalls = append(m.frameTimes, took), append(m.drawCalls, drawCalls)
	if m.timeline != nil {
		m.timeline.addFrame(tracedFrame{start, took, m.Systems.Clock().Tick, call(m.Entities), drawCalls})
	}
}

func call(count func() int) int {
	if count == nil {
		return 0
	}
	return count()
}

// summarizeSystems lists them in frame order.
func (m *measurement) summarizeSystems() []systemStats {
	place := map[string]int{}
	for i, t := range m.Systems.Profile() {
		place[t.System] = i
	}
	slices.SortStableFunc(m.order, func(a, b *series) int {
		if a.stage != b.stage {
			return int(a.stage) - int(b.stage)
		}
		return place[a.name] - place[b.name]
	})
	list := []systemStats{}
	for _, one := range m.order {
		if len(one.times) > 0 {
			s := systemStats{one.name, one.stage.String(), summarize(one.times)}
			s.Shared = one.shared
			if one.stray(m.timed) {
				one.allocs, one.bytes = 0, 0
			}
			s.setAllocations(one.allocs, one.bytes, one.counted)
			list = append(list, s)
		}
	}
	return list
}

func (m *measurement) writeFiles(r *report) (err error) {
	o := m.options
	if o.save != "" {
		err = r.save(o.save)
	}
	if o.trace != "" {
		err = errors.Join(err, m.timeline.save(o.trace, r))
	}
	if o.cpuProfile != "" {
		err = errors.Join(err, os.WriteFile(o.cpuProfile, m.cpuProfile.Bytes(), 0o666))
	}
	return err
}
