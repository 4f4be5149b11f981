package network

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/carina-engine/carina/network/internal/link"
)

// ServerOptions sets up [Plugin.Listen]. The zero value suits development. A file's
// name may start with an assign, such as "user:".
type ServerOptions struct {
	// Play makes the server a host, with a player of its own who sends, hears, joins
	// and leaves as the others do.
	Play bool
	// MaxPlayers counts the host and those who are away. The default is 1,024.
	MaxPlayers int
	// Admit, if set, decides on each new player. It runs on a goroutine of its own, so
	// it may wait for a database, but must not touch the game. The identity is kept in
	// [Player]; an error refuses, and the client is shown its text.
	Admit func(ctx context.Context, a Applicant) (identity string, err error)

	// Timeout is how long a client may be silent before it is away. The default is 15 s.
	Timeout time.Duration
	// Grace is how long a player may be away and still come back. The default is 30 s;
	// a negative one allows no reconnection.
	Grace time.Duration
	// MessageSize bounds a client's message, by default to 64 KiB. MessageRate and
	// ByteRate bound what it sends in a second, by default to 500 (or 8 a tick if that
	// is more) and 256 KiB; a negative one is no limit.
	MessageSize, MessageRate, ByteRate int
	// MaxPerAddress bounds the connections from one address other than loopback. The
	// default is 64.
	MaxPerAddress int

	// CertFile and KeyFile name a certificate and its key in PEM. Without them the
	// server has a development certificate, kept in DevFile. That is by default
	// "user:network/certificate.pem"; where there is no user:, each Listen makes one.
	CertFile, KeyFile, DevFile string
	// Legacy adds RC6 and triple DES inside TLS. Both are obsolete, and add no safety.
	Legacy bool
}

// Applicant is a client that asks to join.
type Applicant struct {
	Address string
	Ticket  string `doc:"what the client gave on connecting"`
}

// Listen makes this the server. An address without a host, such as ":7777", means
// loopback; "0.0.0.0:7777" takes players from other machines. Port 0 picks a free one,
// which [Plugin.Address] tells. A replay opens no socket.
func (p *Plugin) Listen(address string, options ServerOptions) error {
	if p.mustBeOpen(); p.ignored() {
		return nil
	} else if p.state != Offline {
		return fmt.Errorf("cannot listen while %v; disconnect first", p.state)
	}
	answer, err := p.journal.Sample("network.listen", func() ([]byte, error) {
		if err := p.listen(address, options); err != nil {
			return nil, err
		}
		var host uint32
		if options.Play {
			host = p.lastID.Add(1)
		}
		p.running.Go(p.server.accept)
		return fmt.Append(nil, p.server.listener.Addr(), " ", host), nil
	})
	if err != nil {
		return fmt.Errorf("cannot listen on %s: %w", address, err)
	}
	bound, host, _ := strings.Cut(string(answer), " ")
	p.now(event{what: listening, address: bound})
	if id, _ := strconv.ParseUint(host, 10, 32); id != 0 {
		p.now(event{what: hosted, player: PlayerID(id)})
	}
	return nil
}

func (p *Plugin) listen(address string, o ServerOptions) (err error) {
	if o.MaxPlayers < 0 {
		return errors.New("the most players must not be negative")
	}
	o.MaxPlayers, o.Grace = cmp.Or(o.MaxPlayers, 1024), max(cmp.Or(o.Grace, 30*time.Second), 0)
	o.Timeout = cmp.Or(o.Timeout, defaultTimeout)
	log := p.app.Log
	config := link.ServerConfig{
		Game: p.Game, Version: p.Version, Legacy: o.Legacy, Log: log, MaxPerAddress: o.MaxPerAddress,
		// There is room for those who come back, and those who are told that it is full.
		MaxConnections: 2*min(o.MaxPlayers, 1<<24) + 256,
		Limits: link.Limits{
			Timeout: o.Timeout, MessageSize: o.MessageSize, ByteRate: o.ByteRate, Queue: 2 * mostBacklog,
			MessageRate: cmp.Or(o.MessageRate, max(500, 8*p.app.Systems.TickRate())),
		},
		Refused: func(from net.Addr, why *link.Error) {
			reason, _ := reasonOf(why)
			p.traffic.refuse(log, from, reason)
		},
	}
	var problems [3]error
	config.CertFile, problems[0] = p.file(o.CertFile, "")
	config.KeyFile, problems[1] = p.file(o.KeyFile, "")
	config.DevFile, problems[2] = p.file(o.DevFile, "user:network/certificate.pem")
	if address, err = completed(address); err != nil {
		return err
	} else if err := cmp.Or(problems[:]...); err != nil {
		return err
	}
	if p.stopped != nil {
		<-p.stopped // the last server may still hold the port
	}
	socket, err := p.openSocket(address, true)
	if err != nil {
		return err
	}
	listener, err := link.Listen(socket, config)
	if err != nil {
		return err
	}
	s := &server{p: p, options: o, log: log, listener: listener, epoch: p.epoch + 1, seats: map[token]*seat{}, tokens: map[PlayerID]token{}}
	s.ctx, s.cancel = context.WithCancel(p.ctx)
	p.server = s
	return nil
}

// Fingerprint returns that of a server's certificate, for [ClientOptions], or "".
func (p *Plugin) Fingerprint() (fingerprint string) {
	if p.server != nil {
		fingerprint = p.server.listener.Fingerprint()
	}
	return p.journal.Text("network.fingerprint", "", fingerprint)
}
