//go:build cgo || darwin || windows

package device

import (
	"sync"
	"sync/atomic"
	"time"

	"github.com/ebitengine/oto/v3"

	"github.com/carina-engine/carina/audio"
)

// A sample waits in the player, then in the period that oto is about to write,
// then in the device, whose buffer is two periods.
const (
	period       = readFrames * time.Second / audio.Rate
	deviceBuffer = 2 * period
	// oto pads with silence if the device takes more at once than the player
	// holds, and ALSA's software mixer takes 1,024 frames whatever we ask for.
	playerBuffer = 3 * period
	latency      = playerBuffer + period + deviceBuffer
)

// otoContext is shared by every App, since oto allows one a process.
var otoContext = sync.OnceValues(func() (*oto.Context, error) {
	hushDriver()
	context, ready, err := oto.NewContext(&oto.NewContextOptions{
		// oto offers no more than two channels.
		SampleRate: audio.Rate, ChannelCount: 2, Format: oto.FormatFloat32LE, BufferSize: deviceBuffer,
	})
	if err != nil {
		return nil, err
	}
	<-ready
	// This, not NewContext, is where oto says that there is no device.
	return context, context.Err()
})

// A speaker is the system's default device.
type speaker struct {
	line *line // the latest; nil until the first Start
}

// A line is one playing of the mix, from Start until it has faded out.
type line struct {
	stream     stream
	stop, done chan struct{}

	opened  atomic.Bool // the fields below are set
	context *oto.Context
	err     error
}

// Start opens the device beside the game, since a sound server may take long.
func (s *speaker) Start(mix func(out []float32)) error {
	s.line = &line{stream: stream{mix: mix}, stop: make(chan struct{}), done: make(chan struct{})}
	go s.line.play()
	return nil
}

func (l *line) play() {
	defer close(l.done)
	l.context, l.err = otoContext()
	if l.opened.Store(true); l.err != nil || l.stream.ending.Load() {
		return
	}
	player := l.context.NewPlayer(&l.stream)
	player.SetBufferSize(int(playerBuffer*audio.Rate/time.Second) * frameBytes)
	player.Play()
	<-l.stop
	// The wait is bounded, because a device may stall without failing.
	for deadline := time.Now().Add(5 * time.Second); player.IsPlaying() && l.context.Err() == nil && time.Now().Before(deadline); {
		time.Sleep(time.Millisecond)
	}
	player.Pause()
	time.Sleep(period + deviceBuffer)
}

func (s *speaker) Err() error {
	switch l := s.line; {
	case l == nil || !l.opened.Load():
		return nil
	case l.err != nil:
		return l.err
	default:
		return l.context.Err()
	}
}

// Latency returns how long a sample takes from the mixer to the device's end.
func (*speaker) Latency() time.Duration { return latency }

// Stop begins the fade, and does not hold up the game for it.
func (s *speaker) Stop() {
	if l := s.line; l != nil && !l.stream.ending.Swap(true) {
		close(l.stop)
	}
}

// close waits for the fade, since the process may be about to end.
func (s *speaker) close() {
	if s.Stop(); s.line != nil && s.line.opened.Load() {
		select {
		case <-s.line.done:
		case <-time.After(2 * latency):
		}
	}
}
