package audio_test

import (
	"math"
	"testing"

	"github.com/carina-engine/carina/audio"
	"github.com/carina-engine/carina/snapshot"
)

func TestALoadedSoundCarriesOnFromItsTime(t *testing.T) {
	first := newGame(t)
	first.World.Spawn(audio.Sound{Source: "ramp.wav", Playing: true})
	first.run(30)
	var taken snapshot.Snapshot
	first.must(first.Snapshots.Take(&taken))
	data, err := first.Snapshots.Marshal(&taken)
	first.must(err)

	for _, tickFirst := range []bool{true, false} {
		g := newRecordedGame(t)
		loaded, err := g.Snapshots.Unmarshal(data)
		g.must(err)
		g.must(g.Snapshots.Restore(loaded))
		if !tickFirst {
			g.must(g.Step(0))
		}
		g.run(6)
		// A ramp's level is its time, and the voice fades in without a click.
		samples := g.recorded()
		if got := float64(samples[len(samples)-1]) / level; math.Abs(got-0.599) > 0.001 {
			t.Errorf("0.1 s after a load at 0.5 s, the sound is at %.4f s", got)
		}
		for i, last := 0, float32(0); i < len(samples); i, last = i+2, samples[i] {
			if math.Abs(float64(samples[i]-last)) > 0.01 {
				t.Fatalf("sample %d jumps from %v to %v", i/2, last, samples[i])
			}
		}
	}
}
