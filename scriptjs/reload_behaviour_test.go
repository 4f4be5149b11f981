package scriptjs_test

import (
	"fmt"
	"testing"
)

func TestAReloadedBehaviourKeepsItsStateAndProps(t *testing.T) {
	const source = `import { word } from "./words"; export default class extends Behaviour {
		props = { step: 1, size: %d }; state = { n: 0, %s }; speed = %[1]d; seen = 0;
		start() { log("start") }
		tick() { this.seen++; this.state.n += this.props.step; log(word, this.state, this.props.size, this.speed, this.seen) } }`
	g := started(t, files{
		"main.ts":  `spawn("Node").add("Script", { source: "mover.ts", props: { step: 10 } })`,
		"mover.ts": fmt.Sprintf(source, 1, ""), "words.ts": `export const word = "a"`,
	})
	g.frames(1).printed("start", "a { n: 10 } 1 1 1")
	g.reload(files{"mover.ts": fmt.Sprintf(source, 2, "fresh: true")}).frames(1).printed("a { n: 20, fresh: true } 2 2 2")
	g.reload(files{"words.ts": `export const word = "b"`}).frames(1).printed("b { n: 30, fresh: true } 2 2 3")
	g.reload(files{"main.ts": `spawn("Node").add("Script", { source: "mover.ts", props: { step: 5 } })`}).frames(1).printed("b { n: 35, fresh: true } 2 2 4")
}

func TestAStoppedBehaviourRunsAfterItsFix(t *testing.T) {
	const source = `%s; export default class extends Behaviour { state = { n: 0 };
		start() { %s; this.state.started = true } tick() { this.state.n++; %s; log(this.state) } }`
	for i, broken := range [][]any{{"null.x", "", ""}, {"", "null.x", ""}, {"", "", "null.x"}} {
		g := started(t, files{"main.ts": `spawn("Node").add("Script", { source: "b.ts" })`, "b.ts": fmt.Sprintf(source, broken...)})
		g.frames(3).logged(1, "b.ts:")
		g.reload(files{"b.ts": fmt.Sprintf(source, "", "", "")}).frames(1).printed(fmt.Sprintf("{ n: %d, started: true }", max(1, i)))
	}
}

func TestAReloadThatFixesNothingRepeatsTheError(t *testing.T) {
	const source = `export default class extends Behaviour { start() { null.x; log(%d) } }`
	g := started(t, files{"main.ts": `spawn("Node").add("Script", { source: "b.ts" })`, "b.ts": fmt.Sprintf(source, 0)})
	for i := range 3 {
		g.frames(2).logged(1, "b.ts:")
		g.must(g.save(files{"b.ts": fmt.Sprintf(source, i+1)}).scripts.Reload())
	}
}
