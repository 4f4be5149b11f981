package audio_test

import (
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/carina-engine/carina/audio"
	"github.com/carina-engine/carina/internal/soundtrack"
)

type props = map[string]any

func (g *game) call(method string, args ...any) error {
	e, _ := g.Registry.Lookup(server)
	m, err := g.Registry.Member(e, method)
	g.must(err)
	_, err = m.Call(e, args...)
	return err
}

func TestBadOptionsAreRefused(t *testing.T) {
	g, nan := newRecordedGame(t), float32(math.NaN())
	for i, c := range []struct {
		want string
		err  error
	}{
		{"pitch", g.call("play", "flat.wav", props{"pitch": 0.0})},
		{"volume", g.call("play", "flat.wav", props{"volume": -1.0})},
		{"radius", g.call("play", "flat.wav", props{"radius": 0.0})},
		{`create a "Sound"`, g.call("play", "flat.wav", props{"loop": true})},
		{"fade", g.call("playMusic", "flat.wav", props{"fade": -1.0})},
		{"fade", g.call("stopMusic", -1.0)},
		{"volume", g.audio.Play("flat.wav", audio.Options{Volume: nan})},
		{"pitch", g.audio.Play("flat.wav", audio.Options{Pitch: -1})},
		{"range", g.audio.Play("flat.wav", audio.Options{Range: -1})},
		{"fade", g.audio.PlayMusic("flat.wav", audio.MusicOptions{Fade: nan})},
		{"volume", g.audio.PlayMusic("flat.wav", audio.MusicOptions{Volume: -1})},
	} {
		if !strings.Contains(fmt.Sprint(c.err), c.want) {
			t.Errorf("case %d: got %v, want %q", i, c.err, c.want)
		}
	}
	g.must(g.call("playMusic", "flat.wav", props{"volume": 0.0}))
	g.run(3)
	g.expectNow("after them all", 0, 0)
}

func TestABusThatCannotWorkIsNamedOnce(t *testing.T) {
	g := newRecordedGame(t)
	g.run(1)
	for path, duckedBy := range map[string]string{"/game/lost": "", "/sys/buses/music/drums": "music"} {
		_, err := g.Registry.Create("Bus", path, props{"duckedBy": duckedBy})
		g.must(err)
	}
	g.audio.Bus("effects").DuckedBy = "effects"
	g.must(g.audio.Play("flat.wav"))
	for range 10 {
		g.audio.Bus("musci").Volume = 0
		g.run(1)
	}
	if g.Err() == nil {
		t.Error("the run has not failed")
	}
	g.expectLog(4, "/game/lost: nothing can play", "drums: duckedBy", "effects: duckedBy", `no bus "musci"`)
	g.expectNow("not ducked", level, level)
}

func TestMusicPlaysOnceAndWaitsWhenHeld(t *testing.T) {
	g := newRecordedGame(t)
	desk := soundtrack.Of(g.World, g.Snapshots)
	g.must(g.audio.PlayMusic("ramp.wav", audio.MusicOptions{Volume: 0.5, Once: true}))
	g.run(15)
	desk.HoldMusic = true
	g.run(20)
	g.expectNow("held", 0, 0)
	desk.HoldMusic = false
	g.run(15)
	g.expectNow("going on", ramped(0.5)/2, ramped(0.5)/2)
	g.run(36)
	g.expectNow("after its end", 0, 0)
	g.expectAnswer("getmusic", "")
	g.must(g.audio.PlayMusic("ramp.wav"))
	g.run(6)
	g.expectNow("again", ramped(0.1), ramped(0.1))
}

// At once, a change from 1 to 3 would bend the wave by up to twice its slope.
func TestAChangeOfPitchGlides(t *testing.T) {
	g := newRecordedGame(t)
	e := g.World.Spawn(audio.Sound{Source: "tone.wav", Loop: true, Playing: true})
	for _, pitch := range []float32{1, 3, 1, 3} {
		g.sound(e).Pitch = pitch
		g.run(4)
	}
	out, slope := g.channel(0), level*2*math.Pi*100/audio.Rate
	for i := perFrame; i < len(out); i++ {
		if bend := math.Abs(out[i] - 2*out[i-1] + out[i-2]); bend > 0.3*slope {
			t.Fatalf("a kink of %.2f slopes at sample %d", bend/slope, i)
		}
	}
	g.expectNear("the new tone", amplitude(last(out, 0.04), 300), level, 0.002)
	g.expectNear("the duration", g.sound(e).Duration(), 0.5, 0)
}

func TestALongOggStreamsAndLoopsWithoutAGap(t *testing.T) {
	if _, err := exec.LookPath("oggenc"); err != nil || testing.Short() {
		t.Skip("it runs oggenc")
	}
	g := newRecordedGame(t)
	g.write("long.wav", 48, cosine) // just too long to be held
	if out, err := exec.Command("oggenc", "-Q", "-q", "6", filepath.Join(g.dir, "long.wav")).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	s := audio.Sound{Source: "long.ogg", Loop: true, Playing: true}
	s.Seek(47.75)
	g.World.Spawn(s)
	g.run(30)
	// One sample too many or too few at the seam would be off by 0.014.
	for i, got := range during(g.channel(0), 0.05, 0.45) {
		if want := cosine(0.05 + float64(i)/audio.Rate); math.Abs(got-want) > 0.01 {
			t.Fatalf("%.4f s from the seam it is %v, not %v", float64(i)/audio.Rate-0.2, got, want)
		}
	}
	g.expectLog(0)
}
