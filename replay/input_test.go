package replay_test

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/carina-engine/carina/input"
)

const inputScript = `import { input, lookup, mix, onFrame, onTick, time } from "carina";
input.define({
  move: ["wasd", "pad:leftstick"], fire: ["space", "pad:righttrigger"], open: ["m", "pad:back"],
  contexts: { menu: { accept: ["space", "pad:a"] }, global: { close: "escape", choose: ["l", "pad:y"] } },
});
input.load("user:mine.toml");
input.joinWith(["pad:start", "enter"]);
const note = (what, ...values) => { mix(what + JSON.stringify(values)); console.log(what); };
for (const signal of ["plugged", "unplugged", "joined"]) lookup("/sys/servers/input").on(signal, (...args) => note(signal, args));
let line = "";
onTick(() => {
  for (const player of [0, 1]) {
    const { x, y } = input.vector("move", player);
    mix([x, y, input.value("fire", player), input.held("fire", player), input.pressed("accept", player), input.context(player)].join());
    if (input.pressed("open", player)) input.pushContext("menu");
    if (input.pressed("accept", player)) { input.popContext(); input.clipboard = line; input.pointerMode = "captured"; }
  }
  mix([line = input.edit(line), input.clipboard, input.pointerMode, input.prompt("fire"), input.held("mine"), input.players, input.devices.length].join());
  if (input.pressed("choose")) input.listen({ timeout: 0.2 }).then((control) => {
    note("heard", control, control && input.conflicts("fire", control));
    if (control) input.rebind("fire", control);
    note("now", input.controls("fire"));
  });
});
onFrame(() => { if (input.pressed("close")) input.popContext("menu"); });`

func TestAllKindsOfInputReplay(t *testing.T) {
	controls := strings.Fields("w d space m l escape enter backspace ctrl v pad0:start pad1:start pad0:a pad0:y pad1:y pad1:back pad0:+leftx pad1:-lefty pad1:righttrigger")
	for seed := range uint64(2) {
		random := rand.New(rand.NewPCG(seed, 1))
		g := newGame(t, inputScript)
		g.must(g.Prefs.Set("input.controls.0", map[string]any{"move.up": "v"}))
		g.must(g.Assets.Write("user:mine.toml", []byte("mine = 'd'")))
		file := g.record()
		for range 300 {
			for range random.IntN(4) {
				c, err := input.FindControl(controls[random.IntN(len(controls))])
				g.must(err)
				g.Input.Push(input.ControlEvent(c, float32(random.IntN(2))*(0.3+0.7*random.Float32())))
			}
			pad := random.IntN(2)
			g.Input.Push([20]input.Event{input.PlugEvent(pad, "Pad", true), input.UnplugEvent(pad), input.TextEvent('ß'), input.TextEvent(' ')}[random.IntN(20)])
			g.must(g.Step(time.Duration(random.IntN(25)) * time.Millisecond))
		}
		g.must(g.RunFrames(1))
		again := newGame(t, inputScript)
		again.repeats(file, g.stop())
		for _, what := range []string{"unplugged", "joined", "heard"} {
			if n := strings.Count(g.log.String(), what); n == 0 || n != strings.Count(again.log.String(), what) {
				t.Errorf("seed %d: %q came %d times, and %d in the replay", seed, what, n, strings.Count(again.log.String(), what))
			}
		}
		if again.Input.PointerMode() != input.PointerFree || again.Input.Clipboard() != "" {
			t.Error("the replay took the viewer's pointer or clipboard")
		}
	}
}
