package nettest

import (
	"net"
	"os"
	"sync"
	"time"
)

// maxUnread is how many packets wait for a reader before more are dropped.
const maxUnread = 4096

type packet struct {
	data []byte
	addr net.Addr
}

// An inbox is the reading half of a net.PacketConn. It waits on a sync.Cond,
// which lets a synctest bubble's clock go on.
type inbox struct {
	mu      sync.Mutex
	changed sync.Cond
	packets []packet
	closed  bool

	deadline time.Time
	alarm    *time.Timer
}

func newInbox() *inbox {
	in := new(inbox)
	in.changed.L = &in.mu
	return in
}

func (in *inbox) put(p packet) {
	in.mu.Lock()
	defer in.mu.Unlock()
	if !in.closed && len(in.packets) < maxUnread {
		in.packets = append(in.packets, p)
		in.changed.Signal()
	}
}

// ReadFrom waits for a packet. One longer than p is cut short.
func (in *inbox) ReadFrom(p []byte) (int, net.Addr, error) {
	in.mu.Lock()
	defer in.mu.Unlock()
	for {
		switch {
		case in.closed:
			return 0, nil, net.ErrClosed
		case !in.deadline.IsZero() && !time.Now().Before(in.deadline):
			return 0, nil, os.ErrDeadlineExceeded
		case len(in.packets) > 0:
			first := in.packets[0]
			in.packets[0] = packet{}
			in.packets = in.packets[1:]
			return copy(p, first.data), first.addr, nil
		}
		in.changed.Wait()
	}
}

// SetDeadline is SetReadDeadline, since writing never waits.
func (in *inbox) SetDeadline(t time.Time) error { return in.SetReadDeadline(t) }

// SetReadDeadline sets when ReadFrom gives up.
func (in *inbox) SetReadDeadline(t time.Time) error {
	in.mu.Lock()
	defer in.mu.Unlock()
	if in.alarm != nil {
		in.alarm.Stop()
	}
	if in.deadline = t; !t.IsZero() {
		in.alarm = time.AfterFunc(time.Until(t), func() {
			in.mu.Lock()
			defer in.mu.Unlock()
			in.changed.Broadcast()
		})
	}
	return nil
}

// shut ends all reading, and reports whether this call was the first.
func (in *inbox) shut() bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	first := !in.closed
	in.closed, in.packets = true, nil
	in.changed.Broadcast()
	return first
}

func (in *inbox) isClosed() bool {
	in.mu.Lock()
	defer in.mu.Unlock()
	return in.closed
}
