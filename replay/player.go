package replay

import (
	"bytes"
	"crypto/rand"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/carina-engine/carina/asset"
	"github.com/carina-engine/carina/internal/journal"
	"github.com/carina-engine/carina/replay/internal/tape"
	"github.com/carina-engine/carina/snapshot"
)

const (
	// slowest keeps a replay moving through ticks that were stepped at a time scale of zero.
	slowest = 1.0 / 16
	// mostHeld bounds the snapshots that a file can make a replay hold for its rewinds.
	mostHeld = 2 << 30
)

// player is the journal's tape in a replay.
type player struct {
	*tape.Recording
	p       *Plugin
	name    string
	sandbox string // what "user:" stands for

	step    int // the one that is running, or ran last
	reached int // the furthest that has run
	bases   map[int]*base
	held    int // bytes, in those

	mu    sync.Mutex // for samples
	asked map[string]int
	over  bool

	agreed  uint64 // the tick of the last check that passed
	checked int    // its step
	scale   float64
	speed   float64
	paused  bool
	rewound bool // by the viewer
}

// base is the state before a tick that recorded rewinds go back to.
type base struct {
	state snapshot.Snapshot
	uses  int
}

// Play makes a recording drive the game, which quits where that ends. It sets
// the seed and the tick rate, and makes "user:" an empty, temporary folder; the
// rest of the header is for the caller to apply. If the game takes another
// course, it fails and quits. Call Play before the game opens.
func (p *Plugin) Play(path string) (h Header, err error) {
	if p.started() || p.player != nil || p.recorder != nil && p.recorder.out != nil {
		return h, fmt.Errorf("cannot replay %s: %w", path, errStarted)
	}
	recording, err := readFile(path)
	if err == nil && (json.Unmarshal(recording.Header, &h) != nil || h.TickRate < 1 || h.TickRate > 1000) {
		err = errors.New("its header is malformed")
	}
	sandbox := filepath.Join(os.TempDir(), "carina-"+rand.Text()) // made by the first write
	if err == nil {
		err = p.app.Assets.AssignPath("user", sandbox)
	}
	if err != nil {
		return Header{}, fmt.Errorf("cannot replay %s: %w", path, err)
	}
	pl := &player{Recording: recording, p: p, name: path, sandbox: sandbox, asked: map[string]int{}, bases: map[int]*base{}, scale: 1, speed: 1}
	for _, s := range recording.Steps {
		if s.Command != nil && s.Command.Kind == rewindKind {
			step := baseOf(s.Command.Data)
			if pl.bases[step] == nil {
				pl.bases[step] = &base{}
			}
			pl.bases[step].uses++
		}
	}
	p.recorder, p.player, p.journal.Tape = nil, pl, pl
	p.app.Systems.Clock().Seed = h.Seed
	p.app.Systems.SetTickRate(h.TickRate)
	return h, nil
}

func readFile(path string) (*tape.Recording, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()
	tooLarge := errors.New("it is larger than the limit of 1 GiB")
	var data bytes.Buffer
	if info, err := file.Stat(); err != nil {
		return nil, errors.Unwrap(err)
	} else if info.Size() > asset.MaxFileSize {
		return nil, tooLarge
	} else if info.Mode().IsRegular() {
		data.Grow(int(info.Size()) + bytes.MinRead)
	}
	// A pipe has no size.
	if n, err := data.ReadFrom(io.LimitReader(file, asset.MaxFileSize+1)); err != nil {
		return nil, err
	} else if n > asset.MaxFileSize {
		return nil, tooLarge
	}
	return tape.Read(data.Bytes())
}

// Progress returns how many of a replay's ticks have run, and how many it has.
func (p *Plugin) Progress() (done, total int) {
	if p.player == nil {
		return 0, 0
	}
	return p.history.now, p.player.Ticks
}

func baseOf(data []byte) int {
	step, _ := binary.Uvarint(data)
	return int(step)
}

func (pl *player) repeatRewind(data []byte) {
	b := pl.bases[baseOf(data)]
	if err := pl.p.app.Snapshots.Restore(&b.state); err != nil {
		pl.fail(fmt.Errorf("a recorded rewind fails: %w", err))
	}
	if b.uses--; b.uses == 0 {
		pl.held, b.state = pl.held-b.state.Size(), snapshot.Snapshot{}
	}
}

// fail ends the replay.
func (pl *player) fail(err error) {
	if !pl.over {
		pl.over = true
		pl.p.app.Fail(fmt.Errorf("%s: %w", pl.name, err))
	}
}

func (*player) Playing() bool          { return true }
func (*player) Command(string, []byte) {}

// due returns the command that comes next, if a command does.
func (pl *player) due() *tape.Command {
	if pl.over || pl.step+1 == len(pl.Steps) {
		return nil
	}
	return pl.Steps[pl.step+1].Command
}

func (pl *player) Waiting() int {
	if c := pl.due(); c != nil && pl.step >= pl.reached {
		return c.Waiting
	}
	return 0
}

func (pl *player) Due() (kind string, data []byte, ok bool) {
	c := pl.due()
	if c != nil && pl.step < pl.reached {
		pl.passCommands()
	}
	if c = pl.due(); c == nil {
		return "", nil, false
	}
	pl.advance()
	if next := pl.due(); next != nil && next.Kind == journal.BreakKind {
		c = next // it may be about this very command
	}
	pl.p.history.stale = true
	return c.Kind, c.Data, true
}

// passCommands takes the state that commands led to the first time. They cannot
// run twice, since no snapshot holds a console's variables.
func (pl *player) passCommands() {
	for pl.due() != nil && pl.step < pl.reached {
		pl.step++
	}
	for _, k := range pl.p.history.keys {
		if k.step == pl.step+1 {
			pl.p.restore(k)
		}
	}
}

func (pl *player) advance() {
	pl.step++
	pl.reached = max(pl.reached, pl.step)
	clear(pl.asked)
	if a, ok := pl.Answer(paceKind, pl.step, 0); ok {
		s := pl.p.app.Systems
		applyPace(a.Data, s)
		pl.scale = s.TimeScale()
	}
}

func (pl *player) Ticking() {
	if pl.step+1 == len(pl.Steps) {
		return // only if the game forces ticks of its own
	}
	if b := pl.bases[pl.step+1]; b != nil && pl.step >= pl.reached {
		err := pl.p.app.Snapshots.Take(&b.state)
		if pl.held += b.state.Size(); pl.held > mostHeld {
			err = fmt.Errorf("its rewinds need more than %d GiB of snapshots", mostHeld>>30)
		}
		if err != nil {
			pl.fail(err)
		}
	}
	pl.p.beforeTick(pl.step + 1)
	pl.advance()
}

func (pl *player) Sample(kind string, _ func() ([]byte, error)) ([]byte, error) {
	pl.mu.Lock()
	defer pl.mu.Unlock()
	a, ok := pl.Answer(kind, pl.step, pl.asked[kind])
	if pl.asked[kind]++; ok {
		return answer{a.Status, a.Data}.result()
	}
	err := fmt.Errorf("the game asks for %q, which the recording has no answer to", kind)
	// A stream that was cut short may lack its last step's answers.
	if pl.Ended || pl.step+1 < len(pl.Steps) {
		pl.diverge(fmt.Errorf("the replay diverges at tick %d: %w", pl.p.app.Systems.Clock().Tick, err))
	}
	return nil, err
}

func (pl *player) Ticked() {
	pl.p.afterTick()
	check := pl.Steps[pl.step].Check
	if check == nil || pl.p.CheckEvery < 0 || pl.over {
		return
	}
	tick := pl.p.app.Systems.Clock().Tick
	if hash, err := pl.p.hash(); err != nil {
		pl.fail(err)
	} else if hash != check.Hash {
		parts := tape.Differing(pl.Digests(pl.step), pl.p.digests())
		pl.diverge(fmt.Errorf("the replay diverges %s, in %s", pl.when(tick), listed(parts)))
	} else {
		pl.agreed, pl.checked = tick, pl.step
	}
}

// when words the ticks since the last check that passed.
func (pl *player) when(tick uint64) string {
	for _, s := range pl.Steps[min(pl.checked+1, pl.step):pl.step] {
		if s.Command == nil {
			return fmt.Sprintf("after tick %d and by tick %d (no hash was recorded between; --check-every 1 records all)", pl.agreed, tick)
		}
	}
	return fmt.Sprintf("at tick %d", tick)
}

func listed(parts []string) string {
	const most = 8
	switch {
	case len(parts) == 0:
		return "a part that it cannot name"
	case len(parts) > most:
		return fmt.Sprintf("%s and %d more", strings.Join(parts[:most], ", "), len(parts)-most)
	}
	return strings.Join(parts, ", ")
}

func (pl *player) diverge(err error) {
	if pl.rewound {
		err = fmt.Errorf("%w; that was after a rewind, which cannot undo what the game keeps outside its snapshots", err)
	}
	pl.fail(err)
}

// Rested takes the pace back from the recorded game, whose pauses would never end.
func (pl *player) Rested() {
	a := pl.p.app
	if pl.step+1 == len(pl.Steps) {
		pl.p.travel.ticks = 0
	}
	if !pl.over {
		pl.p.move()
	}
	if !pl.over && pl.step+1 == len(pl.Steps) && !pl.paused {
		pl.finish()
	}
	scale := max(pl.scale, slowest) * pl.speed
	if pl.p.journal.Exact {
		scale = 1
	}
	_ = a.Systems.SetTimeScale(scale) // one that overflows leaves the last
	if a.Systems.SetPaused(pl.paused || a.Quitting()); pl.over {
		a.Quit()
	}
}

func (pl *player) finish() {
	a := pl.p.app
	tick := a.Systems.Clock().Tick
	switch {
	case pl.Damage != nil:
		pl.fail(fmt.Errorf("the replay ends at tick %d, since %w", tick, pl.Damage))
	case !pl.Ended:
		a.Log.Warn(fmt.Sprintf("%s ends at tick %d without being closed, as after a crash or a kill", pl.name, tick))
	case pl.Hash != 0:
		if hash, err := pl.p.hash(); err != nil {
			pl.fail(err)
		} else if hash != pl.Hash {
			pl.diverge(fmt.Errorf("the replay diverges after tick %d and by its end at tick %d", pl.agreed, tick))
		}
	}
	pl.over = true
}

// close tells of a game that quit before the recording's end.
func (pl *player) close() error {
	if done, total := pl.p.Progress(); !pl.over && pl.p.app.Quitting() {
		pl.p.app.Log.Warn(fmt.Sprintf("the game quit after %d of the %d ticks of %s", done, total, pl.name))
	}
	return os.RemoveAll(pl.sandbox)
}
