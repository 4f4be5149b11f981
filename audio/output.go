package audio

import (
	"errors"
	"fmt"
	"math"
	"os"

	"github.com/carina-engine/carina/audio/internal/mixer"
	"github.com/carina-engine/carina/internal/format/wav"
)

// Rate is the number of sample frames in a second of the mix.
const Rate = mixer.Rate

// Each output has its own mixer, since a device keeps real time and a recording
// that of the frames.
const (
	toDevice = iota
	toFile
	outputCount
)

// A Device makes the mix audible.
//
// If it also has a method Stop(), that is called when it fails or
// /sys/servers/audio is deleted, and should fade the sound out; Start is called
// anew once the service is back. Any other device goes on, and is given silence.
// With a method Surround() bool that returns true, it gets the six channels of
// 5.1 in WAV's order. A method Latency() time.Duration keeps films in step with it.
type Device interface {
	// Start begins to play. It is called in the first frame in which there is a
	// sound, and should not hold that up. From then on the device calls mix
	// whenever it needs samples, from one goroutine at a time. mix fills out
	// with the channels in turn, at [Rate], and neither waits nor allocates.
	Start(mix func(out []float32)) error
	// Err is asked in every later frame, and reports that the device has failed.
	Err() error
}

// Attach plays the mix on a device, which a game without sounds never starts.
// If it fails, then or later, the log gets one warning and the game goes on in
// silence. Attach panics if a working device is attached already.
func (p *Plugin) Attach(d Device) {
	if p.device != nil && !p.failed {
		panic("audio: a device is attached already; open only one device plugin")
	}
	p.device, p.failed = d, false
}

func (p *Plugin) tendDevice() {
	var err error
	switch {
	case p.device == nil || p.failed || p.closed:
	case p.mixers[toDevice] != nil:
		err = p.device.Err()
	case p.simulated.Count()+p.local.Count()+len(p.shots)+len(p.tracks) > 0:
		channels := mixer.Stereo
		if d, ok := p.device.(interface{ Surround() bool }); ok && d.Surround() {
			channels = mixer.Surround
		}
		p.setMixer(toDevice, mixer.New(channels, true, p.kernels))
		err = p.device.Start(p.mixers[toDevice].Mix)
	}
	if err != nil {
		p.app.Log.Warn(fmt.Sprintf("no sound device works, so the game is silent: %v", err))
		p.failed = true
		p.stopDevice()
		p.setMixer(toDevice, nil)
	}
}

// stopDevice ends a started device that can be stopped.
func (p *Plugin) stopDevice() {
	if d, ok := p.device.(interface{ Stop() }); ok && p.mixers[toDevice] != nil {
		d.Stop()
		p.setMixer(toDevice, nil)
	}
}

// setMixer replaces an output's mixer, and forgets the voices of the old one.
func (p *Plugin) setMixer(output int, m *mixer.Mixer) {
	if old := p.mixers[output]; old != nil {
		old.Close()
	}
	p.mixers[output] = m
	for i := range p.shots {
		p.shots[i].voices[output] = mixer.Voice{}
	}
	for _, t := range p.tracks {
		t.voices[output] = mixer.Voice{}
	}
	for _, b := range p.simulated.Each() {
		b.voices[output] = mixer.Voice{}
	}
	for _, b := range p.local.Each() {
		b.voices[output] = mixer.Voice{}
	}
}

type recording struct {
	file   *os.File
	writer *wav.Writer
	owed   float64 // a fraction of a sample frame
	buffer [mixer.Surround * 1600]float32
}

// RecordTo writes the mix from the next frame on to a 16-bit stereo WAV file,
// with or without a device, and ends any earlier recording. Each frame adds its
// own length of sound, so [app.App.RunFrames] gives the same file every time.
// The file is whole after every frame.
func (p *Plugin) RecordTo(path string) error { return p.beginRecording(path, mixer.Stereo) }

// RecordSurroundTo is [Plugin.RecordTo] with the six channels of 5.1.
func (p *Plugin) RecordSurroundTo(path string) error { return p.beginRecording(path, mixer.Surround) }

func (p *Plugin) beginRecording(path string, channels int) error {
	if err := p.endRecording(); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err != nil {
		return recordingError(err)
	}
	writer, err := wav.NewWriter(file, Rate, channels)
	if err != nil {
		return recordingError(errors.Join(err, file.Close()))
	}
	p.recording = &recording{file: file, writer: writer}
	p.setMixer(toFile, mixer.New(channels, false, p.kernels))
	return nil
}

func recordingError(cause error) error { return fmt.Errorf("cannot record the sound: %w", cause) }

func (p *Plugin) record(seconds float32) {
	r := p.recording
	if r == nil {
		return
	}
	// A suspended laptop must not write hours of sound on waking.
	due := float64(min(seconds, 1)) * Rate
	// A float32 does not hold 1/60 exactly, and its error would add up.
	if whole := math.Round(due); math.Abs(due-whole) < 1e-6*due {
		due = whole
	}
	channels := p.mixers[toFile].Channels()
	for r.owed += due; r.owed >= 1; {
		frames := min(int(r.owed), len(r.buffer)/channels)
		r.owed -= float64(frames)
		out := r.buffer[:channels*frames]
		p.mixers[toFile].Mix(out)
		if err := r.writer.Write(out); err != nil {
			p.app.Fail(errors.Join(fmt.Errorf("the recording %s ends here: %w", r.file.Name(), err), p.endRecording()))
			return
		}
	}
}

func (p *Plugin) endRecording() error {
	r := p.recording
	if r == nil {
		return nil
	}
	p.recording = nil
	p.setMixer(toFile, nil)
	if err := r.file.Close(); err != nil {
		return recordingError(err)
	}
	return nil
}
