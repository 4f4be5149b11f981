package core

import (
	"context"
	"log/slog"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/carina-engine/carina/asset"
)

// Problem is a mistake in a file. Line and Column count from 1, and are 0 if
// unknown; File may be empty.
type Problem struct {
	File         asset.ID
	Line, Column int
	Text         string
	Warning      bool
}

// mostLogged bounds the problems that come from the log.
const mostLogged = 200

type problems struct {
	bySource map[string][]Problem
	// logged has the digest that each of the log's problems found its file with.
	logged map[Problem]string

	mu        sync.Mutex
	records   []slog.Record   // that wait for a frame
	tolerated map[string]bool // the messages that are not to be logged again
}

func (c *Core) openProblems() {
	c.bySource, c.logged, c.tolerated = map[string][]Problem{}, map[Problem]string{}, map[string]bool{}
	c.App.Log = slog.New(tap{c.App.Log.Handler(), &c.problems})
}

// SetProblems replaces the problems that one source has found.
func (c *Core) SetProblems(source string, problems ...Problem) {
	if slices.Equal(problems, c.bySource[source]) {
		return
	}
	if c.bySource[source] = slices.Clone(problems); len(problems) == 0 {
		delete(c.bySource, source)
	}
	c.ProblemsChanged.Emit()
}

// Problems lists those of all sources. Core itself supplies the scenes that failed
// to load, the errors of the entry and of plugins, the errors that the engine logs, and
// its warnings about files of the game.
func (c *Core) Problems() (all []Problem) {
	seen, erring := map[Problem]bool{}, map[Problem]bool{}
	for _, source := range slices.Sorted(maps.Keys(c.bySource)) {
		for _, p := range c.bySource[source] {
			// Each reader of JSON has its own words for the same mistake.
			at := Problem{File: p.File, Line: p.Line}
			if again := erring[at] && p.Line > 0 && strings.EqualFold(filepath.Ext(string(p.File)), ".json"); !seen[p] && !again {
				seen[p], all = true, append(all, p)
				erring[at] = erring[at] || !p.Warning
			}
		}
	}
	// The engine warns of a changed file that it cannot load.
	return slices.DeleteFunc(all, func(p Problem) bool { return p.Warning && p.Line > 0 && erring[Problem{File: p.File, Line: p.Line}] })
}

// report makes an error a source's problem, and shows it if it is new.
func (c *Core) report(source string, err error) {
	if p := c.ProblemOf(err.Error()); !slices.Contains(c.bySource[source], p) {
		c.SetProblems(source, p)
		c.Fail(err)
	}
}

// A place is a file's name, perhaps with a line and a column, at the start of a message.
var place = regexp.MustCompile(`^(.+?\.\w+)(?::(\d+))?(?::(\d+))?(?:: |$)`)

// ProblemOf finds the file of the game, the line and the column that a message names.
// Of several places, it is the last one with a line.
func (c *Core) ProblemOf(message string) Problem {
	first, more, several := strings.Cut(message, "\n")
	p := Problem{Text: message}
	for rest, ok := first, true; ok; _, rest, ok = strings.Cut(rest, ": ") {
		m := place.FindStringSubmatch(rest)
		if m == nil || m[2] == "" && p.File != "" {
			continue
		}
		if file := c.fileNamed(m[1]); file != "" {
			p.File = file
			p.Line, _ = strconv.Atoi(m[2])   // 0 if there is none
			p.Column, _ = strconv.Atoi(m[3]) // the same
			if p.Text = strings.Replace(first, m[0], "", 1); m[2] != "" {
				p.Text = rest[len(m[0]):]
			}
			if several {
				p.Text += "\n" + more
			}
		}
	}
	return p
}

// fileNamed returns the file that a message calls so, or "".
func (c *Core) fileNamed(name string) asset.ID {
	full, _ := filepath.Abs(name) // the id is tried next
	for _, file := range []asset.ID{c.FileID(full), c.FileID(name)} {
		if !filepath.IsAbs(string(file)) && c.App.Assets.Exists(file) == nil {
			return file
		}
	}
	return ""
}

// tap is a log handler that also passes errors and warnings to the problems.
type tap struct {
	slog.Handler
	to *problems
}

// own marks the context of what core logs itself.
type own struct{}

func (t tap) Handle(ctx context.Context, r slog.Record) error {
	if r.Level >= slog.LevelWarn && ctx.Value(own{}) == nil {
		t.to.mu.Lock()
		if len(t.to.records) < mostLogged {
			t.to.records = append(t.to.records, r.Clone())
		}
		t.to.mu.Unlock()
	}
	return t.Handler.Handle(ctx, r)
}

// Tolerate logs a mistake of the game, which makes it a problem, unless it is one already.
// Any goroutine may call it.
func (c *Core) Tolerate(err error) {
	c.mu.Lock()
	fresh := !c.tolerated[err.Error()] && len(c.tolerated) < mostLogged
	if fresh {
		c.tolerated[err.Error()] = true
	}
	c.mu.Unlock()
	if fresh {
		c.App.Log.Error(err.Error())
	}
}

func (c *Core) takeLogged() {
	c.mu.Lock()
	records := c.records
	c.records = nil
	c.mu.Unlock()
	for _, r := range records {
		p := c.ProblemOf(r.Message)
		p.Warning = r.Level < slog.LevelError
		if _, known := c.logged[p]; !known && len(c.logged) < mostLogged && (p.File != "" || !p.Warning) {
			c.logged[p] = c.digestOf(p.File)
			c.SetProblems("log", append(slices.Clip(c.bySource["log"]), p)...)
		}
	}
}

func (c *Core) digestOf(file asset.ID) string {
	text, _ := c.App.Assets.Follow(file) // one that is missing is as good as empty
	return digest(text)
}

// forgetLogged drops the log's problems whose files have changed or that have none, and
// perhaps all errors.
func (c *Core) forgetLogged(errorsToo bool) {
	before := len(c.logged)
	maps.DeleteFunc(c.logged, func(p Problem, was string) bool {
		return errorsToo && !p.Warning || p.File == "" || c.digestOf(p.File) != was
	})
	if len(c.logged) < before || errorsToo {
		c.mu.Lock()
		clear(c.tolerated)
		c.mu.Unlock()
		c.SetProblems("log", slices.DeleteFunc(slices.Clone(c.bySource["log"]), func(p Problem) bool { return c.logged[p] == "" })...)
	}
}

// Status is the last message for the user.
type Status struct {
	Text   string
	Failed bool
}

// Status returns what was last said.
func (c *Core) Status() Status { return c.status }

func (c *Core) show(s Status) {
	c.status = s
	c.Said.Emit()
}

// Say puts a message in the status line and in the App's log.
func (c *Core) Say(text string) {
	c.App.Log.Info(text)
	c.show(Status{Text: text})
}

// Fail is [Core.Say] for an error. It ignores nil, and the error that shows already, as
// those of Change, the operations, Open, Save and Run do.
func (c *Core) Fail(err error) {
	if err != nil && c.status != (Status{err.Error(), true}) {
		c.App.Log.ErrorContext(context.WithValue(context.Background(), own{}, true), err.Error())
		c.show(Status{err.Error(), true})
	}
}

func (c *Core) shown(err error) error {
	c.Fail(err)
	return err
}
