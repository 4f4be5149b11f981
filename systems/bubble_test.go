package systems_test

import (
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/systems"
)

// A bubble's clock moves only once every goroutine in it is blocked.
func TestWorkersComeToRestWhileTheClockStandsStill(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		s := systems.New(ecs.NewWorld())
		defer s.Close()
		s.SetWorkers(3)
		var done atomic.Int32
		s.For(100, 1, func(lo, hi int) { done.Add(int32(hi - lo)) })
		if time.Sleep(time.Second); done.Load() != 100 {
			t.Errorf("%d of 100 were done", done.Load())
		}
	})
}
