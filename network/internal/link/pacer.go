package link

import (
	"context"
	"sync"
	"time"

	"github.com/quic-go/quic-go"
	"github.com/quic-go/quic-go/qlog"
	"github.com/quic-go/quic-go/qlogwriter"
)

const (
	staleAfter = 200 * time.Millisecond // a datagram that has waited so long is dropped
	maxWaiting = 256 << 10              // bytes of datagrams; past it the oldest are dropped
	maxHanded  = 24                     // datagrams; quic-go blocks at 32
	packetRoom = MaxDatagram + bodyOverhead
	// datagramCost is what a datagram takes in a packet beyond its bytes.
	datagramCost = 3
)

// A pacer feeds datagrams to quic-go, one packet's worth at a time.
//
// Left to itself on a congested path, quic-go queues 32 datagrams, which is
// seconds of stale state, then blocks the sender, and packs them all ahead of
// any stream data. It tells what it has sent only to a tracer, so the pacer is
// one. Datagrams wait here, where old ones can be dropped, and every other
// packet is left to the stream when that has a backlog.
type pacer struct {
	mu   sync.Mutex
	send func([]byte) error

	waiting      []datagram
	waitingBytes int
	dropped      uint64

	handed, handedBytes int // with quic-go, and not yet in a packet

	streamQueued, streamSent int64 // offsets
	streamsTurn              bool
}

type datagram struct {
	body   []byte
	queued time.Time
}

func newPacer(context.Context, bool, quic.ConnectionID) qlogwriter.Trace { return new(pacer) }

func (p *pacer) AddProducer() qlogwriter.Recorder { return p }

func (*pacer) Close() error { return nil }

// RecordEvent runs on the connection's own goroutine.
func (p *pacer) RecordEvent(event qlogwriter.Event) {
	switch e := event.(type) {
	case qlog.PacketSent:
		p.sent(e.Frames)
	case qlog.DatagramDropped:
		if e.Direction == qlog.DirectionSending {
			p.mu.Lock()
			defer p.mu.Unlock()
			p.dropped++
			p.left(e.Raw.Length)
			p.feed()
		}
	}
}

func (p *pacer) sent(frames []qlog.Frame) {
	p.mu.Lock()
	defer p.mu.Unlock()
	var datagrams, stream bool
	for _, frame := range frames {
		switch f := frame.Frame.(type) {
		case *qlog.DatagramFrame:
			datagrams = true
			p.left(int(f.Length))
		case *qlog.StreamFrame:
			stream = true
			p.streamSent = max(p.streamSent, f.Offset+f.Length)
		}
	}
	// A stream that just sent and has more is sure to cause another packet,
	// which ends its turn.
	p.streamsTurn = datagrams && stream && p.streamSent < p.streamQueued
	p.feed()
}

func (p *pacer) left(size int) {
	p.handed--
	p.handedBytes -= size + datagramCost
}

// add queues a datagram's body, and keeps it.
func (p *pacer) add(body []byte) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.waiting = append(p.waiting, datagram{body, time.Now()})
	p.waitingBytes += len(body)
	p.feed()
}

func (p *pacer) feed() {
	for len(p.waiting) > 0 {
		d := p.waiting[0]
		switch {
		case p.waitingBytes > maxWaiting || time.Since(d.queued) > staleAfter:
			p.dropped++
		case p.streamsTurn || p.handed == maxHanded || p.handed > 0 && p.handedBytes+len(d.body) > packetRoom:
			return
		case p.send(d.body) != nil:
			p.dropped++
		default:
			p.handed++
			p.handedBytes += len(d.body) + datagramCost
		}
		p.waitingBytes -= len(d.body)
		p.waiting[0] = datagram{}
		p.waiting = p.waiting[1:]
	}
}

// queueStream notes more bytes for the stream, and returns how many were unsent
// before them.
func (p *pacer) queueStream(n int) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	unsent := p.streamQueued - p.streamSent
	p.streamQueued += int64(n)
	return int(unsent)
}

func (p *pacer) stats() (backlog int, dropped uint64) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.feed()
	return p.waitingBytes + p.handedBytes, p.dropped
}
