// Package soak plays a game for a long time with random input, reloads, saves
// and loads, and watches for errors and for memory that grows.
package soak

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"math/rand/v2"
	"runtime"
	"time"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/gui"
	"github.com/carina-engine/carina/input"
	"github.com/carina-engine/carina/internal/stage"
	"github.com/carina-engine/carina/save"
	"github.com/carina-engine/carina/scriptjs"
)

// Order is what a game is told about a soak.
type Order struct{ Length time.Duration }

// The mean seconds between two of each disturbance.
const (
	saveEvery   = 20
	loadEvery   = 45
	reloadEvery = 30
)

// A game may sit in a pause menu, so there can be this many frames to a tick.
const mostFramesATick = 5

// Warnings is a log without the news of each reload.
type Warnings struct{ slog.Handler }

// Enabled implements [slog.Handler].
func (Warnings) Enabled(_ context.Context, level slog.Level) bool { return level >= slog.LevelWarn }

// Soak is one run on a game that has opened.
type Soak struct {
	App     *app.App
	Input   *input.Plugin
	GUI     *gui.Plugin
	Saves   *save.Plugin
	Scripts *scriptjs.Plugin
	// Home is the folder of "home:", a copy whose files the soak changes.
	Home string
	Out  io.Writer

	random                  *rand.Rand
	frames, ticks           int
	saved, loaded, reloaded int
}

// Run plays until the game has ticked for the given length of game time. A
// wish to quit is passed over.
func (s *Soak) Run(ctx context.Context, length time.Duration) error {
	rate := s.App.Systems.TickRate()
	s.random = rand.New(rand.NewPCG(s.App.Systems.Clock().Seed, 0))
	room := stage.Of(s.App.World)
	room.Quit, room.Guest = func() {}, true
	player := monkey{input: s.Input, gui: s.GUI, random: s.random}
	goal := max(int(length.Seconds()*float64(rate)), samples)
	var used usage
	for s.ticks < goal {
		if ctx.Err() != nil {
			return errors.New("the soak was interrupted")
		} else if s.frames > goal*mostFramesATick {
			return fmt.Errorf("the game stayed paused: it ran %d ticks in %d frames", s.ticks, s.frames)
		}
		player.play()
		if err := cmp.Or(s.frame(rate), s.disturb(rate), s.App.Err()); err != nil {
			return fmt.Errorf("after %v of the soak: %w", s.played(rate), err)
		}
		if s.ticks*samples >= goal*(len(used)+1) {
			used = append(used, measure())
			if now := used[len(used)-1]; len(used)%3 == 0 {
				fmt.Fprintf(s.Out, "%8v  %7.1f MB  %7d entities  %4d goroutines\n",
					s.played(rate), now.bytes/megabyte, s.App.World.Stats().Entities, runtime.NumGoroutine())
			}
		}
	}
	fmt.Fprintf(s.Out, "%d ticks in %d frames, %d saves, %d loads, %d reloads\n", s.ticks, s.frames, s.saved, s.loaded, s.reloaded)
	if err := used.check(); err != nil {
		return errors.Join(err, keepProfile(s.Out))
	}
	return nil
}

func (s *Soak) played(rate int) time.Duration { return time.Duration(s.ticks/rate) * time.Second }

func (s *Soak) frame(rate int) error {
	before := s.App.Systems.Clock().Tick
	err := s.App.Step((time.Second + time.Duration(rate-1)) / time.Duration(rate))
	s.frames++
	if after := s.App.Systems.Clock().Tick; after != before { // the game's own load may move it anywhere
		s.ticks++
	}
	return err
}

func (s *Soak) disturb(rate int) error {
	due := func(seconds int) bool { return s.random.IntN(seconds*rate) == 0 }
	const slots = 3
	switch {
	case due(saveEvery):
		s.saved++
		return s.Saves.SaveNow(fmt.Sprint("soak", (s.saved-1)%slots), nil)
	case due(loadEvery) && s.saved > 0:
		s.loaded++
		return s.Saves.LoadNow(fmt.Sprint("soak", s.random.IntN(min(s.saved, slots))))
	case due(reloadEvery):
		return s.reload()
	}
	return nil
}
