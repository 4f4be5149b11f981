package anim

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestAStateMachine(t *testing.T) {
	s := newStudio(t)
	defer s.Close()
	e := s.with(fighter())
	s.ticks(1)
	s.wantSaid(EnteredSignal, "Move None")
	s.ok(s.Trigger(e, "jump"))
	s.ticks(3)
	s.wantSaid(EnteredSignal, "Jump Hit") // both layers saw it
	s.near("half through the fade", s.weights(e, tail), 0.5, 0, 0.5)
	s.ok(s.Trigger(e, "jump")) // in the air, where nothing wants it
	s.ticks(27)
	s.wantState(e, "", "Jump")
	s.ticks(20)
	s.wantSaid(EnteredSignal, "Move None")

	s.ok(s.Trigger(e, "jump"))
	s.ok(s.SetBoolean(e, "alive", false))
	s.ticks(5)
	s.wantSaid(EnteredSignal, "Dead Hit") // any state comes first, and not to itself

	s.ok(s.Play(e, "Run"))
	s.ticks(5)
	s.wantState(e, "", "")
	s.ok(s.Play(e, "Jump"))
	s.wantState(e, "", "Jump")
	s.ticks(1)
	s.wantSaid(EnteredSignal, "Jump Dead")
}

func TestExitTimes(t *testing.T) {
	s := newStudio(t)
	defer s.Close()
	e := s.with(Graph{
		Parameters: map[string]any{"go": Trigger, "rate": 2},
		States:     []State{{Name: "Walk"}, {Name: "Run", Speed: new(float32(0.25)), SpeedBy: "rate"}},
		Transitions: []Transition{
			{From: "Walk", To: "Run", When: "go", Exit: 0.25, Sync: true}, {From: "Run", To: "Walk", Exit: 2.5},
		},
	})
	s.ticks(30)
	s.ok(s.Trigger(e, "go"))
	s.ticks(45) // it waits for a quarter of the next cycle
	s.wantState(e, "", "Walk")
	s.ticks(1)
	s.want("Run, from the same phase at half speed", s.time(e), 0.125+0.5/60)
	s.ticks(134) // 2.25 cycles of a second
	s.wantState(e, "", "Run")
	s.ticks(100)
	s.wantSaid(EnteredSignal, "Walk Run Walk")
}

func TestConditions(t *testing.T) {
	p, _ := newPlan(Graph{Parameters: map[string]any{"a": 1, "b": true, "c": false}})
	values := []parameter{{Value: 1}, {Value: 1}, {}}
	for text, want := range map[string]bool{
		"a<1": false, "a <= 1": true, "a == 1": true, "a != 1": false, "a >= 1.5": false, "a > -1e1": true,
		"b": true, "! b": false, "b && c": false, "c && b || b": true, "b || c && c": true, "c || !b": false, " ": true,
	} {
		c, err := p.parseCondition(text)
		if _, got := c.holds(values); got != want || err != nil {
			t.Errorf("%q is %v (%v)", text, got, err)
		}
	}
	for _, text := range []string{"a", "b > 0", "(b)", "b and c", "a = 1", "a > NaN", "a > b", "b &&", "!a > 1", "d"} {
		if _, err := p.parseCondition(text); err == nil {
			t.Errorf("%q was accepted", text)
		}
	}
}

const graphFile = `version = 1
libraries = ["anims:dance.glb"]
events = [{ clip = "Walk", time = 0.5, name = "step" }]
states = [
  { name = "Move" },
  { name = "Air", clip = "Jump", mode = "once" },
]
[parameters]
speed = 2
jump = "trigger"
[[blends]]
name = "Move"
x = "speed"
points = [{ clip = "Walk", x = 2 }, { clip = "Run", x = 6, speed = 1 }]
[[transitions]]
from = "Move"
to = "Air"
when = "jump"
[[layers]]
name = "arms"
mask = ["arm"]
weight = 0
`

// filed returns a function that writes anims:a.toml, and reloads it.
func (s *studio) filed(dir string) func(text string) {
	s.ok(s.Assets.AssignDir("anims", dir))
	edits := 0
	return func(text string) {
		edits++ // so that the size changes too
		s.ok(os.WriteFile(filepath.Join(dir, "a.toml"), []byte(text+strings.Repeat("\n", 40*edits)), 0o600))
		s.Assets.Refresh()
		s.Assets.Update()
	}
}

func TestMistakesInAFileNameTheirLines(t *testing.T) {
	dir := t.TempDir()
	for _, c := range []struct {
		old, new string
		line     int
		want     string
	}{
		{"version = 1", "version = 2", 1, "reads version 1"},
		{"dance.glb", "waltz.glb", 2, "no such file"},
		{"time = 0.5", "time = 1.5", 3, `past the end of "Walk"`},
		{`clip = "Jump"`, `clip = "Jmup"`, 6, `Its clips are "Walk", "Jump"`},
		{`"once"`, `"one"`, 6, `one of "loop", "once", "pingPong"`},
		{`name = "Air"`, `name = "Move"`, 6, `has a state "Move" already`},
		{`"trigger"`, `"triger"`, 10, `true, false or "trigger"`},
		{`x = "speed"`, `x = "jump"`, 13, "is a trigger, not a number"},
		{"x = 6", "x = 2", 14, "at the same place"},
		{`to = "Air"`, `to = "Ari"`, 17, `Its states are "Move", "Air"`},
		{`when = "jump"`, `when = "jmp"`, 18, `Its parameters are "jump", "speed"`},
		{"when =", "whem =", 18, `did you mean "when"`},
		{`["arm"]`, `["amr"]`, 21, `"tail"`},
		{"weight = 0", "weight = 7", 22, "above the greatest"},
		{"weight = 0", "weight = ", 22, ""},
	} {
		s := newStudio(t)
		s.filed(dir)(strings.Replace(graphFile, c.old, c.new, 1))
		s.refused(s.SetGraph(s.World.Spawn(Animator{}), "anims:a.toml"), fmt.Sprintf("a.toml: line %d: ", c.line), c.want)
		s.Close()
	}
}

func TestReloading(t *testing.T) {
	s := newStudio(t)
	defer s.Close()
	var warnings int
	s.Assets.OnWarning(func(string) { warnings++ })
	write := s.filed(t.TempDir())
	write(graphFile)
	e := s.World.Spawn(Animator{Graph: "anims:a.toml"})
	s.ok(s.SetNumber(e, "speed", 4))
	s.ok(s.Trigger(e, "jump"))
	s.ticks(6)
	for _, bad := range []string{"[[", strings.Replace(graphFile, `"Jump"`, `"Leap"`, 1)} {
		write(bad)
		s.ticks(3)
		s.near("after a bad edit", s.weights(e, arm), 0, 0, 1)
	}
	if warnings != 1 || !strings.Contains(s.log.String(), `line 6: states[1].clip: hero.glb has no clip "Leap"`) || s.Err() != nil {
		t.Errorf("%d warnings, %v and the log %q", warnings, s.Err(), s.log.String())
	}
	write(strings.NewReplacer(`"Jump"`, `"Run"`, "speed = 2", "a = 1\nspeed = 2").Replace(graphFile))
	s.ticks(3)
	s.near("the state's new clip", s.weights(e, arm), 0, 1, 0)
	s.want("its time", s.time(e), 0.25)
	write(strings.ReplaceAll(graphFile, "Air", "Aloft"))
	s.ticks(1)
	s.wantState(e, "", "Move")
	s.near("the parameter that was kept", s.weights(e, arm), 0.5, 0.5, 0)
}

func FuzzGraph(f *testing.F) {
	f.Add([]byte(graphFile))
	f.Add([]byte("states=[{name='Pose'},{name='a',empty=true}]\ntransitions=[{from='*',to='a',fade=1e-9},{from='a',to='Pose',sync=true}]\nroot={joint='arm'}"))
	f.Fuzz(func(t *testing.T, data []byte) {
		p, err := parsePlan(data)
		if err != nil {
			return
		}
		s := newStudio(t)
		defer s.Close()
		s.library.defined["fuzzed"] = p
		e := s.World.Spawn(Animator{Graph: "fuzzed", Speed: 20, RootMotion: RootReported})
		_ = s.RunFrames(3) // a clip that the rig lacks is an error
		if at := s.weights(e, arm); !at.IsFinite() {
			t.Errorf("the arm is at %v", at)
		}
	})
}
