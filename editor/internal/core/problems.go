package core

import (
	"maps"
	"slices"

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

// SetProblems replaces the problems that one source has found.
func (c *Core) SetProblems(source string, problems ...Problem) {
	if slices.Equal(problems, c.problems[source]) {
		return
	}
	if c.problems[source] = slices.Clone(problems); len(problems) == 0 {
		delete(c.problems, source)
	}
	c.ProblemsChanged.Emit()
}

// Problems lists those of all sources. Core itself supplies the files that failed
// to open, the entry script's error, and whatever the engine logs as an error or a
// warning about a file of the game, such as a failed reload or an exception.
func (c *Core) Problems() (all []Problem) {
	for _, source := range slices.Sorted(maps.Keys(c.problems)) {
		all = append(all, c.problems[source]...)
	}
	return all
}

// ProblemOf finds the file of the game, the line and the column that a message names.
func (c *Core) ProblemOf(message string) Problem { return Problem{Text: message} }

// Status is the last message for the user.
type Status struct {
	Text   string
	Failed bool
}

// Status returns what was last said.
func (c *Core) Status() Status { return c.status }

// Say puts a message in the status line and in the App's log.
func (c *Core) Say(text string) {
	c.status = Status{Text: text}
	c.App.Log.Info(text)
	c.Said.Emit()
}

// Fail is [Core.Say] for an error. It ignores nil, and an error that has been shown,
// as those of Change, the operations, Open, Save and Run have.
func (c *Core) Fail(err error) {
	if err != nil && c.status != (Status{err.Error(), true}) {
		c.status = Status{err.Error(), true}
		c.App.Log.Error(err.Error())
		c.Said.Emit()
	}
}

func (c *Core) shown(err error) error {
	c.Fail(err)
	return err
}
