package link

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/quic-go/quic-go"
)

// dropLinger is how long a peer that broke the rules is given to hear why.
const dropLinger = 3 * time.Second

// A Conn is one end of a connection. Any goroutine may call its methods, and
// only Receive and Wait block.
type Conn struct {
	quic   *quic.Conn
	stream *quic.Stream
	reader *bufio.Reader
	pacer  *pacer
	limits Limits
	mine   hello
	theirs hello

	running sync.WaitGroup // the reading and writing goroutines
	done    chan struct{}  // closed when everything is released

	mu       sync.Mutex
	changed  sync.Cond // for the inbox and err
	writable sync.Cond // for output and err
	legacy   channels
	open     bool   // both hellos are past
	err      *Error // why the connection ended; set once
	linger   *time.Timer
	output   []byte // frames for the writer
	scratch  []byte

	inbox           []Message
	inboxBytes      int
	messages, bytes allowance
}

// newConn starts writing. release is called once the connection has ended.
func newConn(qc *quic.Conn, stream *quic.Stream, limits Limits, mine hello, release func()) *Conn {
	c := &Conn{
		quic: qc, stream: stream, reader: bufio.NewReader(stream), pacer: qc.QlogTrace().(*pacer),
		limits: limits, mine: mine, done: make(chan struct{}),
		messages: newAllowance(limits.MessageRate, 1, time.Now()),
		bytes:    newAllowance(limits.ByteRate, limits.MessageSize, time.Now()),
	}
	c.changed.L, c.writable.L = &c.mu, &c.mu
	c.pacer.send = qc.SendDatagram
	c.running.Go(c.write)
	context.AfterFunc(qc.Context(), func() {
		c.mu.Lock()
		c.end(explain(context.Cause(qc.Context())))
		if c.linger != nil {
			c.linger.Stop()
		}
		c.mu.Unlock()
		c.running.Wait()
		release()
		close(c.done)
	})
	return c
}

// readHello reads the peer's first frame, or its refusal.
func (c *Conn) readHello() error {
	typ, body, err := readFrame(c.reader, 0)
	if err != nil {
		return err
	}
	if typ == frameClose {
		return parseClose(body)
	}
	if !c.quic.ConnectionState().SupportsDatagrams.Remote {
		return failure(Malformed, "the other side takes no datagrams")
	}
	c.theirs, err = parseHello(body)
	return err
}

// start begins the traffic after the hellos. The caller holds mu.
func (c *Conn) start(legacy, server bool) error {
	if c.err != nil {
		return c.err
	}
	if legacy {
		var err error
		if c.legacy, err = exportChannels(c.quic.ConnectionState().TLS, server); err != nil {
			return err
		}
	}
	c.open = true
	c.running.Go(func() { c.fail(c.readStream()) })
	c.running.Go(func() { c.fail(c.readDatagrams()) })
	return nil
}

// Hello returns the bytes of the peer's [ClientConfig.Hello] or [Conn.Welcome].
func (c *Conn) Hello() []byte { return c.theirs.data }

// Welcome lets an accepted client in: its Dial returns, with data as its
// [Conn.Hello]. Nothing can be sent or received before it. To refuse the client,
// call Close or Drop instead.
func (c *Conn) Welcome(data []byte) error {
	if len(data) > MaxHello {
		return tooLarge(len(data), MaxHello)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.open {
		return errors.New("the connection is already open")
	}
	if err := c.start(c.mine.legacy, true); err != nil {
		return err
	}
	welcome := c.mine
	welcome.data = data
	c.queue(frameHello, welcome.body())
	return nil
}

// Send queues a copy of a message, to arrive once and in order. It fails with
// [ErrTooLarge] past [Conn.MaxMessage], and with an [*Error] once the connection
// has ended. A peer with more than [Limits.Queue] waiting for it is dropped.
func (c *Conn) Send(kind uint32, data []byte) error { return c.send(frameMessage, kind, data) }

// SendLogin is Send, except that the legacy layer uses RC6, not triple DES.
func (c *Conn) SendLogin(kind uint32, data []byte) error { return c.send(frameLogin, kind, data) }

func (c *Conn) send(typ byte, kind uint32, data []byte) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.maySend(len(data), c.MaxMessage()); err != nil {
		return err
	}
	body := appendMessage(c.scratch[:0], kind, data)
	c.scratch = reusable(body)
	if c.queue(typ, c.legacy.streamOut.seal(typ, body)) > c.limits.Queue {
		// A last frame would wait behind the rest, so QUIC carries the reason.
		c.output = nil
		c.end(failure(Slow, "the connection is too slow: over %d bytes were waiting", c.limits.Queue))
		go c.cut()
		return c.err
	}
	return nil
}

// SendDatagram sends a copy of a message that may be lost or overtaken, but
// arrives at most once. One that the path has no room for within 200 ms is
// dropped. It fails as Send does, past [MaxDatagram].
func (c *Conn) SendDatagram(kind uint32, data []byte) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.maySend(len(data), min(MaxDatagram, c.MaxMessage())); err != nil {
		return err
	}
	body := appendMessage(make([]byte, 0, len(data)+bodyOverhead), kind, data)
	c.pacer.add(c.legacy.datagramOut.seal(frameDatagram, body))
	return nil
}

func (c *Conn) maySend(size, limit int) error {
	switch {
	case c.err != nil:
		return c.err
	case !c.open:
		return errors.New("the client has not been welcomed")
	case size > limit:
		return tooLarge(size, limit)
	}
	return nil
}

func tooLarge(size, limit int) error {
	return fmt.Errorf("%w: it has %d bytes, and the limit is %d", ErrTooLarge, size, limit)
}

// reusable empties a buffer, unless one large message has made it too big to keep.
func reusable(b []byte) []byte {
	if cap(b) > 64<<10 {
		return nil
	}
	return b[:0]
}

// queue gives a frame to the writer, and returns how many bytes are ahead of it.
// The caller holds mu.
func (c *Conn) queue(typ byte, body []byte) int {
	before := len(c.output)
	c.output = appendFrame(c.output, typ, body)
	c.writable.Signal()
	return c.pacer.queueStream(len(c.output) - before)
}

func (c *Conn) write() {
	var batch []byte
	for {
		c.mu.Lock()
		for len(c.output) == 0 && c.err == nil {
			c.writable.Wait()
		}
		batch, c.output = c.output, reusable(batch)
		c.mu.Unlock()
		if len(batch) == 0 {
			return
		}
		if _, err := c.stream.Write(batch); err != nil {
			c.fail(err)
			return
		}
	}
}

// Close ends the connection, and discards what has not been received. The peer
// gets every message sent before, and then the reason; that goes on in the
// background, for [Limits.Timeout] at most. Only the first ending counts.
func (c *Conn) Close(reason string) { c.Drop(Closed, reason) }

// Drop is Close with another cause, such as Malformed for a message that does
// not decode. The peer is given 3 s at most.
func (c *Conn) Drop(cause Cause, reason string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.end(&Error{Cause: cause, Reason: oneLine(reason)}) {
		return
	}
	c.inbox = nil
	// Closing the QUIC connection would discard what is unsent or unread, so
	// the peer does that, when it comes to this frame.
	c.queue(frameClose, closeBody(c.err))
	wait := c.limits.Timeout
	if cause != Closed {
		wait = min(wait, dropLinger)
	}
	c.linger = time.AfterFunc(wait, c.cut)
}

// fail ends the connection for an error in reading or writing.
func (c *Conn) fail(err error) {
	e := explain(err)
	if !e.Remote && e.Cause >= Mismatch {
		c.Drop(e.Cause, e.Reason)
		return
	}
	c.mu.Lock()
	first := c.end(e)
	c.mu.Unlock()
	if first || e.Remote {
		c.cut()
	}
}

// end notes why the connection ended, and reports whether this was the first
// cause. The caller holds mu.
func (c *Conn) end(e *Error) bool {
	if c.err != nil {
		return false
	}
	c.err = e
	c.changed.Broadcast()
	c.writable.Signal()
	return true
}

// cut closes the QUIC connection at once. The connection has ended before.
func (c *Conn) cut() {
	c.mu.Lock()
	e := c.err
	c.mu.Unlock()
	_ = c.quic.CloseWithError(quic.ApplicationErrorCode(e.Cause), e.Reason) // it has no errors
}

// Wait returns when the connection has ended and its goroutines are gone, and on
// a client its socket too. If ctx ends first, Wait cuts the connection off.
func (c *Conn) Wait(ctx context.Context) {
	select {
	case <-c.done:
	case <-ctx.Done():
		c.Close("")
		c.cut()
		<-c.done
	}
}

// MaxMessage returns the size of the largest message that the peer takes.
func (c *Conn) MaxMessage() int { return c.theirs.maxMessage }

// RemoteAddr returns the peer's address, which changes if the peer moves.
func (c *Conn) RemoteAddr() net.Addr { return c.quic.RemoteAddr() }

// RTT returns the smoothed time of a round trip.
func (c *Conn) RTT() time.Duration { return c.quic.ConnectionStats().SmoothedRTT }

// Stats are a connection's counts. Bytes are those of whole QUIC packets,
// without the UDP and IP headers.
type Stats struct {
	BytesSent, BytesReceived uint64
	// DatagramsDropped counts those that the path had no room for.
	DatagramsDropped uint64
	// Backlog is the bytes of datagrams now waiting for room. While there are
	// any from an earlier tick, more would only add delay.
	Backlog int
}

// Stats returns the counts so far.
func (c *Conn) Stats() Stats {
	q := c.quic.ConnectionStats()
	s := Stats{BytesSent: q.BytesSent, BytesReceived: q.BytesReceived}
	s.Backlog, s.DatagramsDropped = c.pacer.stats()
	return s
}
