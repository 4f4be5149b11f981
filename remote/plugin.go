package remote

import (
	"errors"
	"fmt"
	"log/slog"
	"net/netip"
	"slices"
	"sync"
	"time"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/console"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/consolex"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/internal/journal"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/systems"
)

const (
	serveSystem = "remote.serve"
	servicePath = "/sys/servers/remote"
)

// Plugin is the service /sys/servers/remote. It needs the console's plugin, and
// opens no port until [Plugin.Listen] is called. Its methods are for the
// goroutine that runs the game.
type Plugin struct {
	app     *app.App
	console *console.Plugin
	journal *journal.Journal
	limits  limits
	// allowed is the address that Go asked for. Until there is one a script cannot
	// listen, and then only on that host or a loopback one.
	allowed netip.AddrPort
	last    netip.AddrPort // where it listens, or did
	server  *server        // nil when it does not listen
	running sync.WaitGroup // the goroutines of this server and of earlier ones

	clients []*client
	turn    int // the index of the client to serve next
}

// limits bounds what clients can cost the game.
type limits struct {
	clients   int           // connections that gave the token
	strangers int           // connections that have yet to
	hello     time.Duration // to give it
	write     time.Duration // to take one reply
	farewell  time.Duration // to take the last replies of a server that stopped
	frame     time.Duration // of a frame, after which no request is begun
	rest      time.Duration // the longest that a client waits after it overran that
}

var usualLimits = limits{
	clients: 32, strangers: 64,
	hello: 5 * time.Second, write: 10 * time.Second, farewell: time.Second, frame: 2 * time.Millisecond, rest: time.Second,
}

// service is the component of /sys/servers/remote. The state is the plugin's.
type service struct{}

// Open implements [app.Plugin].
func (p *Plugin) Open(a *app.App) (err error) {
	if p.console, err = app.Find[*console.Plugin](a); err != nil {
		return err
	}
	p.app, p.limits, p.journal = a, usualLimits, journal.Of(a.World)
	consolex.OnReplay(p.console, requestKind, p.repeat)
	r := a.Registry
	registry.ServiceAs(r, "remote", "RemoteServer", service{}).Doc("Serves the console and the registry to other programs.").
		Property("address", "Where it listens, such as 127.0.0.1:8379; empty when it does not.", func(ecs.Entity) string { return p.Address() }, nil).
		Property("clients", "The addresses of the connected clients.", func(ecs.Entity) []string { return p.clientAddresses() }, nil).
		Method("listen(address?)", "Listens again, or at another address. Only a game that was started with --remote can.",
			func(_ ecs.Entity, address string) error {
				_, err := p.journal.Sample("remote.listen", func() ([]byte, error) { return nil, p.listenAgain(address) })
				return err
			}).
		Method("stop()", "Stops listening, and disconnects the clients.", func(ecs.Entity) { p.stopUnlessReplayed() })
	r.AliasClass("RemoteServer", "nRemoteServer")
	registryx.SetRestart(r, "remote", p.reopen, func() error { p.stopUnlessReplayed(); return nil })
	return nil
}

// Listen serves clients at an address, in place of any earlier one, and writes
// a new token to the file where [Dial] finds it. The host is an IP address or
// localhost; it and the port may be left to [DefaultAddress], and port 0 picks a
// free one. The error for a malformed address is a [net.AddrError]. Scripts can
// start the server only after this has.
func (p *Plugin) Listen(address string) error {
	if p.app == nil {
		panic("remote: pass the Plugin to App.Use before calling Listen")
	}
	wanted, err := listenAddress(address)
	if err != nil {
		return err
	}
	if _, present := p.app.Registry.Lookup(servicePath); !present {
		return fmt.Errorf("%s was deleted; create it again first", servicePath)
	}
	if err = p.start(wanted); err == nil {
		p.allowed = wanted
	}
	return err
}

func (p *Plugin) listenAgain(address string) error {
	if !p.allowed.IsValid() {
		return errors.New("remote access is off; start the game with --remote")
	}
	if address == "" {
		return p.reopen()
	}
	wanted, err := listenAddress(address)
	if err != nil {
		return err
	}
	if err = checkReach(p.allowed, wanted); err != nil {
		return err
	}
	return p.start(wanted)
}

func checkReach(allowed, wanted netip.AddrPort) error {
	if wanted.Addr() != allowed.Addr() && !wanted.Addr().IsLoopback() {
		return fmt.Errorf("other machines could reach %v; to allow that, start the game with --remote=%[1]v", wanted)
	}
	return nil
}

// reopen listens where clients last found the game, if they ever could.
func (p *Plugin) reopen() error {
	if !p.allowed.IsValid() || p.replayed() {
		return nil
	}
	return p.start(p.last)
}

func (p *Plugin) start(address netip.AddrPort) error {
	if p.server != nil && p.server.address == address {
		return nil
	}
	s, err := newServer(address, p.limits, &p.running)
	if err != nil {
		return err
	}
	p.Stop()
	p.server, p.last = s, s.address
	if !p.app.Systems.Has(serveSystem) {
		p.app.Systems.Add(systems.FrameInput, serveSystem, p.serve)
	}
	announce(p.app.Log, s.address, s.tokenPath)
	return nil
}

func announce(log *slog.Logger, address netip.AddrPort, tokenPath string) {
	log.Info(fmt.Sprintf("remote access on %v, with the token in %s", address, tokenPath))
	if !address.Addr().IsLoopback() {
		log.Warn(fmt.Sprintf("other machines can reach %v, and the traffic, token included, is not encrypted; an SSH tunnel to a loopback address is safer", address))
	}
}

// Address returns the host and port at which it listens, or "" if it does not.
func (p *Plugin) Address() string {
	if p.server == nil {
		return ""
	}
	return p.server.address.String()
}

func (p *Plugin) clientAddresses() (addresses []string) {
	p.admit()
	for _, c := range p.clients {
		if !c.dropped {
			addresses = append(addresses, c.link.conn.RemoteAddr().String())
		}
	}
	return addresses
}

// Stop frees the port, removes the token and disconnects the clients. Replies
// that are ready are still sent, in the background.
func (p *Plugin) Stop() {
	if p.server == nil {
		return
	}
	if err := p.server.stop(); err != nil {
		p.app.Log.Warn(err.Error())
	}
	p.admit()
	p.server = nil
	for _, c := range p.clients {
		// A client whose own request this is gets its answer first.
		if c.dismissed = true; !c.busy {
			c.drop()
		}
	}
}

// Close stops the server, and waits up to a second for the last replies to go.
func (p *Plugin) Close() error {
	p.Stop()
	for _, c := range p.clients {
		c.drop()
	}
	p.running.Wait()
	return nil
}

func (p *Plugin) admit() {
	if p.server != nil {
		for _, l := range p.server.takeArrivals() {
			p.clients = append(p.clients, &client{plugin: p, link: l})
		}
	}
}

// serve runs one request of each client in turn, until none waits or the
// frame's share of time is spent. The next frame goes on from there.
func (p *Plugin) serve(systems.Tick) {
	p.admit()
	if len(p.clients) == 0 {
		return
	}
	start := time.Now()
	for idle, now := 0, start; idle < len(p.clients) && !p.app.Quitting(); {
		c := p.clients[p.turn%len(p.clients)]
		p.turn = (p.turn + 1) % len(p.clients)
		if idle++; now.Before(c.restsUntil) || !c.step() {
			continue
		}
		began := now
		idle, now = 0, time.Now()
		// A request cannot be interrupted, but a stream of heavy ones can be spaced out.
		if took := now.Sub(began); took > p.limits.frame {
			c.restsUntil = now.Add(min(3*took, p.limits.rest))
		}
		if now.Sub(start) >= p.limits.frame {
			break
		}
	}
	p.clients = slices.DeleteFunc(p.clients, func(c *client) bool { return c.dropped })
}
