package replay_test

import (
	"math/rand/v2"
	"strconv"
	"testing"

	"github.com/carina-engine/carina/remote"
)

func TestASessionWithRewindsReplays(t *testing.T) {
	random, weather := rand.New(rand.NewPCG(0, 2)), 0
	start := func() *game {
		g := curiousGame(t, &weather)
		g.Replay.KeepHistory(64 << 20)
		return g
	}
	g := start()
	file := g.record()
	g.say("set n 0")
	for range 12 {
		for range 1 + random.IntN(50) {
			weather++
			g.wander(1)
			if random.IntN(40) == 0 {
				g.say("mix [incr n]")
			}
		}
		back := 1 + random.IntN(min(int(g.tick()), 40))
		target := g.tick() - uint64(back)
		g.must(g.Replay.Rewind(back))
		g.Replay.SetPaused(true)
		g.must(g.RunFrames(2))
		if g.tick() != target || !g.Systems.Paused() {
			t.Fatalf("at tick %d, not paused at %d", g.tick(), target)
		}
		g.Replay.SetPaused(false)
	}
	want := g.stop()
	start().repeats(file, want)
}

func TestRewindGivesTheStateThatTheTickHad(t *testing.T) {
	g, random := newGame(t, ""), rand.New(rand.NewPCG(1, 2))
	g.open()
	g.say("replay.keep 16")
	hashes := []uint64{g.hash()}
	for range 40 {
		for range 1 + random.IntN(90) {
			if g.wander(random.IntN(2) + 1); random.IntN(50) == 0 {
				g.say("mix x")
			}
			hashes = append(hashes, make([]uint64, int(g.tick())-len(hashes))...)
			hashes = append(hashes, g.hash())
		}
		target := random.IntN(len(hashes) - 1)
		g.say("pause; rewind " + strconv.Itoa(len(hashes)-1-target))
		g.must(g.RunFrames(1))
		if hashes = hashes[:target+1]; g.tick() != uint64(target) || hashes[target] != 0 && g.hash() != hashes[target] {
			t.Fatalf("tick %d is not as tick %d was", g.tick(), target)
		}
		g.say("resume")
	}
	g.must(g.Err())
}

func TestTheHistoryKeepsToItsBudget(t *testing.T) {
	g := newGame(t, "")
	g.open()
	wantError(t, g.Replay.Rewind(1), "replay.keep")
	g.Replay.KeepHistory(1)
	g.wander(200)
	wantError(t, g.Replay.Rewind(21), "reaches back 20 ticks")
	wantError(t, g.Replay.Rewind(0), "1 or more")
	wantError(t, g.Replay.Step(-1), "from 0")
}

func TestAViewerPausesStepsAndRewindsAcrossCommands(t *testing.T) {
	g := newGame(t, "")
	g.Replay.KeepHistory(1 << 20)
	file := g.record()
	g.say("set n 0")
	for range 10 {
		g.wander(25)
		g.say("mix [incr n]; pause; rewind 3")
		g.must(g.RunFrames(5))
		g.say("resume")
	}
	want := g.stop()

	v := newGame(t, "")
	v.Replay.KeepHistory(1 << 20)
	v.watch(file)
	v.say("pause")
	hashes := []uint64{}
	for range 200 {
		v.must(v.RunFrames(1))
		hashes = append(hashes, v.hash())
		v.say("step")
	}
	v.must(v.RunFrames(1))
	for _, target := range []int{199, 130, 25, 0} {
		done, _ := v.Replay.Progress()
		v.say("rewind " + strconv.Itoa(done-target))
		if v.must(v.RunFrames(3)); v.hash() != hashes[target] {
			t.Errorf("the state after %d ticks differs", target)
		}
	}
	if v.say("resume"); v.finish() != nil || v.hash() != want {
		t.Errorf("it ends with %x, not %x\n%s", v.hash(), want, &v.log)
	}
}

func TestLoadsReplay(t *testing.T) {
	g := newGame(t, "")
	file := g.record()
	g.session.OwnsFrames = true
	g.say("replay.keep 4")
	g.wander(10)
	g.say("save quick")
	g.wander(10)
	if g.say("load quick"); g.tick() != 10 {
		t.Fatalf("the load left tick %d", g.tick())
	}
	g.wander(3)
	if got := g.say("rewind 5"); got != "18" {
		t.Errorf("rewinding across the load leads to tick %s", got)
	}
	_, err := g.session.Eval("load missing")
	wantError(t, err, "missing")
	g.wander(3)
	g.must(g.Replay.Stop())
	again := newGame(t, "")
	if _ = again.play(file); again.hash() != g.hash() {
		t.Errorf("the replay differs\n%s", &again.log)
	}
}

func TestRemoteRequestsReplayAndWaitForResults(t *testing.T) {
	g := newGame(t, "")
	file := g.record()
	g.must(g.Remote.Listen("127.0.0.1:0"))
	done, address := make(chan error, 1), g.Remote.Address()
	var tick string
	go func() {
		c, err := remote.Dial(address)
		if err != nil {
			done <- err
			return
		}
		defer c.Close()
		for _, request := range [][]any{
			{"create", "Shape", "/a"}, {"select", "/a"}, {"create", "Shape", "b"}, {"set", "b", "position", []int{1, 2, 3}},
			{"call", nil, "mix", []string{"x"}}, {"eval", "mix [psel]; pause"},
		} {
			if err == nil {
				err = c.Call(request[0].(string), request[1:], nil)
			}
		}
		if err == nil {
			_, tick, err = c.Eval("step 500")
		}
		done <- err
	}()
	for len(done) == 0 {
		g.wander(1)
	}
	g.must(<-done)
	if _, made := g.Registry.Lookup("/a/b"); !made || tick != strconv.FormatUint(g.tick(), 10) || g.tick() < 500 {
		t.Errorf("made %v; step gave %q at tick %d", made, tick, g.tick())
	}
	want := g.stop()
	newGame(t, "").repeats(file, want)
}
