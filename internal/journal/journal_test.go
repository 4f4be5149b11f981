package journal

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/carina-engine/carina/asset"
)

// reel records commands, or plays those that it has.
type reel struct {
	j        *Journal
	playing  bool
	commands []recorded
	sampled  []string
}

type recorded struct {
	kind, data string
	waiting    int
}

func (r *reel) Playing() bool { return r.playing }
func (*reel) Ticked()         {}
func (*reel) Ticking()        {}
func (*reel) Rested()         {}

func (r *reel) Command(kind string, data []byte) {
	r.commands = append(r.commands, recorded{kind, string(data), r.j.Waiting()})
}

func (r *reel) Waiting() int {
	if len(r.commands) == 0 {
		return 0
	}
	return r.commands[0].waiting
}

func (r *reel) Due() (kind string, data []byte, ok bool) {
	if len(r.commands) == 0 {
		return "", nil, false
	}
	c := r.commands[0]
	r.commands = r.commands[1:]
	return c.kind, []byte(c.data), true
}

func (r *reel) Sample(kind string, read func() ([]byte, error)) ([]byte, error) {
	r.sampled = append(r.sampled, kind)
	return read()
}

func open(r *reel) (j *Journal, log *strings.Builder) {
	j, log = &Journal{Tape: r}, &strings.Builder{}
	r.j = j
	j.Handle("say", func(data []byte) { log.Write(data) })
	return j, log
}

func TestAReplayKeepsTheOrderOfCommandsAndFunctions(t *testing.T) {
	r := &reel{}
	for _, r.playing = range []bool{false, true} {
		j, log := open(r)
		j.BeginTick()
		j.Post("say", []byte("a"))
		j.Later(func() { log.WriteString("B") })
		j.Exact = true
		j.Go("say", func() []byte { return []byte("c") })
		j.Later(func() { log.WriteString("D") })
		if r.playing {
			j.Post("say", []byte("live"))
		}
		if err := j.Flush(true); err != nil || log.String() != "aBcD" || j.Waiting() != 0 {
			t.Errorf("playing %v: %q, %v", r.playing, log, err)
		}
	}
}

func TestHeldCommandsWaitAndUnknownOnesAreErrors(t *testing.T) {
	j, log := open(&reel{})
	j.Go("say", func() []byte { return []byte("a") })
	j.Wait()
	j.Post("shout", nil)
	j.Post("say", []byte("b"))
	j.Later(func() { log.WriteString("C") })
	if j.Held = true; j.Flush(false) != nil || log.String() != "C" {
		t.Errorf("held: %q", log)
	}
	j.Held = false
	if err := j.Flush(false); err == nil || !strings.Contains(err.Error(), `"shout"`) || log.String() != "Cab" {
		t.Errorf("%q, %v", log, err)
	}
}

func TestOnlyTheSimulationsQuestionsAboutThePlayerAreSampled(t *testing.T) {
	r, assets := &reel{}, asset.New()
	j, _ := open(r)
	for _, err := range []error{assets.AssignFS("home", fstest.MapFS{}), assets.AssignDir("user", t.TempDir()), assets.AssignAlias("mods", "user:")} {
		if err != nil {
			t.Fatal(err)
		}
	}
	j.BeginTick()
	for _, id := range []asset.ID{"home:a", "a", "user:b", "mods:c"} {
		_, _ = j.ReadFile(assets, id)
	}
	j.Later(func() { j.Text("tick", "", "") })
	_ = j.Flush(true)
	j.Text("frame", "", "")
	j.Later(func() { j.Text("frame's function", "", "") })
	_ = j.Flush(false)
	if got := strings.Join(r.sampled, " "); got != "file:user:b file:mods:c tick" {
		t.Error(got)
	}
}
