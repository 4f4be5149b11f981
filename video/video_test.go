package video_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/internal/drawlist"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/replay"
	"github.com/carina-engine/carina/snapshot"
	"github.com/carina-engine/carina/systems"
	"github.com/carina-engine/carina/video"
)

func TestAFilmIsExactAndHeadlessAgrees(t *testing.T) {
	needFFmpeg(t)
	g, headless := newGame(t).drawn(), newGame(t)
	tv, ends := g.spawn("/tv", video.Video{Source: film, Target: "tv", Playing: true})
	headless.spawn("/tv", video.Video{Source: film, Target: "tv", Playing: true})
	var saved snapshot.Snapshot
	for frame := range 200 {
		g.run(1)
		headless.run(1)
		// The pictures start 7 ms into the file, after the run-up of its sound.
		if want := min(max(frame-1, 0)/2, 89); g.shown("tv") != want && g.shown("tv") != frame/2 || g.hash() != headless.hash() {
			t.Fatalf("frame %d shows %d, not %d, or the hashes differ", frame, g.shown("tv"), want)
		}
		if frame == 101 {
			g.must(g.Snapshots.Take(&saved))
		}
	}
	v := *g.video.Videos.Read(tv)
	if want := uint64(math.Ceil(v.Duration()*60)) + 1; !slices.Equal(*ends, []uint64{want}) || v.Playing || math.Abs(v.Time()-3) > 0.02 {
		t.Errorf("it ended in ticks %v, not %d, as %+v", *ends, want, v)
	}

	g.must(g.Snapshots.Restore(&saved))
	g.run(2)
	if g.Assets.Unload(); g.shown("tv") != 51 {
		t.Errorf("after a restore it shows %d", g.shown("tv"))
	}
	if allocs := testing.AllocsPerRun(60, func() { g.run(1) }); allocs > 0 {
		t.Errorf("a frame allocates %v times", allocs)
	}
	g.Systems.SetPaused(true)
	before := g.shown("tv")
	if g.run(10); g.shown("tv")-before > 1 {
		t.Errorf("in a pause it went from %d to %d", before, g.shown("tv"))
	}
	g.Systems.SetPaused(false)
	if g.run(200 - 164); len(*ends) != 2 || (*ends)[1] != (*ends)[0] {
		t.Errorf("it ended in ticks %v", *ends)
	}
	g.video.Videos.Get(tv).Stop()
	if g.run(1); g.shown("tv") != -1 || g.Err() != nil {
		t.Errorf("once stopped it shows %d; %v", g.shown("tv"), g.Err())
	}
}

func TestPackedAndEmbeddedFilmsPlayTogetherAndLeaveNothing(t *testing.T) {
	needFFmpeg(t)
	var pack bytes.Buffer
	w := zip.NewWriter(&pack)
	entry, _ := w.Create("a.webm")
	_, err := entry.Write(filmBytes(t))
	g, path, temp := newGame(t).drawn(), filepath.Join(t.TempDir(), "films.zip"), t.TempDir()
	t.Setenv("TMPDIR", temp)
	g.must(errors.Join(err, w.Close(), os.WriteFile(path, pack.Bytes(), 0o600), g.Assets.AssignDir("video", path),
		g.Assets.AssignFS("inside", fstest.MapFS{"-b%d.webm": {Data: filmBytes(t)}})))
	still := video.Video{Source: "inside:-b%d.webm", Target: "b"}
	still.Seek(2.02)
	g.spawn("/b", still)
	_, ends := g.spawn("/sys/menu", video.Video{Source: "video:a.webm", Target: "a", Playing: true})
	g.Systems.SetPaused(true) // a local film goes on
	if g.run(32); g.shown("a") != 15 || g.shown("b") != 60 {
		t.Errorf("they show %d and %d; %v", g.shown("a"), g.shown("b"), g.Err())
	}
	if g.run(160); len(*ends) != 1 || g.shown("a") != 89 {
		t.Errorf("%d ends, on picture %d", len(*ends), g.shown("a"))
	}
	g.must(g.Close())
	if left, _ := os.ReadDir(temp); len(left) > 0 || children() != "" {
		t.Errorf("files %v and processes %q are left", left, children())
	}
}

func TestACutSceneIsLetterboxedAndSkipped(t *testing.T) {
	needFFmpeg(t)
	g := newGame(t).drawn()
	g.Systems.SetPaused(true)
	tap := func() {
		g.input.Push(input.KeyEvent(input.KeySpace, true), input.KeyEvent(input.KeySpace, false))
		g.run(3)
	}
	result, err := g.video.Play(film, video.Options{})
	g.must(err)
	tap() // the key that started it
	top, bottom := float32(160), float32(0)
	for _, v := range g.overlay {
		if v.Ink == drawlist.ImageInk {
			top, bottom = min(top, v.Y), max(bottom, v.Y)
		}
	}
	if result.Done() || top != 35 || bottom != 125 {
		t.Errorf("done: %v; it reaches from %v to %v", result.Done(), top, bottom)
	}
	tap()
	if played, _ := result.Result(); !result.Done() || played || g.video.Playing() || len(g.overlay) > 0 {
		t.Errorf("done: %v, played: %v, with %d vertices", result.Done(), played, len(g.overlay))
	}

	g.Systems.SetPaused(false)
	result, err = g.video.Play(film, video.Options{Unskippable: true, PauseGame: true})
	g.must(err)
	g.video.Seek(2.5)
	g.video.SetPaused(true)
	g.run(60)
	if tap(); result.Done() || g.video.Time() != 2.5 || g.Systems.Clock().Tick > 0 {
		t.Errorf("it is at %v, in tick %d", g.video.Time(), g.Systems.Clock().Tick)
	}
	g.video.SetPaused(false)
	g.run(34)
	if played, _ := result.Result(); !played || g.Systems.Paused() || g.Err() != nil {
		t.Errorf("it was not played through, or left the game paused; %v", g.Err())
	}
}

func TestWithoutFFmpegFilmsEndAndTheLogSaysWhy(t *testing.T) {
	t.Setenv("PATH", "")
	g := newGame(t).drawn().inRealTime()
	_, ends := g.spawn("/tv", video.Video{Source: film, Playing: true, Loop: true})
	result, err := g.video.Play(film, video.Options{})
	g.must(err)
	g.run(3)
	if played, _ := result.Result(); !result.Done() || played || len(*ends) != 1 || g.Err() != nil || strings.Count(g.log.String(), "apt install ffmpeg") != 1 {
		t.Errorf("done: %v, played: %v, ends: %v, %v; log: %s", result.Done(), played, *ends, g.Err(), &g.log)
	}
}

func TestMistakesNameTheFileAndEndTheFilm(t *testing.T) {
	g := newGame(t)
	for want, props := range map[string]map[string]any{
		"cuont.webm":         {"source": "cuont.webm"},
		"no source":          {"playing": true},
		"be a plain name":    {"target": "video:tv"},
		`no assign "rtsp"`:   {"source": "rtsp://film"},
		`no assign "concat"`: {"source": "concat:count.webm|count.webm"},
	} {
		if _, err := g.Registry.Create("Video", "/bad", props); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%v: got %v", props, err)
		}
	}
	needFFmpeg(t)
	g.must(g.Assets.AssignFS("bad", fstest.MapFS{"head.webm": {Data: filmBytes(t)[:60]}}))
	_, ends := g.spawn("/tv", video.Video{Source: "bad:head.webm", Playing: true})
	if g.run(3); len(*ends) != 1 || !strings.Contains(fmt.Sprint(g.Err()), "bad:head.webm: ffprobe cannot read it") {
		t.Errorf("ends: %v; %v", *ends, g.Err())
	}
}

func TestOneFilmTooManyIsRefused(t *testing.T) {
	t.Setenv("PATH", "")
	g := newGame(t)
	for i := range 17 {
		g.spawn(fmt.Sprint("/tv", i), video.Video{Source: film, Playing: true})
	}
	if g.run(1); !strings.Contains(fmt.Sprint(g.Err()), "count.webm: the limit of 16 open films") {
		t.Errorf("got %v", g.Err())
	}
}

// A real-time run ends its films at ticks that depend on the machine.
func TestAReplayAgreesWithoutFFmpeg(t *testing.T) {
	needFFmpeg(t)
	path := filepath.Join(t.TempDir(), "run.replay")
	play := func(g *game) (story []string) {
		v := video.Video{Source: film, Target: "tv", Playing: true}
		v.Seek(2.6)
		tv, ends := g.spawn("/tv", v)
		var result *registry.Future[bool]
		g.OnTick("story", func(systems.Tick) {
			if result == nil && len(*ends) > 0 {
				result, _ = g.video.Play(film, video.Options{})
				g.video.Seek(2.7)
			}
			played := false
			if result != nil {
				played, _ = result.Result()
			}
			story = append(story, fmt.Sprint(g.video.Videos.Read(tv).Time(), g.video.Time(), g.video.Playing(), played))
			if played && !g.replay.Playing() {
				g.Quit()
			}
		})
		for frame := 0; !g.Quitting() && frame < 5000; frame++ {
			g.must(g.Step(time.Duration(5+frame%40) * time.Millisecond))
			if !g.replay.Playing() {
				time.Sleep(5 * time.Millisecond)
			}
		}
		g.must(errors.Join(g.Close(), g.Err()))
		return story
	}
	g := newGame(t).drawn().inRealTime()
	g.must(errors.Join(g.replay.Begin(replay.Header{}, nil), g.replay.Record(path)))
	recorded := play(g)

	t.Setenv("PATH", "")
	g = newGame(t).drawn().inRealTime()
	_, err := g.replay.Play(path)
	g.must(err)
	if replayed := play(g); !slices.Equal(recorded, replayed) || !strings.HasSuffix(recorded[len(recorded)-1], "false true") {
		t.Errorf("recorded %q\nreplayed %q", recorded, replayed)
	}
}
