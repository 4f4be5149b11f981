package network

import (
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"sync"
	"sync/atomic"
	"time"

	"github.com/carina-engine/carina/network/internal/link"
	"github.com/carina-engine/carina/network/internal/wire"
)

const (
	// mostBytes bounds one message.
	mostBytes = link.MaxMessage
	// mostBacklog bounds what waits for the other end's acknowledgement, and mostUnread
	// what waits for this end's game.
	mostBacklog = 4 << 20
	mostUnread  = 8 << 20
	// An acknowledgement follows so many frames, or bytes.
	ackFrames = 32
	ackBytes  = 32 << 10
)

// cost is what data takes of a queue.
func cost(data []byte) int64 { return int64(len(data)) + 64 }

// pipe carries a session over the connections that it has in turn. Each end counts
// the reliable frames that it has received, and keeps those that it has sent until
// they are acknowledged. So a new connection goes on where the last one broke.
type pipe struct {
	inbox   *inbox
	total   *traffic
	traffic traffic
	epoch   uint64
	player  PlayerID // the other end
	unread  atomic.Int64

	mu       sync.Mutex
	conn     *link.Conn // nil between connections
	backlog  []byte     // frames, each a kind and a string
	start    int        // of the first frame in it that is not acknowledged
	acked    uint64
	sent     uint64
	received uint64
	owed     struct{ frames, bytes int } // since the last acknowledgement
	failed   bool
}

func (p *Plugin) newPipe(epoch uint64, other PlayerID) *pipe {
	return &pipe{inbox: &p.inbox, total: &p.traffic, epoch: epoch, player: other}
}

func (pi *pipe) send(k kind, data []byte, reliable bool) {
	pi.mu.Lock()
	defer pi.mu.Unlock()
	// A connection's errors reach its reader too, which deals with them.
	switch {
	case pi.failed, !reliable && pi.conn == nil:
		return
	case !reliable && len(data) <= min(link.MaxDatagram, pi.conn.MaxMessage()):
		_ = pi.conn.SendDatagram(uint32(k&^asLogin), data)
	case len(pi.backlog)-pi.start+len(data) > mostBacklog:
		pi.fail(Reason{Lost, fmt.Sprintf("more than %d MiB of messages were waiting to be delivered", mostBacklog>>20)})
		return
	default:
		if pi.backlog, pi.sent = wire.AppendString(append(pi.backlog, k), data), pi.sent+1; pi.conn != nil {
			pi.write(k, data)
		}
	}
	pi.traffic.out.add(len(data))
	pi.total.out.add(len(data))
}

func (pi *pipe) write(k kind, data []byte) {
	send := pi.conn.Send
	if k&asLogin != 0 {
		send = pi.conn.SendLogin
	}
	// To skip a frame would break the count.
	if err := send(uint32(k&^asLogin), data); errors.Is(err, link.ErrTooLarge) {
		pi.fail(Reason{Violation, err.Error()})
	}
}

// fail ends the session, after what has been received so far.
func (pi *pipe) fail(why Reason) {
	if !pi.failed {
		e := event{what: left, epoch: pi.epoch, player: pi.player, reason: why}
		if pi.failed = true; pi.player == Server {
			e.what = ended
		}
		pi.inbox.add(e)
	}
}

// end is fail for one who does not hold the lock.
func (pi *pipe) end(why Reason) {
	pi.mu.Lock()
	defer pi.mu.Unlock()
	pi.fail(why)
}

// shut ends the session for a game that knows of that.
func (pi *pipe) shut() {
	pi.mu.Lock()
	defer pi.mu.Unlock()
	pi.failed, pi.backlog, pi.start = true, nil, 0
}

func (pi *pipe) hasFailed() bool {
	pi.mu.Lock()
	defer pi.mu.Unlock()
	return pi.failed
}

// carry reads c until it fails, or with nil until the session has no more use for it.
func (pi *pipe) carry(ctx context.Context, c *link.Conn) error {
	for {
		m, err := c.Receive(ctx)
		if err != nil || !pi.receive(c, kind(min(m.Kind, kinds)), m.Data, m.Reliable) {
			return err
		}
	}
}

// receive takes what came over c. It reports false once c is of no more use.
func (pi *pipe) receive(c *link.Conn, k kind, data []byte, reliable bool) bool {
	pi.mu.Lock()
	defer pi.mu.Unlock()
	switch {
	case pi.conn != c || pi.failed:
		return false
	case !reliable && (k == kindCall || k == kindReply):
		pi.fail(Reason{Violation, "a call came in a datagram"})
		return false
	case reliable && k == kindAck:
		r := wire.Reader{Data: data}
		if count := r.Uint(); r.End() != nil || pi.acknowledge(count) != nil {
			pi.fail(Reason{Violation, errCount.Error()})
		}
		return !pi.failed
	case !reliable && pi.unread.Load() > mostUnread/2:
		return true
	case pi.unread.Add(cost(data)) > mostUnread:
		pi.fail(Reason{Lost, fmt.Sprintf("more than %d MiB of messages were waiting for the game", mostUnread>>20)})
		return false
	case reliable:
		pi.received, pi.owed.frames, pi.owed.bytes = pi.received+1, pi.owed.frames+1, pi.owed.bytes+len(data)
		if pi.owed.frames >= ackFrames || pi.owed.bytes >= ackBytes {
			pi.owed.frames, pi.owed.bytes = 0, 0
			pi.write(kindAck, binary.AppendUvarint(nil, pi.received))
		}
	}
	pi.traffic.in.add(len(data))
	pi.total.in.add(len(data))
	pi.inbox.add(event{what: received, epoch: pi.epoch, player: pi.player, kind: k, data: data, pipe: pi})
	return true
}

var errCount = errors.New("the count of messages received is wrong")

// acknowledge forgets the first count frames that were ever sent.
func (pi *pipe) acknowledge(count uint64) error {
	if count < pi.acked || count > pi.sent {
		return errCount
	}
	r := wire.Reader{Data: pi.backlog[pi.start:]}
	for ; pi.acked < count; pi.acked++ {
		r.Byte()
		r.Bytes()
	}
	if pi.start = len(pi.backlog) - len(r.Data); pi.start >= len(r.Data) {
		pi.backlog, pi.start = pi.backlog[:copy(pi.backlog, r.Data)], 0
	}
	return nil
}

// attach goes on over c, with an end that has received count frames. The game hears
// of that by e, before anything that c brings.
func (pi *pipe) attach(c *link.Conn, count uint64, e event) {
	pi.mu.Lock()
	defer pi.mu.Unlock()
	if pi.failed {
		return
	} else if err := pi.acknowledge(count); err != nil {
		pi.fail(Reason{Violation, err.Error()})
		return
	}
	pi.conn, e.epoch, e.player, e.pipe = c, pi.epoch, pi.player, pi
	pi.inbox.add(e)
	for r := (wire.Reader{Data: pi.backlog[pi.start:]}); len(r.Data) > 0 && !pi.failed; {
		pi.write(r.Byte(), r.Bytes())
	}
}

// detach stops using the connection, and returns the count of frames received.
func (pi *pipe) detach() (count uint64) {
	pi.mu.Lock()
	defer pi.mu.Unlock()
	if pi.conn != nil && !pi.failed {
		pi.inbox.add(event{what: away, epoch: pi.epoch, player: pi.player})
	}
	pi.conn = nil
	return pi.received
}

// maxDatagram returns the most bytes that go unreliably. It is the same in a replay.
func (*peer) maxDatagram() int { return link.MaxDatagram }

// rtt returns the time there and back, or 0 without a connection. A replay does not
// have it, so it must not steer the simulation.
func (q *peer) rtt() time.Duration {
	if q.pipe == nil {
		return 0
	}
	q.pipe.mu.Lock()
	defer q.pipe.mu.Unlock()
	if q.pipe.conn == nil {
		return 0
	}
	return q.pipe.conn.RTT()
}

// congested reports that the peer is away, or that earlier datagrams still wait for
// room on the path, so that more would only add delay. As rtt, it must not steer the
// simulation.
func (q *peer) congested() bool {
	if q.pipe == nil {
		return false
	}
	q.pipe.mu.Lock()
	defer q.pipe.mu.Unlock()
	return q.pipe.conn == nil || q.pipe.conn.Stats().Backlog > 0
}
