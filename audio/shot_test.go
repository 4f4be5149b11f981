package audio_test

import (
	"archive/zip"
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/audio"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/snapshot"
)

func TestAnEventSoundVariesAndLeavesNothingBehind(t *testing.T) {
	g, plain := newRecordedGame(t), newGame(t)
	g.write("ping.wav", 0.06, sine(1000))
	var pitches, volumes []float64
	for range 20 {
		g.must(g.audio.PlayAt("ping.wav", geom.V3(2, 0, 0), audio.Options{Pitch: 1.5, PitchVariation: 0.1, VolumeVariation: 0.5}))
		g.run(4)
	}
	right := g.channel(1)
	for i := range 20 {
		ping := during(right, float64(i)/15+0.005, float64(i)/15+0.03)
		pitches, volumes = append(pitches, hertz(ping)[0]/1500), append(volumes, slices.Max(ping)/(level/2))
	}
	for by, factors := range map[float64][]float64{0.1: pitches, 0.5: volumes} {
		g.expectNear("the least factor", slices.Min(factors), 1-0.75*by, by/4)
		g.expectNear("the greatest factor", slices.Max(factors), 1+0.75*by, by/4)
	}
	g.expectAnswer("getvoices", 0.0)
	if plain.run(80); g.hash() != plain.hash() || energy(g.channel(0)) != 0 {
		t.Error("the hash has changed, or the left ear heard something")
	}
	if err := g.audio.Play("pong.wav"); err == nil || !strings.Contains(err.Error(), "pong.wav") {
		t.Errorf("a missing file gave %v", err)
	}
}

func TestEventSoundsFromScriptsAndInAPause(t *testing.T) {
	g := newRecordedGame(t)
	door, err := g.Registry.Create("Node", "/door", map[string]any{"position": []any{-2.0, 0.0, 0.0}})
	g.must(err)
	e, _ := g.Registry.Lookup(server)
	call := func(method string, args ...any) {
		m, err := g.Registry.Member(e, method)
		g.must(err)
		_, err = m.Call(e, args...)
		g.must(err)
		g.run(3)
	}
	call("play", "flat.wav", map[string]any{"volume": 0.0})
	call("playAt", "flat.wav", door)
	g.expectNow("at a door", level/2, 0)
	g.Systems.SetPaused(true)
	call("play", "flat.wav", map[string]any{"volume": 0.25})
	g.expectNow("in a pause", level/4, level/4)
	g.Systems.SetPaused(false)
	call("stopAll")
	g.expectNow("stopped", 0, 0)
}

func TestMusicCrossFadesAtConstantPower(t *testing.T) {
	g := newRecordedGame(t)
	g.write("low.wav", 0.1, sine(600))
	g.write("high.wav", 0.1, sine(1200))
	g.must(g.audio.PlayMusic("low.wav"))
	g.run(6)
	g.Systems.SetPaused(true)
	g.must(g.audio.PlayMusic("high.wav", audio.MusicOptions{Fade: 1}))
	g.run(20)
	if g.must(g.audio.PlayMusic("high.wav", audio.MusicOptions{Fade: 5})); g.audio.PlayMusic("gone.wav") == nil || g.audio.Music() != "high.wav" {
		t.Errorf("the music is %q", g.audio.Music())
	}
	g.run(46)
	for _, part := range []float64{0.1, 0.5, 0.8} {
		at := during(g.channel(0), 0.095+part, 0.105+part)
		g.expectNear(fmt.Sprint("the old music at ", part), amplitude(at, 600)/level, math.Cos(part*math.Pi/2), 0.005)
		g.expectNear(fmt.Sprint("the new music at ", part), amplitude(at, 1200)/level, math.Sin(part*math.Pi/2), 0.005)
	}
	g.expectAnswer("getvoices", 1.0)
	g.must(g.audio.StopMusic(0.1))
	g.run(10)
	g.expectAnswer("getvoices", 0.0)
	g.expectAnswer("getmusic", "")
}

func TestSeekPauseAndTheFinishedSignal(t *testing.T) {
	g := newRecordedGame(t)
	e, finished := g.World.Spawn(audio.Sound{Source: "ramp.wav"}), 0
	_, err := g.Registry.Listen(e, "finished", func([]any) error { finished++; return nil })
	g.must(err)
	g.sound(e).Seek(0.5)
	g.run(3)
	g.sound(e).Playing = true
	g.run(6)
	g.expectNow("from a seek", ramped(0.6), ramped(0.6))
	g.sound(e).Paused = true
	g.run(50)
	g.sound(e).Paused = false
	g.run(6)
	g.expectNow("after a pause", ramped(0.7), ramped(0.7))
	g.run(20)
	g.sound(e).Play()
	g.run(2)
	g.sound(e).Stop()
	if g.run(2); finished != 1 {
		t.Errorf("it finished %d times", finished)
	}
}

func TestASaveGoesOnWithTheSameHashWithOrWithoutAnOutput(t *testing.T) {
	first, second := newRecordedGame(t), newGame(t)
	first.World.Spawn(audio.Sound{Source: "tone.wav", Bus: "speech", Spatial: true, ConeOuter: 2, Pitch: 0.7, Loop: true, Playing: true}, audio.Listener{})
	first.World.Spawn(audio.Sound{Source: "ramp.wav", Playing: true}, audio.ReverbZone{Radius: 3})
	first.must(first.audio.PlayMusic("tone.wav", audio.MusicOptions{Fade: 1}))
	first.run(20)
	var taken snapshot.Snapshot
	first.must(first.Snapshots.Take(&taken))
	data, err := first.Snapshots.Marshal(&taken)
	first.must(err)
	loaded, err := second.Snapshots.Unmarshal(data)
	second.must(err)
	second.must(second.Snapshots.Restore(loaded))
	for range 3 {
		first.run(20)
		if second.run(20); first.hash() != second.hash() {
			t.Fatal("the hashes differ")
		}
	}
}

// track returns a WAV file of 8 bits at 4 kHz, which holds a tone of 100 Hz.
func track(seconds int) []byte {
	const rate = 4000
	wave := make([]byte, rate/100)
	for i := range wave {
		wave[i] = byte(128 + math.Round(128*cosine(float64(i)/rate)))
	}
	le, size := binary.LittleEndian, uint32(seconds*rate)
	b := append(le.AppendUint32([]byte("RIFF"), 36+size), "WAVEfmt \x10\x00\x00\x00\x01\x00\x01\x00"...)
	b = append(le.AppendUint32(le.AppendUint32(b, rate), rate), "\x01\x00\x08\x00data"...)
	return append(le.AppendUint32(b, size), bytes.Repeat(wave, 100*seconds)...)
}

func TestATenMinuteTrackStreamsInConstantMemoryFromAnywhere(t *testing.T) {
	file := track(600) // 9 MiB once decoded
	var pack bytes.Buffer
	w := zip.NewWriter(&pack)
	entry, _ := w.Create("long.wav")
	_, _ = entry.Write(file) // a buffer takes all
	if err := w.Close(); err != nil {
		t.Fatal(err)
	}
	var first []float64
	for _, source := range []asset.ID{"long.wav", "music.zip/long.wav", "built:long.wav"} {
		g := newRecordedGame(t)
		g.must(errors.Join(os.WriteFile(filepath.Join(g.dir, "long.wav"), file, 0o600), os.WriteFile(filepath.Join(g.dir, "music.zip"), pack.Bytes(), 0o600),
			g.Assets.AssignFS("built", fstest.MapFS{"long.wav": {Data: file}})))
		g.run(1)
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		// It plays through, and round its seam, in six seconds.
		e := g.World.Spawn(audio.Sound{Source: source, Pitch: 100, Loop: true, Playing: true})
		g.run(366)
		if runtime.ReadMemStats(&after); after.TotalAlloc-before.TotalAlloc > 3<<19 {
			t.Errorf("%s took %d bytes", source, after.TotalAlloc-before.TotalAlloc)
		}
		g.expectNear("its time", g.sound(e).Time(), 10, 1e-6)
		out := g.channel(0)
		g.expectNear("the tone across the seam", amplitude(last(out, 0.2), 10000), level, 0.002)
		if first == nil {
			first = out
		} else if !slices.Equal(out, first) {
			t.Errorf("%s sounds different", source)
		}
	}
}

func TestAStreamThatBreaksIsNamedOnceAndTheGameGoesOn(t *testing.T) {
	g := newRecordedGame(t)
	path := filepath.Join(g.dir, "long.wav")
	g.must(os.WriteFile(path, track(300), 0o600))
	e := g.World.Spawn(audio.Sound{Source: "long.wav", Pitch: 100, Playing: true})
	g.run(2)
	g.must(os.Truncate(path, 1000))
	g.run(100)
	g.expectLog(1, "long.wav")
	if g.expectNow("after the break", 0, 0); !g.sound(e).Playing {
		t.Error("the output has steered the simulation")
	}
}
