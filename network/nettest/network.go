// Package nettest tries a game on a bad network, or on none.
//
// [Wrap] adds seeded loss, delay, jitter, reordering and duplicates to any
// [net.PacketConn]. A [Network] carries packets in memory. Both work inside a
// [testing/synctest] bubble, where minutes of play take a moment; make them
// inside the bubble, and close them before it ends.
package nettest

import (
	"bytes"
	"fmt"
	"net"
	"net/netip"
	"strings"
	"sync"
	"syscall"
	"time"
)

// A Network carries packets between its sockets in memory, at once and in
// order. Like UDP, it drops those that nobody listens for, and those that find
// 4,096 others unread. The zero value is ready to use.
type Network struct {
	mu       sync.RWMutex
	sockets  map[netip.AddrPort]*socket
	lastPort uint16
}

// Listen opens a socket, whose addresses are [*net.UDPAddr]. The address is an
// IP address and a port, such as "127.0.0.1:7777". No host, "localhost" and
// "0.0.0.0" mean 127.0.0.1, and port 0 picks a free one.
func (n *Network) Listen(address string) (net.PacketConn, error) {
	if address = strings.TrimPrefix(address, "localhost"); strings.HasPrefix(address, ":") {
		address = "0.0.0.0" + address
	}
	at, err := netip.ParseAddrPort(address)
	if err != nil {
		return nil, fmt.Errorf("nettest: listen on %q: %w", address, err)
	}
	ip := at.Addr().Unmap()
	if ip.IsUnspecified() {
		ip = netip.AddrFrom4([4]byte{127, 0, 0, 1})
	}
	at = netip.AddrPortFrom(ip, at.Port())

	n.mu.Lock()
	defer n.mu.Unlock()
	const firstPort, ports = 32768, 32768
	for try := 0; at.Port() == 0 && try < ports; try++ {
		n.lastPort = max(n.lastPort+1, firstPort)
		if free := netip.AddrPortFrom(ip, n.lastPort); n.sockets[free] == nil {
			at = free
		}
	}
	if at.Port() == 0 || n.sockets[at] != nil {
		return nil, fmt.Errorf("nettest: listen on %s: %w", at, syscall.EADDRINUSE)
	}
	if n.sockets == nil {
		n.sockets = map[netip.AddrPort]*socket{}
	}
	s := &socket{inbox: newInbox(), network: n, at: at, addr: net.UDPAddrFromAddrPort(at)}
	n.sockets[at] = s
	return s, nil
}

type socket struct {
	*inbox
	network *Network
	at      netip.AddrPort
	addr    *net.UDPAddr
}

func (s *socket) WriteTo(p []byte, addr net.Addr) (int, error) {
	if s.isClosed() {
		return 0, net.ErrClosed
	}
	udp, ok := addr.(*net.UDPAddr)
	if !ok {
		return 0, fmt.Errorf("nettest: %v is not a UDP address", addr)
	}
	at := udp.AddrPort()
	s.network.mu.RLock()
	to := s.network.sockets[netip.AddrPortFrom(at.Addr().Unmap(), at.Port())]
	s.network.mu.RUnlock()
	if to != nil {
		to.put(packet{data: bytes.Clone(p), addr: s.addr})
	}
	return len(p), nil
}

func (s *socket) Close() error {
	if !s.shut() {
		return net.ErrClosed
	}
	s.network.mu.Lock()
	defer s.network.mu.Unlock()
	delete(s.network.sockets, s.at)
	return nil
}

func (s *socket) LocalAddr() net.Addr { return s.addr }

func (*socket) SetWriteDeadline(time.Time) error { return nil }
