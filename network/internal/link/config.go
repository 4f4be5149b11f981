// Package link carries a game's messages over QUIC, and knows no engine.
//
// A connection has one stream, for reliable messages in order, and datagrams.
// The client opens it with a hello, and the server answers with a welcome or a
// reason for refusing. All that a peer can make the other side hold or do is
// bounded by [Limits], and a peer that passes one is dropped alone.
package link

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"time"

	"github.com/quic-go/quic-go"
)

const (
	// MaxMessage is the size of the largest reliable message, in bytes.
	MaxMessage = 1 << 20
	// MaxDatagram is the size of the largest datagram, on any path.
	MaxDatagram = 1024
	// MaxHello is the most bytes that a hello or a welcome carries.
	MaxHello = 4096

	// protocol is the version of the wire format, this package's and that of
	// the layers on it. It goes in the hello and not in alpn, so that a
	// mismatch can be told in words.
	protocol = 1
	alpn     = "carina"
	maxName  = 128 // bytes in the name of a game or a version
)

// Limits bound what one peer may do. A field that is zero has its default.
type Limits struct {
	// Timeout is how long the peer may be silent, and how long connecting or
	// closing may take. The default is 15 s.
	Timeout time.Duration
	// MessageSize is the most bytes in a message from the peer, up to
	// MaxMessage. The default is 64 KiB from a client, and 1 MiB from a server.
	MessageSize int
	// MessageRate and ByteRate are what the peer may send a second, datagrams
	// included; a negative one is no limit. The defaults are 500 and 256 KiB
	// from a client, and no limit from a server. A peer starts with 2 s of
	// credit and saves up to 30 s, so the burst after a stall passes.
	MessageRate, ByteRate int
	// Queue is how many bytes of reliable messages may wait for a slow peer.
	// The default is 4 MiB.
	Queue int
}

var (
	fromClient = Limits{Timeout: 15 * time.Second, MessageSize: 64 << 10, MessageRate: 500, ByteRate: 256 << 10, Queue: 4 << 20}
	fromServer = Limits{Timeout: 15 * time.Second, MessageSize: MaxMessage, MessageRate: -1, ByteRate: -1, Queue: 4 << 20}
)

// or fills in the defaults, and checks the result.
func (l Limits) or(d Limits) (Limits, error) {
	if l.MessageSize < 0 || l.MessageSize > MaxMessage {
		return l, fmt.Errorf("the limit on a message is %d bytes, and must be from 1 to %d", l.MessageSize, MaxMessage)
	}
	if l.Timeout < 0 || l.Queue < 0 {
		return l, errors.New("the time-out and the limit on queued output must not be negative")
	}
	return Limits{
		Timeout:     cmp.Or(l.Timeout, d.Timeout),
		MessageSize: cmp.Or(l.MessageSize, d.MessageSize),
		MessageRate: cmp.Or(l.MessageRate, d.MessageRate),
		ByteRate:    cmp.Or(l.ByteRate, d.ByteRate),
		Queue:       cmp.Or(l.Queue, d.Queue),
	}, nil
}

// ServerConfig sets up a [Listener].
type ServerConfig struct {
	// Game and Version must equal the client's.
	Game, Version string
	// CertFile and KeyFile name PEM files, which are read again when they
	// change. Without them the server has a development certificate.
	CertFile, KeyFile string
	// DevFile is where the development certificate and its key are kept. If it
	// is empty, each Listen makes a new one.
	DevFile string
	// Legacy adds RC6 and triple DES inside TLS. Clients follow the server.
	Legacy bool
	// Limits bound each client.
	Limits Limits
	// MaxConnections bounds the clients; the default is 1,024.
	MaxConnections int
	// MaxPending bounds the handshakes under way; the default is 256.
	MaxPending int
	// MaxPerAddress bounds the clients and handshakes from one IPv4 address or
	// IPv6 /64, loopback aside; the default is 64.
	MaxPerAddress int
	// Refused, if set, hears of each client that never reaches Accept. It is
	// called from many goroutines, and must not block.
	Refused func(from net.Addr, why *Error)
	// Log, if set, hears of certificates made and renewed.
	Log *slog.Logger
}

// ClientConfig sets up [Dial]. The server is trusted by the first of these that
// applies: Fingerprint; Roots; for a self-signed certificate, its pin or its
// first use; the system's roots.
type ClientConfig struct {
	// Game and Version must equal the server's.
	Game, Version string
	// Hello goes to the server's [Conn.Hello].
	Hello []byte
	// ServerName is the host as the player gave it, without a port, which the
	// certificate must name. The default is the address's IP.
	ServerName string
	// Fingerprint is the SHA-256 of the one certificate to trust, in hex.
	Fingerprint string
	// Roots holds the only authorities to trust, in PEM.
	Roots []byte
	// PinFile remembers the self-signed certificate first seen at each host and
	// port. If it is empty, nothing is remembered.
	PinFile string
	// TrustFirstUse accepts and pins an unknown self-signed certificate from
	// any address, as is always done on loopback. It needs a PinFile.
	TrustFirstUse bool
	// Limits bound the server.
	Limits Limits
	// Log, if set, hears of each certificate trusted on first use.
	Log *slog.Logger
}

func checkNames(game, version string) error {
	if len(game) > maxName || len(version) > maxName {
		return fmt.Errorf("the game's name and its version may have %d bytes each", maxName)
	}
	return nil
}

func orQuiet(log *slog.Logger) *slog.Logger {
	return cmp.Or(log, slog.New(slog.DiscardHandler))
}

// quicConfig lets the peer open so many streams, or none if that is negative.
func quicConfig(l Limits, streams int64) *quic.Config {
	const window = 512 << 10
	return &quic.Config{
		HandshakeIdleTimeout:           l.Timeout,
		MaxIdleTimeout:                 l.Timeout,
		KeepAlivePeriod:                min(time.Second, l.Timeout/4),
		MaxIncomingStreams:             streams,
		MaxIncomingUniStreams:          -1,
		InitialStreamReceiveWindow:     window,
		MaxStreamReceiveWindow:         window,
		InitialConnectionReceiveWindow: window,
		MaxConnectionReceiveWindow:     window,
		EnableDatagrams:                true,
		Tracer:                         newPacer,
	}
}

// A plainSocket hides what a socket has beyond net.PacketConn. quic-go prints a
// warning through package log unless it gets buffers of 7 MB, which is for a
// public server's operator to act on, not for a player or a test.
type plainSocket struct{ net.PacketConn }

func (s plainSocket) SetReadBuffer(size int) error {
	if c, ok := s.PacketConn.(interface{ SetReadBuffer(int) error }); ok {
		_ = c.SetReadBuffer(size) // the system's default will do
	}
	return nil
}

func (plainSocket) SetWriteBuffer(int) error { return nil }

func isLoopback(addr net.Addr) bool {
	udp, ok := addr.(*net.UDPAddr)
	return ok && udp.IP.IsLoopback()
}
