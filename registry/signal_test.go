package registry_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/geom"
	"github.com/carina-engine/carina/internal/inside/registryx"
	"github.com/carina-engine/carina/registry"
	"github.com/carina-engine/carina/snapshot"
)

// Ear is a component whose method notes who heard what.
type Ear struct{}

func (f fixture) ears(paths ...string) (ears []ecs.Entity, heard *[]string) {
	heard = new([]string)
	registry.Component[Ear](f.Registry).Method("hear(what)", "", func(e ecs.Entity, what any) {
		*heard = append(*heard, fmt.Sprint(f.Name(e), " ", what))
	})
	for _, p := range paths {
		ears = append(ears, f.create("Node", p, props{"Ear": props{}}))
	}
	return ears, heard
}

func TestConnectionsRunByPriorityThenNewestFirst(t *testing.T) {
	f := open(t)
	wolf := f.create("Creature", "/wolf", nil)
	ears, heard := f.ears("/a", "/b", "/sys/c", "/d", "/gone")
	for i, priority := range []int{0, 0, 5, -1, 0} {
		f.must(f.Connect(wolf, registry.Connection{Signal: "died", Target: ears[i], Command: "hear", Priority: priority}))
	}
	cancel, err := f.Listen(wolf, "died", func(args []any) error { *heard = append(*heard, fmt.Sprint("Go ", args[0])); return nil })
	f.must(errors.Join(err, f.Destroy(ears[4]), f.Emit(wolf, "died", "cold")))
	cancel()
	if n := f.Disconnect(wolf, registry.Connection{Target: ears[1]}); n != 1 {
		t.Errorf("removed %d connections", n)
	}
	f.must(f.Emit(wolf, "died", "age"))
	if got := strings.Join(*heard, ", "); got != "d cold, b cold, a cold, c cold, Go cold, d age, a age, c age" {
		t.Errorf("heard %s", got)
	}
}

func TestASignalCanSetAndBePassedOn(t *testing.T) {
	f := open(t)
	a, b := f.create("Node", "/a", nil), f.create("Node", "/b", nil)
	f.must(errors.Join(f.AddSignal(a, "moved(x, y, z)", ""), f.AddSignal(b, "follow(x, y, z)", ""),
		f.Connect(a, registry.Connection{Signal: "moved", Target: b, Command: "follow"}),
		f.Connect(b, registry.Connection{Signal: "follow", Target: b, Command: "setPosition"}),
		f.Emit(a, "moved", 1.0, registry.Word("2"), 3)))
	if got, _ := f.member(b, "position").Get(b); got != geom.V3(1, 2, 3) {
		t.Errorf("the position is %v", got)
	}
	connect := func(signal, command string) func() error {
		return func() error { return f.Connect(b, registry.Connection{Signal: signal, Target: a, Command: command}) }
	}
	f.refuses(connect("follow", "moved"), "/b.follow", "/a.moved", "without end")
	f.refuses(connect("folow", "moved"), `did you mean "follow"`)
	f.refuses(connect("follow", "setpostion"), `did you mean "setposition"`)
	f.refuses(connect("follow", "getposition"), "takes no arguments")
	f.refuses(func() error { return f.Emit(a, "moved", 1.0) }, "/a.moved(x, y, z)", "expected 3")
	f.refuses(func() error { return f.Emit(a, "moved", 1.0, registry.Word("x"), 1.0) }, "/a.moved", "/b.setposition", "expected a number")
}

func TestAnEndlessLoopOfHandlersIsAnError(t *testing.T) {
	f := open(t)
	wolf, calls := f.create("Creature", "/wolf", nil), 0
	for range 2 { // each call would double them
		_, err := f.Listen(wolf, "died", func([]any) error { calls++; _ = f.Emit(wolf, "died", nil); return nil })
		f.must(err)
	}
	for range 2 {
		calls = 0
		if err := f.Emit(wolf, "died", nil); !errors.Is(err, registry.ErrSignalLoop) || !strings.Contains(err.Error(), "/wolf.died") || calls != registry.MaxSignalDepth {
			t.Errorf("%v after %d calls", err, calls)
		}
	}
}

func TestPostedSignalsArriveOnTimeAndSurviveARestore(t *testing.T) {
	f := open(t)
	wolf, doomed := f.create("Creature", "/wolf", nil), f.create("Creature", "/doomed", nil)
	ears, heard := f.ears("/ear")
	for _, source := range []ecs.Entity{wolf, doomed} {
		f.must(f.Connect(source, registry.Connection{Signal: "died", Target: ears[0], Command: "hear"}))
	}
	var saved snapshot.Snapshot
	f.must(errors.Join(f.Post(wolf, 1, "died", geom.V3(1, 2, 3)), f.Post(wolf, 0.1, "died", props{"k": list{true}}), f.Post(wolf, 0, "died", 7),
		f.Post(wolf, 0, "died", "second"), f.Post(doomed, 0.5, "died", "never"), f.Destroy(doomed), f.snapshots.Take(&saved)))
	for range 2 {
		var got []string
		for tick := 1; tick <= 70; tick++ {
			f.must(registryx.Advance(f.Registry, 1.0/60))
			for _, what := range *heard {
				got = append(got, fmt.Sprint(tick, " ", what))
			}
			*heard = nil
		}
		if want := []string{"1 ear 7", "1 ear second", "6 ear map[k:[true]]", "60 ear {1 2 3}"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
		f.must(f.snapshots.Restore(&saved))
	}
	f.refuses(func() error { return f.Post(wolf, -1, "died", nil) }, "zero or more")
	f.refuses(func() error { return f.Post(wolf, 1, "died", func() {}) }, "snapshot")
}

func TestAListenerFollowsItsPathAcrossARestore(t *testing.T) {
	saved, f := open(t), open(t)
	f.create("Node", "/new", nil) // so that the ids differ
	heard := ""
	for _, g := range []fixture{saved, f} {
		for _, path := range []string{"/a", "/b"} {
			e := g.create("Node", path, nil)
			err := g.AddSignal(e, "ring()", "")
			if g.Registry == f.Registry && err == nil {
				_, err = f.Listen(e, "ring", func([]any) error { heard += path; return nil })
			}
			if err != nil {
				t.Fatal(err)
			}
		}
	}
	var s snapshot.Snapshot
	err := errors.Join(saved.snapshots.Take(&s), f.snapshots.Restore(&s))
	for _, path := range []string{"/b", "/a"} {
		e, _ := f.Lookup(path)
		err = errors.Join(err, f.Emit(e, "ring"))
	}
	if err != nil || heard != "/b/a" {
		t.Errorf("heard %q, %v", heard, err)
	}
}

func TestHeard(t *testing.T) {
	f := open(t)
	ears, _ := f.ears("/ear")
	listened, wired, tapped := f.create("Creature", "/a", nil), f.create("Creature", "/b", nil), f.create("Creature", "/c", nil)
	registryx.Tap(f.Registry, func(e ecs.Entity) bool { return e == tapped }, func(ecs.Entity, string, []any) error { return nil })
	cancel, err := f.Listen(listened, "died", func([]any) error { return nil })
	f.must(errors.Join(err, f.Connect(wired, registry.Connection{Signal: "died", Target: ears[0], Command: "hear"})))
	if !f.Heard(listened) || !f.Heard(wired) || !f.Heard(tapped) || f.Heard(ears[0]) {
		t.Error("a listener, a connection and a tap are heard, and nothing else")
	}
	if cancel(); f.Heard(listened) {
		t.Error("a cancelled listener is heard")
	}
}
