package systems_test

import (
	"slices"
	"testing"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/systemsx"
	"github.com/carina-engine/carina/systems"
)

func TestForcedTicksRunInAPauseAndOweNoTime(t *testing.T) {
	s := systems.New(ecs.NewWorld())
	defer s.Close()
	var before []uint64
	systemsx.BeforeTick(s, func() {
		if systemsx.Stepping(s) {
			before = append(before, s.Clock().Tick)
		}
	})
	s.SetPaused(true)
	systemsx.Force(s, 20)
	systemsx.Force(s, 3)
	for _, paused := range []bool{true, true, false} {
		if s.SetPaused(paused); s.StepTick() != nil || systemsx.Stepping(s) {
			t.Fatal("the frame did not end well")
		}
	}
	if !slices.Equal(before, []uint64{0, 1, 2, 3}) {
		t.Errorf("ticks began after %v", before)
	}
}
