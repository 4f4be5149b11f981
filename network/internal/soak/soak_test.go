// Package soak_test has bots come and go on a bad link, and checks that nothing
// reliable is lost and that all end with the server's state.
package soak_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"testing"
	"time"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/network"
	"github.com/carina-engine/carina/network/nettest"
	"github.com/carina-engine/carina/network/playtest"
	"github.com/carina-engine/carina/physics"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

const (
	props = 30
	seed  = 13
)

var faults = nettest.Faults{Loss: 0.2, Delay: 100 * time.Millisecond, Jitter: 30 * time.Millisecond, Reorder: 0.05, Duplicate: 0.05}

func TestSoakInMemory(t *testing.T) {
	playtest.Run(t, func(t *testing.T, s *playtest.Session) { soak(t, s, 32, 6*time.Second) })
}

func TestSoakOnLoopback(t *testing.T) {
	if os.Getenv("CARINA_SOAK") == "" {
		t.Skip("it runs in real time; set CARINA_SOAK to a duration such as 5m")
	}
	length, err := time.ParseDuration(os.Getenv("CARINA_SOAK"))
	if err != nil {
		t.Fatal("CARINA_SOAK:", err)
	}
	soak(t, playtest.Loopback(t), 64, length)
}

// Letter is a reliable message, whose text follows from its number.
type Letter struct {
	Number uint32
	Text   []byte `net:"max=3000"`
}

func letter(number uint32) Letter {
	size := int(number * 37 % 60)
	if number%50 == 7 {
		size = 2500 // several packets
	}
	return Letter{number, bytes.Repeat([]byte{byte(number)}, size)}
}

// Mail is replicated: on a hero, how many letters its owner has sent.
type Mail struct{ Count uint32 }

type stick struct {
	Move geom.Vec2 `min:"-1" max:"1"`
	Jump bool
}

// end is what the server and a bot have alike.
type end struct {
	*playtest.End
	scene   scene.Plugin
	physics physics.Plugin
	mail    ecs.Map[Mail]
	all     *ecs.Query
	letters *network.Message[Letter]
	stick   stick
}

func (n *end) setUp(e *playtest.End) error {
	n.End = e
	e.Systems.SetWorkers(1)
	if err := e.Use(&n.scene, &n.physics, e.Net); err != nil {
		return err
	}
	e.World.Spawn(scene.At(0, -0.5, 0), physics.Collider{Size: geom.V3(4000, 1, 4000)})
	n.mail, n.all = ecs.NewMap[Mail](e.World), ecs.NewQuery(e.World, ecs.With[network.Replicated]())
	n.letters = network.Define[Letter](e.Net, 1, network.BothWays)
	network.Replicate[Mail](e.Net)
	network.Predict(e.Net, func() stick { return n.stick }, func(e ecs.Entity, in stick, _ float32) {
		c := n.physics.Characters.Get(e)
		if c.Walk = geom.V3(in.Move.X, 0, in.Move.Y).Mul(4); in.Jump {
			c.Jump(1)
		}
	})
	return nil
}

// visit is one session of a bot, as both ends have counted it.
type visit struct {
	hero     ecs.Entity
	up, down post
	kicked   bool
	open     int // the ends that have it
}

type post struct{ sent, heard uint32 }

type bot struct {
	end
	visit *visit
	idle  bool // it is offline, and has been told so
}

type run struct {
	t      *testing.T
	random *rand.Rand
	server end
	bots   []*bot
	props  []ecs.Entity
	visits map[network.PlayerID]*visit

	next                          time.Time // when a frame is due
	frames, corrections, breaches int
}

func (r *run) visitOf(id network.PlayerID) *visit {
	if r.visits[id] == nil {
		r.visits[id] = new(visit)
	}
	return r.visits[id]
}

func (r *run) hear(p *post, l Letter) {
	if p.heard++; l.Number != p.heard || !bytes.Equal(l.Text, letter(p.heard).Text) {
		r.t.Errorf("letter %d came in place of %d, with %d bytes", l.Number, p.heard, len(l.Text))
	}
}

func (r *run) spot() scene.Transform {
	return scene.At(60*r.random.Float32()-30, 0.5, 60*r.random.Float32()-30)
}

func (r *run) serve(s *playtest.Session) {
	n := &r.server
	s.Serve(n.setUp, network.ServerOptions{})
	n.Net.OnJoined(func(id network.PlayerID) {
		v := r.visitOf(id)
		v.hero, v.open = n.World.Spawn(r.spot(), network.Replicated{Owner: id}, network.Predicted{}, physics.Character{}, Mail{}), v.open+1
	})
	n.Net.OnLeft(func(id network.PlayerID, why network.Reason) {
		v := r.visitOf(id)
		v.open--
		if n.World.Destroy(v.hero); why.Cause != network.Closed && why.Cause != network.Kicked && v.up.sent > 0 {
			r.t.Errorf("player %d left: %v", id, why)
		}
	})
	n.letters.On(func(from network.PlayerID, l Letter) {
		v := r.visitOf(from)
		r.hear(&v.up, l)
		n.mail.Get(v.hero).Count = l.Number
	})
	for range props {
		r.props = append(r.props, n.World.Spawn(r.spot(), network.Replicated{}, Mail{}))
	}
}

func (r *run) addBot(s *playtest.Session) {
	b, sockets := &bot{idle: true}, uint64(len(r.bots))<<32
	s.Add(b.setUp)
	listen := b.Net.Sockets
	if listen == nil {
		listen = func(string) (net.PacketConn, error) { return net.ListenPacket("udp", "127.0.0.1:0") }
	}
	b.Net.Sockets = func(address string) (net.PacketConn, error) {
		conn, err := listen(address)
		if err != nil {
			return nil, err
		}
		sockets++
		return nettest.Wrap(conn, seed+sockets, faults), nil
	}
	b.Net.OnConnected(func() {
		b.visit = r.visitOf(b.Net.Me())
		b.visit.open++
	})
	b.Net.OnReconnecting(func() { r.breaches++ })
	b.Net.OnDisconnected(func(why network.Reason) {
		if b.visit != nil {
			if b.visit.open--; why.Cause != network.Closed && why.Cause != network.Kicked {
				r.t.Errorf("a bot was disconnected: %v", why)
			}
		} else if r.breaches++; why.Cause != network.Unreachable { // a handshake may lose too many packets
			r.t.Errorf("a bot could not join: %v", why)
		}
		b.visit, b.idle = nil, true
	})
	b.letters.On(func(_ network.PlayerID, l Letter) { r.hear(&b.visit.down, l) })
	b.OnTick("count", func(systems.Tick) { r.corrections = max(r.corrections, b.Net.Corrections()) })
	r.bots = append(r.bots, b)
}

func (r *run) chance(perSecond float64) bool { return r.random.Float64() < perSecond/60 }

// play gives everyone a tick's orders. A bot stays for about so many seconds.
func (r *run) play(stay float64) {
	n := &r.server
	for i, e := range r.props {
		if r.chance(0.1) {
			n.World.Destroy(e)
			r.props[i] = n.World.Spawn(r.spot(), network.Replicated{}, Mail{uint32(r.frames)})
		} else if (r.frames/60+i)%3 == 0 {
			n.scene.Transforms.Get(e).Position.X += 0.03
		}
	}
	for _, b := range r.bots {
		v := b.visit
		if v == nil || v.open < 2 || v.kicked || b.Net.State() == network.Offline {
			continue
		}
		if b.stick.Jump = r.chance(0.5); r.chance(2) {
			b.stick.Move = geom.V2(2*r.random.Float32()-1, 2*r.random.Float32()-1)
		}
		if r.chance(0.1) {
			n.physics.Characters.Get(v.hero).Launch(geom.V3(3, 4, 0))
		}
		leaves := r.chance(1 / stay)
		if leaves || r.chance(4) {
			v.up.sent++
			b.letters.Send(letter(v.up.sent))
		}
		if leaves || r.chance(4) {
			v.down.sent++
			n.letters.SendTo(b.Net.Me(), letter(v.down.sent))
		}
		if v.kicked = leaves && r.random.IntN(2) == 0; v.kicked {
			n.Net.Kick(b.Net.Me(), "make room")
		} else if leaves {
			b.Net.Disconnect()
		}
	}
}

// frame has the bots that are offline join, and runs each end once.
func (r *run) frame(s *playtest.Session) {
	for _, b := range r.bots {
		if b.idle && r.chance(3) {
			if err := b.Net.Connect(r.server.Net.Address(), network.ClientOptions{}); err != nil {
				r.t.Fatal(err)
			}
			b.idle = false
		}
	}
	for _, e := range s.Ends {
		if err := e.RunFrames(1); err != nil || r.t.Failed() {
			r.t.Fatal("stopping after frame", r.frames, err)
		}
	}
	if r.frames, r.next = r.frames+1, r.next.Add(time.Second/60); time.Since(r.next) > time.Second/10 {
		r.next = time.Now() // a slow machine has fewer ticks
	}
	time.Sleep(time.Until(r.next))
}

// difference names something that has yet to arrive, or returns "".
func (r *run) difference() string {
	// The end that hangs up hears no more, but all that it sent must arrive.
	for id, v := range r.visits {
		if !v.kicked && v.up.heard != v.up.sent || (v.kicked || v.open > 0) && v.down.heard != v.down.sent {
			return fmt.Sprintf("player %d: %+v", id, *v)
		}
	}
	n := &r.server
	if got := len(n.Net.Players()); got != len(r.bots) {
		return fmt.Sprintf("the server has %d players", got)
	}
	for i, b := range r.bots {
		if b.visit == nil || b.all.Count() != n.all.Count() {
			return fmt.Sprintf("bot %d is %v with %d of %d entities", i, b.Net.State(), b.all.Count(), n.all.Count())
		}
		for e := range n.all.Entities() {
			replica := b.Net.Entity(n.Net.NetID(e))
			if b.mail.Read(replica) == nil || *b.mail.Read(replica) != *n.mail.Read(e) {
				return fmt.Sprintf("bot %d has the mail %v, not %v", i, b.mail.Read(replica), n.mail.Read(e))
			}
			got, want := b.scene.Transforms.Read(replica).Position, n.scene.Transforms.Read(e).Position
			if got.Distance(want) > 0.01 || e == b.visit.hero && got != want {
				return fmt.Sprintf("bot %d has an entity at %v, not %v", i, got, want)
			}
		}
	}
	return ""
}

func soak(t *testing.T, s *playtest.Session, bots int, length time.Duration) {
	r := &run{t: t, random: rand.New(rand.NewPCG(seed, 0)), visits: map[network.PlayerID]*visit{}}
	r.serve(s)
	for range bots {
		r.addBot(s)
	}
	start := time.Now()
	for r.next = start; time.Since(start) < length; r.frame(s) {
		r.play(min(2*length.Seconds(), 60))
	}
	rate, still := float64(r.frames)/time.Since(start).Seconds(), time.Now()
	for _, b := range r.bots {
		b.stick = stick{}
	}
	for r.difference() != "" {
		if time.Since(still) > time.Minute {
			t.Fatal("a minute after the last move:", r.difference())
		}
		for range 10 {
			r.frame(s)
		}
	}
	var letters uint32
	for _, v := range r.visits {
		letters += v.up.heard + v.down.heard
	}
	if len(r.visits) < bots+4 || int(letters) < 4*bots || r.corrections == 0 {
		t.Error("too little has happened")
	}
	t.Logf("%v at %.0f ticks a second: %d sessions, %d letters in order, %d broken or failed connections; all agreed %.1f s after the last move",
		length, rate, len(r.visits), letters, r.breaches, time.Since(still).Seconds())
	for _, b := range r.bots {
		b.Net.Disconnect() // all at once, since closing an App waits for its farewell
	}
}
