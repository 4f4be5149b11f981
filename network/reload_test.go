package network_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/carina-engine/carina/network"
	"github.com/carina-engine/carina/network/playtest"
)

// edit reloads the script. One that calls oops must fail.
func (g *scripted) edit(t *testing.T, script string) {
	t.Helper()
	g.write(script)
	if err := g.Scripts.Reload(); (err != nil) != strings.Contains(script, "oops()") || err != nil && !strings.Contains(err.Error(), "oops") {
		t.Fatalf("the reload gave %v", err)
	}
	g.out.Reset()
}

// visit connects a new client with some definitions, and returns how that went.
func visit(t *testing.T, s *playtest.Session, definitions, ticket string) string {
	t.Helper()
	g := &scripted{}
	end := s.Add(g.with(t, definitions+fmt.Sprintf(`
		network.on("connected", () => console.log("in"));
		network.on("disconnected", (why) => console.log(why.cause, why.text));
		network.connect(":7777", { ticket: %q });`, ticket), nil))
	s.Until("an answer", func() bool { return end.Net.State() != network.Connecting })
	s.Step(2)
	s.Remove(end)
	s.Step(3)
	lines := strings.Split(strings.TrimSpace(g.out.String()), "\n")
	return lines[len(lines)-1]
}

func TestRulesOutliveAFailedReloadAndEndWithTheirLine(t *testing.T) {
	const (
		shared = `import { component } from "carina"; component("Health", { hp: 1 }); network.replicate("Health"); network.define("Hi", "server");`
		base   = shared + `create("Node", "/game/d").add("Health").add("Replicated"); network.listen(":7777");`
		rules  = `network.on("Hi", () => console.log("V heard"));
			network.on("joined", () => console.log("V joined"));
			network.admit(({ ticket }) => ticket === "V" || "not V");
			network.allowCall("Health.hp", { anyone: "V" === "old" });`
	)
	playtest.Run(t, func(t *testing.T, s *playtest.Session) {
		server, client := &scripted{}, &scripted{}
		s.Add(server.with(t, base+strings.ReplaceAll(rules, "V", "old"), nil))
		s.Add(client.with(t, shared+`network.connect(":7777", { ticket: "old" });
			setInterval(() => {
				network.send("Hi");
				if (lookup("/game/d")) network.call(lookup("/game/d"), "Health.hp", 2).then(() => console.log("set"), (e) => console.log(e.message));
			}, 200);`, nil))
		client.waitFor(t, s, "set")

		for range 5 {
			server.edit(t, base+strings.ReplaceAll(rules, "V", "new")+"oops()")
		}
		client.out.Reset()
		client.waitFor(t, s, "set")
		if got := visit(t, s, shared, "new") + ", " + visit(t, s, shared, "old"); got != "refused not old, in" {
			t.Errorf("after failed reloads, visitors got %q", got)
		}
		if server.waitFor(t, s, "old heard"); strings.Count(server.out.String(), "old joined") != 1 || strings.Contains(server.out.String(), "new") {
			t.Errorf("after failed reloads the server printed:\n%s", &server.out)
		}

		server.edit(t, base+strings.ReplaceAll(rules, "V", "new"))
		client.waitFor(t, s, "not yours")
		server.edit(t, base)
		client.waitFor(t, s, `does not allow a call of "Health.hp"`)
		if got := visit(t, s, shared, ""); got != "in" || server.out.Len() > 0 || client.end.Net.State() != network.Connected {
			t.Errorf("without the rules a visitor got %q, the client is %v, and the server printed:\n%s", got, client.end.Net.State(), &server.out)
		}
	})
}

func TestDefinitionsFollowReloads(t *testing.T) {
	const (
		base = `import { component } from "carina"; component("Health", { hp: 1 });`
		old  = base + `network.define("Hi", "server"); network.replicate("Health"); network.rollback("Health");
			network.replicate("Transform", { precision: { position: 0.5 } });
			network.predict({ go: "bool" }, () => ({ go: true }), (o, { go }) => go && console.log("old step"));`
		edited = base + `network.define("Hi", "both"); network.define("More", "server"); network.replicate("Health", { private: true });
			network.replicate("Shape"); network.replicate("Transform"); network.predict({ n: "int8" }, () => {}, () => {});`
		serve = `network.listen(":7777", { play: true }); create("Node", "/game/me").add("Replicated", { owner: 1 }).add("Predicted");`
	)
	playtest.Run(t, func(t *testing.T, s *playtest.Session) {
		server := &scripted{}
		s.Add(server.with(t, old+serve, nil))
		expect := func(when, definitions, want string) {
			t.Helper()
			if got := visit(t, s, definitions, ""); !strings.HasPrefix(got, want) {
				t.Errorf("%s, a visitor got %q, want %q", when, got, want)
			}
		}
		server.edit(t, edited+serve+"oops()")
		server.waitFor(t, s, "old step")
		expect("after a failed reload", old, "in")

		stays := s.Add((&scripted{}).with(t, old+`network.connect(":7777")`, nil))
		s.Until("a player", func() bool { return len(server.end.Net.Players()) == 2 })
		server.edit(t, base+serve)
		server.edit(t, old+serve+"oops()")
		expect("while a player holds to the old definitions", old, "in")
		s.Remove(stays)
		s.Step(3)
		expect("once that player has left", base, "in")
		expect("once that player has left", old, "mismatch")
		if strings.Contains(server.out.String(), "step") {
			t.Error("a deleted step ran")
		}

		server.edit(t, old+serve)
		server.waitFor(t, s, "old step")
		expect("with the lines back", old, "in")
	})
}

func TestAScriptAdmitsLaterAndWithAnIdentity(t *testing.T) {
	const serve = `network.listen(":7777", { timeout: 2 });`
	playtest.Run(t, func(t *testing.T, s *playtest.Session) {
		server := &scripted{}
		s.Add(server.with(t, serve+`import { wait } from "carina";
			network.on("joined", (id) => console.log("joined as", network.player(id).identity));
			network.admit(async ({ ticket }) => {
				await wait(0.2);
				if (ticket === "throw") throw new Error("no accounts");
				if (ticket === "write") create("Node", "/game/made");
				if (ticket === "never") await new Promise(() => {});
				return { ada: { identity: "Ada" }, bo: "banned", typo: { identiy: "x" } }[ticket];
			});`, nil)).MayFail = true
		for _, c := range []struct{ ticket, got, logged string }{
			{"ada", "in", "joined as Ada"},
			{"bo", "refused banned", ""},
			{"throw", "refused the server could not decide on admission", "main.js:5:35: Error: no accounts"},
			{"write", "refused the server could not decide on admission", "cannot change the simulation"},
			{"typo", "refused the server could not decide on admission", "must return true"},
			{"never", "refused the server is too busy to answer", "no answer in time"},
		} {
			if got := visit(t, s, "", c.ticket); got != c.got || !strings.Contains(server.out.String(), c.logged) {
				t.Errorf("the ticket %s got %q, and the server printed:\n%s", c.ticket, got, &server.out)
			}
		}

		// No new code takes the place of a function that a callback gave.
		server.edit(t, serve+`setTimeout(() => network.admit(() => false), 0)`)
		s.Step(3)
		server.edit(t, serve)
		if got := visit(t, s, "", ""); got == "in" || !strings.Contains(server.out.String(), "has ended with its script") {
			t.Errorf("a visitor got %q, and the server printed:\n%s", got, &server.out)
		}
	})
}
