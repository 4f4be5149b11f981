package monitor

import (
	"slices"
	"time"

	"github.com/carina-engine/carina/systems"
)

// keptFrames is how many frames the graphs and the figures cover.
const keptFrames = 120

// series is the milliseconds of something in each of the last frames.
type series struct {
	name  string
	stage systems.Stage
	rank  int // in the order in which systems were first seen
	ring  [keptFrames]float32
	open  time.Duration // of the frame that is running
	idle  int           // frames since it last ran

	mean, most float32
}

// samples collects the times of frames and systems. A system that runs in several ticks of
// a frame has their sum.
type samples struct {
	frame  series
	all    []*series
	byName map[string]*series
	frames int // that have ended
	seen   int
}

func (s *samples) observe(sample systems.Sample) {
	one := s.byName[sample.System]
	if one == nil {
		if s.byName == nil {
			s.byName = map[string]*series{}
		}
		s.seen++
		one = &series{name: sample.System, stage: sample.Stage, rank: s.seen}
		s.all, s.byName[sample.System] = append(s.all, one), one
	}
	one.open, one.idle = one.open+sample.Duration, 0
}

// endFrame also forgets the systems that have not run in any of the kept frames.
func (s *samples) endFrame(seconds float32) {
	at := s.frames % keptFrames
	s.frames++
	s.frame.ring[at] = 1000 * seconds
	s.all = slices.DeleteFunc(s.all, func(one *series) bool {
		one.ring[at], one.open = float32(one.open.Seconds()*1000), 0
		if one.idle++; one.idle > keptFrames {
			delete(s.byName, one.name)
		}
		return one.idle > keptFrames
	})
}

// sum works out the means and the maxima.
func (s *samples) sum() {
	s.frame.sum(s.frames)
	for _, one := range s.all {
		one.sum(s.frames)
	}
}

func (one *series) sum(frames int) {
	var total float32
	for _, ms := range one.ring {
		total += ms
	}
	one.mean, one.most = total/float32(max(min(frames, keptFrames), 1)), slices.Max(one.ring[:])
}

// inOrder appends the frames of a series, the newest last.
func (s *samples) inOrder(to []float32, one *series) []float32 {
	at := s.frames % keptFrames
	return append(append(to, one.ring[at:]...), one.ring[:at]...)
}
