package console

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"time"

	"golang.org/x/text/encoding/unicode"

	"github.com/carina-engine/carina/ecs"
	"github.com/carina-engine/carina/internal/tcl"
	"github.com/carina-engine/carina/registry"
)

// MaxLine is the most bytes that a command may have.
const MaxLine = tcl.MaxLine

// Session is one client's current object, variables and procedures.
type Session struct {
	// Out takes what commands print. If it is nil, the App's Stdout does.
	Out io.Writer
	// User says that the lines come from the machine's user, and not from a
	// game's files; see [Session.Trusted].
	User bool
	// Viewer lets the session act while a replay plays, as a User's may.
	Viewer bool
	// OwnsFrames allows the command step. Set it only if the session is never
	// used within a frame.
	OwnsFrames bool

	plugin  *Plugin
	cursor  registry.Cursor
	interp  *tcl.Interp
	shell   func(code string) (string, error) // runs a line of JavaScript
	depth   int                               // of Eval and Source
	getting int                               // files that get is running
	fetched map[string]bool                   // the names of all that it has run
	number  int64                             // in recordings
	awaited registry.Awaitable                // the last command's result, if that comes later
	word    string                            // the first of the last command
	alone   string                            // that of a recorded line that is one plain command
	exiting bool
	scene   ecs.Entity // the root of the scene that is being loaded, if one is
}

// NewSession returns a session at the root. The plugin must be open.
func (p *Plugin) NewSession() *Session {
	if p.app == nil {
		panic("console: the plugin is not open; pass it to App.Use first")
	}
	s := p.newSession()
	s.number = p.number(s)
	return s
}

func (p *Plugin) newSession() *Session {
	s := &Session{plugin: p, cursor: p.registry.Cursor(), fetched: map[string]bool{}}
	s.interp = tcl.New(s.dispatch, javaScriptLine)
	return s
}

// Cursor returns the session's current object.
func (s *Session) Cursor() *registry.Cursor { return &s.cursor }

// Interrupt makes the running command fail soon. Any goroutine may call it.
func (s *Session) Interrupt() { s.interp.Interrupt() }

// sourceScene is Source for a file that builds a subtree. It starts at the root
// and restores the current object. The file cannot end the game, nor climb out
// of the subtree by a relative path.
func (s *Session) sourceScene(root ecs.Entity, name string, text []byte, failed func(line int, err error)) error {
	outerScene, outerCursor := s.scene, s.cursor
	defer func() { s.scene, s.cursor = outerScene, outerCursor }()
	s.scene = root
	s.cursor.MoveTo(root)
	_, err := s.source(name, text, failed)
	s.abandon()
	return err
}

// inScene reports whether e is in the scene that is being loaded.
func (s *Session) inScene(e ecs.Entity) bool {
	for !e.IsZero() && e != s.scene {
		e = s.plugin.app.World.Parent(e)
	}
	return !e.IsZero()
}

// Trusted reports whether the running command is the user's own: the session is
// a User's, and the command is not written in a file that get ran. Only such a
// command may reach beyond the game's folders.
func (s *Session) Trusted() bool { return s.User && s.getting == 0 && !s.fetched[s.interp.File()] }

// Eval runs commands up to the first that fails, and returns the last one's
// result. A script of several lines has the line in its error.
func (s *Session) Eval(script string) (result string, err error) {
	return s.recordLine("", script, false, func() (string, error) { return s.run("", script, s.plugin.timeLimit(), nil) })
}

// Source runs a file's text, in UTF-8 or, after a byte order mark, UTF-16. Its
// error starts with the name and the line. If failed is not nil, it gets the
// errors of top-level commands, and the rest goes on unless a limit was reached.
func (s *Session) Source(name string, text []byte, failed func(line int, err error)) error {
	_, err := s.recordLine(name, string(text), failed != nil, func() (string, error) { return s.source(name, text, failed) })
	s.abandon()
	return err
}

func (s *Session) source(name string, text []byte, failed func(int, error)) (string, error) {
	if bytes.HasPrefix(text, []byte("\xff\xfe")) || bytes.HasPrefix(text, []byte("\xfe\xff")) {
		var err error
		if text, err = unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Bytes(text); err != nil {
			return "", fmt.Errorf("%s: %w", name, err)
		}
	}
	if s.getting > 0 {
		s.fetched[name] = true
	}
	// A large scene gets more time, so that a slow machine loads it too.
	const bytesASecond = 1 << 17
	return s.run(name, string(text), 5*s.plugin.timeLimit()+time.Duration(len(text)/bytesASecond)*time.Second, failed)
}

func (s *Session) run(name, text string, limit time.Duration, failed func(int, error)) (result string, err error) {
	s.depth++
	defer func() {
		if x := recover(); x != nil {
			result, err = "", fmt.Errorf("a panic in Go code: %v", x)
		}
		if s.depth--; s.depth == 0 && s.exiting {
			if s.exiting = false; errors.Is(err, tcl.ErrExit) {
				err = nil
			}
		}
	}()
	return s.interp.Run(name, text, limit, failed)
}

func (s *Session) out() io.Writer {
	if s.Out != nil {
		return s.Out
	}
	return s.plugin.app.Stdout
}

// incomplete reports whether text ends within braces, brackets or quotes, or
// with a backslash, so that a console should read another line.
func incomplete(text string) bool {
	_, open := tcl.Scan(text, javaScriptLine)
	return open
}

// blank reports whether text has only white space and comments.
func blank(text string) bool {
	commands, _ := tcl.Scan(text, javaScriptLine)
	return commands == 0
}
