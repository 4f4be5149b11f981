package carina_test

import (
	"errors"
	"log/slog"
	"os"
	"regexp"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/carina-engine/carina"
	"github.com/carina-engine/carina/ai"
)

// decider plays scripts beside the trees of the manual.
type decider struct {
	*carina.Game
	t        *testing.T
	files    fstest.MapFS
	scripts  []string // of the manual
	out, log *strings.Builder
}

func newDecider(t *testing.T) *decider {
	page, err := os.ReadFile("docs/decisions.md")
	if err != nil {
		t.Fatal(err)
	}
	d := &decider{t: t, files: fstest.MapFS{}, out: new(strings.Builder), log: new(strings.Builder)}
	for _, block := range regexp.MustCompile("(?s)```toml\n(# (\\S+)\n.*?)```").FindAllSubmatch(page, -1) {
		d.files[string(block[2])] = &fstest.MapFile{Data: block[1]}
	}
	for _, block := range regexp.MustCompile("(?s)```js\n(.*?)```").FindAllSubmatch(page, -1) {
		d.scripts = append(d.scripts, string(block[1]))
	}
	d.Game = openWithServices(t, d.files)
	d.Stdout, d.Log = d.out, slog.New(slog.NewTextHandler(d.log, nil))
	return d
}

func (d *decider) write(script string) {
	const imports = `import { ai, create, component, load, lookup, save, scenes, wait } from "carina";` + "\n"
	if !strings.HasPrefix(script, "import") {
		script = imports + script
	}
	d.files["main.js"] = &fstest.MapFile{Data: []byte(script), ModTime: time.Unix(int64(len(script)), 0)}
}

func (d *decider) start(script string) {
	d.t.Helper()
	d.write(script)
	if err := d.Scripts.Run("main.js"); err != nil {
		d.t.Fatal(err)
	}
}

// expect runs frames, and then a line of the console.
func (d *decider) expect(frames int, line, want string) {
	d.t.Helper()
	var err error
	if frames > 0 {
		err = d.RunFrames(frames)
	}
	if got, failed := d.Console.Eval(line); got != want || errors.Join(err, failed) != nil {
		d.t.Fatalf("%s gives %q, want %q: %v\n%s%s", line, got, want, errors.Join(err, failed), d.out, d.log)
	}
}

func TestTheManualsGuardPatrolsHuntsAndSearches(t *testing.T) {
	d := newDecider(t)
	d.start(d.scripts[0] + `create("Node", "/game/thief", { position: [0, 0, 90] }).add("Presence");`)
	d.expect(10, "/game/guard.getactivebranch", "rounds/patrol([-6, 0, 0], [6, 0, 0])")
	d.expect(0, "/game/thief.setposition -9 0 0", "")
	d.expect(20, "/game/guard.getkey target", "/game/thief")
	d.expect(0, "/game/thief.setposition 0 0 90", "")
	d.expect(20, "/game/guard.getkey place", "-9.0 0.0 0.0")
	d.expect(480, "/game/guard.getactivestate", "")
	const want = "rounds/patrol([-6, 0, 0], [6, 0, 0])\nhunt/chase(target)\nsearch/goTo(place)\nsearch/wander(3)\nrounds/patrol([-6, 0, 0], [6, 0, 0])\n"
	if d.out.String() != want {
		t.Errorf("its branches were\n%s", d.out)
	}
}

func TestTheManualsSentryFires(t *testing.T) {
	d := newDecider(t)
	d.start(`const s = create("Brain", "/game/s", { tree: "sentry.toml", blackboard: { warnings: 10 } }).addSignal("shot()");
		s.on("shot", () => console.log("shot"));
		s.on("stateChanged", (state) => console.log(state));`)
	d.expect(2, "/game/s.setkey alarm true", "")
	d.expect(70, "/game/s.getactivebranch", "fire/wait(0.5)")
	d.expect(0, "/game/s.setblackboard armed false", "")
	d.expect(1, "/game/s.getactivestate", "watch")
	d.expect(0, `js {JSON.stringify(lookup("/game/s").blackboard)}`, `{"alarm":false,"armed":false,"warnings":11}`)
	if d.out.String() != "watch\nwarn\nfire\nshot\nwatch\n" {
		t.Errorf("it printed %q", d.out)
	}
}

func TestTheManualsMedicHealsAndItsLeavesReload(t *testing.T) {
	d := newDecider(t)
	d.start(d.scripts[1])
	d.expect(30, "/game/medic.getactivebranch", "heal(30)")
	d.expect(0, "/game/medic.restarttree", "")
	d.expect(0, "/game/medic.sethp 10", "")
	if d.write(d.scripts[1] + "throw 1;"); d.Scripts.Reload() == nil {
		t.Error("a script that throws was reloaded")
	}
	d.expect(240, `js {Math.floor(lookup("/game/medic").hp / 10)}`, "10")
	d.write(strings.ReplaceAll(d.scripts[1], "100", "1000"))
	if err := d.Scripts.Reload(); err != nil {
		t.Fatal(err)
	}
	d.expect(0, "/game/medic.sethp 10", "")
	d.expect(243, `js {Math.round(lookup("/game/medic").hp / 10)}`, "13")
	if d.out.String() != "medic was disturbed\n" {
		t.Errorf("it printed %q", d.out)
	}
}

func TestTheManualsMistakeIsTheRealOne(t *testing.T) {
	d := newDecider(t)
	g := carina.New(carina.Config{Mode: carina.Headless, Assets: d.files})
	g.Log = d.Log
	d.files["guard.toml"].Data = []byte(strings.Replace(string(d.files["guard.toml"].Data), "chase", "chaase", 1))
	g.Spawn("/game/guard", ai.Brain{Tree: "guard.toml"})
	err := errors.Join(g.Open(), g.RunFrames(1), g.Err(), g.Close())
	const want = `guard.toml: line 11: tree.selector[0].do: in "hunt": there is no leaf "chaase"; did you mean "chase"?`
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got %v", err)
	}
}

func TestScriptLeavesGetTheirTypes(t *testing.T) {
	d := newDecider(t)
	d.start(`ai.defineLeaf("tell(who: entity, at: point, into: key, ...more)", (self, who, at, into, ...more) => {
			console.log(who?.name, at.y, into, more.join(), ai.leaf.first);
			self.setKey(into, at);
		});
		ai.defineLeaf("none()", () => null);
		ai.defineTree("t", { blackboard: { who: null, at: [0, 0, 0] }, tree: { sequence: [
			{ when: "!none()" }, "none()", "call('setPosition', [0, 7, 0])", "tell('.', '.', at, 1, 'a')", "tell(who, at, at)", "idle()"] } });
		create("Brain", "/game/a", { tree: "t" });`)
	d.expect(1, "/game/a.getkey at", "0.0 7.0 0.0")
	if d.out.String() != "a 7 at 1,a true\nundefined 7 at  true\n" {
		t.Errorf("it printed %q", d.out)
	}
	for _, c := range [][2]string{{"at 1 2 3", "1.0 2.0 3.0"}, {"at {4 5 6}", "4.0 5.0 6.0"}, {"who /game/a", "/game/a"}, {"who null", "null"}} {
		d.expect(0, "/game/a.setkey "+c[0], "")
		d.expect(0, "/game/a.getkey "+strings.Fields(c[0])[0], c[1])
	}
}

func TestASceneKeepsABlackboard(t *testing.T) {
	d := newDecider(t)
	d.start(`ai.defineTree("t", { blackboard: { n: 1, who: null, none: null, at: [0, 0, 0] }, tree: "idle()" });
		const who = create("Node", "/game/old/z");
		create("Brain", "/game/old/a", { tree: "t", blackboard: { n: 4, who, at: [1, 2, 3] } });
		scenes.save(lookup("/game/old"), "user:a.scene.json");
		scenes.instantiate("user:a.scene.json", "/game/new");`)
	d.expect(1, "/game/new/a.getkey n", "4")
	d.expect(0, "/game/new/a.getkey at", "1.0 2.0 3.0")
	d.expect(0, "/game/new/a.getkey who", "/game/new/z")
}

func TestScriptLeavesGoOnAfterALoad(t *testing.T) {
	d := newDecider(t)
	d.start(d.scripts[1] + `(async () => { await wait(1); await save("user:a"); await wait(0.5); await load("user:a"); console.log("loaded"); })();`)
	for frames := 0; d.out.Len() == 0; frames++ {
		if d.expect(1, "js {1}", "1"); frames > 200 {
			t.Fatal("the game was never loaded")
		}
	}
	d.expect(0, `js {Math.round(lookup("/game/medic").hp / 10)}`, "7")
	d.expect(40, "/game/medic.getactivebranch", "heal(30)") // although it is no longer hurt enough to start
	d.expect(0, `js {Math.round(lookup("/game/medic").hp / 10)}`, "9")
}
