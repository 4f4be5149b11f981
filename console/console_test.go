package console_test

import (
	"encoding/json"
	"fmt"
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/console"
	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/inside/consolex"
	"github.com/carina-engine/carina/internal/tcl"
	"github.com/carina-engine/carina/internal/testenv"
	"github.com/carina-engine/carina/registry"
)

func TestNebulasTranscript(t *testing.T) {
	data, err := os.ReadFile(testenv.Shared(t, "nebula/expected/console.json"))
	if err != nil {
		t.Fatal(err)
	}
	var transcript []struct {
		In, Out string
		OK      bool
	}
	if err := json.Unmarshal(data, &transcript); err != nil || len(transcript) == 0 {
		t.Fatal("no transcript: ", err)
	}
	c := start(t)
	c.User = true
	for _, line := range transcript {
		if got, err := c.Eval(line.In); (err == nil) != line.OK || line.OK && got != line.Out {
			t.Errorf("%s: got %q, %v; want %q", line.In, got, err, line.Out)
		}
	}
}

const displayScript = `new nd3d8server /sys/servers/gfx
sel /sys/servers/gfx
    .setdisplaymode "-type(win)-w(800)-h(600)"
    .setclearcolor 0.0 0.0 0.0 0
    .setperspective 45 1.33 1.0 10000.0
sel ..
delete /sys/servers/gfx
`

func TestNebula1sDisplayScriptRunsHeadless(t *testing.T) {
	c := start(t)
	for _, script := range []string{displayScript, "\ufeff" + strings.NewReplacer("    ", "\u3000\u3000", "\n", "\r\n", "nd3d8", "nD3D8").Replace(displayScript)} {
		if err := c.Source("display.tcl", []byte(script), nil); err != nil {
			t.Error(err)
		}
		c.play(`psel => /sys/servers
			exists gfx => 0
			step 2`)
	}
}

func TestTheTree(t *testing.T) {
	start(t).play(`
		new sHaPe /game/knight/handslot.l => /game/knight/handslot.l
		/game/knight/handslot.l.setposition 0.1 2 -3e2 =>
		/game/knight/handslot.l.getPosition => 0.1 2.0 -300.0
		/game/knight/handslot.l !! is an object, not a command
		new Light /game/knight => /game/knight
		/game/knight.getclass => nroot
		sel /game/knight
		new Node "left arm" => /game/knight/left arm
		"left arm".getname => left arm
		"left arm.getname" => left arm
		new nroot 剣
		dir => handslot.l {left arm} 剣
		find /game/**/*a* => /game/knight/handslot.l {/game/knight/left arm}
		...getname => game
		/.getparent => null
		/.getsucc => null
		handslot.l.getclasses => Shape Node nroot nobject
		handslot.l.isa nroot => true
		handslot.l.isa nosuch => false
		handslot.l.isinstanceof node => false
		isinstanceof nroot => true
		剣.setname a
		sort
		dir . => a handslot.l {left arm}
		list [gethead] [gettail] [a.getsucc] => /game/knight/a {/game/knight/left arm} /game/knight/handslot.l
		.find a => /game/knight/a
		expr {[gettreesize] > [getinstancesize]} => 1
		lsearch [handslot.l.getcmds] v_rotate_ffff; expr {"fff_getposition_v" in [handslot.l.getcmds]} => 1
		handslot.l.clone ../copy => /game/copy
		../copy.setparent a; a/copy.getposition => 0.1 2.0 -300.0
		/game.setparent a !! /game
		delete / !! /
		delete /sys/servers/script !! /sys/servers/script
		a.setname handslot.l !! handslot.l
		new Shap x !! did you mean "Shape"
		new Shape !! usage: new CLASS PATH
		sel handslot.r !! handslot.l
		exists "" => 0`)
}

type mood int

func (mood) Names() []string { return []string{"calm", "angry"} }

type Guard struct {
	Speed  float32 `doc:"Metres a second." min:"0" max:"9" alias:"pace"`
	Wealth float64
	Lives  int
	Kills  int `carina:",readonly"`
	Mood   mood
	Awake  bool
	Enemy  ecs.Entity
	Names  []string
}

func withGuard(t *testing.T) *client {
	c := start(t)
	registry.Component[Guard](c.game.Registry).Doc("Stands watch.").Signal("alarm(level)", "It saw something.").Class("Node")
	return c
}

func TestARegistrationGivesCommands(t *testing.T) {
	withGuard(t).play(`
		new Node /g; sel /g
		addcomponent guard speed 10 !! above the greatest value, 9
		addcomponent guard sped 1 !! did you mean "speed"
		addcomponent guard speed !! has no value
		addcomponent guard Speed 0.1 lives 3 mood angry awake true enemy / names {7 {b c}} =>
		addcomponent Shape size {1 2 3} color #ff0000
		list [getpace] [getwealth] [getlives] [getmood] [getawake] [getenemy] [getnames] => 0.1 0.0 3 angry true / {7 {b c}}
		list [getsize] [getcolor] => {1.0 2.0 3.0} {1.0 0.0 0.0 1.0}
		setenemy null; getenemy => null
		setposition {*}[getsize]; getposition => 1.0 2.0 3.0
		setposition 1 2 !! /g.setposition: too few arguments; usage: setposition X Y Z
		setposition 1 2 nan !! finite
		setkills 1 !! read-only
		.getsped !! /g has no command "getsped"; did you mean "getspeed"?
		getname x !! /g.getname: too many arguments
		foreech !! did you mean "foreach"
		Guard:getlives => 3
		removecomponent guard => true
		removecomponent guard => false
		getlives !! no command
		step 3; time.tick => 3
		time.scale 0.5; Time.Scale => 0.5
		time.tick 1 !! read-only
		time.tik !! did you mean "time.tick"
		input.bind jump space =>`)
}

func TestEnvHoldsOneValue(t *testing.T) {
	start(t).play(`
		sel [new nEnv /e]; gettype => void
		seti 41; geti => 41
		getf !! of type int, not float
		seti 1.5 !! whole number
		setf 2; getf => 2.0
		setb true; getb => true
		setb false; getb => false
		sets 12; gets => 12
		setf4 1 2 3 4; getf4 => 1.0 2.0 3.0 4.0
		seto /sys/servers; geto => /sys/servers
		seto [new nroot x]; delete x; geto => null`)
}

func TestSignals(t *testing.T) {
	withGuard(t).play(`
		new nenv /a; new nenv /b; new nenv /o; sel [new Guard /g]
		addsignal v_ping_i PING; addsignal v_saw_o; addsignal v_woke_v; addsignal hit(x,y)
		getsignals => v_alarm_a v_ping_i v_saw_o v_woke_v v_hit_aa
		bindsignal ping /a seti 5; bindsignal ping /b setf; bindsignal saw /o seto
		getbindings => {saw /o seto 0} {ping /b setf 0} {ping /a seti 5}
		emit .ping 7; list [/a.geti] [/b.getf] => 7 7.0
		emit /g.ping 1.5 !! expected a whole number
		emit /g.pong 1 !! ping
		emit /g.ping !! expected 1 arguments
		bindsignal ping /a settii !! did you mean "seti"
		sel /sys; emit /g.saw servers; /o.geto => /sys/servers
		post 0.5 /g.ping 9; step 29; /a.geti => 7
		step; /a.geti => 9
		post soon /g.ping 9 !! seconds
		/a.addsignal v_pong_i; /g.bindsignal ping /a pong
		/a.bindsignal pong /g ping !! /a
		sel /g; unbindsignal ping /a seti => true
		unbindsignal ping /a seti => false
		unbindsignalobject ping /a; unbindobject /o; getbindings => {ping /b setf 0}
		unbindall; getbindings =>`)
}

func TestJavaScriptLines(t *testing.T) {
	c := start(t)
	c.play(`
		const box = create("Shape", "/game/box", { position: [1, 2, 3] })
		js box.position.y += 1; box.position.y => 3
		/game/box.getposition => 1.0 3.0 3.0
		let { x, z: [deep = 4] = [] } = { x: 2 }, [first, ...rest] = [5, 6]
		js [x, deep, first, rest[0]].join() => 2,4,5,6
		js twice(2); function twice(n) { return 2 * n }
		twice(x) => 4
		class Counter { n = 7 } new Counter().n => 7
		const x = "again"; x => again
		js for (var i = 0; i < 3; i++); let time = "mine"
		js i + time => 3mine
		expr {[js {twice(20)}] + 2} => 42
		js typeof nothing => undefined
		js box.positon !! did you mean "position"
		js 1 + !! SyntaxError
		js Promise.reject(new Error("late")); 1 !! late
		js (function f() { f() })() !! 2000
		js x => again`)
	other := c.game.Console.NewSession()
	var out strings.Builder
	other.Out = &out
	_, err := other.Eval("console.log(typeof box, // it's {\n  time.tick, '}')\nputs done")
	if err != nil || out.String() != "undefined 0 }\ndone\n" || c.out.Len() > 0 {
		t.Errorf("another session printed %q, %v", out.String(), err)
	}
	for text, want := range map[string]bool{"js f(": true, "function f() {\n": true, "js `a\n": true, "js '('": false, "f(1) // (": false, "js {": true} {
		if consolex.Incomplete(text) != want {
			t.Errorf("Incomplete(%q) is not %v", text, want)
		}
	}
}

func TestFilesAndServices(t *testing.T) {
	c := start(t,
		"scripts/a.tcl", "sel [new Node /made]\nproc greet {who} {return \"hello $who\"}\nreturn 5\nbad",
		"wide.tcl", "\xff\xfel\x00i\x00s\x00t\x00 \x00\x63\x52",
		"bad.tcl", "set a 1\n\nsel nowhere", "loop.tcl", "catch {get loop.tcl}; get loop.tcl", "m.js", `console.log("module")`)
	c.play(`
		list [get scripts:a.tcl] [psel] [greet you] => 5 / {hello you}
		source scripts:a.tcl; psel => /made
		get wide.tcl => 剣
		get bad.tcl !! bad.tcl:3:
		get loop.tcl !! limit of 256
		get ../outside.tcl !! outside.tcl
		js lookup("/sys/servers/script").runFile("scripts:a.tcl") => 5
		js lookup("/sys/servers/script").call("greet", "[a] $b") => hello [a] $b
		new nTclServer /sys/servers/script; sel /sys/servers/script
		run {set again {/sys/servers/script.run $again}; eval $again} !! limit of 256
		run {step -1} !! number of ticks
		sel ../console; list [enter {expr 6*7}] [enter bad] => true false
		gethistory => {expr 6*7} bad
		complete "sel /ma" => {sel /made}
		clearhistory; gethistory =>`)
	if c.out.String() != "42\n" || !strings.Contains(c.log.String(), `"bad"`) {
		t.Errorf("enter printed %q and logged %q", c.out.String(), c.log.String())
	}
	if got := c.printed("get m.js; puts -nonewline a; puts b"); got != "module\nab\n" {
		t.Errorf("printed %q", got)
	}
	c.play("/sys/servers/script.settimelimit 0.01\nwhile 1 {} !! limit of 10ms")
	if got := c.printed("catch exit; puts late"); got != "" || !c.game.Quitting() || c.game.Err() != nil {
		t.Errorf("after exit: printed %q, %v", got, c.game.Err())
	}
}

func TestOnlyTheUsersOwnCommandsAreTrusted(t *testing.T) {
	c := start(t, "game.tcl", "proc theirs {} {eval trusted}; list [trusted] [mine]")
	c.game.Console.AddCommand("trusted", "", "", func(s *console.Session, _ []string) (string, error) { return fmt.Sprint(s.Trusted()), nil })
	c.play("trusted => false")
	c.User = true
	c.play(`proc mine {} {trusted}; mine => true
		get game.tcl => false false
		theirs => false
		/sys/servers/script.run trusted => false
		trusted => true`)
}

func TestExtensions(t *testing.T) {
	c := start(t, "a.up", "!loud")
	p := c.game.Console
	p.AddObjectCommand("boom", "[X]", "", func(*console.Session, ecs.Entity, []string) (string, error) { panic("oh") })
	consolex.AddLoader(p, func(_ *console.Session, _ asset.ID, data []byte) (string, bool, error) {
		return strings.ToUpper(string(data[1:])), data[0] == '!', nil
	})
	consolex.Intercept(p, func(_ *console.Session, _ ecs.Entity, command string, args []string) (string, bool, error) {
		return strings.Join(args, "+"), command == "getname", nil
	})
	consolex.UnknownClass(p, func(name string) bool {
		if name == "Late" {
			c.game.Registry.AddClass(registry.Class{Name: name})
		}
		return name == "Late"
	})
	c.play(`get a.up => LOUD
		GetName 1 2 => 1+2
		boom 1 2 !! usage: boom [X]
		boom !! panic in Go code: oh
		[new Late /x].getclass => Late`)
}

func TestAnyNameCanBeTypedAndCompleted(t *testing.T) {
	c := start(t)
	rapid.Check(t, func(t *rapid.T) {
		name := "n" + rapid.StringOf(rapid.RuneFrom([]rune("a.剣 \u3000{}[]$\"\\;#(*"))).Draw(t, "name")
		if _, err := c.Eval("if {[exists /p]} {delete /p}; new nroot /p/" + tcl.Escape(name)); err != nil {
			t.Fatal(err)
		}
		_, completed := c.Complete("/p/n")
		if len(completed) != 1 {
			t.Fatalf("completed to %q", completed)
		}
		for _, script := range []string{completed[0] + ".getname", "lindex [dir /p] 0", "[lindex [/p.getchildren] 0].getname"} {
			if got, err := c.Eval(script); got != name {
				t.Fatalf("%s: got %q, %v", script, got, err)
			}
		}
	})
}

func TestCompletion(t *testing.T) {
	c := withGuard(t)
	c.play(`new Guard /game/hand.l; new Node "/game/left arm"; set speed 1; sel /game`)
	for line, want := range map[string]string{
		"pse": "|psel", "sel /game/": `sel |/game/hand.l /game/left\ arm`, `sel "le`: `sel |"left arm"`,
		"hand.": "|hand.l", "hand.l.setsp": "|hand.l.setspeed", ".getfu": "|.getfullname", "time.ti": "|time.tick",
		"puts [hand.l.getmo": "puts [|hand.l.getmood", "hand.l.setmood ": "hand.l.setmood |angry calm",
		"new gua": "new |Guard", "help tc": "help |tcl", "emit hand.l.": "emit |hand.l.alarm", "list $sp": "list $|speed",
		"sel\u3000ha": "sel\u3000|hand.l", "addcomponent Gu": "addcomponent |Guard", "sel /none/": "sel |", "js le": "js le|",
	} {
		if head, candidates := c.Complete(line); head+"|"+strings.Join(candidates, " ") != want {
			t.Errorf("%q: got %q and %q, want %s", line, head, candidates, want)
		}
	}
}

func TestHelp(t *testing.T) {
	c := withGuard(t)
	c.play("new Guard /g; /g.addsignal woke(); proc mine {a} {}\nhelp Gard !! did you mean \"Guard\"")
	for topic, wanted := range map[string][]string{
		"":      {"new CLASS PATH", "help classes"},
		"guard": {"based on Node", "Stands watch.", "Metres a second. (0 to 9) (also pace)", "getkills", "(read-only)", "calm|angry", "alarm(level)", "setposition X Y Z"},
		"/g":    {"class Guard", "get/setspeed SPEED", "woke()"}, "/g.setspeed": {"(0 to 9)"}, "getmood": {"Guard", "calm, angry"},
		"classes": {"Stands watch."}, "components": {"Transform"}, "services": {"/sys/servers/script"}, "functions": {"time.tick", "time.scale [VALUE]"},
		"time": {"time.tick"}, "objects": {"getrelpath PATH", "search PATTERN"}, "nroot": {"bindsignal"}, "tcl": {"foreach NAMES LIST BODY"},
		"mine": {"mine A"}, "clone": {"clone PATH"}, "Transform": {"lookat"},
	} {
		page := c.printed("help " + topic)
		for _, want := range wanted {
			if !strings.Contains(page, want) {
				t.Errorf("help %s lacks %q:\n%s", topic, want, page)
			}
		}
	}
}

// Every command of every class gets arguments of each kind, right or wrong.
func TestNoCommandPanics(t *testing.T) {
	c := start(t)
	for _, class := range c.game.Registry.Classes() {
		c.printed("help " + class.Name)
		path, err := c.Eval("new " + class.Name + " /all/" + class.Name)
		if err != nil {
			continue // a service
		}
		e, _ := c.game.Registry.Lookup(path)
		for _, command := range c.game.Registry.Commands(e) {
			for _, args := range []string{"", "1", "{}", "-1 1e39 x", "1 1 1", "/ null"} {
				c.Cursor().MoveTo(e)
				if _, err := c.Eval("." + command.Name + " " + args); err != nil && strings.Contains(err.Error(), "panic") {
					t.Errorf("%s.%s %s: %v", class.Name, command.Name, args, err)
				}
			}
			if testing.Short() {
				break
			}
		}
	}
	c.play("step 2")
}

func FuzzConsole(f *testing.F) {
	for _, seed := range []string{
		displayScript, "new Shape /a/b.c\n/a/b.c.setposition 1 2 3\n/a.clone /d\n/d.setparent /a/b.c\ndelete /a\nstep",
		"sel [new nenv /e]\naddsignal v_p_i\nbindsignal p . seti 0\npost 0 .p 1\nemit /e.p 2\nunbindall\nsort\ngetcmds",
		"new ntransformnode t\nt.seteuler 1 2 3\nt.addcomponent Light color {1 0 0}\nt.removecomponent Transform\nhelp t\nfind **/t*",
		"const a = create('Node', '/n')\nfunction f() { return a }\nclass K {}\njs f().position.x++\ndir /n",
		"proc p {a args} {expr {$a * 2}}\nforeach i {1 2} {variables.set v [p $i]}\ninput.bind j space\ntime.scale 2\nget a.tcl",
		"sel /sys/servers/input\n.beginmap\n.map keyb0:a.down {script:psel}\n.endmap\n../console.enter dir\ndelete .\n/sys/servers/file2.setassign a home:b",
	} {
		f.Add(seed)
	}
	// Making an engine costs far more than a script, so several share one.
	c, runs := open(f), 0
	f.Cleanup(func() { c.game.Close() })
	f.Fuzz(func(t *testing.T, script string) {
		if runs%64 == 0 || c.game.Quitting() {
			c.game.Close()
			c = open(t, "a.tcl", "sel [new Shape made]")
		}
		runs++
		c.Session = c.game.Console.NewSession()                // without step, which may be asked to run for any time
		_, _ = c.Eval("/sys/servers/script.settimelimit 0.02") // an earlier script may have moved it
		check := func(_ int, err error) {
			if err != nil && strings.Contains(err.Error(), "panic") && !strings.Contains(script, "panic") {
				t.Error(err)
			}
		}
		check(0, c.Source("fuzz", []byte(script), check))
		consolex.Incomplete(script)
		c.Complete(script)
		if err := c.game.Step(time.Second / 30); err != nil {
			t.Error(err)
		}
	})
}

func BenchmarkSiblings(b *testing.B) {
	for _, n := range []int{1000, 100_000} {
		b.Run(fmt.Sprint(n), func(b *testing.B) {
			c := start(b)
			c.play("/sys/servers/script.settimelimit 600")
			for b.Loop() {
				for _, command := range []string{"new Node", "exists", "delete"} {
					c.play(fmt.Sprintf("for {set i 0} {$i < %d} {incr i} {%s /many/n$i}", n, command))
				}
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*n), "ns/sibling")
		})
	}
}

func TestWhatLastsInGameTimeIsNotWaitedFor(t *testing.T) {
	c := start(t, "k.keys.toml", "[[tracks]]\nmember = 'position.y'\nkeys = [[0, 0], [1, 60]]")
	c.play(`new Shape /game/gate
		/game/gate.animate k.keys.toml mode loop =>
		/game/gate.Timeline:play mode once =>
		/game/gate.tween {{"position.x": 3}} 5 =>`)
	if tick := c.game.Systems.Clock().Tick; tick != 0 {
		t.Errorf("%d ticks have run", tick)
	}
	c.play(`step 30
		expr round([lindex [/game/gate.getposition] 1]) => 30`)

	// A result that is only true or false tells of an end.
	members := c.game.Registry.Functions()
	for _, typ := range c.game.Registry.Types() {
		members = append(members[:len(members):len(members)], typ.Members()...)
	}
	for _, m := range members {
		ends := m.Type == reflect.TypeFor[*registry.Future[bool]]() && m.Name != "untilFinished"
		asks := m.Name == "message" || m.Name == "gui.message" // the player answers in a later frame
		if m.Lasting != (ends || asks) {
			t.Errorf("%s: Lasting is %v", m.Name, m.Lasting)
		}
	}
}

func TestVectorsAndRecordsInBraces(t *testing.T) {
	start(t).play(`new Emitter /game/e
		sel /game/e
		.setposition {1 2 3}
		.getposition => 1.0 2.0 3.0
		.setposition {1 2} !! expected [x, y, z], got "1 2"
		.setposition {1 2 3 4} !! expected [x, y, z]
		.setcolor {1 0 0}
		.getcolor => 1.0 0.0 0.0 1.0
		particles.play explosion {0 0 -9} size 2 direction {1 0 0} tint #4080ff
		particles.play explosion 0 0 -9 size 0 !! below the least
		.setsizeoverlife {0 0} {0.5 1} 1 0
		.setsizeoverlife [.getsizeoverlife]
		.getsizeoverlife => {0.0 0.0} {0.5 1.0} {1.0 0.0}
		.setplanes {position {0 -1 0} bounce 0.3}
		.setbursts {count 40} {at 0.5 count 10}
		.setbursts [.getbursts]
		.getbursts => {at 0.0 count 40 every 0.0 repeat 0} {at 0.5 count 10 every 0.0 repeat 0}
		.setbursts {}
		.getbursts =>
		new Effect /game/f
		/game/f.setsize 0 !! below the least`)
}
