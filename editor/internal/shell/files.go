package shell

import "github.com/carina-engine/carina/asset"

// A FileAction is an item that a pane adds to the asset browser's context menu.
type FileAction struct {
	Title string
	Takes func(file asset.ID) bool
	Run   func(file asset.ID) error
}

// AddFileAction adds one.
func (s *Shell) AddFileAction(action FileAction) { s.actions = append(s.actions, action) }

// FileActions lists them.
func (s *Shell) FileActions() []FileAction { return s.actions }

// RunIn runs a command. If that asks for a name to write, the one that is suggested lies in a folder.
func (s *Shell) RunIn(folder asset.ID, command string) {
	s.folder = folder
	s.run(command)
	s.folder = ""
}
