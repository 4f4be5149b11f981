package video_test

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/carina-engine/carina/internal/format/wav"
	"github.com/carina-engine/carina/video"
)

func TestAVideoIsControlledAsASoundIs(t *testing.T) {
	needFFmpeg(t)
	g := newGame(t)
	e, err := g.Registry.Create("Video", "/tv", map[string]any{"source": string(film), "volume": 0.0})
	g.must(err)
	v := g.video.Videos.Get(e)
	for i, step := range []struct {
		do   func()
		time float64
	}{
		{v.Play, 0.1}, {func() { v.Paused = true }, 0.1}, {func() { v.Seek(1) }, 1}, {func() { v.Paused = false }, 1.1},
		{func() { v.Paused = true; v.Play() }, 0.1}, {func() { v.Playing = false }, 0},
	} {
		step.do()
		if g.run(6); math.Abs(v.Time()-step.time) > 1e-6 || v.Volume != 0 {
			t.Errorf("step %d: it is at %v, not %v, with a volume of %v", i, v.Time(), step.time, v.Volume)
		}
	}
}

func TestACutSceneHasAVolumeAndHoldsTheMusic(t *testing.T) {
	needFFmpeg(t)
	g, path := newGame(t), filepath.Join(t.TempDir(), "out.wav")
	g.must(errors.Join(g.audio.RecordTo(path), g.Assets.AssignDir("sounds", "../examples/sound/sounds"), g.audio.PlayMusic("sounds:hum.ogg")))
	heard := 0
	peak := func(frames int) float32 {
		g.run(frames)
		file, err := os.ReadFile(path)
		g.must(err)
		sound, err := wav.Decode(file)
		g.must(err)
		news := sound.Samples[heard:]
		heard = len(sound.Samples)
		return slices.Max(news)
	}
	service, _ := g.Registry.Lookup("/sys/servers/video")
	play, err := g.Registry.Member(service, "play")
	g.must(err)
	_, err = play.Call(service, string(film), map[string]any{"volume": 0.0, "pauseGame": true})
	g.must(err)
	silent := peak(20)
	g.must(g.video.SetVolume(0.5))
	half := peak(20) // of a beep at 0.3
	g.video.Stop()
	if music := peak(10); silent != 0 || half < 0.13 || half > 0.2 || music < 0.01 {
		t.Errorf("the peaks are %v, %v and then %v", silent, half, music)
	}
	if _, err := g.video.Play(film, video.Options{Volume: -1}); err == nil || g.video.SetVolume(-1) == nil {
		t.Error("a negative volume was taken")
	}
}
