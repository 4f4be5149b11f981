package scriptjs_test

import (
	"strings"
	"testing"
)

func TestPathsAndSignalsFromAScript(t *testing.T) {
	g := newGame(t, nil)
	g.must(g.try(`
		const door = create("Node", "/room/door", { position: [1, 0, 0] }).addSignal("opened(by)");
		const twin = door.clone("../hall/hand slot.l").rename("twin.001");
		console.log(twin.path, twin.find("../../room/door") === door, lookup("/").search("*/?oor").length, twin.className);
		const stop = door.on("opened", (by) => console.log("opened by", by.name, "in tick", time.tick));
		door.emit("opened", twin).post(0.05, "opened", door).post(0.1, "opened", door);
		setTimeout(stop, 70);
		twin.on("opened", () => twin.emit("opened", twin));
		try { twin.emit("opened", twin); } catch (e) { console.log(e.message.includes("without end")); }
	`))
	g.must(g.RunFrames(10))
	if want := "/hall/twin.001 true 1 Node\nopened by twin.001 in tick 0\ntrue\nopened by door in tick 3\n"; g.out.String() != want {
		t.Errorf("printed %q, want %q; the log has %s", g.out.String(), want, g.log.String())
	}
	g.must(g.try(`onFrame(() => lookup("/room/door").clone());`))
	if g.must(g.RunFrames(1)); !strings.Contains(g.log.String(), "/room/door") {
		t.Errorf("a frame cloned a simulated object; the log has %q", g.log.String())
	}
}

func TestATickIsKeptFromLocalObjects(t *testing.T) {
	g := newGame(t, nil).run(`
		const panel = create("Panel", "/game/panel"), game = panel.parent;
		onTick(() => console.log(game.children.length, panel.width + panel.position.x));
		onFrame(() => console.log(game.children.length));
	`).frames(2)
	if log := g.log.String(); strings.Count(log, "warning: a tick reads /game/panel.") != 1 {
		t.Errorf("the log has %q", log)
	}
	g.log.Reset()
	g.printed("0 0", "1", "0 0", "1")
}

func TestAVectorIsLikeAnArray(t *testing.T) {
	newGame(t, nil).run(`console.log(Array.from(spawn("Node", { position: [1, 2, 3] }).position).join());`).printed("1,2,3")
}

func TestAResultThatNobodyWantsMayBeAnything(t *testing.T) {
	g := newGame(t, files{"keeper.js": `import { Behaviour } from "carina";
		export default class extends Behaviour { keep() { console.log("kept"); return new Map(); } }`})
	g.run(`const bell = create("Node", "/bell").addSignal("rung(method)"), ring = [];
		globalThis.keeper = create("Node", "/keeper").add("Script", { source: "keeper.js" });
		ring.push(ring);
		for (const result of [new Map(), ring, 1n, Symbol()]) bell.on("rung", () => result);
		bell.on("rung", () => log("heard"));
		bell.connect("rung", "/keeper", "call");
		bell.emit("rung", "keep")`)
	g.printed("kept", "heard")
	g.logged(0)
	mentions(t, g.try(`keeper.call("keep")`), "result", "cannot take Map")
	mentions(t, g.try(`import { spawnMany as many } from "carina"; many("Node", 1, {}, () => new Map())`), "result", "cannot take Map")
}
