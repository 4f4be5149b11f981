package systems_test

import (
	"slices"
	"testing"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/systems"
)

func TestForcedTicksRunInAPauseAndOweNoTime(t *testing.T) {
	s := systems.New(ecs.NewWorld())
	defer s.Close()
	var before []uint64
	s.BeforeTick(func() {
		if s.Stepping() {
			before = append(before, s.Clock().Tick)
		}
	})
	s.SetPaused(true)
	s.Force(20)
	s.Force(3)
	for _, paused := range []bool{true, true, false} {
		if s.SetPaused(paused); s.StepTick() != nil || s.Stepping() {
			t.Fatal("the frame did not end well")
		}
	}
	if !slices.Equal(before, []uint64{0, 1, 2, 3}) {
		t.Errorf("ticks began after %v", before)
	}
}
