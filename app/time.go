package app

import (
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/internal/inside/systemsx"
	"github.com/carina-engine/carina/internal/stage"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/systems"
)

type timeServer struct{}

func (a *App) registerTime() {
	r, s := a.Registry, a.Systems
	r.Function("quit()", "Ends the game after this frame.", func() {
		if quit := stage.Of(a.World).Quit; quit != nil {
			quit()
		} else {
			a.Quit()
		}
	})
	registry.ServiceAs(r, "time", "TimeServer", timeServer{}).Doc("The game's clock.").
		Property("tick", "The number of the tick that is running or ran last, from 1.", func(ecs.Entity) uint64 { return s.Clock().Tick }, nil).
		Property("now", "The game time in seconds at the end of that tick.",
			func(ecs.Entity) float64 { return float64(s.Clock().Tick) / float64(s.TickRate()) }, nil).
		Property("dt", "The length of a tick in seconds.", func(ecs.Entity) float64 { return 1 / float64(s.TickRate()) }, nil).
		Property("scale", "How many seconds of game time pass in a real one.",
			func(ecs.Entity) float64 { return s.TimeScale() }, func(_ ecs.Entity, scale float64) error { return s.SetTimeScale(scale) }).
		Property("paused", "Whether ticks are stopped. Frames go on, so resume from one.",
			func(ecs.Entity) bool { return s.Paused() }, func(_ ecs.Entity, paused bool) { s.SetPaused(paused || a.Quitting()) }).
		Module("time").Alias("time", "now").Alias("frameTime", "dt")
	stage.Of(a.World).Keep(func() func() {
		scale, paused := s.TimeScale(), s.Paused()
		return func() {
			_ = s.SetTimeScale(scale) // it was accepted before
			s.SetPaused(paused || a.Quitting())
			systemsx.Force(s, 0)
		}
	})
	r.AliasClass("TimeServer", "nTimeServer")
	s.Add(systems.TickGame, "registry.post", func(systems.Tick) { a.Fail(registryx.Advance(r, 1/float64(s.TickRate()))) })
}
