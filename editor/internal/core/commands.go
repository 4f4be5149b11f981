package core

import (
	"fmt"
	"slices"

	"github.com/carina-engine/carina/internal/suggest"
)

// Command is an entry of a menu.
type Command struct {
	Path string // such as "Scene/Duplicate" or "View/Snap/To Grid"
	// Shortcut is such as "Ctrl+Shift+S", "F5" or "Delete". Commands may share one,
	// and the first that is enabled runs. Ctrl with Alt is not heard in a text, where it types.
	Shortcut string
	Doc      string
	// Separator asks for a line above the entry.
	Separator bool
	Run       func() error
	Enabled   func() bool // nil means always
	Checked   func() bool // nil means that it has no mark
}

// AddCommand adds a command, or replaces the one with the same path.
func (c *Core) AddCommand(command Command) {
	if i := c.commandAt(command.Path); i >= 0 {
		c.commands[i] = command
	} else {
		c.commands = append(c.commands, command)
	}
	c.CommandsChanged.Emit()
}

// RemoveCommand takes away the command with a path, if there is one.
func (c *Core) RemoveCommand(path string) {
	if i := c.commandAt(path); i >= 0 {
		c.commands = slices.Delete(slices.Clone(c.commands), i, i+1)
		c.CommandsChanged.Emit()
	}
}

func (c *Core) commandAt(path string) int {
	return slices.IndexFunc(c.commands, func(command Command) bool { return command.Path == path })
}

// Commands lists the commands in the order they were added. Do not change the slice.
func (c *Core) Commands() []Command { return c.commands }

// Run runs a command, and shows its error.
func (c *Core) Run(path string) error {
	c.finishTyping()
	i := c.commandAt(path)
	if i < 0 {
		var paths []string
		for _, command := range c.commands {
			paths = append(paths, command.Path)
		}
		return c.shown(fmt.Errorf("there is no command %q%s", path, suggest.Hint(path, paths)))
	}
	command := c.commands[i]
	if command.Enabled != nil && !command.Enabled() {
		return c.shown(fmt.Errorf("%s is not possible now", path))
	}
	return c.shown(command.Run())
}

func (c *Core) finishTyping() {
	if c.nesting == 0 {
		c.Finishing.Emit()
	}
}
