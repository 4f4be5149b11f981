package suite

import (
	"bytes"
	"errors"
	"math"
	"slices"
	"testing/fstest"
	"time"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/audio"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/format/wav"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

func audioWorkloads() []Workload {
	return []Workload{{Name: "audio/mix", N: 256, Target: 0.04, Make: makeAudioMix}}
}

const (
	mixSamples = audio.Rate / 60
	mixRead    = 400 // sample frames that the device takes at once
	humRate    = 44100
)

// A puller is a sound device that mixes when the workload says.
type puller struct{ mix func(out []float32) }

func (p *puller) Start(mix func(out []float32)) error {
	p.mix = mix
	return nil
}

func (*puller) Err() error { return nil }

// A memoryFile is an io.WriterAt.
type memoryFile struct{ bytes []byte }

func (f *memoryFile) WriteAt(p []byte, at int64) (int, error) {
	f.bytes = append(f.bytes, bytes.Repeat([]byte{0}, max(0, int(at)+len(p)-len(f.bytes)))...)
	return copy(f.bytes[at:], p), nil
}

// hum returns a WAV file of one second.
func hum() ([]byte, error) {
	samples, file := make([]float32, humRate), new(memoryFile)
	for i := range samples {
		samples[i] = float32(0.5 * math.Sin(2*math.Pi*440*float64(i)/humRate))
	}
	w, err := wav.NewWriter(file, humRate, 1)
	if err == nil {
		err = w.Write(samples)
	}
	return file.bytes, err
}

// makeAudioMix times a whole frame in which n sounds circle the listener, and the
// mixing of their audio. The floor lasts as long as that audio does.
func makeAudioMix(n int) (Pair, error) {
	a, sounds, device := app.New(), &audio.Plugin{}, &puller{}
	a.Systems.SetWorkers(1)
	file, err := hum()
	if err = errors.Join(err, a.Use(&scene.Plugin{}, sounds), a.Assets.AssignFS("sounds", fstest.MapFS{"hum.wav": {Data: file}})); err != nil {
		return Pair{}, errors.Join(err, a.Close())
	}
	sounds.Attach(device)
	for i := range n {
		sin, cos := geom.Sincos(float32(i))
		s := audio.Sound{Source: "sounds:hum.wav", Volume: 0.2, Pitch: 0.8 + 0.4*float32(i)/float32(n), Spatial: true, Loop: true, Playing: true}
		s.Seek(float64(i) / float64(n))
		a.World.Spawn(s, scene.At(8*cos, 1, 8*sin))
	}
	// On an ellipse, a sound's distance, pan and Doppler shift all change.
	movers := ecs.NewQuery1[scene.Transform](a.World, ecs.With[audio.Sound]())
	a.OnTick("circle", func(t systems.Tick) {
		for _, m := range movers.Each() {
			m.Position.X -= float32(2 * t.Dt * m.Position.Z)
			m.Position.Z += float32(t.Dt * m.Position.X)
		}
	})
	out := make([]float32, 2*mixSamples)
	server, _ := a.Registry.Lookup("/sys/servers/audio")
	voices, err := a.Registry.Member(server, "voices")
	if err = errors.Join(err, a.Open()); err != nil {
		return Pair{}, errors.Join(err, a.Close())
	}
	return Pair{
		Engine: Side{
			Pass: func() {
				if err := a.RunFrames(1); err != nil {
					panic(err)
				}
				for at := 0; at < mixSamples; at += mixRead {
					device.mix(out[2*at:][:2*mixRead])
				}
			},
			// Every voice must be mixed, and be heard.
			Sum: func() uint64 {
				count, err := registryx.Number(voices, server, 0)
				if err != nil || slices.Max(out) < 1e-3 {
					return 0
				}
				return uint64(count)
			},
		},
		Floor: Side{
			Pass: func() {
				// Sleeping would overshoot, and leave the core cold.
				for start := time.Now(); time.Since(start) < mixSamples*time.Second/audio.Rate; {
					continue
				}
			},
			Sum: func() uint64 { return uint64(n) },
		},
		Close: func() { _ = a.Close() }, // nothing is being recorded
	}, nil
}
