package dedicated

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// health is what the App's goroutine leaves for the check, which must answer
// even when that goroutine hangs.
type health struct {
	listening, stopping atomic.Bool

	mu       sync.Mutex
	lastTick time.Time
}

func (h *health) ticked() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.lastTick = time.Now()
}

// problem says what is wrong, or nothing.
func (h *health) problem(stall time.Duration) string {
	h.mu.Lock()
	defer h.mu.Unlock()
	switch since := time.Since(h.lastTick); {
	case h.stopping.Load():
		return "stopping"
	case h.lastTick.IsZero():
		return "starting"
	case since > stall:
		return fmt.Sprintf("no tick for %v", since.Round(time.Millisecond))
	case !h.listening.Load():
		return "not listening"
	}
	return ""
}

// serveMonitor starts the HTTP server, and returns what stops it.
func (s *Service) serveMonitor() (stop func(), err error) {
	if s.Monitor == "" {
		return func() {}, nil
	}
	host, port, err := net.SplitHostPort(s.Monitor)
	if err != nil {
		return nil, fmt.Errorf(`the monitor's address is a host and a port, such as ":9100", not %q`, s.Monitor)
	}
	listener, err := net.Listen("tcp", net.JoinHostPort(cmp.Or(host, "127.0.0.1"), port))
	if err != nil {
		return nil, fmt.Errorf("the monitor: %w", err)
	}
	warnings := slog.NewLogLogger(s.Log.Handler(), slog.LevelWarn)
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(s.metrics.registry, promhttp.HandlerOpts{
		ErrorLog: warnings, ErrorHandling: promhttp.ContinueOnError, MaxRequestsInFlight: 4,
	}))
	mux.HandleFunc("GET /healthz", func(w http.ResponseWriter, _ *http.Request) {
		if problem := s.health.problem(cmp.Or(s.Stall, 5*time.Second)); problem != "" {
			http.Error(w, problem, http.StatusServiceUnavailable)
			return
		}
		_, _ = fmt.Fprintln(w, "ok")
	})
	server := &http.Server{
		Handler: mux, ErrorLog: warnings, MaxHeaderBytes: 16 << 10,
		ReadTimeout: 10 * time.Second, WriteTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute,
	}
	var serving sync.WaitGroup
	serving.Go(func() {
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			s.Log.Error("the monitor failed", "error", err.Error())
		}
	})
	s.Log.Info("monitoring", "address", listener.Addr().String())
	return func() {
		_ = server.Close()
		serving.Wait()
	}, nil
}
