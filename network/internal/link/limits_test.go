package link

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"strings"
	"testing"
	"time"

	"github.com/quic-go/quic-go"

	"github.com/carina-engine/carina/network/nettest"
)

// raw writes bytes on a connection's stream, past its checks.
func (c *Conn) raw(b ...byte) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.output = append(c.output, b...)
	c.pacer.queueStream(len(b))
	c.writable.Signal()
}

func TestABadClientIsDroppedAlone(t *testing.T) {
	repeat := func(c *Conn, n, size int, send func(*Conn, uint32, []byte) error) {
		for range n {
			_ = send(c, 1, make([]byte, size))
			time.Sleep(100 * time.Microsecond)
		}
	}
	for _, test := range []struct {
		name   string
		legacy bool
		cause  Cause
		act    func(c *Conn)
	}{
		{"a terabyte announced", false, Oversized, func(c *Conn) { c.raw(frameMessage, 0x80, 0x80, 0x80, 0x80, 0x80, 0x20) }},
		{"one byte too many", false, Oversized, func(c *Conn) { c.raw(appendFrame(nil, frameMessage, make([]byte, 1+64<<10+1))...) }},
		{"a long datagram", false, Oversized, func(c *Conn) { c.pacer.add(make([]byte, 1+MaxDatagram+1)) }},
		{"an unknown frame", false, Malformed, func(c *Conn) { c.raw(99, 0) }},
		{"a second hello", false, Malformed, func(c *Conn) { c.raw(appendFrame(nil, frameHello, c.mine.body())...) }},
		{"no kind", false, Malformed, func(c *Conn) { c.raw(frameMessage, 0) }},
		{"an empty datagram", false, Malformed, func(c *Conn) { c.pacer.add(nil) }},
		{"a stream cut short", false, Malformed, func(c *Conn) { _ = c.stream.Close() }},
		{"not sealed", true, Malformed, func(c *Conn) { c.raw(appendFrame(nil, frameMessage, make([]byte, 40))...) }},
		{"sealed for the other way", true, Malformed, func(c *Conn) {
			c.pacer.add(c.legacy.datagramIn.seal(frameDatagram, []byte{1}))
		}},
		{"many messages", false, Flooding, func(c *Conn) { repeat(c, 1500, 0, (*Conn).Send) }},
		{"many datagrams", false, Flooding, func(c *Conn) { repeat(c, 1500, 0, (*Conn).SendDatagram) }},
		{"many bytes", false, Flooding, func(c *Conn) { repeat(c, 10, 64<<10, (*Conn).Send) }},
	} {
		t.Run(test.name, func(t *testing.T) {
			run(t, func(r *rig) {
				r.serve(ServerConfig{Legacy: test.legacy})
				good, goodServer, _ := r.pair(nettest.Faults{})
				bad, badServer, _ := r.pair(nettest.Faults{Delay: time.Millisecond})
				ended := make(chan error, 1)
				go func() { ended <- ending(badServer) }()
				time.Sleep(time.Second / 100)
				test.act(bad)
				r.expect(<-ended, test.cause, "")
				r.expect(ending(bad), test.cause, "")
				r.works(good, goodServer)
			})
		})
	}
}

func TestTooLargeIsNotSent(t *testing.T) {
	run(t, func(r *rig) {
		r.serve(ServerConfig{Limits: Limits{MessageSize: 2000}})
		client, server, _ := r.pair(nettest.Faults{})
		for i, err := range []error{client.Send(1, make([]byte, 2001)), server.Send(1, make([]byte, MaxMessage+1)), server.SendDatagram(1, make([]byte, MaxDatagram+1))} {
			if !errors.Is(err, ErrTooLarge) {
				r.Errorf("%d: %v", i, err)
			}
		}
		r.works(client, server)
	})
}

func TestAStallIsNotAFlood(t *testing.T) {
	for name, stall := range map[string]func(*nettest.Link){
		"of the path": func(link *nettest.Link) {
			link.Set(nettest.Faults{Loss: 1})
			time.Sleep(8 * time.Second)
			link.Set(nettest.Faults{})
		},
		"of the server": func(*nettest.Link) { time.Sleep(80 * time.Second) },
	} {
		t.Run(name, func(t *testing.T) {
			run(t, func(r *rig) {
				r.serve(ServerConfig{Limits: Limits{MessageRate: 50, ByteRate: 500, MessageSize: 10}})
				client, server, link := r.pair(nettest.Faults{})
				const total = 50 * 90 // just at both limits
				go func() {
					for range total {
						_ = client.Send(1, make([]byte, 10))
						time.Sleep(time.Second / 50)
					}
					client.Close("done")
				}()
				stall(link)
				got, err := drain(server)
				if r.expect(err, Closed, "done"); len(got) != total {
					r.Errorf("got %d of %d", len(got), total)
				}
			})
		})
	}
}

func TestASlowClientIsDropped(t *testing.T) {
	run(t, func(r *rig) {
		r.serve(ServerConfig{Limits: Limits{Queue: 100 << 10}})
		good, goodServer, _ := r.pair(nettest.Faults{})
		slow, server, _ := r.pair(nettest.Faults{})
		var err error
		for sent := 0; err == nil && sent < 2<<20; sent += 10 << 10 {
			err = server.Send(1, make([]byte, 10<<10))
			time.Sleep(time.Millisecond)
		}
		r.expect(err, Slow, "102400 bytes")
		r.expect(ending(slow), Slow, "102400 bytes")
		r.works(good, goodServer)
	})
}

func TestConnectionCaps(t *testing.T) {
	run(t, func(r *rig) {
		r.serve(ServerConfig{MaxConnections: 3, MaxPerAddress: 1})
		from := func(address string) error {
			_, err := r.dialFrom(r.socket(address), ClientConfig{})
			return err
		}
		r.must(from("[2001:db8::1]:0"))
		r.expect(from("[2001:db8::2]:0"), Full, "one address")
		r.must(from("192.0.2.1:0"))
		r.must(from("192.0.2.2:0"))
		r.expect(from(":0"), Full, "the server is full")
		(<-r.conns).Close("")
		time.Sleep(time.Second)
		r.must(from("[2001:db8::2]:0"))
	})
}

// bare finishes the TLS handshake, and no more.
func (r *rig) bare() (*quic.Conn, error) {
	transport := &quic.Transport{Conn: plainSocket{r.socket(":0")}}
	r.Cleanup(func() { _ = transport.Close() })
	trust, err := newTrust(ClientConfig{}, r.listener.Addr())
	r.must(err)
	return transport.Dial(r.Context(), r.listener.Addr(), trust.tlsConfig(), quicConfig(fromServer, -1))
}

func TestHandshakesAreCappedAndTimedOut(t *testing.T) {
	run(t, func(r *rig) {
		r.serve(ServerConfig{MaxPending: 4})
		client, server, _ := r.pair(nettest.Faults{})
		for i := range 4 { // all but the first go through Retry
			qc, err := r.bare()
			r.must(err)
			if i%2 == 0 {
				stream, err := qc.OpenStream()
				r.must(err)
				_, _ = stream.Write([]byte{frameHello, 20, 0})
			}
		}
		r.expect(r.dial(ClientConfig{}), Full, "no more connections")
		r.expect(<-r.refusals, Full, "over 4 handshakes")
		r.works(client, server)
		time.Sleep(20 * time.Second)
		for len(r.refusals) > 4 { // each packet of the refused hello counts
			r.expect(<-r.refusals, Full, "over 4 handshakes")
		}
		for range 4 {
			r.expect(<-r.refusals, TimedOut, "")
		}
		r.must(r.dial(ClientConfig{}))
	})
}

// A deafSocket stands for a forged address: it never hears the answer.
type deafSocket struct{ net.PacketConn }

func (s deafSocket) ReadFrom(p []byte) (int, net.Addr, error) {
	for {
		if _, _, err := s.PacketConn.ReadFrom(p); err != nil {
			return 0, nil, err
		}
	}
}

func TestUnprovenAddressesCannotFillTheServer(t *testing.T) {
	run(t, func(r *rig) {
		r.serve(ServerConfig{MaxPending: 4, MaxPerAddress: 1})
		for range 8 {
			go func() { _, _ = r.dialFrom(deafSocket{r.socket("192.0.2.1:0")}, ClientConfig{}) }()
		}
		time.Sleep(time.Second)
		_, err := r.dialFrom(r.socket("192.0.2.1:0"), ClientConfig{})
		r.must(err)
	})
}

func TestAnotherProtocol(t *testing.T) {
	run(t, func(r *rig) {
		r.serve(ServerConfig{})
		qc, err := r.bare()
		r.must(err)
		stream, err := qc.OpenStream()
		r.must(err)
		_, _ = stream.Write(appendFrame(nil, frameHello, []byte{0, protocol + 1}))
		words := fmt.Sprintf("protocols %d and %d", protocol+1, protocol)
		r.expect(<-r.refusals, Mismatch, words)
		<-qc.Context().Done()
		r.expect(explain(context.Cause(qc.Context())), Mismatch, words)
		if v := qc.ConnectionState().TLS.Version; v != tls.VersionTLS13 {
			r.Errorf("TLS %x", v)
		}
	})
}

func TestMistakesInConfigs(t *testing.T) {
	run(t, func(r *rig) {
		for words, config := range map[string]ServerConfig{
			"from 1 to 1048576": {Limits: Limits{MessageSize: MaxMessage + 1}},
			"negative":          {MaxPending: -1},
			"128 bytes":         {Game: strings.Repeat("x", 129)},
			"together":          {CertFile: "a.pem"},
			"no-such.pem":       {CertFile: "no-such.pem", KeyFile: "no-such.pem"},
		} {
			if _, err := Listen(r.socket(":7777"), config); err == nil || !strings.Contains(err.Error(), words) {
				r.Errorf("got %v, want %q", err, words)
			}
		}
		r.serve(ServerConfig{})
		for words, config := range map[string]ClientConfig{
			"64 hex digits": {Fingerprint: "abc"},
			"PEM":           {Roots: []byte{}},
			"needs a file":  {TrustFirstUse: true},
			"too large":     {Hello: make([]byte, MaxHello+1)},
			"host's name":   {ServerName: "a b"},
		} {
			if _, err := r.dialFrom(r.socket(":7778"), config); err == nil || !strings.Contains(err.Error(), words) {
				r.Errorf("got %v, want %q", err, words)
			}
		}
	})
}
