package network_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/network"
	"github.com/carina-engine/carina/network/nettest"
	"github.com/carina-engine/carina/network/playtest"
	"github.com/carina-engine/carina/snapshot"
)

func TestMistakesAreNotSilent(t *testing.T) {
	const shared = `const tell = (f) => { try { f(); console.log("accepted", String(f)); } catch (e) { console.log(e.message); } };
		network.predict({ go: "bool" }, () => {}, () => {});`
	playtest.Run(t, func(t *testing.T, s *playtest.Session) {
		server, client := &scripted{}, &scripted{}
		s.Add(server.with(t, shared+`
			tell(() => network.listen(":7777", { devFile: "home:key.pem" }));
			for (const host of ["", "localhost"]) network.listen(host + ":7777", { devFile: "user:key.pem", maxPerAddress: 2 });
			network.version = network.version;
			tell(() => network.listen(":7777", { maxPlayers: 1 }));
			tell(() => { network.version = "2"; });
			create("Node", "/game/hero").add("Replicated").add("Predicted");`, nil))
		s.Add(client.with(t, shared+`
			tell(() => network.connect(":7777", { fingerprint: "abc" }));
			tell(() => network.connect(":7777", { pinFile: "pins" }));
			for (const _ of [1, 2]) network.connect(":7777", { pinFile: "user:pins" });
			network.on("connected", () => {
				tell(() => network.connect(":7777", { noReconnect: true }));
				tell(() => network.kick(1));
				tell(() => network.setInterest(1, { zone: 2 }));
				tell(() => { network.game = "other"; });
			});`, nil))
		client.waitFor(t, s, "cannot change while connected")
		for g, wanted := range map[*scripted][]string{
			server: {"devFile is written to", "options while listening", "cannot change while listening", "/game/hero is Predicted, but gets no input"},
			client: {"is not a fingerprint", "pinFile is written to", "options while connected", "cannot kick player 1", "cannot set the interest"},
		} {
			for _, want := range wanted {
				if out := g.out.String(); strings.Count(out, want) != 1 || strings.Contains(out, "accepted") {
					t.Errorf("the output should say %q once:\n%s", want, out)
				}
			}
		}
		for g, id := range map[*scripted]asset.ID{server: "user:key.pem", client: "user:pins"} {
			path, err := g.Assets.Path(id)
			_, missing := os.Stat(path)
			succeed(t, errors.Join(err, missing))
		}
	})
}

func TestTheConsoleSendsMessages(t *testing.T) {
	const shared = `network.define("N", "both", { n: "uint32", text: "string", at: "vec2" });
		network.on("N", (_, m) => console.log("got", m.n, m.text + "|", m.at.y));`
	playtest.Run(t, func(t *testing.T, s *playtest.Session) {
		server, client := &scripted{}, &scripted{}
		s.Add(server.with(t, shared+`network.listen(":7777")`, nil))
		s.Add(client.with(t, shared+`network.connect(":7777")`, nil))
		s.Until("a player", func() bool { return len(server.end.Net.Players()) == 1 })
		for line, want := range map[string]string{
			`network.sendto 1 N {n 5}`:                          "got 5 | 0",
			`network.sendto 1 N n 4000000000 text 7 at 1 2`:     "got 4000000000 7| 2",
			`network.broadcast N {text "a b" at {0 3} n 6} 2 3`: "got 6 a b| 3",
			`network.broadcast N {}`:                            "got 0 | 0",
			`network.sendto 1 N {{"n": 8}}`:                     "got 8 | 0",
		} {
			_, err := server.Console.Eval(line)
			succeed(t, err)
			client.waitFor(t, s, want)
		}
		if _, err := client.Console.Eval(`network.send N {m 5}`); err == nil || !strings.Contains(err.Error(), "one of at, n, text") {
			t.Errorf("a wrong field gave %v", err)
		}
	})
}

func TestCloseDoesNotWaitLongForADeadEnd(t *testing.T) {
	for _, c := range []struct {
		name          string
		silent        time.Duration
		closingServer bool
	}{{"a client", 0, false}, {"a client that reconnects", 20 * time.Second, false}, {"a server", 0, true}} {
		playtest.Run(t, func(t *testing.T, s *playtest.Session) {
			dead, closing := s.Serve(nil, network.ServerOptions{}), s.Join(nil, network.ClientOptions{})
			if c.closingServer {
				dead, closing = closing, dead
			}
			succeed(t, dead.Net.Simulate(nettest.Faults{Loss: 1}))
			s.For(c.silent + time.Second)
			start := time.Now() // the bubble's clock, which no machine's speed changes
			if s.Remove(closing); time.Since(start) > 2*time.Second {
				t.Errorf("closing %s took %v", c.name, time.Since(start))
			}
		})
	}
}

func TestGoneHasThePathThatAppearedHad(t *testing.T) {
	for _, faults := range []nettest.Faults{{}, badWeather} {
		inRealm(t, func(t *testing.T, r realm, server, client *playtest.End) {
			paths, count := map[ecs.Entity]string{}, 0
			client.Net.OnAppeared(func(e ecs.Entity) { paths[e] = client.Registry.Path(e) })
			client.Net.OnGone(func(e ecs.Entity) {
				if count++; client.Registry.Path(e) != paths[e] {
					t.Errorf("%s is gone as %s", paths[e], client.Registry.Path(e))
				}
			})
			r.put("/game/hero")
			sword := r.put("/game/hero/hand/sword")
			r.settle()
			r.must(client.Net.Simulate(faults))
			for range 5 {
				var saved snapshot.Snapshot
				r.must(errors.Join(server.Snapshots.Take(&saved), server.Snapshots.Restore(&saved)))
				r.For(2 * time.Second)
			}
			if path := client.Registry.Path(r.twin(client, sword)); count != 10 || path != "/game/hero/hand/sword" {
				t.Errorf("%d have gone, and the sword is %q", count, path)
			}
		})
	}
}

func TestOwnedListsAPlayersEntities(t *testing.T) {
	inRealm(t, func(t *testing.T, r realm, server, client *playtest.End) {
		me, other := client.Net.Me(), r.join().Net.Me()
		for path, owner := range map[string]network.PlayerID{"/a": me, "/b": other, "/c": me, "/d": network.Server} {
			part[network.Replicated](server, r.put(path)).Owner = owner
		}
		r.settle()
		paths := func(end *playtest.End, list []ecs.Entity) (all []string) {
			for _, e := range list {
				all = append(all, end.Registry.Path(e))
			}
			slices.Sort(all)
			return all
		}
		got := fmt.Sprint(paths(client, client.Net.Owned()), paths(client, client.Net.OwnedBy(other)),
			paths(server, server.Net.OwnedBy(me)), paths(server, server.Net.Owned()), server.Net.OwnedBy(9))
		if got != "[/a /c] [/b] [/a /c] [/d] []" {
			t.Errorf("they own %s", got)
		}
	})
}

func TestAScriptsPasswordCheckReplays(t *testing.T) {
	const script = `import { destroy, wait } from "carina";
		network.admit(async ({ ticket }) => { await wait(0.1); return ticket === "hunter2" && { identity: "ada" }; });
		network.on("joined", (owner) => create("Node", "/game/" + network.player(owner).identity).add("Replicated", { owner }));
		network.on("left", (id) => { console.log("left with", network.owned(id).map((o) => o.path).join(), network.owned().length); network.owned(id).forEach(destroy); });
		network.listen(":7777");`
	file := filepath.Join(t.TempDir(), "server.replay")
	playtest.Run(t, func(t *testing.T, s *playtest.Session) {
		live, again := &scripted{}, &scripted{}
		s.Add(live.with(t, script, func(*playtest.End) error { live.Replay.CheckEvery = 1; return live.Replay.Record(file) }))
		if got := visit(t, s, "", "guess") + ", " + visit(t, s, "", "hunter2"); got != "refused the server does not admit this player, in" {
			t.Errorf("visitors got %q", got)
		}
		succeed(t, live.Replay.Stop())
		s.Add(again.with(t, script, func(*playtest.End) error { _, err := again.Replay.Play(file); return err }))
		succeed(t, again.RunFrames(1000))
		if out := again.out.String(); !strings.Contains(out, "left with /game/ada 0") || !again.Quitting() {
			t.Errorf("the replay printed:\n%s", out)
		}
	})
}
