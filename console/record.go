package console

import (
	"encoding/binary"
	"io"
	"strings"

	"github.com/carina-engine/carina/internal/journal"
	"github.com/carina-engine/carina/internal/tcl"
)

// lineKind is the journal's command for what Eval and Source run. Its data is a
// mode, a file's name, a zero byte and the text.
const lineKind = "console"

// The modes of a recorded line.
const (
	stopsAtError byte = iota
	goesOn
)

// sessions tells a recording's sessions apart.
type sessions struct {
	// Those of the game's start exist in a replay too, and count from 0. For the
	// later ones, which count down from -1, a replay makes stand-ins.
	early    []*Session
	late     int64
	standIns map[int64]*Session
	viewing  bool // a line of a replay's viewer is running
}

func (p *Plugin) number(s *Session) int64 {
	all := &p.sessions
	if p.journal.Simulating() && p.app.Systems.Clock().Tick == 0 {
		all.early = append(all.early, s)
		return int64(len(all.early) - 1)
	}
	all.late--
	return all.late
}

// record calls run, which may change the simulation on the session's behalf. If
// that is outside input, as it is unless a tick or the game's start asks for
// it, a recording gets the data for onReplay. While a replay plays,
// only a User's or a Viewer's session may act, and nothing is recorded. Eval and
// Source do this themselves.
func (s *Session) record(kind string, data []byte, run func()) {
	p := s.plugin
	switch j := p.journal; {
	case j.Tape == nil || j.Simulating() || p.sessions.viewing:
		run()
	case j.Playing():
		if s.User || s.Viewer {
			p.sessions.viewing = true
			defer func() { p.sessions.viewing = false }()
			run()
		}
	default:
		at := p.registry.Path(s.cursor.Current())
		defer j.SetSimulating(j.SetSimulating(true))
		j.Note(kind, append(append(append(binary.AppendVarint(nil, s.number), at...), 0), data...))
		run()
	}
}

// onReplay says how a replay repeats what record was given. The
// session has the recorded one's state, but is never a User's, since the file
// may be a stranger's. So may the data.
func (p *Plugin) onReplay(kind string, repeat func(s *Session, data []byte)) {
	p.journal.Handle(kind, func(data []byte) {
		number, n := binary.Varint(data)
		at, rest, ok := strings.Cut(string(data[max(n, 0):]), "\x00")
		if n <= 0 || !ok {
			return
		}
		s := p.standIn(number)
		if e, ok := p.registry.Lookup(at); ok && at != "" {
			s.cursor.MoveTo(e)
		}
		s.User, s.OwnsFrames = false, false
		repeat(s, []byte(rest))
	})
}

func (p *Plugin) standIn(number int64) *Session {
	all := &p.sessions
	if number >= 0 && number < int64(len(all.early)) {
		return all.early[number]
	}
	if all.standIns[number] == nil {
		s := p.newSession()
		s.Out, all.standIns[number] = io.Discard, s
	}
	return all.standIns[number]
}

func (p *Plugin) openJournal() {
	p.journal, p.sessions.standIns = journal.Of(p.app.World), map[int64]*Session{}
	p.onReplay(lineKind, func(s *Session, data []byte) {
		name, text, ok := strings.Cut(string(data[min(1, len(data)):]), "\x00")
		if !ok {
			return
		}
		var failed func(int, error)
		if data[0] == goesOn {
			failed = func(int, error) {}
		}
		// Its errors were shown when it was typed. It gets a file's time, since
		// this machine may be the slower one.
		_, _ = s.source(name, []byte(text), failed)
	})
}

// recordLine runs Eval's or Source's work as outside input.
func (s *Session) recordLine(name, text string, continues bool, run func() (string, error)) (result string, err error) {
	if s.depth > 0 || s.plugin.journal.Tape == nil {
		return run()
	}
	s.alone = ""
	if count, _ := tcl.Scan(text, javaScriptLine); count == 1 && !strings.ContainsAny(text, "[$") {
		s.alone, _, _ = strings.Cut(strings.TrimSpace(text), " ")
	}
	if s.OwnsFrames && s.alone == "step" {
		return run() // its ticks are recorded as any are
	}
	mode := stopsAtError
	if continues {
		mode = goesOn
	}
	s.record(lineKind, []byte(string(rune(mode))+name+"\x00"+text), func() { result, err = run() })
	if err == nil && s.OwnsFrames && s.awaited != nil {
		return s.runUntil(s.takeAwaited())
	}
	return result, err
}

// runFrames runs frames from within a command, which a replay could not do.
func (s *Session) runFrames(run func() error) error {
	j := s.plugin.journal
	if j.Sampling() {
		j.Break("a console line ran frames among other commands")
	}
	defer j.SetSimulating(j.SetSimulating(false))
	return run()
}
