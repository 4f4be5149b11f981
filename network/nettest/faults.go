package nettest

import (
	"bytes"
	"errors"
	"math/rand/v2"
	"net"
	"slices"
	"sort"
	"sync"
	"time"
)

// Faults says what befalls each packet, in each direction. The zero value is a
// perfect link.
type Faults struct {
	// Loss is the chance, from 0 to 1, that a packet is dropped.
	Loss float64
	// Delay is the time that a packet takes one way.
	Delay time.Duration
	// Jitter is the most by which a packet comes earlier or later than Delay.
	// Packets overtake each other when it is more than the gap between them.
	Jitter time.Duration
	// Reorder is the chance that a packet is held back 50 ms more.
	Reorder float64
	// Duplicate is the chance that a packet which is not lost arrives twice.
	Duplicate float64
}

const (
	holdBack    = 50 * time.Millisecond
	maxInFlight = 1 << 16 // packets each way; more are dropped
)

// A Link is a [net.PacketConn] with faults.
type Link struct {
	*inbox
	conn    net.PacketConn
	out, in *lane
	reading sync.WaitGroup
}

// Wrap puts faults on both what conn sends and what it receives, so wrap only
// one end of a connection. With one seed, the nth packet each way always meets
// the same fate. The Link owns conn.
func Wrap(conn net.PacketConn, seed uint64, faults Faults) *Link {
	l := &Link{inbox: newInbox(), conn: conn}
	l.in = newLane(rand.NewPCG(seed, 1), faults, l.put)
	l.out = newLane(rand.NewPCG(seed, 2), faults, func(p packet) {
		_, _ = conn.WriteTo(p.data, p.addr) // a packet that cannot be sent is lost
	})
	l.reading.Go(l.read)
	return l
}

func (l *Link) read() {
	buf := make([]byte, 1<<16)
	for {
		n, from, err := l.conn.ReadFrom(buf)
		if err != nil {
			l.shut()
			return
		}
		l.in.carry(buf[:n], from)
	}
}

// Set changes the faults for packets from now on. A Loss of 1 cuts the link.
// Any goroutine may call it.
func (l *Link) Set(faults Faults) {
	l.out.set(faults)
	l.in.set(faults)
}

// WriteTo sends a packet, and never waits.
func (l *Link) WriteTo(p []byte, addr net.Addr) (int, error) {
	if l.isClosed() {
		return 0, net.ErrClosed
	}
	l.out.carry(p, addr)
	return len(p), nil
}

// LocalAddr returns the address of the wrapped connection.
func (l *Link) LocalAddr() net.Addr { return l.conn.LocalAddr() }

// SetWriteDeadline does nothing, since writing never waits.
func (*Link) SetWriteDeadline(time.Time) error { return nil }

// SetReadBuffer sizes the wrapped connection's buffer, if it has one.
func (l *Link) SetReadBuffer(size int) error {
	if c, ok := l.conn.(interface{ SetReadBuffer(int) error }); ok {
		return c.SetReadBuffer(size)
	}
	return errors.ErrUnsupported
}

// Close waits until the packets already sent have arrived, and closes the
// wrapped connection.
func (l *Link) Close() error {
	l.shut()
	l.in.close(false)
	l.out.close(true)
	err := l.conn.Close()
	l.reading.Wait()
	return err
}

type flight struct {
	packet
	due time.Time
}

// A lane is one direction of a Link.
type lane struct {
	wake, done chan struct{}

	mu      sync.Mutex
	rand    *rand.Rand
	faults  Faults
	flights []flight // by due time, then by sending order
	closed  bool
}

func newLane(source rand.Source, faults Faults, deliver func(packet)) *lane {
	l := &lane{wake: make(chan struct{}, 1), done: make(chan struct{}), rand: rand.New(source), faults: faults}
	go l.run(deliver)
	return l
}

func (l *lane) set(faults Faults) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.faults = faults
}

func (l *lane) carry(data []byte, addr net.Addr) {
	l.mu.Lock()
	defer l.mu.Unlock()
	// Every packet draws the same count of numbers, whatever the faults are.
	lost, twice := l.rand.Float64() < l.faults.Loss, l.rand.Float64() < l.faults.Duplicate
	delays := []time.Duration{l.delay(), l.delay()}
	if lost || l.closed || len(l.flights) >= maxInFlight {
		return
	}
	if !twice {
		delays = delays[:1]
	}
	p, now := packet{bytes.Clone(data), addr}, time.Now()
	for _, delay := range delays {
		due := now.Add(delay)
		i := sort.Search(len(l.flights), func(i int) bool { return l.flights[i].due.After(due) })
		l.flights = slices.Insert(l.flights, i, flight{p, due})
		if i == 0 {
			l.nudge()
		}
	}
}

func (l *lane) delay() time.Duration {
	d := l.faults.Delay + time.Duration((2*l.rand.Float64()-1)*float64(l.faults.Jitter))
	if l.rand.Float64() < l.faults.Reorder {
		d += holdBack
	}
	return max(d, 0)
}

func (l *lane) nudge() {
	select {
	case l.wake <- struct{}{}:
	default:
	}
}

func (l *lane) run(deliver func(packet)) {
	defer close(l.done)
	timer := time.NewTimer(0)
	defer timer.Stop()
	for {
		l.mu.Lock()
		switch {
		case len(l.flights) == 0 && l.closed:
			l.mu.Unlock()
			return
		case len(l.flights) == 0:
			timer.Stop()
		case time.Now().Before(l.flights[0].due):
			timer.Reset(time.Until(l.flights[0].due))
		default:
			first := l.flights[0].packet
			l.flights[0] = flight{}
			l.flights = l.flights[1:]
			l.mu.Unlock()
			deliver(first)
			continue
		}
		l.mu.Unlock()
		select {
		case <-l.wake:
		case <-timer.C:
		}
	}
}

// close stops the lane, after delivering what is on its way if drain is set.
func (l *lane) close(drain bool) {
	l.mu.Lock()
	if l.closed = true; !drain {
		l.flights = nil
	}
	l.mu.Unlock()
	l.nudge()
	<-l.done
}
