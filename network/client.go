package network

import (
	"cmp"
	"context"
	"encoding/binary"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/carina-engine/carina/network/internal/link"
)

// ClientOptions sets up [Plugin.Connect]. The server's certificate is always checked:
// against Fingerprint, or else RootsFile, or if it is self-signed against its pin, or
// else against the system's authorities. A file's name may start with an assign.
type ClientOptions struct {
	// Ticket goes to the server's admission, and is never recorded. It is text of up to
	// 2,048 bytes.
	Ticket string
	// Timeout is how long connecting may take, and the server be silent. The default
	// is 15 s. For silence, the shorter of the two ends' counts.
	Timeout time.Duration
	// NoReconnect ends the session when its connection breaks.
	NoReconnect bool

	// Fingerprint is that of the one certificate to trust; see [Plugin.Fingerprint].
	Fingerprint string
	// RootsFile holds the only authorities to trust, in PEM.
	RootsFile string
	// PinFile remembers the self-signed certificate first seen at each address. The
	// default is "user:network/pins.txt", where there is a user:.
	PinFile string
	// TrustFirstUse accepts and pins an unknown self-signed certificate from any address,
	// as is always done on loopback.
	TrustFirstUse bool
}

// Connect begins to join the server at an address such as "example.com:7777", and
// returns at once. OnConnected or OnDisconnected tells how it went; an error here is a
// mistake in the call. A replay opens no socket.
func (p *Plugin) Connect(address string, options ClientOptions) error {
	if p.mustBeOpen(); p.ignored() {
		return nil
	}
	whole, err := completed(address)
	switch {
	case p.state != Offline:
		return fmt.Errorf("cannot connect while %v; disconnect first", p.state)
	case err != nil:
		return fmt.Errorf("cannot connect to %q: %w", address, err)
	case len(options.Ticket) > mostTicket || !utf8.ValidString(options.Ticket):
		return fmt.Errorf("a ticket is UTF-8 text of up to %d bytes", mostTicket)
	case options.Fingerprint != "":
		if _, err := link.ParseFingerprint(options.Fingerprint); err != nil {
			return fmt.Errorf("cannot connect to %q: %w", address, err)
		}
	}
	e := event{what: dialing, address: whole}
	if !p.journal.Playing() {
		c := &client{p: p, address: whole, options: options, pipe: p.newPipe(p.epoch+1, Server)}
		c.ctx, c.cancel = context.WithCancel(p.ctx)
		p.client, e.pipe = c, c.pipe
		p.inbox.ask(c.begin) // by then, code that follows this call has defined its messages
	}
	p.now(e)
	return nil
}

// client is the part of a client that a goroutine runs.
type client struct {
	p       *Plugin
	address string
	options ClientOptions
	pipe    *pipe
	ctx     context.Context
	cancel  context.CancelFunc
	config  link.ClientConfig
	terms   terms   // nil until it has begun
	session welcome // the first

	mu   sync.Mutex
	conn *link.Conn
}

func (c *client) begin() {
	if c.ctx.Err() != nil {
		return
	}
	p, o := c.p, c.options
	c.terms, c.config = p.presentTerms(), link.ClientConfig{
		Game: p.Game, Version: p.Version, Fingerprint: o.Fingerprint, TrustFirstUse: o.TrustFirstUse, Log: p.app.Log,
		Limits: link.Limits{Timeout: cmp.Or(o.Timeout, defaultTimeout), Queue: 2 * mostBacklog},
	}
	c.config.ServerName, _, _ = net.SplitHostPort(c.address)
	roots, err := p.file(o.RootsFile, "")
	if err == nil && roots != "" {
		c.config.Roots, err = os.ReadFile(roots)
	}
	if err == nil {
		c.config.PinFile, err = p.file(o.PinFile, "user:network/pins.txt")
	}
	if err != nil {
		c.pipe.end(Reason{Untrusted, err.Error()})
		return
	}
	p.running.Go(func() { c.pipe.end(c.run()) })
}

// run returns when the session is over.
func (c *client) run() Reason {
	conn, why, _ := c.dial(c.ctx)
	if conn == nil && why.Cause == Lost {
		why.Cause = Unreachable
	}
	for conn != nil {
		err := c.pipe.carry(c.ctx, conn)
		if err == nil || c.ctx.Err() != nil {
			<-c.ctx.Done() // stop tells the server why
			c.wait(conn)
			break
		}
		var passing bool
		why, passing = reasonOf(err)
		if c.wait(conn); !passing || c.options.NoReconnect || c.session.grace == 0 {
			break
		}
		c.pipe.detach()
		conn, why = c.redial(why)
	}
	return why
}

func (c *client) wait(conn *link.Conn) {
	ctx, cancel := context.WithTimeout(c.p.lingering, linger)
	defer cancel()
	conn.Wait(ctx)
}

// redial tries until the server's grace is over, with pauses that grow, and that
// differ between clients so that they do not all come at once.
func (c *client) redial(lost Reason) (*link.Conn, Reason) {
	ctx, cancel := context.WithTimeout(c.ctx, c.session.grace)
	defer cancel()
	for pause := 100 * time.Millisecond; ; pause = min(2*pause, 2*time.Second) {
		select {
		case <-time.After(pause/2 + rand.N(pause)):
		case <-ctx.Done():
			return nil, lost
		}
		// QUIC's own retries grow too far apart to notice soon that the path is back.
		attempt, done := context.WithTimeout(ctx, 5*time.Second)
		conn, why, passing := c.dial(attempt)
		late := attempt.Err() != nil
		if done(); conn != nil || !passing && !late {
			return conn, why
		}
	}
}

// dial makes a connection, and puts the session on it.
func (c *client) dial(ctx context.Context) (_ *link.Conn, why Reason, passing bool) {
	config := c.config
	config.Hello = hello{c.terms.digest(), c.session.token, c.pipe.detach(), c.options.Ticket}.bytes()
	conn, err := c.p.dial(ctx, c.address, config)
	if err != nil {
		why, passing = reasonOf(err)
		return nil, why, passing
	}
	w, err := parseWelcome(conn.Hello())
	c.mu.Lock()
	c.conn = conn
	c.mu.Unlock()
	switch {
	case c.ctx.Err() != nil:
	case err != nil:
		why = Reason{Violation, err.Error()}
	case w.player == Server:
		within, cancel := context.WithTimeout(ctx, config.Limits.Timeout)
		defer cancel()
		if m, err := conn.Receive(within); err == nil && m.Kind == uint32(kindTerms) {
			why = Reason{Mismatch, c.terms.against(m.Data)}
		} else {
			why = Reason{Mismatch, differentTerms}
		}
	case c.session.player == Server:
		c.session = w
		data := binary.AppendUvarint(binary.AppendUvarint(nil, uint64(w.player)), uint64(conn.MaxMessage()))
		c.pipe.attach(conn, w.received, event{what: connected, data: data})
		return conn, why, false
	default:
		c.pipe.attach(conn, w.received, event{what: returned})
		return conn, why, false
	}
	closeFor(conn, why)
	c.wait(conn)
	return nil, why, false
}

func (c *client) stop(why Reason) {
	c.pipe.shut()
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.conn != nil {
		closeFor(c.conn, why)
	}
	c.cancel()
}
