package network

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/netip"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/network/internal/link"
	"github.com/carina-engine/carina/network/nettest"
)

const loopback = "127.0.0.1"

// completed puts loopback in place of a missing host.
func completed(address string) (string, error) {
	host, port, err := net.SplitHostPort(strings.TrimSpace(address))
	if _, bad := strconv.ParseUint(port, 10, 16); err != nil || bad != nil {
		return "", errors.New(`an address is a host and a port, such as "127.0.0.1:7777" or ":7777"`)
	} else if strings.EqualFold(host, "localhost") {
		host = ""
	}
	return net.JoinHostPort(cmp.Or(host, loopback), port), nil
}

// file returns where a file is on disk. The fallback counts only where its assign exists.
func (p *Plugin) file(name, fallback string) (string, error) {
	if name == "" {
		if path, err := p.app.Assets.Path(asset.ID(fallback)); err == nil && fallback != "" && p.Sockets == nil && filepath.IsAbs(path) {
			return path, nil
		}
		return "", nil
	}
	if !hasAssign(name) {
		return name, nil
	}
	return p.app.Assets.Path(asset.ID(name))
}

// hasAssign tells "user:x" from "x" and `C:\x`.
func hasAssign(name string) bool {
	assign, _, ok := strings.Cut(name, ":")
	return ok && len(assign) > 1 && !strings.ContainsAny(assign, `/\`)
}

// dial may run on any goroutine.
func (p *Plugin) dial(ctx context.Context, address string, config link.ClientConfig) (*link.Conn, error) {
	to, err := resolve(ctx, address)
	if err != nil {
		return nil, err
	}
	from := netip.IPv6Unspecified()
	if to.Addr().IsLoopback() {
		from = to.Addr()
	} else if to.Addr().Is4() {
		from = netip.IPv4Unspecified()
	}
	socket, err := p.openSocket(netip.AddrPortFrom(from, 0).String(), false)
	if err != nil {
		return nil, err
	}
	return link.Dial(ctx, socket, net.UDPAddrFromAddrPort(to), config)
}

// resolve prefers IPv4, which a server is likelier to listen on.
func resolve(ctx context.Context, address string) (netip.AddrPort, error) {
	if to, err := netip.ParseAddrPort(address); err == nil {
		return to, nil
	}
	host, port, _ := net.SplitHostPort(address) // it was completed
	number, _ := strconv.ParseUint(port, 10, 16)
	found, err := net.DefaultResolver.LookupNetIP(ctx, "ip", host)
	if err != nil {
		return netip.AddrPort{}, err
	}
	best := found[0].Unmap()
	for _, ip := range found {
		if ip = ip.Unmap(); ip.Is4() && !best.Is4() {
			best = ip
		}
	}
	return netip.AddrPortFrom(best, uint16(number)), nil
}

func (p *Plugin) openSocket(address string, serving bool) (socket net.PacketConn, err error) {
	if p.Sockets != nil {
		socket, err = p.Sockets(address)
	} else {
		socket, err = net.ListenPacket("udp", address)
	}
	if err != nil {
		return nil, err
	}
	f := &p.faults
	f.mu.Lock()
	defer f.mu.Unlock()
	// QUIC does more with a socket that it can see, such as answering from the address
	// that a packet came to.
	if udp, ok := socket.(*net.UDPConn); ok && serving && f.now == (nettest.Faults{}) && !udp.LocalAddr().(*net.UDPAddr).IP.IsLoopback() {
		f.socket = nil
		return socket, nil
	}
	f.socket = &spoilable{PacketConn: socket}
	f.apply()
	return f.socket, nil
}

// faults is what [Plugin.Simulate] has asked for.
type faults struct {
	mu     sync.Mutex
	now    nettest.Faults
	socket *spoilable // the latest
	seed   uint64
}

func (f *faults) apply() {
	s := f.socket
	if s == nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if l := s.link.Load(); l != nil {
		l.Set(f.now)
	} else if f.now != (nettest.Faults{}) && !s.closed {
		f.seed++
		s.link.Store(nettest.Wrap(s.PacketConn, f.seed, f.now))
	}
}

// Simulate spoils this end's packets in both directions, from now on and on later
// connections. The zero Faults mend the link, and a Loss of 1 cuts it. A server on
// another address than loopback must have faults before it listens.
func (p *Plugin) Simulate(faults nettest.Faults) error {
	for _, chance := range []float64{faults.Loss, faults.Reorder, faults.Duplicate} {
		if chance < 0 || chance > 1 {
			return fmt.Errorf("a chance is from 0 to 1, not %v", chance)
		}
	}
	if min(faults.Delay, faults.Jitter) < 0 || max(faults.Delay, faults.Jitter) > 10*time.Second {
		return errors.New("the delay and the jitter are from 0 to 10 seconds")
	}
	f := &p.faults
	f.mu.Lock()
	defer f.mu.Unlock()
	if p.server != nil && f.socket == nil && faults != (nettest.Faults{}) {
		return errors.New("a server that other machines can reach must be given faults before it listens; or give them to a client")
	}
	f.now = faults
	f.apply()
	return nil
}

// spoilable is a socket that costs nothing until it is given faults.
type spoilable struct {
	net.PacketConn
	link   atomic.Pointer[nettest.Link]
	mu     sync.Mutex
	closed bool
}

func (s *spoilable) current() net.PacketConn {
	if l := s.link.Load(); l != nil {
		return l
	}
	return s.PacketConn
}

func (s *spoilable) ReadFrom(b []byte) (int, net.Addr, error) { return s.current().ReadFrom(b) }

func (s *spoilable) WriteTo(b []byte, to net.Addr) (int, error) { return s.current().WriteTo(b, to) }

// SetReadDeadline also reaches a read that began before the faults did.
func (s *spoilable) SetReadDeadline(t time.Time) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return errors.Join(s.current().SetReadDeadline(t), s.PacketConn.SetReadDeadline(t))
}

func (s *spoilable) SetReadBuffer(size int) error {
	if c, ok := s.PacketConn.(interface{ SetReadBuffer(int) error }); ok {
		return c.SetReadBuffer(size)
	}
	return errors.ErrUnsupported
}

func (s *spoilable) Close() error {
	s.mu.Lock()
	s.closed = true
	s.mu.Unlock()
	return s.current().Close()
}
