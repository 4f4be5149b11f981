package tree

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/carina-engine/carina/ecs"
)

// stage is a host whose leaves play a script: a('rs') runs for a think, and then
// succeeds. It notes each call, and fails the test unless each leaf that runs is
// either run to its end or interrupted once.
type stage struct {
	Runner
	t     testing.TB
	notes []string
	live  map[*Call]bool
}

func newStage(t testing.TB, p *Program) *stage {
	s := &stage{t: t, live: map[*Call]bool{}}
	s.Runner = Runner{Program: p, Host: s, World: ecs.NewWorld(), Rand: rand.New(rand.NewPCG(1, 2))}
	s.Fit(p)
	return s
}

func mustParse(t testing.TB, text string) *Program {
	t.Helper()
	p, err := Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func (s *stage) Run(c *Call, slot *Slot) Status {
	script, step := "r", 0
	if len(c.Args) > 0 && c.Args[0].Value.Text != "" {
		script = c.Args[0].Value.Text
	}
	if slot != nil {
		if step = int(slot.Memo); s.live[c] != (slot.Count != 0) {
			s.t.Errorf("%s starts while it is running, or goes on without a start", c.Text)
		}
		slot.Memo++
	}
	status := map[byte]Status{'s': Success, 'f': Failure}[script[min(step, len(script)-1)]]
	status = max(status, Running)
	s.live[c], s.notes = status == Running && slot != nil, append(s.notes, c.Name)
	return status
}

func (s *stage) Interrupt(c *Call, _ *Slot) {
	if !s.live[c] {
		s.t.Errorf("%s is interrupted, but was not running", c.Text)
	}
	s.live[c], s.notes = false, append(s.notes, "-"+c.Name)
}

func (s *stage) Entered(state string) { s.notes = append(s.notes, ">"+state) }

// play thinks once a second. Each word of the input sets the keys that it has the
// letters of, and clears the others.
func (s *stage) play(input string) string {
	var thinks []string
	for word := range strings.FieldsSeq(input) {
		for i := range s.Board {
			_ = s.Board[i].Store(Value{Kind: Boolean, On: strings.Contains(word, s.Board[i].Name)}) // other kinds refuse
		}
		s.Now, s.notes = s.Now+1, nil
		ending := map[Status]string{Success: "=S", Failure: "=F"}[s.Think()]
		thinks = append(thinks, strings.Join(s.notes, ",")+ending)
	}
	return strings.Join(thinks, " ")
}

const board = "blackboard = {x = false, y = false, t = 'trigger', n = 2, w = 'calm', e = 'entity', p = [1, 2, 3]}\n"

var plays = []struct{ tree, input, want string }{
	{`tree.sequence = ["a('s')", "b('rs')", "c('f')", "d('s')"]`, ". . .", "a,b b,c=F a,b"},
	{`tree.selector = ["a('f')", "b('rf')", "c('s')", "d('s')"]`, ". .", "a,b b,c=S"},
	{`tree.parallel = ["a('s')", "b('rrs')", "c('rs')"]`, ". . . .", "a,b,c b,c b=S a,b,c"},
	{`tree.parallel = ["a()", "b('rf')", "c()"]`, ". .", "a,b,c a,b,-a,-c=F"},
	{`tree.race = ["a()", "b('rs')"]`, ". .", "a,b a,b,-a=S"},
	{`tree = {do = "a('s')", repeat = 3}`, ". . .", "a a a=S"},
	{`tree = {do = "a('f')", repeat = true}`, ".", "a=F"},
	{`tree = {do = "a('f')", retry = 1}`, ". .", "a a=F"},
	{`tree = {do = "a()", timeout = 2}`, ". . . .", "a a -a=F a"},
	{`tree = {do = "a('rs')", invert = true}`, ". .", "a a=F"},
	{`tree = {do = "a('s')", invert = true, optional = true}`, ".", "a=S"},
	{`tree = {do = "a('s')", cooldown = 2}`, ". . .", "a=S =F a=S"},
	{`tree = {do = "a()", when = "x"}`, ". x .", "=F a a"},
	{`tree = {do = "a()", while = "x"}`, "x . x", "a -a=F a"},
	{`tree = {when = "!(x || y) && n >= 2 && w == 'calm' && !e && e == null || x && y"}`, ". x y xy", "=S =F =F =S"},
	{`tree = {when = "a('f') && b('s') || !c('f')"}`, ".", "a,c=S"},
	{`tree.selector = [{when = "x", do = "a('rs')"}, "b()"]`, ". x . .", "b -b,a a=S b"},
	{`tree.selector = [{when = "x", do = "a()"}, {when = "y", do = "b()"}, "c()"]`, ". y xy y", "c -c,b -b,a a"},
	{`tree.selector = [{when = "x", do = "a('f')"}, "b()"]`, "x x . x", "a,b b b -b,a,b"},
	{`tree.selector = [{when = "x", cooldown = 2, do = "a('f')"}, "b()"]`, "x x x", "a,b b -b,a,b"},
	{`tree.selector = [{while = "t", do = "a()"}, "b()"]`, ". t .", "b -b,a -a,b"},
	{"tree.parallel = [{tree = 'u'}, {tree = 'u', timeout = 1, optional = true}]\ntrees.u = 'a()'", ". . .", "a,a a,-a a"},
	{`states = [{name = "A", do = "a('rs')"}, {name = "B", do = "b()"}, {name = "C"}]
	  transitions = [{from = "A", to = "B"}, {from = "B", to = "A", after = 2}, {from = "*", to = "C", when = "x"}, {from = "C", to = "B", when = "t"}]`,
		". . . . . x x t", ">A,a a >B,b b -b,>A,a -a,>C  >B,b"},
	{`states = [{name = "A", do = "a('f')"}, {name = "B"}, {name = "C", states = [{name = "D", do = "d()"}]}]
	  transitions = [{from = "A", to = "B", on = "success"}, {from = "A", to = "C", on = "failure"}, {from = "C", to = "C", when = "x"}]`,
		". . x", ">A,a >C,>D,d -d,>C,>D,d"},
}

func TestNodesRunAsTheManualSays(t *testing.T) {
	for _, c := range plays {
		if got := newStage(t, mustParse(t, board+c.tree)).play(c.input); got != c.want {
			t.Errorf("%s\nwith %q gives %q, want %q", c.tree, c.input, got, c.want)
		}
	}
}

func TestRandomPicksEvenlyAndKeepsItsPick(t *testing.T) {
	got := newStage(t, mustParse(t, `tree.random = ["a('rs')", "b('rs')"]`)).play(strings.Repeat(". ", 800))
	if a, b := strings.Count(got, "a a=S"), strings.Count(got, "b b=S"); a+b != 400 || a < 160 || b < 160 {
		t.Errorf("400 rounds were %d of one and %d of the other", a, b)
	}
}

var mistakes = map[string]string{
	"[tree]\nname = 'top'\nsequence = [\n'a()',\n'b(',\n]":                    `line 6: tree.sequence[1]: in "top": expected a finite number`,
	"[[tree.selector]]\ndo = 'a()'\n[[tree.selector]]\nname = 'b'\nwen = 'x'": `line 6: tree.selector[1].wen: in "b": unknown key; did you mean "when"?`,
	"tree.when = 'xx'":                              `line 2: tree.when: the blackboard has no key "xx"`,
	"tree.when = 'n'":                               "compare it",
	"tree.when = \"n == 'a'\"":                      "cannot be compared",
	"tree.when = '(x || y'":                         "expected && or || or )",
	"tree.when = 'x y'":                             "expected && or || at",
	"tree = {do = 'a()', race = ['b()']}":           "a node does one thing",
	"tree.sequence = []":                            "expected a list of 1 to",
	"tree = {do = 'a()', timeout = -1}":             "negative",
	"tree = {do = 'a()', timeout = nan}":            "tree.timeout",
	"tree = {do = 'a()', repeat = 1.5}":             "whole number",
	"tree.tree = 'u'\ntrees.u.tree = 'u'":           `line 3: trees.u.tree: in "u": the tree "u" contains itself`,
	"tree = 'a()'\ntrees.unused = 'b'":              "line 3: trees.unused",
	"states = [{name = 'a'}, {name = 'a'}]":         `there is a state "a" already`,
	"version = 2":                                   "reads version 1",
	"":                                              "neither a [tree] nor",
	"tree.when = '" + strings.Repeat("(", 99) + "'": "nested deeper",
	"states = [{name = 'idle'}]\ntransitions = [{from = 'idle', to = 'idel'}]": `line 3: transitions[0].to: there is no state "idel"; did you mean "idle"?`,
}

func TestAMistakeNamesItsLineAndNode(t *testing.T) {
	for text, want := range mistakes {
		if _, err := Parse([]byte(board + text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\ngives %v, want %q", text, err, want)
		}
	}
}

func TestSubtreesCannotMultiplyWithoutLimit(t *testing.T) {
	text := "tree.tree = 't0'\ntrees.t30 = {name = 'end'}\n"
	for i := range 30 {
		text += fmt.Sprintf("trees.t%d.sequence = [{tree = 't%d'}, {tree = 't%[2]d'}]\n", i, i+1)
	}
	if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), "passes a limit") {
		t.Errorf("a tree of 2^30 nodes gives %v", err)
	}
}

func TestAWindowsFileReadsAsACleanOne(t *testing.T) {
	text := board + plays[len(plays)-1].tree + "\n"
	wide := "\xff\xfe"
	for _, c := range []byte(text) {
		wide += string([]byte{c, 0})
	}
	for _, variant := range []string{"\xef\xbb\xbf" + strings.ReplaceAll(text, "\n", " \r\n"), wide} {
		if mustParse(t, variant).Print != mustParse(t, text).Print {
			t.Errorf("%.20q is another tree", variant)
		}
	}
}

// randomNode writes a node with every kind of part.
func randomNode(r *rand.Rand, depth int) string {
	pick := func(options ...string) string { return options[r.IntN(len(options))] }
	var children []string
	for i := 0; depth > 0 && i <= r.IntN(4); i++ {
		children = append(children, randomNode(r, depth-1-r.IntN(2)))
	}
	body := fmt.Sprintf(`do = "%s('%s')"`, pick("a", "b", "c"), pick("s", "f", "r", "rs", "rrf"))
	if len(children) > 1 && r.IntN(5) == 0 {
		body = `states = [{name = "A", ` + children[0][1:] + `, {name = "B", ` + children[1][1:] + `], ` +
			`transitions = [{from = "A", to = "B"}, {from = "*", to = "A", when = "y"}, {from = "A", to = "B", after = 2}]`
	} else if len(children) > 0 {
		body = pick("sequence", "selector", "selector", "parallel", "race", "random") + " = [" + strings.Join(children, ", ") + "]"
	}
	return "{" + body + pick("", "", `, when = "x"`, `, while = "!y"`, `, when = "t"`) +
		pick("", "", "", ", timeout = 2", ", repeat = 2", ", retry = true", ", cooldown = 2", ", invert = true", ", optional = true") + "}"
}

// edit moves the stage to another program, as a reload does.
func (s *stage) edit(next *Program) {
	for _, r := range s.Retire(s.Program, next) {
		s.Interrupt(r.Call, &r.Slot)
	}
	ids := map[uint64]bool{}
	for _, n := range s.Program.nodes {
		ids[n.id] = ids[n.id] || s.live[n.call]
		delete(s.live, n.call)
	}
	for _, n := range next.nodes {
		if ids[n.id] {
			s.live[n.call] = true
			delete(ids, n.id)
		}
	}
	for _, lost := range ids {
		if lost {
			s.t.Error("a running leaf has gone without an interruption")
		}
	}
	s.Fit(next)
	s.Program = next
}

func TestEveryLeafThatStartsEndsOnceThroughAnyInputAndEdit(t *testing.T) {
	for seed := range uint64(300) {
		r := rand.New(rand.NewPCG(seed, 0))
		text := board + "tree = " + randomNode(r, 3)
		s := newStage(t, mustParse(t, text))
		for think := range 30 {
			if think%10 == 9 {
				edits := [][2]string{{"a(", "b("}, {"'r'", "'rr'"}, {", timeout = 2", ""}, {`, when = "x"`, ""}, {"selector", "parallel"}, {`')"}`, `')", timeout = 5}`}}
				e := edits[r.IntN(len(edits))]
				text = strings.Replace(text, e[0], e[1], 1+r.IntN(3))
				s.edit(mustParse(t, text))
			}
			s.play([]string{".", "x", "y", "xy", "t", "x"}[r.IntN(6)])
		}
		s.Halt()
		for c, live := range s.live {
			if live {
				t.Errorf("%s outlives a halt", c.Text)
			}
		}
		if t.Failed() {
			t.Fatalf("seed %d: %s", seed, text)
		}
	}
}

func TestAnEditKeepsTheRunningLeaf(t *testing.T) {
	s := newStage(t, mustParse(t, `tree.sequence = ["a('s')", "b('rrs')"]`))
	s.play(".")
	s.edit(mustParse(t, `tree.sequence = ["z('s')", "a('s')", {do = "b('rrs')", timeout = 9}, "c()"]`))
	if got := s.play(". ."); got != "b b,c" {
		t.Errorf("after the edit it plays %q", got)
	}
}

func FuzzParse(f *testing.F) {
	for _, c := range plays {
		f.Add(board + c.tree)
	}
	for text := range mistakes {
		f.Add(board + text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if p, err := Parse([]byte(text)); err == nil {
			s := newStage(t, p)
			s.play(". x xy t .")
			s.Branch(p)
			s.Halt()
		}
	})
}
