package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// An excess is a call of the command that passes a limit.
type excess struct {
	name  string
	args  string
	files inputs // "stdin" is given as that
	want  string // in the message
}

// inputs are a folder's files by name: each a string, or a sparse.
type inputs = map[string]any

// sparse is the start of a file of 3 GiB that takes no room on disk.
type sparse string

// capped returns the command, in a folder with the files, allowed 2 GiB of data.
func capped(t *testing.T, files inputs, args ...string) *exec.Cmd {
	t.Helper()
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("the race detector's own memory would pass the cap")
	}
	dir := t.TempDir()
	self, err := os.Executable()
	for name, content := range files {
		if name = filepath.Join(dir, name); err == nil {
			err = os.WriteFile(name, fmt.Append(nil, content), 0o600)
		}
		if _, ok := content.(sparse); ok && err == nil {
			err = os.Truncate(name, 3<<30)
		}
	}
	if err != nil {
		t.Fatal(err)
	}
	c := exec.CommandContext(t.Context(), "/bin/sh", append([]string{"-c", `ulimit -d 2097152 && exec "$0" "$@"`, self}, args...)...)
	// Each thread's stack counts as data, so the cores must not decide the result.
	c.Dir, c.Env = dir, []string{"CARINA_TEST_AS_COMMAND=1", "HOME=" + dir, "GOMAXPROCS=2"}
	if text, ok := files["stdin"].(string); ok {
		c.Stdin = strings.NewReader(text)
	}
	return c
}

func refuses(t *testing.T, c *exec.Cmd, want string) {
	t.Helper()
	var log strings.Builder
	c.Stderr = &log
	if err := c.Run(); c.ProcessState == nil {
		t.Fatal(err)
	}
	state, message := c.ProcessState, log.String()
	if state.ExitCode() != 1 || !strings.Contains(message, want) || strings.Contains(message, "goroutine ") || len(message) > 1<<16 {
		t.Errorf("%v, want status 1 and a short message with %q; got %d bytes: %.600s", state, want, len(message), message)
	}
	// The peak is never less than this process's own, so run these tests alone to read it.
	t.Logf("%v of CPU, at most %d MiB", (state.UserTime() + state.SystemTime()).Round(1e6), state.SysUsage().(*syscall.Rusage).Maxrss>>10)
}

func allRefused(t *testing.T, cases []excess) {
	for _, c := range cases {
		t.Run(c.name, func(t *testing.T) { refuses(t, capped(t, c.files, strings.Fields(c.args)...), c.want) })
	}
}

const brieflyRun = "run . --headless --frames 3"

// scripted is a game of one script, with files given as name and content in turn.
func scripted(name, code, want string, more ...any) excess {
	files := inputs{"main.js": `import { component, create, files, gui, input, locale, lookup, onTick, particles, scenes, spawn, spawnMany } from "carina";` + code}
	for pair := range slices.Chunk(more, 2) {
		files[pair[0].(string)] = pair[1]
	}
	return excess{name, brieflyRun, files, want}
}

func inspected(file string, content any, want string) excess {
	return excess{file, "inspect " + file, inputs{file: content}, want}
}

func pictured(file string, content any, want string) excess {
	return scripted(file, fmt.Sprintf(`create("Sprite", "/game/a", { texture: %q })`, file), want, file, content)
}

func TestLimitOfAFilesSize(t *testing.T) {
	const want = "1 GiB"
	allRefused(t, []excess{
		inspected("a.glb", sparse("glTF"), want),
		inspected("a.obj", sparse("v 0 0 0\n"), want),
		inspected("a.wav", sparse("RIFF"), want),
		inspected("a.scene.json", sparse("{"), want),
		inspected("a.n2", sparse("# $parser:ntclserver$"), want),
		inspected("a.layout", sparse("<"), want),
		inspected("a.save", sparse(saveSignature), want),
		inspected("a.replay", sparse("CARINARP"), want),
		pictured("a.png", sparse("\x89PNG"), want),
		{"script", brieflyRun, inputs{"main.js": sparse("")}, want},
		{"game.toml", brieflyRun, inputs{"game.toml": sparse("")}, "1 MiB"},
		{"console script", "console a.tcl", inputs{"a.tcl": sparse("")}, want},
		{"played replay", brieflyRun + " --replay a.replay", inputs{"main.js": "", "a.replay": sparse("CARINARP")}, want},
		{"loaded save", brieflyRun + " --load ./a.save", inputs{"main.js": "", "a.save": sparse(saveSignature)}, want},
		{"glTF buffer", "inspect a.gltf", inputs{"a.gltf": gltfOf(3, `, "bufferView": 0`, `, "bufferViews": [{"buffer": 0, "byteLength": 36}], "buffers": [{"uri": "a.bin", "byteLength": 36}]`), "a.bin": sparse("")}, want},
		scripted("pack", `files.readText("home:a.zip/b")`, want, "a.zip", sparse("PK")),
	})
}

func TestLimitOfWhatAFileDecodesTo(t *testing.T) {
	const want = "1 GiB"
	allRefused(t, []excess{
		pictured("deep.png", pngOf(16384, 16384, 16), want),
		pictured("progressive.jpg", jpegOf("\xc2", 16384), want),
		inspected("zeros.gltf", gltfOf(200_000_000, "", ""), want),
		inspected("a.n3d2", "type n3d2\nnumgroups 1\nnumvertices 2000000000\nvertexwidth 3\nnumtris 1\nnumedges 0\nvertexcomps coord\ng 0 3 0 1 0 0\n", want),
		inspected("a.save", saveOf(`{"packing": "deflate", "stored": 0, "size": 3000000000}`), want),
		scripted("entry of a pack", `files.readText("home:a.zip/b")`, want, "a.zip", zipOf(t, "b", 3<<30)),
		{"prefabs", "inspect 0.scene.json", doublingPrefabs(40), "limit of 1048576"},
		scripted("grid", `create("NavGrid", "/game/a", { source: "a.map" })`, "16384", "a.map", "type octile\nheight 99999\nwidth 99999\nmap\n"),
		scripted("Tiled", `create("TileMap", "/game/a").loadTiled("a.tmj")`, "16777216", "a.tmj",
			`{"orientation": "orthogonal", "tilewidth": 8, "tileheight": 8, "layers": [{"type": "tilelayer", "width": 99999, "height": 99999, "data": ""}]}`),
	})
}

func TestLimitOfAPicturesSide(t *testing.T) {
	const want, side = "16384", 60_000
	allRefused(t, []excess{
		pictured("a.png", pngOf(side, side, 8), want),
		pictured("a.jpg", jpegOf("\xc0", side), want),
		pictured("a.bmp", little("BM", [3]uint32{2: 54}, [3]uint32{40, side, side}, [2]uint16{1, 24}, [6]uint32{}), want),
		pictured("a.tga", little([12]byte{2: 2}, [2]uint16{side, side}, [2]byte{32, 8}), want),
		pictured("a.dds", little("DDS ", [18]uint32{124, 0x1007, side, side}, [2]uint32{32, 4}, "DXT1", [10]uint32{}), want),
	})
}

func TestLimitOfNesting(t *testing.T) {
	const want, levels = "256", 5000
	nest := func(start, end string) string { return strings.Repeat(start, levels) + strings.Repeat(end, levels) }
	lists, elements := nest("[", "]"), nest("<a>", "</a>")
	allRefused(t, []excess{
		inspected("a.gltf", `{"extras": `+lists+"}", want),
		inspected("a.scene.json", `{"version": 1, "a": `+lists+"}", want),
		inspected("a.layout", "<GUILayout>"+elements+"</GUILayout>", want),
		inspected("a.n2", "# $parser:ntclserver$ $class:ntransformnode$\nset a "+nest("[list ", "]"), want),
		{"layouts' imports", "inspect 0.layout", series(300, "%d.layout", `<GUILayout version="4"><Window type="DefaultWindow" name="a"><LayoutImport filename="%d.layout"/></Window></GUILayout>`), want},
		{"game.toml", brieflyRun, inputs{"game.toml": "a = " + lists}, want},
		{"console's brackets", "console", inputs{"stdin": "set a " + nest("[list ", "]")}, want},
		{"console's expression", "console", inputs{"stdin": "expr {" + strings.Repeat("(", levels) + "1" + strings.Repeat(")", levels) + "}"}, want},
		{"console's procedures", "console", inputs{"stdin": "proc a {} {a}; a"}, want},
		{"console's includes", "console a.tcl", inputs{"a.tcl": "source a.tcl"}, want},
		scripted("script", strings.Repeat("(", 1<<20), "limit of 50000"),
		scripted("imported JSON", `import a from "./a.json"`, want, "a.json", lists),
		scripted("read JSON", `files.readJSON("a.json")`, "32 deep", "a.json", lists),
		scripted("Tiled", `create("TileMap", "/game/a").loadTiled("a.tmj")`, want, "a.tmj", `{"a": `+lists+"}"),
		scripted("TOML's names", `input.load("a.toml")`, want, "a.toml", strings.Repeat("a.", 100_000)+"a = 1"),
		scripted("texts in TOML", `locale.load("en", "a.toml")`, want, "a.toml", "["+strings.Repeat("a.", levels)+"a]"),
		scripted("texts in XML", `locale.load("en", "a.xml")`, want, "a.xml", elements),
		scripted("render path", `lookup("/sys/servers/gfx").renderPath = "home:a.xml"`, want, "a.xml", elements),
		scripted("written scene", deepScene, want),
	})
}

func TestLimitOfALine(t *testing.T) {
	long := "set a " + strings.Repeat("b", 1<<20)
	allRefused(t, []excess{
		{"piped", "console", inputs{"stdin": long}, "1 MiB"},
		{"in a file", "console a.tcl", inputs{"a.tcl": long}, "1 MiB"},
	})
}

// A game refuses a message and goes on, so here its client gets the error.
func TestLimitOfARemoteMessage(t *testing.T) {
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	game := capped(t, inputs{"main.js": ""}, "run", ".", "--headless", "--remote=127.0.0.1:0")
	log, err := game.StderrPipe()
	must(err)
	must(game.Start())
	t.Cleanup(func() { _ = game.Wait() }) // the test's end kills it, if it has not quit
	line, err := bufio.NewReader(log).ReadString('\n')
	found := regexp.MustCompile(`on (127\.0\.0\.1:\d+), with the token in (.*)`).FindStringSubmatch(line)
	if found == nil {
		t.Fatalf("the log begins %q: %v", line, err)
	}
	token, err := os.ReadFile(found[2])
	must(err)
	ask := func(message string) string {
		conn, err := net.Dial("tcp", found[1])
		must(err)
		defer func() { _ = conn.Close() }() // the answer is in by then
		answers := bufio.NewReader(conn)
		_, err = fmt.Fprintf(conn, `{"jsonrpc": "2.0", "id": 1, "method": "hello", "params": [%q]}`+"\n", token)
		must(err)
		_, err = answers.ReadString('\n')
		must(err)
		_, _ = io.WriteString(conn, message+"\n") // the game may hang up before the end
		answer, _ := answers.ReadString('\n')
		return answer
	}
	const eval = `{"jsonrpc": "2.0", "id": 2, "method": "eval", "params": [%s]}`
	for _, c := range [][2]string{{`"` + strings.Repeat("a", 1<<20) + `"`, "1 MiB"}, {strings.Repeat("[", 5000) + strings.Repeat("]", 5000), "256"}, {`"expr 6 * 7"`, `"42"`}} {
		if answer := ask(fmt.Sprintf(eval, c[0])); !strings.Contains(answer, c[1]) {
			t.Errorf("%.20s got %.200q, want %s", c[0], answer, c[1])
		}
	}
}

func TestLimitsOfTheWorld(t *testing.T) {
	allRefused(t, []excess{
		scripted("entities", `spawnMany("Node", 2 ** 28 + 1)`, "2097152"),
		scripted("component types", `for (let i = 0; ; i++) component("C" + i, { a: 0 })`, "limit of 1024"),
		scripted("depth by a path", `create("Node", "/game" + "/a".repeat(5000))`, "4096"),
		scripted("depth by parents", `for (let a = spawn("Node"), b; ; a = b) (b = spawn("Node")).parent = a`, "4096"),
		inspected("deep.gltf", chainedNodes(5000), "4096"),
	})
}

func TestLimitsOfAScript(t *testing.T) {
	allRefused(t, []excess{
		scripted("recursion", `const f = () => f(); f()`, "limit of 2000"),
		scripted("buffer", `new Float64Array(2 ** 28)`, "1 GiB"),
		scripted("many buffers", `for (const kept = []; ; ) kept.push(new ArrayBuffer(2 ** 28))`, "1024 MiB"),
		scripted("doubled string", `let s = "ab"; for (let i = 0; i < 40; i++) s += s; console.log(s[0])`, "limit of 134217728"),
		scripted("squared BigInt", `for (let n = 3n; ; ) n *= n`, "limit of 4194304"),
	})
}

func TestLimitsThatTakeLongToReach(t *testing.T) {
	if os.Getenv("CARINA_SOAK") == "" {
		t.Skip("these take seconds, or a gigabyte; set CARINA_SOAK")
	}
	const either = "the limit for one call" // of time or of memory, by the machine's speed
	allRefused(t, []excess{
		inspected("a.obj", strings.Repeat("s 1\n", 17_000_000), "1 GiB"),
		scripted("time in a tick", `onTick(() => { for (;;); })`, "more than 2s"),
		scripted("time at the start", `for (;;);`, "more than 10s"),
		scripted("strings", `for (const kept = []; ; ) kept.push("a".repeat(2 ** 26))`, either),
		scripted("objects", `for (const kept = []; ; ) kept.push({ a: [1, 2, 3] })`, either),
		scripted("lists", `for (const kept = []; ; ) kept.push(new Array(2 ** 20).fill(0))`, either),
		scripted("doubled list", `for (let a = [0]; ; ) a = a.concat(a)`, "limit"),
		scripted("doubled string that is read", `for (let s = "ab"; s[0]; ) s += s`, "limit"),
		scripted("doubled wide string that is read", `for (let s = "éa"; s[0]; ) s += s`, "limit"),
		scripted("entities", `for (;;) spawnMany("Node", 2 ** 18)`, either),
	})
}
