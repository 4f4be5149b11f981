package main

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/carina-engine/carina/internal/testenv"
)

const hero = "../../games/swarm/assets/hero.glb"

func command(args ...string) (status int, stdout, stderr string) {
	var out, log strings.Builder
	status = execute(args, &out, &log)
	return status, out.String(), log.String()
}

// folder writes files, given as name and content in turn, and enters their folder.
func folder(t *testing.T, files ...string) {
	t.Chdir(t.TempDir())
	for i := 0; i < len(files); i += 2 {
		err := os.MkdirAll(filepath.Dir(files[i]), 0o700)
		if err == nil {
			err = os.WriteFile(files[i], []byte(files[i+1]), 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestStatusesAndMessages(t *testing.T) {
	model, err := os.ReadFile(hero)
	if err != nil {
		t.Fatal(err)
	}
	folder(t, "hero.glb", string(model), "cut.glb", string(model[:len(model)/2]), "notes.txt", "", "empty/x", "",
		"syntax.js", "let a = 1;\nlet = = 2;", "throws.ts", "import { onTick } from 'carina';\n\nonTick((): void => { throw new Error('boom'); });",
		"lost.js", "import { create } from 'carina';\ncreate('Model', '/game/fox', { source: 'meshes:fox.glb' });")
	const brief = " --headless --frames 2"
	for _, c := range []struct {
		args   string
		status int
		want   string
	}{
		{"", 2, "Usage"}, {"--help", 0, "inspect"}, {"run --help", 0, "--screenshot"}, {"bench -h", 0, "--baseline"},
		{"veiw a.glb", 2, `did you mean "view"`}, {"run", 2, "needs a game"}, {"view --frames 1", 2, "needs a file"},
		{"run notes.txt", 2, "not a game"}, {"run hero.glb", 2, "carina view"}, {"run lost.js --wat", 2, "unknown flag: --wat"},
		{"inspect", 2, "one file"}, {"inspect hero.glb --jsn", 2, `"--json"`}, {"inspect hero.glb --time 1", 2, "--clip"},
		{"bench --match (", 2, "--match"}, {"bench --match scene/hierarchie", 2, `"scene/hierarchy"`}, {"bench --trace a.json", 2, "name one"},
		{"run gone", 1, "gone: no such file"}, {"run empty", 1, "no main.js"},
		{"run syntax.js" + brief, 1, "syntax.js:2"}, {"run throws.ts" + brief, 1, "throws.ts:3"},
		{"run lost.js" + brief, 1, "fox.glb: file does not exist"},
		{"view her.glb" + brief, 1, `her.glb: file does not exist; did you mean "hero.glb"`}, {"view cut.glb" + brief, 1, "cut.glb: "},
		{"view hero.glb --clip Rnu" + brief, 1, `"Run"`}, {"view --clip 1 hero.glb" + brief, 0, ""},
		{"view hero.glb --time 9" + brief, 2, "Idle lasts 3 seconds"}, {"view hero.glb --speed 0" + brief, 2, "from 0.01"},
		{"view explosion" + brief, 0, ""}, {"view fire --skeleton" + brief, 2, "for a model"},
		{"inspect cut.glb", 1, "cut.glb: "}, {"inspect gone/a.glb", 1, "gone/a.glb: no such file"}, {"inspect hero.glb --clip 9", 1, "9"},
		{"inspect hero.glb --clip Run --time 0.1", 0, "triangles"}, {"inspect hero.glb --clip Rnu", 2, `"Run"`}, {"--version", 0, "carina version"},
		{"inspect hero.glb", 0, `"Run"`}, {"inspect art:hero.glb --assign art=.", 0, `"Run"`},
	} {
		if status, out, log := command(strings.Fields(c.args)...); status != c.status || !strings.Contains(out+log, c.want) {
			t.Errorf("carina %s: status %d and %q, want %d and %q", c.args, status, out+log, c.status, c.want)
		}
	}
}

func TestAScriptGameFollowsItsManifest(t *testing.T) {
	folder(t, "my game/game.toml", "entry = 'code:start.ts'\n[assigns]\ncode = 'src'\nlib = 'code:lib'\n[input]\nfire = ['space', 'mouse:left']\n",
		"my game/src/lib/name.js", "export const name = 'Ada';",
		"my game/src/start.ts", `import { input, onTick, quit, setting, time } from "carina";
			import { name } from "./lib/name.js";
			const last: number = setting("last", 9);
			onTick(() => { if (time.tick === last) { console.log(name, time.tick, input.held("fire")); quit(); } });`)
	if status, out, log := command("run", "--frames", "20", "--headless", "my game", "--set", "last=3"); status != 0 || out != "Ada 3 false\n" {
		t.Errorf("status %d: %q %s", status, out, log)
	}
	status, out, log := command("bench", "my game", "--headless", "--json", "--set", "last=9999", "--frames", "10", "--warmup", "2")
	if status != 0 || !json.Valid([]byte(out)) || !strings.Contains(out, "scene.propagate") {
		t.Errorf("status %d: %s %s", status, out, log)
	}
}

func TestAGoGameIsBuiltAndGetsTheFlags(t *testing.T) {
	if testing.Short() {
		t.Skip("builds a program")
	}
	status, out, log := command("run", "../../games/swarm", "--meshes", "10", "--headless", "--frames", "2", "--hash")
	if status != 0 || !strings.HasPrefix(out, "hash ") {
		t.Errorf("status %d: %q %s", status, out, log)
	}
	if status, _, log := command("run", "../../games/swarm", "--mehses", "10"); status != 2 || !strings.Contains(log, `"--meshes"`) {
		t.Errorf("status %d: %s", status, log)
	}
}

func TestTheSuitePrintsTheContractsFields(t *testing.T) {
	status, out, log := command("bench", "--match", "^scene/hierarchy$", "--json", "--time", "0", "--items", "1000")
	var row map[string]any
	if err := json.Unmarshal([]byte(out), &row); status != 0 || err != nil {
		t.Fatalf("status %d: %v: %s%s", status, err, out, log)
	}
	ns, _ := row["ns"].(float64)
	floor, _ := row["floor_ns"].(float64)
	ratio, _ := row["ratio"].(float64)
	if row["name"] != "scene/hierarchy" || row["n"] != 1000.0 || row["allocs"] != 0.0 || !(math.Abs(ratio-ns/floor) < 1e-9) {
		t.Errorf("got %s", out)
	}
}

type pose struct {
	Clip     int
	Time     float64
	Min, Max [3]float64
}

func TestInspectMatchesTheReferenceValues(t *testing.T) {
	var expected map[string]struct {
		Triangles int
		Poses     []pose
	}
	data, err := os.ReadFile(testenv.Shared(t, "gltf/expected.json"))
	if err == nil {
		err = json.Unmarshal(data, &expected)
	}
	if err != nil {
		t.Fatal(err)
	}
	compared := 0
	for file, want := range expected {
		if !strings.Contains(file, "/Fox/") && !strings.Contains(file, "/CesiumMan/") {
			continue
		}
		for _, p := range want.Poses {
			_, out, log := command("inspect", testenv.Shared(t, "gltf/"+file), "--json", "--clip", fmt.Sprint(p.Clip), "--time", fmt.Sprint(p.Time))
			var got struct {
				Triangles int
				pose
			}
			if err := json.Unmarshal([]byte(out), &got); err != nil || got.Triangles != want.Triangles {
				t.Fatalf("%s: %v: %s%s", file, err, out, log)
			}
			diagonal := math.Hypot(math.Hypot(p.Max[0]-p.Min[0], p.Max[1]-p.Min[1]), p.Max[2]-p.Min[2])
			for i := range 3 {
				if max(math.Abs(got.Min[i]-p.Min[i]), math.Abs(got.Max[i]-p.Max[i])) > diagonal/1000 {
					t.Errorf("%s: got %v, want %v", file, got.pose, p)
				}
			}
			compared++
		}
	}
	if compared < 8 {
		t.Errorf("compared only %d poses", compared)
	}
}

func TestManifestErrorsNameTheLine(t *testing.T) {
	for text, want := range map[string]string{
		"\ntitel = 'a'":                      `game.toml:2: titel: unknown key; did you mean "title"?`,
		"[window]\nwidth = 5\nheigt = 5":     `game.toml:3: window.heigt: unknown key; did you mean "height"?`,
		"id = 'a'\nwindow = { width = 0 }":   "game.toml:2: window.width: expected a whole number from 1 to 16384",
		"# hm\nwindow.width = '5'":           "game.toml:2: window.width: expected a whole number",
		"title = 5":                          "game.toml:1: title: expected text",
		"input = 5":                          "game.toml:1: input: expected a table",
		"\n\ntitle = 'a":                     "game.toml:3: ",
		"id = 'a'\nid = 'b'":                 "game.toml:2: ",
		"shiny = true\nversion = 2":          "game.toml:2: version: this carina reads version 1, not 2",
		"[input]\nup = 'w'\nfire = 'spcae'":  `game.toml:3: input.fire: `,
		"[assigns]\n\nart = 'no such place'": "game.toml:3: assigns.art: ",
		"entry = 'gone.js'":                  "gone.js: file does not exist",
	} {
		folder(t, "game.toml", text, "main.js", "")
		if status, _, log := command("run", ".", "--headless", "--frames", "1"); status != 1 || !strings.Contains(log, want) {
			t.Errorf("%q: status %d and %q, want %q", text, status, log, want)
		}
	}
}
