package network

import (
	"encoding/json"
	"fmt"
	"log/slog"
	"net"
	"strings"
	"sync/atomic"
)

type counter struct{ messages, bytes atomic.Uint64 }

func (c *counter) add(bytes int) {
	c.messages.Add(1)
	c.bytes.Add(uint64(bytes))
}

type traffic struct {
	in, out counter
	refused atomic.Uint64
	dropped uint64
}

// Stats counts from the App's start, or for one player from its joining. Messages
// include those of replication, prediction and calls. Their bytes leave out what
// QUIC and UDP add.
type Stats struct {
	Players          int     `doc:"on a server, those away included"`
	RTT              float64 `carina:"rtt" doc:"seconds there and back; on a server, the players' mean"`
	MessagesSent     uint64
	MessagesReceived uint64
	BytesSent        uint64
	BytesReceived    uint64
	Refused          uint64 `doc:"connections that never became a player"`
	Dropped          uint64 `doc:"players dropped for a violation"`
}

func (t *traffic) stats() Stats {
	return Stats{
		MessagesSent: t.out.messages.Load(), MessagesReceived: t.in.messages.Load(),
		BytesSent: t.out.bytes.Load(), BytesReceived: t.in.bytes.Load(), Refused: t.refused.Load(), Dropped: t.dropped,
	}
}

// Stats returns the traffic of this end. What a tick reads of it is recorded input.
func (p *Plugin) Stats() Stats {
	s, measured := p.traffic.stats(), 0
	for _, q := range p.peers {
		if rtt := q.rtt(); rtt > 0 {
			measured++
			s.RTT += (rtt.Seconds() - s.RTT) / float64(measured)
		}
	}
	s.Players = len(p.Players())
	return p.sampled(Server, s)
}

// PlayerStats returns the traffic with one of a server's players. It is zero for the
// host, and for one who has left.
func (p *Plugin) PlayerStats(id PlayerID) (s Stats) {
	if q := p.peerOf(id); q != nil && q.pipe != nil && id != Server {
		s = q.pipe.traffic.stats()
		s.Players, s.RTT = 1, q.rtt().Seconds()
	}
	return p.sampled(id, s)
}

// refuse counts and logs a connection that never became a player, on any goroutine.
func (t *traffic) refuse(log *slog.Logger, from net.Addr, why Reason) {
	t.refused.Add(1)
	log.Debug("refused a connection", "address", from.String(), "reason", why.String())
}

func (p *Plugin) sampled(id PlayerID, s Stats) Stats {
	if p.journal.Sampling() {
		data, _ := p.journal.Sample(fmt.Sprint("network.stats:", id), func() ([]byte, error) { return json.Marshal(s) })
		s = Stats{}
		_ = json.Unmarshal(data, &s) // a bad recording has none
	}
	return s
}

// brief cuts a text for the other end to a length that any frame holds.
func brief(text string) string { return strings.ToValidUTF8(fmt.Sprintf("%.250s", text), "?") }
