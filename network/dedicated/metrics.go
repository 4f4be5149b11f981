package dedicated

import (
	"sync/atomic"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"

	"github.com/carina-engine/carina/internal/inside/systemsx"
	"github.com/carina-engine/carina/network"
	"github.com/carina-engine/carina/systems"
)

// sampleEvery is how often the App's goroutine copies out the network's counts.
const sampleEvery = 250 * time.Millisecond

type metrics struct {
	registry    *prometheus.Registry
	tick, frame prometheus.Histogram
	joined      prometheus.Counter
	left        *prometheus.CounterVec
	stats       atomic.Pointer[network.Stats]
}

func newMetrics() *metrics {
	m := &metrics{registry: prometheus.NewRegistry()}
	m.stats.Store(new(network.Stats))
	m.registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	add := promauto.With(m.registry)

	// One bound is the whole of a tick at 60 Hz, and one at 30 Hz.
	buckets := []float64{0.00025, 0.0005, 0.001, 0.002, 0.004, 0.008, 0.0167, 0.0333, 0.1, 0.25, 1}
	m.tick = add.NewHistogram(prometheus.HistogramOpts{Name: "carina_tick_seconds", Help: "Time taken by a tick.", Buckets: buckets})
	m.frame = add.NewHistogram(prometheus.HistogramOpts{Name: "carina_frame_seconds", Help: "Time taken by a frame, with its ticks and message handlers.", Buckets: buckets})
	m.joined = add.NewCounter(prometheus.CounterOpts{Name: "carina_players_joined_total", Help: "Players who joined."})
	m.left = add.NewCounterVec(prometheus.CounterOpts{Name: "carina_players_left_total", Help: "Players who left or were dropped, by cause."}, []string{"cause"})
	for _, cause := range []network.Cause{network.Closed, network.Kicked, network.Lost, network.Violation} {
		m.left.WithLabelValues(cause.String()) // a rate needs the zero before the first
	}

	add.NewGaugeFunc(prometheus.GaugeOpts{Name: "carina_players", Help: "Players now, those away included."},
		func() float64 { return float64(m.stats.Load().Players) })
	add.NewGaugeFunc(prometheus.GaugeOpts{Name: "carina_rtt_seconds", Help: "The players' mean round trip."},
		func() float64 { return m.stats.Load().RTT })
	count := func(name, help string, read func(*network.Stats) uint64) {
		add.NewCounterFunc(prometheus.CounterOpts{Name: name, Help: help}, func() float64 { return float64(read(m.stats.Load())) })
	}
	count("carina_sent_bytes_total", "Bytes of messages sent.", func(s *network.Stats) uint64 { return s.BytesSent })
	count("carina_received_bytes_total", "Bytes of messages received.", func(s *network.Stats) uint64 { return s.BytesReceived })
	count("carina_sent_messages_total", "Messages sent.", func(s *network.Stats) uint64 { return s.MessagesSent })
	count("carina_received_messages_total", "Messages received.", func(s *network.Stats) uint64 { return s.MessagesReceived })
	count("carina_connections_refused_total", "Connections that never became a player.", func(s *network.Stats) uint64 { return s.Refused })
	return m
}

// watch adds the hooks that feed the metrics and the health check.
func (s *Service) watch() {
	var frameStart, tickStart, sampled time.Time
	scheduler := s.app.Systems
	scheduler.Add(systems.FrameInput, "dedicated.begin", func(systems.Tick) { frameStart = time.Now() }, systems.Before("network.receive"))
	systemsx.BeforeTick(scheduler, func() { tickStart = time.Now() })
	scheduler.BetweenTicks(func(afterTick bool) {
		if afterTick {
			s.metrics.tick.Observe(time.Since(tickStart).Seconds())
			s.health.ticked()
		}
	})
	scheduler.Add(systems.FrameEnd, "dedicated.end", func(systems.Tick) {
		now := time.Now()
		s.metrics.frame.Observe(now.Sub(frameStart).Seconds())
		if listening := s.net.IsServer(); listening != s.health.listening.Swap(listening) && listening {
			s.Log.Info("serving", "address", s.net.Address(), "fingerprint", s.net.Fingerprint(), "game", s.net.Game, "version", s.net.Version)
		}
		if now.Sub(sampled) >= sampleEvery {
			sampled = now
			s.metrics.stats.Store(new(s.net.Stats()))
		}
	})
}
