package link

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"fmt"
	"net"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/carina-engine/carina/network/nettest"
)

var awful = nettest.Faults{Loss: 0.2, Delay: 100 * time.Millisecond, Jitter: 20 * time.Millisecond, Reorder: 0.05, Duplicate: 0.05}

// A rig is a server on a network in memory, which welcomes everybody.
type rig struct {
	*testing.T
	net      nettest.Network
	listener *Listener
	conns    chan *Conn
	refusals chan *Error
}

// run calls f in a bubble, whose end also proves that no goroutine is left.
func run(t *testing.T, f func(r *rig)) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		f(&rig{T: t, conns: make(chan *Conn, 64), refusals: make(chan *Error, 64)})
	})
}

func (r *rig) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *rig) socket(address string) net.PacketConn {
	socket, err := r.net.Listen(address)
	r.must(err)
	return socket
}

func (r *rig) serve(config ServerConfig) { r.serveOn(r.socket("127.0.0.1:7777"), config) }

func (r *rig) serveOn(socket net.PacketConn, config ServerConfig) {
	config.Refused = func(_ net.Addr, why *Error) { r.refusals <- why }
	l, err := Listen(socket, config)
	r.must(err)
	r.listener = l
	r.Cleanup(func() { l.Close(r.Context(), "") })
	go func() {
		for {
			c, err := l.Accept(context.Background())
			if err != nil {
				return
			}
			if c.Welcome(append([]byte("re: "), c.Hello()...)) == nil {
				r.conns <- c
			}
		}
	}()
}

func (r *rig) dialFrom(socket net.PacketConn, config ClientConfig) (*Conn, error) {
	c, err := Dial(r.Context(), socket, r.listener.Addr(), config)
	if err == nil {
		r.Cleanup(func() { c.Wait(r.Context()) })
	}
	return c, err
}

func (r *rig) dial(config ClientConfig) error {
	_, err := r.dialFrom(r.socket(":0"), config)
	return err
}

// pair connects a client over a link with faults.
func (r *rig) pair(faults nettest.Faults) (client, server *Conn, link *nettest.Link) {
	r.Helper()
	link = nettest.Wrap(r.socket(":0"), 1, faults)
	client, err := r.dialFrom(link, ClientConfig{})
	r.must(err)
	return client, <-r.conns, link
}

// drain receives until the connection ends.
func drain(c *Conn) ([]Message, error) { return drainFor(c, 5*time.Minute) }

func drainFor(c *Conn, limit time.Duration) (got []Message, end error) {
	ctx, cancel := context.WithTimeout(context.Background(), limit)
	defer cancel()
	for {
		m, err := c.Receive(ctx)
		if err != nil {
			return got, err
		}
		got = append(got, m)
	}
}

func ending(c *Conn) error {
	_, err := drain(c)
	return err
}

func (r *rig) expect(err error, cause Cause, words string) {
	r.Helper()
	if e, ok := errors.AsType[*Error](err); !ok || e.Cause != cause || !strings.Contains(e.Reason, words) {
		r.Fatalf("got %#v, want the cause %v and the words %q", err, cause, words)
	}
}

// works checks that each way of sending arrives, in both directions.
func (r *rig) works(a, b *Conn) {
	r.Helper()
	for range 2 {
		for i, send := range []func(uint32, []byte) error{a.Send, a.SendLogin, a.SendDatagram} {
			for _, data := range [][]byte{nil, bytes.Repeat([]byte{byte(i)}, MaxDatagram)} {
				r.must(send(1<<32-1, data))
				m, err := b.Receive(r.Context())
				r.must(err)
				if m.Kind != 1<<32-1 || !bytes.Equal(m.Data, data) || m.Reliable != (i < 2) {
					r.Fatalf("way %d delivered %+v", i, m)
				}
			}
		}
		a, b = b, a
	}
}

func TestHelloAndMessages(t *testing.T) {
	for _, legacy := range []bool{false, true} {
		run(t, func(r *rig) {
			r.serve(ServerConfig{Game: "keep", Version: "2", Legacy: legacy})
			client, err := r.dialFrom(r.socket(":0"), ClientConfig{Game: "keep", Version: "2", Hello: []byte("token")})
			r.must(err)
			server := <-r.conns
			if string(server.Hello()) != "token" || string(client.Hello()) != "re: token" {
				r.Errorf("the hellos are %q and %q", server.Hello(), client.Hello())
			}
			r.works(client, server)
			if sealed := client.legacy.streamOut != nil && server.legacy.datagramOut != nil; sealed != legacy {
				r.Errorf("sealed is %v with Legacy %v", sealed, legacy)
			}
			r.must(server.Send(1, make([]byte, MaxMessage)))
			if m, err := client.Receive(r.Context()); err != nil || len(m.Data) != MaxMessage {
				r.Errorf("the largest message came as %d bytes: %v", len(m.Data), err)
			}
		})
	}
}

func TestOverUDP(t *testing.T) {
	r := &rig{T: t, conns: make(chan *Conn, 1), refusals: make(chan *Error, 1)}
	udp := func() net.PacketConn {
		socket, err := net.ListenPacket("udp", "127.0.0.1:0")
		r.must(err)
		return socket
	}
	r.serveOn(udp(), ServerConfig{})
	client, err := r.dialFrom(udp(), ClientConfig{Fingerprint: r.listener.Fingerprint()})
	r.must(err)
	r.must((<-r.conns).Send(1, []byte("last")))
	r.listener.Close(t.Context(), "closing time")
	got, err := drain(client)
	r.expect(err, Closed, "closing time")
	if len(got) != 1 || string(got[0].Data) != "last" {
		t.Errorf("got %v", got)
	}
}

func TestFiveMinutesOfAnAwfulLink(t *testing.T) {
	const seconds, rate = 300, 5
	run(t, func(r *rig) {
		r.serve(ServerConfig{Legacy: true})
		client, server, _ := r.pair(awful)
		var wg sync.WaitGroup
		for _, c := range []*Conn{client, server} {
			wg.Go(func() {
				for i := range uint32(seconds * rate) {
					if err := errors.Join(c.Send(i, fmt.Append(nil, i)), c.SendDatagram(i, nil)); err != nil {
						r.Error(err)
						return
					}
					time.Sleep(time.Second / rate)
				}
			})
			wg.Go(func() {
				datagrams := map[uint32]bool{}
				for next := uint32(0); next < seconds*rate; {
					m, err := c.Receive(r.Context())
					switch {
					case err != nil, m.Reliable && (m.Kind != next || string(m.Data) != fmt.Sprint(next)), !m.Reliable && datagrams[m.Kind]:
						r.Errorf("got %+v, %v while waiting for %d", m, err, next)
						return
					case m.Reliable:
						next++
					default:
						datagrams[m.Kind] = true
					}
				}
				if share := float64(len(datagrams)) / (seconds * rate); share < 0.7 || share > 0.87 {
					r.Errorf("%.2f of the datagrams came through 20%% loss", share)
				}
			})
		}
		wg.Wait()
		if rtt := client.RTT(); rtt < 150*time.Millisecond || rtt > 400*time.Millisecond {
			r.Errorf("the round trip is %v", rtt)
		}
	})
}

func TestCloseComesAfterWhatWasSent(t *testing.T) {
	run(t, func(r *rig) {
		r.serve(ServerConfig{})
		for i := range 6 {
			from, to, link := r.pair(nettest.Faults{Delay: awful.Delay})
			link.Set(awful)
			if i%2 == 1 {
				from, to = to, from
			}
			for n := range uint32(10 + i) {
				r.must(from.Send(n, make([]byte, 500)))
			}
			from.Close("bye\n\x1b[2J\xff")
			r.expect(from.Send(1, nil), Closed, "bye")
			got, err := drain(to)
			if want := (Error{Closed, "bye  [2J", true}); len(got) != 10+i || *explain(err) != want {
				r.Fatalf("got %d of %d messages, then %#v", len(got), 10+i, err)
			}
			from.Wait(r.Context())
		}
	})
}

func TestBothCloseAtOnce(t *testing.T) {
	run(t, func(r *rig) {
		r.serve(ServerConfig{})
		client, server, _ := r.pair(nettest.Faults{Delay: awful.Delay})
		start := time.Now()
		client.Close("mine")
		server.Close("yours")
		client.Wait(r.Context())
		server.Wait(r.Context())
		if took := time.Since(start); took > time.Second {
			r.Errorf("closing took %v", took)
		}
	})
}

func TestCongestionDelaysLittleAndStarvesNothing(t *testing.T) {
	run(t, func(r *rig) {
		r.serve(ServerConfig{})
		client, server, link := r.pair(nettest.Faults{Delay: awful.Delay})
		link.Set(awful)
		start := time.Now()
		var sending sync.WaitGroup
		defer sending.Wait()
		defer server.Close("")
		sending.Go(func() { // 80 KB/s, several times what the path takes
			for data := make([]byte, MaxDatagram); server.SendDatagram(1, data) == nil; time.Sleep(time.Second / 80) {
				binary.BigEndian.PutUint64(data, uint64(time.Since(start)))
			}
		})
		time.Sleep(5 * time.Second)
		_, _ = drainFor(client, 0)
		r.must(server.Send(2, make([]byte, 100<<10)))
		var count, delay time.Duration
		for {
			m, err := client.Receive(r.Context())
			r.must(err)
			if m.Reliable {
				break
			}
			count++
			delay += time.Since(start) - time.Duration(binary.BigEndian.Uint64(m.Data))
		}
		took := time.Since(start) - 5*time.Second
		r.Logf("100 KiB took %v, beside %d datagrams with a mean delay of %v", took, count, delay/count)
		if took > 45*time.Second || count < 30 || delay/count > 600*time.Millisecond || server.Stats().DatagramsDropped == 0 {
			r.Fail()
		}
	})
}

func TestABurstOfDatagramsOnAGoodLink(t *testing.T) {
	run(t, func(r *rig) {
		r.serve(ServerConfig{})
		client, server, _ := r.pair(nettest.Faults{Delay: 10 * time.Millisecond})
		for i := range uint32(120) {
			r.must(server.SendDatagram(i, make([]byte, i)))
		}
		got, err := drainFor(client, 50*time.Millisecond)
		if s := server.Stats(); !errors.Is(err, context.DeadlineExceeded) || len(got) != 120 || s.Backlog != 0 || s.BytesSent < 120*119/2 {
			r.Errorf("got %d of 120, %v, with %+v", len(got), err, s)
		}
	})
}

func TestSilence(t *testing.T) {
	run(t, func(r *rig) {
		r.serve(ServerConfig{})
		client, server, link := r.pair(nettest.Faults{})
		time.Sleep(time.Minute)
		r.works(client, server)

		link.Set(nettest.Faults{Loss: 1})
		start := time.Now()
		r.expect(ending(client), TimedOut, "in time")
		r.expect(ending(server), TimedOut, "in time")
		if took := time.Since(start); took < 14*time.Second || took > 17*time.Second {
			r.Errorf("the time-out took %v", took)
		}

		_, err := r.dialFrom(nettest.Wrap(r.socket(":0"), 1, nettest.Faults{Loss: 1}), ClientConfig{})
		r.expect(err, TimedOut, "no answer from a server at 127.0.0.1:7777")
	})
}

func TestARestartIsNoticedAtOnce(t *testing.T) {
	config := ServerConfig{DevFile: t.TempDir() + "/dev.pem"}
	run(t, func(r *rig) {
		socket := nettest.Wrap(r.socket(":7777"), 1, nettest.Faults{})
		r.serveOn(socket, config)
		client, _, _ := r.pair(nettest.Faults{})
		socket.Set(nettest.Faults{Loss: 1})
		now, cancel := context.WithCancel(r.Context())
		cancel()
		r.listener.Close(now, "")
		r.serve(config)
		r.must(client.Send(1, make([]byte, 100)))
		r.expect(ending(client), Lost, "restarted")
	})
}

func TestRefusalAndCancelling(t *testing.T) {
	run(t, func(r *rig) {
		l, err := Listen(r.socket(":0"), ServerConfig{})
		r.must(err)
		defer l.Close(r.Context(), "")
		r.listener = l
		go func() {
			if c, err := l.Accept(r.Context()); err == nil {
				c.Close("you are banned")
			}
		}()
		r.expect(r.dial(ClientConfig{}), Closed, "you are banned")

		ctx, cancel := context.WithCancel(r.Context())
		time.AfterFunc(time.Second, cancel)
		_, err = Dial(ctx, r.socket(":0"), l.Addr(), ClientConfig{})
		r.expect(err, Closed, "cancelled")
	})
}

func TestMismatchIsToldToBothSides(t *testing.T) {
	run(t, func(r *rig) {
		r.serve(ServerConfig{Game: "keep", Version: "2"})
		for words, config := range map[string]ClientConfig{
			`the server has version "2", and the client "1"`:        {Game: "keep", Version: "1"},
			`the server runs the game "keep", and the client "a\n"`: {Game: "a\n", Version: "2"},
		} {
			r.expect(r.dial(config), Mismatch, words)
			r.expect(<-r.refusals, Mismatch, words)
		}
	})
}
