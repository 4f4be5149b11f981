package network_test

import (
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/carina-engine/carina/app"
	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/network"
	"github.com/carina-engine/carina/network/nettest"
	"github.com/carina-engine/carina/network/playtest"
	"github.com/carina-engine/carina/scene"
	"github.com/carina-engine/carina/scriptjs"
)

// A ship without physics, which thrusts for a second and fires twice.
const shipScript = `import { component, create, lookup, network } from "carina";
component("Ship", { speed: 0, shots: 0 });
network.rollback("Ship");
let reads = 0, bangs = 0, echoes = 0;
network.predict({ thrust: "float32(0..1)", fire: "bool" },
  () => (++reads <= 60 ? { thrust: 1, fire: reads % 30 === 0 } : undefined),
  (ship, input, dt) => {
    ship.Ship.speed = input.thrust ? ship.Ship.speed + 6 * dt : 0;
    ship.position.x += ship.Ship.speed * dt;
    if (!input.fire) return;
    if (network.replaying) echoes++; else bangs++;
    if (++ship.Ship.shots === 1 && network.isServer) ship.position.y = 2;
  });
network.on("joined", (owner) => { create("Node", "/game/ship").add("Ship").add("Replicated", { owner }).add("Predicted"); });
globalThis.tell = () => {
  const { position, Ship } = lookup("/game/ship");
  console.log(position.x.toFixed(3), position.y, Ship.shots, bangs, echoes, network.corrections);
};`

// shipEnd returns what runs code on an end, and gives what that has printed and logged.
func shipEnd(t *testing.T) (setUp playtest.SetUp, run func(code string) string) {
	home, scripts, out := fstest.MapFS{}, &scriptjs.Plugin{}, new(strings.Builder)
	run = func(code string) string {
		name := strings.Repeat("a", len(home)+1) + ".js"
		home[name] = &fstest.MapFile{Data: []byte(code)}
		if err := scripts.Run(asset.ID(name)); err != nil {
			out.WriteString(err.Error())
		}
		defer out.Reset()
		return strings.TrimSpace(out.String())
	}
	return func(e *playtest.End) error {
		e.Stdout, e.Log = out, app.NewLog(out)
		if err := e.Assets.AssignFS("home", home); err != nil {
			return err
		} else if err := e.Use(&scene.Plugin{}, e.Net, scripts); err != nil {
			return err
		} else if printed := run(shipScript); printed != "" {
			t.Error(printed)
		}
		return nil
	}, run
}

func TestScriptsPredict(t *testing.T) {
	playtest.Run(t, func(t *testing.T, s *playtest.Session) {
		server, onServer := shipEnd(t)
		client, onClient := shipEnd(t)
		if err := s.Serve(server, network.ServerOptions{}).Net.Simulate(nettest.Faults{Delay: 300 * time.Millisecond}); err != nil {
			t.Fatal(err)
		}
		s.Join(client, network.ClientOptions{})
		s.For(4 * time.Second)
		onClient("") // past the log's line about the certificate
		// 0.1 m/s more in each of 60 ticks goes 3.05 m. The news of the first shot's
		// recoil takes 36 ticks, so the second is repeated.
		if got, want := onServer("tell()")+", "+onClient("tell()"), "3.050 2 2 2 0 0, 3.050 2 2 2 1 1"; got != want {
			t.Errorf("the ends print %s, want %s", got, want)
		}
	})
}

func TestScriptsMistakesInPredictionAreNamed(t *testing.T) {
	playtest.Run(t, func(t *testing.T, s *playtest.Session) {
		setUp, run := shipEnd(t)
		s.Add(setUp).MayFail = true
		run(`import { spawn } from "carina"; spawn("Node").add("Ship").add("Predicted");`)
		for code, want := range map[string]string{
			`network.rollback("Shipp")`:                                                   `"Ship"`,
			`network.predict({ x: "flaot32" }, () => ({}), () => {})`:                     `x: there is no type "flaot32"`,
			`network.predict({ x: "int32(1..4)" }, () => ({}), () => {})`:                 "who does nothing: x: 0 is not from 1 to 4",
			`network.predict({ x: "bool" }, () => ({ y: true }), () => {})`:               "cannot send the input",
			`network.predict({ x: "int8(0..1)" }, () => ({ x: 2 }), () => {})`:            "cannot send the input: x:",
			`network.predict({ x: "string" }, () => ({ x: "x".repeat(300) }), () => {})`:  "302 bytes, and the limit is 256",
			`network.predict({ x: "bool" }, () => ({}), () => { throw Error("broken") })`: "broken",
		} {
			got := run(`import { network } from "carina"; ` + code)
			if s.Step(1); !strings.Contains(got+run(""), want) {
				t.Errorf("%s: no %q in %q", code, want, got)
			}
		}
		s.For(time.Second) // the script compiler has timers
	})
}
