// Package systemsx is what package systems offers to the engine alone.
package systemsx

import (
	"github.com/carina-engine/carina/internal/inside"
	"github.com/carina-engine/carina/systems"
)

// Package systems documents each under the name in quotes.
var (
	BeforeTick = inside.Borrow[func(s *systems.Scheduler, run func())]("systems.beforeTick")
	Force      = inside.Borrow[func(s *systems.Scheduler, n int)]("systems.force")
	Stepping   = inside.Borrow[func(s *systems.Scheduler) bool]("systems.isStepping")
)
