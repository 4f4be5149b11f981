package link

import (
	"context"
	"net"

	"github.com/quic-go/quic-go"
)

// Dial connects to a server, and returns once that has welcomed it. ctx bounds
// only the connecting. The connection owns socket, which is closed when it ends
// or if Dial fails. Any error but a mistake in config is an [*Error].
func Dial(ctx context.Context, socket net.PacketConn, addr net.Addr, config ClientConfig) (*Conn, error) {
	limits, trust, err := config.check(addr)
	if err != nil {
		_ = socket.Close()
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, limits.Timeout)
	defer cancel()

	transport := &quic.Transport{Conn: plainSocket{socket}}
	release := func() {
		_ = transport.Close()
		_ = socket.Close()
	}
	qc, err := transport.Dial(ctx, addr, trust.tlsConfig(), quicConfig(limits, -1))
	if err != nil {
		release()
		return nil, dialError(err, addr)
	}
	stream, err := qc.OpenStream()
	if err != nil {
		release()
		return nil, explain(err)
	}
	c := newConn(qc, stream, limits, hello{game: config.Game, version: config.Version, maxMessage: limits.MessageSize, data: config.Hello}, release)
	if err := c.greet(ctx, trust); err != nil {
		e := dialError(err, addr)
		c.fail(e)
		c.Wait(ctx)
		return nil, e
	}
	return c, nil
}

func (config ClientConfig) check(addr net.Addr) (Limits, *trust, error) {
	if err := checkNames(config.Game, config.Version); err != nil {
		return Limits{}, nil, err
	}
	if len(config.Hello) > MaxHello {
		return Limits{}, nil, tooLarge(len(config.Hello), MaxHello)
	}
	limits, err := config.Limits.or(fromServer)
	if err != nil {
		return Limits{}, nil, err
	}
	trust, err := newTrust(config, addr)
	return limits, trust, err
}

// greet sends the hello and waits for the welcome.
func (c *Conn) greet(ctx context.Context, trust *trust) error {
	if err := trust.remember(); err != nil {
		return err
	}
	c.mu.Lock()
	c.queue(frameHello, c.mine.body())
	c.mu.Unlock()

	stop := context.AfterFunc(ctx, func() { c.fail(ctx.Err()) })
	err := c.readHello()
	if !stop() {
		return ctx.Err()
	}
	if err != nil {
		return err
	}
	if err := agree(c.mine, c.theirs); err != nil {
		return err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.start(c.theirs.legacy, false)
}

func dialError(err error, addr net.Addr) *Error {
	e := explain(err)
	if e.Cause == TimedOut && !e.Remote {
		return failure(TimedOut, "no answer from a server at %s", addr)
	}
	return e
}
