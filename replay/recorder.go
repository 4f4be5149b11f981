package replay

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"sync"
	"time"

	"github.com/carina-engine/carina/internal/journal"
	"github.com/carina-engine/carina/replay/internal/tape"
)

const (
	// mostKept bounds the copy in memory from which a late recording gets its start.
	mostKept = 64 << 20
	// checkShare is the part of a tick's time that hashing may take.
	checkShare = 0.03
)

// recorder is the journal's tape in a run that is not a replay.
type recorder struct {
	p      *Plugin
	out    *tape.Writer // nil if the start was missed
	kept   []byte       // all that was written, or nil
	mirror io.Writer
	file   *os.File
	ending bool // the file, in the next gap

	mu        sync.Mutex // for samples
	step      int
	questions map[string]*question
	pace      []byte

	untilCheck int
	unhashed   string           // why a check failed, which has been logged
	costs      [3]time.Duration // of the last checks
}

// question is what a kind of sample last got.
type question struct {
	answer
	step, asked int
}

// Begin notes the game's input in memory from its start, so that
// [Plugin.Record] can be called at any time. It fills in the header's seed and
// tick rate. If mirror is not nil, it gets the recording too, until a write
// fails. Call Begin before the game opens; the Main of package carina does.
func (p *Plugin) Begin(h Header, mirror io.Writer) error {
	if p.started() || p.player != nil || p.live().out != nil {
		return fmt.Errorf("a recording cannot begin: %w", errStarted)
	}
	h.Seed, h.TickRate = p.app.Systems.Clock().Seed, p.app.Systems.TickRate()
	header, err := json.Marshal(h)
	r := p.recorder
	r.out, r.kept, r.mirror = tape.NewWriter(header), []byte{}, mirror
	clear(r.questions)
	r.flush()
	return err
}

func (p *Plugin) live() *recorder {
	if p.recorder == nil {
		p.recorder = &recorder{p: p, questions: map[string]*question{}}
		p.journal.Tape = p.recorder
	}
	return p.recorder
}

// Record writes the run to a file, from its very start and until [Plugin.Stop]
// or the end of the game. Once the game has opened, that takes an earlier
// [Plugin.Begin].
func (p *Plugin) Record(path string) error {
	if p.player == nil && (p.recorder == nil || p.recorder.out == nil) {
		_ = p.Begin(Header{}, nil) // mayRecord has the better words
	}
	return p.decide("record.path", func() error { return p.record(path) })
}

func (p *Plugin) mayRecord() error {
	switch r := p.recorder; {
	case p.player != nil:
		return errors.New("a replay cannot be recorded")
	case r == nil || r.out == nil:
		return errors.New("this run's start was not noted, so it cannot be recorded; run the game with --record")
	case r.file != nil:
		return fmt.Errorf("the run is being recorded to %s already", r.file.Name())
	case r.kept == nil:
		return fmt.Errorf("this run's input has outgrown the %d MiB that are kept of it; run the game with --record", mostKept>>20)
	}
	return nil
}

func (p *Plugin) record(path string) error {
	if err := p.mayRecord(); err != nil {
		return err
	}
	file, err := os.Create(path)
	if err == nil {
		if _, err = file.Write(p.recorder.kept); err != nil {
			_ = file.Close() // the first error tells more
		}
	}
	if err != nil {
		return fmt.Errorf("cannot record: %w", err)
	}
	p.recorder.file, p.recorder.untilCheck = file, 0
	return nil
}

// Recording reports whether the run is being written to a file.
func (p *Plugin) Recording() bool { return p.recorder != nil && p.recorder.file != nil }

// Stop ends the file that [Plugin.Record] began, if any. Called from a tick, it
// does so after that tick, and an error goes to [app.App.Fail].
func (p *Plugin) Stop() error {
	switch {
	case !p.Recording():
	case p.journal.Simulating():
		p.recorder.ending = true
	case p.journal.Waiting() > 0: // a replay would run those before it ends
		return p.recorder.closeFile(0)
	default:
		hash, err := p.hash()
		if err != nil {
			if hash = 0; err.Error() == p.recorder.unhashed {
				err = p.app.Err() // which is not shown again
			}
		}
		return errors.Join(err, p.recorder.closeFile(hash))
	}
	return nil
}

func (r *recorder) closeFile(hash uint64) error {
	if r.flush(); r.file == nil {
		return nil
	}
	_, err := r.file.Write(r.out.End(hash))
	err = errors.Join(err, r.file.Close())
	r.file, r.ending = nil, false
	return err
}

// flush hands the system each record before the game acts on it, so that even a
// crash that nothing can catch leaves what led to it.
func (r *recorder) flush() {
	if r.out == nil || len(r.out.Bytes) == 0 {
		return
	}
	b := r.out.Bytes
	r.out.Bytes = b[:0]
	if len(r.kept)+len(b) > mostKept {
		r.kept = nil
	} else if r.kept != nil {
		r.kept = append(r.kept, b...)
	}
	if r.mirror != nil {
		if _, err := r.mirror.Write(b); err != nil {
			r.mirror = nil
		}
	}
	if r.file != nil {
		if _, err := r.file.Write(b); err != nil {
			r.p.app.Fail(fmt.Errorf("the recording ends here: %w", errors.Join(err, r.file.Close())))
			r.file = nil
		}
	}
}

func (*recorder) Playing() bool               { return false }
func (*recorder) Waiting() int                { return 0 }
func (*recorder) Due() (string, []byte, bool) { return "", nil, false }

func (r *recorder) Ticking() {
	r.step++
	r.p.beforeTick(r.step)
	if r.out != nil {
		r.out.Tick()
	}
	s := r.p.app.Systems
	if past, ok := r.p.history.recall(paceKind); ok {
		applyPace(past.data, s)
	}
	r.notePace()
}

func (r *recorder) Command(kind string, data []byte) {
	r.step++
	r.p.history.stale = true
	if kind == journal.BreakKind && r.file != nil {
		r.p.app.Log.Warn(fmt.Sprintf("%s cannot be replayed past this point, since %s", r.file.Name(), data))
	}
	if r.out != nil {
		r.out.Command(kind, r.p.journal.Waiting(), data)
	}
	r.notePace()
}

func (r *recorder) notePace() {
	r.pace = appendPace(r.pace[:0], r.p.app.Systems)
	r.note(paceKind, answer{data: r.pace})
}

func (r *recorder) Sample(kind string, read func() ([]byte, error)) ([]byte, error) {
	r.mu.Lock()
	past, ok := r.p.history.recall(kind)
	r.mu.Unlock()
	if ok {
		r.note(kind, past)
		return past.result()
	}
	data, err := read()
	r.note(kind, answerOf(data, err))
	return data, err
}

func (r *recorder) note(kind string, a answer) {
	r.mu.Lock()
	defer r.mu.Unlock()
	q, known := r.questions[kind]
	if !known {
		q = &question{}
		r.questions[kind] = q
	}
	if q.step != r.step {
		q.step, q.asked = r.step, 0
	}
	if !known || q.status != a.status || !bytes.Equal(q.data, a.data) {
		if r.p.history.budget > 0 {
			q.data = nil // the history may hold the old bytes
		}
		q.answer = answer{a.status, append(q.data[:0], a.data...)}
		if r.out != nil {
			r.out.Sample(kind, q.asked, a.status, a.data)
		}
	}
	q.asked++
	r.p.history.note(kind, q.answer)
	r.flush()
}

func (r *recorder) Ticked() {
	r.p.afterTick()
	if r.untilCheck--; r.file == nil || r.untilCheck > 0 || r.p.CheckEvery < 0 {
		return
	}
	start := time.Now()
	hash, err := r.p.hash()
	if err == nil {
		r.out.Check(hash, r.p.digests())
	}
	if r.p.app.Fail(err); err != nil {
		r.unhashed = err.Error()
	}
	// The least of a few, since one may have grown its buffers or lost its CPU.
	copy(r.costs[1:], r.costs[:])
	r.costs[0] = time.Since(start)
	if r.untilCheck = r.p.CheckEvery; r.untilCheck == 0 {
		r.untilCheck = 1 + int(slices.Min(r.costs[:]).Seconds()*float64(r.p.app.Systems.TickRate())/checkShare)
	}
}

func (r *recorder) Rested() {
	if r.ending {
		r.p.app.Fail(r.p.Stop())
	}
	r.p.move()
}
