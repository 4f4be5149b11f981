package registry_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/registry"
)

func (f fixture) command(e ecs.Entity, line string) (any, error) {
	words := strings.Fields(line)
	c, err := f.Command(e, words[0])
	if err != nil {
		return nil, err
	}
	var args []any
	for _, word := range words[1:] {
		args = append(args, registry.Word(word))
	}
	return c.Run(e, e, args...)
}

func TestCommandsTakeTypedWords(t *testing.T) {
	f := open(t)
	f.create("Node", "/pack/den", nil)
	wolf := f.create("Creature", "/pack/wolf", nil)
	for _, c := range [][3]string{
		{"SetPosition 1 2.5 -3", "getposition", "{1 2.5 -3}"}, {"Place:setsize 2", "place:getsize", "{2 2 2}"}, {"setsize 4", "getsize", "4"},
		{"setcolor 1 0 0", "getcolor", "{1 0 0 1}"}, {"setcolor 0 1 0 0.5", "getcolor", "{0 1 0 0.5}"}, {"setcolor #0000ff", "getcolor", "{0 0 1 1}"},
		{"setmood ANGRY", "getmood", "angry"}, {"setawake on", "getawake", "true"}, {"setsource 12", "getsource", "12"},
		{"setroute 1 2 3 4", "getroute", "[{1 2} {3 4}]"}, {"setroute", "getroute", "[]"}, {"setbag gold 5", "getbag", "map[gold:5]"},
		{"sethealth 50", "gethp", "50"}, {"hurt 2 3", "hurt 1", "43"}, {"settarget null", "gettarget", "<nil>"},
		{"settarget ../den", "pathto ../den", "../den"}, {"rename fox", "isa node", "true"},
	} {
		_, err := f.command(wolf, c[0])
		got, failed := f.command(wolf, c[1])
		if err != nil || failed != nil || fmt.Sprint(got) != c[2] {
			t.Errorf("%s; %s: %v, want %s: %v, %v", c[0], c[1], got, c[2], err, failed)
		}
	}
}

func TestCommandErrorsTeach(t *testing.T) {
	f := open(t)
	wolf := f.create("Creature", "/wolf", nil)
	registry.Component[Creature](f.Registry).Method("fence(side)", "", func(ecs.Entity, [6]float32) {})
	for line, want := range map[string]string{
		"setposition 1 2":     "/wolf.setposition: too few arguments; usage: setposition X Y Z",
		"setposition 1 2 x":   `/wolf.setposition: expected a number, got "x"; usage: setposition X Y Z`,
		"setposition 1 2 3 4": "too many arguments: got 4",
		"setposition 1 2 nan": "finite",
		"Place.getposition":   `did you mean "Place:getposition"?`,
		"setpostion 1 2 3":    `/wolf has no command "setpostion"; did you mean "setposition"?`,
		"hurt":                "usage: hurt AMOUNT [TIMES]",
		"post 1e400 died x":   "expected a number",
		"post nan died x":     "/wolf.post: expected a finite number, got NaN; usage: post SECONDS SIGNAL [ARGS...]",
		"fence 1 2":           "usage: fence SIDE1 ... SIDE6",
		"setmood":             "usage: setmood calm|angry",
		"setawake maybe":      "true or false",
		"sethp 500":           "above the greatest value, 100",
		"setborn 1":           "/wolf.born: is read-only",
		"settarget nobody":    "nothing is at nobody",
		"setbag silver 1":     "expected one of gold",
		"moveto .":            "cycle",
	} {
		f.refuses(func() error { return second(f.command(wolf, line)) }, want)
	}
}

func TestAnEntityMayBeGivenByItsPathAnywhere(t *testing.T) {
	type options struct{ Ignore []ecs.Entity }
	f := open(t)
	den, wolf := f.create("Node", "/den", nil), f.create("Creature", "/wolf", nil)
	var got []ecs.Entity
	registry.Component[Creature](f.Registry).
		Method("hunt(prey, options?)", "", func(_, prey ecs.Entity, o options) { got = append(slices.Clone(o.Ignore), prey) }).
		Property("mate", "", func(ecs.Entity) ecs.Entity { return got[0] }, func(_, mate ecs.Entity) { got[0] = mate })
	hunt := f.member(wolf, "hunt")
	f.must(second(hunt.Call(wolf, "/den", props{"ignore": []any{den, "/wolf"}})))
	f.must(f.member(wolf, "mate").Set(wolf, "/wolf"))
	if len(got) != 3 || got[0] != wolf || got[1] != wolf || got[2] != den {
		t.Errorf("got %v", got)
	}
	f.refuses(func() error { return second(hunt.Call(wolf, "/dem")) }, `"prey"`, "den")
	f.refuses(func() error { return second(hunt.Call(wolf, den, props{"loop": true})) }, `"loop"; there are ignore`)
}

func TestSeveralWordsBeforeOptionsAreAList(t *testing.T) {
	type options struct{ Pause float32 }
	f := open(t)
	wolf := f.create("Creature", "/wolf", nil)
	registry.Component[Creature](f.Registry).Method("visit(places, options?)", "", func(_ ecs.Entity, places any, o options) string { return fmt.Sprint(places, o) })
	for line, want := range map[string]string{"visit a": "a{0}", "visit a pause 2": "a{2}", "visit a b": "[a b] {0}", "visit a 1 c Pause 2": "[a 1 c] {2}"} {
		if got, err := f.command(wolf, line); got != want {
			t.Errorf("%s gives %v, want %s: %v", line, got, want, err)
		}
	}
}

func TestDegreesAreRecognised(t *testing.T) {
	type slope struct {
		Angle float32 `doc:"Radians from the level." max:"1.5"`
	}
	for angle, want := range map[float64]string{45: "1.5; it is in radians, and 45 degrees are 0.785", 500: "value, 1.5"} {
		if _, err := registry.Convert[slope](props{"angle": angle}); err == nil || !strings.HasSuffix(err.Error(), want) {
			t.Errorf("%v gives %v, want %q", angle, err, want)
		}
	}
}
