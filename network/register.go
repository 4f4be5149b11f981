package network

import (
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/network/nettest"
	"github.com/carina-engine/carina/registry"
)

// settings is the service's component.
type settings struct{}

type listenOptions struct {
	Play          bool    `doc:"the server has a player of its own"`
	MaxPlayers    int     `min:"0" doc:"1,024 by default"`
	Timeout       float64 `min:"0" max:"3600" doc:"seconds that a client may be silent; 15 by default"`
	Grace         float64 `min:"-1" max:"3600" doc:"seconds in which a player may reconnect; 30 by default, and -1 for none"`
	MessageSize   int     `min:"0" doc:"the most bytes in a client's message; 65,536 by default"`
	MessageRate   int     `doc:"the most messages a second from a client; 500 by default"`
	ByteRate      int     `doc:"the most bytes a second from a client; 262,144 by default"`
	MaxPerAddress int     `min:"0" doc:"the most connections from one address other than loopback; 64 by default"`
	CertFile      string  `doc:"a certificate in PEM; without one the server has a development certificate"`
	KeyFile       string  `doc:"its key"`
	DevFile       string  `doc:"where under user: or temp: the development certificate is kept"`
	Legacy        bool    `doc:"adds the obsolete RC6 and triple DES inside TLS"`
}

type connectOptions struct {
	Ticket        string  `doc:"text for the server's admission"`
	Timeout       float64 `min:"0" max:"3600" doc:"seconds that connecting may take, and the server be silent; 15 by default"`
	NoReconnect   bool    `doc:"the session ends when its connection breaks"`
	Fingerprint   string  `doc:"that of the one certificate to trust"`
	RootsFile     string  `doc:"the only authorities to trust, in PEM"`
	PinFile       string  `doc:"where under user: or temp: the pins are kept"`
	TrustFirstUse bool    `doc:"accepts and pins an unknown self-signed certificate, as is always done on loopback"`
}

func duration(seconds float64) time.Duration {
	return time.Duration(min(max(seconds, -1e6), 1e6) * float64(time.Second))
}

// homed keeps a script's file within the assigns.
func homed(name string) string {
	if name != "" && !hasAssign(name) {
		return "home:" + name
	}
	return name
}

// checkWritten keeps a file that is written where scripts may write.
func checkWritten(option, name string) error {
	if name != "" && !strings.HasPrefix(name, "user:") && !strings.HasPrefix(name, "temp:") {
		return fmt.Errorf(`%s is written to, so it must start with "user:" or "temp:", as %q does not`, option, name)
	}
	return nil
}

// scriptSession is what a script last began. Top-level code runs again when it is
// edited, so to begin the same again changes nothing.
type scriptSession struct {
	epoch   uint64
	address string
	options any
}

func (p *Plugin) beginForScript(address string, options any, begin func() error) error {
	whole, _ := completed(address) // begin tells of a bad one
	if last := p.scriptSession; p.state != Offline && last.epoch == p.epoch && last.address == whole && reflect.TypeOf(last.options) == reflect.TypeOf(options) {
		if last.options != options {
			return fmt.Errorf("cannot change the options while %v; disconnect first, or restart the game", p.state)
		}
		return nil
	}
	epoch := p.epoch
	err := begin()
	if p.epoch != epoch {
		p.scriptSession = scriptSession{p.epoch, whole, options}
	}
	return err
}

func (p *Plugin) listenForScript(_ ecs.Entity, address string, o listenOptions) error {
	if err := checkWritten("devFile", o.DevFile); err != nil {
		return err
	}
	return p.beginForScript(address, o, func() error {
		return p.Listen(address, ServerOptions{
			Play: o.Play, MaxPlayers: o.MaxPlayers, Timeout: duration(o.Timeout), Grace: duration(o.Grace), Legacy: o.Legacy,
			MessageSize: o.MessageSize, MessageRate: o.MessageRate, ByteRate: o.ByteRate, MaxPerAddress: o.MaxPerAddress,
			CertFile: homed(o.CertFile), KeyFile: homed(o.KeyFile), DevFile: o.DevFile,
		})
	})
}

func (p *Plugin) connectForScript(_ ecs.Entity, address string, o connectOptions) error {
	if err := checkWritten("pinFile", o.PinFile); err != nil {
		return err
	}
	return p.beginForScript(address, o, func() error {
		return p.Connect(address, ClientOptions{
			Ticket: o.Ticket, Timeout: duration(o.Timeout), NoReconnect: o.NoReconnect,
			Fingerprint: o.Fingerprint, RootsFile: homed(o.RootsFile), PinFile: o.PinFile, TrustFirstUse: o.TrustFirstUse,
		})
	})
}

// setName changes the game's name or version, unless a session has taken it already.
func (p *Plugin) setName(name *string, value string) error {
	if *name != value && p.state != Offline && (p.state != Connecting || p.checked()) {
		return fmt.Errorf("it cannot change while %v; set it before listen or connect", p.state)
	}
	*name = value
	return nil
}

func (p *Plugin) register(r *registry.Registry) {
	p.service = registry.ServiceAs(r, "network", "NetworkServer", settings{}).Doc("Joins clients to a server.")
	p.self, _ = r.Lookup("/sys/servers/network")
	p.registerSession()
	p.registerMessages()
}

func (p *Plugin) registerSession() {
	p.service.
		Signal("joined(player)", "On a server, a player has joined.").
		Signal("left(player, reason)", "On a server, a player has gone for good.").
		Signal("away(player)", "On a server, a player's connection broke.").
		Signal("returned(player)", "On a server, a player has reconnected.").
		Signal("connected()", "On a client or a host, the session has begun.").
		Signal("disconnected(reason)", "On a client or a host, the session has ended, or could not begin.").
		Signal("reconnecting()", "On a client, the connection broke.").
		Signal("reconnected()", "On a client, the session goes on.").
		Property("game", "The game's name, which must be the same at both ends. The carina command makes it the game's id.",
			func(ecs.Entity) string { return p.Game }, func(_ ecs.Entity, game string) error { return p.setName(&p.Game, game) }).
		Property("version", "The game's version, which must be the same at both ends.",
			func(ecs.Entity) string { return p.Version }, func(_ ecs.Entity, version string) error { return p.setName(&p.Version, version) }).
		Property("state", "What part this end plays.", func(ecs.Entity) State { return p.state }, nil).
		Property("isServer", "Whether this end is listening.", func(ecs.Entity) bool { return p.IsServer() }, nil).
		Property("me", "The id of the player here, or 0.", func(ecs.Entity) PlayerID { return p.me }, nil).
		Property("address", "Where a server listens, or what a client connects to.", func(ecs.Entity) string { return p.address }, nil).
		Property("fingerprint", "That of a server's certificate.", func(ecs.Entity) string { return p.Fingerprint() }, nil).
		Property("players", "The ids of a server's players, in the order in which they joined.", func(ecs.Entity) []PlayerID { return p.Players() }, nil).
		Method("player(id)", "Describes one of a server's players, or returns null.", func(_ ecs.Entity, id PlayerID) *Player {
			if player, ok := p.Player(id); ok {
				return &player
			}
			return nil
		}).
		Method("listen(address, options?)", `Makes this the server. ":7777" is on loopback, and "0.0.0.0:7777" open to other machines.`,
			p.listenForScript).
		Method("connect(address, options?)", "Begins to connect to a server. The signal connected or disconnected follows.",
			p.connectForScript).
		Method("disconnect(text?)", "Leaves the server, gives up connecting, or stops listening. A server's clients get the text.",
			func(_ ecs.Entity, text string) { p.Stop(text) }).
		Method("kick(player, text?)", "Removes a player, who is shown the text.", func(_ ecs.Entity, id PlayerID, text string) error { return p.kick(id, text) }).
		Method("admit(decide)", "Sets a function that gets each applicant's address and ticket, and returns true, { identity }, false, or the text of a refusal. It may be async.",
			func(_ ecs.Entity, decide registry.Callable) { p.admitForScript(decide) }).
		Method("stats(player?)", "Returns the traffic of this end, or that with one player.", func(_ ecs.Entity, id PlayerID) Stats {
			if id == Server {
				return p.Stats()
			}
			return p.PlayerStats(id)
		}).
		Method("simulate(delay, loss?, jitter?, reorder?, duplicate?)", "Spoils this end's packets each way: delay and jitter in seconds, the rest chances from 0 to 1.",
			func(_ ecs.Entity, delay, loss, jitter, reorder, duplicate float64) error {
				return p.Simulate(nettest.Faults{Delay: duration(delay), Loss: loss, Jitter: duration(jitter), Reorder: reorder, Duplicate: duplicate})
			})
}

func (p *Plugin) registerMessages() {
	toPlayers := func(name string, message any, listed []PlayerID, others bool) error {
		return p.sendForScript(name, message, func(t *messageType, v reflect.Value) error { return p.sendToPlayers(t, v, listed, others) })
	}
	p.service.
		Method("define(name, to, fields?, options?)", `Declares a type of message, with fields such as { text: "string(200)" }. Both ends declare the same ones.`, p.defineForScript).
		Property("messages", "The definitions of the messages.", p.describeMessages, nil).
		Method("send(name, message?)", "Sends a message to the server.", func(_ ecs.Entity, name string, message any) error {
			return p.sendForScript(name, message, p.sendToServer)
		}).
		Method("sendTo(player, name, message?)", "Sends a message from the server to one player.", func(_ ecs.Entity, to PlayerID, name string, message any) error {
			return toPlayers(name, message, []PlayerID{to}, false)
		}).
		Method("broadcast(name, message?, ...except)", "Sends a message from the server to every player but those given.",
			func(_ ecs.Entity, name string, message any, except ...PlayerID) error {
				return toPlayers(name, message, except, true)
			}).
		Method("allowCall(name, options?)", `Lets clients call "Component.member", or emit a signal, on replicated entities that they own.`,
			func(_ ecs.Entity, name string, options CallOptions) error { return p.AllowCall(name, options) }).
		Method("call(entity, name, ...args)", "Asks the server to call what it has allowed, and gives the result.",
			func(_, e ecs.Entity, name string, args ...any) *registry.Future[any] { return p.Call(e, name, args...) }).
		Property("caller", "The player whose remote call is running, or 0.", func(ecs.Entity) PlayerID { return p.caller }, nil)
}

// export gives scripts the service as the object network.
func (p *Plugin) export(r *registry.Registry) {
	p.service.Module("network")
	r.Function("network.on(name, handler)", "Calls a function at each message or signal of a name, and returns a function that ends that.", p.onForScript)
}
