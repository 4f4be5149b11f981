// Package dedicated runs a game's server as a service: with a log in JSON, a
// health check and Prometheus metrics over HTTP, and a clean stop on SIGTERM.
// It builds with CGO_ENABLED=0.
package dedicated

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/prometheus/client_golang/prometheus"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/network"
)

// Service is a plugin. Open it after the [network.Plugin], and before that
// listens, so that all of the log is in JSON.
type Service struct {
	// Monitor is the TCP address of /healthz and /metrics, or empty for neither.
	// One without a host, such as ":9100", means loopback.
	Monitor string
	// Log becomes the App's log. The default writes JSON to standard error, and
	// also becomes the process's default log, which libraries write to.
	Log *slog.Logger
	// Stall is how long the server may go without a tick and still be healthy.
	// The default is 5 s.
	Stall time.Duration
	// Drain is how long a stop waits for the work given to [network.Go]. The
	// default is 15 s.
	Drain time.Duration

	app     *app.App
	net     *network.Plugin
	metrics *metrics
	health  health
}

// Open implements [app.Plugin].
func (s *Service) Open(a *app.App) (err error) {
	if s.net, err = app.Find[*network.Plugin](a); err != nil {
		return err
	}
	if s.Log == nil {
		s.Log = slog.New(slog.NewJSONHandler(os.Stderr, nil))
		slog.SetDefault(s.Log)
	}
	s.app, a.Log = a, s.Log
	s.metrics = newMetrics()
	s.watch()
	s.net.OnJoined(func(id network.PlayerID) {
		player, _ := s.net.Player(id)
		s.metrics.joined.Inc()
		s.Log.Info("a player joined", "player", id, "address", player.Address)
	})
	s.net.OnLeft(func(id network.PlayerID, why network.Reason) {
		s.metrics.left.WithLabelValues(why.Cause.String()).Inc()
		s.Log.Info("a player left", "player", id, "cause", why.Cause.String(), "reason", why.Text)
	})
	return nil
}

// Metrics returns where a game registers its own, once the Service is open.
// Collectors are read on another goroutine than the App's, so set gauges and
// counters from the game rather than reading the game from a function.
func (s *Service) Metrics() prometheus.Registerer {
	s.mustBeOpen()
	return s.metrics.registry
}

func (s *Service) mustBeOpen() {
	if s.app == nil {
		panic("dedicated: the Service is not open; pass it to App.Use first")
	}
}

// Run runs the App at its tick rate until SIGTERM or an interrupt comes, ctx ends
// or the game quits. Then it tells the players that the server has stopped, runs
// frames until the OnLeft handlers and the work given to [network.Go] are done,
// and closes the App. A second signal ends the process at once.
//
// Its error, which it has logged, is one that ended the game or cut the stop
// short. What the game outlived through [app.App.Fail] is only logged.
func (s *Service) Run(ctx context.Context) (err error) {
	s.mustBeOpen()
	ctx, restore := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer restore()
	context.AfterFunc(ctx, func() {
		restore()
		s.health.stopping.Store(true)
	})
	stopMonitor, err := s.serveMonitor()
	if err == nil {
		defer stopMonitor()
		err = caught(func() error { return s.play(ctx) })
	}
	s.health.stopping.Store(true)
	if err = errors.Join(err, caught(s.app.Close)); err != nil {
		s.Log.Error("the server failed", "error", err.Error())
		return err
	}
	s.Log.Info("stopped")
	return nil
}

func (s *Service) play(ctx context.Context) error {
	rate := s.app.Systems.TickRate()
	if err := s.app.Run(ctx, rate); err != nil {
		return err
	}
	s.health.stopping.Store(true)
	why := cmp.Or(context.Cause(ctx), errors.New("the game quit"))
	s.Log.Info("stopping", "reason", why.Error(), "players", len(s.net.Players()))
	s.net.Disconnect()

	period, patience := time.Second/time.Duration(rate), cmp.Or(s.Drain, 15*time.Second)
	for start := time.Now(); ; time.Sleep(period) {
		if err := s.app.Step(period); err != nil || s.net.Working() == 0 {
			return err
		}
		if time.Since(start) > patience {
			return fmt.Errorf("%d calls of network.Go were still at work %v after the stop", s.net.Working(), patience)
		}
	}
}

// caught turns a panic into an error, so that it is logged in JSON and the
// players still hear of the end.
func caught(f func() error) (err error) {
	defer func() {
		if value := recover(); value != nil {
			err = fmt.Errorf("panic: %v\n\n%s", value, debug.Stack())
		}
	}()
	return f()
}
