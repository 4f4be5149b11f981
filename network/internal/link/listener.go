package link

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"maps"
	"net"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/quic-go/quic-go"
)

// A Listener takes the clients of one socket. Any goroutine may call its methods.
type Listener struct {
	config    ServerConfig
	identity  *identity
	socket    net.PacketConn
	transport *quic.Transport
	listener  *quic.Listener

	accepted chan *Conn
	stopping context.Context // its cause says why no more clients are taken
	stop     context.CancelCauseFunc
	running  sync.WaitGroup

	mu        sync.Mutex
	conns     map[*Conn]bool // all that have a stream
	pending   int
	admitted  int
	addresses map[netip.Prefix]int
}

// A visit is what one QUIC connection counts for, from its first packet until
// it ends. The listener's mu guards it.
type visit struct {
	from     net.Addr
	origin   netip.Prefix // valid while it counts against its address
	greeted  bool         // the TLS handshake is done, and greet has taken over
	admitted bool
	gone     bool
}

type visitKey struct{}

// Listen serves on socket, which is closed with the Listener or if Listen fails.
func Listen(socket net.PacketConn, config ServerConfig) (*Listener, error) {
	l := &Listener{config: config, socket: socket, accepted: make(chan *Conn), conns: map[*Conn]bool{}, addresses: map[netip.Prefix]int{}}
	l.stopping, l.stop = context.WithCancelCause(context.Background())
	if err := l.listen(); err != nil {
		_ = socket.Close()
		return nil, err
	}
	l.running.Go(l.accept)
	return l, nil
}

func (l *Listener) listen() (err error) {
	c := &l.config
	if err := checkNames(c.Game, c.Version); err != nil {
		return err
	}
	if c.MaxConnections < 0 || c.MaxPending < 0 || c.MaxPerAddress < 0 {
		return errors.New("the limits on connections must not be negative")
	}
	c.MaxConnections, c.MaxPending, c.MaxPerAddress = cmp.Or(c.MaxConnections, 1024), cmp.Or(c.MaxPending, 256), cmp.Or(c.MaxPerAddress, 64)
	if c.Limits, err = c.Limits.or(fromClient); err != nil {
		return err
	}
	if l.identity, err = newIdentity(*c); err != nil {
		return err
	}
	l.transport = &quic.Transport{
		Conn:                l.socket,
		ConnContext:         l.arrive,
		VerifySourceAddress: l.busy,
		StatelessResetKey:   l.identity.resetKey(l.Addr()),
	}
	if _, udp := l.socket.(*net.UDPConn); !udp || isLoopback(l.Addr()) {
		l.transport.Conn = plainSocket{l.socket}
	}
	l.listener, err = l.transport.Listen(&tls.Config{
		MinVersion: tls.VersionTLS13,
		NextProtos: []string{alpn},
		// Each connection shows the certificate, so each is checked.
		SessionTicketsDisabled: true,
		GetCertificate:         func(*tls.ClientHelloInfo) (*tls.Certificate, error) { return l.identity.current(), nil },
	}, quicConfig(c.Limits, 1))
	return err
}

// Addr returns the address listened on.
func (l *Listener) Addr() net.Addr { return l.socket.LocalAddr() }

// Fingerprint returns what [ClientConfig.Fingerprint] takes to trust this server.
func (l *Listener) Fingerprint() string { return fingerprint(l.identity.current().Certificate[0]) }

// Accept waits for a client with the right game and version. The caller reads
// its [Conn.Hello], and calls [Conn.Welcome] or [Conn.Close]. After Close, the
// error is an [*Error].
func (l *Listener) Accept(ctx context.Context) (*Conn, error) {
	select {
	case c := <-l.accepted:
		return c, nil
	case <-l.stopping.Done():
		return nil, context.Cause(l.stopping)
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// Close closes every connection with the reason, waits until the clients have
// heard it or ctx ends, and closes the socket.
func (l *Listener) Close(ctx context.Context, reason string) {
	l.stop(&Error{Cause: Closed, Reason: reason})
	_ = l.listener.Close()
	l.mu.Lock()
	conns := slices.Collect(maps.Keys(l.conns))
	l.mu.Unlock()
	for _, c := range conns {
		c.Close(reason)
	}
	for _, c := range conns {
		c.Wait(ctx)
	}
	_ = l.transport.Close()
	_ = l.socket.Close()
	l.running.Wait()
}

// busy reports whether a client must first prove its address, by QUIC's Retry.
// So forged addresses can take only a quarter of the handshakes.
func (l *Listener) busy(net.Addr) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.pending >= l.config.MaxPending/4
}

// arrive counts a new handshake, or refuses it before it costs anything.
func (l *Listener) arrive(ctx context.Context, client *quic.ClientInfo) (context.Context, error) {
	v := &visit{from: client.RemoteAddr}
	var refusal *Error
	l.mu.Lock()
	if l.pending >= l.config.MaxPending {
		refusal = failure(Full, "over %d handshakes are under way", l.config.MaxPending)
	} else if client.AddrVerified {
		refusal = l.countAddress(v)
	}
	if refusal == nil {
		l.pending++
	}
	l.mu.Unlock()
	if refusal != nil {
		l.refused(v, refusal)
		return nil, refusal
	}
	context.AfterFunc(ctx, func() {
		if greeted := l.leave(v); !greeted {
			l.refused(v, explain(context.Cause(ctx)))
		}
	})
	return context.WithValue(ctx, visitKey{}, v), nil
}

// countAddress is for a proven address only, or anyone could use up another's
// share. The caller holds mu.
func (l *Listener) countAddress(v *visit) *Error {
	udp, ok := v.from.(*net.UDPAddr)
	if !ok || udp.IP.IsLoopback() || v.origin.IsValid() || v.gone {
		return nil
	}
	ip := udp.AddrPort().Addr().Unmap()
	origin := netip.PrefixFrom(ip, min(ip.BitLen(), 64)).Masked()
	if l.addresses[origin] >= l.config.MaxPerAddress {
		return failure(Full, "over %d connections come from one address", l.config.MaxPerAddress)
	}
	l.addresses[origin]++
	v.origin = origin
	return nil
}

func (l *Listener) leave(v *visit) (greeted bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	v.gone = true
	if v.admitted {
		l.admitted--
	} else {
		l.pending--
	}
	if v.origin.IsValid() {
		if l.addresses[v.origin]--; l.addresses[v.origin] == 0 {
			delete(l.addresses, v.origin)
		}
	}
	return v.greeted
}

func (l *Listener) refused(v *visit, why *Error) {
	if l.config.Refused != nil && l.stopping.Err() == nil {
		l.config.Refused(v.from, why)
	}
}

func (l *Listener) accept() {
	for {
		qc, err := l.listener.Accept(context.Background())
		if err != nil {
			l.stop(explain(err))
			return
		}
		v := qc.Context().Value(visitKey{}).(*visit)
		l.mu.Lock()
		v.greeted = true
		gone, refusal := v.gone, l.countAddress(v)
		l.mu.Unlock()
		if gone {
			continue
		}
		l.running.Go(func() {
			if err := l.greet(qc, v, refusal); err != nil {
				l.refused(v, explain(err))
			}
		})
	}
}

// greet reads a client's hello, and hands it to Accept or tells it why not.
func (l *Listener) greet(qc *quic.Conn, v *visit, refusal *Error) error {
	deadline := time.Now().Add(l.config.Limits.Timeout)
	ctx, cancel := context.WithDeadline(l.stopping, deadline)
	defer cancel()
	stream, err := qc.AcceptStream(ctx)
	if err != nil {
		e := explain(cmp.Or(context.Cause(ctx), err))
		_ = qc.CloseWithError(quic.ApplicationErrorCode(e.Cause), oneLine(e.Reason))
		return e
	}
	var c *Conn
	l.mu.Lock()
	c = newConn(qc, stream, l.config.Limits, hello{game: l.config.Game, version: l.config.Version, legacy: l.config.Legacy, maxMessage: l.config.Limits.MessageSize}, func() {
		l.mu.Lock()
		defer l.mu.Unlock()
		delete(l.conns, c)
	})
	l.conns[c] = true
	l.mu.Unlock()

	_ = stream.SetReadDeadline(deadline)
	err = c.readHello()
	_ = stream.SetReadDeadline(time.Time{})
	if err == nil {
		err = agree(c.theirs, c.mine)
	}
	if err == nil && refusal != nil {
		err = refusal
	}
	if err == nil {
		err = l.admit(v)
	}
	if err == nil {
		select {
		case l.accepted <- c:
			return nil
		case <-ctx.Done():
			err = context.Cause(ctx)
		}
	}
	if e := explain(err); e.Remote {
		c.fail(e)
	} else {
		c.Drop(e.Cause, e.Reason)
	}
	return err
}

func (l *Listener) admit(v *visit) error {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case v.gone:
		return failure(Lost, "the client left while connecting")
	case l.admitted >= l.config.MaxConnections:
		return failure(Full, "the server is full")
	}
	v.admitted = true
	l.pending--
	l.admitted++
	return nil
}
