package carina_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/carina-engine/carina"
)

// contract has every part of the scripting interface that a first game meets.
const contract = `
import { create, spawn, lookup, query, destroy, component, system, onTick, input, wait, time, save, load, quit } from "carina";

create("Camera", "/game/camera", { position: [0, 2, 6] }).lookAt([0, 0, 0]);
create("Light", "/game/sun", { kind: "directional" });
create("Model", "/game/fox", { source: "meshes:Fox.glb", scale: 0.02 }).play("Run");

const crate = create("Shape", "/game/crate", { shape: "box", size: [1, 1, 1], color: [1, 0, 0], position: [0, 3, 0] });
crate.add("Collider", { shape: "box", size: [1, 1, 1] }).add("RigidBody", { mass: 1 }); // a Collider alone is static
crate.RigidBody.velocity = [0, 0, -2];
crate.position.x += 1;              // an alias of crate.Transform.position
lookup("/game/crate") === crate;    // one handle per entity; null if nothing is there

component("Drift", { speed: 1 });   // a real ECS column
create("Node", "/game/a/b").add("Drift", { speed: 2 });
system("drift", ["Transform", "Drift"], (t, d, dt) => { t.position.x += d.speed * dt; });

onTick((dt) => {
  if (input.pressed("fire")) spawn("Shape", { shape: "sphere", position: crate.position }); // an action of game.toml; an unnamed entity
  if (time.tick === 60) save("user:quick");
});
(async () => { await wait(2); destroy("/game/a"); await load("user:quick"); console.log(query("Drift").length); quit(); })();

create("NavGrid", "/game/grid", { source: "maps:arena.map" }).findPath([1, 11], [1, 12]); // { points, length } or null
create("Sound", "/game/hum", { source: "sounds:hum.ogg", spatial: true, loop: true, position: [3, 0, 0] }).play(); // heard from the camera
lookup("/sys/servers/gfx").setClearColor(0, 0, 0, 1);
`

// playToTheEnd cannot count frames, since saves are written in the background.
func playToTheEnd(g *carina.Game) error {
	err := g.Scripts.Run("main.js")
	for limit := time.Now().Add(20 * time.Second); err == nil && !g.Quitting(); err = errors.Join(g.RunFrames(1), g.Err()) {
		if time.Now().After(limit) {
			return errors.New("the game did not quit")
		}
	}
	return err
}

func TestTheScriptingContract(t *testing.T) {
	hero, err := os.ReadFile("games/swarm/assets/hero.glb")
	if err != nil {
		t.Fatal(err)
	}
	g, out := openWithServices(t, fstest.MapFS{
		"main.js":        {Data: []byte(contract)},
		"meshes/Fox.glb": {Data: hero},
		"maps/arena.map": {Data: []byte("type octile\nheight 13\nwidth 3\nmap\n" + strings.Repeat("T.T\n", 13))},
		"before.js":      {Data: []byte(`import { input } from "carina"; input.bind("fire", "space");`)},
		"after.js": {Data: []byte(`
			import { lookup } from "carina";
			const { x, z } = lookup("/game/crate").position, way = lookup("/game/grid").findPath([1, 11], [1, 12]);
			console.log([lookup("/game/a/b").position.x, x, z].map(Math.round), way.points, way.length, lookup("/game/grid").findPath([1, 11], [0, 0]));`)},
	}), new(strings.Builder)
	g.Stdout = out
	err = errors.Join(g.Assets.AssignDir("sounds", "examples/sound/sounds"), g.Scripts.Run("before.js"), playToTheEnd(g), g.Scripts.Run("after.js"))
	if err != nil || out.String() != "1\n[2, 1, -2] [[1, 11], [1, 12]] 1 null\n" {
		t.Errorf("printed %q: %v", out, err)
	}
}

func TestScriptsReachFilesOnlyThroughAssigns(t *testing.T) {
	g, out := openWithServices(t, fstest.MapFS{"data/a.json": {Data: []byte(`{"n": 2}`)}, "main.js": {Data: []byte(`
		import { files } from "carina";
		files.writeText("user:notes/a.txt", files.readText("data/a.json"));
		console.log(files.readJSON("user:notes/a.txt").n);
		const refused = (f) => { try { f(); return false } catch { return true } };
		console.log(["a.txt", "home:a.txt", "art:a.txt", "user:../a.txt"].map((name) => refused(() => files.writeText(name, ""))));
		console.log(["art:../outside.txt", "../outside.txt", "nowhere:a"].map((name) => refused(() => files.readText(name))));`)}}), new(strings.Builder)
	g.Stdout = out
	above := t.TempDir()
	art := filepath.Join(above, "art")
	if err := errors.Join(os.Mkdir(art, 0o700), os.WriteFile(filepath.Join(above, "outside.txt"), nil, 0o600), g.Assets.AssignDir("art", art)); err != nil {
		t.Fatal(err)
	}
	if err := g.Scripts.Run("main.js"); err != nil || out.String() != "2\n[true, true, true, true]\n[true, true, true]\n" {
		t.Errorf("printed %q: %v", out, err)
	}
}

func TestATweenGoesOnAfterALoad(t *testing.T) {
	g, out := openWithServices(t, fstest.MapFS{"main.js": {Data: []byte(`
		import { component, create, load, quit, save, wait } from "carina";
		component("Gauge", { level: 0 });
		const n = create("Node", "/n").add("Gauge");
		n.tween({ level: 8 }, 1, { ease: "inQuad" });
		(async () => {
			await wait(0.5); await save("half");
			console.log(await n.tween({ level: -1 }, 0.1), n.level);
			await load("half");
			console.log(n.level > 1.9 && n.level < 3, n.isTweening("level"));
			await wait(0.5);
			console.log(n.level, n.isTweening());
			quit();
		})();`)}}), new(strings.Builder)
	g.Stdout = out
	if err := playToTheEnd(g); err != nil || out.String() != "true -1\ntrue true\n8 false\n" {
		t.Errorf("printed %q: %v", out, err)
	}
}

func TestTweensAndBatchesAnswerTheConsole(t *testing.T) {
	g := openWithServices(t, fstest.MapFS{})
	session := g.Console.NewSession()
	for _, line := range []string{
		`new Node /door`, `/door.tween {{"position": [0, 8, 0]}} 0.5 ease inQuad pingPong on`, `spawnMany Node 3 {{"scale": 2}}`,
	} {
		if _, err := session.Eval(line); err != nil {
			t.Fatalf("%s: %v", line, err)
		}
	}
	if err := g.RunFrames(45); err != nil {
		t.Fatal(err)
	}
	for line, want := range map[string]string{"/door.getposition": "0.0 2.0 0.0", "/door.istweening position": "true", "/sys/servers/scene.getnodes": "4"} {
		if got, err := session.Eval(line); got != want || err != nil {
			t.Errorf("%s: %q, %v; want %q", line, got, err, want)
		}
	}
}
