package audio_test

import (
	"testing"

	"github.com/carina-engine/carina/internal/stage"
)

func TestAHeldGameIsSilentButAnEditorsSoundIsNot(t *testing.T) {
	g := newRecordedGame(t)
	g.write("flat.wav", 1, func(float64) float64 { return level })
	s := stage.Of(g.World)
	quiet := s.Note()
	g.must(g.audio.PlayMusic("flat.wav"))
	for _, step := range []struct {
		mode stage.Mode
		want float64
	}{{stage.Editing, 0}, {stage.Running, level}, {stage.Paused, 0}, {stage.Running, level}} {
		s.Mode = step.mode
		g.run(6)
		g.expectNow("music", step.want, step.want)
	}
	quiet()
	g.run(6)
	g.expectNow("after a stop", 0, 0)
	s.Mode = stage.Editing
	g.must(g.audio.Play("flat.wav"))
	g.run(6)
	g.expectNow("a preview", level, level)
}
