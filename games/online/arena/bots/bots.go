// Package bots plays the online game without players. Each bot is a whole client:
// it registers a throwaway account, makes a character, joins a room and plays.
package bots

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/netip"
	"sync"
	"time"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/games/online/arena"
	"github.com/carina-engine/carina/games/online/messages"
	"github.com/carina-engine/carina/network"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/scene"
)

// Limits of one [Run].
const (
	MaxCount        = 64
	DefaultDuration = 30 * time.Minute
)

// Config says where bots play, and for how long.
type Config struct {
	// Address is the server's host and port. It must be on loopback, as must a server
	// to which the lobby sends a bot, unless Remote is set.
	Address string
	Remote  bool
	// Fingerprint is that of the server's certificate; see [network.ClientOptions].
	Fingerprint string
	// Count is from 1 to MaxCount.
	Count int
	// Duration is by default DefaultDuration.
	Duration time.Duration
	// Log may be nil.
	Log *slog.Logger
}

func (c Config) allows(address string) error {
	host, _, err := net.SplitHostPort(address)
	if err != nil {
		return err
	}
	if ip, err := netip.ParseAddr(host); !c.Remote && host != "localhost" && (err != nil || !ip.IsLoopback()) {
		return fmt.Errorf("%s is not on loopback, and remote servers were not allowed", address)
	}
	return nil
}

// Run plays until the time is up or ctx ends. A bot that is refused or cut off stops,
// and the others go on; the result holds their errors.
func Run(ctx context.Context, c Config) error {
	if c.Count < 1 || c.Count > MaxCount || c.Duration < 0 {
		return fmt.Errorf("bots need a count from 1 to %d and a time above 0, not %d and %v", MaxCount, c.Count, c.Duration)
	} else if err := c.allows(c.Address); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(c.Duration, DefaultDuration))
	defer cancel()
	errs := make([]error, c.Count)
	var running sync.WaitGroup
	for i := range c.Count {
		running.Go(func() {
			if err := run(ctx, c, i); err != nil {
				errs[i] = fmt.Errorf("bot %d: %w", i+1, err)
			}
		})
	}
	running.Wait()
	return errors.Join(errs...)
}

func run(ctx context.Context, c Config, number int) (err error) {
	a, plugin := app.New(), &network.Plugin{Game: messages.Game, Version: messages.Version}
	defer func() { err = errors.Join(err, a.Close()) }()
	a.Log = cmp.Or(c.Log, slog.New(slog.DiscardHandler)).With("bot", number+1)
	a.Systems.SetWorkers(1)
	if err := a.Use(&scene.Plugin{}, &physics.Plugin{}, plugin); err != nil {
		return err
	}
	pilot := NewPilot(uint64(number))
	if pilot.Arena, err = arena.Open(a, plugin, pilot.Read); err != nil {
		return err
	}
	newVisitor(a, plugin, c, number).connect(c.Address, c.Fingerprint)
	if err := a.Run(ctx, a.Systems.TickRate()); err != nil && ctx.Err() == nil {
		return err
	}
	return a.Err()
}
