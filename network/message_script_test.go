package network_test

import (
	"bytes"
	"context"
	"errors"
	"net"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/network"
	"github.com/carina-engine/carina/network/nettest"
	"github.com/carina-engine/carina/network/playtest"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/systems"
)

// scripted is an end with the whole engine.
type scripted struct {
	*carina.Game
	end   *playtest.End
	out   strings.Builder
	files fstest.MapFS
}

func (g *scripted) write(script string) {
	g.files["main.js"] = &fstest.MapFile{Data: []byte(`import { create, lookup, network } from "carina";` + script)}
}

func (g *scripted) with(t *testing.T, script string, more playtest.SetUp) playtest.SetUp {
	return func(e *playtest.End) error {
		g.files = fstest.MapFS{}
		g.write(script)
		g.Game, g.end = carina.New(carina.Config{ID: "test", Mode: carina.Headless, Assets: g.files, Entry: "main.js"}), e
		e.App, g.Stdout, g.Log = g.App, &g.out, app.NewLog(&g.out)
		if err := errors.Join(g.Assets.AssignDir("user", t.TempDir()), g.Use(e.Net)); err != nil || more == nil {
			return err
		}
		return more(e)
	}
}

func (g *scripted) waitFor(t *testing.T, s *playtest.Session, text string) {
	t.Helper()
	for range 600 {
		if s.Step(1); strings.Contains(g.out.String(), text) {
			return
		}
	}
	t.Fatalf("the output lacks %q:\n%s", text, &g.out)
}

func TestScriptsAndGoShareMessages(t *testing.T) {
	type (
		item struct{ ID uint16 }
		bag  struct {
			Owner  string   `net:"max=16"`
			Tags   []string `net:"max=2,each=8"`
			Health int32    `min:"0" max:"100"`
			At     geom.Vec3
			Items  []item `net:"max=5"`
			Pin    string `net:"secret"`
		}
	)
	playtest.Run(t, func(t *testing.T, s *playtest.Session) {
		server, client := &scripted{}, &scripted{}
		var got bag
		s.Add(server.with(t, `
			network.listen(":7777");
			network.listen(":7777");
			network.define("Ping", "server");
			network.admit(({ ticket }) => ticket === "open sesame" || "wrong word");
			network.on("Ping", () => { throw new Error("oops"); });
			network.on("bag", (from, m) => network.sendTo(from, "bag", { ...m, health: m.health + 1 }));
			network.on("left", (id, why) => console.log("left", id, why.cause));`,
			func(e *playtest.End) error {
				network.Define[bag](e.Net, 7, network.BothWays).On(func(_ network.PlayerID, m bag) { got = m })
				return nil
			})).MayFail = true
		s.Add(client.with(t, `
			network.connect(":7777");
			network.define("Ping", "server");
			network.define("bag", "both", { owner: "string(16)", tags: "string(8)[2]", health: "int32(0..100)", at: "vec3",
				items: [{ id: "uint16" }, 5], pin: "secret string" }, { number: 7 });
			network.on("disconnected", (why) => {
				console.log(why.cause, why.text);
				if (why.cause === "refused") network.connect("localhost:7777", { ticket: "open sesame" });
			});
			network.on("connected", () => {
				network.send("Ping");
				network.send("bag", { owner: "小明", tags: ["a"], health: 41, at: [1, 2, 3], items: [{ id: 9 }] });
			});
			network.on("bag", (from, m) => console.log(from, network.me, m.owner, m.health, m.at.y, m.items[0].id));
			for (const wrong of [
				() => network.send("bag", { helth: 1 }), () => network.send("bag", { health: 101 }), () => network.send("bga"),
				() => network.send("bag", { tags: ["123456789"] }), () => network.define("X", "server", { n: "int" }),
				() => network.define("X", "server", { n: "int8(3)" }), () => network.define("X", "server", { n: [{}] }),
				() => network.define("X", "server", { n: [{ a: "bool" }, "many"] }), () => network.listen(":1"), () => network.on("joind", () => {}),
			]) try { wrong(); console.log("accepted", String(wrong)); } catch (e) { console.log(e.message); }`, nil))

		client.waitFor(t, s, "refused wrong word")
		client.waitFor(t, s, "0 1 小明 42 2 9")
		server.waitFor(t, s, "oops")
		if got.Owner != "小明" || got.At != (geom.Vec3{X: 1, Y: 2, Z: 3}) || len(got.Items) != 1 {
			t.Errorf("Go heard %+v", got)
		}
		for _, want := range []string{`did you mean "health"`, "health: 101 is above", `no message "bga"`, "tags: item 0: the text has more than the 8", `no type "int"`, "cannot listen while connecting"} {
			if out := client.out.String(); !strings.Contains(out, want) || strings.Contains(out, "accepted") {
				t.Errorf("the client's output lacks %q:\n%s", want, out)
			}
		}

		for _, command := range []string{"network.simulate 0.1 0.05", "network.stats", "/sys/servers/network.getmessages", "network.kick 1 {that will do}"} {
			_, err := server.Console.Eval(command)
			succeed(t, err)
		}
		client.waitFor(t, s, "kicked that will do")
		server.waitFor(t, s, "left 1 kicked")
	})
}

type (
	ledger struct{ Sum uint64 }
	signIn struct {
		Name     string
		Password string `net:"secret"`
	}
	verdict struct{ OK bool }
)

func (l *ledger) mix(values ...uint64) {
	for _, v := range values {
		l.Sum = l.Sum*1099511628211 + v + 1
	}
}

// ledgerGame mixes all that the network tells it, and when, into its state.
func ledgerGame(g *scripted, start func(*network.Plugin) error, tape func() error) playtest.SetUp {
	return func(e *playtest.End) error {
		n, l := e.Net, ecs.Resource[ledger](e.World)
		mix := func(values ...uint64) { l.mix(append(values, e.Systems.Clock().Tick)...) }
		in, out := network.Define[signIn](n, 1, network.ToServer), network.Define[verdict](n, 2, network.ToClient)
		in.On(func(from network.PlayerID, m signIn) {
			network.Go(n, func(context.Context) (verdict, error) {
				time.Sleep(100 * time.Millisecond)
				return verdict{m.Password == "hunter2"}, nil
			}, func(v verdict, _ error) {
				if mix(uint64(from), uint64(len(m.Name))); v.OK {
					mix(7)
					out.Broadcast(v)
				}
			})
		})
		out.On(func(network.PlayerID, verdict) { mix(8) })
		n.OnJoined(func(id network.PlayerID) { mix(uint64(id)) })
		n.OnLeft(func(id network.PlayerID, why network.Reason) { mix(uint64(id), uint64(why.Cause)) })
		n.OnConnected(func() { in.Send(signIn{"visible name", "hunter2"}) })
		n.OnDisconnected(func(why network.Reason) { mix(uint64(why.Cause)) })
		e.OnTick("ledger", func(systems.Tick) {
			mix(uint64(n.State()), uint64(n.Me()), uint64(len(n.Players())), n.Stats().BytesReceived)
		})
		e.OnOpen(func() error { return start(n) })
		g.Replay.CheckEvery = 1
		return tape()
	}
}

func TestBothEndsReplayWithoutSocketsOrSecrets(t *testing.T) {
	files := []string{filepath.Join(t.TempDir(), "server.replay"), filepath.Join(t.TempDir(), "client.replay")}
	starts := []func(*network.Plugin) error{
		func(n *network.Plugin) error {
			return n.Listen(":7777", network.ServerOptions{Play: true, Timeout: 3 * time.Second})
		},
		func(*network.Plugin) error { return nil },
	}
	var sums [2]uint64
	playtest.Run(t, func(t *testing.T, s *playtest.Session) {
		ends := []*scripted{{}, {}}
		for i, g := range ends {
			s.Add(g.with(t, "", ledgerGame(g, starts[i], func() error { return g.Replay.Record(files[i]) })))
		}
		server, client := ends[0].end.Net, ends[1].end.Net
		for _, step := range []func() error{
			func() error { return client.Connect(":7777", network.ClientOptions{Ticket: "hunter2"}) },
			func() error { return client.Simulate(nettest.Faults{Loss: 1}) },
			func() error { return client.Simulate(nettest.Faults{Delay: 30 * time.Millisecond}) },
			func() error { server.Kick(2, "out"); return nil },
			func() error { return client.Connect(":7777", network.ClientOptions{}) },
			func() error { server.Disconnect(); return nil },
		} {
			succeed(t, step())
			s.For(5 * time.Second)
		}
		for i, g := range ends {
			succeed(t, g.Replay.Stop())
			sums[i] = ecs.Resource[ledger](g.World).Sum
		}
	})
	playtest.Run(t, func(t *testing.T, s *playtest.Session) {
		for i, file := range files {
			g := &scripted{}
			s.Add(g.with(t, "", ledgerGame(g, starts[i], func() error {
				g.end.Net.Sockets = func(string) (net.PacketConn, error) { panic("a replay opened a socket") }
				_, err := g.Replay.Play(file)
				return err
			})))
			succeed(t, g.RunFrames(10_000))
			if sum := ecs.Resource[ledger](g.World).Sum; sum != sums[i] || !g.Quitting() {
				t.Errorf("%s ends in %x, want %x\n%s", file, sum, sums[i], &g.out)
			}
			if data, _ := os.ReadFile(file); bytes.Contains(data, []byte("hunter2")) || i == 0 && !bytes.Contains(data, []byte("visible name")) {
				t.Errorf("%s has the password, or lacks the name", file)
			}
		}
	})
}

func TestTicksThatRunAgainSendNothing(t *testing.T) {
	playtest.Run(t, func(t *testing.T, s *playtest.Session) {
		server, heard := &scripted{}, map[int]int{}
		s.Serve(server.with(t, "", func(e *playtest.End) error {
			m := network.Define[news](e.Net, 1, network.ToClient)
			e.OnTick("tell", func(t systems.Tick) { m.Broadcast(news{int(t.Number)}) })
			return nil
		}), network.ServerOptions{})
		server.Replay.KeepHistory(1 << 20)
		client := s.Join(func(e *playtest.End) error {
			err := e.Use(&scene.Plugin{}, e.Net)
			network.Define[news](e.Net, 1, network.ToClient).On(func(_ network.PlayerID, m news) { heard[m.N]++ })
			return err
		}, network.ClientOptions{})
		s.Step(50)
		now := int(server.Systems.Clock().Tick)
		succeed(t, server.Replay.Rewind(10))
		s.Step(30)
		// The game takes a new course after the tick that it went back to.
		if heard[now-10] != 1 || heard[now-9] != 2 || client.Net.State() != network.Connected {
			t.Errorf("after going back from tick %d the client is %v, and has heard %v", now, client.Net.State(), heard)
		}
	})
}
