package audio_test

import (
	"testing"

	"github.com/carina-engine/carina/audio"
)

func TestAPlayingSoundFollowsAReloadAndAnUnloadFreesIt(t *testing.T) {
	g := newRecordedGame(t)
	g.must(g.Assets.Preload("flat.wav").Wait())
	if loaded := g.Assets.Loaded(); len(loaded) != 1 {
		t.Errorf("preloaded %q", loaded)
	}
	e := g.World.Spawn(audio.Sound{Source: "flat.wav", Playing: true})
	g.run(10)
	g.expectNow("at first", level, level)

	g.write("flat.wav", 2, func(seconds float64) float64 { return -ramp(seconds) })
	g.Assets.Refresh()
	g.Assets.Update()
	g.run(20)
	g.expectNow("after half a second", -ramped(0.5), -ramped(0.5))

	g.World.Destroy(e)
	g.Assets.Unload()
	g.Assets.Update()
	g.run(10)
	g.expectNow("once it is gone", 0, 0)
	if loaded := g.Assets.Loaded(); len(loaded) != 0 {
		t.Errorf("%q is left", loaded)
	}
	g.expectLog(0)
}
