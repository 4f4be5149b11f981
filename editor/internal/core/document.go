package core

import "github.com/carina-engine/carina/asset"

// Document is an open file. It never touches the disk: core reads, writes, watches
// and recovers it. Implement it on a pointer.
type Document interface {
	File() asset.ID
	// Dirty reports whether it differs from what it was at Saved or at its opening.
	// Core asks in every frame, so it must be cheap and not allocate.
	Dirty() bool
	// Text returns the bytes to write.
	Text() ([]byte, error)
	// Saved says that the file now holds what Text returns.
	Saved()
	// Restore replaces the content, as an edit would. Core calls Saved next if the
	// text came from the file, and does not if it is recovered work. After an error
	// nothing has changed.
	Restore(text []byte) error
	// Undo and Redo report whether there was a step.
	Undo() bool
	Redo() bool
	// Show brings up its workspace and tab, and goes to a line unless that is 0.
	Show(line int)
	// Close takes it off the screen. Core has asked about unsaved work.
	Close()
}

// Opener makes a document of a file's bytes. If it fails, its error goes to the
// problems, and the file is opened as text to be repaired.
type Opener func(file asset.ID, text []byte) (Document, error)

// Prompter asks the user, without waiting. Questions asked while one is open wait
// their turn.
type Prompter interface {
	// Ask offers buttons, of which the first is the default. answer gets the index
	// of the one pressed, or -1 if the dialog was dismissed.
	Ask(title, text string, buttons []string, answer func(button int))
	// ChooseFile offers the game's files with some extensions, or all without any.
	// chosen is not called after a cancel.
	ChooseFile(title string, extensions []string, chosen func(asset.ID))
	// SaveAs asks for a name that ends in an extension, and whether to replace a file
	// that has it. chosen is not called after a cancel.
	SaveAs(title string, suggested asset.ID, extension string, chosen func(asset.ID))
}

type silent struct{}

func (silent) Ask(_, _ string, _ []string, answer func(int))   { answer(-1) }
func (silent) ChooseFile(string, []string, func(asset.ID))     {}
func (silent) SaveAs(string, asset.ID, string, func(asset.ID)) {}
