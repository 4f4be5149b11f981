package network_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/network"
	"github.com/carina-engine/carina/network/playtest"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/scene"
)

type chest struct {
	Coins int `min:"0" max:"10"`
	Lock  int
}

func chestGame(e *playtest.End) error {
	if err := e.Use(&scene.Plugin{}, e.Net); err != nil {
		return err
	}
	registry.Component[chest](e.Registry).
		Method("whose(other)", "", func(_, other ecs.Entity) string { return fmt.Sprint(e.Net.Caller(), " ", e.Registry.Path(other)) }).
		Method("smash()", "", func(ecs.Entity) { panic("splinters") })
	return nil
}

func TestClientsCallOnlyWhatIsAllowedOnWhatIsTheirs(t *testing.T) {
	playtest.Run(t, func(t *testing.T, s *playtest.Session) {
		server := s.Serve(chestGame, network.ServerOptions{Play: true})
		server.MayFail, server.Log = true, quiet
		n, r := server.Net, server.Registry
		succeed(t, errors.Join(n.AllowCall("chest.coins", network.CallOptions{}), n.AllowCall("chest.smash", network.CallOptions{}),
			n.AllowCall("chest.whose", network.CallOptions{Anyone: true}), n.AllowCall("knock", network.CallOptions{})))
		if err := n.AllowCall("chest.cions", network.CallOptions{}); err == nil || !strings.Contains(err.Error(), "coins") {
			t.Errorf("allowing a misspelt member gives %v", err)
		}
		owner, other := s.Join(chestGame, network.ClientOptions{}), s.Join(chestGame, network.ClientOptions{})
		box, err := r.Place("/game/box", scene.At(0, 0, 0), chest{}, network.Replicated{Owner: owner.Net.Me()})
		succeed(t, errors.Join(err, r.AddSignal(box, "knock(times)", "")))
		var knocks []any
		_, err = r.Listen(box, "knock", func(args []any) error { knocks = append(knocks, n.Caller(), args[0]); return nil })
		succeed(t, err)
		at := func(e *playtest.End) ecs.Entity { found, _ := e.Registry.Lookup("/game/box"); return found }
		s.Until("the replicas", func() bool { return !at(owner).IsZero() && !at(other).IsZero() })

		call := func(want string, by *playtest.End, name string, args ...any) {
			t.Helper()
			result := by.Net.Call(at(by), name, args...)
			s.Until(name, result.Done)
			if got := fmt.Sprintln(result.Result()); !strings.Contains(got, want) {
				t.Errorf("%s gives %q, want %q", name, got, want)
			}
		}
		call("<nil> <nil>", owner, "chest.coins", 7)
		call("above the greatest", owner, "chest.coins", 11)
		call("not yours", other, "chest.coins", 1)
		call("3 /game/box", other, "chest.whose", at(other))
		call("1 /game/box", server, "chest.whose", box)
		call("not paths", other, "chest.whose", "/sys/servers/network")
		call("<nil> <nil>", owner, "knock", 3)
		call("no signal knock with 0", owner, "knock")
		call("chest.smash failed on the server", owner, "chest.smash")
		call(`violation: the server does not allow a call of "chest.lock"`, owner, "chest.lock", 1)
		call("too many arguments", other, "chest.whose", at(other), 1)
		if got := *ecs.NewMap[chest](server.World).Read(box); got != (chest{Coins: 7}) || fmt.Sprint(knocks) != "[2 3]" || n.Caller() != network.Server {
			t.Errorf("the chest is %+v, the knocks %v, and the caller %d", got, knocks, n.Caller())
		}
	})
}

func TestAScriptAwaitsARemoteCall(t *testing.T) {
	playtest.Run(t, func(t *testing.T, s *playtest.Session) {
		server, client := &scripted{}, &scripted{}
		s.Add(server.with(t, `
			const door = create("Node", "/game/door").add("Replicated");
			door.addSignal("open(wide)");
			door.on("open", (wide) => console.log(network.caller, "opens the door", wide));
			network.allowCall("open", { anyone: true });
			network.listen(":7777");`, nil))
		s.Add(client.with(t, `
			import { wait } from "carina";
			network.connect(":7777");
			(async () => {
				while (!lookup("/game/door")) await wait(0.1);
				await network.call(lookup("/game/door"), "open", true);
				await network.call(lookup("/sys/servers/script"), "open").catch((e) => console.log(e.message));
			})();`, nil))
		server.waitFor(t, s, "1 opens the door true")
		client.waitFor(t, s, "/sys/servers/script: it is not replicated")
	})
}

func TestAHostsCallThatIsNotAllowedFails(t *testing.T) {
	playtest.Run(t, func(t *testing.T, s *playtest.Session) {
		host := s.Serve(chestGame, network.ServerOptions{Play: true})
		result := host.Net.Call(host.World.Spawn(chest{}, network.Replicated{Owner: host.Net.Me()}), "chest.coins", 1)
		s.Until("the answer", result.Done)
		if _, err := result.Result(); err == nil || !strings.Contains(err.Error(), "does not allow") || !host.Net.IsServer() {
			t.Errorf("the call gave %v, and the host is %v", err, host.Net.State())
		}
	})
}
