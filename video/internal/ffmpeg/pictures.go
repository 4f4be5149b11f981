package ffmpeg

import (
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"slices"
	"sync"
	"time"
)

const (
	buffers = 5 // one is shown, one is being filled, and the rest are ahead
	// Matroska rounds times to milliseconds.
	slack = 0.0006
	// The picture that shows at a time began before it, so a seek starts this much earlier.
	shortRunUp, longRunUp = 0.25, 10
	// The next lap's process starts this long before it is needed.
	warmUp = 1
	// A decoder that is this far behind skips ahead, once it has had a fifth of our patience.
	mostLag = 1
)

// Picture is one of a film's frames.
type Picture struct {
	Pixels []byte // opaque sRGB RGBA, rows from the top
	Time   float64
}

// Pictures decodes a little ahead of a clock. Its methods are for one goroutine.
type Pictures struct {
	film   *Film
	cancel context.CancelFunc
	idle   chan struct{} // closed when the last Seek's goroutine has ended
	room   chan struct{} // wakes the decoder
	news   chan struct{} // wakes Wait
	shown  *Picture

	mu          sync.Mutex
	queue, free []*Picture
	made        int
	now, rate   float64 // the clock, as it was at asked
	asked       time.Time
	arrived     bool // the picture at the time of the seek has
	over        bool
	err         error
}

// Pictures returns a decoder that begins with the first Seek.
func (f *Film) Pictures() *Pictures {
	ps := &Pictures{film: f, cancel: func() {}, idle: make(chan struct{}), room: make(chan struct{}, 1), news: make(chan struct{}, 1)}
	close(ps.idle)
	return ps
}

func wake(c chan struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

// Seek starts to decode from a time. It does not wait.
func (ps *Pictures) Seek(ctx context.Context, to float64, loop bool) {
	ps.cancel()
	ctx, ps.cancel = context.WithCancel(ctx)
	ps.mu.Lock()
	defer ps.mu.Unlock()
	ps.free, ps.queue = append(ps.free, ps.queue...), ps.queue[:0]
	ps.now, ps.rate, ps.arrived, ps.over, ps.err = to, 0, false, false, nil
	before, idle := ps.idle, make(chan struct{})
	ps.idle = idle
	go func() {
		defer close(idle)
		<-before
		err := ps.decode(ctx, to, loop)
		ps.mu.Lock()
		defer ps.mu.Unlock()
		if ctx.Err() == nil {
			ps.over, ps.arrived, ps.err = true, true, err
			wake(ps.news)
		}
	}()
}

// Close returns when the processes are gone. The last picture taken stays valid.
func (ps *Pictures) Close() {
	ps.cancel()
	<-ps.idle
}

// Take returns the picture to show at a time, or nil if the last one stays, and
// never waits. Earlier ones are dropped. rate is how fast the clock runs from here.
// A picture is valid until the next is returned. ready is false until the one
// that a Seek asked for has come, and an error follows the last good picture.
func (ps *Pictures) Take(at, rate float64) (p *Picture, ready bool, err error) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	ps.now, ps.rate, ps.asked = at, rate, time.Now()
	defer wake(ps.room)
	if !ps.arrived {
		return nil, false, nil
	}
	if ps.dropLate(at); len(ps.queue) > 0 && ps.queue[0].Time <= at+slack {
		if p = ps.pop(); ps.shown != nil {
			ps.free = append(ps.free, ps.shown)
		}
		ps.shown = p
	}
	if len(ps.queue) == 0 {
		err = ps.err
	}
	return p, true, err
}

// Wait returns when Take has the right picture for a time.
func (ps *Pictures) Wait(at float64) {
	for {
		ps.mu.Lock()
		ps.now, ps.rate = at, 0
		known := ps.over || len(ps.queue) > 0 && ps.queue[len(ps.queue)-1].Time > at+slack
		ps.mu.Unlock()
		if known {
			return
		}
		wake(ps.room)
		<-ps.news
	}
}

func (ps *Pictures) pop() *Picture {
	p := ps.queue[0]
	ps.queue = slices.Delete(ps.queue, 0, 1)
	return p
}

func (ps *Pictures) dropLate(at float64) {
	for len(ps.queue) > 1 && ps.queue[1].Time <= at+slack {
		ps.free = append(ps.free, ps.pop())
	}
}

// clock runs on between frames, so that a slow game finds a fresh picture.
func (ps *Pictures) clock() float64 {
	return ps.now + ps.rate*min(time.Since(ps.asked).Seconds(), 1)
}

// buffer returns a picture to fill, or nil once ctx has ended.
func (ps *Pictures) buffer(ctx context.Context, poll *time.Ticker) (p *Picture) {
	for ctx.Err() == nil {
		ps.mu.Lock()
		ps.dropLate(ps.clock())
		var late <-chan time.Time
		if last := len(ps.free) - 1; last >= 0 {
			p, ps.free = ps.free[last], ps.free[:last]
		} else if ps.made < buffers {
			p, ps.made = new(Picture), ps.made+1
		} else if ps.rate > 0 {
			late = poll.C
		}
		ps.mu.Unlock()
		if p != nil {
			if p.Pixels == nil {
				p.Pixels = make([]byte, 4*ps.film.Width*ps.film.Height)
			}
			return p
		}
		select {
		case <-ps.room:
		case <-late:
		case <-ctx.Done():
		}
	}
	return nil
}

// deliver queues a picture if it is good, and returns the clock if that runs.
func (ps *Pictures) deliver(ctx context.Context, p *Picture, good bool) (clock float64) {
	ps.mu.Lock()
	defer ps.mu.Unlock()
	if !good || ctx.Err() != nil {
		ps.free = append(ps.free, p)
		return 0
	}
	ps.queue, ps.arrived = append(ps.queue, p), ps.arrived || p.Time > ps.now+slack
	if wake(ps.news); ps.rate == 0 {
		return 0
	}
	return ps.clock()
}

// lap is one process's part of the film.
type lap struct {
	*process
	start  float64 // of the lap, on the clock
	from   float64 // within the film
	ample  bool    // it began a long way before that
	ahead  *process
	count  int
	latest float64 // the last picture's time within the film
}

func (f *Film) decodePictures(ctx context.Context, from float64, ample bool) (*process, error) {
	var before []string
	if from -= shortRunUp; ample {
		from, before = from-longRunUp, []string{"-noaccurate_seek"}
	}
	return f.decode(ctx, f.picture, from, before, "-vf", f.filters+","+stampFilters, f.passthrough, "passthrough", "-enc_time_base", "1/1000000", "-f", "rawvideo")
}

var errOvershot = errors.New("the seek passed the picture")

func (ps *Pictures) decode(ctx context.Context, to float64, loop bool) (err error) {
	f, poll := ps.film, time.NewTicker(10*time.Millisecond)
	defer poll.Stop()
	var l lap
	defer func() {
		l.close()
		l.ahead.close()
	}()
	for l.start, l.from = f.Lap(to, loop); ctx.Err() == nil; {
		if l.process == nil {
			if l.process, err = f.decodePictures(ctx, l.from, l.ample); err != nil {
				return err
			}
		}
		skipTo, err := ps.play(ctx, &l, loop, poll)
		l.close()
		switch {
		case errors.Is(err, errOvershot):
			l = lap{start: l.start, from: l.from, ample: true, ahead: l.ahead}
		case err != nil:
			return err
		case skipTo > 0:
			l = lap{ahead: l.ahead}
			l.start, l.from = f.Lap(skipTo, loop)
		case loop && (l.count > 1 || l.from > 0): // a still needs no second lap
			l = lap{process: l.ahead, start: l.start + f.Duration}
		default:
			return nil
		}
	}
	return nil
}

// play queues a process's pictures until they end, or it is better to skip ahead.
func (ps *Pictures) play(ctx context.Context, l *lap, loop bool, poll *time.Ticker) (skipTo float64, err error) {
	f, began, unsure := ps.film, time.Now(), !l.ample && l.from > shortRunUp
	for stamp, ok := l.stamp(); ok; stamp, ok = l.stamp() {
		if at := float64(stamp)/1e6 - f.origin; stamp != noStamp {
			if l.count == 0 && unsure && at > l.from+slack {
				return 0, errOvershot
			}
			l.latest = max(l.latest, at)
		}
		p := ps.buffer(ctx, poll)
		if p == nil {
			return 0, nil
		}
		_, err := io.ReadFull(l, p.Pixels)
		at := l.start + math.Min(l.latest, f.Duration)
		if p.Time = at; l.count == 0 {
			p.Time = min(at, l.start+l.from) // the first picture also covers any time before it
		}
		clock := ps.deliver(ctx, p, err == nil)
		if err != nil {
			break
		}
		if l.count++; clock > at+mostLag && time.Since(began) > f.tools.Patience/5 {
			return clock + mostLag/2.0, nil
		}
		if loop && l.ahead == nil && l.latest > f.Duration-warmUp {
			l.ahead, _ = f.decodePictures(ctx, 0, false) // the next lap tries again, and reports it
		}
	}
	switch err := l.finish(); {
	case err != nil:
		return 0, err
	case l.count == 0 && unsure:
		return 0, errOvershot
	// After a seek an intact film may draw complaints too, about pictures that refer to earlier ones.
	case l.complaint() != "" && (l.from <= shortRunUp || l.latest < f.Duration-1):
		return 0, fmt.Errorf("is damaged: %s", l.complaint())
	case l.count == 0:
		return 0, errors.New("has no pictures")
	}
	return 0, nil
}
