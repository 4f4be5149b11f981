package video_test

import (
	"bytes"
	"math"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"
	"time"

	"github.com/carina-engine/carina/audio"
	"github.com/carina-engine/carina/internal/format/wav"
	"github.com/carina-engine/carina/video"
	"github.com/carina-engine/carina/video/internal/testfilm"
)

// tour plays a looping film past a pause, a seek and its end, and returns the picture of each frame.
func (g *game) tour(frame func()) (shown []int) {
	tv, _ := g.spawn("/tv", video.Video{Source: film, Target: "tv", Playing: true, Loop: true})
	step := func() {
		frame()
		shown = append(shown, g.shown("tv"))
	}
	until := func(picture int) {
		for step(); shown[len(shown)-1]/2 != picture/2; step() {
			if len(shown) > 5000 {
				g.t.Fatalf("picture %d never came; %v", picture, g.Err())
			}
		}
	}
	until(22)
	g.video.Videos.Get(tv).Paused = true
	for range 25 {
		step()
	}
	g.video.Videos.Get(tv).Paused = false
	until(38)
	g.video.Videos.Get(tv).Seek(2.2)
	until(82)
	until(52)
	if runtime.GOOS == "linux" && children() == "" {
		g.t.Error("no decoder is seen")
	}
	g.video.Videos.Get(tv).Stop()
	for deadline := time.Now().Add(20 * time.Second); children() != ""; frame() {
		if time.Sleep(time.Millisecond); time.Now().After(deadline) {
			g.t.Fatalf("processes %s outlive their film", children())
		}
	}
	g.must(g.Err())
	return shown
}

// compare holds each beep against the frame in which its picture appeared.
func compare(t *testing.T, shown []int, beeps []testfilm.Beep, soundPerFrame float64) {
	t.Helper()
	const perBeep = testfilm.FPS * testfilm.BeepEvery
	var flashes []testfilm.Beep
	for frame, n := range shown {
		if n >= 0 && n%perBeep < 2 && (frame == 0 || shown[frame-1] < 0 || shown[frame-1]/perBeep != n/perBeep) {
			flashes = append(flashes, testfilm.Beep{At: float64(frame) * soundPerFrame, Number: n / perBeep})
		}
	}
	want, worst := []int{0, 1, 2, 5, 0, 1, 2, 3}, 0.0
	is := func(b testfilm.Beep, n int) bool { return b.Number == n }
	if !slices.EqualFunc(beeps, want, is) || !slices.EqualFunc(flashes, want, is) {
		t.Fatalf("beeps %v and pictures %v, not %v", beeps, flashes, want)
	}
	for i := 1; i < len(want); i++ { // the first picture is there while its sound is awaited
		worst = max(worst, math.Abs(flashes[i].At-beeps[i].At))
	}
	if t.Logf("at worst %.1f ms apart", 1000*worst); worst > 0.040 {
		t.Errorf("beeps %v and pictures %v", beeps, flashes)
	}
}

func TestARecordingIsInStepAndRepeatable(t *testing.T) {
	needFFmpeg(t)
	record := func() ([]int, []byte) {
		g, path := newGame(t).drawn(), filepath.Join(t.TempDir(), "out.wav")
		g.must(g.audio.RecordTo(path))
		shown := g.tour(func() { g.run(1) })
		g.must(g.Close())
		file, err := os.ReadFile(path)
		g.must(err)
		return shown, file
	}
	shown, file := record()
	sound, err := wav.Decode(file)
	if err != nil {
		t.Fatal(err)
	}
	beeps := testfilm.Beeps(sound.Samples, sound.Channels)
	compare(t, shown, beeps, 1.0/60)
	if gap := beeps[4].At - beeps[3].At; math.Abs(gap-testfilm.BeepEvery) > 0.01 { // the film has 8 ms of run-up
		t.Errorf("the beeps around the loop's end are %v s apart", gap)
	}
	const header = 100 // the lengths differ by the wait for the processes
	end := len(shown) * 4 * audio.Rate / 60
	if again, other := record(); !slices.Equal(shown, again) || !bytes.Equal(file[header:end], other[header:end]) {
		t.Error("a second run differs")
	}
}

type mockDevice struct{ mix func([]float32) }

func (d *mockDevice) Start(mix func([]float32)) error { d.mix = mix; return nil }
func (d *mockDevice) Err() error                      { return nil }

// By the frames' clock alone, the pictures would end up over 100 ms late.
func TestPicturesFollowADeviceThatDrifts(t *testing.T) {
	needFFmpeg(t)
	const perFrame = audio.Rate / 60 * 105 / 100
	g, device := newGame(t).drawn().inRealTime(), new(mockDevice)
	g.video.BePatient()
	g.audio.Attach(device)
	var heard []float32
	last, held := -1, 0
	shown := g.tour(func() {
		g.must(g.Step(time.Second / 60))
		if heard = append(heard, make([]float32, 2*perFrame)...); device.mix != nil {
			device.mix(heard[len(heard)-2*perFrame:])
		}
		// Mock time leaves the decoder of the sound no real time, so it gets some when it is late.
		if held++; g.shown("tv") != last {
			last, held = g.shown("tv"), 0
		}
		time.Sleep(time.Duration(2+20*min(held/3, 1)) * time.Millisecond)
	})
	compare(t, shown, testfilm.Beeps(heard, 2), float64(perFrame)/audio.Rate)
}
